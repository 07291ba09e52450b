#include "layer/entry.h"

#include "layer/device.h"

#include <string.h>

VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL layer_get_device_proc(VkDevice handle, const char *name)
{
    struct layer_device *device = handle ? layer_device_of(handle) : NULL;
    if (!device)
        return NULL;
    if (strcmp(name, "vkGetDeviceProcAddr") == 0)
        return (PFN_vkVoidFunction)layer_get_device_proc;
    /* The app did not enable these, so it must not find them. */
    if ((device->added_debug_utils && strstr(name, "DebugUtils")) ||
        (device->added_calibration && strstr(name, "CalibratedTimestamps")) ||
        (device->added_performance_query && strstr(name, "ProfilingLock")))
        return NULL;

    PFN_vkVoidFunction next = device->get_proc(handle, name), hook = layer_device_hook(name);
    return next && hook ? hook : next;
}

VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL layer_get_instance_proc(VkInstance handle,
                                                                 const char *name)
{
    static const struct {
        const char *name;
        PFN_vkVoidFunction function;
    } own[] = {
        {"vkGetInstanceProcAddr", (PFN_vkVoidFunction)layer_get_instance_proc},
        {"vkGetDeviceProcAddr", (PFN_vkVoidFunction)layer_get_device_proc},
        {"vkCreateInstance", (PFN_vkVoidFunction)layer_CreateInstance},
        {"vkDestroyInstance", (PFN_vkVoidFunction)layer_DestroyInstance},
        {"vkCreateDevice", (PFN_vkVoidFunction)layer_CreateDevice},
    };
    for (size_t i = 0; i < CAP_COUNT(own); i++)
        if (strcmp(own[i].name, name) == 0)
            return own[i].function;

    struct layer_instance *instance = handle ? layer_instance_of(handle) : NULL;
    if (!instance)
        return NULL;
    PFN_vkVoidFunction next = instance->get_proc(handle, name), hook = layer_device_hook(name);
    return next && hook ? hook : next;
}
