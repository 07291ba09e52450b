#include "layer/bindings.h"

#include "layer/command_buffer.h"

void layer_note_descriptor_memory(struct layer_device *device)
{
    if (!device->uses_descriptor_memory && !atomic_exchange(&device->uses_descriptor_memory, true))
        cap_stream_image_event(device->stream, 0, CAP_HIDDEN_DESCRIPTOR_MEMORY);
}

static inline void note_descriptors(struct cap_recording *recording,
                                    const struct layer_descriptor *descriptors, uint32_t count,
                                    uint32_t set, uint32_t program, bool with_buffers)
{
    for (uint32_t i = 0; i < count; i++) {
        struct cap_access access = descriptors[i].access;
        if (access.image == 0 || (access.kind == CAP_ACCESS_BUFFER && !with_buffers))
            continue;
        access.program = program;
        access.set = (uint8_t)set;
        cap_recording_access(recording, &access);
    }
}

void layer_note_bindings(struct layer_command_buffer *buffer, enum layer_bind_point point,
                         uint32_t program)
{
    struct layer_bindings *bindings = &buffer->bindings[point];
    for (uint32_t left = buffer->recording.open ? bindings->unnoted : 0; left; left &= left - 1) {
        uint32_t number = __builtin_ctz(left);
        const struct layer_descriptor_set *set =
            LAYER_FIND(buffer->device, LAYER_DESCRIPTOR_SET, bindings->sets[number]);
        if (set)
            note_descriptors(&buffer->recording, set->descriptors, set->count, number, program,
                             point != LAYER_GRAPHICS);
        else if (!bindings->sets[number])
            note_descriptors(&buffer->recording, bindings->pushed.items, bindings->pushed.count,
                             number, program, point != LAYER_GRAPHICS);
    }
    bindings->unnoted = 0;
}

/* NULL where we cannot follow these sets. */
static inline struct layer_bindings *bindings_for(struct layer_command_buffer *buffer,
                                                  enum layer_bind_point point, uint64_t set_end)
{
    if (point != LAYER_BIND_POINTS && set_end <= LAYER_MAX_SETS)
        return buffer->ignored ? NULL : &buffer->bindings[point];
    layer_note_descriptor_memory(buffer->device);
    return NULL;
}

static inline void bind_sets(struct layer_command_buffer *buffer, enum layer_bind_point point,
                             uint32_t first, uint32_t count, const VkDescriptorSet *sets)
{
    struct layer_bindings *bindings = bindings_for(buffer, point, (uint64_t)first + count);
    for (uint32_t i = 0; bindings && i < count; i++) {
        uint32_t bit = 1U << (first + i);
        /* A null set stands for one that the pipeline does not use. */
        if (!sets[i] || ((bindings->bound & bit) && bindings->sets[first + i] == sets[i]))
            continue;
        bindings->sets[first + i] = sets[i];
        bindings->bound |= bit;
        bindings->unnoted |= bit;
    }
}

/* A push keeps the descriptors that it does not write. */
static void push_write(struct layer_command_buffer *buffer, enum layer_bind_point point,
                       uint32_t set, struct layer_write write)
{
    struct layer_bindings *bindings = bindings_for(buffer, point, (uint64_t)set + 1);
    if (!bindings)
        return;
    bindings->sets[set] = VK_NULL_HANDLE;
    bindings->bound |= 1U << set;
    bindings->unnoted |= 1U << set;
    for (uint32_t i = 0; i < write.count; i++) {
        struct layer_descriptor descriptor = {.binding = write.binding,
                                              .element = write.element + i};
        layer_resolve_descriptor(buffer->device, &write, i, &descriptor);
        /* Without the layout we cannot tell whether a longer write runs on into later bindings. */
        if (i > 0)
            descriptor.access.binding = CAP_ANY_BINDING;

        uint32_t index = 0;
        while (index < bindings->pushed.count &&
               (bindings->pushed.items[index].binding != descriptor.binding ||
                bindings->pushed.items[index].element != descriptor.element))
            index++;
        if (index < bindings->pushed.count)
            bindings->pushed.items[index] = descriptor;
        else
            buffer->recording.failed |= !CAP_EXTEND(&bindings->pushed, &descriptor, 1);
    }
}

static void push_writes(struct layer_command_buffer *buffer, enum layer_bind_point point,
                        uint32_t set, uint32_t count, const VkWriteDescriptorSet *writes)
{
    for (uint32_t i = 0; i < count; i++)
        if (layer_follows_descriptors(writes[i].descriptorType))
            push_write(buffer, point, set, layer_write_of(&writes[i]));
}

static void push_template(struct layer_command_buffer *buffer, VkDescriptorUpdateTemplate handle,
                          uint32_t set, const void *data)
{
    const struct layer_update_template *template =
        LAYER_FIND(buffer->device, LAYER_UPDATE_TEMPLATE, handle);
    for (uint32_t i = 0; template && i < template->count; i++)
        push_write(buffer, layer_bind_point_of(template->point), set,
                   layer_template_write(&template->entries[i], data));
}

LAYER_COMMAND_HOOK(CmdBindDescriptorSets,
                   (VkCommandBuffer handle, VkPipelineBindPoint point, VkPipelineLayout layout,
                    uint32_t first, uint32_t count, const VkDescriptorSet *sets,
                    uint32_t offset_count, const uint32_t *offsets),
                   bind_sets(buffer, layer_bind_point_of(point), first, count, sets), handle, point,
                   layout, first, count, sets, offset_count, offsets)

LAYER_COMMAND_HOOK(CmdPushDescriptorSet,
                   (VkCommandBuffer handle, VkPipelineBindPoint point, VkPipelineLayout layout,
                    uint32_t set, uint32_t count, const VkWriteDescriptorSet *writes),
                   push_writes(buffer, layer_bind_point_of(point), set, count, writes), handle,
                   point, layout, set, count, writes)

LAYER_COMMAND_HOOK(CmdPushDescriptorSetWithTemplate,
                   (VkCommandBuffer handle, VkDescriptorUpdateTemplate template,
                    VkPipelineLayout layout, uint32_t set, const void *data),
                   push_template(buffer, template, set, data), handle, template, layout, set, data)

LAYER_COMMAND_HOOK(CmdBindDescriptorBuffersEXT,
                   (VkCommandBuffer handle, uint32_t count,
                    const VkDescriptorBufferBindingInfoEXT *infos),
                   layer_note_descriptor_memory(buffer->device), handle, count, infos)

#ifdef VK_EXT_descriptor_heap
LAYER_COMMAND_HOOK(CmdBindResourceHeapEXT, (VkCommandBuffer handle, const VkBindHeapInfoEXT *info),
                   layer_note_descriptor_memory(buffer->device), handle, info)
#endif

#ifdef VK_KHR_maintenance6
static bool has_stage_of(VkShaderStageFlags stages, enum layer_bind_point point)
{
    const VkShaderStageFlags graphics =
        VK_SHADER_STAGE_ALL_GRAPHICS | VK_SHADER_STAGE_TASK_BIT_EXT | VK_SHADER_STAGE_MESH_BIT_EXT;
    return stages & (point == LAYER_GRAPHICS  ? graphics
                     : point == LAYER_COMPUTE ? VK_SHADER_STAGE_COMPUTE_BIT
                                              : ~(graphics | VK_SHADER_STAGE_COMPUTE_BIT));
}

static void bind_sets_2(struct layer_command_buffer *buffer,
                        const VkBindDescriptorSetsInfoKHR *info)
{
    for (enum layer_bind_point point = 0; point < LAYER_BIND_POINTS; point++)
        if (has_stage_of(info->stageFlags, point))
            bind_sets(buffer, point, info->firstSet, info->descriptorSetCount,
                      info->pDescriptorSets);
}

static void push_writes_2(struct layer_command_buffer *buffer,
                          const VkPushDescriptorSetInfoKHR *info)
{
    for (enum layer_bind_point point = 0; point < LAYER_BIND_POINTS; point++)
        if (has_stage_of(info->stageFlags, point))
            push_writes(buffer, point, info->set, info->descriptorWriteCount,
                        info->pDescriptorWrites);
}

LAYER_COMMAND_HOOK(CmdBindDescriptorSets2,
                   (VkCommandBuffer handle, const VkBindDescriptorSetsInfoKHR *info),
                   bind_sets_2(buffer, info), handle, info)

LAYER_COMMAND_HOOK(CmdPushDescriptorSet2,
                   (VkCommandBuffer handle, const VkPushDescriptorSetInfoKHR *info),
                   push_writes_2(buffer, info), handle, info)

LAYER_COMMAND_HOOK(CmdPushDescriptorSetWithTemplate2,
                   (VkCommandBuffer handle, const VkPushDescriptorSetWithTemplateInfoKHR *info),
                   push_template(buffer, info->descriptorUpdateTemplate, info->set, info->pData),
                   handle, info)
#endif
