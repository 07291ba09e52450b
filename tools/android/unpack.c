#include "tools/android/unpack.h"

#include "capture/files.h"
#include "capture/format.h"
#include "tools/cli.h"

#include <archive.h>
#include <archive_entry.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define NAME_IS_TAKEN "another file has that name"

enum { BLOCK_BYTES = 1 << 16, FOLDER_FLAGS = O_RDONLY | O_DIRECTORY | O_CLOEXEC };

/* No part starts with a dot, so none is "..". */
static bool is_plain_path(const char *path)
{
    return path && g_str_is_ascii(path) &&
           g_regex_match_simple("^([\\w-][\\w.-]*/)*[\\w-][\\w.-]*\\z", path, G_REGEX_RAW, 0);
}

static bool is_plain_file(struct archive_entry *entry)
{
    return archive_entry_filetype(entry) == AE_IFREG && !archive_entry_hardlink(entry) &&
           archive_entry_sparse_count(entry) == 0;
}

/* The libraries write a file under a hidden name first, which stays if they are killed. */
static bool is_draft(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash && slash[1] == '.';
}

/* Makes and opens the folders before the last of `parts`. -1 with errno on failure. */
static int open_parent(const char *directory, char *const *parts)
{
    int folder = open(directory, FOLDER_FLAGS);
    for (; folder >= 0 && parts[1]; parts++) {
        mkdirat(folder, *parts, 0700); /* a failure that matters shows in the next step */
        int inner = openat(folder, *parts, FOLDER_FLAGS | O_NOFOLLOW), error = errno;
        close(folder);
        folder = inner;
        errno = error;
    }
    return folder;
}

static GMappedFile *map_file(int folder, const char *name)
{
    int file = openat(folder, name, O_RDONLY | O_NOFOLLOW | O_CLOEXEC);
    if (file < 0)
        return NULL;
    GMappedFile *mapped = g_mapped_file_new_from_fd(file, FALSE, NULL);
    close(file);
    return mapped;
}

static bool starts_with_file(int folder, const char *name, const char *start_name)
{
    g_autoptr(GMappedFile) whole = map_file(folder, name), start = map_file(folder, start_name);
    if (!whole || !start)
        return false;
    size_t size = g_mapped_file_get_length(start);
    return size <= g_mapped_file_get_length(whole) &&
           (size == 0 || memcmp(g_mapped_file_get_contents(whole),
                                g_mapped_file_get_contents(start), size) == 0);
}

/* These two return NULL, or why they failed. */
static const char *write_file(struct archive *reader, int folder, const char *name, bool has_grown)
{
    char draft[CAP_DRAFT_NAME_SIZE];
    int file = cap_files_create_draft(folder, "unpacking", draft);
    if (file < 0)
        return strerror(errno);
    const char *problem = NULL;
    if (archive_read_data_into_fd(reader, file) != ARCHIVE_OK)
        problem = archive_errno(reader) > 0 && archive_errno(reader) != EILSEQ
                      ? strerror(archive_errno(reader))
                      : "it arrived damaged";
    else if (has_grown && !starts_with_file(folder, draft, name))
        problem = NAME_IS_TAKEN;
    if ((close(file) != 0 || (!problem && renameat(folder, draft, folder, name) != 0)) && !problem)
        problem = strerror(errno);
    if (problem)
        unlinkat(folder, draft, 0);
    return problem;
}

static const char *write_entry(struct archive *reader, int64_t size, const char *directory,
                               const char *path)
{
    g_auto(GStrv) parts = g_strsplit(path, "/", -1);
    const char *name = parts[g_strv_length(parts) - 1], *problem = NULL;
    int folder = open_parent(directory, parts);
    if (folder < 0)
        return strerror(errno);
    /* Names hold a hash or a run ID, so the same name and size mean the same file. A stream that
     * was still being recorded has since grown at its end. */
    struct stat existing;
    if (fstatat(folder, name, &existing, AT_SYMLINK_NOFOLLOW) != 0)
        problem = write_file(reader, folder, name, false);
    else if (S_ISREG(existing.st_mode) && existing.st_size < size &&
             g_str_has_suffix(name, CAP_FILE_SUFFIX))
        problem = write_file(reader, folder, name, true);
    else if (!S_ISREG(existing.st_mode) || existing.st_size != size)
        problem = NAME_IS_TAKEN;
    close(folder);
    return problem;
}

bool unpack(int archive, const char *directory, const char *(*place_of)(const char *entry),
            size_t *files)
{
    struct archive *reader = archive_read_new();
    archive_read_support_format_tar(reader);
    lseek(archive, 0, SEEK_SET);
    int state = archive_read_open_fd(reader, archive, BLOCK_BYTES);
    const char *problem = NULL;
    struct archive_entry *entry;
    while (!problem && (state == ARCHIVE_OK || state == ARCHIVE_WARN)) {
        state = archive_read_next_header(reader, &entry);
        const char *name =
            state == ARCHIVE_OK || state == ARCHIVE_WARN ? archive_entry_pathname(entry) : NULL;
        if (!name || archive_entry_filetype(entry) == AE_IFDIR || is_draft(name))
            continue;
        const char *path = place_of(name);
        if (!is_plain_path(path) || !is_plain_file(entry))
            complain("left out %s, which is no file of a capture", name);
        else if ((problem = write_entry(reader, archive_entry_size(entry), directory, path)))
            complain("cannot write %s/%s: %s", directory, path, problem);
        else
            ++*files;
    }
    if (!problem && state != ARCHIVE_EOF)
        complain("the capture arrived damaged: %s", archive_error_string(reader));
    archive_read_free(reader);
    return state == ARCHIVE_EOF;
}
