/* Descriptor set layouts, reduced to the descriptors that we follow. */
#include "layer/descriptors.h"

#include <stdlib.h>

/* A larger set costs too much to copy for each program, and its shaders read little of it. */
enum { MOST_FOLLOWED = 256 };
_Static_assert(MOST_FOLLOWED == 1 << (LAYER_SET_SIZES - 1), "");

static bool holds_images(VkDescriptorType type)
{
    return layer_follows_descriptors(type) && !layer_is_buffer_descriptor(type);
}

/* Whether descriptors can change after a command buffer that uses them is recorded. */
static bool changes_late(const VkDescriptorSetLayoutCreateInfo *info, uint32_t index)
{
    const VkDescriptorSetLayoutBindingFlagsCreateInfo *flags = layer_find_struct(
        info->pNext, VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_BINDING_FLAGS_CREATE_INFO);
    return flags && index < flags->bindingCount &&
           (flags->pBindingFlags[index] & (VK_DESCRIPTOR_BINDING_UPDATE_AFTER_BIND_BIT |
                                           VK_DESCRIPTOR_BINDING_UPDATE_UNUSED_WHILE_PENDING_BIT));
}

static int compare_descriptors(const void *left, const void *right)
{
    const struct layer_descriptor *a = left, *b = right;
    if (a->binding != b->binding)
        return a->binding < b->binding ? -1 : 1;
    return (a->element > b->element) - (a->element < b->element);
}

/* A layout with nothing that we follow is not tracked, and nor are its sets. */
static void track_layout(struct layer_device *device, VkDescriptorSetLayout handle,
                         const VkDescriptorSetLayoutCreateInfo *info)
{
    uint64_t count = 0;
    bool is_bindless = false;
    for (uint32_t i = 0; i < info->bindingCount; i++) {
        const VkDescriptorSetLayoutBinding *binding = &info->pBindings[i];
        count += layer_follows_descriptors(binding->descriptorType) ? binding->descriptorCount : 0;
        is_bindless |= count > MOST_FOLLOWED ||
                       (holds_images(binding->descriptorType) && changes_late(info, i));
    }
    size_t descriptors_size = is_bindless ? 0 : (size_t)count * sizeof(struct layer_descriptor);
    struct layer_set_layout *layout =
        count ? layer_object_new(device, sizeof(*layout) + descriptors_size) : NULL;
    if (!layout)
        return;
    layout->is_bindless = is_bindless;
    for (uint32_t i = 0; i < info->bindingCount && !is_bindless; i++) {
        const VkDescriptorSetLayoutBinding *binding = &info->pBindings[i];
        bool holds_buffers = layer_is_buffer_descriptor(binding->descriptorType);
        layout->has_late_buffers |= holds_buffers && changes_late(info, i);
        /* A submit may meet a late buffer's first write halfway, and must not see an image. */
        struct cap_access unwritten = {.kind = holds_buffers ? CAP_ACCESS_BUFFER : 0};
        for (uint32_t element = 0; layer_follows_descriptors(binding->descriptorType) &&
                                   element < binding->descriptorCount;
             element++)
            layout->descriptors[layout->count++] =
                (struct layer_descriptor){unwritten, binding->binding, element};
    }
    qsort(layout->descriptors, layout->count, sizeof(layout->descriptors[0]), compare_descriptors);
    layer_track(device, LAYER_SET_LAYOUT, LAYER_KEY(handle), layout);
}

VKAPI_ATTR VkResult VKAPI_CALL layer_CreateDescriptorSetLayout(
    VkDevice handle, const VkDescriptorSetLayoutCreateInfo *info,
    const VkAllocationCallbacks *allocator, VkDescriptorSetLayout *layout)
{
    struct layer_device *device = layer_device_of(handle);
    VkResult result = device->next.CreateDescriptorSetLayout(handle, info, allocator, layout);
    if (result == VK_SUCCESS)
        track_layout(device, *layout, info);
    return result;
}

LAYER_DESTROY_HOOK(DestroyDescriptorSetLayout, VkDescriptorSetLayout, LAYER_SET_LAYOUT)
