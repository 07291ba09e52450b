#include "layer/result_copy.h"

#include "capture/platform.h"
#include "layer/device.h"

#include <string.h>

enum {
    FLAG_BYTES = 8, /* the flag comes first, and keeps the results aligned */
    /* Large results that the ring has no room for get a buffer of their own. These two leave the
     * app most of the 4,096 allocations that a device may be limited to. */
    LEAST_OWN_BYTES = 128 << 10,
    MOST_OWN_BYTES = 64 << 20, /* in flight on one queue */
};

static _Atomic uint32_t *flag_of(const struct layer_copy *copy)
{
    return (_Atomic uint32_t *)(copy->host->mapped + copy->offset);
}

bool layer_copy_has_arrived(const struct layer_copy *copy)
{
    return copy->only_resets || atomic_load_explicit(flag_of(copy), memory_order_acquire);
}

static void read_times(struct layer_readback *readback, const struct layer_copy *copy)
{
    struct cap_stream *stream = readback->device->stream;
    const struct cap_ticks *ticks =
        (const struct cap_ticks *)(copy->host->mapped + copy->offset + FLAG_BYTES);
    if (!CAP_RESERVE(&readback->times, copy->measured.count)) {
        cap_stream_out_of_memory(stream);
        return;
    }

    const struct cap_gpu_clock *clock = &copy->calibration;
    if (!clock->anchored) {
        cap_gpu_clock_estimate(&readback->estimate,
                               (struct cap_ticks){ticks[0].start, ticks[copy->results - 1].end},
                               copy->submitted_ns, cap_monotonic_ns());
        clock = &readback->estimate;
    }
    for (uint32_t i = 0; i < copy->measured.count; i++)
        readback->times.items[i] =
            copy->measured.items[i] ? cap_gpu_clock_convert(clock, *ticks++) : (struct cap_time){0};
    cap_stream_times(stream, copy->first_execution, readback->times.items, copy->measured.count);
}

static uint64_t time_bytes(const struct layer_copy *copy)
{
    return copy->results * (uint64_t)sizeof(struct cap_ticks);
}

static uint64_t *counters_of(const struct layer_copy *copy)
{
    return (uint64_t *)(copy->host->mapped + copy->offset + FLAG_BYTES + time_bytes(copy));
}

void layer_copy_read(struct layer_readback *readback, const struct layer_copy *copy)
{
    if (copy->first_execution != CAP_UNKNOWN && copy->results)
        read_times(readback, copy);
    if (copy->is_surveyed)
        layer_survey_read(copy->survey, counters_of(copy), copy->first_execution);
}

void layer_copy_free_own_buffer(struct layer_readback *readback, struct layer_copy *copy)
{
    layer_host_buffer_finish(&copy->own, readback->device);
    readback->own_bytes -= copy->own_bytes;
    copy->own = (struct layer_host_buffer){0};
    copy->own_bytes = 0;
}

static bool begin_commands(const struct layer_readback *readback, VkCommandBuffer commands)
{
    const VkCommandBufferBeginInfo begin = {
        .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
        .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT,
    };
    return readback->device->next.BeginCommandBuffer(commands, &begin) == VK_SUCCESS;
}

static bool record_prologue(struct layer_readback *readback, struct layer_copy *copy,
                            const struct layer_ledger *ledger)
{
    struct layer_device *device = readback->device;
    if (!copy->survey)
        copy->survey = layer_object_new(device, sizeof(*copy->survey));
    if (copy->survey && !copy->prologue)
        copy->prologue = layer_own_command_buffer(device, readback->pool);
    if (!copy->survey || !copy->prologue ||
        !layer_survey_plan(copy->survey, device, readback->queue, readback->family, ledger) ||
        !begin_commands(readback, copy->prologue))
        return false;
    layer_survey_record_before(copy->survey, ledger, copy->prologue);
    return device->next.EndCommandBuffer(copy->prologue) == VK_SUCCESS;
}

static void copy_results(const struct layer_readback *readback, const struct layer_copy *copy,
                         const struct cap_pass *passes, uint32_t count)
{
    struct layer_query_run run = {readback->device, copy->commands, copy->host->buffer,
                                  .offset = copy->offset + FLAG_BYTES};
    for (uint32_t i = 0; i < count; i++)
        for (int edge = 0; edge < 2 && layer_is_measured(&passes[i]); edge++)
            layer_query_run_add(&run, &readback->device->queries, passes[i].timers[edge] - 1, 1);
    layer_query_run_flush(&run);
    if (copy->is_surveyed)
        layer_survey_record_after(copy->survey, &run);
}

static void show_to_host(const struct layer_readback *readback, const struct layer_copy *copy,
                         VkDeviceSize offset, VkDeviceSize size, VkPipelineStageFlags also_before)
{
    const VkBufferMemoryBarrier barrier = {
        .sType = VK_STRUCTURE_TYPE_BUFFER_MEMORY_BARRIER,
        .srcAccessMask = VK_ACCESS_TRANSFER_WRITE_BIT,
        .dstAccessMask = VK_ACCESS_HOST_READ_BIT,
        .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
        .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
        .buffer = copy->host->buffer,
        .offset = offset,
        .size = size,
    };
    readback->device->next.CmdPipelineBarrier(copy->commands, VK_PIPELINE_STAGE_TRANSFER_BIT,
                                              VK_PIPELINE_STAGE_HOST_BIT | also_before, 0, 0, NULL,
                                              1, &barrier, 0, NULL);
}

static bool take_room(struct layer_readback *readback, struct layer_copy *copy, uint64_t size)
{
    copy->host = &readback->ring.host;
    if (layer_result_ring_take(&readback->ring, size, &copy->offset))
        return true;
    if (size < LEAST_OWN_BYTES || readback->own_bytes + size > MOST_OWN_BYTES)
        return false;
    copy->host = &copy->own;
    copy->offset = 0;
    readback->own_bytes += copy->own_bytes = (uint32_t)size;
    return layer_host_buffer_init(&copy->own, readback->device, size);
}

static bool record_copy(struct layer_readback *readback, struct layer_copy *copy,
                        const struct cap_pass *passes, uint32_t count)
{
    copy->measured.count = 0;
    if (!CAP_RESERVE(&copy->measured, count))
        return false;
    copy->results = 0;
    for (uint32_t i = 0; i < count; i++)
        if (!(passes[i].flags & CAP_PASS_SEGMENT))
            copy->results += copy->measured.items[copy->measured.count++] =
                layer_is_measured(&passes[i]);
    uint64_t result_bytes = time_bytes(copy) + (copy->is_surveyed ? copy->survey->result_bytes : 0);
    if (!take_room(readback, copy, FLAG_BYTES + result_bytes))
        return false;
    copy->ring_end = readback->ring.taken;
    *flag_of(copy) = 0;
    /* Lavapipe 22 writes nothing for the queries of any view but the first. */
    memset(counters_of(copy), 0, (size_t)(result_bytes - time_bytes(copy)));

    const struct layer_dispatch *vk = &readback->device->next;
    if (!begin_commands(readback, copy->commands))
        return false;
    copy_results(readback, copy, passes, count);
    if (result_bytes)
        show_to_host(readback, copy, copy->offset + FLAG_BYTES, result_bytes,
                     VK_PIPELINE_STAGE_TRANSFER_BIT);
    vk->CmdFillBuffer(copy->commands, copy->host->buffer, copy->offset, sizeof(uint32_t), 1);
    show_to_host(readback, copy, copy->offset, sizeof(uint32_t), 0);
    return vk->EndCommandBuffer(copy->commands) == VK_SUCCESS;
}

bool layer_copy_record(struct layer_readback *readback, struct layer_copy *copy,
                       const struct cap_pass *passes, uint32_t count,
                       const struct layer_ledger *ledger)
{
    copy->is_surveyed = ledger != NULL;
    copy->only_resets = false;
    return (!ledger || record_prologue(readback, copy, ledger)) &&
           record_copy(readback, copy, passes, count);
}

bool layer_copy_record_resets(const struct layer_readback *readback, struct layer_copy *copy,
                              const layer_marks *marks)
{
    copy->is_surveyed = false;
    copy->only_resets = true;
    copy->results = 0;
    copy->ring_end = readback->ring.taken;
    if (!begin_commands(readback, copy->commands))
        return false;
    layer_record_resets_alone(readback->device, readback->family, marks, copy->commands);
    return readback->device->next.EndCommandBuffer(copy->commands) == VK_SUCCESS;
}
