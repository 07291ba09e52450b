/* Submits: where recorded passes become executions, and our command buffers join the batch. */
#include "capture/platform.h"
#include "layer/command_buffer.h"
#include "layer/device_masks.h"
#include "layer/queue.h"

#include <string.h>

/* Where VkSubmitInfo or VkSubmitInfo2 keeps its command buffers. */
struct layout {
    size_t batch_size, count_at, entries_at;
    size_t entry_size, handle_at;
    const void *blank_entry;
};

static const struct layout version1 = {
    sizeof(VkSubmitInfo),
    offsetof(VkSubmitInfo, commandBufferCount),
    offsetof(VkSubmitInfo, pCommandBuffers),
    sizeof(VkCommandBuffer),
    0,
    &(const VkCommandBuffer){VK_NULL_HANDLE},
};

static const struct layout version2 = {
    sizeof(VkSubmitInfo2),
    offsetof(VkSubmitInfo2, commandBufferInfoCount),
    offsetof(VkSubmitInfo2, pCommandBufferInfos),
    sizeof(VkCommandBufferSubmitInfo),
    offsetof(VkCommandBufferSubmitInfo, commandBuffer),
    &(const VkCommandBufferSubmitInfo){.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_SUBMIT_INFO},
};

struct batch {
    const void *chain;
    const char *entries;
    uint32_t count;
};

/* One call of vkQueueSubmit, as it is gathered. A *group* is a run of passes with one copy. */
struct submit {
    struct layer_queue *queue;
    const struct layout *layout;
    enum cap_timing timing; /* of the batch, where it overrides that of its passes */
    char *next_entry;       /* in the patched copy of the batch; NULL if there is none */
    char *group_entry;      /* the group's first, in that copy */
    uint32_t group_start, executions_before;
    bool wanted, may_join, any_failed, any_sent_ahead;
};

static struct batch batch_at(const struct layout *layout, const void *batches, uint32_t index)
{
    const char *info = (const char *)batches + index * layout->batch_size;
    struct batch batch;
    memcpy(&batch.chain, info + offsetof(VkBaseInStructure, pNext), sizeof(batch.chain));
    memcpy(&batch.entries, info + layout->entries_at, sizeof(batch.entries));
    memcpy(&batch.count, info + layout->count_at, sizeof(batch.count));
    return batch;
}

static void set_batch(const struct layout *layout, char *batches, uint32_t index,
                      struct batch batch)
{
    char *info = batches + index * layout->batch_size;
    memcpy(info + offsetof(VkBaseInStructure, pNext), &batch.chain, sizeof(batch.chain));
    memcpy(info + layout->entries_at, &batch.entries, sizeof(batch.entries));
    memcpy(info + layout->count_at, &batch.count, sizeof(batch.count));
}

static void add_entry(struct submit *submit, const void *entry)
{
    if (submit->next_entry)
        submit->next_entry = (char *)memcpy(submit->next_entry, entry, submit->layout->entry_size) +
                             submit->layout->entry_size;
}

/* Whether running `buffer` would overwrite queries that the group has yet to copy. */
static bool repeats_timers(const struct layer_queue *queue, const struct cap_recording *buffer)
{
    for (uint32_t i = 0; i < buffer->passes.count; i++)
        if (buffer->passes.items[i].timers[0] &&
            layer_bits_have(&queue->timers_seen, buffer->passes.items[i].timers[0]))
            return true;
    return false;
}

/* Settles which passes of the group have times. Returns how many do. */
static uint32_t settle_timing(struct submit *submit, struct cap_pass *passes, uint32_t count)
{
    uint32_t measured = 0;
    /* Backwards: where a timer repeats, its last use is the one whose result survives. */
    for (uint32_t i = count; i-- > 0;) {
        struct cap_pass *pass = &passes[i];
        bool has_start = layer_bits_take(&submit->queue->timers_seen, pass->timers[0]),
             has_end = layer_bits_take(&submit->queue->timers_seen, pass->timers[1]);
        if (!layer_is_measured(pass))
            continue;
        if (!pass->timers[0] || !pass->timers[1])
            pass->timing = CAP_TIMING_FAILED;
        else
            pass->timing =
                (uint8_t)(has_start && has_end ? submit->timing : CAP_TIMING_OVERWRITTEN);
        measured += pass->timing == CAP_TIMING_MEASURED;
    }
    return measured;
}

/* Makes room for one of our command buffers, at or before the next entry. */
static void insert_entry(struct submit *submit, char *entry, VkCommandBuffer commands)
{
    const struct layout *layout = submit->layout;
    memmove(entry + layout->entry_size, entry, (size_t)(submit->next_entry - entry));
    memcpy(entry, layout->blank_entry, layout->entry_size);
    memcpy(entry + layout->handle_at, &commands, sizeof(commands));
    submit->next_entry += layout->entry_size;
}

/* Where ours cannot join the batch nothing is measured, but its queries must still be reset. */
static void send_ahead(struct submit *submit, struct layer_bracket bracket)
{
    struct layer_readback *readback = &submit->queue->readback;
    const VkSubmitInfo batch = {
        .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
        .commandBufferCount = bracket.after ? 2 : 1,
        .pCommandBuffers = (const VkCommandBuffer[]){bracket.before, bracket.after},
    };
    readback->device->next.QueueSubmit(readback->queue, 1, &batch, VK_NULL_HANDLE);
    submit->any_sent_ahead = true;
}

static void add_bracket(struct submit *submit, struct layer_bracket bracket)
{
    if (!submit->may_join) {
        send_ahead(submit, bracket);
        return;
    }
    if (bracket.before)
        insert_entry(submit, submit->group_entry, bracket.before);
    if (bracket.after)
        insert_entry(submit, submit->next_entry, bracket.after);
}

static bool needs_survey(struct submit *submit, const struct cap_pass *passes, uint32_t count)
{
    struct layer_queue *queue = submit->queue;
    uint32_t executions = 0;
    for (uint32_t i = 0; i < count; i++)
        executions += !(passes[i].flags & CAP_PASS_SEGMENT);
    return layer_ledger_settle(&queue->ledger, queue->device, queue->readback.family, executions,
                               submit->wanted, submit->may_join);
}

static void close_group(struct submit *submit)
{
    struct layer_queue *queue = submit->queue;
    uint32_t count = queue->recording.passes.count - submit->group_start;
    struct cap_pass *passes = count ? &queue->recording.passes.items[submit->group_start] : NULL;
    bool is_surveyed = queue->device->counters && needs_survey(submit, passes, count);
    struct layer_bracket bracket = {0};
    if (settle_timing(submit, passes, count) || is_surveyed)
        bracket = layer_readback_stage(&queue->readback, passes, count, submit->executions_before,
                                       is_surveyed ? &queue->ledger : NULL);
    if (is_surveyed && !bracket.after) {
        cap_stream_gap(queue->device->stream, "some passes could not be counted");
        if (queue->ledger.has_queries)
            bracket.before = layer_readback_stage_resets(&queue->readback, &queue->ledger.marks);
    }
    if (bracket.before || bracket.after)
        add_bracket(submit, bracket);
    if (queue->device->counters)
        layer_ledger_close(&queue->ledger, is_surveyed && bracket.after);

    for (uint32_t i = 0; i < count; i++) {
        struct cap_pass *pass = &passes[i];
        if (!bracket.after && layer_is_measured(pass))
            pass->timing = CAP_TIMING_FAILED;
        submit->any_failed |= pass->timing == CAP_TIMING_FAILED;
        submit->executions_before += !(pass->flags & CAP_PASS_SEGMENT);
    }
    submit->group_start += count;
    submit->group_entry = submit->next_entry;
}

/* Queries that the ledger has no memory for must still be reset. */
static void add_marks(struct submit *submit, const struct layer_counting *buffer)
{
    struct layer_queue *queue = submit->queue;
    if (layer_ledger_add(&queue->ledger, buffer))
        return;
    queue->recording.failed = true;
    struct layer_bracket resets = {layer_readback_stage_resets(&queue->readback, &buffer->marks),
                                   VK_NULL_HANDLE};
    if (resets.before)
        send_ahead(submit, resets);
}

static void gather_batch(struct submit *submit, struct batch batch)
{
    struct layer_queue *queue = submit->queue;
    for (uint32_t i = 0; i < batch.count; i++) {
        const char *entry = batch.entries + i * submit->layout->entry_size;
        VkCommandBuffer handle;
        memcpy(&handle, entry + submit->layout->handle_at, sizeof(handle));
        const struct layer_command_buffer *commands = layer_command_buffer_of(handle);
        const struct cap_recording *buffer = &commands->recording;

        if (queue->recording.passes.count > submit->group_start &&
            !cap_recording_suspended_pass(&queue->recording) &&
            (repeats_timers(queue, buffer) ||
             layer_ledger_may_repeat(&queue->ledger, commands->counting)))
            close_group(submit);
        cap_recording_append(&queue->recording, buffer);
        if (commands->counting)
            add_marks(submit, commands->counting);
        for (uint32_t p = 0; p < buffer->passes.count; p++)
            for (int edge = 0; edge < 2; edge++)
                if (buffer->passes.items[p].timers[edge])
                    queue->recording.failed |=
                        !layer_bits_add(&queue->timers_seen, buffer->passes.items[p].timers[edge]);
        add_entry(submit, entry);
    }
    close_group(submit);
}

/* A copy of the batches, followed by room for our entries around each of the app's; or NULL. */
static char *copy_batches(struct layer_queue *queue, const struct layout *layout,
                          const void *batches, uint32_t count)
{
    size_t size = count * layout->batch_size, chain_size = 0;
    for (uint32_t i = 0; i < count; i++) {
        struct batch batch = batch_at(layout, batches, i);
        size += 3 * layout->entry_size * batch.count;
        chain_size += layer_masked_chain_size(batch.chain, 3 * (size_t)batch.count);
    }
    if (count == 0 || !CAP_RESERVE(&queue->patched, size / sizeof(uint64_t) + 1) ||
        !CAP_RESERVE(&queue->chains, chain_size / sizeof(uint64_t)))
        return NULL;
    return memcpy(queue->patched.items, batches, count * layout->batch_size);
}

/* Fills the queue's recording, and returns the batches to give to the driver. */
static const void *gather(struct submit *submit, const void *batches, uint32_t count)
{
    const struct layout *layout = submit->layout;
    char *patched = submit->wanted || submit->queue->device->counters
                        ? copy_batches(submit->queue, layout, batches, count)
                        : NULL;
    submit->next_entry = patched ? patched + count * layout->batch_size : NULL;
    char *next_chain = (char *)submit->queue->chains.items;
    for (uint32_t i = 0; i < count; i++) {
        struct batch batch = batch_at(layout, batches, i);
        bool masked = layer_find_struct(batch.chain, VK_STRUCTURE_TYPE_DEVICE_GROUP_SUBMIT_INFO);
        bool fixed = masked && layer_masked_chain_size(batch.chain, 0) == 0;
        submit->timing = !submit->wanted ? CAP_TIMING_OFF
                         : !patched      ? CAP_TIMING_FAILED
                         : fixed         ? CAP_TIMING_DEVICE_GROUP
                                         : CAP_TIMING_MEASURED;

        submit->may_join = patched && !fixed;
        const char *entries = submit->group_entry = submit->next_entry;
        gather_batch(submit, batch);
        if (!patched)
            continue;
        struct batch ours = {
            batch.chain, entries,
            (uint32_t)((size_t)(submit->next_entry - entries) / layout->entry_size)};
        if (masked && ours.count > batch.count) {
            ours.chain = next_chain;
            next_chain += layer_copy_masked_chain(batch.chain, ours.count, next_chain);
        }
        set_batch(layout, patched, i, ours);
    }
    return patched && submit->queue->readback.staged.first ? patched : batches;
}

static VkResult submit_below(struct layer_device *device, const struct layout *layout,
                             VkQueue handle, uint32_t count, const void *batches, VkFence fence)
{
    return layout == &version1 ? device->next.QueueSubmit(handle, count, batches, fence)
                               : device->next.QueueSubmit2(handle, count, batches, fence);
}

static VkResult submit_batches(const struct layout *layout, VkQueue handle, uint32_t count,
                               const void *batches, VkFence fence)
{
    struct layer_device *device = layer_device_of(handle);
    /* Command buffers that have counters need ours for as long as the app submits them. */
    struct layer_queue *queue = cap_stream_is_live(device->stream) || device->counters
                                    ? layer_queue_lock(device, handle)
                                    : NULL;
    if (!queue) {
        cap_stream_gap(device->stream,
                       "work was submitted to a queue that the layer does not know");
        return submit_below(device, layout, handle, count, batches, fence);
    }

    /* Everything is read before the call: once the GPU is done, another thread may reuse the
     * buffers. */
    struct cap_submit facts = {
        .device = device->number, .queue = queue->number, .host_ns = cap_monotonic_ns()};
    bool wanted = cap_stream_wants_submit(device->stream);
    struct submit submit = {.queue = queue, .layout = layout, .wanted = wanted};
    if (wanted || device->counters)
        layer_readback_prepare(&queue->readback, facts.host_ns);
    cap_recording_reuse(&queue->recording, layer_expand_uses, device);
    const void *patched = gather(&submit, batches, count);
    cap_recording_label_rest(&queue->recording, cap_label_stack_top(&queue->labels, 0));

    cap_stream_begin_submit(device->stream, &queue->pending);
    VkResult result =
        layer_note_loss(device, submit_below(device, layout, handle, count, patched, fence));
    uint64_t first_execution = CAP_UNKNOWN;
    if (result == VK_SUCCESS) {
        if (submit.any_failed && wanted)
            cap_stream_gap(device->stream, "some passes could not be timed");
        first_execution = cap_stream_submit(device->stream, &facts, &queue->recording);
        layer_readback_commit(&queue->readback, first_execution, facts.host_ns);
        for (uint32_t i = 0; i < count; i++)
            if (layer_ends_frame(batch_at(layout, batches, i).chain))
                cap_stream_frame(device->stream, CAP_FRAME_BOUNDARY);
    } else if (queue->readback.staged.first) {
        /* Any other failure leaves our buffers as they were. */
        layer_readback_cancel(&queue->readback,
                              result == VK_ERROR_DEVICE_LOST || submit.any_sent_ahead);
    }
    if (device->counters)
        layer_ledger_report(&queue->ledger, device, first_execution);
    cap_stream_end_submit(device->stream, &queue->pending);
    layer_queue_unlock(queue);
    return result;
}

VKAPI_ATTR VkResult VKAPI_CALL layer_QueueSubmit(VkQueue handle, uint32_t count,
                                                 const VkSubmitInfo *batches, VkFence fence)
{
    return submit_batches(&version1, handle, count, batches, fence);
}

VKAPI_ATTR VkResult VKAPI_CALL layer_QueueSubmit2(VkQueue handle, uint32_t count,
                                                  const VkSubmitInfo2 *batches, VkFence fence)
{
    return submit_batches(&version2, handle, count, batches, fence);
}
