/* An *orphan* is a secondary command buffer whose executor had no memory for its marks. No survey
 * knows its queries, and they must still be reset before each run. Nothing here allocates.
 * Thread-safe; zero is empty, but for the lock. */
#pragma once
#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <vulkan/vulkan_core.h>

struct layer_counting;
struct layer_device;

struct layer_orphans {
    pthread_mutex_t lock; /* taken before a queue's */
    _Atomic(struct layer_counting *) first;
};

/* Without any, the last three functions have nothing to do. */
static inline bool layer_orphans_exist(const struct layer_orphans *orphans)
{
    return atomic_load_explicit(&orphans->first, memory_order_relaxed) != NULL;
}

void layer_orphans_add(struct layer_orphans *orphans, struct layer_counting *secondary,
                       VkCommandBuffer executor);
void layer_orphans_remove(struct layer_orphans *orphans, struct layer_counting *secondary);

/* For a buffer that executes one with orphans of its own. */
void layer_orphans_hand_on(struct layer_orphans *orphans, VkCommandBuffer from, VkCommandBuffer to);

/* Before the app submits `primary`. */
void layer_orphans_reset(struct layer_device *device, VkQueue handle, VkCommandBuffer primary);
