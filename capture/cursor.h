/* Reads the values of a record. Reading past the end or out of range sets `bad` and gives 0. */
#pragma once
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

struct cap_cursor {
    const uint8_t *next, *end;
    bool bad;
};

static inline size_t cap_cursor_left(const struct cap_cursor *cursor)
{
    return (size_t)(cursor->end - cursor->next);
}

static inline uint64_t cap_get_long_number(struct cap_cursor *cursor)
{
    uint64_t number = 0;
    for (int shift = 0; shift < 64 && cursor->next < cursor->end; shift += 7) {
        uint8_t byte = *cursor->next++;
        number |= (uint64_t)(byte & 0x7f) << shift;
        if (byte < 0x80)
            return number;
    }
    cursor->bad = true;
    return 0;
}

static inline uint64_t cap_get_number(struct cap_cursor *cursor)
{
    if (__builtin_expect(cursor->next < cursor->end && *cursor->next < 0x80, 1))
        return *cursor->next++;
    /* Sizes, times and counts mostly take two or three bytes. */
    const uint8_t *next = cursor->next;
    if (cursor->end - next >= 2 && next[1] < 0x80) {
        cursor->next += 2;
        return (next[0] & 0x7fU) | (uint32_t)next[1] << 7;
    }
    if (cursor->end - next >= 3 && next[2] < 0x80) {
        cursor->next += 3;
        return (next[0] & 0x7fU) | (next[1] & 0x7fU) << 7 | (uint32_t)next[2] << 14;
    }
    return cap_get_long_number(cursor);
}

/* Wraps, so that it can be added to an unsigned base. */
static inline uint64_t cap_get_delta(struct cap_cursor *cursor)
{
    uint64_t number = cap_get_number(cursor);
    return number >> 1 ^ (number & 1 ? UINT64_MAX : 0);
}

static inline uint32_t cap_get_below(struct cap_cursor *cursor, uint64_t limit)
{
    uint64_t number = cap_get_number(cursor);
    if (number < limit && number <= UINT32_MAX)
        return (uint32_t)number;
    cursor->bad = true;
    return 0;
}

static inline uint32_t cap_get_u32(struct cap_cursor *cursor)
{
    return cap_get_below(cursor, UINT64_MAX);
}

/* Copies a text, and a NUL, to a buffer of `capacity` bytes. Returns the text's size. */
static inline size_t cap_get_text(struct cap_cursor *cursor, char *text, size_t capacity)
{
    size_t size = cap_get_below(cursor, capacity);
    if (size > cap_cursor_left(cursor)) {
        cursor->bad = true;
        size = 0;
    }
    if (size)
        memcpy(text, cursor->next, size);
    text[size] = '\0';
    cursor->next += size;
    return size;
}
