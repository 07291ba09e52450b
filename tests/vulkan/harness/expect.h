/* What a report must say about a scene. */
#pragma once
#include "tests/support/tool.h"

enum { UNKNOWN = -1 };

/* A figure that is left out must be zero, and text that is left out is not checked. Compute and ray
 * tracing passes must have unknown bytes. */
struct expected_pass {
    const char *kind; /* NULL for "render" */
    const char *role, *label;
    json_int_t executions; /* 0 for one */
    json_int_t untimed;    /* how many of them have no GPU time */
    json_int_t draws;
    json_int_t vertices; /* 0 for three a draw */
    json_int_t groups;
    json_int_t load, store, resolve, msaa_writeback;
};

#define TRANSFER(name) .kind = "transfer", .role = (name)

struct outcome {
    const char *directory; /* of the capture */
    const char *output;    /* what the scene printed */
    json_t *report;
    json_t *stream; /* the first */
};

void expect_pass(const json_t *pass, struct expected_pass expected);

/* The stream must hold exactly these passes in this order, `repeats` times over. */
#define EXPECT_REPEATED(stream, repeats, ...)                             \
    expect_passes(stream, repeats, (struct expected_pass[]){__VA_ARGS__}, \
                  COUNT_OF(((struct expected_pass[]){__VA_ARGS__})))
#define EXPECT_PASSES(stream, ...) EXPECT_REPEATED(stream, 1, __VA_ARGS__)
void expect_passes(const json_t *stream, size_t repeats, const struct expected_pass *expected,
                   size_t count);

json_t *pass_at(const json_t *stream, size_t index);
json_t *attachment_used_as(const json_t *pass, const char *use);

/* `report --frame`. Release with json_decref. */
json_t *report_of_frame(const struct outcome *outcome, int frame);

struct expected_shader {
    const char *name;
    const char *code; /* the file that holds it, if that has another name */
    json_int_t draws, vertices;
};

/* The pass must have used exactly these shaders, and each must be dumped byte for byte. Draws and
 * vertices are checked for render passes. */
#define EXPECT_SHADERS(outcome, pass, ...)                                 \
    expect_shaders(outcome, pass, (struct expected_shader[]){__VA_ARGS__}, \
                   COUNT_OF(((struct expected_shader[]){__VA_ARGS__})))
void expect_shaders(const struct outcome *outcome, const json_t *pass,
                    const struct expected_shader *expected, size_t count);
json_t *work_of_shader(const json_t *pass, const char *name);
void expect_dumped(const struct outcome *outcome, struct expected_shader shader);
/* In the report and on disk. */
void expect_shader_count(const struct outcome *outcome, size_t count);

/* A scene hands a number to its check through standard output. */
void scene_tell(const char *name, uint64_t value);
/* The sum of all that were told under the name. */
uint64_t scene_told(const char *output, const char *name);
