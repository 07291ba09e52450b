/* The descriptors that are bound in a command buffer. A bind stores handles; the next draw or
 * dispatch copies what is in them to the pass. */
#pragma once
#include "layer/descriptors.h"

struct layer_command_buffer;

enum layer_bind_point { LAYER_GRAPHICS, LAYER_COMPUTE, LAYER_RAYTRACING, LAYER_BIND_POINTS };

enum { LAYER_MAX_SETS = 32 };

struct layer_bindings {
    uint32_t unnoted, bound;              /* a bit for each set number */
    VkDescriptorSet sets[LAYER_MAX_SETS]; /* null where descriptors were pushed */
    CAP_ARRAY(struct layer_descriptor) pushed;
};

/* LAYER_BIND_POINTS for any other. */
static inline enum layer_bind_point layer_bind_point_of(VkPipelineBindPoint point)
{
    return point == VK_PIPELINE_BIND_POINT_GRAPHICS          ? LAYER_GRAPHICS
           : point == VK_PIPELINE_BIND_POINT_COMPUTE         ? LAYER_COMPUTE
           : point == VK_PIPELINE_BIND_POINT_RAY_TRACING_KHR ? LAYER_RAYTRACING
                                                             : LAYER_BIND_POINTS;
}

/* For a new pass or program. */
static inline void layer_bindings_renote(struct layer_bindings *bindings)
{
    bindings->unnoted = bindings->bound;
}

/* Adds what is unnoted to the open pass, as accesses by `program`. */
void layer_note_bindings(struct layer_command_buffer *buffer, enum layer_bind_point point,
                         uint32_t program);

/* The app keeps descriptors in memory of its own, so any image that a shader could read may be
 * read. */
void layer_note_descriptor_memory(struct layer_device *device);
