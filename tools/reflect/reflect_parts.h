/* The steps of reflect(). They run in the caller's process, which bad code can crash or hang. Each
 * gives NULL or false with a constant text in `*why`. */
#pragma once
#include "tools/reflect/reflect.h"

#include <spirv_cross_c.h>

struct reflection *reflect_unguarded(const struct cap_shader *shader, const void *code, size_t size,
                                     const char **why);
struct reflection *reflect_glsl(enum cap_stage stage, const char *code, size_t size,
                                const char **why);
struct reflection *reflect_spirv(enum cap_stage stage, const uint32_t *words, size_t count,
                                 const char **why);

struct spirv_variable {
    uint32_t id, type;
    SpvStorageClass storage;
    bool used;
};

/* What SPIRV-Cross's C API does not tell about a module's instructions. */
struct spirv_scan {
    GArray *variables; /* struct spirv_variable: all outside functions. The caller frees it */
    bool discards;
};

/* Only code that an entry point of `stage` can reach counts as using or discarding. Fails on any
 * instruction or operand that SPIRV-Tools does not know. */
bool spirv_scan(enum cap_stage stage, const uint32_t *words, size_t count, struct spirv_scan *scan,
                const char **why);

enum cap_stage spirv_stage(SpvExecutionModel model);

/* Whether the stage's outputs, or else its inputs, are arrays over vertices. */
bool spirv_sees_several_vertices(enum cap_stage stage, bool outputs);

/* A specialization constant counts at its default. False if the length is computed from one. */
bool spirv_array_length(spvc_compiler compiler, spvc_type type, unsigned dimension,
                        uint32_t *length);

/* The assembly, or else NULL and a reason; either is for g_free(). */
char *spirv_disassemble(const uint32_t *words, size_t count, char **why);
