#include "tests/null_driver/client/client.h"

static const VkClearValue clear_values[] = {{.color = {{0, 0, 0, 1}}}, {.depthStencil = {1, 0}}};

static VkDeviceMemory allocate(struct client *client, VkMemoryRequirements needs)
{
    /* Drivers list their fastest type first. */
    const VkMemoryAllocateInfo info = {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, NULL, needs.size,
                                       __builtin_ctz(needs.memoryTypeBits)};
    VkDeviceMemory memory;
    VK_CHECK(vkAllocateMemory(client->device, &info, NULL, &memory));
    CLIENT_OWN(client, vkFreeMemory, memory);
    return memory;
}

VkBuffer client_buffer(struct client *client, VkDeviceSize size, VkBufferUsageFlags usage)
{
    const VkBufferCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, .size = size, .usage = usage};
    VkBuffer buffer;
    VK_CHECK(vkCreateBuffer(client->device, &info, NULL, &buffer));
    VkMemoryRequirements needs;
    vkGetBufferMemoryRequirements(client->device, buffer, &needs);
    VK_CHECK(vkBindBufferMemory(client->device, buffer, allocate(client, needs), 0));
    CLIENT_OWN(client, vkDestroyBuffer, buffer);
    return buffer;
}

VkImage client_image(struct client *client, VkFormat format, uint32_t size, VkImageUsageFlags usage)
{
    const VkImageCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
        .pNext = client->create_chain,
        .imageType = VK_IMAGE_TYPE_2D,
        .format = format,
        .extent = {size, size, 1},
        .mipLevels = 1,
        .arrayLayers = 1,
        .samples = VK_SAMPLE_COUNT_1_BIT,
        .usage = usage,
    };
    VkImage image;
    VK_CHECK(vkCreateImage(client->device, &info, NULL, &image));
    VkMemoryRequirements needs;
    vkGetImageMemoryRequirements(client->device, image, &needs);
    VK_CHECK(vkBindImageMemory(client->device, image, allocate(client, needs), 0));
    CLIENT_OWN(client, vkDestroyImage, image);
    return image;
}

static VkImageSubresourceRange whole_image(VkFormat format)
{
    bool is_depth = format == CLIENT_DEPTH_FORMAT;
    return (VkImageSubresourceRange){
        is_depth ? VK_IMAGE_ASPECT_DEPTH_BIT : VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1};
}

VkImageView client_view(struct client *client, VkImage image, VkFormat format)
{
    const VkImageViewCreateInfo info = {.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                                        .pNext = client->create_chain,
                                        .image = image,
                                        .viewType = VK_IMAGE_VIEW_TYPE_2D,
                                        .format = format,
                                        .subresourceRange = whole_image(format)};
    VkImageView view;
    VK_CHECK(vkCreateImageView(client->device, &info, NULL, &view));
    CLIENT_OWN(client, vkDestroyImageView, view);
    return view;
}

void client_transition(VkCommandBuffer commands, VkImage image, VkFormat format, VkImageLayout from,
                       VkImageLayout to)
{
    const VkImageMemoryBarrier barrier = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
        .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
        .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT,
        .oldLayout = from,
        .newLayout = to,
        .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
        .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
        .image = image,
        .subresourceRange = whole_image(format),
    };
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                         VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 0, NULL, 0, NULL, 1, &barrier);
}

static VkAttachmentDescription cleared_attachment(VkFormat format, VkAttachmentStoreOp store,
                                                  VkImageLayout final_layout)
{
    return (VkAttachmentDescription){.format = format,
                                     .samples = VK_SAMPLE_COUNT_1_BIT,
                                     .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR,
                                     .storeOp = store,
                                     .stencilLoadOp = VK_ATTACHMENT_LOAD_OP_DONT_CARE,
                                     .stencilStoreOp = VK_ATTACHMENT_STORE_OP_DONT_CARE,
                                     .finalLayout = final_layout};
}

VkRenderPass client_render_pass(struct client *client, VkImageLayout final_color_layout)
{
    const VkAttachmentReference color = {0, VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL};
    const VkAttachmentReference depth = {1, VK_IMAGE_LAYOUT_DEPTH_STENCIL_ATTACHMENT_OPTIMAL};
    const VkAttachmentDescription attachments[] = {
        cleared_attachment(CLIENT_COLOR_FORMAT, VK_ATTACHMENT_STORE_OP_STORE, final_color_layout),
        cleared_attachment(CLIENT_DEPTH_FORMAT, VK_ATTACHMENT_STORE_OP_DONT_CARE, depth.layout),
    };
    const VkSubpassDescription subpass = {
        .colorAttachmentCount = 1, .pColorAttachments = &color, .pDepthStencilAttachment = &depth};

    const VkPipelineStageFlags stages = VK_PIPELINE_STAGE_EARLY_FRAGMENT_TESTS_BIT |
                                        VK_PIPELINE_STAGE_LATE_FRAGMENT_TESTS_BIT |
                                        VK_PIPELINE_STAGE_COLOR_ATTACHMENT_OUTPUT_BIT;
    const VkAccessFlags writes =
        VK_ACCESS_COLOR_ATTACHMENT_WRITE_BIT | VK_ACCESS_DEPTH_STENCIL_ATTACHMENT_WRITE_BIT;
    const VkSubpassDependency after_last_frame = {
        VK_SUBPASS_EXTERNAL, 0, stages, stages, writes, writes, 0};

    const VkRenderPassCreateInfo info = {.sType = VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO,
                                         .pNext = client->create_chain,
                                         .attachmentCount = COUNT_OF(attachments),
                                         .pAttachments = attachments,
                                         .subpassCount = 1,
                                         .pSubpasses = &subpass,
                                         .dependencyCount = 1,
                                         .pDependencies = &after_last_frame};
    VkRenderPass render_pass;
    VK_CHECK(vkCreateRenderPass(client->device, &info, NULL, &render_pass));
    CLIENT_OWN(client, vkDestroyRenderPass, render_pass);
    return render_pass;
}

struct client_target client_target(struct client *client, VkRenderPass render_pass, uint32_t size,
                                   VkImage color)
{
    struct client_target target = {.size = size, .color = color, .render_pass = render_pass};
    if (!color)
        target.color =
            client_image(client, CLIENT_COLOR_FORMAT, size,
                         VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT);
    target.depth = client_image(client, CLIENT_DEPTH_FORMAT, size,
                                VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT);
    target.views[0] = client_view(client, target.color, CLIENT_COLOR_FORMAT);
    target.views[1] = client_view(client, target.depth, CLIENT_DEPTH_FORMAT);
    if (render_pass)
        target.framebuffer = client_framebuffer(client, &target);
    return target;
}

VkFramebuffer client_framebuffer(struct client *client, const struct client_target *target)
{
    const VkFramebufferCreateInfo info = {.sType = VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO,
                                          .pNext = client->create_chain,
                                          .renderPass = target->render_pass,
                                          .attachmentCount = COUNT_OF(target->views),
                                          .pAttachments = target->views,
                                          .width = target->size,
                                          .height = target->size,
                                          .layers = 1};
    VkFramebuffer framebuffer;
    VK_CHECK(vkCreateFramebuffer(client->device, &info, NULL, &framebuffer));
    CLIENT_OWN(client, vkDestroyFramebuffer, framebuffer);
    return framebuffer;
}

void client_begin_pass(VkCommandBuffer commands, const struct client_target *target,
                       VkSubpassContents contents, const void *chain)
{
    const VkRenderPassBeginInfo info = {.sType = VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO,
                                        .pNext = chain,
                                        .renderPass = target->render_pass,
                                        .framebuffer = target->framebuffer,
                                        .renderArea.extent = {target->size, target->size},
                                        .clearValueCount = COUNT_OF(clear_values),
                                        .pClearValues = clear_values};
    vkCmdBeginRenderPass(commands, &info, contents);
}

void client_begin_rendering(VkCommandBuffer commands, const struct client_target *target,
                            VkRenderingFlags flags, const void *chain)
{
    VkRenderingAttachmentInfo attachments[2];
    for (int i = 0; i < 2; i++)
        attachments[i] = (VkRenderingAttachmentInfo){
            .sType = VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO,
            .imageView = target->views[i],
            .imageLayout = VK_IMAGE_LAYOUT_GENERAL,
            .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR,
            .storeOp = i == 0 ? VK_ATTACHMENT_STORE_OP_STORE : VK_ATTACHMENT_STORE_OP_DONT_CARE,
            .clearValue = clear_values[i],
        };
    const VkRenderingInfo info = {.sType = VK_STRUCTURE_TYPE_RENDERING_INFO,
                                  .pNext = chain,
                                  .flags = flags,
                                  .renderArea.extent = {target->size, target->size},
                                  .layerCount = 1,
                                  .colorAttachmentCount = 1,
                                  .pColorAttachments = &attachments[0],
                                  .pDepthAttachment = &attachments[1]};
    vkCmdBeginRendering(commands, &info);
}
