/* One descriptor set, with the pipeline layout that has it as set 0. */
#pragma once
#include "tests/vulkan/harness/pipeline.h"

enum { MAX_BINDINGS = 4 };

/* A combined image sampler, unless it is a storage image or has a buffer. */
struct binding {
    const struct image *image;
    VkSampler sampler; /* null for the nearest texel */
    bool is_storage;
    VkDescriptorBufferInfo buffer;
    uint32_t array_size; /* 0 for one; only the first element is written */
};

struct descriptors_info {
    struct binding bindings[MAX_BINDINGS];
    VkDescriptorSetLayoutCreateFlags flags;
    bool unwritten;
};

struct descriptors {
    struct gpu *gpu;
    VkDescriptorSetLayout set_layout;
    VkPipelineLayout layout;
    VkDescriptorSet set; /* null for push descriptors and descriptor buffers */
    uint32_t count;
    VkWriteDescriptorSet writes[MAX_BINDINGS];
    VkDescriptorImageInfo images[MAX_BINDINGS];
    VkDescriptorBufferInfo buffers[MAX_BINDINGS];
};

#define DESCRIPTORS(gpu, ...) descriptors_create(gpu, (struct descriptors_info){__VA_ARGS__})
const struct descriptors *descriptors_create(struct gpu *gpu, struct descriptors_info info);
void descriptors_bind(const struct descriptors *descriptors, VkCommandBuffer commands,
                      VkPipelineBindPoint point);

/* Writes, or for a layout without a set pushes, the first binding. Its data is `images`. */
VkDescriptorUpdateTemplate descriptors_template(const struct descriptors *descriptors);

/* One draw of the triangle with this fragment shader. Binds no descriptors. */
void descriptors_draw(const struct descriptors *descriptors, const struct pass *pass,
                      VkCommandBuffer commands, const char *shader);

VkSampler sampler_create(struct gpu *gpu, VkSamplerCreateInfo info);

/* The same image, seen through a 2D view of all levels of its first layer. */
const struct image *image_texture(struct gpu *gpu, const struct image *image,
                                  VkImageAspectFlags aspect);
