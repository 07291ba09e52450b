#include "tools/counters/recorded.h"

#include "tools/counters/measured.h"

#include <math.h>
#include <string.h>

struct set {
    int counters[CAP_MAX_COUNTERS];
};

struct source {
    struct recorded *recorded;
    const struct stream *stream;
    struct cap_reader *reader;
    GArray *sets;
    bool has_sample;
    struct cap_time time;
    uint32_t set, count;
    double values[CAP_MAX_COUNTERS];
};

struct recorded {
    struct samples samples;
    GArray *counters;
    struct source *sources;
    guint count;
    bool is_surveyed; /* a file that is still growing adds no counters after that */
    uint64_t covered_until[MAX_COUNTERS];
    const struct source *covered_by[MAX_COUNTERS];
    double values[MAX_COUNTERS];
};

static void on_counter_set(void *context, const struct cap_counter_set *set)
{
    struct source *source = context;
    GArray *counters = source->recorded->counters;
    guint known = source->recorded->is_surveyed ? counters->len : MAX_COUNTERS;
    struct set added;
    for (uint32_t i = 0; i < CAP_MAX_COUNTERS; i++) {
        int index = set->method == CAP_METHOD_OVERLAPPED && i < set->count
                        ? recorded_counter_index(counters, set, i)
                        : -1;
        added.counters[i] = index < (int)known ? index : -1;
    }
    g_array_set_size(counters, MIN(counters->len, known));
    g_array_append_val(source->sets, added);
}

static void on_sample(void *context, struct cap_time time, struct cap_values values)
{
    struct source *source = context;
    source->has_sample = time.end_ns < LATEST_NS;
    source->time = time;
    source->set = values.set;
    source->count = values.count;
    memcpy(source->values, values.items, values.count * sizeof(double));
}

static void read_sample(struct source *source)
{
    static const struct cap_visitor visitor = {.counter_set = on_counter_set,
                                               .counter_sample = on_sample};
    while (source->reader && !source->has_sample)
        if (!cap_reader_step(source->reader, &visitor, source))
            g_clear_pointer(&source->reader, cap_reader_close);
}

static void rewind_recorded(struct samples *samples)
{
    struct recorded *recorded = (struct recorded *)samples;
    char problem[CAP_PROBLEM_SIZE];
    memset(recorded->covered_until, 0, sizeof(recorded->covered_until));
    for (guint i = 0; i < recorded->count; i++) {
        struct source *each = &recorded->sources[i];
        g_clear_pointer(&each->reader, cap_reader_close);
        g_array_set_size(each->sets, 0);
        each->reader = cap_reader_open(each->stream->path, problem);
        each->has_sample = false;
    }
}

/* False if others have covered all of it. */
static bool take_values(struct recorded *recorded, struct source *source)
{
    const struct set *set = &g_array_index(source->sets, struct set, source->set - 1);
    bool any = false;
    for (guint c = 0; c < recorded->counters->len; c++)
        recorded->values[c] = NAN;
    for (uint32_t i = 0; i < source->count; i++) {
        int c = set->counters[i];
        if (c < 0 || (source->time.start_ns < recorded->covered_until[c] &&
                      recorded->covered_by[c] != source))
            continue;
        recorded->values[c] = source->values[i];
        recorded->covered_until[c] = source->time.end_ns;
        recorded->covered_by[c] = source;
        any = true;
    }
    source->has_sample = false;
    return any;
}

static bool next_recorded(struct samples *samples, struct sample *sample)
{
    struct recorded *recorded = (struct recorded *)samples;
    struct source *earliest;
    do {
        earliest = NULL;
        for (struct source *each = recorded->sources; each < recorded->sources + recorded->count;
             each++) {
            read_sample(each);
            if (each->has_sample && (!earliest || each->time.start_ns < earliest->time.start_ns))
                earliest = each;
        }
    } while (earliest && !take_values(recorded, earliest));
    if (earliest)
        *sample = (struct sample){(int64_t)earliest->time.start_ns, (int64_t)earliest->time.end_ns,
                                  (int64_t)earliest->time.start_ns, recorded->values};
    return earliest != NULL;
}

static void free_recorded(struct samples *samples)
{
    struct recorded *recorded = (struct recorded *)samples;
    for (guint i = 0; i < recorded->count; i++) {
        g_clear_pointer(&recorded->sources[i].reader, cap_reader_close);
        g_array_unref(recorded->sources[i].sets);
    }
    g_array_unref(recorded->counters);
    g_free(recorded->sources);
    g_free(recorded);
}

struct samples *recorded_samples(const struct capture *capture)
{
    struct recorded *recorded = g_new0(struct recorded, 1);
    recorded->counters = g_array_new(FALSE, FALSE, sizeof(struct counter));
    recorded->sources = g_new(struct source, capture->streams->len);
    struct samples *samples = &recorded->samples;
    *samples = (struct samples){recorded->counters, INT64_MAX,     0,
                                rewind_recorded,    next_recorded, free_recorded};
    guint count = 0;
    for (guint i = 0; i < capture->streams->len; i++)
        if (((const struct stream *)capture->streams->pdata[i])->has_samples)
            recorded->sources[count++] =
                (struct source){.recorded = recorded,
                                .stream = capture->streams->pdata[i],
                                .sets = g_array_new(FALSE, FALSE, sizeof(struct set))};
    recorded->count = count;

    rewind_recorded(samples);
    for (struct sample sample; next_recorded(samples, &sample);) {
        samples->first_ns = MIN(samples->first_ns, sample.start_ns);
        samples->last_ns = MAX(samples->last_ns, sample.end_ns);
    }
    recorded->is_surveyed = true;
    if (samples->first_ns <= samples->last_ns)
        return samples;
    free_recorded(samples);
    return NULL;
}
