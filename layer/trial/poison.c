#include "layer/trial/poison.h"

#include "layer/images.h"
#include "layer/trial/state.h"

#include <string.h>

static VkRect2D area_of(const struct trial_fill *fill)
{
    const struct cap_rect *area = &fill->attachment.area;
    return (VkRect2D){{(int32_t)area->x, (int32_t)area->y}, {area->width, area->height}};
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

static bool has_read_only_aspect(const struct trial_fill *fill)
{
    for (int aspect = 0; aspect < ASPECTS; aspect++)
        if (fill->aspects >> aspect & 1 && is_read_only(fill->layouts[aspect], aspect))
            return true;
    return false;
}

static void barrier(const struct layer_trial *trial, VkCommandBuffer commands,
                    const VkImageMemoryBarrier *image)
{
    const VkMemoryBarrier memory = {VK_STRUCTURE_TYPE_MEMORY_BARRIER, NULL, ANY_ACCESS, ANY_ACCESS};
    trial->below.CmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                                    VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 1, &memory, 0, NULL,
                                    image != NULL, image);
}

/* Takes a read-only depth or stencil attachment to the general layout, or back. */
static void transition(const struct layer_trial *trial, VkCommandBuffer commands,
                       const struct trial_fill *fill, const struct layer_view *view, bool back)
{
    const struct cap_attachment *attachment = &fill->attachment;
    uint32_t layers =
        view->access.layers == CAP_ALL_LAYERS ? VK_REMAINING_ARRAY_LAYERS : view->access.layers;
    for (int aspect = 0; aspect < ASPECTS; aspect++) {
        if (!(fill->aspects >> aspect & 1))
            continue;
        VkImageAspectFlags own =
            aspect == STENCIL_ASPECT ? VK_IMAGE_ASPECT_STENCIL_BIT : VK_IMAGE_ASPECT_DEPTH_BIT;
        VkImageMemoryBarrier image = {
            .sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
            .srcAccessMask = ANY_ACCESS,
            .dstAccessMask = ANY_ACCESS,
            .oldLayout = back ? VK_IMAGE_LAYOUT_GENERAL : fill->layouts[aspect],
            .newLayout = back ? fill->layouts[aspect] : VK_IMAGE_LAYOUT_GENERAL,
            .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
            .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
            .image = view->image,
            .subresourceRange = {trial->has_separate_layouts ? own : attachment->format->aspects,
                                 attachment->level, 1, view->access.base_layer, layers}};
        barrier(trial, commands, &image);
        if (!trial->has_separate_layouts)
            break;
    }
}

static void fill_by_rendering(const struct layer_trial *trial, VkCommandBuffer commands,
                              const struct trial_fill *fill, const struct layer_view *view)
{
    bool transitions = has_read_only_aspect(fill);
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
        attachments[aspect] = (VkRenderingAttachmentInfo){
            .sType = VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO,
            .imageView = fill->view,
            .imageLayout = transitions ? VK_IMAGE_LAYOUT_GENERAL : fill->layouts[aspect],
            .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR,
            .storeOp = VK_ATTACHMENT_STORE_OP_STORE,
            .clearValue = value_of(fill, &cap_poisons[0])};
        if (aspect == STENCIL_ASPECT)
            info.pStencilAttachment = &attachments[aspect];
        else if (!is_color(fill))
            info.pDepthAttachment = &attachments[aspect];
    }
    barrier(trial, commands, NULL);
    if (transitions)
        transition(trial, commands, fill, view, false);
    trial->below.CmdBeginRendering(commands, &info);
    add_bands(trial, commands, fill);
    trial->below.CmdEndRendering(commands);
    if (transitions)
        transition(trial, commands, fill, view, true);
    barrier(trial, commands, NULL);
}

static bool fill_by_render_pass(struct layer_trial *trial, VkCommandBuffer commands,
                                const struct trial_fill *fill)
{
    const VkClearValue value = value_of(fill, &cap_poisons[0]);
    VkRenderPassBeginInfo info = {.sType = VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO,
                                  .renderArea = area_of(fill),
                                  .clearValueCount = 1,
                                  .pClearValues = &value};
    if (!trial_fill_objects(trial, fill, &info.renderPass, &info.framebuffer))
        return false;
    trial->below.CmdBeginRenderPass(commands, &info, VK_SUBPASS_CONTENTS_INLINE);
    add_bands(trial, commands, fill);
    trial->below.CmdEndRenderPass(commands);
    return true;
}

void trial_fill(struct layer_trial *trial, VkCommandBuffer commands, const struct trial_fill *fill)
{
    if (fill->attachment.pixels == 0)
        return;
    const struct layer_view *view = LAYER_FIND(trial->device, LAYER_VIEW, fill->view);
    if (!view || !layer_image_of(trial->device, view->image)->is_attachable)
        cap_trial_unpoisoned(trial->core, fill->fix, "the image can only be an input attachment");
    else if (fill->way == FILL_BY_RENDERING)
        fill_by_rendering(trial, commands, fill, view);
    else if (!fill_by_render_pass(trial, commands, fill))
        cap_trial_unpoisoned(trial->core, fill->fix, "the driver made no render pass for it");
}
