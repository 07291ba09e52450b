/* The descriptors that are bound in a command buffer. A bind only stores handles, and a draw does
 * nothing. The sets that were drawn with go to the pass in batches. */
#pragma once
#include "layer/set_uses.h"

enum { LAYER_MAX_SETS = 32 };

struct layer_bindings {
    uint32_t count, pushed_set;
    CAP_ARRAY(struct layer_descriptor) pushed;
    VkDescriptorSet
        sets[LAYER_MAX_SETS]; /* null where descriptors were pushed, or nothing is bound */
};

/* The graphics sets that draws have used, and that the open pass is yet to get. */
struct layer_set_history {
    /* Some uses that it has already, each as a hash that `epoch` is added to. NULL until a pass has
     * many: most secondary buffers never do. */
    uint64_t *noted, epoch;
    uint32_t count;
    uint32_t bound_after[LAYER_MAX_SETS]; /* how many of the pending draws came before each bind */
    struct layer_set_use uses[64];
};

static inline void layer_forget_noted_sets(struct layer_set_history *history)
{
    history->epoch++;
}

/* LAYER_BIND_POINTS for any other. */
static inline enum layer_bind_point layer_bind_point_of(VkPipelineBindPoint point)
{
    return point == VK_PIPELINE_BIND_POINT_GRAPHICS          ? LAYER_GRAPHICS
           : point == VK_PIPELINE_BIND_POINT_COMPUTE         ? LAYER_COMPUTE
           : point == VK_PIPELINE_BIND_POINT_RAY_TRACING_KHR ? LAYER_RAYTRACING
                                                             : LAYER_BIND_POINTS;
}

/* Credits the pending draws to `program`, with the sets that they could reach. */
void layer_credit_draws(struct layer_command_buffer *buffer, uint32_t program);

/* Before the pass ends. */
void layer_empty_history(struct layer_command_buffer *buffer);

/* Adds everything that is bound. */
void layer_note_bindings(struct layer_command_buffer *buffer, enum layer_bind_point point,
                         uint32_t program);

/* The app keeps descriptors in memory of its own, so any image that a shader could read may be
 * read. */
void layer_note_descriptor_memory(struct layer_device *device);
