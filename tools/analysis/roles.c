#include "tools/analysis/roles.h"

void role_watch_execution(struct role_watch *watch, struct pass *pass,
                          struct cap_definition *target)
{
    bool only_depth = target_facts_of(target)->role == CAP_ROLE_DEPTH;
    /* The last execution counts: the first frame loads, and its order is not the usual one. */
    if (target->target.operation == CAP_OP_RENDER) {
        pass->render_before = watch->last_render;
        pass->colored_before = watch->last_colored;
        watch->last_render = pass;
        watch->last_colored = only_depth ? watch->last_colored : pass;
    }
    if (!only_depth && watch->next == 0)
        return;
    const struct cap_attachment *depth = cap_find_use(&target->target, CAP_USE_DEPTH_STENCIL);
    if (!depth)
        return;

    if (only_depth) {
        uint32_t slot = watch->next++ % G_N_ELEMENTS(watch->recent);
        watch->recent[slot].image = depth->image;
        watch->recent[slot].writer = pass;
        return;
    }
    for (size_t i = 0; i < G_N_ELEMENTS(watch->recent); i++)
        if (watch->recent[i].writer && watch->recent[i].image == depth->image) {
            watch->recent[i].writer->depth_is_reused |= depth->load == CAP_LOAD_MEMORY;
            watch->recent[i].writer = NULL;
        }
}

static uint64_t target_pixels(const struct pass *pass)
{
    const struct cap_target *target = &pass->target->target;
    return target->attachment_count
               ? (uint64_t)target->attachments[0].width * target->attachments[0].height
               : 0;
}

static enum cap_role role_of(const struct pass *pass)
{
    enum cap_role role = target_facts_of(pass->target)->role;
    if (pass_kind(pass) == CAP_KIND_RENDER && pass->work.draws == 0 && role != CAP_ROLE_FINAL &&
        role != CAP_ROLE_RENDER)
        return cap_find_use(&pass->target->target, CAP_USE_RESOLVE) ? CAP_ROLE_RESOLVE
                                                                    : CAP_ROLE_CLEAR;
    if (role == CAP_ROLE_DEPTH)
        return pass->depth_is_reused ? CAP_ROLE_DEPTH_PREPASS : CAP_ROLE_SHADOW;
    /* A shadow map's size says nothing about the picture's. */
    const struct pass *before = pass->render_before && pass->render_before->depth_is_reused
                                    ? pass->render_before
                                    : pass->colored_before;
    if (role == CAP_ROLE_POST && before && target_pixels(pass) < target_pixels(before))
        return CAP_ROLE_DOWNSAMPLE;
    return role;
}

void assign_roles(GPtrArray *passes)
{
    for (guint i = 0; i < passes->len; i++) {
        struct pass *pass = passes->pdata[i];
        pass->role = role_of(pass);
    }
}
