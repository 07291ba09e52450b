/* A Vulkan device for scenes, with its images, buffers and command buffers. Any error ends the
 * scene. Objects live until the device is closed. A `struct gpu` belongs to one thread at a time.
 */
#pragma once
#include "tests/support/test.h"

#include <vulkan/vulkan_core.h>

#define RGBA8 VK_FORMAT_R8G8B8A8_UNORM
#define RGBA16F VK_FORMAT_R16G16B16A16_SFLOAT
#define RGB10A2 VK_FORMAT_A2B10G10R10_UNORM_PACK32
#define D16 VK_FORMAT_D16_UNORM
#define D32 VK_FORMAT_D32_SFLOAT
#define D24S8 VK_FORMAT_D24_UNORM_S8_UINT
#define D32S8 VK_FORMAT_D32_SFLOAT_S8_UINT

/* Images stay in one layout, and a full barrier follows each pass. */
#define LAYOUT VK_IMAGE_LAYOUT_GENERAL

/* Layers that the scene itself enables, topmost first and separated by colons. */
#define SCENE_LAYERS_VARIABLE "SCENE_LAYERS"

#define must(call) require((call) == VK_SUCCESS)

/* A function that the loader does not export. Where the scene asked for a Vulkan version that lacks
 * it, this is its KHR alias. */
#define FUNCTION(gpu, name) ((PFN_##name)gpu_function(gpu, #name))

struct gpu_info {
    uint32_t version;              /* 0 for Vulkan 1.3, with debug utils and common features */
    const char *const *extensions; /* of the device; each comes with all its features */
    bool presents, updates_after_bind, counts_statistics, separates_layouts;
};

/* Zero means one for every count. */
struct image_info {
    VkFormat format;
    uint32_t width, height, depth, layers, levels, samples;
    VkImageCreateFlags flags;
    VkImageUsageFlags extra_usage;
    bool transient, linear;
    const void *next;
    const struct image *alias_of; /* whose memory it shares */
    const char *name;
};

struct image {
    struct image_info info;
    VkImage handle;
    VkDeviceMemory memory;
    VkImageView view; /* of level 0 and all layers, if the image can be an attachment */
    VkImageAspectFlags aspects;
    VkImageUsageFlags usage;
};

struct buffer {
    VkBuffer handle;
    void *bytes;
};

struct gpu {
    struct gpu_info info;
    VkInstance instance;
    bool owns_instance;
    VkPhysicalDevice physical_device;
    VkDevice device;
    VkQueue queue;
    VkCommandPool pool;
    VkPipelineLayout layout;  /* no sets; the push constants are one buffer address */
    VkCommandBuffer commands; /* always recording; see gpu_flush */
    bool is_fixed;            /* the scene is to draw its twin */
    bool hides_digest;        /* which covers images that nothing reads */

    struct owned *owned; /* newest first */
};

struct gpu *gpu_open(struct gpu_info info);
/* Another device of the same instance. Close it before the first. */
struct gpu *gpu_open_sibling(const struct gpu *first);
/* Of all image and buffer memory, as "pixels N". */
void gpu_print_digest(const struct gpu *gpu);
/* Flushes, prints the digest and destroys everything. */
void gpu_close(struct gpu *gpu);

PFN_vkVoidFunction gpu_function(const struct gpu *gpu, const char *name);
void gpu_name(const struct gpu *gpu, VkObjectType type, uint64_t handle, const char *name);
void gpu_own(struct gpu *gpu, VkObjectType type, uint64_t handle);
void *gpu_allocate(struct gpu *gpu, size_t size); /* zeroed host memory */
/* Device memory, filled with a fixed pattern and counted in the digest. */
VkDeviceMemory gpu_memory(struct gpu *gpu, VkMemoryRequirements requirements, void **mapped);

#define IMAGE(gpu, image_format, image_width, ...)                  \
    image_create(gpu, (struct image_info){.format = (image_format), \
                                          .width = (image_width),   \
                                          .height = __VA_ARGS__})
const struct image *image_create(struct gpu *gpu, struct image_info info);
/* The same image, seen through a view of some layers of one level. */
const struct image *image_part(struct gpu *gpu, const struct image *image, uint32_t level,
                               uint32_t first_layer, uint32_t layers);
const struct image *image_view(struct gpu *gpu, const struct image *image,
                               VkImageSubresourceRange range);
void image_transition(VkCommandBuffer commands, const struct image *image, VkImageLayout from,
                      VkImageLayout to);
void image_transition_range(VkCommandBuffer commands, const struct image *image, VkImageLayout from,
                            VkImageLayout to, VkImageSubresourceRange range);
VkImageSubresourceLayers image_level(const struct image *image, uint32_t level);
/* Each is one transfer pass over the whole of level 0. */
void image_clear(VkCommandBuffer commands, const struct image *image);
void image_resolve(VkCommandBuffer commands, const struct image *from, const struct image *to);

/* `contents` may be NULL. The buffer serves for transfers, indices and indirect commands. */
struct buffer buffer_create(struct gpu *gpu, size_t size, const void *contents,
                            VkBufferUsageFlags extra_usage);
VkDeviceAddress buffer_address(const struct gpu *gpu, struct buffer buffer);

VkCommandPool pool_create(struct gpu *gpu);
VkCommandBuffer commands_allocate(const struct gpu *gpu, VkCommandPool pool,
                                  VkCommandBufferLevel level);
void commands_restart(VkCommandBuffer commands, VkCommandBufferUsageFlags usage);
VkCommandBuffer commands_begin(struct gpu *gpu, VkCommandBufferUsageFlags usage);
/* `inheritance` may be NULL. */
VkCommandBuffer secondary_begin(struct gpu *gpu, VkCommandBufferUsageFlags usage,
                                const VkCommandBufferInheritanceInfo *inheritance);
void secondary_end_and_execute(VkCommandBuffer parent, VkCommandBuffer secondary);
void full_barrier(VkCommandBuffer commands);
void label_begin(const struct gpu *gpu, VkCommandBuffer commands, const char *name);
void label_end(const struct gpu *gpu, VkCommandBuffer commands);

/* Submits ended command buffers as one batch, and waits for them. */
void gpu_run(const struct gpu *gpu, uint32_t count, const VkCommandBuffer *buffers);
/* Runs `gpu->commands` and starts it again. */
void gpu_flush(struct gpu *gpu);

/* Submits a buffer that starts only after timeline_signal(), and does not wait for it. */
void gpu_submit_after(const struct gpu *gpu, VkCommandBuffer commands, VkSemaphore timeline);
VkSemaphore timeline_create(struct gpu *gpu);
void timeline_signal(const struct gpu *gpu, VkSemaphore timeline);
