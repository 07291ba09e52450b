/* Brings one queue's timestamps and counters to the host without ever waiting for the GPU.
 *
 * vkGetQueryPoolResults will not do: lavapipe idles the device in it, and a resubmitted buffer
 * overwrites its queries. So a command buffer of ours follows the app's in the same batch, copies
 * the results to mapped memory, and then sets a flag there, which the stream's thread polls.
 * An occasional fence tells when those command buffers may be recorded again. Counters also
 * need a command buffer before the app's.
 *
 * The caller serialises all calls, as Vulkan has it serialise a queue's. */
#pragma once
#include "capture/gpu_clock.h"
#include "capture/stream.h"
#include "layer/counters/ledger.h"
#include "layer/result_ring.h"

#include <pthread.h>

struct layer_copy;

struct layer_copies {
    struct layer_copy *first, *last;
};

struct layer_readback {
    struct layer_device *device;
    VkQueue queue;
    uint32_t family;
    bool broken, has_ring, fence_needs_reset;
    VkCommandPool pool;
    struct layer_result_ring ring;
    uint32_t copy_count, own_bytes; /* the latter of results that are not in the ring */
    struct layer_copies staged, spare;
    uint64_t ring_before_staged;

    VkFence fence;
    struct layer_copy *fenced; /* the last copy that the pending fence covers, or NULL */
    uint32_t unfenced;         /* copies submitted since */

    struct cap_gpu_clock calibration;
    struct cap_poller poller;
    struct layer_readback *older; /* in the list of the device's counters */

    pthread_mutex_t lock; /* guards what the poller touches: */
    struct layer_copies in_flight;
    struct layer_copy *unread; /* the first of them that has not been read */
    struct cap_gpu_clock estimate;
    CAP_ARRAY(struct cap_time) times;
};

static inline bool layer_is_measured(const struct cap_pass *pass)
{
    return pass->timing == CAP_TIMING_MEASURED && !(pass->flags & CAP_PASS_SEGMENT);
}

void layer_readback_init(struct layer_readback *readback, struct layer_device *device,
                         VkQueue queue, uint32_t family);

/* The queue must be idle. */
void layer_readback_finish(struct layer_readback *readback);

/* Before a submit: recycles what has finished. May submit a fence. */
void layer_readback_prepare(struct layer_readback *readback, uint64_t now_ns);

/* What goes around some of the app's command buffers. Either may be VK_NULL_HANDLE. */
struct layer_bracket {
    VkCommandBuffer before, after;
};

/* Fetches the times of those `passes` that are measured, and with a `ledger`, the counters of its
 * group. Empty on failure. `executions_before` counts the submit's earlier ones. */
struct layer_bracket layer_readback_stage(struct layer_readback *readback,
                                          const struct cap_pass *passes, uint32_t count,
                                          uint32_t executions_before,
                                          const struct layer_ledger *ledger);

/* If that failed, the group's queries still run, and so need this before them. It needs no memory
 * of ours. VK_NULL_HANDLE if the driver has none even for that. */
VkCommandBuffer layer_readback_stage_resets(struct layer_readback *readback,
                                            const layer_marks *marks);

/* After the driver took the staged buffers. `first_execution` is from cap_stream_submit(). */
void layer_readback_commit(struct layer_readback *readback, uint64_t first_execution,
                           uint64_t submitted_ns);

/* After it refused them. */
void layer_readback_cancel(struct layer_readback *readback, bool may_be_pending);

/* Between submits: resets the queries of these marks, in a submit of its own. */
void layer_readback_send_resets(struct layer_readback *readback, const layer_marks *marks);
