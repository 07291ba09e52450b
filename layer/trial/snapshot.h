/* A copy of part of an image in host memory, for a trial to hash. */
#pragma once
#include "layer/images.h"
#include "layer/own_objects.h"
#include "layer/trial/state.h"

/* How long a trial waits for the GPU before it gives an output up. */
#define TRIAL_PATIENCE_NS UINT64_C(60000000000)

struct trial_snapshot {
    struct layer_trial *trial;
    _Atomic uint32_t references;
    uint32_t in_flight; /* under `batches_lock` */
    struct layer_host_buffer host;
    struct cap_trial_pixels pixels;
    bool has_padding; /* the top byte of each texel is undefined */
};

/* Records the copy of `region`, whose place in a buffer is ignored. Returns one reference; or NULL,
 * which the core is told of. */
struct trial_snapshot *trial_snapshot_take(struct layer_trial *trial, VkCommandBuffer commands,
                                           enum cap_trial_output kind, VkImage image,
                                           VkImageLayout layout, VkBufferImageCopy region);

/* Once the copy has run. `moment` is as in struct cap_trial_pixels. */
void trial_snapshot_hash(struct trial_snapshot *snapshot, uint64_t moment);
void trial_snapshot_release(struct trial_snapshot *snapshot);
