/* Values for uniforms and buffers, under which a shader does its work: no zeros that switch a
 * branch off or divide, and no integers so large that a loop never ends. They depend on a uniform's
 * name and not on its place, so that editing a shader leaves the others as they were. */
#pragma once
#include "tools/bench/backend.h"

/* The first is the usual one. The others are for shaders that discard under it. */
enum { VALUE_SETS = 16 };

/* The components of a uniform in the run's set, column by column. */
void values_of(struct bench_run *run, const struct leaf *leaf, bool integer, double values[16]);

/* The bytes of a uniform or storage buffer, or of the push constants. */
GArray *values_of_block(struct bench_run *run, const struct module_variable *variable);
