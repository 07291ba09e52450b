#include "tools/report/counters_text.h"

#include "tools/cli.h"
#include "tools/counters/derived.h"
#include "tools/report/table.h"
#include "tools/report/text.h"
#include "tools/report/words.h"

#include <inttypes.h>
#include <math.h>

enum { RANKS_SHOWN = 5, TRAFFIC_SHOWN = 12 };

static bool is_called(const struct series *series, const char *name)
{
    return g_ascii_strcasecmp(series->counter.name, name) == 0 ||
           g_ascii_strcasecmp(series->counter.known_as, name) == 0;
}

bool check_counter_name(const struct capture *capture, const char *name)
{
    g_autoptr(GPtrArray) all = distinct_series(capture->streams);
    g_autoptr(GString) names = g_string_new(NULL);
    for (guint i = 0; i < all->len; i++) {
        const struct series *series = all->pdata[i];
        if (is_called(series, name))
            return true;
        g_string_append_printf(names, "%s%s", i ? ", " : "", series->counter.name);
    }
    complain("the capture has no counter '%s'; it has %s", name, all->len ? names->str : "none");
    return false;
}

char *figure_text(const struct series *series, const struct pass *pass)
{
    g_autofree char *text = counter_text(&series->counter, series_value(series, pass));
    return g_strconcat(series->figures[pass->index].is_unresolved ? "~" : "", text, NULL);
}

/* With its title, since libraries give all their passes one label. */
static void add_pass_name(struct table *table, const char *indent, const struct pass *pass)
{
    g_autofree char *label = pass_app_label(pass);
    table_cell(table, "%s%s", indent, pass->id);
    table_take(table, pass_title(pass, label));
}

static void print_legend(const struct stream *stream, const char *only, FILE *out)
{
    bool uses[METHODS] = {0}, any_unresolved = false;
    for (guint i = 0; i < stream->counters->len; i++) {
        const struct series *series = stream->counters->pdata[i];
        for (guint p = 0; p < stream->passes->len && (!only || is_called(series, only)); p++) {
            uses[series->figures[p].method] |= series->figures[p].known;
            any_unresolved |= series->figures[p].known && series->figures[p].is_unresolved;
        }
    }
    fputc('\n', out);
    for (enum method method = 0; method < METHODS; method++)
        if (uses[method])
            fprintf(out, "%s: %s.\n", method_name(method), method_explanation(method));
    if (any_unresolved)
        fputs("~: the samples cannot tell this pass from those that run with it, so they share by "
              "time.\n",
              out);
    g_autoptr(GPtrArray) reasons = g_ptr_array_new();
    for (guint p = 0; p < stream->passes->len; p++) {
        const struct pass *pass = stream->passes->pdata[p];
        const char *why = pass_why_no_counters(stream, pass);
        if (why && !g_ptr_array_find(reasons, why, NULL)) {
            fprintf(out, "Some passes, such as %s, lack counters: %s.\n", pass->id, why);
            g_ptr_array_add(reasons, (char *)why);
        }
    }
}

static char *signed_megabytes(double bytes)
{
    if (!isfinite(bytes) || fabs(bytes) > 0x1p62)
        return g_strdup("?");
    return bytes < 0 ? text_megabytes_change((int64_t)bytes) : text_megabytes((uint64_t)bytes);
}

static double measured_total(const struct stream *stream, const struct pass *pass)
{
    struct measured_bytes bytes = measured_bytes_of(stream, pass);
    return fmax(bytes.measured[0], 0) + fmax(bytes.measured[1], 0);
}

static int compare_measured(const void *left, const void *right, void *stream)
{
    double a = measured_total(stream, *(struct pass *const *)left);
    double b = measured_total(stream, *(struct pass *const *)right);
    return (a < b) - (a > b);
}

static void add_measured_bytes(struct table *table, const struct stream *stream,
                               const struct pass *pass)
{
    struct measured_bytes bytes = measured_bytes_of(stream, pass);
    add_pass_name(table, "", pass);
    for (int i = 0; i < 2; i++) {
        table_take(table, signed_megabytes(bytes.measured[i]));
        table_take(table, signed_megabytes(bytes.modelled[i]));
        table_take(table, signed_megabytes(bytes.measured[i] - bytes.modelled[i]));
    }
    table_cell(table, "%s%s", method_name(bytes.method), bytes.is_unresolved ? " ~" : "");
}

static void print_measured_bytes(const struct stream *stream, bool all_passes, FILE *out)
{
    g_autoptr(GPtrArray) passes = g_ptr_array_new();
    for (guint p = 0; p < stream->passes->len; p++) {
        struct pass *pass = stream->passes->pdata[p];
        if ((all_passes || !stream_is_occasional(stream, pass)) &&
            measured_bytes_of(stream, pass).any)
            g_ptr_array_add(passes, pass);
    }
    if (passes->len == 0)
        return;
    g_ptr_array_sort_with_data(passes, compare_measured, (void *)stream);
    struct table *table = table_new("llrrrrrrl");
    table_line(table, "\nMeasured and modelled MB. The model leaves out textures, geometry and "
                      "buffers, and compression.\n");
    table_row(table, (const char *[]){"ID", "PASS", "READ", "MODELLED", "UNEXPLAINED", "WRITTEN",
                                      "MODELLED", "UNEXPLAINED", "METHOD"});
    guint shown = all_passes ? passes->len : MIN(passes->len, TRAFFIC_SHOWN);
    for (guint p = 0; p < shown; p++)
        add_measured_bytes(table, stream, passes->pdata[p]);
    if (shown < passes->len)
        table_line(table, "and %u smaller; --all shows them", passes->len - shown);
    table_print(table, out);
}

void print_counter_overview(const struct stream *stream, FILE *out)
{
    if (stream->counters->len == 0)
        return;
    struct table *table = table_new("lrllll");
    table_line(table, "\nCounters, for one execution. --rank COUNTER explains one and lists all "
                      "passes.\n");
    table_row(table, (const char *[]){"COUNTER", "HIGHEST", "IN", "PASS", "METHOD", "SHADERS"});
    for (guint i = 0; i < stream->counters->len; i++) {
        const struct series *series = stream->counters->pdata[i];
        g_autoptr(GPtrArray) ranking = series_ranking(stream, series);
        const struct pass *pass = ranking->len ? ranking->pdata[0] : NULL;
        table_cell(table, "%s", series->counter.name);
        table_take(table, pass ? figure_text(series, pass) : g_strdup("?"));
        if (!pass || (series_value(series, pass) == 0 && !series->is_derived)) {
            table_skip(table, 2);
            table_cell(table, "%s", pass ? method_name(series_method(stream, series)) : "");
            table_skip(table, 1);
            continue;
        }
        add_pass_name(table, "", pass);
        table_cell(table, "%s", method_name(series->figures[pass->index].method));
        table_take(table, pass_shader_names(pass));
    }
    table_print(table, out);
    print_measured_bytes(stream, false, out);
    print_legend(stream, NULL, out);
}

static void add_total(struct table *table, const struct series *series, double total, double sum)
{
    if (series->counter.kind != COUNTER_COUNT || series->is_derived) {
        table_skip(table, 2);
        return;
    }
    table_take(table, counter_text(&series->counter, total));
    table_take(table, sum > 0 ? g_strdup_printf("%.0f%%", 100 * total / sum) : g_strdup(""));
}

static void print_ranking(const struct stream *stream, const struct series *series, bool all_passes,
                          FILE *out)
{
    const struct counter *counter = &series->counter;
    bool is_count = counter->kind == COUNTER_COUNT, has_totals = is_count && !series->is_derived;
    g_autoptr(GPtrArray) ranking = series_ranking(stream, series);
    double sum = 0;
    for (guint p = 0; p < stream->passes->len; p++)
        sum += series->figures[p].known ? series->figures[p].total : 0;
    sum = isnan(series->input) ? sum : series->input;

    fputc('\n', out);
    text_print_line(out, "%s (%s%s%s%s)%s%s", counter->name, counter->source,
                    *counter->unit ? ", " : "", counter->unit, is_count ? "" : ", averaged",
                    *counter->description ? ": " : "", counter->description);
    struct table *table = table_new("llrrrrll");
    table_row(table, (const char *[]){"  ID", "PASS", "RUNS", is_count ? "EACH" : "MEAN",
                                      has_totals ? "TOTAL" : "", has_totals ? "SHARE" : "",
                                      "METHOD", "SHADERS"});
    guint shown = all_passes ? ranking->len : MIN(ranking->len, RANKS_SHOWN);
    for (guint p = 0; p < shown; p++) {
        const struct pass *pass = ranking->pdata[p];
        add_pass_name(table, "  ", pass);
        table_cell(table, "%" PRIu64, pass->executions);
        table_take(table, figure_text(series, pass));
        add_total(table, series, series->figures[pass->index].total, sum);
        table_cell(table, "%s", method_name(series->figures[pass->index].method));
        table_take(table, pass_shader_names(pass));
    }
    if (shown < ranking->len)
        table_line(table, "  and %u more; --rank shows them", ranking->len - shown);
    if (!isnan(series->unattributed)) {
        table_skip(table, 1);
        table_cell(table, "unattributed");
        table_skip(table, 1);
        table_take(table, is_count ? g_strdup("") : counter_text(counter, series->unattributed));
        add_total(table, series, series->unattributed, sum);
        table_skip(table, 2);
    }
    table_print(table, out);
}

void print_counter_rankings(const struct stream *stream, const char *only, bool all_passes,
                            FILE *out)
{
    if (stream->counters->len == 0)
        return;
    for (guint i = 0; i < stream->counters->len; i++)
        if (!only || is_called(stream->counters->pdata[i], only))
            print_ranking(stream, stream->counters->pdata[i], all_passes || only, out);
    if (!only)
        print_measured_bytes(stream, all_passes, out);
    print_legend(stream, only, out);
}
