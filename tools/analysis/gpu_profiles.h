/* What is published about particular GPUs. docs/model.md names the sources. */
#pragma once
#include "capture/access.h"

enum gpu_compression {
    GPU_COMPRESSION_UNKNOWN,
    GPU_COMPRESSION_NOT_IN_VULKAN, /* and unknown in GL */
    GPU_COMPRESSES_COMMON_FORMATS,
    GPU_COMPRESSES_UP_TO_32_BITS,
};

/* Zero is unknown. */
struct gpu_profile {
    const char *name;
    const char *brands, *models; /* a device's name has a word of each; NULL models for any */
    uint32_t tile_size;          /* pixels on each side */
    uint32_t color_bits;         /* that a pixel of a full-size tile can hold */
    uint32_t merged_attachments; /* the most colour and input attachments that subpasses merge */
    enum gpu_compression compression;
    const char *overflow; /* what a pass that needs more than `color_bits` does */
    const char *caveat;   /* or NULL */
};

extern const struct gpu_profile gpu_profiles[]; /* ends with a row without a name */

/* The row with this name, or for the device with this name, in any case. NULL if there is none, or
 * if it names the devices of several rows. */
const struct gpu_profile *gpu_profile_for(const char *name);

/* What keeps Mali from compressing an image with these traits (enum cap_image_trait), as a constant
 * phrase such as "storage usage"; or NULL. Samples and formats matter too, and are not traits. */
const char *gpu_compression_blocker(uint32_t image_traits);

/* Whether the GPU is known to compress this format. */
bool gpu_compresses_format(const struct gpu_profile *gpu, const struct cap_format *format);
