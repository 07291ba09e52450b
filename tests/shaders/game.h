/* Captures with real shader code, made without a driver from a list of what a frame draws. */
#pragma once
#include "tests/cli/cli.h"
#include "tests/cli/script.h"

enum { MOST_TEXTURES = 2 };

/* A program, and its draws. */
struct material {
    const char *vertex, *fragment, *compute; /* GLSL; any may be NULL */
    const char *pass; /* a label; NULL if it is never drawn. One pass's materials are adjacent */
    uint32_t draws;   /* of 3 vertices each; 0 for 1 */
    uint64_t pass_ns; /* in the pass's first material; 0 if it is not timed */
    /* For each mipmapped texture that its fragment shader samples: 'b'ilinear or 't'rilinear. */
    const char *textures;
};

struct game {
    const struct material *materials;
    size_t count;
    enum cap_api api;         /* for Vulkan, the GLSL is compiled to SPIR-V */
    const char *run, *device; /* NULL for "run" and "Paper GPU" */
};

enum { GAME_FRAMES = 2 };

#define MATERIALS(...)                                   \
    .materials = (const struct material[]){__VA_ARGS__}, \
    .count = COUNT_OF(((const struct material[]){__VA_ARGS__}))

#define PLAIN_VERTEX \
    "attribute vec4 p; varying mediump vec2 uv;\nvoid main() { gl_Position = p; uv = p.xy; }\n"

/* `remark` is a comment: it makes another shader, or tells the stand-in for malioc what to say. */
#define FRAGMENT(remark)                                                              \
    "// " remark "\nprecision mediump float; varying vec2 uv; uniform sampler2D t;\n" \
    "void main() { gl_FragColor = texture2D(t, uv); }\n"

/* Declares the material's program, and writes its shaders to `directory`. */
void game_add_program(struct cap_encoder *encoder, const char *directory, enum cap_api api,
                      const struct material *material);

/* Adds a run to `directory`, which starts later than those before it. */
void game_add(const char *directory, struct game game);

/* The same in a new scratch directory. */
struct text game_capture(struct game game);

/* Of GLSL as it is. */
struct text hash_of(const char *source);

/* The element of a document's "shaders". */
json_t *shader_in(const json_t *document, const char *source);

/* Puts the stand-in for malioc first on the PATH. */
void use_malioc_stand_in(void);
