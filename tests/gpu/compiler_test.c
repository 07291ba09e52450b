/* `shaders stats` on RADV with no hardware. A sine is at least one instruction for each component,
 * which gives these tests their lower bounds. */
#include "tests/gpu/drivers.h"
#include "tools/gpu/compiler.h"
#include "tools/pipeline/pipeline.h"

#include <string.h>

enum { ROUNDS = 24, SINES = ROUNDS * 4 };

/* Of a vec4 `v`. */
#define TWICE(text) text text
#define HEAVY TWICE(TWICE(TWICE("v = sin(v.yzwx); v = sin(v.yzwx); v = sin(v.yzwx);\n")))

#define STATS(status, directory, ...) \
    TILEMETER_JSON(status, "shaders", "stats", (directory).chars, __VA_ARGS__)

static const char *program_path;

static double figure(const json_t *shader, const char *name)
{
    return real_of(member(shader, "statistics"), name);
}

static void the_work_of_every_dialect_and_stage_is_counted(void **state)
{
    (void)state;
    static const struct material materials[] = {
        {.vertex =
             "attribute vec4 p; varying vec4 far[2]; uniform mat4 m;\n"
             "void main() { gl_Position = m * p; vec4 v = p;" HEAVY "far[0] = p; far[1] = v; }",
         .fragment = "precision mediump float; varying vec4 c; uniform sampler2D sampler; uniform "
                     "bool on;\n"
                     "void main() { vec4 v = on ? c : texture2D(sampler, c.xy);" HEAVY
                     "gl_FragColor = v; }"},
        {.vertex = "void main() { gl_Position = ftransform(); vec4 v = gl_MultiTexCoord0;" HEAVY
                   "gl_TexCoord[0] = gl_TextureMatrix[0] * v; }",
         .fragment = "#version 120\nvoid main() { vec4 v = gl_Color + gl_TexCoord[1];" HEAVY
                     "gl_FragData[0] = gl_Color; gl_FragData[2] = v; }"},
        {.vertex = "#version 330\nstruct S { mat2 m; int i; }; out B { vec4 a; } b; flat out S s; "
                   "in ivec4 "
                   "p;\n"
                   "void main() { vec4 v = vec4(p + gl_VertexID);" HEAVY
                   "b.a = vec4(0); s = S(mat2(v), 1); }",
         .fragment =
             "#version 300 es\nprecision highp float; struct M { sampler2D map; float k; };\n"
             "uniform M m; uniform U { vec4 u; }; flat in ivec2 i;\n"
             "void main() { vec4 v = texture(m.map, vec2(i)) * m.k + u;" HEAVY
             "gl_FragDepth = dot(v, v); }"},
        {.compute =
             "#version 310 es\nlayout(local_size_x = 64) in;\n"
             "layout(binding = 0) uniform atomic_uint n; layout(binding = 0) buffer B { vec4 "
             "all[]; };\nlayout(binding = 0) uniform highp sampler2D t;\n"
             "void main() { vec4 v = texelFetch(t, ivec2(gl_GlobalInvocationID), 0);" HEAVY
             "all[atomicCounterIncrement(n)] = v; }",
         .fragment = "#version 140\n#extension GL_ARB_arrays_of_arrays : require\n"
                     "uniform vec4 grid[2][2]; out vec4 color;\n"
                     "void main() { vec4 v = grid[1][1] * gl_FragCoord;" HEAVY "color = v; }"},
    };
    struct text directory = game_capture(
        (struct game){.materials = materials, .count = COUNT_OF(materials), .api = CAP_API_GL});
    json_t *result = STATS(0, directory, "--compiler=vulkan", "--target=navi21");
    assert_length(result, "shaders", 2 * COUNT_OF(materials));
    for (size_t i = 0; i < 2 * COUNT_OF(materials); i++) {
        json_t *shader = element(result, "shaders", i);
        assert_in_range(figure(shader, "instructions"), SINES, 4 * SINES);
        assert_true(figure(shader, "registers") >= 4 && figure(shader, "spills") == 0);
    }
    json_decref(result);
    scratch_remove(directory.chars);
}

/* 400 values are live across the loop, and a thread has at most 256 registers. */
static void spills_are_reported(void **state)
{
    (void)state;
    g_autoptr(GString) source = g_string_new("#version 450\nuniform sampler2D t; uniform int n;\n"
                                             "in vec2 uv; out vec4 color;\nvoid main() {\n");
    enum { VECTORS = 100 };
    for (int i = 0; i < VECTORS; i++)
        g_string_append_printf(source, "vec4 v%d = texture(t, uv + %d);\n", i, i);
    g_string_append(source, "for (int i = 0; i < n; i++) {\n");
    for (int i = 0; i < VECTORS; i++)
        g_string_append_printf(source, "v%d *= v%d;\n", i, (i + 1) % VECTORS);
    g_string_append(source, "}\ncolor = v0; }\n");
    struct text directory =
        game_capture((struct game){MATERIALS({.fragment = source->str}), .api = CAP_API_VULKAN});
    json_t *result = STATS(0, directory, "--compiler=vulkan", "--target=navi21");
    assert_true(figure(element(result, "shaders", 0), "spills") >= 4 * VECTORS - 256);
    json_decref(result);
    scratch_remove(directory.chars);
}

static void the_output_names_the_compiler_and_target(void **state)
{
    (void)state;
    const char *broken = "void main() { undeclared = 1; }";
    struct text directory = game_capture((struct game){
        MATERIALS({.vertex = PLAIN_VERTEX, .fragment = broken}), .api = CAP_API_GLES});
    struct process process = TILEMETER(0, "shaders", "stats", directory.chars, "--compiler=vulkan");
    assert_contains(process.out, "radv Mesa");
    assert_prints(process, "'undeclared' : undeclared identifier");
    assert_prints(
        TILEMETER(0, "shaders", "stats", directory.chars, "--compiler=vulkan", "--target=VEGA10"),
        "AMD vega10 without hardware, radv Mesa");
    assert_complains(
        TILEMETER(2, "shaders", "stats", directory.chars, "--compiler=vulkan", "--target=paper"),
        "nor is 'paper' an AMD family");
    scratch_remove(directory.chars);
}

/* An app whose shader does nothing under the defaults of its constants. */
static int specializing_app(void)
{
    char *why;
    const struct gpu_device *device = gpu_compiler_open("navi21", &why);
    require(device);
    g_free(why);
    struct spirv_module *module = module_of_vulkan_glsl(
        CAP_STAGE_COMPUTE,
        "#version 450\nlayout(constant_id = 7) const bool on = false;\n"
        "layout(constant_id = 2) const float scale = 0; buffer B { vec4 all[]; };\n"
        "void main() { vec4 v = all[gl_GlobalInvocationID.x] * scale;" HEAVY
        "if (on) all[0] = v; }",
        &why);
    struct pipeline *unspecialized = module ? pipeline_build(device, module, 0, &why) : NULL;
    require(unspecialized);

    const struct {
        float scale;
        VkBool32 on;
    } values = {0.5F, VK_TRUE};
    const VkSpecializationMapEntry entries[] = {{7, 4, 4}, {2, 0, 4}};
    VkComputePipelineCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
        .stage = {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                  .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                  .pName = "main",
                  .pSpecializationInfo =
                      &(VkSpecializationInfo){2, entries, sizeof values, &values}},
        .layout = unspecialized->layout,
    };
    const VkShaderModuleCreateInfo code = {.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                           .codeSize = module->words->len * sizeof(uint32_t),
                                           .pCode = (uint32_t *)module->words->data};
    VkPipeline pipeline;
    require(GPU_TRY(device, &why, CreateShaderModule, &code, NULL, &info.stage.module));
    require(
        GPU_TRY(device, &why, CreateComputePipelines, VK_NULL_HANDLE, 1, &info, NULL, &pipeline));
    return 0;
}

static void the_constants_of_the_app_apply(void **state)
{
    (void)state;
    struct text directory = scratch_create("constants");
    struct process app =
        tool_run(directory.chars, NULL,
                 (struct command){.arguments = STRINGS(program_path, "app"),
                                  .environment = STRINGS("LSAN_OPTIONS=detect_leaks=0")});
    assert_status(&app, 0);
    process_free(&app);
    json_t *result = STATS(0, directory, "--compiler=vulkan", "--target=navi21");
    assert_true(figure(element(result, "shaders", 0), "instructions") >= SINES);
    json_decref(result);
    scratch_remove(directory.chars);
}

int main(int argc, char **argv)
{
    if (argc > 1)
        return specializing_app();
    program_path = argv[0];
    use_radv();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_work_of_every_dialect_and_stage_is_counted),
        cmocka_unit_test(spills_are_reported),
        cmocka_unit_test(the_output_names_the_compiler_and_target),
        cmocka_unit_test(the_constants_of_the_app_apply),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
