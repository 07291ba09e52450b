/* Shaders and pipelines. A shader's name is that of its source in tests/vulkan/shaders. */
#pragma once
#include "tests/vulkan/harness/pass.h"

enum { MAX_STAGES = 5, ALL_COMPONENTS = 0xf };

/* The model does not depend on what is drawn, so even large targets get a small triangle. */
static const VkViewport triangle_viewport = {0, 0, 48, 48, 0, 1};

struct text shader_path(const char *name);
VkShaderStageFlagBits shader_stage_of(const char *name);
const VkShaderModuleCreateInfo *shader_code(struct gpu *gpu, const char *name);
VkShaderModule shader_module(struct gpu *gpu, const char *name); /* the caller destroys it */

/* With `is_inline` the code is chained to the stage. Otherwise the caller destroys the module. */
VkPipelineShaderStageCreateInfo shader_stage(struct gpu *gpu, const char *name, bool is_inline);
void shader_stages_destroy(const struct gpu *gpu, const VkPipelineShaderStageCreateInfo *stages,
                           uint32_t count);

struct pipeline_info {
    const char *shaders[MAX_STAGES];
    const char *shared_module; /* holds the code of all stages, in place of their own files */
    bool is_inline;
    uint32_t subpass;
    VkPipelineCreateFlags flags;
    const void *next;
    VkPipelineLayout layout;                              /* null for the device's */
    void (*adjust)(VkGraphicsPipelineCreateInfo *create); /* has the last word; may be NULL */
};

/* Modules are destroyed as soon as the pipeline exists, as many apps do. */
#define PIPELINE(pass, ...) graphics_pipeline(pass, (struct pipeline_info){__VA_ARGS__})
VkPipeline graphics_pipeline(const struct pass *pass, struct pipeline_info info);
VkPipeline compute_pipeline(struct gpu *gpu, const char *name, bool is_inline);
VkPipeline compute_pipeline_in(struct gpu *gpu, VkPipelineLayout layout, const char *name,
                               bool is_inline);

/* Binds a graphics pipeline and makes one draw. */
void draw_with(VkCommandBuffer commands, VkPipeline pipeline, uint32_t vertices);
/* Gives count.comp and count.rgen a new counter, which each invocation raises by one. */
void counter_bind(struct gpu *gpu, VkCommandBuffer commands);
/* One compute pass. */
void dispatch_with(struct gpu *gpu, VkCommandBuffer commands, VkPipeline pipeline, uint32_t groups);
