#include "layer/bindings.h"

#include "layer/command_buffer.h"

#include <stdlib.h>

enum { FEW_ACCESSES = 16 };

void layer_note_descriptor_memory(struct layer_device *device)
{
    if (!device->uses_descriptor_memory && !atomic_exchange(&device->uses_descriptor_memory, true))
        cap_stream_image_event(device->stream, 0, CAP_HIDDEN_DESCRIPTOR_MEMORY);
}

static inline bool is_reached(const struct cap_access *access, enum layer_bind_point point)
{
    return access->image && (access->kind != CAP_ACCESS_BUFFER || point != LAYER_GRAPHICS);
}

__attribute__((noinline)) static void note_pushed(struct layer_command_buffer *buffer,
                                                  enum layer_bind_point point, uint64_t user)
{
    const struct layer_bindings *bindings = &buffer->bindings[point];
    for (uint32_t i = 0; i < bindings->pushed.count; i++) {
        const struct cap_access *access = &bindings->pushed.items[i].access;
        if (is_reached(access, point))
            cap_recording_access_words(&buffer->recording, access->words[0],
                                       access->words[1] | user, access->words[2]);
    }
}

/* Draws come back to the same materials, in the same sets or in new ones. A repeat that is missed
 * here is dropped at the submit. */
static inline bool is_repeat(struct layer_command_buffer *buffer, uint64_t hash)
{
    struct layer_set_history *history = &buffer->set_history;
    if (__builtin_expect(!history->noted, 0) &&
        (buffer->recording.accesses.count - buffer->recording.first_access < FEW_ACCESSES ||
         !(history->noted = calloc(LAYER_NOTED_SETS, sizeof(*history->noted)))))
        return false;
    uint64_t *noted = &history->noted[hash % LAYER_NOTED_SETS];
    if (*noted == hash + history->epoch)
        return true;
    *noted = hash + history->epoch;
    return false;
}

__attribute__((always_inline)) static inline void note_set(struct layer_command_buffer *buffer,
                                                           enum layer_bind_point point,
                                                           VkDescriptorSet handle, uint32_t number,
                                                           uint32_t program)
{
    const struct layer_descriptor_set *set = layer_set_of(buffer->device, handle);
    uint64_t user = cap_access_user(program, number);
    if (!set) {
        if (!handle)
            note_pushed(buffer, point, user);
        return;
    }
    uint64_t contents = set->image_hash + (point == LAYER_GRAPHICS ? 0 : set->buffer_hash);
    uint64_t hash = cap_hash_fold(contents, user ^ UINT64_C(0xa0761d6478bd642f));
    if (!contents || is_repeat(buffer, hash))
        return;

    struct cap_recording *recording = &buffer->recording;
    struct cap_access *next = cap_recording_more_accesses(recording, set->count, hash);
    if (!next)
        return;
    uint32_t added = 0;
    for (const struct layer_descriptor *each = set->descriptors, *end = each + set->count;
         each < end; each++) {
        const uint64_t *words = each->access.words;
        if (is_reached(&each->access, point))
            next[added++] = (struct cap_access){.words = {words[0], words[1] | user, words[2]}};
    }
    recording->accesses.count += added;
}

void layer_note_bindings(struct layer_command_buffer *buffer, enum layer_bind_point point,
                         uint32_t program)
{
    const struct layer_bindings *bindings = &buffer->bindings[point];
    for (uint32_t number = 0; buffer->recording.open && number < bindings->count; number++)
        note_set(buffer, point, bindings->sets[number], number, program);
}

__attribute__((noinline)) static void note_replaced(struct layer_command_buffer *buffer,
                                                    uint32_t program)
{
    struct layer_set_history *history = &buffer->set_history;
    for (uint32_t i = 0, count = buffer->recording.open ? history->count : 0; i < count; i++)
        note_set(buffer, LAYER_GRAPHICS, history->replaced[i].set,
                 (uint32_t)history->replaced[i].number, program);
    history->count = 0;
}

static inline bool was_drawn_with(const struct layer_command_buffer *buffer, uint32_t number)
{
    return buffer->recording.pending.draws != buffer->set_history.bound_after[number];
}

void layer_credit_draws(struct layer_command_buffer *buffer, uint32_t program)
{
    struct cap_recording *recording = &buffer->recording;
    const struct layer_bindings *bindings = &buffer->bindings[LAYER_GRAPHICS];
    if (buffer->set_history.count)
        note_replaced(buffer, program);
    for (uint32_t number = 0; number < bindings->count; number++) {
        if (recording->open && was_drawn_with(buffer, number))
            note_set(buffer, LAYER_GRAPHICS, bindings->sets[number], number, program);
        buffer->set_history.bound_after[number] = 0;
    }
    cap_recording_tally(recording, program);
}

/* The history must have room, and `number` must be below the bindings' count. */
static inline void replace_set(struct layer_command_buffer *buffer, enum layer_bind_point point,
                               uint32_t number, VkDescriptorSet set)
{
    struct layer_bindings *bindings = &buffer->bindings[point];
    struct layer_set_history *history = &buffer->set_history;
    if (point == LAYER_GRAPHICS) {
        if (was_drawn_with(buffer, number)) {
            history->replaced[history->count++] =
                (struct layer_set_use){bindings->sets[number], number};
        }
        history->bound_after[number] = buffer->recording.pending.draws;
    }
    bindings->sets[number] = set;
}

static inline bool history_is_full(const struct layer_command_buffer *buffer)
{
    return buffer->set_history.count == CAP_COUNT(buffer->set_history.replaced);
}

static void empty_history(struct layer_command_buffer *buffer)
{
    if (buffer->set_history.count)
        note_replaced(buffer, layer_program(buffer, LAYER_GRAPHICS));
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
    for (uint32_t i = 0, end = reach_sets(buffer, point, (uint64_t)first + count) ? count : 0;
         i < end; i++) {
        if (history_is_full(buffer))
            empty_history(buffer);
        replace_set(buffer, point, first + i, sets[i]);
    }
}

/* A push keeps the descriptors that it does not write. */
static void push_write(struct layer_command_buffer *buffer, enum layer_bind_point point,
                       uint32_t set, struct layer_write write)
{
    if (!reach_sets(buffer, point, (uint64_t)set + 1))
        return;
    /* The history holds no copy of pushed descriptors, so they are noted before they change. */
    empty_history(buffer);
    replace_set(buffer, point, set, VK_NULL_HANDLE);
    empty_history(buffer);

    struct layer_bindings *bindings = &buffer->bindings[point];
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

#define BIND_PARAMETERS                                                                          \
    (VkCommandBuffer handle, VkPipelineBindPoint point, VkPipelineLayout layout, uint32_t first, \
     uint32_t count, const VkDescriptorSet *sets, uint32_t offset_count, const uint32_t *offsets)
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
                             !history_is_full(buffer),
                         1)) {
        replace_set(buffer, LAYER_GRAPHICS, first, sets[0]);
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
