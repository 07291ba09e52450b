#include "tools/bench/bench.h"
#include "tools/report/json.h"
#include "tools/report/table.h"
#include "tools/report/text.h"

#include <inttypes.h>
#include <math.h>

const char *const bench_filter_names[] = {"nearest", "bilinear", "trilinear"};

const struct bench_result *bench_baseline(const struct bench_report *report, enum cap_api api)
{
    for (guint i = 0; i < report->baselines->len; i++)
        if (g_array_index(report->baselines, struct bench_row, i).api == api)
            return &g_array_index(report->baselines, struct bench_row, i).result;
    return NULL;
}

static double times_trivial(const struct bench_report *report, const struct bench_row *row)
{
    return row->result.times[BENCH_COHERENT].median /
           bench_baseline(report, row->api)->times[BENCH_COHERENT].median;
}

static void add_time(struct table *table, const struct bench_time *time)
{
    /* Three digits: a fast GPU takes thousandths of a nanosecond. */
    int decimals = CLAMP(2 - (int)floor(log10(MAX(time->median, 1e-6))), 0, 8);
    table_cell(table, "%.*f", decimals, time->median);
    table_cell(table, "%.1f%%", 100 * time->spread / time->median);
}

static void add_row(struct table *table, const struct bench_report *report,
                    const struct bench_row *row)
{
    if (row->shader) {
        table_take(table, text_hash(row->shader->facts.hash));
        table_cell(table, "%" PRIu64, row->shader->draws);
    } else {
        table_cell(table, "(trivial)");
        table_skip(table, 1);
    }
    if (*row->result.failure) {
        table_cell(table, "?");
        table_skip(table, 5);
        return;
    }
    add_time(table, &row->result.times[BENCH_COHERENT]);
    table_cell(table, "%.1f", times_trivial(report, row));
    add_time(table, &row->result.times[BENCH_SCATTERED]);
    table_cell(table, "%.0f%%", 100 * row->result.kept);
}

static void print_api(const struct bench_report *report, const struct bench_row *baseline)
{
    const struct bench_settings *settings = &report->settings;
    const struct bench_result *trivial = &baseline->result;
    text_print_line(stdout, "%s on %s", cap_api_name(baseline->api), trivial->device);
    printf("%ux%u pixels; %ux%u textures, %s, %s mipmaps; %s\n\n", trivial->size, trivial->size,
           settings->texture_size, settings->texture_size, bench_filter_names[settings->filter],
           settings->mipmaps ? "with" : "no",
           trivial->software ? "processor time, which says little about a GPU" : "elapsed time");

    struct table *table = table_new("lrrrrrrr");
    table_row(table, (const char *[]){"HASH", "DRAWS", "NS/PIXEL", "+/-", "X TRIVIAL", "SCATTERED",
                                      "+/-", "KEPT"});
    bool discarded = false;
    for (guint i = 0; i < report->rows->len; i++) {
        const struct bench_row *row = &g_array_index(report->rows, struct bench_row, i);
        if (row->api == baseline->api) {
            add_row(table, report, row);
            discarded |= !*row->result.failure && row->result.kept < 0.5;
        }
    }
    add_row(table, report, baseline);
    if (discarded)
        table_line(table, "\nA shader that keeps few pixels may skip much of its work; "
                          "--uniform gives it real values.");
    table_print(table, stdout);
    putchar('\n');
}

void bench_print_table(const struct bench_report *report)
{
    for (guint i = 0; i < report->baselines->len; i++) {
        const struct bench_row *baseline = &g_array_index(report->baselines, struct bench_row, i);
        if (!*baseline->result.failure)
            print_api(report, baseline);
    }
    guint timed = 0;
    for (guint i = 0; i < report->rows->len; i++) {
        const struct bench_row *row = &g_array_index(report->rows, struct bench_row, i);
        g_autofree char *hash = text_hash(row->shader->facts.hash);
        if (*row->result.failure)
            text_print_line(stdout, "? %s: %s", hash, row->result.failure);
        else
            timed++;
    }
    g_autofree char *all = text_count(report->rows->len, "fragment shader", "fragment shaders");
    printf("Timed %u of %s.\n", timed, all);
}

static json_t *json_time(const struct bench_result *result, enum bench_pattern pattern)
{
    const struct bench_time *time = &result->times[pattern];
    if (*result->failure)
        return json_pack("{sn sn sn sn}", "ns_per_pixel", "spread", "min", "max");
    return json_pack("{sf sf sf sf}", "ns_per_pixel", time->median, "spread", time->spread, "min",
                     time->min, "max", time->max);
}

/* Takes and returns `object`. */
static json_t *with_result(json_t *object, const struct bench_row *row)
{
    const struct bench_result *result = &row->result;
    bool timed = !*result->failure;
    json_t *coherent = json_time(result, BENCH_COHERENT);
    json_object_set_new(object, "api", json_string(cap_api_name(row->api)));
    json_object_update(object, coherent);
    json_decref(coherent);
    json_object_set_new(object, "scattered", json_time(result, BENCH_SCATTERED));
    json_object_set_new(object, "samples", json_figure(result->samples, timed));
    json_object_set_new(object, "reason", json_text(timed ? NULL : result->failure));
    return object;
}

void bench_print_json(const struct bench_report *report)
{
    json_t *baselines = json_array(), *shaders = json_array();
    for (guint i = 0; i < report->baselines->len; i++) {
        const struct bench_row *row = &g_array_index(report->baselines, struct bench_row, i);
        bool timed = !*row->result.failure;
        const char *clock = row->result.software ? "processor" : "elapsed";
        json_t *object =
            json_pack("{so so ss?}", "device", json_text(timed ? row->result.device : NULL), "size",
                      json_figure(row->result.size, timed), "clock", timed ? clock : NULL);
        json_array_append_new(baselines, with_result(object, row));
    }
    for (guint i = 0; i < report->rows->len; i++) {
        const struct bench_row *row = &g_array_index(report->rows, struct bench_row, i);
        bool timed = !*row->result.failure;
        json_t *object = with_result(json_shader(report->capture, row->shader), row);
        json_object_set_new(object, "times_trivial",
                            timed ? json_real(times_trivial(report, row)) : json_null());
        json_object_set_new(object, "kept", timed ? json_real(row->result.kept) : json_null());
        json_array_append_new(shaders, object);
    }
    const struct bench_settings *settings = &report->settings;
    json_print(json_pack("{si si ss sb so so}", "version", 1, "texture_size",
                         (int)settings->texture_size, "filter",
                         bench_filter_names[settings->filter], "mipmaps", settings->mipmaps,
                         "trivial", baselines, "shaders", shaders));
}
