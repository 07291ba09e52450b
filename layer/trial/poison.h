/* Poison goes in by a small pass of our own, just before or after the app's. A pass reaches every
 * format, sample, layer and view with no usage flag that the attachment lacks. */
#pragma once
#include "capture/span.h"

#include <vulkan/vulkan_core.h>

struct layer_trial;

/* How the fill is recorded: as the app's pass was, since only that is sure to be enabled. */
enum trial_fill_way { FILL_BY_RENDER_PASS, FILL_BY_RENDER_PASS_2, FILL_BY_RENDERING };

struct trial_fill {
    enum trial_fill_way way;
    uint32_t fix;
    uint32_t aspects; /* a bit for each of ASPECTS */
    VkImageView view;
    struct cap_attachment attachment; /* its format, samples, area, layers and views */
    VkFormat format;                  /* not for FILL_BY_RENDERING */
    VkImageLayout layouts[ASPECTS];   /* that the image is in, and stays in */
};

/* Outside any pass. Tells the core if it cannot. */
void trial_fill(struct layer_trial *trial, VkCommandBuffer commands, const struct trial_fill *fill);

/* For the first two ways. False if they cannot be made. */
bool trial_fill_objects(struct layer_trial *trial, const struct trial_fill *fill,
                        VkRenderPass *pass, VkFramebuffer *framebuffer);

#define ANY_ACCESS (VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT)

static inline bool is_color(const struct trial_fill *fill)
{
    return fill->attachment.format->aspects & CAP_ASPECT_COLOR;
}

static inline uint32_t layers_of(const struct trial_fill *fill)
{
    return fill->attachment.view_mask ? 1 : fill->attachment.layers;
}
