/* The rules without bytes. Each scene has passes that trigger its rule, beside twins that do not.
 */
#include "tests/vulkan/harness/steps.h"

static void draw_subpasses(struct gpu *gpu)
{
    const struct image *albedo = TARGET(gpu, RGBA8), *normals = TARGET(gpu, RGB10A2);
    const struct image *result = TARGET(gpu, RGBA8), *samples = TARGET(gpu, RGBA8, .samples = 4);
    STEP(gpu, "G-buffer", {.image = albedo}, {.image = normals});
    step(gpu, "lighting");
    pass_using(PASS(gpu, .attachments = {{.image = result}}),
               DESCRIPTORS(gpu, .bindings = {{.image = albedo}, {.image = normals}}),
               "sample_two.frag");
    show(gpu, result);

    step(gpu, "merged");
    RENDER(gpu, .api = RENDER_PASS_2,
           .attachments = {{.image = albedo,
                            .ops = CLEAR_DISCARD,
                            .written_in = SUBPASS(0),
                            .read_in = SUBPASS(1)},
                           {.image = normals,
                            .ops = CLEAR_DISCARD,
                            .written_in = SUBPASS(0),
                            .read_in = SUBPASS(1)},
                           {.image = result, .written_in = SUBPASS(1)}});
    show(gpu, result);

    const char *const labels[] = {"resolves first", "resolves last"};
    for (uint32_t resolving = 0; resolving < 2; resolving++) {
        step(gpu, labels[resolving]);
        RENDER(gpu, .api = RENDER_PASS_1,
               .attachments = {{.image = samples,
                                .ops = CLEAR_DISCARD,
                                .resolve = albedo,
                                .written_in = SUBPASS(resolving)},
                               {.image = result, .written_in = SUBPASS(1 - resolving)}});
        show(gpu, albedo);
        show(gpu, result);
    }
    run_frames(gpu, FRAMES);
}

static void check_subpasses(const struct outcome *outcome)
{
    expect_rule_in(outcome->stream, "subpass-candidate", "G-buffer");
    assert_integer(finding_in(outcome->stream, "subpass-candidate", "G-buffer"),
                   "cost_bytes_per_frame", 2 * BYTES);
    expect_rule_in(outcome->stream, "subpass-after-resolve", "resolves first");
}

static void draw_and_show(struct gpu *gpu, const char *label, const struct image *color,
                          const struct image *depth)
{
    STEP(gpu, label, {.image = color}, {.image = depth, .ops = CLEAR_DISCARD});
    show(gpu, color);
}

static void draw_image_flags(struct gpu *gpu)
{
    const VkImageUsageFlags storage = VK_IMAGE_USAGE_STORAGE_BIT;
    draw_and_show(gpu, "depth in memory", TARGET(gpu, RGBA8), TARGET(gpu, D16));
    draw_and_show(gpu, "transient depth", TARGET(gpu, RGBA8), TARGET(gpu, D16, .transient = true));
    draw_and_show(gpu, "storage", TARGET(gpu, RGBA8, .extra_usage = storage), NULL);
    draw_and_show(gpu, "mutable", TARGET(gpu, RGBA8, .flags = VK_IMAGE_CREATE_MUTABLE_FORMAT_BIT),
                  NULL);

    /* Neither could be compressed without its flags. */
    const struct image *needed =
        TARGET(gpu, RGBA8, .extra_usage = storage, .flags = VK_IMAGE_CREATE_MUTABLE_FORMAT_BIT);
    const struct image *wide = TARGET(gpu, RGBA16F, .extra_usage = storage);
    STEP(gpu, "wide format", {.image = wide});
    draw_and_show(gpu, "storage is needed", needed, NULL);
    filter_image(gpu, wide, needed);
    run_frames(gpu, FRAMES);
}

static void check_image_flags(const struct outcome *outcome)
{
    expect_rule_in(outcome->stream, "transient-attachment", "depth in memory");
    assert_integer(finding_in(outcome->stream, "transient-attachment", "depth in memory"),
                   "attachment", 1);
    expect_rule_in(outcome->stream, "no-compression", "storage, mutable");
}

static void cover_by_alpha(VkGraphicsPipelineCreateInfo *create)
{
    static const VkPipelineMultisampleStateCreateInfo state = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
        .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT,
        .alphaToCoverageEnable = VK_TRUE};
    create->pMultisampleState = &state;
}

static void write_depth_dynamically(VkGraphicsPipelineCreateInfo *create)
{
    static const VkDynamicState which = VK_DYNAMIC_STATE_DEPTH_WRITE_ENABLE;
    static const VkPipelineDynamicStateCreateInfo state = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_DYNAMIC_STATE_CREATE_INFO,
        .dynamicStateCount = 1,
        .pDynamicStates = &which};
    create->pDynamicState = &state;
}

static void draw_late_depth(struct gpu *gpu)
{
    static const struct {
        const char *label, *shader;
        void (*adjust)(VkGraphicsPipelineCreateInfo *create);
        VkBool32 writes_dynamically;
    } draws[] = {
        {"opaque", "flat.frag", NULL, false},
        {"discard", "discard.frag", NULL, false},
        {"forced early", "early.frag", NULL, false},
        {"depth from the shader", "depth.frag", NULL, false},
        {"coverage", "flat.frag", cover_by_alpha, false},
        {"writes on", "discard.frag", write_depth_dynamically, true},
        {"writes off", "discard.frag", write_depth_dynamically, false},
    };
    const struct image *color = TARGET(gpu, RGBA8), *depth = TARGET(gpu, D16);
    const struct pass *pass = PASS(gpu, .attachments = {{.image = color}, {.image = depth}});
    for (size_t i = 0; i < COUNT_OF(draws); i++) {
        step(gpu, draws[i].label);
        vkCmdSetDepthWriteEnable(gpu->commands, draws[i].writes_dynamically);
        VkPipeline pipeline = PIPELINE(pass, .shaders = {"triangle.vert", draws[i].shader},
                                       .adjust = draws[i].adjust);
        IN_PASS(pass, draw_with(gpu->commands, pipeline, 3));
        show(gpu, color);
    }
    STEP(gpu, "loaded", {.image = color}, {.image = depth, .ops = LOAD_DISCARD});
    show(gpu, color);
    run_frames(gpu, FRAMES);
}

static void check_late_depth(const struct outcome *outcome)
{
    expect_rule_in(outcome->stream, "late-depth",
                   "discard, depth from the shader, coverage, writes on, loaded");
    require(*string_of(finding_in(outcome->stream, "late-depth", "discard"), "shader"));
}

/* A pass whose barrier lets the next one sample it from `stage` on. */
static const struct image *draw_before(struct gpu *gpu, const char *label,
                                       const struct image *texture, const char *vertex_shader,
                                       VkPipelineStageFlags2 stage)
{
    const struct image *color = TARGET(gpu, RGBA8);
    const struct pass *pass = PASS(gpu, .attachments = {{.image = color}});
    const struct descriptors *set = DESCRIPTORS(gpu, .bindings = {{.image = texture}});
    step(gpu, label);
    pass_begin(pass, gpu->commands, 0);
    descriptors_bind(set, gpu->commands, VK_PIPELINE_BIND_POINT_GRAPHICS);
    draw_with(gpu->commands,
              PIPELINE(pass, .shaders = {vertex_shader, "sample.frag"}, .layout = set->layout), 3);
    vkCmdEndRendering(gpu->commands);
    VkMemoryBarrier2 barrier = {
        VK_STRUCTURE_TYPE_MEMORY_BARRIER_2, NULL,  VK_PIPELINE_STAGE_2_COLOR_ATTACHMENT_OUTPUT_BIT,
        VK_ACCESS_2_MEMORY_WRITE_BIT,       stage, VK_ACCESS_2_MEMORY_READ_BIT};
    vkCmdPipelineBarrier2(gpu->commands,
                          &(VkDependencyInfo){.sType = VK_STRUCTURE_TYPE_DEPENDENCY_INFO,
                                              .memoryBarrierCount = 1,
                                              .pMemoryBarriers = &barrier});
    return color;
}

static void draw_vertex_waits(struct gpu *gpu)
{
    const VkPipelineStageFlags2 all = VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT;
    const struct image *last = TARGET(gpu, RGBA8);
    last = draw_before(gpu, "first", last, "triangle.vert", all);
    last =
        draw_before(gpu, "waits", last, "triangle.vert", VK_PIPELINE_STAGE_2_FRAGMENT_SHADER_BIT);
    last = draw_before(gpu, "overlaps", last, "triangle.vert", all);
    show(gpu, draw_before(gpu, "must wait", last, "lookup.vert", all));
    run_frames(gpu, FRAMES);
}

static void check_vertex_waits(const struct outcome *outcome)
{
    expect_rule_in(outcome->stream, "vertex-waits", "waits");
}

static const struct image *uploaded(struct gpu *gpu, uint32_t size, uint32_t levels)
{
    const struct image *image = IMAGE(gpu, VK_FORMAT_R8_UNORM, size, size, .levels = levels,
                                      .extra_usage = VK_IMAGE_USAGE_SAMPLED_BIT);
    VkBufferImageCopy region = {.imageSubresource = image_level(image, 0),
                                .imageExtent = {size, size, 1}};
    vkCmdCopyBufferToImage(gpu->commands, buffer_create(gpu, size * size, NULL, 0).handle,
                           image->handle, LAYOUT, 1, &region);
    full_barrier(gpu->commands);
    return image_texture(gpu, image, VK_IMAGE_ASPECT_COLOR_BIT);
}

static void draw_textures(struct gpu *gpu)
{
    const struct image *flat = uploaded(gpu, 1024, 1), *levels = uploaded(gpu, 1024, 4);
    const struct image *small = uploaded(gpu, 512, 1), *color = TARGET(gpu, RGBA8);
    const struct image *rendered =
        IMAGE(gpu, VK_FORMAT_R8_UNORM, 1024, 1024, .extra_usage = VK_IMAGE_USAGE_SAMPLED_BIT);
    run_frames(gpu, 1);
    const struct {
        const char *label;
        const struct image *texture;
        VkSamplerCreateInfo sampler;
    } uses[] = {
        {"one level", flat, {.maxLod = 8, .mipmapMode = VK_SAMPLER_MIPMAP_MODE_LINEAR}},
        {"levels unreached", levels, {.maxLod = 0.25F}},
        {"bilinear", levels, {.maxLod = 8}},
        {"small", small, {.maxLod = 8}},
        {"render target", rendered, {.maxLod = 8}},
        {"trilinear", levels, {.maxLod = 8, .mipmapMode = VK_SAMPLER_MIPMAP_MODE_LINEAR}},
        {"anisotropic", levels, {.maxLod = 8, .anisotropyEnable = VK_TRUE, .maxAnisotropy = 4}},
    };
    STEP(gpu, "large", {.image = rendered});
    const struct pass *pass = PASS(gpu, .attachments = {{.image = color}});
    for (size_t i = 0; i < COUNT_OF(uses); i++) {
        step(gpu, uses[i].label);
        VkSamplerCreateInfo sampler = uses[i].sampler;
        sampler.minFilter = sampler.magFilter = VK_FILTER_LINEAR;
        struct binding binding = {.image = uses[i].texture,
                                  .sampler = sampler_create(gpu, sampler)};
        pass_using(pass, DESCRIPTORS(gpu, .bindings = {binding}), "sample.frag");
        show(gpu, color);
    }
    run_frames(gpu, FRAMES);
}

static void check_textures(const struct outcome *outcome)
{
    expect_rule_in(outcome->stream, "no-mipmaps", "one level, levels unreached");
    expect_rule_in(outcome->stream, "costly-filtering", "trilinear, anisotropic");
}

const struct scene scenes[] = {
    {FINDINGS_SCENE(subpasses)},    {FINDINGS_SCENE(image_flags)}, {FINDINGS_SCENE(late_depth)},
    {FINDINGS_SCENE(vertex_waits)}, {FINDINGS_SCENE(textures)},    {0},
};
