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

/* Android has neither hard links nor a rename that refuses to replace, so whoever has the draft has
 * the right to the name. */
static int create_with(const char *path, const void *data, size_t size)
{
    char draft[PATH_MAX];
    if (snprintf(draft, sizeof(draft), "%s.draft", path) >= PATH_MAX)
        return ENAMETOOLONG;
    int file = open(draft, WRITE_FLAGS | O_CREAT | O_EXCL, 0600);
    if (file < 0)
        return errno;
    int error = write_and_close(file, data, size);
    struct stat status;
    if (!error && fstatat(AT_FDCWD, path, &status, AT_SYMLINK_NOFOLLOW) == 0)
        error = EEXIST;
    if (!error && rename(draft, path) != 0)
        error = errno;
    if (error)
        unlink(draft);
    return error;
}

int cap_files_create(const char *directory, const struct cap_process *process, const void *data,
                     size_t size, char path[PATH_MAX])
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
        error = create_with(path, data, size);
        if (error != EEXIST)
            return error;
    }
}

int cap_files_append(const char *path, const void *data, size_t size)
{
    return write_and_close(open(path, WRITE_FLAGS | O_APPEND), data, size);
}

int cap_files_drop_last_byte(const char *path)
{
    int file = open(path, WRITE_FLAGS);
    if (file < 0)
        return errno;
    int error = ftruncate(file, lseek(file, 0, SEEK_END) - 1) == 0 ? 0 : errno;
    close(file);
    return error;
}

const char *cap_files_why(int error)
{
    return error == ELOOP ? "a symbolic link is in the way, and is not followed" : strerror(error);
}

int cap_files_open_folder(const char *directory, const char *file, bool create, const char **name)
{
    const char *slash = strrchr(file, '/');
    *name = slash ? slash + 1 : file;
    int flags = O_RDONLY | O_DIRECTORY | O_CLOEXEC;
    if (!slash)
        return open(directory, flags);

    char path[PATH_MAX];
    if (snprintf(path, sizeof(path), "%s/%.*s", directory, (int)(slash - file), file) >= PATH_MAX) {
        errno = ENAMETOOLONG;
        return -1;
    }
    flags |= O_NOFOLLOW;
    int folder = open(path, flags);
    if (folder < 0 && errno == ENOENT && create && (mkdir(path, 0700) == 0 || errno == EEXIST))
        folder = open(path, flags);
    struct stat status;
    /* Linux gives one error for a link and for a file. */
    if (folder < 0 && errno == ENOTDIR &&
        fstatat(AT_FDCWD, path, &status, AT_SYMLINK_NOFOLLOW) == 0 && S_ISLNK(status.st_mode))
        errno = ELOOP;
    return folder;
}

int cap_files_create_draft(int folder, const char *prefix, char draft[CAP_DRAFT_NAME_SIZE])
{
    /* Never an existing file: it could be a hard link, or another user's. */
    for (unsigned attempt = 0;; attempt++) {
        snprintf(draft, CAP_DRAFT_NAME_SIZE, ".%s-%d-%u", prefix, (int)gettid(), attempt);
        int file = openat(folder, draft, O_RDWR | O_CLOEXEC | O_CREAT | O_EXCL, 0600);
        if (file >= 0 || errno != EEXIST)
            return file;
    }
}

static int replace_in(int folder, const char *name, const void *data, size_t size)
{
    char draft[CAP_DRAFT_NAME_SIZE];
    int file = cap_files_create_draft(folder, "writing", draft);
    if (file < 0)
        return errno;
    int error = write_and_close(file, data, size);
    if (!error && renameat(folder, draft, folder, name) != 0)
        error = errno;
    if (error)
        unlinkat(folder, draft, 0);
    return error;
}

static int size_in(int folder, const char *name, uint64_t *size)
{
    struct stat status;
    if (fstatat(folder, name, &status, AT_SYMLINK_NOFOLLOW) != 0)
        return errno;
    *size = (uint64_t)status.st_size;
    return S_ISREG(status.st_mode) ? 0 : S_ISLNK(status.st_mode) ? ELOOP : EINVAL;
}

static int write_whole(const char *directory, const char *file, const void *data, size_t size,
                       bool size_tells)
{
    const char *name;
    int folder = cap_files_open_folder(directory, file, true, &name);
    if (folder < 0)
        return errno;
    uint64_t old_size = 0;
    bool is_there = size_tells && size_in(folder, name, &old_size) == 0 && old_size == size;
    int error = is_there ? 0 : replace_in(folder, name, data, size);
    close(folder);
    return error;
}

int cap_files_replace(const char *directory, const char *file, const void *data, size_t size)
{
    return write_whole(directory, file, data, size, false);
}

int cap_files_write(const char *directory, const char *file, const void *data, size_t size)
{
    return write_whole(directory, file, data, size, true);
}

int cap_files_write_shader(const char *directory, const struct cap_shader *shader, const void *code,
                           size_t size)
{
    char file[CAP_SHADER_FILE_SIZE];
    return cap_files_write(directory, cap_shader_file(shader, file), code, size);
}

int cap_files_open_in(int folder, const char *name)
{
    /* Non-blocking, or a pipe would hang us. */
    int file = openat(folder, name, O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK);
    struct stat status;
    if (file < 0 || (fstat(file, &status) == 0 && S_ISREG(status.st_mode)))
        return file;
    close(file);
    errno = EINVAL;
    return -1;
}

int cap_files_open(const char *directory, const char *file)
{
    const char *name;
    int folder = cap_files_open_folder(directory, file, false, &name);
    if (folder < 0)
        return -1;
    int descriptor = cap_files_open_in(folder, name), error = errno;
    close(folder);
    errno = error;
    return descriptor;
}

int cap_files_size(const char *directory, const char *file, uint64_t *size)
{
    const char *name;
    int folder = cap_files_open_folder(directory, file, false, &name);
    if (folder < 0)
        return errno;
    int error = size_in(folder, name, size);
    close(folder);
    return error;
}

void cap_files_remove(const char *directory, const char *file)
{
    const char *name;
    int folder = cap_files_open_folder(directory, file, false, &name);
    if (folder < 0)
        return;
    unlinkat(folder, name, 0);
    close(folder);
}

int cap_files_read(const char *directory, const char *file, void *data, size_t *size)
{
    int descriptor = cap_files_open(directory, file);
    if (descriptor < 0)
        return errno;
    ssize_t count = read(descriptor, data, *size);
    int error = count < 0 ? errno : 0;
    *size = count < 0 ? 0 : (size_t)count;
    close(descriptor);
    return error;
}
