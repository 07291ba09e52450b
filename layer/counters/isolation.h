/* Lets one pass at a time run, in the whole process, and reads the GPU-wide counters around it.
 *
 * A *turn* is some command buffers of one batch, between two stops of our own. A queue reaches the
 * first only when the batch's semaphores are signalled, and then needs nothing from any other
 * queue until the last. So one thread can give the GPU to one turn after another, in the order in
 * which they become ready, and never waits for work that it is holding back.
 *
 * A turn has only one closed stop at any time. To give it up is to open that one. */
#pragma once
#include "capture/array.h"
#include "capture/counters/sampler.h"
#include "layer/counters/gates.h"

struct layer_isolated_pass {
    const struct layer_gate *gates[2]; /* by enum layer_edge */
    uint32_t execution;
    enum cap_uncounted why;
    uint32_t count;
    struct cap_sample sample;
};

struct layer_turn {
    const struct layer_device *device;
    VkQueue queue;
    struct layer_gate *gate;
    CAP_ARRAY(struct layer_isolated_pass) passes;

    /* The thread's, from layer_turn_enqueue() to layer_turn_withdraw(). */
    uint32_t position; /* of the closed stop */
    uint64_t moved_ns;
    bool is_waiting, is_disturbed;
    struct layer_turn *later;             /* on its queue */
    struct layer_turn *next_queue, *last; /* in a queue's first turn */
};

/* For each device that isolates. False if there is no thread. */
bool layer_isolation_join(struct layer_device *device);
void layer_isolation_leave(struct layer_device *device);

/* Whether work that is not measured must still wait for its turn, so as not to disturb any that is.
 */
bool layer_isolation_needs_turns(const struct layer_device *device);

/* Call before the driver gets the turn's commands, since it may run them within that call. */
void layer_turn_enqueue(struct layer_turn *turn);

/* Gives the turn up if it has not finished. Afterwards its passes may be read. */
void layer_turn_withdraw(struct layer_turn *turn);
