/* For the files that encode records: a record's fields are added one by one, and then written. */
#pragma once
#include "capture/encoder.h"

#include <string.h>

enum { CAP_MAX_NUMBER_SIZE = 10 };

/* Returns its end. */
static inline uint8_t *cap_store_number(uint8_t *next, uint64_t number)
{
    for (; number >= 0x80; number >>= 7)
        *next++ = (uint8_t)(number | 0x80);
    *next++ = (uint8_t)number;
    return next;
}

/* Where up to `count` numbers can be stored, before cap_keep_numbers(). NULL on failure. */
static inline uint8_t *cap_room_for_numbers(struct cap_encoder *encoder, cap_bytes *bytes,
                                            size_t count)
{
    if (CAP_RESERVE(bytes, count * CAP_MAX_NUMBER_SIZE))
        return bytes->items + bytes->count;
    encoder->failed = true;
    return NULL;
}

static inline void cap_keep_numbers(cap_bytes *bytes, const uint8_t *end)
{
    bytes->count = (uint32_t)(end - bytes->items);
}

static inline void cap_put_number(struct cap_encoder *encoder, cap_bytes *bytes, uint64_t number)
{
    uint8_t *next = cap_room_for_numbers(encoder, bytes, 1);
    if (next)
        cap_keep_numbers(bytes, cap_store_number(next, number));
}

static inline void cap_put_delta(struct cap_encoder *encoder, cap_bytes *bytes, int64_t delta)
{
    cap_put_number(encoder, bytes, (uint64_t)delta << 1 ^ (delta < 0 ? UINT64_MAX : 0));
}

static inline void cap_put_bytes(struct cap_encoder *encoder, cap_bytes *bytes, const void *data,
                                 size_t size)
{
    encoder->failed |= !CAP_EXTEND(bytes, data, size);
}

static inline void cap_add_number(struct cap_encoder *encoder, uint64_t number)
{
    cap_put_number(encoder, &encoder->record, number);
}

static inline void cap_add_text_within(struct cap_encoder *encoder, const char *text, size_t limit)
{
    size_t size = text ? strnlen(text, limit) : 0;
    cap_add_number(encoder, size);
    cap_put_bytes(encoder, &encoder->record, text, size);
}

static inline void cap_add_text(struct cap_encoder *encoder, const char *text)
{
    cap_add_text_within(encoder, text, CAP_MAX_BLOCK_SIZE);
}

static inline void cap_add_numbers(struct cap_encoder *encoder, const uint64_t *numbers,
                                   size_t count)
{
    uint8_t *next = cap_room_for_numbers(encoder, &encoder->record, count);
    if (!next)
        return;
    for (size_t i = 0; i < count; i++)
        next = cap_store_number(next, numbers[i]);
    cap_keep_numbers(&encoder->record, next);
}

#define CAP_ADD_NUMBERS(encoder, ...)                         \
    cap_add_numbers(encoder, (const uint64_t[]){__VA_ARGS__}, \
                    CAP_COUNT(((const uint64_t[]){__VA_ARGS__})))

/* Writes `encoder->record`, and then `tail` if given, as one record. */
void cap_write_record(struct cap_encoder *encoder, enum cap_record type, cap_bytes *tail);
