/* Modules from captured code. GL's GLSL goes to SPIR-V as it is, back to GLSL of the newest version
 * through SPIRV-Cross, and from there to Vulkan: so no dialect needs rewriting by hand. */
#include "tools/pipeline/module.h"
#include "tools/reflect/glsl.h"

#include <string.h>

enum { HEADER_WORDS = 5 };

typedef GArray *translator(enum cap_stage stage, const char *source, const char **why,
                           char **error);

static GArray *words_from(translator *translate, enum cap_stage stage, const char *source,
                          char **why)
{
    const char *problem;
    g_autofree char *error = NULL;
    GArray *words = translate(stage, source, &problem, &error);
    if (!words)
        *why = g_strjoin(": ", problem, error, NULL);
    return words;
}

/* glslang lacks many extensions that later became part of desktop GL. */
static GArray *loose_words(enum cap_stage stage, const char *source, char **why)
{
    g_autofree char *problem = NULL, *ignored = NULL;
    GArray *words = words_from(glsl_translate, stage, source, &problem);
    struct glsl_version version = glsl_version_of(source);
    if (!words && version.number > 100 && !g_str_equal(version.profile, "es")) {
        g_autofree char *newer =
            glsl_replace(source, "#\\s*version\\s+\\d+[ \\t]*\\w*", "#version 460 compatibility");
        words = words_from(glsl_translate, stage, newer, &ignored);
    }
    if (!words)
        *why = g_steal_pointer(&problem);
    return words;
}

struct spirv_module *module_of_glsl(enum cap_stage stage, const char *source, char **why)
{
    GArray *words = loose_words(stage, source, why);
    return words ? module_open(stage, words, why) : NULL;
}

struct spirv_module *module_of_vulkan_glsl(enum cap_stage stage, const char *source, char **why)
{
    GArray *words = words_from(glsl_compile_for_vulkan, stage, source, why);
    return words ? module_open(stage, words, why) : NULL;
}

static char *code_of(const struct shader *shader, size_t *size, char **why)
{
    char *code = shader_code(shader, size);
    if (!code)
        *why = g_strdup(shader_why_no_code(shader));
    return code;
}

char *module_source_of(const struct shader *shader, char **why)
{
    size_t size;
    const char *problem;
    g_autofree char *code = code_of(shader, &size, why);
    g_autofree char *source = code ? glsl_source(code, size, &problem) : NULL;
    if (!source) {
        if (code)
            *why = g_strdup(problem);
        return NULL;
    }
    g_autofree char *named =
        glsl_replace(source, "(\\blayout\\s*\\([^)]*)\\b(?:shared|packed)\\b", "\\1std140");
    return glsl_replace(named,
                        "(?:\\blayout\\s*\\([^)]*\\)\\s*|"
                        "\\b(?:readonly|writeonly|coherent|volatile|restrict)\\s+)*"
                        "\\b(uniform|buffer)\\s+\\w+\\s*{",
                        "layout(std140) \\1; \\0");
}

/* The next instruction with this opcode and at least `length` words, from `*at` on; or NULL. */
static uint32_t *next_instruction(const GArray *words, guint *at, SpvOp opcode, uint32_t length)
{
    while (*at < words->len) {
        uint32_t *instruction = &g_array_index(words, uint32_t, *at);
        uint32_t actual = instruction[0] >> SpvWordCountShift;
        if (actual == 0 || actual > words->len - *at)
            break;
        *at += actual;
        if ((instruction[0] & SpvOpCodeMask) == opcode && actual >= length)
            return instruction;
    }
    return NULL;
}

/* GL lets a structure hold samplers, and Vulkan does not. Such members get this name and a number,
 * by which hoist_samplers() finds them in the text. */
#define HOISTED "tilemeter_sampler"

static void name_sampler_members(spvc_compiler compiler, const GArray *words)
{
    guint at = HEADER_WORDS, count = 0;
    for (uint32_t *structure; (structure = next_instruction(words, &at, SpvOpTypeStruct, 3));) {
        for (uint32_t i = 2; i < structure[0] >> SpvWordCountShift; i++) {
            spvc_type member = spvc_compiler_get_type_handle(compiler, structure[i]);
            g_autofree char *name = g_strdup_printf(HOISTED "%u", count++);
            if (spvc_type_get_basetype(member) == SPVC_BASETYPE_SAMPLED_IMAGE)
                spvc_compiler_set_member_name(compiler, structure[1], i - 2, name);
        }
    }
}

/* Each becomes a uniform before its structure, shared by all of that type. */
static char *hoist_samplers(const char *source)
{
    char *text = glsl_replace(source, "\\w+(?:\\[[^]]*]|\\.\\w+)*\\.(" HOISTED "\\d+)", "\\1");
    for (;;) {
        g_autofree char *before = text;
        text = glsl_replace(before, "(?m)^(struct \\w+\\n{[^}]*?\\n) +(.* " HOISTED "(\\d+).*;)",
                            "uniform \\2\n\\1int tilemeter_unused\\3;");
        if (g_str_equal(text, before))
            return text;
    }
}

/* From what SPIRV-Cross writes for GL to what glslang takes for Vulkan. */
static char *adapt_to_vulkan(const char *source)
{
    static const struct {
        const char *pattern, *replacement;
    } rewrites[] = {
        /* Only Vulkan has these keywords. */
        {"\\b(?:sampler|samplerShadow|texture(?:[123]D|Cube|Buffer|2DArray))\\b",
         "\\0" GLSL_RENAMED},
        /* Atomic counters become buffers. */
        {"(?m)^layout\\(binding[^)]*\\) (?:highp )?uint (\\w+)(.*;)",
         "buffer tilemeter_\\1 { highp uint \\1\\2 };"},
        {"\\batomicCounterIncrement(\\(.*)\\);", "atomicAdd\\1, 1u);"},
        {"\\batomicCounterDecrement(\\(.*)\\);", "atomicAdd\\1, ~0u);"},
    };
    char *text = strstr(source, HOISTED) ? hoist_samplers(source) : g_strdup(source);
    for (size_t i = 0; i < G_N_ELEMENTS(rewrites); i++) {
        g_autofree char *before = text;
        text = glsl_replace(before, rewrites[i].pattern, rewrites[i].replacement);
    }
    return text;
}

/* Precision qualifiers mean something only in ES, so those shaders stay ES. */
static char *newest_glsl(const GArray *words, char **why)
{
    guint at = HEADER_WORDS;
    const uint32_t *language = next_instruction(words, &at, SpvOpSource, 2);
    bool es = language && language[1] == SpvSourceLanguageESSL;

    spvc_context context;
    spvc_parsed_ir parsed;
    spvc_compiler compiler;
    spvc_compiler_options options;
    const char *source = NULL;
    if (spvc_context_create(&context) != SPVC_SUCCESS)
        g_error("out of memory");
    if (!spvc_context_parse_spirv(context, (SpvId *)words->data, words->len, &parsed) &&
        !spvc_context_create_compiler(context, SPVC_BACKEND_GLSL, parsed,
                                      SPVC_CAPTURE_MODE_TAKE_OWNERSHIP, &compiler) &&
        !spvc_compiler_create_compiler_options(compiler, &options)) {
        spvc_compiler_options_set_bool(options, SPVC_COMPILER_OPTION_GLSL_ES, es);
        spvc_compiler_options_set_uint(options, SPVC_COMPILER_OPTION_GLSL_VERSION, es ? 320 : 460);
        spvc_compiler_install_compiler_options(compiler, options);
        name_sampler_members(compiler, words);
        spvc_compiler_compile(compiler, &source);
    }
    if (!source)
        *why = g_strconcat(
            "SPIRV-Cross cannot translate it: ", spvc_context_get_last_error_string(context), NULL);
    char *newest = source ? adapt_to_vulkan(source) : NULL;
    spvc_context_destroy(context);
    return newest;
}

/* GL numbers textures, images and each kind of buffer apart; Vulkan has one series for all. */
static void renumber_bindings(GArray *words)
{
    guint at = HEADER_WORDS;
    uint32_t count = 0;
    for (uint32_t *decorate; (decorate = next_instruction(words, &at, SpvOpDecorate, 4));)
        if (decorate[2] == SpvDecorationBinding)
            decorate[3] = count++;
}

static struct spirv_module *translated(const struct shader *shader, char **why)
{
    enum cap_stage stage = shader->facts.stage;
    g_autofree char *source = module_source_of(shader, why);
    g_autoptr(GArray) loose = source ? loose_words(stage, source, why) : NULL;
    g_autofree char *newest = loose ? newest_glsl(loose, why) : NULL;
    if (!newest)
        return NULL;
    g_autofree char *problem = NULL;
    GArray *words = words_from(glsl_compile_for_vulkan, stage, newest, &problem);
    if (!words) {
        *why = g_strconcat("it has no Vulkan form, as ", problem, NULL);
        return NULL;
    }
    renumber_bindings(words);
    return module_open(stage, words, why);
}

static void set_default(GArray *words, uint32_t id, uint64_t bits)
{
    static const SpvOp kinds[] = {SpvOpSpecConstant, SpvOpSpecConstantTrue, SpvOpSpecConstantFalse};
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++) {
        guint at = HEADER_WORDS;
        for (uint32_t *constant; (constant = next_instruction(words, &at, kinds[i], 3));) {
            if (constant[2] != id)
                continue;
            uint32_t length = constant[0] >> SpvWordCountShift;
            if (kinds[i] != SpvOpSpecConstant)
                constant[0] = length << SpvWordCountShift |
                              (bits ? SpvOpSpecConstantTrue : SpvOpSpecConstantFalse);
            for (uint32_t word = 3; word < length; word++, bits >>= 32)
                constant[word] = (uint32_t)bits;
            return;
        }
    }
}

/* Makes the app's values the defaults, so that reflection sees them too. Under their own defaults,
 * often 0, whole shaders fold away. */
static void specialize(GArray *words, const GArray *constants)
{
    guint at = HEADER_WORDS;
    for (uint32_t *decorate; (decorate = next_instruction(words, &at, SpvOpDecorate, 4));) {
        for (guint i = 0; decorate[2] == SpvDecorationSpecId && i < constants->len; i++) {
            const struct cap_constant *constant = &g_array_index(constants, struct cap_constant, i);
            if (constant->id == decorate[3]) {
                set_default(words, decorate[1], constant->bits);
                break;
            }
        }
    }
}

struct spirv_module *module_of_shader(const struct shader *shader, char **why)
{
    if (shader->facts.origin == CAP_ORIGIN_GLSL)
        return translated(shader, why);
    size_t size;
    g_autofree char *code = code_of(shader, &size, why);
    if (!code)
        return NULL;
    GArray *words = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    g_array_append_vals(words, code, (guint)(size / sizeof(uint32_t)));
    if (shader->constants)
        specialize(words, shader->constants);
    return module_open(shader->facts.stage, words, why);
}
