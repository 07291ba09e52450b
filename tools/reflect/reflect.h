/* Static facts about a shader, read from its code. */
#pragma once
#include "capture/shader.h"

#include <glib.h>
#include <stdbool.h>

enum resource_kind { RESOURCE_TEXTURE, RESOURCE_STORAGE_IMAGE, RESOURCE_STORAGE_BUFFER };

struct resource {
    uint32_t set, binding; /* meaningless for GLSL */
    enum resource_kind kind;
    bool used;     /* by an entry point of the shader's stage; false if it is only declared */
    bool writable; /* not declared read-only */
};

enum precision { PRECISION_HIGH = 1, PRECISION_MEDIUM = 2 }; /* a structure can have both */
enum { REFLECTED_NAME_SIZE = 64 };

/* An input or output of the stage. */
struct stage_variable {
    char name[REFLECTED_NAME_SIZE]; /* any bytes, perhaps cut short; empty if it was stripped */
    uint32_t bytes;
    uint8_t precision; /* enum precision; medium is all that takes less than 32 bits */
    bool is_output;
};

struct reflection {
    /* For each vertex, or fragment, as declared. Medium and low precision count half. */
    uint32_t input_bytes;
    uint32_t output_bytes; /* with the position and point size, where they are written */

    bool discards;          /* or demotes, or writes the sample mask */
    bool writes_depth;      /* or the stencil reference */
    bool early_tests;       /* forced by the shader */
    bool reads_attachments; /* input attachments, tile images or framebuffer fetch */

    /* True wherever in doubt: it has a writable buffer, image, texel buffer or atomic counter, a
     * buffer address, or transform feedback. */
    bool has_side_effects;
    bool writes_unsized_memory; /* through a buffer address or texel buffer */

    /* struct resource: every image (input attachments too) or storage buffer that it declares.
     * Several can share a binding. */
    GArray *resources;

    /* Of the stage's first entry point. */
    char entry_point[REFLECTED_NAME_SIZE];
    GArray *variables; /* struct stage_variable */
};

/* NULL if the code cannot be understood, with a constant text in `*why`. Never prints or exits.
 * For one thread only. The first call starts a child process, which lasts as long as this one. */
struct reflection *reflect(const struct cap_shader *shader, const void *code, size_t size,
                           const char **why);
void reflection_free(struct reflection *reflection); /* accepts NULL */

/* What reflect() gave, as bytes between a process and its fork; and back. */
void reflection_pack(const struct reflection *reflection, const char *why, GByteArray *bytes);
struct reflection *reflection_unpack(const void *bytes, size_t size, const char **why);
