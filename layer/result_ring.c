#include "layer/result_ring.h"

bool layer_result_ring_take(struct layer_result_ring *ring, uint64_t size, uint32_t *offset)
{
    uint64_t start = ring->taken, to_the_end = LAYER_RING_BYTES - start % LAYER_RING_BYTES;
    if (size > to_the_end)
        start += to_the_end;
    if (start + size - ring->returned > LAYER_RING_BYTES)
        return false;
    ring->taken = start + size;
    *offset = (uint32_t)(start % LAYER_RING_BYTES);
    return true;
}
