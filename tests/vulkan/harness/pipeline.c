#include "tests/vulkan/harness/pipeline.h"

#include "tests/support/files.h"

#include <stdlib.h>
#include <string.h>

struct text shader_path(const char *name)
{
    return text_format("%s/tests/vulkan/shaders/%s.spv", TILEMETER_BUILD_DIR, name);
}

VkShaderStageFlagBits shader_stage_of(const char *name)
{
    static const struct {
        const char *suffix;
        VkShaderStageFlagBits stage;
    } stages[] = {
        {".vert", VK_SHADER_STAGE_VERTEX_BIT},
        {".tesc", VK_SHADER_STAGE_TESSELLATION_CONTROL_BIT},
        {".tese", VK_SHADER_STAGE_TESSELLATION_EVALUATION_BIT},
        {".geom", VK_SHADER_STAGE_GEOMETRY_BIT},
        {".frag", VK_SHADER_STAGE_FRAGMENT_BIT},
        {".comp", VK_SHADER_STAGE_COMPUTE_BIT},
        {".task", VK_SHADER_STAGE_TASK_BIT_EXT},
        {".mesh", VK_SHADER_STAGE_MESH_BIT_EXT},
        {".rgen", VK_SHADER_STAGE_RAYGEN_BIT_KHR},
        {".rmiss", VK_SHADER_STAGE_MISS_BIT_KHR},
    };
    for (size_t i = 0; i < COUNT_OF(stages); i++) {
        if (strstr(name, stages[i].suffix))
            return stages[i].stage;
    }
    fail_test("%s names no stage", name);
}

const VkShaderModuleCreateInfo *shader_code(struct gpu *gpu, const char *name)
{
    size_t size;
    char *bytes = file_read(shader_path(name).chars, &size);
    VkShaderModuleCreateInfo *code = gpu_allocate(gpu, sizeof *code);
    *code = (VkShaderModuleCreateInfo){.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                       .codeSize = size,
                                       .pCode = memcpy(gpu_allocate(gpu, size), bytes, size)};
    free(bytes);
    return code;
}

VkShaderModule shader_module(struct gpu *gpu, const char *name)
{
    VkShaderModule module;
    must(vkCreateShaderModule(gpu->device, shader_code(gpu, name), NULL, &module));
    return module;
}

VkPipelineShaderStageCreateInfo shader_stage(struct gpu *gpu, const char *name, bool is_inline)
{
    return (VkPipelineShaderStageCreateInfo){
        .sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
        .pNext = is_inline ? shader_code(gpu, name) : NULL,
        .stage = shader_stage_of(name),
        .module = is_inline ? VK_NULL_HANDLE : shader_module(gpu, name),
        .pName = "main"};
}

void shader_stages_destroy(const struct gpu *gpu, const VkPipelineShaderStageCreateInfo *stages,
                           uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        vkDestroyShaderModule(gpu->device, stages[i].module, NULL);
}

static uint32_t create_stages(struct gpu *gpu, const struct pipeline_info *info,
                              VkPipelineShaderStageCreateInfo stages[MAX_STAGES])
{
    VkShaderModule shared = VK_NULL_HANDLE;
    if (info->shared_module) {
        shared = shader_module(gpu, info->shared_module);
        gpu_own(gpu, VK_OBJECT_TYPE_SHADER_MODULE, (uint64_t)shared);
    }
    uint32_t count = 0;
    for (; count < MAX_STAGES && info->shaders[count]; count++) {
        stages[count] = shader_stage(gpu, info->shaders[count], info->is_inline || shared);
        if (shared) {
            stages[count].pNext = NULL;
            stages[count].module = shared;
        }
    }
    return count;
}

VkPipeline graphics_pipeline(const struct pass *pass, struct pipeline_info info)
{
    struct gpu *gpu = pass->gpu;
    struct subpass_formats formats = pass_formats(pass, info.subpass);
    VkPipelineShaderStageCreateInfo stages[MAX_STAGES];
    uint32_t stage_count = create_stages(gpu, &info, stages);
    bool tessellates =
        stage_count > 1 && stages[1].stage == VK_SHADER_STAGE_TESSELLATION_CONTROL_BIT;

    VkPipelineVertexInputStateCreateInfo vertex_input = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO};
    VkPipelineInputAssemblyStateCreateInfo assembly = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
        .topology =
            tessellates ? VK_PRIMITIVE_TOPOLOGY_PATCH_LIST : VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST};
    VkPipelineTessellationStateCreateInfo tessellation = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_TESSELLATION_STATE_CREATE_INFO,
        .patchControlPoints = 3};
    VkPipelineViewportStateCreateInfo viewport = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO,
        .viewportCount = 1,
        .pViewports = &triangle_viewport,
        .scissorCount = 1,
        .pScissors = &pass->info.area};
    VkPipelineRasterizationStateCreateInfo rasterization = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO, .lineWidth = 1};
    VkPipelineMultisampleStateCreateInfo multisample = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
        .rasterizationSamples = formats.samples};
    VkPipelineDepthStencilStateCreateInfo depth = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO,
        .depthTestEnable = formats.writes_depth,
        .depthWriteEnable = formats.writes_depth,
        .depthCompareOp = VK_COMPARE_OP_ALWAYS};
    /* Draws add up, so one that is lost or repeated changes the pixels. */
    VkPipelineColorBlendAttachmentState targets[MAX_ATTACHMENTS] = {
        {.blendEnable = VK_TRUE,
         .srcColorBlendFactor = VK_BLEND_FACTOR_ONE,
         .dstColorBlendFactor = VK_BLEND_FACTOR_ONE,
         .colorWriteMask = ALL_COMPONENTS}};
    VkPipelineColorBlendStateCreateInfo blend = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
        .attachmentCount = formats.color_count,
        .pAttachments = targets};
    VkPipelineRenderingCreateInfo rendering = {.sType =
                                                   VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO,
                                               .pNext = info.next,
                                               .viewMask = pass->info.view_mask,
                                               .colorAttachmentCount = formats.color_count,
                                               .pColorAttachmentFormats = formats.colors,
                                               .depthAttachmentFormat = formats.depth,
                                               .stencilAttachmentFormat = formats.stencil};

    VkGraphicsPipelineCreateInfo create = {.sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
                                           .pNext = pass->info.api == DYNAMIC_RENDERING ? &rendering
                                                                                        : info.next,
                                           .flags = info.flags,
                                           .stageCount = stage_count,
                                           .pStages = stage_count ? stages : NULL,
                                           .pVertexInputState = &vertex_input,
                                           .pInputAssemblyState = &assembly,
                                           .pTessellationState = tessellates ? &tessellation : NULL,
                                           .pViewportState = &viewport,
                                           .pRasterizationState = &rasterization,
                                           .pMultisampleState = &multisample,
                                           .pDepthStencilState = &depth,
                                           .pColorBlendState = &blend,
                                           .layout = info.layout ? info.layout : gpu->layout,
                                           .renderPass = pass->render_pass,
                                           .subpass = info.subpass};
    if (info.adjust)
        info.adjust(&create);
    VkPipeline pipeline;
    must(vkCreateGraphicsPipelines(gpu->device, VK_NULL_HANDLE, 1, &create, NULL, &pipeline));
    gpu_own(gpu, VK_OBJECT_TYPE_PIPELINE, (uint64_t)pipeline);
    if (!info.shared_module)
        shader_stages_destroy(gpu, stages, stage_count);
    return pipeline;
}

VkPipeline compute_pipeline(struct gpu *gpu, const char *name, bool is_inline)
{
    return compute_pipeline_in(gpu, gpu->layout, name, is_inline);
}

VkPipeline compute_pipeline_in(struct gpu *gpu, VkPipelineLayout layout, const char *name,
                               bool is_inline)
{
    VkComputePipelineCreateInfo create = {.sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
                                          .stage = shader_stage(gpu, name, is_inline),
                                          .layout = layout,
                                          .flags = VK_PIPELINE_CREATE_DISPATCH_BASE_BIT};
    VkPipeline pipeline;
    must(vkCreateComputePipelines(gpu->device, VK_NULL_HANDLE, 1, &create, NULL, &pipeline));
    gpu_own(gpu, VK_OBJECT_TYPE_PIPELINE, (uint64_t)pipeline);
    shader_stages_destroy(gpu, &create.stage, 1);
    return pipeline;
}

void draw_with(VkCommandBuffer commands, VkPipeline pipeline, uint32_t vertices)
{
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline);
    vkCmdDraw(commands, vertices, 1, 0, 0);
}

void counter_bind(struct gpu *gpu, VkCommandBuffer commands)
{
    struct buffer counter =
        buffer_create(gpu, sizeof(uint32_t), NULL, VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT);
    VkDeviceAddress address = buffer_address(gpu, counter);
    vkCmdPushConstants(commands, gpu->layout, VK_SHADER_STAGE_ALL, 0, sizeof address, &address);
}

void dispatch_with(struct gpu *gpu, VkCommandBuffer commands, VkPipeline pipeline, uint32_t groups)
{
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
    counter_bind(gpu, commands);
    vkCmdDispatch(commands, groups, 1, 1);
    full_barrier(commands);
}
