/* The lives of descriptor set layouts, pools and sets. */
#include "layer/descriptors.h"

#include <stdlib.h>
#include <string.h>

/* A larger set costs too much to copy for each program, and its shaders read little of it. */
enum { MOST_FOLLOWED = 256, SIZE_CLASSES = 9 };

/* All that a reset needs, so that it does not touch thousands of cold sets. */
struct pooled_set {
    VkDescriptorSet handle;
    struct layer_descriptor_set *set;
    uint32_t size_class; /* it has room for 2^N descriptors */
};

struct layer_descriptor_pool {
    struct layer_object object;
    struct layer_device *device;
    CAP_ARRAY(struct pooled_set) sets;
    CAP_ARRAY(void *) spare[SIZE_CLASSES]; /* many apps allocate their sets anew for each draw */
};

static bool holds_images(VkDescriptorType type)
{
    return layer_follows_descriptors(type) && !layer_is_buffer_descriptor(type);
}

/* Whether descriptors can change after a command buffer that uses them is recorded. */
static bool changes_late(const VkDescriptorSetLayoutCreateInfo *info, uint32_t index)
{
    const VkDescriptorSetLayoutBindingFlagsCreateInfo *flags = layer_find_struct(
        info->pNext, VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_BINDING_FLAGS_CREATE_INFO);
    return flags && index < flags->bindingCount &&
           (flags->pBindingFlags[index] & (VK_DESCRIPTOR_BINDING_UPDATE_AFTER_BIND_BIT |
                                           VK_DESCRIPTOR_BINDING_UPDATE_UNUSED_WHILE_PENDING_BIT));
}

static int compare_descriptors(const void *left, const void *right)
{
    const struct layer_descriptor *a = left, *b = right;
    if (a->binding != b->binding)
        return a->binding < b->binding ? -1 : 1;
    return (a->element > b->element) - (a->element < b->element);
}

static size_t set_size(uint64_t count)
{
    return sizeof(struct layer_descriptor_set) + (size_t)count * sizeof(struct layer_descriptor);
}

/* A layout with nothing that we follow is not tracked, and nor are its sets. */
static void track_layout(struct layer_device *device, VkDescriptorSetLayout handle,
                         const VkDescriptorSetLayoutCreateInfo *info)
{
    uint64_t count = 0;
    bool is_bindless = false;
    for (uint32_t i = 0; i < info->bindingCount; i++) {
        const VkDescriptorSetLayoutBinding *binding = &info->pBindings[i];
        count += layer_follows_descriptors(binding->descriptorType) ? binding->descriptorCount : 0;
        is_bindless |= count > MOST_FOLLOWED ||
                       (holds_images(binding->descriptorType) && changes_late(info, i));
    }
    struct layer_descriptor_set *layout =
        count ? layer_object_new(device, set_size(is_bindless ? 0 : count)) : NULL;
    if (!layout)
        return;
    layout->is_bindless = is_bindless;
    for (uint32_t i = 0; i < info->bindingCount && !is_bindless; i++) {
        const VkDescriptorSetLayoutBinding *binding = &info->pBindings[i];
        for (uint32_t element = 0; layer_follows_descriptors(binding->descriptorType) &&
                                   element < binding->descriptorCount;
             element++)
            layout->descriptors[layout->count++] =
                (struct layer_descriptor){.binding = binding->binding, .element = element};
    }
    qsort(layout->descriptors, layout->count, sizeof(layout->descriptors[0]), compare_descriptors);
    layer_track(device, LAYER_SET_LAYOUT, LAYER_KEY(handle), layout);
}

VKAPI_ATTR VkResult VKAPI_CALL layer_CreateDescriptorSetLayout(
    VkDevice handle, const VkDescriptorSetLayoutCreateInfo *info,
    const VkAllocationCallbacks *allocator, VkDescriptorSetLayout *layout)
{
    struct layer_device *device = layer_device_of(handle);
    VkResult result = device->next.CreateDescriptorSetLayout(handle, info, allocator, layout);
    if (result == VK_SUCCESS)
        track_layout(device, *layout, info);
    return result;
}

LAYER_DESTROY_HOOK(DestroyDescriptorSetLayout, VkDescriptorSetLayout, LAYER_SET_LAYOUT)

static uint32_t size_class(uint32_t count)
{
    _Static_assert(1 << (SIZE_CLASSES - 1) == MOST_FOLLOWED, "");
    return count > 1 ? 32 - __builtin_clz(count - 1) : 0;
}

/* Holds the lock of `map` instead of that of `*locked`. Either may be NULL. */
static void change_lock(struct cap_map **locked, struct cap_map *map)
{
    if (*locked == map)
        return;
    if (*locked)
        cap_map_unlock(*locked);
    if ((*locked = map))
        cap_map_lock(map);
}

static void retire_set(struct layer_descriptor_pool *pool, struct pooled_set pooled,
                       struct cap_map **locked)
{
    change_lock(locked, layer_sets_near(pool->device, pooled.handle));
    /* A handle that a driver gave out twice is in the map twice. */
    while (!cap_map_remove_locked(*locked, LAYER_KEY(pooled.handle)))
        ;
    void **spare = CAP_PUSH(&pool->spare[pooled.size_class]);
    if (spare)
        *spare = pooled.set;
    else
        free(pooled.set);
}

static void empty_pool(struct layer_descriptor_pool *pool)
{
    for (uint32_t i = 0; i < pool->sets.count; i++) {
        VkDescriptorSet handle = pool->sets.items[i].handle;
        cap_map_prefetch(layer_sets_near(pool->device, handle), LAYER_KEY(handle));
    }
    struct cap_map *locked = NULL;
    while (pool->sets.count)
        retire_set(pool, pool->sets.items[--pool->sets.count], &locked);
    change_lock(&locked, NULL);
}

static void finish_pool(struct layer_object *object)
{
    struct layer_descriptor_pool *pool = (struct layer_descriptor_pool *)object;
    empty_pool(pool);
    free(pool->sets.items);
    for (size_t i = 0; i < SIZE_CLASSES; i++) {
        while (pool->spare[i].count)
            free(pool->spare[i].items[--pool->spare[i].count]);
        free(pool->spare[i].items);
    }
}

VKAPI_ATTR VkResult VKAPI_CALL layer_CreateDescriptorPool(VkDevice handle,
                                                          const VkDescriptorPoolCreateInfo *info,
                                                          const VkAllocationCallbacks *allocator,
                                                          VkDescriptorPool *pool_handle)
{
    struct layer_device *device = layer_device_of(handle);
    VkResult result = device->next.CreateDescriptorPool(handle, info, allocator, pool_handle);
    struct layer_descriptor_pool *pool =
        result == VK_SUCCESS ? layer_object_new(device, sizeof(*pool)) : NULL;
    if (pool) {
        pool->object.finish = finish_pool;
        pool->device = device;
        layer_track(device, LAYER_DESCRIPTOR_POOL, LAYER_KEY(*pool_handle), pool);
    }
    return result;
}

LAYER_DESTROY_HOOK(DestroyDescriptorPool, VkDescriptorPool, LAYER_DESCRIPTOR_POOL)

VKAPI_ATTR VkResult VKAPI_CALL layer_ResetDescriptorPool(VkDevice handle,
                                                         VkDescriptorPool pool_handle,
                                                         VkDescriptorPoolResetFlags flags)
{
    struct layer_device *device = layer_device_of(handle);
    struct layer_descriptor_pool *pool = LAYER_FIND(device, LAYER_DESCRIPTOR_POOL, pool_handle);
    if (pool)
        empty_pool(pool);
    return device->next.ResetDescriptorPool(handle, pool_handle, flags);
}

static void track_set(struct layer_device *device, struct layer_descriptor_pool *pool,
                      VkDescriptorSet handle, const struct layer_descriptor_set *layout)
{
    uint32_t class = size_class(layout->count);
    struct layer_descriptor_set *set = pool->spare[class].count
                                           ? pool->spare[class].items[--pool->spare[class].count]
                                           : malloc(set_size(1U << class));
    if (set) {
        memcpy(set, layout, set_size(layout->count));
        set->place = pool->sets.count;
    }
    if (!set || !CAP_RESERVE(&pool->sets, 1) ||
        cap_map_add(layer_sets_near(device, handle), LAYER_KEY(handle), set) != CAP_MAP_ADDED) {
        free(set);
        cap_stream_gap(device->stream, "a descriptor set could not be followed");
        return;
    }
    pool->sets.items[pool->sets.count++] = (struct pooled_set){handle, set, class};
}

VKAPI_ATTR VkResult VKAPI_CALL layer_AllocateDescriptorSets(VkDevice handle,
                                                            const VkDescriptorSetAllocateInfo *info,
                                                            VkDescriptorSet *sets)
{
    struct layer_device *device = layer_device_of(handle);
    VkResult result = device->next.AllocateDescriptorSets(handle, info, sets);
    struct layer_descriptor_pool *pool =
        LAYER_FIND(device, LAYER_DESCRIPTOR_POOL, info->descriptorPool);
    for (uint32_t i = 0; result == VK_SUCCESS && pool && i < info->descriptorSetCount; i++) {
        const struct layer_descriptor_set *layout =
            LAYER_FIND(device, LAYER_SET_LAYOUT, info->pSetLayouts[i]);
        if (layout)
            track_set(device, pool, sets[i], layout);
    }
    return result;
}

VKAPI_ATTR VkResult VKAPI_CALL layer_FreeDescriptorSets(VkDevice handle,
                                                        VkDescriptorPool pool_handle,
                                                        uint32_t count, const VkDescriptorSet *sets)
{
    struct layer_device *device = layer_device_of(handle);
    struct layer_descriptor_pool *pool = LAYER_FIND(device, LAYER_DESCRIPTOR_POOL, pool_handle);
    struct cap_map *locked = NULL;
    for (uint32_t i = 0; pool && i < count; i++) {
        const struct layer_descriptor_set *set = layer_set_of(device, sets[i]);
        uint32_t place = set ? set->place : UINT32_MAX;
        if (place >= pool->sets.count || pool->sets.items[place].set != set)
            continue;
        struct pooled_set freed = pool->sets.items[place];
        pool->sets.items[place] = pool->sets.items[--pool->sets.count];
        pool->sets.items[place].set->place = place;
        retire_set(pool, freed, &locked);
    }
    change_lock(&locked, NULL);
    return device->next.FreeDescriptorSets(handle, pool_handle, count, sets);
}
