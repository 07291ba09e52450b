/* What EGL and GLX have in common: what is current on a thread, switching and swapping.
 * Thread-safe. Functions without "begin" are for after a call that succeeded. */
#pragma once
#include "gles-shim/resources.h"

/* Like shim_listed_surface(), but also finds a current one that the app has destroyed. */
struct shim_resource *shim_find_surface(struct shim_handle handle);

/* NULL unless the thread's context draws to it. */
const struct shim_surface *shim_drawn_surface(struct shim_handle handle);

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
