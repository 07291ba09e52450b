/* The descriptors that are bound in a command buffer. A bind only stores handles, and a draw does
 * nothing. What the sets hold is copied to the pass when its draws are tallied. */
#pragma once
#include "layer/descriptors.h"

struct layer_command_buffer;

enum layer_bind_point { LAYER_GRAPHICS, LAYER_COMPUTE, LAYER_RAYTRACING, LAYER_BIND_POINTS };

enum { LAYER_MAX_SETS = 32 };

struct layer_bindings {
    uint32_t count;
    CAP_ARRAY(struct layer_descriptor) pushed;
    VkDescriptorSet
        sets[LAYER_MAX_SETS]; /* null where descriptors were pushed, or nothing is bound */
};

struct layer_set_use {
    VkDescriptorSet set;
    uint64_t number;
};

enum { LAYER_NOTED_SETS = 512 };

struct layer_set_history {
    /* The contents of some sets that the open pass has already, each as a hash that `epoch` is
     * added to. NULL until a pass has many: most secondary buffers never do. */
    uint64_t *noted;
    uint64_t epoch; /* rises with each pass */
    /* The graphics sets that the pending draws have used. */
    uint32_t count;
    uint32_t bound_after[LAYER_MAX_SETS]; /* how many of those draws came before each bind */
    struct layer_set_use replaced[64];
};

/* LAYER_BIND_POINTS for any other. */
static inline enum layer_bind_point layer_bind_point_of(VkPipelineBindPoint point)
{
    return point == VK_PIPELINE_BIND_POINT_GRAPHICS          ? LAYER_GRAPHICS
           : point == VK_PIPELINE_BIND_POINT_COMPUTE         ? LAYER_COMPUTE
           : point == VK_PIPELINE_BIND_POINT_RAY_TRACING_KHR ? LAYER_RAYTRACING
                                                             : LAYER_BIND_POINTS;
}

/* Credits the pending draws to `program`, and adds what they could reach to the open pass. */
void layer_credit_draws(struct layer_command_buffer *buffer, uint32_t program);

/* Adds everything that is bound. */
void layer_note_bindings(struct layer_command_buffer *buffer, enum layer_bind_point point,
                         uint32_t program);

/* The app keeps descriptors in memory of its own, so any image that a shader could read may be
 * read. */
void layer_note_descriptor_memory(struct layer_device *device);
