/* Passes, draws, dispatches and transfers: commands that only take GPU time. */
#include <inttypes.h>
#include <stdio.h>

#include "tests/null_driver/driver.h"

static void begin_segment(VkCommandBuffer handle, const char *name, const void *chain)
{
    struct null_commands *commands = null_commands_of(handle);
    null_trace_probes(name, chain);
    NULL_NOTE(handle, "%s", name);
    commands->inside_pass = true;
    commands->ticks += NULL_TICKS_PER_SEGMENT;
}

static VKAPI_ATTR void VKAPI_CALL CmdBeginRenderPass(VkCommandBuffer handle,
                                                     const VkRenderPassBeginInfo *info)
{
    begin_segment(handle, "vkCmdBeginRenderPass", info->pNext);
}

static VKAPI_ATTR void VKAPI_CALL CmdBeginRendering(VkCommandBuffer handle,
                                                    const VkRenderingInfo *info)
{
    begin_segment(handle, "vkCmdBeginRendering", info->pNext);
}

static VKAPI_ATTR void VKAPI_CALL CmdEndRenderPass(VkCommandBuffer handle)
{
    NULL_NOTE(handle, "vkCmdEndRenderPass");
    null_commands_of(handle)->inside_pass = false;
}

static VKAPI_ATTR void VKAPI_CALL CmdEndRendering(VkCommandBuffer handle)
{
    NULL_NOTE(handle, "vkCmdEndRendering");
    null_commands_of(handle)->inside_pass = false;
}

static VKAPI_ATTR void VKAPI_CALL CmdPipelineBarrier(VkCommandBuffer handle)
{
    NULL_NOTE(handle, "vkCmdPipelineBarrier");
}

static VKAPI_ATTR void VKAPI_CALL CmdDraw(VkCommandBuffer handle, uint32_t vertices,
                                          uint32_t instances)
{
    null_commands_of(handle)->ticks += (uint64_t)vertices * instances * NULL_TICKS_PER_VERTEX;
    NULL_NOTE(handle, "vkCmdDraw %u", vertices);
}

static void add_work(VkCommandBuffer handle, const char *name, const uint64_t *numbers,
                     size_t count)
{
    null_commands_of(handle)->ticks += NULL_TICKS_PER_COMMAND;
    if (!null_settings.tracing)
        return;
    char text[256] = "";
    for (size_t i = 0, length = 0; i < count; i++)
        length += snprintf(text + length, sizeof text - length, " %" PRIu64, numbers[i]);
    null_note(handle, "%s%s", name, text);
}

/* Parameter lists, and those of their parameters that go into the trace. */
#define GROUPS (uint32_t x, uint32_t y, uint32_t z), x, y, z
#define BASE_GROUPS                                                                          \
    (uint32_t base_x, uint32_t base_y, uint32_t base_z, uint32_t x, uint32_t y, uint32_t z), \
        base_x, base_y, base_z, x, y, z
#define TASKS (uint32_t count, uint32_t first), count, first
#define VALUE (uint32_t value), value
#define ADDRESS (VkDeviceAddress address), address
#define INDIRECT_ONE (VkBuffer buffer, VkDeviceSize offset), offset
#define INDIRECT \
    (VkBuffer buffer, VkDeviceSize offset, uint32_t count, uint32_t stride), offset, count, stride
#define INDIRECT_COUNT                                                                 \
    (VkBuffer buffer, VkDeviceSize offset, VkBuffer counts, VkDeviceSize count_offset, \
     uint32_t limit, uint32_t stride),                                                 \
        offset, count_offset, limit, stride
#define BYTE_COUNT                                                                                \
    (uint32_t instances, uint32_t first, VkBuffer counter, VkDeviceSize offset, uint32_t skipped, \
     uint32_t stride),                                                                            \
        instances, first, offset, skipped, stride
#define MULTI                                                                                 \
    (uint32_t count, const void *draws, uint32_t instances, uint32_t first, uint32_t stride), \
        count, instances, first, stride
#define TABLES const void *raygen, const void *miss, const void *hit, const void *callable
#define RAYS (TABLES, uint32_t x, uint32_t y, uint32_t z), x, y, z
#define RAYS_INDIRECT (TABLES, VkDeviceAddress address), address
#define NV_TABLE(name) VkBuffer name, VkDeviceSize name##_offset, VkDeviceSize name##_stride
#define RAYS_NV                                                                               \
    (VkBuffer raygen, VkDeviceSize offset, NV_TABLE(miss), NV_TABLE(hit), NV_TABLE(callable), \
     uint32_t x, uint32_t y, uint32_t z),                                                     \
        offset, miss_offset, miss_stride, hit_offset, hit_stride, callable_offset,            \
        callable_stride, x, y, z
#define IMAGE (VkImage image, VkImageLayout layout), layout
#define UPLOAD (VkBuffer buffer, VkImage image, VkImageLayout layout), layout

#define WORK_COMMANDS(X)                                                              \
    X(CmdClearColorImage, NULL, IMAGE)                                                \
    X(CmdCopyBufferToImage, NULL, UPLOAD)                                             \
    X(CmdDispatch, NULL, GROUPS)                                                      \
    X(CmdDispatchBase, NULL, BASE_GROUPS)                                             \
    X(CmdDispatchIndirect, NULL, INDIRECT_ONE)                                        \
    X(CmdDrawClusterHUAWEI, "VK_HUAWEI_cluster_culling_shader", GROUPS)               \
    X(CmdDrawClusterIndirectHUAWEI, "VK_HUAWEI_cluster_culling_shader", INDIRECT_ONE) \
    X(CmdDrawIndexedIndirect, NULL, INDIRECT)                                         \
    X(CmdDrawIndexedIndirectCount, NULL, INDIRECT_COUNT)                              \
    X(CmdDrawIndirect, NULL, INDIRECT)                                                \
    X(CmdDrawIndirectByteCountEXT, "VK_EXT_transform_feedback", BYTE_COUNT)           \
    X(CmdDrawIndirectCount, NULL, INDIRECT_COUNT)                                     \
    X(CmdDrawMeshTasksEXT, "VK_EXT_mesh_shader", GROUPS)                              \
    X(CmdDrawMeshTasksIndirectCountEXT, "VK_EXT_mesh_shader", INDIRECT_COUNT)         \
    X(CmdDrawMeshTasksIndirectCountNV, "VK_NV_mesh_shader", INDIRECT_COUNT)           \
    X(CmdDrawMeshTasksIndirectEXT, "VK_EXT_mesh_shader", INDIRECT)                    \
    X(CmdDrawMeshTasksIndirectNV, "VK_NV_mesh_shader", INDIRECT)                      \
    X(CmdDrawMeshTasksNV, "VK_NV_mesh_shader", TASKS)                                 \
    X(CmdDrawMultiEXT, "VK_EXT_multi_draw", MULTI)                                    \
    X(CmdDrawMultiIndexedEXT, "VK_EXT_multi_draw", MULTI)                             \
    X(CmdPrivateNULL, NULL_PRIVATE_EXTENSION, VALUE)                                  \
    X(CmdTraceRaysIndirect2KHR, "VK_KHR_ray_tracing_maintenance1", ADDRESS)           \
    X(CmdTraceRaysIndirectKHR, "VK_KHR_ray_tracing_pipeline", RAYS_INDIRECT)          \
    X(CmdTraceRaysKHR, "VK_KHR_ray_tracing_pipeline", RAYS)                           \
    X(CmdTraceRaysNV, "VK_NV_ray_tracing", RAYS_NV)

#define AFTER_HANDLE(...) (VkCommandBuffer handle, __VA_ARGS__)
#define DEFINE_EXPANDED(name, parameters, ...)                     \
    static VKAPI_ATTR void VKAPI_CALL name AFTER_HANDLE parameters \
    {                                                              \
        const uint64_t numbers[] = {__VA_ARGS__};                  \
        add_work(handle, "vk" #name, numbers, COUNT_OF(numbers));  \
    }
#define DEFINE_WORK(name, extension, signature) DEFINE_EXPANDED(name, signature)
#define WORK_ROW(name, extension, signature) NULL_EXTENSION(name, extension),

WORK_COMMANDS(DEFINE_WORK)

const struct null_function null_work_functions[] = {
    NULL_CORE(CmdBeginRenderPass),
    NULL_CORE(CmdEndRenderPass),
    NULL_CORE(CmdBeginRendering),
    NULL_CORE(CmdEndRendering),
    NULL_CORE(CmdDraw),
    NULL_CORE(CmdPipelineBarrier),
    NULL_ALIAS(CmdBeginRenderPass2, CmdBeginRenderPass, NULL),
    NULL_ALIAS(CmdEndRenderPass2, CmdEndRenderPass, NULL),
    NULL_ALIAS(CmdBeginRenderingKHR, CmdBeginRendering, "VK_KHR_dynamic_rendering"),
    NULL_ALIAS(CmdEndRenderingKHR, CmdEndRendering, "VK_KHR_dynamic_rendering"),
    NULL_ALIAS(CmdEndRendering2KHR, CmdEndRendering, "VK_KHR_maintenance10"),
    NULL_ALIAS(CmdDispatchBaseKHR, CmdDispatchBase, "VK_KHR_device_group"),
    NULL_ALIAS(CmdDrawIndexedIndirectCountAMD, CmdDrawIndexedIndirectCount,
               "VK_AMD_draw_indirect_count"),
    NULL_ALIAS(CmdDrawIndexedIndirectCountKHR, CmdDrawIndexedIndirectCount,
               "VK_KHR_draw_indirect_count"),
    NULL_ALIAS(CmdDrawIndirectCountAMD, CmdDrawIndirectCount, "VK_AMD_draw_indirect_count"),
    NULL_ALIAS(CmdDrawIndirectCountKHR, CmdDrawIndirectCount, "VK_KHR_draw_indirect_count"),
    NULL_ALIAS(CmdDrawIndexed, CmdDraw, NULL),
    NULL_ALIAS(CmdPipelineBarrier2, CmdPipelineBarrier, NULL),
    NULL_ALIAS(CmdBindShadersEXT, null_succeed, "VK_EXT_shader_object"),
    NULL_IGNORED(CmdBindDescriptorSets),
    NULL_IGNORED(CmdBindIndexBuffer),
    NULL_IGNORED(CmdBindPipeline),
    NULL_IGNORED(CmdNextSubpass),
    NULL_IGNORED(CmdPushConstants),
    NULL_IGNORED(CmdSetScissor),
    NULL_IGNORED(CmdSetViewport),
    WORK_COMMANDS(WORK_ROW){0},
};
