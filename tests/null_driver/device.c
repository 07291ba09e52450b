/* Devices, memory, buffers, query pools and swapchains: the objects that have state. */
#include <stdlib.h>
#include <string.h>

#include "tests/null_driver/driver.h"

enum { IMAGE_BYTES = 256, ALL_MEMORY_TYPES = 0x3, HOST_MEMORY_TYPE = 1 };

struct memory {
    uint32_t type;
    _Alignas(max_align_t) char bytes[];
};

struct swapchain {
    VkImage images[NULL_SWAPCHAIN_IMAGES];
    uint32_t acquired;
};

bool null_device_enabled(const struct null_device *device, const char *extension)
{
    if (strcmp(extension, VK_EXT_DEBUG_UTILS_EXTENSION_NAME) == 0)
        return device->debug_utils;
    return (device->extensions & null_extension_bit(extension)) != 0;
}

static void add_queues(struct null_device *device, const VkDeviceQueueCreateInfo *info)
{
    for (uint32_t i = 0; i < info->queueCount && device->queue_count < COUNT_OF(device->queues);
         i++) {
        struct null_queue *queue = &device->queues[device->queue_count++];
        set_loader_magic_value(queue);
        queue->device = device;
        queue->family = info->queueFamilyIndex;
        queue->index = i;
        queue->flags = info->flags;
        queue->random = device->queue_count;
    }
}

static void enable_features(struct null_device *device, const VkDeviceCreateInfo *info)
{
    const VkPhysicalDeviceFeatures2 *chained =
        null_find(info->pNext, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2);
    if (chained && info->pEnabledFeatures)
        null_complain("features are given twice");
    const VkPhysicalDeviceFeatures *features =
        chained ? &chained->features : info->pEnabledFeatures;
    device->has_statistics = features && features->pipelineStatisticsQuery;
    if (features && features->multiDrawIndirect)
        null_trace("feature multiDrawIndirect");

    const VkStructureType type = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PERFORMANCE_QUERY_FEATURES_KHR;
    const VkPhysicalDevicePerformanceQueryFeaturesKHR *performance = null_find(info->pNext, type);
    if (performance && null_find(performance->pNext, type))
        null_complain("features are given twice");
    device->has_performance_queries = performance && performance->performanceCounterQueryPools;
}

static VKAPI_ATTR VkResult VKAPI_CALL CreateDevice(VkPhysicalDevice gpu,
                                                   const VkDeviceCreateInfo *info,
                                                   const VkAllocationCallbacks *allocator,
                                                   VkDevice *out)
{
    null_trace_probes("vkCreateDevice", info->pNext);
    uint64_t extensions = 0;
    for (uint32_t i = 0; i < info->enabledExtensionCount; i++) {
        uint64_t bit = null_extension_bit(info->ppEnabledExtensionNames[i]);
        if (!bit || null_fails(info->ppEnabledExtensionNames[i]))
            return VK_ERROR_EXTENSION_NOT_PRESENT;
        null_trace("extension %s", info->ppEnabledExtensionNames[i]);
        extensions |= bit;
    }

    struct null_device *device = null_allocate(sizeof *device);
    set_loader_magic_value(device);
    device->extensions = extensions;
    enable_features(device, info);
    device->debug_utils = ((struct null_gpu *)gpu)->debug_utils;
    for (uint32_t i = 0; i < info->queueCreateInfoCount; i++)
        add_queues(device, &info->pQueueCreateInfos[i]);
    *out = (VkDevice)device;
    return VK_SUCCESS;
}

static VKAPI_ATTR void VKAPI_CALL DestroyDevice(VkDevice handle,
                                                const VkAllocationCallbacks *allocator)
{
    struct null_device *device = (struct null_device *)handle;
    null_trace("vkDestroyDevice");
    if (device->has_profiling_lock)
        null_complain("the profiling lock was never released");
    for (uint32_t i = 0; i < device->queue_count; i++)
        null_stop_thread(&device->queues[i]);
    free(device);
}

static VKAPI_ATTR void VKAPI_CALL GetDeviceQueue2(VkDevice handle, const VkDeviceQueueInfo2 *info,
                                                  VkQueue *out)
{
    struct null_device *device = (struct null_device *)handle;
    for (uint32_t i = 0; i < device->queue_count; i++) {
        struct null_queue *queue = &device->queues[i];
        if (queue->family == info->queueFamilyIndex && queue->index == info->queueIndex &&
            queue->flags == info->flags) {
            *out = (VkQueue)queue;
            return;
        }
    }
    null_complain("no queue was created with that family, index and flags");
    *out = VK_NULL_HANDLE;
}

static VKAPI_ATTR void VKAPI_CALL GetDeviceQueue(VkDevice device, uint32_t family, uint32_t index,
                                                 VkQueue *out)
{
    GetDeviceQueue2(device, &(VkDeviceQueueInfo2){.queueFamilyIndex = family, .queueIndex = index},
                    out);
}

VKAPI_ATTR void VKAPI_CALL null_free_object(VkDevice device, uint64_t handle,
                                            const VkAllocationCallbacks *allocator)
{
    free(OBJECT_OF(handle));
}

static VKAPI_ATTR VkResult VKAPI_CALL AllocateMemory(VkDevice device,
                                                     const VkMemoryAllocateInfo *info,
                                                     const VkAllocationCallbacks *allocator,
                                                     VkDeviceMemory *out)
{
    if (null_fails("vkAllocateMemory"))
        return VK_ERROR_OUT_OF_DEVICE_MEMORY;
    struct memory *memory = null_allocate(sizeof *memory + info->allocationSize);
    memory->type = info->memoryTypeIndex;
    /* New memory is undefined; zeros would hide a reader that relies on them. */
    memset(memory->bytes, 0xa5, info->allocationSize);
    *out = (VkDeviceMemory)memory;
    return VK_SUCCESS;
}

static VKAPI_ATTR VkResult VKAPI_CALL MapMemory(VkDevice device, VkDeviceMemory handle,
                                                VkDeviceSize offset, VkDeviceSize size,
                                                VkMemoryMapFlags flags, void **out)
{
    struct memory *memory = OBJECT_OF(handle);
    if (null_fails("vkMapMemory") || memory->type != HOST_MEMORY_TYPE)
        return VK_ERROR_MEMORY_MAP_FAILED;
    *out = memory->bytes + offset;
    return VK_SUCCESS;
}

static VKAPI_ATTR VkResult VKAPI_CALL CreateBuffer(VkDevice device, const VkBufferCreateInfo *info,
                                                   const VkAllocationCallbacks *allocator,
                                                   VkBuffer *out)
{
    if (null_fails("vkCreateBuffer"))
        return VK_ERROR_OUT_OF_DEVICE_MEMORY;
    struct null_buffer *buffer = null_allocate(sizeof *buffer);
    buffer->size = info->size;
    *out = (VkBuffer)buffer;
    return VK_SUCCESS;
}

static VKAPI_ATTR void VKAPI_CALL GetBufferMemoryRequirements(VkDevice device, VkBuffer handle,
                                                              VkMemoryRequirements *out)
{
    const struct null_buffer *buffer = OBJECT_OF(handle);
    *out = (VkMemoryRequirements){buffer->size, 16, ALL_MEMORY_TYPES};
}

static VKAPI_ATTR void VKAPI_CALL GetImageMemoryRequirements(VkDevice device, VkImage image,
                                                             VkMemoryRequirements *out)
{
    *out = (VkMemoryRequirements){IMAGE_BYTES, 16, ALL_MEMORY_TYPES};
}

static VKAPI_ATTR VkResult VKAPI_CALL BindBufferMemory(VkDevice device, VkBuffer handle,
                                                       VkDeviceMemory memory, VkDeviceSize offset)
{
    struct null_buffer *buffer = OBJECT_OF(handle);
    buffer->bytes = ((struct memory *)OBJECT_OF(memory))->bytes + offset;
    return VK_SUCCESS;
}

static VKAPI_ATTR VkResult VKAPI_CALL
GetCalibratedTimestamps(VkDevice device, uint32_t count, const VkCalibratedTimestampInfoEXT *infos,
                        uint64_t *out, uint64_t *deviation)
{
    uint64_t now = null_host_ns();
    for (uint32_t i = 0; i < count; i++) {
        bool on_gpu = infos[i].timeDomain == VK_TIME_DOMAIN_DEVICE_EXT;
        out[i] = on_gpu ? null_ticks_at(now) & null_settings.valid_mask : now;
    }
    *deviation = 1 + (uint64_t)null_settings.period;
    return VK_SUCCESS;
}

static VKAPI_ATTR VkResult VKAPI_CALL CreateSwapchainKHR(VkDevice device,
                                                         const VkSwapchainCreateInfoKHR *info,
                                                         const VkAllocationCallbacks *allocator,
                                                         VkSwapchainKHR *out)
{
    null_trace_probes("vkCreateSwapchainKHR", info->pNext);
    struct swapchain *swapchain = null_allocate(sizeof *swapchain);
    for (int i = 0; i < NULL_SWAPCHAIN_IMAGES; i++)
        swapchain->images[i] = NULL_NEW(VkImage, NULL_IMAGE, 0);
    *out = (VkSwapchainKHR)swapchain;
    return VK_SUCCESS;
}

static VKAPI_ATTR void VKAPI_CALL DestroySwapchainKHR(VkDevice device, VkSwapchainKHR handle,
                                                      const VkAllocationCallbacks *allocator)
{
    struct swapchain *swapchain = OBJECT_OF(handle);
    for (int i = 0; swapchain && i < NULL_SWAPCHAIN_IMAGES; i++)
        null_handle_destroy(NULL_IMAGE, (uint64_t)swapchain->images[i]);
    free(swapchain);
}

static VKAPI_ATTR VkResult VKAPI_CALL GetSwapchainImagesKHR(VkDevice device, VkSwapchainKHR handle,
                                                            uint32_t *count, VkImage *out)
{
    const struct swapchain *swapchain = OBJECT_OF(handle);
    return null_enumerate(swapchain->images, NULL_SWAPCHAIN_IMAGES, sizeof *out, count, out);
}

static VKAPI_ATTR VkResult VKAPI_CALL AcquireNextImageKHR(VkDevice device, VkSwapchainKHR handle,
                                                          uint64_t timeout, VkSemaphore semaphore,
                                                          VkFence fence, uint32_t *index)
{
    struct swapchain *swapchain = OBJECT_OF(handle);
    *index = swapchain->acquired++ % NULL_SWAPCHAIN_IMAGES;
    null_signal(fence);
    return VK_SUCCESS;
}

const struct null_function null_device_functions[] = {
    NULL_CORE(CreateDevice),
    NULL_CORE(DestroyDevice),
    NULL_CORE(GetDeviceQueue),
    NULL_CORE(GetDeviceQueue2),
    NULL_CORE(AllocateMemory),
    NULL_CORE(MapMemory),
    NULL_CORE(CreateBuffer),
    NULL_CORE(GetBufferMemoryRequirements),
    NULL_CORE(GetImageMemoryRequirements),
    NULL_CORE(BindBufferMemory),
    NULL_ALIAS(FreeMemory, null_free_object, NULL),
    NULL_ALIAS(DestroyBuffer, null_free_object, NULL),
    NULL_ALIAS(DestroyFence, null_free_object, NULL),
    NULL_ALIAS(DestroyQueryPool, null_free_object, NULL),
    NULL_IGNORED(BindImageMemory),
    NULL_IGNORED(UnmapMemory),
    NULL_IGNORED(FlushMappedMemoryRanges),
    NULL_IGNORED(InvalidateMappedMemoryRanges),
    NULL_ALIAS(GetCalibratedTimestampsEXT, GetCalibratedTimestamps, "VK_EXT_calibrated_timestamps"),
    NULL_ALIAS(GetCalibratedTimestampsKHR, GetCalibratedTimestamps, "VK_KHR_calibrated_timestamps"),
    NULL_EXTENSION(CreateSwapchainKHR, "VK_KHR_swapchain"),
    NULL_EXTENSION(DestroySwapchainKHR, "VK_KHR_swapchain"),
    NULL_EXTENSION(GetSwapchainImagesKHR, "VK_KHR_swapchain"),
    NULL_EXTENSION(AcquireNextImageKHR, "VK_KHR_swapchain"),
    {0},
};
