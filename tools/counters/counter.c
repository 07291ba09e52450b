#include "tools/counters/counter.h"

#include "tools/analysis/stream.h"

#include <math.h>

struct counter counter_of(const char *name, const char *unit, const char *description,
                          const char *source, enum counter_kind kind)
{
    return (struct counter){g_intern_string(name),
                            g_intern_string(unit),
                            g_intern_string(description),
                            g_intern_string(source),
                            g_intern_string(name),
                            kind,
                            1};
}

struct series *series_new(const struct stream *stream, const struct counter *counter)
{
    struct series *series = g_new(struct series, 1);
    *series = (struct series){*counter, g_new0(struct counter_figure, stream->passes->len), false,
                              NAN, NAN};
    return series;
}

void series_free(void *object)
{
    g_free(((struct series *)object)->figures);
    g_free(object);
}

struct series *series_named(const struct stream *stream, const char *name)
{
    for (guint i = 0; i < stream->counters->len; i++) {
        struct series *series = stream->counters->pdata[i];
        if (g_str_equal(series->counter.name, name))
            return series;
    }
    return NULL;
}

const struct counter_figure *figure_of(const struct stream *stream, const struct pass *pass,
                                       const char *known_as)
{
    const struct counter_figure *best = NULL;
    for (guint i = 0; i < stream->counters->len; i++) {
        const struct series *series = stream->counters->pdata[i];
        const struct counter_figure *figure = &series->figures[pass->index];
        if (figure->known && (!best || figure->method < best->method) &&
            g_str_equal(series->counter.known_as, known_as))
            best = figure;
    }
    return best;
}

GPtrArray *distinct_series(const GPtrArray *streams)
{
    GPtrArray *distinct = g_ptr_array_new();
    g_autoptr(GHashTable) names = g_hash_table_new(NULL, NULL);
    for (guint s = 0; s < streams->len; s++) {
        const GPtrArray *all = ((const struct stream *)streams->pdata[s])->counters;
        for (guint i = 0; i < all->len; i++)
            if (g_hash_table_add(names, (char *)((struct series *)all->pdata[i])->counter.name))
                g_ptr_array_add(distinct, all->pdata[i]);
    }
    return distinct;
}

double series_value(const struct series *series, const struct pass *pass)
{
    return series && series->figures[pass->index].known ? series->figures[pass->index].value : NAN;
}

static int compare_figures(const void *left, const void *right, void *series)
{
    double a = series_value(series, *(struct pass *const *)left);
    double b = series_value(series, *(struct pass *const *)right);
    return (a < b) - (a > b);
}

GPtrArray *series_ranking(const struct stream *stream, const struct series *series)
{
    GPtrArray *typical = g_ptr_array_new(), *occasional = g_ptr_array_new();
    for (guint i = 0; i < stream->passes->len; i++) {
        struct pass *pass = stream->passes->pdata[i];
        if (series->figures[i].known)
            g_ptr_array_add(stream_is_occasional(stream, pass) ? occasional : typical, pass);
    }
    g_ptr_array_sort_with_data(typical, compare_figures, (void *)series);
    g_ptr_array_sort_with_data(occasional, compare_figures, (void *)series);
    g_ptr_array_extend_and_steal(typical, occasional);
    return typical;
}

enum method series_method(const struct stream *stream, const struct series *series)
{
    enum method method = METHOD_QUERY;
    for (guint i = 0; i < stream->passes->len; i++)
        if (series->figures[i].known)
            method = MAX(method, series->figures[i].method);
    return method;
}

const char *method_name(enum method method)
{
    return (const char *[METHODS]){"query", "isolated", "stages", "overlapped"}[method];
}

const char *method_explanation(enum method method)
{
    return (const char *[METHODS]){
        "a query around each execution; the median",
        "the pass ran alone while it was measured; the median",
        "the driver's render stages, joined by label; the mean",
        "periodic samples, shared among the passes that were running; the mean",
    }[method];
}

const char *counter_kind_name(enum counter_kind kind)
{
    return (const char *[COUNTER_KINDS]){"count", "rate", "level"}[kind];
}

char *counter_text(const struct counter *counter, double value)
{
    static const struct {
        const char *unit, *shown;
        double scale;
    } scaled[] = {{"bytes", "MB", 1e6}, {"bytes/s", "GB/s", 1e9}, {"ns", "ms", 1e6}};
    if (!isfinite(value))
        return g_strdup("?");
    if (g_str_equal(counter->unit, "percent"))
        return g_strdup_printf("%.*f%%", value > 0 && value < 1 ? 3 : 1, value);
    for (size_t i = 0; i < G_N_ELEMENTS(scaled); i++)
        if (g_str_equal(counter->unit, scaled[i].unit) && fabs(value) >= scaled[i].scale / 100)
            return g_strdup_printf("%.2f %s", value / scaled[i].scale, scaled[i].shown);
    if (fabs(value) >= 100 || value == round(value))
        return g_strdup_printf("%.0f", value);
    return g_strdup_printf("%.3g", value);
}

static bool has_mesh_draws(const struct pass *pass)
{
    for (guint i = 0; i < pass->shaders->len; i++)
        if (((struct shader_work *)pass->shaders->pdata[i])->shader->facts.stage == CAP_STAGE_MESH)
            return true;
    return false;
}

const char *pass_why_no_counters(const struct stream *stream, const struct pass *pass)
{
    static const char *const reasons[CAP_UNCOUNTED_COUNT] = {
        [CAP_UNCOUNTED_APP_QUERY] = "one of the app's own queries was in the way",
        [CAP_UNCOUNTED_UNSUPPORTED] = "its queue, or its kind of pass, cannot be counted",
        [CAP_UNCOUNTED_PROTECTED] = "protected work cannot be counted",
        [CAP_UNCOUNTED_OVERWRITTEN] = "the command buffer ran again before its counters were read",
        [CAP_UNCOUNTED_NOT_ALONE] = "it could not be run alone",
        [CAP_UNCOUNTED_SIMULTANEOUS] = "its command buffer is for simultaneous use",
        [CAP_UNCOUNTED_IN_PARTS] = "no query spans its subpasses, secondary buffers or segments",
        [CAP_UNCOUNTED_FAILED] = "queries for it could not be had or read",
    };
    for (guint i = 0; i < stream->counters->len; i++) {
        const struct series *series = stream->counters->pdata[i];
        if (series->is_derived || series->figures[pass->index].known)
            continue;
        if (reasons[pass->why_uncounted])
            return reasons[pass->why_uncounted];
        if (!pass->timed_executions && series_method(stream, series) == METHOD_OVERLAPPED)
            return "it has no GPU time to match samples with";
        bool are_statistics = stream->process.api == CAP_API_VULKAN &&
                              g_str_equal(series->counter.source, CAP_STATISTICS_SOURCE);
        if (are_statistics && has_mesh_draws(pass))
            return "Vulkan cannot count vertices and primitives around mesh draws";
        if (are_statistics && pass_kind(pass) > CAP_KIND_COMPUTE)
            return "transfers and ray tracing have no pipeline statistics";
        return "no measurement covers it";
    }
    return NULL;
}
