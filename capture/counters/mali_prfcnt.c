/* The newer reader, kinstr_prfcnt: each sample describes its own blocks of 64-bit counters. */
#include "capture/counters/mali_reader.h"

#include <string.h>

#define SETUP 0xc0108039u
#define COMMAND 0x4010bf00u
#define GET_SAMPLE 0x8010bf01u
#define PUT_SAMPLE 0x4010bf10u

enum { REQUEST_MODE = 0x1000, REQUEST_ENABLE, ITEM_SAMPLE = 0x2000, ITEM_BLOCK = 0x2002 };
enum command { START = 1, STOP, SAMPLE_NOW };
enum { SAMPLE_ERROR = 1 << 30, BLOCK_WAS_PROTECTED = 1 << 5 };

struct request {
    uint16_t type, version;
    uint32_t padding;
    uint8_t mode_or_block, set, more_padding[6];
    uint64_t period_or_mask[2];
};

struct item {
    uint16_t type, version;
    uint32_t padding;
    union {
        struct {
            uint64_t start_ns, end_ns, sequence, user_data;
            uint32_t flags;
        } sample;
        struct {
            uint8_t type, index, set, padding;
            uint32_t state, offset;
        } block;
    };
};

_Static_assert(sizeof(struct request) == 32 && offsetof(struct item, sample.flags) == 40,
               "the kernel's layout");

static bool set_up(struct cap_mali_reader *reader, int device, uint64_t period_ns)
{
    struct cap_mali_masks masks = cap_mali_needed(reader->gpu);
    struct request requests[1 + CAP_MALI_BLOCKS + 1] = {
        {REQUEST_MODE, .mode_or_block = period_ns != 0, .period_or_mask = {period_ns}}};
    for (int block = 0; block < CAP_MALI_BLOCKS; block++)
        requests[1 + block] =
            (struct request){REQUEST_ENABLE, .mode_or_block = (uint8_t)block,
                             .period_or_mask = {masks.bits[block][0], masks.bits[block][1]}};
    union {
        struct {
            uint32_t count, size;
            uint64_t list;
        } in;
        struct {
            uint32_t item_size, memory_size;
        } out;
    } setup = {{sizeof(requests) / sizeof(*requests), sizeof(*requests), (uintptr_t)requests}};
    reader->file = CAP_MALI_CALL(device, SETUP, &setup);
    reader->stride = setup.out.item_size;
    reader->memory_size = setup.out.memory_size;
    return reader->file >= 0 && reader->stride >= sizeof(struct item);
}

static bool command(struct cap_mali_reader *reader, enum command code)
{
    struct {
        uint16_t code, padding[3];
        uint64_t user_data;
    } argument = {.code = (uint16_t)code};
    return CAP_MALI_CALL(reader->file, COMMAND, &argument) == 0;
}

static bool start(struct cap_mali_reader *reader, uint64_t period_ns)
{
    (void)period_ns;
    return command(reader, START);
}

static bool request(struct cap_mali_reader *reader)
{
    return command(reader, SAMPLE_NOW);
}

static bool stop(struct cap_mali_reader *reader)
{
    return command(reader, STOP);
}

static bool copy_out(const struct cap_mali_reader *reader, uint64_t offset, void *to, size_t size)
{
    if (offset > reader->memory_size || size > reader->memory_size - offset)
        return false;
    memcpy(to, reader->memory + offset, size);
    return true;
}

static bool add_block(const struct cap_mali_reader *reader, const struct item *item,
                      struct cap_mali_dump *dump)
{
    uint64_t values[CAP_MALI_BLOCK_SIZE];
    size_t count = reader->gpu->architecture >= 11 ? CAP_MALI_BLOCK_SIZE : 64;
    if (!copy_out(reader, item->block.offset, values, count * sizeof(*values)))
        return false;
    for (size_t i = 0; i < count; i++)
        dump->totals.values[item->block.type][i] += values[i];
    /* Nothing is counted in protected mode. Older kernels leave the state 0. */
    dump->is_spoilt |= (item->block.state & BLOCK_WAS_PROTECTED) != 0;
    return true;
}

static bool take(struct cap_mali_reader *reader, struct cap_mali_dump *dump)
{
    struct {
        uint64_t sequence, offset;
    } access = {0};
    if (CAP_MALI_CALL(reader->file, GET_SAMPLE, &access) != 0)
        return false;
    unsigned blocks_seen = 0;
    struct item item;
    for (uint64_t offset = access.offset;; offset += reader->stride) {
        if (!copy_out(reader, offset, &item, sizeof(item)))
            return false;
        if (item.type == 0)
            break;
        if (item.type == ITEM_SAMPLE) {
            dump->raw_end_ns = item.sample.end_ns;
            dump->is_spoilt |= (item.sample.flags & SAMPLE_ERROR) != 0;
        } else if (item.type == ITEM_BLOCK && item.block.type < CAP_MALI_BLOCKS) {
            blocks_seen |= 1U << item.block.type;
            if (!add_block(reader, &item, dump))
                return false;
        }
    }
    dump->is_spoilt |= blocks_seen != (1 << CAP_MALI_BLOCKS) - 1;
    return CAP_MALI_CALL(reader->file, PUT_SAMPLE, &access) == 0;
}

const struct cap_mali_interface cap_mali_prfcnt = {set_up, start, request, take, stop};
