/* The lives of descriptor pools and sets. Many apps allocate sets anew for each draw, and drivers
 * give out the same handles again. So a set that is freed is only *parked*: it stays in its map,
 * and takes no lock to come back. Whoever else is given its handle *displaces* it from the map. */
#include "layer/descriptors.h"

#include <stdlib.h>

enum { FEW_PARKED = 64, MOST_TAKEN = 64 };

struct pooled_set {
    uint64_t key;
    struct layer_descriptor_set *set;
};

struct layer_descriptor_pool {
    struct layer_object object;
    struct layer_device *device;
    CAP_ARRAY(struct pooled_set) sets;
    uint32_t allocated; /* the first of `sets`; the rest are parked */
    struct layer_descriptor_set *spare[LAYER_SET_SIZES]; /* lists of sets that are in no map */
};

static uint32_t size_class(uint32_t count)
{
    return count > 1 ? 32 - __builtin_clz(count - 1) : 0;
}

static void add_spare(struct layer_descriptor_set **list, struct layer_descriptor_set *set)
{
    set->next_spare = *list;
    *list = set;
}

static struct layer_descriptor_set *take_spare(struct layer_descriptor_set **list)
{
    struct layer_descriptor_set *set = *list;
    if (set)
        *list = set->next_spare;
    return set;
}

void layer_free_spare_sets(struct layer_objects *objects)
{
    for (size_t size = 0; size < LAYER_SET_SIZES; size++)
        while (objects->spare_sets[size])
            free(take_spare(&objects->spare_sets[size]));
}

/* NULL if memory ran out. */
static struct layer_descriptor_set *unused_set(struct layer_descriptor_pool *pool, uint32_t count)
{
    struct layer_objects *objects = &pool->device->objects;
    uint32_t size = size_class(count), room = 1U << size;
    if (!pool->spare[size]) {
        /* A large pool should seldom take the lock, and a small one should not hoard. */
        uint32_t wanted = CAP_MIN(pool->sets.count + 1, MOST_TAKEN);
        pthread_mutex_lock(&objects->lock);
        for (; wanted && objects->spare_sets[size]; wanted--)
            add_spare(&pool->spare[size], take_spare(&objects->spare_sets[size]));
        pthread_mutex_unlock(&objects->lock);
    }
    struct layer_descriptor_set *set = take_spare(&pool->spare[size]);
    if (!set && (set = calloc(1, sizeof(*set) + room * sizeof(set->descriptors[0]))))
        set->room = (uint16_t)room;
    return set;
}

static void drop_parked(struct layer_descriptor_pool *pool)
{
    while (pool->sets.count > pool->allocated) {
        struct pooled_set parked = pool->sets.items[--pool->sets.count];
        struct cap_map *map = layer_sets_near(pool->device, parked.key);
        cap_map_lock(map);
        if (!parked.set->is_displaced)
            cap_map_remove_locked(map, parked.key);
        cap_map_unlock(map);
        add_spare(&pool->spare[size_class(parked.set->room)], parked.set);
    }
}

static void finish_pool(struct layer_object *object)
{
    struct layer_descriptor_pool *pool = (struct layer_descriptor_pool *)object;
    pool->allocated = 0;
    drop_parked(pool);
    free(pool->sets.items);
    struct layer_objects *objects = &pool->device->objects;
    pthread_mutex_lock(&objects->lock);
    for (size_t size = 0; size < LAYER_SET_SIZES; size++)
        while (pool->spare[size])
            add_spare(&objects->spare_sets[size], take_spare(&pool->spare[size]));
    pthread_mutex_unlock(&objects->lock);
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
    if (pool) {
        drop_parked(pool); /* those that have not come back since the last reset */
        pool->allocated = 0;
    }
    return device->next.ResetDescriptorPool(handle, pool_handle, flags);
}

static void move_set(struct layer_descriptor_pool *pool, uint32_t from, uint32_t to)
{
    struct pooled_set *sets = pool->sets.items, moved = sets[from];
    sets[from] = sets[to];
    sets[from].set->place = from;
    sets[to] = moved;
    moved.set->place = to;
}

/* With the map's lock, which keeps another pool from dropping the set. */
static void displace(struct cap_map *map, uint64_t key)
{
    struct layer_descriptor_set *set = cap_map_remove_locked(map, key);
    if (set)
        set->is_displaced = true;
}

/* Likewise. NULL if memory ran out. */
static struct layer_descriptor_set *add_parked(struct layer_descriptor_pool *pool,
                                               struct cap_map *map, uint64_t key, uint32_t room)
{
    struct layer_descriptor_set *set = CAP_RESERVE(&pool->sets, 1) ? unused_set(pool, room) : NULL;
    if (!set)
        return NULL;
    if (cap_map_add_locked(map, key, set) != CAP_MAP_ADDED) {
        add_spare(&pool->spare[size_class(room)], set);
        return NULL;
    }
    set->pool = pool;
    set->place = pool->sets.count;
    atomic_store_explicit(&set->is_displaced, false, memory_order_relaxed);
    pool->sets.items[pool->sets.count++] = (struct pooled_set){key, set};
    return set;
}

/* The pool's first parked set, once that has this key and enough room. NULL if memory ran out. */
static struct layer_descriptor_set *next_parked(struct layer_descriptor_pool *pool, uint64_t key,
                                                uint32_t room)
{
    if (pool->allocated < pool->sets.count && pool->sets.items[pool->allocated].key == key) {
        struct layer_descriptor_set *set = pool->sets.items[pool->allocated].set;
        if (!set->is_displaced && set->room >= room)
            return set;
    }
    struct cap_map *map = layer_sets_near(pool->device, key);
    cap_map_lock(map);
    struct layer_descriptor_set *set = cap_map_get(map, key);
    if (!set || set->pool != pool || set->place < pool->allocated || set->room < room) {
        displace(map, key);
        set = add_parked(pool, map, key, room);
    }
    cap_map_unlock(map);
    if (set)
        move_set(pool, set->place, pool->allocated);
    return set;
}

static void track_set(struct layer_descriptor_pool *pool, uint64_t key,
                      const struct layer_set_layout *layout)
{
    struct layer_descriptor_set *set = next_parked(pool, key, layout->count);
    if (!set) {
        cap_stream_gap(pool->device->stream, "a descriptor set could not be followed");
        return;
    }
    pool->allocated++;
    set->image_hash = set->buffer_hash = 0;
    set->count = (uint16_t)layout->count;
    set->is_bindless = layout->is_bindless;
    set->has_late_buffers = layout->has_late_buffers;
    for (uint32_t i = 0; i < layout->count; i++)
        set->descriptors[i] = layout->descriptors[i];

    /* Thousands of sets do not stay in the cache from frame to frame. */
    if (pool->allocated < pool->sets.count) {
        struct pooled_set next = pool->sets.items[pool->allocated];
        cap_map_prefetch(layer_sets_near(pool->device, next.key), next.key);
        __builtin_prefetch(next.set, 1);
    }
}

/* A set that we do not follow must not pass for a parked one. */
static void ignore_set(struct layer_device *device, uint64_t key)
{
    struct cap_map *map = layer_sets_near(device, key);
    if (!cap_map_get(map, key))
        return;
    cap_map_lock(map);
    displace(map, key);
    cap_map_unlock(map);
}

VKAPI_ATTR VkResult VKAPI_CALL layer_AllocateDescriptorSets(VkDevice handle,
                                                            const VkDescriptorSetAllocateInfo *info,
                                                            VkDescriptorSet *sets)
{
    struct layer_device *device = layer_device_of(handle);
    VkResult result = device->next.AllocateDescriptorSets(handle, info, sets);
    struct layer_descriptor_pool *pool =
        LAYER_FIND(device, LAYER_DESCRIPTOR_POOL, info->descriptorPool);
    for (uint32_t i = 0; result == VK_SUCCESS && i < info->descriptorSetCount; i++) {
        const struct layer_set_layout *layout =
            LAYER_FIND(device, LAYER_SET_LAYOUT, info->pSetLayouts[i]);
        if (pool && layout)
            track_set(pool, LAYER_KEY(sets[i]), layout);
        else
            ignore_set(device, LAYER_KEY(sets[i]));
    }
    return result;
}

VKAPI_ATTR VkResult VKAPI_CALL layer_FreeDescriptorSets(VkDevice handle,
                                                        VkDescriptorPool pool_handle,
                                                        uint32_t count, const VkDescriptorSet *sets)
{
    struct layer_device *device = layer_device_of(handle);
    struct layer_descriptor_pool *pool = LAYER_FIND(device, LAYER_DESCRIPTOR_POOL, pool_handle);
    if (pool && pool->sets.count - pool->allocated > pool->allocated + FEW_PARKED)
        drop_parked(pool);
    for (uint32_t i = 0; pool && i < count; i++) {
        const struct layer_descriptor_set *set = layer_set_of(device, sets[i]);
        if (set && set->pool == pool && set->place < pool->allocated)
            move_set(pool, set->place, --pool->allocated);
    }
    return device->next.FreeDescriptorSets(handle, pool_handle, count, sets);
}
