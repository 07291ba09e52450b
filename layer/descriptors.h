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
    bool is_bindless; /* its contents are not followed; the reads of its images are hidden */
    VkDescriptorSet handle;
    struct layer_descriptor_set *next, **link; /* in the pool's list */
    uint32_t count;
    struct layer_descriptor descriptors[]; /* by binding, then element */
};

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

/* Resolves one of the write's descriptors into `descriptor`, whose binding is set. */
void layer_resolve_descriptor(struct layer_device *device, const struct layer_write *write,
                              uint32_t index, struct layer_descriptor *descriptor);
