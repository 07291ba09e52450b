/* Unmodified GL and GLES programs from Debian 12: `gl_apps_test TEST`.
 *
 * Each runs alone, with the shim preloaded and through `tilemeter run`, and must show the same
 * picture. The expected passes were read from an apitrace 11.1 trace of the same command line. */
#include "tests/gles/fake_driver/fake_driver.h"
#include "tests/gles/harness/driver.h"
#include "tests/gles/harness/expect.h"
#include "tests/gles/harness/zink.h"
#include "tests/support/files.h"
#include "tests/support/findings.h"
#include "tests/support/shader_statistics.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define TESTS_DIR TILEMETER_SOURCE_DIR "/tests"

enum { SCREEN = 640 * 360, QUARTER = 320 * 180 };

struct app {
    const char *const *arguments, *const *environment;
    const char *api;          /* NULL for "gles" */
    const char *project;      /* a folder that it needs a copy of, to write its logs into */
    bool cannot_show_picture; /* its frames depend on the time */
    bool needs_frame_hashes;  /* from the fake driver, as it cannot print its own */
    bool is_benchmarked;      /* only one with few shaders, to keep the suite short */
    int fixes;                /* that `tilemeter try` applies */
    void (*check)(const char *directory, const json_t *stream);
    struct zink_differences zink;
};

static const char *api_of(const struct app *app)
{
    return app->api ? app->api : "gles";
}

static struct text prepare_scratch(const struct app *app)
{
    struct text scratch = scratch_create("gl-app");
    if (app->project) {
        struct process copy = process_run(
            (struct command){.arguments = STRINGS("cp", "-R", app->project, scratch.chars)});
        assert_status(&copy, 0);
        process_free(&copy);
    }
    return scratch;
}

static struct process run_app(const struct app *app, struct launch_info info)
{
    info.needs_display = true;
    return launch_program(info, (struct command){app->arguments, app->environment, info.scratch,
                                                 .time_limit_s = 120});
}

/* Timing decides how often a program redraws, but not what it shows last. */
static struct text last_frame_hash(const struct app *app, const struct process *process)
{
    const char *last = NULL;
    const char *output = app->needs_frame_hashes ? process->err : process->out;
    const char *marker = app->needs_frame_hashes ? FAKE_LOG_PREFIX "frame " : "frame ";
    for (const char *at = output; (at = strstr(at, marker)); at++)
        last = at;
    if (!last && !app->cannot_show_picture)
        fail_test("no frame hash in:\n%s", output);
    return last ? text_format("%.*s", (int)strcspn(last, "\n"), last) : (struct text){""};
}

static void check_capture(const struct app *app, const char *directory)
{
    json_t *report = tool_report(directory, NULL);
    const json_t *stream = stream_of(report, api_of(app));
    assert_boolean(stream, "complete", true);
    for (size_t i = 0; i < length_of(stream, "passes"); i++) {
        const json_t *pass = pass_at(stream, i);
        require(json_is_integer(member(pass, "load_bytes")));
        require(integer_of(pass, "draws") == 0 || length_of(pass, "shaders") >= 2);
    }
    app->check(directory, stream);
    json_decref(report);
}

/* Where timing decides how often it redraws, only its last frame can be compared. */
static void check_findings_by_trial(const struct app *app, struct launch_info info,
                                    const char *last_frame)
{
    info.launch = BY_TOOL;
    info.needs_display = true;
    struct process process = try_program(
        info, STRINGS("--poison", app->needs_frame_hashes ? NULL : "--verify"),
        (struct command){app->arguments, app->environment, info.scratch, .time_limit_s = 240});
    assert_status(&process, 0);
    assert_contains(process.out, text_format("applied %d fix", app->fixes).chars);
    if (app->needs_frame_hashes)
        assert_same_text(last_frame_hash(app, &process).chars, last_frame);
    else
        assert_contains(process.out, "Verified: identical in");
    process_free(&process);
}

static void on_llvmpipe(void **state)
{
    const struct app *app = *state;
    struct text scratch = prepare_scratch(app), alone = {""};
    struct launch_info info = {.scratch = scratch.chars,
                               .fake = app->needs_frame_hashes ? "hashes" : NULL};
    for (info.launch = app->cannot_show_picture ? BY_PRELOAD : ALONE; info.launch <= BY_TOOL;
         info.launch++) {
        struct process process = run_app(app, info);
        struct text hash = last_frame_hash(app, &process);
        process_free(&process);
        if (info.launch == ALONE) {
            alone = hash;
            continue;
        }
        if (!app->cannot_show_picture)
            assert_same_text(hash.chars, alone.chars);
        check_capture(app, capture_directory(info).chars);
        if (info.launch == BY_TOOL)
            expect_shader_statistics(capture_directory(info).chars);
        if (info.launch == BY_TOOL && app->is_benchmarked)
            expect_shader_times(capture_directory(info).chars);
    }
    if (app->fixes)
        check_findings_by_trial(app, info, alone.chars);
    scratch_remove(scratch.chars);
}

static void on_zink(void **state)
{
    const struct app *app = *state;
    struct text scratch = prepare_scratch(app);
    /* Without timestamps, nothing of ours can lead Zink to the same edges. */
    struct launch_info info = {BY_TOOL, ZINK, .scratch = scratch.chars, .untimed = true};
    struct process process = run_app(app, info);
    process_free(&process);
    expect_agreement_with_zink(capture_directory(info).chars, api_of(app), &app->zink);
    scratch_remove(scratch.chars);
}

static json_t *report_of_frame(const char *directory, int frame)
{
    return tool_report(directory, STRINGS("--frame", text_format("%d", frame).chars));
}

#define EXPECT_FRAME(directory, frame, ...) \
    expect_frame(directory, frame, (struct expected_passes)PASS_LIST(__VA_ARGS__))

static void expect_frame(const char *directory, int frame, struct expected_passes passes)
{
    json_t *report = report_of_frame(directory, frame);
    expect_passes(element(report, "streams", 0), passes);
    json_decref(report);
}

struct counts {
    json_int_t render_passes, draws, transfers;
};

static void expect_counts(const char *directory, int frame, struct counts expected)
{
    json_t *report = report_of_frame(directory, frame);
    const json_t *stream = element(report, "streams", 0);
    struct counts found = {0};
    for (size_t i = 0; i < length_of(stream, "passes"); i++) {
        bool renders = strcmp(string_of(pass_at(stream, i), "kind"), "render") == 0;
        found.render_passes += renders;
        found.transfers += !renders;
        found.draws += integer_of(pass_at(stream, i), "draws");
    }
    if (memcmp(&found, &expected, sizeof found) != 0) {
        print_passes(stream);
        fail_test("frame %d has %lld render passes, %lld draws and %lld transfers", frame,
                  found.render_passes, found.draws, found.transfers);
    }
    json_decref(report);
}

/* It clears the window first, and draws to it only after the offscreen work. */
static void check_glmark2(const char *directory, const json_t *stream)
{
    enum { SHADOW = 1, REFRACT = 3, BLUR = 5, TERRAIN = 6, HORSE = 21516 };
    assert_integer(stream, "frames", 2 + 2 + 2 + 1);
    EXPECT_FRAME(directory, SHADOW, {.store = SCREEN * (4 + 4)},
                 {.role = "shadow", .draws = 1, .vertices = HORSE, .store = 1280 * 720 * 4},
                 {.role = "final",
                  .draws = 2,
                  .vertices = 4 + HORSE,
                  .load = SCREEN * (4 + 4),
                  .store = SCREEN * 4});
    expect_counts(directory, REFRACT, (struct counts){3, 2, 1});
    expect_counts(directory, BLUR, (struct counts){2 + 4 * 2 + 1, 1 + 4 * 3 + 1, 0});
    /* With the scene's set-up: two clears of the window, one pass and nine sets of mipmaps. */
    expect_counts(directory, TERRAIN, (struct counts){3 + 8, 1 + 8, 9 + 5});
}

static struct app glmark2 = {
    STRINGS("glmark2-es2", "-s", "640x360", "-b", "shadow:nframes=2", "-b", "refract:nframes=2",
            "-b", "desktop:effect=blur:nframes=2", "-b", "terrain:nframes=1"),
    .cannot_show_picture = true,
    .check = check_glmark2,
    ZINK_ALSO(LOADS_UNUSED(2 * SCREEN * 4), SPLITS_AT_REBIND(SCREEN * 4)),
};

static void glmark2_validates(void **state)
{
    (void)state;
    const struct app app = {.arguments = STRINGS("glmark2-es2", "--validate", "-b", "build", "-b",
                                                 "texture:texture-filter=mipmap", "-b", "effect2d",
                                                 "-b", "desktop:effect=blur", "-b", "buffer")};
    struct text scratch = prepare_scratch(&app);
    struct launch_info info = {.scratch = scratch.chars};
    struct process alone = run_app(&app, info);
    assert_contains(alone.out, "Validation: Success");
    require(!strstr(alone.out, "Failure"));
    for (info.launch = BY_PRELOAD; info.launch <= BY_TOOL; info.launch++) {
        struct process with_shim = run_app(&app, info);
        assert_same_text(with_shim.out, alone.out);
        require(render_totals_of(capture_directory(info).chars, "gles").draws > 0);
        process_free(&with_shim);
    }
    process_free(&alone);
    scratch_remove(scratch.chars);
}

/* It invalidates each target before the one draw to it, except for the window, which it cleared. */
static void check_mpv(const char *directory, const json_t *stream)
{
    require(integer_of(stream, "frames") >= 10);
    EXPECT_SAVINGS(stream,
                   {"split-pass", "final 320x180 RGBX8", 2 * QUARTER * 4, "Move the clear"});
    expect_counts(directory, 7, (struct counts){1 + 6 + 1, 6 + 1, 0});
    json_t *report = report_of_frame(directory, 7);
    assert_integer(member(element(report, "streams", 0), "frame"), "load_bytes", QUARTER * 4);
    json_decref(report);
}

/* For a picture that repeats, debanding must add no noise, and malloc must give zeros: without
 * them, mpv 0.35 shows a blank window in some runs. */
static struct app mpv = {
    STRINGS("mpv", "--no-config", "--load-scripts=no", "--ytdl=no", "--ao=null", "--untimed",
            "--frames=10", "--vo=gpu", "--gpu-context=x11egl", "--opengl-es=yes", "--gpu-sw=yes",
            "--profile=gpu-hq", "--deband-grain=0", "--deband-threshold=0",
            "av://lavfi:testsrc2=s=320x180,format=yuv420p"),
    STRINGS("MALLOC_PERTURB_=255"),
    .is_benchmarked = true,
    .needs_frame_hashes = true,
    .check = check_mpv,
};

/* The source, four steps of glow and the cube. Timing decides how often the window is drawn.
 */
static void check_gstreamer(const char *directory, const json_t *stream)
{
    json_int_t to_window = 0;
    for (size_t i = 0; i < length_of(stream, "passes"); i++) {
        const json_t *pass = pass_at(stream, i);
        if (strcmp(string_of(pass, "role"), "final") == 0)
            to_window += integer_of(pass, "executions");
        else
            assert_integer(element(pass, "attachments", 0), "store_bytes", 320 * 240 * 4);
    }
    struct render_totals totals = render_totals_of(directory, "gles");
    assert_int_equal(totals.passes, 10 * (1 + 4 + 1) + to_window);
    assert_int_equal(totals.draws, 10 * (2 + 4 + 1) + to_window);
    require(to_window >= 10);
    /* Only the cube uses its depth buffer. */
    assert_contains(string_of(finding_in(stream, "dead-store", NULL), "fix"),
                    "with GL_DEPTH_ATTACHMENT");
}

static struct app gstreamer = {
    STRINGS("gst-launch-1.0", "-q", "gltestsrc", "num-buffers=10", "!", "gleffects", "effect=glow",
            "!", "glfiltercube", "!", "glimagesink", "sync=false"),
    STRINGS("GST_GL_API=gles2", "GST_GL_PLATFORM=egl", "GST_GL_WINDOW=x11"),
    .needs_frame_hashes = true,
    .fixes = 1,
    .check = check_gstreamer,
};

static void check_love(const char *directory, const json_t *stream)
{
    static const char window[] = "final 640x360 RGBA8+D24S8";
    assert_integer(stream, "frames", 20);
    EXPECT_SAVINGS(stream,
                   {"separate-resolve", "resolve 640x360 4x RGBA8", 2 * SCREEN * 4 * 4, NULL},
                   {"split-pass", window, 2 * SCREEN * 4, "Move the clear"},
                   {"dead-store", window, SCREEN * 4, "GL_DEPTH and GL_STENCIL"});
    EXPECT_FRAME(
        directory, 10, {.store = SCREEN * (4 + 4), .ended_by = "framebuffer"},
        {.draws = 1,
         .vertices = 126,
         .store = SCREEN * 4 * 4,
         .msaa_writeback = SCREEN * 4 * 4,
         .stores = "written, invalidated/invalidated",
         .ended_by = "blit"},
        {TRANSFER("resolve"), .load = SCREEN * 4 * 4, .store = SCREEN * 4},
        {.draws = 1, .vertices = 6, .load = QUARTER * 8, .store = QUARTER * 8},
        {.role = "final", .draws = 1, .vertices = 6, .load = SCREEN * 4, .store = SCREEN * 4});
}

static struct app love_over_egl = {
    STRINGS("love", TESTS_DIR "/gl_apps/love"),
    STRINGS("LOVE_GRAPHICS_USE_OPENGLES=1", "SDL_VIDEO_X11_FORCE_EGL=1"),
    .fixes = 2,
    .check = check_love,
    ZINK_ALSO(LOADS_UNUSED(20 * SCREEN * 4)),
};

static struct app love_over_glx = {
    STRINGS("love", TESTS_DIR "/gl_apps/love"),
    STRINGS("LOVE_GRAPHICS_USE_OPENGLES=1"),
    .fixes = 2,
    .check = check_love,
};

/* It clears colour only after its depth prepass. It resolves depth twice, and normals that no
 * shader samples. */
static void check_godot_findings(const json_t *stream)
{
    static const char scene[] = "G-buffer 640x360 4x RGBA16F+RGBA16F+RGBA8+R8+D24";
    EXPECT_SAVINGS(
        stream, {"needless-load", scene, SCREEN * 4 * 8, "GL_COLOR_ATTACHMENT0"},
        {"needless-load", scene, SCREEN * 4 * 8, "GL_COLOR_ATTACHMENT1"},
        {"needless-load", scene, SCREEN * 4 * 4, "GL_COLOR_ATTACHMENT2"},
        {"unused-pass", "resolve 640x360 4x D24", SCREEN * (4 * 4 + 4), NULL},
        {"unused-pass", "resolve 640x360 4x RGBA8 to 640x360 RGBA16F", SCREEN * (4 * 4 + 8), NULL});
    size_t stores = 0, resolves = 0;
    for (size_t i = 0; i < length_of(stream, "findings"); i++) {
        const json_t *finding = element(stream, "findings", i);
        resolves += strcmp(string_of(finding, "rule"), "separate-resolve") == 0;
        if (strcmp(string_of(finding, "rule"), "msaa-writeback") != 0)
            continue;
        stores++;
        assert_string(element_with(stream, "passes", "id", string_of(finding, "related_pass")),
                      "role", "resolve");
    }
    /* Three colours and depth, and then colour again. Of these, the normals' resolve is unused. */
    assert_int_equal(stores, 3 + 1 + 1);
    assert_int_equal(resolves, 2 + 1 + 1);
}

/* Shadows, the scene (depth first), eight passes of SSAO, three that merge, ten of glow and one of
 * tone mapping. Five blits resolve and one shows the frame. */
static void check_godot(const char *directory, const json_t *stream)
{
    assert_integer(stream, "frames", 1 + 10); /* with the splash screen */
    expect_counts(directory, 7,
                  (struct counts){1 + 1 + 8 + 2 + 10 + 1, 6 * 5 + 8 + 2 + 10 + 1, 5 + 1});
    const json_t *resolve = element_with(stream, "passes", "role", "resolve");
    assert_integer(resolve, "load_bytes", SCREEN * 4 * 4);
    assert_integer(resolve, "store_bytes", SCREEN * 4);
    check_godot_findings(stream);
}

static struct app godot = {
    STRINGS("godot3-runner", "--path", "godot", "--audio-driver", "Dummy", "--video-driver",
            "GLES3"),
    STRINGS("PRINT_FRAME_HASH=1"),
    .api = "gl",
    .project = TESTS_DIR "/apps/godot",
    .fixes = 3 + 2,
    .check = check_godot,
    ZINK_ALSO(
        /* Each frame, it ends the depth prepass where the draw buffers change. So it reloads depth,
         * and spares the three colour loads that the model has from the second frame on. */
        {.passes = 10, .load_bytes = 10 * SCREEN * 4 * 4 - 9 * SCREEN * 4 * (8 + 8 + 4)},
        /* It draws two resolves of depth and one that converts colour, whose target starts empty.
         */
        {.passes = 10 * 3, .draws = 10 * 3, .load_bytes = 10 * SCREEN * (4 + 4) + 9 * SCREEN * 8},
        /* It draws eight mipmap levels at the start, from 64 x 128 down. */
        {.passes = 8, .draws = 8, .load_bytes = (8192 + 2048 + 512 + 128 + 32 + 8 + 2 + 1) * 4},
        LOADS_UNUSED(10 * SCREEN * (3 * 4 + 4 * 4)),
        LOADS_UNDEFINED((160 * 90 + 80 * 45 + 40 * 22) * 2)),
};

#define APP_TEST(app, driver)                                  \
    {                                                          \
#app "." #driver, on_##driver, .initial_state = &(app) \
    }

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        APP_TEST(glmark2, llvmpipe),
        APP_TEST(glmark2, zink),
        APP_TEST(mpv, llvmpipe),
        APP_TEST(mpv, zink),
        APP_TEST(gstreamer, llvmpipe),

        APP_TEST(love_over_egl, llvmpipe),
        APP_TEST(love_over_egl, zink),
        APP_TEST(love_over_glx, llvmpipe),
        APP_TEST(godot, llvmpipe),
        APP_TEST(godot, zink),
        cmocka_unit_test(glmark2_validates),
    };
    for (size_t i = 0; argc == 2 && i < COUNT_OF(tests); i++) {
        const struct CMUnitTest chosen[] = {tests[i]};
        if (strcmp(tests[i].name, argv[1]) == 0)
            return cmocka_run_group_tests(chosen, NULL, launch_stop_display);
    }
    fprintf(stderr, "usage: %s TEST\n", argv[0]);
    return EXIT_FAILURE;
}
