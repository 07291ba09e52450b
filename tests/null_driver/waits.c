/* Events, timeline semaphores, and the threads that let queues wait for them side by side. */
#include <stdlib.h>

#include "tests/null_driver/driver.h"

/* An event is set when this is 1. */
struct timeline {
    uint64_t value;
};

struct null_job {
    struct null_job *next;
    struct timeline *waits_for, *signals;
    uint64_t wait_value, signal_value;
    VkFence fence;
    uint32_t count;
    struct null_commands *buffers[];
};

/* One lock and one condition for everything that can be waited for. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t changed = PTHREAD_COND_INITIALIZER;

static void announce_and_unlock(void)
{
    pthread_cond_broadcast(&changed);
    pthread_mutex_unlock(&lock);
}

static void take_lock(void)
{
    pthread_mutex_lock(&lock);
}

static void unlock_in_child(void)
{
    changed = (pthread_cond_t)PTHREAD_COND_INITIALIZER;
    pthread_mutex_unlock(&lock);
}

__attribute__((constructor)) static void prepare_for_forks(void)
{
    pthread_atfork(take_lock, announce_and_unlock, unlock_in_child);
}

static VkResult set_value(struct timeline *timeline, uint64_t value)
{
    take_lock();
    timeline->value = value;
    announce_and_unlock();
    return VK_SUCCESS;
}

static void await(const struct null_device *device, const struct timeline *timeline, uint64_t value)
{
    take_lock();
    while (timeline->value < value && !device->is_lost)
        pthread_cond_wait(&changed, &lock);
    pthread_mutex_unlock(&lock);
}

static VKAPI_ATTR VkResult VKAPI_CALL CreateSemaphore(VkDevice device, const void *info,
                                                      const VkAllocationCallbacks *allocator,
                                                      uint64_t *out)
{
    *out = (uintptr_t)null_allocate(sizeof(struct timeline));
    return VK_SUCCESS;
}

static VKAPI_ATTR VkResult VKAPI_CALL SignalSemaphore(VkDevice device,
                                                      const VkSemaphoreSignalInfo *info)
{
    return set_value(OBJECT_OF(info->semaphore), info->value);
}

static VKAPI_ATTR VkResult VKAPI_CALL CreateEvent(VkDevice device, const void *info,
                                                  const VkAllocationCallbacks *allocator,
                                                  uint64_t *out)
{
    return null_fails("vkCreateEvent") ? VK_ERROR_OUT_OF_DEVICE_MEMORY
                                       : CreateSemaphore(device, info, allocator, out);
}

static VKAPI_ATTR VkResult VKAPI_CALL SetEvent(VkDevice device, VkEvent event)
{
    return set_value(OBJECT_OF(event), 1);
}

static VKAPI_ATTR VkResult VKAPI_CALL ResetEvent(VkDevice device, VkEvent event)
{
    return set_value(OBJECT_OF(event), 0);
}

static VKAPI_ATTR VkResult VKAPI_CALL GetEventStatus(VkDevice device, VkEvent event)
{
    take_lock();
    bool is_set = ((struct timeline *)OBJECT_OF(event))->value;
    pthread_mutex_unlock(&lock);
    return ((struct null_device *)device)->is_lost ? VK_ERROR_DEVICE_LOST
           : is_set                                ? VK_EVENT_SET
                                                   : VK_EVENT_RESET;
}

static void add_event_op(VkCommandBuffer handle, enum null_op_kind kind, VkEvent event)
{
    const struct null_commands *commands = null_commands_of(handle);
    if (commands->inside_pass || commands->pool->family == NULL_FAMILY_TRANSFER)
        null_complain("an event is used inside a render pass, or on a transfer queue");
    null_add_op(handle, (struct null_op){.kind = kind, .object = OBJECT_OF(event)});
}

static VKAPI_ATTR void VKAPI_CALL CmdSetEvent(VkCommandBuffer handle, VkEvent event)
{
    add_event_op(handle, NULL_OP_SET_EVENT, event);
}

static VKAPI_ATTR void VKAPI_CALL CmdWaitEvents(VkCommandBuffer handle, uint32_t count,
                                                const VkEvent *events)
{
    for (uint32_t i = 0; i < count; i++)
        add_event_op(handle, NULL_OP_WAIT_EVENT, events[i]);
}

void null_run_event(const struct null_queue *queue, const struct null_op *op)
{
    if (op->kind == NULL_OP_SET_EVENT)
        set_value(op->object, 1);
    else
        await(queue->device, op->object, 1);
}

void null_lose_device(struct null_device *device)
{
    take_lock();
    device->is_lost = true;
    announce_and_unlock();
}

static void run_job(struct null_queue *queue, const struct null_job *job)
{
    if (job->waits_for)
        await(queue->device, job->waits_for, job->wait_value);
    for (uint32_t i = 0; i < job->count; i++) {
        null_execute(queue, job->buffers[i]);
        job->buffers[i]->pending--;
    }
    if (job->signals)
        set_value(job->signals, job->signal_value);
    null_signal(job->fence);
}

static void *work(void *argument)
{
    struct null_queue *queue = argument;
    take_lock();
    while (queue->has_thread) {
        struct null_job *job = queue->jobs;
        if (!job) {
            pthread_cond_wait(&changed, &lock);
            continue;
        }
        pthread_mutex_unlock(&lock);
        run_job(queue, job);
        take_lock();
        queue->jobs = job->next;
        free(job);
        pthread_cond_broadcast(&changed);
    }
    pthread_mutex_unlock(&lock);
    return NULL;
}

void null_defer(struct null_queue *queue, const VkSubmitInfo *batch, VkFence fence)
{
    struct null_job *job = null_allocate(sizeof *job + batch->commandBufferCount * sizeof(void *));
    const VkTimelineSemaphoreSubmitInfo *values =
        null_find(batch->pNext, VK_STRUCTURE_TYPE_TIMELINE_SEMAPHORE_SUBMIT_INFO);
    if (values && batch->waitSemaphoreCount) {
        job->waits_for = OBJECT_OF(batch->pWaitSemaphores[0]);
        job->wait_value = values->pWaitSemaphoreValues[0];
    }
    if (values && batch->signalSemaphoreCount) {
        job->signals = OBJECT_OF(batch->pSignalSemaphores[0]);
        job->signal_value = values->pSignalSemaphoreValues[0];
    }
    job->fence = fence;
    for (; job->count < batch->commandBufferCount; job->count++) {
        job->buffers[job->count] = null_commands_of(batch->pCommandBuffers[job->count]);
        job->buffers[job->count]->pending++;
    }

    take_lock();
    struct null_job **end = &queue->jobs;
    while (*end)
        end = &(*end)->next;
    *end = job;
    if (!queue->has_thread && pthread_create(&queue->thread, NULL, work, queue) != 0)
        abort();
    queue->has_thread = true;
    announce_and_unlock();
}

void null_await_jobs(struct null_queue *queue)
{
    take_lock();
    while (queue->jobs)
        pthread_cond_wait(&changed, &lock);
    pthread_mutex_unlock(&lock);
}

void null_stop_thread(struct null_queue *queue)
{
    if (!queue->has_thread)
        return;
    null_await_jobs(queue);
    take_lock();
    queue->has_thread = false;
    announce_and_unlock();
    pthread_join(queue->thread, NULL);
}

const struct null_function null_wait_functions[] = {
    NULL_CORE(CreateSemaphore),
    NULL_CORE(SignalSemaphore),
    NULL_CORE(CreateEvent),
    NULL_CORE(SetEvent),
    NULL_CORE(ResetEvent),
    NULL_CORE(GetEventStatus),
    NULL_CORE(CmdSetEvent),
    NULL_CORE(CmdWaitEvents),
    NULL_ALIAS(DestroySemaphore, null_free_object, NULL),
    NULL_ALIAS(DestroyEvent, null_free_object, NULL),
    {0},
};
