/* Reflects GLSL by way of SPIR-V. */
#include "tools/reflect/glsl.h"
#include "tools/reflect/reflect_parts.h"

#include <string.h>

#define FETCH "\\bgl_LastFrag|" GLSL_FETCHED_OUTPUT

/* Sources can hold any bytes, so they are not matched as UTF-8. */
static bool matches(const char *source, const char *pattern)
{
    return g_regex_match_simple(pattern, source, G_REGEX_RAW, 0);
}

/* The driver's extensions are not glslang's, so it may have compiled other branches. */
static bool may_hide_side_effects(const char *source)
{
    return matches(source,
                   "\\b(?:imageStore|imageAtomic|atomic[A-Z]|xfb_)|\\bbuffer\\s+\\w+\\s*{") &&
           matches(source, "#\\s*(?:if|elif)(?:.|\\\\\\r?\\n)*\\bGL_[A-Z0-9]+_");
}

struct reflection *reflect_glsl(enum cap_stage stage, const char *code, size_t size,
                                const char **why)
{
    g_autofree char *source = glsl_source(code, size, why);
    g_autoptr(GArray) words = source ? glsl_translate(stage, source, why, NULL) : NULL;
    struct reflection *reflection =
        words ? reflect_spirv(stage, (uint32_t *)words->data, words->len, why) : NULL;
    if (reflection) {
        reflection->reads_attachments |=
            strstr(source, "_shader_framebuffer_fetch") && matches(source, FETCH);
        reflection->has_side_effects |= may_hide_side_effects(source);
    }
    return reflection;
}
