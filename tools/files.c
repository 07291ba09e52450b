#include "tools/files.h"

#include "capture/files.h"
#include "tools/cli.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

static bool is_stream(const struct stat *status)
{
    struct stat ours;
    return S_ISFIFO(status->st_mode) || S_ISCHR(status->st_mode) ||
           (fstat(STDOUT_FILENO, &ours) == 0 && ours.st_dev == status->st_dev &&
            ours.st_ino == status->st_ino);
}

static int open_stream(const char *path, bool is_link)
{
    struct stat status;
    int file = open(path, O_WRONLY | O_CLOEXEC | O_NOCTTY);
    if (file >= 0 && fstat(file, &status) == 0 && is_stream(&status))
        return file;
    if (file >= 0)
        close(file);
    if (file >= 0 || is_link)
        errno = is_link ? ELOOP : EEXIST;
    return -1;
}

static int open_output(const char *path)
{
    struct stat status;
    bool exists = lstat(path, &status) == 0;
    if (exists && !S_ISREG(status.st_mode))
        return open_stream(path, S_ISLNK(status.st_mode));
    /* The old file may be another's, readable by all, or a hard link. */
    if (exists && unlink(path) != 0)
        return -1;
    return open(path, O_WRONLY | O_CLOEXEC | O_CREAT | O_EXCL, 0600);
}

FILE *output_open(const char *path)
{
    int file = open_output(path);
    FILE *out = file >= 0 ? fdopen(file, "wb") : NULL;
    if (!out)
        complain("cannot write %s: %s", path, cap_files_why(errno));
    return out;
}

bool output_close(FILE *out, const char *path)
{
    bool written = !ferror(out);
    if (fclose(out) == 0 && written)
        return true;
    complain("cannot write %s: %s", path, cap_files_why(errno));
    return false;
}

/* Returns 0 or an errno value. Leaves room for a NUL. */
static int read_into(int descriptor, size_t limit, char **bytes, size_t *size)
{
    enum { LEAST_ROOM = 4096 };
    struct stat status;
    if (fstat(descriptor, &status) != 0)
        return errno;
    if ((uint64_t)status.st_size > limit)
        return EFBIG;
    for (size_t room = 0; *size <= limit;) {
        if (*size == room) {
            room = MIN(MAX(2 * room, (size_t)status.st_size + LEAST_ROOM), limit + 1);
            *bytes = g_realloc(*bytes, room);
        }
        ssize_t count = read(descriptor, *bytes + *size, room - *size);
        if (count == 0 || (count < 0 && errno != EINTR))
            return count ? errno : 0;
        *size += (size_t)MAX(count, 0);
    }
    return EFBIG;
}

char *read_whole(int descriptor, size_t limit, size_t *size)
{
    *size = 0;
    if (descriptor < 0)
        return NULL;
    char *bytes = NULL;
    int error = read_into(descriptor, limit, &bytes, size);
    close(descriptor);
    if (error)
        g_clear_pointer(&bytes, g_free);
    if (bytes)
        bytes[*size] = '\0';
    errno = error;
    return bytes;
}
