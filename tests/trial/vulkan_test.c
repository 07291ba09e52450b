/* `tilemeter try` on Vulkan: what it applies, what it leaves out, and how a wrong finding shows.
 *
 *     PROGRAM system|current     test on that driver stack
 *     PROGRAM draw SCENE [stray] be the app */
#include "tests/cli/cli.h"
#include "tests/support/display.h"
#include "tests/support/files.h"
#include "tests/trial/app.h"
#include "tests/vulkan/harness/stack.h"

#include <stdlib.h>
#include <string.h>

static const char *program;
static struct stack stack;

/* One scene: its capture, and its latest trial. */
static struct {
    const char *scene;
    struct text scratch, before, after;
    struct strings environment;
    struct process plain, process;
    struct display display;
    json_t *result;
} test;

#define APP(path)                                                \
    (struct command)                                             \
    {                                                            \
        .arguments = STRINGS(program, "draw", test.scene, path), \
        .environment = test.environment.items                    \
    }

static void capture(const char *scene, const char *const *options)
{
    test.scene = scene;
    test.scratch = scratch_create(scene);
    test.before = text_format("%s/before", test.scratch.chars);
    test.after = text_format("%s/after", test.scratch.chars);
    stack_environment(&stack, test.scratch.chars, false, &test.environment);
    strings_add_all(&test.environment,
                    STRINGS("LSAN_OPTIONS=detect_leaks=0", "VK_LOADER_DEBUG", REPEATABLE_LLVMPIPE));
    if (test.display.server.pid)
        strings_add(&test.environment, "%s", test.display.variable.chars);
    struct strings all = {0};
    strings_add_all(&all, STRINGS("--frame-on", "submit"));
    strings_add_all(&all, options);
    test.plain = tool_run(test.before.chars, all.items, APP(NULL));
    strings_free(&all);
    assert_success(&test.plain);
}

static void validate(void)
{
    strings_add(&test.environment, SCENE_LAYERS_VARIABLE "=" VALIDATION_LAYER);
}

/* `path` is "stray", or NULL. With --json, what the app prints is in standard error. */
static void try(const char *path, int status, const char *const *options)
{
    process_free(&test.process);
    json_decref(test.result);
    test.process = tool_try(test.before.chars, test.after.chars, options, APP(path));
    assert_status(&test.process, status);
    test.result = json_loads(test.process.out, 0, NULL);
    const struct process silent = {.out = (char[]){""}, .err = (char[]){""}};
    assert_no_new_messages(&(struct process){.out = test.process.err, .err = test.process.err},
                           &silent, NULL);
}

static int finish(void **state)
{
    (void)state;
    process_free(&test.plain);
    process_free(&test.process);
    json_decref(test.result);
    strings_free(&test.environment);
    if (test.display.server.pid)
        display_stop(&test.display);
    scratch_remove(test.scratch.chars);
    memset(&test, 0, sizeof(test));
    return 0;
}

static const json_t *fix_at(size_t index)
{
    return element(test.result, "fixes", index);
}

static void expect_poison(const char *scene, int status, uint64_t probes, size_t fixes)
{
    capture(scene, NULL);
    validate();
    try("stray", status, STRINGS("--json", "--poison"));
    if (strstr(test.process.err, "wrong poison"))
        fail_test("%s", strstr(test.process.err, "wrong poison"));
    assert_int_equal(scene_told(test.process.err, "probed"), 3 * probes);
    assert_length(test.result, "fixes", fixes);
}

static void poison_fills_exactly_what_stores_drop(void **state)
{
    (void)state;
    expect_poison("dropped_stores", 1, 14, 14);
}

static void poison_fills_exactly_what_loads_drop(void **state)
{
    (void)state;
    expect_poison("dropped_loads", 0, 4, 4);
}

static void poison_reaches_a_read_only_layout(void **state)
{
    (void)state;
    expect_poison("read_only", 1, 1, 1);
}

static void poison_keeps_separate_layouts(void **state)
{
    (void)state;
    expect_poison("separate_layouts", 1, 2 * 4, 4);
}

static void add_witness(void)
{
    strings_add_all(&test.environment,
                    STRINGS("VK_ADD_LAYER_PATH=" TEST_LAYERS,
                            SCENE_LAYERS_VARIABLE "=VK_LAYER_TILEMETER_witness"));
}

static void expect_driver_got(const char *operations, size_t passes)
{
    struct text line = text_format("driver gets %s\n", operations);
    size_t count = 0;
    for (const char *at = test.process.err; (at = strstr(at, line.chars)); at++)
        count++;
    assert_int_equal(count, passes);
}

static void the_driver_gets_the_changed_operations(void **state)
{
    (void)state;
    capture("operations", NULL);
    add_witness();
    try(NULL, 0, STRINGS("--json"));
    expect_driver_got("-/store clear/- clear/store", 2 * PASS_APIS);
    try(NULL, 0, STRINGS("--json", "--only", "dead-store"));
    expect_driver_got("load/store clear/- clear/store", 2 * PASS_APIS);
}

static void a_resolve_that_cannot_be_halved_stays(void **state)
{
    (void)state;
    capture("half_dead_resolve", NULL);
    add_witness();
    try(NULL, 0, STRINGS("--json"));
    assert_string(fix_at(0), "status", "left out");
    assert_contains(string_of(fix_at(0), "reason"), "resolves depth and stencil only together");
    expect_driver_got("clear/-/resolve clear/-/resolve", 2);
}

static void a_late_read_ends_that_fix_only(void **state)
{
    (void)state;
    capture("late_read", NULL);
    validate();
    try("stray", 1, STRINGS("--json"));
    assert_contains(test.process.err, "the trial is invalid: in frame 2, ");
    assert_boolean(test.result, "valid", false);
    assert_string(fix_at(0), "status", "invalid");
    assert_integer(fix_at(0), "bytes_per_frame", PIXELS * 4);
    assert_integer(fix_at(0), "executions", STRAYING_FRAME + 1);
    assert_string(fix_at(1), "status", "applied");
    assert_integer(fix_at(1), "bytes_per_frame", PIXELS * 2);
    assert_integer(fix_at(1), "executions", TRIAL_FRAMES);

    json_t *report = tool_report(test.after.chars, NULL);
    assert_boolean(member(only_stream(report), "trial"), "valid", false);
    assert_contains(json_string_value(element(only_stream(report), "notes", 0)), "INVALID trial");
    json_decref(report);
    assert_prints(
        TILEMETER(1, "check", test.after.chars, "--max-mb-per-frame", "9", "--allow-trial"),
        "is an invalid trial");
}

static void a_load_that_is_needed_after_all_is_caught(void **state)
{
    (void)state;
    capture("late_load", NULL);
    try("stray", 1, STRINGS("--json"));
    assert_string(fix_at(0), "rule", "needless-load");
    assert_contains(string_of(fix_at(0), "reason"), "in frame 2, the pass needed the contents");
    assert_integer(fix_at(0), "executions", STRAYING_FRAME + 1);
}

static void read_backs_show_a_wrong_finding(void **state)
{
    (void)state;
    capture("late_read", NULL);
    try("stray", 1, STRINGS("--json", "--verify"));
    const json_t *verification = member(test.result, "verification");
    assert_string(verification, "verdict", "different");
    assert_integer(verification, "read_backs", TRIAL_FRAMES);
    /* The next frame is recorded without the fix. */
    assert_integer(verification, "differing_read_backs", 1);
    assert_integer(member(verification, "first_difference"), "index", STRAYING_FRAME);
}

static void a_right_finding_is_verified_and_saves_its_bytes(void **state)
{
    (void)state;
    capture("late_read", STRINGS("--counters", "stats"));
    validate();
    try(NULL, 0, STRINGS("--json", "--verify"));
    assert_string(member(test.result, "verification"), "verdict", "identical");
    assert_integer(member(test.result, "verification"), "read_backs", TRIAL_FRAMES);
    assert_integer(member(test.result, "delta"), "store_bytes", -PIXELS * (4 + 2));

    json_t *report = tool_report(test.after.chars, NULL);
    const json_t *stream = only_stream(report), *trial = member(stream, "trial");
    assert_boolean(trial, "valid", true);
    assert_length(trial, "fixes", 2);
    assert_integer(element(trial, "fixes", 0), "executions", TRIAL_FRAMES);
    assert_integer(member(pass_labelled(stream, "writer"), "counters"), "vertices", 3);
    json_decref(report);
}

static void presented_frames_prove_and_disprove(void **state)
{
    (void)state;
    test.display = display_start();
    capture("window", STRINGS("--frame-on", "present"));
    validate();
    try(NULL, 0, STRINGS("--json", "--verify", "--run", "named"));
    assert_string(member(test.result, "verification"), "verdict", "identical");
    assert_integer(member(test.result, "verification"), "frames", STRAYING_FRAME + 1);

    try("stray", 1, STRINGS("--json", "--verify"));
    const json_t *first = member(member(test.result, "verification"), "first_difference");
    assert_string(member(test.result, "verification"), "verdict", "different");
    assert_string(first, "kind", "frame");
    assert_integer(first, "index", STRAYING_FRAME);
    assert_integer(first, "pixels", PIXELS);
    assert_true(integer_of(first, "differing_pixels") > 0);
    assert_int_equal(file_count(string_of(first, "with_fixes")), 1);
}

static void expect_inconclusive(const char *path, const char *reason)
{
    try(path, 1, STRINGS("--json", "--verify"));
    assert_string(member(test.result, "verification"), "verdict", "inconclusive");
    assert_contains(string_of(member(test.result, "verification"), "reason"), reason);
}

static void a_mapped_image_is_not_verified(void **state)
{
    (void)state;
    capture("mapped_image", NULL);
    expect_inconclusive(NULL, "mapped linear");
    expect_inconclusive("stray", "mapped linear");
}

static void an_output_proves_nothing_of_later_fixes(void **state)
{
    (void)state;
    capture("early_read_back", NULL);
    expect_inconclusive("stray", "no frame or read-back that was compared came after dead-store");
}

static void nothing_is_verified_without_a_fix(void **state)
{
    (void)state;
    capture("half_dead_resolve", NULL);
    add_witness();
    expect_inconclusive(NULL, "no fix was applied");
    try(NULL, 0, STRINGS("--verify", "--only", "needless-load"));
    assert_contains(test.process.out, "Nothing to verify");
}

static void a_crash_fails_the_trial(void **state)
{
    (void)state;
    capture("crash", NULL);
    try("stray", 1, NULL);
    assert_contains(test.process.err, "was killed by signal");
    struct process early = TILEMETER(1, "try", test.before.chars, "-o", test.after.chars, "--",
                                     "sh", "-c", "kill -ABRT $$");
    assert_complains(early, "nothing was recorded");
}

static void a_trial_does_not_pass_for_the_app(void **state)
{
    (void)state;
    capture("late_read", NULL);
    try(NULL, 0, NULL);
    const char *after = test.after.chars;
    assert_prints(TILEMETER(1, "check", after, "--max-mb-per-frame", "9"), "give --allow-trial");
    assert_prints(TILEMETER(0, "check", after, "--max-mb-per-frame", "9", "--allow-trial"),
                  "is a trial");
    assert_prints(
        TILEMETER(1, "check", test.before.chars, "--baseline", after, "--max-growth-mb", "9"),
        "the baseline's run");

    test.scene = "dead_resolve";
    try(NULL, 1, NULL);
    assert_contains(test.process.out, "NOTHING WAS TRIED");
    assert_prints(TILEMETER(0, "check", after, "--max-mb-per-frame", "9"), "applied 0 fixes");
}

static void the_driver_leaves_out_a_dead_resolve(void **state)
{
    (void)state;
    capture("dead_resolve", NULL);
    try("stray", 1, STRINGS("--json"));
    assert_int_equal(scene_told(test.process.err, "red"), 0x3c); /* as the memory began */
}

static void one_render_pass_object_serves_a_dead_and_a_live_pass(void **state)
{
    (void)state;
    capture("twins_in_order", NULL);
    validate();
    try(NULL, 0, STRINGS("--json", "--poison"));
    assert_string(fix_at(0), "status", "applied");
    assert_integer(fix_at(0), "executions", 2 * TRIAL_FRAMES);
    assert_integer(member(test.result, "delta"), "store_bytes", -BYTES - BYTES / 2);
    assert_int_equal(scene_told(test.process.err, "red"), scene_told(test.plain.out, "red"));
}

static void expect_left_out(const char *scene, const char *reason)
{
    capture(scene, NULL);
    try(NULL, 0, STRINGS("--poison"));
    assert_contains(test.process.out, reason);
    assert_int_equal(scene_told(test.process.out, "red"), scene_told(test.plain.out, "red"));
}

static void an_ambiguous_match_is_left_out(void **state)
{
    (void)state;
    expect_left_out("twins_in_any_order", ".1, left out: ambiguous match");
}

static void a_command_buffer_that_serves_live_data_is_left_out(void **state)
{
    (void)state;
    expect_left_out("one_buffer", ".1, left out: its command buffer also serves");
}

static void twins_are_fixed_together_or_not_at_all(void **state)
{
    (void)state;
    capture("dead_twins", NULL);
    try(NULL, 0, STRINGS("--json", "--only", "dead-store"));
    assert_integer(fix_at(0), "twins", 1);
    assert_integer(member(test.result, "delta"), "store_bytes", -2 * BYTES - BYTES / 2);

    struct text id = text_format("%s", string_of(fix_at(0), "pass"));
    try(NULL, 1, STRINGS("--json", "--only", id.chars, "--verify"));
    assert_string(member(test.result, "verification"), "reason", "every fix was left out");
    assert_length(test.result, "fixes", 1);
    assert_contains(string_of(fix_at(0), "reason"), "depends on the same fix");
    assert_integer(member(test.result, "delta"), "store_bytes", 0);
}

static void bad_requests_are_refused(void **state)
{
    (void)state;
    capture("late_load", NULL);
    try(NULL, 2, STRINGS("--only", "split-pass"));
    assert_contains(test.process.err, "--only must be");
    assert_int_equal(file_count(test.after.chars), 0);

    try(NULL, 2, STRINGS("--trial", "plan"));
    assert_contains(test.process.err, "takes no --trial");
    struct process help = TILEMETER(0, "try", "--help");
    assert_null(strstr(help.out, "--trial"));
    assert_prints(help, "--frames");

    try(NULL, 0, STRINGS("--only", "dead-store"));
    assert_contains(test.process.out, "no finding to apply");
    test.before = test.after;
    try(NULL, 2, NULL);
    assert_contains(test.process.err, "is itself a trial");
}

static void a_damaged_plan_leaves_the_app_alone(void **state)
{
    (void)state;
    capture("late_load", NULL);
    const char plan[] = "tilemeter-plan 1\npoison\nfix 0 1 0 0 cut off\n";
    struct text path = text_format("%s/plan", test.scratch.chars);
    file_write(path.chars, plan, strlen(plan));
    test.process = tool_run(test.after.chars, STRINGS("--trial", path.chars), APP(NULL));
    assert_contains(test.process.err, "it is cut off; the app runs unchanged");
    assert_string_equal(test.process.out, test.plain.out);
    json_t *report = tool_report(test.after.chars, NULL);
    assert_json_null(only_stream(report), "trial");
    json_decref(report);
}

static void a_plan_is_neither_inherited_nor_used_in_silence(void **state)
{
    (void)state;
    capture("late_load", NULL);
    try(NULL, 0, STRINGS("--run", "first"));
    assert_null(strstr(test.process.err, "this run is a trial"));
    struct text plan = text_format("%s/first.plan", test.after.chars);
    strings_add(&test.environment, "TILEMETER_TRIAL=%s", plan.chars);

    struct process process = tool_run(test.before.chars, NULL, APP(NULL));
    json_t *report = tool_report(test.before.chars, NULL);
    assert_json_null(only_stream(report), "trial");
    json_decref(report);
    process_free(&process);

    process = tool_run(test.after.chars, STRINGS("--trial", plan.chars), APP(NULL));
    assert_contains(process.err, "this run is a trial");
    process_free(&process);
}

#define TEST(name) cmocka_unit_test_teardown(name, finish)

int main(int argc, char **argv)
{
    program = argv[0];
    require(argc >= 2);
    if (argc >= 3) {
        draw_trial_scene(argv[2], argc > 3);
        return EXIT_SUCCESS;
    }
    stack = stack_find(argv[1]);
    const struct CMUnitTest of_drivers[] = {
        TEST(poison_fills_exactly_what_stores_drop),
        TEST(poison_fills_exactly_what_loads_drop),
        TEST(poison_reaches_a_read_only_layout),
        TEST(poison_keeps_separate_layouts),
        TEST(a_right_finding_is_verified_and_saves_its_bytes),
        TEST(one_render_pass_object_serves_a_dead_and_a_live_pass),
    };
    const struct CMUnitTest of_plans[] = {
        TEST(a_late_read_ends_that_fix_only),
        TEST(a_load_that_is_needed_after_all_is_caught),
        TEST(read_backs_show_a_wrong_finding),
        TEST(presented_frames_prove_and_disprove),
        TEST(a_mapped_image_is_not_verified),
        TEST(an_output_proves_nothing_of_later_fixes),
        TEST(nothing_is_verified_without_a_fix),
        TEST(a_crash_fails_the_trial),
        TEST(a_trial_does_not_pass_for_the_app),
        TEST(a_plan_is_neither_inherited_nor_used_in_silence),
        TEST(the_driver_gets_the_changed_operations),
        TEST(a_resolve_that_cannot_be_halved_stays),
        TEST(the_driver_leaves_out_a_dead_resolve),
        TEST(an_ambiguous_match_is_left_out),
        TEST(a_command_buffer_that_serves_live_data_is_left_out),
        TEST(twins_are_fixed_together_or_not_at_all),
        TEST(bad_requests_are_refused),
        TEST(a_damaged_plan_leaves_the_app_alone),
    };
    int failures = cmocka_run_group_tests(of_drivers, NULL, NULL);
    return failures + (stack.is_current ? 0 : cmocka_run_group_tests(of_plans, NULL, NULL));
}
