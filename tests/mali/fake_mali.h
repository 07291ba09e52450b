/* A stand-in for Arm's kernel driver, behind the C library's open, ioctl, poll and close. Preload
 * it or link it. It refuses what the driver would, and gives 0 for counters that were not enabled.
 *
 * FAKE_MALI describes the GPU when /dev/mali0 is opened, as in
 * "id=0xa8620000 csf=1 major=1 minor=20 slices=2 cores=0x50005 bus=256". These are the defaults.
 * With "pattern=1" each sample also holds fake_mali_pattern(). "buffers=N" is the most that vinstr
 * has memory for, "busy=1" refuses any reader, "spoil=1" flags each sample as wrong, and after
 * "samples=N" the reader fails. Without the variable there is no device. */
#pragma once
#include <stdint.h>

#define FAKE_MALI_VARIABLE "FAKE_MALI"

enum fake_mali_block { FAKE_FRONT_END, FAKE_TILER, FAKE_MEMORY, FAKE_CORE, FAKE_BLOCK_TYPES };

/* Counts something in the first instance of a block, for every reader. Thread-safe. */
__attribute__((visibility("default"))) void fake_mali_add(enum fake_mali_block block,
                                                          unsigned index, uint64_t amount);

/* The files that are open on the device and its readers. */
__attribute__((visibility("default"))) int fake_mali_open_files(void);

/* Differs for each counter, and falls with the index, so that a difference of two is positive. */
static inline uint64_t fake_mali_pattern(enum fake_mali_block block, unsigned index)
{
    return (block + 1) * UINT64_C(100000) - (uint64_t)index * index;
}
