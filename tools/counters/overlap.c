#include "tools/counters/overlap.h"

#include "tools/progress.h"

struct held {
    struct slice slice;
    int64_t reach_ns; /* the latest end so far */
};

struct edge {
    int64_t time_ns;
    uint32_t part;
    int step; /* 1 at its start, -1 at its end */
};

struct sweep {
    struct samples *samples;
    struct slices *slices;
    GArray *held; /* the slices that this sample or a later one may meet */
    GArray *parts, *edges;
    int64_t first_ns, reach_ns;
    struct overlap overlap;
    struct progress progress;
};

struct sweep *sweep_open(struct samples *samples, struct slices *slices)
{
    const struct slice *first = slices_peek(slices);
    struct sweep *sweep = g_new(struct sweep, 1);
    *sweep = (struct sweep){
        .samples = samples,
        .slices = slices,
        .held = g_array_new(FALSE, FALSE, sizeof(struct held)),
        .parts = g_array_new(FALSE, FALSE, sizeof(struct part)),
        .edges = g_array_new(FALSE, FALSE, sizeof(struct edge)),
        .first_ns = first ? first->start_ns : INT64_MAX,
        .reach_ns = INT64_MIN,
        .progress = progress_start("Attributing samples",
                                   (uint64_t)samples->last_ns - (uint64_t)samples->first_ns),
    };
    samples->rewind(samples);
    return sweep;
}

void sweep_close(struct sweep *sweep)
{
    progress_clear(&sweep->progress);
    slices_close(sweep->slices);
    g_array_unref(sweep->held);
    g_array_unref(sweep->parts);
    g_array_unref(sweep->edges);
    g_free(sweep);
}

/* How many slices at the front are all over by `time_ns`. */
static guint count_finished(const GArray *held, int64_t time_ns)
{
    guint low = 0, high = held->len;
    while (low < high) {
        guint middle = low + (high - low) / 2;
        if (g_array_index(held, struct held, middle).reach_ns <= time_ns)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static void hold_slices(struct sweep *sweep, const struct sample *sample)
{
    guint finished = count_finished(sweep->held, sample->horizon_ns);
    if (finished > sweep->held->len / 2)
        g_array_remove_range(sweep->held, 0, finished);
    for (const struct slice *slice;
         (slice = slices_peek(sweep->slices)) && slice->start_ns < sample->end_ns;
         slices_take(sweep->slices)) {
        sweep->reach_ns = MAX(sweep->reach_ns, slice->end_ns);
        if (slice->end_ns > sample->horizon_ns)
            g_array_append_vals(sweep->held, &(struct held){*slice, sweep->reach_ns}, 1);
    }
}

static void share_evenly(struct sweep *sweep)
{
    struct part *parts = (struct part *)sweep->parts->data;
    g_array_set_size(sweep->edges, 2 * sweep->parts->len);
    struct edge *edges = (struct edge *)sweep->edges->data;
    for (uint32_t i = 0; i < sweep->parts->len; i++) {
        edges[2 * i] = (struct edge){parts[i].start_ns, i, 1};
        edges[2 * i + 1] = (struct edge){parts[i].end_ns, i, -1};
        parts[i].even_ns = 0;
    }
    g_array_sort(sweep->edges, compare_times);
    double each_ns = 0; /* what a part that had run all along would have by now */
    int running = 0;
    for (uint32_t i = 0; i < sweep->edges->len; i++) {
        if (running)
            each_ns += (double)(edges[i].time_ns - edges[i - 1].time_ns) / running;
        running += edges[i].step;
        parts[edges[i].part].even_ns -= edges[i].step * each_ns;
    }
}

/* Returns the time in which none of them runs. */
static int64_t cut_parts(struct sweep *sweep, const struct sample *sample)
{
    int64_t idle_ns = 0, busy_until = sample->start_ns;
    bool any_overlap = false;
    g_array_set_size(sweep->parts, 0);
    for (guint i = count_finished(sweep->held, sample->start_ns); i < sweep->held->len; i++) {
        const struct slice *slice = &g_array_index(sweep->held, struct held, i).slice;
        struct part part = {slice, MAX(slice->start_ns, sample->start_ns),
                            MIN(slice->end_ns, sample->end_ns), 0};
        if (part.end_ns <= part.start_ns)
            continue;
        part.even_ns = (double)(part.end_ns - part.start_ns);
        g_array_append_val(sweep->parts, part);
        any_overlap |= part.start_ns < busy_until;
        idle_ns += MAX(part.start_ns - busy_until, 0);
        busy_until = MAX(busy_until, part.end_ns);
    }
    if (any_overlap)
        share_evenly(sweep);
    return idle_ns + sample->end_ns - busy_until;
}

const struct overlap *sweep_next(struct sweep *sweep)
{
    struct overlap *overlap = &sweep->overlap;
    struct sample *sample = &overlap->sample;
    if (!sweep->samples->next(sweep->samples, sample))
        return NULL;
    /* A sample without a length belongs to what runs at that instant. */
    sample->start_ns = MIN(sample->start_ns, sample->end_ns - 1);
    sample->horizon_ns = MIN(sample->horizon_ns, sample->start_ns);
    progress_tick(&sweep->progress, (uint64_t)sample->end_ns - (uint64_t)sweep->samples->first_ns);

    hold_slices(sweep, sample);
    overlap->idle_ns = cut_parts(sweep, sample);
    overlap->parts = (const struct part *)sweep->parts->data;
    overlap->count = sweep->parts->len;
    overlap->is_outside = sample->end_ns <= sweep->first_ns ||
                          (sample->start_ns >= sweep->reach_ns && !slices_peek(sweep->slices));
    return overlap;
}
