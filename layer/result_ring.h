/* Host-visible memory that query results are copied to, handed out and returned in order. */
#pragma once
#include <stdbool.h>
#include <vulkan/vulkan_core.h>

struct layer_device;

enum { LAYER_RING_BYTES = 2 << 20 };

struct layer_result_ring {
    VkBuffer buffer;
    VkDeviceMemory memory;
    char *mapped;
    /* Both only grow; an offset in the buffer is one of them modulo its size. */
    uint64_t taken, returned;
};

/* On failure it must still be finished. */
bool layer_result_ring_init(struct layer_result_ring *ring, struct layer_device *device);
void layer_result_ring_finish(struct layer_result_ring *ring, struct layer_device *device);

/* Takes `size` contiguous bytes, a multiple of 8. To give them back, with all that were taken
 * before them, set `returned` to what `taken` was after this call. */
bool layer_result_ring_take(struct layer_result_ring *ring, uint64_t size, uint32_t *offset);
