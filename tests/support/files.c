#include "tests/support/files.h"

#include <errno.h>
#include <ftw.h>
#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

struct text scratch_create(const char *name)
{
    const char *parent = getenv("TMPDIR");
    struct text path = text_format("%s/tilemeter-%s-XXXXXX", parent ? parent : "/tmp", name);
    if (!mkdtemp(path.chars))
        fail_test("cannot create %s: %s", path.chars, strerror(errno));
    return path;
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk)
{
    (void)status, (void)type, (void)walk;
    return remove(path);
}

void scratch_remove(const char *directory)
{
    if (nftw(directory, remove_entry, 16, FTW_DEPTH | FTW_PHYS) != 0)
        fail_test("cannot remove %s: %s", directory, strerror(errno));
}

char *file_read(const char *path, size_t *size)
{
    struct stat status;
    FILE *file = fopen(path, "rb");
    if (!file || fstat(fileno(file), &status) != 0)
        fail_test("cannot read %s: %s", path, strerror(errno));
    char *bytes = malloc((size_t)status.st_size + 1);
    require(bytes);
    size_t length = fread(bytes, 1, (size_t)status.st_size, file);
    fclose(file);
    bytes[length] = '\0';
    if (size)
        *size = length;
    return bytes;
}

void file_write(const char *path, const void *bytes, size_t size)
{
    FILE *file = fopen(path, "wb");
    if (!file || fwrite(bytes, 1, size, file) != size || fclose(file) != 0)
        fail_test("cannot write %s: %s", path, strerror(errno));
}

size_t file_count(const char *pattern)
{
    glob_t matches;
    size_t count = glob(pattern, GLOB_NOSORT, NULL, &matches) == 0 ? matches.gl_pathc : 0;
    globfree(&matches);
    return count;
}

size_t file_bytes(const char *pattern)
{
    glob_t matches;
    struct stat status;
    require(glob(pattern, 0, NULL, &matches) == 0);
    require(matches.gl_pathc == 1 && stat(matches.gl_pathv[0], &status) == 0);
    globfree(&matches);
    return (size_t)status.st_size;
}
