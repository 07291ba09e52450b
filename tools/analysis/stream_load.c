/* Reads a capture file into a stream. */
#include "tools/analysis/stream.h"

#include "tools/analysis/pass_ids.h"
#include "tools/analysis/read_ahead.h"
#include "tools/analysis/roles.h"
#include "tools/analysis/stream_summary.h"
#include "tools/counters/measured.h"
#include "tools/findings/graph.h"
#include "tools/progress.h"

enum { IS_TIMED = 1 << 30 };

struct device {
    char *name;
    enum cap_clock clock;
    bool ran_passes;
};

struct loader {
    struct stream *stream;
    struct shader_catalog *catalog;
    uint64_t only_frame, frame;
    GArray *devices;
    GPtrArray *programs;
    struct pass_ids ids;
    struct frame_splitter splitter;
    struct role_watch roles;
    struct graph graph;
    bool skips_graph;
    guint programs_read_ahead;
    struct measured measured;
    const char *blind;        /* why any read may be missing; or NULL */
    struct pass *last_pass;   /* NULL if the last execution is not reported */
    struct pass *last_render; /* of this frame; or NULL */
    uint64_t last_images;

    struct cap_traffic frame_traffic;
    struct traffic_distribution all_frames;
    struct distribution all_totals;

    uint64_t executions, framed_executions; /* the latter: up to the last frame's end */
    uint32_t recent[TIME_WINDOW]; /* by execution: 1 + its pass's index, or 0; and IS_TIMED */
};

static bool reports_frame(const struct loader *loader)
{
    return loader->only_frame == CAP_UNKNOWN || loader->only_frame == loader->frame;
}

static void on_device(void *context, const struct cap_device *facts)
{
    struct loader *loader = context;
    struct device device = {.name = g_strdup(facts->name), .clock = facts->clock};
    g_array_append_val(loader->devices, device);
}

static void on_unknown_extension(void *context, const char *name)
{
    struct loader *loader = context;
    g_ptr_array_add(loader->stream->unknown_extensions, g_strdup(name));
    loader->blind =
        "the app uses an extension or API version that the capturing build did not know";
}

static void note_incomplete(struct stream *stream, const char *why)
{
    stream->complete = false;
    char *note = g_strdup(why);
    g_ptr_array_add(stream->notes, note);
    g_ptr_array_add(stream->gaps, note);
}

static void on_gap(void *context, const char *what)
{
    struct loader *loader = context;
    note_incomplete(loader->stream, what);
    loader->blind = "part of the app's work went unrecorded";
}

static void on_image(void *context, const struct cap_image *image)
{
    graph_add_image(&((struct loader *)context)->graph, image);
}

static void on_image_event(void *context, uint64_t image, enum cap_image_event event)
{
    graph_image_event(&((struct loader *)context)->graph, image, event);
}

static void on_trial(void *context, const struct cap_trial_event *event)
{
    trial_log_add(&((struct loader *)context)->stream->trial, event);
}

static void on_shader(void *context, const struct cap_shader *shader)
{
    shader_catalog_get(((struct loader *)context)->catalog, shader);
}

static void on_constants(void *context, const struct cap_shader *facts,
                         const struct cap_constant *constants, uint32_t count)
{
    shader_specialize(shader_catalog_get(((struct loader *)context)->catalog, facts), constants,
                      count);
}

static void on_link(void *context, uint32_t number, bool succeeded)
{
    struct loader *loader = context;
    struct shader_program *program = shader_catalog_add_program(
        loader->catalog, loader->stream->process.api, loader->programs->pdata[number - 1]);
    if (program) {
        program->has_linked |= succeeded;
        program->has_failed |= !succeeded;
    }
}

static void on_program(void *context, const struct cap_shader *shaders, uint32_t count)
{
    struct loader *loader = context;
    GPtrArray *program = g_ptr_array_sized_new(count);
    for (uint32_t i = 0; i < count; i++)
        g_ptr_array_add(program, shader_catalog_get(loader->catalog, &shaders[i]));
    g_ptr_array_add(loader->programs, program);
    shader_catalog_add_program(loader->catalog, loader->stream->process.api, program);
}

static void watch_splits(struct loader *loader, struct pass *pass, const struct target_facts *facts)
{
    if (pass_kind(pass) != CAP_KIND_RENDER)
        return;
    if (loader->last_render && loader->last_images == facts->images)
        loader->last_render->split_executions++;
    loader->last_render = pass;
    loader->last_images = facts->images;
}

/* The graph reads each shader when it first runs. Where many may follow, it pays to read the file
 * once more to learn which. */
static void read_ahead_if_many(struct loader *loader)
{
    enum { READ_FIRST = 100, MANY_UNREAD = 1000 };
    const struct shader_catalog *catalog = loader->catalog;
    if (catalog->reflected < READ_FIRST ||
        catalog->shaders->len < catalog->reflected + MANY_UNREAD ||
        loader->programs->len <= 2 * loader->programs_read_ahead)
        return;
    loader->programs_read_ahead = loader->programs->len;
    read_shaders_in_use(loader->stream->path, loader->programs);
}

static void on_execution(void *context, const struct cap_execution *execution)
{
    struct loader *loader = context;
    uint32_t key = execution->target->target.key;
    uint32_t *recent = &loader->recent[execution->number % TIME_WINDOW];
    *recent = 0;
    loader->executions = execution->number + 1;
    loader->last_pass = NULL;
    frame_splitter_pass(&loader->splitter, key);
    g_array_index(loader->devices, struct device, execution->submit->device).ran_passes = true;

    const struct target_facts *facts = target_facts_of(execution->target);
    struct pass *pass = pass_ids_next(&loader->ids, execution, loader->frame);
    pass->all_executions++;
    if (!loader->skips_graph) {
        graph_add_execution(&loader->graph, pass, execution, loader->frame);
        read_ahead_if_many(loader);
    }
    if (!reports_frame(loader))
        return;

    if (pass->executions == 0) {
        pass->index = loader->stream->passes->len;
        g_ptr_array_add(loader->stream->passes, pass);
    }
    loader->last_pass = pass;
    pass_add_execution(pass, execution, loader->programs);
    watch_splits(loader, pass, facts);
    role_watch_execution(&loader->roles, pass, execution->target);
    if (!facts->traffic.unknown)
        cap_traffic_add(&loader->frame_traffic, &facts->traffic);
    if (loader->stream->timeline)
        timeline_add_execution(loader->stream->timeline, pass->index, &facts->traffic);
    *recent = pass->index + 1;
}

static void on_segment(void *context, uint32_t serial)
{
    struct loader *loader = context;
    struct pass *pass = loader->last_pass;
    if (!pass || loader->only_frame == CAP_UNKNOWN)
        return;
    if (!pass->resumed_serials)
        pass->resumed_serials = g_array_new(FALSE, FALSE, sizeof(serial));
    g_array_append_val(pass->resumed_serials, serial);
}

/* NULL if the execution is not reported, or is too long ago. */
static struct pass *recent_pass(const struct loader *loader, uint64_t execution)
{
    uint32_t recent = loader->recent[execution % TIME_WINDOW] & ~IS_TIMED;
    return recent && loader->executions - execution <= TIME_WINDOW
               ? loader->stream->passes->pdata[recent - 1]
               : NULL;
}

static void on_time(void *context, uint64_t execution, struct cap_time time)
{
    struct loader *loader = context;
    struct pass *pass = recent_pass(loader, execution);
    uint32_t *recent = &loader->recent[execution % TIME_WINDOW];
    if (!time.start_ns)
        return;
    widen_time(&loader->stream->timed, time);
    if (!pass || *recent & IS_TIMED)
        return;
    pass_add_time(pass, time);
    *recent |= IS_TIMED;
}

static void on_counter_set(void *context, const struct cap_counter_set *set)
{
    measured_add_set(&((struct loader *)context)->measured, set);
}

static void on_pass_counters(void *context, uint64_t execution, struct cap_values values,
                             enum cap_uncounted why)
{
    struct loader *loader = context;
    struct pass *pass = recent_pass(loader, execution);
    loader->stream->counter_lag = MAX(loader->stream->counter_lag, loader->executions - execution);
    if (pass)
        measured_add_values(&loader->measured, pass, values, why);
}

static void end_frame(struct loader *loader)
{
    struct stream *stream = loader->stream;
    if (reports_frame(loader)) {
        uint64_t total = cap_traffic_total(&loader->frame_traffic);
        traffic_distribution_add(&loader->all_frames, &loader->frame_traffic);
        distribution_add(&loader->all_totals, total, 1);
        if (stream->timeline)
            timeline_end_frame(stream->timeline, loader->frame, &loader->frame_traffic);
        if (stream->frames++ == 0 || total > stream->peak_total) {
            stream->peak_total = total;
            stream->peak_frame = loader->frame;
        }
    }
    loader->frame_traffic = (struct cap_traffic){0};
    loader->last_render = NULL;
    loader->framed_executions = loader->executions;
    loader->frame++;
    stream->all_frames++;
}

static void on_submit_end(void *context)
{
    struct loader *loader = context;
    if (frame_splitter_submit(&loader->splitter))
        end_frame(loader);
}

static void on_frame(void *context, enum cap_frame_cause cause, uint64_t host_ns)
{
    struct loader *loader = context;
    (void)cause, (void)host_ns;
    /* A file that is still growing can have gained its first frame since the rule was chosen. */
    if (!loader->splitter.rule.inferred)
        end_frame(loader);
}

static void name_devices(struct loader *loader, bool any_timed)
{
    struct stream *stream = loader->stream;
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    g_autoptr(GHashTable) named = g_hash_table_new(g_str_hash, g_str_equal);
    stream->clock = any_timed ? CAP_CLOCK_CALIBRATED : CAP_CLOCK_NONE;
    for (guint i = 0; i < loader->devices->len; i++) {
        const struct device *device = &g_array_index(loader->devices, struct device, i);
        if (!device->ran_passes && loader->executions)
            continue;
        stream->clock = MIN(stream->clock, device->clock);
        if (g_hash_table_add(named, device->name))
            g_ptr_array_add(names, device->name);
    }
    g_ptr_array_add(names, NULL);
    stream->device = g_strjoinv(", ", (char **)names->pdata);
}

static void reduce(struct loader *loader)
{
    struct stream *stream = loader->stream;
    stream->frame = traffic_distribution_reduce(&loader->all_frames);
    stream->frame_total = distribution_reduce(&loader->all_totals);
    stream->executions = loader->executions;
    if (stream->peak_total >= CAP_MOST_BYTES)
        note_incomplete(stream,
                        "a frame reaches the limit of 2^60 bytes, and more are not counted");
    measured_reduce(&loader->measured);
    stream_summarize(stream, loader->programs,
                     (struct stream_doubts){loader->blind, loader->graph.has_unseen_descriptors});

    bool any_timed = false;
    for (guint i = 0; i < stream->passes->len; i++)
        any_timed |= ((const struct pass *)stream->passes->pdata[i])->timed_executions > 0;
    name_devices(loader, any_timed);
    stream->is_mostly_unframed = stream->frames && !stream->frame_rule.inferred &&
                                 loader->executions > 2 * loader->framed_executions;
    stream_add_remarks(stream, loader->only_frame == CAP_UNKNOWN);
}

static void clear_device(void *device)
{
    g_free(((struct device *)device)->name);
}

struct stream *stream_load(const char *path, struct stream_request request,
                           struct shader_catalog *catalog, char problem[CAP_PROBLEM_SIZE])
{
    static const struct cap_visitor visitor = {
        .device = on_device,
        .unknown_extension = on_unknown_extension,
        .gap = on_gap,
        .shader = on_shader,
        .constants = on_constants,
        .link = on_link,
        .program = on_program,
        .image = on_image,
        .image_event = on_image_event,
        .execution = on_execution,
        .segment = on_segment,
        .submit_end = on_submit_end,
        .time = on_time,
        .counter_set = on_counter_set,
        .pass_counters = on_pass_counters,
        .frame = on_frame,
        .trial = on_trial,
    };
    struct cap_reader *reader = cap_reader_open(path, problem);
    if (!reader)
        return NULL;

    struct stream *stream = stream_new(path, cap_reader_process(reader));
    stream->frame_rule = frame_rule_of(path);
    stream->timeline = request.timeline;

    g_autofree struct loader *loader = g_new0(struct loader, 1);
    loader->stream = loader->measured.stream = stream;
    loader->catalog = catalog;
    loader->only_frame = request.only_frame;
    loader->skips_graph = request.skips_graph;
    loader->frame = stream->process.first_frame;
    loader->splitter.rule = stream->frame_rule;
    loader->devices = g_array_new(FALSE, FALSE, sizeof(struct device));
    g_array_set_clear_func(loader->devices, clear_device);
    loader->programs = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    pass_ids_init(&loader->ids, stream);
    graph_init(&loader->graph, loader->programs, stream->process.api);

    struct progress progress = progress_start("Reading the capture", cap_reader_size(reader));
    for (uint32_t reflected = 0; cap_reader_step(reader, &visitor, loader);
         reflected = catalog->reflected)
        /* A step that reads shaders can take seconds. */
        (reflected == catalog->reflected ? progress_tick
                                         : progress_update)(&progress, cap_reader_offset(reader));
    progress_clear(&progress);
    if (cap_reader_problem(reader))
        note_incomplete(stream, cap_reader_problem(reader));
    graph_finish(&loader->graph);
    pass_ids_finish(&loader->ids);
    reduce(loader);

    g_ptr_array_unref(loader->programs);
    g_array_unref(loader->devices);
    cap_reader_close(reader);
    return stream;
}
