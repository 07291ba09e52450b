/* Answers like Arm's Mali Offline Compiler, which cannot be installed for the tests. Unless a
 * comment in the shader asks for others, its figures are from a real report of version 7.2.0:
 *
 *     fma=N  texture=N  spills=N  fp16=N     these replace a figure
 *     late  loop                             a late depth test; no longest path
 *     total                                  arith_total in the place of arith_fma
 *     reject  crash  babble                  ways to fail
 */
#include <glib.h>
#include <jansson.h>
#include <signal.h>
#include <stdbool.h>
#include <string.h>

static const char *source;

static bool asks(const char *word)
{
    return strstr(source, word);
}

static double figure(const char *word, double otherwise)
{
    return asks(word) ? g_ascii_strtod(strstr(source, word) + strlen(word), NULL) : otherwise;
}

static json_t *cycles(double cvt)
{
    return json_pack("{s[ffffff] s[s]}", "cycle_count", figure("fma=", 1.40625), cvt, 0.8125, 0.0,
                     0.75, figure("texture=", 0.25), "bound_pipelines", "arith_fma");
}

static json_t *variant(const char *name, int registers)
{
    json_t *longest = asks("loop") ? json_pack("{s[nnnnnn] s[n]}", "cycle_count", "bound_pipelines")
                                   : cycles(0.078125);
    json_t *performance =
        json_pack("{s[ssssss] so so so}", "pipelines", asks("total") ? "arith_total" : "arith_fma",
                  "arith_cvt", "arith_sfu", "load_store", "varying", "texture",
                  "longest_path_cycles", longest, "shortest_path_cycles", cycles(0.046875),
                  "total_cycles", cycles(asks("loop") ? 0.5 : 0.078125));
    return json_pack("{ss so s[{ss si} {ss si} {ss sb} {ss si} {ss si}]}", "name", name,
                     "performance", performance, "properties", "name", "work_registers_used",
                     "value", registers, "name", "uniform_registers_used", "value", 18, "name",
                     "has_stack_spilling", "value", asks("spills="), "name", "stack_spill_bytes",
                     "value", (int)figure("spills=", 0), "name", "fp16_arithmetic", "value",
                     (int)figure("fp16=", 0));
}

static int refuse(const char *why)
{
    fprintf(stderr, "ERROR: %s\n", why);
    return 1;
}

static const char *option(char **arguments, const char *name)
{
    for (; *arguments; arguments++)
        if (g_str_equal(*arguments, name))
            return arguments[1];
    return NULL;
}

int main(int argc, char **argv)
{
    const char *path = argv[argc - 1], *core = option(argv, "--core");
    g_autofree char *contents = NULL;
    if (g_strcmp0(option(argv, "--format"), "json") != 0 ||
        !g_file_get_contents(path, &contents, NULL, NULL))
        return refuse("bad usage");
    if (core && !g_regex_match_simple("^(Mali|Immortalis)-G\\d+$", core, 0, 0))
        return refuse("no such core");
    bool is_spirv = strncmp(contents, "\x03\x02\x23\x07", 4) == 0;
    if (is_spirv != g_str_has_suffix(path, ".spv") ||
        is_spirv != (option(argv, "--vulkan") != NULL))
        return refuse("wrong API");
    source = contents;
    if (asks("reject") || asks("#version 330"))
        return refuse("0:1: it does not compile");
    if (asks("crash"))
        raise(SIGKILL);
    if (asks("babble"))
        return puts("Mali Offline Compiler") < 0;

    json_t *variants = strstr(path, ".vert")
                           ? json_pack("[oo]", variant("Position", 20), variant("Varying", 12))
                           : json_pack("[o]", variant("Main", 32));
    json_t *report = json_pack("{s{ss si} s{ss s[iii]} s[{ss s{ss} s[{ss sb} {ss sb}] so}]}",
                               "schema", "name", "performance", "version", 0, "producer", "name",
                               "Mali Offline Compiler", "version", 7, 2, 0, "shaders", "filename",
                               path, "hardware", "core", core ? core : "Mali-G78", "properties",
                               "name", "uses_late_zs_test", "value", asks("late"), "name",
                               "uses_late_zs_update", "value", false, "variants", variants);
    json_dumpf(report, stdout, JSON_INDENT(4));
    json_decref(report);
    return 0;
}
