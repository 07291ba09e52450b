/* The older reader: a ring of fixed-layout samples of 32-bit counters. */
#include "capture/counters/mali_reader.h"

#include <errno.h>
#include <string.h>

#define READER_SETUP 0x40148008u
#define GET_BUFFER_SIZE 0x8004be01u
#define DUMP 0x4004be10u
#define CLEAR 0x4004be11u
#define GET_BUFFER 0x8010be20u
#define PUT_BUFFER 0x4010be21u
#define SET_INTERVAL 0x4004be30u

enum { MOST_BUFFERS = 32, VALUES = 64, BLOCK_BYTES = VALUES * 4 };

/* A bit enables four counters. */
static uint32_t grouped(uint64_t mask)
{
    uint32_t groups = 0;
    for (int group = 0; group < VALUES / 4; group++)
        groups |= (uint32_t)((mask >> 4 * group & 0xf) != 0) << group;
    return groups;
}

static uint32_t block_count(const struct cap_mali_gpu *gpu)
{
    return 2 + gpu->slices + 64 - (uint32_t)__builtin_clzll(gpu->core_mask);
}

static bool set_up(struct cap_mali_reader *reader, int device, uint64_t period_ns)
{
    (void)period_ns;
    struct cap_mali_masks masks = cap_mali_needed(reader->gpu);
    struct {
        uint32_t buffers, front_end, core, tiler, memory;
    } setup = {MOST_BUFFERS, grouped(masks.bits[CAP_MALI_FRONT_END][0]),
               grouped(masks.bits[CAP_MALI_CORE][0]), grouped(masks.bits[CAP_MALI_TILER][0]),
               grouped(masks.bits[CAP_MALI_MEMORY][0])};
    while ((reader->file = CAP_MALI_CALL(device, READER_SETUP, &setup)) < 0 && errno == ENOMEM &&
           setup.buffers > 2)
        setup.buffers /= 2;
    if (reader->file < 0 || CAP_MALI_CALL(reader->file, GET_BUFFER_SIZE, &reader->stride) != 0)
        return false;
    reader->memory_size = (size_t)reader->stride * setup.buffers;
    return reader->stride >= block_count(reader->gpu) * BLOCK_BYTES;
}

static bool start(struct cap_mali_reader *reader, uint64_t period_ns)
{
    return cap_mali_call(reader->file, CLEAR, 0) == 0 &&
           cap_mali_call(reader->file, SET_INTERVAL, (uintptr_t)period_ns) == 0;
}

static bool request(struct cap_mali_reader *reader)
{
    return cap_mali_call(reader->file, DUMP, 0) == 0;
}

static void add_block(struct cap_mali_dump *dump, enum cap_mali_block block, const uint8_t *bytes)
{
    uint32_t values[VALUES];
    memcpy(values, bytes, sizeof(values));
    for (int i = 0; i < VALUES; i++)
        dump->totals.values[block][i] += values[i];
    /* Counters stop at their largest value. The first four are the block's header. */
    for (int i = 4; i < VALUES; i++)
        dump->is_spoilt |= values[i] == UINT32_MAX;
}

static bool take(struct cap_mali_reader *reader, struct cap_mali_dump *dump)
{
    struct {
        uint64_t end_ns;
        uint32_t event, index;
    } buffer = {0};
    if (CAP_MALI_CALL(reader->file, GET_BUFFER, &buffer) != 0 ||
        buffer.index >= reader->memory_size / reader->stride)
        return false;
    dump->raw_end_ns = buffer.end_ns;

    const struct cap_mali_gpu *gpu = reader->gpu;
    const uint8_t *bytes = reader->memory + (size_t)buffer.index * reader->stride;
    const uint32_t first_core = 2 + gpu->slices;
    for (uint32_t i = 0; i < block_count(gpu); i++, bytes += BLOCK_BYTES)
        if (i < first_core)
            add_block(dump,
                      i == 0   ? CAP_MALI_FRONT_END
                      : i == 1 ? CAP_MALI_TILER
                               : CAP_MALI_MEMORY,
                      bytes);
        else if (gpu->core_mask >> (i - first_core) & 1)
            add_block(dump, CAP_MALI_CORE, bytes);
    return CAP_MALI_CALL(reader->file, PUT_BUFFER, &buffer) == 0;
}

static bool stop(struct cap_mali_reader *reader)
{
    return cap_mali_call(reader->file, SET_INTERVAL, 0) == 0;
}

const struct cap_mali_interface cap_mali_vinstr = {set_up, start, request, take, stop};
