#include "tools/shaders/commands.h"
#include "tools/shaders/comparison.h"
#include "tools/shaders/compile.h"
#include "tools/shaders/compiler.h"
#include "tools/shaders/store.h"
#include "tools/text_file.h"

#include <string.h>

struct operand {
    const char *path;
    char *run; /* NULL for a file */
    struct statistics *statistics;
};

static struct statistics *read_file(const char *path)
{
    size_t size;
    g_autofree char *text = text_file_read(path, &size);
    if (!text)
        return NULL;
    return text[strspn(text, " \t\r\n")] == '{' ? statistics_from_json(text, size, path)
                                                : statistics_from_log(text, size, path);
}

/* Reads a file, or settles which run of a directory is meant. `age` counts back from the newest. */
static bool open_operand(struct operand *operand, const char *run, guint age)
{
    if (!g_file_test(operand->path, G_FILE_TEST_IS_DIR))
        return (operand->statistics = read_file(operand->path)) != NULL;
    g_autoptr(GPtrArray) runs = capture_runs(operand->path);
    if (run && !g_ptr_array_find_with_equal_func(runs, run, g_str_equal, NULL))
        complain("%s has no run '%s'", operand->path, run);
    else if (!run && age >= runs->len)
        complain("%s holds %s", operand->path,
                 runs->len ? "only one run; give two directories" : "no capture");
    else
        operand->run = g_strdup(run ? run : runs->pdata[age]);
    return operand->run;
}

static bool has_figures_of(const struct operand *operand, const char *compiler)
{
    return operand->run ? store_has(operand->path, operand->run, compiler)
                        : g_strcmp0(operand->statistics->compiler, compiler) == 0;
}

/* The one whose figures most operands have; NULL if none has any. */
static const char *compiler_in_use(const struct operand operands[2])
{
    const char *best = NULL;
    int most = 0;
    for (const struct compiler *const *each = compilers; *each; each++) {
        int count = 0;
        for (int i = 0; i < 2; i++) /* a file cannot be compiled again, so it outweighs a capture */
            count += has_figures_of(&operands[i], (*each)->name) * (operands[i].run ? 1 : 2);
        if (count > most) {
            most = count;
            best = (*each)->name;
        }
    }
    return best;
}

static char *target_of(const struct statistics *statistics)
{
    for (const struct compiler *const *each = compilers; *each; each++)
        if (statistics->target && g_strcmp0(statistics->compiler, (*each)->name) == 0)
            return (*each)->target_in(statistics->target);
    return NULL;
}

/* Unless the user says otherwise, as `other` (which may be NULL) was compiled: figures for two GPUs
 * would show every shader as changed. */
static bool compile(struct operand *operand, const struct statistics *other,
                    struct compile_options options)
{
    if (other && !options.compiler)
        options.compiler = other->compiler;
    bool is_alike = other && g_strcmp0(other->compiler, options.compiler) == 0;
    g_autofree char *target = is_alike && !options.target ? target_of(other) : NULL;
    if (target)
        options.target = target;
    struct capture *capture = shaders_load(operand->path, operand->run);
    operand->statistics = capture ? compile_capture(capture, &options) : NULL;
    g_clear_pointer(&capture, capture_free);
    return operand->statistics;
}

static bool is_log(const struct operand *operand)
{
    return operand->statistics && !operand->statistics->compiler;
}

static bool load_both(struct operand operands[2], struct compile_options options)
{
    if (is_log(&operands[0]) != is_log(&operands[1])) {
        complain("a log of shader-db's can only be compared with another");
        return false;
    }
    if (!options.compiler)
        options.compiler = compiler_in_use(operands);
    for (int i = 0; i < 2; i++)
        if (!operands[i].statistics && options.compiler && !options.target)
            operands[i].statistics =
                store_load(operands[i].path, operands[i].run, options.compiler);
    for (int i = 0; i < 2; i++) {
        if (!operands[i].statistics && !compile(&operands[i], operands[1 - i].statistics, options))
            return false;
        guint all = operands[i].statistics->shaders->len;
        guint failed = all - statistics_count_compiled(operands[i].statistics);
        if (failed || !all)
            complain(
                "%u of %u shaders in %s have no statistics; 'tilemeter shaders stats' says why",
                failed, all, operands[i].path);
        if (failed == all)
            return false;
    }
    const char *before = operands[0].statistics->target, *after = operands[1].statistics->target;
    if (g_strcmp0(before, after) != 0)
        complain(
            "note that this compares two compilers: %s and %s; --target compiles captures anew",
            before, after);
    return true;
}

static int compare(const struct operand operands[2], struct comparison_options options, bool json)
{
    struct comparison *comparison =
        comparison_new(operands[0].statistics, operands[1].statistics, options);
    if (!comparison)
        return EXIT_BAD_INPUT;
    if (comparison->pairing.pairs->len == 0)
        complain("no shader is in both, so every total is empty");
    (json ? comparison_print_json : comparison_print_text)(comparison);
    comparison_free(comparison);
    return 0;
}

int shaders_compare(int argc, char **argv)
{
    gboolean json = FALSE, summary_only = FALSE, changes_only = FALSE, ignore_loops = FALSE;
    g_autofree char *names = NULL, *stage = NULL, *compiler = NULL, *target = NULL;
    g_autofree char *before_run = NULL, *after_run = NULL;
    const GOptionEntry entries[] = {
        {"json", 0, 0, G_OPTION_ARG_NONE, &json, "print JSON", NULL},
        {"summary-only", 's', 0, G_OPTION_ARG_NONE, &summary_only, "leave out single shaders",
         NULL},
        {"changes-only", 'c', 0, G_OPTION_ARG_NONE, &changes_only,
         "leave out statistics that did not change", NULL},
        {"measurements", 'm', 0, G_OPTION_ARG_FILENAME, &names, "compare only these statistics",
         "A,B"},
        {"stage", 'S', 0, G_OPTION_ARG_FILENAME, &stage, "compare only this stage", "STAGE"},
        {"ignore-loops", 0, 0, G_OPTION_ARG_NONE, &ignore_loops,
         "also count shaders whose number of loops changed", NULL},
        COMPILER_OPTIONS(compiler, target),
        {"before-run", 0, 0, G_OPTION_ARG_FILENAME, &before_run, "take this run from BEFORE", "ID"},
        {"after-run", 0, 0, G_OPTION_ARG_FILENAME, &after_run, "take this run from AFTER", "ID"},
        {0},
    };
    const struct usage usage = {
        .command = "shaders compare",
        .operands = "BEFORE [AFTER]",
        .summary = "Tells which shaders a change helped or hurt. Each side is a capture directory, "
                   "JSON from\n'shaders stats', or a log of shader-db's. Given one directory, it "
                   "compares the two newest runs.",
        .examples = "  tilemeter shaders compare before after\n"
                    "  tilemeter shaders compare before.json after.json --json\n"
                    "  tilemeter shaders compare old.log new.log -s -m instructions,cycles\n",
        .options = entries,
    };
    if (!parse_options(&usage, &argc, &argv))
        return EXIT_BAD_INPUT;
    if (argc != 3 && (argc != 2 || !g_file_test(argv[1], G_FILE_TEST_IS_DIR)))
        return complain("give two captures or files, or one directory that holds two runs; see "
                        "'tilemeter shaders compare --help'");
    if (argc == 2 && after_run && !before_run)
        return complain("in one directory, --after-run needs --before-run");

    const struct compile_options compiling = {compiler, target, 0, DEFAULT_COMPILE_SECONDS};
    g_auto(GStrv) chosen = names && *names ? g_strsplit(names, ",", 0) : NULL;
    struct operand operands[2] = {{.path = argv[1]}, {.path = argv[argc - 1]}};
    int status = EXIT_BAD_INPUT;
    if (compile_options_check(&compiling) && open_operand(&operands[0], before_run, argc == 2) &&
        open_operand(&operands[1], after_run, 0) && load_both(operands, compiling))
        status = compare(
            operands,
            (struct comparison_options){chosen, stage, ignore_loops, summary_only, changes_only},
            json);
    for (int i = 0; i < 2; i++) {
        statistics_free(operands[i].statistics);
        g_free(operands[i].run);
    }
    return status;
}
