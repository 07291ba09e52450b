/* Decodes definition and image records, for the reader. */
#pragma once
#include "capture/cursor.h"
#include "capture/reader.h"

/* Returns a held definition, or NULL if it is malformed or memory ran out. `programs` is the
 * number of program records so far. */
struct cap_definition *cap_definition_decode(struct cap_cursor *cursor, uint32_t programs);

struct cap_decoded_image {
    struct cap_image image;
    struct cap_format format;
    char texts[2 * (CAP_MAX_NAME + 1)];
};

void cap_image_decode(struct cap_cursor *cursor, struct cap_decoded_image *decoded);
