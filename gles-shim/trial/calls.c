#include "gles-shim/trial/state.h"

static void load_invalidate(struct shim_trial_calls *gl, const struct shim_driver *driver)
{
    if (shim_driver_is(driver, 30, 43) || shim_driver_has(driver, "GL_ARB_invalidate_subdata"))
        LOAD(InvalidateFramebuffer);
    else if (shim_driver_has(driver, "GL_EXT_discard_framebuffer"))
        gl->InvalidateFramebuffer =
            (PFNGLINVALIDATEFRAMEBUFFERPROC)shim_driver_find("DiscardFramebuffer", "EXT");
}

static void load_clears(struct shim_trial_calls *gl, const struct shim_driver *driver)
{
    if (driver->version >= 30) {
        LOAD(ClearBufferfv);
        LOAD(ClearBufferiv);
        LOAD(ClearBufferuiv);
    } else if (driver->es || shim_driver_has(driver, "GL_ARB_ES2_compatibility")) {
        LOAD(Clear);
        LOAD(ClearColor);
        LOAD(ClearDepthf);
        LOAD(ClearStencil);
    }
}

/* The suffix of the first of these extensions that the context has: "EXT" for "GL_EXT_a". */
#define SUFFIX_OF(a, b, name)                           \
    (shim_driver_has(driver, "GL_" #a "_" #name)   ? #a \
     : shim_driver_has(driver, "GL_" #b "_" #name) ? #b \
                                                   : NULL)

static void load_indexed(struct shim_trial_calls *gl, const struct shim_driver *driver)
{
    const char *suffix = shim_driver_is(driver, 30, 20) ? "" : SUFFIX_OF(EXT, NV, draw_buffers);
    if (suffix)
        LOAD_AS(DrawBuffers, suffix);
    suffix = shim_driver_is(driver, 32, 30) ? "" : SUFFIX_OF(EXT, OES, draw_buffers_indexed);
    if (suffix)
        LOAD_AS(ColorMaski, suffix);
    bool in_core =
        !driver->es && (driver->version >= 41 || shim_driver_has(driver, "GL_ARB_viewport_array"));
    suffix = in_core ? "" : SUFFIX_OF(OES, NV, viewport_array);
    if (suffix && LOAD_AS(Enablei, suffix) && LOAD_AS(Disablei, suffix))
        LOAD_AS(ScissorIndexed, suffix);
}

void shim_trial_load(struct shim_trial_calls *gl, const struct shim_driver *driver)
{
    bool has_objects =
        shim_driver_is(driver, 20, 30) || shim_driver_has(driver, "GL_ARB_framebuffer_object");
    LOAD_AS(BindFramebuffer, has_objects ? "" : "EXT");
    LOAD(ReadPixels);
    LOAD(PixelStorei);
    LOAD(GetFloatv);
    LOAD(ColorMask);
    LOAD(DepthMask);
    LOAD(StencilMaskSeparate);
    LOAD(Scissor);
    if (shim_driver_is(driver, 30, 20))
        LOAD(ReadBuffer);
    if (shim_driver_is(driver, 30, 32))
        LOAD(GetInteger64v);
    load_invalidate(gl, driver);
    load_clears(gl, driver);
    load_indexed(gl, driver);
    bool packs_parts = driver->version >= 30 || shim_driver_has(driver, "GL_NV_pack_subimage");
    gl->pack_states = !driver->es ? SHIM_PACK_STATES : packs_parts ? 4 : 1;
}

void shim_trial_hush(struct shim_context *context)
{
    shim_watch_errors(context);
    shim_mute_debug_output(context, true);
}

bool shim_trial_unhush(struct shim_context *context)
{
    shim_mute_debug_output(context, false);
    /* Some drivers have a flag for each kind of error, and some report one for ever. */
    size_t errors = 0;
    while (errors < CAP_COUNT(context->errors.owed) && context->gl.GetError() != GL_NO_ERROR)
        errors++;
    return errors == 0;
}

static GLuint bound_to(const struct shim_context *context, GLenum target)
{
    const struct shim_framebuffers *bound = &context->framebuffers;
    return (target == GL_READ_FRAMEBUFFER ? bound->read : bound->draw)->name;
}

/* GLES 2.0 has one binding for both, unless an extension has let the app part them. */
static void bind(const struct shim_context *context, GLenum target, GLuint framebuffer)
{
    bool apart =
        context->gl.version >= 30 || context->framebuffers.draw != context->framebuffers.read;
    GLenum own_target = target == GL_READ_FRAMEBUFFER ? target : GL_DRAW_FRAMEBUFFER;
    context->trial->gl.BindFramebuffer(apart ? own_target : GL_FRAMEBUFFER, framebuffer);
}

void shim_trial_bind(struct shim_context *context, GLenum target, GLuint framebuffer)
{
    if (framebuffer != bound_to(context, target))
        bind(context, target, framebuffer);
}

void shim_trial_unbind(struct shim_context *context, GLenum target, GLuint framebuffer)
{
    if (framebuffer != bound_to(context, target))
        bind(context, target, bound_to(context, target));
}
