#include "capture/streamline/wire.h"

#include <string.h>

enum type { MARKER = 6, COUNTER = 8, VALUE = 9, TRACK = 11, JOB = 12, VIEW = 13 };
enum { HEADER_SIZE = 5, TEXT_LIMIT = 512, NONE = -1 };

/* Room for the most numbers and texts that a message has. */
struct message {
    size_t size;
    uint8_t bytes[256 + 4 * TEXT_LIMIT];
};

static void put_u32(struct message *message, uint32_t value)
{
    for (int i = 0; i < 4; i++)
        message->bytes[message->size++] = (uint8_t)(value >> 8 * i);
}

/* Signed LEB128. */
static void put_number(struct message *message, int64_t value)
{
    for (bool more = true; more;) {
        uint8_t low = value & 0x7f;
        value >>= 7;
        more = value != (low & 0x40 ? -1 : 0);
        message->bytes[message->size++] = (uint8_t)(low | more << 7);
    }
}

static void put_numbers(struct message *message, const int64_t *values, size_t count)
{
    for (size_t i = 0; i < count; i++)
        put_number(message, values[i]);
}

#define PUT_NUMBERS(message, ...)                        \
    put_numbers(message, (const int64_t[]){__VA_ARGS__}, \
                CAP_COUNT(((const int64_t[]){__VA_ARGS__})))

static void put_text(struct message *message, const char *text)
{
    size_t size = strnlen(text, TEXT_LIMIT);
    memcpy(message->bytes + message->size, text, size);
    message->size += size;
}

static void put_ended_text(struct message *message, const char *text)
{
    put_text(message, text);
    message->bytes[message->size++] = '\0';
}

static void put_colour(struct message *message, cap_colour colour)
{
    put_u32(message, colour ? __builtin_bswap32(colour << 8 | 0x1b) : 0);
}

static void begin(struct message *message, enum type type)
{
    message->bytes[0] = (uint8_t)type;
    message->size = HEADER_SIZE;
}

static void end(struct message *message, cap_bytes *bytes)
{
    size_t size = message->size;
    message->size = 1;
    put_u32(message, (uint32_t)(size - HEADER_SIZE));
    (void)CAP_EXTEND(bytes, message->bytes, size);
}

void cap_wire_handshake(cap_bytes *bytes, uint32_t thread, uint32_t process)
{
    struct message message = {0};
    put_text(&message, "ANNOTATE 5\n");
    put_u32(&message, thread);
    put_u32(&message, process);
    put_number(&message, 0); /* IDs are this process's own */
    (void)CAP_EXTEND(bytes, message.bytes, message.size);
}

void cap_wire_view(cap_bytes *bytes, int32_t view, const char *name)
{
    struct message message;
    begin(&message, VIEW);
    put_number(&message, view);
    put_text(&message, name);
    end(&message, bytes);
}

void cap_wire_track(cap_bytes *bytes, int32_t view, int32_t track, const char *name)
{
    struct message message;
    begin(&message, TRACK);
    PUT_NUMBERS(&message, view, track, NONE);
    put_text(&message, name);
    end(&message, bytes);
}

void cap_wire_job(cap_bytes *bytes, const struct cap_wire_job *job)
{
    const int dependencies = 0;
    struct message message;
    begin(&message, JOB);
    PUT_NUMBERS(&message, job->view, job->job, job->track, (int64_t)job->start_ns,
                (int64_t)job->duration_ns);
    put_colour(&message, job->colour);
    PUT_NUMBERS(&message, NONE, dependencies);
    put_text(&message, job->text);
    end(&message, bytes);
}

void cap_wire_marker(cap_bytes *bytes, uint64_t time_ns, const char *text)
{
    struct message message;
    begin(&message, MARKER);
    put_number(&message, (int64_t)time_ns);
    put_text(&message, text);
    end(&message, bytes);
}

void cap_wire_counter(cap_bytes *bytes, const struct cap_wire_counter *counter)
{
    enum { PER_CORE = 0, DELTA = 1, ACCUMULATE = 2, SCALE = 1, STACKED = 1, FILLED = 1 };
    struct message message;
    begin(&message, COUNTER);
    PUT_NUMBERS(&message, counter->id, PER_CORE, DELTA, ACCUMULATE, SCALE, STACKED, FILLED);
    PUT_NUMBERS(&message, 0, 0, 0, 0, 0); /* three flags, activities and cores */
    put_colour(&message, 0);
    put_ended_text(&message, counter->title);
    put_ended_text(&message, counter->name);
    put_ended_text(&message, counter->units);
    put_text(&message, counter->description);
    end(&message, bytes);
}

void cap_wire_value(cap_bytes *bytes, uint64_t time_ns, int32_t counter, uint64_t value)
{
    const int core = 0;
    struct message message;
    begin(&message, VALUE);
    PUT_NUMBERS(&message, (int64_t)time_ns, core, counter, (int64_t)CAP_MIN(value, INT64_MAX));
    end(&message, bytes);
}
