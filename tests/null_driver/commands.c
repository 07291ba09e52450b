/* Command pools and buffers, and the commands that leave something to execute. */
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "tests/null_driver/driver.h"

/* The next allocation gets the buffer freed last, so that handles recur whatever malloc does. */
static _Atomic(struct null_commands *) spare_buffer;

__attribute__((destructor)) static void free_spare_buffer(void)
{
    free(atomic_exchange(&spare_buffer, NULL));
}

void null_add_op(VkCommandBuffer handle, struct null_op op)
{
    struct null_commands *commands = null_commands_of(handle);
    if (commands->op_count == commands->op_capacity) {
        commands->op_capacity = 2 * commands->op_capacity + 8;
        commands->ops = realloc(commands->ops, commands->op_capacity * sizeof op);
        if (!commands->ops)
            abort();
    }
    op.ticks = commands->ticks;
    commands->ops[commands->op_count++] = op;
}

void null_note(VkCommandBuffer handle, const char *format, ...)
{
    char *line;
    va_list arguments;
    va_start(arguments, format);
    if (vasprintf(&line, format, arguments) < 0)
        abort();
    va_end(arguments);
    null_add_op(handle, (struct null_op){.kind = NULL_OP_TRACE, .object = line});
}

static void reset(struct null_commands *commands)
{
    if (commands->pending)
        null_complain("a command buffer was reset or freed while the GPU still uses it");
    for (size_t i = 0; null_settings.tracing && i < commands->op_count; i++)
        if (commands->ops[i].kind == NULL_OP_TRACE)
            free(commands->ops[i].object);
    commands->op_count = 0;
    commands->ticks = 0;
    commands->executable = false;
}

static void release(struct null_commands *commands)
{
    struct null_commands **link = &commands->pool->buffers;
    while (*link != commands)
        link = &(*link)->next;
    *link = commands->next;
    reset(commands);
    free(commands->ops);
    free(atomic_exchange(&spare_buffer, commands));
}

static VKAPI_ATTR VkResult VKAPI_CALL CreateCommandPool(VkDevice device,
                                                        const VkCommandPoolCreateInfo *info,
                                                        const VkAllocationCallbacks *allocator,
                                                        VkCommandPool *out)
{
    struct null_command_pool *pool = null_allocate(sizeof *pool);
    pool->device = (struct null_device *)device;
    pool->family = info->queueFamilyIndex;
    pool->is_protected = info->flags & VK_COMMAND_POOL_CREATE_PROTECTED_BIT;
    *out = (VkCommandPool)pool;
    return VK_SUCCESS;
}

static VKAPI_ATTR void VKAPI_CALL DestroyCommandPool(VkDevice device, VkCommandPool handle,
                                                     const VkAllocationCallbacks *allocator)
{
    struct null_command_pool *pool = OBJECT_OF(handle);
    for (struct null_commands *commands = pool ? pool->buffers : NULL, *next; commands;
         commands = next) {
        next = commands->next;
        release(commands);
    }
    free(pool);
}

static VKAPI_ATTR VkResult VKAPI_CALL ResetCommandPool(VkDevice device, VkCommandPool handle,
                                                       VkCommandPoolResetFlags flags)
{
    struct null_command_pool *pool = OBJECT_OF(handle);
    for (struct null_commands *commands = pool->buffers; commands; commands = commands->next)
        reset(commands);
    return VK_SUCCESS;
}

static VKAPI_ATTR VkResult VKAPI_CALL AllocateCommandBuffers(
    VkDevice device, const VkCommandBufferAllocateInfo *info, VkCommandBuffer *out)
{
    struct null_command_pool *pool = OBJECT_OF(info->commandPool);
    for (uint32_t i = 0; i < info->commandBufferCount; i++) {
        struct null_commands *commands = atomic_exchange(&spare_buffer, NULL);
        if (!commands)
            commands = null_allocate(sizeof *commands);
        *commands =
            (struct null_commands){.level = info->level, .pool = pool, .next = pool->buffers};
        set_loader_magic_value(commands);
        pool->buffers = commands;
        out[i] = (VkCommandBuffer)commands;
    }
    return VK_SUCCESS;
}

static VKAPI_ATTR void VKAPI_CALL FreeCommandBuffers(VkDevice device, VkCommandPool pool,
                                                     uint32_t count, const VkCommandBuffer *handles)
{
    for (uint32_t i = 0; i < count; i++)
        if (handles[i])
            release(null_commands_of(handles[i]));
}

static VKAPI_ATTR VkResult VKAPI_CALL ResetCommandBuffer(VkCommandBuffer handle,
                                                         VkCommandBufferResetFlags flags)
{
    reset(null_commands_of(handle));
    return VK_SUCCESS;
}

static VKAPI_ATTR VkResult VKAPI_CALL BeginCommandBuffer(VkCommandBuffer handle,
                                                         const VkCommandBufferBeginInfo *info)
{
    struct null_commands *commands = null_commands_of(handle);
    null_trace_probes("vkBeginCommandBuffer", info->pNext);
    /* A layer in our place would look its state up by this pointer. */
    if (commands->loader.loaderData != commands->pool->device->loader.loaderData)
        null_complain("a command buffer lacks its device's loader data");
    reset(commands);
    commands->began_with_lock = commands->pool->device->has_profiling_lock;
    commands->in_statistics = commands->in_performance = false;
    commands->inside_pass = commands->level == VK_COMMAND_BUFFER_LEVEL_SECONDARY &&
                            (info->flags & VK_COMMAND_BUFFER_USAGE_RENDER_PASS_CONTINUE_BIT);
    return VK_SUCCESS;
}

static void expect_no_query(VkCommandBuffer handle, const char *name)
{
    if (null_commands_of(handle)->in_statistics || null_commands_of(handle)->in_performance)
        null_complain("%s while a query is active", name);
}

static VKAPI_ATTR VkResult VKAPI_CALL EndCommandBuffer(VkCommandBuffer handle)
{
    expect_no_query(handle, "vkEndCommandBuffer");
    null_commands_of(handle)->executable = true;
    return VK_SUCCESS;
}

static VKAPI_ATTR void VKAPI_CALL CmdExecuteCommands(VkCommandBuffer handle, uint32_t count,
                                                     const VkCommandBuffer *secondaries)
{
    expect_no_query(handle, "vkCmdExecuteCommands");
    for (uint32_t i = 0; i < count; i++)
        null_add_op(handle, (struct null_op){.kind = NULL_OP_EXECUTE, .object = secondaries[i]});
}

void null_add_query_op(VkCommandBuffer handle, const char *name, struct null_op op)
{
    const struct null_commands *commands = null_commands_of(handle);
    const struct null_query_pool *queries = op.object;
    bool is_timestamp = op.kind == NULL_OP_TIMESTAMP;

    NULL_NOTE(handle, "%s", name);
    if (commands->pool->is_protected)
        null_complain("%s in a protected command buffer", name);
    else if (commands->pool->family == (is_timestamp ? NULL_FAMILY_UNTIMED : NULL_FAMILY_TRANSFER))
        null_complain("%s on a queue family that lacks it", name);
    else if (commands->inside_pass &&
             (op.kind == NULL_OP_RESET_QUERIES || op.kind == NULL_OP_COPY_QUERIES))
        null_complain("%s inside a render pass", name);
    else if (!queries || op.first + op.count > queries->count)
        null_complain("%s outside its query pool", name);
    else
        null_add_op(handle, op);
}

static VKAPI_ATTR void VKAPI_CALL CmdResetQueryPool(VkCommandBuffer handle, VkQueryPool pool,
                                                    uint32_t first, uint32_t count)
{
    null_add_query_op(handle, "vkCmdResetQueryPool",
                      (struct null_op){.kind = NULL_OP_RESET_QUERIES,
                                       .object = OBJECT_OF(pool),
                                       .first = first,
                                       .count = count});
}

static VKAPI_ATTR void VKAPI_CALL CmdWriteTimestamp(VkCommandBuffer handle,
                                                    VkPipelineStageFlagBits stage, VkQueryPool pool,
                                                    uint32_t query)
{
    null_add_query_op(
        handle, "vkCmdWriteTimestamp",
        (struct null_op){
            .kind = NULL_OP_TIMESTAMP, .object = OBJECT_OF(pool), .first = query, .count = 1});
}

static char *bytes_of(VkBuffer handle, VkDeviceSize offset, VkDeviceSize size)
{
    const struct null_buffer *buffer = OBJECT_OF(handle);
    if (!buffer || !buffer->bytes || offset + size > buffer->size) {
        null_complain("a command writes outside its buffer");
        abort();
    }
    return buffer->bytes + offset;
}

static VKAPI_ATTR void VKAPI_CALL CmdCopyQueryPoolResults(VkCommandBuffer handle, VkQueryPool pool,
                                                          uint32_t first, uint32_t count,
                                                          VkBuffer buffer, VkDeviceSize offset,
                                                          VkDeviceSize stride,
                                                          VkQueryResultFlags flags)
{
    if (flags != (VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WAIT_BIT))
        null_complain("only 64-bit copies that wait are implemented");
    if (((struct null_query_pool *)OBJECT_OF(pool))->type == VK_QUERY_TYPE_PERFORMANCE_QUERY_KHR)
        null_complain("the GPU cannot copy performance queries");
    null_add_query_op(handle, "vkCmdCopyQueryPoolResults",
                      (struct null_op){.kind = NULL_OP_COPY_QUERIES,
                                       .object = OBJECT_OF(pool),
                                       .first = first,
                                       .count = count,
                                       .destination = bytes_of(buffer, offset, count * stride),
                                       .size = stride});
}

static VKAPI_ATTR void VKAPI_CALL CmdFillBuffer(VkCommandBuffer handle, VkBuffer buffer,
                                                VkDeviceSize offset, VkDeviceSize size,
                                                uint32_t word)
{
    if (size == VK_WHOLE_SIZE)
        size = ((struct null_buffer *)OBJECT_OF(buffer))->size - offset;
    NULL_NOTE(handle, "vkCmdFillBuffer");
    null_add_op(handle, (struct null_op){.kind = NULL_OP_FILL,
                                         .destination = bytes_of(buffer, offset, size),
                                         .size = size,
                                         .value = word});
}

/* Labels cost a real driver nothing unless a tool listens, so they are kept only for a trace. */
static VKAPI_ATTR void VKAPI_CALL CmdBeginDebugUtilsLabelEXT(VkCommandBuffer handle,
                                                             const VkDebugUtilsLabelEXT *label)
{
    NULL_NOTE(handle, "vkCmdBeginDebugUtilsLabelEXT %s", label->pLabelName);
}

static VKAPI_ATTR void VKAPI_CALL CmdEndDebugUtilsLabelEXT(VkCommandBuffer handle)
{
    NULL_NOTE(handle, "vkCmdEndDebugUtilsLabelEXT");
}

static VKAPI_ATTR void VKAPI_CALL CmdInsertDebugUtilsLabelEXT(VkCommandBuffer handle,
                                                              const VkDebugUtilsLabelEXT *label)
{
    NULL_NOTE(handle, "vkCmdInsertDebugUtilsLabelEXT %s", label->pLabelName);
}

static VKAPI_ATTR void VKAPI_CALL CmdDebugMarkerBeginEXT(VkCommandBuffer handle,
                                                         const VkDebugMarkerMarkerInfoEXT *marker)
{
    NULL_NOTE(handle, "vkCmdDebugMarkerBeginEXT %s", marker->pMarkerName);
}

static VKAPI_ATTR void VKAPI_CALL CmdDebugMarkerEndEXT(VkCommandBuffer handle)
{
    NULL_NOTE(handle, "vkCmdDebugMarkerEndEXT");
}

const struct null_function null_command_functions[] = {
    NULL_CORE(CreateCommandPool),
    NULL_CORE(DestroyCommandPool),
    NULL_CORE(ResetCommandPool),
    NULL_CORE(AllocateCommandBuffers),
    NULL_CORE(FreeCommandBuffers),
    NULL_CORE(ResetCommandBuffer),
    NULL_CORE(BeginCommandBuffer),
    NULL_CORE(EndCommandBuffer),
    NULL_CORE(CmdExecuteCommands),
    NULL_CORE(CmdResetQueryPool),
    NULL_CORE(CmdWriteTimestamp),
    NULL_CORE(CmdCopyQueryPoolResults),
    NULL_CORE(CmdFillBuffer),
    NULL_EXTENSION(CmdBeginDebugUtilsLabelEXT, "VK_EXT_debug_utils"),
    NULL_EXTENSION(CmdEndDebugUtilsLabelEXT, "VK_EXT_debug_utils"),
    NULL_EXTENSION(CmdInsertDebugUtilsLabelEXT, "VK_EXT_debug_utils"),
    NULL_EXTENSION(CmdDebugMarkerBeginEXT, "VK_EXT_debug_marker"),
    NULL_EXTENSION(CmdDebugMarkerEndEXT, "VK_EXT_debug_marker"),
    {0},
};
