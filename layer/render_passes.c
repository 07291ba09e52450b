#include "layer/render_passes.h"

#include "capture/label.h"
#include "layer/barriers.h"
#include "layer/device.h"
#include "layer/images.h"

#include <stdlib.h>

uint8_t layer_load_op(VkAttachmentLoadOp op)
{
    switch (op) {
    case VK_ATTACHMENT_LOAD_OP_LOAD:
        return CAP_LOAD_MEMORY;
    case VK_ATTACHMENT_LOAD_OP_CLEAR:
        return CAP_LOAD_CLEAR;
    case VK_ATTACHMENT_LOAD_OP_DONT_CARE:
        return CAP_LOAD_DONT_CARE;
    default:
        return CAP_LOAD_NONE;
    }
}

uint8_t layer_store_op(VkAttachmentStoreOp op)
{
    switch (op) {
    case VK_ATTACHMENT_STORE_OP_STORE:
        return CAP_STORE_MEMORY;
    case VK_ATTACHMENT_STORE_OP_DONT_CARE:
        return CAP_STORE_DONT_CARE;
    default:
        return CAP_STORE_NONE;
    }
}

uint16_t layer_chip_samples(const void *chain)
{
    const VkMultisampledRenderToSingleSampledInfoEXT *info =
        layer_find_struct(chain, VK_STRUCTURE_TYPE_MULTISAMPLED_RENDER_TO_SINGLE_SAMPLED_INFO_EXT);
    return info && info->multisampledRenderToSingleSampledEnable
               ? (uint16_t)info->rasterizationSamples
               : 0;
}

void layer_apply_plan(struct cap_attachment *attachment, const struct layer_attachment_plan *plan,
                      VkRect2D area, uint32_t layers)
{
    attachment->area =
        (struct cap_rect){area.offset.x, area.offset.y, area.extent.width, area.extent.height};
    attachment->view_mask = plan->view_mask;
    attachment->layers = plan->view_mask ? __builtin_popcount(plan->view_mask) : layers;
    attachment->pixels = (uint64_t)area.extent.width * area.extent.height * attachment->layers;
    attachment->chip_samples = plan->chip_samples > attachment->samples ? plan->chip_samples : 0;
    attachment->use = plan->use;
    attachment->traits = plan->traits;
    attachment->location = plan->location;
    /* Operations on an aspect that the format lacks are ignored, and often left as junk. */
    if (attachment->format->aspects & (CAP_ASPECT_COLOR | CAP_ASPECT_DEPTH)) {
        attachment->load = plan->load;
        attachment->store = plan->store;
    }
    if (attachment->format->aspects & CAP_ASPECT_STENCIL) {
        attachment->stencil_load = plan->stencil_load;
        attachment->stencil_store = plan->stencil_store;
    }
}

/* A render pass while its subpasses are read. It has a plan for every attachment until the end. */
struct draft {
    struct layer_render_pass *pass;
    uint32_t view_mask;    /* of the subpass being read */
    uint16_t chip_samples; /* likewise */
    uint32_t subpass;      /* its number */
    uint32_t depth;        /* 1 + the attachment of the last subpass that had one; else 0 */
    bool has_resolved;
};

enum { UNUSED = CAP_USE_COUNT };

static struct draft start_draft(struct layer_device *device, uint32_t count)
{
    struct layer_render_pass *pass =
        layer_object_new(device, sizeof(*pass) + count * sizeof(pass->plans[0]));
    if (pass)
        pass->count = count;
    return (struct draft){.pass = pass};
}

/* Versions 1 and 2 of a description differ in type, but not in these names. */
#define PLAN_OF(description, position)                                 \
    (struct layer_attachment_plan)                                     \
    {                                                                  \
        .index = (position), .format = (description).format,           \
        .samples = (uint16_t)(description).samples, .use = UNUSED,     \
        .load = layer_load_op((description).loadOp),                   \
        .store = layer_store_op((description).storeOp),                \
        .stencil_load = layer_load_op((description).stencilLoadOp),    \
        .stencil_store = layer_store_op((description).stencilStoreOp), \
    }

/* The last write decides an attachment's use. */
static void note_use(struct draft *draft, uint32_t index, enum cap_use use, uint32_t location)
{
    if (index >= draft->pass->count) /* VK_ATTACHMENT_UNUSED */
        return;
    struct layer_attachment_plan *plan = &draft->pass->plans[index];
    if (plan->use == UNUSED || plan->use == CAP_USE_INPUT)
        plan->location = (uint8_t)location;
    if (use != CAP_USE_INPUT || plan->use == UNUSED)
        plan->use = (uint8_t)use;
    if (use == CAP_USE_INPUT)
        plan->traits |= CAP_READ_AS_INPUT;
    draft->has_resolved |= use == CAP_USE_RESOLVE;
    if (use == CAP_USE_DEPTH_STENCIL) {
        draft->pass->depth_subpasses |= draft->subpass < 64 ? UINT64_C(1) << draft->subpass : 0;
        draft->pass->traits |=
            draft->depth && draft->depth != index + 1 ? CAP_TRAIT_SUBPASS_DEPTHS_DIFFER : 0;
        draft->depth = index + 1;
    }
    plan->view_mask |= draft->view_mask;
    if (use == CAP_USE_COLOR || use == CAP_USE_DEPTH_STENCIL)
        plan->chip_samples = CAP_MAX(plan->chip_samples, draft->chip_samples);
}

static void begin_subpass(struct draft *draft, uint32_t number)
{
    draft->subpass = number;
    if (number < CAP_COUNT(draft->pass->view_masks))
        draft->pass->view_masks[number] = draft->view_mask;
    if (number > 0)
        draft->pass->traits |=
            CAP_TRAIT_SUBPASSES | (draft->has_resolved ? CAP_TRAIT_SUBPASS_AFTER_RESOLVE : 0);
}

#define NOTE_SUBPASS(draft, subpass, number)                                                       \
    do {                                                                                           \
        begin_subpass(draft, number);                                                              \
        for (uint32_t a = 0; a < (subpass)->inputAttachmentCount; a++)                             \
            note_use(draft, (subpass)->pInputAttachments[a].attachment, CAP_USE_INPUT, 0);         \
        for (uint32_t a = 0; a < (subpass)->colorAttachmentCount; a++) {                           \
            note_use(draft, (subpass)->pColorAttachments[a].attachment, CAP_USE_COLOR, a);         \
            if ((subpass)->pResolveAttachments)                                                    \
                note_use(draft, (subpass)->pResolveAttachments[a].attachment, CAP_USE_RESOLVE, a); \
        }                                                                                          \
        if ((subpass)->pDepthStencilAttachment)                                                    \
            note_use(draft, (subpass)->pDepthStencilAttachment->attachment, CAP_USE_DEPTH_STENCIL, \
                     0);                                                                           \
    } while (0)

static void note_dependency(struct draft *draft, uint32_t from_subpass, VkPipelineStageFlags2 from,
                            VkPipelineStageFlags2 to)
{
    if (from_subpass == VK_SUBPASS_EXTERNAL && layer_holds_vertex_work(from, to))
        draft->pass->traits |= CAP_TRAIT_VERTEX_WAITS;
}

static void note_depth_resolve(struct draft *draft, const VkSubpassDescription2 *subpass)
{
    const VkSubpassDescriptionDepthStencilResolve *resolve = layer_find_struct(
        subpass->pNext, VK_STRUCTURE_TYPE_SUBPASS_DESCRIPTION_DEPTH_STENCIL_RESOLVE);
    if (!resolve || !resolve->pDepthStencilResolveAttachment ||
        resolve->pDepthStencilResolveAttachment->attachment >= draft->pass->count)
        return;
    struct layer_attachment_plan *plan =
        &draft->pass->plans[resolve->pDepthStencilResolveAttachment->attachment];
    /* An aspect that nothing resolves or draws to is not written. */
    if (plan->use == UNUSED && resolve->depthResolveMode == VK_RESOLVE_MODE_NONE)
        plan->store = CAP_STORE_NONE;
    if (plan->use == UNUSED && resolve->stencilResolveMode == VK_RESOLVE_MODE_NONE)
        plan->stencil_store = CAP_STORE_NONE;
    note_use(draft, plan->index, CAP_USE_RESOLVE, 0);
}

static void track_draft(struct layer_device *device, VkRenderPass handle,
                        struct layer_render_pass *pass)
{
    uint32_t used = 0;
    for (uint32_t i = 0; i < pass->count; i++)
        if (pass->plans[i].use != UNUSED)
            pass->plans[used++] = pass->plans[i];
    pass->count = used;
    layer_track(device, LAYER_RENDER_PASS, LAYER_KEY(handle), pass);
}

VKAPI_ATTR VkResult VKAPI_CALL layer_CreateRenderPass(VkDevice handle,
                                                      const VkRenderPassCreateInfo *info,
                                                      const VkAllocationCallbacks *allocator,
                                                      VkRenderPass *render_pass)
{
    struct layer_device *device = layer_device_of(handle);
    VkResult result = device->next.CreateRenderPass(handle, info, allocator, render_pass);
    struct draft draft =
        result == VK_SUCCESS ? start_draft(device, info->attachmentCount) : (struct draft){0};
    if (!draft.pass)
        return result;

    const VkRenderPassMultiviewCreateInfo *multiview =
        layer_find_struct(info->pNext, VK_STRUCTURE_TYPE_RENDER_PASS_MULTIVIEW_CREATE_INFO);
    for (uint32_t i = 0; i < info->attachmentCount; i++)
        draft.pass->plans[i] = PLAN_OF(info->pAttachments[i], i);
    for (uint32_t i = 0; i < info->subpassCount; i++) {
        draft.view_mask = multiview && i < multiview->subpassCount ? multiview->pViewMasks[i] : 0;
        NOTE_SUBPASS(&draft, &info->pSubpasses[i], i);
    }
    for (uint32_t i = 0; i < info->dependencyCount; i++) {
        const VkSubpassDependency *dependency = &info->pDependencies[i];
        note_dependency(&draft, dependency->srcSubpass, dependency->srcStageMask,
                        dependency->dstStageMask);
    }
    track_draft(device, *render_pass, draft.pass);
    return result;
}

VKAPI_ATTR VkResult VKAPI_CALL layer_CreateRenderPass2(VkDevice handle,
                                                       const VkRenderPassCreateInfo2 *info,
                                                       const VkAllocationCallbacks *allocator,
                                                       VkRenderPass *render_pass)
{
    struct layer_device *device = layer_device_of(handle);
    VkResult result = device->next.CreateRenderPass2(handle, info, allocator, render_pass);
    struct draft draft =
        result == VK_SUCCESS ? start_draft(device, info->attachmentCount) : (struct draft){0};
    if (!draft.pass)
        return result;

    for (uint32_t i = 0; i < info->attachmentCount; i++)
        draft.pass->plans[i] = PLAN_OF(info->pAttachments[i], i);
    for (uint32_t i = 0; i < info->subpassCount; i++) {
        const VkSubpassDescription2 *subpass = &info->pSubpasses[i];
        draft.view_mask = subpass->viewMask;
        draft.chip_samples = layer_chip_samples(subpass->pNext);
        NOTE_SUBPASS(&draft, subpass, i);
        note_depth_resolve(&draft, subpass);
    }
    for (uint32_t i = 0; i < info->dependencyCount; i++) {
        const VkSubpassDependency2 *dependency = &info->pDependencies[i];
        const VkMemoryBarrier2 *barrier =
            layer_find_struct(dependency->pNext, VK_STRUCTURE_TYPE_MEMORY_BARRIER_2);
        note_dependency(&draft, dependency->srcSubpass,
                        barrier ? barrier->srcStageMask : dependency->srcStageMask,
                        barrier ? barrier->dstStageMask : dependency->dstStageMask);
    }
    track_draft(device, *render_pass, draft.pass);
    return result;
}

LAYER_DESTROY_HOOK(DestroyRenderPass, VkRenderPass, LAYER_RENDER_PASS)

/* Names it in the driver only, so that our name is never taken for the app's. */
static void name_framebuffer(struct layer_device *device, VkFramebuffer handle,
                             const struct layer_framebuffer *framebuffer,
                             const struct layer_render_pass *pass)
{
    struct cap_attachment attachments[32]; /* more than a name has room for */
    struct cap_target target = {
        .width = framebuffer->width,
        .height = framebuffer->height,
        .attachments = attachments,
        .attachment_count = CAP_MIN(pass->count, CAP_COUNT(attachments)),
    };
    for (uint32_t i = 0; i < target.attachment_count; i++) {
        const struct layer_attachment_plan *plan = &pass->plans[i];
        bool has_view = plan->index < framebuffer->count;
        attachments[i] = (struct cap_attachment){
            .format = &layer_format_of(plan->format)->facts,
            .width = framebuffer->width,
            .height = framebuffer->height,
            .samples = plan->samples,
            .memory = has_view ? layer_view_facts(device, framebuffer->views[plan->index]).memory
                               : CAP_MEMORY_IMAGE,
        };
        layer_apply_plan(&attachments[i], plan, (VkRect2D){0}, framebuffer->layers);
    }

    char name[CAP_LABEL_SIZE];
    cap_title(&target, NULL, name);
    VkDebugUtilsObjectNameInfoEXT info = {
        .sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_OBJECT_NAME_INFO_EXT,
        .objectType = VK_OBJECT_TYPE_FRAMEBUFFER,
        .objectHandle = LAYER_KEY(handle),
        .pObjectName = name,
    };
    device->next.SetDebugUtilsObjectNameEXT(device->handle, &info);
}

VKAPI_ATTR VkResult VKAPI_CALL layer_CreateFramebuffer(VkDevice handle,
                                                       const VkFramebufferCreateInfo *info,
                                                       const VkAllocationCallbacks *allocator,
                                                       VkFramebuffer *framebuffer_handle)
{
    struct layer_device *device = layer_device_of(handle);
    VkResult result = device->next.CreateFramebuffer(handle, info, allocator, framebuffer_handle);
    uint32_t count = info->flags & VK_FRAMEBUFFER_CREATE_IMAGELESS_BIT ? 0 : info->attachmentCount;
    struct layer_framebuffer *framebuffer =
        result == VK_SUCCESS
            ? layer_object_new(device, sizeof(*framebuffer) + count * sizeof(VkImageView))
            : NULL;
    if (!framebuffer)
        return result;

    framebuffer->width = info->width;
    framebuffer->height = info->height;
    framebuffer->layers = info->layers;
    framebuffer->count = count;
    for (uint32_t i = 0; i < count; i++)
        framebuffer->views[i] = info->pAttachments[i];
    const struct layer_render_pass *pass = LAYER_FIND(device, LAYER_RENDER_PASS, info->renderPass);
    if (pass && device->has_debug_utils && device->next.SetDebugUtilsObjectNameEXT)
        name_framebuffer(device, *framebuffer_handle, framebuffer, pass);
    layer_track(device, LAYER_FRAMEBUFFER, LAYER_KEY(*framebuffer_handle), framebuffer);
    return result;
}

LAYER_DESTROY_HOOK(DestroyFramebuffer, VkFramebuffer, LAYER_FRAMEBUFFER)
