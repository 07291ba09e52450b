/* A text file as a user may have saved it. */
#pragma once
#include <stdbool.h>
#include <stddef.h>

/* What the first bytes of a file say. A UTF-16 mark is left for the conversion, which needs it. */
struct byte_order_mark {
    bool is_utf16;
    size_t skipped;
};

struct byte_order_mark byte_order_mark_of(const void *start, size_t size);

/* Its text and a NUL, for g_free(): without a byte order mark, and converted if that mark says
 * UTF-16. NULL after a complaint. */
char *text_file_read(const char *path, size_t *size);

/* The same from the result of opening it, which it closes. */
char *text_file_take(int descriptor, const char *path, size_t *size);
