/* The images and buffers that a pass's shaders can reach, out of all that were bound. */
#pragma once
#include "tools/findings/graph.h"

/* One access, with what was known of its image. */
struct shader_access {
    const struct cap_access *access;
    struct span span;
    uint64_t bytes;         /* may be CAP_UNKNOWN */
    uint32_t width, height; /* of its first level */
    bool is_static;         /* a texture that is filled once */
};

/* Derived from a definition of accesses. Those that each execution must follow come first. */
struct shader_accesses {
    uint64_t epoch;
    uint32_t count, followed;
    struct shader_access items[];
};

/* Applies the accesses of the execution in progress to the graph. */
void follow_shader_accesses(struct graph *graph, struct cap_definition *accesses);

/* The resource through which `shader` makes the access, or NULL if it does not. `*sure` is false
 * where the shader may make it, but we cannot tell. */
const struct resource *shader_resource(struct shader *shader, const struct cap_access *access,
                                       bool *sure);

/* To be safe, a resource that any of a program's shaders declares counts as read. */
bool shaders_may_read(const GPtrArray *shaders, const struct cap_access *access);
