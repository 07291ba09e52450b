/* Which Mali GPUs there are, and where each keeps its counters. The positions and formulas are
 * those of the database in Arm's libGPUCounters 2.4. Pure functions. */
#pragma once
#include "capture/counters/mali_counters.h"

/* Numbered as the kernel's newer reader does. */
enum cap_mali_block {
    CAP_MALI_FRONT_END,
    CAP_MALI_TILER,
    CAP_MALI_MEMORY,
    CAP_MALI_CORE,
    CAP_MALI_BLOCKS
};

enum { CAP_MALI_BLOCK_SIZE = 128 };

struct cap_mali_gpu {
    uint32_t architecture, product;
    uint32_t slices, bus_bytes;
    uint64_t core_mask; /* may have holes */
};

/* The hardware's counters, each added over the instances of its block. */
struct cap_mali_totals {
    uint64_t values[CAP_MALI_BLOCKS][CAP_MALI_BLOCK_SIZE];
};

/* A bit for each of them. */
struct cap_mali_masks {
    uint64_t bits[CAP_MALI_BLOCKS][CAP_MALI_BLOCK_SIZE / 64];
};

/* Fills in the architecture and product. False unless we know this GPU's counters. */
bool cap_mali_identify(struct cap_mali_gpu *gpu, uint64_t raw_id);

bool cap_mali_has_counter(const struct cap_mali_gpu *gpu, enum cap_mali_counter counter);

/* The hardware's counters that ours are made of. */
struct cap_mali_masks cap_mali_needed(const struct cap_mali_gpu *gpu);

double cap_mali_value(const struct cap_mali_gpu *gpu, const struct cap_mali_totals *totals,
                      enum cap_mali_counter counter);
