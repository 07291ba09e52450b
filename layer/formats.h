/* The size of every Vulkan format. Pure functions, which never return NULL. */
#pragma once
#include "capture/pass.h"

#include <vulkan/vulkan_core.h>

struct layer_format {
    struct cap_format facts;
    VkFormat id;
    /* Multi-planar formats only. Each plane is read and written as another format. */
    VkFormat luma, chroma;
    uint8_t chroma_divisors[2];
};

/* The first stands for every format that this build does not know. */
extern const struct layer_format layer_formats[];

/* For a format that this build does not know, `facts.bytes` is 0. */
const struct layer_format *layer_format_of(VkFormat id);

/* The format of one plane; `format` itself if `aspect` names none. */
const struct layer_format *layer_plane_format(const struct layer_format *format,
                                              VkImageAspectFlags aspect);

/* The size of that plane in an image of this size. */
VkExtent3D layer_plane_extent(const struct layer_format *format, VkImageAspectFlags aspect,
                              VkExtent3D extent);

/* How one aspect of an image is laid out in a buffer. */
const struct layer_format *layer_buffer_format(const struct layer_format *format,
                                               VkImageAspectFlags aspect);
