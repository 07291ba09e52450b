/* Render pass and framebuffer objects, reduced to what the bandwidth model needs. */
#pragma once
#include "layer/dispatch.h"
#include "layer/objects.h"

/* What a pass does with one attachment, whichever view it is given. */
struct layer_attachment_plan {
    uint32_t index; /* in the framebuffer */
    VkFormat format;
    uint32_t view_mask;
    uint16_t samples, chip_samples;
    uint8_t use, traits, location;
    uint8_t load, store, stencil_load, stencil_store;
};

struct layer_render_pass {
    struct layer_object object;
    uint32_t traits;          /* enum cap_pass_trait */
    uint64_t depth_subpasses; /* a bit for each of the first 64 that has depth or stencil */
    uint32_t view_masks[32];  /* of the first subpasses */
    uint32_t count;
    struct layer_attachment_plan plans[]; /* only of attachments that some subpass uses */
};

struct layer_framebuffer {
    struct layer_object object;
    uint32_t width, height, layers;
    uint32_t count; /* 0 if imageless */
    VkImageView views[];
};

/* The view that a pass has at `index` of its framebuffer, or VK_NULL_HANDLE. */
static inline VkImageView layer_framebuffer_view(const struct layer_framebuffer *framebuffer,
                                                 const VkRenderPassBeginInfo *info, uint32_t index)
{
    if (framebuffer->count)
        return index < framebuffer->count ? framebuffer->views[index] : VK_NULL_HANDLE;
    const VkRenderPassAttachmentBeginInfo *imageless =
        layer_find_struct(info->pNext, VK_STRUCTURE_TYPE_RENDER_PASS_ATTACHMENT_BEGIN_INFO);
    return imageless && index < imageless->attachmentCount ? imageless->pAttachments[index]
                                                           : VK_NULL_HANDLE;
}

/* These give an enum cap_load and an enum cap_store. */
uint8_t layer_load_op(VkAttachmentLoadOp op);
uint8_t layer_store_op(VkAttachmentStoreOp op);

/* The samples that VK_EXT_multisampled_render_to_single_sampled asks for in this chain, or 0. */
uint16_t layer_chip_samples(const void *chain);

/* Completes an attachment that has its view's facts. */
void layer_apply_plan(struct cap_attachment *attachment, const struct layer_attachment_plan *plan,
                      VkRect2D area, uint32_t layers);
