/* Reads that the capture cannot show. The data counts as live, and the report says why. */
#include "tests/vulkan/harness/steps.h"

/* Proves that the rest of the scene is still judged. */
static void finish_with_waste(struct gpu *gpu)
{
    STEP(gpu, "waste", {.image = IMAGE(gpu, RGBA8, W, H)});
    run_frames(gpu, FRAMES);
}

static void expect_only_the_waste(const struct outcome *outcome)
{
    EXPECT_SAVINGS(outcome->stream, {"unused-pass", "waste", BYTES, NULL});
    expect_rule_in(outcome->stream, "transient-attachment", "");
}

static void read_updated_late(const struct pass *pass, const struct image *texture)
{
    const struct descriptors *set =
        DESCRIPTORS(pass->gpu, .bindings = {{.image = texture}}, .unwritten = true,
                    .flags = VK_DESCRIPTOR_SET_LAYOUT_CREATE_UPDATE_AFTER_BIND_POOL_BIT);
    pass_using(pass, set, "sample.frag");
    vkUpdateDescriptorSets(pass->gpu->device, 1, set->writes, 0, NULL);
}

/* From a set that is followed, into one that is too large to be. */
static void read_copied_to_large_set(const struct pass *pass, const struct image *texture)
{
    const struct descriptors *to = DESCRIPTORS(
        pass->gpu, .bindings = {{.image = texture}, {.image = texture, .array_size = 300}},
        .unwritten = true);
    VkCopyDescriptorSet copy = {.sType = VK_STRUCTURE_TYPE_COPY_DESCRIPTOR_SET,
                                .srcSet =
                                    DESCRIPTORS(pass->gpu, .bindings = {{.image = texture}})->set,
                                .dstSet = to->set,
                                .descriptorCount = 1};
    vkUpdateDescriptorSets(pass->gpu->device, 0, NULL, 1, &copy);
    pass_using(pass, to, "sample.frag");
}

static void read_from_large_set(const struct pass *pass, const struct image *texture)
{
    pass_using(pass,
               DESCRIPTORS(pass->gpu,
                           .bindings = {{.image = texture}, {.image = texture, .array_size = 300}}),
               "sample.frag");
}

static void draw_bindless(struct gpu *gpu)
{
    write_and_read(gpu, "updated late", read_updated_late);
    write_and_read(gpu, "copied", read_copied_to_large_set);
    write_and_read(gpu, "large set", read_from_large_set);
    finish_with_waste(gpu);
}

static void check_bindless(const struct outcome *outcome)
{
    expect_only_the_waste(outcome);
    expect_unknown_fate(outcome->stream, "updated late", "bindless");
    expect_unknown_fate(outcome->stream, "copied", "bindless");
    expect_unknown_fate(outcome->stream, "large set", "bindless");
    assert_json_null(member(pass_labelled(outcome->stream, "reader of large set"), "estimate"),
                     "texture_bytes");

    struct process table = process_run(
        (struct command){.arguments = STRINGS(TILEMETER_TOOL, "report", outcome->directory)});
    assert_contains(table.out, "count as read: the image is in a bindless descriptor set");
    process_free(&table);
}

static void read_by_descriptor_buffer(const struct pass *pass, const struct image *texture)
{
    struct gpu *gpu = pass->gpu;
    const struct descriptors *set =
        DESCRIPTORS(gpu, .bindings = {{.image = texture}},
                    .flags = VK_DESCRIPTOR_SET_LAYOUT_CREATE_DESCRIPTOR_BUFFER_BIT_EXT);
    VkPhysicalDeviceDescriptorBufferPropertiesEXT sizes = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DESCRIPTOR_BUFFER_PROPERTIES_EXT};
    vkGetPhysicalDeviceProperties2(
        gpu->physical_device,
        &(VkPhysicalDeviceProperties2){.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2,
                                       .pNext = &sizes});
    const VkBufferUsageFlags usage = VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT |
                                     VK_BUFFER_USAGE_SAMPLER_DESCRIPTOR_BUFFER_BIT_EXT |
                                     VK_BUFFER_USAGE_RESOURCE_DESCRIPTOR_BUFFER_BIT_EXT;
    struct buffer buffer = buffer_create(gpu, 4096, NULL, usage);
    VkDescriptorGetInfoEXT get = {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_GET_INFO_EXT,
                                  .type = VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER,
                                  .data.pCombinedImageSampler = set->images};
    FUNCTION(gpu, vkGetDescriptorEXT)
    (gpu->device, &get, sizes.combinedImageSamplerDescriptorSize, buffer.bytes);

    VkDescriptorBufferBindingInfoEXT bind = {
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_BUFFER_BINDING_INFO_EXT,
        .address = buffer_address(gpu, buffer),
        .usage = usage};
    FUNCTION(gpu, vkCmdBindDescriptorBuffersEXT)(gpu->commands, 1, &bind);
    FUNCTION(gpu, vkCmdSetDescriptorBufferOffsetsEXT)
    (gpu->commands, VK_PIPELINE_BIND_POINT_GRAPHICS, set->layout, 0, 1, &(uint32_t){0},
     &(VkDeviceSize){0});
    VkPipeline pipeline =
        PIPELINE(pass, .shaders = {"triangle.vert", "sample.frag"}, .layout = set->layout,
                 .flags = VK_PIPELINE_CREATE_DESCRIPTOR_BUFFER_BIT_EXT);
    IN_PASS(pass, draw_with(gpu->commands, pipeline, 3));
}

static void draw_descriptor_buffers(struct gpu *gpu)
{
    write_and_read(gpu, "texture", read_by_descriptor_buffer);
    finish_with_waste(gpu);
}

static void check_descriptor_buffers(const struct outcome *outcome)
{
    expect_only_the_waste(outcome);
    expect_unknown_fate(outcome->stream, "texture", "descriptor buffers");
}

static void draw_shared_memory(struct gpu *gpu)
{
    const struct image *flagged = TARGET(gpu, RGBA8, .flags = VK_IMAGE_CREATE_ALIAS_BIT);
    STEP(gpu, "alias flag", {.image = flagged});
    STEP(gpu, "loads the alias",
         {.image = TARGET(gpu, RGBA8, .flags = VK_IMAGE_CREATE_ALIAS_BIT, .alias_of = flagged),
          .ops = LOAD_DISCARD});

    const struct image *plain = TARGET(gpu, RGBA8);
    STEP(gpu, "same place", {.image = plain});
    show(gpu, TARGET(gpu, RGBA8, .alias_of = plain));

    STEP(gpu, "linear", {.image = TARGET(gpu, RGBA8, .linear = true)});

    VkExternalMemoryImageCreateInfo external = {
        .sType = VK_STRUCTURE_TYPE_EXTERNAL_MEMORY_IMAGE_CREATE_INFO,
        .handleTypes = VK_EXTERNAL_MEMORY_HANDLE_TYPE_OPAQUE_FD_BIT};
    STEP(gpu, "external", {.image = TARGET(gpu, RGBA8, .next = &external)});
    finish_with_waste(gpu);
}

static void check_shared_memory(const struct outcome *outcome)
{
    expect_only_the_waste(outcome);
    expect_unknown_fate(outcome->stream, "alias flag", "aliased");
    expect_unknown_fate(outcome->stream, "same place", "aliased");
    expect_unknown_fate(outcome->stream, "linear", "the host");
    expect_unknown_fate(outcome->stream, "external", "shared outside");
}

const struct scene scenes[] = {
    {FINDINGS_SCENE(bindless), .gpu.updates_after_bind = true},
    {FINDINGS_SCENE(descriptor_buffers), .gpu.extensions = STRINGS("VK_EXT_descriptor_buffer")},
    {FINDINGS_SCENE(shared_memory), .gpu.extensions = STRINGS("VK_KHR_external_memory_fd")},
    {0},
};
