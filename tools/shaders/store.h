/* Statistics that a capture keeps, in statistics/RUN.COMPILER.json. */
#pragma once
#include "tools/analysis/shader_catalog.h"
#include "tools/shaders/statistics.h"

/* Complains if it cannot. */
void store_save(const char *directory, const char *run, const struct statistics *statistics);

bool store_has(const char *directory, const char *run, const char *compiler);

/* `compiler` is NULL for the first of compilers[] that has any. NULL if there are none, or after a
 * complaint if they are damaged. */
struct statistics *store_load(const char *directory, const char *run, const char *compiler);

/* From its catalog's statistics; NULL if there are none for it. */
const struct shader_statistics *statistics_of(const struct shader *shader);
