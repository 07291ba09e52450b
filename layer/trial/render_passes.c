/* Fixes in render pass objects. The app's object stays as it is, for the passes that need it so. A
 * fixed pass begins a variant, which differs only in its operations and so is compatible with the
 * app's framebuffers, pipelines and secondary command buffers. */
#include "layer/render_passes.h"

#include "capture/mix.h"
#include "layer/trial/render_pass_copy.h"
#include "layer/trial/state.h"

#include <stdlib.h>
#include <string.h>

struct variant {
    uint64_t drops;      /* a hash */
    VkRenderPass handle; /* null if the driver refused it */
};

struct trial_render_pass {
    struct render_pass_copy copy;
    CAP_ARRAY(struct variant) variants;
};

static void destroy_object(void *object, void *context)
{
    struct trial_render_pass *pass = object;
    const struct layer_trial *trial = context;
    for (uint32_t i = 0; i < pass->variants.count; i++)
        trial->below.DestroyRenderPass(trial->device->handle, pass->variants.items[i].handle, NULL);
    free(pass->variants.items);
    render_pass_copy_finish(&pass->copy);
    free(pass);
}

static VkResult keep(VkDevice device, VkResult result, const void *info, const VkRenderPass *handle)
{
    struct layer_trial *trial = trial_of(device);
    struct trial_render_pass *pass = result == VK_SUCCESS ? calloc(1, sizeof(*pass)) : NULL;
    if (!pass)
        return result;
    render_pass_copy_init(&pass->copy, info);
    if (cap_map_add(&trial->render_passes, LAYER_KEY(*handle), pass) != CAP_MAP_ADDED)
        destroy_object(pass, trial);
    return result;
}

static VKAPI_ATTR VkResult VKAPI_CALL create(VkDevice device, const VkRenderPassCreateInfo *info,
                                             const VkAllocationCallbacks *allocator,
                                             VkRenderPass *handle)
{
    return keep(device, trial_of(device)->below.CreateRenderPass(device, info, allocator, handle),
                info, handle);
}

static VKAPI_ATTR VkResult VKAPI_CALL create2(VkDevice device, const VkRenderPassCreateInfo2 *info,
                                              const VkAllocationCallbacks *allocator,
                                              VkRenderPass *handle)
{
    return keep(device, trial_of(device)->below.CreateRenderPass2(device, info, allocator, handle),
                info, handle);
}

static VKAPI_ATTR void VKAPI_CALL destroy(VkDevice device, VkRenderPass handle,
                                          const VkAllocationCallbacks *allocator)
{
    struct layer_trial *trial = trial_of(device);
    struct trial_render_pass *pass = cap_map_remove(&trial->render_passes, LAYER_KEY(handle));
    if (pass)
        destroy_object(pass, trial);
    trial->below.DestroyRenderPass(device, handle, allocator);
}

static bool is_version2(const struct trial_render_pass *pass)
{
    return ((const VkBaseInStructure *)pass->copy.info)->sType ==
           VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO_2;
}

/* One attachment of the copy, in either version. */
struct description {
    VkAttachmentLoadOp *loads[ASPECTS];
    VkAttachmentStoreOp *stores[ASPECTS];
    VkImageLayout initial[ASPECTS], final[ASPECTS];
};

#define DESCRIBE(a)                                                                         \
    (struct description)                                                                    \
    {                                                                                       \
        {&(a)->loadOp, &(a)->stencilLoadOp}, {&(a)->storeOp, &(a)->stencilStoreOp},         \
            {(a)->initialLayout, (a)->initialLayout}, {(a)->finalLayout, (a)->finalLayout}, \
    }

static struct description description_of(const struct trial_render_pass *pass, uint32_t index)
{
    if (!is_version2(pass)) {
        const VkRenderPassCreateInfo *info = pass->copy.info;
        return DESCRIBE((VkAttachmentDescription *)&info->pAttachments[index]);
    }
    const VkRenderPassCreateInfo2 *info = pass->copy.info;
    struct description description =
        DESCRIBE((VkAttachmentDescription2 *)&info->pAttachments[index]);
    const VkAttachmentDescriptionStencilLayout *stencil = layer_find_struct(
        info->pAttachments[index].pNext, VK_STRUCTURE_TYPE_ATTACHMENT_DESCRIPTION_STENCIL_LAYOUT);
    if (stencil) {
        description.initial[STENCIL_ASPECT] = stencil->stencilInitialLayout;
        description.final[STENCIL_ASPECT] = stencil->stencilFinalLayout;
    }
    return description;
}

/* A pass that is beginning. */
struct beginning {
    struct layer_trial *trial;
    const struct cap_drops *drops;
    struct trial_render_pass *pass;
    const struct layer_render_pass *plans; /* in the order of the recorded attachments */
};

static void set_operations(const struct beginning *b, VkAttachmentLoadOp load,
                           VkAttachmentStoreOp store)
{
    for (uint32_t i = 0; i < b->drops->count; i++) {
        const struct cap_drop *drop = &b->drops->items[i];
        struct description description =
            description_of(b->pass, b->plans->plans[drop->attachment].index);
        for (int aspect = 0; aspect < ASPECTS; aspect++) {
            if (drop->loads >> aspect & 1)
                *description.loads[aspect] = load;
            if (drop->stores >> aspect & 1)
                *description.stores[aspect] = store;
        }
    }
}

/* With the lock held. */
static VkRenderPass variant_of(const struct beginning *b)
{
    struct variant variant = {0};
    for (const struct cap_drop *drop = b->drops->items; drop < b->drops->items + b->drops->count;
         drop++)
        variant.drops = cap_hash_mix(variant.drops + 1,
                                     drop->attachment << 16 | drop->loads << 8 | drop->stores);
    for (uint32_t i = 0; i < b->pass->variants.count; i++)
        if (b->pass->variants.items[i].drops == variant.drops)
            return b->pass->variants.items[i].handle;
    if (!CAP_RESERVE(&b->pass->variants, 1))
        return VK_NULL_HANDLE;

    const struct layer_dispatch *vk = &b->trial->below;
    VkDevice device = b->trial->device->handle;
    set_operations(b, VK_ATTACHMENT_LOAD_OP_DONT_CARE, VK_ATTACHMENT_STORE_OP_DONT_CARE);
    VkResult result = is_version2(b->pass)
                          ? vk->CreateRenderPass2(device, b->pass->copy.info, NULL, &variant.handle)
                          : vk->CreateRenderPass(device, b->pass->copy.info, NULL, &variant.handle);
    set_operations(b, VK_ATTACHMENT_LOAD_OP_LOAD, VK_ATTACHMENT_STORE_OP_STORE);
    variant.handle = result == VK_SUCCESS ? variant.handle : VK_NULL_HANDLE;
    b->pass->variants.items[b->pass->variants.count++] = variant;
    return variant.handle;
}

static void poison(const struct beginning *b, struct layer_command_buffer *buffer,
                   const VkRenderPassBeginInfo *info, const struct cap_drop *drop)
{
    const struct layer_attachment_plan *plan = &b->plans->plans[drop->attachment];
    struct description description = description_of(b->pass, plan->index);
    struct trial_fill fill = {
        .way = is_version2(b->pass) ? FILL_BY_RENDER_PASS_2 : FILL_BY_RENDER_PASS,
        .fix = drop->fix,
        .aspects = drop->loads,
        .view = layer_framebuffer_view(
            LAYER_FIND(buffer->device, LAYER_FRAMEBUFFER, info->framebuffer), info, plan->index),
        .attachment = trial_attachments(buffer)[drop->attachment],
        .format = plan->format,
        .layouts = {description.initial[0], description.initial[1]},
    };
    trial_poison_load(buffer, fill);
    fill.aspects = drop->stores;
    memcpy(fill.layouts, description.final, sizeof(fill.layouts));
    trial_poison_store(buffer, fill);
}

/* What the driver is to begin. */
static VkRenderPassBeginInfo fix_pass(VkCommandBuffer handle, const VkRenderPassBeginInfo *info)
{
    struct layer_command_buffer *buffer = layer_command_buffer_of(handle);
    bool is_known = LAYER_FIND(buffer->device, LAYER_FRAMEBUFFER, info->framebuffer);
    struct layer_trial_buffer *state = is_known ? trial_begin_pass(buffer) : NULL;
    VkRenderPassBeginInfo fixed = *info;
    if (!state)
        return fixed;
    struct beginning b = {state->trial, &state->drops,
                          cap_map_get(&state->trial->render_passes, LAYER_KEY(info->renderPass)),
                          LAYER_FIND(buffer->device, LAYER_RENDER_PASS, info->renderPass)};
    const char *problem = b.pass && b.plans ? b.pass->copy.problem : "memory ran out";
    if (!problem) {
        pthread_mutex_lock(&b.trial->objects_lock);
        fixed.renderPass = variant_of(&b);
        pthread_mutex_unlock(&b.trial->objects_lock);
        problem = fixed.renderPass ? NULL : "the driver refused the changed render pass";
    }
    if (problem) {
        while (state->drops.count)
            trial_refuse(state, 0, problem);
        return *info;
    }
    for (uint32_t i = 0; i < state->drops.count; i++)
        poison(&b, buffer, info, &state->drops.items[i]);
    trial_commit_pass(buffer);
    return fixed;
}

static VKAPI_ATTR void VKAPI_CALL begin(VkCommandBuffer handle, const VkRenderPassBeginInfo *info,
                                        VkSubpassContents contents)
{
    VkRenderPassBeginInfo fixed = fix_pass(handle, info);
    trial_of(handle)->below.CmdBeginRenderPass(handle, &fixed, contents);
}

static VKAPI_ATTR void VKAPI_CALL begin2(VkCommandBuffer handle, const VkRenderPassBeginInfo *info,
                                         const VkSubpassBeginInfo *subpass)
{
    VkRenderPassBeginInfo fixed = fix_pass(handle, info);
    trial_of(handle)->below.CmdBeginRenderPass2(handle, &fixed, subpass);
}

void trial_hook_render_passes(struct layer_dispatch *next)
{
    TRIAL_HOOK(next, CreateRenderPass, create);
    TRIAL_HOOK(next, CreateRenderPass2, create2);
    TRIAL_HOOK(next, DestroyRenderPass, destroy);
    TRIAL_HOOK(next, CmdBeginRenderPass, begin);
    TRIAL_HOOK(next, CmdBeginRenderPass2, begin2);
}

void trial_finish_render_passes(struct layer_trial *trial)
{
    cap_map_visit(&trial->render_passes, destroy_object, trial);
    cap_map_finish(&trial->render_passes, NULL);
}
