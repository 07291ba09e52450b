/* Captures of many frames, made from a list of the passes that a frame runs. */
#pragma once
#include "tests/unit/synthetic.h"

#include <jansson.h>

/* A pass with one draw to a square RGBA8 image, which it clears and stores. */
struct step {
    uint32_t size;
    uint16_t samples; /* 0 for one */
    uint32_t shader;  /* its fragment shader's hash; 0 for 0xb2 */
    const char *label;
    uint64_t image; /* 0 for one that the capture says nothing about, so no rule applies */
    bool only_clears, loads, discards, presents, compute, unknown_format;
    uint64_t gpu_ns;       /* 0 if it is not timed */
    uint32_t first, every; /* the frames that run it; `every` is 1 if it is 0 */
};

#define ONCE UINT32_MAX /* for `every` */

struct script {
    const struct step *steps;
    size_t count;
    uint32_t frames;
    const char *run, *process; /* NULL for "run" and "synthetic" */
    enum cap_api api;
    const char *gap; /* makes the capture incomplete */
};

#define STEPS(...)                               \
    .steps = (const struct step[]){__VA_ARGS__}, \
    .count = COUNT_OF(((const struct step[]){__VA_ARGS__}))

/* What a step of this size stores, or loads. */
#define IMAGE_BYTES(size) (INT64_C(4) * (size) * (size))

/* Adds a stream to `directory`, which starts later than those before it. */
void script_add(const char *directory, struct script script);

/* The same in a new scratch directory. */
struct text script_capture(struct script script);

/* "scene" only clears an image of this size, which "ui" loads and presents: one split pass. If
 * `with_unused`, "debug" first clears 1 MB that nothing reads. */
struct text wasteful_capture(uint32_t size, bool with_unused);

/* Runs `tilemeter`, checks its exit status, and parses what it prints. */
#define TILEMETER_JSON(status, ...) \
    tilemeter_json(status, STRINGS(TILEMETER_TOOL, __VA_ARGS__, "--json"))
json_t *tilemeter_json(int status, const char *const *arguments);
