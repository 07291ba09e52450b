/* Asked for SPIR-V, glslang refuses old versions and all that they hold. Asked for nothing, it
 * parses by the shader's own version, as a GL driver does, and can still translate the result. */
#include "tools/reflect/glsl.h"

#include <glslang/Include/glslang_c_interface.h>
#include <glslang/Public/resource_limits_c.h>
#include <stdbool.h>
#include <string.h>

/* Each leaves the inputs and outputs as they were. */
static const struct {
    const char *pattern, *replacement;
} rewrites[] = {
    /* glslang reserves the names of INTEL_shader_integer_functions2; mpv defines average(). */
    {"\\b(?:average|averageRounded|absoluteDifference|(?:add|subtract)Saturate|"
     "count(?:Lead|Trail)ingZeros)\\b",
     "\\0" GLSL_RENAMED},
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
    {GLSL_FETCHED_OUTPUT, "out"},
};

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

static const glslang_stage_t stages[] = {
    [CAP_STAGE_VERTEX] = GLSLANG_STAGE_VERTEX,
    [CAP_STAGE_TESS_CONTROL] = GLSLANG_STAGE_TESSCONTROL,
    [CAP_STAGE_TESS_EVALUATION] = GLSLANG_STAGE_TESSEVALUATION,
    [CAP_STAGE_GEOMETRY] = GLSLANG_STAGE_GEOMETRY,
    [CAP_STAGE_FRAGMENT] = GLSLANG_STAGE_FRAGMENT,
    [CAP_STAGE_TASK] = GLSLANG_STAGE_TASK,
    [CAP_STAGE_MESH] = GLSLANG_STAGE_MESH,
    [CAP_STAGE_COMPUTE] = GLSLANG_STAGE_COMPUTE,
    [CAP_STAGE_RAY_GENERATION] = GLSLANG_STAGE_RAYGEN,
};

static void keep_first_error(const char *log, char **error)
{
    const char *line = strstr(log, "ERROR: ");
    if (error && !*error && line) {
        line += strlen("ERROR: ");
        *error = g_strchomp(g_strndup(line, strcspn(line, "\n")));
    }
}

static GArray *generate(glslang_program_t *program, const glslang_input_t *input, const char **why)
{
    glslang_spv_options_t options = {.disable_optimizer = true};
    glslang_program_SPIRV_generate_with_options(program, input->stage, &options);
    if (glslang_program_SPIRV_get_messages(program)) {
        *why = "glslang cannot translate all of it";
        return NULL;
    }
    uint32_t *words = glslang_program_SPIRV_get_ptr(program);
    if (!input->client)
        words[1] = GLSLANG_TARGET_SPV_1_0; /* the version, which is 0 without a target */
    return g_array_append_vals(g_array_new(FALSE, FALSE, sizeof *words), words,
                               (guint)glslang_program_SPIRV_get_size(program));
}

static GArray *compile(glslang_input_t input, const char **why, char **error)
{
    /* Once and for good: it keeps the built-ins of each version, which take long to set up. */
    static bool initialized;
    if (!initialized)
        initialized = glslang_initialize_process();

    glslang_resource_t limits = *glslang_default_resource();
    input.language = GLSLANG_SOURCE_GLSL;
    input.messages |= GLSLANG_MSG_RELAXED_ERRORS_BIT | GLSLANG_MSG_SUPPRESS_WARNINGS_BIT;
    input.resource = &limits;
    glslang_shader_t *shader = glslang_shader_create(&input);
    if (input.client)
        glslang_shader_set_options(shader, GLSLANG_SHADER_AUTO_MAP_BINDINGS |
                                               GLSLANG_SHADER_AUTO_MAP_LOCATIONS |
                                               GLSLANG_SHADER_VULKAN_RULES_RELAXED);
    glslang_program_t *program = glslang_program_create();
    glslang_program_add_shader(program, shader);

    GArray *words = NULL;
    bool preprocessed = glslang_shader_preprocess(shader, &input);
    limits.max_draw_buffers =
        draw_buffers_in_use(glslang_shader_get_preprocessed_code(shader), limits.max_draw_buffers);
    if (!preprocessed || !glslang_shader_parse(shader, &input)) {
        *why = "glslang cannot compile it";
        keep_first_error(glslang_shader_get_info_log(shader), error);
    } else if (!glslang_program_link(program, input.messages) ||
               (input.client && !glslang_program_map_io(program))) {
        *why = "it is not a whole stage by itself";
        keep_first_error(glslang_program_get_info_log(program), error);
    } else {
        words = generate(program, &input, why);
    }
    glslang_program_delete(program);
    glslang_shader_delete(shader);
    return words;
}

static const char not_glsl[] = "it is not GLSL for a stage that GL has";

char *glsl_source(const char *code, size_t size, const char **why)
{
    /* Some apps count the final NUL in a source's length. */
    while (size && code[size - 1] == '\0')
        size--;
    if (size && !memchr(code, '\0', size))
        return g_strndup(code, size);
    *why = not_glsl;
    return NULL;
}

struct glsl_version glsl_version_of(const char *source)
{
    static const char *const profiles[] = {"es", "core", "compatibility"};
    /* Only comments and white space may come before it. */
    g_autoptr(GRegex) regex = g_regex_new("\\A(?:\\xef\\xbb\\xbf)?(?>\\s+|//.*|/\\*(?s:.*?)\\*/"
                                          ")*+#\\s*version\\s+(\\d+)[ \\t]*(\\w*)",
                                          G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    struct glsl_version version = {0, ""};
    if (!g_regex_match(regex, source, 0, &match))
        return version;
    g_autofree char *number = g_match_info_fetch(match, 1), *word = g_match_info_fetch(match, 2);
    version.number = (int)g_ascii_strtoll(number, NULL, 10);
    for (size_t i = 0; i < G_N_ELEMENTS(profiles); i++)
        if (g_strcmp0(word, profiles[i]) == 0)
            version.profile = profiles[i];
    return version;
}

struct glsl_version glsl_version_in(const char *source, bool api_is_es)
{
    struct glsl_version version = glsl_version_of(source);
    if (version.number == 0)
        version.number = api_is_es ? 100 : 110;
    if (version.number == 100)
        version.profile = "es";
    return version;
}

char *glsl_replace(const char *source, const char *pattern, const char *replacement)
{
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
    char *replaced = g_regex_replace(regex, source, -1, 0, replacement, 0, NULL);
    return replaced ? replaced : g_strdup(source);
}

GArray *glsl_translate(enum cap_stage stage, const char *source, const char **why, char **error)
{
    if (stage > CAP_STAGE_COMPUTE) {
        *why = not_glsl;
        return NULL;
    }
    if (strstr(source, "_bindless_texture") || strstr(source, "_shader_pixel_local_storage")) {
        *why = "it uses image handles or pixel local storage";
        return NULL;
    }
    g_autofree char *adapted = adapt(source);
    glslang_input_t input = {
        .stage = stages[stage],
        .code = adapted ? adapted : source,
        .default_version = 100,
        .default_profile = GLSLANG_ES_PROFILE,
    };
    GArray *words = compile(input, why, error);
    /* A source without a version is GLSL ES 1.00 or GLSL 1.10, and does not say which. */
    if (words || glsl_version_of(source).number)
        return words;
    input.default_version = 110;
    input.default_profile = GLSLANG_NO_PROFILE;
    return compile(input, why, error);
}

GArray *glsl_compile_for_vulkan(enum cap_stage stage, const char *source, const char **why,
                                char **error)
{
    bool needs_1_2 = (stage > CAP_STAGE_FRAGMENT && stage != CAP_STAGE_COMPUTE) ||
                     strstr(source, "GL_EXT_mesh_shader");
    const glslang_input_t input = {
        .stage = stages[stage],
        .client = GLSLANG_CLIENT_VULKAN,
        .client_version = needs_1_2 ? GLSLANG_TARGET_VULKAN_1_2 : GLSLANG_TARGET_VULKAN_1_1,
        .target_language = GLSLANG_TARGET_SPV,
        .target_language_version = needs_1_2 ? GLSLANG_TARGET_SPV_1_5 : GLSLANG_TARGET_SPV_1_3,
        .code = source,
        .default_version = 100,
        .messages = GLSLANG_MSG_SPV_RULES_BIT | GLSLANG_MSG_VULKAN_RULES_BIT,
    };
    return compile(input, why, error);
}
