/* The render passes and framebuffers that poison goes in by. Each is made once. */
#include "capture/hash.h"
#include "layer/trial/state.h"

#include <stdlib.h>

/* All that a fill's render pass depends on. Hashed as raw bytes. */
struct fill_shape {
    uint32_t way, format, samples, aspects, view_mask;
    uint32_t layouts[ASPECTS];
};

struct fill_pass {
    VkRenderPass handle;
};

struct fill_framebuffer {
    VkFramebuffer handle;
    VkRenderPass pass;
    uint32_t width, height, layers;
};

/* Those of one view, which last as long as it does. */
struct fill_framebuffers {
    CAP_ARRAY(struct fill_framebuffer) all;
};

static bool holds_nothing(VkImageLayout layout)
{
    return layout == VK_IMAGE_LAYOUT_UNDEFINED || layout == VK_IMAGE_LAYOUT_PREINITIALIZED;
}

static VkAttachmentLoadOp fill_load(const struct trial_fill *fill, int aspect)
{
    return fill->aspects >> aspect & 1 ? VK_ATTACHMENT_LOAD_OP_CLEAR
           : has_aspect(&fill->attachment, aspect) && !holds_nothing(fill->layouts[aspect])
               ? VK_ATTACHMENT_LOAD_OP_LOAD
               : VK_ATTACHMENT_LOAD_OP_DONT_CARE;
}

static VkImageLayout final_layout(const struct trial_fill *fill, int aspect)
{
    return holds_nothing(fill->layouts[aspect]) ? VK_IMAGE_LAYOUT_GENERAL : fill->layouts[aspect];
}

/* Versions 1 and 2 differ in type, but not in these names. */
#define FILL_ATTACHMENT(fill)                                                                      \
    .format = (fill)->format, .samples = (VkSampleCountFlagBits)(fill)->attachment.samples,        \
    .loadOp = fill_load(fill, MAIN_ASPECT), .storeOp = VK_ATTACHMENT_STORE_OP_STORE,               \
    .stencilLoadOp = fill_load(fill, STENCIL_ASPECT),                                              \
    .stencilStoreOp = VK_ATTACHMENT_STORE_OP_STORE, .initialLayout = (fill)->layouts[MAIN_ASPECT], \
    .finalLayout = final_layout(fill, MAIN_ASPECT)
#define FILL_SUBPASS(fill, reference)                                         \
    .colorAttachmentCount = is_color(fill), .pColorAttachments = (reference), \
    .pDepthStencilAttachment = is_color(fill) ? NULL : (reference)
#define FILL_DEPENDENCY(from, to)                                                         \
    .srcSubpass = (from), .dstSubpass = (to),                                             \
    .srcStageMask =                                                                       \
        (from) ? VK_PIPELINE_STAGE_ALL_COMMANDS_BIT : VK_PIPELINE_STAGE_ALL_GRAPHICS_BIT, \
    .dstStageMask =                                                                       \
        (to) ? VK_PIPELINE_STAGE_ALL_COMMANDS_BIT : VK_PIPELINE_STAGE_ALL_GRAPHICS_BIT,   \
    .srcAccessMask = ANY_ACCESS, .dstAccessMask = ANY_ACCESS
#define FILL_PASS(attachment, subpass, dependencies)                       \
    .attachmentCount = 1, .pAttachments = (attachment), .subpassCount = 1, \
    .pSubpasses = (subpass), .dependencyCount = 2, .pDependencies = (dependencies)

static VkResult create_pass(const struct layer_trial *trial, const struct trial_fill *fill,
                            VkRenderPass *pass)
{
    const VkAttachmentDescription attachment = {FILL_ATTACHMENT(fill)};
    const VkAttachmentReference reference = {0, VK_IMAGE_LAYOUT_GENERAL};
    const VkSubpassDescription subpass = {FILL_SUBPASS(fill, &reference)};
    const VkSubpassDependency dependencies[] = {{FILL_DEPENDENCY(VK_SUBPASS_EXTERNAL, 0)},
                                                {FILL_DEPENDENCY(0, VK_SUBPASS_EXTERNAL)}};
    const VkRenderPassMultiviewCreateInfo views = {
        .sType = VK_STRUCTURE_TYPE_RENDER_PASS_MULTIVIEW_CREATE_INFO,
        .subpassCount = 1,
        .pViewMasks = &fill->attachment.view_mask};
    const VkRenderPassCreateInfo info = {.sType = VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO,
                                         .pNext = fill->attachment.view_mask ? &views : NULL,
                                         FILL_PASS(&attachment, &subpass, dependencies)};
    return trial->below.CreateRenderPass(trial->device->handle, &info, NULL, pass);
}

static VkResult create_pass2(const struct layer_trial *trial, const struct trial_fill *fill,
                             VkRenderPass *pass)
{
    const VkAttachmentDescriptionStencilLayout stencil = {
        .sType = VK_STRUCTURE_TYPE_ATTACHMENT_DESCRIPTION_STENCIL_LAYOUT,
        .stencilInitialLayout = fill->layouts[STENCIL_ASPECT],
        .stencilFinalLayout = final_layout(fill, STENCIL_ASPECT)};
    const VkAttachmentDescription2 attachment = {
        .sType = VK_STRUCTURE_TYPE_ATTACHMENT_DESCRIPTION_2,
        .pNext = fill->layouts[STENCIL_ASPECT] != fill->layouts[MAIN_ASPECT] ? &stencil : NULL,
        FILL_ATTACHMENT(fill)};
    const VkAttachmentReference2 reference = {.sType = VK_STRUCTURE_TYPE_ATTACHMENT_REFERENCE_2,
                                              .layout = VK_IMAGE_LAYOUT_GENERAL};
    const VkSubpassDescription2 subpass = {.sType = VK_STRUCTURE_TYPE_SUBPASS_DESCRIPTION_2,
                                           .viewMask = fill->attachment.view_mask,
                                           FILL_SUBPASS(fill, &reference)};
    const VkSubpassDependency2 dependencies[] = {
        {.sType = VK_STRUCTURE_TYPE_SUBPASS_DEPENDENCY_2, FILL_DEPENDENCY(VK_SUBPASS_EXTERNAL, 0)},
        {.sType = VK_STRUCTURE_TYPE_SUBPASS_DEPENDENCY_2, FILL_DEPENDENCY(0, VK_SUBPASS_EXTERNAL)}};
    const VkRenderPassCreateInfo2 info = {.sType = VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO_2,
                                          FILL_PASS(&attachment, &subpass, dependencies)};
    return trial->below.CreateRenderPass2(trial->device->handle, &info, NULL, pass);
}

/* The value of `key`, zeroed if it is new; or NULL. */
static void *entry_of(struct cap_map *map, uint64_t key, size_t size)
{
    void *entry = cap_map_get(map, key);
    if (entry || !(entry = calloc(1, size)) || cap_map_add(map, key, entry) == CAP_MAP_ADDED)
        return entry;
    free(entry);
    return NULL;
}

static VkRenderPass pass_for(struct layer_trial *trial, const struct trial_fill *fill)
{
    const struct fill_shape shape = {fill->way,
                                     fill->format,
                                     fill->attachment.samples,
                                     fill->aspects,
                                     fill->attachment.view_mask,
                                     {fill->layouts[0], fill->layouts[1]}};
    struct fill_pass *pass =
        entry_of(&trial->fill_passes, XXH3_64bits(&shape, sizeof(shape)) | 1, sizeof(*pass));
    if (pass && !pass->handle &&
        (fill->way == FILL_BY_RENDER_PASS ? create_pass
                                          : create_pass2)(trial, fill, &pass->handle) != VK_SUCCESS)
        pass->handle = VK_NULL_HANDLE;
    return pass ? pass->handle : VK_NULL_HANDLE;
}

static VkFramebuffer framebuffer_for(struct layer_trial *trial, const struct trial_fill *fill,
                                     VkRenderPass pass)
{
    const struct cap_rect *area = &fill->attachment.area;
    struct fill_framebuffer wanted = {VK_NULL_HANDLE, pass, area->x + area->width,
                                      area->y + area->height, layers_of(fill)};
    struct fill_framebuffers *made =
        entry_of(&trial->fill_framebuffers, LAYER_KEY(fill->view), sizeof(*made));
    for (uint32_t i = 0; made && i < made->all.count; i++) {
        const struct fill_framebuffer *old = &made->all.items[i];
        if (old->pass == pass && old->width >= wanted.width && old->height >= wanted.height &&
            old->layers == wanted.layers)
            return old->handle;
    }
    const VkFramebufferCreateInfo info = {.sType = VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO,
                                          .renderPass = pass,
                                          .attachmentCount = 1,
                                          .pAttachments = &fill->view,
                                          .width = wanted.width,
                                          .height = wanted.height,
                                          .layers = wanted.layers};
    if (!made || !CAP_RESERVE(&made->all, 1) ||
        trial->below.CreateFramebuffer(trial->device->handle, &info, NULL, &wanted.handle) !=
            VK_SUCCESS)
        return VK_NULL_HANDLE;
    made->all.items[made->all.count++] = wanted;
    return wanted.handle;
}

bool trial_fill_objects(struct layer_trial *trial, const struct trial_fill *fill,
                        VkRenderPass *pass, VkFramebuffer *framebuffer)
{
    pthread_mutex_lock(&trial->objects_lock);
    *pass = pass_for(trial, fill);
    *framebuffer = *pass ? framebuffer_for(trial, fill, *pass) : VK_NULL_HANDLE;
    pthread_mutex_unlock(&trial->objects_lock);
    return *framebuffer != VK_NULL_HANDLE;
}

static void destroy_framebuffers(void *object, void *context)
{
    struct fill_framebuffers *made = object;
    const struct layer_trial *trial = context;
    for (uint32_t i = 0; i < made->all.count; i++)
        trial->below.DestroyFramebuffer(trial->device->handle, made->all.items[i].handle, NULL);
    free(made->all.items);
    free(made);
}

static VKAPI_ATTR void VKAPI_CALL destroy_view(VkDevice handle, VkImageView view,
                                               const VkAllocationCallbacks *allocator)
{
    struct layer_trial *trial = trial_of(handle);
    /* Two views may share a handle, which the layer forgets only with the last. */
    struct fill_framebuffers *made =
        LAYER_FIND(trial->device, LAYER_VIEW, view)
            ? NULL
            : cap_map_remove(&trial->fill_framebuffers, LAYER_KEY(view));
    if (made)
        destroy_framebuffers(made, trial);
    trial->below.DestroyImageView(handle, view, allocator);
}

void trial_hook_poison(struct layer_dispatch *next)
{
    TRIAL_HOOK(next, DestroyImageView, destroy_view);
}

static void destroy_pass(void *object, void *context)
{
    const struct layer_trial *trial = context;
    trial->below.DestroyRenderPass(trial->device->handle, ((struct fill_pass *)object)->handle,
                                   NULL);
    free(object);
}

void trial_finish_poison(struct layer_trial *trial)
{
    cap_map_visit(&trial->fill_framebuffers, destroy_framebuffers, trial);
    cap_map_finish(&trial->fill_framebuffers, NULL);
    cap_map_visit(&trial->fill_passes, destroy_pass, trial);
    cap_map_finish(&trial->fill_passes, NULL);
}
