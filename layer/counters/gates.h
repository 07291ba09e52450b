/* A *stop* is a place where the GPU can be held: it finishes all earlier work, says that it has
 * arrived, and waits until the stop is open. A *gate* is the events for the stops of one command
 * buffer. Stops are open unless the host closes them, and the GPU never closes one.
 *
 * Setting an event that a submitted buffer waits for breaks VUID-vkSetEvent-event-09543, since a
 * driver may time the wait out. Arm's layer_gpu_profile describes it as an undocumented extension
 * of Arm's GPUs, and lavapipe heeds such events too; no other device is held. */
#pragma once
#include <pthread.h>
#include <stdbool.h>
#include <vulkan/vulkan_core.h>

struct layer_device;

/* The two kinds of stop alternate, so the next can be closed while the GPU waits at this one. */
enum layer_edge { LAYER_BEFORE, LAYER_AFTER };

struct layer_gate {
    VkEvent reached, open[2];
    struct layer_gate *older, *next_spare;
};

/* Gates last as long as their device, so isolation may use one whatever the app frees. */
struct layer_gates {
    pthread_mutex_t lock;
    struct layer_gate *newest, *spare;
};

struct layer_stop {
    const struct layer_gate *gate;
    enum layer_edge edge;
};

void layer_gates_init(struct layer_gates *gates);
void layer_gates_finish(struct layer_gates *gates, const struct layer_device *device);

/* NULL on failure. */
struct layer_gate *layer_gate_borrow(const struct layer_device *device);
void layer_gate_return(const struct layer_device *device, struct layer_gate *gate); /* or NULL */

/* Only outside a render pass. */
void layer_stop_record(const struct layer_device *device, VkCommandBuffer commands,
                       struct layer_stop stop);

/* Only while the GPU cannot reach any stop of that gate. */
void layer_stop_close(const struct layer_device *device, struct layer_stop stop);
void layer_stop_open(const struct layer_device *device, struct layer_stop stop);

/* VK_EVENT_SET once the GPU has reached a stop that was closed, VK_EVENT_RESET, or an error. */
VkResult layer_stop_status(const struct layer_device *device, struct layer_stop stop);
