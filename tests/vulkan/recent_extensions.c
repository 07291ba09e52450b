/* What Debian 12's headers or its lavapipe are too old for. */
#include "tests/vulkan/harness/scene.h"

#include <inttypes.h>

#include <xxhash.h>

enum { W = 32, H = 32, BYTES = W * H * 4 };

static void draw_nested_secondaries(struct gpu *gpu)
{
    const struct pass *pass = plain_pass(gpu, DYNAMIC_RENDERING, W, H);
    VkCommandBuffer inner = SECONDARY(pass, 0), outer = SECONDARY(pass, 0);
    pass_draw(pass, inner, 4);
    pass_draw(pass, outer, 2);
    secondary_end_and_execute(outer, inner);
    pass_begin(pass, gpu->commands,
               VK_RENDERING_CONTENTS_SECONDARY_COMMAND_BUFFERS_BIT |
                   VK_RENDERING_CONTENTS_INLINE_BIT_EXT);
    pass_draw(pass, gpu->commands, 1);
    secondary_end_and_execute(gpu->commands, outer);
    pass_end(pass, gpu->commands);

    inner = secondary_begin(gpu, 0, NULL);
    outer = secondary_begin(gpu, 0, NULL);
    pass_record(pass, inner);
    secondary_end_and_execute(outer, inner);
    image_clear(outer, pass->info.attachments[0].image);
    secondary_end_and_execute(gpu->commands, outer);
}

static void check_nested_secondaries(const struct outcome *outcome)
{
    EXPECT_PASSES(outcome->stream, {.draws = 1 + 2 + 4, .store = BYTES},
                  {.draws = 1, .store = BYTES}, {TRANSFER("clear"), .store = BYTES});
}

static VkShaderEXT shader_object(struct gpu *gpu, const char *name, VkShaderCodeTypeEXT type,
                                 const void *code, size_t size)
{
    VkShaderStageFlagBits stage = shader_stage_of(name);
    VkShaderCreateInfoEXT create = {
        .sType = VK_STRUCTURE_TYPE_SHADER_CREATE_INFO_EXT,
        .stage = stage,
        .nextStage = stage == VK_SHADER_STAGE_VERTEX_BIT ? VK_SHADER_STAGE_FRAGMENT_BIT : 0,
        .codeType = type,
        .codeSize = size,
        .pCode = code,
        .pName = "main",
        .pushConstantRangeCount = 1,
        .pPushConstantRanges =
            &(VkPushConstantRange){VK_SHADER_STAGE_ALL, 0, sizeof(VkDeviceAddress)}};
    VkShaderEXT shader;
    must(FUNCTION(gpu, vkCreateShadersEXT)(gpu->device, 1, &create, NULL, &shader));
    gpu_own(gpu, VK_OBJECT_TYPE_SHADER_EXT, (uint64_t)shader);
    return shader;
}

static VkShaderEXT spirv_object(struct gpu *gpu, const char *name)
{
    const VkShaderModuleCreateInfo *code = shader_code(gpu, name);
    return shader_object(gpu, name, VK_SHADER_CODE_TYPE_SPIRV_EXT, code->pCode, code->codeSize);
}

static void bind_object(struct gpu *gpu, VkShaderStageFlagBits stage, VkShaderEXT shader)
{
    FUNCTION(gpu, vkCmdBindShadersEXT)(gpu->commands, 1, &stage, &shader);
}

/* Without a pipeline, all state is dynamic. */
static void set_all_state(struct gpu *gpu, const struct pass *pass)
{
    VkCommandBuffer commands = gpu->commands;
    vkCmdSetViewportWithCount(commands, 1, &triangle_viewport);
    vkCmdSetScissorWithCount(commands, 1, &pass->info.area);
    vkCmdSetPrimitiveTopology(commands, VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST);
    vkCmdSetCullMode(commands, VK_CULL_MODE_NONE);
    const PFN_vkCmdSetDepthTestEnable switches[] = {
        vkCmdSetRasterizerDiscardEnable,
        vkCmdSetPrimitiveRestartEnable,
        vkCmdSetDepthTestEnable,
        vkCmdSetDepthWriteEnable,
        vkCmdSetDepthBiasEnable,
        vkCmdSetStencilTestEnable,
        FUNCTION(gpu, vkCmdSetAlphaToCoverageEnableEXT)};
    for (size_t i = 0; i < COUNT_OF(switches); i++)
        switches[i](commands, VK_FALSE);
    FUNCTION(gpu, vkCmdSetVertexInputEXT)(commands, 0, NULL, 0, NULL);
    FUNCTION(gpu, vkCmdSetPolygonModeEXT)(commands, VK_POLYGON_MODE_FILL);
    FUNCTION(gpu, vkCmdSetRasterizationSamplesEXT)(commands, VK_SAMPLE_COUNT_1_BIT);
    FUNCTION(gpu, vkCmdSetSampleMaskEXT)(commands, VK_SAMPLE_COUNT_1_BIT, &(VkSampleMask){1});
    FUNCTION(gpu, vkCmdSetColorBlendEnableEXT)(commands, 0, 1, &(VkBool32){VK_FALSE});
    FUNCTION(gpu, vkCmdSetColorWriteMaskEXT)(commands, 0, 1, &(VkFlags){ALL_COMPONENTS});

    const VkShaderStageFlagBits unused[] = {VK_SHADER_STAGE_TESSELLATION_CONTROL_BIT,
                                            VK_SHADER_STAGE_TESSELLATION_EVALUATION_BIT,
                                            VK_SHADER_STAGE_GEOMETRY_BIT};
    FUNCTION(gpu, vkCmdBindShadersEXT)(commands, COUNT_OF(unused), unused, NULL);
}

static void draw_shader_objects(struct gpu *gpu)
{
    VkCommandBuffer commands = gpu->commands;
    const struct pass *pass = plain_pass(gpu, DYNAMIC_RENDERING, W, H);
    pass_begin(pass, commands, 0);
    set_all_state(gpu, pass);
    bind_object(gpu, VK_SHADER_STAGE_VERTEX_BIT, spirv_object(gpu, "triangle.vert"));
    bind_object(gpu, VK_SHADER_STAGE_FRAGMENT_BIT, spirv_object(gpu, "flat.frag"));
    vkCmdDraw(commands, 6, 1, 0, 0);
    bind_object(gpu, VK_SHADER_STAGE_FRAGMENT_BIT, VK_NULL_HANDLE);
    vkCmdDraw(commands, 12, 1, 0, 0);
    pass_draw(pass, commands, 1); /* a pipeline replaces them all */
    pass_end(pass, commands);

    VkShaderEXT compute = spirv_object(gpu, "count.comp");
    counter_bind(gpu, commands);
    bind_object(gpu, VK_SHADER_STAGE_COMPUTE_BIT, compute);
    vkCmdDispatch(commands, 1, 1, 1);

    size_t size;
    must(FUNCTION(gpu, vkGetShaderBinaryDataEXT)(gpu->device, compute, &size, NULL));
    void *binary = gpu_allocate(gpu, size);
    must(FUNCTION(gpu, vkGetShaderBinaryDataEXT)(gpu->device, compute, &size, binary));
    scene_tell("binary_hash", XXH3_64bits(binary, size));
    bind_object(gpu, VK_SHADER_STAGE_COMPUTE_BIT,
                shader_object(gpu, "count.comp", VK_SHADER_CODE_TYPE_BINARY_EXT, binary, size));
    vkCmdDispatch(commands, 1, 1, 1);
}

static void check_shader_objects(const struct outcome *outcome)
{
    EXPECT_SHADERS(outcome, pass_at(outcome->stream, 0),
                   {.name = "triangle.vert", .draws = 3, .vertices = 6 + 12 + 3},
                   {.name = "flat.frag", .draws = 1, .vertices = 6},
                   {.name = "gradient.frag", .draws = 1, .vertices = 3});
    EXPECT_SHADERS(outcome, pass_at(outcome->stream, 1), {.name = "count.comp"});

    struct text hash = text_format("%016" PRIx64, scene_told(outcome->output, "binary_hash"));
    const json_t *binary = element_with(outcome->report, "shaders", "hash", hash.chars);
    assert_string(binary, "origin", "binary");
    assert_string(binary, "stage", "comp");
    assert_json_null(binary, "file");
    assert_string(element(pass_at(outcome->stream, 2), "shader_work", 0), "hash", hash.chars);
}

/* Brings inline code without pipeline libraries, "all remaining layers" in copies, and A8. */
static void draw_maintenance5(struct gpu *gpu)
{
    dispatch_with(gpu, gpu->commands, compute_pipeline(gpu, "count.comp", true), 1);

    const struct image *image = IMAGE(gpu, VK_FORMAT_A8_UNORM, W, H, .layers = 5);
    VkBufferImageCopy region = {
        .imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 2, VK_REMAINING_ARRAY_LAYERS},
        .imageExtent = {W, H, 1}};
    vkCmdCopyBufferToImage(gpu->commands, buffer_create(gpu, W * H * 5, NULL, 0).handle,
                           image->handle, LAYOUT, 1, &region);
}

static void check_maintenance5(const struct outcome *outcome)
{
    EXPECT_PASSES(outcome->stream, {.kind = "compute", .groups = 1},
                  {TRANSFER("upload"), .load = W * H * (5 - 2), .store = W * H * (5 - 2)});
    EXPECT_SHADERS(outcome, pass_at(outcome->stream, 0), {.name = "count.comp"});
}

static void draw_end_rendering_2(struct gpu *gpu)
{
    const struct pass *pass =
        PASS(gpu, .attachments = {{.image = IMAGE(gpu, RGBA8, W, H)},
                                  {.image = IMAGE(gpu, D16, W, H), .ops = NONE_NONE}});
    for (uint32_t draws = 1; draws <= 2; draws++) {
        pass_begin(pass, gpu->commands, 0);
        pass_draw(pass, gpu->commands, draws);
        FUNCTION(gpu, vkCmdEndRendering2KHR)(gpu->commands, NULL);
        full_barrier(gpu->commands);
    }
}

static void check_end_rendering_2(const struct outcome *outcome)
{
    EXPECT_PASSES(outcome->stream, {.draws = 1, .store = BYTES}, {.draws = 2, .store = BYTES});
    const json_t *depth = attachment_used_as(pass_at(outcome->stream, 0), "depth_stencil");
    assert_string(depth, "load_op", "none");
}

static void draw_host_image_copy(struct gpu *gpu)
{
    const struct image *image =
        IMAGE(gpu, RGBA8, W, H, .extra_usage = VK_IMAGE_USAGE_HOST_TRANSFER_BIT);
    VkMemoryToImageCopy region = {.sType = VK_STRUCTURE_TYPE_MEMORY_TO_IMAGE_COPY,
                                  .pHostPointer = gpu_allocate(gpu, BYTES),
                                  .imageSubresource = image_level(image, 0),
                                  .imageExtent = {W, H, 1}};
    VkCopyMemoryToImageInfo copy = {.sType = VK_STRUCTURE_TYPE_COPY_MEMORY_TO_IMAGE_INFO,
                                    .dstImage = image->handle,
                                    .dstImageLayout = LAYOUT,
                                    .regionCount = 1,
                                    .pRegions = &region};
    must(FUNCTION(gpu, vkCopyMemoryToImageEXT)(gpu->device, &copy));
    RENDER(gpu, .attachments = {{.image = image, .ops = LOAD_STORE}});
}

static void check_host_image_copy(const struct outcome *outcome)
{
    EXPECT_PASSES(outcome->stream, {.draws = 1, .load = BYTES, .store = BYTES});
}

/* NV12 has a full plane of one byte a pixel, and a half-size plane of two. */
static void draw_video_planes(struct gpu *gpu)
{
    const struct image *image = IMAGE(gpu, VK_FORMAT_G8_B8R8_2PLANE_420_UNORM, W, H);
    const VkBufferImageCopy planes[] = {
        {.imageSubresource = {VK_IMAGE_ASPECT_PLANE_0_BIT, 0, 0, 1}, .imageExtent = {W, H, 1}},
        {.imageSubresource = {VK_IMAGE_ASPECT_PLANE_1_BIT, 0, 0, 1},
         .imageExtent = {W / 2, H / 2, 1}}};
    vkCmdCopyBufferToImage(gpu->commands, buffer_create(gpu, W * H, NULL, 0).handle, image->handle,
                           LAYOUT, COUNT_OF(planes), planes);
}

static void check_video_planes(const struct outcome *outcome)
{
    const json_int_t bytes = W * H * 1 + (W / 2) * (H / 2) * 2;
    EXPECT_PASSES(outcome->stream, {TRANSFER("upload"), .load = bytes, .store = bytes});
}

const struct scene scenes[] = {
    {SCENE(nested_secondaries), .gpu.extensions = STRINGS("VK_EXT_nested_command_buffer")},
    {SCENE(shader_objects), .gpu.extensions = STRINGS("VK_EXT_shader_object")},
    {SCENE(maintenance5), .gpu.extensions = STRINGS("VK_KHR_maintenance5")},
    {SCENE(end_rendering_2),
     .gpu.extensions = STRINGS("VK_KHR_load_store_op_none", "VK_KHR_maintenance10")},
    {SCENE(host_image_copy), .gpu.extensions = STRINGS("VK_EXT_host_image_copy")},
    {SCENE(video_planes)},
    {0},
};
