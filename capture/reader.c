/* A capture file as checked blocks of records. */
#include "capture/files.h"
#include "capture/hash.h"
#include "capture/reader_state.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

__attribute__((format(printf, 2, 3))) static bool fail(struct cap_reader *reader,
                                                       const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(reader->problem, sizeof(reader->problem), format, arguments);
    va_end(arguments);
    return false;
}

bool cap_reader_corrupt(struct cap_reader *reader, const char *how)
{
    return fail(reader, "the file is corrupt at byte %" PRIu64 " (%s)", reader->block_offset, how);
}

static uint32_t load_u32(const uint8_t *bytes)
{
    return bytes[0] | (uint32_t)bytes[1] << 8 | (uint32_t)bytes[2] << 16 | (uint32_t)bytes[3] << 24;
}

static size_t read_some(struct cap_reader *reader, void *data, size_t size)
{
    if (reader->file)
        return fread(data, 1, size, reader->file);
    size = CAP_MIN(size, cap_cursor_left(&reader->fed));
    memcpy(data, reader->fed.next, size);
    reader->fed.next += size;
    return size;
}

static bool read_exactly(struct cap_reader *reader, void *data, size_t size)
{
    if (size <= reader->file_size - reader->next_offset && read_some(reader, data, size) == size) {
        reader->next_offset += size;
        return true;
    }
    if (reader->file && ferror(reader->file))
        return fail(reader, "the file cannot be read: %s", strerror(errno));
    return fail(reader, "the file is cut off after byte %" PRIu64, reader->block_offset);
}

static bool read_block(struct cap_reader *reader)
{
    reader->block_offset = reader->next_offset;
    if (reader->next_offset == reader->file_size)
        return reader->file && !reader->ended &&
               fail(reader, "the file is cut off: the process was killed, is still "
                            "running, or could not write");
    uint8_t header[CAP_BLOCK_HEADER_SIZE] = {0};
    if (!read_exactly(reader, header, sizeof(header)))
        return false;
    uint32_t size = load_u32(header);
    if (size == 0 || size > CAP_MAX_BLOCK_SIZE)
        return cap_reader_corrupt(reader, "a block's size is not between 1 byte and 64 MiB");
    if (!CAP_RESERVE(&reader->block, size))
        return fail(reader, "out of memory");
    if (!read_exactly(reader, reader->block.items, size))
        return false;
    if ((uint32_t)XXH3_64bits(reader->block.items, size) != load_u32(header + 4))
        return cap_reader_corrupt(reader, "a checksum does not match");
    reader->records = (struct cap_cursor){reader->block.items, reader->block.items + size, false};
    return true;
}

bool cap_reader_next_record(struct cap_reader *reader, uint64_t *type, struct cap_cursor *payload)
{
    struct cap_cursor *records = &reader->records;
    if (reader->problem[0] || (records->next == records->end && !read_block(reader)))
        return false;
    *type = cap_get_number(records);
    uint64_t size = cap_get_number(records);
    if (records->bad || size > cap_cursor_left(records))
        return cap_reader_corrupt(reader, "a record is longer than its block");
    *payload = (struct cap_cursor){records->next, records->next + size, false};
    records->next += size;
    return true;
}

static bool read_start(struct cap_reader *reader)
{
    uint8_t header[CAP_FILE_HEADER_SIZE];
    size_t size = read_some(reader, header, sizeof(header));
    if (size == 0)
        return fail(reader, "the file is empty");
    if (memcmp(header, CAP_MAGIC, CAP_MIN(size, CAP_MAGIC_SIZE)) != 0)
        return fail(reader,
                    "the file is not a tilemeter capture, or a transfer as text corrupted it");
    if (size < sizeof(header) || reader->file_size < sizeof(header))
        return fail(reader, "the file is cut off in its header");
    uint32_t version = load_u32(header + CAP_MAGIC_SIZE);
    if (version != CAP_FORMAT_VERSION)
        return fail(reader,
                    "the file has format version %" PRIu32
                    ", and this tilemeter reads version %d%s",
                    version, CAP_FORMAT_VERSION,
                    version > CAP_FORMAT_VERSION ? ": install a newer one" : "");
    reader->next_offset = sizeof(header);

    uint64_t type = 0;
    struct cap_cursor cursor = {0};
    if (!cap_reader_next_record(reader, &type, &cursor))
        return false;
    struct cap_process *process = &reader->process;
    cap_get_text(&cursor, process->run, sizeof(process->run));
    cap_get_text(&cursor, process->name, sizeof(process->name));
    process->pid = cap_get_u32(&cursor);
    process->api = cap_get_below(&cursor, CAP_API_COUNT);
    process->started_ns = cap_get_number(&cursor);
    process->first_frame = cap_get_number(&cursor);
    return (type == CAP_RECORD_PROCESS && !cursor.bad) ||
           cap_reader_corrupt(reader, "no process record");
}

static bool open_file(struct cap_reader *reader, const char *path)
{
    /* Non-blocking, or a pipe with a capture's name would hang us. */
    int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOFOLLOW);
    reader->file = file >= 0 ? fdopen(file, "rb") : NULL;
    struct stat status;
    if (!reader->file || fstat(file, &status) != 0)
        return fail(reader, "%s", cap_files_why(errno));
    reader->file_size = (uint64_t)status.st_size;
    return S_ISREG(status.st_mode) || fail(reader, "not a regular file");
}

struct cap_reader *cap_reader_new(void)
{
    return calloc(1, sizeof(struct cap_reader));
}

void cap_reader_feed(struct cap_reader *reader, const uint8_t *bytes, size_t size)
{
    if (size == 0)
        return;
    reader->fed = (struct cap_cursor){bytes, bytes + size, false};
    reader->file_size += size;
    if (reader->file_size == size)
        read_start(reader);
}

struct cap_reader *cap_reader_open(const char *path, char problem[CAP_PROBLEM_SIZE])
{
    struct cap_reader *reader = cap_reader_new();
    if (reader && open_file(reader, path) && read_start(reader))
        return reader;
    snprintf(problem, CAP_PROBLEM_SIZE, "%s", reader ? reader->problem : "out of memory");
    if (reader)
        cap_reader_close(reader);
    return NULL;
}

void cap_reader_close(struct cap_reader *reader)
{
    for (size_t i = 0; i < CAP_SLOTS; i++)
        cap_definition_release(reader->slots[i]);
    if (reader->file)
        fclose(reader->file);
    free(reader->block.items);
    free(reader->program.items);
    free(reader->constants.items);
    free(reader->set_sizes.items);
    free(reader);
}

const struct cap_process *cap_reader_process(const struct cap_reader *reader)
{
    return &reader->process;
}

uint64_t cap_reader_size(const struct cap_reader *reader)
{
    return reader->file_size;
}

uint64_t cap_reader_offset(const struct cap_reader *reader)
{
    return reader->next_offset;
}

const char *cap_reader_problem(const struct cap_reader *reader)
{
    return reader->problem[0] ? reader->problem : NULL;
}
