/* `shaders stats` with the stand-in for malioc, and what reports make of the result. */
#include "tests/shaders/game.h"
#include "tests/support/findings.h"

#include <string.h>

#define assert_real(object, key, value) assert_member(object, key, json_real(value))

static json_t *figures_of(const json_t *document, const char *source)
{
    return member(shader_in(document, source), "statistics");
}

static json_t *stats_of(struct game game)
{
    struct text directory = game_capture(game);
    json_t *stats = TILEMETER_JSON(0, "shaders", "stats", directory.chars);
    scratch_remove(directory.chars);
    return stats;
}

static void each_pipeline_and_property_is_reported(void **state)
{
    (void)state;
    struct text directory = game_capture(
        (struct game){MATERIALS({PLAIN_VERTEX, FRAGMENT("late spills=48"), .pass = "scene"},
                                {PLAIN_VERTEX, FRAGMENT("loop"), .pass = NULL}),
                      .api = CAP_API_GLES});
    json_t *stats = TILEMETER_JSON(0, "shaders", "stats", directory.chars);
    assert_string(stats, "target", "Mali-G78, malioc 7.2.0");
    json_t *figures = figures_of(stats, FRAGMENT("late spills=48"));
    assert_string(shader_in(stats, FRAGMENT("late spills=48")), "bound", "arith_fma");
    assert_real(figures, "cycles", 1.40625);
    assert_real(figures, "arith_cvt_cycles", 0.078125);
    assert_real(figures, "varying_cycles", 0.75);
    assert_integer(figures, "registers", 32);
    assert_integer(figures, "uniform_registers", 18);
    assert_integer(figures, "spill_bytes", 48);
    assert_integer(figures, "late_depth_test", 1);
    assert_integer(figures, "unbounded_loop", 0);

    assert_real(figures_of(stats, PLAIN_VERTEX), "cycles", 1.40625 + 1.40625);
    assert_integer(figures_of(stats, PLAIN_VERTEX), "registers", 20);
    assert_real(figures_of(stats, FRAGMENT("loop")), "arith_cvt_cycles", 0.5);
    assert_integer(figures_of(stats, FRAGMENT("loop")), "unbounded_loop", 1);
    json_decref(stats);

    struct process table = TILEMETER(0, "shaders", "stats", directory.chars);
    assert_contains(table.out, "frag     1.41  1.41  0.08  0.81   0.00  0.75  0.25         32");
    assert_prints(table, "arith_fma  late depth\n");
    scratch_remove(directory.chars);
}

static void the_arithmetic_total_of_newer_versions_has_a_column(void **state)
{
    (void)state;
    struct text directory = game_capture(
        (struct game){MATERIALS({.fragment = FRAGMENT("total fma=3")}), .api = CAP_API_GLES});
    struct process table = TILEMETER(0, "shaders", "stats", directory.chars);
    assert_contains(table.out, "CYCLES  ARITH   CVT");
    assert_prints(table, "frag     3.00   3.00  0.08");
    scratch_remove(directory.chars);
}

static void trilinear_filtering_doubles_texture_cycles(void **state)
{
    (void)state;
    const char *all = FRAGMENT("texture=1.25 all"), *half = FRAGMENT("texture=1.25 half"),
               *none = FRAGMENT("texture=1.25 none");
    json_t *stats =
        stats_of((struct game){MATERIALS({PLAIN_VERTEX, all, .pass = "scene", .textures = "t"},
                                         {PLAIN_VERTEX, half, .pass = "scene", .textures = "tb"},
                                         {PLAIN_VERTEX, none, .pass = "scene", .textures = "b"}),
                               .api = CAP_API_GLES});
    assert_real(figures_of(stats, all), "texture_cycles", 1.25 * 2);
    assert_real(figures_of(stats, all), "cycles", 1.25 * 2);
    assert_string(shader_in(stats, all), "bound", "texture");
    assert_real(figures_of(stats, half), "texture_cycles", 1.25 * 1.5);
    assert_real(figures_of(stats, none), "texture_cycles", 1.25);
    assert_string(shader_in(stats, none), "bound", "arith_fma");
    assert_real(figures_of(stats, PLAIN_VERTEX), "texture_cycles", 0.25 + 0.25);
    json_decref(stats);
}

static void failures_are_reported_and_the_rest_go_on(void **state)
{
    (void)state;
    struct text directory = game_capture(
        (struct game){MATERIALS({.fragment = FRAGMENT("crash")}, {.fragment = FRAGMENT("reject")},
                                {.fragment = FRAGMENT("babble")}, {.fragment = FRAGMENT("changed")},
                                {.fragment = FRAGMENT("fine")}),
                      .api = CAP_API_GLES});
    file_write(
        text_format("%s/shaders/%s.frag", directory.chars, hash_of(FRAGMENT("changed")).chars)
            .chars,
        "x", 1);
    json_t *stats = TILEMETER_JSON(0, "shaders", "stats", directory.chars, "-j1");
    assert_contains(string_of(shader_in(stats, FRAGMENT("crash")), "error"), "malioc crashed");
    assert_contains(string_of(shader_in(stats, FRAGMENT("reject")), "error"),
                    "0:1: it does not compile");
    assert_contains(string_of(shader_in(stats, FRAGMENT("babble")), "error"), "gave no figures");
    assert_contains(string_of(shader_in(stats, FRAGMENT("changed")), "error"), "has changed");
    assert_json_null(shader_in(stats, FRAGMENT("crash")), "statistics");
    assert_integer(figures_of(stats, FRAGMENT("fine")), "registers", 32);
    json_decref(stats);
    struct process table = TILEMETER(0, "shaders", "stats", directory.chars);
    assert_contains(table.out, "1 of 5 shaders compiled");
    assert_prints(table,
                  text_format("%s  frag  malioc crashed", hash_of(FRAGMENT("crash")).chars).chars);
    scratch_remove(directory.chars);
}

static void spirv_and_desktop_glsl_reach_it_as_spirv(void **state)
{
    (void)state;
    const char *source = "#version 330\nout vec4 color;\nvoid main() { color = vec4(1); }\n";
    const enum cap_api apis[] = {CAP_API_VULKAN, CAP_API_GL};
    for (size_t i = 0; i < COUNT_OF(apis); i++) {
        json_t *stats = stats_of((struct game){MATERIALS({.fragment = source}), .api = apis[i]});
        assert_json_null(element(stats, "shaders", 0), "error");
        json_decref(stats);
    }
}

static void the_core_is_the_users_or_else_the_captured_one(void **state)
{
    (void)state;
    struct text directory =
        game_capture((struct game){MATERIALS({.fragment = FRAGMENT("")}), .api = CAP_API_GLES,
                                   .device = "Mali-G715-Immortalis MC11"});
    assert_prints(TILEMETER(0, "shaders", "stats", directory.chars), "Immortalis-G715, malioc");
    assert_prints(TILEMETER(0, "shaders", "stats", directory.chars, "--target", "Mali-G52"),
                  "Mali-G52, malioc");
    assert_complains(TILEMETER(2, "shaders", "stats", directory.chars, "--compiler", "malioc",
                               "--target", "G52"),
                     "no such core");
    assert_complains(TILEMETER(2, "shaders", "stats", directory.chars, "--compiler", "gcc"),
                     "malioc or vulkan");
    scratch_remove(directory.chars);
}

static void without_a_compiler_it_says_how_to_get_one(void **state)
{
    (void)state;
    struct text directory =
        game_capture((struct game){MATERIALS({.fragment = FRAGMENT("")}), .api = CAP_API_GLES});
    struct process process = process_run(
        (struct command){.arguments = STRINGS(TILEMETER_TOOL, "shaders", "stats", directory.chars),
                         .environment = STRINGS("PATH=/nonexistent", "VK_DRIVER_FILES=/nonexistent",
                                                "VK_ICD_FILENAMES=/nonexistent")});
    assert_status(&process, 2);
    assert_contains(process.err, "Arm Performance Studio");
    assert_complains(process, "mesa-vulkan-drivers");
    scratch_remove(directory.chars);
}

static void statistics_give_reports_two_findings(void **state)
{
    (void)state;
    struct text directory = game_capture((struct game){
        MATERIALS({PLAIN_VERTEX, FRAGMENT("spills=48 fp16=90"), .pass = "spilling"},
                  {PLAIN_VERTEX, FRAGMENT("fp16=10"), .pass = "highp"},
                  {PLAIN_VERTEX, FRAGMENT("fp16=25"), .pass = "mediump"},
                  {PLAIN_VERTEX, FRAGMENT("texture=1.40625"), .pass = "tied"},
                  {PLAIN_VERTEX, FRAGMENT("texture=1"), .pass = "trilinear", .textures = "t"},
                  {PLAIN_VERTEX, FRAGMENT("reject"), .pass = "failed"}),
        .api = CAP_API_GLES});
    json_t *report = tool_report(directory.chars, NULL);
    expect_rule_in(only_stream(report), "highp-arithmetic", "");
    json_decref(report);

    json_decref(TILEMETER_JSON(0, "shaders", "stats", directory.chars));
    report = tool_report(directory.chars, NULL);
    json_t *stream = only_stream(report);
    expect_rule_in(stream, "register-spills", "spilling");
    expect_rule_in(stream, "highp-arithmetic", "highp");
    assert_contains(string_of(finding_in(stream, "register-spills", "spilling"), "message"),
                    "48 bytes");
    assert_string(finding_in(stream, "highp-arithmetic", "highp"), "shader",
                  hash_of(FRAGMENT("fp16=10")).chars);
    assert_integer(figures_of(report, FRAGMENT("fp16=10")), "fp16_percent", 10);
    json_decref(report);

    file_write(text_format("%s/statistics/run.malioc.json", directory.chars).chars, "{\"ver", 5);
    struct process damaged = TILEMETER(0, "report", directory.chars);
    assert_contains(damaged.err, "run.malioc.json is not valid JSON");
    assert_prints(damaged, "spilling");
    scratch_remove(directory.chars);
}

static void a_drivers_spills_count_until_malioc_has_run(void **state)
{
    (void)state;
    struct text directory = game_capture(
        (struct game){MATERIALS({.fragment = FRAGMENT(""), .pass = "scene"}), .api = CAP_API_GLES});
    json_decref(TILEMETER_JSON(0, "shaders", "stats", directory.chars));
    json_t *kept = json_pack("{si ss ss s[{ss ss s{si}}]}", "version", 1, "compiler", "vulkan",
                             "target", "Paper GPU", "shaders", "hash", hash_of(FRAGMENT("")).chars,
                             "stage", "frag", "statistics", "spills", 3);
    assert_int_equal(
        json_dump_file(kept, text_format("%s/statistics/run.vulkan.json", directory.chars).chars,
                       0),
        0);
    json_decref(kept);
    json_t *report = tool_report(directory.chars, NULL);
    expect_rule_in(only_stream(report), "register-spills", "");
    json_decref(report);

    assert_int_equal(remove(text_format("%s/statistics/run.malioc.json", directory.chars).chars),
                     0);
    report = tool_report(directory.chars, NULL);
    assert_contains(
        string_of(finding_in(only_stream(report), "register-spills", "scene"), "message"),
        "spills 3 of them to memory for each thread (Paper GPU)");
    json_decref(report);
    scratch_remove(directory.chars);
}

int main(void)
{
    use_malioc_stand_in();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_pipeline_and_property_is_reported),
        cmocka_unit_test(the_arithmetic_total_of_newer_versions_has_a_column),
        cmocka_unit_test(trilinear_filtering_doubles_texture_cycles),
        cmocka_unit_test(failures_are_reported_and_the_rest_go_on),
        cmocka_unit_test(spirv_and_desktop_glsl_reach_it_as_spirv),
        cmocka_unit_test(the_core_is_the_users_or_else_the_captured_one),
        cmocka_unit_test(without_a_compiler_it_says_how_to_get_one),
        cmocka_unit_test(statistics_give_reports_two_findings),
        cmocka_unit_test(a_drivers_spills_count_until_malioc_has_run),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
