#include "layer/bindings.h"

#include "layer/command_buffer.h"

#include <stdlib.h>

enum { FEW_USES = 16, NOTED_BITS = 9 };

void layer_note_descriptor_memory(struct layer_device *device)
{
    if (!device->uses_descriptor_memory && !atomic_exchange(&device->uses_descriptor_memory, true))
        cap_stream_image_event(device->stream, 0, CAP_HIDDEN_DESCRIPTOR_MEMORY);
}

void layer_note_bindings(struct layer_command_buffer *buffer, enum layer_bind_point point,
                         uint32_t program)
{
    const struct layer_bindings *bindings = &buffer->bindings[point];
    struct layer_set_use uses[LAYER_MAX_SETS];
    for (uint32_t number = 0; number < bindings->count; number++)
        uses[number] = (struct layer_set_use){bindings->sets[number], {{program, number}}};
    layer_note_uses(buffer, point, uses, bindings->count);
}

/* Draws come back to the same materials. That is as hard to predict as a scene, so repeats are
 * dropped without a branch. The submit drops any that are left. Returns how many uses stay. */
static uint32_t drop_repeats(struct layer_set_history *history)
{
    uint64_t *noted = history->noted, epoch = history->epoch;
    struct layer_set_use *kept = history->uses;
    for (const struct layer_set_use *each = kept, *end = each + history->count; each < end;
         each++) {
        struct layer_set_use use = *each;
        uint64_t hash = (LAYER_KEY(use.set) + use.user * UINT64_C(0xc2b2ae3d27d4eb4f)) *
                        UINT64_C(0x9e3779b97f4a7c15);
        uint64_t *place = &noted[hash >> (64 - NOTED_BITS)];
        *kept = use;
        kept += *place != hash + epoch;
        *place = hash + epoch;
    }
    return (uint32_t)(kept - history->uses);
}

void layer_empty_history(struct layer_command_buffer *buffer)
{
    struct layer_set_history *history = &buffer->set_history;
    if (!history->noted && history->count >= FEW_USES)
        history->noted = calloc(1 << NOTED_BITS, sizeof(*history->noted));
    layer_note_uses(buffer, LAYER_GRAPHICS, history->uses,
                    history->noted ? drop_repeats(history) : history->count);
    history->count = 0;
}

static inline bool history_has_room(const struct layer_command_buffer *buffer, uint32_t count)
{
    return buffer->set_history.count <= CAP_COUNT(buffer->set_history.uses) - count;
}

/* The history must have room, and `number` must be below the bindings' count. */
static inline void remember_if_drawn_with(struct layer_command_buffer *buffer, uint32_t number,
                                          uint32_t program)
{
    struct layer_set_history *history = &buffer->set_history;
    if (buffer->recording.pending.draws != history->bound_after[number])
        history->uses[history->count++] = (struct layer_set_use){
            buffer->bindings[LAYER_GRAPHICS].sets[number], {{program, number}}};
}

void layer_credit_draws(struct layer_command_buffer *buffer, uint32_t program)
{
    uint32_t count = buffer->bindings[LAYER_GRAPHICS].count;
    if (!history_has_room(buffer, count))
        layer_empty_history(buffer);
    for (uint32_t number = 0; number < count; number++) {
        remember_if_drawn_with(buffer, number, program);
        buffer->set_history.bound_after[number] = 0;
    }
    cap_recording_tally(&buffer->recording, program);
}

/* As for remember_if_drawn_with(), and shader objects must be linked if there was a draw. */
static inline void replace_graphics_set(struct layer_command_buffer *buffer, uint32_t number,
                                        VkDescriptorSet set)
{
    remember_if_drawn_with(buffer, number, buffer->programs[LAYER_GRAPHICS]);
    buffer->set_history.bound_after[number] = buffer->recording.pending.draws;
    buffer->bindings[LAYER_GRAPHICS].sets[number] = set;
}

static inline void replace_sets(struct layer_command_buffer *buffer, enum layer_bind_point point,
                                uint32_t first, uint32_t count, const VkDescriptorSet *sets)
{
    if (point != LAYER_GRAPHICS) {
        for (uint32_t i = 0; i < count; i++)
            buffer->bindings[point].sets[first + i] = sets[i];
        return;
    }
    if (buffer->stages_changed && buffer->recording.pending.draws)
        layer_link_stages(buffer);
    if (!history_has_room(buffer, count))
        layer_empty_history(buffer);
    for (uint32_t i = 0; i < count; i++)
        replace_graphics_set(buffer, first + i, sets[i]);
}

/* False if sets up to this number cannot be followed. */
static inline bool reach_sets(struct layer_command_buffer *buffer, enum layer_bind_point point,
                              uint64_t end)
{
    if (point == LAYER_BIND_POINTS || end > LAYER_MAX_SETS) {
        layer_note_descriptor_memory(buffer->device);
        return false;
    }
    for (struct layer_bindings *bindings = &buffer->bindings[point];
         !buffer->ignored && bindings->count < end; bindings->count++) {
        bindings->sets[bindings->count] = VK_NULL_HANDLE;
        if (point == LAYER_GRAPHICS)
            buffer->set_history.bound_after[bindings->count] = buffer->recording.pending.draws;
    }
    return !buffer->ignored;
}

__attribute__((always_inline)) static inline void bind_sets(struct layer_command_buffer *buffer,
                                                            enum layer_bind_point point,
                                                            uint32_t first, uint32_t count,
                                                            const VkDescriptorSet *sets)
{
    if (reach_sets(buffer, point, (uint64_t)first + count))
        replace_sets(buffer, point, first, count, sets);
}

/* A push keeps the descriptors that it does not write. */
static void push_write(struct layer_command_buffer *buffer, enum layer_bind_point point,
                       uint32_t set, struct layer_write write)
{
    if (!reach_sets(buffer, point, (uint64_t)set + 1))
        return;
    struct layer_bindings *bindings = &buffer->bindings[point];
    /* The set that was pushed before is still bound, and may have been drawn with. */
    if (point == LAYER_GRAPHICS && set != bindings->pushed_set)
        layer_tally_draws(buffer);
    bindings->pushed_set = set;
    replace_sets(buffer, point, set, 1, &(const VkDescriptorSet){VK_NULL_HANDLE});
    /* The history holds no copy of pushed descriptors, so they are noted before they change. */
    if (buffer->set_history.count)
        layer_empty_history(buffer);
    layer_forget_noted_sets(&buffer->set_history);

    for (uint32_t i = 0; i < write.count; i++) {
        struct layer_descriptor descriptor = {
            layer_resolve_descriptor(buffer->device, &write, i, write.binding), write.binding,
            write.element + i};
        /* Without the layout we cannot tell whether a later element lies in a later binding. */
        if (descriptor.element > 0)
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

/* Without `volatile`, GCC stores 32 bits back to the stack for the tail call, and a caller that
 * then pops all 64 stalls for longer than the whole hook takes. */
#define BIND_PARAMETERS                                                                          \
    (VkCommandBuffer handle, VkPipelineBindPoint point, VkPipelineLayout layout, uint32_t first, \
     uint32_t count, const VkDescriptorSet *sets, volatile uint32_t offset_count,                \
     const uint32_t *offsets)
#define BIND_ARGUMENTS (handle, point, layout, first, count, sets, offset_count, offsets)

__attribute__((noinline)) static VKAPI_ATTR void VKAPI_CALL bind_any_sets BIND_PARAMETERS
{
    struct layer_command_buffer *buffer = layer_command_buffer_of(handle);
    bind_sets(buffer, layer_bind_point_of(point), first, count, sets);
    buffer->device->next.CmdBindDescriptorSets BIND_ARGUMENTS;
}

/* The usual bind between draws calls nothing, so it need not save its eight arguments. */
VKAPI_ATTR void VKAPI_CALL layer_CmdBindDescriptorSets BIND_PARAMETERS
{
    struct layer_command_buffer *buffer;
    bool is_known = layer_command_buffer_nearby(handle, &buffer);
    if (__builtin_expect(is_known && point == VK_PIPELINE_BIND_POINT_GRAPHICS && count == 1 &&
                             first < buffer->bindings[LAYER_GRAPHICS].count &&
                             history_has_room(buffer, 1) && !buffer->stages_changed,
                         1)) {
        replace_graphics_set(buffer, first, sets[0]);
    } else if (!is_known || !buffer->ignored) {
        bind_any_sets BIND_ARGUMENTS;
        return;
    }
    buffer->device->next.CmdBindDescriptorSets BIND_ARGUMENTS;
}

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
