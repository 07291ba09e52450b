/* Decodes records for a visitor. */
#include "capture/definition.h"
#include "capture/reader_state.h"

static void visit_device(struct cap_visit *visit)
{
    char name[CAP_MAX_NAME + 1];
    struct cap_device device = {.name = name};
    cap_get_text(&visit->cursor, name, sizeof(name));
    device.vendor_id = cap_get_u32(&visit->cursor);
    device.device_id = cap_get_u32(&visit->cursor);
    device.driver_version = cap_get_u32(&visit->cursor);
    device.clock = cap_get_below(&visit->cursor, CAP_CLOCK_COUNT);
    visit->reader->devices++;
    CAP_TELL(visit, device, &device);
}

static void visit_text(struct cap_visit *visit, void (*function)(void *, const char *))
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

static void visit_shader(struct cap_visit *visit)
{
    struct cap_shader shader = get_shader(&visit->cursor);
    CAP_TELL(visit, shader, &shader);
}

static void visit_constants(struct cap_visit *visit)
{
    struct cap_reader *reader = visit->reader;
    struct cap_shader shader = get_shader(&visit->cursor);
    uint32_t count = cap_get_below(&visit->cursor, cap_cursor_left(&visit->cursor) / 2 + 1);
    visit->cursor.bad |= count == 0 || !CAP_RESERVE(&reader->constants, count);
    for (uint32_t i = 0; i < count && !visit->cursor.bad; i++) {
        reader->constants.items[i].id = cap_get_u32(&visit->cursor);
        reader->constants.items[i].bits = cap_get_number(&visit->cursor);
    }
    CAP_TELL(visit, constants, &shader, reader->constants.items, count);
}

static void visit_link(struct cap_visit *visit)
{
    uint32_t program = cap_get_below(&visit->cursor, (uint64_t)visit->reader->programs + 1);
    bool succeeded = cap_get_below(&visit->cursor, 2);
    visit->cursor.bad |= program == 0;
    CAP_TELL(visit, link, program, succeeded);
}

static void visit_program(struct cap_visit *visit)
{
    struct cap_reader *reader = visit->reader;
    uint32_t count = cap_get_below(&visit->cursor, cap_cursor_left(&visit->cursor));
    visit->cursor.bad |= !CAP_RESERVE(&reader->program, count);
    for (uint32_t i = 0; i < count && !visit->cursor.bad; i++)
        reader->program.items[i] = get_shader(&visit->cursor);
    reader->programs++;
    CAP_TELL(visit, program, reader->program.items, count);
}

static void visit_image(struct cap_visit *visit)
{
    struct cap_decoded_image decoded;
    cap_image_decode(&visit->cursor, &decoded);
    CAP_TELL(visit, image, &decoded.image);
}

static void visit_image_event(struct cap_visit *visit)
{
    uint64_t image = cap_get_number(&visit->cursor);
    enum cap_image_event event = cap_get_below(&visit->cursor, CAP_IMAGE_EVENT_COUNT);
    CAP_TELL(visit, image_event, image, event);
}

static inline bool wants(const struct cap_visit *visit, uint64_t definition_kind)
{
    return visit->visitor->detail == CAP_READS_ALL || definition_kind == CAP_DEFINES_TARGET;
}

static void visit_definition(struct cap_visit *visit)
{
    struct cap_definition **slots = visit->reader->slots;
    uint32_t slot = cap_get_below(&visit->cursor, CAP_SLOTS);
    /* Writers reuse the slots in order, and what those hold has long left the cache. */
    const struct cap_definition *soon = slots[(slot + 4) % CAP_SLOTS];
    if (soon) {
        __builtin_prefetch(soon);
        __builtin_prefetch(&soon->derived);
    }
    cap_definition_release(slots[slot]);
    slots[slot] = NULL;
    struct cap_cursor kind = visit->cursor;
    if (!wants(visit, cap_get_number(&kind)))
        return;
    slots[slot] = cap_definition_decode(&visit->cursor, visit->reader->programs);
    visit->cursor.bad |= !slots[slot];
}

static inline struct cap_definition *get_slot(struct cap_visit *visit,
                                              enum cap_definition_kind kind)
{
    uint32_t slot = cap_get_below(&visit->cursor, CAP_SLOTS);
    if (!wants(visit, kind))
        return NULL;
    struct cap_definition *definition = visit->reader->slots[slot];
    visit->cursor.bad |= !definition || definition->kind != kind;
    return definition;
}

static void visit_executions(struct cap_visit *visit)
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
            CAP_TELL(visit, segment, reader->serial);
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
        CAP_TELL(visit, execution, &execution);
    }
    if ((device_and_last & 1) && !cursor->bad && visit->visitor->submit_end)
        visit->visitor->submit_end(visit->context);
}

static void visit_times(struct cap_visit *visit)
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
        CAP_TELL(visit, time, execution, time);
    }
}

static void visit_frame(struct cap_visit *visit)
{
    enum cap_frame_cause cause = cap_get_below(&visit->cursor, CAP_FRAME_CAUSES);
    visit->reader->host_ns += cap_get_delta(&visit->cursor);
    CAP_TELL(visit, frame, cause, visit->reader->host_ns);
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
    struct cap_visit visit = {.reader = reader, .visitor = visitor, .context = context};
    uint64_t type;
    if (!cap_reader_next_record(reader, &type, &visit.cursor))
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
    case CAP_RECORD_CONSTANTS:
        visit_constants(&visit);
        break;
    case CAP_RECORD_LINK:
        visit_link(&visit);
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
        cap_visit_counter_set(&visit);
        break;
    case CAP_RECORD_PASS_COUNTERS:
        cap_visit_pass_counters(&visit);
        break;
    case CAP_RECORD_COUNTER_SAMPLE:
        cap_visit_counter_sample(&visit);
        break;
    case CAP_RECORD_TRIAL:
        cap_visit_trial(&visit);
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
    return !visit.cursor.bad || cap_reader_corrupt(reader, "a record is malformed");
}
