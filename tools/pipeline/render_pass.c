#include "tools/pipeline/pipeline.h"

VkFormat pipeline_rgba8_for(spvc_type type)
{
    return type_is_float(type)    ? VK_FORMAT_R8G8B8A8_UNORM
           : type_is_signed(type) ? VK_FORMAT_R8G8B8A8_SINT
                                  : VK_FORMAT_R8G8B8A8_UINT;
}

/* Any that it skips are plain colour. */
static bool place(VkFormat formats[PIPELINE_MAX_ATTACHMENTS], uint32_t *count, uint64_t first,
                  uint64_t length, VkFormat format)
{
    if (first + length > PIPELINE_MAX_ATTACHMENTS)
        return false;
    while (*count < first + length)
        formats[(*count)++] = VK_FORMAT_R8G8B8A8_UNORM;
    for (uint64_t i = first; i < first + length; i++)
        formats[i] = format;
    return true;
}

bool pipeline_targets_of(const struct spirv_module *fragment, struct pipeline_targets *targets,
                         char **why)
{
    *targets = (struct pipeline_targets){0};
    bool fits = true;
    for (guint i = 0; i < fragment->outputs->len; i++) {
        const struct module_variable *output =
            &g_array_index(fragment->outputs, struct module_variable, i);
        if (!output->used || module_decoration(fragment, output->id, SpvDecorationIndex))
            continue;
        uint32_t first = module_decorates(fragment, output->id, SpvDecorationLocation)
                             ? module_decoration(fragment, output->id, SpvDecorationLocation)
                             : targets->color_count;
        uint32_t length = module_element_count(fragment, output->type, 1);
        /* gl_FragData is as long as glslang's limit, where a variable indexes it. */
        fits &= place(targets->colors, &targets->color_count, first,
                      MIN(length, PIPELINE_MAX_ATTACHMENTS), pipeline_rgba8_for(output->type));
    }
    for (guint i = 0; i < fragment->resources->len; i++) {
        const struct module_variable *input =
            &g_array_index(fragment->resources, struct module_variable, i);
        if (module_decorates(fragment, input->id, SpvDecorationInputAttachmentIndex))
            fits &= place(targets->inputs, &targets->input_count,
                          module_decoration(fragment, input->id, SpvDecorationInputAttachmentIndex),
                          module_element_count(fragment, input->type, 1),
                          pipeline_rgba8_for(module_texel_type(fragment, input->type)));
    }
    targets->has_depth = targets->color_count == 0 || module_writes_depth(fragment);
    if (!fits)
        *why = g_strdup_printf("it has more than %d colour or input attachments",
                               PIPELINE_MAX_ATTACHMENTS);
    return fits;
}

bool pipeline_make_render_pass(struct pipeline *pipeline, char **why)
{
    const struct pipeline_targets *targets = &pipeline->targets;
    VkAttachmentDescription attachments[2 * PIPELINE_MAX_ATTACHMENTS + 1];
    VkAttachmentReference references[G_N_ELEMENTS(attachments)];
    uint32_t inputs = targets->color_count, depth = inputs + targets->input_count;
    for (uint32_t i = 0; i < depth + targets->has_depth; i++) {
        bool input = i >= inputs && i < depth;
        VkImageLayout layout = input        ? VK_IMAGE_LAYOUT_GENERAL
                               : i == depth ? VK_IMAGE_LAYOUT_DEPTH_STENCIL_ATTACHMENT_OPTIMAL
                                            : VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL;
        references[i] = (VkAttachmentReference){i, layout};
        attachments[i] = (VkAttachmentDescription){
            .format = input        ? targets->inputs[i - inputs]
                      : i == depth ? VK_FORMAT_D16_UNORM
                                   : targets->colors[i],
            .samples = VK_SAMPLE_COUNT_1_BIT,
            .loadOp = input ? VK_ATTACHMENT_LOAD_OP_LOAD : VK_ATTACHMENT_LOAD_OP_DONT_CARE,
            .storeOp = VK_ATTACHMENT_STORE_OP_STORE,
            .stencilLoadOp = VK_ATTACHMENT_LOAD_OP_DONT_CARE,
            .stencilStoreOp = VK_ATTACHMENT_STORE_OP_DONT_CARE,
            .initialLayout = input ? layout : VK_IMAGE_LAYOUT_UNDEFINED,
            .finalLayout = layout,
        };
    }
    const VkPipelineStageFlags fragment_stages =
        VK_PIPELINE_STAGE_EARLY_FRAGMENT_TESTS_BIT | VK_PIPELINE_STAGE_FRAGMENT_SHADER_BIT |
        VK_PIPELINE_STAGE_LATE_FRAGMENT_TESTS_BIT | VK_PIPELINE_STAGE_COLOR_ATTACHMENT_OUTPUT_BIT;
    const VkAccessFlags writes = VK_ACCESS_COLOR_ATTACHMENT_WRITE_BIT | VK_ACCESS_SHADER_WRITE_BIT |
                                 VK_ACCESS_DEPTH_STENCIL_ATTACHMENT_WRITE_BIT;
    const VkRenderPassCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO,
        .attachmentCount = depth + targets->has_depth,
        .pAttachments = attachments,
        .subpassCount = 1,
        .pSubpasses =
            &(VkSubpassDescription){
                .inputAttachmentCount = targets->input_count,
                .pInputAttachments = references + inputs,
                .colorAttachmentCount = targets->color_count,
                .pColorAttachments = references,
                .pDepthStencilAttachment = targets->has_depth ? references + depth : NULL,
            },
        .dependencyCount = 1,
        .pDependencies =
            &(VkSubpassDependency){
                .srcSubpass = VK_SUBPASS_EXTERNAL,
                .srcStageMask = fragment_stages,
                .dstStageMask = fragment_stages,
                .srcAccessMask = writes,
                .dstAccessMask = writes | VK_ACCESS_COLOR_ATTACHMENT_READ_BIT |
                                 VK_ACCESS_INPUT_ATTACHMENT_READ_BIT | VK_ACCESS_SHADER_READ_BIT,
            },
    };
    return GPU_TRY(pipeline->device, why, CreateRenderPass, &info, NULL, &pipeline->render_pass);
}
