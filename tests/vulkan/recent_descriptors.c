/* Reads through the descriptor commands of VK_KHR_maintenance6. */
#include "tests/vulkan/harness/steps.h"

static const struct descriptors *to_push(struct gpu *gpu, const struct image *texture)
{
    return DESCRIPTORS(gpu, .bindings = {{.image = texture}},
                       .flags = VK_DESCRIPTOR_SET_LAYOUT_CREATE_PUSH_DESCRIPTOR_BIT);
}

static void read_bound(const struct pass *pass, const struct image *texture)
{
    struct gpu *gpu = pass->gpu;
    const struct descriptors *set = DESCRIPTORS(gpu, .bindings = {{.image = texture}});
    VkBindDescriptorSetsInfo bind = {.sType = VK_STRUCTURE_TYPE_BIND_DESCRIPTOR_SETS_INFO,
                                     .stageFlags = VK_SHADER_STAGE_FRAGMENT_BIT,
                                     .layout = set->layout,
                                     .descriptorSetCount = 1,
                                     .pDescriptorSets = &set->set};
    FUNCTION(gpu, vkCmdBindDescriptorSets2KHR)(gpu->commands, &bind);
    IN_PASS(pass, descriptors_draw(set, pass, gpu->commands, "sample.frag"));
}

static void read_pushed(const struct pass *pass, const struct image *texture)
{
    struct gpu *gpu = pass->gpu;
    const struct descriptors *set = to_push(gpu, texture);
    VkPushDescriptorSetInfo push = {.sType = VK_STRUCTURE_TYPE_PUSH_DESCRIPTOR_SET_INFO,
                                    .stageFlags = VK_SHADER_STAGE_ALL_GRAPHICS,
                                    .layout = set->layout,
                                    .descriptorWriteCount = 1,
                                    .pDescriptorWrites = set->writes};
    FUNCTION(gpu, vkCmdPushDescriptorSet2KHR)(gpu->commands, &push);
    IN_PASS(pass, descriptors_draw(set, pass, gpu->commands, "sample.frag"));
}

static void read_pushed_template(const struct pass *pass, const struct image *texture)
{
    struct gpu *gpu = pass->gpu;
    const struct descriptors *set = to_push(gpu, texture);
    VkPushDescriptorSetWithTemplateInfo push = {
        .sType = VK_STRUCTURE_TYPE_PUSH_DESCRIPTOR_SET_WITH_TEMPLATE_INFO,
        .descriptorUpdateTemplate = descriptors_template(set),
        .layout = set->layout,
        .pData = set->images};
    FUNCTION(gpu, vkCmdPushDescriptorSetWithTemplate2KHR)(gpu->commands, &push);
    IN_PASS(pass, descriptors_draw(set, pass, gpu->commands, "sample.frag"));
}

static void draw_maintenance6(struct gpu *gpu)
{
    write_and_read(gpu, "bound", read_bound);
    write_and_read(gpu, "pushed", read_pushed);
    write_and_read(gpu, "pushed template", read_pushed_template);
    run_frames(gpu, FRAMES);
}

static void check_maintenance6(const struct outcome *outcome)
{
    EXPECT_NO_SAVINGS(outcome->stream);
    expect_read(outcome->stream, "bound", "sampled", NULL);
    expect_read(outcome->stream, "pushed", "sampled", NULL);
    expect_read(outcome->stream, "pushed template", "sampled", NULL);
}

const struct scene scenes[] = {
    {FINDINGS_SCENE(maintenance6),
     .gpu.extensions = STRINGS("VK_KHR_maintenance6", "VK_KHR_push_descriptor")},
    {0},
};
