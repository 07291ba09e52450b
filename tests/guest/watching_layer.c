/* A layer that says when a physical device's memory is asked for. One that wraps handles would
 * crash on such a call from a layer below it. */
#include "tests/null_driver/small_layer.h"

#include <stdio.h>
#include <string.h>

static PFN_vkGetPhysicalDeviceMemoryProperties next_get_memory;

static VKAPI_ATTR void VKAPI_CALL get_memory(VkPhysicalDevice gpu,
                                             VkPhysicalDeviceMemoryProperties *properties)
{
    puts("asked");
    next_get_memory(gpu, properties);
}

VkResult small_layer_admit(const VkInstanceCreateInfo *info)
{
    (void)info;
    puts("watching");
    return VK_SUCCESS;
}

PFN_vkVoidFunction small_layer_function(const char *name, PFN_vkVoidFunction next)
{
    if (strcmp(name, "vkGetPhysicalDeviceMemoryProperties") != 0)
        return next;
    if (!next_get_memory)
        next_get_memory = (PFN_vkGetPhysicalDeviceMemoryProperties)next;
    return (PFN_vkVoidFunction)get_memory;
}
