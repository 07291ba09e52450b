/* Buffers, images and commands for the Vulkan back end. After a failure, which is kept in `*why`,
 * each of these does nothing. All lasts as long as the process. */
#pragma once
#include "tools/bench/scene.h"
#include "tools/gpu/vulkan.h"

struct vulkan_work {
    const struct gpu_device *device;
    VkCommandPool pool;
    VkCommandBuffer commands; /* for uploads and probes */
    char **why;
};

#define WORK_TRY(work, call, ...) \
    (!*(work)->why && GPU_TRY((work)->device, (work)->why, call, __VA_ARGS__))

#define WORK_DO(work, call, ...) ((void)WORK_TRY(work, call, __VA_ARGS__))

struct vulkan_work work_start(const struct gpu_device *device, char **why);

VkCommandBuffer work_new_commands(struct vulkan_work *work);
bool work_begin(struct vulkan_work *work, VkCommandBuffer commands);
void work_end(struct vulkan_work *work, VkCommandBuffer commands);
void work_submit_and_wait(struct vulkan_work *work, VkCommandBuffer commands);

/* In the device's own memory. */
VkBuffer work_make_buffer(struct vulkan_work *work, VkBufferUsageFlags usage, const void *data,
                          size_t size);
void work_write_buffer(struct vulkan_work *work, VkBuffer buffer, const void *data, size_t size);

struct work_image {
    struct scene_texture texture;
    VkFormat format;
    VkImageViewType view_type;
    VkImageUsageFlags usage;
    bool multisampled;
    VkImageLayout layout; /* in which to leave it, filled; undefined to leave it empty */
};

VkImageView work_make_image(struct vulkan_work *work, const struct work_image *image);
