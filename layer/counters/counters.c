#include "layer/counters/counters.h"

#include "capture/counters/mali_counters.h"
#include "layer/chains.h"
#include "layer/counters/isolation.h"
#include "layer/device.h"
#include "layer/extensions.h"

#include <stdlib.h>

#define STATISTIC(name) VK_QUERY_PIPELINE_STATISTIC_##name##_BIT

/* A chunk must hold a query for each view, and there can be 32. */
#define STATISTICS(bits, count)                                                     \
    {                                                                               \
        VK_QUERY_TYPE_PIPELINE_STATISTICS, bits, .values = (count), .chunk = 32,    \
                                                 .max_pools = LAYER_MAX_QUERY_POOLS \
    }

static const struct layer_query_kind statistics[LAYER_PERFORMANCE_QUERY] = {
    [LAYER_DRAW_QUERY] =
        STATISTICS(STATISTIC(INPUT_ASSEMBLY_VERTICES) | STATISTIC(INPUT_ASSEMBLY_PRIMITIVES) |
                       STATISTIC(VERTEX_SHADER_INVOCATIONS) | STATISTIC(CLIPPING_PRIMITIVES) |
                       STATISTIC(FRAGMENT_SHADER_INVOCATIONS),
                   5),
    [LAYER_MESH_QUERY] = STATISTICS(STATISTIC(FRAGMENT_SHADER_INVOCATIONS), 1),
    [LAYER_COMPUTE_QUERY] = STATISTICS(STATISTIC(COMPUTE_SHADER_INVOCATIONS), 1),
};

static const char several_gpus[] = "the device is a group of several GPUs";
static const char unknown_structure[] =
    "the app lists its features after a structure that the layer cannot copy";

bool layer_counters_are_wanted(void)
{
    const struct cap_counter_settings *settings = &cap_process_settings()->counters;
    return !settings->list &&
           (settings->stats || settings->named[0] || (settings->mali && settings->isolated));
}

static struct layer_names extensions_of(const VkDeviceCreateInfo *info)
{
    return (struct layer_names){info->ppEnabledExtensionNames, info->enabledExtensionCount};
}

static const VkPhysicalDeviceFeatures2 *chained_features(const VkDeviceCreateInfo *info)
{
    return layer_find_struct(info->pNext, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2);
}

static VkPhysicalDeviceFeatures features_of(const VkDeviceCreateInfo *info)
{
    return chained_features(info)   ? chained_features(info)->features
           : info->pEnabledFeatures ? *info->pEnabledFeatures
                                    : (VkPhysicalDeviceFeatures){0};
}

/* A copy of a structure in the chain of `info`, in its place; or NULL. */
static void *make_writable(void **room, VkDeviceCreateInfo *info, const void *node)
{
    size_t size = layer_chain_size(info->pNext, node);
    *room = size ? malloc(size) : NULL;
    if (!*room)
        return NULL;
    void *copy = layer_copy_chain(info->pNext, node, *room);
    info->pNext = *room;
    return copy;
}

static const char *enable_statistics(struct layer_counter_request *request,
                                     VkDeviceCreateInfo *info)
{
    VkPhysicalDeviceFeatures *features = &request->features;
    *features = features_of(info);
    if (features->pipelineStatisticsQuery)
        return NULL;
    if (chained_features(info)) {
        VkPhysicalDeviceFeatures2 *copy =
            make_writable(&request->chains[LAYER_STATISTICS], info, chained_features(info));
        if (!copy)
            return unknown_structure;
        features = &copy->features;
    } else {
        info->pEnabledFeatures = features;
    }
    features->pipelineStatisticsQuery = VK_TRUE;
    return NULL;
}

static const char *enable_performance(struct layer_counter_request *request,
                                      VkDeviceCreateInfo *info)
{
    const VkStructureType type = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PERFORMANCE_QUERY_FEATURES_KHR;
    /* A command buffer can use only one pool, and the lock is the device's. */
    if (layer_names_have(extensions_of(info), LAYER_PERFORMANCE_EXTENSION))
        return "the app uses the extension itself";
    request->extensions = layer_names_copy(extensions_of(info), 1);
    if (!request->extensions)
        return "memory ran out";

    VkPhysicalDevicePerformanceQueryFeaturesKHR *features = &request->performance;
    const void *apps = layer_find_struct(info->pNext, type);
    if (apps) {
        features = make_writable(&request->chains[LAYER_PERFORMANCE], info, apps);
        if (!features)
            return unknown_structure;
    } else {
        features->sType = type;
        features->pNext = (void *)info->pNext;
        info->pNext = features;
    }
    features->performanceCounterQueryPools = VK_TRUE;
    request->extensions[info->enabledExtensionCount++] = LAYER_PERFORMANCE_EXTENSION;
    info->ppEnabledExtensionNames = request->extensions;
    return NULL;
}

static bool is_group(const VkDeviceCreateInfo *info)
{
    const VkDeviceGroupDeviceCreateInfo *group =
        layer_find_struct(info->pNext, VK_STRUCTURE_TYPE_DEVICE_GROUP_DEVICE_CREATE_INFO);
    return group && group->physicalDeviceCount > 1;
}

static bool is_asked_for(enum layer_source source)
{
    const struct cap_counter_settings *settings = &cap_process_settings()->counters;
    return settings->list || (source == LAYER_STATISTICS ? settings->stats : settings->named[0]);
}

static const char *find_obstacle(enum layer_source source, const struct layer_instance *instance,
                                 VkPhysicalDevice gpu, const VkDeviceCreateInfo *info)
{
    if (is_group(info))
        return several_gpus;
    if (layer_names_have(extensions_of(info), "VK_QCOM_tile_shading"))
        return "the app uses tile shading, which restricts queries";
    if (source == LAYER_PERFORMANCE)
        return layer_performance_is_offered(instance, gpu) ? NULL : "the driver does not offer it";
    VkPhysicalDeviceFeatures offered;
    LAYER_INSTANCE_PROC(instance, GetPhysicalDeviceFeatures)(gpu, &offered);
    return offered.pipelineStatisticsQuery ? NULL : "the driver has no pipeline statistics";
}

bool layer_counters_request(struct layer_counter_request *request,
                            const struct layer_instance *instance, VkPhysicalDevice gpu,
                            VkDeviceCreateInfo *info)
{
    bool adds = false;
    for (enum layer_source source = 0; source < LAYER_ISOLATION; source++) {
        if (!is_asked_for(source))
            continue;
        const char **problem = &request->problems[source];
        *problem = find_obstacle(source, instance, gpu, info);
        if (*problem || !layer_counters_are_wanted())
            continue;
        *problem = source == LAYER_STATISTICS ? enable_statistics(request, info)
                                              : enable_performance(request, info);
        adds |= !*problem;
    }
    return adds;
}

void layer_counter_request_refuse(struct layer_counter_request *request)
{
    for (size_t i = 0; i < CAP_COUNT(request->problems); i++)
        if (!request->problems[i])
            request->problems[i] = "the driver refused to create a device with these queries";
}

void layer_counter_request_finish(struct layer_counter_request *request)
{
    for (size_t i = 0; i < CAP_COUNT(request->chains); i++)
        free(request->chains[i]);
    free(request->extensions);
}

/* Returns the number of the set, if it is to be measured. */
static uint32_t declare(struct layer_device *device, struct layer_counters *counters,
                        enum layer_source source, const char *problem,
                        const struct layer_instance *instance, VkPhysicalDevice gpu)
{
    bool lists = cap_stream_settings(device->stream)->counters.list;
    struct cap_counter_set set = {
        .source = source == LAYER_STATISTICS ? CAP_STATISTICS_SOURCE : LAYER_PERFORMANCE_EXTENSION,
        .method = lists ? CAP_METHOD_OFFERED : CAP_METHOD_QUERY,
        .problem = problem,
    };
    if (!problem && source == LAYER_PERFORMANCE)
        return layer_performance_open(&counters->performance, device, instance, gpu, set);
    if (!problem) {
        set.count = CAP_STAT_COUNT;
        set.counters = cap_statistics;
    }
    uint32_t number = cap_stream_counter_set(device->stream, &set);
    return problem || lists ? 0 : number;
}

/* Vulkan lets a driver hang or lose the device if the host sets an event that it waits for. */
static bool heeds_host_events(const struct layer_instance *instance, VkPhysicalDevice gpu)
{
    enum { VENDOR_ARM = 0x13b5 };
    VkPhysicalDeviceProperties properties;
    LAYER_INSTANCE_PROC(instance, GetPhysicalDeviceProperties)(gpu, &properties);
    bool is_lavapipe = properties.vendorID == VK_VENDOR_ID_MESA &&
                       properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU;
    return properties.vendorID == VENDOR_ARM || is_lavapipe;
}

/* Returns the number of the sampler's set, if this device's passes are to be isolated. */
static uint32_t start_isolating(struct layer_device *device, const struct layer_instance *instance,
                                VkPhysicalDevice gpu, const VkDeviceCreateInfo *info)
{
    uint32_t number = cap_sampler_isolated_set(cap_stream_sampler(device->stream));
    if (!number)
        return 0;
    struct cap_counter_set refusal = {CAP_MALI_SOURCE, .method = CAP_METHOD_ISOLATED};
    if (is_group(info))
        refusal.problem = several_gpus;
    else if (!heeds_host_events(instance, gpu))
        refusal.problem = "the app has a device that is not Arm's, and isolation could hang it";
    else if (!layer_isolation_join(device))
        refusal.problem = "the thread that isolates passes could not be started";
    else
        return number;
    cap_stream_counter_set(device->stream, &refusal);
    return 0;
}

void layer_counters_open(struct layer_device *device, const struct layer_counter_request *request,
                         const struct layer_instance *instance, VkPhysicalDevice gpu,
                         const VkDeviceCreateInfo *info)
{
    if (!layer_counters_are_wanted() && !cap_stream_settings(device->stream)->counters.list)
        return;
    struct layer_counters *counters = device->counters =
        layer_object_new(device, sizeof(*counters));
    if (!counters)
        return;
    counters->app_inherits_queries = features_of(info).inheritedQueries;
    counters->has_mesh_shaders = layer_names_have(extensions_of(info), "VK_EXT_mesh_shader") ||
                                 layer_names_have(extensions_of(info), "VK_NV_mesh_shader");
    for (size_t kind = 0; kind < CAP_COUNT(statistics); kind++)
        layer_query_pools_init(&counters->statistics[kind], &statistics[kind]);
    layer_gates_init(&counters->gates);
    pthread_mutex_init(&counters->orphans.lock, NULL);

    uint32_t *sets = counters->sets;
    for (enum layer_source source = 0; source < LAYER_ISOLATION; source++)
        if (is_asked_for(source))
            sets[source] =
                declare(device, counters, source, request->problems[source], instance, gpu);
    sets[LAYER_ISOLATION] = start_isolating(device, instance, gpu, info);
    if (!sets[LAYER_STATISTICS] && !sets[LAYER_PERFORMANCE] && !sets[LAYER_ISOLATION])
        layer_counters_close(device);
}

void layer_counters_close(struct layer_device *device)
{
    struct layer_counters *counters = device->counters;
    if (!counters)
        return;
    if (counters->sets[LAYER_ISOLATION])
        layer_isolation_leave(device);
    layer_gates_finish(&counters->gates, device);
    layer_performance_close(&counters->performance, device);
    for (size_t kind = 0; kind < CAP_COUNT(statistics); kind++)
        layer_query_pools_finish(&counters->statistics[kind], device);
    pthread_mutex_destroy(&counters->orphans.lock);
    free(counters);
    device->counters = NULL;
}

struct layer_query_pools *layer_counter_pools(struct layer_counters *counters, uint32_t family,
                                              enum layer_query kind)
{
    return kind == LAYER_PERFORMANCE_QUERY ? &counters->performance.families[family]->pools
                                           : &counters->statistics[kind];
}
