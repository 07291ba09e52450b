/* EGL's calls, in the terms of window_system.h. We make calls of our own only after one of the
 * app's has succeeded, because each resets the thread's EGL error. */
#pragma once
#include "gles-shim/window_system.h"

#define EGL_NO_X11
#define EGL_EGLEXT_PROTOTYPES
#include <EGL/egl.h>

#include <EGL/eglext.h>

static inline struct shim_handle shim_egl_handle(EGLDisplay display, const void *object)
{
    return (struct shim_handle){display, (uintptr_t)object};
}

static inline struct shim_binding shim_egl_binding(EGLDisplay display, EGLSurface draw,
                                                   EGLSurface read, EGLContext context)
{
    return (struct shim_binding){display, (uintptr_t)context, (uintptr_t)draw, (uintptr_t)read};
}

enum shim_egl_surface { SHIM_EGL_WINDOW, SHIM_EGL_PIXMAP, SHIM_EGL_PBUFFER };

void shim_egl_add_surface(EGLDisplay display, EGLConfig config, EGLSurface handle,
                          enum shim_egl_surface kind);
void shim_egl_end_switch(struct shim_binding binding, bool succeeded);
void shim_egl_swapped(EGLDisplay display, EGLSurface handle, bool succeeded);
void shim_egl_damage(EGLDisplay display, EGLSurface handle, const EGLint *rects, EGLint count);
void shim_egl_surface_queried(EGLDisplay display, EGLSurface handle, EGLint attribute);

/* The two forms of eglCreateImage have attributes of different widths; one list is NULL. */
void shim_egl_add_image(struct shim_handle owner, EGLImage handle, EGLenum target,
                        EGLClientBuffer buffer, const EGLint *narrow, const EGLAttrib *wide);
void shim_egl_remove_image(EGLImage handle);

/* Forgets the images, contexts and surfaces of the display. */
void shim_egl_terminated(EGLDisplay display);

/* After a call that gives an object the EGLImage's storage. `target` is where it is bound, or 0. */
void shim_egl_use_image(struct shim_context *context, GLenum target, struct shim_address address,
                        const void *handle);
