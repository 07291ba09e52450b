#include "tools/report/json.h"
#include "tools/report/table.h"
#include "tools/report/text.h"
#include "tools/shaders/commands.h"
#include "tools/shaders/compile.h"

#include <math.h>
#include <string.h>

enum { MOST_COLUMNS = 12 };

/* Those that any shader has are shown. JSON has the rest. */
static const struct column {
    const char *title, *figure;
} known_columns[] = {
    {"CYCLES", FIGURE_CYCLES},           {"ARITH", "arithmetic_cycles"},
    {"ARITH", "arith_total_cycles"},     {"FMA", "arith_fma_cycles"},
    {"CVT", "arith_cvt_cycles"},         {"SFU", "arith_sfu_cycles"},
    {"LD/ST", "load_store_cycles"},      {"VARY", "varying_cycles"},
    {"TEX", FIGURE_TEXTURE_CYCLES},      {"INSTRUCTIONS", FIGURE_INSTRUCTIONS},
    {"REGISTERS", FIGURE_REGISTERS},     {"SPILLS", FIGURE_SPILLS},
    {"SPILL BYTES", FIGURE_SPILL_BYTES}, {"WAVES", FIGURE_WAVES},
    {"FP16 %", FIGURE_FP16_PERCENT},
};

static bool any_has(const struct statistics *statistics, const char *figure)
{
    for (guint i = 0; i < statistics->shaders->len; i++)
        if (!isnan(figures_get(
                &((struct shader_statistics *)statistics->shaders->pdata[i])->figures, figure)))
            return true;
    return false;
}

/* A driver that knows few of our names gets columns for its own. */
static size_t choose_columns(const struct statistics *statistics,
                             struct column columns[MOST_COLUMNS])
{
    enum { ENOUGH = 5 };
    size_t count = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(known_columns) && count < MOST_COLUMNS; i++)
        if (any_has(statistics, known_columns[i].figure))
            columns[count++] = known_columns[i];
    for (guint s = 0; s < statistics->shaders->len && count < ENOUGH; s++) {
        const struct shader_statistics *shader = statistics->shaders->pdata[s];
        for (guint i = 0; i < shader->figures.count && count < ENOUGH; i++) {
            const char *name = g_quark_to_string(shader->figures.items[i].name);
            bool is_new = true;
            for (size_t c = 0; c < count; c++)
                is_new &= !g_str_equal(columns[c].figure, name);
            if (is_new)
                columns[count++] = (struct column){name, name};
        }
    }
    return count;
}

static char *remarks_on(const struct shader_statistics *shader)
{
    const struct figures *figures = &shader->figures;
    const char *remarks[4] = {0}, **next = remarks;
    if (figures_get(figures, FIGURE_LATE_DEPTH_TEST) > 0 ||
        figures_get(figures, FIGURE_LATE_DEPTH_UPDATE) > 0)
        *next++ = "late depth";
    if (shader->trilinear_share > 0)
        *next++ = "trilinear";
    if (figures_get(figures, FIGURE_UNBOUNDED_LOOP) > 0)
        *next++ = "loop counted once";
    return g_strjoinv(", ", (char **)remarks);
}

static void add_figure(struct table *table, const struct figures *figures, const char *name)
{
    double value = figures_get(figures, name);
    bool is_fractional = value != floor(value) || (figures->bound && strstr(name, FIGURE_CYCLES));
    if (isnan(value))
        table_cell(table, "%s", figures_has(figures, name) ? "?" : "");
    else
        table_cell(table, "%.*f", is_fractional ? 2 : 0, value);
}

static void print_figures(const struct statistics *statistics)
{
    struct column columns[MOST_COLUMNS];
    size_t count = choose_columns(statistics, columns);
    bool has_bounds = false;
    for (guint i = 0; i < statistics->shaders->len; i++)
        has_bounds |=
            ((struct shader_statistics *)statistics->shaders->pdata[i])->figures.bound != 0;
    g_autofree char *figures = g_strnfill(count, 'r');
    g_autofree char *alignment = g_strconcat("ll", figures, has_bounds ? "ll" : "l", NULL);
    struct table *table = table_new(alignment);
    table_cell(table, "HASH");
    table_cell(table, "STAGE");
    for (size_t c = 0; c < count; c++)
        table_take(table, g_strdelimit(g_ascii_strup(columns[c].title, -1), "_", ' '));
    if (has_bounds)
        table_cell(table, "BOUND BY");
    table_cell(table, "NOTES");
    for (guint i = 0; i < statistics->shaders->len; i++) {
        const struct shader_statistics *shader = statistics->shaders->pdata[i];
        if (shader->figures.count == 0)
            continue;
        table_cell(table, "%s", shader->name);
        table_cell(table, "%s", shader->stage);
        for (size_t c = 0; c < count; c++)
            add_figure(table, &shader->figures, columns[c].figure);
        if (has_bounds)
            table_cell(table, "%s",
                       shader->figures.bound ? g_quark_to_string(shader->figures.bound) : "");
        table_take(table, remarks_on(shader));
    }
    table_print(table, stdout);
}

static void print_table(const struct statistics *statistics)
{
    guint compiled = statistics_count_compiled(statistics), all = statistics->shaders->len;
    text_print_line(stdout, "%s: %u of %u shaders compiled; most work first.", statistics->target,
                    compiled, all);
    if (compiled) {
        putchar('\n');
        print_figures(statistics);
    }
    if (compiled < all)
        puts("\nWithout statistics:");
    for (guint i = 0; i < all; i++) {
        const struct shader_statistics *shader = statistics->shaders->pdata[i];
        if (shader->failure)
            text_print_line(stdout, "%s  %s  %s", shader->name, shader->stage, shader->failure);
    }
}

int shaders_stats(int argc, char **argv)
{
    gboolean json = FALSE;
    g_autofree char *run = NULL, *compiler = NULL, *target = NULL;
    int processes = 0, seconds = DEFAULT_COMPILE_SECONDS;
    const GOptionEntry entries[] = {
        {"json", 0, 0, G_OPTION_ARG_NONE, &json, "print JSON, with every figure", NULL},
        COMPILER_OPTIONS(compiler, target),
        {"jobs", 'j', 0, G_OPTION_ARG_INT, &processes, "compile N at a time (one on each core)",
         "N"},
        {"time-limit", 0, 0, G_OPTION_ARG_INT, &seconds,
         "give up on a shader after S seconds (120)", "S"},
        RUN_OPTION(run),
        {0},
    };
    const struct usage usage = {
        .command = "shaders stats",
        .operands = "DIR",
        .summary = "Compiles every shader, and shows its cycles or instructions, registers and "
                   "spills.\nThe capture keeps the result for 'report' and 'shaders compare'.",
        .examples = "  tilemeter shaders stats tilemeter-capture\n"
                    "  tilemeter shaders stats tilemeter-capture --target Mali-G78\n"
                    "  tilemeter shaders stats tilemeter-capture --compiler vulkan --json\n",
        .options = entries,
    };
    if (!parse_options(&usage, &argc, &argv))
        return EXIT_BAD_INPUT;
    const struct compile_options options = {compiler, target, processes, seconds};
    if (!compile_options_check(&options))
        return EXIT_BAD_INPUT;
    struct capture *capture = shaders_load(directory_operand(&usage, argc, argv), run);
    if (!capture)
        return EXIT_BAD_INPUT;
    g_autoptr(Statistics) statistics = compile_capture(capture, &options);
    capture_free(capture);
    if (!statistics)
        return EXIT_BAD_INPUT;

    guint all = statistics->shaders->len, failed = all - statistics_count_compiled(statistics);
    if (json)
        json_print(statistics_json(statistics));
    else
        print_table(statistics);
    if (failed && (json || failed == all))
        complain("%u of %u shaders have no statistics", failed, all);
    return failed && failed == all ? EXIT_BAD_INPUT : 0;
}
