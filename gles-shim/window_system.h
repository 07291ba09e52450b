/* What EGL and GLX have in common: the handles of contexts and surfaces, switching and swapping.
 * Thread-safe. Functions without "begin" are for after a call that succeeded. */
#pragma once
#include "gles-shim/context.h"

/* GLX handles are the same on every connection, so their `display` is NULL. */
struct shim_handle {
    const void *display;
    uintptr_t value; /* 0 for none */
};

/* A context or a surface. It outlives its handle while it is current. */
struct shim_resource {
    struct shim_handle handle;
    uint32_t references;
    struct shim_resource *next;

    struct shim_context *context; /* NULL for a surface */
    bool started, followed;
    bool has_config; /* in GLX: `surface` has the configuration that it was made with */

    struct shim_surface surface; /* of a GLX context, only the configuration counts */
    uintptr_t x_drawable;        /* whose size a GLX surface has; 0 if that is fixed */
};

/* These may return NULL. The result is valid until the app destroys it. */
struct shim_resource *shim_add_context(struct shim_handle handle, uintptr_t shared);
struct shim_resource *shim_add_surface(struct shim_handle handle);
struct shim_resource *shim_find_context(struct shim_handle handle);
struct shim_resource *shim_find_surface(struct shim_handle handle);

/* NULL unless the thread's context draws to it. */
const struct shim_surface *shim_drawn_surface(struct shim_handle handle);

void shim_remove_context(struct shim_handle handle);
void shim_remove_surface(struct shim_handle handle);
void shim_remove_display(const void *display);

/* An X window or pixmap ends without a call that we see. Whenever their number has doubled, this
 * forgets those that are not current and for which `exists` is false. */
void shim_sweep_x_drawables(bool (*exists)(void *display, uintptr_t drawable), void *display);

/* For where there may be no stream yet: the next one is told. */
void shim_out_of_memory(void);

struct shim_binding {
    const void *display;
    uintptr_t context, draw, read;
};

/* Tells a surface its size. `context` is the current one. */
typedef void shim_measure(void *display, struct shim_resource *surface,
                          const struct shim_resource *context);

void shim_begin_switch(struct shim_binding binding);
void shim_end_switch(struct shim_binding binding, bool succeeded, shim_measure *measure,
                     void *display);

/* The thread's context, if that is retired. It may still owe the app an error or a disjoint flag.
 */
struct shim_context *shim_retired_context(void);

/* The display of the thread's context, where that is EGL's; else NULL. */
const void *shim_current_display(void);

/* After shim_begin_swap() and the swap. `surface` is NULL if we do not know it. */
void shim_swapped(struct shim_resource *surface, bool succeeded, shim_measure *measure,
                  void *display);

/* After a call other than a swap that shows the surface's colour, or lets others read it. */
void shim_expose_surface(struct shim_handle handle);

/* For a shim_measure. */
void shim_set_surface_size(struct shim_resource *surface, uint32_t width, uint32_t height);

/* Drivers and overlays make GL and window system calls of their own inside a swap or switch, and
 * those can come back to our exports. Between these two calls, all hooks only forward. */
void shim_enter_driver(void);
void shim_leave_driver(void);
bool shim_is_in_driver(void);
