#include "tests/vulkan/harness/pass.h"

#include "tests/vulkan/harness/pipeline.h"

static const struct {
    VkAttachmentLoadOp load;
    VkAttachmentStoreOp store;
} operations[] = {
    [DEFAULT_OPERATIONS] = {VK_ATTACHMENT_LOAD_OP_CLEAR, VK_ATTACHMENT_STORE_OP_STORE},
    [CLEAR_STORE] = {VK_ATTACHMENT_LOAD_OP_CLEAR, VK_ATTACHMENT_STORE_OP_STORE},
    [CLEAR_DISCARD] = {VK_ATTACHMENT_LOAD_OP_CLEAR, VK_ATTACHMENT_STORE_OP_DONT_CARE},
    [LOAD_STORE] = {VK_ATTACHMENT_LOAD_OP_LOAD, VK_ATTACHMENT_STORE_OP_STORE},
    [LOAD_DISCARD] = {VK_ATTACHMENT_LOAD_OP_LOAD, VK_ATTACHMENT_STORE_OP_DONT_CARE},
    [LOAD_NONE] = {VK_ATTACHMENT_LOAD_OP_LOAD, VK_ATTACHMENT_STORE_OP_NONE},
    [SCRAP_STORE] = {VK_ATTACHMENT_LOAD_OP_DONT_CARE, VK_ATTACHMENT_STORE_OP_STORE},
    [SCRAP_DISCARD] = {VK_ATTACHMENT_LOAD_OP_DONT_CARE, VK_ATTACHMENT_STORE_OP_DONT_CARE},
    [NONE_NONE] = {VK_ATTACHMENT_LOAD_OP_NONE_EXT, VK_ATTACHMENT_STORE_OP_NONE},
};

static enum operations operations_of(const struct attachment *attachment, VkImageAspectFlags aspect)
{
    bool differs = aspect == VK_IMAGE_ASPECT_STENCIL_BIT && attachment->stencil_ops;
    return differs ? attachment->stencil_ops : attachment->ops;
}

VkAttachmentLoadOp load_op_of(const struct attachment *attachment, VkImageAspectFlags aspect)
{
    return operations[operations_of(attachment, aspect)].load;
}

VkAttachmentStoreOp store_op_of(const struct attachment *attachment, VkImageAspectFlags aspect)
{
    return operations[operations_of(attachment, aspect)].store;
}

VkClearValue clear_value_of(const struct attachment *attachment)
{
    if (attachment->clear)
        return *attachment->clear;
    if (attachment->image->aspects == VK_IMAGE_ASPECT_COLOR_BIT)
        return (VkClearValue){.color = {{0.1F, 0.2F, 0.3F, 1}}};
    return (VkClearValue){.depthStencil = {1, 7}};
}

VkMultisampledRenderToSingleSampledInfoEXT on_chip_samples_of(const struct pass *pass)
{
    return (VkMultisampledRenderToSingleSampledInfoEXT){
        .sType = VK_STRUCTURE_TYPE_MULTISAMPLED_RENDER_TO_SINGLE_SAMPLED_INFO_EXT,
        .multisampledRenderToSingleSampledEnable = VK_TRUE,
        .rasterizationSamples = (VkSampleCountFlagBits)pass->info.on_chip_samples};
}

static VkImageAspectFlags bound_aspects(const struct attachment *attachment)
{
    return attachment->depth_only ? VK_IMAGE_ASPECT_DEPTH_BIT : attachment->image->aspects;
}

struct subpass_formats pass_formats(const struct pass *pass, uint32_t subpass)
{
    struct subpass_formats formats = {.samples = VK_SAMPLE_COUNT_1_BIT};
    for (uint32_t i = 0; i < pass->attachment_count; i++) {
        const struct attachment *attachment = &pass->info.attachments[i];
        if (!(attachment->written_in & SUBPASS(subpass)))
            continue;
        const struct image_info *image = &attachment->image->info;
        VkImageAspectFlags aspects = bound_aspects(attachment);
        formats.samples = (VkSampleCountFlagBits)image->samples;
        if (aspects & VK_IMAGE_ASPECT_COLOR_BIT)
            formats.colors[formats.color_count++] = image->format;
        if (aspects & VK_IMAGE_ASPECT_STENCIL_BIT)
            formats.stencil = image->format;
        if (aspects & VK_IMAGE_ASPECT_DEPTH_BIT) {
            formats.depth = image->format;
            formats.writes_depth = store_op_of(attachment, aspects) != VK_ATTACHMENT_STORE_OP_NONE;
        }
    }
    if (pass->info.on_chip_samples)
        formats.samples = (VkSampleCountFlagBits)pass->info.on_chip_samples;
    return formats;
}

const struct pass *pass_create(struct gpu *gpu, struct pass_info info)
{
    struct pass *pass = gpu_allocate(gpu, sizeof *pass);
    *pass = (struct pass){.gpu = gpu, .info = info, .subpass_count = 1, .extent = info.area.extent};

    for (uint32_t i = 0; i < MAX_ATTACHMENTS && info.attachments[i].image; i++) {
        struct attachment *attachment = &pass->info.attachments[pass->attachment_count++];
        if (!attachment->written_in && !attachment->read_in && !attachment->unused)
            attachment->written_in = SUBPASS(0);
        while ((attachment->written_in | attachment->read_in) >> pass->subpass_count)
            pass->subpass_count++;
    }
    const struct image *first = info.attachments[0].image;
    if (first)
        pass->extent = (VkExtent2D){first->info.width, first->info.height};
    if (!info.area.extent.width)
        pass->info.area.extent = pass->extent;
    if (!info.layers)
        pass->info.layers = 1;

    if (info.api != DYNAMIC_RENDERING)
        render_pass_create(pass);
    for (uint32_t subpass = 0; subpass < pass->subpass_count && !info.has_no_pipelines; subpass++) {
        bool has_color = pass_formats(pass, subpass).color_count > 0;
        pass->pipelines[subpass] =
            PIPELINE(pass, .subpass = subpass,
                     .shaders = {"triangle.vert", has_color ? "gradient.frag" : NULL});
    }
    return pass;
}

const struct pass *plain_pass(struct gpu *gpu, enum pass_api api, uint32_t width, uint32_t height)
{
    return PASS(gpu, .api = api, .attachments = {{.image = IMAGE(gpu, RGBA8, width, height)}});
}

static VkRenderingAttachmentInfo rendering_attachment(const struct pass *pass,
                                                      const struct attachment *attachment,
                                                      VkImageAspectFlags aspect)
{
    VkRenderingAttachmentInfo info = {.sType = VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO,
                                      .imageView = attachment->unused ? VK_NULL_HANDLE
                                                                      : attachment->image->view,
                                      .imageLayout = LAYOUT,
                                      .resolveImageLayout = LAYOUT,
                                      .loadOp = load_op_of(attachment, aspect),
                                      .storeOp = store_op_of(attachment, aspect),
                                      .clearValue = clear_value_of(attachment)};
    if (attachment->resolve)
        info.resolveImageView = attachment->resolve->view;
    if (attachment->resolve || pass->info.on_chip_samples)
        info.resolveMode = aspect == VK_IMAGE_ASPECT_COLOR_BIT ? VK_RESOLVE_MODE_AVERAGE_BIT
                                                               : VK_RESOLVE_MODE_SAMPLE_ZERO_BIT;
    return info;
}

static void begin_rendering(const struct pass *pass, VkCommandBuffer commands,
                            VkRenderingFlags flags)
{
    VkRenderingAttachmentInfo colors[MAX_ATTACHMENTS], depth, stencil;
    VkMultisampledRenderToSingleSampledInfoEXT on_chip = on_chip_samples_of(pass);
    VkRenderingInfo info = {.sType = VK_STRUCTURE_TYPE_RENDERING_INFO,
                            .pNext = pass->info.on_chip_samples ? &on_chip : NULL,
                            .flags = flags,
                            .renderArea = pass->info.area,
                            .layerCount = pass->info.layers,
                            .viewMask = pass->info.view_mask,
                            .pColorAttachments = colors};
    for (uint32_t i = 0; i < pass->attachment_count; i++) {
        const struct attachment *attachment = &pass->info.attachments[i];
        VkImageAspectFlags aspects = bound_aspects(attachment);
        if (aspects & VK_IMAGE_ASPECT_COLOR_BIT)
            colors[info.colorAttachmentCount++] = rendering_attachment(pass, attachment, aspects);
        if (aspects & VK_IMAGE_ASPECT_DEPTH_BIT) {
            depth = rendering_attachment(pass, attachment, VK_IMAGE_ASPECT_DEPTH_BIT);
            info.pDepthAttachment = &depth;
        }
        if (aspects & VK_IMAGE_ASPECT_STENCIL_BIT) {
            stencil = rendering_attachment(pass, attachment, VK_IMAGE_ASPECT_STENCIL_BIT);
            info.pStencilAttachment = &stencil;
        }
    }
    FUNCTION(pass->gpu, vkCmdBeginRendering)(commands, &info);
}

static VkSubpassContents contents_of(VkRenderingFlags flags)
{
    return flags & VK_RENDERING_CONTENTS_SECONDARY_COMMAND_BUFFERS_BIT
               ? VK_SUBPASS_CONTENTS_SECONDARY_COMMAND_BUFFERS
               : VK_SUBPASS_CONTENTS_INLINE;
}

void pass_begin(const struct pass *pass, VkCommandBuffer commands, VkRenderingFlags flags)
{
    if (pass->info.api == DYNAMIC_RENDERING)
        begin_rendering(pass, commands, flags);
    else
        render_pass_begin(pass, commands, contents_of(flags));
}

static const VkSubpassEndInfo subpass_end = {.sType = VK_STRUCTURE_TYPE_SUBPASS_END_INFO};

void pass_next_subpass(const struct pass *pass, VkCommandBuffer commands, VkRenderingFlags flags)
{
    VkSubpassBeginInfo begin = {.sType = VK_STRUCTURE_TYPE_SUBPASS_BEGIN_INFO,
                                .contents = contents_of(flags)};
    if (pass->info.api == RENDER_PASS_1)
        vkCmdNextSubpass(commands, begin.contents);
    else
        FUNCTION(pass->gpu, vkCmdNextSubpass2)(commands, &begin, &subpass_end);
}

void pass_suspend(const struct pass *pass, VkCommandBuffer commands)
{
    FUNCTION(pass->gpu, vkCmdEndRendering)(commands);
}

void pass_end(const struct pass *pass, VkCommandBuffer commands)
{
    if (pass->info.api == DYNAMIC_RENDERING)
        FUNCTION(pass->gpu, vkCmdEndRendering)(commands);
    else if (pass->info.api == RENDER_PASS_1)
        vkCmdEndRenderPass(commands);
    else
        FUNCTION(pass->gpu, vkCmdEndRenderPass2)(commands, &subpass_end);
    full_barrier(commands);
}

void pass_bind(const struct pass *pass, VkCommandBuffer commands, uint32_t subpass)
{
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pass->pipelines[subpass]);
}

void pass_draw(const struct pass *pass, VkCommandBuffer commands, uint32_t draws)
{
    pass_bind(pass, commands, 0);
    for (uint32_t i = 0; i < draws; i++)
        vkCmdDraw(commands, 3, 1, 0, 0);
}

void pass_record(const struct pass *pass, VkCommandBuffer commands)
{
    pass_begin(pass, commands, 0);
    for (uint32_t subpass = 0; subpass < pass->subpass_count; subpass++) {
        if (subpass > 0)
            pass_next_subpass(pass, commands, 0);
        pass_bind(pass, commands, subpass);
        vkCmdDraw(commands, 3, 1, 0, 0);
    }
    pass_end(pass, commands);
}

VkCommandBuffer pass_secondary(const struct pass *pass, struct continuation continuation)
{
    struct subpass_formats formats = pass_formats(pass, continuation.subpass);
    VkCommandBufferInheritanceRenderingInfo rendering = {
        .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_INHERITANCE_RENDERING_INFO,
        .flags = continuation.flags,
        .viewMask = pass->info.view_mask,
        .colorAttachmentCount = formats.color_count,
        .pColorAttachmentFormats = formats.colors,
        .depthAttachmentFormat = formats.depth,
        .stencilAttachmentFormat = formats.stencil,
        .rasterizationSamples = formats.samples};
    VkCommandBufferInheritanceInfo inheritance = {
        .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_INHERITANCE_INFO,
        .pNext = pass->info.api == DYNAMIC_RENDERING ? &rendering : NULL,
        .renderPass = pass->render_pass,
        .subpass = continuation.subpass};
    return secondary_begin(pass->gpu,
                           continuation.usage | VK_COMMAND_BUFFER_USAGE_RENDER_PASS_CONTINUE_BIT,
                           &inheritance);
}
