/* A user's file, which may be compressed with gzip, and which is read more than once. */
#pragma once
#include "tools/progress.h"

#include <stddef.h>
#include <zlib.h>

#define LARGEST_INPUT_GB 32

struct input {
    const char *path;
    gzFile file;
    int64_t position, next_update; /* in the uncompressed bytes */
    struct progress progress;
    bool failed; /* and has complained */
};

/* False after a complaint. Keeps `path`. */
bool input_open(struct input *input, const char *path);
void input_close(struct input *input);

/* Fewer than `size` bytes only at the end, or on failure. */
size_t input_read(struct input *input, void *bytes, size_t size);

/* Does the same for one byte, but mostly without a call. */
static inline bool input_read_byte(struct input *input, uint8_t *byte)
{
    int next = input->failed ? -1 : gzgetc(input->file);
    if (next < 0)
        return input_read(input, byte, 1) == 1;
    input->position++;
    *byte = (uint8_t)next;
    return true;
}
