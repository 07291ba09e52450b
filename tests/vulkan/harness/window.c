#include "tests/vulkan/harness/window.h"

#include <vulkan/vulkan_xcb.h>

struct window window_open(const struct gpu *gpu, uint32_t width, uint32_t height,
                          VkImageUsageFlags usage)
{
    struct window window = {
        .connection = xcb_connect(NULL, NULL), .extent = {width, height}, .usage = usage};
    require(!xcb_connection_has_error(window.connection));
    const xcb_screen_t *screen = xcb_setup_roots_iterator(xcb_get_setup(window.connection)).data;
    VkXcbSurfaceCreateInfoKHR create = {.sType = VK_STRUCTURE_TYPE_XCB_SURFACE_CREATE_INFO_KHR,
                                        .connection = window.connection,
                                        .window = xcb_generate_id(window.connection)};
    xcb_create_window(window.connection, XCB_COPY_FROM_PARENT, create.window, screen->root, 0, 0,
                      (uint16_t)width, (uint16_t)height, 0, XCB_WINDOW_CLASS_INPUT_OUTPUT,
                      screen->root_visual, 0, NULL);
    xcb_map_window(window.connection, create.window);
    must(vkCreateXcbSurfaceKHR(gpu->instance, &create, NULL, &window.surface));
    return window;
}

void window_replace_swapchain(const struct gpu *gpu, struct window *window)
{
    VkSurfaceCapabilitiesKHR surface;
    must(
        vkGetPhysicalDeviceSurfaceCapabilitiesKHR(gpu->physical_device, window->surface, &surface));
    VkSwapchainCreateInfoKHR create = {.sType = VK_STRUCTURE_TYPE_SWAPCHAIN_CREATE_INFO_KHR,
                                       .surface = window->surface,
                                       .minImageCount = surface.minImageCount,
                                       .imageFormat = VK_FORMAT_B8G8R8A8_UNORM,
                                       .imageExtent = window->extent,
                                       .imageArrayLayers = 1,
                                       .imageUsage = window->usage,
                                       .preTransform = surface.currentTransform,
                                       .compositeAlpha = VK_COMPOSITE_ALPHA_OPAQUE_BIT_KHR,
                                       .presentMode = VK_PRESENT_MODE_FIFO_KHR,
                                       .oldSwapchain = window->swapchain};
    must(vkCreateSwapchainKHR(gpu->device, &create, NULL, &window->swapchain));
    vkDestroySwapchainKHR(gpu->device, create.oldSwapchain, NULL);

    VkImage handles[MAX_WINDOW_IMAGES];
    uint32_t count;
    must(vkGetSwapchainImagesKHR(gpu->device, window->swapchain, &count, NULL));
    require(count <= MAX_WINDOW_IMAGES);
    must(vkGetSwapchainImagesKHR(gpu->device, window->swapchain, &count, handles));
    for (uint32_t i = 0; i < count; i++)
        window->images[i] = (struct image){.info = {.format = create.imageFormat,
                                                    .width = window->extent.width,
                                                    .height = window->extent.height,
                                                    .layers = 1,
                                                    .levels = 1,
                                                    .samples = 1},
                                           .handle = handles[i],
                                           .usage = window->usage,
                                           .aspects = VK_IMAGE_ASPECT_COLOR_BIT};
}

uint32_t window_acquire(const struct gpu *gpu, const struct window *window)
{
    VkFence fence;
    VkFenceCreateInfo create = {.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO};
    must(vkCreateFence(gpu->device, &create, NULL, &fence));
    uint32_t index;
    must(vkAcquireNextImageKHR(gpu->device, window->swapchain, UINT64_MAX, VK_NULL_HANDLE, fence,
                               &index));
    must(vkWaitForFences(gpu->device, 1, &fence, VK_TRUE, UINT64_MAX));
    vkDestroyFence(gpu->device, fence, NULL);
    return index;
}

void window_present(struct gpu *gpu, const struct window *window, uint32_t index)
{
    image_transition(gpu->commands, &window->images[index], LAYOUT,
                     VK_IMAGE_LAYOUT_PRESENT_SRC_KHR);
    gpu_flush(gpu);

    VkPresentInfoKHR present = {.sType = VK_STRUCTURE_TYPE_PRESENT_INFO_KHR,
                                .swapchainCount = 1,
                                .pSwapchains = &window->swapchain,
                                .pImageIndices = &index};
    must(vkQueuePresentKHR(gpu->queue, &present));
    must(vkQueueWaitIdle(gpu->queue));
}

void window_close(const struct gpu *gpu, const struct window *window)
{
    vkDestroySwapchainKHR(gpu->device, window->swapchain, NULL);
    vkDestroySurfaceKHR(gpu->instance, window->surface, NULL);
    xcb_disconnect(window->connection);
}
