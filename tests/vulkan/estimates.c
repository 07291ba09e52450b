/* Traffic beyond attachments, and the rules about vertices. */
#include "tests/vulkan/harness/steps.h"

enum { MANY = 12000, BUDGET = 500000, OUTPUT_BYTES = 16 + 16 + 16 / 2 };

#define VEC4 VK_FORMAT_R32G32B32A32_SFLOAT

/* The first binding is per instance. With a stride of 0, any number of vertices fits the buffer. */
static const VkVertexInputBindingDescription bindings[] = {{0, 0, VK_VERTEX_INPUT_RATE_INSTANCE},
                                                           {1, 0, VK_VERTEX_INPUT_RATE_VERTEX}};
static const VkVertexInputAttributeDescription attributes[] = {
    {0, 1, VEC4, 0}, {1, 0, VEC4, 0}, {2, 1, VEC4, 16}, {3, 1, RGBA8, 32}};

static void use_attributes(VkGraphicsPipelineCreateInfo *create, uint32_t count)
{
    static VkPipelineVertexInputStateCreateInfo state;
    state = (VkPipelineVertexInputStateCreateInfo){
        VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO,
        NULL,
        0,
        COUNT_OF(bindings),
        bindings,
        count,
        attributes};
    create->pVertexInputState = &state;
}

static void use_32_bytes(VkGraphicsPipelineCreateInfo *create)
{
    use_attributes(create, 3);
}

static void use_36_bytes(VkGraphicsPipelineCreateInfo *create)
{
    use_attributes(create, 4);
}

static void use_dynamic_input(VkGraphicsPipelineCreateInfo *create)
{
    static const VkDynamicState which = VK_DYNAMIC_STATE_VERTEX_INPUT_EXT;
    static const VkPipelineDynamicStateCreateInfo state = {
        VK_STRUCTURE_TYPE_PIPELINE_DYNAMIC_STATE_CREATE_INFO, NULL, 0, 1, &which};
    use_36_bytes(create);
    create->pDynamicState = &state;
}

static const struct pass *begin_mesh(struct gpu *gpu, const char *label,
                                     void (*input)(VkGraphicsPipelineCreateInfo *create))
{
    const struct pass *pass =
        PASS(gpu, .attachments = {{.image = TARGET(gpu, RGBA8), .ops = CLEAR_DISCARD}});
    VkBuffer buffer = buffer_create(gpu, 64, NULL, VK_BUFFER_USAGE_VERTEX_BUFFER_BIT).handle;
    step(gpu, label);
    pass_begin(pass, gpu->commands, 0);
    vkCmdBindVertexBuffers(gpu->commands, 0, 2, (VkBuffer[]){buffer, buffer},
                           (VkDeviceSize[]){0, 0});
    vkCmdBindPipeline(gpu->commands, VK_PIPELINE_BIND_POINT_GRAPHICS,
                      PIPELINE(pass, .shaders = {"attributes.vert", "flat.frag"}, .adjust = input));
    return pass;
}

static void draw_mesh(struct gpu *gpu, const char *label,
                      void (*input)(VkGraphicsPipelineCreateInfo *create), uint32_t vertices)
{
    const struct pass *pass = begin_mesh(gpu, label, input);
    vkCmdDraw(gpu->commands, vertices / 2, 2, 0, 0);
    pass_end(pass, gpu->commands);
}

static void draw_in_format(struct gpu *gpu, VkFormat format, uint32_t vertices)
{
    VkVertexInputBindingDescription2EXT binding = {
        .sType = VK_STRUCTURE_TYPE_VERTEX_INPUT_BINDING_DESCRIPTION_2_EXT, .divisor = 1};
    VkVertexInputAttributeDescription2EXT attribute = {
        .sType = VK_STRUCTURE_TYPE_VERTEX_INPUT_ATTRIBUTE_DESCRIPTION_2_EXT, .format = format};
    FUNCTION(gpu, vkCmdSetVertexInputEXT)(gpu->commands, 1, &binding, 1, &attribute);
    vkCmdDraw(gpu->commands, vertices, 1, 0, 0);
}

static void draw_geometry(struct gpu *gpu)
{
    draw_mesh(gpu, "lean", use_32_bytes, MANY);
    draw_mesh(gpu, "fat", use_36_bytes, MANY);
    draw_mesh(gpu, "fat but few", use_36_bytes, 600);

    const struct pass *pass = begin_mesh(gpu, "dynamic", use_dynamic_input);
    draw_in_format(gpu, RGBA16F, 30);
    draw_in_format(gpu, RGBA8, 9);
    pass_end(pass, gpu->commands);

    VkDrawIndirectCommand command = {3, 1, 0, 0};
    pass = begin_mesh(gpu, "indirect", use_32_bytes);
    vkCmdDraw(gpu->commands, 3, 1, 0, 0);
    vkCmdDrawIndirect(gpu->commands, buffer_create(gpu, sizeof command, &command, 0).handle, 0, 1,
                      0);
    pass_end(pass, gpu->commands);
    run_frames(gpu, 2);
}

static void expect_estimate(const json_t *owner, const char *field, json_int_t bytes)
{
    assert_member(member(owner, "estimate"), field,
                  bytes == UNKNOWN ? json_null() : json_integer(bytes));
}

static void expect_geometry(const struct outcome *outcome, const char *label,
                            json_int_t attribute_bytes, json_int_t output_bytes)
{
    const json_t *pass = pass_labelled(outcome->stream, label);
    const json_t *owners[] = {pass, element_with(pass, "shader_work", "stage", "vert")};
    for (size_t i = 0; i < COUNT_OF(owners); i++) {
        expect_estimate(owners[i], "attribute_bytes", attribute_bytes);
        expect_estimate(owners[i], "vertex_output_bytes", output_bytes);
    }
}

static void check_geometry(const struct outcome *outcome)
{
    expect_geometry(outcome, "lean", MANY * (16 + 16), MANY * OUTPUT_BYTES);
    expect_geometry(outcome, "fat", MANY * (16 + 16 + 4), MANY * OUTPUT_BYTES);
    expect_geometry(outcome, "dynamic", 30 * 8 + 9 * 4, (30 + 9) * OUTPUT_BYTES);
    expect_geometry(outcome, "indirect", UNKNOWN, UNKNOWN);
    expect_rule_in(outcome->stream, "vertex-size", "fat");
    expect_rule_in(outcome->stream, "vertex-count", "");
}

static void draw_crowd(struct gpu *gpu)
{
    draw_mesh(gpu, "terrain", use_32_bytes, BUDGET / 2 - MANY);
    draw_mesh(gpu, "crowd", use_32_bytes, BUDGET / 2 + 2 * MANY);
    run_frames(gpu, 1);
}

static void check_crowd(const struct outcome *outcome)
{
    expect_rule_in(outcome->stream, "vertex-count", "crowd");
}

static void draw_resources(struct gpu *gpu)
{
    const struct image *pyramid = TARGET(gpu, RGBA8, .levels = 3), *wide = TARGET(gpu, RGBA16F);
    const struct image *result = TARGET(gpu, RGBA8, .extra_usage = VK_IMAGE_USAGE_STORAGE_BIT);
    const struct descriptors *set = DESCRIPTORS(
        gpu, .bindings = {{.image = image_texture(gpu, pyramid, VK_IMAGE_ASPECT_COLOR_BIT)},
                          {.image = wide},
                          {.image = TARGET(gpu, RGBA8)}});
    const struct pass *pass = PASS(gpu, .attachments = {{.image = result}});
    step(gpu, "textures");
    descriptors_bind(set, gpu->commands, VK_PIPELINE_BIND_POINT_GRAPHICS);
    IN_PASS(pass, (descriptors_draw(set, pass, gpu->commands, "sample.frag"),
                   descriptors_draw(set, pass, gpu->commands, "sample_two.frag")));

    step(gpu, "compute");
    filter_image(gpu, image_part(gpu, pyramid, 1, 0, 1), result);
    step(gpu, "buffer address");
    dispatch_with(gpu, gpu->commands, compute_pipeline(gpu, "count.comp", false), 1);
    run_frames(gpu, 2);
}

static void check_resources(const struct outcome *outcome)
{
    const json_int_t pyramid = BYTES + BYTES / 4 + BYTES / 16, wide = PIXELS * 8;
    const json_t *pass = pass_labelled(outcome->stream, "textures");
    expect_estimate(pass, "texture_bytes", pyramid + wide);
    expect_estimate(element_with(pass, "shader_work", "stage", "vert"), "texture_bytes", 0);
    expect_estimate(work_of_shader(pass, "sample.frag"), "texture_bytes", pyramid);
    expect_estimate(work_of_shader(pass, "sample_two.frag"), "texture_bytes", pyramid + wide);

    pass = pass_labelled(outcome->stream, "compute");
    expect_estimate(pass, "texture_bytes", BYTES / 4);
    expect_estimate(pass, "writable_bytes", BYTES + 48);
    expect_estimate(pass_labelled(outcome->stream, "buffer address"), "writable_bytes", UNKNOWN);
}

const struct scene scenes[] = {
    {FINDINGS_SCENE(geometry), .gpu.extensions = STRINGS("VK_EXT_vertex_input_dynamic_state")},
    {FINDINGS_SCENE(crowd)},
    {FINDINGS_SCENE(resources)},
    {0},
};
