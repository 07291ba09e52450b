/* A scene is a small GL app with what its report must say. Each source file in tests/gles holds
 * some, and becomes a program that is both the app and its test:
 *
 *     PROGRAM llvmpipe|zink [SCENE]   test on that driver
 *     PROGRAM draw|fixed SCENE        be the app, or its twin
 *
 * A scene runs alone and then with the shim: preloaded on llvmpipe, and through `tilemeter run` on
 * Zink, where the layer's view must agree (see zink.h). Both runs must print the same, and at its
 * end a scene prints its pixels and state (see observe.h). On llvmpipe, a scene with findings that
 * `tilemeter try` can apply must print the same again with all of them poisoned. */
#pragma once
#include "tests/gles/client/drawing.h"
#include "tests/gles/harness/driver.h"
#include "tests/gles/harness/expect.h"
#include "tests/gles/harness/observe.h"
#include "tests/gles/harness/zink.h"

enum drivers { BOTH_DRIVERS, ONLY_LLVMPIPE, ONLY_ZINK };

struct scene {
    const char *name;
    void (*draw)(void);
    struct gl_info gl;
    enum drivers drivers;
    const char *const *environment;
    const char *fake; /* features of the fake driver, which then wraps llvmpipe; may be "" */

    struct expected_passes passes;                /* may be left out where `check` is given */
    void (*check)(const struct outcome *outcome); /* may be NULL */
    bool is_incomplete;
    size_t other_streams; /* of GL, beside that of the scene's own process and API */
    /* The scene runs twice with the shim, into one directory; the last run is checked. */
    bool runs_again;
    /* It runs once more with `scene_is_fixed`, and must then show the same and save as promised. */
    bool has_twin;
    bool tries_itself; /* its check takes the place of the run with poison */
    struct zink_differences zink;
};

/* Follows the scene's function. The other arguments are fields of `struct scene`. */
#define SCENE(function, ...)                                      \
    static const struct scene scene_##function;                   \
    __attribute__((constructor)) static void add_##function(void) \
    {                                                             \
        scene_add(&scene_##function);                             \
    }                                                             \
    static const struct scene scene_##function = {.name = #function, .draw = function, __VA_ARGS__}
#define PASSES(...) .passes = PASS_LIST(__VA_ARGS__)
void scene_add(const struct scene *scene);

/* The context that is current when a scene starts, and must be again when it ends. */
extern struct gl *scene_gl;
extern bool scene_is_fixed;

/* For a check: `tilemeter try` on the scene's capture, with the app as "draw" or "fixed". */
struct process scene_try(const char *mode, const char *const *options);

/* If a scene that has a surface never calls this, it is called at its end. */
void end_frame(void);

/* A bound target whose attachments all hold contents, from a pass that is over. */
#define FILLED_TARGET(...) target_fill(TARGET(__VA_ARGS__))
struct target target_fill(struct target target);
/* That pass, given the bytes of a pixel. */
#define FILLING(bytes)                                              \
    {                                                               \
        .draws = 1, .store = PIXELS * (bytes), .ended_by = "finish" \
    }

/* One draw on a target of RGBA8, which it starts afresh or has to load. */
#define FRESH .draws = 1, .store = PIXELS * 4
#define RELOADED FRESH, .load = PIXELS * 4

/* The calls that reached the fake driver before the scene's function returned, separated by
 * spaces and without their text. `kinds` lists those to keep. */
struct text driver_calls(const struct outcome *outcome, const char *kinds);
