/* GLSL for the stages that a shader needs around it. Compilers delete outputs that nothing reads
 * and fold inputs that are constant, so these read every output and vary every input. */
#pragma once
#include "tools/pipeline/module.h"

/* The one attribute of a partner vertex shader: a vec4 with the position in xy, and in zw the
 * coordinates, from 0 to 1, of which all its outputs are made. */
#define PARTNER_ATTRIBUTE "tilemeter_seed"

enum { MAX_PARTNERS = 3, PARTNER_PATCH_VERTICES = 4 };

struct partner {
    enum cap_stage stage;
    char *source; /* for Vulkan; for g_free() */
};

/* Returns how many. */
size_t partners_for_vulkan(const struct spirv_module *module,
                           struct partner partners[MAX_PARTNERS]);

/* The vertex shader, for g_free(), to link in GL with a fragment shader of this source. */
char *partner_for_gl(const struct spirv_module *fragment, const char *source);
