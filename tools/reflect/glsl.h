/* GLSL to SPIR-V, through glslang in the caller's process, which bad code can crash or hang.
 *
 * Failures give NULL, with a constant text in `*why`. If glslang complained, its first error is in
 * `*error`, for g_free(); `error` may be NULL. SPIR-V is an array of uint32_t. */
#pragma once
#include "capture/shader.h"

#include <glib.h>
#include <stdbool.h>

/* Matches an `inout` that is not a parameter. */
#define GLSL_FETCHED_OUTPUT "\\binout\\b(?=[^;(){}]*;)"

/* Is added to names that glslang reserves and GL does not. */
#define GLSL_RENAMED "_of_app"

/* A shader's bytes as a string, for g_free(). */
char *glsl_source(const char *code, size_t size, const char **why);

struct glsl_version {
    int number;          /* 0 if the source states none */
    const char *profile; /* "es", "core", "compatibility" or "" */
};

struct glsl_version glsl_version_of(const char *source);

/* As a driver takes it: no version is the oldest of the API, and ES 1.00 has the profile "es". */
struct glsl_version glsl_version_in(const char *source, bool api_is_es);

/* With each match of a regular expression replaced, for g_free(). */
char *glsl_replace(const char *source, const char *pattern, const char *replacement);

/* From GL's GLSL of any version. No driver would take the result, but its declarations and
 * precisions are right. */
GArray *glsl_translate(enum cap_stage stage, const char *source, const char **why, char **error);

/* From GLSL of a version that Vulkan allows. Loose uniforms are gathered in a block, and missing
 * locations and bindings are assigned. */
GArray *glsl_compile_for_vulkan(enum cap_stage stage, const char *source, const char **why,
                                char **error);
