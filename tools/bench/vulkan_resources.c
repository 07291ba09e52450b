#include "tools/bench/vulkan_resources.h"

#include "tools/bench/values.h"

/* A longer array of images repeats these. */
enum { MOST_IMAGES_IN_ARRAY = 32 };

static void make_framebuffer(struct vulkan_resources *resources)
{
    const struct pipeline_targets *targets = &resources->pipeline->targets;
    uint32_t size = resources->run->result.size, count = 0;
    struct work_image image = {
        .texture = {.width = size, .height = size, .depth = 1, .layers = 1, .levels = 1},
        .view_type = VK_IMAGE_VIEW_TYPE_2D,
        .usage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT,
    };
    for (uint32_t i = 0; i < targets->color_count; i++) {
        image.format = targets->colors[i];
        resources->attachments[count++] = work_make_image(resources->work, &image);
    }
    for (uint32_t i = 0; i < targets->input_count; i++) {
        struct work_image input = image;
        input.texture.is_noise = true;
        input.format = targets->inputs[i];
        input.usage |= VK_IMAGE_USAGE_INPUT_ATTACHMENT_BIT;
        input.layout = VK_IMAGE_LAYOUT_GENERAL;
        resources->attachments[count++] = work_make_image(resources->work, &input);
    }
    if (targets->has_depth) {
        image.format = VK_FORMAT_D16_UNORM;
        image.usage = VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT;
        resources->attachments[count++] = work_make_image(resources->work, &image);
    }
    const VkFramebufferCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO,
        .renderPass = resources->pipeline->render_pass,
        .attachmentCount = count,
        .pAttachments = resources->attachments,
        .width = size,
        .height = size,
        .layers = 1,
    };
    WORK_DO(resources->work, CreateFramebuffer, &info, NULL, &resources->framebuffer);
}

static VkImageViewType view_type_of(spvc_type image)
{
    bool array = spvc_type_get_image_arrayed(image);
    switch (spvc_type_get_image_dimension(image)) {
    case SpvDim1D:
        return array ? VK_IMAGE_VIEW_TYPE_1D_ARRAY : VK_IMAGE_VIEW_TYPE_1D;
    case SpvDim3D:
        return VK_IMAGE_VIEW_TYPE_3D;
    case SpvDimCube:
        return array ? VK_IMAGE_VIEW_TYPE_CUBE_ARRAY : VK_IMAGE_VIEW_TYPE_CUBE;
    default:
        return array ? VK_IMAGE_VIEW_TYPE_2D_ARRAY : VK_IMAGE_VIEW_TYPE_2D;
    }
}

static VkFormat format_of(struct bench_run *run, const struct module_variable *variable)
{
    return spvc_type_get_image_is_storage(variable->type)
               ? scene_storage_format(run, variable->type).vulkan
           : usage_compares(run->usage, variable)
               ? VK_FORMAT_D16_UNORM
               : pipeline_rgba8_for(module_texel_type(run->module, variable->type));
}

static VkSampler make_sampler(struct vulkan_resources *resources, bool filtered, bool compares)
{
    const struct gpu_device *device = resources->work->device;
    VkFormatProperties depth;
    device->vk->GetPhysicalDeviceFormatProperties(device->adapter->handle, VK_FORMAT_D16_UNORM,
                                                  &depth);
    filtered &= !compares ||
                depth.optimalTilingFeatures & VK_FORMAT_FEATURE_SAMPLED_IMAGE_FILTER_LINEAR_BIT;
    const VkSamplerCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
        .magFilter = filtered ? VK_FILTER_LINEAR : VK_FILTER_NEAREST,
        .minFilter = filtered ? VK_FILTER_LINEAR : VK_FILTER_NEAREST,
        .mipmapMode = filtered && resources->run->settings->filter == BENCH_TRILINEAR
                          ? VK_SAMPLER_MIPMAP_MODE_LINEAR
                          : VK_SAMPLER_MIPMAP_MODE_NEAREST,
        .compareEnable = compares,
        .compareOp = VK_COMPARE_OP_LESS_OR_EQUAL,
        .maxLod = resources->run->settings->mipmaps ? VK_LOD_CLAMP_NONE : 0.25F,
    };
    VkSampler sampler;
    return WORK_TRY(resources->work, CreateSampler, &info, NULL, &sampler) ? sampler
                                                                           : VK_NULL_HANDLE;
}

static VkDescriptorImageInfo make_image(struct vulkan_resources *resources,
                                        const struct pipeline_binding *binding, uint32_t element)
{
    struct bench_run *run = resources->run;
    const struct module_variable *variable = binding->variable;
    VkDescriptorType type = binding->layout.descriptorType;
    bool compares = usage_compares(run->usage, variable);
    if (type == VK_DESCRIPTOR_TYPE_SAMPLER)
        return (VkDescriptorImageInfo){
            .sampler = make_sampler(resources, run->settings->filter != BENCH_NEAREST, compares)};
    if (type == VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT) {
        uint32_t index =
            resources->pipeline->targets.color_count + element +
            module_decoration(run->module, variable->id, SpvDecorationInputAttachmentIndex);
        return (VkDescriptorImageInfo){.imageView = resources->attachments[index],
                                       .imageLayout = VK_IMAGE_LAYOUT_GENERAL};
    }
    bool storage = type == VK_DESCRIPTOR_TYPE_STORAGE_IMAGE;
    const struct work_image image = {
        .texture = scene_texture_for(run, variable->type),
        .format = format_of(run, variable),
        .view_type = view_type_of(variable->type),
        .usage = storage ? VK_IMAGE_USAGE_STORAGE_BIT : VK_IMAGE_USAGE_SAMPLED_BIT,
        .multisampled = spvc_type_get_image_multisampled(variable->type),
        .layout = storage ? VK_IMAGE_LAYOUT_GENERAL : VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL,
    };
    return (VkDescriptorImageInfo){make_sampler(resources, image.texture.is_filtered, compares),
                                   work_make_image(resources->work, &image), image.layout};
}

static VkBufferView make_texel_buffer(struct vulkan_resources *resources,
                                      const struct module_variable *variable)
{
    g_autofree void *noise = scene_noise(SCENE_TEXEL_BUFFER_BYTES);
    VkBufferUsageFlags usage = spvc_type_get_image_is_storage(variable->type)
                                   ? VK_BUFFER_USAGE_STORAGE_TEXEL_BUFFER_BIT
                                   : VK_BUFFER_USAGE_UNIFORM_TEXEL_BUFFER_BIT;
    const VkBufferViewCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_BUFFER_VIEW_CREATE_INFO,
        .buffer = work_make_buffer(resources->work, usage, noise, SCENE_TEXEL_BUFFER_BYTES),
        .format = format_of(resources->run, variable),
        .range = VK_WHOLE_SIZE,
    };
    VkBufferView view;
    return WORK_TRY(resources->work, CreateBufferView, &info, NULL, &view) ? view : VK_NULL_HANDLE;
}

static VkDescriptorBufferInfo make_block(struct vulkan_resources *resources,
                                         const struct pipeline_binding *binding)
{
    const VkPhysicalDeviceLimits *limits = &resources->work->device->adapter->properties.limits;
    bool uniform = binding->layout.descriptorType == VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER;
    g_autoptr(GArray) bytes = values_of_block(resources->run, binding->variable);
    return (VkDescriptorBufferInfo){
        .buffer = work_make_buffer(resources->work,
                                   uniform ? VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT
                                           : VK_BUFFER_USAGE_STORAGE_BUFFER_BIT,
                                   bytes->data, bytes->len),
        .range = MIN(bytes->len,
                     uniform ? limits->maxUniformBufferRange : limits->maxStorageBufferRange),
    };
}

static void fill_binding(struct vulkan_resources *resources, guint index)
{
    const struct pipeline_binding *binding =
        &g_array_index(resources->pipeline->bindings, struct pipeline_binding, index);
    VkDescriptorBufferInfo block = {0};
    VkBufferView texels = VK_NULL_HANDLE;
    VkDescriptorImageInfo images[MOST_IMAGES_IN_ARRAY];
    switch (binding->layout.descriptorType) {
    case VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER:
    case VK_DESCRIPTOR_TYPE_STORAGE_BUFFER:
        block = make_block(resources, binding);
        resources->buffers[index] = block.buffer;
        break;
    case VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER:
    case VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER:
        texels = make_texel_buffer(resources, binding->variable);
        break;
    default:
        for (uint32_t i = 0; i < MIN(binding->layout.descriptorCount, MOST_IMAGES_IN_ARRAY); i++)
            images[i] = make_image(resources, binding, i);
    }
    for (uint32_t i = 0; i < binding->layout.descriptorCount && !resources->run->why; i++) {
        const VkWriteDescriptorSet write = {
            .sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
            .dstSet = resources->sets[binding->set],
            .dstBinding = binding->layout.binding,
            .dstArrayElement = i,
            .descriptorCount = 1,
            .descriptorType = binding->layout.descriptorType,
            .pImageInfo = &images[i % MOST_IMAGES_IN_ARRAY],
            .pBufferInfo = &block,
            .pTexelBufferView = &texels,
        };
        const struct gpu_device *device = resources->work->device;
        device->vk->UpdateDescriptorSets(device->handle, 1, &write, 0, NULL);
    }
}

static void make_sets(struct vulkan_resources *resources)
{
    const struct pipeline *pipeline = resources->pipeline;
    guint count = pipeline->bindings->len;
    VkDescriptorPoolSize *sizes = g_new(VkDescriptorPoolSize, count);
    for (guint i = 0; i < count; i++) {
        const VkDescriptorSetLayoutBinding *layout =
            &g_array_index(pipeline->bindings, struct pipeline_binding, i).layout;
        sizes[i] = (VkDescriptorPoolSize){layout->descriptorType, layout->descriptorCount};
    }
    const VkDescriptorPoolCreateInfo pool = {
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
        .maxSets = pipeline->set_count,
        .poolSizeCount = count,
        .pPoolSizes = sizes,
    };
    VkDescriptorSetAllocateInfo sets = {
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
        .descriptorSetCount = pipeline->set_count,
        .pSetLayouts = pipeline->sets,
    };
    resources->buffers = g_new0(VkBuffer, count);
    if (WORK_TRY(resources->work, CreateDescriptorPool, &pool, NULL, &sets.descriptorPool) &&
        WORK_TRY(resources->work, AllocateDescriptorSets, &sets, resources->sets))
        for (guint i = 0; i < count; i++)
            fill_binding(resources, i);
    g_free(sizes);
}

void vulkan_resources_make(struct vulkan_resources *resources)
{
    make_framebuffer(resources);
    if (resources->pipeline->set_count)
        make_sets(resources);
}

void vulkan_resources_set_values(struct vulkan_resources *resources)
{
    const struct pipeline *pipeline = resources->pipeline;
    for (guint i = 0; i < pipeline->bindings->len; i++) {
        if (!resources->buffers[i])
            continue;
        g_autoptr(GArray) bytes = values_of_block(
            resources->run, g_array_index(pipeline->bindings, struct pipeline_binding, i).variable);
        work_write_buffer(resources->work, resources->buffers[i], bytes->data, bytes->len);
    }
    if (pipeline->push_constants) {
        g_clear_pointer(&resources->push_constants, g_array_unref);
        resources->push_constants = g_array_set_size(
            values_of_block(resources->run, pipeline->push_constants), pipeline->push_bytes);
    }
}
