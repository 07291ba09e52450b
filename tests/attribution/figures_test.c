/* Counters in reports, findings and diffs. */
#include "capture/counters/mali_counters.h"
#include "tests/attribution/world.h"
#include "tests/cli/browser.h"

#include <inttypes.h>

static const struct cap_counter_set statistics = {CAP_STATISTICS_SOURCE, CAP_METHOD_QUERY,
                                                  CAP_STAT_COUNT, cap_statistics, NULL};
static const struct cap_counter_set mali = {CAP_MALI_SOURCE, CAP_METHOD_ISOLATED,
                                            CAP_MALI_COUNTER_COUNT, cap_mali_counters, NULL};

#define STATISTICS(vertices, fragments)                                      \
    .given = (const double[])                                                \
    {                                                                        \
        vertices, (vertices) / 3.0, vertices, (vertices) / 6.0, fragments, 0 \
    }

#define MALI(stalls, ...)                                                                        \
    .given = (const double[CAP_MALI_COUNTER_COUNT])                                              \
    {                                                                                            \
        [CAP_MALI_GPU_ACTIVE_CYCLES] = 1000, [CAP_MALI_EXTERNAL_BUS_CYCLES] = 2000,              \
        [CAP_MALI_CORE_ACTIVE_CYCLES] = 4000, [CAP_MALI_EXTERNAL_WRITE_STALL_CYCLES] = (stalls), \
        __VA_ARGS__                                                                              \
    }

static struct text capture_of(struct world world)
{
    world.frames = 4;
    struct text directory = world_capture(&world);
    world_finish(&world, NULL);
    return directory;
}

static struct text counted_game(double fragments)
{
    return capture_of((struct world){
        ACTORS({"sky", 0, MS, STATISTICS(6, 10000)},
               {"crowd", MS, MS, .is_indirect = true, STATISTICS(600000, fragments)},
               {"busy", 2 * MS, MS, .is_indirect = true, .why = CAP_UNCOUNTED_APP_QUERY}),
        .set = &statistics});
}

static void statistics_give_overdraw_and_fill_in_indirect_draws(void **state)
{
    (void)state;
    struct text directory = counted_game(35000);
    json_t *report = tool_report(directory.chars, NULL);
    const json_t *stream = only_stream(report), *crowd = pass_labelled(stream, "crowd");
    assert_integer(member(crowd, "counters"), "vertices", 600000);
    assert_near(counter_in(stream, "crowd", "overdraw"), 35000.0 / (100 * 100), 1e-12);
    assert_near(counter_in(stream, "crowd", "pixels_per_triangle"), 35000.0 / 100000, 1e-12);
    assert_string(member(crowd, "counter_methods"), "overdraw", "query");
    assert_integer(crowd, "vertices", 600000);
    assert_integer(element(crowd, "shader_work", 0), "vertices", 600000);
    expect_rule_in(stream, "vertex-count", "crowd");

    const json_t *busy = pass_labelled(stream, "busy");
    assert_json_null(busy, "vertices");
    assert_json_null(member(busy, "counters"), "vertices");
    assert_contains(string_of(member(busy, "unknown"), "counters"), "app's own queries");
    json_decref(report);

    json_t *totals = TILEMETER_JSON(0, "counters", directory.chars);
    assert_true(counter_in(totals, "crowd", "fragment_invocations") == 4 * 35000);
    json_decref(totals);
    scratch_remove(directory.chars);
}

static void tables_rank_explain_and_name_shaders(void **state)
{
    (void)state;
    struct text directory = counted_game(35000);
    struct process process = TILEMETER(0, "report", directory.chars, "--rank", "overdraw");
    require(g_regex_match_simple(
        "overdraw .*: Runs of fragment shaders for each pixel.*\n.*\n"
        ".* crowd \\(.* 100x100 RGBA8\\) +4 +3.5 +query +00000000.frag 00000000.vert\n"
        ".* sky \\(.*\\) +4 +1 ",
        process.out, 0, 0));
    process_free(&process);
    assert_prints(TILEMETER(0, "report", directory.chars),
                  "lack counters: one of the app's own queries");
    assert_prints(TILEMETER(0, "report", directory.chars, "--csv"),
                  "\"counter:overdraw\",\"method:overdraw\"");
    assert_prints(TILEMETER(0, "report", directory.chars, "--csv"), ",3.5,query,0.35,query\n");
    assert_prints(TILEMETER(0, "counters", directory.chars, "--csv"),
                  "\"vertices\",600000,query,1,600000,3,");
    assert_complains(TILEMETER(2, "counters", directory.chars, "--rank", "overdrawn"),
                     "it has vertices, ");
    scratch_remove(directory.chars);
}

static void a_note_names_the_source_that_is_missing(void **state)
{
    (void)state;
    const struct cap_counter_set refused = {"some_source", CAP_METHOD_QUERY,
                                            .problem = "the driver does not offer it"};
    struct text directory =
        capture_of((struct world){ACTORS({"sky", 0, MS, .size = 100}), .set = &refused});
    assert_prints(TILEMETER(0, "report", directory.chars),
                  "counters are missing (some_source): the driver does not offer it");
    scratch_remove(directory.chars);
}

static void a_diff_has_the_change_in_each_counter(void **state)
{
    (void)state;
    struct text before = counted_game(35000), after = counted_game(20000);
    json_t *diff = TILEMETER_JSON(0, "diff", before.chars, after.chars);
    const json_t *stream = element(diff, "streams", 0);
    assert_integer(member(member(stream, "counters"), "fragment_invocations"), "delta",
                   20000 - 35000);
    double overdraw = 0;
    for (size_t i = 0; i < 3; i++)
        overdraw += json_number_value(
            member(member(member(element(stream, "passes", i), "delta"), "counters"), "overdraw"));
    assert_near(overdraw, 2 - 3.5, 1e-12);
    json_decref(diff);
    struct process process = TILEMETER(0, "diff", before.chars, after.chars);
    require(g_regex_match_simple(
        "fragment_invocations +45000 +30000 +-33.3% .* crowd +35000 +20000 +query", process.out, 0,
        0));
    process_free(&process);
    scratch_remove(before.chars);
    scratch_remove(after.chars);
}

static struct text mali_game(void)
{
    return capture_of((struct world){
        ACTORS(
            {"fine", 0, MS, .has_depth = true,
             MALI(100, [CAP_MALI_INPUT_PRIMITIVES] = 9000, [CAP_MALI_VISIBLE_PRIMITIVES] = 4500,
                  [CAP_MALI_DEPTH_QUADS] = 100, [CAP_MALI_LATE_DEPTH_TESTED_QUADS] = 3,
                  [CAP_MALI_TEXTURE_CYCLES] = 2000)},
            {"msaa", MS, MS, .size = 1000, .samples = 4,
             MALI(800, [CAP_MALI_TILE_WRITE_BYTES] = 16e6, [CAP_MALI_EXTERNAL_WRITE_BYTES] = 12e6,
                  [CAP_MALI_EXTERNAL_READ_BYTES] = 3e6)},
            {"crowd", 2 * MS, MS,
             MALI(1200, [CAP_MALI_TILE_WRITE_BYTES] = 40000,
                  [CAP_MALI_LOAD_STORE_WRITE_BYTES] = 97e6, [CAP_MALI_EXTERNAL_WRITE_BYTES] = 90e6,
                  [CAP_MALI_INPUT_PRIMITIVES] = 100000, [CAP_MALI_VISIBLE_PRIMITIVES] = 16000,
                  [CAP_MALI_SAMPLE_CULLED_PRIMITIVES] = 24000)},
            {"grass", 3 * MS, MS, .has_depth = true,
             MALI(400, [CAP_MALI_DEPTH_QUADS] = 1000, [CAP_MALI_LATE_DEPTH_TESTED_QUADS] = 900,
                  [CAP_MALI_LATE_DEPTH_KILLED_QUADS] = 300, [CAP_MALI_ARITHMETIC_CYCLES] = 3240,
                  [CAP_MALI_TEXTURE_CYCLES] = 3000, [CAP_MALI_INPUT_PRIMITIVES] = 10)}),
        .set = &mali});
}

static void expect_says(const json_t *stream, const char *rule, const char *pass, const char *part)
{
    assert_contains(string_of(finding_in(stream, rule, pass), "message"), part);
}

static void vertex_outputs_are_not_blamed_where_there_are_too_few(void **state)
{
    (void)state;
    struct text directory =
        capture_of((struct world){ACTORS({"empty", 0, MS, .draws_nothing = true,
                                          MALI(1200, [CAP_MALI_LOAD_STORE_WRITE_BYTES] = 9e6)}),
                                  .set = &mali});
    json_t *report = tool_report(directory.chars, NULL);
    expect_says(only_stream(report), "write-stalls", "empty", "9.00 MB of other writes");
    json_decref(report);
    scratch_remove(directory.chars);
}

static void rules_name_the_pass_and_the_cause(void **state)
{
    (void)state;
    struct text directory = mali_game();
    json_t *report = tool_report(directory.chars, NULL);
    const json_t *stream = only_stream(report);
    expect_rule_in(stream, "write-stalls", "crowd, msaa, grass");
    expect_says(stream, "write-stalls", "crowd",
                "60% of the time. The likely cause is vertex outputs");
    expect_says(stream, "write-stalls", "msaa", "16.00 MB of MSAA writeback");
    expect_says(stream, "write-stalls", "grass", "stores 0.04 MB faster");
    expect_says(stream, "write-stalls", "grass", "Method: isolated");
    expect_rule_in(stream, "few-visible-primitives", "crowd");
    expect_says(stream, "few-visible-primitives", "crowd", "Only 16%");
    expect_says(stream, "few-visible-primitives", "crowd", "60% are too small");
    expect_rule_in(stream, "late-depth-rate", "grass");
    expect_says(stream, "late-depth-rate", "grass",
                "90% are tested for depth only after shading, and 30%");
    expect_rule_in(stream, "busiest-pipeline", "grass");
    expect_says(stream, "busiest-pipeline", "grass", "arithmetic pipeline 81%");

    const json_t *measured = member(pass_labelled(stream, "msaa"), "measured");
    assert_integer(measured, "modelled_write_bytes", 1000 * 1000 * 4 * 4);
    assert_integer(measured, "unexplained_write_bytes", 12000000 - 16000000);
    assert_integer(measured, "unexplained_read_bytes", 3000000);
    json_decref(report);
    struct process process = TILEMETER(0, "report", directory.chars);
    require(g_regex_match_simple("msaa \\(.*\\) +3.00 +0 +3.00 +12.00 +16.00 +-4.00 +isolated",
                                 process.out, 0, 0));
    process_free(&process);
    scratch_remove(directory.chars);
}

static void rules_also_read_imported_counters(void **state)
{
    (void)state;
    struct text directory = capture_of((struct world){
        ACTORS({"calm", 0, 8 * MS, .draws = 1}, {"stalled", 8 * MS, 8 * MS, .draws = 2000})});
    GString *table = g_string_new(
        "time_ns,Mali External Bus Stall Cycles:Write stall,Mali GPU Cycles:GPU active,"
        "Mali Shader Core Writes:Tile unit write beats,Load/store unit write beats to L2 memory "
        "system,"
        "Texture unit utilization,Visible primitive percentage\n");
    for (int bin = 0; bin < 4 * 16; bin++)
        g_string_append_printf(table, "%" PRId64 ",%s\n", START_NS + (bin + 1) * MS,
                               bin % 16 < 8 ? "10,1000,5,5,20,0" : "2000,1000,1000,62500,95,12");
    struct text path = put_table(directory.chars, "arm.csv", table);
    assert_prints(TILEMETER(0, "counters", directory.chars, "--import", path.chars),
                  "write_stalls_per_cycle");
    json_t *report = tool_report(directory.chars, NULL);
    const json_t *stream = only_stream(report);
    expect_rule_in(stream, "write-stalls", "stalled");
    expect_says(stream, "write-stalls", "stalled",
                "200% of the time, summed over all cache slices");
    expect_says(stream, "write-stalls", "stalled", "shaders write 8.00 MB"); /* 8 x 62500 x 16 */
    expect_rule_in(stream, "busiest-pipeline", "stalled");
    expect_rule_in(stream, "few-visible-primitives", "stalled");
    json_decref(report);
    scratch_remove(directory.chars);
}

static void the_page_ranks_by_any_counter(void **state)
{
    struct text directory = mali_game(), page = text_format("%s/report.html", directory.chars);
    assert_prints(TILEMETER(0, "report", directory.chars, "--html", page.chars), "");
    browser_start(state);
    browser_open(page.chars, "light");
    assert_contains(browser_text("#counters tr.row").chars, "crowd");
    assert_contains(browser_text("#counters tr.row").chars, "60.0%isolated00000000.vert");
    assert_contains(browser_text("#counters h3 ~ * tbody").chars, "12.0016.00\u22124.00");
    browser_evaluate(
        "(choice => {choice.value = 'late_depth_kill_rate';"
        "choice.dispatchEvent(new Event('change'))})(document.querySelector('#counters select'))");
    assert_contains(browser_text("#counters tr.row").chars, "grass");
    browser_click("#counters tr.row td.name > button");
    assert_contains(
        browser_evaluate(
            "[...document.querySelectorAll('#counters tr:not(.row)')]"
            ".map(row => row.textContent).find(text => text.startsWith('arithmetic_u'))")
            .chars,
        "arithmetic_utilization81.0%isolatedHow busy");
    browser_stop(state);
    scratch_remove(directory.chars);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(statistics_give_overdraw_and_fill_in_indirect_draws),
        cmocka_unit_test(tables_rank_explain_and_name_shaders),
        cmocka_unit_test(a_note_names_the_source_that_is_missing),
        cmocka_unit_test(a_diff_has_the_change_in_each_counter),
        cmocka_unit_test(vertex_outputs_are_not_blamed_where_there_are_too_few),
        cmocka_unit_test(rules_name_the_pass_and_the_cause),
        cmocka_unit_test(rules_also_read_imported_counters),
        cmocka_unit_test(the_page_ranks_by_any_counter),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
