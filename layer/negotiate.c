/* What the Khronos loader calls. */
#include "capture/platform.h"
#include "layer/entry.h"

#include <dlfcn.h>
#include <vulkan/vk_layer.h>

/* Where tilemeter is installed twice, loaders differ in which manifest of this name they take. So
 * the launcher names its own library, and any other copy hands over to that. */
static PFN_vkNegotiateLoaderLayerInterfaceVersion launchers_copy(void)
{
    const char *path = cap_setting_text("layer");
    void *library = path ? dlopen(path, RTLD_LAZY | RTLD_LOCAL) : NULL;
    void *symbol = library ? dlsym(library, "vkNegotiateLoaderLayerInterfaceVersion") : NULL;
    if (path && !symbol)
        dlerror(); /* such as in a 32-bit app, for which this copy is the right one */
    return __extension__(PFN_vkNegotiateLoaderLayerInterfaceVersion) symbol;
}

static VKAPI_ATTR VkResult VKAPI_CALL negotiate(VkNegotiateLayerInterface *interface)
{
    PFN_vkNegotiateLoaderLayerInterfaceVersion other = launchers_copy();
    if (other && other != negotiate)
        return other(interface);
    if (interface->loaderLayerInterfaceVersion < 2)
        return VK_ERROR_INITIALIZATION_FAILED;
    interface->loaderLayerInterfaceVersion = 2;
    interface->pfnGetInstanceProcAddr = layer_get_instance_proc;
    interface->pfnGetDeviceProcAddr = layer_get_device_proc;
    interface->pfnGetPhysicalDeviceProcAddr = NULL;
    return VK_SUCCESS;
}

/* NOLINTNEXTLINE(readability-redundant-declaration) */
LAYER_EXPORT __attribute__((alias("negotiate"))) VKAPI_ATTR VkResult VKAPI_CALL
vkNegotiateLoaderLayerInterfaceVersion(VkNegotiateLayerInterface *pVersionStruct);
