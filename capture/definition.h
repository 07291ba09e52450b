/* Decodes definition records, for the reader. */
#pragma once
#include "capture/cursor.h"
#include "capture/reader.h"

/* Returns a held definition, or NULL if it is malformed or memory ran out. `programs` is the
 * number of program records so far. */
struct cap_definition *cap_definition_decode(struct cap_cursor *cursor, uint32_t programs);
