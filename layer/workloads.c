/* Compute, ray tracing and device-generated commands. Each dispatch or trace is a pass. */
#include "layer/command_buffer.h"

/* `groups` may be CAP_UNKNOWN. Returns whether a pass began. */
static bool begin_workload(struct layer_command_buffer *buffer, enum layer_bind_point point,
                           uint32_t program, uint64_t groups)
{
    /* Only tile shading may dispatch inside a render pass, and reports name that extension. */
    if (buffer->device->has_tile_shading && buffer->recording.open)
        return false;
    if (!layer_begin_pass(buffer, point == LAYER_COMPUTE ? CAP_OP_COMPUTE : CAP_OP_RAYTRACING, 0))
        return false;
    layer_enter_pass(buffer);
    buffer->recording.pending = groups == CAP_UNKNOWN ? (struct cap_tally){.uncounted = 1}
                                                      : (struct cap_tally){.items = groups};
    cap_recording_tally(&buffer->recording, program);
    layer_note_bindings(buffer, point, program);
    return true;
}

#define WORKLOAD_HOOK(command, parameters, point, groups, ...)                       \
    VKAPI_ATTR void VKAPI_CALL layer_##command parameters                            \
    {                                                                                \
        struct layer_command_buffer *buffer = layer_command_buffer_of(handle);       \
        bool began = begin_workload(buffer, point, buffer->programs[point], groups); \
        buffer->device->next.command(handle, __VA_ARGS__);                           \
        if (began)                                                                   \
            layer_end_pass(buffer);                                                  \
    }

static uint64_t volume(uint32_t x, uint32_t y, uint32_t z)
{
    return (uint64_t)x * y * z;
}

typedef const VkStridedDeviceAddressRegionKHR *shader_table;

WORKLOAD_HOOK(CmdDispatch, (VkCommandBuffer handle, uint32_t x, uint32_t y, uint32_t z),
              LAYER_COMPUTE, volume(x, y, z), x, y, z)

WORKLOAD_HOOK(CmdDispatchBase,
              (VkCommandBuffer handle, uint32_t base_x, uint32_t base_y, uint32_t base_z,
               uint32_t x, uint32_t y, uint32_t z),
              LAYER_COMPUTE, volume(x, y, z), base_x, base_y, base_z, x, y, z)

WORKLOAD_HOOK(CmdDispatchIndirect, (VkCommandBuffer handle, VkBuffer source, VkDeviceSize offset),
              LAYER_COMPUTE, CAP_UNKNOWN, source, offset)

WORKLOAD_HOOK(CmdTraceRaysKHR,
              (VkCommandBuffer handle, shader_table generation, shader_table miss, shader_table hit,
               shader_table callable, uint32_t x, uint32_t y, uint32_t z),
              LAYER_RAYTRACING, volume(x, y, z), generation, miss, hit, callable, x, y, z)

WORKLOAD_HOOK(CmdTraceRaysIndirectKHR,
              (VkCommandBuffer handle, shader_table generation, shader_table miss, shader_table hit,
               shader_table callable, VkDeviceAddress source),
              LAYER_RAYTRACING, CAP_UNKNOWN, generation, miss, hit, callable, source)

WORKLOAD_HOOK(CmdTraceRaysIndirect2KHR, (VkCommandBuffer handle, VkDeviceAddress source),
              LAYER_RAYTRACING, CAP_UNKNOWN, source)

WORKLOAD_HOOK(CmdTraceRaysNV,
              (VkCommandBuffer handle, VkBuffer generation, VkDeviceSize generation_offset,
               VkBuffer miss, VkDeviceSize miss_offset, VkDeviceSize miss_stride, VkBuffer hit,
               VkDeviceSize hit_offset, VkDeviceSize hit_stride, VkBuffer callable,
               VkDeviceSize callable_offset, VkDeviceSize callable_stride, uint32_t x, uint32_t y,
               uint32_t z),
              LAYER_RAYTRACING, volume(x, y, z), generation, generation_offset, miss, miss_offset,
              miss_stride, hit, hit_offset, hit_stride, callable, callable_offset, callable_stride,
              x, y, z)

/* Generated commands are one draw or one workload. Returns whether a pass began. */
static bool begin_generated(struct layer_command_buffer *buffer, enum layer_bind_point point,
                            bool gpu_picks_shaders)
{
    if (point != LAYER_GRAPHICS)
        return begin_workload(buffer, point, gpu_picks_shaders ? 0 : buffer->programs[point],
                              CAP_UNKNOWN);
    layer_tally_draws(buffer);
    buffer->recording.pending = (struct cap_tally){.draws = 1, .uncounted = 1};
    if (gpu_picks_shaders && !buffer->ignored)
        layer_credit_draws(buffer, 0);
    return false;
}

VKAPI_ATTR void VKAPI_CALL layer_CmdExecuteGeneratedCommandsNV(
    VkCommandBuffer handle, VkBool32 preprocessed, const VkGeneratedCommandsInfoNV *info)
{
    struct layer_command_buffer *buffer = layer_command_buffer_of(handle);
    bool began = begin_generated(
        buffer,
        info->pipelineBindPoint == VK_PIPELINE_BIND_POINT_COMPUTE ? LAYER_COMPUTE : LAYER_GRAPHICS,
        true);
    buffer->device->next.CmdExecuteGeneratedCommandsNV(handle, preprocessed, info);
    if (began)
        layer_end_pass(buffer);
}

#ifdef VK_EXT_device_generated_commands
VKAPI_ATTR void VKAPI_CALL layer_CmdExecuteGeneratedCommandsEXT(
    VkCommandBuffer handle, VkBool32 preprocessed, const VkGeneratedCommandsInfoEXT *info)
{
    struct layer_command_buffer *buffer = layer_command_buffer_of(handle);
    enum layer_bind_point point = buffer->recording.open ? LAYER_GRAPHICS
                                  : info->shaderStages & VK_SHADER_STAGE_COMPUTE_BIT
                                      ? LAYER_COMPUTE
                                      : LAYER_RAYTRACING;
    bool began = begin_generated(buffer, point, info->indirectExecutionSet != VK_NULL_HANDLE);
    buffer->device->next.CmdExecuteGeneratedCommandsEXT(handle, preprocessed, info);
    if (began)
        layer_end_pass(buffer);
}
#endif
