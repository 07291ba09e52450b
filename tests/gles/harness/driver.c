#include "tests/gles/harness/driver.h"

#include "tests/gles/fake_driver/fake_driver.h"
#include "tests/support/display.h"
#include "tests/vulkan/harness/stack.h"

#include <string.h>

static struct display display;

int launch_stop_display(void **state)
{
    (void)state;
    if (display.server.pid)
        display_stop(&display);
    return 0;
}

void preload_environment(struct strings *environment, const char *libraries)
{
    strings_add(environment, "LD_PRELOAD=%s", libraries);
    strings_add(environment, "ASAN_OPTIONS=" SANITIZER_OPTIONS);
}

void select_gl_driver(struct strings *environment, struct launch_info info)
{
    struct stack stack = stack_find("system");
    stack_environment(&stack, info.scratch, false, environment);
    strings_add(environment, "GALLIUM_DRIVER=%s", info.driver == ZINK ? "zink" : "llvmpipe");
    strings_add(environment, "ASAN_OPTIONS=%s", SANITIZER_OPTIONS);
    strings_add_all(environment, STRINGS("LIBGL_ALWAYS_SOFTWARE=1", "VK_LOADER_DEBUG",
                                         "__GLX_VENDOR_LIBRARY_NAME=mesa"));

    if (info.fake) {
        strings_add(environment, "__EGL_VENDOR_LIBRARY_FILENAMES=%s", FAKE_GL_MANIFEST);
        strings_add(environment, FAKE_FEATURES_VARIABLE "=%s", info.fake);
    }

    if (info.needs_display && !display.server.pid)
        display = display_start();
    strings_add_all(environment, info.needs_display
                                     ? STRINGS("EGL_PLATFORM=x11", display.variable.chars)
                                     : STRINGS("EGL_PLATFORM=surfaceless"));
}

struct text capture_directory(struct launch_info info)
{
    static const char *const names[] = {"alone", "preload", "run"};
    return text_format("%s/%s", info.scratch, names[info.launch]);
}

struct process launch_program(struct launch_info info, struct command command)
{
    struct text directory = capture_directory(info);
    struct strings environment = {0};
    select_gl_driver(&environment, info);
    if (info.launch == BY_PRELOAD) {
        preload_environment(&environment, info.preloads ? info.preloads : TILEMETER_SHIM);
        strings_add(&environment, "TILEMETER_OUTPUT=%s", directory.chars);
    }
    if (info.untimed)
        strings_add(&environment, "TILEMETER_GPU_TIME=off");
    strings_add_all(&environment, command.environment);
    command.environment = environment.items;
    struct process process =
        info.launch == BY_TOOL ? tool_run(directory.chars, NULL, command) : process_run(command);
    strings_free(&environment);

    if (process.status != 0)
        print_error("in %s:\n", directory.chars);
    assert_status(&process, 0);
    return process;
}

struct process try_program(struct launch_info info, const char *const *options,
                           struct command command)
{
    struct strings environment = {0};
    select_gl_driver(&environment, info);
    strings_add(&environment, REPEATABLE_LLVMPIPE);
    strings_add_all(&environment, command.environment);
    command.environment = environment.items;
    struct process process =
        tool_try(capture_directory(info).chars, text_format("%s/trial", info.scratch).chars,
                 options, command);
    strings_free(&environment);
    return process;
}

void assert_same_text(const char *with_shim, const char *alone)
{
    while (*with_shim || *alone) {
        size_t length = strcspn(alone, "\n");
        if (strncmp(with_shim, alone, length + 1) != 0)
            fail_test("with the shim: %.*s\nwithout it:    %.*s", (int)strcspn(with_shim, "\n"),
                      with_shim, (int)length, alone);
        length += alone[length] == '\n';
        with_shim += length;
        alone += length;
    }
}

json_t *stream_of(const json_t *report, const char *api)
{
    json_t *first = element_with(report, "streams", "api", api);
    for (size_t i = 0; i < length_of(report, "streams"); i++) {
        const json_t *other = element(report, "streams", i);
        if (other != first && strcmp(string_of(other, "api"), api) == 0)
            assert_length(other, "passes", 0);
    }
    return first;
}
