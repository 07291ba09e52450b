/* Vulkan objects that the layer makes for itself. */
#pragma once
#include <stdbool.h>
#include <vulkan/vulkan_core.h>

struct layer_device;

/* Mapped, coherent memory that the GPU copies to. */
struct layer_host_buffer {
    VkBuffer buffer;
    VkDeviceMemory memory;
    char *mapped;
};

/* `host` must be zeroed. On failure it must still be finished. */
bool layer_host_buffer_init(struct layer_host_buffer *host, struct layer_device *device,
                            uint64_t size);
void layer_host_buffer_finish(struct layer_host_buffer *host, struct layer_device *device);

/* A primary one; VK_NULL_HANDLE on failure. */
VkCommandBuffer layer_own_command_buffer(struct layer_device *device, VkCommandPool pool);
