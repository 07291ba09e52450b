/* Deep copies of what a render pass was made from, so that variants of it can be made later. */
#pragma once
#include "capture/array.h"

#include <vulkan/vulkan_core.h>

struct render_pass_copy {
    void *info;          /* a VkRenderPassCreateInfo or VkRenderPassCreateInfo2 */
    const char *problem; /* why `info` is not whole; or NULL */
    CAP_ARRAY(void *) blocks;
};

/* `info` is of either type. `copy` must be zeroed, and finished whatever becomes of it. */
void render_pass_copy_init(struct render_pass_copy *copy, const void *info);
void render_pass_copy_finish(struct render_pass_copy *copy);
