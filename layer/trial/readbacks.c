/* Hashes what the app copies from images to buffers. Each copy is made a second time, to memory of
 * ours. A submit does not wait for it, since the work may itself be waiting for the app. */
#include "layer/trial/snapshot.h"

#include <stdlib.h>

/* The snapshots of one submit. */
struct trial_batch {
    struct trial_batch *next;
    VkFence fence;
    uint64_t moment;
    trial_snapshots snapshots;
};

static void add_snapshot(struct layer_trial *trial, trial_snapshots *list,
                         struct trial_snapshot *snapshot)
{
    if (CAP_EXTEND(list, &snapshot, 1))
        snapshot->references++;
    else
        cap_trial_unhashed(trial->core, "memory ran out");
}

static void add_snapshots_of(struct layer_trial *trial, trial_snapshots *list,
                             VkCommandBuffer handle)
{
    const struct layer_trial_buffer *state = layer_command_buffer_of(handle)->trial;
    for (uint32_t i = 0; state && i < state->snapshots.count; i++)
        add_snapshot(trial, list, state->snapshots.items[i]);
}

static void copy_again(VkCommandBuffer handle, VkImage image, VkImageLayout layout,
                       VkBufferImageCopy region)
{
    struct layer_command_buffer *buffer = layer_command_buffer_of(handle);
    struct layer_trial_buffer *state = trial_buffer_of(buffer);
    /* The list must have room first: the command buffer will need the snapshot's memory. */
    if (!state || buffer->timing == CAP_TIMING_PROTECTED || !CAP_RESERVE(&state->snapshots, 1))
        return;
    struct trial_snapshot *snapshot =
        trial_snapshot_take(state->trial, handle, CAP_OUTPUT_READBACK, image, layout, region);
    if (snapshot)
        state->snapshots.items[state->snapshots.count++] = snapshot;
}

static VKAPI_ATTR void VKAPI_CALL copy(VkCommandBuffer handle, VkImage image, VkImageLayout layout,
                                       VkBuffer to, uint32_t count,
                                       const VkBufferImageCopy *regions)
{
    trial_of(handle)->below.CmdCopyImageToBuffer(handle, image, layout, to, count, regions);
    for (uint32_t i = 0; i < count; i++)
        copy_again(handle, image, layout, regions[i]);
}

static VKAPI_ATTR void VKAPI_CALL copy2(VkCommandBuffer handle,
                                        const VkCopyImageToBufferInfo2 *info)
{
    trial_of(handle)->below.CmdCopyImageToBuffer2(handle, info);
    for (const VkBufferImageCopy2 *region = info->pRegions;
         region < info->pRegions + info->regionCount; region++)
        copy_again(handle, info->srcImage, info->srcImageLayout,
                   (VkBufferImageCopy){.imageSubresource = region->imageSubresource,
                                       .imageOffset = region->imageOffset,
                                       .imageExtent = region->imageExtent});
}

static VKAPI_ATTR VkResult VKAPI_CALL begin_buffer(VkCommandBuffer handle,
                                                   const VkCommandBufferBeginInfo *info)
{
    struct layer_trial_buffer *state = layer_command_buffer_of(handle)->trial;
    VkResult result = trial_of(handle)->below.BeginCommandBuffer(handle, info);
    if (state)
        trial_release_snapshots(&state->snapshots);
    return result;
}

static VKAPI_ATTR void VKAPI_CALL execute(VkCommandBuffer handle, uint32_t count,
                                          const VkCommandBuffer *secondaries)
{
    struct layer_trial_buffer *state = trial_buffer_of(layer_command_buffer_of(handle));
    for (uint32_t i = 0; state && i < count; i++)
        add_snapshots_of(state->trial, &state->snapshots, secondaries[i]);
    trial_of(handle)->below.CmdExecuteCommands(handle, count, secondaries);
}

static void free_batch(struct layer_trial *trial, struct trial_batch *batch)
{
    if (batch->fence)
        trial->below.DestroyFence(trial->device->handle, batch->fence, NULL);
    trial_release_snapshots(&batch->snapshots);
    free(batch->snapshots.items);
    free(batch);
}

/* With the lock held. Hashes the oldest batch, if there is one and it ends in time. */
static bool collect_oldest(struct layer_trial *trial, uint64_t patience_ns)
{
    struct trial_batch *batch = trial->batches;
    VkResult result = batch ? trial->wait_for_fences(trial->device->handle, 1, &batch->fence,
                                                     VK_TRUE, patience_ns)
                            : VK_TIMEOUT;
    if (result == VK_TIMEOUT)
        return false;
    for (uint32_t i = 0; i < batch->snapshots.count; i++) {
        batch->snapshots.items[i]->in_flight--;
        if (result == VK_SUCCESS)
            trial_snapshot_hash(batch->snapshots.items[i], batch->moment);
        else
            cap_trial_unhashed(trial->core, "the device was lost");
    }
    trial->batches = batch->next;
    if (!trial->batches)
        trial->batches_end = &trial->batches;
    free_batch(trial, batch);
    return true;
}

static void collect(struct layer_trial *trial, uint64_t patience_ns)
{
    pthread_mutex_lock(&trial->batches_lock);
    while (collect_oldest(trial, patience_ns))
        ;
    pthread_mutex_unlock(&trial->batches_lock);
}

/* An app that exits has waited for its own fence, which ours follows closely. */
static void poll_batches(void *context)
{
    const uint64_t lag_ns = 50000000;
    collect(context, lag_ns);
}

/* The batch of these snapshots, whose earlier contents have been hashed; or NULL for none. */
static struct trial_batch *start_batch(struct layer_trial *trial, trial_snapshots snapshots)
{
    if (snapshots.count == 0)
        return NULL;
    bool in_time = true;
    pthread_mutex_lock(&trial->batches_lock);
    while (collect_oldest(trial, 0))
        ;
    for (uint32_t i = 0; i < snapshots.count; i++)
        while (snapshots.items[i]->in_flight && in_time)
            in_time = collect_oldest(trial, TRIAL_PATIENCE_NS);
    pthread_mutex_unlock(&trial->batches_lock);

    struct trial_batch *batch = calloc(1, sizeof(*batch));
    if (!batch || !in_time)
        cap_trial_unhashed(trial->core,
                           batch ? "a read-back ran again before it had ended" : "memory ran out");
    if (batch) {
        batch->snapshots = snapshots;
        batch->moment = cap_trial_moment(trial->core) + 1; /* the stream has the submit later */
    } else {
        trial_release_snapshots(&snapshots);
        free(snapshots.items);
    }
    return batch;
}

static VkResult end_batch(struct layer_trial *trial, VkQueue queue, struct trial_batch *batch,
                          VkResult submitted)
{
    if (!batch)
        return submitted;
    const VkFenceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO};
    VkFence fence;
    if (submitted == VK_SUCCESS &&
        trial->below.CreateFence(trial->device->handle, &info, NULL, &fence) == VK_SUCCESS)
        batch->fence = fence;
    if (!batch->fence || trial->below.QueueSubmit(queue, 0, NULL, batch->fence) != VK_SUCCESS) {
        cap_trial_unhashed(trial->core, "a submit failed");
        free_batch(trial, batch);
        return submitted;
    }
    pthread_mutex_lock(&trial->batches_lock);
    for (uint32_t i = 0; i < batch->snapshots.count; i++)
        batch->snapshots.items[i]->in_flight++;
    *trial->batches_end = batch;
    trial->batches_end = &batch->next;
    pthread_mutex_unlock(&trial->batches_lock);
    return submitted;
}

static VKAPI_ATTR VkResult VKAPI_CALL submit(VkQueue queue, uint32_t count,
                                             const VkSubmitInfo *infos, VkFence fence)
{
    struct layer_trial *trial = trial_of(queue);
    trial_snapshots snapshots = {0};
    for (uint32_t i = 0; i < count; i++)
        for (uint32_t b = 0; b < infos[i].commandBufferCount; b++)
            add_snapshots_of(trial, &snapshots, infos[i].pCommandBuffers[b]);
    struct trial_batch *batch = start_batch(trial, snapshots);
    return end_batch(trial, queue, batch, trial->below.QueueSubmit(queue, count, infos, fence));
}

static VKAPI_ATTR VkResult VKAPI_CALL submit2(VkQueue queue, uint32_t count,
                                              const VkSubmitInfo2 *infos, VkFence fence)
{
    struct layer_trial *trial = trial_of(queue);
    trial_snapshots snapshots = {0};
    for (uint32_t i = 0; i < count; i++)
        for (uint32_t b = 0; b < infos[i].commandBufferInfoCount; b++)
            add_snapshots_of(trial, &snapshots, infos[i].pCommandBufferInfos[b].commandBuffer);
    struct trial_batch *batch = start_batch(trial, snapshots);
    return end_batch(trial, queue, batch, trial->below.QueueSubmit2(queue, count, infos, fence));
}

void trial_hook_readbacks(struct layer_trial *trial, struct layer_dispatch *next)
{
    TRIAL_HOOK(next, CmdCopyImageToBuffer, copy);
    TRIAL_HOOK(next, CmdCopyImageToBuffer2, copy2);
    TRIAL_HOOK(next, BeginCommandBuffer, begin_buffer);
    TRIAL_HOOK(next, CmdExecuteCommands, execute);
    TRIAL_HOOK(next, QueueSubmit, submit);
    TRIAL_HOOK(next, QueueSubmit2, submit2);
    trial->poller = (struct cap_poller){.poll = poll_batches, .context = trial};
    cap_stream_add_poller(trial->device->stream, &trial->poller);
}

void trial_finish_readbacks(struct layer_trial *trial)
{
    cap_stream_remove_poller(trial->device->stream, &trial->poller);
    collect(trial, TRIAL_PATIENCE_NS);
}
