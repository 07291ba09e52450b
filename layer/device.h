/* The layer's state for each instance and device, and how a handle finds it. */
#pragma once
#include "capture/map.h"
#include "capture/stream.h"
#include "layer/dispatch.h"
#include "layer/objects.h"
#include "layer/query_pools.h"

/* Each is keyed by layer_dispatch_key(), but command buffers by their own handles. */
extern struct cap_map layer_instances, layer_devices, layer_command_buffers;

enum { LAYER_INSTANCE_FUNCTIONS = 15 };

struct layer_instance {
    VkInstance handle;
    PFN_vkGetInstanceProcAddr get_proc;
    PFN_vkVoidFunction below[LAYER_INSTANCE_FUNCTIONS];
    bool has_debug_utils, added_debug_utils;
    uint32_t api_version; /* that the app asked for */
    bool has_properties2; /* which calibrated timestamps require */
};

enum { LAYER_MAX_FAMILIES = 32 }; /* passes on any further ones are not timed */

struct layer_family {
    uint32_t timestamp_bits; /* 0 if we cannot time passes on it */
    uint32_t app_queues;
    bool runs_queries; /* it can reset them, copy their results and wait for events */
};

struct layer_device {
    struct layer_dispatch next;
    VkDevice handle;
    PFN_vkGetDeviceProcAddr get_proc;
    PFN_vkSetDeviceLoaderData set_loader_data; /* may be NULL */
    struct cap_stream *stream;
    struct layer_trial *trial; /* NULL outside a trial */
    uint32_t number;           /* in the stream */
    bool has_debug_utils, added_debug_utils, added_calibration, added_performance_query;
    bool has_tile_shading;
    bool label_stack_underflows; /* see underflows_label_stack() */

    enum cap_timing timing; /* anything but CAP_TIMING_MEASURED applies to every pass */
    float tick_ns;
    PFN_vkGetCalibratedTimestampsEXT calibrate; /* may be NULL */
    VkPhysicalDeviceMemoryProperties memory;
    struct layer_family families[LAYER_MAX_FAMILIES];
    struct layer_query_pools queries;
    struct layer_counters *counters; /* NULL unless some are measured for each pass */

    struct layer_objects objects;
    struct cap_map queues;
    _Atomic uint32_t queue_count;
    _Atomic bool uses_descriptor_memory;
    _Atomic uint64_t copied_to_bindless[1024]; /* some of the images that were */
    struct layer_command_buffer *untracked;    /* stands in for those that we had no memory for */
};

/* The loader puts the same pointer first in an instance and its physical devices, and in a device,
 * its queues and its command buffers. */
static inline uint64_t layer_dispatch_key(const void *handle)
{
    return (uintptr_t) * (void *const *)handle;
}

static inline struct layer_instance *layer_instance_of(const void *handle)
{
    return cap_map_get(&layer_instances, layer_dispatch_key(handle));
}

static inline struct layer_device *layer_device_of(const void *handle)
{
    return cap_map_get(&layer_devices, layer_dispatch_key(handle));
}

static inline struct layer_family layer_family_of(const struct layer_device *device, uint32_t index)
{
    return index < LAYER_MAX_FAMILIES ? device->families[index] : (struct layer_family){0};
}

/* Returns `result`. */
static inline VkResult layer_note_loss(const struct layer_device *device, VkResult result)
{
    if (result == VK_ERROR_DEVICE_LOST)
        cap_stream_gpu_lost(device->stream);
    return result;
}

bool layer_offers_extension(const struct layer_instance *instance, VkPhysicalDevice gpu,
                            const char *name);

/* The next layer's function, for our own calls. `name` must be in the list in instance.c. */
PFN_vkVoidFunction layer_instance_function(const struct layer_instance *instance, const char *name);
#define LAYER_INSTANCE_PROC(instance, name) \
    ((PFN_vk##name)layer_instance_function(instance, "vk" #name))
