/* Draw commands. Each costs one look-up and a few additions. */
#include "layer/command_buffer.h"

#include <string.h>

static inline const struct layer_dispatch *count_draws(struct layer_command_buffer *buffer,
                                                       uint32_t draws, uint64_t vertices,
                                                       bool gpu_counted)
{
    struct cap_tally *pending = &buffer->recording.pending;
    pending->draws += draws;
    pending->items += vertices;
    pending->uncounted += gpu_counted ? draws : 0;
    return &buffer->device->next;
}

/* `vertex_count` is over all instances. `gpu_counted` says that only the GPU knows it. */
#define DRAW_HOOK(command, parameters, draw_count, vertex_count, gpu_counted, ...)          \
    __attribute__((noinline)) static VKAPI_ATTR void VKAPI_CALL slow_##command parameters   \
    {                                                                                       \
        count_draws(layer_command_buffer_of(handle), draw_count, vertex_count, gpu_counted) \
            ->command(handle, __VA_ARGS__);                                                 \
    }                                                                                       \
    VKAPI_ATTR void VKAPI_CALL layer_##command parameters                                   \
    {                                                                                       \
        struct layer_command_buffer *buffer;                                                \
        if (layer_command_buffer_nearby(handle, &buffer))                                   \
            count_draws(buffer, draw_count, vertex_count, gpu_counted)                      \
                ->command(handle, __VA_ARGS__);                                             \
        else                                                                                \
            slow_##command(handle, __VA_ARGS__);                                            \
    }

#define UNCOUNTED_HOOK(command, parameters, draw_count, ...) \
    DRAW_HOOK(command, parameters, draw_count, 0, true, __VA_ARGS__)

#define INDIRECT_HOOK(command)                                                                    \
    UNCOUNTED_HOOK(command,                                                                       \
                   (VkCommandBuffer handle, VkBuffer source, VkDeviceSize offset, uint32_t draws, \
                    uint32_t stride),                                                             \
                   draws, source, offset, draws, stride)

#define INDIRECT_COUNT_HOOK(command)                                                              \
    UNCOUNTED_HOOK(command,                                                                       \
                   (VkCommandBuffer handle, VkBuffer source, VkDeviceSize offset, VkBuffer count, \
                    VkDeviceSize count_offset, uint32_t most, uint32_t stride),                   \
                   1, source, offset, count, count_offset, most, stride)

#define GROUPS_HOOK(command)                                                                       \
    UNCOUNTED_HOOK(command, (VkCommandBuffer handle, uint32_t x, uint32_t y, uint32_t z), 1, x, y, \
                   z)

/* Adds up one field of `draws` structures that lie `stride` bytes apart. */
static uint64_t sum_counts(const void *draws_info, size_t count_offset, uint32_t draws,
                           uint32_t stride)
{
    uint64_t sum = 0;
    for (size_t i = 0; i < draws; i++) {
        uint32_t count;
        memcpy(&count, (const char *)draws_info + i * stride + count_offset, sizeof(count));
        sum += count;
    }
    return sum;
}

DRAW_HOOK(CmdDraw,
          (VkCommandBuffer handle, uint32_t vertices, uint32_t instances, uint32_t first,
           uint32_t first_instance),
          1, (uint64_t)vertices *instances, false, vertices, instances, first, first_instance)

DRAW_HOOK(CmdDrawIndexed,
          (VkCommandBuffer handle, uint32_t indices, uint32_t instances, uint32_t first,
           int32_t offset, uint32_t first_instance),
          1, (uint64_t)indices *instances, false, indices, instances, first, offset, first_instance)

DRAW_HOOK(CmdDrawMultiEXT,
          (VkCommandBuffer handle, uint32_t draws, const VkMultiDrawInfoEXT *info,
           uint32_t instances, uint32_t first_instance, uint32_t stride),
          draws,
          sum_counts(info, offsetof(VkMultiDrawInfoEXT, vertexCount), draws, stride) * instances,
          false, draws, info, instances, first_instance, stride)

DRAW_HOOK(CmdDrawMultiIndexedEXT,
          (VkCommandBuffer handle, uint32_t draws, const VkMultiDrawIndexedInfoEXT *info,
           uint32_t instances, uint32_t first_instance, uint32_t stride, const int32_t *offset),
          draws,
          sum_counts(info, offsetof(VkMultiDrawIndexedInfoEXT, indexCount), draws, stride) *
              instances,
          false, draws, info, instances, first_instance, stride, offset)

INDIRECT_HOOK(CmdDrawIndirect)
INDIRECT_HOOK(CmdDrawIndexedIndirect)
INDIRECT_HOOK(CmdDrawMeshTasksIndirectEXT)
INDIRECT_HOOK(CmdDrawMeshTasksIndirectNV)
INDIRECT_COUNT_HOOK(CmdDrawIndirectCount)
INDIRECT_COUNT_HOOK(CmdDrawIndexedIndirectCount)
INDIRECT_COUNT_HOOK(CmdDrawMeshTasksIndirectCountEXT)
INDIRECT_COUNT_HOOK(CmdDrawMeshTasksIndirectCountNV)
GROUPS_HOOK(CmdDrawMeshTasksEXT)
GROUPS_HOOK(CmdDrawClusterHUAWEI)

UNCOUNTED_HOOK(CmdDrawMeshTasksNV, (VkCommandBuffer handle, uint32_t tasks, uint32_t first), 1,
               tasks, first)

UNCOUNTED_HOOK(CmdDrawClusterIndirectHUAWEI,
               (VkCommandBuffer handle, VkBuffer source, VkDeviceSize offset), 1, source, offset)

UNCOUNTED_HOOK(CmdDrawIndirectByteCountEXT,
               (VkCommandBuffer handle, uint32_t instances, uint32_t first_instance,
                VkBuffer counter, VkDeviceSize offset, uint32_t counter_offset, uint32_t stride),
               1, instances, first_instance, counter, offset, counter_offset, stride)
