/* Poison is made of clears: they need no program or buffer, and no query counts them. */
#include "gles-shim/trial/state.h"

#include <string.h>

struct scissor {
    GLint box[4];
    bool is_on;
};

/* A clear heeds only the first scissor, and the plain calls would set them all. */
static void set_scissor(const struct shim_context *context, struct scissor scissor)
{
    const struct shim_trial_calls *gl = &context->trial->gl;
    const GLint *box = scissor.box;
    if (gl->ScissorIndexed) {
        gl->ScissorIndexed(0, box[0], box[1], box[2], box[3]);
        (scissor.is_on ? gl->Enablei : gl->Disablei)(GL_SCISSOR_TEST, 0);
    } else {
        gl->Scissor(box[0], box[1], box[2], box[3]);
        (scissor.is_on ? context->gl.Enable : context->gl.Disable)(GL_SCISSOR_TEST);
    }
}

static void set_color_mask(const struct shim_context *context, uint32_t buffer, unsigned channels)
{
    const struct shim_trial_calls *gl = &context->trial->gl;
    GLboolean red = !!(channels & SHIM_RED), green = !!(channels & SHIM_GREEN),
              blue = !!(channels & SHIM_BLUE), alpha = !!(channels & SHIM_ALPHA);
    if (gl->ColorMaski)
        gl->ColorMaski(buffer, red, green, blue, alpha);
    else
        gl->ColorMask(red, green, blue, alpha);
}

/* As a GLint, a mask would lose its top bit. */
static GLuint front_stencil_mask(const struct shim_context *context)
{
    GLint64 mask = 0;
    if (!context->trial->gl.GetInteger64v)
        return (GLuint)shim_driver_integer(&context->gl, GL_STENCIL_WRITEMASK);
    context->trial->gl.GetInteger64v(GL_STENCIL_WRITEMASK, &mask);
    return (GLuint)mask;
}

static void set_draw_buffers(const struct shim_context *context, bool is_surface,
                             const uint8_t slots[SHIM_COLORS])
{
    GLenum buffers[SHIM_COLORS], back = context->gl.es ? GL_BACK : GL_BACK_LEFT;
    GLsizei count = 1;
    for (GLsizei i = 0; i < SHIM_COLORS; i++) {
        buffers[i] = slots[i] == SHIM_NO_SLOT ? GL_NONE
                     : is_surface             ? back
                                              : GL_COLOR_ATTACHMENT0 + slots[i];
        count = buffers[i] == GL_NONE ? count : i + 1;
    }
    context->trial->gl.DrawBuffers(count, buffers);
}

/* GLES 2.0 clears with values that are state. */
static void clear_by_state(const struct shim_context *context, uint32_t slot,
                           const struct cap_poison *poison)
{
    const struct shim_trial_calls *gl = &context->trial->gl;
    GLfloat kept[4];
    if (slot == SHIM_STENCIL) {
        GLint stencil = shim_driver_integer(&context->gl, GL_STENCIL_CLEAR_VALUE);
        gl->ClearStencil((GLint)poison->stencil);
        gl->Clear(GL_STENCIL_BUFFER_BIT);
        gl->ClearStencil(stencil);
    } else if (slot == SHIM_DEPTH) {
        gl->GetFloatv(GL_DEPTH_CLEAR_VALUE, kept);
        gl->ClearDepthf(poison->depth);
        gl->Clear(GL_DEPTH_BUFFER_BIT);
        gl->ClearDepthf(kept[0]);
    } else {
        gl->GetFloatv(GL_COLOR_CLEAR_VALUE, kept);
        gl->ClearColor(poison->color[0], poison->color[1], poison->color[2], poison->color[3]);
        gl->Clear(GL_COLOR_BUFFER_BIT);
        gl->ClearColor(kept[0], kept[1], kept[2], kept[3]);
    }
}

static bool name_ends_with(const struct cap_format *format, const char *end)
{
    size_t size = strlen(format->name), end_size = strlen(end);
    return size >= end_size && strcmp(format->name + size - end_size, end) == 0;
}

static void clear(const struct shim_context *context, uint32_t slot, const struct shim_view *view,
                  const struct cap_poison *poison)
{
    const struct shim_trial_calls *gl = &context->trial->gl;
    const struct cap_format *format = &view->size.format->facts;
    if (!gl->ClearBufferfv)
        clear_by_state(context, slot, poison);
    else if (slot == SHIM_STENCIL)
        gl->ClearBufferiv(GL_STENCIL, 0, (const GLint *)&poison->stencil);
    else if (slot == SHIM_DEPTH)
        gl->ClearBufferfv(GL_DEPTH, 0, &poison->depth);
    else if (name_ends_with(format, "UI"))
        gl->ClearBufferuiv(GL_COLOR, (GLint)slot, poison->integer);
    else if (name_ends_with(format, "I"))
        gl->ClearBufferiv(GL_COLOR, (GLint)slot, (const GLint *)poison->integer);
    else
        gl->ClearBufferfv(GL_COLOR, (GLint)slot, poison->color);
}

static void clear_in_bands(const struct shim_context *context, uint32_t slot,
                           const struct shim_view *view)
{
    set_scissor(context, (struct scissor){.is_on = false});
    clear(context, slot, view, &cap_poisons[0]);
    for (uint32_t y = CAP_POISON_BAND; y < view->size.height; y += 2 * CAP_POISON_BAND) {
        set_scissor(context, (struct scissor){
                                 {0, (GLint)y, (GLint)view->size.width, CAP_POISON_BAND}, true});
        clear(context, slot, view, &cap_poisons[1]);
    }
}

static void poison_color(const struct shim_context *context, const struct shim_target *target,
                         bool is_surface, uint32_t slot)
{
    uint8_t alone[SHIM_COLORS], mask = context->passes.raster.color_masks[slot];
    memset(alone, SHIM_NO_SLOT, sizeof(alone));
    alone[slot] = (uint8_t)slot;
    bool redirects =
        context->trial->gl.DrawBuffers && memcmp(alone, target->draw_buffers, sizeof(alone)) != 0;
    if (redirects)
        set_draw_buffers(context, is_surface, alone);
    if (mask != SHIM_RGBA)
        set_color_mask(context, slot, SHIM_RGBA);
    clear_in_bands(context, slot, &target->views[slot]);
    if (mask != SHIM_RGBA)
        set_color_mask(context, slot, mask);
    if (redirects)
        set_draw_buffers(context, is_surface, target->draw_buffers);
}

static void poison_depth(const struct shim_context *context, const struct shim_view *view)
{
    context->trial->gl.DepthMask(GL_TRUE);
    clear_in_bands(context, SHIM_DEPTH, view);
    context->trial->gl.DepthMask(context->passes.raster.depth_mask);
}

static void poison_stencil(const struct shim_context *context, const struct shim_view *view)
{
    GLuint mask = front_stencil_mask(context);
    bool is_masked = (mask & 0xff) != 0xff;
    if (is_masked)
        context->trial->gl.StencilMaskSeparate(GL_FRONT, 0xff);
    clear_in_bands(context, SHIM_STENCIL, view);
    if (is_masked)
        context->trial->gl.StencilMaskSeparate(GL_FRONT, mask);
}

const char *shim_poison(struct shim_context *context, const struct shim_target *target,
                        bool is_surface, uint32_t slots)
{
    const struct shim_raster *raster = &context->passes.raster;
    if (!context->trial->gl.ClearBufferfv && !context->trial->gl.Clear)
        return "the context is too old";
    struct scissor scissor = {.is_on = raster->scissor_test};
    context->gl.GetIntegerv(GL_SCISSOR_BOX, scissor.box);
    if (raster->discard)
        context->gl.Disable(GL_RASTERIZER_DISCARD);
    while (slots) {
        uint32_t slot = shim_take_slot(&slots);
        if (slot == SHIM_STENCIL)
            poison_stencil(context, &target->views[slot]);
        else if (slot == SHIM_DEPTH)
            poison_depth(context, &target->views[slot]);
        else
            poison_color(context, target, is_surface, slot);
    }
    if (raster->discard)
        context->gl.Enable(GL_RASTERIZER_DISCARD);
    set_scissor(context, scissor);
    return raster->conditional ? "conditional rendering may have skipped it" : NULL;
}
