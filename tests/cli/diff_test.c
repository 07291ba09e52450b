#include "tests/cli/cli.h"
#include "tests/cli/script.h"

#include <stdlib.h>
#include <string.h>

enum { SSAO = 1, BLUR, TONEMAP, FXAA, BLOOM };

static json_t *diff_of(struct script before, struct script after)
{
    struct text first = script_capture(before), second = script_capture(after);
    json_t *diff = TILEMETER_JSON(0, "diff", first.chars, second.chars);
    scratch_remove(first.chars);
    scratch_remove(second.chars);
    return diff;
}

static size_t count_changes(const json_t *diff, const char *change)
{
    size_t count = 0;
    const json_t *stream = element(diff, "streams", 0);
    for (size_t i = 0; i < length_of(stream, "passes"); i++)
        count += strcmp(string_of(element(stream, "passes", i), "change"), change) == 0;
    return count;
}

static json_t *first_change(const json_t *diff, const char *change)
{
    return element_with(element(diff, "streams", 0), "passes", "change", change);
}

static const char *ordinal_of(const json_t *change, const char *side)
{
    return strchr(string_of(member(change, side), "id"), '.');
}

static void the_delta_is_per_frame_whatever_the_length(void **state)
{
    (void)state;
    json_t *diff =
        diff_of((struct script){STEPS({.size = 100, .loads = true, .gpu_ns = 5000},
                                      {.size = 50, .discards = true, .gpu_ns = 100}),
                                .frames = 3},
                (struct script){STEPS({.size = 100, .gpu_ns = 3000}, {.size = 50, .gpu_ns = 100}),
                                .frames = 20});
    json_t *delta = member(diff, "delta");
    assert_integer(delta, "load_bytes", -IMAGE_BYTES(100));
    assert_integer(delta, "store_bytes", IMAGE_BYTES(50));
    assert_integer(delta, "resolve_bytes", 0);
    assert_integer(delta, "msaa_writeback_bytes", 0);
    assert_integer(delta, "total_bytes", IMAGE_BYTES(50) - IMAGE_BYTES(100));
    assert_integer(delta, "gpu_ns", 3000 - 5000);
    assert_string(first_change(diff, "shrank"), "matched_by", "id");
    assert_integer(member(first_change(diff, "grew"), "delta"), "store_bytes", IMAGE_BYTES(50));
    json_decref(diff);
}

static void a_halved_resolution_matches_each_step_of_a_chain(void **state)
{
    (void)state;
    json_t *diff = diff_of(
        (struct script){STEPS({.size = 800, .shader = BLOOM}, {.size = 400, .shader = BLOOM},
                              {.size = 200, .shader = BLOOM}, {.size = 100, .shader = BLOOM}),
                        .frames = 2},
        (struct script){STEPS({.size = 400, .shader = BLOOM}, {.size = 200, .shader = BLOOM},
                              {.size = 100, .shader = BLOOM}, {.size = 50, .shader = BLOOM}),
                        .frames = 2});
    assert_int_equal(count_changes(diff, "shrank"), 4);
    json_t *largest = first_change(diff, "shrank");
    assert_string(largest, "matched_by", "likeness");
    assert_integer(member(largest, "delta"), "store_bytes", IMAGE_BYTES(400) - IMAGE_BYTES(800));
    json_decref(diff);
}

static void ordinals_that_shift_do_not_hide_which_pass_went(void **state)
{
    (void)state;
    json_t *diff = diff_of(
        (struct script){STEPS({.size = 64, .shader = SSAO, .loads = true},
                              {.size = 64, .shader = BLUR}, {.size = 64, .shader = BLUR},
                              {.size = 64, .shader = TONEMAP}),
                        .frames = 2},
        (struct script){STEPS({.size = 64, .shader = BLUR}, {.size = 64, .shader = BLUR},
                              {.size = 64, .shader = TONEMAP}, {.size = 64, .shader = FXAA}),
                        .frames = 2});
    assert_int_equal(count_changes(diff, "same"), 3);
    assert_string_equal(ordinal_of(first_change(diff, "went"), "before"), ".1");
    assert_string_equal(ordinal_of(first_change(diff, "came"), "after"), ".4");
    assert_integer(member(first_change(diff, "went"), "delta"), "total_bytes",
                   -2 * IMAGE_BYTES(64));
    json_decref(diff);
}

static void neighbours_tell_equal_passes_apart(void **state)
{
    (void)state;
    json_t *diff =
        diff_of((struct script){STEPS({.size = 32, .shader = SSAO}, {.size = 64, .shader = BLUR},
                                      {.size = 128, .shader = BLOOM}, {.size = 64, .shader = BLUR}),
                                .frames = 2},
                (struct script){STEPS({.size = 128, .shader = BLOOM}, {.size = 64, .shader = BLUR}),
                                .frames = 2});
    assert_int_equal(count_changes(diff, "went"), 2);
    assert_string_equal(ordinal_of(first_change(diff, "went"), "before"), ".1");
    json_decref(diff);
}

static void passes_that_moved_or_were_edited_still_match(void **state)
{
    (void)state;
    json_t *diff = diff_of(
        (struct script){STEPS({.size = 64, .shader = SSAO, .loads = true},
                              {.size = 64, .shader = BLUR}, {.size = 32, .shader = TONEMAP}),
                        .frames = 2},
        (struct script){STEPS({.size = 64, .shader = BLUR},
                              {.size = 64, .shader = SSAO, .loads = true},
                              {.size = 32, .shader = FXAA}),
                        .frames = 2});
    assert_int_equal(count_changes(diff, "same"), 3);
    assert_boolean(element(only_stream(diff), "passes", 0), "shaders_changed", false);
    assert_boolean(element(only_stream(diff), "passes", 2), "shaders_changed", true);
    json_decref(diff);
}

static void labels_decide_before_shaders(void **state)
{
    (void)state;
    json_t *diff = diff_of((struct script){STEPS({.size = 64, .label = "cascade 0"},
                                                 {.size = 64, .label = "cascade 1"},
                                                 {.size = 64, .shader = SSAO, .label = "ui"}),
                                           .frames = 2},
                           (struct script){STEPS({.size = 64, .label = "cascade 1"},
                                                 {.size = 128, .shader = FXAA, .label = "ui"}),
                                           .frames = 2});
    assert_string(member(first_change(diff, "went"), "before"), "label", "cascade 0");
    assert_string(member(first_change(diff, "grew"), "before"), "label", "ui");
    json_decref(diff);
}

static void loading_stays_apart_from_the_typical_frame(void **state)
{
    (void)state;
    json_t *diff = diff_of(
        (struct script){STEPS({.size = 64, .shader = SSAO}, {.size = 32, .shader = TONEMAP}),
                        .frames = 5},
        (struct script){
            STEPS({.size = 64, .shader = SSAO, .every = ONCE}, {.size = 32, .shader = TONEMAP}),
            .frames = 5});
    assert_integer(member(diff, "delta"), "store_bytes", -IMAGE_BYTES(64));
    assert_boolean(first_change(diff, "went"), "typical", true);
    assert_boolean(first_change(diff, "came"), "typical", false);
    json_decref(diff);
}

static void unknown_is_not_zero(void **state)
{
    (void)state;
    json_t *diff = diff_of(
        (struct script){STEPS({.size = 8}, {.compute = true}, {.compute = true, .label = "cull"}),
                        .frames = 2},
        (struct script){STEPS({.size = 8}, {.compute = true}), .frames = 2});
    assert_json_null(member(diff, "delta"), "gpu_ns");
    assert_json_null(member(first_change(diff, "unknown"), "delta"), "store_bytes");
    assert_json_null(member(first_change(diff, "went"), "delta"), "store_bytes");
    assert_contains(json_string_value(element(diff, "notes", 0)),
                    "2 compute or ray tracing passes");
    json_decref(diff);

    diff = diff_of((struct script){STEPS({.size = 8}), .frames = 2},
                   (struct script){.gap = "out of memory"});
    assert_json_null(member(diff, "delta"), "store_bytes");
    assert_contains(json_string_value(element(diff, "notes", 0)), "incomplete: out of memory");
    json_decref(diff);
}

static void findings_follow_their_passes(void **state)
{
    (void)state;
    struct text before = wasteful_capture(1000, true), after = wasteful_capture(2000, false);
    json_t *diff = TILEMETER_JSON(0, "diff", before.chars, after.chars);
    /* The split pass has another ID and size, but is neither fixed nor new. */
    assert_length(only_stream(diff), "new_findings", 0);
    assert_length(only_stream(diff), "fixed_findings", 1);
    json_t *fixed = element_with(only_stream(diff), "fixed_findings", "rule", "unused-pass");
    assert_integer(fixed, "bytes_per_frame", IMAGE_BYTES(500));
    json_decref(diff);
    assert_prints(TILEMETER(0, "diff", after.chars, before.chars), "New findings: 1\nunused-pass");
    scratch_remove(before.chars);
    scratch_remove(after.chars);
}

static void a_store_that_becomes_waste_is_a_new_finding(void **state)
{
    (void)state;
    struct script shown = {
        STEPS({.size = 500, .samples = 4, .image = 1, .presents = true}, {.size = 8}), .frames = 5};
    struct script unread = {STEPS({.size = 500, .samples = 4, .image = 1}, {.size = 8}),
                            .frames = 5};
    json_t *diff = diff_of(shown, unread);
    assert_integer(element_with(only_stream(diff), "fixed_findings", "rule", "msaa-writeback"),
                   "cost_bytes_per_frame", 4 * IMAGE_BYTES(500));
    assert_integer(element_with(only_stream(diff), "new_findings", "rule", "msaa-writeback"),
                   "bytes_per_frame", 4 * IMAGE_BYTES(500));
    json_decref(diff);
}

static void streams_are_paired_and_never_added(void **state)
{
    (void)state;
    struct text before = script_capture(
                    (struct script){STEPS({.size = 10}), .frames = 2, .process = "menu"}),
                after = script_capture((struct script){.process = "launcher"});
    script_add(before.chars, (struct script){STEPS({.size = 100}), .frames = 2, .process = "game"});
    script_add(after.chars, (struct script){STEPS({.size = 70}), .frames = 2, .process = "game",
                                            .api = CAP_API_GLES});
    script_add(after.chars, (struct script){STEPS({.size = 200}), .frames = 2, .process = "game"});
    script_add(after.chars, (struct script){STEPS({.size = 20}), .frames = 2, .process = "menu"});

    json_t *diff = TILEMETER_JSON(0, "diff", before.chars, after.chars);
    assert_length(diff, "streams", 3);
    assert_integer(member(diff, "delta"), "store_bytes", IMAGE_BYTES(200) - IMAGE_BYTES(100));
    assert_integer(member(element(diff, "streams", 1), "delta"), "store_bytes",
                   IMAGE_BYTES(20) - IMAGE_BYTES(10));
    assert_json_null(element(diff, "streams", 2), "before");
    json_decref(diff);
    assert_prints(TILEMETER(0, "diff", before.chars, after.chars),
                  "This stream came, with 0.02 MB");
    scratch_remove(before.chars);
    scratch_remove(after.chars);
}

static void runs_in_one_directory_can_be_compared(void **state)
{
    (void)state;
    struct text runs =
        script_capture((struct script){STEPS({.size = 100}), .frames = 2, .run = "monday"});
    assert_complains(TILEMETER(2, "diff", runs.chars), "only one run");
    script_add(runs.chars, (struct script){STEPS({.size = 200}), .frames = 2, .run = "tuesday"});
    script_add(runs.chars, (struct script){STEPS({.size = 500, .label = "\x1b[2J\xff"}),
                                           .frames = 2, .run = "friday"});

    json_t *diff = TILEMETER_JSON(0, "diff", runs.chars);
    assert_integer(member(diff, "delta"), "store_bytes", IMAGE_BYTES(500) - IMAGE_BYTES(200));
    json_decref(diff);
    assert_prints(
        TILEMETER(0, "diff", runs.chars, "--before-run", "tuesday", "--after-run", "monday"),
        "-0.12  -75.0%");
    assert_prints(TILEMETER(0, "diff", runs.chars), "\\x1b[2J\xef\xbf\xbd");
    assert_prints(TILEMETER(0, "diff", runs.chars, runs.chars), "compares a run with itself");
    assert_complains(TILEMETER(2, "diff", runs.chars, "--before-run", "sunday"), "no run 'sunday'");
    assert_complains(TILEMETER(2, "diff", runs.chars, "--after-run", "monday"), "--before-run");
    assert_complains(TILEMETER(2, "diff"), "two capture directories");
    scratch_remove(runs.chars);
}

static void thousands_of_passes_are_matched(void **state)
{
    (void)state;
    enum { PASSES = 5000, REMOVED = 10 };
    struct step *before = calloc(2 * PASSES, sizeof(*before)), *after = before + PASSES;
    require(before);
    for (uint32_t i = 0; i < PASSES; i++) {
        before[i] = (struct step){.size = 64, .shader = 1 + i % 100};
        after[i] = (struct step){.size = 32, .shader = 1 + i % 100};
    }
    json_t *diff = diff_of((struct script){before, PASSES, .frames = 1},
                           (struct script){after + REMOVED, PASSES - REMOVED, .frames = 1});
    assert_int_equal(count_changes(diff, "shrank"), PASSES - REMOVED);
    assert_int_equal(count_changes(diff, "went"), REMOVED);
    assert_string_equal(ordinal_of(first_change(diff, "went"), "before"), ".1");
    json_decref(diff);
    free(before);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_delta_is_per_frame_whatever_the_length),
        cmocka_unit_test(a_halved_resolution_matches_each_step_of_a_chain),
        cmocka_unit_test(ordinals_that_shift_do_not_hide_which_pass_went),
        cmocka_unit_test(neighbours_tell_equal_passes_apart),
        cmocka_unit_test(passes_that_moved_or_were_edited_still_match),
        cmocka_unit_test(labels_decide_before_shaders),
        cmocka_unit_test(loading_stays_apart_from_the_typical_frame),
        cmocka_unit_test(unknown_is_not_zero),
        cmocka_unit_test(findings_follow_their_passes),
        cmocka_unit_test(a_store_that_becomes_waste_is_a_new_finding),
        cmocka_unit_test(streams_are_paired_and_never_added),
        cmocka_unit_test(runs_in_one_directory_can_be_compared),
        cmocka_unit_test(thousands_of_passes_are_matched),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
