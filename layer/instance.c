#include "capture/reserve.h"
#include "layer/device.h"
#include "layer/extensions.h"

#include <stdlib.h>
#include <string.h>

struct cap_map layer_instances = CAP_ESSENTIAL_MAP_INIT, layer_devices = CAP_ESSENTIAL_MAP_INIT,
               layer_command_buffers = CAP_MAP_INIT;

/* A forked child may start Vulkan afresh, so it must not inherit these locks held. */
static void lock_maps(void)
{
    pthread_mutex_lock(&layer_instances.lock);
    pthread_mutex_lock(&layer_devices.lock);
    pthread_mutex_lock(&layer_command_buffers.lock);
}

static void unlock_maps(void)
{
    pthread_mutex_unlock(&layer_command_buffers.lock);
    pthread_mutex_unlock(&layer_devices.lock);
    pthread_mutex_unlock(&layer_instances.lock);
}

__attribute__((constructor)) static void prepare_for_forks(void)
{
    pthread_atfork(lock_maps, unlock_maps, unlock_maps);
}

/* Looked up while the instance is being made. Later, the loader answers with the functions of the
 * topmost layer, which may expect handles of its own. */
static const char *const function_names[] = {
    "vkDestroyInstance",
    "vkEnumerateDeviceExtensionProperties",
    "vkEnumeratePhysicalDeviceQueueFamilyPerformanceQueryCountersKHR",
    "vkGetPhysicalDeviceCalibrateableTimeDomainsEXT",
    "vkGetPhysicalDeviceCalibrateableTimeDomainsKHR",
    "vkGetPhysicalDeviceFeatures",
    "vkGetPhysicalDeviceFeatures2",
    "vkGetPhysicalDeviceFeatures2KHR",
    "vkGetPhysicalDeviceMemoryProperties",
    "vkGetPhysicalDeviceProperties",
    "vkGetPhysicalDeviceProperties2",
    "vkGetPhysicalDeviceProperties2KHR",
    "vkGetPhysicalDeviceQueueFamilyPerformanceQueryPassesKHR",
    "vkGetPhysicalDeviceQueueFamilyProperties",
    "vkGetPhysicalDeviceSurfaceCapabilitiesKHR",
};
_Static_assert(CAP_COUNT(function_names) == LAYER_INSTANCE_FUNCTIONS, "one for each");

PFN_vkVoidFunction layer_instance_function(const struct layer_instance *instance, const char *name)
{
    for (size_t i = 0; i < CAP_COUNT(function_names); i++)
        if (strcmp(function_names[i], name) == 0)
            return instance->below[i];
    return NULL;
}

static VkLayerInstanceCreateInfo *find_link(const void *chain)
{
    const VkLayerInstanceCreateInfo *node;
    while ((node = layer_find_struct(chain, VK_STRUCTURE_TYPE_LOADER_INSTANCE_CREATE_INFO)) &&
           node->function != VK_LAYER_LINK_INFO)
        chain = node->pNext;
    return (VkLayerInstanceCreateInfo *)node;
}

/* A layer cannot list the instance extensions below it, so it asks for those that it wants, and
 * does with fewer for as long as that fails. */
static VkResult create_below(struct layer_instance *instance, VkLayerInstanceCreateInfo *link,
                             const VkInstanceCreateInfo *info,
                             const VkAllocationCallbacks *allocator, VkInstance *handle)
{
    static const char properties2[] = VK_KHR_GET_PHYSICAL_DEVICE_PROPERTIES_2_EXTENSION_NAME;
    static const char debug_utils[] = VK_EXT_DEBUG_UTILS_EXTENSION_NAME;
    struct layer_names asked = {info->ppEnabledExtensionNames, info->enabledExtensionCount};
    instance->api_version = info->pApplicationInfo ? info->pApplicationInfo->apiVersion : 0;
    bool core_properties2 = instance->api_version >= VK_API_VERSION_1_1;

    VkInstanceCreateInfo ours = *info;
    const char **names = layer_names_copy(asked, 2);
    if (names) {
        ours.ppEnabledExtensionNames = names;
        if (!core_properties2 && !layer_names_have(asked, properties2))
            names[ours.enabledExtensionCount++] = properties2;
        if (!layer_names_have(asked, debug_utils))
            names[ours.enabledExtensionCount++] = debug_utils;
    }

    PFN_vkCreateInstance create =
        (PFN_vkCreateInstance)instance->get_proc(NULL, "vkCreateInstance");
    VkLayerInstanceLink *below = link->u.pLayerInfo->pNext;
    VkInstance loaders_handle = *handle;
    VkResult result;
    for (;; ours.enabledExtensionCount--) {
        link->u.pLayerInfo = below;
        *handle = loaders_handle;
        result = create(&ours, allocator, handle);
        if (result != VK_ERROR_EXTENSION_NOT_PRESENT || ours.enabledExtensionCount == asked.count)
            break;
    }

    struct layer_names enabled = {ours.ppEnabledExtensionNames, ours.enabledExtensionCount};
    instance->has_properties2 = core_properties2 || layer_names_have(enabled, properties2);
    instance->has_debug_utils = layer_names_have(enabled, debug_utils);
    instance->added_debug_utils =
        instance->has_debug_utils && !layer_names_have(asked, debug_utils);
    free(names);
    return result;
}

VKAPI_ATTR VkResult VKAPI_CALL layer_CreateInstance(const VkInstanceCreateInfo *info,
                                                    const VkAllocationCallbacks *allocator,
                                                    VkInstance *handle)
{
    VkLayerInstanceCreateInfo *link = find_link(info->pNext);
    if (!link)
        return VK_ERROR_INITIALIZATION_FAILED;
    struct layer_instance *instance = cap_reserve_allocate(sizeof(*instance));
    if (!instance)
        return VK_ERROR_OUT_OF_HOST_MEMORY;
    instance->get_proc = link->u.pLayerInfo->pfnNextGetInstanceProcAddr;

    VkResult result = create_below(instance, link, info, allocator, handle);
    if (result == VK_SUCCESS) {
        instance->handle = *handle;
        for (size_t i = 0; i < CAP_COUNT(function_names); i++)
            instance->below[i] = instance->get_proc(*handle, function_names[i]);
        if (cap_map_add(&layer_instances, layer_dispatch_key(*handle), instance) == CAP_MAP_ADDED)
            return VK_SUCCESS;
        /* Without its state we could not even forward calls. */
        LAYER_INSTANCE_PROC(instance, DestroyInstance)(*handle, allocator);
        result = VK_ERROR_OUT_OF_HOST_MEMORY;
    }
    cap_reserve_free(instance);
    return result;
}

VKAPI_ATTR void VKAPI_CALL layer_DestroyInstance(VkInstance handle,
                                                 const VkAllocationCallbacks *allocator)
{
    struct layer_instance *instance =
        handle ? cap_map_remove(&layer_instances, layer_dispatch_key(handle)) : NULL;
    if (instance)
        LAYER_INSTANCE_PROC(instance, DestroyInstance)(handle, allocator);
    cap_reserve_free(instance);
}
