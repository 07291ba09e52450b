#include "tools/pipeline/pipeline.h"

enum { UNSIZED_DESCRIPTORS = 16 };

static VkDescriptorType image_descriptor(spvc_type type)
{
    bool storage = spvc_type_get_image_is_storage(type);
    switch (spvc_type_get_image_dimension(type)) {
    case SpvDimSubpassData:
        return VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT;
    case SpvDimBuffer:
        return storage ? VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER
                       : VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER;
    default:
        if (spvc_type_get_basetype(type) == SPVC_BASETYPE_SAMPLED_IMAGE)
            return VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER;
        return storage ? VK_DESCRIPTOR_TYPE_STORAGE_IMAGE : VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE;
    }
}

static VkDescriptorType descriptor_of(const struct spirv_module *module,
                                      const struct module_variable *variable)
{
    switch (spvc_type_get_basetype(variable->type)) {
    case SPVC_BASETYPE_IMAGE:
    case SPVC_BASETYPE_SAMPLED_IMAGE:
        return image_descriptor(variable->type);
    case SPVC_BASETYPE_SAMPLER:
        return VK_DESCRIPTOR_TYPE_SAMPLER;
    case SPVC_BASETYPE_ACCELERATION_STRUCTURE:
        return VK_DESCRIPTOR_TYPE_ACCELERATION_STRUCTURE_KHR;
    default:
        return module_is_storage_buffer(module, variable) ? VK_DESCRIPTOR_TYPE_STORAGE_BUFFER
                                                          : VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER;
    }
}

static void add_binding(struct pipeline *pipeline, const struct spirv_module *module,
                        const struct module_variable *variable)
{
    const struct pipeline_binding added = {
        .set = module_decoration(module, variable->id, SpvDecorationDescriptorSet),
        .layout = {.binding = module_decoration(module, variable->id, SpvDecorationBinding),
                   .descriptorType = descriptor_of(module, variable),
                   .descriptorCount =
                       module_element_count(module, variable->type, UNSIZED_DESCRIPTORS),
                   .stageFlags = pipeline->stage},
        .variable = variable,
    };
    for (guint i = 0; i < pipeline->bindings->len; i++) {
        struct pipeline_binding *known =
            &g_array_index(pipeline->bindings, struct pipeline_binding, i);
        if (known->set != added.set || known->layout.binding != added.layout.binding)
            continue;
        uint32_t count = MAX(known->layout.descriptorCount, added.layout.descriptorCount);
        /* HLSL compilers give a texture and its sampler one binding. */
        if (known->layout.descriptorType == VK_DESCRIPTOR_TYPE_SAMPLER ||
            added.layout.descriptorType == VK_DESCRIPTOR_TYPE_SAMPLER) {
            bool both = known->layout.descriptorType != added.layout.descriptorType;
            if (known->layout.descriptorType == VK_DESCRIPTOR_TYPE_SAMPLER)
                known->variable = variable;
            if (both)
                known->layout.descriptorType = VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER;
        }
        known->layout.descriptorCount = count;
        return;
    }
    g_array_append_val(pipeline->bindings, added);
}

static VkResult make_set(struct pipeline *pipeline)
{
    g_autoptr(GArray) bindings = g_array_new(FALSE, FALSE, sizeof(VkDescriptorSetLayoutBinding));
    for (guint i = 0; i < pipeline->bindings->len; i++) {
        const struct pipeline_binding *binding =
            &g_array_index(pipeline->bindings, struct pipeline_binding, i);
        if (binding->set == pipeline->set_count)
            g_array_append_vals(bindings, &binding->layout, 1);
    }
    const VkDescriptorSetLayoutCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
        .bindingCount = bindings->len,
        .pBindings = (void *)bindings->data,
    };
    return pipeline->device->vk->CreateDescriptorSetLayout(pipeline->device->handle, &info, NULL,
                                                           &pipeline->sets[pipeline->set_count++]);
}

bool pipeline_make_layout(struct pipeline *pipeline, const struct spirv_module *module, char **why)
{
    uint64_t sets = 0;
    size_t push_bytes = 0;
    for (guint i = 0; i < module->resources->len; i++) {
        const struct module_variable *variable =
            &g_array_index(module->resources, struct module_variable, i);
        if (variable->storage == SpvStorageClassPushConstant) {
            pipeline->push_constants = variable;
            spvc_compiler_get_declared_struct_size(module->compiler, variable->type, &push_bytes);
        } else {
            add_binding(pipeline, module, variable);
            sets = MAX(sets, module_decoration(module, variable->id, SpvDecorationDescriptorSet) +
                                 UINT64_C(1));
        }
    }
    const struct gpu_device *device = pipeline->device;
    const VkPhysicalDeviceLimits *limits = &device->adapter->properties.limits;
    if (sets > MIN(limits->maxBoundDescriptorSets, PIPELINE_MAX_SETS) ||
        push_bytes > limits->maxPushConstantsSize) {
        *why = g_strdup("it has more descriptor sets or push constants than the device allows");
        return false;
    }
    pipeline->push_bytes = ((uint32_t)push_bytes + 3) / 4 * 4;

    while (pipeline->set_count < sets)
        if (!gpu_vulkan_check("vkCreateDescriptorSetLayout", make_set(pipeline), why))
            return false;
    const VkPipelineLayoutCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
        .setLayoutCount = pipeline->set_count,
        .pSetLayouts = pipeline->sets,
        .pushConstantRangeCount = pipeline->push_bytes > 0,
        .pPushConstantRanges = &(VkPushConstantRange){pipeline->stage, 0, pipeline->push_bytes},
    };
    return GPU_TRY(device, why, CreatePipelineLayout, &info, NULL, &pipeline->layout);
}
