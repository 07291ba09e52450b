/* Host-visible memory that query results are copied to, handed out and returned in order. */
#pragma once
#include "layer/own_objects.h"

enum { LAYER_RING_BYTES = 2 << 20 };

struct layer_result_ring {
    struct layer_host_buffer host; /* of LAYER_RING_BYTES */
    /* Both only grow; an offset in the buffer is one of them modulo its size. */
    uint64_t taken, returned;
};

/* Takes `size` contiguous bytes, a multiple of 8. To give them back, with all that were taken
 * before them, set `returned` to what `taken` was after this call. */
bool layer_result_ring_take(struct layer_result_ring *ring, uint64_t size, uint32_t *offset);
