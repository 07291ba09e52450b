#include "capture/reader.h"

#include "capture/array.h"
#include "capture/definition.h"
#include "capture/hash.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

struct cap_reader {
    FILE *file;
    uint64_t file_size; /* when it was opened: it may still be growing */
    uint64_t block_offset, next_offset;
    CAP_ARRAY(uint8_t) block;
    struct cap_cursor records; /* what is left of the block */
    char problem[CAP_PROBLEM_SIZE];
    bool ended;

    struct cap_process process;
    uint32_t devices, programs;
    uint64_t executions;
    uint64_t host_ns, gpu_ns, timed_until; /* what the next delta is relative to */
    uint32_t serial;
    CAP_ARRAY(struct cap_shader) program;
    struct cap_definition *slots[CAP_SLOTS];
};

__attribute__((format(printf, 2, 3))) static bool fail(struct cap_reader *reader,
                                                       const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(reader->problem, sizeof(reader->problem), format, arguments);
    va_end(arguments);
    return false;
}

static bool corrupt(struct cap_reader *reader, const char *how)
{
    return fail(reader, "the file is corrupt at byte %" PRIu64 " (%s)", reader->block_offset, how);
}

static uint32_t load_u32(const uint8_t *bytes)
{
    return bytes[0] | (uint32_t)bytes[1] << 8 | (uint32_t)bytes[2] << 16 | (uint32_t)bytes[3] << 24;
}

static bool read_exactly(struct cap_reader *reader, void *data, size_t size)
{
    if (size <= reader->file_size - reader->next_offset &&
        fread(data, 1, size, reader->file) == size) {
        reader->next_offset += size;
        return true;
    }
    if (ferror(reader->file))
        return fail(reader, "the file cannot be read: %s", strerror(errno));
    return fail(reader, "the file is cut off after byte %" PRIu64, reader->block_offset);
}

static bool read_block(struct cap_reader *reader)
{
    reader->block_offset = reader->next_offset;
    if (reader->next_offset == reader->file_size)
        return !reader->ended &&
               fail(reader, "the file is cut off: the process was killed, is still "
                            "running, or could not write");
    uint8_t header[CAP_BLOCK_HEADER_SIZE] = {0};
    if (!read_exactly(reader, header, sizeof(header)))
        return false;
    uint32_t size = load_u32(header);
    if (size == 0 || size > CAP_MAX_BLOCK_SIZE)
        return corrupt(reader, "a block's size is not between 1 byte and 64 MiB");
    if (!CAP_RESERVE(&reader->block, size))
        return fail(reader, "out of memory");
    if (!read_exactly(reader, reader->block.items, size))
        return false;
    if ((uint32_t)XXH3_64bits(reader->block.items, size) != load_u32(header + 4))
        return corrupt(reader, "a checksum does not match");
    reader->records = (struct cap_cursor){reader->block.items, reader->block.items + size, false};
    return true;
}

static bool next_record(struct cap_reader *reader, uint64_t *type, struct cap_cursor *payload)
{
    struct cap_cursor *records = &reader->records;
    if (reader->problem[0] || (records->next == records->end && !read_block(reader)))
        return false;
    *type = cap_get_number(records);
    uint64_t size = cap_get_number(records);
    if (records->bad || size > cap_cursor_left(records))
        return corrupt(reader, "a record is longer than its block");
    *payload = (struct cap_cursor){records->next, records->next + size, false};
    records->next += size;
    return true;
}

static bool read_start(struct cap_reader *reader)
{
    uint8_t header[CAP_FILE_HEADER_SIZE];
    size_t size = fread(header, 1, sizeof(header), reader->file);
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

    uint64_t type;
    struct cap_cursor cursor;
    if (!next_record(reader, &type, &cursor))
        return false;
    struct cap_process *process = &reader->process;
    cap_get_text(&cursor, process->run, sizeof(process->run));
    cap_get_text(&cursor, process->name, sizeof(process->name));
    process->pid = cap_get_u32(&cursor);
    process->api = cap_get_below(&cursor, CAP_API_COUNT);
    process->started_ns = cap_get_number(&cursor);
    process->first_frame = cap_get_number(&cursor);
    return (type == CAP_RECORD_PROCESS && !cursor.bad) || corrupt(reader, "no process record");
}

static bool open_file(struct cap_reader *reader, const char *path)
{
    /* Non-blocking, or a pipe with a capture's name would hang us. */
    int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    reader->file = file >= 0 ? fdopen(file, "rb") : NULL;
    struct stat status;
    if (!reader->file || fstat(file, &status) != 0)
        return fail(reader, "%s", strerror(errno));
    reader->file_size = (uint64_t)status.st_size;
    return S_ISREG(status.st_mode) || fail(reader, "not a regular file");
}

struct cap_reader *cap_reader_open(const char *path, char problem[CAP_PROBLEM_SIZE])
{
    struct cap_reader *reader = calloc(1, sizeof(*reader));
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
    free(reader);
}

const struct cap_process *cap_reader_process(const struct cap_reader *reader)
{
    return &reader->process;
}

const char *cap_reader_problem(const struct cap_reader *reader)
{
    return reader->problem[0] ? reader->problem : NULL;
}

/* One record on its way to the visitor. */
struct visit {
    struct cap_reader *reader;
    struct cap_cursor cursor;
    const struct cap_visitor *visitor;
    void *context;
};

/* Calls the visitor's function, if it has one and the record is sound so far. */
#define TELL(visit, function, ...)                                   \
    (!(visit)->cursor.bad && (visit)->visitor->function              \
         ? (visit)->visitor->function((visit)->context, __VA_ARGS__) \
         : (void)0)

static void visit_device(struct visit *visit)
{
    char name[CAP_MAX_NAME + 1];
    struct cap_device device = {.name = name};
    cap_get_text(&visit->cursor, name, sizeof(name));
    device.vendor_id = cap_get_u32(&visit->cursor);
    device.device_id = cap_get_u32(&visit->cursor);
    device.driver_version = cap_get_u32(&visit->cursor);
    device.clock = cap_get_below(&visit->cursor, CAP_CLOCK_COUNT);
    visit->reader->devices++;
    TELL(visit, device, &device);
}

static void visit_text(struct visit *visit, void (*function)(void *, const char *))
{
    char text[1024];
    cap_get_text(&visit->cursor, text, sizeof(text));
    if (function && !visit->cursor.bad)
        function(visit->context, text);
}

static struct cap_shader get_shader(struct cap_cursor *cursor)
{
    struct cap_shader shader = {.hash = cap_get_number(cursor)};
    shader.stage = cap_get_below(cursor, CAP_STAGE_COUNT);
    shader.origin = cap_get_below(cursor, CAP_ORIGIN_COUNT);
    return shader;
}

static void visit_shader(struct visit *visit)
{
    struct cap_shader shader = get_shader(&visit->cursor);
    TELL(visit, shader, &shader);
}

static void visit_program(struct visit *visit)
{
    struct cap_reader *reader = visit->reader;
    uint32_t count = cap_get_below(&visit->cursor, cap_cursor_left(&visit->cursor));
    visit->cursor.bad |= !CAP_RESERVE(&reader->program, count);
    for (uint32_t i = 0; i < count && !visit->cursor.bad; i++)
        reader->program.items[i] = get_shader(&visit->cursor);
    reader->programs++;
    TELL(visit, program, reader->program.items, count);
}

static void visit_definition(struct visit *visit)
{
    struct cap_definition **slot = &visit->reader->slots[cap_get_below(&visit->cursor, CAP_SLOTS)];
    cap_definition_release(*slot);
    *slot = cap_definition_decode(&visit->cursor, visit->reader->programs);
    visit->cursor.bad |= !*slot;
}

static struct cap_definition *get_slot(struct visit *visit, enum cap_definition_kind kind)
{
    struct cap_definition *definition =
        visit->reader->slots[cap_get_below(&visit->cursor, CAP_SLOTS)];
    visit->cursor.bad |= !definition || definition->kind != kind;
    return definition;
}

static void visit_executions(struct visit *visit)
{
    struct cap_reader *reader = visit->reader;
    struct cap_cursor *cursor = &visit->cursor;
    uint32_t device_and_last = cap_get_below(cursor, 2 * (uint64_t)reader->devices);
    struct cap_submit submit = {.device = device_and_last >> 1, .queue = cap_get_u32(cursor)};
    submit.host_ns = reader->host_ns += cap_get_delta(cursor);

    while (cursor->next < cursor->end && !cursor->bad) {
        uint32_t flags = cap_get_u32(cursor);
        if (flags & CAP_EXECUTION_SEGMENT) {
            reader->serial += (uint32_t)cap_get_delta(cursor);
            TELL(visit, segment, reader->serial);
            continue;
        }
        struct cap_execution execution = {.number = reader->executions++,
                                          .timing = flags & CAP_EXECUTION_TIMING,
                                          .submit = &submit};
        cursor->bad |= execution.timing >= CAP_TIMING_COUNT;
        execution.target = get_slot(visit, CAP_DEFINES_TARGET);
        execution.work = get_slot(visit, CAP_DEFINES_WORK);
        if (flags & CAP_EXECUTION_LABELLED)
            execution.label = get_slot(visit, CAP_DEFINES_LABEL);
        execution.serial = reader->serial += (uint32_t)cap_get_delta(cursor);
        TELL(visit, execution, &execution);
    }
    if ((device_and_last & 1) && !cursor->bad && visit->visitor->submit_end)
        visit->visitor->submit_end(visit->context);
}

static void visit_times(struct visit *visit)
{
    struct cap_reader *reader = visit->reader;
    struct cap_cursor *cursor = &visit->cursor;
    reader->timed_until += cap_get_delta(cursor);
    while (cursor->next < cursor->end && !cursor->bad) {
        uint64_t execution = reader->timed_until++, duration_and_one = cap_get_number(cursor);
        cursor->bad |= execution >= reader->executions;
        struct cap_time time = {0};
        if (duration_and_one) {
            time.start_ns = reader->gpu_ns + cap_get_delta(cursor);
            time.end_ns = reader->gpu_ns = time.start_ns + duration_and_one - 1;
        }
        TELL(visit, time, execution, time);
    }
}

static void visit_frame(struct visit *visit)
{
    enum cap_frame_cause cause = cap_get_below(&visit->cursor, CAP_FRAME_CAUSES);
    visit->reader->host_ns += cap_get_delta(&visit->cursor);
    TELL(visit, frame, cause, visit->reader->host_ns);
}

static void visit_presented(struct visit *visit)
{
    uint64_t image = cap_get_number(&visit->cursor);
    TELL(visit, presented, image);
}

bool cap_reader_step(struct cap_reader *reader, const struct cap_visitor *visitor, void *context)
{
    struct visit visit = {.reader = reader, .visitor = visitor, .context = context};
    uint64_t type;
    if (!next_record(reader, &type, &visit.cursor))
        return false;

    switch (type) {
    case CAP_RECORD_DEVICE:
        visit_device(&visit);
        break;
    case CAP_RECORD_UNKNOWN_EXTENSION:
        visit_text(&visit, visitor->unknown_extension);
        break;
    case CAP_RECORD_GAP:
        visit_text(&visit, visitor->gap);
        break;
    case CAP_RECORD_SHADER:
        visit_shader(&visit);
        break;
    case CAP_RECORD_PROGRAM:
        visit_program(&visit);
        break;
    case CAP_RECORD_DEFINITION:
        visit_definition(&visit);
        break;
    case CAP_RECORD_EXECUTIONS:
        visit_executions(&visit);
        break;
    case CAP_RECORD_TIMES:
        visit_times(&visit);
        break;
    case CAP_RECORD_FRAME:
        visit_frame(&visit);
        break;
    case CAP_RECORD_PRESENTED:
        visit_presented(&visit);
        break;
    case CAP_RECORD_END:
    case CAP_RECORD_REOPEN:
        break;
    default:
        return true; /* from a later release */
    }
    reader->ended = type == CAP_RECORD_END;
    return !visit.cursor.bad || corrupt(reader, "a record is malformed");
}
