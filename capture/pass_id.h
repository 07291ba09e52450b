/* A pass's ID: its key, and its ordinal among the passes of its frame that have that key. Reports
 * and live annotations must agree on it. */
#pragma once
#include "capture/key.h"

#include <inttypes.h>
#include <stdio.h>

enum {
    CAP_MAX_ORDINAL = 50000, /* bounds the memory for an app that stops presenting and works on */
    CAP_PASS_ID_SIZE = CAP_KEY_TEXT_SIZE + sizeof(".4294967295") - 1,
};

/* The executions of one key in one frame. Zero is none. */
struct cap_key_count {
    uint64_t frame;
    uint32_t seen; /* past CAP_MAX_ORDINAL, the last ordinal stands for the rest too */
};

/* Call for each execution of the key, in order. Ordinals count from 1. */
static inline uint32_t cap_next_ordinal(struct cap_key_count *count, uint64_t frame)
{
    if (count->frame != frame)
        *count = (struct cap_key_count){frame, 0};
    count->seen += count->seen <= CAP_MAX_ORDINAL;
    return count->seen <= CAP_MAX_ORDINAL ? count->seen : CAP_MAX_ORDINAL;
}

/* Such as "r4k7qzm.2". */
static inline void cap_pass_id(uint32_t key, uint32_t ordinal, char id[CAP_PASS_ID_SIZE])
{
    char key_text[CAP_KEY_TEXT_SIZE];
    cap_key_text(key, key_text);
    snprintf(id, CAP_PASS_ID_SIZE, "%s.%" PRIu32, key_text, ordinal);
}
