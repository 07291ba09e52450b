/* Scratch directories and whole files. Any error fails the running test. */
#pragma once
#include "tests/support/test.h"

/* Makes an empty directory under TMPDIR. Remove it as the test's last step: a failure skips that
 * step, which keeps the evidence. */
struct text scratch_create(const char *name);
void scratch_remove(const char *directory);

/* The caller frees the result, which has a NUL after its `*size` bytes. `size` may be NULL. */
char *file_read(const char *path, size_t *size);
void file_write(const char *path, const void *bytes, size_t size);

/* How many paths match a shell pattern. */
size_t file_count(const char *pattern);
/* The size of the one file that matches. */
size_t file_bytes(const char *pattern);
