/* What is written to descriptor sets: image views with their samplers, and storage buffers. */
#include "layer/descriptors.h"
#include "layer/images.h"

#include <string.h>

struct layer_sampler {
    struct layer_object object;
    uint8_t filter; /* enum cap_filter */
};

struct layer_storage_buffer {
    struct layer_object object;
    VkDeviceSize size;
};

VKAPI_ATTR VkResult VKAPI_CALL layer_CreateSampler(VkDevice handle, const VkSamplerCreateInfo *info,
                                                   const VkAllocationCallbacks *allocator,
                                                   VkSampler *sampler_handle)
{
    struct layer_device *device = layer_device_of(handle);
    VkResult result = device->next.CreateSampler(handle, info, allocator, sampler_handle);
    struct layer_sampler *sampler =
        result == VK_SUCCESS ? layer_object_new(device, sizeof(*sampler)) : NULL;
    if (sampler) {
        /* The specification's way to ask for no mipmaps is a maxLod of 0.25. */
        bool one_level = info->maxLod <= 0.25F;
        bool blends_levels = info->mipmapMode == VK_SAMPLER_MIPMAP_MODE_LINEAR &&
                             info->minFilter == VK_FILTER_LINEAR;
        sampler->filter =
            (one_level       ? CAP_FILTER_ONE_LEVEL
             : blends_levels ? CAP_FILTER_TRILINEAR
                             : 0) |
            (info->anisotropyEnable && info->maxAnisotropy > 1 ? CAP_FILTER_ANISOTROPIC : 0);
        layer_track(device, LAYER_SAMPLER, LAYER_KEY(*sampler_handle), sampler);
    }
    return result;
}

LAYER_DESTROY_HOOK(DestroySampler, VkSampler, LAYER_SAMPLER)

VKAPI_ATTR VkResult VKAPI_CALL layer_CreateBuffer(VkDevice handle, const VkBufferCreateInfo *info,
                                                  const VkAllocationCallbacks *allocator,
                                                  VkBuffer *buffer_handle)
{
    struct layer_device *device = layer_device_of(handle);
    VkResult result = device->next.CreateBuffer(handle, info, allocator, buffer_handle);
    /* A chain may hold the usage in its 64-bit form. */
    bool may_be_storage = (info->usage & VK_BUFFER_USAGE_STORAGE_BUFFER_BIT) || info->pNext;
    struct layer_storage_buffer *buffer =
        result == VK_SUCCESS && may_be_storage ? layer_object_new(device, sizeof(*buffer)) : NULL;
    if (buffer) {
        buffer->size = info->size;
        layer_track(device, LAYER_STORAGE_BUFFER, LAYER_KEY(*buffer_handle), buffer);
    }
    return result;
}

LAYER_DESTROY_HOOK(DestroyBuffer, VkBuffer, LAYER_STORAGE_BUFFER)

bool layer_is_buffer_descriptor(VkDescriptorType type)
{
    return type == VK_DESCRIPTOR_TYPE_STORAGE_BUFFER ||
           type == VK_DESCRIPTOR_TYPE_STORAGE_BUFFER_DYNAMIC;
}

/* Input attachments are left out: they are attachments of the pass. */
bool layer_follows_descriptors(VkDescriptorType type)
{
    return type == VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER ||
           type == VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE || type == VK_DESCRIPTOR_TYPE_STORAGE_IMAGE ||
           type == VK_DESCRIPTOR_TYPE_MUTABLE_EXT || layer_is_buffer_descriptor(type);
}

struct layer_write layer_write_of(const VkWriteDescriptorSet *write)
{
    bool buffers = layer_is_buffer_descriptor(write->descriptorType);
    return (struct layer_write){
        .type = write->descriptorType,
        .binding = write->dstBinding,
        .element = write->dstArrayElement,
        .count = layer_follows_descriptors(write->descriptorType) ? write->descriptorCount : 0,
        .data = buffers ? (const char *)write->pBufferInfo : (const char *)write->pImageInfo,
        .stride = buffers ? sizeof(VkDescriptorBufferInfo) : sizeof(VkDescriptorImageInfo),
    };
}

struct layer_write layer_template_write(const VkDescriptorUpdateTemplateEntry *entry,
                                        const void *data)
{
    return (struct layer_write){entry->descriptorType,
                                entry->dstBinding,
                                entry->dstArrayElement,
                                entry->descriptorCount,
                                (const char *)data + entry->offset,
                                entry->stride};
}

static uint64_t buffer_size(struct layer_device *device, const void *data)
{
    VkDescriptorBufferInfo info;
    memcpy(&info, data, sizeof(info));
    const struct layer_storage_buffer *buffer =
        LAYER_FIND(device, LAYER_STORAGE_BUFFER, info.buffer);
    return buffer ? CAP_MIN(info.range, buffer->size - info.offset) : 0;
}

/* A template's data need not be aligned. */
static VkDescriptorImageInfo image_info(const char *data)
{
    VkDescriptorImageInfo info;
    memcpy(&info, data, offsetof(VkDescriptorImageInfo, imageLayout));
    return info;
}

/* The writes of one call mostly share their sampler. */
struct last_sampler {
    VkSampler handle;
    uint8_t filter;
};

static inline uint8_t filter_of(struct layer_device *device, struct last_sampler *last,
                                VkSampler handle)
{
    if (handle != last->handle) {
        /* With an immutable sampler, this handle is junk that we almost surely do not know. */
        const struct layer_sampler *sampler = LAYER_FIND(device, LAYER_SAMPLER, handle);
        *last = (struct last_sampler){handle, sampler ? sampler->filter : 0};
    }
    return last->filter;
}

/* Inlined into the loop over a write, which keeps the access in registers. */
__attribute__((always_inline)) static inline struct cap_access
resolve(struct layer_device *device, struct last_sampler *last, VkDescriptorType type,
        const char *data, uint32_t binding)
{
    uint16_t known_binding = (uint16_t)CAP_MIN(binding, CAP_ANY_BINDING);
    if (layer_is_buffer_descriptor(type))
        return cap_access_bound((struct cap_access){.words = {buffer_size(device, data)}},
                                known_binding, CAP_ACCESS_BUFFER, 0);
    VkDescriptorImageInfo info = image_info(data);
    const struct layer_view *view = LAYER_FIND(device, LAYER_VIEW, info.imageView);
    if (!view)
        return (struct cap_access){0};
    return cap_access_bound(
        view->access, known_binding,
        type == VK_DESCRIPTOR_TYPE_STORAGE_IMAGE ? CAP_ACCESS_STORAGE : CAP_ACCESS_SAMPLED,
        type == VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER ? filter_of(device, last, info.sampler)
                                                          : 0);
}

struct cap_access layer_resolve_descriptor(struct layer_device *device,
                                           const struct layer_write *write, uint32_t index,
                                           uint32_t binding)
{
    return resolve(device, &(struct last_sampler){0}, write->type,
                   write->data + index * write->stride, binding);
}

static inline uint64_t *hash_for(struct layer_descriptor_set *set, bool is_buffer)
{
    return is_buffer ? &set->buffer_hash : &set->image_hash;
}

/* `is_buffer` repeats the kind, but is a constant in the loop over a write. */
static inline void store(struct layer_descriptor_set *set, struct cap_access *old,
                         struct cap_access access, bool is_buffer)
{
    if (old->image)
        *hash_for(set, old->kind == CAP_ACCESS_BUFFER) -=
            cap_access_hash(old->words[0], old->words[1], old->words[2]);
    if (access.image)
        *hash_for(set, is_buffer) +=
            cap_access_hash(access.words[0], access.words[1], access.words[2]);
    *old = access;
}

/* The index of a descriptor, or the set's count. Those after it continue into the next bindings,
 * as a write that overruns its binding does. */
static inline uint32_t find_descriptor(const struct layer_descriptor_set *set, uint32_t binding,
                                       uint32_t element)
{
    uint32_t low = 0, high = set->count && set->descriptors[0].binding < binding ? set->count : 0;
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        if (set->descriptors[middle].binding < binding)
            low = middle + 1;
        else
            high = middle;
    }
    bool found =
        low < set->count && set->descriptors[low].binding == binding && element < set->count - low;
    return found ? low + element : set->count;
}

__attribute__((noinline)) static void hide_reads(struct layer_device *device, const char *data,
                                                 size_t stride, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        const struct layer_view *view =
            LAYER_FIND(device, LAYER_VIEW, image_info(data + i * stride).imageView);
        if (view)
            layer_hide_reads(device, LAYER_FIND(device, LAYER_IMAGE, view->image),
                             CAP_HIDDEN_BINDLESS);
    }
}

__attribute__((always_inline)) static inline void
store_all(struct layer_device *device, struct last_sampler *last, struct layer_descriptor_set *set,
          struct layer_write write, VkDescriptorType type)
{
    uint32_t first = find_descriptor(set, write.binding, write.element);
    struct layer_descriptor *each = set->descriptors + first;
    for (const struct layer_descriptor *end = each + CAP_MIN(write.count, set->count - first);
         each < end; each++, write.data += write.stride)
        store(set, &each->access, resolve(device, last, type, write.data, each->binding),
              layer_is_buffer_descriptor(type));
}

__attribute__((always_inline)) static inline void apply_write(struct layer_device *device,
                                                              struct last_sampler *last,
                                                              struct layer_descriptor_set *set,
                                                              struct layer_write write)
{
    if (set->is_bindless && !layer_is_buffer_descriptor(write.type))
        hide_reads(device, write.data, write.stride, write.count);
    else if (write.type == VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER) /* gets a loop of its own */
        store_all(device, last, set, write, VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER);
    else
        store_all(device, last, set, write, write.type);
}

/* What comes from a bindless set is hidden already. */
static void apply_copy(struct layer_device *device, const VkCopyDescriptorSet *copy)
{
    const struct layer_descriptor_set *from = layer_set_of(device, copy->srcSet);
    struct layer_descriptor_set *to = layer_set_of(device, copy->dstSet);
    if (!from || !to)
        return;
    uint32_t source = find_descriptor(from, copy->srcBinding, copy->srcArrayElement);
    uint32_t destination = find_descriptor(to, copy->dstBinding, copy->dstArrayElement);
    for (uint32_t i = 0; i < CAP_MIN(copy->descriptorCount, from->count - source); i++) {
        struct cap_access access = from->descriptors[source + i].access;
        if (to->is_bindless && access.image && access.kind != CAP_ACCESS_BUFFER) {
            /* Apps make the same copies in every frame. */
            _Atomic uint64_t *recent =
                &device->copied_to_bindless[access.image % CAP_COUNT(device->copied_to_bindless)];
            if (atomic_exchange(recent, access.image) != access.image)
                cap_stream_image_event(device->stream, access.image, CAP_HIDDEN_BINDLESS);
        } else if (i < to->count - destination) {
            access.binding =
                (uint16_t)CAP_MIN(to->descriptors[destination + i].binding, CAP_ANY_BINDING);
            store(to, &to->descriptors[destination + i].access, access,
                  access.kind == CAP_ACCESS_BUFFER);
        }
    }
}

VKAPI_ATTR void VKAPI_CALL layer_UpdateDescriptorSets(VkDevice handle, uint32_t write_count,
                                                      const VkWriteDescriptorSet *writes,
                                                      uint32_t copy_count,
                                                      const VkCopyDescriptorSet *copies)
{
    struct layer_device *device = layer_device_of(handle);
    struct last_sampler last = {0};
    for (uint32_t i = 0; i < write_count; i++) {
        struct layer_write write = layer_write_of(&writes[i]);
        struct layer_descriptor_set *set =
            write.count ? layer_set_of(device, writes[i].dstSet) : NULL;
        if (set)
            apply_write(device, &last, set, write);
    }
    for (uint32_t i = 0; i < copy_count; i++)
        apply_copy(device, &copies[i]);
    device->next.UpdateDescriptorSets(handle, write_count, writes, copy_count, copies);
}

VKAPI_ATTR VkResult VKAPI_CALL layer_CreateDescriptorUpdateTemplate(
    VkDevice handle, const VkDescriptorUpdateTemplateCreateInfo *info,
    const VkAllocationCallbacks *allocator, VkDescriptorUpdateTemplate *template_handle)
{
    struct layer_device *device = layer_device_of(handle);
    VkResult result =
        device->next.CreateDescriptorUpdateTemplate(handle, info, allocator, template_handle);
    size_t size = sizeof(struct layer_update_template) +
                  info->descriptorUpdateEntryCount * sizeof(VkDescriptorUpdateTemplateEntry);
    struct layer_update_template *template =
        result == VK_SUCCESS ? layer_object_new(device, size) : NULL;
    if (template) {
        template->point = info->pipelineBindPoint;
        for (uint32_t i = 0; i < info->descriptorUpdateEntryCount; i++)
            if (layer_follows_descriptors(info->pDescriptorUpdateEntries[i].descriptorType))
                template->entries[template->count++] = info->pDescriptorUpdateEntries[i];
        layer_track(device, LAYER_UPDATE_TEMPLATE, LAYER_KEY(*template_handle), template);
    }
    return result;
}

LAYER_DESTROY_HOOK(DestroyDescriptorUpdateTemplate, VkDescriptorUpdateTemplate,
                   LAYER_UPDATE_TEMPLATE)

VKAPI_ATTR void VKAPI_CALL
layer_UpdateDescriptorSetWithTemplate(VkDevice handle, VkDescriptorSet set_handle,
                                      VkDescriptorUpdateTemplate template_handle, const void *data)
{
    struct layer_device *device = layer_device_of(handle);
    struct layer_descriptor_set *set = layer_set_of(device, set_handle);
    const struct layer_update_template *template =
        LAYER_FIND(device, LAYER_UPDATE_TEMPLATE, template_handle);
    struct last_sampler last = {0};
    for (uint32_t i = 0; set && template && i < template->count; i++)
        apply_write(device, &last, set, layer_template_write(&template->entries[i], data));
    device->next.UpdateDescriptorSetWithTemplate(handle, set_handle, template_handle, data);
}
