#include "layer/barriers.h"

#include "layer/command_buffer.h"
#include "layer/images.h"

bool layer_holds_vertex_work(VkPipelineStageFlags2 from, VkPipelineStageFlags2 to)
{
    const VkPipelineStageFlags2 all =
        VK_PIPELINE_STAGE_2_ALL_GRAPHICS_BIT | VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT;
    /* The first scope takes in every earlier stage, and the second every later one. */
    const VkPipelineStageFlags2 after_fragments = all | VK_PIPELINE_STAGE_2_BOTTOM_OF_PIPE_BIT |
                                                  VK_PIPELINE_STAGE_2_COLOR_ATTACHMENT_OUTPUT_BIT |
                                                  VK_PIPELINE_STAGE_2_LATE_FRAGMENT_TESTS_BIT |
                                                  VK_PIPELINE_STAGE_2_FRAGMENT_SHADER_BIT |
                                                  VK_PIPELINE_STAGE_2_EARLY_FRAGMENT_TESTS_BIT;
    const VkPipelineStageFlags2 before_vertices =
        all | VK_PIPELINE_STAGE_2_TOP_OF_PIPE_BIT | VK_PIPELINE_STAGE_2_DRAW_INDIRECT_BIT |
        VK_PIPELINE_STAGE_2_VERTEX_INPUT_BIT | VK_PIPELINE_STAGE_2_INDEX_INPUT_BIT |
        VK_PIPELINE_STAGE_2_VERTEX_ATTRIBUTE_INPUT_BIT | VK_PIPELINE_STAGE_2_VERTEX_SHADER_BIT |
        VK_PIPELINE_STAGE_2_PRE_RASTERIZATION_SHADERS_BIT;
    return (from & after_fragments) && (to & before_vertices);
}

static void note_stages(struct layer_command_buffer *buffer, VkPipelineStageFlags2 from,
                        VkPipelineStageFlags2 to)
{
    if (layer_holds_vertex_work(from, to))
        buffer->recording.next_traits |= CAP_TRAIT_VERTEX_WAITS;
}

static void note_transition(struct layer_command_buffer *buffer, VkImage handle, VkImageLayout from,
                            VkImageLayout to, const VkImageSubresourceRange *range)
{
    /* Equal layouts make no transition. */
    if (from != VK_IMAGE_LAYOUT_UNDEFINED || to == from || buffer->ignored ||
        buffer->recording.open)
        return;
    const struct layer_image *image = layer_image_of(buffer->device, handle);
    if (image->is_attachable && !image->is_3d) {
        struct cap_access access = layer_range_access(image, range);
        access.kind = CAP_ACCESS_DISCARD;
        cap_recording_access(&buffer->recording, &access);
    }
}

VKAPI_ATTR void VKAPI_CALL layer_CmdPipelineBarrier(
    VkCommandBuffer handle, VkPipelineStageFlags from, VkPipelineStageFlags to,
    VkDependencyFlags flags, uint32_t memory_count, const VkMemoryBarrier *memory,
    uint32_t buffer_count, const VkBufferMemoryBarrier *buffers, uint32_t image_count,
    const VkImageMemoryBarrier *images)
{
    struct layer_command_buffer *buffer = layer_command_buffer_of(handle);
    note_stages(buffer, from, to);
    for (uint32_t i = 0; i < image_count; i++)
        note_transition(buffer, images[i].image, images[i].oldLayout, images[i].newLayout,
                        &images[i].subresourceRange);
    buffer->device->next.CmdPipelineBarrier(handle, from, to, flags, memory_count, memory,
                                            buffer_count, buffers, image_count, images);
}

VKAPI_ATTR void VKAPI_CALL layer_CmdPipelineBarrier2(VkCommandBuffer handle,
                                                     const VkDependencyInfo *info)
{
    struct layer_command_buffer *buffer = layer_command_buffer_of(handle);
    for (uint32_t i = 0; i < info->memoryBarrierCount; i++)
        note_stages(buffer, info->pMemoryBarriers[i].srcStageMask,
                    info->pMemoryBarriers[i].dstStageMask);
    for (uint32_t i = 0; i < info->bufferMemoryBarrierCount; i++)
        note_stages(buffer, info->pBufferMemoryBarriers[i].srcStageMask,
                    info->pBufferMemoryBarriers[i].dstStageMask);
    for (uint32_t i = 0; i < info->imageMemoryBarrierCount; i++) {
        const VkImageMemoryBarrier2 *image = &info->pImageMemoryBarriers[i];
        note_stages(buffer, image->srcStageMask, image->dstStageMask);
        note_transition(buffer, image->image, image->oldLayout, image->newLayout,
                        &image->subresourceRange);
    }
    buffer->device->next.CmdPipelineBarrier2(handle, info);
}
