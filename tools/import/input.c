#include "tools/import/input.h"

#include "tools/cli.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>

enum { BUFFER_SIZE = 1 << 16, BYTES_BETWEEN_UPDATES = 1 << 20 };

#define LARGEST_INPUT (LARGEST_INPUT_GB * INT64_C(1000000000))

static void refuse_size(const char *path)
{
    complain("%s is over the limit of %d GB", path, LARGEST_INPUT_GB);
}

bool input_open(struct input *input, const char *path)
{
    struct stat status;
    *input = (struct input){.path = path};
    bool exists = stat(path, &status) == 0;
    if (exists && !S_ISREG(status.st_mode))
        complain("%s is %s; give a file", path,
                 S_ISDIR(status.st_mode) ? "a directory"
                                         : "a pipe or device, which cannot be read twice");
    else if (exists && status.st_size > LARGEST_INPUT)
        refuse_size(path);
    else if (!exists || !(input->file = gzopen(path, "rb")))
        complain("cannot read %s: %s", path, strerror(errno));
    if (!input->file)
        return false;
    gzbuffer(input->file, BUFFER_SIZE);
    input->progress = progress_start("Reading", (uint64_t)status.st_size);
    return true;
}

void input_close(struct input *input)
{
    progress_clear(&input->progress);
    gzclose(input->file);
}

size_t input_read(struct input *input, void *bytes, size_t size)
{
    size_t read = input->failed ? 0 : gzfread(bytes, 1, size, input->file);
    input->position += (int64_t)read;
    int error = Z_OK;
    const char *message = read < size ? gzerror(input->file, &error) : NULL;
    if (input->position >= input->next_update) {
        input->next_update = input->position + BYTES_BETWEEN_UPDATES;
        progress_update(&input->progress, (uint64_t)gzoffset(input->file));
    }
    if (input->failed || (error == Z_OK && input->position <= LARGEST_INPUT))
        return read;
    progress_clear(&input->progress);
    if (error != Z_OK)
        complain("cannot read %s", message);
    else
        refuse_size(input->path);
    input->failed = true;
    return 0;
}
