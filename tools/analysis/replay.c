#include "tools/analysis/replay.h"

#include "tools/analysis/pass_ids.h"
#include "tools/cli.h"
#include "tools/counters/counter.h"
#include "tools/progress.h"

#include <math.h>

struct frame_end {
    uint64_t executions; /* before it */
    struct replayed facts;
};

struct replay {
    const struct stream *stream;
    enum replay_detail detail;
    struct cap_reader *reader; /* NULL once it has no more */
    struct cap_visitor visitor;
    struct progress progress;
    struct known_ids ids;
    struct frame_splitter splitter;
    GPtrArray *programs;
    GPtrArray *sets; /* for each, an array of the series of its counters, which may be NULL */

    struct replayed frame; /* that is running */
    GQueue frame_ends;
    struct replayed *waiting; /* a ring, by the number of an execution */
    uint64_t room, given, read;
    struct replayed current;
    GPtrArray *spare_values; /* GArrays, since making one for each execution is slow */
};

static struct replayed *waiting_at(const struct replay *replay, uint64_t execution)
{
    return execution >= replay->given && execution < replay->read
               ? &replay->waiting[execution & (replay->room - 1)]
               : NULL;
}

static void clear_replayed(struct replayed *each)
{
    g_clear_pointer(&each->resumed_serials, g_array_unref);
    g_clear_pointer(&each->values, g_array_unref);
    g_clear_pointer(&each->work, cap_definition_release);
    g_clear_pointer(&each->label, cap_definition_release);
}

static void make_room(struct replay *replay)
{
    struct replayed *larger = g_new(struct replayed, 2 * replay->room);
    for (uint64_t i = replay->given; i < replay->read; i++)
        larger[i & (2 * replay->room - 1)] = *waiting_at(replay, i);
    g_free(replay->waiting);
    replay->waiting = larger;
    replay->room *= 2;
}

static void on_execution(void *context, const struct cap_execution *execution)
{
    struct replay *replay = context;
    /* A file that is still growing has more than was loaded. */
    if (execution->number >= replay->stream->executions)
        return;
    frame_splitter_pass(&replay->splitter, execution->target->target.key);
    const struct pass *pass = known_ids_next(&replay->ids, execution, replay->frame.frame);
    if (!pass || execution->number != replay->read)
        return;
    if (replay->read - replay->given == replay->room)
        make_room(replay);
    struct replayed *each = waiting_at(replay, replay->read++);
    *each = (struct replayed){
        .pass = pass,
        .frame = replay->frame.frame,
        .host_ns = execution->submit->host_ns,
        .device = execution->submit->device,
        .queue = execution->submit->queue,
        .serial = execution->serial,
        .awaits_time = replay->detail >= REPLAY_TIMES && execution->timing == CAP_TIMING_MEASURED,
    };
    replay->frame.host_ns = each->host_ns;
    if (!replay->frame.time.start_ns)
        replay->frame.time.start_ns = each->host_ns;
    if (replay->detail < REPLAY_EVERYTHING)
        return;
    each->traffic = target_facts_of(execution->target)->traffic;
    hold_instead(&each->work, execution->work);
    hold_instead(&each->label, execution->label);
    if (!each->traffic.unknown)
        cap_traffic_add(&replay->frame.traffic, &each->traffic);
}

static void on_segment(void *context, uint32_t serial)
{
    struct replay *replay = context;
    struct replayed *each = waiting_at(replay, replay->read - 1);
    if (!each)
        return;
    if (!each->resumed_serials)
        each->resumed_serials = g_array_new(FALSE, FALSE, sizeof(serial));
    g_array_append_val(each->resumed_serials, serial);
}

static void on_time(void *context, uint64_t execution, struct cap_time time)
{
    struct replayed *each = waiting_at(context, execution);
    if (each && !each->time.start_ns) {
        each->time = time;
        each->awaits_time = false;
    }
}

static void end_frame(struct replay *replay, uint64_t host_ns)
{
    struct frame_end *end = g_new(struct frame_end, 1);
    *end = (struct frame_end){replay->read, replay->frame};
    end->facts.host_ns = end->facts.time.end_ns = host_ns;
    if (!end->facts.time.start_ns || end->facts.time.start_ns > host_ns)
        end->facts.time.start_ns = host_ns;
    g_queue_push_tail(&replay->frame_ends, end);
    replay->frame = (struct replayed){.frame = end->facts.frame + 1, .time.start_ns = host_ns};
}

static void on_submit_end(void *context)
{
    struct replay *replay = context;
    if (frame_splitter_submit(&replay->splitter))
        end_frame(replay, MAX(replay->frame.host_ns, replay->frame.time.start_ns));
}

static void on_frame(void *context, enum cap_frame_cause cause, uint64_t host_ns)
{
    struct replay *replay = context;
    (void)cause;
    if (!replay->splitter.rule.inferred)
        end_frame(replay, host_ns);
}

static void on_program(void *context, const struct cap_shader *shaders, uint32_t count)
{
    GArray *program = g_array_new(FALSE, FALSE, sizeof(*shaders));
    g_ptr_array_add(((struct replay *)context)->programs,
                    g_array_append_vals(program, shaders, count));
}

static void on_counter_set(void *context, const struct cap_counter_set *set)
{
    struct replay *replay = context;
    GPtrArray *series = g_ptr_array_new();
    for (uint32_t i = 0; i < set->count && set->method != CAP_METHOD_OFFERED; i++)
        g_ptr_array_add(series, series_named(replay->stream, set->counters[i].name));
    g_ptr_array_add(replay->sets, series);
}

static void on_pass_counters(void *context, uint64_t execution, struct cap_values values,
                             enum cap_uncounted why)
{
    struct replay *replay = context;
    struct replayed *each = waiting_at(replay, execution);
    if (!each || why != CAP_COUNTED)
        return;
    const GPtrArray *series = replay->sets->pdata[values.set - 1];
    struct replayed_value known[CAP_MAX_COUNTERS];
    guint count = 0;
    for (uint32_t i = 0; i < values.count; i++)
        if (series->pdata[i] && !isnan(values.items[i]))
            known[count++] = (struct replayed_value){series->pdata[i], values.items[i]};
    GPtrArray *spare = replay->spare_values;
    if (!each->values)
        each->values = spare->len ? g_ptr_array_steal_index_fast(spare, spare->len - 1)
                                  : g_array_new(FALSE, FALSE, sizeof(*known));
    g_array_append_vals(each->values, known, count);
}

struct replay *replay_open(const struct stream *stream, enum replay_detail detail)
{
    char problem[CAP_PROBLEM_SIZE];
    struct replay *replay = g_new(struct replay, 1);
    *replay = (struct replay){
        .stream = stream,
        .detail = detail,
        .reader = cap_reader_open(stream->path, problem),
        .visitor =
            {
                .detail = detail == REPLAY_EVERYTHING ? CAP_READS_ALL : CAP_READS_TARGETS,
                .program = on_program,
                .execution = on_execution,
                .segment = on_segment,
                .submit_end = on_submit_end,
                .time = on_time,
                .counter_set = on_counter_set,
                .pass_counters = on_pass_counters,
                .frame = on_frame,
            },
        .splitter.rule = stream->frame_rule,
        .programs = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref),
        .sets = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref),
        .spare_values = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref),
        .frame.frame = stream->process.first_frame,
        .waiting = g_new(struct replayed, 1),
        .room = 1,
    };
    if (!replay->reader)
        complain("%s: %s", stream->path, problem);
    known_ids_init(&replay->ids, stream);
    return replay;
}

void replay_show_progress(struct replay *replay, const char *title)
{
    replay->progress = progress_start(title, replay->stream->executions);
}

void replay_close(struct replay *replay)
{
    progress_clear(&replay->progress);
    clear_replayed(&replay->current);
    for (uint64_t i = replay->given; i < replay->read; i++)
        clear_replayed(waiting_at(replay, i));
    g_free(replay->waiting);
    g_queue_clear_full(&replay->frame_ends, g_free);
    known_ids_finish(&replay->ids);
    g_ptr_array_unref(replay->programs);
    g_ptr_array_unref(replay->sets);
    g_ptr_array_unref(replay->spare_values);
    g_clear_pointer(&replay->reader, cap_reader_close);
    g_free(replay);
}

static bool is_ready(const struct replay *replay, const struct replayed *each)
{
    if (!replay->reader || replay->read - replay->given >= TIME_WINDOW ||
        replay->frame_ends.length >= TIME_WINDOW)
        return true;
    /* Nothing says that an execution's last counters have come, so it waits as long as any do. */
    return !each->awaits_time && (replay->detail < REPLAY_EVERYTHING ||
                                  replay->read - replay->given > replay->stream->counter_lag);
}

const struct replayed *replay_next(struct replay *replay)
{
    if (replay->current.values)
        g_ptr_array_add(replay->spare_values,
                        g_array_set_size(g_steal_pointer(&replay->current.values), 0));
    clear_replayed(&replay->current);
    for (;;) {
        struct frame_end *end = g_queue_peek_head(&replay->frame_ends);
        const struct replayed *each = waiting_at(replay, replay->given);
        if (end && end->executions <= replay->given) {
            replay->current = end->facts;
            g_free(g_queue_pop_head(&replay->frame_ends));
            return &replay->current;
        }
        if (each && is_ready(replay, each)) {
            replay->current = *each;
            progress_tick(&replay->progress, ++replay->given);
            return &replay->current;
        }
        if (!replay->reader)
            return NULL;
        if (!cap_reader_step(replay->reader, &replay->visitor, replay))
            g_clear_pointer(&replay->reader, cap_reader_close);
    }
}

const GArray *replay_program(const struct replay *replay, uint32_t program)
{
    return replay->programs->pdata[program - 1];
}
