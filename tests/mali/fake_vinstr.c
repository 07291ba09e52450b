#include "tests/mali/fake_mali_state.h"

#include <errno.h>
#include <string.h>
#include <sys/ioctl.h>

#define READER 0xbe

enum { BLOCK_BYTES = 64 * 4 };

static unsigned core_positions(const struct fake_gpu *gpu)
{
    return 64 - (unsigned)__builtin_clzll(gpu->cores);
}

int fake_vinstr_set_up(const struct fake_file *device, const void *argument)
{
    const struct fake_gpu *gpu = &device->gpu;
    size_t buffers = fake_get(argument, 0, 4);
    if (buffers == 0 || buffers > FAKE_MAX_BUFFERS || (buffers & (buffers - 1)))
        return -EINVAL;
    if (buffers > gpu->buffers)
        return -ENOMEM;
    struct fake_file *reader =
        fake_new_reader(device, (2 + gpu->slices + core_positions(gpu)) * BLOCK_BYTES, buffers);
    reader->kind = FAKE_VINSTR;
    reader->running = true;
    static const enum fake_mali_block order[] = {FAKE_FRONT_END, FAKE_CORE, FAKE_TILER,
                                                 FAKE_MEMORY};
    for (size_t i = 0; i < FAKE_BLOCK_TYPES; i++)
        for (unsigned index = 0; index < 64; index++)
            reader->enabled[order[i]][0] |= (fake_get(argument, 4 + 4 * i, 4) >> index / 4 & 1)
                                            << index;
    return reader->number;
}

static uint8_t *write_block(const struct fake_file *reader, enum fake_mali_block block,
                            bool is_first, uint8_t *bytes)
{
    for (size_t index = 0; index < 64; index++) {
        uint64_t value = fake_value(reader, block, is_first, (unsigned)index);
        fake_put(bytes, 4 * index, 4, value > UINT32_MAX || reader->gpu.spoil ? UINT32_MAX : value);
    }
    return bytes + BLOCK_BYTES;
}

void fake_vinstr_write(const struct fake_file *reader, uint8_t *sample)
{
    const struct fake_gpu *gpu = &reader->gpu;
    /* What lies in the place of a missing core must not be counted. */
    memset(sample, 0x55, reader->sample_size);
    sample = write_block(reader, FAKE_FRONT_END, true, sample);
    sample = write_block(reader, FAKE_TILER, true, sample);
    for (unsigned slice = 0; slice < gpu->slices; slice++)
        sample = write_block(reader, FAKE_MEMORY, slice == 0, sample);
    for (unsigned core = 0; core < core_positions(gpu); core++, sample += BLOCK_BYTES)
        if (gpu->cores >> core & 1)
            write_block(reader, FAKE_CORE, core == (unsigned)__builtin_ctzll(gpu->cores), sample);
}

int fake_vinstr_call(struct fake_file *reader, uint32_t request, void *argument)
{
    size_t index = reader->returned % reader->buffers;
    switch (request) {
    case _IOW(READER, 0xff, uint32_t):
        fake_put(argument, 0, 4, 1);
        return 0;
    case _IOR(READER, 0x01, uint32_t):
        fake_put(argument, 0, 4, reader->sample_size);
        return 0;
    case _IOW(READER, 0x10, uint32_t):
        return fake_dump(reader, false) ? 0 : -EBUSY;
    case _IOW(READER, 0x11, uint32_t):
        memset(reader->counts, 0, sizeof reader->counts);
        return 0;
    case _IOW(READER, 0x30, uint32_t):
        reader->period_ns = (uint32_t)(uintptr_t)argument;
        return 0;
    case _IOR(READER, 0x20, uint64_t[2]):
        if (reader->lent || reader->written == reader->returned)
            return -EPERM;
        fake_put(argument, 0, 8, reader->end_ns[index]);
        fake_put(argument, 8, 4, reader->periodic[index]);
        fake_put(argument, 12, 4, index);
        reader->lent = true;
        return 0;
    case _IOW(READER, 0x21, uint64_t[2]):
        if (!reader->lent || fake_get(argument, 12, 4) != index)
            return -EINVAL;
        reader->lent = false;
        reader->returned++;
        return 0;
    default:
        return -EINVAL;
    }
}
