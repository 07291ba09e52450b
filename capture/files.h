/* The files of a capture directory. They are private to the user, and symbolic links inside the
 * directory are not followed. No descriptor stays open, because an app may close it and reuse its
 * number. A `file` is NAME or FOLDER/NAME. Each function may block, and unless it says otherwise
 * returns 0 or an errno value. */
#pragma once
#include "capture/format.h"
#include "capture/shader.h"

/* Creates `directory` and its parents where they are missing. */
int cap_files_make_directory(const char *directory);

/* Creates a capture file under a name that is not taken, and gives its path. It appears with all of
 * `data` or not at all. */
int cap_files_create(const char *directory, const struct cap_process *process, const void *data,
                     size_t size, char path[PATH_MAX]);

int cap_files_append(const char *path, const void *data, size_t size);
int cap_files_drop_last_byte(const char *path);

/* The file appears whole or not at all. Other processes may write the same one. */
int cap_files_replace(const char *directory, const char *file, const void *data, size_t size);

/* The same for a file whose name stands for its contents: one of that size is left as it is. */
int cap_files_write(const char *directory, const char *file, const void *data, size_t size);
int cap_files_write_shader(const char *directory, const struct cap_shader *shader, const void *code,
                           size_t size);

/* Reads up to `*size` bytes of a small file, and says how many there were. */
int cap_files_read(const char *directory, const char *file, void *data, size_t *size);

/* Fails unless it is a regular file. */
int cap_files_size(const char *directory, const char *file, uint64_t *size);

void cap_files_remove(const char *directory, const char *file);

/* Like strerror(), but plain about links. */
const char *cap_files_why(int error);

/* The rest return a descriptor, or -1 with errno. */

/* For reading, and only a regular file. */
int cap_files_open(const char *directory, const char *file);
int cap_files_open_in(int folder, const char *name);

/* The folder that holds `file`, which `*name` is the last part of. */
int cap_files_open_folder(const char *directory, const char *file, bool create, const char **name);

/* A new, empty file, with a hidden name that starts with ".PREFIX-". */
enum { CAP_DRAFT_NAME_SIZE = 48 };
int cap_files_create_draft(int folder, const char *prefix, char draft[CAP_DRAFT_NAME_SIZE]);
