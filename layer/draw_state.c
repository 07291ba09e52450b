#include "layer/draw_state.h"

#include "layer/command_buffer.h"
#include "layer/formats.h"
#include "layer/render_passes.h"

void layer_link_state(struct layer_pipeline_state *state,
                      const struct layer_pipeline_state *library)
{
    /* Each part comes from one library only, and is zero in the others. */
    state->fixed.flags |= library->fixed.flags;
    state->fixed.vertex_size |= library->fixed.vertex_size;
    state->dynamic_flags |= library->dynamic_flags;
    state->dynamic_vertex_size |= library->dynamic_vertex_size;
    state->discards_primitives |= library->discards_primitives;
}

static bool is_dynamic(const VkGraphicsPipelineCreateInfo *info, VkDynamicState which)
{
    for (uint32_t i = 0; info->pDynamicState && i < info->pDynamicState->dynamicStateCount; i++)
        if (info->pDynamicState->pDynamicStates[i] == which)
            return true;
    return false;
}

static uint16_t add_attribute(uint16_t size, VkFormat format)
{
    uint8_t bytes = layer_format_of(format)->facts.bytes;
    return bytes && size != CAP_UNKNOWN_VERTEX_SIZE ? size + bytes : CAP_UNKNOWN_VERTEX_SIZE;
}

/* The static and the dynamic descriptions differ in type, but not in these names. */
#define SUM_ATTRIBUTES(size, bindings, binding_count, attributes, attribute_count)                 \
    for (uint32_t b = 0; b < (binding_count); b++)                                                 \
        for (uint32_t a = 0;                                                                       \
             (bindings)[b].inputRate == VK_VERTEX_INPUT_RATE_VERTEX && a < (attribute_count); a++) \
            if ((attributes)[a].binding == (bindings)[b].binding)                                  \
    (size) = add_attribute(size, (attributes)[a].format)

static void read_vertex_input(struct layer_pipeline_state *state,
                              const VkGraphicsPipelineCreateInfo *info)
{
    const VkPipelineVertexInputStateCreateInfo *input = info->pVertexInputState;
    state->dynamic_vertex_size = is_dynamic(info, VK_DYNAMIC_STATE_VERTEX_INPUT_EXT);
    if (state->dynamic_vertex_size || !input)
        return;
    SUM_ATTRIBUTES(state->fixed.vertex_size, input->pVertexBindingDescriptions,
                   input->vertexBindingDescriptionCount, input->pVertexAttributeDescriptions,
                   input->vertexAttributeDescriptionCount);
}

static bool has_depth_state(struct layer_device *device, const VkGraphicsPipelineCreateInfo *info,
                            VkGraphicsPipelineLibraryFlagsEXT subsets)
{
    if (info->renderPass) {
        const struct layer_render_pass *pass =
            LAYER_FIND(device, LAYER_RENDER_PASS, info->renderPass);
        return pass && info->subpass < 64 && (pass->depth_subpasses >> info->subpass & 1);
    }
    const VkPipelineRenderingCreateInfo *formats =
        layer_find_struct(info->pNext, VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO);
    return !(subsets & VK_GRAPHICS_PIPELINE_LIBRARY_FRAGMENT_OUTPUT_INTERFACE_BIT_EXT) ||
           (formats && (formats->depthAttachmentFormat || formats->stencilAttachmentFormat));
}

static void read_flag(struct layer_pipeline_state *state, const VkGraphicsPipelineCreateInfo *info,
                      enum cap_draw_state flag, VkDynamicState dynamic, bool value)
{
    state->dynamic_flags |= is_dynamic(info, dynamic) ? (uint16_t)flag : 0;
    state->fixed.flags |= value ? (uint16_t)flag : 0;
}

void layer_read_state(struct layer_device *device, struct layer_pipeline_state *state,
                      const VkGraphicsPipelineCreateInfo *info,
                      VkGraphicsPipelineLibraryFlagsEXT subsets)
{
    if (subsets & VK_GRAPHICS_PIPELINE_LIBRARY_VERTEX_INPUT_INTERFACE_BIT_EXT)
        read_vertex_input(state, info);
    if ((subsets & VK_GRAPHICS_PIPELINE_LIBRARY_PRE_RASTERIZATION_SHADERS_BIT_EXT) &&
        info->pRasterizationState && !is_dynamic(info, VK_DYNAMIC_STATE_RASTERIZER_DISCARD_ENABLE))
        state->discards_primitives = info->pRasterizationState->rasterizerDiscardEnable;
    if (state->discards_primitives)
        return;

    if (subsets & VK_GRAPHICS_PIPELINE_LIBRARY_FRAGMENT_SHADER_BIT_EXT) {
        const VkPipelineDepthStencilStateCreateInfo *depth =
            has_depth_state(device, info, subsets) ? info->pDepthStencilState : NULL;
        read_flag(state, info, CAP_DEPTH_TEST, VK_DYNAMIC_STATE_DEPTH_TEST_ENABLE,
                  depth && depth->depthTestEnable);
        read_flag(state, info, CAP_DEPTH_WRITE, VK_DYNAMIC_STATE_DEPTH_WRITE_ENABLE,
                  depth && depth->depthWriteEnable);
        read_flag(state, info, CAP_STENCIL_TEST, VK_DYNAMIC_STATE_STENCIL_TEST_ENABLE,
                  depth && depth->stencilTestEnable);
    }
    if (subsets & VK_GRAPHICS_PIPELINE_LIBRARY_FRAGMENT_OUTPUT_INTERFACE_BIT_EXT)
        read_flag(state, info, CAP_ALPHA_TO_COVERAGE, VK_DYNAMIC_STATE_ALPHA_TO_COVERAGE_ENABLE_EXT,
                  info->pMultisampleState && info->pMultisampleState->alphaToCoverageEnable);
}

static void set_flag(struct layer_command_buffer *buffer, enum cap_draw_state flag, bool value)
{
    if (((buffer->draw_state.flags & flag) != 0) == value)
        return;
    layer_tally_draws(buffer);
    buffer->draw_state.flags ^= (uint16_t)flag;
}

#define FLAG_HOOK(command, flag)                                          \
    LAYER_COMMAND_HOOK(command, (VkCommandBuffer handle, VkBool32 value), \
                       set_flag(buffer, flag, value), handle, value)

FLAG_HOOK(CmdSetDepthTestEnable, CAP_DEPTH_TEST)
FLAG_HOOK(CmdSetDepthWriteEnable, CAP_DEPTH_WRITE)
FLAG_HOOK(CmdSetStencilTestEnable, CAP_STENCIL_TEST)
FLAG_HOOK(CmdSetAlphaToCoverageEnableEXT, CAP_ALPHA_TO_COVERAGE)

VKAPI_ATTR void VKAPI_CALL layer_CmdSetVertexInputEXT(
    VkCommandBuffer handle, uint32_t binding_count,
    const VkVertexInputBindingDescription2EXT *bindings, uint32_t attribute_count,
    const VkVertexInputAttributeDescription2EXT *attributes)
{
    struct layer_command_buffer *buffer = layer_command_buffer_of(handle);
    layer_tally_draws(buffer);
    buffer->draw_state.vertex_size = 0;
    SUM_ATTRIBUTES(buffer->draw_state.vertex_size, bindings, binding_count, attributes,
                   attribute_count);
    buffer->device->next.CmdSetVertexInputEXT(handle, binding_count, bindings, attribute_count,
                                              attributes);
}
