#include "tools/bench/options.h"
#include "tools/pool.h"
#include "tools/reflect/glsl.h"
#include "tools/shaders/commands.h"

#include <stdio.h>
#include <string.h>

/* A GPU that covers the target faster than this gets a larger one, or the cost of starting a pass
 * would hide the differences between shaders. */
static const double shortest_draw_ns = 100e3;
enum { LARGER_SIZE = 4096 };

struct batch {
    const struct bench_report *report;
    GPtrArray *rows;
};

static enum cap_api api_for(const struct capture *capture, const struct shader *shader)
{
    if (shader->facts.origin == CAP_ORIGIN_SPIRV)
        return CAP_API_VULKAN;
    size_t size;
    g_autofree char *code = shader_code(shader, &size);
    struct glsl_version version = glsl_version_of(code ? code : "");
    if (version.number)
        return version.number == 100 || g_str_equal(version.profile, "es") ? CAP_API_GLES
                                                                           : CAP_API_GL;
    /* Without a version, the app's API decides. */
    if (shader->programs && shader->programs->len)
        return ((struct shader_program *)shader->programs->pdata[0])->api;
    for (guint i = 0; i < capture->streams->len; i++)
        if (((struct stream *)capture->streams->pdata[i])->process.api == CAP_API_GL)
            return CAP_API_GL;
    return CAP_API_GLES;
}

static void add_shader(struct bench_report *report, const struct shader *shader)
{
    struct bench_row row = {.shader = shader, .api = api_for(report->capture, shader)};
    g_array_append_val(report->rows, row);
    row.shader = NULL;
    if (!bench_baseline(report, row.api))
        g_array_append_val(report->baselines, row);
}

/* All fragment shaders, if there are no names. False after a complaint. */
static bool select_shaders(struct bench_report *report, char **names, int count)
{
    g_autoptr(GHashTable) named = g_hash_table_new(NULL, NULL);
    for (int i = 0; i < count; i++) {
        struct shader *shader = shaders_find(report->capture, names[i]);
        if (shader && shader->facts.stage != CAP_STAGE_FRAGMENT)
            complain("'%s' is a %s shader; only fragment shaders can be timed", names[i],
                     cap_stage_name(shader->facts.stage));
        if (!shader || shader->facts.stage != CAP_STAGE_FRAGMENT)
            return false;
        g_hash_table_add(named, shader);
    }
    for (guint i = 0; i < report->capture->catalog.shaders->len; i++) {
        const struct shader *shader = report->capture->catalog.shaders->pdata[i];
        if (count ? g_hash_table_contains(named, shader)
                  : shader->facts.stage == CAP_STAGE_FRAGMENT)
            add_shader(report, shader);
    }
    return true;
}

static void measure_row(void *context, size_t job, GByteArray *reply)
{
    const struct batch *batch = context;
    const struct bench_row *row = batch->rows->pdata[job];
    struct bench_settings settings = batch->report->settings;
    uint32_t settled = bench_baseline(batch->report, row->api)->size;
    settings.size = settled ? settled : settings.size;
    struct bench_result result = bench_measure(&settings, row->api, row->shader);
    g_byte_array_append(reply, (guint8 *)&result, sizeof result);
}

static void keep_result(void *context, size_t job, const struct pool_result *answer)
{
    struct bench_row *row = ((struct batch *)context)->rows->pdata[job];
    if (answer->failure)
        g_snprintf(row->result.failure, sizeof row->result.failure, "it %s", answer->failure);
    else
        memcpy(&row->result, answer->reply, MIN(answer->size, sizeof row->result));
}

/* One at a time, as they would disturb each other. */
static void measure_rows(const struct bench_report *report, GPtrArray *rows, const char *title,
                         int seconds)
{
    pool_run(&(struct pool_jobs){.title = title,
                                 .count = rows->len,
                                 .processes = 1,
                                 .seconds = (unsigned)seconds,
                                 .process_per_job = true,
                                 .run = measure_row,
                                 .done = keep_result,
                                 .context = &(struct batch){report, rows}});
}

static void measure_baseline(struct bench_report *report, struct bench_row *row, int seconds)
{
    g_autoptr(GPtrArray) rows = g_ptr_array_new();
    g_ptr_array_add(rows, row);
    measure_rows(report, rows, NULL, seconds);
    struct bench_result *result = &row->result;
    double draw_ns = result->times[BENCH_COHERENT].median * result->size * result->size;
    if (!*result->failure && !result->software && !report->settings.size &&
        draw_ns < shortest_draw_ns) {
        result->size = LARGER_SIZE;
        measure_rows(report, rows, NULL, seconds);
    }
}

static int compare_slowest_first(const void *left, const void *right)
{
    const struct bench_result *a = &((const struct bench_row *)left)->result,
                              *b = &((const struct bench_row *)right)->result;
    double first = *a->failure ? 0 : a->times[BENCH_COHERENT].median,
           second = *b->failure ? 0 : b->times[BENCH_COHERENT].median;
    return (first < second) - (first > second);
}

static void measure_all(struct bench_report *report, int seconds)
{
    /* The user's limit is for the app's shaders. */
    for (guint i = 0; i < report->baselines->len; i++)
        measure_baseline(report, &g_array_index(report->baselines, struct bench_row, i),
                         MAX(seconds, BENCH_DEFAULT_SECONDS));

    g_autoptr(GPtrArray) rows = g_ptr_array_new();
    for (guint i = 0; i < report->rows->len; i++) {
        struct bench_row *row = &g_array_index(report->rows, struct bench_row, i);
        const char *failure = bench_baseline(report, row->api)->failure;
        if (*failure)
            g_snprintf(row->result.failure, sizeof row->result.failure, "nothing runs on %s: %s",
                       cap_api_name(row->api), failure);
        else
            g_ptr_array_add(rows, row);
    }
    measure_rows(report, rows, "Timing shaders", seconds);
    g_array_sort(report->rows, compare_slowest_first);
}

/* Returns the exit status. */
static int complain_of_gaps(const struct bench_report *report)
{
    uint64_t used = 0;
    bool any_timed = false;
    for (guint i = 0; i < report->rows->len; i++) {
        const struct bench_result *result =
            &g_array_index(report->rows, struct bench_row, i).result;
        used |= result->uniforms_used;
        any_timed |= !*result->failure;
    }
    fflush(stdout);
    if (report->rows->len && !any_timed)
        return complain(
            "no shader could be timed; 'tilemeter doctor' checks this machine's drivers");
    int status = 0;
    for (unsigned i = 0; i < report->settings.uniform_count; i++)
        if (!(used >> i & 1))
            status = complain("no shader that was timed uses a uniform '%s'",
                              report->settings.uniforms[i].name);
    return status;
}

static int bench_capture(const struct capture *capture, const struct bench_options *options,
                         char **names, int count)
{
    g_autoptr(GArray) baselines = g_array_new(FALSE, FALSE, sizeof(struct bench_row));
    g_autoptr(GArray) rows = g_array_new(FALSE, FALSE, sizeof(struct bench_row));
    struct bench_report report = {capture, options->settings, baselines, rows};
    if (!select_shaders(&report, names, count))
        return EXIT_BAD_INPUT;
    measure_all(&report, options->seconds);
    if (options->json)
        bench_print_json(&report);
    else
        bench_print_table(&report);
    return complain_of_gaps(&report);
}

int shaders_bench(int argc, char **argv)
{
    struct bench_options options;
    struct capture *capture =
        bench_options_parse(&options, &argc, &argv) ? shaders_load(argv[1], options.run) : NULL;
    int status = EXIT_BAD_INPUT;
    if (capture) {
        status = bench_capture(capture, &options, argv + 2, argc - 2);
        capture_free(capture);
    }
    bench_options_clear(&options);
    return status;
}
