/* What is published about particular GPUs. docs/gpus.md names the sources. */
#pragma once
#include "capture/access.h"

/* What keeps Mali from compressing an image with these traits (enum cap_image_trait), as a constant
 * phrase such as "storage usage"; or NULL. Samples and formats matter too, and are not traits. */
const char *gpu_compression_blocker(uint32_t image_traits);
