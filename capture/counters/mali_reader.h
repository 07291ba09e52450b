/* The two interfaces through which Arm's kernel driver hands out counters. Not thread-safe. */
#pragma once
#include "capture/counters/mali_gpu.h"

struct cap_mali_reader {
    const struct cap_mali_gpu *gpu;
    int file; /* -1 until it is set up */
    const uint8_t *memory;
    size_t memory_size;
    uint32_t stride; /* of samples in vinstr, and of their descriptions in kinstr_prfcnt */
};

struct cap_mali_dump {
    uint64_t raw_end_ns;
    bool is_spoilt; /* the kernel lost counts */
    struct cap_mali_totals totals;
};

struct cap_mali_interface {
    /* Fills in `file`, `memory_size` and `stride`; the caller then maps the memory. */
    bool (*set_up)(struct cap_mali_reader *reader, int device, uint64_t period_ns);
    bool (*start)(struct cap_mali_reader *reader, uint64_t period_ns);
    bool (*request)(struct cap_mali_reader *reader);
    /* Once `file` is readable. Adds to a zeroed dump. */
    bool (*take)(struct cap_mali_reader *reader, struct cap_mali_dump *dump);
    bool (*stop)(struct cap_mali_reader *reader);
};

extern const struct cap_mali_interface cap_mali_vinstr, cap_mali_prfcnt;

/* ioctl(), whose request type differs between C libraries. Some requests take a number. */
int cap_mali_call(int file, uint32_t request, uintptr_t argument);
#define CAP_MALI_CALL(file, request, pointer) cap_mali_call(file, request, (uintptr_t)(pointer))
