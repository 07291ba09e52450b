#include "tools/bench/vulkan_memory.h"

#include <string.h>

VkCommandBuffer work_new_commands(struct vulkan_work *work)
{
    const VkCommandBufferAllocateInfo info = {
        .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
        .commandPool = work->pool,
        .commandBufferCount = 1,
    };
    VkCommandBuffer commands;
    return WORK_TRY(work, AllocateCommandBuffers, &info, &commands) ? commands : NULL;
}

struct vulkan_work work_start(const struct gpu_device *device, char **why)
{
    struct vulkan_work work = {.device = device, .why = why};
    const VkCommandPoolCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
        .flags = VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT,
        .queueFamilyIndex = device->adapter->queue_family,
    };
    if (WORK_TRY(&work, CreateCommandPool, &info, NULL, &work.pool))
        work.commands = work_new_commands(&work);
    return work;
}

bool work_begin(struct vulkan_work *work, VkCommandBuffer commands)
{
    const VkCommandBufferBeginInfo info = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
    return !*work->why &&
           gpu_vulkan_check("vkBeginCommandBuffer",
                            work->device->vk->BeginCommandBuffer(commands, &info), work->why);
}

void work_end(struct vulkan_work *work, VkCommandBuffer commands)
{
    if (!*work->why)
        gpu_vulkan_check("vkEndCommandBuffer", work->device->vk->EndCommandBuffer(commands),
                         work->why);
}

void work_submit_and_wait(struct vulkan_work *work, VkCommandBuffer commands)
{
    const struct gpu_vulkan *vk = work->device->vk;
    VkQueue queue = work->device->queue;
    const VkSubmitInfo info = {.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                               .commandBufferCount = 1,
                               .pCommandBuffers = &commands};
    if (!*work->why &&
        gpu_vulkan_check("vkQueueSubmit", vk->QueueSubmit(queue, 1, &info, VK_NULL_HANDLE),
                         work->why))
        gpu_vulkan_check("vkQueueWaitIdle", vk->QueueWaitIdle(queue), work->why);
}

/* Vulkan promises a type with either of the two sets of flags that are asked for here. */
static VkDeviceMemory allocate(struct vulkan_work *work, VkMemoryRequirements needs,
                               VkMemoryPropertyFlags flags)
{
    VkPhysicalDeviceMemoryProperties properties;
    work->device->vk->GetPhysicalDeviceMemoryProperties(work->device->adapter->handle, &properties);
    VkMemoryAllocateInfo info = {.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                                 .allocationSize = needs.size};
    for (uint32_t i = properties.memoryTypeCount; i-- > 0;)
        if (needs.memoryTypeBits >> i & 1 &&
            (properties.memoryTypes[i].propertyFlags & flags) == flags)
            info.memoryTypeIndex = i;
    VkDeviceMemory memory;
    return WORK_TRY(work, AllocateMemory, &info, NULL, &memory) ? memory : VK_NULL_HANDLE;
}

struct buffer {
    VkBuffer handle;
    VkDeviceMemory memory;
};

static struct buffer make_buffer(struct vulkan_work *work, VkBufferUsageFlags usage, size_t size,
                                 VkMemoryPropertyFlags flags)
{
    const VkBufferCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, .size = size, .usage = usage};
    struct buffer buffer = {0};
    if (!WORK_TRY(work, CreateBuffer, &info, NULL, &buffer.handle))
        return buffer;
    VkMemoryRequirements needs;
    work->device->vk->GetBufferMemoryRequirements(work->device->handle, buffer.handle, &needs);
    buffer.memory = allocate(work, needs, flags);
    WORK_DO(work, BindBufferMemory, buffer.handle, buffer.memory, 0);
    return buffer;
}

static struct buffer stage(struct vulkan_work *work, const void *data, size_t size)
{
    struct buffer buffer =
        make_buffer(work, VK_BUFFER_USAGE_TRANSFER_SRC_BIT, size,
                    VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT);
    void *mapped;
    if (WORK_TRY(work, MapMemory, buffer.memory, 0, size, 0, &mapped))
        memcpy(mapped, data, size);
    return buffer;
}

/* Waits for all earlier work, and changes the layout of an image if there is one. */
static void barrier(const struct vulkan_work *work, VkImageMemoryBarrier *image)
{
    const VkMemoryBarrier memory = {
        .sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
        .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
        .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT,
    };
    if (image) {
        image->srcAccessMask = memory.srcAccessMask;
        image->dstAccessMask = memory.dstAccessMask;
    }
    work->device->vk->CmdPipelineBarrier(work->commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                                         VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 1, &memory, 0, NULL,
                                         image != NULL, image);
}

static void finish_upload(struct vulkan_work *work, struct buffer staged)
{
    work_end(work, work->commands);
    work_submit_and_wait(work, work->commands);
    work->device->vk->DestroyBuffer(work->device->handle, staged.handle, NULL);
    work->device->vk->FreeMemory(work->device->handle, staged.memory, NULL);
}

void work_write_buffer(struct vulkan_work *work, VkBuffer buffer, const void *data, size_t size)
{
    struct buffer staged = stage(work, data, size);
    if (!work_begin(work, work->commands))
        return;
    barrier(work, NULL);
    work->device->vk->CmdCopyBuffer(work->commands, staged.handle, buffer, 1,
                                    &(VkBufferCopy){.size = size});
    barrier(work, NULL);
    finish_upload(work, staged);
}

VkBuffer work_make_buffer(struct vulkan_work *work, VkBufferUsageFlags usage, const void *data,
                          size_t size)
{
    struct buffer buffer = make_buffer(work, usage | VK_BUFFER_USAGE_TRANSFER_DST_BIT, size,
                                       VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT);
    work_write_buffer(work, buffer.handle, data, size);
    return buffer.handle;
}

static void fill_image(struct vulkan_work *work, const struct work_image *image, VkImage handle,
                       VkImageSubresourceRange all)
{
    const struct gpu_vulkan *vk = work->device->vk;
    struct buffer staged = {0};
    if (image->texture.is_noise) {
        size_t bytes = scene_texel_count(image->texture) * 4;
        g_autofree void *noise = scene_noise(bytes);
        staged = stage(work, noise, bytes);
    }
    if (!work_begin(work, work->commands))
        return;
    VkImageMemoryBarrier change = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
        .newLayout = VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL,
        .image = handle,
        .subresourceRange = all,
    };
    barrier(work, &change);
    if (!image->texture.is_noise)
        vk->CmdClearColorImage(work->commands, handle, change.newLayout, &(VkClearColorValue){0}, 1,
                               &all);
    for (uint32_t level = 0; image->texture.is_noise && level < all.levelCount; level++) {
        struct scene_texture size = scene_level(image->texture, level);
        const VkBufferImageCopy region = {
            .imageSubresource = {all.aspectMask, level, 0, all.layerCount},
            .imageExtent = {size.width, size.height, size.depth},
        };
        vk->CmdCopyBufferToImage(work->commands, staged.handle, handle, change.newLayout, 1,
                                 &region);
    }
    change.oldLayout = change.newLayout;
    change.newLayout = image->layout;
    barrier(work, &change);
    finish_upload(work, staged);
}

VkImageView work_make_image(struct vulkan_work *work, const struct work_image *image)
{
    const struct scene_texture *texture = &image->texture;
    bool cube = image->view_type == VK_IMAGE_VIEW_TYPE_CUBE ||
                image->view_type == VK_IMAGE_VIEW_TYPE_CUBE_ARRAY;
    const VkImageCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
        .flags = cube ? VK_IMAGE_CREATE_CUBE_COMPATIBLE_BIT : 0,
        .imageType = texture->depth > 1    ? VK_IMAGE_TYPE_3D
                     : texture->height > 1 ? VK_IMAGE_TYPE_2D
                                           : VK_IMAGE_TYPE_1D,
        .format = image->format,
        .extent = {texture->width, texture->height, texture->depth},
        .mipLevels = texture->levels,
        .arrayLayers = texture->layers,
        .samples = image->multisampled ? VK_SAMPLE_COUNT_4_BIT : VK_SAMPLE_COUNT_1_BIT,
        .usage = image->usage | (image->layout ? VK_IMAGE_USAGE_TRANSFER_DST_BIT : 0),
    };
    VkImageViewCreateInfo view = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
        .viewType = image->view_type,
        .format = image->format,
        .subresourceRange = {image->format == VK_FORMAT_D16_UNORM ? VK_IMAGE_ASPECT_DEPTH_BIT
                                                                  : VK_IMAGE_ASPECT_COLOR_BIT,
                             0, texture->levels, 0, texture->layers},
    };
    if (!WORK_TRY(work, CreateImage, &info, NULL, &view.image))
        return VK_NULL_HANDLE;
    VkMemoryRequirements needs;
    work->device->vk->GetImageMemoryRequirements(work->device->handle, view.image, &needs);
    VkDeviceMemory memory = allocate(work, needs, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT);
    if (WORK_TRY(work, BindImageMemory, view.image, memory, 0) && image->layout)
        fill_image(work, image, view.image, view.subresourceRange);
    VkImageView handle;
    return WORK_TRY(work, CreateImageView, &view, NULL, &handle) ? handle : VK_NULL_HANDLE;
}
