/* A shader's descriptors and attachments in Vulkan. */
#pragma once
#include "tools/bench/vulkan_memory.h"
#include "tools/pipeline/pipeline.h"

struct vulkan_resources {
    struct bench_run *run;
    struct vulkan_work *work;
    const struct pipeline *pipeline;

    VkFramebuffer framebuffer;
    VkImageView attachments[2 * PIPELINE_MAX_ATTACHMENTS + 1];
    VkDescriptorSet sets[PIPELINE_MAX_SETS];
    VkBuffer *buffers; /* for each of the pipeline's bindings that is a block */
    GArray *push_constants;
};

/* The first three members must be set. */
void vulkan_resources_make(struct vulkan_resources *resources);
void vulkan_resources_set_values(struct vulkan_resources *resources);
