#include "layer/counters/hooks.h"

#include "layer/command_buffer.h"
#include "layer/counters/marks.h"
#include "layer/render_passes.h"

/* VK_RENDERING_CONTENTS_INLINE_BIT_KHR, which old headers lack. */
enum { RENDERING_CONTENTS_INLINE = 0x10 };

static uint32_t views_in(uint32_t view_mask)
{
    return view_mask ? __builtin_popcount(view_mask) : 1;
}

static void expect_subpass(struct layer_counting *counting, uint32_t subpass,
                           VkSubpassContents contents)
{
    const struct layer_render_pass *pass = counting->render_pass;
    counting->subpass = subpass;
    counting->may_draw = contents != VK_SUBPASS_CONTENTS_SECONDARY_COMMAND_BUFFERS;
    counting->may_execute = contents != VK_SUBPASS_CONTENTS_INLINE;
    /* Either all subpasses have views, or none has. */
    if (pass && subpass < CAP_COUNT(pass->view_masks))
        counting->views = views_in(pass->view_masks[subpass]);
    else
        counting->views = pass && !pass->view_masks[0];
}

static void expect_render_pass(struct layer_command_buffer *buffer, VkRenderPass handle,
                               uint32_t subpass, VkSubpassContents contents)
{
    buffer->counting->render_pass = LAYER_FIND(buffer->device, LAYER_RENDER_PASS, handle);
    expect_subpass(buffer->counting, subpass, contents);
}

static void expect_rendering(struct layer_counting *counting, VkRenderingFlags flags,
                             uint32_t view_mask)
{
    counting->render_pass = NULL;
    counting->may_execute = flags & VK_RENDERING_CONTENTS_SECONDARY_COMMAND_BUFFERS_BIT;
    counting->may_draw = !counting->may_execute || (flags & RENDERING_CONTENTS_INLINE);
    counting->views = views_in(view_mask);
}

static void begin_draws(struct layer_command_buffer *buffer)
{
    layer_begin_statistics(buffer, LAYER_DRAW_QUERY);
}

static void next_subpass(struct layer_command_buffer *buffer, VkSubpassContents contents)
{
    layer_end_statistics(buffer);
    expect_subpass(buffer->counting, buffer->counting->subpass + 1, contents);
}

static void before_mesh_draw(struct layer_command_buffer *buffer)
{
    const struct layer_held_query *query = &buffer->counting->active[LAYER_STATISTICS];
    if (query->is_held && query->kind == LAYER_DRAW_QUERY) {
        layer_end_statistics(buffer);
        layer_begin_statistics(buffer, LAYER_MESH_QUERY);
    }
}

/* Only the GPU knows what these draw. */
static void before_generated(struct layer_command_buffer *buffer)
{
    if (buffer->device->counters->has_mesh_shaders)
        before_mesh_draw(buffer);
}

/* Only one query of a type can be active. */
static void before_app_query(struct layer_command_buffer *buffer, VkQueryPool pool)
{
    if (!LAYER_FIND(buffer->device, LAYER_STATISTICS_POOL, pool))
        return;
    buffer->counting->app_statistics++;
    layer_end_statistics(buffer);
    if (buffer->recording.open)
        layer_refuse(buffer, LAYER_STATISTICS, CAP_UNCOUNTED_APP_QUERY);
}

static void forget_app_query(struct layer_command_buffer *buffer, VkQueryPool pool)
{
    if (LAYER_FIND(buffer->device, LAYER_STATISTICS_POOL, pool))
        buffer->counting->app_statistics--;
}

static void continue_pass(struct layer_command_buffer *buffer,
                          const VkCommandBufferInheritanceInfo *inheritance)
{
    const VkCommandBufferInheritanceRenderingInfo *rendering = layer_find_struct(
        inheritance->pNext, VK_STRUCTURE_TYPE_COMMAND_BUFFER_INHERITANCE_RENDERING_INFO);
    if (rendering && !inheritance->renderPass)
        expect_rendering(buffer->counting, 0, rendering->viewMask);
    else
        expect_render_pass(buffer, inheritance->renderPass, inheritance->subpass,
                           VK_SUBPASS_CONTENTS_INLINE);
    begin_draws(buffer);
}

static VKAPI_ATTR VkResult VKAPI_CALL
counting_BeginCommandBuffer(VkCommandBuffer handle, const VkCommandBufferBeginInfo *info)
{
    VkResult result = layer_BeginCommandBuffer(handle, info);
    struct layer_command_buffer *buffer = layer_command_buffer_of(handle);
    if (result != VK_SUCCESS || !buffer->counting || !buffer->is_secondary)
        return result;
    /* It may then run under a query of the app's. */
    buffer->counting->app_statistics = buffer->device->counters->app_inherits_queries &&
                                       info->pInheritanceInfo->pipelineStatistics;
    if (info->flags & VK_COMMAND_BUFFER_USAGE_RENDER_PASS_CONTINUE_BIT)
        continue_pass(buffer, info->pInheritanceInfo);
    return result;
}

static VKAPI_ATTR VkResult VKAPI_CALL counting_EndCommandBuffer(VkCommandBuffer handle)
{
    struct layer_command_buffer *buffer = layer_command_buffer_of(handle);
    if (buffer->counting)
        layer_end_pass_queries(buffer);
    return layer_EndCommandBuffer(handle);
}

static VKAPI_ATTR void VKAPI_CALL counting_CmdExecuteCommands(VkCommandBuffer handle,
                                                              uint32_t count,
                                                              const VkCommandBuffer *secondaries)
{
    struct layer_command_buffer *buffer = layer_command_buffer_of(handle);
    if (buffer->counting)
        layer_end_statistics(buffer);
    layer_CmdExecuteCommands(handle, count, secondaries);
    for (uint32_t i = 0; i < count && buffer->device->counters; i++)
        layer_take_marks(buffer, handle, secondaries[i]);
    if (buffer->counting)
        begin_draws(buffer);
}

static bool has_orphans(const struct layer_device *device)
{
    return device->counters && layer_orphans_exist(&device->counters->orphans);
}

static VKAPI_ATTR VkResult VKAPI_CALL counting_QueueSubmit(VkQueue queue, uint32_t count,
                                                           const VkSubmitInfo *batches,
                                                           VkFence fence)
{
    struct layer_device *device = layer_device_of(queue);
    for (uint32_t i = 0; i < count && has_orphans(device); i++)
        for (uint32_t entry = 0; entry < batches[i].commandBufferCount; entry++)
            layer_orphans_reset(device, queue, batches[i].pCommandBuffers[entry]);
    return layer_QueueSubmit(queue, count, batches, fence);
}

static VKAPI_ATTR VkResult VKAPI_CALL counting_QueueSubmit2(VkQueue queue, uint32_t count,
                                                            const VkSubmitInfo2 *batches,
                                                            VkFence fence)
{
    struct layer_device *device = layer_device_of(queue);
    for (uint32_t i = 0; i < count && has_orphans(device); i++)
        for (uint32_t entry = 0; entry < batches[i].commandBufferInfoCount; entry++)
            layer_orphans_reset(device, queue, batches[i].pCommandBufferInfos[entry].commandBuffer);
    return layer_QueueSubmit2(queue, count, batches, fence);
}

static VKAPI_ATTR VkResult VKAPI_CALL
counting_CreateQueryPool(VkDevice handle, const VkQueryPoolCreateInfo *info,
                         const VkAllocationCallbacks *allocator, VkQueryPool *pool)
{
    struct layer_device *device = layer_device_of(handle);
    VkResult result = device->next.CreateQueryPool(handle, info, allocator, pool);
    if (result == VK_SUCCESS && info->queryType == VK_QUERY_TYPE_PIPELINE_STATISTICS)
        layer_track(device, LAYER_STATISTICS_POOL, LAYER_KEY(*pool),
                    layer_object_new(device, sizeof(struct layer_object)));
    return result;
}

static VKAPI_ATTR void VKAPI_CALL counting_DestroyQueryPool(VkDevice handle, VkQueryPool pool,
                                                            const VkAllocationCallbacks *allocator)
{
    struct layer_device *device = layer_device_of(handle);
    layer_forget(device, LAYER_STATISTICS_POOL, LAYER_KEY(pool));
    device->next.DestroyQueryPool(handle, pool, allocator);
}

#define COUNTING(command, usual, parameters, arguments, before, after)         \
    static VKAPI_ATTR void VKAPI_CALL counting_##command parameters            \
    {                                                                          \
        struct layer_command_buffer *buffer = layer_command_buffer_of(handle); \
        if (buffer->counting)                                                  \
            (before);                                                          \
        usual arguments;                                                       \
        if (buffer->counting)                                                  \
            (after);                                                           \
    }
#include "layer/counters/hooks.def"

PFN_vkVoidFunction layer_counting_hook(size_t offset)
{
    static const struct {
        size_t offset;
        PFN_vkVoidFunction hook;
    } hooks[] = {
#define ROW(command) \
    {offsetof(struct layer_dispatch, command), (PFN_vkVoidFunction)counting_##command},
#define COUNTING(command, ...) ROW(command)
#include "layer/counters/hooks.def"
        /* clang-format off */
        ROW(BeginCommandBuffer) ROW(EndCommandBuffer) ROW(CmdExecuteCommands)
        ROW(QueueSubmit) ROW(QueueSubmit2) ROW(CreateQueryPool) ROW(DestroyQueryPool)
        /* clang-format on */
    };
    for (size_t i = 0; i < CAP_COUNT(hooks); i++)
        if (hooks[i].offset == offset && layer_counters_are_wanted())
            return hooks[i].hook;
    return NULL;
}
