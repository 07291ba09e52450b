/* A Vulkan pipeline around one shader, made from its reflection alone. See also module.h. */
#pragma once
#include "tools/gpu/vulkan.h"
#include "tools/pipeline/module.h"

enum { PIPELINE_MAX_SETS = 32, PIPELINE_MAX_ATTACHMENTS = 8 };

struct pipeline_binding {
    uint32_t set;
    VkDescriptorSetLayoutBinding layout;
    const struct module_variable *variable; /* the module's; the first, if several alias */
};

/* The render pass has its colour attachments, then its inputs, then depth. */
struct pipeline_targets {
    uint32_t color_count, input_count;
    VkFormat colors[PIPELINE_MAX_ATTACHMENTS], inputs[PIPELINE_MAX_ATTACHMENTS];
    bool has_depth; /* D16, always passing: only for a shader that would otherwise lose its work */
};

struct pipeline {
    const struct gpu_device *device;
    VkShaderStageFlagBits stage;
    VkPipeline handle; /* its viewport and scissor are dynamic */

    VkPipelineLayout layout;
    VkDescriptorSetLayout sets[PIPELINE_MAX_SETS];
    uint32_t set_count;
    GArray *bindings;                             /* struct pipeline_binding */
    const struct module_variable *push_constants; /* or NULL */
    uint32_t push_bytes;

    VkRenderPass render_pass; /* loads only its inputs, which stay in the general layout */
    struct pipeline_targets targets;
};

/* The module must outlive it. */
struct pipeline *pipeline_build(const struct gpu_device *device, const struct spirv_module *module,
                                VkPipelineCreateFlags flags, char **why);
void pipeline_free(struct pipeline *pipeline); /* accepts NULL */

/* Four bytes, in the one of the three kinds that a shader reads or writes as `type`. */
VkFormat pipeline_rgba8_for(spvc_type type);

/* What a fragment shader draws to, with 8 bits for each channel. */
bool pipeline_targets_of(const struct spirv_module *fragment, struct pipeline_targets *targets,
                         char **why);

/* Steps of pipeline_build(). */
bool pipeline_make_layout(struct pipeline *pipeline, const struct spirv_module *module, char **why);
bool pipeline_make_render_pass(struct pipeline *pipeline, char **why);
