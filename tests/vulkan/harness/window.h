/* An X window and its swapchain, for a device that `presents`. */
#pragma once
#include "tests/vulkan/harness/gpu.h"

#include <xcb/xcb.h>

enum { MAX_WINDOW_IMAGES = 8 };

struct window {
    xcb_connection_t *connection;
    VkExtent2D extent;
    VkImageUsageFlags usage;
    VkSurfaceKHR surface;
    VkSwapchainKHR swapchain;
    struct image images[MAX_WINDOW_IMAGES];
};

/* It has no swapchain yet. */
struct window window_open(const struct gpu *gpu, uint32_t width, uint32_t height,
                          VkImageUsageFlags usage);
void window_replace_swapchain(const struct gpu *gpu, struct window *window);
uint32_t window_acquire(const struct gpu *gpu, const struct window *window);
/* Flushes first. The image must be in LAYOUT. */
void window_present(struct gpu *gpu, const struct window *window, uint32_t index);
void window_close(const struct gpu *gpu, const struct window *window);
