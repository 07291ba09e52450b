#include "tools/import/trace_packets.h"

#include "tools/cli.h"
#include "tools/import/input.h"

#include <inttypes.h>
#include <string.h>

#define UNDECODABLE "the trace is damaged: a packet cannot be decoded"

enum { LARGEST_PACKET = 64 << 20, LONGEST_VARINT = 10, ARENA_SIZE = 1 << 14 };

/* Holds one decoded packet, whose many small parts would cost more to allocate than to read. */
struct arena {
    ProtobufCAllocator allocator;
    GPtrArray *overflow;
    size_t used;
    _Alignas(8) char bytes[ARENA_SIZE];
};

static void *arena_take(void *context, size_t size)
{
    struct arena *arena = context;
    if (size >= ARENA_SIZE - arena->used) {
        void *own = g_malloc(MAX(size, 1));
        g_ptr_array_add(arena->overflow, own);
        return own;
    }
    void *part = arena->bytes + arena->used;
    arena->used += (size + 7) / 8 * 8;
    return part;
}

static void arena_keep(void *context, void *part)
{
    (void)context, (void)part;
}

static void arena_init(struct arena *arena)
{
    arena->allocator = (ProtobufCAllocator){arena_take, arena_keep, arena};
    arena->overflow = g_ptr_array_new_with_free_func(g_free);
}

static ProtobufCAllocator *arena_emptied(struct arena *arena)
{
    arena->used = 0;
    if (arena->overflow->len)
        g_ptr_array_set_size(arena->overflow, 0);
    return &arena->allocator;
}

struct reading {
    struct input input;
    packet_function *each;
    void *context;
    bool decodes_stages;
    z_stream *inflater; /* while it gives the packets, and not the file */
    bool is_cut_off, failed;
    int64_t packet_offset;
    struct arena of_file, of_inflater;
};

static bool refuse(struct reading *reading, const char *why)
{
    progress_clear(&reading->input.progress);
    if (!reading->failed)
        complain("%s, byte %" PRId64 ": %s", reading->input.path, reading->packet_offset, why);
    reading->failed = true;
    return false;
}

static size_t read_bytes(struct reading *reading, uint8_t *bytes, size_t size)
{
    z_stream *inflater = reading->inflater;
    if (!inflater)
        return input_read(&reading->input, bytes, size);
    inflater->next_out = bytes;
    inflater->avail_out = (uInt)size;
    int status = size ? inflate(inflater, Z_SYNC_FLUSH) : Z_OK;
    if (status != Z_OK && status != Z_STREAM_END)
        refuse(reading, "the trace's compressed packets are damaged");
    else if (inflater->total_out > LARGEST_PACKET)
        refuse(reading, "compressed packets unpack to more than the limit of 64 MiB");
    return reading->failed ? 0 : size - inflater->avail_out;
}

static inline bool read_byte(struct reading *reading, uint8_t *byte)
{
    return reading->inflater ? read_bytes(reading, byte, 1) == 1
                             : input_read_byte(&reading->input, byte);
}

/* False at the end of the packets, or on failure. */
static bool read_packet(struct reading *reading, GByteArray *packet)
{
    uint8_t byte;
    uint64_t size = 0;
    if (!reading->inflater)
        reading->packet_offset = reading->input.position;
    if (!read_byte(reading, &byte))
        return false;
    if (byte != PERFETTO_PACKET_TAG)
        return refuse(reading, "the trace is damaged: no packet starts here");
    byte = 0x80;
    for (int i = 0; byte & 0x80 && i < LONGEST_VARINT && read_byte(reading, &byte); i++)
        size |= (uint64_t)(byte & 0x7f) << 7 * i;
    if (size > LARGEST_PACKET)
        return refuse(reading, "a packet is over the limit of 64 MiB; is this a Perfetto trace?");
    g_byte_array_set_size(packet, (guint)size);
    bool is_whole = !(byte & 0x80) && read_bytes(reading, packet->data, size) == size;
    reading->is_cut_off |= !is_whole;
    return is_whole;
}

static struct arena *arena_of(struct reading *reading)
{
    return reading->inflater ? &reading->of_inflater : &reading->of_file;
}

static Pf__Packet *next_packet(struct reading *reading, GByteArray *bytes)
{
    if (reading->failed || !read_packet(reading, bytes))
        return NULL;
    Pf__Packet *packet =
        pf__packet__unpack(arena_emptied(arena_of(reading)), bytes->len, bytes->data);
    if (!packet)
        refuse(reading, UNDECODABLE);
    return packet;
}

static void give_packet(struct reading *reading, Pf__Packet *packet)
{
    const ProtobufCBinaryData *bytes = &packet->stage_event;
    bool decodes = packet->has_stage_event && reading->decodes_stages;
    const Pf__StageEvent *stage =
        decodes ? pf__stage_event__unpack(&arena_of(reading)->allocator, bytes->len, bytes->data)
                : NULL;
    if (decodes && !stage)
        refuse(reading, UNDECODABLE);
    else if (packet->has_zstd_packets)
        refuse(reading, "the trace is compressed with zstd; record it with deflate, or unpack it "
                        "with 'traceconv decompress_packets'");
    else if (!reading->each(reading->context, packet, stage))
        reading->failed = true;
}

static void give_deflated(struct reading *reading, Pf__Packet *outer, GByteArray *bytes)
{
    z_stream inflater = {.next_in = outer->deflated_packets.data,
                         .avail_in = (uInt)outer->deflated_packets.len};
    if (inflateInit2(&inflater, MAX_WBITS + 32) != Z_OK)
        refuse(reading, "out of memory");
    reading->inflater = &inflater;
    for (Pf__Packet *packet; (packet = next_packet(reading, bytes));)
        give_packet(reading, packet);
    reading->inflater = NULL;
    inflateEnd(&inflater);
}

bool read_trace_packets(const char *path, bool decodes_stages, packet_function *each, void *context,
                        bool *is_cut_off)
{
    struct reading reading = {.each = each, .context = context, .decodes_stages = decodes_stages};
    if (!input_open(&reading.input, path))
        return false;
    arena_init(&reading.of_file);
    arena_init(&reading.of_inflater);
    g_autoptr(GByteArray) bytes = g_byte_array_new();
    for (Pf__Packet *packet; (packet = next_packet(&reading, bytes));)
        if (packet->has_deflated_packets)
            give_deflated(&reading, packet, bytes);
        else
            give_packet(&reading, packet);
    g_ptr_array_unref(reading.of_file.overflow);
    g_ptr_array_unref(reading.of_inflater.overflow);
    input_close(&reading.input);
    *is_cut_off = reading.is_cut_off;
    return !reading.failed && !reading.input.failed;
}
