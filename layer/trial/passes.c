/* What render pass objects and dynamic rendering have in common: which fixes a pass gets, and when
 * its poison goes in. */
#include "layer/trial/state.h"

static void keep_real_drops(struct cap_drops *drops, const struct cap_attachment *attachments,
                            uint32_t attachment_count)
{
    for (struct cap_drop *drop = drops->items; drop < drops->items + drops->count; drop++)
        for (int aspect = 0; aspect < ASPECTS; aspect++) {
            bool exists = drop->attachment < attachment_count;
            if (!exists || load_of(&attachments[drop->attachment], aspect) != CAP_LOAD_MEMORY)
                drop->loads &= ~(1U << aspect);
            if (!exists || store_of(&attachments[drop->attachment], aspect) != CAP_STORE_MEMORY)
                drop->stores &= ~(1U << aspect);
        }
    cap_drops_prune(drops);
}

struct layer_trial_buffer *trial_begin_pass(struct layer_command_buffer *buffer)
{
    const struct cap_pass *pass = cap_recording_open_pass(&buffer->recording);
    struct layer_trial_buffer *state = trial_buffer_of(buffer);
    if (buffer->trial)
        buffer->trial->fills.count = 0;
    if (!state || !pass || pass->operation != CAP_OP_RENDER || buffer->recording.failed)
        return NULL;
    /* All segments of a pass must have the same operations. */
    if (!(pass->flags & CAP_PASS_RESUMES) || pass->serial != state->suspended_serial)
        cap_trial_match(state->trial->core, &buffer->recording, &state->drops);
    state->suspended_serial = pass->serial;
    if (state->drops.count)
        keep_real_drops(&state->drops, trial_attachments(buffer), pass->attachments.count);
    return state->drops.count ? state : NULL;
}

void trial_refuse(struct layer_trial_buffer *state, uint32_t index, const char *why)
{
    struct cap_drop *drop = &state->drops.items[index];
    cap_trial_refuse(state->trial->core, drop->fix, why);
    drop->loads = drop->stores = 0;
    cap_drops_prune(&state->drops);
}

void trial_commit_pass(struct layer_command_buffer *buffer)
{
    const struct cap_drops *drops = &buffer->trial->drops;
    for (const struct cap_drop *drop = drops->items; drop < drops->items + drops->count; drop++) {
        struct cap_attachment *attachment = &trial_attachments(buffer)[drop->attachment];
        drop_operations(attachment, drop->loads, drop->stores);
    }
    cap_trial_apply(buffer->trial->trial->core, &buffer->recording, drops);
}

static bool poisons(struct layer_command_buffer *buffer, const struct trial_fill *fill,
                    unsigned unless_flag)
{
    return fill->aspects && cap_trial_mode(buffer->trial->trial->core)->poison &&
           !(cap_recording_open_pass(&buffer->recording)->flags & unless_flag);
}

void trial_poison_load(struct layer_command_buffer *buffer, struct trial_fill fill)
{
    if (poisons(buffer, &fill, CAP_PASS_RESUMES))
        trial_fill(buffer->trial->trial, buffer->handle, &fill);
}

void trial_poison_store(struct layer_command_buffer *buffer, struct trial_fill fill)
{
    if (poisons(buffer, &fill, CAP_PASS_SUSPENDS) && !CAP_EXTEND(&buffer->trial->fills, &fill, 1))
        cap_trial_unpoisoned(buffer->trial->trial->core, fill.fix, "memory ran out");
}

/* The poison cannot go in before the end, where the pass resolves what it does not store. */
static void poison_stores(VkCommandBuffer handle)
{
    struct layer_trial_buffer *state = layer_command_buffer_of(handle)->trial;
    for (uint32_t i = 0; state && i < state->fills.count; i++)
        trial_fill(state->trial, handle, &state->fills.items[i]);
    if (state)
        state->fills.count = 0;
}

#define END_HOOK(command, parameters, ...)                     \
    static VKAPI_ATTR void VKAPI_CALL end_##command parameters \
    {                                                          \
        trial_of(handle)->below.command(__VA_ARGS__);          \
        poison_stores(handle);                                 \
    }

#include "layer/end_commands.def"

void trial_hook_pass_ends(struct layer_dispatch *next)
{
#define END_HOOK(command, ...) TRIAL_HOOK(next, command, end_##command);
#include "layer/end_commands.def"
}
