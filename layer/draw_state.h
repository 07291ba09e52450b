/* The fixed-function state that findings need, from pipelines and from dynamic state. */
#pragma once
#include <stdbool.h>
#include <vulkan/vulkan_core.h>

struct layer_device;

struct layer_draw_state {
    uint16_t flags;       /* enum cap_draw_state */
    uint16_t vertex_size; /* as in struct cap_tally */
};

/* Zero is a pipeline that has no state yet. */
struct layer_pipeline_state {
    struct layer_draw_state fixed;
    uint16_t dynamic_flags;
    bool dynamic_vertex_size;
    bool discards_primitives;
};

void layer_link_state(struct layer_pipeline_state *state,
                      const struct layer_pipeline_state *library);

/* Call after linking. Follows only those pointers that Vulkan requires to be valid. */
void layer_read_state(struct layer_device *device, struct layer_pipeline_state *state,
                      const VkGraphicsPipelineCreateInfo *info,
                      VkGraphicsPipelineLibraryFlagsEXT subsets);

static inline void layer_bind_state(struct layer_draw_state *state,
                                    const struct layer_pipeline_state *pipeline)
{
    *state = (struct layer_draw_state){(state->flags & pipeline->dynamic_flags) |
                                           (pipeline->fixed.flags & ~pipeline->dynamic_flags),
                                       pipeline->dynamic_vertex_size ? state->vertex_size
                                                                     : pipeline->fixed.vertex_size};
}
