/* Images and buffers. */
#include "tests/vulkan/harness/gpu.h"

#include <string.h>

static uint32_t at_least_one(uint32_t count)
{
    return count ? count : 1;
}

static VkImageAspectFlags aspects_of(VkFormat format)
{
    switch (format) {
    case D16:
    case D32:
        return VK_IMAGE_ASPECT_DEPTH_BIT;
    case D24S8:
    case D32S8:
        return VK_IMAGE_ASPECT_DEPTH_BIT | VK_IMAGE_ASPECT_STENCIL_BIT;
    case VK_FORMAT_S8_UINT:
        return VK_IMAGE_ASPECT_STENCIL_BIT;
    default:
        return VK_IMAGE_ASPECT_COLOR_BIT;
    }
}

static VkImageUsageFlags attachment_usage(const struct gpu *gpu, const struct image_info *info)
{
    VkFormatProperties format;
    vkGetPhysicalDeviceFormatProperties(gpu->physical_device, info->format, &format);
    if (format.optimalTilingFeatures & VK_FORMAT_FEATURE_COLOR_ATTACHMENT_BIT)
        return VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_INPUT_ATTACHMENT_BIT;
    if (format.optimalTilingFeatures & VK_FORMAT_FEATURE_DEPTH_STENCIL_ATTACHMENT_BIT)
        return VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT | VK_IMAGE_USAGE_INPUT_ATTACHMENT_BIT;
    return 0;
}

const struct image *image_create(struct gpu *gpu, struct image_info info)
{
    info.depth = at_least_one(info.depth);
    info.layers = at_least_one(info.layers);
    info.levels = at_least_one(info.levels);
    info.samples = at_least_one(info.samples);

    VkImageUsageFlags as_attachment = info.depth == 1 ? attachment_usage(gpu, &info) : 0;
    VkImageUsageFlags otherwise =
        info.transient ? VK_IMAGE_USAGE_TRANSIENT_ATTACHMENT_BIT
                       : VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT;
    struct image *image = gpu_allocate(gpu, sizeof *image);
    *image = (struct image){.info = info,
                            .aspects = aspects_of(info.format),
                            .usage = as_attachment | otherwise | info.extra_usage};

    VkImageCreateInfo create = {.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                                .pNext = info.next,
                                .flags = info.flags,
                                .tiling =
                                    info.linear ? VK_IMAGE_TILING_LINEAR : VK_IMAGE_TILING_OPTIMAL,
                                .imageType = info.depth > 1 ? VK_IMAGE_TYPE_3D : VK_IMAGE_TYPE_2D,
                                .format = info.format,
                                .extent = {info.width, info.height, info.depth},
                                .mipLevels = info.levels,
                                .arrayLayers = info.layers,
                                .samples = (VkSampleCountFlagBits)info.samples,
                                .usage = image->usage};
    must(vkCreateImage(gpu->device, &create, NULL, &image->handle));
    VkMemoryRequirements requirements;
    vkGetImageMemoryRequirements(gpu->device, image->handle, &requirements);
    void *mapped;
    image->memory = info.alias_of ? info.alias_of->memory : gpu_memory(gpu, requirements, &mapped);
    must(vkBindImageMemory(gpu->device, image->handle, image->memory, 0));
    gpu_own(gpu, VK_OBJECT_TYPE_IMAGE, (uint64_t)image->handle);
    if (info.name)
        gpu_name(gpu, VK_OBJECT_TYPE_IMAGE, (uint64_t)image->handle, info.name);

    VkCommandBuffer setup = commands_begin(gpu, VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT);
    image_transition(setup, image, VK_IMAGE_LAYOUT_UNDEFINED, LAYOUT);
    must(vkEndCommandBuffer(setup));
    gpu_run(gpu, 1, &setup);
    vkFreeCommandBuffers(gpu->device, gpu->pool, 1, &setup);
    return as_attachment ? image_part(gpu, image, 0, 0, info.layers) : image;
}

const struct image *image_part(struct gpu *gpu, const struct image *image, uint32_t level,
                               uint32_t first_layer, uint32_t layers)
{
    return image_view(gpu, image,
                      (VkImageSubresourceRange){image->aspects, level, 1, first_layer, layers});
}

const struct image *image_view(struct gpu *gpu, const struct image *image,
                               VkImageSubresourceRange range)
{
    struct image *part = gpu_allocate(gpu, sizeof *part);
    *part = *image;
    part->info.width = at_least_one(image->info.width >> range.baseMipLevel);
    part->info.height = at_least_one(image->info.height >> range.baseMipLevel);
    part->info.layers = range.layerCount == VK_REMAINING_ARRAY_LAYERS
                            ? image->info.layers - range.baseArrayLayer
                            : range.layerCount;

    VkImageViewCreateInfo create = {.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                                    .image = image->handle,
                                    .viewType = part->info.layers > 1 ? VK_IMAGE_VIEW_TYPE_2D_ARRAY
                                                                      : VK_IMAGE_VIEW_TYPE_2D,
                                    .format = image->info.format,
                                    .subresourceRange = range};
    must(vkCreateImageView(gpu->device, &create, NULL, &part->view));
    gpu_own(gpu, VK_OBJECT_TYPE_IMAGE_VIEW, (uint64_t)part->view);
    return part;
}

void image_transition(VkCommandBuffer commands, const struct image *image, VkImageLayout from,
                      VkImageLayout to)
{
    image_transition_range(
        commands, image, from, to,
        (VkImageSubresourceRange){image->aspects, 0, image->info.levels, 0, image->info.layers});
}

void image_transition_range(VkCommandBuffer commands, const struct image *image, VkImageLayout from,
                            VkImageLayout to, VkImageSubresourceRange range)
{
    VkImageMemoryBarrier barrier = {.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                    .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
                                    .dstAccessMask =
                                        VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT,
                                    .oldLayout = from,
                                    .newLayout = to,
                                    .image = image->handle,
                                    .subresourceRange = range};
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                         VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 0, NULL, 0, NULL, 1, &barrier);
}

VkImageSubresourceLayers image_level(const struct image *image, uint32_t level)
{
    return (VkImageSubresourceLayers){image->aspects, level, 0, image->info.layers};
}

void image_clear(VkCommandBuffer commands, const struct image *image)
{
    VkImageSubresourceRange range = {image->aspects, 0, 1, 0, image->info.layers};
    vkCmdClearColorImage(commands, image->handle, LAYOUT,
                         &(VkClearColorValue){{0.25F, 0.5F, 0.75F, 1}}, 1, &range);
    full_barrier(commands);
}

void image_resolve(VkCommandBuffer commands, const struct image *from, const struct image *to)
{
    VkImageResolve region = {.srcSubresource = image_level(from, 0),
                             .dstSubresource = image_level(to, 0),
                             .extent = {to->info.width, to->info.height, 1}};
    vkCmdResolveImage(commands, from->handle, LAYOUT, to->handle, LAYOUT, 1, &region);
    full_barrier(commands);
}

struct buffer buffer_create(struct gpu *gpu, size_t size, const void *contents,
                            VkBufferUsageFlags extra_usage)
{
    VkBufferCreateInfo create = {.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                                 .size = size,
                                 .usage = VK_BUFFER_USAGE_TRANSFER_SRC_BIT |
                                          VK_BUFFER_USAGE_TRANSFER_DST_BIT |
                                          VK_BUFFER_USAGE_INDEX_BUFFER_BIT |
                                          VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT | extra_usage};
    struct buffer buffer;
    must(vkCreateBuffer(gpu->device, &create, NULL, &buffer.handle));
    VkMemoryRequirements requirements;
    vkGetBufferMemoryRequirements(gpu->device, buffer.handle, &requirements);
    VkDeviceMemory memory = gpu_memory(gpu, requirements, &buffer.bytes);
    must(vkBindBufferMemory(gpu->device, buffer.handle, memory, 0));
    gpu_own(gpu, VK_OBJECT_TYPE_BUFFER, (uint64_t)buffer.handle);
    if (contents)
        memcpy(buffer.bytes, contents, size);
    return buffer;
}

VkDeviceAddress buffer_address(const struct gpu *gpu, struct buffer buffer)
{
    VkBufferDeviceAddressInfo info = {.sType = VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO,
                                      .buffer = buffer.handle};
    return vkGetBufferDeviceAddress(gpu->device, &info);
}
