#include "tools/report/counters_json.h"

#include "tools/counters/derived.h"
#include "tools/report/json.h"
#include "tools/report/text.h"
#include "tools/report/words.h"

#include <math.h>

json_t *json_amount(double value)
{
    if (!isfinite(value))
        return json_null();
    return fabs(value) < 0x1p63 && value == floor(value) ? json_integer((json_int_t)value)
                                                         : json_real(value);
}

void json_set_by_counter(json_t *object, const struct series *series, json_t *value)
{
    g_autofree char *name = g_utf8_make_valid(series->counter.name, -1);
    json_object_set_new(object, name, value);
}

static json_t *counter_json(const struct stream *stream, const struct series *series)
{
    const struct counter *counter = &series->counter;
    enum method method = series_method(stream, series);
    return json_pack("{so so ss so so so sb ss ss so so}", "name", json_text(counter->name), "unit",
                     json_text(counter->unit), "kind", counter_kind_name(counter->kind),
                     "description", json_text(*counter->description ? counter->description : NULL),
                     "source", json_text(counter->source), "known_as", json_text(counter->known_as),
                     "derived", series->is_derived, "method", method_name(method),
                     "method_description", method_explanation(method), "input",
                     json_amount(series->input), "unattributed", json_amount(series->unattributed));
}

json_t *json_counter_list(const struct stream *stream)
{
    json_t *list = json_array();
    for (guint i = 0; i < stream->counters->len; i++)
        json_array_append_new(list, counter_json(stream, stream->counters->pdata[i]));
    return list;
}

json_t *json_measured_bytes(const struct stream *stream, const struct pass *pass)
{
    struct measured_bytes bytes = measured_bytes_of(stream, pass);
    const double *measured = bytes.measured, *modelled = bytes.modelled;
    if (!bytes.any)
        return json_null();
    return json_pack("{so so so so so so ss}", "read_bytes", json_amount(measured[0]),
                     "modelled_read_bytes", json_amount(modelled[0]), "unexplained_read_bytes",
                     json_amount(measured[0] - modelled[0]), "write_bytes",
                     json_amount(measured[1]), "modelled_write_bytes", json_amount(modelled[1]),
                     "unexplained_write_bytes", json_amount(measured[1] - modelled[1]), "method",
                     method_name(bytes.method));
}

void json_set_counters(json_t *object, const struct stream *stream, const struct pass *pass)
{
    json_t *values = json_object(), *methods = json_object(), *unresolved = json_array();
    for (guint i = 0; i < stream->counters->len; i++) {
        const struct series *series = stream->counters->pdata[i];
        const struct counter_figure *figure = &series->figures[pass->index];
        json_set_by_counter(values, series, json_amount(series_value(series, pass)));
        if (figure->known)
            json_set_by_counter(methods, series, json_string(method_name(figure->method)));
        if (figure->known && figure->is_unresolved)
            json_array_append_new(unresolved, json_text(series->counter.name));
    }
    json_object_set_new(object, "counters", values);
    json_object_set_new(object, "counter_methods", methods);
    json_object_set_new(object, "unresolved_counters", unresolved);
}

static json_t *pass_totals(const struct stream *stream, const struct pass *pass)
{
    json_t *shaders = json_array(), *totals = json_object();
    for (guint i = 0; i < pass->shaders->len; i++) {
        const struct shader_work *in_pass = pass->shaders->pdata[i];
        json_array_append_new(shaders, json_take_text(text_hash(in_pass->shader->facts.hash)));
    }
    json_t *object =
        json_pack("{ss so so sI ss sI so}", "id", pass->id, "label",
                  json_take_text(pass_label(pass)), "process", json_text(stream->process.name),
                  "pid", (json_int_t)stream->process.pid, "api", cap_api_name(stream->process.api),
                  "executions", (json_int_t)pass->executions, "shaders", shaders);
    json_set_counters(object, stream, pass);
    json_object_set(object, "per_execution", json_object_get(object, "counters"));
    for (guint i = 0; i < stream->counters->len; i++) {
        const struct series *series = stream->counters->pdata[i];
        const struct counter_figure *figure = &series->figures[pass->index];
        if (!series->is_derived)
            json_set_by_counter(totals, series, json_amount(figure->known ? figure->total : NAN));
    }
    json_object_set_new(object, "counters", totals);
    json_object_set_new(object, "unknown", json_text(pass_why_no_counters(stream, pass)));
    return object;
}

json_t *counters_document(const struct capture *capture, const GPtrArray *notes)
{
    json_t *passes = json_array(), *counters = json_array(), *unattributed = json_object();
    g_autoptr(GPtrArray) distinct = distinct_series(capture->streams);
    for (guint s = 0; s < capture->streams->len; s++) {
        const struct stream *stream = capture->streams->pdata[s];
        for (guint p = 0; p < stream->passes->len; p++)
            json_array_append_new(passes, pass_totals(stream, stream->passes->pdata[p]));
        for (guint i = 0; i < stream->counters->len; i++) {
            const struct series *series = stream->counters->pdata[i];
            if (!g_ptr_array_find(distinct, series, NULL))
                continue;
            json_array_append_new(counters, counter_json(stream, series));
            if (!isnan(series->input))
                json_set_by_counter(unattributed, series, json_amount(series->unattributed));
        }
    }
    return json_pack("{si so so so so so}", "version", 1, "run", json_text(capture->run), "notes",
                     json_texts(notes), "counters", counters, "passes", passes, "unattributed",
                     unattributed);
}
