/* What a report must say about a GL program. */
#pragma once
#include "tests/support/tool.h"

enum { UNKNOWN = -1 };

/* A figure that is left out must be zero, and text that is left out is not checked. */
struct expected_pass {
    const char *kind; /* NULL for "render" */
    const char *role, *label, *ended_by;
    json_int_t executions; /* 0 for one */
    json_int_t draws;
    json_int_t vertices; /* 0 for three a draw */
    json_int_t groups;
    json_int_t load, store, resolve, msaa_writeback;
    /* The reasons, by attachment, with a stencil's after a slash: "cleared, cleared/unused". */
    const char *loads, *stores;
    bool untimed;
};

#define TRANSFER(name) .kind = "transfer", .role = (name)
#define COMPUTE(count)                                                                           \
    .kind = "compute", .groups = (count), .load = UNKNOWN, .store = UNKNOWN, .resolve = UNKNOWN, \
    .msaa_writeback = UNKNOWN

struct expected_passes {
    const struct expected_pass *items;
    size_t count;
};

#define PASS_LIST(...)                                        \
    {                                                         \
        (const struct expected_pass[]){__VA_ARGS__},          \
            COUNT_OF(((struct expected_pass[]){__VA_ARGS__})) \
    }

/* The stream must hold exactly these passes, in this order. */
void expect_passes(const json_t *stream, struct expected_passes expected);
json_t *pass_at(const json_t *stream, size_t index);
/* One line for each pass, on standard error. */
void print_passes(const json_t *stream);
void expect_note(const json_t *stream, const char *part);

struct outcome {
    const char *directory; /* of the capture */
    const char *out, *err; /* what the program printed */
    json_t *report, *stream;
};

struct expected_shader {
    const char *stage, *source;
    json_int_t draws;
};

/* The pass must have used exactly these shaders, and each must be dumped byte for byte. */
#define EXPECT_SHADERS(outcome, pass_index, ...)                                 \
    expect_shaders(outcome, pass_index, (struct expected_shader[]){__VA_ARGS__}, \
                   COUNT_OF(((struct expected_shader[]){__VA_ARGS__})))
void expect_shaders(const struct outcome *outcome, size_t pass_index,
                    const struct expected_shader *expected, size_t count);
void expect_dumped(const struct outcome *outcome, const char *stage, const char *source);
struct text hash_text(const void *bytes, size_t size);
