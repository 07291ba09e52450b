#include "layer/device.h"

#include "capture/reserve.h"
#include "layer/command_buffer.h"
#include "layer/counters/counters.h"
#include "layer/extensions.h"
#include "layer/queue.h"
#include "layer/trial/trial.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The two extensions are the same but for their names, and old headers have only the second. */
static const struct calibration {
    const char *extension, *list_domains, *get_timestamps;
} calibrations[] = {
    {"VK_KHR_calibrated_timestamps", "vkGetPhysicalDeviceCalibrateableTimeDomainsKHR",
     "vkGetCalibratedTimestampsKHR"},
    {"VK_EXT_calibrated_timestamps", "vkGetPhysicalDeviceCalibrateableTimeDomainsEXT",
     "vkGetCalibratedTimestampsEXT"},
};

static VkLayerDeviceCreateInfo *find_loader_node(const void *chain, VkLayerFunction function)
{
    const VkLayerDeviceCreateInfo *node;
    while ((node = layer_find_struct(chain, VK_STRUCTURE_TYPE_LOADER_DEVICE_CREATE_INFO)) &&
           node->function != function)
        chain = node->pNext;
    return (VkLayerDeviceCreateInfo *)node;
}

bool layer_offers_extension(const struct layer_instance *instance, VkPhysicalDevice gpu,
                            const char *name)
{
    PFN_vkEnumerateDeviceExtensionProperties list =
        LAYER_INSTANCE_PROC(instance, EnumerateDeviceExtensionProperties);
    uint32_t count = 0;
    if (list(gpu, NULL, &count, NULL) != VK_SUCCESS || count == 0)
        return false;
    VkExtensionProperties *extensions = calloc(count, sizeof(*extensions));
    bool found = false;
    if (extensions && list(gpu, NULL, &count, extensions) >= VK_SUCCESS)
        for (uint32_t i = 0; i < count; i++)
            found |= strcmp(extensions[i].extensionName, name) == 0;
    free(extensions);
    return found;
}

static bool calibrates_to_our_clock(const struct layer_instance *instance, VkPhysicalDevice gpu,
                                    const struct calibration *calibration)
{
    PFN_vkGetPhysicalDeviceCalibrateableTimeDomainsEXT list =
        (PFN_vkGetPhysicalDeviceCalibrateableTimeDomainsEXT)layer_instance_function(
            instance, calibration->list_domains);
    VkTimeDomainEXT domains[16];
    uint32_t count = CAP_COUNT(domains), found = 0;
    if (!list || list(gpu, &count, domains) < VK_SUCCESS)
        return false;
    for (uint32_t i = 0; i < count; i++)
        found += domains[i] == VK_TIME_DOMAIN_DEVICE_EXT ||
                 domains[i] == VK_TIME_DOMAIN_CLOCK_MONOTONIC_EXT;
    return found == 2;
}

/* Prefers the extension that the app enables. NULL if none serves. */
static const struct calibration *choose_calibration(const struct layer_instance *instance,
                                                    VkPhysicalDevice gpu, struct layer_names asked)
{
    const struct calibration *chosen = NULL;
    for (size_t i = 0; i < CAP_COUNT(calibrations) && !chosen; i++)
        if (layer_names_have(asked, calibrations[i].extension))
            chosen = &calibrations[i];
    /* Backwards: the older name is known to every loader and layer below us. */
    for (size_t i = CAP_COUNT(calibrations); i-- > 0 && !chosen;)
        if (instance->has_properties2 &&
            layer_offers_extension(instance, gpu, calibrations[i].extension))
            chosen = &calibrations[i];
    return chosen && calibrates_to_our_clock(instance, gpu, chosen) ? chosen : NULL;
}

static VkResult create_below(struct layer_device *device, const struct layer_instance *instance,
                             VkPhysicalDevice gpu, const VkDeviceCreateInfo *info,
                             struct layer_counter_request *counters,
                             const VkAllocationCallbacks *allocator, VkDevice *handle)
{
    VkLayerDeviceCreateInfo *link = find_loader_node(info->pNext, VK_LAYER_LINK_INFO);
    if (!link)
        return VK_ERROR_INITIALIZATION_FAILED;
    const VkLayerDeviceLink *next = link->u.pLayerInfo;
    PFN_vkCreateDevice create =
        (PFN_vkCreateDevice)next->pfnNextGetInstanceProcAddr(instance->handle, "vkCreateDevice");
    device->get_proc = next->pfnNextGetDeviceProcAddr;
    link->u.pLayerInfo = next->pNext;

    struct layer_names asked = {info->ppEnabledExtensionNames, info->enabledExtensionCount};
    const struct calibration *calibration = choose_calibration(instance, gpu, asked);
    VkDeviceCreateInfo ours = *info;
    const char **names = NULL;
    if (calibration && !layer_names_have(asked, calibration->extension)) {
        names = layer_names_copy(asked, 1);
        if (names) {
            names[ours.enabledExtensionCount++] = calibration->extension;
            ours.ppEnabledExtensionNames = names;
            device->added_calibration = true;
        } else {
            calibration = NULL;
        }
    }

    VkDeviceCreateInfo counting = ours;
    bool adds_counters = layer_counters_request(counters, instance, gpu, &counting);
    VkDevice loaders_handle = *handle;
    VkResult result = create(gpu, &counting, allocator, handle);
    if (result != VK_SUCCESS && adds_counters) {
        layer_counter_request_refuse(counters);
        link->u.pLayerInfo = next->pNext;
        *handle = loaders_handle;
        result = create(gpu, &ours, allocator, handle);
    } else {
        device->added_performance_query = counters->extensions != NULL;
    }
    layer_counter_request_finish(counters);
    free(names);
    if (result == VK_SUCCESS && calibration)
        device->calibrate = (PFN_vkGetCalibratedTimestampsEXT)device->get_proc(
            *handle, calibration->get_timestamps);
    return result;
}

static void learn_families(struct layer_device *device, const struct layer_instance *instance,
                           VkPhysicalDevice gpu, const VkDeviceCreateInfo *info)
{
    PFN_vkGetPhysicalDeviceQueueFamilyProperties list =
        LAYER_INSTANCE_PROC(instance, GetPhysicalDeviceQueueFamilyProperties);
    VkQueueFamilyProperties families[LAYER_MAX_FAMILIES];
    uint32_t count = 0;
    list(gpu, &count, NULL);
    count = CAP_MIN(count, LAYER_MAX_FAMILIES);
    list(gpu, &count, families);

    for (uint32_t i = 0; i < count; i++) {
        struct layer_family *family = &device->families[i];
        family->runs_queries =
            families[i].queueFlags & (VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT);
        family->timestamp_bits =
            family->runs_queries ? CAP_MIN(families[i].timestampValidBits, 64) : 0;
    }
    for (uint32_t i = 0; i < info->queueCreateInfoCount; i++) {
        const VkDeviceQueueCreateInfo *queues = &info->pQueueCreateInfos[i];
        if (queues->queueFamilyIndex < count)
            device->families[queues->queueFamilyIndex].app_queues += queues->queueCount;
    }
}

/* When a command buffer closes a label that an earlier one opened, Mesa 22.3 pops an empty stack,
 * and crashes at the buffer's next label. Its neighbours are taken to do the same. Lavapipe gave
 * its version as 0.0.1 then. */
static bool underflows_label_stack(const VkPhysicalDeviceProperties *properties)
{
    uint32_t major = properties->driverVersion >> 22;
    return major <= 23 && (major >= 21 || properties->vendorID == VK_VENDOR_ID_MESA);
}

static void announce(struct layer_device *device, const struct layer_instance *instance,
                     VkPhysicalDevice gpu, const VkDeviceCreateInfo *info)
{
    const VkDeviceGroupDeviceCreateInfo *group =
        layer_find_struct(info->pNext, VK_STRUCTURE_TYPE_DEVICE_GROUP_DEVICE_CREATE_INFO);
    if (!cap_stream_settings(device->stream)->gpu_time)
        device->timing = CAP_TIMING_OFF;
    else if (group && group->physicalDeviceCount > 1)
        device->timing = CAP_TIMING_DEVICE_GROUP;

    VkPhysicalDeviceProperties properties;
    LAYER_INSTANCE_PROC(instance, GetPhysicalDeviceProperties)(gpu, &properties);
    device->tick_ns = properties.limits.timestampPeriod;
    device->label_stack_underflows = underflows_label_stack(&properties);
    struct cap_device facts = {
        .name = properties.deviceName,
        .vendor_id = properties.vendorID,
        .device_id = properties.deviceID,
        .driver_version = properties.driverVersion,
        .clock = device->calibrate ? CAP_CLOCK_CALIBRATED : CAP_CLOCK_ESTIMATED,
    };
    device->number = cap_stream_device(device->stream, &facts);

    for (uint32_t i = 0; i < info->enabledExtensionCount; i++)
        if (!layer_knows_extension(info->ppEnabledExtensionNames[i]))
            cap_stream_unknown_extension(device->stream, info->ppEnabledExtensionNames[i]);
    uint32_t minor = VK_API_VERSION_MINOR(CAP_MIN(instance->api_version, properties.apiVersion));
    if (minor > VK_API_VERSION_MINOR(VK_HEADER_VERSION_COMPLETE)) {
        char version[32];
        snprintf(version, sizeof(version), "VK_VERSION_1_%u", minor);
        cap_stream_unknown_extension(device->stream, version);
    }

    struct layer_names enabled = {info->ppEnabledExtensionNames, info->enabledExtensionCount};
    if (layer_names_have(enabled, "VK_NVX_image_view_handle") ||
        layer_names_have(enabled, "VK_VALVE_descriptor_set_host_mapping"))
        layer_note_descriptor_memory(device);
}

static bool set_up(struct layer_device *device, const struct layer_instance *instance,
                   VkPhysicalDevice gpu, const VkDeviceCreateInfo *info)
{
    const VkLayerDeviceCreateInfo *callback =
        find_loader_node(info->pNext, VK_LOADER_DATA_CALLBACK);
    device->set_loader_data = callback ? callback->u.pfnSetDeviceLoaderData : NULL;
    layer_dispatch_load(&device->next, device->get_proc, device->handle, info);
    device->added_debug_utils = instance->added_debug_utils;
    device->has_debug_utils = instance->has_debug_utils;
    struct layer_names enabled = {info->ppEnabledExtensionNames, info->enabledExtensionCount};
    device->has_tile_shading = layer_names_have(enabled, "VK_QCOM_tile_shading");
    LAYER_INSTANCE_PROC(instance, GetPhysicalDeviceMemoryProperties)(gpu, &device->memory);
    learn_families(device, instance, gpu, info);
    layer_objects_init(&device->objects);
    layer_query_pools_init(&device->queries, &layer_timestamps);
    cap_map_init(&device->queues);
    device->queues.is_essential = true;

    device->untracked =
        layer_command_buffer_stand_in(device, cap_reserve_allocate(sizeof(*device->untracked)));
    device->stream = device->untracked ? cap_stream_open(CAP_API_VULKAN) : NULL;
    if (!device->stream)
        return false;
    announce(device, instance, gpu, info);
    layer_trial_start(device, instance, gpu, info);
    return cap_map_add(&layer_devices, layer_dispatch_key(device->handle), device) == CAP_MAP_ADDED;
}

static void destroy(struct layer_device *device, const VkAllocationCallbacks *allocator)
{
    cap_map_finish(&device->queues, layer_queue_destroy);
    layer_objects_finish(&device->objects);
    layer_trial_finish(device);
    layer_counters_close(device);
    layer_query_pools_finish(&device->queries, device);
    if (device->stream)
        cap_stream_close(device->stream);
    device->next.DestroyDevice(device->handle, allocator);
    cap_reserve_free(device->untracked);
    cap_reserve_free(device);
}

VKAPI_ATTR VkResult VKAPI_CALL layer_CreateDevice(VkPhysicalDevice gpu,
                                                  const VkDeviceCreateInfo *info,
                                                  const VkAllocationCallbacks *allocator,
                                                  VkDevice *handle)
{
    const struct layer_instance *instance = layer_instance_of(gpu);
    if (!instance)
        return VK_ERROR_INITIALIZATION_FAILED;
    struct layer_device *device = cap_reserve_allocate(sizeof(*device));
    if (!device)
        return VK_ERROR_OUT_OF_HOST_MEMORY;

    struct layer_counter_request counters = {0};
    VkResult result = create_below(device, instance, gpu, info, &counters, allocator, handle);
    if (result != VK_SUCCESS) {
        cap_reserve_free(device);
        return result;
    }
    device->handle = *handle;
    if (set_up(device, instance, gpu, info)) {
        layer_counters_open(device, &counters, instance, gpu, info);
        return VK_SUCCESS;
    }
    destroy(device, allocator);
    return VK_ERROR_OUT_OF_HOST_MEMORY;
}

VKAPI_ATTR void VKAPI_CALL layer_DestroyDevice(VkDevice handle,
                                               const VkAllocationCallbacks *allocator)
{
    struct layer_device *device =
        handle ? cap_map_remove(&layer_devices, layer_dispatch_key(handle)) : NULL;
    if (device)
        destroy(device, allocator);
}
