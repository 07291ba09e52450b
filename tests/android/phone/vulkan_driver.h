/* The end of the chain: what Android's loader puts between the last layer and the driver. */
#pragma once
#include "tests/android/phone/phone.h"

#include <vulkan/vk_layer.h>

enum {
#define COMMAND(type, give, name, ...) INDEX_##name,
#include "vulkan_commands.inc"
#undef COMMAND
    COMMAND_COUNT
};

/* Of an instance or a device. Every dispatchable object starts with a pointer to one. */
struct dispatch {
    VkInstance instance;
    void *layer_library;
    /* The top of the chain. */
    PFN_vkGetInstanceProcAddr get_instance_proc;
    PFN_vkGetDeviceProcAddr get_device_proc;
    PFN_vkVoidFunction commands[COMMAND_COUNT];
};

static inline struct dispatch *dispatch_of(const void *object)
{
    return *(struct dispatch *const *)object;
}

VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL driver_instance_proc(VkInstance instance,
                                                              const char *name);
VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL driver_device_proc(VkDevice device, const char *name);
VKAPI_ATTR VkResult VKAPI_CALL driver_adopt_for_instance(VkInstance instance, void *object);
VKAPI_ATTR VkResult VKAPI_CALL driver_adopt_for_device(VkDevice device, void *object);
