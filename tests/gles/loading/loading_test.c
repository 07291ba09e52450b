/* The shim sees the calls however a program finds them, and changes no other lookup. */
#include "tests/gles/harness/driver.h"
#include "tests/gles/harness/expect.h"
#include "tests/gles/loading/frames.h"
#include "tests/support/display.h"
#include "tests/support/files.h"

#include <stdlib.h>

/* The build system defines LOADING_DIR, which holds the programs and libraries. */
#define PROGRAM(name) LOADING_DIR "/loading_" name
#define LIBRARY(name) LOADING_DIR "/lib" name ".so"

struct way {
    const char *name;
    const char *const *arguments, *const *environment;
    bool needs_display, is_desktop;
};

static const struct way ways[] = {
    {"linked", .arguments = STRINGS(PROGRAM("linked"))},
    {"dlsym_on_handles", .arguments = STRINGS(PROGRAM("dlopen"), "handle")},
    {"dlsym_by_default", .arguments = STRINGS(PROGRAM("dlopen"), "global")},
    {"dlsym_after_dlclose", .arguments = STRINGS(PROGRAM("dlopen"), "reopened")},
    {"variables_named_as_functions", .arguments = STRINGS(PROGRAM("variables"), "handle")},
    {"proc_address", .arguments = STRINGS(PROGRAM("proc_address"))},
    {"driver_returns_our_symbols", .arguments = STRINGS(PROGRAM("self_resolving"))},
    {"epoxy", .arguments = STRINGS(PROGRAM("epoxy"))},
    {"epoxy_desktop", STRINGS(PROGRAM("epoxy"), "desktop"), .is_desktop = true},
    {"sdl_over_glx", STRINGS(PROGRAM("sdl")), .needs_display = true},
    {"sdl_over_egl", STRINGS(PROGRAM("sdl")), STRINGS("SDL_VIDEO_X11_FORCE_EGL=1"),
     .needs_display = true},
    {"glx_es_window", STRINGS(PROGRAM("glx"), "es"), .needs_display = true},
    {"glx_es_pbuffer", STRINGS(PROGRAM("glx"), "pbuffer"), .needs_display = true},
    {"glx_no_config", STRINGS(PROGRAM("glx"), "no-config"), .needs_display = true},
    {"glx_legacy", STRINGS(PROGRAM("glx"), "legacy"), .needs_display = true, .is_desktop = true},
};

static void check_capture(const struct way *way, const char *directory)
{
    json_t *report = tool_report(directory, NULL);
    json_t *stream = stream_of(report, way->is_desktop ? "gl" : "gles");
    assert_boolean(stream, "complete", true);
    assert_integer(stream, "frames", FRAMES);
    assert_length(stream, "passes", 2);
    const json_t *pass = pass_at(stream, 0);
    assert_integer(pass, "executions", FRAMES);
    assert_integer(pass, "draws", DRAWS);
    assert_integer(pass, "load_bytes", 0);
    assert_integer(pass, "store_bytes", WIDTH * HEIGHT * 4);
    assert_length(pass, "shaders", 2);
    assert_string(pass_at(stream, 1), "role", "readback");
    json_decref(report);
}

static void sees_the_calls(void **state)
{
    const struct way *way = *state;
    struct text scratch = scratch_create(way->name);
    struct launch_info info = {.scratch = scratch.chars, .needs_display = way->needs_display};
    struct command command = {way->arguments, .environment = way->environment};
    struct process alone = launch_program(info, command);
    assert_contains(alone.out, "pixel ff00ff");

    for (info.launch = BY_PRELOAD; info.launch <= BY_TOOL; info.launch++) {
        struct process with_shim = launch_program(info, command);
        assert_same_text(with_shim.out, alone.out);
        check_capture(way, capture_directory(info).chars);
        process_free(&with_shim);
    }
    process_free(&alone);
    scratch_remove(scratch.chars);
}

static void expect_no_trace(struct launch_info info, struct command command,
                            const struct process *alone)
{
    struct process with_shim = launch_program(info, command);
    assert_same_text(with_shim.out, alone->out);
    assert_same_text(with_shim.err, alone->err);
    assert_int_equal(file_count(capture_directory(info).chars), 0);
    process_free(&with_shim);
}

static void check_lookups(const char *shim)
{
    struct text scratch = scratch_create("lookups");
    struct launch_info info = {BY_PRELOAD, .scratch = scratch.chars,
                               .preloads = LIBRARY("lookups_preload")};
    struct command command = {.arguments = STRINGS(PROGRAM("lookups"), LIBRARY("lookups_plugin"))};
    struct process alone = launch_program(info, command);
    assert_contains(alone.out, "RTLD_DEFAULT finds it: 1\nRTLD_NEXT finds it: 1\n");

    const struct text orders[] = {text_format("%s:%s", shim, LIBRARY("lookups_preload")),
                                  text_format("%s:%s", LIBRARY("lookups_preload"), shim)};
    for (size_t i = 0; i < COUNT_OF(orders); i++) {
        info.preloads = orders[i].chars;
        expect_no_trace(info, command, &alone);
    }
    process_free(&alone);
    scratch_remove(scratch.chars);
}

static void other_lookups_are_unchanged(void **state)
{
    (void)state;
    check_lookups(TILEMETER_SHIM);
}

/* Forwarding RTLD_NEXT takes a tail call, which GCC does not make unless it optimizes. */
static void other_lookups_are_unchanged_without_optimization(void **state)
{
    (void)state;
    check_lookups(LOADING_DIR "/debug/lib/libtilemeter_gles.so");
}

static void shell_gets_nothing(void **state)
{
    (void)state;
    static const char script[] = "grep Threads: /proc/self/status; ls /proc/self/fd; "
                                 "grep -c 'lib.*GL' /proc/self/maps; ls -A";
    struct text scratch = scratch_create("shell");
    struct launch_info info = {.scratch = scratch.chars};
    struct command command = {STRINGS("sh", "-c", script), .directory = scratch.chars};
    struct process alone = launch_program(info, command);
    info.launch = BY_PRELOAD;
    expect_no_trace(info, command, &alone);
    process_free(&alone);
    scratch_remove(scratch.chars);
}

/* It loads a GL driver for its GLX extension, but makes no context. */
static void x_server_gets_nothing(void **state)
{
    (void)state;
    struct text scratch = scratch_create("x-server");
    struct text capture = text_format("%s/capture", scratch.chars);
    setenv("TILEMETER_OUTPUT", capture.chars, 1);
    setenv("LD_PRELOAD", TILEMETER_SHIM, 1);
    setenv("ASAN_OPTIONS", SANITIZER_OPTIONS, 1);
    struct display display = display_start();
    unsetenv("LD_PRELOAD");
    display_stop(&display);
    assert_int_equal(file_count(capture.chars), 0);
    scratch_remove(scratch.chars);
}

int main(void)
{
    struct CMUnitTest way_tests[COUNT_OF(ways)];
    for (size_t i = 0; i < COUNT_OF(ways); i++)
        way_tests[i] =
            (struct CMUnitTest){ways[i].name, sees_the_calls, .initial_state = (void *)&ways[i]};
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(other_lookups_are_unchanged),
        cmocka_unit_test(other_lookups_are_unchanged_without_optimization),
        cmocka_unit_test(shell_gets_nothing),
        cmocka_unit_test(x_server_gets_nothing),
    };
    int failures = cmocka_run_group_tests(way_tests, NULL, launch_stop_display);
    return failures + cmocka_run_group_tests(tests, NULL, NULL) != 0;
}
