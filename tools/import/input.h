/* A user's file, which may be compressed with gzip, and which is read more than once. */
#pragma once
#include "tools/progress.h"

#include <stddef.h>
#include <zlib.h>

#define LARGEST_INPUT_GB 32

struct input {
    const char *path;
    gzFile file;
    struct progress progress;
    bool failed; /* and has complained */
};

/* False after a complaint. Keeps `path`. */
bool input_open(struct input *input, const char *path);
void input_close(struct input *input);

/* Fewer than `size` bytes only at the end, or on failure. */
size_t input_read(struct input *input, void *bytes, size_t size);
