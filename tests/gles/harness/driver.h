/* Runs GL programs on a chosen driver, with or without the shim. */
#pragma once
#include "tests/support/tool.h"

/* The build system defines TILEMETER_SHIM, the path of this build's library. */

/* A sanitized shim comes before the sanitizer's own library, and replaces nothing of it. Mesa leaks
 * from libraries that it unloads, where no suppression can name them. */
#define SANITIZER_OPTIONS "verify_asan_link_order=0:detect_leaks=0"

enum driver { LLVMPIPE, ZINK };
enum launch { ALONE, BY_PRELOAD, BY_TOOL };

struct launch_info {
    enum launch launch;
    enum driver driver;
    const char *scratch;  /* holds HOME and the captures */
    bool needs_display;   /* otherwise EGL's default display is surfaceless */
    bool untimed;         /* with --gpu-time off */
    const char *fake;     /* features of the fake driver, which then wraps Mesa; or NULL */
    const char *preloads; /* for BY_PRELOAD, in place of the shim alone */
};

/* The program must succeed. Its capture goes to capture_directory(). */
struct process launch_program(struct launch_info info, struct command command);
struct text capture_directory(struct launch_info info);

/* `tilemeter try` on the capture that the same `info` has made. It may fail. */
struct process try_program(struct launch_info info, const char *const *options,
                           struct command command);

/* A teardown for cmocka: stops the X server, if a launch started one. */
int launch_stop_display(void **state);

/* For a test that starts the program itself. */
void select_gl_driver(struct strings *environment, struct launch_info info);
void preload_environment(struct strings *environment, const char *libraries);

/* Shows the first line that differs. */
void assert_same_text(const char *with_shim, const char *alone);

/* The first stream of that API. A program that only probes GL adds others, with no passes. */
json_t *stream_of(const json_t *report, const char *api);
