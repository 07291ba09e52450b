#include "layer/own_objects.h"

#include "layer/device.h"

#include <string.h>

static bool find_memory_type(const struct layer_device *device, uint32_t allowed,
                             VkMemoryPropertyFlags wanted, uint32_t *type)
{
    /* Memory of the first kind needs a feature that the app may not have enabled. */
    const VkMemoryPropertyFlags unwanted =
        VK_MEMORY_PROPERTY_DEVICE_COHERENT_BIT_AMD | VK_MEMORY_PROPERTY_PROTECTED_BIT;
    for (*type = 0; *type < device->memory.memoryTypeCount; ++*type)
        if ((allowed >> *type & 1) &&
            (device->memory.memoryTypes[*type].propertyFlags & (wanted | unwanted)) == wanted)
            return true;
    return false;
}

bool layer_host_buffer_init(struct layer_host_buffer *host, struct layer_device *device,
                            uint64_t size)
{
    const struct layer_dispatch *vk = &device->next;
    const VkBufferCreateInfo buffer_info = {
        .sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
        .size = size,
        .usage = VK_BUFFER_USAGE_TRANSFER_DST_BIT,
    };
    VkBuffer buffer;
    if (vk->CreateBuffer(device->handle, &buffer_info, NULL, &buffer) != VK_SUCCESS)
        return false;
    host->buffer = buffer;

    VkMemoryRequirements needs;
    vk->GetBufferMemoryRequirements(device->handle, buffer, &needs);
    const VkMemoryPropertyFlags coherent =
        VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
    VkMemoryAllocateInfo memory_info = {.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                                        .allocationSize = needs.size};
    uint32_t *type = &memory_info.memoryTypeIndex;
    VkDeviceMemory memory;
    if ((!find_memory_type(device, needs.memoryTypeBits,
                           coherent | VK_MEMORY_PROPERTY_HOST_CACHED_BIT, type) &&
         !find_memory_type(device, needs.memoryTypeBits, coherent, type)) ||
        vk->AllocateMemory(device->handle, &memory_info, NULL, &memory) != VK_SUCCESS)
        return false;
    host->memory = memory;

    void *mapped;
    if (vk->BindBufferMemory(device->handle, buffer, memory, 0) != VK_SUCCESS ||
        vk->MapMemory(device->handle, memory, 0, VK_WHOLE_SIZE, 0, &mapped) != VK_SUCCESS)
        return false;
    host->mapped = mapped;
    return true;
}

void layer_host_buffer_finish(struct layer_host_buffer *host, struct layer_device *device)
{
    if (host->buffer)
        device->next.DestroyBuffer(device->handle, host->buffer, NULL);
    if (host->memory)
        device->next.FreeMemory(device->handle, host->memory, NULL);
}

VkCommandBuffer layer_own_command_buffer(struct layer_device *device, VkCommandPool pool)
{
    const VkCommandBufferAllocateInfo info = {
        .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
        .commandPool = pool,
        .commandBufferCount = 1,
    };
    VkCommandBuffer commands;
    if (device->next.AllocateCommandBuffers(device->handle, &info, &commands) != VK_SUCCESS)
        return VK_NULL_HANDLE;
    /* The loader does this for the app's buffers, and the layers below us rely on it. */
    if (device->set_loader_data)
        device->set_loader_data(device->handle, commands);
    else
        memcpy(commands, device->handle, sizeof(void *));
    return commands;
}
