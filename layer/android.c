/* What Android's loader calls. It reads no manifest and does not negotiate. */
#include "layer/device.h"
#include "layer/entry.h"

#include <string.h>

/* The layer sees device calls only if both lists of layers hold the same bytes. */
static VkResult list_layer(uint32_t *count, VkLayerProperties *properties)
{
    static const VkLayerProperties layer = {
        .layerName = LAYER_NAME,
        .specVersion = VK_MAKE_API_VERSION(0, 1, 4, 0),
        .implementationVersion = 1,
        .description = "tilemeter " TILEMETER_VERSION,
    };
    if (properties && *count == 0)
        return VK_INCOMPLETE;
    if (properties)
        *properties = layer;
    *count = 1;
    return VK_SUCCESS;
}

LAYER_EXPORT VKAPI_ATTR VkResult VKAPI_CALL
vkEnumerateInstanceLayerProperties(uint32_t *pPropertyCount, VkLayerProperties *pProperties)
{
    return list_layer(pPropertyCount, pProperties);
}

LAYER_EXPORT VKAPI_ATTR VkResult VKAPI_CALL vkEnumerateDeviceLayerProperties(
    VkPhysicalDevice physicalDevice, uint32_t *pPropertyCount, VkLayerProperties *pProperties)
{
    (void)physicalDevice;
    return list_layer(pPropertyCount, pProperties);
}

LAYER_EXPORT VKAPI_ATTR VkResult VKAPI_CALL vkEnumerateInstanceExtensionProperties(
    const char *pLayerName, uint32_t *pPropertyCount, VkExtensionProperties *pProperties)
{
    (void)pProperties;
    *pPropertyCount = 0;
    return pLayerName && strcmp(pLayerName, LAYER_NAME) == 0 ? VK_SUCCESS
                                                             : VK_ERROR_LAYER_NOT_PRESENT;
}

LAYER_EXPORT VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL vkGetInstanceProcAddr(VkInstance instance,
                                                                            const char *pName)
{
    /* This loader hands our answer to the app, which did not enable the extension. */
    const struct layer_instance *known = instance ? layer_instance_of(instance) : NULL;
    if (known && known->added_debug_utils && strstr(pName, "DebugUtils"))
        return NULL;
    return layer_get_instance_proc(instance, pName);
}

LAYER_EXPORT VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL vkGetDeviceProcAddr(VkDevice device,
                                                                          const char *pName)
{
    return layer_get_device_proc(device, pName);
}
