#include "gles-shim/glx.h"

#include "gles-shim/loader.h"

#include <stdlib.h>
#include <string.h>
#include <xcb/xcb.h>

enum {
    GLX_DOUBLEBUFFER = 5,
    GLX_RED_SIZE = 8,
    GLX_GREEN_SIZE = 9,
    GLX_ALPHA_SIZE = 11,
    GLX_DEPTH_SIZE = 12,
    GLX_STENCIL_SIZE = 13,
    GLX_BACK_BUFFER_AGE_EXT = 0x20F4,
    GLX_WIDTH = 0x801D,
    GLX_HEIGHT = 0x801E,
    GLX_SAMPLES = 100001,
};

typedef int config_query(void *display, void *config, int attribute, int *value);

static struct {
    config_query *of_visual, *of_config;
    void (*query_drawable)(void *display, shim_xid drawable, int attribute, unsigned *value);
    xcb_connection_t *(*connection_of)(void *display);
    __typeof__(xcb_get_geometry) *get_geometry;
    __typeof__(xcb_get_geometry_reply) *get_geometry_reply;
} x;

#define SET(field, function) (x.field = (__typeof__(x.field))(function))

static void load_functions(void)
{
    SET(of_visual, shim_driver_function("glXGetConfig"));
    SET(of_config, shim_driver_function("glXGetFBConfigAttrib"));
    SET(query_drawable, shim_driver_function("glXQueryDrawable"));
    if (SET(get_geometry, shim_library_function("libxcb.so.1", "xcb_get_geometry")) &&
        SET(get_geometry_reply, shim_library_function("libxcb.so.1", "xcb_get_geometry_reply")))
        SET(connection_of, shim_library_function("libX11-xcb.so.1", "XGetXCBConnection"));
}

static void load_once(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load_functions);
}

static int attribute_of(void *display, void *visual, void *config, int attribute)
{
    config_query *ask = visual ? x.of_visual : config ? x.of_config : NULL;
    int value = 0;
    if (ask)
        ask(display, visual ? visual : config, attribute, &value);
    return value;
}

static void configure(struct shim_resource *resource, void *display, void *visual, void *config)
{
    load_once();
    resource->has_config = visual || config;
    resource->surface.is_window = attribute_of(display, visual, config, GLX_DOUBLEBUFFER);
    resource->surface.config = (struct shim_surface_config){
        .red = attribute_of(display, visual, config, GLX_RED_SIZE),
        .green = attribute_of(display, visual, config, GLX_GREEN_SIZE),
        .alpha = attribute_of(display, visual, config, GLX_ALPHA_SIZE),
        .depth = attribute_of(display, visual, config, GLX_DEPTH_SIZE),
        .stencil = attribute_of(display, visual, config, GLX_STENCIL_SIZE),
        .samples = attribute_of(display, visual, config, GLX_SAMPLES),
    };
}

void shim_glx_add_context(void *display, void *handle, void *shared, void *visual, void *config)
{
    struct shim_resource *context =
        shim_add_context(shim_glx_handle((uintptr_t)handle), (uintptr_t)shared);
    if (context)
        configure(context, display, visual, config);
}

void shim_glx_add_surface(void *display, shim_xid handle, void *visual, void *config,
                          shim_xid x_drawable, bool is_window)
{
    struct shim_resource *surface = shim_add_surface(shim_glx_handle(handle));
    if (!surface)
        return;
    configure(surface, display, visual, config);
    surface->x_drawable = x_drawable;
    surface->surface.is_window &= is_window;
}

/* Through XCB, which hands an error to us. Xlib would hand it to the app, and by default end it. */
static bool ask_size(void *display, xcb_drawable_t drawable, unsigned *width, unsigned *height)
{
    xcb_connection_t *connection = x.connection_of(display);
    xcb_generic_error_t *error = NULL;
    xcb_get_geometry_reply_t *reply =
        x.get_geometry_reply(connection, x.get_geometry(connection, drawable), &error);
    if (reply) {
        *width = reply->width;
        *height = reply->height;
    }
    bool exists = error == NULL;
    free(reply);
    free(error);
    return exists;
}

static bool drawable_exists(void *display, uintptr_t drawable)
{
    unsigned width, height;
    return ask_size(display, (xcb_drawable_t)drawable, &width, &height);
}

/* A plain window has no configuration that we see, but its visual must suit the context. */
static void adopt_config(struct shim_surface *surface, const struct shim_surface *of_context)
{
    if (memcmp(&surface->config, &of_context->config, sizeof(surface->config)) != 0) {
        /* The driver keeps the contents, which our new buffers know nothing of. */
        shim_image_hide(surface->color, CAP_HIDDEN_ALIASED);
        shim_image_hide(surface->samples, CAP_HIDDEN_ALIASED);
        shim_image_hide(surface->depth_stencil, CAP_HIDDEN_ALIASED);
        shim_surface_finish(surface);
    }
    surface->config = of_context->config;
    surface->is_window &= of_context->is_window;
}

static void measure(void *display, struct shim_resource *resource,
                    const struct shim_resource *context)
{
    struct shim_surface *surface = &resource->surface;
    load_once();
    pthread_mutex_lock(&surface->lock);
    unsigned width = surface->width, height = surface->height;
    if (!resource->has_config && context->has_config)
        adopt_config(surface, &context->surface);
    surface->is_shown |= resource->x_drawable && !surface->is_window;
    bool has_buffers = surface->color != NULL;
    pthread_mutex_unlock(&surface->lock);

    if (resource->x_drawable && x.connection_of) {
        ask_size(display, (xcb_drawable_t)resource->x_drawable, &width, &height);
        if (!has_buffers)
            shim_sweep_x_drawables(drawable_exists, display);
    } else if (!resource->x_drawable && !has_buffers && x.query_drawable) {
        x.query_drawable(display, resource->handle.value, GLX_WIDTH, &width);
        x.query_drawable(display, resource->handle.value, GLX_HEIGHT, &height);
    }
    shim_set_surface_size(resource, width, height);
}

void shim_glx_end_switch(void *display, struct shim_binding binding, bool succeeded)
{
    /* Releasing GLX's context leaves one of EGL current. */
    shim_end_switch(binding, succeeded && (binding.context || !shim_current_display()), measure,
                    display);
}

void shim_glx_swapped(void *display, shim_xid handle)
{
    shim_swapped(shim_find_surface(shim_glx_handle(handle)), true, measure, display);
}

void shim_glx_surface_queried(shim_xid handle, int attribute)
{
    struct shim_resource *surface =
        attribute == GLX_BACK_BUFFER_AGE_EXT ? shim_find_surface(shim_glx_handle(handle)) : NULL;
    if (!surface)
        return;
    pthread_mutex_lock(&surface->surface.lock);
    shim_surface_age_queried(&surface->surface);
    pthread_mutex_unlock(&surface->surface.lock);
}
