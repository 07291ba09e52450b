#include "layer/counters/performance.h"

#include "layer/extensions.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { CHUNK_QUERIES = 4 };

struct family_offer {
    uint32_t count;
    VkPerformanceCounterKHR *counters;
    VkPerformanceCounterDescriptionKHR *descriptions;
};

/* What the driver offers, and what is wrong with the user's choice from it. */
struct offer {
    const struct layer_instance *instance;
    VkPhysicalDevice gpu;
    struct family_offer families[LAYER_MAX_FAMILIES];
    struct cap_counter all[CAP_MAX_OFFERED_COUNTERS]; /* each name once */
    uint32_t count;
    char problem[CAP_COUNTER_TEXT_SIZE];
};

bool layer_performance_is_offered(const struct layer_instance *instance, VkPhysicalDevice gpu)
{
    if (!instance->has_properties2 ||
        !layer_offers_extension(instance, gpu, LAYER_PERFORMANCE_EXTENSION))
        return false;
    VkPhysicalDevicePerformanceQueryFeaturesKHR performance = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PERFORMANCE_QUERY_FEATURES_KHR};
    VkPhysicalDeviceFeatures2 features = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2,
                                          .pNext = &performance};
    PFN_vkGetPhysicalDeviceFeatures2 get =
        instance->api_version >= VK_API_VERSION_1_1
            ? LAYER_INSTANCE_PROC(instance, GetPhysicalDeviceFeatures2)
            : LAYER_INSTANCE_PROC(instance, GetPhysicalDeviceFeatures2KHR);
    if (get)
        get(gpu, &features);
    return performance.performanceCounterQueryPools;
}

static enum cap_unit unit_of(VkPerformanceCounterUnitKHR unit)
{
    switch (unit) {
    case VK_PERFORMANCE_COUNTER_UNIT_GENERIC_KHR:
        return CAP_UNIT_ITEMS;
    case VK_PERFORMANCE_COUNTER_UNIT_PERCENTAGE_KHR:
        return CAP_UNIT_PERCENT;
    case VK_PERFORMANCE_COUNTER_UNIT_NANOSECONDS_KHR:
        return CAP_UNIT_NANOSECONDS;
    case VK_PERFORMANCE_COUNTER_UNIT_BYTES_KHR:
        return CAP_UNIT_BYTES;
    case VK_PERFORMANCE_COUNTER_UNIT_BYTES_PER_SECOND_KHR:
        return CAP_UNIT_BYTES_PER_SECOND;
    case VK_PERFORMANCE_COUNTER_UNIT_HERTZ_KHR:
        return CAP_UNIT_HERTZ;
    case VK_PERFORMANCE_COUNTER_UNIT_CYCLES_KHR:
        return CAP_UNIT_CYCLES;
    default:
        return CAP_UNIT_LEVEL;
    }
}

static bool list_family(struct offer *offer, uint32_t index)
{
    PFN_vkEnumeratePhysicalDeviceQueueFamilyPerformanceQueryCountersKHR list = LAYER_INSTANCE_PROC(
        offer->instance, EnumeratePhysicalDeviceQueueFamilyPerformanceQueryCountersKHR);
    struct family_offer *family = &offer->families[index];
    uint32_t count = 0;
    if (!list || list(offer->gpu, index, &count, NULL, NULL) != VK_SUCCESS || count == 0)
        return false;
    family->counters = calloc(count, sizeof(*family->counters));
    family->descriptions = calloc(count, sizeof(*family->descriptions));
    if (!family->counters || !family->descriptions)
        return false;
    for (uint32_t i = 0; i < count; i++) {
        family->counters[i].sType = VK_STRUCTURE_TYPE_PERFORMANCE_COUNTER_KHR;
        family->descriptions[i].sType = VK_STRUCTURE_TYPE_PERFORMANCE_COUNTER_DESCRIPTION_KHR;
    }
    if (list(offer->gpu, index, &count, family->counters, family->descriptions) >= VK_SUCCESS)
        family->count = count;
    return family->count > 0;
}

/* Such a query must be its command buffer's first and last command. */
static bool spans_command_buffer(const VkPerformanceCounterKHR *counter)
{
    return counter->scope == VK_PERFORMANCE_COUNTER_SCOPE_COMMAND_BUFFER_KHR;
}

static void merge_family(struct offer *offer, const struct family_offer *family, bool only_usable)
{
    for (uint32_t i = 0; i < family->count && offer->count < CAP_MAX_OFFERED_COUNTERS; i++) {
        const VkPerformanceCounterDescriptionKHR *text = &family->descriptions[i];
        bool skipped = only_usable && spans_command_buffer(&family->counters[i]);
        for (uint32_t known = 0; known < offer->count && !skipped; known++)
            skipped = strcmp(offer->all[known].name, text->name) == 0;
        const struct cap_counter counter = {text->name, text->description,
                                            unit_of(family->counters[i].unit)};
        if (!skipped)
            offer->all[offer->count++] = counter;
    }
}

/* A layer cannot run the app's work again, as further passes would need. */
static bool fits_one_pass(const struct offer *offer, VkQueryPoolPerformanceCreateInfoKHR info)
{
    uint32_t passes = 0;
    LAYER_INSTANCE_PROC(offer->instance, GetPhysicalDeviceQueueFamilyPerformanceQueryPassesKHR)
    (offer->gpu, &info, &passes);
    return passes == 1;
}

static bool add_counter(struct offer *offer, struct layer_performance_family *family,
                        const char *name, uint32_t place)
{
    const struct family_offer *offered = &offer->families[family->info.queueFamilyIndex];
    uint32_t index = 0, count = family->info.counterIndexCount;
    while (index < offered->count && strcmp(offered->descriptions[index].name, name) != 0)
        index++;
    if (index == offered->count)
        return false;
    if (spans_command_buffer(&offered->counters[index])) {
        cap_add_counter_problem(offer->problem, name, "counts only whole command buffers");
        return false;
    }
    family->indexes[count] = index;
    family->places[count] = (uint8_t)place;
    family->storage[count] = offered->counters[index].storage;
    family->info.counterIndexCount++;
    if (fits_one_pass(offer, family->info))
        return true;
    family->info.counterIndexCount--;
    cap_add_counter_problem(offer->problem, name,
                            count ? "does not fit in one run with the counters before it"
                                  : "needs the work to run several times");
    return false;
}

static struct layer_performance_family *new_family(struct layer_device *device, uint32_t index)
{
    struct layer_performance_family *family = layer_object_new(device, sizeof(*family));
    if (!family)
        return NULL;
    family->info = (VkQueryPoolPerformanceCreateInfoKHR){
        .sType = VK_STRUCTURE_TYPE_QUERY_POOL_PERFORMANCE_CREATE_INFO_KHR,
        .queueFamilyIndex = index,
        .pCounterIndices = family->indexes,
    };
    const struct layer_query_kind kind = {VK_QUERY_TYPE_PERFORMANCE_QUERY_KHR,
                                          .chain = &family->info, .chunk = CHUNK_QUERIES,
                                          .max_pools = 1};
    layer_query_pools_init(&family->pools, &kind);
    return family;
}

static void drop_family(struct layer_performance_family **family, struct layer_device *device)
{
    if (*family)
        layer_query_pools_finish(&(*family)->pools, device);
    free(*family);
    *family = NULL;
}

static void choose(struct layer_performance *performance, struct layer_device *device,
                   struct offer *offer, struct cap_counter measured[CAP_MAX_COUNTERS])
{
    struct layer_performance_family **families = performance->families;
    for (uint32_t f = 0; f < LAYER_MAX_FAMILIES; f++)
        if (offer->families[f].count && device->families[f].app_queues)
            families[f] = new_family(device, f);

    uint32_t chosen[CAP_MAX_COUNTERS];
    uint32_t count = cap_choose_counters(cap_stream_settings(device->stream), offer->all,
                                         offer->count, chosen, offer->problem);
    for (uint32_t i = 0; i < count; i++) {
        const struct cap_counter *counter = &offer->all[chosen[i]];
        bool added = false;
        for (uint32_t f = 0; f < LAYER_MAX_FAMILIES; f++)
            added |=
                families[f] && add_counter(offer, families[f], counter->name, performance->count);
        if (added)
            measured[performance->count++] = *counter;
    }
    for (uint32_t f = 0; f < LAYER_MAX_FAMILIES; f++)
        if (families[f] && families[f]->info.counterIndexCount == 0)
            drop_family(&families[f], device);
}

/* The lock must be held from before any command buffer begins until none is left. */
static bool take_lock(const struct layer_device *device)
{
    const VkAcquireProfilingLockInfoKHR without_waiting = {
        .sType = VK_STRUCTURE_TYPE_ACQUIRE_PROFILING_LOCK_INFO_KHR};
    return device->next.AcquireProfilingLockKHR &&
           device->next.AcquireProfilingLockKHR(device->handle, &without_waiting) == VK_SUCCESS;
}

uint32_t layer_performance_open(struct layer_performance *performance, struct layer_device *device,
                                const struct layer_instance *instance, VkPhysicalDevice gpu,
                                struct cap_counter_set set)
{
    bool lists = set.method == CAP_METHOD_OFFERED;
    struct offer *offer = layer_object_new(device, sizeof(*offer));
    if (!offer)
        return 0;
    offer->instance = instance;
    offer->gpu = gpu;
    for (uint32_t f = 0; f < LAYER_MAX_FAMILIES; f++)
        if (device->families[f].runs_queries && (lists || device->families[f].app_queues) &&
            list_family(offer, f))
            merge_family(offer, &offer->families[f], lists);

    struct cap_counter measured[CAP_MAX_COUNTERS];
    if (!lists)
        choose(performance, device, offer, measured);
    set.counters = lists ? offer->all : measured;
    set.count = lists ? offer->count : performance->count;
    set.problem = offer->problem[0] ? offer->problem : NULL;
    performance->has_lock = performance->count && take_lock(device);
    if (performance->count && !performance->has_lock) {
        set.count = 0;
        set.problem = "the driver refused the profiling lock; another profiler may hold it";
    }
    uint32_t number = cap_stream_counter_set(device->stream, &set);

    for (uint32_t f = 0; f < LAYER_MAX_FAMILIES; f++) {
        free(offer->families[f].counters);
        free(offer->families[f].descriptions);
    }
    free(offer);
    return performance->has_lock ? number : 0;
}

void layer_performance_close(struct layer_performance *performance, struct layer_device *device)
{
    for (uint32_t f = 0; f < LAYER_MAX_FAMILIES; f++)
        drop_family(&performance->families[f], device);
    if (performance->has_lock)
        device->next.ReleaseProfilingLockKHR(device->handle);
}

static double value_of(VkPerformanceCounterResultKHR result, VkPerformanceCounterStorageKHR storage)
{
    switch (storage) {
    case VK_PERFORMANCE_COUNTER_STORAGE_INT32_KHR:
        return result.int32;
    case VK_PERFORMANCE_COUNTER_STORAGE_INT64_KHR:
        return (double)result.int64;
    case VK_PERFORMANCE_COUNTER_STORAGE_UINT32_KHR:
        return result.uint32;
    case VK_PERFORMANCE_COUNTER_STORAGE_UINT64_KHR:
        return (double)result.uint64;
    case VK_PERFORMANCE_COUNTER_STORAGE_FLOAT32_KHR:
        return result.float32;
    case VK_PERFORMANCE_COUNTER_STORAGE_FLOAT64_KHR:
        return result.float64;
    default:
        return NAN;
    }
}

enum cap_uncounted layer_performance_read(const struct layer_performance *performance,
                                          const struct layer_device *device, uint32_t family,
                                          uint32_t query, uint32_t resets, double *values)
{
    const struct layer_performance_family *ours = performance->families[family];
    _Alignas(8) VkPerformanceCounterResultKHR results[CAP_MAX_COUNTERS];
    size_t size = ours->info.counterIndexCount * sizeof(*results);
    VkResult result = device->next.GetQueryPoolResults(
        device->handle, layer_pool_of(&ours->pools, query), query, 1, size, results, size, 0);
    if (ours->resets[query] != resets)
        return CAP_UNCOUNTED_OVERWRITTEN;
    if (result != VK_SUCCESS)
        return CAP_UNCOUNTED_FAILED;
    for (uint32_t i = 0; i < performance->count; i++)
        values[i] = NAN;
    for (uint32_t i = 0; i < ours->info.counterIndexCount; i++)
        values[ours->places[i]] = value_of(results[i], ours->storage[i]);
    return CAP_COUNTED;
}
