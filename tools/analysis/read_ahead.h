/* Reflects many shaders on all cores, before shader_reflection() asks for them one by one. */
#pragma once
#include "tools/analysis/shader_catalog.h"

/* The first `count` of `shaders`, which are struct shader. Shows progress. */
void read_shaders(const GPtrArray *shaders, guint count);

/* The shaders of those `programs` (each an array of struct shader) that run anywhere in the
 * stream's file. Apps make far more than they use. */
void read_shaders_in_use(const char *path, const GPtrArray *programs);
