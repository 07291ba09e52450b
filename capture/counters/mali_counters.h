/* The counters of the `mali` source. All are amounts, added over the GPU's cores and cache slices;
 * reports derive the rates. A GPU offers those that its architecture has. */
#pragma once
#include "capture/counters/counter.h"

#define CAP_MALI_SOURCE "mali"

enum cap_mali_counter {
    CAP_MALI_GPU_ACTIVE_CYCLES,
    CAP_MALI_FRAGMENT_QUEUE_CYCLES,     /* over GPU active cycles: utilisation */
    CAP_MALI_NON_FRAGMENT_QUEUE_CYCLES, /* likewise */
    CAP_MALI_COMPUTE_QUEUE_CYCLES,      /* likewise */
    CAP_MALI_EXTERNAL_READ_BYTES,
    CAP_MALI_EXTERNAL_WRITE_BYTES,
    CAP_MALI_EXTERNAL_BUS_CYCLES,
    CAP_MALI_EXTERNAL_READ_STALL_CYCLES,  /* over bus cycles: stall rate */
    CAP_MALI_EXTERNAL_WRITE_STALL_CYCLES, /* likewise */
    CAP_MALI_FRONT_END_READ_BYTES,
    CAP_MALI_LOAD_STORE_READ_BYTES,
    CAP_MALI_TEXTURE_READ_BYTES,
    CAP_MALI_TILE_WRITE_BYTES,
    CAP_MALI_LOAD_STORE_WRITE_BYTES,
    CAP_MALI_INPUT_PRIMITIVES,
    CAP_MALI_VISIBLE_PRIMITIVES,       /* over input primitives: visible rate */
    CAP_MALI_CULLED_PRIMITIVES,        /* the rest of the input */
    CAP_MALI_SAMPLE_CULLED_PRIMITIVES, /* a part of the culled */
    CAP_MALI_COVERAGE_QUADS,
    CAP_MALI_PARTIAL_QUADS, /* over coverage quads: partial coverage rate */
    CAP_MALI_DEPTH_QUADS,
    CAP_MALI_LATE_DEPTH_TESTED_QUADS, /* over depth quads: late test rate */
    CAP_MALI_LATE_DEPTH_KILLED_QUADS, /* likewise */
    CAP_MALI_CORE_ACTIVE_CYCLES,
    CAP_MALI_ARITHMETIC_CYCLES, /* over core active cycles: utilisation */
    CAP_MALI_LOAD_STORE_CYCLES, /* likewise */
    CAP_MALI_VARYING_CYCLES,    /* likewise */
    CAP_MALI_TEXTURE_CYCLES,    /* likewise */
    CAP_MALI_COUNTER_COUNT
};

extern const struct cap_counter cap_mali_counters[CAP_MALI_COUNTER_COUNT];
