/* Saved frames and read-backs, as files that a person can look at. */
#pragma once
#include "tools/trial/log.h"

#include <stdbool.h>

/* `pixels` holds the output's rows from the top down. Alpha is left out, as a window leaves it out;
 * a format that is not one of colour becomes grey, a byte to a pixel. False after a complaint. */
bool picture_write_png(const char *path, const struct output_log *output, const uint8_t *pixels);

static inline uint64_t picture_bytes(const struct output_log *output)
{
    return (uint64_t)output->width * output->height * output->pixel_bytes;
}
