/* The ways in which SPIR-V reaches a pipeline. */
#include "tests/vulkan/harness/scene.h"

enum { W = 32, H = 32 };

static void draw_modules(struct gpu *gpu)
{
    const struct pass *pass = plain_pass(gpu, RENDER_PASS_1, W, H);
    VkPipeline flat = PIPELINE(pass, .shaders = {"triangle.vert", "flat.frag"});
    VkPipeline every_stage = PIPELINE(pass, .shaders = {"triangle.vert", "patch.tesc", "patch.tese",
                                                        "forward.geom", "gradient.frag"});
    vkDestroyShaderModule(gpu->device, shader_module(gpu, "count.comp"), NULL);

    pass_begin(pass, gpu->commands, 0);
    draw_with(gpu->commands, flat, 3);
    draw_with(gpu->commands, every_stage, 6);
    draw_with(gpu->commands, flat, 12);
    pass_end(pass, gpu->commands);

    /* A pipeline that is bound but never drawn with does not count. */
    pass_begin(pass, gpu->commands, 0);
    vkCmdBindPipeline(gpu->commands, VK_PIPELINE_BIND_POINT_GRAPHICS, every_stage);
    draw_with(gpu->commands, flat, 3);
    pass_end(pass, gpu->commands);
}

static void expect_flat_triangle(const struct outcome *outcome, size_t pass, const char *code)
{
    EXPECT_SHADERS(outcome, pass_at(outcome->stream, pass),
                   {.name = "triangle.vert", .code = code, .draws = 1, .vertices = 3},
                   {.name = "flat.frag", .code = code, .draws = 1, .vertices = 3});
}

static void check_modules(const struct outcome *outcome)
{
    EXPECT_SHADERS(outcome, pass_at(outcome->stream, 0),
                   {.name = "triangle.vert", .draws = 3, .vertices = 3 + 6 + 12},
                   {.name = "flat.frag", .draws = 2, .vertices = 3 + 12},
                   {.name = "patch.tesc", .draws = 1, .vertices = 6},
                   {.name = "patch.tese", .draws = 1, .vertices = 6},
                   {.name = "forward.geom", .draws = 1, .vertices = 6},
                   {.name = "gradient.frag", .draws = 1, .vertices = 6});
    expect_flat_triangle(outcome, 1, NULL);
    expect_dumped(outcome, (struct expected_shader){.name = "count.comp"});
    expect_shader_count(outcome, 6 + 1);
}

static void draw_module_with_two_stages(struct gpu *gpu)
{
    const struct pass *pass = plain_pass(gpu, RENDER_PASS_1, W, H);
    VkPipeline pipeline =
        PIPELINE(pass, .shaders = {"triangle.vert", "flat.frag"}, .shared_module = "two_stages");
    IN_PASS(pass, draw_with(gpu->commands, pipeline, 3));
}

static void check_module_with_two_stages(const struct outcome *outcome)
{
    expect_flat_triangle(outcome, 0, "two_stages");
}

static void draw_inline_code(struct gpu *gpu)
{
    const struct pass *pass = plain_pass(gpu, RENDER_PASS_1, W, H);
    VkPipeline pipeline =
        PIPELINE(pass, .shaders = {"triangle.vert", "flat.frag"}, .is_inline = true);
    IN_PASS(pass, draw_with(gpu->commands, pipeline, 3));
    dispatch_with(gpu, gpu->commands, compute_pipeline(gpu, "count.comp", true), 1);
}

static void check_inline_code(const struct outcome *outcome)
{
    expect_flat_triangle(outcome, 0, NULL);
    EXPECT_SHADERS(outcome, pass_at(outcome->stream, 1), {.name = "count.comp"});
    /* triangle.vert came both inline and as a module, with gradient.frag. */
    expect_shader_count(outcome, 4);
}

static VkPipeline library(const struct pass *pass, VkGraphicsPipelineLibraryFlagsEXT parts,
                          const char *shader)
{
    VkGraphicsPipelineLibraryCreateInfoEXT subset = {
        .sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_LIBRARY_CREATE_INFO_EXT, .flags = parts};
    return PIPELINE(pass, .shaders = {shader}, .flags = VK_PIPELINE_CREATE_LIBRARY_BIT_KHR,
                    .next = &subset);
}

static VkPipeline link_two(const struct pass *pass, VkPipeline first, VkPipeline second,
                           VkPipelineCreateFlags flags)
{
    VkPipelineLibraryCreateInfoKHR libraries = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_LIBRARY_CREATE_INFO_KHR,
        .libraryCount = 2,
        .pLibraries = (VkPipeline[]){first, second}};
    return PIPELINE(pass, .flags = flags, .next = &libraries);
}

/* The shaders come from libraries inside a library. */
static void draw_libraries(struct gpu *gpu)
{
    const struct pass *pass = plain_pass(gpu, RENDER_PASS_1, W, H);
    VkPipeline vertex = library(
        pass, VK_GRAPHICS_PIPELINE_LIBRARY_PRE_RASTERIZATION_SHADERS_BIT_EXT, "triangle.vert");
    VkPipeline fragment =
        library(pass, VK_GRAPHICS_PIPELINE_LIBRARY_FRAGMENT_SHADER_BIT_EXT, "flat.frag");
    VkPipeline interfaces =
        library(pass,
                VK_GRAPHICS_PIPELINE_LIBRARY_VERTEX_INPUT_INTERFACE_BIT_EXT |
                    VK_GRAPHICS_PIPELINE_LIBRARY_FRAGMENT_OUTPUT_INTERFACE_BIT_EXT,
                NULL);
    VkPipeline shaders = link_two(pass, vertex, fragment, VK_PIPELINE_CREATE_LIBRARY_BIT_KHR);
    IN_PASS(pass, draw_with(gpu->commands, link_two(pass, interfaces, shaders, 0), 3));
}

static void check_libraries(const struct outcome *outcome)
{
    expect_flat_triangle(outcome, 0, NULL);
}

#define LIBRARIES STRINGS("VK_EXT_graphics_pipeline_library", "VK_KHR_pipeline_library")

const struct scene scenes[] = {
    {SCENE(modules)},
    {SCENE(module_with_two_stages)},
    {SCENE(inline_code), .gpu.extensions = LIBRARIES},
    {SCENE(libraries), .gpu.extensions = LIBRARIES},
    {0},
};
