/* The frame of a Vulkan layer for one instance and device. Each layer defines these two. */
#pragma once
#include <vulkan/vk_layer.h>

/* Anything but VK_SUCCESS refuses the instance. */
VkResult small_layer_admit(const VkInstanceCreateInfo *info);

/* What to hand out under `name`, for which the next layer has `next`. */
PFN_vkVoidFunction small_layer_function(const char *name, PFN_vkVoidFunction next);
