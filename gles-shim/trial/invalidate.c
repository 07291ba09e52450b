#include "gles-shim/trial/state.h"

static GLenum point_of(uint32_t slot, bool is_surface)
{
    if (slot == SHIM_DEPTH)
        return is_surface ? GL_DEPTH : GL_DEPTH_ATTACHMENT;
    if (slot == SHIM_STENCIL)
        return is_surface ? GL_STENCIL : GL_STENCIL_ATTACHMENT;
    return is_surface ? GL_COLOR : GL_COLOR_ATTACHMENT0 + slot;
}

/* A new binding for drawing can cost a tiler the pass that it has open. */
static bool goes_by_read_binding(const struct shim_context *context, GLuint framebuffer)
{
    const struct shim_framebuffers *bound = &context->framebuffers;
    return framebuffer && framebuffer == bound->read->name && bound->read != bound->draw &&
           context->gl.version >= 30 && !cap_trial_mode(context->trial->core)->poison;
}

struct shim_dropped shim_trial_invalidate(struct shim_context *context, GLuint framebuffer,
                                          const struct shim_target *target, uint32_t slots)
{
    struct shim_trial *trial = context->trial;
    if (!trial->gl.InvalidateFramebuffer)
        return (struct shim_dropped){.refused = "the context has no call that invalidates"};
    if (context->in_list)
        return (struct shim_dropped){.refused = "a display list is open"};
    GLenum points[SHIM_SLOTS];
    GLsizei count = 0;
    for (uint32_t left = slots; left;)
        points[count++] = point_of(shim_take_slot(&left), framebuffer == 0);
    GLenum binding =
        goes_by_read_binding(context, framebuffer) ? GL_READ_FRAMEBUFFER : GL_FRAMEBUFFER;

    struct shim_dropped dropped = {NULL, NULL};
    shim_trial_hush(context);
    shim_trial_bind(context, binding, framebuffer);
    trial->gl.InvalidateFramebuffer(binding, count, points);
    /* The poison comes second, or a tiler would drop that too. */
    if (context->gl.GetError() != GL_NO_ERROR)
        dropped.refused = "the driver rejects the invalidate";
    else if (cap_trial_mode(trial->core)->poison)
        dropped.unpoisoned = shim_poison(context, target, framebuffer == 0, slots);
    shim_trial_unbind(context, binding, framebuffer);
    if (!shim_trial_unhush(context))
        dropped.unpoisoned = "the driver rejects the clear";
    return dropped;
}
