/* Render pass and framebuffer objects. A pass's resolve targets follow its other attachments. */
#include "tests/vulkan/harness/pass.h"

enum { MAX_SLOTS = 2 * MAX_ATTACHMENTS };

struct slots {
    uint32_t count;
    struct attachment at[MAX_SLOTS];
    VkImageView views[MAX_SLOTS];
    uint32_t resolve_of[MAX_ATTACHMENTS];
};

struct subpass_references {
    VkAttachmentReference2 inputs[MAX_ATTACHMENTS], colors[MAX_ATTACHMENTS];
    VkAttachmentReference2 resolves[MAX_ATTACHMENTS], depth, depth_resolve;
    VkSubpassDescriptionDepthStencilResolve depth_resolve_info;
    VkMultisampledRenderToSingleSampledInfoEXT on_chip;
};

static struct slots slots_of(const struct pass *pass)
{
    struct slots slots = {.count = pass->attachment_count};
    for (uint32_t i = 0; i < pass->attachment_count; i++) {
        slots.at[i] = pass->info.attachments[i];
        slots.resolve_of[i] = slots.at[i].resolve ? slots.count : VK_ATTACHMENT_UNUSED;
        if (slots.at[i].resolve)
            slots.at[slots.count++] = (struct attachment){
                .image = slots.at[i].resolve,
                .ops = slots.at[i].resolve_ops ? slots.at[i].resolve_ops : SCRAP_STORE};
    }
    for (uint32_t i = 0; i < slots.count; i++)
        slots.views[i] = slots.at[i].image->view;
    return slots;
}

static VkAttachmentDescription2 describe_attachment(const struct attachment *attachment)
{
    return (VkAttachmentDescription2){
        .sType = VK_STRUCTURE_TYPE_ATTACHMENT_DESCRIPTION_2,
        .format = attachment->image->info.format,
        .samples = (VkSampleCountFlagBits)attachment->image->info.samples,
        .loadOp = load_op_of(attachment, 0),
        .storeOp = store_op_of(attachment, 0),
        .stencilLoadOp = load_op_of(attachment, VK_IMAGE_ASPECT_STENCIL_BIT),
        .stencilStoreOp = store_op_of(attachment, VK_IMAGE_ASPECT_STENCIL_BIT),
        .initialLayout = LAYOUT,
        .finalLayout = LAYOUT};
}

static VkAttachmentReference2 reference(uint32_t slot, VkImageAspectFlags aspects)
{
    return (VkAttachmentReference2){VK_STRUCTURE_TYPE_ATTACHMENT_REFERENCE_2, NULL, slot, LAYOUT,
                                    aspects};
}

static VkSubpassDescription2 describe_subpass(const struct pass *pass, const struct slots *slots,
                                              uint32_t index, struct subpass_references *references)
{
    references->depth_resolve = reference(VK_ATTACHMENT_UNUSED, 0);
    references->on_chip = on_chip_samples_of(pass);
    references->depth_resolve_info = (VkSubpassDescriptionDepthStencilResolve){
        .sType = VK_STRUCTURE_TYPE_SUBPASS_DESCRIPTION_DEPTH_STENCIL_RESOLVE,
        .pNext = pass->info.on_chip_samples ? &references->on_chip : NULL,
        .depthResolveMode = VK_RESOLVE_MODE_SAMPLE_ZERO_BIT,
        .stencilResolveMode = VK_RESOLVE_MODE_SAMPLE_ZERO_BIT};
    VkSubpassDescription2 subpass = {.sType = VK_STRUCTURE_TYPE_SUBPASS_DESCRIPTION_2,
                                     .pNext = &references->depth_resolve_info,
                                     .viewMask = pass->info.view_mask,
                                     .pInputAttachments = references->inputs,
                                     .pColorAttachments = references->colors};

    for (uint32_t i = 0; i < pass->attachment_count; i++) {
        const struct attachment *attachment = &pass->info.attachments[i];
        VkImageAspectFlags aspects = attachment->image->aspects;
        if (attachment->read_in & SUBPASS(index))
            references->inputs[subpass.inputAttachmentCount++] = reference(i, aspects);
        if (!(attachment->written_in & SUBPASS(index)))
            continue;
        bool resolves = attachment->resolve && attachment->written_in < SUBPASS(index + 1);
        uint32_t resolve = resolves ? slots->resolve_of[i] : VK_ATTACHMENT_UNUSED;
        if (aspects == VK_IMAGE_ASPECT_COLOR_BIT) {
            references->resolves[subpass.colorAttachmentCount] = reference(resolve, aspects);
            references->colors[subpass.colorAttachmentCount++] = reference(i, aspects);
            if (resolves)
                subpass.pResolveAttachments = references->resolves;
        } else {
            references->depth = reference(i, aspects);
            references->depth_resolve = reference(resolve, aspects);
            subpass.pDepthStencilAttachment = &references->depth;
            if (resolves)
                references->depth_resolve_info.pDepthStencilResolveAttachment =
                    &references->depth_resolve;
        }
    }
    return subpass;
}

static VkSubpassDependency2 dependency_on_previous(uint32_t subpass)
{
    const VkPipelineStageFlags stages =
        VK_PIPELINE_STAGE_EARLY_FRAGMENT_TESTS_BIT | VK_PIPELINE_STAGE_FRAGMENT_SHADER_BIT |
        VK_PIPELINE_STAGE_LATE_FRAGMENT_TESTS_BIT | VK_PIPELINE_STAGE_COLOR_ATTACHMENT_OUTPUT_BIT;
    return (VkSubpassDependency2){.sType = VK_STRUCTURE_TYPE_SUBPASS_DEPENDENCY_2,
                                  .srcSubpass = subpass - 1,
                                  .dstSubpass = subpass,
                                  .srcStageMask = stages,
                                  .dstStageMask = stages,
                                  .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
                                  .dstAccessMask =
                                      VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT,
                                  .dependencyFlags = VK_DEPENDENCY_BY_REGION_BIT};
}

static const VkAttachmentReference *
references_version_1(struct gpu *gpu, const VkAttachmentReference2 *references, uint32_t count)
{
    if (!references)
        return NULL;
    VkAttachmentReference *converted = gpu_allocate(gpu, count * sizeof *converted);
    for (uint32_t i = 0; i < count; i++)
        converted[i] = (VkAttachmentReference){references[i].attachment, references[i].layout};
    return converted;
}

static void create_version_1(struct pass *pass, const VkRenderPassCreateInfo2 *info)
{
    struct gpu *gpu = pass->gpu;
    VkAttachmentDescription attachments[MAX_SLOTS];
    for (uint32_t i = 0; i < info->attachmentCount; i++) {
        const VkAttachmentDescription2 *from = &info->pAttachments[i];
        attachments[i] = (VkAttachmentDescription){
            from->flags,         from->format,         from->samples, from->loadOp, from->storeOp,
            from->stencilLoadOp, from->stencilStoreOp, LAYOUT,        LAYOUT};
    }
    VkSubpassDescription subpasses[MAX_SUBPASSES];
    uint32_t view_masks[MAX_SUBPASSES];
    for (uint32_t i = 0; i < info->subpassCount; i++) {
        const VkSubpassDescription2 *from = &info->pSubpasses[i];
        uint32_t inputs = from->inputAttachmentCount, colors = from->colorAttachmentCount;
        view_masks[i] = from->viewMask;
        subpasses[i] = (VkSubpassDescription){
            .inputAttachmentCount = inputs,
            .pInputAttachments = references_version_1(gpu, from->pInputAttachments, inputs),
            .colorAttachmentCount = colors,
            .pColorAttachments = references_version_1(gpu, from->pColorAttachments, colors),
            .pResolveAttachments = references_version_1(gpu, from->pResolveAttachments, colors),
            .pDepthStencilAttachment = references_version_1(gpu, from->pDepthStencilAttachment, 1)};
    }
    VkSubpassDependency dependencies[MAX_SUBPASSES];
    for (uint32_t i = 0; i < info->dependencyCount; i++) {
        const VkSubpassDependency2 *from = &info->pDependencies[i];
        dependencies[i] = (VkSubpassDependency){
            from->srcSubpass,    from->dstSubpass,    from->srcStageMask,   from->dstStageMask,
            from->srcAccessMask, from->dstAccessMask, from->dependencyFlags};
    }
    VkRenderPassMultiviewCreateInfo multiview = {
        .sType = VK_STRUCTURE_TYPE_RENDER_PASS_MULTIVIEW_CREATE_INFO,
        .subpassCount = info->subpassCount,
        .pViewMasks = view_masks};
    VkRenderPassCreateInfo create = {.sType = VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO,
                                     .pNext = pass->info.view_mask ? &multiview : NULL,
                                     .attachmentCount = info->attachmentCount,
                                     .pAttachments = attachments,
                                     .subpassCount = info->subpassCount,
                                     .pSubpasses = subpasses,
                                     .dependencyCount = info->dependencyCount,
                                     .pDependencies = dependencies};
    must(vkCreateRenderPass(gpu->device, &create, NULL, &pass->render_pass));
}

static void create_framebuffer(struct pass *pass, const struct slots *slots)
{
    VkFramebufferAttachmentImageInfo images[MAX_SLOTS];
    for (uint32_t i = 0; i < slots->count; i++) {
        const struct image *image = slots->at[i].image;
        images[i] = (VkFramebufferAttachmentImageInfo){
            .sType = VK_STRUCTURE_TYPE_FRAMEBUFFER_ATTACHMENT_IMAGE_INFO,
            .flags = image->info.flags,
            .usage = image->usage,
            .width = image->info.width,
            .height = image->info.height,
            .layerCount = image->info.layers,
            .viewFormatCount = 1,
            .pViewFormats = &image->info.format};
    }
    VkFramebufferAttachmentsCreateInfo imageless = {
        .sType = VK_STRUCTURE_TYPE_FRAMEBUFFER_ATTACHMENTS_CREATE_INFO,
        .attachmentImageInfoCount = slots->count,
        .pAttachmentImageInfos = images};
    VkFramebufferCreateInfo create = {.sType = VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO,
                                      .renderPass = pass->render_pass,
                                      .attachmentCount = slots->count,
                                      .pAttachments = slots->views,
                                      .width = pass->extent.width,
                                      .height = pass->extent.height,
                                      .layers = pass->info.layers};
    if (pass->info.api == IMAGELESS_FRAMEBUFFER) {
        create.pNext = &imageless;
        create.flags = VK_FRAMEBUFFER_CREATE_IMAGELESS_BIT;
        create.pAttachments = NULL;
    }
    must(vkCreateFramebuffer(pass->gpu->device, &create, NULL, &pass->framebuffer));
    gpu_own(pass->gpu, VK_OBJECT_TYPE_FRAMEBUFFER, (uint64_t)pass->framebuffer);
}

void render_pass_create(struct pass *pass)
{
    struct gpu *gpu = pass->gpu;
    struct slots slots = slots_of(pass);
    VkAttachmentDescription2 attachments[MAX_SLOTS];
    for (uint32_t i = 0; i < slots.count; i++)
        attachments[i] = describe_attachment(&slots.at[i]);

    struct subpass_references references[MAX_SUBPASSES];
    VkSubpassDescription2 subpasses[MAX_SUBPASSES];
    VkSubpassDependency2 dependencies[MAX_SUBPASSES];
    for (uint32_t i = 0; i < pass->subpass_count; i++) {
        subpasses[i] = describe_subpass(pass, &slots, i, &references[i]);
        if (i > 0)
            dependencies[i - 1] = dependency_on_previous(i);
    }
    VkRenderPassCreateInfo2 create = {.sType = VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO_2,
                                      .attachmentCount = slots.count,
                                      .pAttachments = attachments,
                                      .subpassCount = pass->subpass_count,
                                      .pSubpasses = subpasses,
                                      .dependencyCount = pass->subpass_count - 1,
                                      .pDependencies = dependencies};
    if (pass->info.api == RENDER_PASS_1)
        create_version_1(pass, &create);
    else
        must(FUNCTION(gpu, vkCreateRenderPass2)(gpu->device, &create, NULL, &pass->render_pass));
    gpu_own(gpu, VK_OBJECT_TYPE_RENDER_PASS, (uint64_t)pass->render_pass);
    create_framebuffer(pass, &slots);
}

void render_pass_begin(const struct pass *pass, VkCommandBuffer commands,
                       VkSubpassContents contents)
{
    struct slots slots = slots_of(pass);
    VkClearValue clear_values[MAX_SLOTS];
    for (uint32_t i = 0; i < slots.count; i++)
        clear_values[i] = clear_value_of(&slots.at[i]);

    VkRenderPassAttachmentBeginInfo views = {
        .sType = VK_STRUCTURE_TYPE_RENDER_PASS_ATTACHMENT_BEGIN_INFO,
        .attachmentCount = slots.count,
        .pAttachments = slots.views};
    VkRenderPassBeginInfo begin = {.sType = VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO,
                                   .pNext = pass->info.api == IMAGELESS_FRAMEBUFFER ? &views : NULL,
                                   .renderPass = pass->render_pass,
                                   .framebuffer = pass->framebuffer,
                                   .renderArea = pass->info.area,
                                   .clearValueCount = slots.count,
                                   .pClearValues = clear_values};
    VkSubpassBeginInfo subpass = {.sType = VK_STRUCTURE_TYPE_SUBPASS_BEGIN_INFO,
                                  .contents = contents};
    if (pass->info.api == RENDER_PASS_1)
        vkCmdBeginRenderPass(commands, &begin, contents);
    else
        FUNCTION(pass->gpu, vkCmdBeginRenderPass2)(commands, &begin, &subpass);
}
