#include "layer/trial/poison.h"

#include "capture/hash.h"
#include "layer/images.h"
#include "layer/trial/state.h"

#include <stdlib.h>
#include <string.h>

#define ANY_ACCESS (VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT)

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

static bool is_color(const struct trial_fill *fill)
{
    return fill->attachment.format->aspects & CAP_ASPECT_COLOR;
}

static VkRect2D area_of(const struct trial_fill *fill)
{
    const struct cap_rect *area = &fill->attachment.area;
    return (VkRect2D){{(int32_t)area->x, (int32_t)area->y}, {area->width, area->height}};
}

static uint32_t layers_of(const struct trial_fill *fill)
{
    return fill->attachment.view_mask ? 1 : fill->attachment.layers;
}

static VkClearValue value_of(const struct trial_fill *fill, const struct cap_poison *poison)
{
    VkClearValue value = {.depthStencil = {poison->depth, poison->stencil}};
    if (is_color(fill) && strstr(fill->attachment.format->name, "INT"))
        memcpy(value.color.uint32, poison->integer, sizeof(poison->integer));
    else if (is_color(fill))
        memcpy(value.color.float32, poison->color, sizeof(poison->color));
    return value;
}

/* Over the first poison, which the load operation has put everywhere. */
static void add_bands(const struct layer_trial *trial, VkCommandBuffer commands,
                      const struct trial_fill *fill)
{
    VkClearAttachment clear = {.clearValue = value_of(fill, &cap_poisons[1])};
    if (fill->aspects >> MAIN_ASPECT & 1)
        clear.aspectMask = is_color(fill) ? VK_IMAGE_ASPECT_COLOR_BIT : VK_IMAGE_ASPECT_DEPTH_BIT;
    if (fill->aspects >> STENCIL_ASPECT & 1)
        clear.aspectMask |= VK_IMAGE_ASPECT_STENCIL_BIT;
    VkClearRect bands[64];
    VkRect2D area = area_of(fill);
    uint32_t count = 0;
    for (uint32_t y = CAP_POISON_BAND; y < area.extent.height; y += 2 * CAP_POISON_BAND) {
        VkRect2D band = {{area.offset.x, area.offset.y + (int32_t)y},
                         {area.extent.width, CAP_MIN(CAP_POISON_BAND, area.extent.height - y)}};
        bands[count++] = (VkClearRect){band, 0, layers_of(fill)};
        if (count == CAP_COUNT(bands) || y + 2 * CAP_POISON_BAND >= area.extent.height) {
            trial->below.CmdClearAttachments(commands, 1, &clear, count, bands);
            count = 0;
        }
    }
}

static void full_barrier(const struct layer_trial *trial, VkCommandBuffer commands)
{
    const VkMemoryBarrier barrier = {VK_STRUCTURE_TYPE_MEMORY_BARRIER, NULL, ANY_ACCESS,
                                     ANY_ACCESS};
    trial->below.CmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                                    VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 1, &barrier, 0, NULL, 0,
                                    NULL);
}

static bool is_read_only(VkImageLayout layout, int aspect)
{
    switch (layout) {
    case VK_IMAGE_LAYOUT_DEPTH_READ_ONLY_STENCIL_ATTACHMENT_OPTIMAL:
        return aspect == MAIN_ASPECT;
    case VK_IMAGE_LAYOUT_DEPTH_ATTACHMENT_STENCIL_READ_ONLY_OPTIMAL:
        return aspect == STENCIL_ASPECT;
    case VK_IMAGE_LAYOUT_DEPTH_STENCIL_READ_ONLY_OPTIMAL:
    case VK_IMAGE_LAYOUT_DEPTH_READ_ONLY_OPTIMAL:
    case VK_IMAGE_LAYOUT_STENCIL_READ_ONLY_OPTIMAL:
    case VK_IMAGE_LAYOUT_READ_ONLY_OPTIMAL:
        return true;
    default:
        return false;
    }
}

/* Each of the two returns why it could not fill, or NULL. */
static const char *fill_by_rendering(const struct layer_trial *trial, VkCommandBuffer commands,
                                     const struct trial_fill *fill)
{
    VkRenderingAttachmentInfo attachments[ASPECTS];
    VkRenderingInfo info = {.sType = VK_STRUCTURE_TYPE_RENDERING_INFO,
                            .renderArea = area_of(fill),
                            .layerCount = layers_of(fill),
                            .viewMask = fill->attachment.view_mask,
                            .colorAttachmentCount = is_color(fill),
                            .pColorAttachments = attachments};
    for (int aspect = 0; aspect < ASPECTS; aspect++) {
        if (!(fill->aspects >> aspect & 1))
            continue;
        if (is_read_only(fill->layouts[aspect], aspect))
            return "the attachment is in a read-only layout";
        attachments[aspect] =
            (VkRenderingAttachmentInfo){.sType = VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO,
                                        .imageView = fill->view,
                                        .imageLayout = fill->layouts[aspect],
                                        .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR,
                                        .storeOp = VK_ATTACHMENT_STORE_OP_STORE,
                                        .clearValue = value_of(fill, &cap_poisons[0])};
        if (aspect == STENCIL_ASPECT)
            info.pStencilAttachment = &attachments[aspect];
        else if (!is_color(fill))
            info.pDepthAttachment = &attachments[aspect];
    }
    full_barrier(trial, commands);
    trial->below.CmdBeginRendering(commands, &info);
    add_bands(trial, commands, fill);
    trial->below.CmdEndRendering(commands);
    full_barrier(trial, commands);
    return NULL;
}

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

static const char *fill_by_render_pass(struct layer_trial *trial, VkCommandBuffer commands,
                                       const struct trial_fill *fill)
{
    const struct layer_view *view = LAYER_FIND(trial->device, LAYER_VIEW, fill->view);
    if (!view || !layer_image_of(trial->device, view->image)->is_attachable)
        return "the image can only be an input attachment";
    const VkClearValue value = value_of(fill, &cap_poisons[0]);
    VkRenderPassBeginInfo info = {.sType = VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO,
                                  .renderArea = area_of(fill),
                                  .clearValueCount = 1,
                                  .pClearValues = &value};
    pthread_mutex_lock(&trial->objects_lock);
    info.renderPass = pass_for(trial, fill);
    info.framebuffer =
        info.renderPass ? framebuffer_for(trial, fill, info.renderPass) : VK_NULL_HANDLE;
    pthread_mutex_unlock(&trial->objects_lock);
    if (!info.framebuffer)
        return "the driver made no render pass or framebuffer for it";
    trial->below.CmdBeginRenderPass(commands, &info, VK_SUBPASS_CONTENTS_INLINE);
    add_bands(trial, commands, fill);
    trial->below.CmdEndRenderPass(commands);
    return NULL;
}

void trial_fill(struct layer_trial *trial, VkCommandBuffer commands, const struct trial_fill *fill)
{
    if (fill->attachment.pixels == 0)
        return;
    const char *problem = fill->way == FILL_BY_RENDERING
                              ? fill_by_rendering(trial, commands, fill)
                              : fill_by_render_pass(trial, commands, fill);
    if (problem)
        cap_trial_unpoisoned(trial->core, fill->fix, problem);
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
