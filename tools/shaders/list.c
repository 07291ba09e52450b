#include "tools/analysis/read_ahead.h"
#include "tools/report/json.h"
#include "tools/report/table.h"
#include "tools/report/text.h"
#include "tools/shaders/commands.h"

#include <inttypes.h>
#include <string.h>

/* Reading a shader takes milliseconds, and a large game has tens of thousands. */
enum { FEW_SHADERS = 2000, READ_OF_MANY = 250 };

#define NOT_READ "of over 2000 shaders only the first 250 are read, without --all"

static void read_code(const GPtrArray *shaders, bool all)
{
    read_shaders(shaders, all || shaders->len <= FEW_SHADERS ? shaders->len : READ_OF_MANY);
}

static const char *precision_name(unsigned precision)
{
    return precision == PRECISION_HIGH     ? "highp"
           : precision == PRECISION_MEDIUM ? "mediump"
                                           : "mixed";
}

static guint count_samplers(const struct reflection *code)
{
    guint count = 0;
    for (guint i = 0; i < code->resources->len; i++) {
        const struct resource *resource = &g_array_index(code->resources, struct resource, i);
        count += resource->used && resource->kind == RESOURCE_TEXTURE;
    }
    return count;
}

static bool has_time(const struct shader *shader)
{
    return shader->is_timed || shader->passes == 0;
}

/* Such as "24 mixed". The position is left out of the precision, as it cannot be lowered. */
static char *describe_interface(const struct reflection *code, bool outputs)
{
    unsigned precision = 0;
    for (guint i = 0; i < code->variables->len; i++) {
        const struct stage_variable *each =
            &g_array_index(code->variables, struct stage_variable, i);
        if (each->is_output == outputs && !g_str_equal(each->name, "gl_Position"))
            precision |= each->precision;
    }
    uint32_t bytes = outputs ? code->output_bytes : code->input_bytes;
    return g_strdup_printf("%u %-7s", bytes,
                           bytes ? precision_name(precision ? precision : PRECISION_HIGH) : "");
}

static void add_facts(struct table *table, const struct shader *shader)
{
    const struct reflection *code = shader->reflection;
    if (!code) {
        table_cell(table, "? %7s", "");
        table_cell(table, "? %7s", "");
        table_cell(table, "?");
        table_cell(table, "%s", shader->reflected ? shader->why_not_reflected : "");
        return;
    }
    table_take(table, describe_interface(code, false));
    table_take(table, describe_interface(code, true));
    table_cell(table, "%u", count_samplers(code));
    const char *notes[5] = {0}, **next = notes;
    if (code->discards)
        *next++ = "discard";
    if (code->writes_depth)
        *next++ = "writes depth";
    if (code->early_tests)
        *next++ = "early tests";
    if (shader->has_other_constants)
        *next++ = "several specializations";
    table_take(table, g_strjoinv(", ", (char **)notes));
}

static void add_work(struct table *table, const struct shader *shader)
{
    table_cell(table, "%" PRIu64, shader->passes);
    if (shader_is_graphics(shader)) {
        table_cell(table, "%" PRIu64, shader->draws);
        table_take(table,
                   shader->uncounted ? g_strdup("?") : g_strdup_printf("%" PRIu64, shader->items));
    } else {
        table_skip(table, 2);
    }
    const uint64_t times[] = {shader->pass_ns, shader->share_ns};
    for (size_t i = 0; i < G_N_ELEMENTS(times); i++)
        if (has_time(shader))
            table_cell(table, "%s%.2f", shader->is_partly_untimed ? ">" : "",
                       (double)times[i] / 1e6);
        else
            table_cell(table, "?");
}

static void list_as_table(const GPtrArray *shaders)
{
    struct table *table = table_new("llrrrrrrrrl");
    table_row(table, (const char *[]){"HASH", "STAGE", "PASSES", "DRAWS", "VERTICES", "PASS MS",
                                      "SHARE MS", "BYTES IN  ", "BYTES OUT ", "SAMPLERS", "NOTES"});
    bool any_uncounted = false, any_untimed = false, any_unread = false;
    for (guint i = 0; i < shaders->len; i++) {
        const struct shader *shader = shaders->pdata[i];
        table_take(table, text_hash(shader->facts.hash));
        table_cell(table, "%s", cap_stage_name(shader->facts.stage));
        add_work(table, shader);
        add_facts(table, shader);
        any_uncounted |= shader->uncounted && shader_is_graphics(shader);
        any_untimed |= shader->is_partly_untimed;
        any_unread |= !shader->reflected;
    }
    table_line(table, "\nTotals over the capture. SHARE splits the time of each pass by draws.");
    if (any_uncounted)
        table_line(table, "? vertices: only the GPU knows those of indirect and mesh draws.");
    if (any_untimed)
        table_line(table, "? or > time: passes were not timed; 'tilemeter report' says why.");
    if (any_unread)
        table_line(table, "? bytes and samplers: " NOT_READ ".");
    table_print(table, stdout);
}

static json_t *variables_json(const struct reflection *code, bool outputs)
{
    json_t *variables = json_array();
    for (guint i = 0; i < code->variables->len; i++) {
        const struct stage_variable *each =
            &g_array_index(code->variables, struct stage_variable, i);
        if (each->is_output == outputs)
            json_array_append_new(
                variables,
                json_pack("{so sI ss}", "name", json_text(*each->name ? each->name : NULL), "bytes",
                          (json_int_t)each->bytes, "precision", precision_name(each->precision)));
    }
    return variables;
}

static json_t *facts_json(const struct reflection *code)
{
    return json_pack("{so so sI sI sI sb sb sb}", "inputs", variables_json(code, false), "outputs",
                     variables_json(code, true), "input_bytes", (json_int_t)code->input_bytes,
                     "output_bytes", (json_int_t)code->output_bytes, "samplers",
                     (json_int_t)count_samplers(code), "discards", code->discards, "writes_depth",
                     code->writes_depth, "early_tests", code->early_tests);
}

static void list_as_json(const struct capture *capture)
{
    json_t *shaders = json_array();
    for (guint i = 0; i < capture->catalog.shaders->len; i++) {
        const struct shader *shader = capture->catalog.shaders->pdata[i];
        json_t *object = json_shader(capture, shader);
        json_object_set_new(object, "passes", json_figure(shader->passes, true));
        json_object_set_new(object, "draws", json_figure(shader->draws, true));
        json_object_set_new(object, shader_is_graphics(shader) ? "vertices" : "groups",
                            json_figure(shader->items, !shader->uncounted));
        json_object_set_new(object, "pass_ns", json_figure(shader->pass_ns, has_time(shader)));
        json_object_set_new(object, "share_ns", json_figure(shader->share_ns, has_time(shader)));
        json_object_set_new(object, "facts",
                            shader->reflection ? facts_json(shader->reflection) : json_null());
        if (!shader->reflection)
            json_object_set_new(
                object, "why_no_facts",
                json_string(shader->reflected ? shader->why_not_reflected : NOT_READ));
        json_array_append_new(shaders, object);
    }
    json_print(json_pack("{si so}", "version", 1, "shaders", shaders));
}

int shaders_list(int argc, char **argv)
{
    gboolean json = FALSE, all = FALSE;
    g_autofree char *run = NULL, *sort = NULL;
    const GOptionEntry entries[] = {
        {"json", 0, 0, G_OPTION_ARG_NONE, &json, "print JSON, with each input and output", NULL},
        {"sort", 0, 0, G_OPTION_ARG_FILENAME, &sort,
         "rank by time (the default), draws, vertices or passes", "WORK"},
        {"all", 0, 0, G_OPTION_ARG_NONE, &all,
         "read every shader's code, even if there are thousands", NULL},
        RUN_OPTION(run),
        {0},
    };
    const struct usage usage = {
        .command = "shaders list",
        .operands = "DIR",
        .summary = "Ranks every shader that the app created by the work done with it, and shows "
                   "what its code declares.",
        .examples = "  tilemeter shaders list tilemeter-capture\n"
                    "  tilemeter shaders list tilemeter-capture --sort vertices --json\n",
        .options = entries,
    };
    if (!parse_options(&usage, &argc, &argv))
        return EXIT_BAD_INPUT;
    static const char *const orders[RANK_COUNT] = {"time", "draws", "vertices", "passes"};
    enum rank rank = RANK_BY_TIME;
    while (sort && !g_str_equal(sort, orders[rank]))
        if (++rank == RANK_COUNT)
            return complain("--sort takes time, draws, vertices or passes, not '%s'", sort);
    struct capture *capture = shaders_load(directory_operand(&usage, argc, argv), run);
    if (!capture)
        return EXIT_BAD_INPUT;

    if (rank != RANK_BY_TIME)
        shaders_rank(capture, rank);
    read_code(capture->catalog.shaders, all);
    if (json)
        list_as_json(capture);
    else
        list_as_table(capture->catalog.shaders);
    capture_free(capture);
    return 0;
}
