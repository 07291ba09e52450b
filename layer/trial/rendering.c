/* Fixes in dynamic rendering: the driver gets a changed copy of the app's VkRenderingInfo. */
#include "layer/trial/state.h"

#include <string.h>

enum { MAX_COLORS = 32 };

struct rendering {
    VkRenderingInfo info;
    VkRenderingAttachmentInfo colors[MAX_COLORS], depth, stencil;
};

static void copy_rendering(struct rendering *copy, const VkRenderingInfo *info)
{
    copy->info = *info;
    copy->info.pColorAttachments = copy->colors;
    for (uint32_t i = 0; i < info->colorAttachmentCount; i++)
        copy->colors[i] = info->pColorAttachments[i];
    copy->depth = copy->stencil = (VkRenderingAttachmentInfo){0};
    if (info->pDepthAttachment)
        copy->info.pDepthAttachment =
            memcpy(&copy->depth, info->pDepthAttachment, sizeof(copy->depth));
    if (info->pStencilAttachment)
        copy->info.pStencilAttachment =
            memcpy(&copy->stencil, info->pStencilAttachment, sizeof(copy->stencil));
}

static VkRenderingAttachmentInfo *slot_of(struct rendering *copy,
                                          const struct cap_attachment *attachment, int aspect)
{
    return attachment->format->aspects & CAP_ASPECT_COLOR ? &copy->colors[attachment->location]
           : aspect == STENCIL_ASPECT                     ? &copy->stencil
                                                          : &copy->depth;
}

static const char *why_resolve_stays(const struct layer_trial *trial, struct rendering *copy,
                                     const struct cap_attachment *attachment, uint32_t dropped)
{
    for (int aspect = 0; aspect < ASPECTS; aspect++) {
        const VkRenderingAttachmentInfo *slot = slot_of(copy, attachment, aspect);
        if (dropped >> aspect & 1 && (slot->pNext || slot->resolveMode > VK_RESOLVE_MODE_MAX_BIT))
            return "an extension takes part in the resolve";
        if (!(dropped >> aspect & 1) && store_of(attachment, aspect) == CAP_STORE_MEMORY &&
            !trial->may_resolve_one_aspect)
            return "the GPU resolves depth and stencil only together, and one of them is live";
    }
    return NULL;
}

static void apply(struct layer_command_buffer *buffer, struct rendering *copy,
                  const struct cap_drop *drop)
{
    const struct cap_attachment *attachment = &trial_attachments(buffer)[drop->attachment];
    bool resolves = attachment->use == CAP_USE_RESOLVE;
    struct trial_fill fill = {
        .way = FILL_BY_RENDERING, .fix = drop->fix, .attachment = *attachment};
    for (int aspect = 0; aspect < ASPECTS; aspect++) {
        VkRenderingAttachmentInfo *slot = slot_of(copy, attachment, aspect);
        if (!((drop->loads | drop->stores) >> aspect & 1))
            continue;
        fill.view = resolves ? slot->resolveImageView : slot->imageView;
        fill.layouts[aspect] = resolves ? slot->resolveImageLayout : slot->imageLayout;
        if (drop->loads >> aspect & 1)
            slot->loadOp = VK_ATTACHMENT_LOAD_OP_DONT_CARE;
        if (drop->stores >> aspect & 1 && resolves)
            slot->resolveMode = VK_RESOLVE_MODE_NONE;
        else if (drop->stores >> aspect & 1)
            slot->storeOp = VK_ATTACHMENT_STORE_OP_DONT_CARE;
    }
    fill.aspects = drop->loads;
    trial_poison_load(buffer, fill);
    fill.aspects = drop->stores;
    trial_poison_store(buffer, fill);
}

static VKAPI_ATTR void VKAPI_CALL begin_rendering(VkCommandBuffer handle,
                                                  const VkRenderingInfo *info)
{
    struct layer_command_buffer *buffer = layer_command_buffer_of(handle);
    const struct layer_trial *trial = buffer->device->trial;
    struct layer_trial_buffer *state = trial_begin_pass(buffer);
    while (state && state->drops.count && info->colorAttachmentCount > MAX_COLORS)
        trial_refuse(state, 0, "the pass has too many colour attachments");
    if (!state || state->drops.count == 0) {
        trial->below.CmdBeginRendering(handle, info);
        return;
    }

    struct rendering copy;
    copy_rendering(&copy, info);
    for (uint32_t i = state->drops.count; i-- > 0;) {
        const struct cap_drop *drop = &state->drops.items[i];
        const struct cap_attachment *attachment = &trial_attachments(buffer)[drop->attachment];
        const char *problem = attachment->use == CAP_USE_RESOLVE
                                  ? why_resolve_stays(trial, &copy, attachment, drop->stores)
                                  : NULL;
        if (problem)
            trial_refuse(state, i, problem);
        else
            apply(buffer, &copy, drop);
    }
    trial_commit_pass(buffer);
    trial->below.CmdBeginRendering(handle, &copy.info);
}

void trial_hook_rendering(struct layer_dispatch *next)
{
    TRIAL_HOOK(next, CmdBeginRendering, begin_rendering);
}
