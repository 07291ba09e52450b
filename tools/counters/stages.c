#include "tools/counters/stages.h"

#include "tools/analysis/replay.h"
#include "tools/progress.h"

#include <string.h>

enum {
    SERIALS = 1 << 18,         /* that are remembered */
    LOOK_AHEAD_NS = 100000000, /* GL records a pass when it ends, and the GPU may start before */
    ALIGNING_STAGES = 4096,
};

struct submitted {
    const struct pass *pass;
    uint64_t frame;
    uint32_t serial;
    bool was_seen;
};

struct follower {
    struct replay *replay;
    const struct replayed *next;
    struct submitted *latest; /* by serial */
};

struct stage_join {
    struct stage_reader *stages;
    struct follower *followers;
    guint count;
};

static bool has_key(const struct pass *pass, const struct stage *stage)
{
    return memcmp(pass->id, stage->key, CAP_KEY_TEXT_SIZE - 1) == 0;
}

struct stage_join *stage_join_open(const struct capture *capture, const struct import *import)
{
    struct stage_join *join = g_new(struct stage_join, 1);
    join->stages = stage_reader_open(import);
    join->count = capture->streams->len;
    join->followers = g_new(struct follower, join->count);
    for (guint i = 0; i < join->count; i++) {
        struct replay *replay = replay_open(capture->streams->pdata[i], REPLAY_SUBMITS);
        join->followers[i] =
            (struct follower){replay, replay_next(replay), g_new0(struct submitted, SERIALS)};
    }
    return join;
}

void stage_join_close(struct stage_join *join)
{
    for (guint i = 0; i < join->count; i++) {
        replay_close(join->followers[i].replay);
        g_free(join->followers[i].latest);
    }
    stage_reader_close(join->stages);
    g_free(join->followers);
    g_free(join);
}

static void remember(struct follower *follower, uint32_t serial, bool is_segment)
{
    const struct replayed *each = follower->next;
    follower->latest[serial % SERIALS] =
        (struct submitted){each->pass, each->frame, serial, is_segment};
}

/* False if the next execution was submitted later. */
static bool advance(struct follower *follower, int64_t until_ns)
{
    const struct replayed *each = follower->next;
    if (!each || (int64_t)each->host_ns > until_ns)
        return false;
    if (each->pass)
        remember(follower, each->serial, false);
    for (guint i = 0; each->resumed_serials && i < each->resumed_serials->len; i++)
        remember(follower, g_array_index(each->resumed_serials, uint32_t, i), true);
    follower->next = replay_next(follower->replay);
    return true;
}

static struct submitted *look_up(struct follower *follower, const struct stage *stage)
{
    struct submitted *found = &follower->latest[stage->serial % SERIALS];
    return found->pass && found->serial == stage->serial && has_key(found->pass, stage) ? found
                                                                                        : NULL;
}

/* A command buffer that is submitted again repeats its serials: the latest submit has the stage. */
static struct submitted *find_execution(struct stage_join *join, const struct stage *stage,
                                        uint32_t *stream)
{
    struct submitted *found = NULL;
    for (guint i = 0; i < join->count && !found; i++) {
        while (advance(&join->followers[i], stage->start_ns))
            ;
        found = look_up(&join->followers[ *stream = i], stage);
    }
    for (guint i = 0; i < join->count && !found; i++)
        while (!found && advance(&join->followers[i], stage->start_ns + LOOK_AHEAD_NS))
            found = look_up(&join->followers[ *stream = i], stage);
    return found;
}

bool stage_join_next(struct stage_join *join, struct slice *slice)
{
    for (struct stage stage; stage_reader_next(join->stages, &stage);) {
        uint32_t stream = 0;
        struct submitted *found = find_execution(join, &stage, &stream);
        if (!found)
            continue;
        *slice = (struct slice){stage.start_ns, stage.end_ns, found->frame,    found->pass,
                                stream,         stage.name,   !found->was_seen};
        found->was_seen = true;
        return true;
    }
    return false;
}

static double *sums_of_pass(const struct stage_sums *sums, const struct import *import, size_t pass)
{
    return &sums->items[pass * (1 + import->stage_names->len)];
}

struct stage_sums *stage_sums_new(const struct capture *capture, const struct import *import)
{
    struct stage_sums *sums = g_new0(struct stage_sums, capture->streams->len);
    for (guint i = 0; import && import->stages && i < capture->streams->len; i++) {
        const struct stream *stream = capture->streams->pdata[i];
        sums[i].count = (size_t)stream->passes->len * (1 + import->stage_names->len);
        sums[i].items = g_new0(double, sums[i].count);
    }
    return sums;
}

void stage_sums_free(const struct capture *capture, struct stage_sums *sums)
{
    for (guint i = 0; i < capture->streams->len; i++)
        g_free(sums[i].items);
    g_free(sums);
}

uint64_t stages_measure(const struct capture *capture, const struct import *import,
                        struct stage_sums *sums, bool *is_staged)
{
    if (import->stages == 0)
        return 0;
    struct stage_join *join = stage_join_open(capture, import);
    struct progress progress = progress_start("Joining render stages", import->stages);
    uint64_t joined = 0;
    for (struct slice slice; stage_join_next(join, &slice); joined++) {
        progress_tick(&progress, joined);
        is_staged[slice.stream] = true;
        if (!capture_reports_frame(capture, slice.frame) || slice.pass->executions == 0)
            continue;
        double *own = sums_of_pass(&sums[slice.stream], import, slice.pass->index);
        own[0] += slice.is_first;
        own[1 + slice.stage] += (double)(slice.end_ns - slice.start_ns);
    }
    progress_clear(&progress);
    stage_join_close(join);
    return joined;
}

static void give_stage(struct stream *stream, const struct import *import,
                       const struct stage_sums *sums, guint index)
{
    const char *stage = import->stage_names->pdata[index];
    g_autofree char *name = g_strdup_printf("%s stage", stage);
    g_autofree char *description =
        g_strdup_printf("The time that the driver reports for its \"%s\" stage.", stage);
    const struct counter counter =
        counter_of(name, "ns", description, import->source, COUNTER_COUNT);
    struct series *series = series_new(stream, &counter);
    bool has_run = false;
    for (guint p = 0; p < stream->passes->len; p++) {
        const double *own = sums_of_pass(sums, import, p);
        double total = own[1 + index], mean = total / MAX(own[0], 1);
        has_run |= total > 0;
        series->figures[p] = (struct counter_figure){
            own[0] > 0 || total > 0, false, METHOD_STAGES, mean, total, mean};
    }
    if (has_run && !series_named(stream, counter.name))
        g_ptr_array_add(stream->counters, series);
    else
        series_free(series);
}

void stages_give_figures(const struct capture *capture, const struct import *import,
                         const struct stage_sums *sums)
{
    for (guint i = 0; i < capture->streams->len; i++)
        for (guint stage = 0; sums[i].count && stage < import->stage_names->len; stage++)
            give_stage(capture->streams->pdata[i], import, &sums[i], stage);
}

struct anchor {
    struct stage stage; /* the first with its serial */
    uint64_t executions;
    int64_t execution_ns;
};

static void match_anchors(const struct stream *stream, GHashTable *anchors)
{
    struct replay *replay = replay_open(stream, REPLAY_TIMES);
    replay_show_progress(replay, "Aligning the clocks");
    for (const struct replayed *each; (each = replay_next(replay));) {
        struct anchor *anchor = each->pass ? g_hash_table_lookup(anchors, &each->serial) : NULL;
        if (anchor && has_key(each->pass, &anchor->stage)) {
            anchor->executions++;
            anchor->execution_ns = (int64_t)(each->time.start_ns % LATEST_NS);
        }
    }
    replay_close(replay);
}

bool stages_find_offset(const struct capture *capture, const struct import *import,
                        int64_t *offset_ns)
{
    g_autoptr(GHashTable) anchors = g_hash_table_new_full(g_int_hash, g_int_equal, NULL, g_free);
    struct stage_reader *stages = stage_reader_open(import);
    struct stage stage;
    while (g_hash_table_size(anchors) < ALIGNING_STAGES && stage_reader_next(stages, &stage))
        if (!g_hash_table_contains(anchors, &stage.serial)) {
            struct anchor *anchor = g_new0(struct anchor, 1);
            anchor->stage = stage;
            g_hash_table_insert(anchors, &anchor->stage.serial, anchor);
        }
    stage_reader_close(stages);
    for (guint i = 0; i < capture->streams->len && g_hash_table_size(anchors); i++)
        match_anchors(capture->streams->pdata[i], anchors);

    g_autoptr(GArray) offsets = g_array_new(FALSE, FALSE, sizeof(int64_t));
    g_autoptr(GList) all = g_hash_table_get_values(anchors);
    for (const GList *link = all; link; link = link->next) {
        const struct anchor *anchor = link->data;
        int64_t offset = anchor->execution_ns - anchor->stage.start_ns;
        if (anchor->executions == 1 && anchor->execution_ns)
            g_array_append_val(offsets, offset);
    }
    g_array_sort(offsets, compare_times);
    if (offsets->len)
        *offset_ns = g_array_index(offsets, int64_t, offsets->len / 2);
    return offsets->len > 0;
}
