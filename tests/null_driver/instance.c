/* The instance, and what its one physical device claims to be. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "tests/null_driver/driver.h"

static const char *const instance_extensions[] = {
    "VK_EXT_debug_report",     "VK_EXT_debug_utils",
    "VK_EXT_headless_surface", "VK_KHR_get_physical_device_properties2",
    "VK_KHR_surface",
};

static const char *const device_extensions[] = {
    NULL_PRIVATE_EXTENSION,
    "VK_AMD_draw_indirect_count",
    "VK_EXT_calibrated_timestamps",
    "VK_EXT_debug_marker",
    "VK_EXT_frame_boundary",
    "VK_EXT_mesh_shader",
    "VK_EXT_multi_draw",
    "VK_EXT_shader_module_identifier",
    "VK_EXT_shader_object",
    "VK_EXT_transform_feedback",
    "VK_HUAWEI_cluster_culling_shader",
    "VK_KHR_calibrated_timestamps",
    "VK_KHR_deferred_host_operations",
    "VK_KHR_device_group",
    "VK_KHR_draw_indirect_count",
    "VK_KHR_dynamic_rendering",
    "VK_KHR_maintenance10",
    "VK_KHR_performance_query",
    "VK_KHR_pipeline_binary",
    "VK_KHR_ray_tracing_maintenance1",
    "VK_KHR_ray_tracing_pipeline",
    "VK_KHR_swapchain",
    "VK_KHR_synchronization2",
    "VK_NV_mesh_shader",
    "VK_NV_ray_tracing",
};

uint64_t null_extension_bit(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(device_extensions); i++)
        if (strcmp(device_extensions[i], name) == 0 && !null_hides(name))
            return UINT64_C(1) << i;
    return 0;
}

static VkResult list_extensions(const char *const *names, size_t name_count, uint32_t *count,
                                VkExtensionProperties *out)
{
    VkExtensionProperties offered[COUNT_OF(device_extensions)] = {0};
    size_t offered_count = 0;
    for (size_t i = 0; i < name_count; i++) {
        if (null_hides(names[i]))
            continue;
        VkExtensionProperties *extension = &offered[offered_count++];
        snprintf(extension->extensionName, sizeof extension->extensionName, "%s", names[i]);
        extension->specVersion = 1;
    }
    return null_enumerate(offered, offered_count, sizeof *offered, count, out);
}

static VKAPI_ATTR VkResult VKAPI_CALL
EnumerateInstanceExtensionProperties(const char *layer, uint32_t *count, VkExtensionProperties *out)
{
    return list_extensions(instance_extensions, COUNT_OF(instance_extensions), count, out);
}

static VKAPI_ATTR VkResult VKAPI_CALL EnumerateDeviceExtensionProperties(VkPhysicalDevice gpu,
                                                                         const char *layer,
                                                                         uint32_t *count,
                                                                         VkExtensionProperties *out)
{
    return list_extensions(device_extensions, COUNT_OF(device_extensions), count, out);
}

static VKAPI_ATTR VkResult VKAPI_CALL EnumerateInstanceVersion(uint32_t *version)
{
    *version = VK_API_VERSION_1_3;
    return VK_SUCCESS;
}

static VKAPI_ATTR VkResult VKAPI_CALL CreateInstance(const VkInstanceCreateInfo *info,
                                                     const VkAllocationCallbacks *allocator,
                                                     VkInstance *out)
{
    null_trace_probes("vkCreateInstance", info->pNext);
    struct null_instance *instance = null_allocate(sizeof *instance);
    set_loader_magic_value(instance);
    set_loader_magic_value(&instance->gpu);
    for (uint32_t i = 0; i < info->enabledExtensionCount; i++)
        if (strcmp(info->ppEnabledExtensionNames[i], VK_EXT_DEBUG_UTILS_EXTENSION_NAME) == 0)
            instance->gpu.debug_utils = true;
    *out = (VkInstance)instance;
    return VK_SUCCESS;
}

static VKAPI_ATTR void VKAPI_CALL DestroyInstance(VkInstance instance,
                                                  const VkAllocationCallbacks *allocator)
{
    free(instance);
}

static VKAPI_ATTR VkResult VKAPI_CALL EnumeratePhysicalDevices(VkInstance instance, uint32_t *count,
                                                               VkPhysicalDevice *out)
{
    VkPhysicalDevice gpu = (VkPhysicalDevice) & ((struct null_instance *)instance)->gpu;
    return null_enumerate(&gpu, 1, sizeof gpu, count, out);
}

static VKAPI_ATTR void VKAPI_CALL GetPhysicalDeviceProperties(VkPhysicalDevice gpu,
                                                              VkPhysicalDeviceProperties *out)
{
    *out = (VkPhysicalDeviceProperties){
        .apiVersion = VK_API_VERSION_1_3,
        .vendorID = null_settings.vendor,
        .deviceType = VK_PHYSICAL_DEVICE_TYPE_OTHER,
        .deviceName = NULL_DRIVER_DEVICE_NAME,
        .limits = {.maxImageDimension2D = 16384,
                   .maxMemoryAllocationCount = 4096,
                   .maxColorAttachments = 8,
                   .minUniformBufferOffsetAlignment = 256,
                   .nonCoherentAtomSize = 64,
                   .timestampPeriod = null_settings.period},
    };
}

static VKAPI_ATTR void VKAPI_CALL GetPhysicalDeviceProperties2(VkPhysicalDevice gpu,
                                                               VkPhysicalDeviceProperties2 *out)
{
    GetPhysicalDeviceProperties(gpu, &out->properties);
}

static VKAPI_ATTR void VKAPI_CALL GetPhysicalDeviceFeatures(VkPhysicalDevice gpu,
                                                            VkPhysicalDeviceFeatures *out)
{
    *out = (VkPhysicalDeviceFeatures){.multiDrawIndirect = VK_TRUE,
                                      .pipelineStatisticsQuery =
                                          !null_hides("pipelineStatisticsQuery")};
}

static VKAPI_ATTR void VKAPI_CALL GetPhysicalDeviceFeatures2(VkPhysicalDevice gpu,
                                                             VkPhysicalDeviceFeatures2 *out)
{
    GetPhysicalDeviceFeatures(gpu, &out->features);
    VkPhysicalDevicePerformanceQueryFeaturesKHR *performance = (void *)null_find(
        out->pNext, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PERFORMANCE_QUERY_FEATURES_KHR);
    if (performance)
        performance->performanceCounterQueryPools = VK_TRUE;
}

static VKAPI_ATTR void VKAPI_CALL GetPhysicalDeviceFormatProperties(VkPhysicalDevice gpu,
                                                                    VkFormat format,
                                                                    VkFormatProperties *out)
{
    *out = (VkFormatProperties){UINT32_MAX, UINT32_MAX, UINT32_MAX};
}

static VKAPI_ATTR void VKAPI_CALL GetPhysicalDeviceQueueFamilyProperties(
    VkPhysicalDevice gpu, uint32_t *count, VkQueueFamilyProperties *out)
{
    const VkQueueFlags compute = VK_QUEUE_COMPUTE_BIT | VK_QUEUE_TRANSFER_BIT;
    const VkQueueFlags flags[NULL_FAMILY_COUNT] = {
        [NULL_FAMILY_GRAPHICS] = VK_QUEUE_GRAPHICS_BIT | compute | VK_QUEUE_PROTECTED_BIT,
        [NULL_FAMILY_COMPUTE] = compute,
        [NULL_FAMILY_TRANSFER] = VK_QUEUE_TRANSFER_BIT,
        [NULL_FAMILY_UNTIMED] = VK_QUEUE_GRAPHICS_BIT | compute,
    };
    VkQueueFamilyProperties families[NULL_FAMILY_COUNT];
    for (int family = 0; family < NULL_FAMILY_COUNT; family++)
        families[family] = (VkQueueFamilyProperties){
            .queueFlags = flags[family],
            .queueCount = NULL_QUEUES_PER_FAMILY,
            .timestampValidBits = family == NULL_FAMILY_UNTIMED ? 0 : null_settings.valid_bits,
            .minImageTransferGranularity = {1, 1, 1},
        };
    null_enumerate(families, NULL_FAMILY_COUNT, sizeof *families, count, out);
}

static VKAPI_ATTR void VKAPI_CALL
GetPhysicalDeviceMemoryProperties(VkPhysicalDevice gpu, VkPhysicalDeviceMemoryProperties *out)
{
    *out = (VkPhysicalDeviceMemoryProperties){
        .memoryTypeCount = 2,
        .memoryTypes = {{VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT, 0},
                        {VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT |
                             VK_MEMORY_PROPERTY_HOST_COHERENT_BIT |
                             VK_MEMORY_PROPERTY_HOST_CACHED_BIT,
                         0}},
        .memoryHeapCount = 1,
        .memoryHeaps = {{UINT64_C(1) << 32, VK_MEMORY_HEAP_DEVICE_LOCAL_BIT}},
    };
}

static VKAPI_ATTR VkResult VKAPI_CALL GetTimeDomains(VkPhysicalDevice gpu, uint32_t *count,
                                                     VkTimeDomainEXT *out)
{
    const VkTimeDomainEXT domains[] = {VK_TIME_DOMAIN_DEVICE_EXT,
                                       VK_TIME_DOMAIN_CLOCK_MONOTONIC_EXT};
    return null_enumerate(domains, COUNT_OF(domains), sizeof *domains, count, out);
}

static VKAPI_ATTR VkResult VKAPI_CALL
CreateHeadlessSurfaceEXT(VkInstance instance, const VkHeadlessSurfaceCreateInfoEXT *info,
                         const VkAllocationCallbacks *allocator, VkSurfaceKHR *out)
{
    static char only_surface;
    *out = (VkSurfaceKHR)&only_surface;
    return VK_SUCCESS;
}

static VKAPI_ATTR VkResult VKAPI_CALL GetPhysicalDeviceSurfaceSupportKHR(VkPhysicalDevice gpu,
                                                                         uint32_t family,
                                                                         VkSurfaceKHR surface,
                                                                         VkBool32 *supported)
{
    *supported = VK_TRUE;
    return VK_SUCCESS;
}

static VKAPI_ATTR VkResult VKAPI_CALL GetPhysicalDeviceSurfaceCapabilitiesKHR(
    VkPhysicalDevice gpu, VkSurfaceKHR surface, VkSurfaceCapabilitiesKHR *out)
{
    *out = (VkSurfaceCapabilitiesKHR){
        .minImageCount = NULL_SWAPCHAIN_IMAGES,
        .maxImageCount = NULL_SWAPCHAIN_IMAGES,
        .currentExtent = {UINT32_MAX, UINT32_MAX},
        .minImageExtent = {1, 1},
        .maxImageExtent = {16384, 16384},
        .maxImageArrayLayers = 1,
        .supportedTransforms = VK_SURFACE_TRANSFORM_IDENTITY_BIT_KHR,
        .currentTransform = VK_SURFACE_TRANSFORM_IDENTITY_BIT_KHR,
        .supportedCompositeAlpha = VK_COMPOSITE_ALPHA_OPAQUE_BIT_KHR,
        .supportedUsageFlags = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT,
    };
    return VK_SUCCESS;
}

static VKAPI_ATTR VkResult VKAPI_CALL GetPhysicalDeviceSurfaceFormatsKHR(VkPhysicalDevice gpu,
                                                                         VkSurfaceKHR surface,
                                                                         uint32_t *count,
                                                                         VkSurfaceFormatKHR *out)
{
    const VkSurfaceFormatKHR format = {VK_FORMAT_B8G8R8A8_UNORM, VK_COLOR_SPACE_SRGB_NONLINEAR_KHR};
    return null_enumerate(&format, 1, sizeof format, count, out);
}

static VKAPI_ATTR uint32_t VKAPI_CALL GetPhysicalDevicePrivateNULL(VkPhysicalDevice gpu,
                                                                   uint32_t value)
{
    return value + 1;
}

const struct null_function null_instance_functions[] = {
    NULL_CORE(CreateInstance),
    NULL_CORE(DestroyInstance),
    NULL_CORE(EnumerateInstanceExtensionProperties),
    NULL_CORE(EnumerateInstanceVersion),
    NULL_CORE(EnumeratePhysicalDevices),
    NULL_EXTENSION(CreateHeadlessSurfaceEXT, "VK_EXT_headless_surface"),
    NULL_ALIAS(DestroySurfaceKHR, null_succeed, "VK_KHR_surface"),
    {0},
};

const struct null_function null_physical_functions[] = {
    NULL_CORE(EnumerateDeviceExtensionProperties),
    NULL_CORE(GetPhysicalDeviceFeatures),
    NULL_CORE(GetPhysicalDeviceFeatures2),
    NULL_ALIAS(GetPhysicalDeviceFeatures2KHR, GetPhysicalDeviceFeatures2, NULL),
    NULL_CORE(GetPhysicalDeviceFormatProperties),
    NULL_CORE(GetPhysicalDeviceMemoryProperties),
    NULL_CORE(GetPhysicalDeviceProperties),
    NULL_CORE(GetPhysicalDeviceProperties2),
    NULL_CORE(GetPhysicalDeviceQueueFamilyProperties),
    /* The loader insists on these two, which nothing here calls. */
    NULL_IGNORED(GetPhysicalDeviceImageFormatProperties),
    NULL_IGNORED(GetPhysicalDeviceSparseImageFormatProperties),
    NULL_ALIAS(GetPhysicalDeviceCalibrateableTimeDomainsEXT, GetTimeDomains,
               "VK_EXT_calibrated_timestamps"),
    NULL_ALIAS(GetPhysicalDeviceCalibrateableTimeDomainsKHR, GetTimeDomains,
               "VK_KHR_calibrated_timestamps"),
    NULL_EXTENSION(GetPhysicalDevicePrivateNULL, NULL_PRIVATE_EXTENSION),
    NULL_EXTENSION(GetPhysicalDeviceSurfaceCapabilitiesKHR, "VK_KHR_surface"),
    NULL_EXTENSION(GetPhysicalDeviceSurfaceFormatsKHR, "VK_KHR_surface"),
    NULL_EXTENSION(GetPhysicalDeviceSurfaceSupportKHR, "VK_KHR_surface"),
    {0},
};
