/* Unmodified programs from Debian 12: `apps_test system|current APP`.
 *
 * Each runs with the validation layer alone, and then with ours above it. The expected counts are
 * those of the commands in a gfxreconstruct 0.9.18 trace of the same command line. */
#include "tests/support/display.h"
#include "tests/support/files.h"
#include "tests/support/shader_statistics.h"
#include "tests/support/tool.h"
#include "tests/vulkan/harness/stack.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define APPS_DIR TILEMETER_SOURCE_DIR "/tests/apps"
#define TEST_VIDEO "testsrc2=s=320x180,format=yuv420p"

static struct stack stack;
static struct display display;

struct app {
    struct text scratch;
    struct strings environment;
    const char *sporadic_message; /* one that the app alone causes in only some runs */
    json_t *report;
    json_t *stream; /* the one that drew */
};

static struct app app_prepare(const char *name)
{
    struct app app = {.scratch = scratch_create(name)};
    print_message("%s\n", app.scratch.chars);
    stack_environment(&stack, app.scratch.chars, false, &app.environment);
    strings_add(&app.environment, "%s", display.variable.chars);
#ifdef ASAN_RUNTIME
    strings_add(&app.environment, "LD_PRELOAD=%s", ASAN_RUNTIME);
    strings_add(&app.environment, "ASAN_OPTIONS=detect_leaks=0");
#endif

    /* Keeps messages on standard output, even if the app has a messenger of its own. */
    const char settings[] = "khronos_validation.debug_action = VK_DBG_LAYER_ACTION_LOG_MSG\n";
    struct text path = text_format("%s/vk_layer_settings.txt", app.scratch.chars);
    file_write(path.chars, settings, strlen(settings));
    strings_add(&app.environment, "VK_LAYER_SETTINGS_PATH=%s", path.chars);
    strings_add(&app.environment, "VK_INSTANCE_LAYERS=%s", VALIDATION_LAYER);
    return app;
}

static char *read_result(const struct app *app, const char *name)
{
    struct text path = text_format("%s/%s", app->scratch.chars, name);
    char *result = file_read(path.chars, NULL);
    require(*result && remove(path.chars) == 0);
    return result;
}

/* `result_file`, if not NULL, is text that the app writes, and that our layer must not change. */
static void app_run(struct app *app, const char *const *arguments, const char *result_file)
{
    struct command command = {.arguments = arguments,
                              .environment = app->environment.items,
                              .directory = app->scratch.chars,
                              .time_limit_s = 120};
    struct process alone = process_run(command);
    assert_success(&alone);
    char *result_alone = result_file ? read_result(app, result_file) : NULL;

    struct text capture = text_format("%s/capture", app->scratch.chars);
    struct process measured = tool_run(capture.chars, NULL, command);
    assert_success(&measured);
    assert_layer_order(&measured, OUR_LAYER, VALIDATION_LAYER);
    assert_no_new_messages(&measured, &alone, app->sporadic_message);
    if (result_file) {
        char *result = read_result(app, result_file);
        assert_string_equal(result, result_alone);
        free(result);
    }
    free(result_alone);
    process_free(&alone);
    process_free(&measured);

    app->report = tool_report(capture.chars, NULL);
    app->stream = element(app->report, "streams", 0);
    assert_boolean(app->stream, "complete", true);
    assert_length(app->stream, "unknown_extensions", 0);
    for (size_t i = 0; i < length_of(app->stream, "passes"); i++) {
        const json_t *pass = element(app->stream, "passes", i);
        assert_integer(pass, "timed_executions", integer_of(pass, "executions"));
        if (integer_of(pass, "draws") > 0)
            require(length_of(pass, "shaders") > 0);
    }
}

/* Runs `try --verify` on the capture of app_run(). `only` is for --only. */
static json_t *app_verify(const struct app *app, const char *const *arguments, const char *only,
                          const char *verdict)
{
    struct command command = {.arguments = arguments,
                              .environment = app->environment.items,
                              .directory = app->scratch.chars,
                              .time_limit_s = 240};
    struct process process =
        tool_try("capture", "trial", STRINGS("--verify", "--json", "--only", only), command);
    assert_success(&process);
    const struct process silent = {.out = (char[]){""}, .err = (char[]){""}};
    assert_no_new_messages(&process, &silent, NULL);
    json_t *trial = json_loads(process.out, 0, NULL);
    assert_string(member(trial, "verification"), "verdict", verdict);
    process_free(&process);
    return trial;
}

static void app_finish(struct app *app)
{
    expect_shader_statistics(text_format("%s/capture", app->scratch.chars).chars);
    json_decref(app->report);
    strings_free(&app->environment);
    scratch_remove(app->scratch.chars);
}

struct tally {
    json_int_t passes, executions, draws;
};

/* Of the passes whose `key` is `value`, and that ran at least `least_executions` times. */
static struct tally tally(const struct app *app, const char *key, const char *value,
                          json_int_t least_executions)
{
    struct tally sum = {0};
    for (size_t i = 0; i < length_of(app->stream, "passes"); i++) {
        const json_t *pass = element(app->stream, "passes", i);
        json_int_t executions = integer_of(pass, "executions");
        if (strcmp(string_of(pass, key), value) != 0 || executions < least_executions)
            continue;
        sum.passes++;
        sum.executions += executions;
        sum.draws += integer_of(pass, "draws");
    }
    return sum;
}

static json_int_t executions_of(const struct app *app, const char *role)
{
    return tally(app, "role", role, 1).executions;
}

/* How many findings the rule has, and what they save together. */
static void expect_rule(const struct app *app, const char *rule, size_t count, json_int_t bytes)
{
    size_t found = 0;
    json_int_t saved = 0;
    for (size_t i = 0; i < length_of(app->stream, "findings"); i++) {
        const json_t *finding = element(app->stream, "findings", i);
        if (strcmp(string_of(finding, "rule"), rule) == 0) {
            found++;
            saved += json_integer_value(member(finding, "bytes_per_frame"));
        }
    }
    assert_int_equal(found, count);
    assert_int_equal(saved, bytes);
}

/* The largest saving stands first. */
static void expect_no_waste(const struct app *app)
{
    if (length_of(app->stream, "findings"))
        assert_json_null(element(app->stream, "findings", 0), "bytes_per_frame");
}

/* The cube turns in front of a grey of 0.2, in a window of 500x500. */
static void expect_frames_hashed(const struct app *app)
{
    json_t *trial =
        app_verify(app, STRINGS("vkcube", "--c", "3"), "dead-store", "nothing_to_verify");
    assert_integer(member(trial, "verification"), "frames", 3);
    json_decref(trial);

    const char plan[] = "tilemeter-plan 1\nhash\nsave 0 1\nend\n";
    struct text path = text_format("%s/plan", app->scratch.chars);
    struct text directory = text_format("%s/saved", app->scratch.chars);
    file_write(path.chars, plan, strlen(plan));
    struct process process = tool_run(directory.chars, STRINGS("--trial", path.chars),
                                      (struct command){.arguments = STRINGS("vkcube", "--c", "3"),
                                                       .environment = app->environment.items});
    json_t *report = tool_report(directory.chars, NULL);
    size_t size;
    char *pixels = file_read(text_format("%s/frames/%d.vulkan.raw", directory.chars,
                                         (int)integer_of(only_stream(report), "pid"))
                                 .chars,
                             &size);
    assert_int_equal(size, 500 * 500 * 4);
    assert_memory_equal(pixels, "\x33\x33\x33", 3);
    assert_memory_not_equal(pixels + (250 * 500 + 250) * 4, pixels, 3);
    free(pixels);
    json_decref(report);
    process_free(&process);
}

static void vkcube(void **state)
{
    (void)state;
    struct app app = app_prepare("vkcube");
    app_run(&app, STRINGS("vkcube", "--c", "100"), NULL);

    assert_string(only_stream(app.report), "process", "vkcube");
    assert_integer(app.stream, "frames", 100);
    assert_length(app.stream, "passes", 1);
    const json_t *pass = element(app.stream, "passes", 0);
    assert_string(pass, "label", "final 500x500 BGRA8+D16");
    assert_integer(pass, "executions", 100);
    assert_integer(pass, "draws", 1);
    assert_integer(pass, "vertices", 6 * 2 * 3);
    assert_integer(pass, "load_bytes", 0);
    assert_integer(pass, "store_bytes", 500 * 500 * 4);
    assert_length(pass, "shaders", 2);
    element_with(element(pass, "attachments", 0), "readers", "how", "present");
    assert_length(app.stream, "findings", 1);
    expect_rule(&app, "transient-attachment", 1, 0);
    expect_frames_hashed(&app);
    app_finish(&app);
}

/* Never presents. Each frame reads back three planes. */
static struct app run_ffmpeg(const char *filter, json_int_t frames)
{
    struct app app = app_prepare("ffmpeg");
    struct text filters = text_format("hwupload,%s,hwdownload,format=yuv420p", filter);
    struct text count = text_format("%d", (int)frames);
    app_run(&app,
            STRINGS("ffmpeg", "-nostdin", "-init_hw_device", "vulkan", "-f", "lavfi", "-i",
                    TEST_VIDEO, "-vf", filters.chars, "-frames:v", count.chars, "-f", "framemd5",
                    "frames.md5"),
            "frames.md5");
    assert_string(app.stream, "frame_source", "period");
    assert_integer(app.stream, "frames", frames);
    assert_int_equal(executions_of(&app, "readback"), 3 * frames);
    expect_no_waste(&app);
    return app;
}

static void ffmpeg_libplacebo(void **state)
{
    (void)state;
    struct app app = run_ffmpeg("libplacebo=w=640:h=360:deband=1", 10);
    struct tally labelled = tally(&app, "label", "vk_pass_run", 1);
    assert_int_equal(labelled.passes, 11);
    assert_int_equal(labelled.executions, 11 * 10);
    assert_int_equal(tally(&app, "kind", "render", 1).passes, 11);
    assert_int_equal(executions_of(&app, "upload"), 3 * 10 + 9); /* nine look-up tables */
    expect_rule(&app, "no-compression", 11 - 5, 0);              /* five targets are RGBA16F */
    expect_rule(&app, "vertex-waits", 11 - 2, 0); /* two follow no barrier after fragments */
    app_finish(&app);
}

static void ffmpeg_gblur(void **state)
{
    (void)state;
    struct app app = run_ffmpeg("gblur_vulkan", 10);
    assert_length(app.stream, "passes", 3 + 2 + 3);
    assert_int_equal(executions_of(&app, "upload"), 3 * 10);
    assert_int_equal(executions_of(&app, "compute"), 2 * 10);
    app_finish(&app);
}

/* mpv takes a software device only when given its exact name. */
static struct text mpv_device_option(const struct app *app)
{
    struct process info = process_run((struct command){
        .arguments = STRINGS("vulkaninfo", "--summary"), .environment = app->environment.items});
    assert_success(&info);
    const char *name = strstr(info.out, "llvmpipe (");
    require(name);
    struct text option = text_format("--vulkan-device=%.*s", (int)strcspn(name, "\n"), name);
    process_free(&info);
    return option;
}

static void mpv(void **state)
{
    (void)state;
    struct app app = app_prepare("mpv");
    app.sporadic_message = "VUID-vkDestroySemaphore-semaphore-01137";
    struct text device = mpv_device_option(&app), video = text_format("av://lavfi:%s", TEST_VIDEO);
    app_run(&app,
            STRINGS("mpv", "--no-config", "--load-scripts=no", "--ytdl=no", "--ao=null",
                    "--untimed", "--frames=20", "--vo=gpu-next", "--gpu-context=x11vk",
                    device.chars, "--profile=gpu-hq", video.chars),
            NULL);

    /* It also redraws when its window appears, which timing may or may not merge with a frame. */
    json_int_t frames = integer_of(only_stream(app.report), "frames");
    require(frames >= 20);
    assert_int_equal(executions_of(&app, "final"), frames);
    assert_int_equal(tally(&app, "kind", "render", 15).passes, 4);
    struct tally planes = tally(&app, "role", "upload", 15);
    assert_int_equal(planes.passes, 3);
    assert_int_equal(planes.executions, 3 * 20);
    expect_no_waste(&app);
    app_finish(&app);
}

static void qt_quick(void **state)
{
    (void)state;
    struct app app = app_prepare("qt");
    strings_add_all(&app.environment, STRINGS("QSG_RHI_BACKEND=vulkan", "QT_QPA_PLATFORM=xcb"));
    struct text scene = text_format("%s/blur.qml", APPS_DIR);
    app_run(&app, STRINGS("/usr/lib/qt6/bin/qml", scene.chars), NULL);

    /* Timing decides how many frames follow the request to quit, and how many reuse the blur. */
    json_int_t frames = integer_of(app.stream, "frames");
    require(frames >= 20);
    assert_int_equal(executions_of(&app, "final"), frames);
    struct tally repeated = tally(&app, "kind", "render", 2);
    assert_int_equal(repeated.passes, 7 + 1); /* offscreen, and the window */
    assert_int_equal(repeated.draws, 7 + 2);

    const json_t *layer =
        element_with(app.stream, "passes", "label", "scene 640x360 4x RGBA8+D24S8");
    assert_integer(layer, "resolve_bytes", 640 * 360 * 4);
    expect_no_waste(&app);
    expect_rule(&app, "transient-attachment", 1, 0); /* the samples; depth already is */
    expect_shader_times(text_format("%s/capture", app.scratch.chars).chars);
    app_finish(&app);
}

static void godot_on_zink(void **state)
{
    (void)state;
    struct app app = app_prepare("godot");
    strings_add_all(&app.environment, STRINGS("LIBGL_ALWAYS_SOFTWARE=1", "GALLIUM_DRIVER=zink"));
    /* Godot writes logs into its project. */
    struct text project = text_format("%s/godot", APPS_DIR);
    struct process copy = process_run(
        (struct command){.arguments = STRINGS("cp", "-R", project.chars, app.scratch.chars)});
    assert_status(&copy, 0);
    process_free(&copy);
    const char *const *godot = STRINGS("godot3-runner", "--path", "godot", "--audio-driver",
                                       "Dummy", "--video-driver", "GLES3", "--fixed-fps", "60");
    app_run(&app, godot, NULL);

    assert_integer(app.stream, "frames", 10);
    struct tally every_frame = tally(&app, "kind", "render", 10);
    assert_int_equal(every_frame.passes, 27);
    assert_int_equal(every_frame.draws, 30 + 24); /* indexed, and not */
    assert_int_equal(executions_of(&app, "resolve"), 3 * 10);
    assert_int_equal(tally(&app, "role", "blit", 10).passes, 1);
    assert_int_equal(tally(&app, "kind", "render", 1).executions, 345);

    const json_t *resolve = element_with(app.stream, "passes", "role", "resolve");
    assert_integer(resolve, "load_bytes", 640 * 360 * 4 * 8);
    assert_integer(resolve, "store_bytes", 640 * 360 * 8);

    const json_int_t pixels = 640 * 360, color_samples = pixels * 4 * 8,
                     depth_samples = pixels * 4 * 4;
    /* The first resolve's samples are loaded again, so only its read can go. */
    expect_rule(&app, "separate-resolve", 3, (1 + 2 + 2) * color_samples);
    expect_rule(&app, "split-pass", 2, 2 * depth_samples + 2 * pixels * 4);
    expect_rule(&app, "msaa-writeback", 3 + 1, depth_samples); /* three must stay */
    /* This Zink makes no swapchain on a software device, and never reads its back buffer. */
    expect_rule(&app, "unused-pass", 1, pixels * (8 + 4));
    expect_rule(&app, "dead-store", 0, 0);
    expect_rule(&app, "needless-load", 0, 0);

    /* That of the depth samples stands first. Zink alone upsets validation. */
    const json_t *finding = element_with(app.stream, "findings", "rule", "msaa-writeback");
    strings_add(&app.environment, "VK_INSTANCE_LAYERS");
    json_t *trial = app_verify(&app, godot, string_of(finding, "pass"), "identical");
    assert_integer(member(trial, "verification"), "poisoned_fixes", 1);
    assert_integer(element(trial, "fixes", 0), "bytes_per_frame", depth_samples);
    assert_integer(element(trial, "fixes", 0), "executions", 10);
    json_decref(trial);
    app_finish(&app);
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(vkcube),       cmocka_unit_test(ffmpeg_libplacebo),
        cmocka_unit_test(ffmpeg_gblur), cmocka_unit_test(mpv),
        cmocka_unit_test(qt_quick),     cmocka_unit_test(godot_on_zink),
    };
    for (size_t i = 0; argc == 3 && i < COUNT_OF(tests); i++) {
        if (strcmp(tests[i].name, argv[2]) != 0)
            continue;
        stack = stack_find(argv[1]);
        display = display_start();
        const struct CMUnitTest chosen[] = {tests[i]};
        int failures = cmocka_run_group_tests(chosen, NULL, NULL);
        display_stop(&display);
        return failures;
    }
    fprintf(stderr, "usage: %s system|current APP\n", argv[0]);
    return EXIT_FAILURE;
}
