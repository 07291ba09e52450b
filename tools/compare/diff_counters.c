#include "tools/compare/diff_counters.h"

#include "tools/report/counters_json.h"
#include "tools/report/counters_text.h"
#include "tools/report/table.h"
#include "tools/report/words.h"

#include <math.h>

struct series_pair {
    const struct series *before, *after;
};

static GArray *common_series(const struct stream_diff *diff)
{
    GArray *pairs = g_array_new(FALSE, FALSE, sizeof(struct series_pair));
    for (guint i = 0; diff->before && diff->after && i < diff->after->counters->len; i++) {
        const struct series *after = diff->after->counters->pdata[i];
        struct series_pair pair = {series_named(diff->before, after->counter.name), after};
        if (pair.before && pair.before->counter.kind == after->counter.kind)
            g_array_append_val(pairs, pair);
    }
    return pairs;
}

/* Over the typical passes that have a figure; NAN unless it is a count that any has. */
static double frame_count(const struct stream *stream, const struct series *series)
{
    double sum = NAN;
    for (guint p = 0; p < stream->passes->len && series->counter.kind == COUNTER_COUNT; p++) {
        const struct pass *pass = stream->passes->pdata[p];
        double each = series_value(series, pass);
        if (isnan(each) || stream_is_occasional(stream, pass))
            continue;
        if (!stream_is_typical(stream, pass))
            each *= (double)pass->executions / (double)stream->frames;
        sum = isnan(sum) ? each : sum + each;
    }
    return sum;
}

/* A pass that is not there counts nothing, but has no level. */
static double side_value(const struct series *series, const struct pass *pass)
{
    return pass ? series_value(series, pass) : series->counter.kind == COUNTER_COUNT ? 0 : NAN;
}

static double pass_delta(const struct series_pair *pair, const struct pass_change *change)
{
    return side_value(pair->after, change->after) - side_value(pair->before, change->before);
}

static void add_largest_change(struct table *table, const struct stream_diff *diff,
                               const struct series_pair *pair)
{
    const struct pass_change *largest = NULL;
    for (guint i = 0; i < diff->typical->len; i++) {
        const struct pass_change *change = &g_array_index(diff->typical, struct pass_change, i);
        if (fabs(pass_delta(pair, change)) > (largest ? fabs(pass_delta(pair, largest)) : 0))
            largest = change;
    }
    if (!largest) {
        table_skip(table, 4);
        return;
    }
    table_cell(table, "%s", changed_pass(largest)->id);
    table_take(table, pass_label(changed_pass(largest)));
    table_take(table, largest->before ? figure_text(pair->before, largest->before) : g_strdup("-"));
    table_take(table, largest->after ? figure_text(pair->after, largest->after) : g_strdup("-"));
}

void diff_print_counters(const struct stream_diff *diff, FILE *out)
{
    g_autoptr(GArray) pairs = common_series(diff);
    if (pairs->len == 0)
        return;
    struct table *table = table_new("lrrrllrrl");
    table_line(table,
               "\nCounters: the sum over a typical frame's measured passes, and the pass that "
               "changed most\n");
    table_row(table, (const char *[]){"COUNTER", "BEFORE", "AFTER", "", "ID", "PASS", "BEFORE",
                                      "AFTER", "METHOD"});
    for (guint i = 0; i < pairs->len; i++) {
        const struct series_pair *pair = &g_array_index(pairs, struct series_pair, i);
        const struct counter *counter = &pair->after->counter;
        double before = frame_count(diff->before, pair->before);
        double after = frame_count(diff->after, pair->after);
        enum method was = series_method(diff->before, pair->before);
        enum method is = series_method(diff->after, pair->after);
        table_cell(table, "%s", counter->name);
        table_take(table,
                   counter->kind == COUNTER_COUNT ? counter_text(counter, before) : g_strdup(""));
        table_take(table,
                   counter->kind == COUNTER_COUNT ? counter_text(counter, after) : g_strdup(""));
        table_take(table, before > 0 && after >= 0 && before != after
                              ? g_strdup_printf("%+.1f%%", 100 * (after / before - 1))
                              : g_strdup(""));
        add_largest_change(table, diff, pair);
        table_cell(table, "%s%s%s", method_name(was), was == is ? "" : ", then ",
                   was == is ? "" : method_name(is));
    }
    table_print(table, out);
}

json_t *diff_frame_counters(const struct stream_diff *diff)
{
    g_autoptr(GArray) pairs = common_series(diff);
    json_t *object = json_object();
    for (guint i = 0; i < pairs->len; i++) {
        const struct series_pair *pair = &g_array_index(pairs, struct series_pair, i);
        double before = frame_count(diff->before, pair->before);
        double after = frame_count(diff->after, pair->after);
        json_set_by_counter(
            object, pair->after,
            json_pack("{so so so ss ss}", "before", json_amount(before), "after",
                      json_amount(after), "delta", json_amount(after - before), "method_before",
                      method_name(series_method(diff->before, pair->before)), "method_after",
                      method_name(series_method(diff->after, pair->after))));
    }
    return object;
}

void diff_set_pass_counters(json_t *object, const struct stream_diff *diff,
                            const struct pass_change *change)
{
    g_autoptr(GArray) pairs = common_series(diff);
    json_t *deltas = json_object();
    for (guint i = 0; i < pairs->len; i++) {
        const struct series_pair *pair = &g_array_index(pairs, struct series_pair, i);
        json_set_by_counter(deltas, pair->after, json_amount(pass_delta(pair, change)));
    }
    json_object_set_new(json_object_get(object, "delta"), "counters", deltas);
    if (change->before)
        json_set_counters(json_object_get(object, "before"), diff->before, change->before);
    if (change->after)
        json_set_counters(json_object_get(object, "after"), diff->after, change->after);
}
