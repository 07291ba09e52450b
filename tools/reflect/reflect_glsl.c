/* Reflects GLSL by way of SPIR-V.
 *
 * Asked for SPIR-V, glslang refuses old versions and all that they hold. Asked for nothing, it
 * parses by the shader's own version, as a GL driver does, and can still translate the result. No
 * driver would take that SPIR-V, but its declarations and precisions are right. */
#include "tools/reflect/reflect_parts.h"

#include <glslang/Include/glslang_c_interface.h>
#include <glslang/Public/resource_limits_c.h>
#include <string.h>

/* An `inout` that is not a parameter. */
#define FETCHED_OUTPUT "\\binout\\b(?=[^;(){}]*;)"
#define FETCH "\\bgl_LastFrag|" FETCHED_OUTPUT

/* Each leaves the inputs and outputs as they were. */
static const struct {
    const char *pattern, *replacement;
} rewrites[] = {
    /* glslang reserves the names of INTEL_shader_integer_functions2; mpv defines average(). */
    {"\\b(?:average|averageRounded|absoluteDifference|(?:add|subtract)Saturate|"
     "count(?:Lead|Trail)ingZeros)\\b",
     "\\0_of_app"},
    /* It crashes on translating this. */
    {"\\bftransform\\s*\\(\\s*\\)", "gl_Vertex"},
    /* It lacks some, such as EXT_draw_buffers. Any new syntax of theirs still fails. */
    {"(#\\s*extension\\s+\\w+\\s*:\\s*)require", "\\1enable"},
    /* It does not know framebuffer fetch. */
    {"\\blayout\\s*\\(\\s*noncoherent\\s*\\)|\\bnoncoherent\\s*,|,\\s*noncoherent\\b", ""},
    {"\\b(?:(?:low|medium|high)p\\s+)?(?:vec4|float|int)[ \\t]+gl_LastFrag[^;]*;", ""},
    {"\\bgl_LastFrag(?:Data\\s*\\[[^]]*]|ColorARM\\b|ColorNV\\b)", "vec4(0.0)"},
    {"\\bgl_LastFragDepthARM\\b", "0.0"},
    {"\\bgl_LastFragStencilARM\\b", "0"},
    {FETCHED_OUTPUT, "out"},
};

/* Sources can hold any bytes, so they are not matched as UTF-8. */
static bool matches(const char *source, const char *pattern)
{
    return g_regex_match_simple(pattern, source, G_REGEX_RAW, 0);
}

/* NULL if a search exceeds its limits. */
static char *adapt(const char *source)
{
    static GRegex *regexes[G_N_ELEMENTS(rewrites)];
    char *text = g_strdup(source);
    for (size_t i = 0; text && i < G_N_ELEMENTS(rewrites); i++) {
        if (!regexes[i])
            regexes[i] = g_regex_new(rewrites[i].pattern, G_REGEX_RAW | G_REGEX_OPTIMIZE, 0, NULL);
        g_autofree char *before = text;
        text = g_regex_replace(regexes[i], before, -1, 0, rewrites[i].replacement, 0, NULL);
    }
    return text;
}

/* gl_FragData is as long as the limit on draw buffers, so the limit is set to what is in use. */
static int draw_buffers_in_use(const char *preprocessed, int limit)
{
    static const char name[] = "gl_FragData";
    int count = 0;
    for (const char *at = preprocessed; (at = strstr(at, name));) {
        at += strlen(name);
        char *end = NULL;
        gint64 index = g_ascii_strtoll(at + strspn(at, " ["), &end, 0);
        if (end[strspn(end, " ")] != ']' || index < 0 || index >= limit)
            return limit;
        count = MAX(count, (int)index + 1);
    }
    return count && !strstr(preprocessed, "gl_MaxDrawBuffers") ? count : limit;
}

static struct reflection *reflect_program(enum cap_stage stage, glslang_program_t *program,
                                          glslang_stage_t glslang_stage, const char **why)
{
    glslang_spv_options_t options = {.disable_optimizer = true};
    glslang_program_SPIRV_generate_with_options(program, glslang_stage, &options);
    if (glslang_program_SPIRV_get_messages(program)) {
        *why = "glslang cannot translate all of it";
        return NULL;
    }
    uint32_t *words = glslang_program_SPIRV_get_ptr(program);
    words[1] = GLSLANG_TARGET_SPV_1_0; /* the version, which is 0 without a target */
    return reflect_spirv(stage, words, glslang_program_SPIRV_get_size(program), why);
}

static struct reflection *compile(enum cap_stage stage, glslang_stage_t glslang_stage,
                                  const char *source, bool es_by_default, const char **why)
{
    glslang_resource_t limits = *glslang_default_resource();
    const glslang_input_t input = {
        .language = GLSLANG_SOURCE_GLSL,
        .stage = glslang_stage,
        .code = source,
        .default_version = es_by_default ? 100 : 110,
        .default_profile = es_by_default ? GLSLANG_ES_PROFILE : GLSLANG_NO_PROFILE,
        .messages = GLSLANG_MSG_RELAXED_ERRORS_BIT | GLSLANG_MSG_SUPPRESS_WARNINGS_BIT,
        .resource = &limits,
    };
    glslang_shader_t *shader = glslang_shader_create(&input);
    glslang_program_t *program = glslang_program_create();
    glslang_program_add_shader(program, shader);

    struct reflection *reflection = NULL;
    bool preprocessed = glslang_shader_preprocess(shader, &input);
    limits.max_draw_buffers =
        draw_buffers_in_use(glslang_shader_get_preprocessed_code(shader), limits.max_draw_buffers);
    if (!preprocessed || !glslang_shader_parse(shader, &input))
        *why = "glslang cannot compile it";
    else if (!glslang_program_link(program, input.messages))
        *why = "it is not a whole stage by itself";
    else
        reflection = reflect_program(stage, program, glslang_stage, why);
    glslang_program_delete(program);
    glslang_shader_delete(shader);
    return reflection;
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
    static const glslang_stage_t stages[] = {
        [CAP_STAGE_VERTEX] = GLSLANG_STAGE_VERTEX,
        [CAP_STAGE_TESS_CONTROL] = GLSLANG_STAGE_TESSCONTROL,
        [CAP_STAGE_TESS_EVALUATION] = GLSLANG_STAGE_TESSEVALUATION,
        [CAP_STAGE_GEOMETRY] = GLSLANG_STAGE_GEOMETRY,
        [CAP_STAGE_FRAGMENT] = GLSLANG_STAGE_FRAGMENT,
        [CAP_STAGE_TASK] = GLSLANG_STAGE_TASK,
        [CAP_STAGE_MESH] = GLSLANG_STAGE_MESH,
        [CAP_STAGE_COMPUTE] = GLSLANG_STAGE_COMPUTE,
    };
    /* Some apps count the final NUL in a source's length. */
    while (size && code[size - 1] == '\0')
        size--;
    if (stage >= G_N_ELEMENTS(stages) || size == 0 || memchr(code, '\0', size)) {
        *why = "it is not GLSL for a stage that GL has";
        return NULL;
    }
    g_autofree char *source = g_strndup(code, size);
    if (strstr(source, "_bindless_texture") || strstr(source, "_shader_pixel_local_storage")) {
        *why = "it uses image handles or pixel local storage";
        return NULL;
    }

    /* Once and for good: it keeps the built-ins of each version, which take long to set up. */
    static bool initialized;
    if (!initialized)
        initialized = glslang_initialize_process();

    g_autofree char *adapted = adapt(source);
    const char *text = adapted ? adapted : source;
    /* A source without a version is GLSL ES 1.00 or GLSL 1.10, and does not say which. */
    struct reflection *reflection = compile(stage, stages[stage], text, true, why);
    if (!reflection && !matches(source, "#\\s*version"))
        reflection = compile(stage, stages[stage], text, false, why);
    if (reflection) {
        reflection->reads_attachments |=
            strstr(source, "_shader_framebuffer_fetch") && matches(source, FETCH);
        reflection->has_side_effects |= may_hide_side_effects(source);
    }
    return reflection;
}
