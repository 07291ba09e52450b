/* What loaders call: the look-up of functions by name. */
#pragma once
#include <vulkan/vulkan_core.h>

#define LAYER_EXPORT __attribute__((visibility("default")))

VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL layer_get_instance_proc(VkInstance handle,
                                                                 const char *name);
VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL layer_get_device_proc(VkDevice handle, const char *name);
