#include "layer/readback.h"

#include "capture/platform.h"
#include "capture/reserve.h"
#include "layer/device.h"
#include "layer/result_copy.h"

#include <stdlib.h>

enum {
    COPIES_PER_FENCE = 16,
    MAX_COPIES = 4096, /* in flight on one queue; after that, queries are only reset */
};

static void push(struct layer_copies *list, struct layer_copy *copy)
{
    copy->next = NULL;
    *(list->first ? &list->last->next : &list->first) = copy;
    list->last = copy;
}

static struct layer_copy *pop(struct layer_copies *list)
{
    struct layer_copy *copy = list->first;
    if (copy)
        list->first = copy->next;
    return copy;
}

/* With the lock held, on any thread. */
static void read_arrivals(struct layer_readback *readback)
{
    for (struct layer_copy *copy = readback->unread; copy && layer_copy_has_arrived(copy);
         copy = readback->unread = copy->next)
        layer_copy_read(readback, copy);
}

static void poll_arrivals(void *context)
{
    struct layer_readback *readback = context;
    pthread_mutex_lock(&readback->lock);
    read_arrivals(readback);
    pthread_mutex_unlock(&readback->lock);
}

void layer_readback_init(struct layer_readback *readback, struct layer_device *device,
                         VkQueue queue, uint32_t family)
{
    struct cap_gpu_clock clock = {.tick_ns = device->tick_ns,
                                  .valid_bits = layer_family_of(device, family).timestamp_bits};
    *readback = (struct layer_readback){
        .device = device,
        .queue = queue,
        .family = family,
        .calibration = clock,
        .estimate = clock,
        .poller = {.poll = poll_arrivals, .context = readback},
    };
    pthread_mutex_init(&readback->lock, NULL);
}

static void free_copies(struct layer_readback *readback, struct layer_copies *list)
{
    for (struct layer_copy *copy; (copy = pop(list));) {
        layer_copy_free_own_buffer(readback, copy);
        layer_survey_free(copy->survey);
        free(copy->measured.items);
        cap_reserve_free(copy);
    }
}

void layer_readback_finish(struct layer_readback *readback)
{
    struct layer_device *device = readback->device;
    cap_stream_remove_poller(device->stream, &readback->poller);
    read_arrivals(readback);
    /* The app may have heard of a loss only from a wait, which we do not see. */
    if (readback->unread && !cap_stream_is_stopped(device->stream))
        layer_note_loss(device, device->next.QueueSubmit(readback->queue, 0, NULL, VK_NULL_HANDLE));
    free_copies(readback, &readback->in_flight);
    free_copies(readback, &readback->spare);
    if (readback->pool)
        device->next.DestroyCommandPool(device->handle, readback->pool, NULL);
    if (readback->fence)
        device->next.DestroyFence(device->handle, readback->fence, NULL);
    layer_host_buffer_finish(&readback->ring.host, device);
    free(readback->times.items);
    pthread_mutex_destroy(&readback->lock);
}

/* Tries again after a failure, since the app's buffers may need ours for their resets. */
static bool set_up(struct layer_readback *readback)
{
    if (readback->fence)
        return true;
    struct layer_device *device = readback->device;
    const VkCommandPoolCreateInfo pool_info = {
        .sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
        .flags = VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT,
        .queueFamilyIndex = readback->family,
    };
    VkCommandPool pool = readback->pool;
    if (!pool &&
        device->next.CreateCommandPool(device->handle, &pool_info, NULL, &pool) != VK_SUCCESS)
        return false;
    readback->pool = pool;

    const VkFenceCreateInfo fence_info = {.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO};
    VkFence fence;
    if (device->next.CreateFence(device->handle, &fence_info, NULL, &fence) != VK_SUCCESS)
        return false;
    readback->fence = fence;

    cap_stream_add_poller(device->stream, &readback->poller);
    while (device->counters &&
           !atomic_compare_exchange_weak(&device->counters->readbacks, &readback->older, readback))
        ;
    readback->has_ring = layer_host_buffer_init(&readback->ring.host, device, LAYER_RING_BYTES);
    return true;
}

static void drop(struct layer_readback *readback, struct layer_copy *copy)
{
    if (copy->is_surveyed)
        layer_survey_cancel(copy->survey);
    /* Once broken, a copy may still be running. */
    if (!readback->broken)
        layer_copy_free_own_buffer(readback, copy);
    push(&readback->spare, copy);
}

static void recycle_fenced(struct layer_readback *readback)
{
    pthread_mutex_lock(&readback->lock);
    read_arrivals(readback);
    for (struct layer_copy *copy = NULL; copy != readback->fenced;) {
        copy = pop(&readback->in_flight);
        if (readback->unread == copy) /* the driver dropped our commands */
            readback->unread = copy->next;
        readback->ring.returned = copy->ring_end;
        drop(readback, copy);
    }
    pthread_mutex_unlock(&readback->lock);
    readback->fenced = NULL;
}

static void calibrate(struct layer_readback *readback, uint64_t now_ns)
{
    const struct layer_device *device = readback->device;
    struct cap_gpu_clock *clock = &readback->calibration;
    if (!device->calibrate || !clock->valid_bits || !cap_gpu_clock_needs_anchor(clock, now_ns))
        return;
    const VkCalibratedTimestampInfoEXT domains[] = {
        {.sType = VK_STRUCTURE_TYPE_CALIBRATED_TIMESTAMP_INFO_EXT,
         .timeDomain = VK_TIME_DOMAIN_DEVICE_EXT},
        {.sType = VK_STRUCTURE_TYPE_CALIBRATED_TIMESTAMP_INFO_EXT,
         .timeDomain = VK_TIME_DOMAIN_CLOCK_MONOTONIC_EXT},
    };
    uint64_t readings[2] = {0}, deviation;
    clock->anchored =
        device->calibrate(device->handle, 2, domains, readings, &deviation) == VK_SUCCESS;
    clock->ticks = readings[0];
    clock->host_ns = readings[1];
}

void layer_readback_prepare(struct layer_readback *readback, uint64_t now_ns)
{
    const struct layer_device *device = readback->device;
    const struct layer_dispatch *vk = &device->next;
    /* These results stay in their queries, which this submit may reset, whichever queue ran them.
     */
    if (device->counters && device->counters->sets[LAYER_PERFORMANCE])
        for (struct layer_readback *any = device->counters->readbacks; any; any = any->older)
            poll_arrivals(any);

    if (readback->fenced && layer_copy_has_arrived(readback->fenced) &&
        vk->GetFenceStatus(device->handle, readback->fence) == VK_SUCCESS) {
        recycle_fenced(readback);
        readback->fence_needs_reset = true;
    }
    if (readback->fence_needs_reset)
        readback->fence_needs_reset =
            vk->ResetFences(device->handle, 1, &readback->fence) != VK_SUCCESS;

    /* The fence goes ahead of the app's work, so it is done whenever the app knows its own to be.
     */
    bool needs_room = readback->own_bytes ||
                      readback->ring.taken - readback->ring.returned > LAYER_RING_BYTES / 8;
    if (!readback->fenced && !readback->broken && !readback->fence_needs_reset &&
        (readback->unfenced >= COPIES_PER_FENCE || (readback->unfenced && needs_room)) &&
        vk->QueueSubmit(readback->queue, 0, NULL, readback->fence) == VK_SUCCESS) {
        readback->fenced = readback->in_flight.last;
        readback->unfenced = 0;
    }
    readback->ring_before_staged = readback->ring.taken;
    if (device->timing == CAP_TIMING_MEASURED)
        calibrate(readback, now_ns);
}

static struct layer_copy *take_copy(struct layer_readback *readback, bool is_essential)
{
    if (readback->broken)
        return NULL;
    if (readback->spare.first)
        return pop(&readback->spare);
    struct layer_copy *copy = is_essential ? cap_reserve_allocate(sizeof(*copy))
                              : readback->copy_count < MAX_COPIES ? calloc(1, sizeof(*copy))
                                                                  : NULL;
    if (copy)
        copy->commands = layer_own_command_buffer(readback->device, readback->pool);
    if (!copy || !copy->commands) {
        cap_reserve_free(copy);
        return NULL;
    }
    readback->copy_count++;
    return copy;
}

struct layer_bracket layer_readback_stage(struct layer_readback *readback,
                                          const struct cap_pass *passes, uint32_t count,
                                          uint32_t executions_before,
                                          const struct layer_ledger *ledger)
{
    struct layer_copy *copy =
        set_up(readback) && readback->has_ring ? take_copy(readback, false) : NULL;
    if (!copy)
        return (struct layer_bracket){0};
    uint64_t taken = readback->ring.taken;
    if (!layer_copy_record(readback, copy, passes, count, ledger)) {
        readback->ring.taken = taken;
        layer_copy_free_own_buffer(readback, copy);
        push(&readback->spare, copy);
        return (struct layer_bracket){0};
    }
    copy->first_execution = executions_before;
    push(&readback->staged, copy);
    if (ledger)
        layer_survey_start(copy->survey);
    return (struct layer_bracket){ledger ? copy->prologue : VK_NULL_HANDLE, copy->commands};
}

VkCommandBuffer layer_readback_stage_resets(struct layer_readback *readback,
                                            const layer_marks *marks)
{
    struct layer_copy *copy = set_up(readback) ? take_copy(readback, true) : NULL;
    if (!copy)
        return VK_NULL_HANDLE;
    bool is_recorded = layer_copy_record_resets(readback, copy, marks);
    push(is_recorded ? &readback->staged : &readback->spare, copy);
    return is_recorded ? copy->commands : VK_NULL_HANDLE;
}

void layer_readback_commit(struct layer_readback *readback, uint64_t first_execution,
                           uint64_t submitted_ns)
{
    pthread_mutex_lock(&readback->lock);
    for (struct layer_copy *copy; (copy = pop(&readback->staged)); readback->unfenced++) {
        copy->first_execution =
            first_execution == CAP_UNKNOWN ? CAP_UNKNOWN : first_execution + copy->first_execution;
        copy->submitted_ns = submitted_ns;
        copy->calibration = readback->calibration;
        push(&readback->in_flight, copy);
        if (!readback->unread)
            readback->unread = copy;
    }
    pthread_mutex_unlock(&readback->lock);
}

void layer_readback_cancel(struct layer_readback *readback, bool may_be_pending)
{
    readback->broken |= may_be_pending;
    for (struct layer_copy *copy; (copy = pop(&readback->staged));)
        drop(readback, copy);
    readback->ring.taken = readback->ring_before_staged;
}

void layer_readback_send_resets(struct layer_readback *readback, const layer_marks *marks)
{
    uint64_t now_ns = cap_monotonic_ns();
    layer_readback_prepare(readback, now_ns);
    VkCommandBuffer commands = layer_readback_stage_resets(readback, marks);
    if (!commands)
        return;
    const VkSubmitInfo batch = {.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                                .commandBufferCount = 1,
                                .pCommandBuffers = &commands};
    VkResult result =
        readback->device->next.QueueSubmit(readback->queue, 1, &batch, VK_NULL_HANDLE);
    if (result == VK_SUCCESS)
        layer_readback_commit(readback, CAP_UNKNOWN, now_ns);
    else
        layer_readback_cancel(readback, result == VK_ERROR_DEVICE_LOST);
}
