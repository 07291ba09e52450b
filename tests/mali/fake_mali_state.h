/* What the fake's device file and its two readers share. One lock is held around all of it. */
#pragma once
#include "tests/mali/fake_mali.h"

#include <stdbool.h>
#include <stddef.h>

enum { FAKE_VALUES = 128, FAKE_MAX_BUFFERS = 32 };

struct fake_gpu {
    uint64_t id, csf, major, minor, slices, cores, bus, pattern, buffers, busy, spoil, samples;
};

struct fake_file {
    enum { FAKE_UNUSED, FAKE_DEVICE, FAKE_VINSTR, FAKE_PRFCNT } kind;
    int number;
    struct fake_gpu gpu;

    uint8_t *memory;
    size_t sample_size, buffers;
    uint64_t enabled[FAKE_BLOCK_TYPES][2], counts[FAKE_BLOCK_TYPES][FAKE_VALUES];
    uint64_t period_ns, last_ns, user_data;
    uint64_t written, returned;
    uint64_t end_ns[FAKE_MAX_BUFFERS];
    bool periodic[FAKE_MAX_BUFFERS];
    bool shook_hands, flags_set, running, lent;
};

uint64_t fake_now_ns(void);
unsigned fake_values_in_block(const struct fake_gpu *gpu);
uint64_t fake_value(const struct fake_file *reader, enum fake_mali_block block, bool is_first,
                    unsigned index);

/* A reader with a file that can be mapped. */
struct fake_file *fake_new_reader(const struct fake_file *device, size_t sample_size,
                                  size_t buffers);

/* Writes a sample, unless the ring is full. */
bool fake_dump(struct fake_file *reader, bool periodic);

/* Each returns the call's result, or a negative errno. */
int fake_vinstr_set_up(const struct fake_file *device, const void *argument);
int fake_vinstr_call(struct fake_file *reader, uint32_t request, void *argument);
void fake_vinstr_write(const struct fake_file *reader, uint8_t *sample);
int fake_prfcnt_list(const struct fake_file *device, void *argument);
int fake_prfcnt_set_up(const struct fake_file *device, void *argument);
int fake_prfcnt_call(struct fake_file *reader, uint32_t request, void *argument);
void fake_prfcnt_write(const struct fake_file *reader, uint8_t *sample, uint64_t now_ns);

/* Little-endian fields at byte offsets, so that the fake shares no structure with the product. */
uint64_t fake_get(const void *bytes, size_t offset, size_t width);
void fake_put(void *bytes, size_t offset, size_t width, uint64_t value);
void *fake_get_pointer(const void *bytes, size_t offset);
