/* GLX's calls, in the terms of window_system.h. Its headers bring in desktop GL's, which clash with
 * those of GLES, so Xlib's pointers are `void *` here. */
#pragma once
#include "gles-shim/window_system.h"

typedef unsigned long shim_xid;

static inline struct shim_handle shim_glx_handle(uintptr_t value)
{
    return (struct shim_handle){NULL, value};
}

static inline struct shim_binding shim_glx_binding(shim_xid draw, shim_xid read,
                                                   const void *context)
{
    return (struct shim_binding){NULL, (uintptr_t)context, context ? draw : 0, context ? read : 0};
}

/* Each comes from a visual or from a framebuffer configuration; the other is NULL. A context may
 * have neither. */
void shim_glx_add_context(void *display, void *handle, void *shared, void *visual, void *config);

/* `x_drawable` is the window or pixmap behind it, or 0 for a pbuffer. */
void shim_glx_add_surface(void *display, shim_xid handle, void *visual, void *config,
                          shim_xid x_drawable, bool is_window);

void shim_glx_end_switch(void *display, struct shim_binding binding, bool succeeded);
void shim_glx_swapped(void *display, shim_xid handle);
void shim_glx_surface_queried(shim_xid handle, int attribute);
