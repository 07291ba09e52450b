#include "tests/mali/fake_mali_state.h"

#include <errno.h>
#include <string.h>
#include <sys/ioctl.h>

#define READER 0xbf

/* Items are larger than today's kernels make them, as a later kernel's may be. */
enum { LIST_ITEM = 40, SAMPLE_ITEM = 56, REQUEST_ITEM = 32, BUFFERS = 8 };

static unsigned instances(const struct fake_gpu *gpu, enum fake_mali_block block)
{
    return block == FAKE_MEMORY ? (unsigned)gpu->slices
           : block == FAKE_CORE ? (unsigned)__builtin_popcountll(gpu->cores)
                                : 1;
}

static size_t most_blocks(const struct fake_gpu *gpu)
{
    return 2 + instances(gpu, FAKE_MEMORY) + instances(gpu, FAKE_CORE);
}

int fake_prfcnt_list(const struct fake_file *device, void *argument)
{
    enum { ITEMS = 3 + FAKE_BLOCK_TYPES + 1 };
    uint8_t *item = fake_get_pointer(argument, 8);
    fake_put(argument, 0, 4, LIST_ITEM);
    fake_put(argument, 4, 4, ITEMS);
    if (!item)
        return 0;
    memset(item, 0, (size_t)ITEMS * LIST_ITEM);
    for (unsigned request = 0; request < 2; request++, item += LIST_ITEM) {
        fake_put(item, 0, 2, 1);
        fake_put(item, 8, 2, request);
        fake_put(item, 12, 4, 1);
    }
    fake_put(item, 0, 2, 2);
    fake_put(item, 8, 4, 1);
    for (unsigned block = 0; block < FAKE_BLOCK_TYPES; block++) {
        item += LIST_ITEM;
        fake_put(item, 8, 1, block);
        fake_put(item, 12, 2, instances(&device->gpu, block));
        fake_put(item, 14, 2, fake_values_in_block(&device->gpu));
        memset(item + 16, 0xff, fake_values_in_block(&device->gpu) / 8);
    }
    return 0;
}

int fake_prfcnt_set_up(const struct fake_file *device, void *argument)
{
    const struct fake_gpu *gpu = &device->gpu;
    const uint8_t *requests = fake_get_pointer(argument, 8);
    size_t count = fake_get(argument, 0, 4);
    if (count < 2 || fake_get(argument, 4, 4) != REQUEST_ITEM ||
        fake_get(requests, (count - 1) * REQUEST_ITEM, 4) != 0)
        return -EINVAL;

    uint64_t enabled[FAKE_BLOCK_TYPES][2] = {0}, period_ns = 0;
    unsigned modes = 0;
    for (const uint8_t *item = requests; --count > 0; item += REQUEST_ITEM) {
        uint64_t type = fake_get(item, 0, 4), choice = fake_get(item, 8, 2);
        if (type == 0x1000 && choice == (fake_get(item, 16, 8) != 0)) {
            period_ns = fake_get(item, 16, 8);
            modes++;
        } else if (type == 0x1001 && choice < FAKE_BLOCK_TYPES) {
            memcpy(enabled[choice], item + 16, 16);
        } else {
            return -EINVAL;
        }
    }
    if (modes != 1)
        return -EINVAL;

    size_t size = (most_blocks(gpu) + 3) * SAMPLE_ITEM +
                  most_blocks(gpu) * fake_values_in_block(gpu) * sizeof(uint64_t);
    struct fake_file *reader = fake_new_reader(device, size, BUFFERS);
    reader->kind = FAKE_PRFCNT;
    reader->period_ns = period_ns;
    memcpy(reader->enabled, enabled, sizeof enabled);
    fake_put(argument, 0, 4, SAMPLE_ITEM);
    fake_put(argument, 4, 4, size * BUFFERS);
    return reader->number;
}

void fake_prfcnt_write(const struct fake_file *reader, uint8_t *sample, uint64_t now_ns)
{
    const struct fake_gpu *gpu = &reader->gpu;
    uint8_t *item = sample, *values = sample + (most_blocks(gpu) + 3) * SAMPLE_ITEM;
    memset(sample, 0, reader->sample_size);
    fake_put(item, 0, 2, 0x2000);
    fake_put(item, 8, 8, reader->last_ns);
    fake_put(item, 16, 8, now_ns);
    fake_put(item, 24, 8, reader->written);
    fake_put(item, 32, 8, reader->user_data);
    fake_put(item, 40, 4, gpu->spoil << 30);
    item += SAMPLE_ITEM;
    fake_put(item, 0, 2, 0x2001);
    fake_put(item, 8, 4, 1);

    for (unsigned block = 0; block < FAKE_BLOCK_TYPES; block++) {
        bool enabled = reader->enabled[block][0] || reader->enabled[block][1];
        for (unsigned instance = 0; enabled && instance < instances(gpu, block); instance++) {
            item += SAMPLE_ITEM;
            fake_put(item, 0, 2, 0x2002);
            fake_put(item, 8, 2, block | instance << 8);
            fake_put(item, 12, 4, 0x15); /* on, available and in normal mode */
            fake_put(item, 16, 4, (uint64_t)(values - reader->memory));
            for (unsigned index = 0; index < fake_values_in_block(gpu); index++, values += 8)
                fake_put(values, 0, 8, fake_value(reader, block, instance == 0, index));
        }
    }
}

static int command(struct fake_file *reader, const void *argument)
{
    enum { START = 1, STOP, SAMPLE_NOW, DISCARD = 5 };
    uint64_t code = fake_get(argument, 0, 8);
    reader->user_data = fake_get(argument, 8, 8);
    if (code == START) {
        memset(reader->counts, 0, sizeof reader->counts);
        reader->last_ns = fake_now_ns();
        reader->running = true;
    } else if (code == STOP) {
        if (reader->running)
            fake_dump(reader, false);
        reader->running = false;
    } else if (code == SAMPLE_NOW && reader->running && !reader->period_ns) {
        return fake_dump(reader, false) ? 0 : -EBUSY;
    } else if (code == DISCARD) {
        reader->written = reader->returned + reader->lent;
    } else {
        return -EINVAL;
    }
    return 0;
}

int fake_prfcnt_call(struct fake_file *reader, uint32_t request, void *argument)
{
    switch (request) {
    case _IOW(READER, 0x00, uint64_t[2]):
        return command(reader, argument);
    case _IOR(READER, 0x01, uint64_t[2]):
        if (reader->lent || reader->written == reader->returned)
            return -EINVAL;
        fake_put(argument, 0, 8, reader->returned);
        fake_put(argument, 8, 8, reader->returned % reader->buffers * reader->sample_size);
        reader->lent = true;
        return 0;
    case _IOW(READER, 0x10, uint64_t[2]):
        if (!reader->lent || fake_get(argument, 0, 8) != reader->returned)
            return -EINVAL;
        reader->lent = false;
        reader->returned++;
        return 0;
    default:
        return -EINVAL;
    }
}
