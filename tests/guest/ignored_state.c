/* Pipeline state that Vulkan ignores may point anywhere. Real drivers and the validation layer
 * follow some of these pointers themselves, so only the null driver can show that the layer does
 * not. */
#include "tests/guest/scene.h"

/* NOLINTNEXTLINE(performance-no-int-to-ptr) */
static const void *const junk = (const void *)(uintptr_t)0x10;

static VkRenderPass render_pass_without_depth(struct client *client)
{
    VkSubpassDescription subpass = {
        .pDepthStencilAttachment = &(VkAttachmentReference){.attachment = VK_ATTACHMENT_UNUSED}};
    VkRenderPassCreateInfo create = {.sType = VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO,
                                     .subpassCount = 1,
                                     .pSubpasses = &subpass};
    VkRenderPass render_pass;
    VK_CHECK(vkCreateRenderPass(client->device, &create, NULL, &render_pass));
    CLIENT_OWN(client, vkDestroyRenderPass, render_pass);
    return render_pass;
}

static void create_without_depth(struct client *client, VkGraphicsPipelineCreateInfo info)
{
    info.pDepthStencilState = junk;
    info.pNext =
        &(VkPipelineRenderingCreateInfo){.sType = VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO};
    client_create_pipeline(client, &info);
    info.pNext = NULL;
    client_create_pipeline(client, &info);
    info.renderPass = render_pass_without_depth(client);
    client_create_pipeline(client, &info);
}

static void create_without_fragments(struct client *client, VkGraphicsPipelineCreateInfo info)
{
    VkPipelineRasterizationStateCreateInfo discarding = *info.pRasterizationState;
    discarding.rasterizerDiscardEnable = VK_TRUE;
    info.pRasterizationState = &discarding;
    info.stageCount = 1;
    info.pDepthStencilState = junk;
    info.pMultisampleState = junk;
    client_create_pipeline(client, &info);
}

static void create_without_vertex_input(struct client *client, VkGraphicsPipelineCreateInfo info)
{
    info.pVertexInputState = junk;
    VkGraphicsPipelineCreateInfo mesh = info;
    VkPipelineShaderStageCreateInfo stages[] = {info.pStages[0], info.pStages[1]};
    stages[0].stage = VK_SHADER_STAGE_MESH_BIT_EXT;
    mesh.pStages = stages;
    client_create_pipeline(client, &mesh);

    info.pDynamicState = &(VkPipelineDynamicStateCreateInfo){
        .sType = VK_STRUCTURE_TYPE_PIPELINE_DYNAMIC_STATE_CREATE_INFO,
        .dynamicStateCount = 1,
        .pDynamicStates = &(VkDynamicState){VK_DYNAMIC_STATE_VERTEX_INPUT_EXT}};
    client_create_pipeline(client, &info);
}

/* All is junk that is not in `subset`. */
static VkGraphicsPipelineCreateInfo only_subset(VkGraphicsPipelineCreateInfo info,
                                                VkGraphicsPipelineLibraryFlagsEXT subset)
{
    bool has_fragments = subset == VK_GRAPHICS_PIPELINE_LIBRARY_FRAGMENT_SHADER_BIT_EXT;
    bool has_vertices = subset == VK_GRAPHICS_PIPELINE_LIBRARY_PRE_RASTERIZATION_SHADERS_BIT_EXT;
    info.stageCount = has_fragments || has_vertices;
    info.pStages += has_fragments;
    if (subset != VK_GRAPHICS_PIPELINE_LIBRARY_VERTEX_INPUT_INTERFACE_BIT_EXT)
        info.pVertexInputState = junk;
    if (!has_vertices)
        info.pRasterizationState = junk;
    if (!has_fragments)
        info.pDepthStencilState = junk;
    if (!has_fragments && subset != VK_GRAPHICS_PIPELINE_LIBRARY_FRAGMENT_OUTPUT_INTERFACE_BIT_EXT)
        info.pMultisampleState = junk;
    return info;
}

static VkPipeline link_libraries(struct client *client, VkGraphicsPipelineCreateInfo whole)
{
    VkPipeline libraries[4];
    for (uint32_t i = 0; i < COUNT_OF(libraries); i++) {
        VkGraphicsPipelineCreateInfo info = only_subset(whole, 1U << i);
        info.flags = VK_PIPELINE_CREATE_LIBRARY_BIT_KHR;
        info.pNext = &(VkGraphicsPipelineLibraryCreateInfoEXT){
            .sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_LIBRARY_CREATE_INFO_EXT, .flags = 1U << i};
        libraries[i] = client_create_pipeline(client, &info);
    }
    VkGraphicsPipelineCreateInfo info = only_subset(whole, 0);
    info.pNext = &(VkPipelineLibraryCreateInfoKHR){
        .sType = VK_STRUCTURE_TYPE_PIPELINE_LIBRARY_CREATE_INFO_KHR,
        .libraryCount = COUNT_OF(libraries),
        .pLibraries = libraries};
    return client_create_pipeline(client, &info);
}

GUEST_APP(ignored_state)
{
    struct scene scene = scene_open(0);
    struct client *client = scene.client;
    VkPipelineShaderStageCreateInfo stages[2];
    client_stages(client, client_fragment_codes[1], stages);
    VkGraphicsPipelineCreateInfo dynamic = client_pipeline_info(client, VK_NULL_HANDLE, stages);
    create_without_depth(client, dynamic);
    create_without_fragments(client, dynamic);
    create_without_vertex_input(client, dynamic);
    scene.pipeline =
        link_libraries(client, client_pipeline_info(client, scene.target.render_pass, stages));
    scene_pass(&scene, scene.commands, 3);
    scene_finish(&scene);
}

GUEST_TEST(junk_in_ignored_state_is_not_followed)
{
    struct guest *guest = guest_run(ignored_state, 0);
    assert_boolean(guest->stream, "complete", true);
    assert_length(guest_only_pass(guest), "shaders", 2);
    guest_free(guest);
}
