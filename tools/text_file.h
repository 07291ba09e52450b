/* A text file as a user may have saved it. */
#pragma once
#include <stddef.h>

/* Its text and a NUL, for g_free(): without a byte order mark, and converted if that mark says
 * UTF-16. NULL after a complaint. */
char *text_file_read(const char *path, size_t *size);

/* The same from the result of opening it, which it closes. */
char *text_file_take(int descriptor, const char *path, size_t *size);
