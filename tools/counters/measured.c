#include "tools/counters/measured.h"

#include "tools/counters/names.h"
#include "tools/counters/samples.h"

#include <math.h>

enum { MOST_NOTES = 1024 }; /* as each is compared with all */

struct set {
    enum method method;
    int counters[CAP_MAX_COUNTERS];
};

/* One counter in one pass. */
struct gathered {
    struct distribution whole; /* of the values that are whole counts */
    uint64_t others;           /* how many are not */
    double sum;
    enum method method;
};

const char *recorded_unit_name(enum cap_unit unit)
{
    static const char *const units[CAP_UNIT_COUNT] = {"",        "bytes",   "cycles", "ns",
                                                      "percent", "bytes/s", "Hz",     ""};
    return units[unit];
}

int recorded_counter_index(GArray *counters, const struct cap_counter_set *set, uint32_t index)
{
    const struct cap_counter *recorded = &set->counters[index];
    for (guint i = 0; i < counters->len; i++)
        if (g_str_equal(g_array_index(counters, struct counter, i).name, recorded->name))
            return (int)i;
    if (counters->len == MAX_COUNTERS)
        return -1;
    struct counter counter = counter_of(recorded->name, recorded_unit_name(recorded->unit),
                                        recorded->description, set->source,
                                        recorded->unit == CAP_UNIT_BYTES_PER_SECOND ? COUNTER_RATE
                                        : cap_unit_is_averaged(recorded->unit)      ? COUNTER_LEVEL
                                                                               : COUNTER_COUNT);
    counter_recognise(&counter);
    return (int)g_array_append_val(counters, counter)->len - 1;
}

static void free_gathered(void *array)
{
    if (array)
        g_array_unref(array);
}

void measured_add_set(struct measured *measured, const struct cap_counter_set *set)
{
    GPtrArray *notes = measured->stream->notes;
    g_autofree char *note =
        set->problem ? g_strdup_printf("counters are missing (%s): %s", set->source, set->problem)
                     : NULL;
    if (note && notes->len < MOST_NOTES &&
        !g_ptr_array_find_with_equal_func(notes, note, g_str_equal, NULL))
        g_ptr_array_add(notes, g_steal_pointer(&note));
    if (!measured->sets) {
        measured->counters = g_array_new(FALSE, FALSE, sizeof(struct counter));
        measured->sets = g_array_new(FALSE, FALSE, sizeof(struct set));
        measured->passes = g_ptr_array_new_with_free_func(free_gathered);
    }
    bool is_for_executions = set->method == CAP_METHOD_QUERY || set->method == CAP_METHOD_ISOLATED;
    struct set added = {.method = set->method == CAP_METHOD_QUERY ? METHOD_QUERY : METHOD_ISOLATED};
    for (uint32_t i = 0; i < CAP_MAX_COUNTERS; i++)
        added.counters[i] = is_for_executions && i < set->count
                                ? recorded_counter_index(measured->counters, set, i)
                                : -1;
    g_array_append_val(measured->sets, added);
    measured->stream->has_samples |= set->method == CAP_METHOD_OVERLAPPED && set->count;
}

void measured_add_values(struct measured *measured, struct pass *pass, struct cap_values values,
                         enum cap_uncounted why)
{
    if (why != CAP_COUNTED) {
        pass->why_uncounted = why;
        return;
    }
    if (measured->passes->len <= pass->index)
        g_ptr_array_set_size(measured->passes, (int)pass->index + 1);
    GArray **all = (GArray **)&measured->passes->pdata[pass->index];
    if (!*all)
        *all = g_array_new(FALSE, FALSE, sizeof(struct gathered));
    while ((*all)->len < measured->counters->len)
        g_array_append_vals(*all, &(struct gathered){.whole.approximate = true}, 1);

    const struct set *set = &g_array_index(measured->sets, struct set, values.set - 1);
    struct gathered *of_pass = (struct gathered *)(*all)->data;
    const enum method method = set->method;
    for (uint32_t i = 0; i < values.count; i++) {
        double value = values.items[i];
        if (set->counters[i] < 0)
            continue;
        struct gathered *gathered = &of_pass[set->counters[i]];
        if (value >= 0 && value < 0x1p63 && value <= (double)(int64_t)value)
            distribution_add(&gathered->whole, (uint64_t)(int64_t)value, 1);
        else if (!isnan(value))
            gathered->others++;
        else
            continue;
        gathered->sum += value;
        if (method != METHOD_QUERY)
            gathered->method = method;
    }
}

static uint64_t count_of(const struct gathered *gathered)
{
    return gathered->whole.count + gathered->others;
}

static struct counter_figure reduce_figure(const struct counter *counter, struct gathered *gathered,
                                           struct pass *pass)
{
    bool is_count = counter->kind == COUNTER_COUNT;
    bool has_median = is_count && gathered->others == 0;
    double mean = gathered->sum / (double)count_of(gathered);
    uint64_t median = distribution_reduce(&gathered->whole);
    double value = has_median ? (double)median : mean;
    if (has_median && g_str_equal(counter->name, cap_statistics[CAP_STAT_VERTICES].name))
        pass->measured_vertices = median;
    /* A rate is no count without the pass's time, which is not yet known. */
    return (struct counter_figure){true,
                                   false,
                                   gathered->method,
                                   value,
                                   is_count ? gathered->sum : value,
                                   counter->kind == COUNTER_RATE ? NAN
                                                                 : value * counter->known_scale};
}

void measured_reduce(struct measured *measured)
{
    struct stream *stream = measured->stream;
    if (!measured->sets)
        return;
    for (guint c = 0; c < measured->counters->len; c++) {
        const struct counter *counter = &g_array_index(measured->counters, struct counter, c);
        struct series *series = series_new(stream, counter);
        for (guint p = 0; p < measured->passes->len; p++) {
            GArray *all = measured->passes->pdata[p];
            if (all && c < all->len && count_of(&g_array_index(all, struct gathered, c)))
                series->figures[p] = reduce_figure(counter, &g_array_index(all, struct gathered, c),
                                                   stream->passes->pdata[p]);
        }
        g_ptr_array_add(stream->counters, series);
    }
    g_array_unref(measured->counters);
    g_array_unref(measured->sets);
    g_ptr_array_unref(measured->passes);
}
