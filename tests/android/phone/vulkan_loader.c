/* libvulkan: finds the layer without a manifest, and chains it as interface version 0 does. */
#include "tests/android/phone/vulkan_driver.h"

#include <dlfcn.h>
#include <glob.h>
#include <limits.h>
#include <stdbool.h>
#include <string.h>

#define SYMBOL(library, name) (__extension__(PFN_##name) dlsym(library, #name))

/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define COMMAND(type, give, name, first, parameters, arguments)                 \
    PHONE_EXPORT type name parameters                                           \
    {                                                                           \
        give((PFN_##name)dispatch_of(first)->commands[INDEX_##name]) arguments; \
    }
#include "vulkan_commands.inc"
#undef COMMAND
/* NOLINTEND(bugprone-macro-parentheses) */

static const char *const command_names[] = {
#define COMMAND(type, give, name, ...) #name,
#include "vulkan_commands.inc"
};

static bool holds_layer(void *library, const char *name)
{
    PFN_vkEnumerateInstanceLayerProperties instance_layers =
        SYMBOL(library, vkEnumerateInstanceLayerProperties);
    PFN_vkEnumerateDeviceLayerProperties device_layers =
        SYMBOL(library, vkEnumerateDeviceLayerProperties);
    PFN_vkEnumerateInstanceExtensionProperties extensions =
        SYMBOL(library, vkEnumerateInstanceExtensionProperties);
    PHONE_REQUIRE(instance_layers && device_layers && extensions);

    uint32_t count = 0;
    PHONE_REQUIRE(instance_layers(&count, NULL) == VK_SUCCESS && count == 1);
    PHONE_REQUIRE(device_layers(VK_NULL_HANDLE, &count, NULL) == VK_SUCCESS && count == 1);
    VkLayerProperties of_instance, of_device;
    memset(&of_instance, 1, sizeof(of_instance));
    memset(&of_device, 2, sizeof(of_device));
    PHONE_REQUIRE(instance_layers(&count, &of_instance) == VK_SUCCESS);
    PHONE_REQUIRE(device_layers(VK_NULL_HANDLE, &count, &of_device) == VK_SUCCESS);
    PHONE_REQUIRE(memcmp(&of_instance, &of_device, sizeof(of_device)) == 0);
    PHONE_REQUIRE(extensions(of_instance.layerName, &count, NULL) == VK_SUCCESS && count == 0);
    return strcmp(of_instance.layerName, name) == 0;
}

/* Every candidate is opened, asked and closed before the right one is opened again. */
static void *open_layer(const char *name)
{
    char pattern[PATH_MAX];
    snprintf(pattern, sizeof(pattern), "%s/libVkLayer*.so", getenv(PHONE_APP_DATA));
    glob_t files = {0};
    glob(pattern, 0, NULL, &files);
    void *layer = NULL;
    for (size_t i = 0; i < files.gl_pathc && !layer; i++) {
        void *library = dlopen(files.gl_pathv[i], RTLD_NOW | RTLD_LOCAL);
        PHONE_REQUIRE(library);
        bool found = holds_layer(library, name);
        dlclose(library);
        layer = found ? dlopen(files.gl_pathv[i], RTLD_NOW | RTLD_LOCAL) : NULL;
    }
    globfree(&files);
    return layer;
}

PHONE_EXPORT VkResult vkCreateInstance(const VkInstanceCreateInfo *pCreateInfo,
                                       const VkAllocationCallbacks *pAllocator,
                                       VkInstance *pInstance)
{
    const char *name = getenv(PHONE_VULKAN_LAYER);
    void *layer = name ? open_layer(name) : NULL;
    if (name && !layer)
        return VK_ERROR_LAYER_NOT_PRESENT;
    PFN_vkGetInstanceProcAddr get =
        layer ? SYMBOL(layer, vkGetInstanceProcAddr) : driver_instance_proc;
    PHONE_REQUIRE(get);

    /* Shorter than the desktop's, so that AddressSanitizer sees a read of the third member. */
    struct {
        void *next;
        PFN_vkGetInstanceProcAddr get;
    } link = {NULL, driver_instance_proc};
    VkLayerInstanceCreateInfo chain = {VK_STRUCTURE_TYPE_LOADER_INSTANCE_CREATE_INFO,
                                       pCreateInfo->pNext, VK_LAYER_LINK_INFO,
                                       .u.pLayerInfo = (void *)&link};
    VkLayerInstanceCreateInfo callback = {chain.sType, &chain, VK_LOADER_DATA_CALLBACK,
                                          .u.pfnSetInstanceLoaderData = driver_adopt_for_instance};
    VkInstanceCreateInfo info = *pCreateInfo;
    info.pNext = &callback;
    VkResult result = ((PFN_vkCreateInstance)get(NULL, __func__))(&info, pAllocator, pInstance);
    if (result != VK_SUCCESS)
        return result;

    struct dispatch *dispatch = dispatch_of(*pInstance);
    dispatch->layer_library = layer;
    dispatch->get_instance_proc = get;
    dispatch->get_device_proc = layer ? SYMBOL(layer, vkGetDeviceProcAddr) : driver_device_proc;
    for (size_t i = 0; i < COMMAND_COUNT; i++)
        dispatch->commands[i] = get(*pInstance, command_names[i]);
    return VK_SUCCESS;
}

PHONE_EXPORT void vkDestroyInstance(VkInstance instance, const VkAllocationCallbacks *pAllocator)
{
    struct dispatch *dispatch = dispatch_of(instance);
    ((PFN_vkDestroyInstance)dispatch->get_instance_proc(instance, __func__))(instance, pAllocator);
    if (dispatch->layer_library)
        dlclose(dispatch->layer_library);
    free(dispatch);
}

PHONE_EXPORT VkResult vkCreateDevice(VkPhysicalDevice physicalDevice,
                                     const VkDeviceCreateInfo *pCreateInfo,
                                     const VkAllocationCallbacks *pAllocator, VkDevice *pDevice)
{
    const struct dispatch *parent = dispatch_of(physicalDevice);
    VkLayerDeviceLink link = {NULL, driver_instance_proc, driver_device_proc};
    VkLayerDeviceCreateInfo chain = {VK_STRUCTURE_TYPE_LOADER_DEVICE_CREATE_INFO,
                                     pCreateInfo->pNext, VK_LAYER_LINK_INFO, .u.pLayerInfo = &link};
    VkLayerDeviceCreateInfo callback = {chain.sType, &chain, VK_LOADER_DATA_CALLBACK,
                                        .u.pfnSetDeviceLoaderData = driver_adopt_for_device};
    VkDeviceCreateInfo info = *pCreateInfo;
    info.pNext = &callback;
    PFN_vkCreateDevice create =
        (PFN_vkCreateDevice)parent->get_instance_proc(parent->instance, __func__);
    VkResult result = create(physicalDevice, &info, pAllocator, pDevice);
    if (result != VK_SUCCESS)
        return result;

    struct dispatch *dispatch = dispatch_of(*pDevice);
    dispatch->get_device_proc = parent->get_device_proc;
    PHONE_REQUIRE(dispatch->get_device_proc);
    for (size_t i = 0; i < COMMAND_COUNT; i++)
        dispatch->commands[i] = dispatch->get_device_proc(*pDevice, command_names[i]);
    return VK_SUCCESS;
}

PHONE_EXPORT void vkDestroyDevice(VkDevice device, const VkAllocationCallbacks *pAllocator)
{
    struct dispatch *dispatch = dispatch_of(device);
    ((PFN_vkDestroyDevice)dispatch->get_device_proc(device, __func__))(device, pAllocator);
    free(dispatch);
}

PHONE_EXPORT PFN_vkVoidFunction vkGetInstanceProcAddr(VkInstance instance, const char *pName)
{
    return instance ? dispatch_of(instance)->get_instance_proc(instance, pName) : NULL;
}

PHONE_EXPORT PFN_vkVoidFunction vkGetDeviceProcAddr(VkDevice device, const char *pName)
{
    return dispatch_of(device)->get_device_proc(device, pName);
}

PHONE_EXPORT VkResult vkEnumerateInstanceExtensionProperties(const char *pLayerName,
                                                             uint32_t *pPropertyCount,
                                                             VkExtensionProperties *pProperties)
{
    return ((PFN_vkEnumerateInstanceExtensionProperties)driver_instance_proc(NULL, __func__))(
        pLayerName, pPropertyCount, pProperties);
}
