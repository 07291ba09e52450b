#include "capture/reader.h"

#include "capture/array.h"
#include "capture/definition.h"
#include "capture/files.h"
#include "capture/hash.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

struct cap_reader {
    FILE *file;
    struct cap_cursor fed; /* what is left to read, if there is no file */
    uint64_t file_size;    /* when it was opened: it may still be growing */
    uint64_t block_offset, next_offset;
    CAP_ARRAY(uint8_t) block;
    struct cap_cursor records; /* what is left of the block */
    char problem[CAP_PROBLEM_SIZE];
    bool ended;

    struct cap_process process;
    uint32_t devices, programs;
    uint64_t executions;
    uint64_t host_ns, gpu_ns, timed_until, counted,
        sampled_ns; /* what the next delta is relative to */
    uint32_t serial;
    CAP_ARRAY(struct cap_shader) program;
    CAP_ARRAY(uint8_t) set_sizes; /* of the counter sets; 0 for one that has no values */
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

static void visit_constant(struct visit *visit)
{
    struct cap_shader shader = get_shader(&visit->cursor);
    struct cap_constant constant = {.id = cap_get_u32(&visit->cursor)};
    constant.bits = cap_get_number(&visit->cursor);
    TELL(visit, constant, &shader, constant);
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

static void visit_image(struct visit *visit)
{
    struct cap_decoded_image decoded;
    cap_image_decode(&visit->cursor, &decoded);
    TELL(visit, image, &decoded.image);
}

static void visit_image_event(struct visit *visit)
{
    uint64_t image = cap_get_number(&visit->cursor);
    enum cap_image_event event = cap_get_below(&visit->cursor, CAP_IMAGE_EVENT_COUNT);
    TELL(visit, image_event, image, event);
}

static inline bool wants(const struct visit *visit, uint64_t definition_kind)
{
    return visit->visitor->detail == CAP_READS_ALL || definition_kind == CAP_DEFINES_TARGET;
}

static void visit_definition(struct visit *visit)
{
    struct cap_definition **slots = visit->reader->slots;
    uint32_t slot = cap_get_below(&visit->cursor, CAP_SLOTS);
    /* Writers reuse the slots in order, and what those hold has long left the cache. */
    __builtin_prefetch(slots[(slot + 2) % CAP_SLOTS]);
    cap_definition_release(slots[slot]);
    slots[slot] = NULL;
    struct cap_cursor kind = visit->cursor;
    if (!wants(visit, cap_get_number(&kind)))
        return;
    slots[slot] = cap_definition_decode(&visit->cursor, visit->reader->programs);
    visit->cursor.bad |= !slots[slot];
}

static inline struct cap_definition *get_slot(struct visit *visit, enum cap_definition_kind kind)
{
    uint32_t slot = cap_get_below(&visit->cursor, CAP_SLOTS);
    if (!wants(visit, kind))
        return NULL;
    struct cap_definition *definition = visit->reader->slots[slot];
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
        if (flags & CAP_EXECUTION_ACCESSES)
            execution.accesses = get_slot(visit, CAP_DEFINES_ACCESSES);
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

/* A text takes no more room with its NUL than it did with its size. */
static const char *get_counter_text(struct cap_cursor *cursor, char **storage)
{
    char *text = *storage;
    *storage += cursor->bad ? 0 : cap_get_text(cursor, text, CAP_COUNTER_TEXT_SIZE) + 1;
    return text;
}

static void visit_counter_set(struct visit *visit)
{
    struct cap_cursor *cursor = &visit->cursor;
    struct cap_counter_set set = {.method = cap_get_below(cursor, CAP_METHOD_COUNT)};
    bool offered = set.method == CAP_METHOD_OFFERED;
    set.count = cap_get_below(cursor, 1 + (offered ? CAP_MAX_OFFERED_COUNTERS : CAP_MAX_COUNTERS));
    uint8_t *size = CAP_PUSH(&visit->reader->set_sizes);
    struct cap_counter *counters =
        calloc(1, set.count * sizeof(*counters) + cap_cursor_left(cursor) + 2);
    cursor->bad |= !size || !counters;
    if (size && counters) {
        *size = offered ? 0 : (uint8_t)set.count;
        char *storage = (char *)(counters + set.count);
        set.source = get_counter_text(cursor, &storage);
        const char *problem = get_counter_text(cursor, &storage);
        set.problem = *problem ? problem : NULL;
        for (uint32_t i = 0; i < set.count; i++) {
            counters[i].name = get_counter_text(cursor, &storage);
            counters[i].description = get_counter_text(cursor, &storage);
            counters[i].unit = cap_get_below(cursor, CAP_UNIT_COUNT);
        }
        set.counters = counters;
        TELL(visit, counter_set, &set);
    }
    free(counters);
}

static struct cap_values get_set(struct visit *visit)
{
    uint32_t set = cap_get_below(&visit->cursor, 1 + (uint64_t)visit->reader->set_sizes.count);
    uint32_t count = set ? visit->reader->set_sizes.items[set - 1] : 0;
    visit->cursor.bad |= count == 0;
    return (struct cap_values){set, count, NULL};
}

static void get_values(struct cap_cursor *cursor, struct cap_values *values,
                       double items[CAP_MAX_COUNTERS])
{
    for (uint32_t i = 0; i < values->count; i++) {
        uint64_t number = cap_get_number(cursor);
        items[i] = number == CAP_VALUE_UNKNOWN ? NAN : (double)(number - CAP_VALUE_WHOLE);
        if (number == CAP_VALUE_DOUBLE) {
            number = cap_get_number(cursor);
            memcpy(&items[i], &number, sizeof(number));
            cursor->bad |= !isfinite(items[i]);
        }
    }
    values->items = items;
}

static void visit_pass_counters(struct visit *visit)
{
    double items[CAP_MAX_COUNTERS];
    struct cap_values values = get_set(visit);
    enum cap_uncounted why = cap_get_below(&visit->cursor, CAP_UNCOUNTED_COUNT);
    uint64_t execution = visit->reader->counted += cap_get_delta(&visit->cursor);
    visit->cursor.bad |= execution >= visit->reader->executions;
    if (why != CAP_COUNTED)
        values.count = 0;
    get_values(&visit->cursor, &values, items);
    TELL(visit, pass_counters, execution, values, why);
}

static void visit_counter_sample(struct visit *visit)
{
    double items[CAP_MAX_COUNTERS];
    struct cap_values values = get_set(visit);
    uint64_t duration = cap_get_number(&visit->cursor);
    struct cap_time time = {visit->reader->sampled_ns + cap_get_delta(&visit->cursor), 0};
    time.end_ns = visit->reader->sampled_ns = time.start_ns + duration;
    visit->cursor.bad |= time.end_ns < time.start_ns;
    get_values(&visit->cursor, &values, items);
    TELL(visit, counter_sample, time, values);
}

static void visit_trial(struct visit *visit)
{
    char text[CAP_MAX_NAME + 1];
    struct cap_trial_event event = {.kind = cap_get_u32(&visit->cursor), .text = text};
    event.fix = cap_get_u32(&visit->cursor);
    uint32_t count = cap_get_below(&visit->cursor, CAP_TRIAL_VALUES + 1);
    for (uint32_t i = 0; i < count; i++)
        event.values[i] = cap_get_number(&visit->cursor);
    cap_get_text(&visit->cursor, text, sizeof(text));
    TELL(visit, trial, &event);
}

static void visit_frame(struct visit *visit)
{
    enum cap_frame_cause cause = cap_get_below(&visit->cursor, CAP_FRAME_CAUSES);
    visit->reader->host_ns += cap_get_delta(&visit->cursor);
    TELL(visit, frame, cause, visit->reader->host_ns);
}

static bool is_left_out(enum cap_detail detail, uint64_t type)
{
    if (detail == CAP_READS_FRAMES)
        return type != CAP_RECORD_FRAME && type != CAP_RECORD_END && type != CAP_RECORD_REOPEN;
    return detail == CAP_READS_TARGETS &&
           (type == CAP_RECORD_COUNTER_SET || type == CAP_RECORD_PASS_COUNTERS ||
            type == CAP_RECORD_COUNTER_SAMPLE);
}

bool cap_reader_step(struct cap_reader *reader, const struct cap_visitor *visitor, void *context)
{
    struct visit visit = {.reader = reader, .visitor = visitor, .context = context};
    uint64_t type;
    if (!next_record(reader, &type, &visit.cursor))
        return false;
    if (is_left_out(visitor->detail, type))
        return true;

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
    case CAP_RECORD_CONSTANT:
        visit_constant(&visit);
        break;
    case CAP_RECORD_PROGRAM:
        visit_program(&visit);
        break;
    case CAP_RECORD_IMAGE:
        visit_image(&visit);
        break;
    case CAP_RECORD_IMAGE_EVENT:
        visit_image_event(&visit);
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
    case CAP_RECORD_COUNTER_SET:
        visit_counter_set(&visit);
        break;
    case CAP_RECORD_PASS_COUNTERS:
        visit_pass_counters(&visit);
        break;
    case CAP_RECORD_COUNTER_SAMPLE:
        visit_counter_sample(&visit);
        break;
    case CAP_RECORD_TRIAL:
        visit_trial(&visit);
        break;
    case CAP_RECORD_FRAME:
        visit_frame(&visit);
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
