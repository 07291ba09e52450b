/* Writing to the capture directory. Files are private to the user, and symbolic links inside the
 * directory are not followed. No descriptor stays open, because an app may close it and reuse its
 * number. Each function returns 0 or an errno value, and may block. */
#pragma once
#include "capture/format.h"
#include "capture/shader.h"

/* Creates `directory` and its parents where they are missing. */
int cap_files_make_directory(const char *directory);

/* Creates an empty capture file under a name that is not taken, and gives its path. */
int cap_files_create(const char *directory, const struct cap_process *process, char path[PATH_MAX]);

int cap_files_append(const char *path, const void *data, size_t size);

/* `file` is FOLDER/NAME, and no longer than a shader's. It appears whole or not at all. Other
 * processes may write the same one. */
int cap_files_write(const char *directory, const char *file, const void *data, size_t size);
int cap_files_write_shader(const char *directory, const struct cap_shader *shader, const void *code,
                           size_t size);

/* Reads up to `*size` bytes of a small file, and says how many there were. */
int cap_files_read(const char *directory, const char *file, void *data, size_t *size);
