#include "layer/result_ring.h"

#include "layer/device.h"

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

bool layer_result_ring_init(struct layer_result_ring *ring, struct layer_device *device)
{
    const struct layer_dispatch *vk = &device->next;
    const VkBufferCreateInfo buffer_info = {
        .sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
        .size = LAYER_RING_BYTES,
        .usage = VK_BUFFER_USAGE_TRANSFER_DST_BIT,
    };
    VkBuffer buffer;
    if (vk->CreateBuffer(device->handle, &buffer_info, NULL, &buffer) != VK_SUCCESS)
        return false;
    ring->buffer = buffer;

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
    ring->memory = memory;

    void *mapped;
    if (vk->BindBufferMemory(device->handle, buffer, memory, 0) != VK_SUCCESS ||
        vk->MapMemory(device->handle, memory, 0, VK_WHOLE_SIZE, 0, &mapped) != VK_SUCCESS)
        return false;
    ring->mapped = mapped;
    return true;
}

void layer_result_ring_finish(struct layer_result_ring *ring, struct layer_device *device)
{
    if (ring->buffer)
        device->next.DestroyBuffer(device->handle, ring->buffer, NULL);
    if (ring->memory)
        device->next.FreeMemory(device->handle, ring->memory, NULL);
}

bool layer_result_ring_take(struct layer_result_ring *ring, uint64_t size, uint32_t *offset)
{
    uint64_t start = ring->taken, to_the_end = LAYER_RING_BYTES - start % LAYER_RING_BYTES;
    if (size > to_the_end)
        start += to_the_end;
    if (start + size - ring->returned > LAYER_RING_BYTES)
        return false;
    ring->taken = start + size;
    *offset = (uint32_t)(start % LAYER_RING_BYTES);
    return true;
}
