/* The layer's state for a queue. */
#pragma once
#include "layer/bit_set.h"
#include "layer/device.h"
#include "layer/readback.h"

struct layer_queue {
    /* Uncontended, unless the app has left this queue for the driver to synchronize. */
    pthread_mutex_t lock;
    struct layer_device *device;
    uint32_t number;
    struct cap_label_stack labels; /* the queue's own */
    /* The passes of the submit in progress. Its labels, which command buffers left open, persist.
     */
    struct cap_recording recording;
    struct cap_pending pending;
    struct layer_readback readback;
    struct layer_ledger ledger;

    /* Scratch space for a submit. */
    CAP_ARRAY(uint64_t) patched; /* copies of the app's batches, with our buffers added */
    CAP_ARRAY(uint64_t) chains;  /* copies of those of their chains that count the buffers */
    layer_bit_set timers_seen;   /* empty between submits */
};

/* NULL, with nothing locked, if the queue is unknown. */
struct layer_queue *layer_queue_lock(struct layer_device *device, VkQueue handle);
void layer_queue_unlock(struct layer_queue *queue);

/* Takes a struct layer_queue, which must be idle. */
void layer_queue_destroy(void *object);

/* Whether a submit's chain has a VkFrameBoundaryEXT that ends a frame. */
bool layer_ends_frame(const void *chain);
