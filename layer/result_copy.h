/* One of our command buffers that fetch results (see readback.h): what it does, and how the host
 * reads what it wrote. */
#pragma once
#include "layer/counters/survey.h"
#include "layer/readback.h"

struct layer_copy {
    struct layer_copy *next;
    VkCommandBuffer commands, prologue;
    struct layer_survey *survey;          /* like the prologue, made when first needed */
    bool is_surveyed, only_resets;        /* the latter has no flag, and nothing to read */
    const struct layer_host_buffer *host; /* the ring's, or `own` */
    struct layer_host_buffer own;
    uint32_t own_bytes, offset;
    uint64_t ring_end;
    CAP_ARRAY(bool) measured; /* for each execution */
    uint32_t results;         /* how many are */
    uint64_t first_execution; /* CAP_UNKNOWN if the submit was not recorded */
    uint64_t submitted_ns;
    struct cap_gpu_clock calibration;
};

/* Both are false on failure. The first takes room for the results, and `ledger` may be NULL. */
bool layer_copy_record(struct layer_readback *readback, struct layer_copy *copy,
                       const struct cap_pass *passes, uint32_t count,
                       const struct layer_ledger *ledger);
bool layer_copy_record_resets(const struct layer_readback *readback, struct layer_copy *copy,
                              const layer_marks *marks);

bool layer_copy_has_arrived(const struct layer_copy *copy);

/* Gives the stream the results that have arrived. With the readback's lock held, on any thread. */
void layer_copy_read(struct layer_readback *readback, const struct layer_copy *copy);

void layer_copy_free_own_buffer(struct layer_readback *readback, struct layer_copy *copy);
