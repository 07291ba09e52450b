/* The contexts and surfaces of EGL and GLX, by their handles. Thread-safe. */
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
struct shim_resource *shim_listed_surface(struct shim_handle handle);

/* These last until they are released, and are NULL for a handle that is not known. */
struct shim_resource *shim_hold_context(struct shim_handle handle);
struct shim_resource *shim_hold_surface(struct shim_handle handle);
void shim_release_resource(struct shim_resource *resource); /* accepts NULL */

void shim_remove_context(struct shim_handle handle);
void shim_remove_surface(struct shim_handle handle);
void shim_remove_display(const void *display);

/* An X window or pixmap ends without a call that we see. Whenever their number has doubled, this
 * forgets those that are not current and for which `exists` is false. */
void shim_sweep_x_drawables(bool (*exists)(void *display, uintptr_t drawable), void *display);

/* NULL is named by a `value` of 0. */
static inline bool shim_is_named(const struct shim_resource *resource, const void *display,
                                 uintptr_t value)
{
    return resource ? resource->handle.display == display && resource->handle.value == value
                    : value == 0;
}
