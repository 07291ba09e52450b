/* What the files of this folder share. */
#pragma once
#include "capture/trial/trial.h"
#include "gles-shim/trial/trial.h"

/* The calls that only a trial makes. As in struct shim_driver, NULL where the context lacks one. */
struct shim_trial_calls {
    PFNGLBINDFRAMEBUFFERPROC BindFramebuffer;
    PFNGLINVALIDATEFRAMEBUFFERPROC InvalidateFramebuffer; /* or glDiscardFramebufferEXT */
    PFNGLDRAWBUFFERSPROC DrawBuffers;
    PFNGLREADBUFFERPROC ReadBuffer;
    PFNGLREADPIXELSPROC ReadPixels;
    PFNGLPIXELSTOREIPROC PixelStorei;
    PFNGLGETFLOATVPROC GetFloatv;
    PFNGLGETINTEGER64VPROC GetInteger64v;

    PFNGLCLEARBUFFERFVPROC ClearBufferfv; /* with it, the next two; without it, the four after */
    PFNGLCLEARBUFFERIVPROC ClearBufferiv;
    PFNGLCLEARBUFFERUIVPROC ClearBufferuiv;
    PFNGLCLEARPROC Clear;
    PFNGLCLEARCOLORPROC ClearColor;
    PFNGLCLEARDEPTHFPROC ClearDepthf;
    PFNGLCLEARSTENCILPROC ClearStencil;

    PFNGLCOLORMASKPROC ColorMask;
    PFNGLCOLORMASKIPROC ColorMaski;
    PFNGLDEPTHMASKPROC DepthMask;
    PFNGLSTENCILMASKSEPARATEPROC StencilMaskSeparate;
    PFNGLSCISSORPROC Scissor;
    PFNGLSCISSORINDEXEDOESPROC ScissorIndexed; /* with it, the next two */
    PFNGLENABLEIPROC Enablei;
    PFNGLDISABLEIPROC Disablei;

    uint32_t pack_states; /* how many of shim_pack_states the context has */
};

enum { SHIM_PACK_STATES = 8 };

/* A read-back of our own, while the app's way of packing pixels is put aside. */
struct shim_trial_read {
    struct cap_trial_pixels pixels;
    unsigned char *memory;
    GLint app_states[SHIM_PACK_STATES], app_buffer;
};

struct shim_trial {
    struct cap_trial *core;
    struct shim_trial_calls gl;
    struct shim_trial_read read;
    const char *missed_swap; /* why the surface that is being swapped has no hash; or NULL */

    const struct shim_framebuffer *named; /* by the clear that is being made; or NULL */

    /* The open pass. */
    struct cap_drops drops;
    bool stores_are_due, stores_are_dropped;
    bool went_on;       /* after they were dropped */
    GLuint framebuffer; /* besides the bound one, where its attachments may be found */
};

/* With the context current. */
void shim_trial_load(struct shim_trial_calls *gl, const struct shim_driver *driver);

/* Around our calls: the app gets no error and no debug message from them. The second is false if
 * the driver rejected one. */
void shim_trial_hush(struct shim_context *context);
bool shim_trial_unhush(struct shim_context *context);

/* Binds for reading (GL_READ_FRAMEBUFFER) or else for drawing; and then puts the app's back. */
void shim_trial_bind(struct shim_context *context, GLenum target, GLuint framebuffer);
void shim_trial_unbind(struct shim_context *context, GLenum target, GLuint framebuffer);

/* Each is NULL, or says why that part was not done. */
struct shim_dropped {
    const char *refused, *unpoisoned;
};

/* Invalidates these slots of the framebuffer, whose target is given; and poisons them if asked. */
struct shim_dropped shim_trial_invalidate(struct shim_context *context, GLuint framebuffer,
                                          const struct shim_target *target, uint32_t slots);

/* Fills these slots of `target`, which is the draw framebuffer's, and leaves all state as it was.
 * Returns NULL, or why it could not. */
const char *shim_poison(struct shim_context *context, const struct shim_target *target,
                        bool is_surface, uint32_t slots);
