#include "tests/cli/cli.h"
#include "tests/unit/synthetic.h"

#include <string.h>

static struct text finish_in_scratch(struct synthetic *capture)
{
    struct text directory = scratch_create("report");
    synthetic_finish(capture, text_format("%s/a.tmc", directory.chars).chars);
    return directory;
}

/* Frame n stores 1000 * (n + 1) rows of 10000 pixels, with 10 * (n + 1) draws, in n + 1 ms. */
static struct text growing_frames(void)
{
    struct synthetic *capture = synthetic_start("run", 1);
    for (uint64_t n = 0; n < 4; n++) {
        struct cap_attachment color = synthetic_color(1, 10000, 4000);
        color.pixels = 10000 * 1000 * (n + 1);
        synthetic_pass(capture, color, NULL, 10 * ((uint32_t)n + 1));
        synthetic_frame(capture);
        cap_encode_times(&capture->encoder, n, &(struct cap_time){5000, 5000 + 1000000 * (n + 1)},
                         1);
    }
    return finish_in_scratch(capture);
}

static void figures_are_lower_medians(void **state)
{
    (void)state;
    struct text directory = growing_frames();
    json_t *report = tool_report(directory.chars, STRINGS("--fps", "30")),
           *stream = only_stream(report);
    json_t *pass = element(stream, "passes", 0), *frame = member(stream, "frame");
    assert_integer(pass, "store_bytes", 10000 * 2000 * 4);
    assert_integer(pass, "draws", 20);
    assert_integer(pass, "vertices", 20 * 3);
    assert_integer(pass, "gpu_ns", 2000000);
    assert_integer(element(pass, "shader_work", 1), "draws", 20);
    assert_integer(frame, "bytes_per_second", INT64_C(10000) * 2000 * 4 * 30);
    assert_integer(frame, "peak_total_bytes", 10000 * 4000 * 4);
    assert_integer(frame, "peak_frame", 3);
    json_decref(report);
    assert_prints(TILEMETER(0, "report", directory.chars),
                  "80.00 MB, 4.80 GB/s at 60 fps; 100% of the 80 MB");
    assert_prints(
        TILEMETER(0, "report", directory.chars, "--csv"),
        "\"render\",4,20,60,0,80000000,0,0,2000000,\"00000000000000a1 00000000000000b2\"\n");
    assert_prints(TILEMETER(0, "report", directory.chars, "--attachments"), "clear/store");
    scratch_remove(directory.chars);
}

static void one_frame_can_be_shown(void **state)
{
    (void)state;
    struct text directory = growing_frames();
    json_t *report = tool_report(directory.chars, STRINGS("--frame", "3"));
    json_t *pass = element(only_stream(report), "passes", 0);
    assert_integer(pass, "executions", 1);
    assert_integer(pass, "start_ns", 5000);
    assert_integer(pass, "end_ns", 5000 + 4000000);
    json_decref(report);
    assert_prints(TILEMETER(0, "report", directory.chars, "--frame", "3"),
                  "OVER the 80 MB a frame budget: 2.0 times");
    assert_complains(TILEMETER(2, "report", directory.chars, "--frame", "4"), "frames 0 to 3");
    scratch_remove(directory.chars);
}

static void shaders_are_listed_with_their_total_work(void **state)
{
    (void)state;
    struct text directory = growing_frames();
    struct process list = TILEMETER(0, "shaders", "list", directory.chars, "--json");
    json_t *report = json_loads(list.out, 0, NULL),
           *shader = element_with(report, "shaders", "stage", "frag");
    assert_integer(shader, "draws", 10 + 20 + 30 + 40);
    assert_integer(shader, "vertices", (10 + 20 + 30 + 40) * 3);
    assert_json_null(shader, "file");
    json_decref(report);
    process_free(&list);
    assert_prints(TILEMETER(0, "shaders", "list", directory.chars), "its file is missing");
    scratch_remove(directory.chars);
}

static void an_unknown_time_is_not_zero(void **state)
{
    (void)state;
    struct synthetic *capture = synthetic_start("run", 1);
    synthetic_pass(capture, synthetic_color(1, 8, 8), NULL, 1);
    capture->recording.passes.items[0].timing = CAP_TIMING_PROTECTED;
    synthetic_frame(capture);
    struct text directory = finish_in_scratch(capture);
    json_t *report = tool_report(directory.chars, NULL),
           *pass = element(only_stream(report), "passes", 0);
    assert_json_null(pass, "gpu_ns");
    assert_contains(string_of(member(pass, "unknown"), "gpu_ns"), "protected");
    json_decref(report);
    assert_prints(TILEMETER(0, "report", directory.chars), "? GPU time: protected");
    assert_prints(TILEMETER(0, "report", directory.chars, "--csv"), ",0,0,,\"");
    scratch_remove(directory.chars);
}

static void roles_follow_from_neighbouring_passes(void **state)
{
    (void)state;
    struct synthetic *capture = synthetic_start("run", 1);
    struct cap_attachment shadow = synthetic_color(1, 512, 512), depth = synthetic_color(2, 64, 64);
    shadow.use = depth.use = CAP_USE_DEPTH_STENCIL;
    shadow.format = depth.format = &d16;
    synthetic_pass(capture, shadow, NULL, 1);
    synthetic_pass(capture, depth, NULL, 1);
    synthetic_begin(&capture->recording, synthetic_color(3, 64, 64), 0, 1);
    depth.load = CAP_LOAD_MEMORY;
    *cap_recording_attach(&capture->recording) = depth;
    synthetic_pass(capture, synthetic_color(4, 32, 32), NULL, 1);
    synthetic_pass(capture, synthetic_color(5, 128, 128), NULL, 1);
    synthetic_pass(capture, synthetic_color(6, 16, 16), NULL, 0);
    synthetic_frame(capture);

    struct text directory = finish_in_scratch(capture);
    json_t *report = tool_report(directory.chars, NULL);
    const char *const labels[] = {"shadow 512x512 D16",    "depth prepass 64x64 D16",
                                  "scene 64x64 RGBA8+D16", "downsample 32x32 RGBA8",
                                  "post 128x128 RGBA8",    "clear 16x16 RGBA8"};
    for (size_t i = 0; i < COUNT_OF(labels); i++)
        assert_string(element(only_stream(report), "passes", i), "label", labels[i]);
    json_decref(report);
    scratch_remove(directory.chars);
}

static void a_role_does_not_follow_the_order_of_the_first_frame(void **state)
{
    (void)state;
    struct synthetic *capture = synthetic_start("run", 1);
    for (int frame = 0; frame < 4; frame++) {
        synthetic_pass(capture, synthetic_color(1, 32, 32), NULL, 1);
        if (frame > 0)
            synthetic_pass(capture, synthetic_color(2, 32, 32), NULL, 1);
        synthetic_pass(capture, synthetic_color(3, 128, 128), NULL, 1);
        synthetic_frame(capture);
    }
    struct text directory = finish_in_scratch(capture);
    json_t *report = tool_report(directory.chars, NULL);
    const char *const labels[] = {"downsample 32x32 RGBA8", "post 128x128 RGBA8",
                                  "post 32x32 RGBA8"};
    for (size_t i = 0; i < COUNT_OF(labels); i++)
        assert_string(element(only_stream(report), "passes", i), "label", labels[i]);
    json_decref(report);
    scratch_remove(directory.chars);
}

static void assert_only_label(const char *directory, const char *const *options, const char *label)
{
    json_t *report = tool_report(directory, options);
    assert_length(only_stream(report), "passes", 1);
    assert_string(element(only_stream(report), "passes", 0), "label", label);
    json_decref(report);
}

/* A queue's label is not part of the key. */
static void a_label_from_loading_does_not_stick(void **state)
{
    (void)state;
    const char *const queue_labels[] = {"Loading", "Game", "Game", "Game", NULL};
    struct synthetic *capture = synthetic_start("run", 1);
    for (size_t i = 0; i < COUNT_OF(queue_labels); i++) {
        synthetic_pass(capture, synthetic_color(1, 8, 8), NULL, 1);
        cap_recording_label_rest(&capture->recording, queue_labels[i]);
        synthetic_frame(capture);
    }
    struct text directory = finish_in_scratch(capture);
    assert_only_label(directory.chars, NULL, "Game");
    assert_only_label(directory.chars, STRINGS("--frame", "0"), "Loading");
    assert_only_label(directory.chars, STRINGS("--frame", "4"), "post 8x8 RGBA8");
    scratch_remove(directory.chars);
}

static void assert_prints_in_order(const char *directory, const char *first, const char *second)
{
    struct process report = TILEMETER(0, "report", directory);
    assert_contains(report.out, first);
    assert_contains(strstr(report.out, first), second);
    process_free(&report);
}

static void a_process_that_only_probes_does_not_follow_the_findings(void **state)
{
    (void)state;
    struct synthetic *capture = synthetic_start("run", 1);
    synthetic_pass(capture, synthetic_color(1, 100, 50), NULL, 1);
    synthetic_frame(capture);
    struct text directory = finish_in_scratch(capture);
    synthetic_finish(synthetic_start("run", 2), text_format("%s/b.tmc", directory.chars).chars);
    assert_prints_in_order(directory.chars, "no passes", "Typical frame");
    scratch_remove(directory.chars);
}

static void the_table_has_the_order_of_a_typical_frame(void **state)
{
    (void)state;
    struct synthetic *capture = synthetic_start("run", 1);
    for (int frame = 0; frame < 4; frame++) {
        if (frame > 0)
            synthetic_pass(capture, synthetic_color(1, 100, 50), "world", 1);
        synthetic_pass(capture, synthetic_color(2, 100, 50), "overlay", 1);
        synthetic_frame(capture);
    }
    struct text directory = finish_in_scratch(capture);
    assert_prints_in_order(directory.chars, "world", "overlay");
    scratch_remove(directory.chars);
}

static void the_apps_text_stays_text(void **state)
{
    (void)state;
    struct synthetic *capture = synthetic_start("run", 1);
    synthetic_pass(capture, synthetic_color(1, 8, 8), "=SUM(1,\"2\")\x1b[2J\n\xc2\x9b\xff%s", 1);
    synthetic_frame(capture);
    struct text directory = finish_in_scratch(capture);

    json_t *report = tool_report(directory.chars, NULL);
    assert_string(element(only_stream(report), "passes", 0), "label",
                  "=SUM(1,\"2\")\x1b[2J\n\xc2\x9b\xef\xbf\xbd%s");
    json_decref(report);
    assert_prints(TILEMETER(0, "report", directory.chars),
                  "=SUM(1,\"2\")\\x1b[2J\\x0a\\u009b\xef\xbf\xbd%s");
    assert_prints(TILEMETER(0, "report", directory.chars, "--csv"),
                  ",\"'=SUM(1,\"\"2\"\")\\x1b[2J\\x0a\\u009b\xef\xbf\xbd%s\",");
    scratch_remove(directory.chars);
}

static void the_newest_run_is_shown_and_the_others_are_named(void **state)
{
    (void)state;
    struct text directory = scratch_create("runs");
    const char *const runs[] = {"monday", "tuesday", "tuesday"};
    for (uint32_t i = 0; i < COUNT_OF(runs); i++) {
        struct synthetic *capture = synthetic_start(runs[i], i + 1);
        synthetic_pass(capture, synthetic_color(1, 8, 8), NULL, i + 1);
        synthetic_frame(capture);
        synthetic_finish(capture, text_format("%s/%u.tmc", directory.chars, 9 - i).chars);
    }
    json_t *newest = tool_report(directory.chars, NULL),
           *older = tool_report(directory.chars, STRINGS("--run", "monday"));
    assert_string(newest, "run", "tuesday");
    assert_length(newest, "streams", 2);
    assert_integer(element(only_stream(older), "passes", 0), "draws", 1);
    json_decref(newest);
    json_decref(older);
    assert_prints(TILEMETER(0, "report", directory.chars), "for --run: monday");
    assert_complains(TILEMETER(2, "report", directory.chars, "--run", "friday"), "no run 'friday'");
    scratch_remove(directory.chars);
}

static void bad_usage_exits_with_2(void **state)
{
    (void)state;
    assert_complains(TILEMETER(2, "frobnicate"), "no command 'frobnicate'");
    assert_complains(TILEMETER(2, "report"), "one capture directory");
    assert_complains(TILEMETER(2, "report", ".", "--jason"), "--jason");
    assert_complains(TILEMETER(2, "report", ".", "--json", "--csv"), "choose one");
    assert_complains(TILEMETER(2, "report", ".", "--fps", "0"), "--fps");
    assert_complains(TILEMETER(2, "report", ".", "--frame", "-1"), "--frame");
    assert_complains(TILEMETER(2, "shaders", "."), "shaders --help");
}

static void every_command_has_help_with_examples(void **state)
{
    (void)state;
    assert_prints(TILEMETER(0, "--help"), "Examples:\n  tilemeter run");
    const char *const commands[] = {"run", "report", "diff", "check", "shaders"};
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        assert_prints(TILEMETER(0, commands[i], "--help"),
                      text_format("Examples:\n  tilemeter %s", commands[i]).chars);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(figures_are_lower_medians),
        cmocka_unit_test(one_frame_can_be_shown),
        cmocka_unit_test(shaders_are_listed_with_their_total_work),
        cmocka_unit_test(an_unknown_time_is_not_zero),
        cmocka_unit_test(roles_follow_from_neighbouring_passes),
        cmocka_unit_test(a_role_does_not_follow_the_order_of_the_first_frame),
        cmocka_unit_test(a_label_from_loading_does_not_stick),
        cmocka_unit_test(a_process_that_only_probes_does_not_follow_the_findings),
        cmocka_unit_test(the_table_has_the_order_of_a_typical_frame),
        cmocka_unit_test(the_apps_text_stays_text),
        cmocka_unit_test(the_newest_run_is_shown_and_the_others_are_named),
        cmocka_unit_test(bad_usage_exits_with_2),
        cmocka_unit_test(every_command_has_help_with_examples),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
