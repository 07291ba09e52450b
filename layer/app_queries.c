/* The app's queries, transform feedback and conditional rendering: ways in which a pass has results
 * beyond its images, or does less than it says. */
#include "layer/command_buffer.h"

static void feed_app(struct layer_command_buffer *buffer)
{
    struct cap_pass *pass = cap_recording_open_pass(&buffer->recording);
    if (pass)
        pass->traits |= CAP_TRAIT_FEEDS_APP;
}

static void begin_query(struct layer_command_buffer *buffer)
{
    buffer->app_queries++;
    feed_app(buffer);
}

LAYER_COMMAND_HOOK(CmdBeginQuery,
                   (VkCommandBuffer handle, VkQueryPool pool, uint32_t query,
                    VkQueryControlFlags flags),
                   begin_query(buffer), handle, pool, query, flags)

LAYER_COMMAND_HOOK(CmdBeginQueryIndexedEXT,
                   (VkCommandBuffer handle, VkQueryPool pool, uint32_t query,
                    VkQueryControlFlags flags, uint32_t index),
                   begin_query(buffer), handle, pool, query, flags, index)

LAYER_COMMAND_HOOK(CmdEndQuery, (VkCommandBuffer handle, VkQueryPool pool, uint32_t query),
                   buffer->app_queries--, handle, pool, query)

LAYER_COMMAND_HOOK(CmdEndQueryIndexedEXT,
                   (VkCommandBuffer handle, VkQueryPool pool, uint32_t query, uint32_t index),
                   buffer->app_queries--, handle, pool, query, index)

LAYER_COMMAND_HOOK(CmdBeginTransformFeedbackEXT,
                   (VkCommandBuffer handle, uint32_t first, uint32_t count,
                    const VkBuffer *counters, const VkDeviceSize *offsets),
                   feed_app(buffer), handle, first, count, counters, offsets)

LAYER_COMMAND_HOOK(CmdBeginConditionalRenderingEXT,
                   (VkCommandBuffer handle, const VkConditionalRenderingBeginInfoEXT *info),
                   buffer->is_conditional = true, handle, info)

LAYER_COMMAND_HOOK(CmdEndConditionalRenderingEXT, (VkCommandBuffer handle),
                   buffer->is_conditional = buffer->is_secondary, handle)
