#include "tests/cli/cli.h"
#include "tests/cli/script.h"

#include <string.h>

/* 1 MB for the scene and 0.04 MB for the UI; 16 MB more in frame 0, and 4 MB more in frame 6. */
static struct text game(const char *gap)
{
    return script_capture(
        (struct script){STEPS({.size = 2000, .label = "loading", .every = ONCE},
                              {.size = 1000, .label = "probe", .first = 6, .every = ONCE},
                              {.size = 100, .label = "ui"}, {.size = 500, .label = "scene"}),
                        .frames = 10, .gap = gap});
}

static void the_typical_frame_is_held_to_the_limit(void **state)
{
    (void)state;
    struct text capture = game(NULL);
    assert_prints(TILEMETER(0, "check", capture.chars, "--max-mb-per-frame", "1.04"),
                  "1 check passed");
    json_t *verdict = TILEMETER_JSON(1, "check", capture.chars, "--max-mb-per-frame", "1.039999");
    json_t *check = element(verdict, "checks", 0);
    assert_boolean(verdict, "passed", false);
    assert_integer(check, "bytes", IMAGE_BYTES(500) + IMAGE_BYTES(100));
    assert_length(check, "passes", 2);
    assert_string(element(check, "passes", 0), "label", "scene");
    json_decref(verdict);
    assert_prints(TILEMETER(1, "check", capture.chars, "--max-mb-per-frame", "0"),
                  "scene (post 500x500 RGBA8)");
    scratch_remove(capture.chars);
}

static void the_peak_leaves_loading_out(void **state)
{
    (void)state;
    struct text capture = game(NULL);
    assert_prints(TILEMETER(0, "check", capture.chars, "--max-peak-mb", "5.04"), "frame 6,");
    assert_prints(TILEMETER(1, "check", capture.chars, "--max-peak-mb", "5"),
                  "probe (post 1000x1000 RGBA8): not in a typical frame");
    assert_prints(TILEMETER(1, "check", capture.chars, "--max-peak-mb", "1"), "scene (");
    assert_prints(
        TILEMETER(1, "check", capture.chars, "--max-peak-mb", "6", "--loading-frames", "0"),
        "moves 17.04 MB");
    assert_prints(
        TILEMETER(0, "check", capture.chars, "--max-peak-mb", "2", "--loading-frames", "7"),
        "frame 7,");
    assert_prints(
        TILEMETER(1, "check", capture.chars, "--max-peak-mb", "99", "--loading-frames", "10"),
        "no frame is left");
    scratch_remove(capture.chars);
}

static void growth_is_measured_from_a_baseline(void **state)
{
    (void)state;
    struct text baseline = script_capture(
                    (struct script){STEPS({.size = 500, .label = "scene"}), .frames = 3}),
                capture = game(NULL);
    const char *const now = capture.chars, *const then = baseline.chars;
    assert_prints(TILEMETER(0, "check", now, "--baseline", then, "--max-growth-percent", "4"),
                  "+0.04 MB");
    assert_prints(TILEMETER(1, "check", now, "--baseline", then, "--max-growth-percent", "3.9"),
                  "100x100 RGBA8): came");
    assert_prints(TILEMETER(1, "check", now, "--baseline", then, "--max-growth-mb", "0.03",
                            "--max-growth-percent", "50"),
                  "1 of 2 checks failed");
    assert_prints(TILEMETER(0, "check", then, "--baseline", now, "--max-growth-mb", "0"),
                  "-0.04 MB");
    assert_complains(TILEMETER(2, "check", now, "--baseline", now, "--max-growth-mb", "0"),
                     "run under test");
    struct text other =
        script_capture((struct script){STEPS({.size = 900}), .frames = 2, .process = "other"});
    assert_prints(TILEMETER(0, "check", now, "--baseline", other.chars, "--max-growth-mb", "0"),
                  "is another program or API: other");
    scratch_remove(other.chars);

    script_add(now, (struct script){STEPS({.size = 8}), .frames = 2, .api = CAP_API_GLES});
    assert_prints(TILEMETER(1, "check", now, "--baseline", then, "--max-growth-mb", "9"),
                  "no frames of this stream");
    assert_prints(TILEMETER(1, "check", then, "--baseline", now, "--max-growth-mb", "9"),
                  "is not in the capture");
    scratch_remove(now);
    scratch_remove(then);
}

static void forbidden_rules_name_their_passes(void **state)
{
    (void)state;
    struct text capture = wasteful_capture(1000, true);
    assert_prints(TILEMETER(0, "check", capture.chars, "--forbid", "dead-store", "--forbid",
                            "late-depth,dead-store"),
                  "2 checks passed");
    json_t *verdict =
        TILEMETER_JSON(1, "check", capture.chars, "--forbid", "dead-store,unused-pass");
    json_t *culprit = element(element(verdict, "checks", 1), "passes", 0);
    assert_string(culprit, "label", "debug");
    assert_integer(culprit, "bytes", IMAGE_BYTES(500));
    json_decref(verdict);
    scratch_remove(capture.chars);
}

static void each_stream_is_checked_alone(void **state)
{
    (void)state;
    struct text capture = game(NULL);
    script_add(capture.chars, (struct script){.process = "launcher"});
    script_add(capture.chars, (struct script){STEPS({.size = 1000}, {.compute = true}), .frames = 2,
                                              .process = "\x1b[2J"});
    assert_prints(TILEMETER(0, "check", capture.chars, "--max-mb-per-frame", "4"),
                  "which the totals leave out");
    assert_prints(TILEMETER(1, "check", capture.chars, "--max-mb-per-frame", "3"),
                  "FAIL  max-mb-per-frame: \\x1b[2J");
    scratch_remove(capture.chars);
}

static void a_capture_without_frames_fails(void **state)
{
    (void)state;
    for (uint32_t empty_frames = 0; empty_frames < 2; empty_frames++) {
        struct text capture = script_capture((struct script){.frames = empty_frames});
        assert_prints(
            TILEMETER(1, "check", capture.chars, "--max-mb-per-frame", "80", "--allow-incomplete"),
            "no frames");
        scratch_remove(capture.chars);
    }
}

/* Removes the capture. */
static void assert_passes_only_if_allowed(struct text capture, const char *why)
{
    assert_prints(TILEMETER(1, "check", capture.chars, "--max-mb-per-frame", "80"), why);
    assert_prints(
        TILEMETER(0, "check", capture.chars, "--max-mb-per-frame", "80", "--allow-incomplete"),
        why);
    scratch_remove(capture.chars);
}

static void what_is_missing_does_not_pass_silently(void **state)
{
    (void)state;
    assert_passes_only_if_allowed(game("out of memory"), "is incomplete: out of memory");
    assert_passes_only_if_allowed(
        script_capture((struct script){STEPS({.size = 8, .unknown_format = true}), .frames = 2}),
        "1 pass with unknown bytes");
    struct text capture = game(NULL), baseline = game("a full disk");
    assert_prints(
        TILEMETER(1, "check", capture.chars, "--baseline", baseline.chars, "--max-growth-mb", "1"),
        "a full disk");
    scratch_remove(baseline.chars);
    file_write(text_format("%s/other.tmc", capture.chars).chars, "junk", 4);
    assert_passes_only_if_allowed(capture, "unreadable");
}

static void work_after_a_splash_screen_does_not_pass_unseen(void **state)
{
    (void)state;
    struct text directory = scratch_create("splash");
    struct synthetic *capture = synthetic_start("run", 1);
    synthetic_pass(capture, synthetic_color(1, 100, 100), "splash", 1);
    synthetic_frame(capture);
    for (int i = 0; i < 5; i++) {
        synthetic_pass(capture, synthetic_color(2, 1000, 1000), "offscreen", 1);
        synthetic_submit(capture);
    }
    cap_encode_text(&capture->encoder, CAP_RECORD_GAP, "the disk was full");
    synthetic_finish(capture, text_format("%s/a.tmc", directory.chars).chars);
    struct process check = TILEMETER(1, "check", directory.chars, "--max-mb-per-frame", "1");
    assert_contains(check.out, "is incomplete: the disk was full");
    assert_null(strstr(check.out, "after the last present"));
    assert_prints(check, "after its last present");
    assert_prints(TILEMETER(0, "report", directory.chars), "after the last present");
    assert_prints(TILEMETER(0, "report", directory.chars, "--json"), "after the last present");
    scratch_remove(directory.chars);
}

static void a_finding_that_cannot_be_proved_gets_a_note(void **state)
{
    (void)state;
    struct text seen = script_capture((struct script){
                    STEPS({.size = 500, .image = 1, .only_clears = true}), .frames = 3}),
                unseen = script_capture(
                    (struct script){STEPS({.size = 500, .only_clears = true}), .frames = 3});
    assert_prints(TILEMETER(1, "check", seen.chars, "--forbid", "unused-pass"), "1 finding");
    assert_prints(TILEMETER(0, "check", unseen.chars, "--forbid", "unused-pass"),
                  "may lack findings");
    assert_prints(TILEMETER(0, "diff", seen.chars, unseen.chars), "may lack findings");
    scratch_remove(seen.chars);
    scratch_remove(unseen.chars);
}

static void bad_usage_exits_with_2(void **state)
{
    (void)state;
    struct text capture = game(NULL);
    const char *const directory = capture.chars, *const numbers[] = {"", "-1", "nan", "inf",
                                                                     "80MB"};
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        assert_complains(TILEMETER(2, "check", directory, "--max-mb-per-frame", numbers[i]),
                         "must be a number");
    assert_complains(TILEMETER(2, "check", directory), "at least one limit");
    assert_complains(TILEMETER(2, "check", directory, "--baseline", directory),
                     "needs --max-growth");
    assert_complains(TILEMETER(2, "check", directory, "--max-growth-mb", "1"), "need --baseline");
    assert_complains(TILEMETER(2, "check", directory, "--forbid", "dead-store,dead-stores"),
                     "no rule 'dead-stores'");
    assert_complains(TILEMETER(2, "check", directory, "--forbid", ""), "no rule ''");
    assert_complains(
        TILEMETER(2, "check", directory, "--max-growth-mb", "1", "--baseline", "/missing"),
        "/missing");
    scratch_remove(directory);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_typical_frame_is_held_to_the_limit),
        cmocka_unit_test(the_peak_leaves_loading_out),
        cmocka_unit_test(growth_is_measured_from_a_baseline),
        cmocka_unit_test(forbidden_rules_name_their_passes),
        cmocka_unit_test(each_stream_is_checked_alone),
        cmocka_unit_test(a_capture_without_frames_fails),
        cmocka_unit_test(what_is_missing_does_not_pass_silently),
        cmocka_unit_test(work_after_a_splash_screen_does_not_pass_unseen),
        cmocka_unit_test(a_finding_that_cannot_be_proved_gets_a_note),
        cmocka_unit_test(bad_usage_exits_with_2),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
