/* The other side of a shader's inputs or outputs, in GLSL. */
#pragma once
#include "tools/pipeline/module.h"

/* Variables that the statements expect: a vec4 whose zw they use, and a float that they add to. */
#define VARYINGS_SEED "tilemeter_from"
#define VARYINGS_SUM "tilemeter_sum"

enum varyings_dialect {
    VARYINGS_BY_LOCATION, /* Vulkan */
    VARYINGS_BY_NAME,     /* GL */
    VARYINGS_OLD_BY_NAME, /* GL, with `varying` */
};

/* Both are for g_free(). */
struct varyings {
    char *declarations, *statements;
};

/* Gives each input a different value: floats between 0 and 1 that follow the seed, and integers
 * that are 0, though no compiler can tell. */
struct varyings varyings_written(const struct spirv_module *module, enum varyings_dialect dialect);

/* Uses each output. For Vulkan. */
struct varyings varyings_read(const struct spirv_module *module);
