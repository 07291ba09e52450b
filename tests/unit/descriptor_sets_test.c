/* The layer's pools of descriptor sets, over a driver that moves handles between pools. */
#include "layer/descriptors.h"
#include "tests/support/test.h"

#include <string.h>

/* NOLINTBEGIN(misc-unused-parameters, readability-non-const-parameter): signatures are given */

enum { POOLS = 3, MOST_SETS = 8, HANDLES = POOLS * MOST_SETS, STEPS = 20000, LAYOUTS = 3 };

struct cap_map layer_devices = CAP_MAP_INIT;

/* A layout's handle is its index. The layer has nothing to follow in the first. */
static const uint32_t layout_sizes[LAYOUTS] = {0, 1, 4};

static struct layer_device device;
static void *dispatchable = &device;
#define DEVICE ((VkDevice)&dispatchable)

static pthread_mutex_t driver_lock = PTHREAD_MUTEX_INITIALIZER;
static bool taken[HANDLES], repeats_handles;
static uint64_t handles_made;

static struct pool {
    VkDescriptorPool handle;
    uint64_t random;
    uint32_t count;
    struct live_set {
        uint64_t key, mark;
        uint32_t layout;
    } sets[MOST_SETS];
} pools[POOLS];

static uint32_t random_below(struct pool *pool, uint32_t limit)
{
    pool->random = cap_hash_mix(pool->random, 1);
    return (uint32_t)(pool->random >> 32) % limit;
}

static VKAPI_ATTR VkResult VKAPI_CALL create_pool(VkDevice handle,
                                                  const VkDescriptorPoolCreateInfo *info,
                                                  const VkAllocationCallbacks *allocator,
                                                  VkDescriptorPool *pool)
{
    return VK_SUCCESS;
}

static VKAPI_ATTR void VKAPI_CALL destroy_pool(VkDevice handle, VkDescriptorPool pool,
                                               const VkAllocationCallbacks *allocator)
{
}

static VKAPI_ATTR VkResult VKAPI_CALL reset_pool(VkDevice handle, VkDescriptorPool pool,
                                                 VkDescriptorPoolResetFlags flags)
{
    return VK_SUCCESS;
}

static VKAPI_ATTR VkResult VKAPI_CALL free_sets(VkDevice handle, VkDescriptorPool pool,
                                                uint32_t count, const VkDescriptorSet *sets)
{
    return VK_SUCCESS;
}

/* The lowest handle that is free, as from a heap that all pools share; or always a new one. */
static VKAPI_ATTR VkResult VKAPI_CALL allocate_sets(VkDevice handle,
                                                    const VkDescriptorSetAllocateInfo *info,
                                                    VkDescriptorSet *sets)
{
    pthread_mutex_lock(&driver_lock);
    uint64_t index = 0;
    while (taken[index])
        index++;
    taken[index] = true;
    uint64_t key = HANDLES * (repeats_handles ? 1 : ++handles_made) + index;
    memcpy(sets, &key, sizeof(key));
    pthread_mutex_unlock(&driver_lock);
    return VK_SUCCESS;
}

static void give_back(struct pool *pool, uint32_t index)
{
    pthread_mutex_lock(&driver_lock);
    taken[pool->sets[index].key % HANDLES] = false;
    pthread_mutex_unlock(&driver_lock);
    pool->sets[index] = pool->sets[--pool->count];
}

static void allocate(struct pool *pool)
{
    struct live_set *live = &pool->sets[pool->count++];
    live->layout = random_below(pool, LAYOUTS);
    const uint64_t layout = live->layout;
    const VkDescriptorSetAllocateInfo info = {.descriptorPool = pool->handle,
                                              .descriptorSetCount = 1,
                                              .pSetLayouts = (const void *)&layout};
    VkDescriptorSet handle;
    layer_AllocateDescriptorSets(DEVICE, &info, &handle);
    live->key = LAYER_KEY(handle);
    struct layer_descriptor_set *set = layer_set_of(&device, handle);
    require(!set || set->image_hash == 0);
    live->mark = pool->random | 1;
    for (uint32_t i = 0; set && i < set->count; i++) {
        require(set->descriptors[i].access.image == 0);
        set->image_hash = set->descriptors[i].access.image = live->mark;
    }
}

static void take_step(struct pool *pool, bool only_frees)
{
    uint32_t choice = random_below(pool, only_frees ? 18 : 20);
    if (choice < 12 && pool->count < MOST_SETS) {
        allocate(pool);
    } else if (choice < 18 && pool->count) {
        uint32_t index = random_below(pool, pool->count);
        layer_FreeDescriptorSets(DEVICE, pool->handle, 1, (const void *)&pool->sets[index].key);
        give_back(pool, index);
    } else if (choice >= 18) {
        if (choice == 18) {
            layer_ResetDescriptorPool(DEVICE, pool->handle, 0);
        } else {
            layer_DestroyDescriptorPool(DEVICE, pool->handle, NULL);
            layer_CreateDescriptorPool(DEVICE, NULL, NULL, &pool->handle);
        }
        while (pool->count)
            give_back(pool, 0);
    }
    for (const struct live_set *live = pool->sets; live < pool->sets + pool->count; live++) {
        const struct layer_descriptor_set *set = layer_set_with_key(&device, live->key);
        require((set ? set->count : 0) == layout_sizes[live->layout]);
        require(!set || set->image_hash == live->mark);
    }
}

static int set_up(void **state)
{
    device = (struct layer_device){.next = {.CreateDescriptorPool = create_pool,
                                            .DestroyDescriptorPool = destroy_pool,
                                            .ResetDescriptorPool = reset_pool,
                                            .AllocateDescriptorSets = allocate_sets,
                                            .FreeDescriptorSets = free_sets}};
    layer_objects_init(&device.objects);
    cap_map_add(&layer_devices, layer_dispatch_key(DEVICE), &device);
    for (uint32_t i = 1; i < LAYOUTS; i++) {
        struct layer_set_layout *layout = layer_object_new(
            &device, sizeof(*layout) + layout_sizes[i] * sizeof(layout->descriptors[0]));
        layout->count = layout_sizes[i];
        layer_track(&device, LAYER_SET_LAYOUT, i, layout);
    }
    for (uint32_t i = 0; i < POOLS; i++) {
        pools[i] = (struct pool){.handle = (VkDescriptorPool)&pools[i], .random = i};
        layer_CreateDescriptorPool(DEVICE, NULL, NULL, &pools[i].handle);
    }
    memset(taken, 0, sizeof(taken));
    repeats_handles = true;
    return 0;
}

static int tear_down(void **state)
{
    layer_objects_finish(&device.objects);
    cap_map_remove(&layer_devices, layer_dispatch_key(DEVICE));
    return 0;
}

static void a_handle_finds_only_the_set_that_has_it_now(void **state)
{
    for (uint32_t step = 0; step < POOLS * STEPS; step++)
        take_step(&pools[step / 5 % POOLS], false);
}

static void *take_steps(void *pool)
{
    for (uint32_t step = 0; step < STEPS; step++)
        take_step(pool, false);
    return NULL;
}

static void and_so_with_a_thread_for_each_pool(void **state)
{
    pthread_t threads[POOLS];
    for (uint32_t i = 0; i < POOLS; i++)
        require(pthread_create(&threads[i], NULL, take_steps, &pools[i]) == 0);
    for (uint32_t i = 0; i < POOLS; i++)
        pthread_join(threads[i], NULL);
}

static void handles_that_never_come_back_do_not_pile_up(void **state)
{
    repeats_handles = false;
    for (uint32_t step = 0; step < STEPS; step++)
        take_step(&pools[0], true);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < LAYER_SET_MAPS; i++)
        kept += device.objects.sets[i].map.count;
    assert_true(handles_made > STEPS / 4);
    assert_in_range(kept, 0, 100);
}

/* What a thread sees that looked a set up just before another destroyed its pool. */
static void a_set_outlives_its_pool_and_serves_the_next(void **state)
{
    enum { ROUNDS = 200 };
    repeats_handles = false;
    struct pool *pool = &pools[0];
    struct cap_map seen = CAP_MAP_INIT;
    for (uint32_t round = 0; round < ROUNDS; round++) {
        allocate(pool);
        struct live_set live = pool->sets[0];
        struct layer_descriptor_set *set = layer_set_with_key(&device, live.key);
        layer_DestroyDescriptorPool(DEVICE, pool->handle, NULL);
        layer_CreateDescriptorPool(DEVICE, NULL, NULL, &pool->handle);
        give_back(pool, 0);
        assert_null(layer_set_with_key(&device, live.key));
        if (set) {
            assert_int_equal(set->count, layout_sizes[live.layout]);
            assert_int_equal(set->image_hash, live.mark);
            cap_map_add(&seen, (uintptr_t)set, set);
        }
    }
    assert_int_equal(seen.count, LAYOUTS - 1);
    cap_map_finish(&seen, NULL);
}

/* NOLINTEND(misc-unused-parameters, readability-non-const-parameter) */

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(a_handle_finds_only_the_set_that_has_it_now, set_up,
                                        tear_down),
        cmocka_unit_test_setup_teardown(and_so_with_a_thread_for_each_pool, set_up, tear_down),
        cmocka_unit_test_setup_teardown(handles_that_never_come_back_do_not_pile_up, set_up,
                                        tear_down),
        cmocka_unit_test_setup_teardown(a_set_outlives_its_pool_and_serves_the_next, set_up,
                                        tear_down),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
