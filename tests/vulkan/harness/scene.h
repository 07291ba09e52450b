/* A scene is a small Vulkan app with what its report must say. Each source file in tests/vulkan
 * lists some in `scenes`, and becomes a program that is both the app and its test:
 *
 *     PROGRAM system|current [SCENE]   test on that driver stack
 *     PROGRAM draw SCENE [fixed]       be the app, or its twin
 *
 * A scene runs without our layer, with it above the validation layer, and with it below. All runs
 * must give the same pixels and pass IDs, and validation must have nothing to say. If it has
 * findings that `tilemeter try` can apply, it runs once more with them applied and poisoned. */
#pragma once
#include "tests/vulkan/harness/expect.h"
#include "tests/vulkan/harness/pipeline.h"

struct scene {
    const char *name;
    void (*draw)(struct gpu *gpu); /* what it leaves in `gpu->commands` is submitted afterwards */
    void (*run)(void);             /* in place of `draw`, for a scene that opens its own devices */
    void (*check)(const struct outcome *outcome);
    struct gpu_info gpu;
    const char *const *options; /* pairs of a flag of `tilemeter run` and its value */
    size_t children;            /* processes that add a stream of their own */

    bool runs_once; /* only above validation: it is about the report, not about forwarding */
    /* With `gpu->is_fixed` it follows the report's advice. It must then show the same pixels, save
     * what was promised, and leave nothing more to save. */
    bool has_twin;
    bool tries_every_launch; /* also run it with each other way to enable the layer */
    /* Why the scene alone draws messages from validation. Ours must then add no other kind. */
    const char *upsets_validation;
    /* Why the validation layer cannot run the scene at all. */
    const char *crashes_validation;
};

#define SCENE(scene) .name = #scene, .draw = draw_##scene, .check = check_##scene
#define FRAME_ON_SUBMIT .options = STRINGS("--frame-on", "submit")

/* Ends with an empty row. */
extern const struct scene scenes[];
