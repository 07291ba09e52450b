/* The size of one context's vertices. Each function comes before the app's call, and accepts a
 * NULL `array`. */
#pragma once
#include "gles-shim/programs.h"

enum { SHIM_ATTRIBUTES = 32 };

struct shim_vertex_array {
    uint32_t enabled, instanced_bindings; /* a bit for each */
    uint8_t bytes[SHIM_ATTRIBUTES], bindings[SHIM_ATTRIBUTES];
};

struct shim_vertex_arrays {
    struct shim_vertex_array *bound; /* NULL if memory ran out */
    struct cap_map objects;
    struct shim_vertex_array unnamed;
};

void shim_vertex_arrays_init(struct shim_vertex_arrays *arrays);
void shim_vertex_arrays_finish(struct shim_vertex_arrays *arrays);

/* Makes an object that is new. */
struct shim_vertex_array *shim_named_array(struct shim_context *context, GLuint name);
void shim_bind_array(struct shim_context *context, GLuint name);
void shim_delete_arrays(struct shim_context *context, GLsizei count, const GLuint *names);

void shim_enable_attribute(struct shim_context *context, struct shim_vertex_array *array,
                           GLuint index, bool on);
void shim_set_attribute_format(struct shim_context *context, struct shim_vertex_array *array,
                               GLuint index, GLint size, GLenum type);
void shim_set_attribute_binding(struct shim_context *context, struct shim_vertex_array *array,
                                GLuint index, GLuint binding);
void shim_set_divisor(struct shim_context *context, struct shim_vertex_array *array, GLuint binding,
                      GLuint divisor);

/* The bytes of the enabled per-vertex attributes that the programs read, as in struct cap_tally. */
uint16_t shim_vertex_size(const struct shim_vertex_arrays *arrays,
                          const struct shim_in_use *in_use);
