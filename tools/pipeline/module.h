/* One stage of a SPIR-V module, with what it takes to build a pipeline around it.
 *
 * All of this folder runs in child processes, as bad code can crash the libraries. Failures give
 * NULL or false, with `*why` for g_free(). */
#pragma once
#include "tools/analysis/shader_catalog.h"

#include <spirv_cross_c.h>

struct module_variable {
    SpvId id;
    spvc_type type;
    SpvStorageClass storage;
    const char *name; /* may be empty */
    bool used;
    bool per_vertex; /* its outermost array is over the vertices of a primitive */
};

struct spirv_module {
    enum cap_stage stage;
    GArray *words;
    spvc_context context;
    spvc_compiler compiler;
    const char *entry; /* the first entry point for the stage */
    bool discards;
    /* struct module_variable. No built-ins, and only the resources that are used. */
    GArray *inputs, *outputs, *resources;
};

/* Takes `words`. */
struct spirv_module *module_open(enum cap_stage stage, GArray *words, char **why);
void module_free(struct spirv_module *module); /* accepts NULL */

/* A step of module_open(): a constant text if its inputs or outputs are too large; or NULL. */
const char *module_over_limits(const struct spirv_module *module);

/* A captured shader, as Vulkan takes it, with the constants that the app first specialized it with.
 */
struct spirv_module *module_of_shader(const struct shader *shader, char **why);

/* A captured GLSL shader as a string, for g_free(). Its blocks are given the std140 layout where
 * they left that to the driver. */
char *module_source_of(const struct shader *shader, char **why);

/* From GL's GLSL, under its own names. For reading only: no driver takes it. */
struct spirv_module *module_of_glsl(enum cap_stage stage, const char *source, char **why);

/* From GLSL that is written for Vulkan. */
struct spirv_module *module_of_vulkan_glsl(enum cap_stage stage, const char *source, char **why);

bool module_has_mode(const struct spirv_module *module, SpvExecutionMode mode);
bool module_has_capability(const struct spirv_module *module, SpvCapability capability);
bool module_writes_depth(const struct spirv_module *module);
bool module_is_storage_buffer(const struct spirv_module *module,
                              const struct module_variable *block);
bool module_decorates(const struct spirv_module *module, SpvId id, SpvDecoration decoration);
unsigned module_decoration(const struct spirv_module *module, SpvId id, SpvDecoration decoration);

/* Dimension 0 is the innermost. One that is sized at run time counts as `unsized`. */
uint32_t module_array_length(const struct spirv_module *module, spvc_type type, unsigned dimension,
                             uint32_t unsized);

/* Of all its dimensions together. */
uint32_t module_element_count(const struct spirv_module *module, spvc_type type, uint32_t unsized);

bool type_is_float(spvc_type type);
bool type_is_signed(spvc_type type);

/* The type of an image's texels. */
spvc_type module_texel_type(const struct spirv_module *module, spvc_type image);

/* A scalar, vector, matrix, image or sampler within a variable. */
struct leaf {
    const char *path; /* such as "lights[2].color" */
    spvc_type type;   /* its array dimensions do not apply */
    /* In a buffer or push constants, these give each component's place in bytes. */
    uint32_t offset, row_stride, column_stride;
};

struct leaf_visitor {
    void (*visit)(void *context, const struct leaf *leaf);
    void *context;
    bool numbered; /* members are called m0, m1... whatever their names */
};

enum { UNSIZED_ELEMENTS = 4096 }; /* that are visited of an array that is sized at run time */

/* Visits all in `type`, but for its outermost `skipped` array dimensions. */
void module_visit(const struct spirv_module *module, spvc_type type, unsigned skipped,
                  const char *name, const struct leaf_visitor *visitor);
