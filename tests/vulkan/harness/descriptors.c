#include "tests/vulkan/harness/descriptors.h"

VkSampler sampler_create(struct gpu *gpu, VkSamplerCreateInfo info)
{
    info.sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO;
    VkSampler sampler;
    must(vkCreateSampler(gpu->device, &info, NULL, &sampler));
    gpu_own(gpu, VK_OBJECT_TYPE_SAMPLER, (uint64_t)sampler);
    return sampler;
}

const struct image *image_texture(struct gpu *gpu, const struct image *image,
                                  VkImageAspectFlags aspect)
{
    return image_view(gpu, image,
                      (VkImageSubresourceRange){aspect, 0, VK_REMAINING_MIP_LEVELS, 0, 1});
}

static VkDescriptorSetLayoutBinding add_binding(struct descriptors *descriptors,
                                                const struct binding *binding)
{
    uint32_t index = descriptors->count++;
    VkDescriptorType type = !binding->image       ? VK_DESCRIPTOR_TYPE_STORAGE_BUFFER
                            : binding->is_storage ? VK_DESCRIPTOR_TYPE_STORAGE_IMAGE
                                                  : VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER;
    descriptors->buffers[index] = binding->buffer;
    if (binding->image) {
        VkSamplerCreateInfo nearest = {.maxLod = VK_LOD_CLAMP_NONE};
        descriptors->images[index] = (VkDescriptorImageInfo){
            binding->sampler ? binding->sampler : sampler_create(descriptors->gpu, nearest),
            binding->image->view, LAYOUT};
    }
    descriptors->writes[index] =
        (VkWriteDescriptorSet){.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                               .dstBinding = index,
                               .descriptorCount = 1,
                               .descriptorType = type,
                               .pImageInfo = &descriptors->images[index],
                               .pBufferInfo = &descriptors->buffers[index]};
    return (VkDescriptorSetLayoutBinding){
        index, type, binding->array_size ? binding->array_size : 1, VK_SHADER_STAGE_ALL, NULL};
}

static void allocate_set(struct descriptors *descriptors,
                         const VkDescriptorSetLayoutBinding *bindings, bool updates_after_bind)
{
    struct gpu *gpu = descriptors->gpu;
    VkDescriptorPoolSize sizes[MAX_BINDINGS];
    for (uint32_t i = 0; i < descriptors->count; i++)
        sizes[i] = (VkDescriptorPoolSize){bindings[i].descriptorType, bindings[i].descriptorCount};
    VkDescriptorPoolCreateInfo create = {
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
        .flags = updates_after_bind ? VK_DESCRIPTOR_POOL_CREATE_UPDATE_AFTER_BIND_BIT : 0,
        .maxSets = 1,
        .poolSizeCount = descriptors->count,
        .pPoolSizes = sizes};
    VkDescriptorSetAllocateInfo allocate = {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                            .descriptorSetCount = 1,
                                            .pSetLayouts = &descriptors->set_layout};
    must(vkCreateDescriptorPool(gpu->device, &create, NULL, &allocate.descriptorPool));
    gpu_own(gpu, VK_OBJECT_TYPE_DESCRIPTOR_POOL, (uint64_t)allocate.descriptorPool);
    must(vkAllocateDescriptorSets(gpu->device, &allocate, &descriptors->set));
    for (uint32_t i = 0; i < descriptors->count; i++)
        descriptors->writes[i].dstSet = descriptors->set;
}

const struct descriptors *descriptors_create(struct gpu *gpu, struct descriptors_info info)
{
    struct descriptors *descriptors = gpu_allocate(gpu, sizeof *descriptors);
    descriptors->gpu = gpu;
    VkDescriptorSetLayoutBinding bindings[MAX_BINDINGS];
    for (int i = 0; i < MAX_BINDINGS && (info.bindings[i].image || info.bindings[i].buffer.buffer);
         i++)
        bindings[i] = add_binding(descriptors, &info.bindings[i]);

    bool updates_after_bind =
        info.flags == VK_DESCRIPTOR_SET_LAYOUT_CREATE_UPDATE_AFTER_BIND_POOL_BIT;
    VkDescriptorSetLayoutBindingFlagsCreateInfo late = {
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_BINDING_FLAGS_CREATE_INFO,
        .bindingCount = descriptors->count,
        .pBindingFlags = (VkFlags[MAX_BINDINGS]){VK_DESCRIPTOR_BINDING_UPDATE_AFTER_BIND_BIT}};
    VkDescriptorSetLayoutCreateInfo create = {
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
        .pNext = updates_after_bind ? &late : NULL,
        .flags = info.flags,
        .bindingCount = descriptors->count,
        .pBindings = bindings};
    must(vkCreateDescriptorSetLayout(gpu->device, &create, NULL, &descriptors->set_layout));
    gpu_own(gpu, VK_OBJECT_TYPE_DESCRIPTOR_SET_LAYOUT, (uint64_t)descriptors->set_layout);
    VkPipelineLayoutCreateInfo layout = {.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                         .setLayoutCount = 1,
                                         .pSetLayouts = &descriptors->set_layout};
    must(vkCreatePipelineLayout(gpu->device, &layout, NULL, &descriptors->layout));
    gpu_own(gpu, VK_OBJECT_TYPE_PIPELINE_LAYOUT, (uint64_t)descriptors->layout);

    if (!info.flags || updates_after_bind)
        allocate_set(descriptors, bindings, updates_after_bind);
    if (descriptors->set && !info.unwritten)
        vkUpdateDescriptorSets(gpu->device, descriptors->count, descriptors->writes, 0, NULL);
    return descriptors;
}

void descriptors_bind(const struct descriptors *descriptors, VkCommandBuffer commands,
                      VkPipelineBindPoint point)
{
    vkCmdBindDescriptorSets(commands, point, descriptors->layout, 0, 1, &descriptors->set, 0, NULL);
}

VkDescriptorUpdateTemplate descriptors_template(const struct descriptors *descriptors)
{
    VkDescriptorUpdateTemplateEntry entry = {.descriptorCount = 1,
                                             .descriptorType =
                                                 descriptors->writes[0].descriptorType,
                                             .stride = sizeof(VkDescriptorImageInfo)};
    VkDescriptorUpdateTemplateCreateInfo create = {
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_UPDATE_TEMPLATE_CREATE_INFO,
        .descriptorUpdateEntryCount = 1,
        .pDescriptorUpdateEntries = &entry,
        .templateType = descriptors->set ? VK_DESCRIPTOR_UPDATE_TEMPLATE_TYPE_DESCRIPTOR_SET
                                         : VK_DESCRIPTOR_UPDATE_TEMPLATE_TYPE_PUSH_DESCRIPTORS_KHR,
        .descriptorSetLayout = descriptors->set_layout,
        .pipelineBindPoint = VK_PIPELINE_BIND_POINT_GRAPHICS,
        .pipelineLayout = descriptors->layout};
    VkDescriptorUpdateTemplate template;
    must(vkCreateDescriptorUpdateTemplate(descriptors->gpu->device, &create, NULL, &template));
    gpu_own(descriptors->gpu, VK_OBJECT_TYPE_DESCRIPTOR_UPDATE_TEMPLATE, (uint64_t) template);
    return template;
}

void descriptors_draw(const struct descriptors *descriptors, const struct pass *pass,
                      VkCommandBuffer commands, const char *shader)
{
    draw_with(commands,
              PIPELINE(pass, .shaders = {"triangle.vert", shader}, .layout = descriptors->layout),
              3);
}
