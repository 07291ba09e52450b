/* Descriptor sets, reduced to the images and storage buffers in them. Each descriptor is resolved
 * when it is written, so that a pass only copies it. */
#pragma once
#include "layer/device.h"

struct layer_descriptor {
    struct cap_access access; /* of no program and set yet; `image` is 0 until it is written */
    uint32_t binding, element;
};

struct layer_set_layout {
    struct layer_object object;
    uint32_t count;
    bool is_bindless; /* its sets' contents are not followed; reads of their images are hidden */
    bool has_late_buffers; /* they can change after a command buffer that uses them is recorded */
    struct layer_descriptor descriptors[]; /* by binding, then element */
};

/* An app that breaks the rules can drop a set on one thread while another reads it. So the memory
 * stays a set, with at least `count` descriptors, for as long as the device lives. */
struct layer_descriptor_set {
    uint64_t image_hash, buffer_hash; /* sums over the written descriptors; 0 without any */
    union {
        struct layer_descriptor_pool *pool;
        struct layer_descriptor_set *next_spare;
    };
    uint32_t place; /* in that pool's list */
    uint16_t count, room;
    bool is_bindless, has_late_buffers;
    _Atomic bool is_displaced; /* another set has its handle */
    struct layer_descriptor descriptors[];
};

/* Threads allocate sets for each draw, so they must not share a lock. Each has pools of its own,
 * and the sets of a pool usually lie together in memory. */
static inline struct cap_map *layer_sets_near(struct layer_device *device, uint64_t key)
{
    return &device->objects.sets[(key >> 14) % LAYER_SET_MAPS].map;
}

/* NULL if unknown, or if it holds nothing that we follow. */
static inline struct layer_descriptor_set *layer_set_with_key(struct layer_device *device,
                                                              uint64_t key)
{
    return cap_map_get(layer_sets_near(device, key), key);
}

static inline struct layer_descriptor_set *layer_set_of(struct layer_device *device,
                                                        VkDescriptorSet handle)
{
    return layer_set_with_key(device, LAYER_KEY(handle));
}

/* After the device's pools are gone. */
void layer_free_spare_sets(struct layer_objects *objects);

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
