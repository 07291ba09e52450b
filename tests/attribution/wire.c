#include "tests/attribution/wire.h"

#include "tests/support/test.h"

#include <string.h>

enum { VARINT = 0, FIXED64 = 1, BYTES = 2 };

static GString *put_varint(GString *bytes, uint64_t value)
{
    for (; value >= 0x80; value >>= 7)
        g_string_append_c(bytes, (char)(value | 0x80));
    return g_string_append_c(bytes, (char)value);
}

static GString *start_field(unsigned field, unsigned type)
{
    return put_varint(g_string_new(NULL), field << 3 | type);
}

GString *wire_number(unsigned field, uint64_t value)
{
    return put_varint(start_field(field, VARINT), value);
}

GString *wire_real(unsigned field, double value)
{
    return g_string_append_len(start_field(field, FIXED64), (const char *)&value, sizeof(value));
}

GString *wire_text(unsigned field, const char *text)
{
    return MESSAGE(field, g_string_new(text));
}

void wire_append(GString *whole, GString *part)
{
    g_string_append_len(whole, part->str, (gssize)part->len);
    g_string_free(part, TRUE);
}

/* With a length of four bytes, as Perfetto's own writer pads it. */
GString *wire_message(unsigned field, GString *const *fields)
{
    GString *message = start_field(field, BYTES), *body = g_string_new(NULL);
    for (; *fields; fields++)
        wire_append(body, *fields);
    for (int i = 0; i < 4; i++)
        g_string_append_c(message, (char)((body->len >> 7 * i & 0x7f) | (i < 3 ? 0x80 : 0)));
    wire_append(message, body);
    return message;
}

static uint64_t get_varint(struct wire *message)
{
    uint64_t value = 0;
    for (int shift = 0;; shift += 7) {
        require(message->next < message->end && shift < 64);
        value |= (uint64_t)(*message->next & 0x7f) << shift;
        if (!(*message->next++ & 0x80))
            return value;
    }
}

struct wire wire_next(struct wire *message, unsigned field)
{
    while (message->next != message->end) {
        uint64_t tag = get_varint(message), type = tag & 7;
        require(type <= BYTES);
        uint64_t number = type == FIXED64 ? sizeof(double) : get_varint(message);
        uint64_t size = type == VARINT ? 0 : number;
        require(size <= (uint64_t)(message->end - message->next));
        message->next += size;
        if (tag >> 3 == field)
            return (struct wire){message->next - size, message->next, number, true};
    }
    return (struct wire){0};
}

bool wire_is(struct wire bytes, const char *text)
{
    return bytes.is_present && bytes.number == strlen(text) &&
           !memcmp(bytes.next, text, bytes.number);
}
