/* Descriptor sets, reduced to the images and storage buffers in them. Each descriptor is resolved
 * when it is written, so that a pass only copies it. */
#pragma once
#include "layer/device.h"

struct layer_descriptor {
    struct cap_access access; /* of no program and set yet; `image` is 0 until it is written */
    uint32_t binding, element;
};

/* Also the contents of a set layout, from which its sets start. */
struct layer_descriptor_set {
    struct layer_object object;
    uint64_t image_hash, buffer_hash; /* sums over the written descriptors; 0 without any */
    uint32_t count;
    uint32_t place;   /* in its pool's list */
    bool is_bindless; /* its contents are not followed; the reads of its images are hidden */
    struct layer_descriptor descriptors[]; /* by binding, then element */
};

/* Threads allocate sets for each draw, so they must not share a lock. Each has pools of its own,
 * and the sets of a pool usually lie together in memory. */
static inline struct cap_map *layer_sets_near(struct layer_device *device, VkDescriptorSet handle)
{
    return &device->objects
                .maps[LAYER_DESCRIPTOR_SETS + (LAYER_KEY(handle) >> 14) % LAYER_SET_MAPS];
}

/* NULL if unknown, or if it holds nothing that we follow. */
static inline struct layer_descriptor_set *layer_set_of(struct layer_device *device,
                                                        VkDescriptorSet handle)
{
    return cap_map_get(layer_sets_near(device, handle), LAYER_KEY(handle));
}

/* Consecutive descriptors to write, from a VkWriteDescriptorSet or a template's entry. */
struct layer_write {
    VkDescriptorType type;
    uint32_t binding, element, count;
    const char *data; /* VkDescriptorImageInfo or VkDescriptorBufferInfo, `stride` bytes apart */
    size_t stride;
};

struct layer_update_template {
    struct layer_object object;
    VkPipelineBindPoint point; /* for push descriptors */
    uint32_t count;
    VkDescriptorUpdateTemplateEntry entries[]; /* only those of types that we follow */
};

bool layer_follows_descriptors(VkDescriptorType type);
bool layer_is_buffer_descriptor(VkDescriptorType type);

/* `count` is 0 for a type that we do not follow. */
struct layer_write layer_write_of(const VkWriteDescriptorSet *write);
struct layer_write layer_template_write(const VkDescriptorUpdateTemplateEntry *entry,
                                        const void *data);

/* One of the write's descriptors, which lies in `binding`. */
struct cap_access layer_resolve_descriptor(struct layer_device *device,
                                           const struct layer_write *write, uint32_t index,
                                           uint32_t binding);
