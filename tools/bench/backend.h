/* What the measurement needs from a graphics API. */
#pragma once
#include "tools/bench/bench.h"
#include "tools/bench/usage.h"

struct bench_run {
    const struct bench_settings *settings;
    enum cap_api api;
    const struct shader *shader; /* NULL for the trivial one */
    struct bench_result result;
    char *why; /* the first failure; once it is set, no more of the back end is called */

    struct spirv_module *module;
    const struct usage_map *usage;
    unsigned value_set; /* see values.h */
    void *state;        /* the back end's */
};

struct bench_backend {
    /* Sets the module, and the result's device and `software`. */
    void (*open)(struct bench_run *run);
    /* Makes all that a draw needs, for the result's size. */
    void (*load)(struct bench_run *run);
    /* Gives uniforms and buffers the values of the run's set. */
    void (*set_values)(struct bench_run *run);
    /* How many of the scene's probes the shader does not discard. */
    unsigned (*probe)(struct bench_run *run);
    /* Covers the target `count` times, and waits. Each is a pass of its own: within one, tilers and
     * llvmpipe skip the pixels that a later opaque draw covers. */
    void (*draw)(struct bench_run *run, enum bench_pattern pattern, unsigned count);
};

extern const struct bench_backend bench_gl_backend, bench_vulkan_backend;
