/* Builds a pipeline around a shader of each stage, under the validation layer. */
#include "tests/gpu/drivers.h"
#include "tools/pipeline/pipeline.h"

#include <stdlib.h>

#define HEADER "#version 450\n"
#define BLOCK "B { vec3 a[2]; mat2x3 m; flat uint u; }"

static const struct {
    enum cap_stage stage;
    const char *source;
} awkward_shaders[] = {
    {CAP_STAGE_VERTEX,
     HEADER "layout(location = 3) in mat3 m; layout(location = 7) in uvec2 u[2];\n"
            "layout(location = 0) out " BLOCK " b; layout(location = 9, component = 2) out int i;\n"
            "void main() { b.a[1] = m[2]; b.u = u[1].y; i = 1; gl_Position = vec4(1); }"},
    {CAP_STAGE_TESS_CONTROL, HEADER
     "layout(vertices = 5) out; layout(location = 0) in " BLOCK " b[];\n"
     "layout(location = 0) out vec2 each[][2]; layout(location = 4) patch out vec3 once[2];\n"
     "void main() { each[gl_InvocationID][1] = b[0].a[1].xy; once[1] = b[1].m[1]; }"},
    {CAP_STAGE_TESS_EVALUATION,
     HEADER "layout(isolines) in; layout(location = 0) in " BLOCK " b[];\n"
            "layout(location = 8) patch in vec3 once[2]; layout(location = 0) out vec3 sum;\n"
            "void main() { sum = b[2].a[1] + once[1]; gl_Position = vec4(1); }"},
    {CAP_STAGE_GEOMETRY,
     HEADER "layout(lines_adjacency) in; layout(line_strip, max_vertices = 2) out;\n"
            "layout(location = 0) in " BLOCK " b[]; layout(location = 0) out uint u;\n"
            "void main() { u = b[3].u; gl_Position = gl_in[1].gl_Position; EmitVertex(); }"},
    {CAP_STAGE_FRAGMENT,
     HEADER "struct S { vec2 v; int i; }; layout(location = 1) flat in S s[2];\n"
            "layout(location = 1) out uvec2 ids[2];\n"
            "layout(set = 3, binding = 2) uniform sampler2D t[3];\n"
            "void main() { ids[1] = uvec2(texture(t[2], s[1].v) * s[0].i); }"},
};

static const struct gpu_device *device;

/* Takes the module. */
static void assert_builds(struct spirv_module *module, const char *name, bool is_supported)
{
    char *why = NULL;
    require(module);
    struct pipeline *pipeline = pipeline_build(device, module, 0, &why);
    if (is_supported && !pipeline)
        fail_test("%s: %s", name, why);
    if (!is_supported)
        assert_contains(why, "which the device lacks");
    g_free(why);
    pipeline_free(pipeline);
    module_free(module);
}

static void partners_fit_awkward_interfaces(void **state)
{
    (void)state;
    for (size_t i = 0; i < COUNT_OF(awkward_shaders); i++) {
        char *why = NULL;
        enum cap_stage stage = awkward_shaders[i].stage;
        struct spirv_module *module = module_of_vulkan_glsl(stage, awkward_shaders[i].source, &why);
        if (!module)
            fail_test("%s", why);
        assert_builds(module, cap_stage_name(stage), true);
    }
}

static void the_other_stages_build_where_the_device_has_them(void **state)
{
    (void)state;
    const struct {
        const char *file;
        enum cap_stage stage;
        bool is_supported;
    } files[] = {
        {"filter.comp", CAP_STAGE_COMPUTE, true},
        {"two_stages", CAP_STAGE_FRAGMENT, true},
        {"one.task", CAP_STAGE_TASK, device->has_task_shaders},
        {"triangle.mesh", CAP_STAGE_MESH, device->has_mesh_shaders},
        {"count.rgen", CAP_STAGE_RAY_GENERATION, device->has_ray_tracing},
        {"nothing.rmiss", CAP_STAGE_MISS, device->has_ray_tracing},
    };
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        size_t size;
        char *why, *code = file_read(text_format(TILEMETER_BUILD_DIR "/tests/vulkan/shaders/%s.spv",
                                                 files[i].file)
                                         .chars,
                                     &size);
        GArray *words = g_array_new(FALSE, FALSE, sizeof(uint32_t));
        g_array_append_vals(words, code, (guint)(size / sizeof(uint32_t)));
        free(code);
        assert_builds(module_open(files[i].stage, words, &why), files[i].file,
                      files[i].is_supported);
    }
}

static int test_this_stack(void)
{
    char *why;
    struct gpu_vulkan *vulkan = gpu_vulkan_open("VK_LAYER_KHRONOS_validation", &why);
    const struct gpu_adapter *adapter =
        vulkan ? gpu_vulkan_find(vulkan, "llvmpipe", NULL, &why) : NULL;
    struct gpu_device *opened =
        adapter ? gpu_device_open(vulkan, adapter, GPU_TO_DRAW, &why) : NULL;
    if (!opened)
        fail_test("%s", why);
    device = opened;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(partners_fit_awkward_interfaces),
        cmocka_unit_test(the_other_stages_build_where_the_device_has_them),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    gpu_device_close(opened);
    gpu_vulkan_close(vulkan);
    return failures;
}

/* Given a stack, runs itself again, as the stack's library path applies only to a new process. */
int main(int argc, char **argv)
{
    if (argc == 1)
        return test_this_stack();
    struct text home = scratch_create("pipelines");
    use_software_drivers(argv[1], home.chars);
    /* lavapipe and its LLVM leak. */
    struct process process =
        process_run((struct command){.arguments = STRINGS(argv[0]),
                                     .environment = STRINGS("LSAN_OPTIONS=detect_leaks=0"),
                                     .time_limit_s = 300});
    assert_status(&process, 0);
    process_free(&process);
    scratch_remove(home.chars);
    return 0;
}
