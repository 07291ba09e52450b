#include "tests/null_driver/client/client.h"

static const uint32_t vertex_words[] = {
#include "triangle.vert.inc"
};
static const uint32_t textured_words[] = {
#include "textured.frag.inc"
};
static const uint32_t plain_words[] = {
#include "plain.frag.inc"
};
static const uint32_t compute_words[] = {
#include "empty.comp.inc"
};
static const uint32_t specialized_words[] = {
#include "specialized.comp.inc"
};

static const uint32_t raygen_words[] = {
#include "empty.rgen.inc"
};

const struct client_code client_vertex_code = {vertex_words, sizeof vertex_words};
const struct client_code client_fragment_codes[] = {{textured_words, sizeof textured_words},
                                                    {plain_words, sizeof plain_words}};
const struct client_code client_compute_code = {compute_words, sizeof compute_words};
const struct client_code client_specialized_code = {specialized_words, sizeof specialized_words};
const struct client_code client_raygen_code = {raygen_words, sizeof raygen_words};

VkShaderModule client_module(struct client *client, struct client_code code)
{
    const VkShaderModuleCreateInfo info = {VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                           client->create_chain, 0, code.bytes, code.words};
    VkShaderModule module;
    VK_CHECK(vkCreateShaderModule(client->device, &info, NULL, &module));
    CLIENT_OWN(client, vkDestroyShaderModule, module);
    return module;
}

VkPipelineShaderStageCreateInfo client_stage(VkShaderStageFlagBits stage, VkShaderModule module,
                                             const void *chain)
{
    return (VkPipelineShaderStageCreateInfo){
        VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO, chain, 0, stage, module, "main", NULL};
}

void client_stages(struct client *client, struct client_code fragment_code,
                   VkPipelineShaderStageCreateInfo stages[2])
{
    stages[0] =
        client_stage(VK_SHADER_STAGE_VERTEX_BIT, client_module(client, client_vertex_code), NULL);
    stages[1] =
        client_stage(VK_SHADER_STAGE_FRAGMENT_BIT, client_module(client, fragment_code), NULL);
}

static const VkFormat color_format = CLIENT_COLOR_FORMAT;
static const VkPipelineRenderingCreateInfo rendering = {
    .sType = VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO,
    .colorAttachmentCount = 1,
    .pColorAttachmentFormats = &color_format,
    .depthAttachmentFormat = CLIENT_DEPTH_FORMAT};
static const VkPipelineVertexInputStateCreateInfo no_vertex_input = {
    .sType = VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO};
static const VkPipelineInputAssemblyStateCreateInfo triangles = {
    .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
    .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST};
static const VkPipelineViewportStateCreateInfo one_viewport = {
    VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO, .viewportCount = 1, .scissorCount = 1};
static const VkPipelineRasterizationStateCreateInfo filled = {
    VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO, .lineWidth = 1};
static const VkPipelineMultisampleStateCreateInfo one_sample = {
    VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
    .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT};
static const VkPipelineDepthStencilStateCreateInfo depth_tested = {
    VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO, .depthTestEnable = VK_TRUE,
    .depthWriteEnable = VK_TRUE, .depthCompareOp = VK_COMPARE_OP_LESS};
static const VkPipelineColorBlendAttachmentState all_channels = {.colorWriteMask = 0xf};
static const VkPipelineColorBlendStateCreateInfo opaque = {
    VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO, .attachmentCount = 1,
    .pAttachments = &all_channels};
static const VkDynamicState dynamic_states[] = {VK_DYNAMIC_STATE_VIEWPORT,
                                                VK_DYNAMIC_STATE_SCISSOR};
static const VkPipelineDynamicStateCreateInfo dynamic = {
    VK_STRUCTURE_TYPE_PIPELINE_DYNAMIC_STATE_CREATE_INFO,
    .dynamicStateCount = COUNT_OF(dynamic_states), .pDynamicStates = dynamic_states};

VkGraphicsPipelineCreateInfo client_pipeline_info(const struct client *client,
                                                  VkRenderPass render_pass,
                                                  const VkPipelineShaderStageCreateInfo stages[2])
{
    return (VkGraphicsPipelineCreateInfo){
        .sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
        .pNext = render_pass ? client->create_chain : &rendering,
        .stageCount = 2,
        .pStages = stages,
        .pVertexInputState = &no_vertex_input,
        .pInputAssemblyState = &triangles,
        .pViewportState = &one_viewport,
        .pRasterizationState = &filled,
        .pMultisampleState = &one_sample,
        .pDepthStencilState = &depth_tested,
        .pColorBlendState = &opaque,
        .pDynamicState = &dynamic,
        .layout = client->layout,
        .renderPass = render_pass,
    };
}

VkPipeline client_create_pipeline(struct client *client, const VkGraphicsPipelineCreateInfo *info)
{
    VkPipeline pipeline;
    VK_CHECK(vkCreateGraphicsPipelines(client->device, VK_NULL_HANDLE, 1, info, NULL, &pipeline));
    CLIENT_OWN(client, vkDestroyPipeline, pipeline);
    return pipeline;
}

VkPipeline client_pipeline(struct client *client, VkRenderPass render_pass,
                           struct client_code fragment_code)
{
    VkPipelineShaderStageCreateInfo stages[2];
    client_stages(client, fragment_code, stages);
    const VkGraphicsPipelineCreateInfo info = client_pipeline_info(client, render_pass, stages);
    return client_create_pipeline(client, &info);
}
