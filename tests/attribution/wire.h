/* Protobuf's wire format by hand, so that tests of traces do not lean on the tool's own schema. */
#pragma once
#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

/* Each gives one encoded field, and takes over the strings that it is given. */
GString *wire_number(unsigned field, uint64_t value);
GString *wire_real(unsigned field, double value);
GString *wire_text(unsigned field, const char *text);
GString *wire_message(unsigned field, GString *const *fields);

#define MESSAGE(field, ...) wire_message(field, (GString *[]){__VA_ARGS__, NULL})

/* Appends `part`, and frees it. */
void wire_append(GString *whole, GString *part);

/* A message's bytes, or a number. */
struct wire {
    const uint8_t *next, *end;
    uint64_t number;
    bool is_present;
};

/* The next field of this number, which it moves past. Fails the test on malformed bytes. */
struct wire wire_next(struct wire *message, unsigned field);

static inline struct wire wire_get(struct wire message, unsigned field)
{
    return wire_next(&message, field);
}

bool wire_is(struct wire bytes, const char *text);
