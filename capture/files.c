#include "capture/files.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { WRITE_FLAGS = O_WRONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK };

int cap_files_make_directory(const char *directory)
{
    char path[PATH_MAX];
    snprintf(path, sizeof(path), "%s", directory);
    for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        mkdir(path, 0700); /* a failure that matters shows in the last step */
        *slash = '/';
    }
    if (mkdir(path, 0700) == 0)
        return 0;
    struct stat status;
    if (errno != EEXIST || stat(path, &status) != 0)
        return errno;
    return S_ISDIR(status.st_mode) ? 0 : ENOTDIR;
}

int cap_files_create(const char *directory, const struct cap_process *process, char path[PATH_MAX])
{
    int error = cap_files_make_directory(directory);
    if (error)
        return error;

    char name[33];
    snprintf(name, sizeof(name), "%.32s", process->name);
    for (char *c = name; *c; c++)
        if (!(*c >= '0' && *c <= '9') && !((*c | 0x20) >= 'a' && (*c | 0x20) <= 'z'))
            *c = '_';

    /* A process keeps its ID across exec, so the first name can be taken. */
    for (unsigned attempt = 0;; attempt++) {
        if (snprintf(path, PATH_MAX, "%s/%s.%s.%u-%u.%s" CAP_FILE_SUFFIX, directory, process->run,
                     name, process->pid, attempt, cap_api_name(process->api)) >= PATH_MAX)
            return ENAMETOOLONG;
        int file = open(path, WRITE_FLAGS | O_CREAT | O_EXCL, 0600);
        if (file >= 0)
            return close(file) == 0 ? 0 : errno;
        if (errno != EEXIST)
            return errno;
    }
}

static int write_and_close(int file, const char *data, size_t size)
{
    if (file < 0)
        return errno;
    int error = 0;
    while (size > 0 && !error) {
        ssize_t written = write(file, data, size);
        if (written >= 0) {
            data += written;
            size -= (size_t)written;
        } else if (errno != EINTR) {
            error = errno;
        }
    }
    return close(file) == 0 || error ? error : errno;
}

int cap_files_append(const char *path, const void *data, size_t size)
{
    return write_and_close(open(path, WRITE_FLAGS | O_APPEND), data, size);
}

static int write_whole(int folder, const char *name, const void *data, size_t size)
{
    struct stat status;
    if (fstatat(folder, name, &status, AT_SYMLINK_NOFOLLOW) == 0 && S_ISREG(status.st_mode) &&
        (uint64_t)status.st_size == size)
        return 0;

    char draft[CAP_SHADER_FILE_SIZE + 16];
    snprintf(draft, sizeof(draft), ".%s.%d", name, (int)gettid());
    int error =
        write_and_close(openat(folder, draft, WRITE_FLAGS | O_CREAT | O_TRUNC, 0600), data, size);
    if (!error && renameat(folder, draft, folder, name) != 0)
        error = errno;
    if (error)
        unlinkat(folder, draft, 0);
    return error;
}

int cap_files_write(const char *directory, const char *file, const void *data, size_t size)
{
    char path[PATH_MAX];
    if (snprintf(path, sizeof(path), "%s/%s", directory, file) >= PATH_MAX)
        return ENAMETOOLONG;
    char *name = strrchr(path, '/');
    *name++ = '\0';

    const int flags = O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC;
    int folder = open(path, flags);
    if (folder < 0 && errno == ENOENT && (mkdir(path, 0700) == 0 || errno == EEXIST))
        folder = open(path, flags);
    if (folder < 0)
        return errno;
    int error = write_whole(folder, name, data, size);
    close(folder);
    return error;
}

int cap_files_write_shader(const char *directory, const struct cap_shader *shader, const void *code,
                           size_t size)
{
    char file[CAP_SHADER_FILE_SIZE];
    return cap_files_write(directory, cap_shader_file(shader, file), code, size);
}

int cap_files_read(const char *directory, const char *file, void *data, size_t *size)
{
    char path[PATH_MAX];
    if (snprintf(path, sizeof(path), "%s/%s", directory, file) >= PATH_MAX)
        return ENAMETOOLONG;
    int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK);
    if (descriptor < 0)
        return errno;
    ssize_t count = read(descriptor, data, *size);
    int error = count < 0 ? errno : 0;
    *size = count < 0 ? 0 : (size_t)count;
    close(descriptor);
    return error;
}
