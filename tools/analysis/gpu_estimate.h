/* What a particular GPU makes of the plain model's bytes. Pure functions. */
#pragma once
#include "tools/analysis/gpu_profiles.h"

/* Loads, stores and resolves together. Each can be CAP_UNKNOWN. */
struct gpu_bytes {
    uint64_t tile_rounded; /* with render areas grown to whole tiles */
    uint64_t unmerged;     /* on top of that, at least, where subpasses cannot merge */
    uint64_t least, most;  /* the two together, with the best and with no compression */
};

#define GPU_BYTES_UNKNOWN ((struct gpu_bytes){CAP_UNKNOWN, CAP_UNKNOWN, CAP_UNKNOWN, CAP_UNKNOWN})

struct gpu_estimate {
    struct gpu_bytes bytes;
    uint64_t color_bits;       /* that a pixel needs on chip; CAP_UNKNOWN outside render passes */
    const char *merge_blocker; /* why its subpasses cannot merge; or NULL */
};

/* `image_traits` has an enum cap_image_trait for each attachment. */
struct gpu_estimate gpu_estimate(const struct gpu_profile *gpu, enum cap_api api,
                                 const struct cap_target *target, const uint32_t *image_traits);

/* Each figure of the sum is unknown if either is. */
void gpu_bytes_add(struct gpu_bytes *sum, const struct gpu_bytes *part);
struct gpu_bytes gpu_bytes_scaled(const struct gpu_bytes *bytes, double factor);

/* Arm's rules of thumb for a phone: the GPU's reads and writes in a frame at 60 fps, and the power
 * of the whole device. */
#define BUDGET_BYTES 80e6
#define BUDGET_WATTS 2.5

/* What memory draws for this traffic, by Arm's 100 mW for each GB/s. */
static inline double memory_watts(uint64_t bytes_per_frame, double fps)
{
    return (double)bytes_per_frame * fps / 1e10;
}
