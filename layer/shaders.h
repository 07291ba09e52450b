/* The ways in which a shader enters Vulkan. */
#pragma once
#include "layer/device.h"

/* A module, the module behind an identifier, a pipeline binary or a shader object. */
struct layer_shader {
    struct layer_object object;
    struct cap_shader facts; /* only a shader object has a stage */
};

/* Identifies a pipeline's stage, and records it if it is new. `pipeline_chain` is the pNext of the
 * pipeline's create info. False if the stage is unknown. */
bool layer_identify_stage(struct layer_device *device, const VkPipelineShaderStageCreateInfo *stage,
                          const void *pipeline_chain, struct cap_shader *shader);
