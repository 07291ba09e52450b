/* The Vulkan boilerplate of the benchmark and the guest tests. It is valid on any driver, and
 * needs no more of one than the null driver has. Any error ends the process. */
#pragma once
#include <vulkan/vulkan_core.h>

#include "tests/support/test.h"

#define VK_CHECK(call) client_check(call, #call)
void client_check(VkResult result, const char *call);

/* The device function `name`, with its own type. It must exist. */
#define DEVICE_FUNCTION(client, name) ((PFN_##name)client_function(client, #name))

#define CLIENT_COLOR_FORMAT VK_FORMAT_B8G8R8A8_UNORM
#define CLIENT_DEPTH_FORMAT VK_FORMAT_D16_UNORM
enum { CLIENT_MAX_SWAPCHAIN_IMAGES = 8, CLIENT_MAX_OWNED = 4096 };

/* Zero is the default throughout. Lists end with NULL. */
struct client_options {
    const char *layer;
    const char *const *instance_extensions, *const *device_extensions;
    const void *instance_chain, *device_chain;
    const VkDeviceQueueCreateInfo *queues; /* by default, one of the first graphics family */
    uint32_t queue_count;
    uint32_t swapchain_size; /* make a square headless swapchain, if the driver can */
};

typedef void(VKAPI_PTR *client_destroy_function)(VkDevice device, uint64_t handle,
                                                 const VkAllocationCallbacks *allocator);

struct client {
    VkInstance instance;
    VkPhysicalDevice gpu;
    VkDevice device;
    uint32_t family;
    VkQueue queue; /* the first one created */
    /* One set, with a uniform buffer and a texture. */
    VkDescriptorSetLayout set_layout;
    VkPipelineLayout layout;

    VkSurfaceKHR surface;
    VkSwapchainKHR swapchain;
    uint32_t swapchain_image_count;
    VkImage swapchain_images[CLIENT_MAX_SWAPCHAIN_IMAGES];

    const void *create_chain; /* the pNext of images, views, render passes and framebuffers */
    size_t owned_count;
    struct {
        client_destroy_function destroy;
        uint64_t handle;
    } owned[CLIENT_MAX_OWNED];
};

/* Objects made by the functions below belong to the client, and go when it closes. Only one thread
 * may make them. Closing does not wait for the GPU. */
struct client *client_open(struct client_options options);
void client_close(struct client *client);
#define CLIENT_OWN(client, destroy, handle) \
    client_own(client, (client_destroy_function)(PFN_vkVoidFunction)(destroy), (uint64_t)(handle))
void client_own(struct client *client, client_destroy_function destroy, uint64_t handle);
/* Destroys what was made since `owned_count` had this value. */
void client_release(struct client *client, size_t owned_count);
/* Replaces `set_layout` and `layout`, for up to four equal sets that have an array of textures. */
void client_create_layouts(struct client *client, uint32_t textures, uint32_t sets);
PFN_vkVoidFunction client_function(const struct client *client, const char *name);

/* Command buffers and queues */

VkCommandPool client_pool(struct client *client, uint32_t family, VkCommandPoolCreateFlags flags);
VkCommandBuffer client_allocate(const struct client *client, VkCommandPool pool,
                                VkCommandBufferLevel level);
void client_begin(VkCommandBuffer commands, VkCommandBufferUsageFlags usage);
/* A primary buffer from a pool of its own, ready for commands. */
VkCommandBuffer client_record(struct client *client, uint32_t family);
VkResult client_submit(VkQueue queue, VkCommandBuffer commands, const void *chain);

/* Acquires an image of the swapchain, and presents it as it is. */
void client_present_next(const struct client *client, const void *chain);
/* Ends the buffer and submits it to the client's queue. */
void client_finish(const struct client *client, VkCommandBuffer commands);
VkSemaphore client_semaphore(struct client *client);
VkFence client_signaled_fence(struct client *client);

/* Images and passes */

VkBuffer client_buffer(struct client *client, VkDeviceSize size, VkBufferUsageFlags usage);
VkImage client_image(struct client *client, VkFormat format, uint32_t size,
                     VkImageUsageFlags usage);
VkImageView client_view(struct client *client, VkImage image, VkFormat format);
/* Waits for everything before it. */
void client_transition(VkCommandBuffer commands, VkImage image, VkFormat format, VkImageLayout from,
                       VkImageLayout to);

/* Clears and stores colour, and clears and discards depth. */
VkRenderPass client_render_pass(struct client *client, VkImageLayout final_color_layout);

struct client_target {
    uint32_t size;
    VkImage color, depth;
    VkImageView views[2];
    VkRenderPass render_pass;
    VkFramebuffer framebuffer;
};

/* A square target. Without `color` it gets a new image; without `render_pass`, no framebuffer. */
struct client_target client_target(struct client *client, VkRenderPass render_pass, uint32_t size,
                                   VkImage color);
VkFramebuffer client_framebuffer(struct client *client, const struct client_target *target);
void client_begin_pass(VkCommandBuffer commands, const struct client_target *target,
                       VkSubpassContents contents, const void *chain);
/* With the same operations as the render pass, on images in the general layout. */
void client_begin_rendering(VkCommandBuffer commands, const struct client_target *target,
                            VkRenderingFlags flags, const void *chain);

/* Shaders and pipelines */

struct client_code {
    const uint32_t *words;
    size_t bytes;
};
extern const struct client_code client_vertex_code, client_fragment_codes[2], client_compute_code,
    client_specialized_code, client_raygen_code;

VkShaderModule client_module(struct client *client, struct client_code code);
VkPipelineShaderStageCreateInfo client_stage(VkShaderStageFlagBits stage, VkShaderModule module,
                                             const void *chain);
/* A vertex and a fragment stage, each with a new module. */
void client_stages(struct client *client, struct client_code fragment_code,
                   VkPipelineShaderStageCreateInfo stages[2]);
/* For a vertex and a fragment stage, which it points to. Viewport and scissor are dynamic. Without
 * a render pass, it is for dynamic rendering. */
VkGraphicsPipelineCreateInfo client_pipeline_info(const struct client *client,
                                                  VkRenderPass render_pass,
                                                  const VkPipelineShaderStageCreateInfo stages[2]);
VkPipeline client_create_pipeline(struct client *client, const VkGraphicsPipelineCreateInfo *info);
VkPipeline client_pipeline(struct client *client, VkRenderPass render_pass,
                           struct client_code fragment_code);
