/* All of ours that reads SPIR-V or GLSL. glslang and SPIRV-Cross trust their input, so the tool
 * runs them in processes of their own. Here they run in this one, where our code around them is
 * watched, on valid code that such a process has survived. */
#include "capture/files.h"
#include "capture/hash.h"
#include "layer/stages.h"
#include "tests/fuzz/harness.h"
#include "tests/fuzz/mutate.h"
#include "tests/shaders/game.h"
#include "tools/bench/usage.h"
#include "tools/pipeline/partners.h"
#include "tools/reflect/glsl.h"
#include "tools/reflect/reflect_parts.h"

#include <stdio.h>

/* The header defines this variable, and the tool includes it too. */
#define kDefaultMaxIdBound harness_max_id_bound
#include <spirv-tools/libspirv.h>

static const struct {
    enum cap_stage stage;
    const char *source;
} samples[] = {
    {CAP_STAGE_VERTEX,
     "#version 450\n#ifdef VULKAN\nlayout(constant_id = 1)\n#endif\nconst int n = 2;\nstruct S { "
     "mat3 m; vec2 v[2]; };\n"
     "layout(std140, binding = 0) uniform U { S s[2]; int k; };\nlayout(location = 0) in vec4 p;\n"
     "layout(location = 0) out B { vec2 a[2]; flat int b; } o;\n"
     "void main() { gl_Position = p * s[k].m[0].x; o.a[1] = s[0].v[n - 1]; o.b = k << 1; }\n"},
    {CAP_STAGE_FRAGMENT,
     "#version 450\nlayout(binding = 1) uniform sampler2DShadow t[2];\n"
     "layout(location = 0) in mat2 m;\nlayout(location = 2) flat in uvec2 u[2];\n"
     "layout(location = 0) out mediump vec4 c;\nfloat f() { if (u[1].x > 3u) discard; return 1.; "
     "}\n"
     "void main() { c = vec4(texture(t[1], vec3(m[0], f()))); gl_FragDepth = c.x; }\n"},
    {CAP_STAGE_COMPUTE,
     "#version 450\nlayout(local_size_x = 8) in;\nlayout(std430, binding = 0) buffer B { uint n; "
     "vec4 v[]; };\nlayout(binding = 1, rgba8) uniform writeonly image2D i;\n"
     "void main() { imageStore(i, ivec2(n), v[n] * uintBitsToFloat(n)); }\n"},
    {CAP_STAGE_GEOMETRY,
     "#version 450\nlayout(triangles) in;\nlayout(points, max_vertices = 1) out;\n"
     "layout(location = 0) in vec3 a[];\nlayout(location = 0) out vec3 b;\n"
     "void main() { b = a[2]; gl_Position = gl_in[0].gl_Position; EmitVertex(); }\n"},
    {CAP_STAGE_TESS_CONTROL,
     "#version 450\nlayout(vertices = 3) out;\nstruct S { dvec2 d; mat2x3 m; };\n"
     "layout(location = 0) in S a[];\nlayout(location = 0) patch out vec2 p;\n"
     "layout(location = 1, component = 1) out float b[];\n"
     "void main() { p = vec2(a[1].d); b[gl_InvocationID] = a[0].m[1].x; gl_TessLevelOuter[0] = 2; "
     "}\n"},
    {CAP_STAGE_TESS_EVALUATION,
     "#version 450\nlayout(triangles) in;\nstruct S { int i; vec2 v[2]; };\n"
     "layout(location = 0) patch in mat2 p;\nlayout(location = 2) in B { vec4 v; } b[];\n"
     "layout(location = 0) out S s;\nvoid main() { s.i = 1; gl_Position = b[1].v * p[0].x; }\n"},
    {CAP_STAGE_FRAGMENT,
     "#version 450\n#extension GL_EXT_shader_explicit_arithmetic_types : enable\n#ifdef VULKAN\n"
     "layout(constant_id = 1) const bool b = false;\nlayout(push_constant) uniform P { mat3 m; };\n"
     "layout(input_attachment_index = 0, binding = 0) uniform subpassInput s;\n"
     "layout(location = 0) in f16vec2 h;\nlayout(location = 0) out vec4 c;\n"
     "void main() { c = b ? subpassLoad(s) : vec4(m[1], h.x); }\n#else\nvoid main() {}\n#endif\n"},
    /* For GL alone. */
    {CAP_STAGE_VERTEX,
     "#version 120\n#extension GL_ARB_draw_instanced : enable\nattribute vec3 p;\n"
     "void main() { gl_Position = ftransform(); gl_FrontColor = p.xyzz; gl_PointSize = 2.; }\n"},
    {CAP_STAGE_FRAGMENT,
     "#version 310 es\n#extension GL_OES_sample_variables : enable\nprecision mediump float;\n"
     "layout(binding = 0) uniform atomic_uint n;\nstruct L { sampler2D t[2]; vec3 c; };\n"
     "uniform L l[2];\nin vec2 uv;\nout vec4 c;\n"
     "void main() { c = texture(l[1].t[0], uv) * float(atomicCounterIncrement(n)); }\n"},
    {CAP_STAGE_FRAGMENT,
     "#version 130\nvoid main() { gl_FragColor = gl_Color + gl_FogFragCoord; }\n"},
    {CAP_STAGE_FRAGMENT,
     "/* a */ // b\n#version 100\n#extension GL_EXT_shader_framebuffer_fetch : "
     "require\n" FRAGMENT("c") "vec4 average() { return gl_LastFragData[0]; }\n"},
    {CAP_STAGE_FRAGMENT,
     "uniform struct { sampler2D t; vec2 o; } s;\n#if GL_OES_x\n#endif\n"
     "void main() { gl_FragData[1] = texture2D(s.t, gl_TexCoord[0].xy + s.o); }\n"},
};

enum { FOR_BOTH_APIS = 7 };

static void prepare(const char *directory, GPtrArray *seeds)
{
    (void)directory;
    for (size_t i = 0; i < COUNT_OF(samples); i++) {
        g_ptr_array_add(seeds, seed_of_text(samples[i].stage, samples[i].source));
        if (i >= FOR_BOTH_APIS)
            continue;
        const char *why;
        g_autoptr(GArray) words =
            glsl_compile_for_vulkan(samples[i].stage, samples[i].source, &why, NULL);
        require(words);
        g_ptr_array_add(seeds,
                        seed_of(samples[i].stage, words->data, words->len * sizeof(uint32_t)));
    }
}

static bool is_spirv(const GString *input)
{
    return input->len > 4 && memcmp(input->str + 1, &(uint32_t){SpvMagicNumber}, 4) == 0;
}

/* On other code SPIRV-Cross reads out of bounds, and whether it survives is chance. */
static bool is_valid(const void *code, size_t size)
{
    spv_context context = spvContextCreate(SPV_ENV_UNIVERSAL_1_6);
    spv_result_t result = spvValidateBinary(context, code, size / sizeof(uint32_t), NULL);
    spvContextDestroy(context);
    return result == SPV_SUCCESS;
}

static void build_around(const struct spirv_module *module)
{
    struct partner partners[MAX_PARTNERS];
    for (size_t count = partners_for_vulkan(module, partners); count > 0; count--)
        g_free(partners[count - 1].source);
    usage_map_free(usage_map_of(module));
}

static void open_as_module(const char *directory, const struct cap_shader *facts, const char *code,
                           size_t size)
{
    struct shader_catalog catalog;
    shader_catalog_init(&catalog, directory);
    struct shader *shader = shader_catalog_get(&catalog, facts);
    shader->constants = g_array_new(FALSE, FALSE, sizeof(struct cap_constant));
    g_array_append_vals(shader->constants, &(struct cap_constant){.id = 1, .bits = 1}, 1);
    INSIST(cap_files_write_shader(directory, facts, code, size) == 0);

    g_autofree char *why = NULL;
    struct spirv_module *module = module_of_shader(shader, &why);
    INSIST(module || why);
    if (module)
        build_around(module);
    if (module && facts->origin == CAP_ORIGIN_GLSL && facts->stage == CAP_STAGE_FRAGMENT)
        g_free(partner_for_gl(module, code));
    module_free(module);
    shader_catalog_finish(&catalog);
    char file[CAP_SHADER_FILE_SIZE];
    remove(text_format("%s/%s", directory, cap_shader_file(facts, file)).chars);
}

/* These run without a guard: in the app, and in the tool's own process. */
static void scan(const struct cap_shader *facts, const void *code, size_t size)
{
    const char *why;
    struct spirv_scan found;
    INSIST(layer_entry_point_stages(code, size / sizeof(uint32_t)) != 0);
    if (facts->origin == CAP_ORIGIN_GLSL)
        glsl_version_in(code, true);
    else if (spirv_scan(facts->stage, code, size / sizeof(uint32_t), &found, &why))
        g_array_unref(found.variables);
}

static bool run(const char *directory, const GString *input)
{
    size_t size = input->len - 1;
    g_autofree char *code = g_memdup2(input->str + 1, size + 1); /* aligned */
    const struct cap_shader facts = {XXH3_64bits(code, size), input_choice(input, CAP_STAGE_COUNT),
                                     is_spirv(input) ? CAP_ORIGIN_SPIRV : CAP_ORIGIN_GLSL};
    scan(&facts, code, size);
    const char *why = NULL;
    struct reflection *reflection = reflect(&facts, code, size, &why);
    INSIST(reflection || why);
    bool is_understood = reflection != NULL;
    reflection_free(reflection);
    if (!is_understood || (is_spirv(input) && !is_valid(code, size)))
        return false;
    reflection_free(reflect_unguarded(&facts, code, size, &why));
    g_autofree char *unreadable = NULL;
    if (is_spirv(input))
        g_free(spirv_disassemble((const uint32_t *)code, size / sizeof(uint32_t), &unreadable));
    open_as_module(directory, &facts, code, size);
    return true;
}

static void mutate(GString *input, GRand *random)
{
    (is_spirv(input) ? mutate_words : mutate_text)(input, random);
}

const struct harness shader_harness = {"shader", prepare, run, mutate};
