/* The app's labels and names, and how our labels fit between them. */
#include "layer/command_buffer.h"
#include "layer/queue.h"

#include <string.h>

enum flavor { DEBUG_UTILS, DEBUG_MARKER };

static void begin_below(struct layer_command_buffer *buffer, enum flavor flavor, const char *text,
                        const float color[4])
{
    if (flavor == DEBUG_MARKER) {
        VkDebugMarkerMarkerInfoEXT marker = {
            .sType = VK_STRUCTURE_TYPE_DEBUG_MARKER_MARKER_INFO_EXT, .pMarkerName = text};
        memcpy(marker.color, color, sizeof(marker.color));
        buffer->device->next.CmdDebugMarkerBeginEXT(buffer->handle, &marker);
    } else {
        VkDebugUtilsLabelEXT label = {.sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_LABEL_EXT,
                                      .pLabelName = text};
        memcpy(label.color, color, sizeof(label.color));
        buffer->device->next.CmdBeginDebugUtilsLabelEXT(buffer->handle, &label);
    }
}

static void end_below(struct layer_device *device, VkCommandBuffer handle, enum flavor flavor)
{
    if (flavor == DEBUG_MARKER)
        device->next.CmdDebugMarkerEndEXT(handle);
    else if (device->next.CmdEndDebugUtilsLabelEXT)
        device->next.CmdEndDebugUtilsLabelEXT(handle);
}

static void begin_ours(struct layer_command_buffer *buffer)
{
    if (buffer->device->label_stack_underflows && buffer->recording.labels.outer_pops)
        return;
    begin_below(buffer, DEBUG_UTILS, buffer->label, (float[4]){0});
    buffer->label_depth = cap_label_stack_depth(&buffer->recording.labels);
    buffer->label_open = true;
}

void layer_open_label(struct layer_command_buffer *buffer)
{
    const struct layer_device *device = buffer->device;
    if (!device->has_debug_utils || !device->next.CmdBeginDebugUtilsLabelEXT ||
        !device->next.CmdEndDebugUtilsLabelEXT)
        return;
    const struct cap_recording *recording = &buffer->recording;
    const struct cap_pass *pass = cap_recording_open_pass(recording);
    struct cap_target target = cap_recording_target(recording, pass);
    cap_driver_label(&target, cap_recording_label(recording, pass->outer_label), pass->serial,
                     buffer->label);
    begin_ours(buffer);
}

/* Labels that the app opened inside ours, and has not closed, move outside it. */
void layer_close_label(struct layer_command_buffer *buffer)
{
    if (!buffer->label_open)
        return;
    buffer->label_open = false;
    const struct cap_label_stack *stack = &buffer->recording.labels;
    uint32_t outside = stack->unkept ? stack->labels.count : buffer->label_depth;
    for (uint32_t i = stack->labels.count; i > outside; i--)
        end_below(buffer->device, buffer->handle, stack->labels.items[i - 1].flavor);
    end_below(buffer->device, buffer->handle, DEBUG_UTILS);
    for (uint32_t i = outside; i < stack->labels.count; i++) {
        const struct cap_open_label *label = &stack->labels.items[i];
        begin_below(buffer, label->flavor, stack->text.items + label->text, label->color);
    }
}

static void push_app_label(struct layer_command_buffer *buffer, enum flavor flavor,
                           const char *text, const float color[4])
{
    if (!buffer->ignored)
        cap_recording_push_label(&buffer->recording, text ? text : "", color, flavor);
}

static void pop_app_label(VkCommandBuffer handle, enum flavor flavor)
{
    struct layer_command_buffer *buffer = layer_command_buffer_of(handle);
    bool is_outside_ours = buffer->label_open &&
                           cap_label_stack_depth(&buffer->recording.labels) == buffer->label_depth;
    if (is_outside_ours)
        layer_close_label(buffer);
    if (!buffer->ignored)
        cap_recording_pop_label(&buffer->recording);
    end_below(buffer->device, handle, flavor);
    if (is_outside_ours)
        begin_ours(buffer);
}

/* The loader hands out the debug utils commands for a whole instance, so those of a device below
 * us can be missing. */

VKAPI_ATTR void VKAPI_CALL layer_CmdBeginDebugUtilsLabelEXT(VkCommandBuffer handle,
                                                            const VkDebugUtilsLabelEXT *label)
{
    struct layer_command_buffer *buffer = layer_command_buffer_of(handle);
    push_app_label(buffer, DEBUG_UTILS, label->pLabelName, label->color);
    if (buffer->device->next.CmdBeginDebugUtilsLabelEXT)
        buffer->device->next.CmdBeginDebugUtilsLabelEXT(handle, label);
}

VKAPI_ATTR void VKAPI_CALL layer_CmdEndDebugUtilsLabelEXT(VkCommandBuffer handle)
{
    pop_app_label(handle, DEBUG_UTILS);
}

VKAPI_ATTR void VKAPI_CALL layer_CmdDebugMarkerBeginEXT(VkCommandBuffer handle,
                                                        const VkDebugMarkerMarkerInfoEXT *marker)
{
    struct layer_command_buffer *buffer = layer_command_buffer_of(handle);
    push_app_label(buffer, DEBUG_MARKER, marker->pMarkerName, marker->color);
    buffer->device->next.CmdDebugMarkerBeginEXT(handle, marker);
}

VKAPI_ATTR void VKAPI_CALL layer_CmdDebugMarkerEndEXT(VkCommandBuffer handle)
{
    pop_app_label(handle, DEBUG_MARKER);
}

VKAPI_ATTR void VKAPI_CALL layer_QueueBeginDebugUtilsLabelEXT(VkQueue handle,
                                                              const VkDebugUtilsLabelEXT *label)
{
    struct layer_device *device = layer_device_of(handle);
    struct layer_queue *queue = layer_queue_lock(device, handle);
    if (queue) {
        if (!cap_label_stack_push(&queue->labels, label->pLabelName ? label->pLabelName : "", NULL,
                                  0))
            cap_stream_out_of_memory(device->stream);
        layer_queue_unlock(queue);
    }
    if (device->next.QueueBeginDebugUtilsLabelEXT)
        device->next.QueueBeginDebugUtilsLabelEXT(handle, label);
}

VKAPI_ATTR void VKAPI_CALL layer_QueueEndDebugUtilsLabelEXT(VkQueue handle)
{
    struct layer_device *device = layer_device_of(handle);
    struct layer_queue *queue = layer_queue_lock(device, handle);
    if (queue) {
        cap_label_stack_pop(&queue->labels);
        layer_queue_unlock(queue);
    }
    if (device->next.QueueEndDebugUtilsLabelEXT)
        device->next.QueueEndDebugUtilsLabelEXT(handle);
}

static void note_name(struct layer_device *device, VkObjectType type, uint64_t object,
                      const char *name)
{
    static const VkObjectType named[] = {
        [LAYER_IMAGE] = VK_OBJECT_TYPE_IMAGE,
        [LAYER_VIEW] = VK_OBJECT_TYPE_IMAGE_VIEW,
        [LAYER_RENDER_PASS] = VK_OBJECT_TYPE_RENDER_PASS,
        [LAYER_FRAMEBUFFER] = VK_OBJECT_TYPE_FRAMEBUFFER,
    };
    for (size_t ours = 0; ours < CAP_COUNT(named); ours++)
        if (named[ours] == type && type != VK_OBJECT_TYPE_UNKNOWN)
            layer_set_name(device, (enum layer_type)ours, object, name);
}

VKAPI_ATTR VkResult VKAPI_CALL
layer_SetDebugUtilsObjectNameEXT(VkDevice handle, const VkDebugUtilsObjectNameInfoEXT *info)
{
    struct layer_device *device = layer_device_of(handle);
    note_name(device, info->objectType, info->objectHandle, info->pObjectName);
    return device->next.SetDebugUtilsObjectNameEXT
               ? device->next.SetDebugUtilsObjectNameEXT(handle, info)
               : VK_SUCCESS;
}

VKAPI_ATTR VkResult VKAPI_CALL
layer_DebugMarkerSetObjectNameEXT(VkDevice handle, const VkDebugMarkerObjectNameInfoEXT *info)
{
    struct layer_device *device = layer_device_of(handle);
    /* The two enums agree on the types of Vulkan 1.0. */
    note_name(device, (VkObjectType)info->objectType, info->object, info->pObjectName);
    return device->next.DebugMarkerSetObjectNameEXT(handle, info);
}
