#include "layer/counters/orphans.h"

#include "layer/queue.h"

void layer_orphans_add(struct layer_orphans *orphans, struct layer_counting *secondary,
                       VkCommandBuffer executor)
{
    pthread_mutex_lock(&orphans->lock);
    if (!secondary->executor) {
        secondary->next_orphan = orphans->first;
        orphans->first = secondary;
    }
    secondary->executor = executor;
    pthread_mutex_unlock(&orphans->lock);
}

void layer_orphans_remove(struct layer_orphans *orphans, struct layer_counting *secondary)
{
    if (!layer_orphans_exist(orphans))
        return;
    pthread_mutex_lock(&orphans->lock);
    _Atomic(struct layer_counting *) *link = &orphans->first;
    while (*link && *link != secondary)
        link = &(*link)->next_orphan;
    if (*link)
        *link = secondary->next_orphan;
    secondary->executor = VK_NULL_HANDLE;
    pthread_mutex_unlock(&orphans->lock);
}

void layer_orphans_hand_on(struct layer_orphans *orphans, VkCommandBuffer from, VkCommandBuffer to)
{
    if (!layer_orphans_exist(orphans))
        return;
    pthread_mutex_lock(&orphans->lock);
    for (struct layer_counting *orphan = orphans->first; orphan; orphan = orphan->next_orphan)
        if (orphan->executor == from)
            orphan->executor = to;
    pthread_mutex_unlock(&orphans->lock);
}

void layer_orphans_reset(struct layer_device *device, VkQueue handle, VkCommandBuffer primary)
{
    struct layer_orphans *orphans = &device->counters->orphans;
    pthread_mutex_lock(&orphans->lock);
    for (struct layer_counting *orphan = orphans->first; orphan; orphan = orphan->next_orphan) {
        /* The handle may have passed to a buffer of another family since. */
        struct layer_queue *queue =
            orphan->executor == primary ? layer_queue_lock(device, handle) : NULL;
        if (queue && queue->readback.family == orphan->family)
            layer_readback_send_resets(&queue->readback, &orphan->marks);
        if (queue)
            layer_queue_unlock(queue);
    }
    pthread_mutex_unlock(&orphans->lock);
}
