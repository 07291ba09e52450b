#include "gles-shim/egl.h"

#include "gles-shim/platform.h"

#include <stdlib.h>

static PFNEGLQUERYSURFACEPROC query_surface;
static PFNEGLGETCONFIGATTRIBPROC get_config_attribute;

struct egl_image {
    const void *display;
    struct shim_view view;
};

/* From EGLImage handles to those. */
static struct cap_map images = CAP_MAP_INIT;

static void lock_images(void)
{
    pthread_mutex_lock(&images.lock);
}

static void unlock_images(void)
{
    pthread_mutex_unlock(&images.lock);
}

__attribute__((constructor)) static void guard_fork(void)
{
    pthread_atfork(lock_images, unlock_images, unlock_images);
}

static void load_functions(void)
{
    query_surface = (PFNEGLQUERYSURFACEPROC)shim_driver_function("eglQuerySurface");
    get_config_attribute = (PFNEGLGETCONFIGATTRIBPROC)shim_driver_function("eglGetConfigAttrib");
}

/* 0 where there is no answer. `ask` is one of the two functions. */
static EGLint attribute_of(const PFNEGLQUERYSURFACEPROC *ask, EGLDisplay display, void *object,
                           EGLint attribute)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    EGLint value = 0;
    pthread_once(&once, load_functions);
    shim_enter_driver();
    if (*ask)
        (*ask)(display, object, attribute, &value);
    shim_leave_driver();
    return value;
}

void shim_egl_add_surface(EGLDisplay display, EGLConfig config, EGLSurface handle,
                          enum shim_egl_surface kind)
{
    struct shim_resource *resource = shim_add_surface(shim_egl_handle(display, handle));
    if (!resource)
        return;
    const PFNEGLGETCONFIGATTRIBPROC *ask = &get_config_attribute;
    resource->surface.config = (struct shim_surface_config){
        .red = attribute_of(ask, display, config, EGL_RED_SIZE),
        .green = attribute_of(ask, display, config, EGL_GREEN_SIZE),
        .alpha = attribute_of(ask, display, config, EGL_ALPHA_SIZE),
        .depth = attribute_of(ask, display, config, EGL_DEPTH_SIZE),
        .stencil = attribute_of(ask, display, config, EGL_STENCIL_SIZE),
        .samples = attribute_of(ask, display, config, EGL_SAMPLES),
    };
    resource->surface.is_window =
        kind == SHIM_EGL_WINDOW &&
        attribute_of(&query_surface, display, handle, EGL_RENDER_BUFFER) != EGL_SINGLE_BUFFER;
    resource->surface.is_shown = kind != SHIM_EGL_PBUFFER && !resource->surface.is_window;
}

static EGLSurface handle_of(const struct shim_resource *surface)
{
    return (EGLSurface)surface->handle.value; /* NOLINT(performance-no-int-to-ptr) */
}

static void measure(void *display, struct shim_resource *surface,
                    const struct shim_resource *context)
{
    (void)context;
    if (surface->surface.color && !surface->surface.is_window)
        return;
    EGLint width = attribute_of(&query_surface, display, handle_of(surface), EGL_WIDTH);
    EGLint height = attribute_of(&query_surface, display, handle_of(surface), EGL_HEIGHT);
    shim_set_surface_size(surface, (uint32_t)CAP_MAX(width, 0), (uint32_t)CAP_MAX(height, 0));
}

void shim_egl_end_switch(struct shim_binding binding, bool succeeded)
{
    /* Releasing EGL's context leaves one of GLX current. */
    shim_end_switch(binding, succeeded && (binding.context || shim_current_display()), measure,
                    (void *)binding.display);
}

void shim_egl_swapped(EGLDisplay display, EGLSurface handle, bool succeeded)
{
    struct shim_resource *surface = shim_find_surface(shim_egl_handle(display, handle));
    if (succeeded && shim_current && surface && surface->surface.is_window)
        surface->surface.preserved = attribute_of(&query_surface, display, handle,
                                                  EGL_SWAP_BEHAVIOR) == EGL_BUFFER_PRESERVED;
    shim_swapped(surface, succeeded, measure, display);
}

void shim_egl_damage(EGLDisplay display, EGLSurface handle, const EGLint *rects, EGLint count)
{
    struct shim_resource *surface = shim_find_surface(shim_egl_handle(display, handle));
    if (!surface || !shim_current)
        return;
    shim_surface_damage(&surface->surface, rects, rects ? (uint32_t)CAP_MAX(count, 0) : 0);
    shim_current->stale |= SHIM_STALE_TARGET;
}

void shim_egl_surface_queried(EGLDisplay display, EGLSurface handle, EGLint attribute)
{
    struct shim_resource *surface = attribute == EGL_BUFFER_AGE_KHR
                                        ? shim_find_surface(shim_egl_handle(display, handle))
                                        : NULL;
    if (surface)
        shim_surface_age_queried(&surface->surface);
}

static EGLAttrib listed(const EGLint *narrow, const EGLAttrib *wide, EGLint attribute)
{
    for (; narrow && narrow[0] != EGL_NONE; narrow += 2)
        if (narrow[0] == attribute)
            return narrow[1];
    for (; wide && wide[0] != EGL_NONE; wide += 2)
        if (wide[0] == attribute)
            return wide[1];
    return 0;
}

/* The view has no image if the source is not GL's. */
static void view_source(struct shim_handle owner, EGLenum target, EGLClientBuffer buffer,
                        const EGLint *narrow, const EGLAttrib *wide, struct shim_view *view)
{
    uint32_t face = target - EGL_GL_TEXTURE_CUBE_MAP_POSITIVE_X;
    struct shim_address address = {
        .name = (GLuint)(uintptr_t)buffer,
        .kind = target == EGL_GL_RENDERBUFFER ? SHIM_RENDERBUFFER : SHIM_NO_KIND,
        .face = face < 6 ? face : (uint32_t)listed(narrow, wide, EGL_GL_TEXTURE_ZOFFSET),
    };
    const struct shim_resource *context = shim_find_context(owner);
    if (context && target >= EGL_GL_TEXTURE_2D && target <= EGL_GL_RENDERBUFFER)
        shim_address_view(context->context, address,
                          (GLint)listed(narrow, wide, EGL_GL_TEXTURE_LEVEL), view);
    else
        shim_view_init(view, NULL, 0);
}

static void free_image(struct egl_image *image)
{
    if (image)
        shim_view_finish(&image->view);
    free(image);
}

void shim_egl_remove_image(EGLImage handle)
{
    free_image(cap_map_remove(&images, (uintptr_t)handle));
}

static bool free_if_of_display(uint64_t handle, void *value, void *display)
{
    (void)handle;
    struct egl_image *image = value;
    if (image->display != display)
        return false;
    free_image(image);
    return true;
}

void shim_egl_terminated(EGLDisplay display)
{
    cap_map_prune(&images, free_if_of_display, display);
    shim_remove_display(display);
}

void shim_egl_add_image(struct shim_handle owner, EGLImage handle, EGLenum target,
                        EGLClientBuffer buffer, const EGLint *narrow, const EGLAttrib *wide)
{
    /* The handle's last image may have been destroyed behind our back. */
    shim_egl_remove_image(handle);
    struct egl_image *image = malloc(sizeof(*image));
    if (!image) {
        shim_out_of_memory();
        return;
    }
    image->display = owner.display;
    struct shim_view *view = &image->view;
    view_source(owner, target, buffer, narrow, wide, view);
    if (!view->image)
        view->image = shim_image_new(CAP_MEMORY_IMAGE);
    shim_image_hide(view->image, CAP_HIDDEN_EXTERNAL);
    if (!view->image || cap_map_add(&images, (uintptr_t)handle, image) != CAP_MAP_ADDED) {
        free_image(image);
        shim_out_of_memory();
    }
}

/* Has no format where the driver cannot be asked. */
static struct shim_level size_from_driver(const struct shim_driver *gl, GLenum target)
{
    GLint format = 0, width = 0, height = 0;
    if (target == GL_RENDERBUFFER) {
        gl->GetRenderbufferParameteriv(target, GL_RENDERBUFFER_INTERNAL_FORMAT, &format);
        gl->GetRenderbufferParameteriv(target, GL_RENDERBUFFER_WIDTH, &width);
        gl->GetRenderbufferParameteriv(target, GL_RENDERBUFFER_HEIGHT, &height);
    } else if (target == GL_TEXTURE_2D && gl->GetTexLevelParameteriv) {
        gl->GetTexLevelParameteriv(target, 0, GL_TEXTURE_INTERNAL_FORMAT, &format);
        gl->GetTexLevelParameteriv(target, 0, GL_TEXTURE_WIDTH, &width);
        gl->GetTexLevelParameteriv(target, 0, GL_TEXTURE_HEIGHT, &height);
    }
    return shim_level_of(SHIM_2D, format ? shim_format_of((GLenum)format, 0) : NULL, width, height,
                         1);
}

void shim_egl_use_image(struct shim_context *context, GLenum target, struct shim_address address,
                        const void *handle)
{
    const struct egl_image *egl_image = cap_map_get(&images, (uintptr_t)handle);
    const struct shim_view *known = egl_image ? &egl_image->view : NULL;
    if (known && known->size.width) {
        shim_share_storage(context, address, known, 0);
        return;
    }
    struct shim_image *image =
        known ? shim_image_hold(known->image) : shim_image_new(CAP_MEMORY_IMAGE);
    struct shim_level size = size_from_driver(&context->gl, target);
    if (!image || (size.format && !shim_image_define(image, 0, size, 0, CAP_CONTENTS_DEFINED)))
        cap_stream_out_of_memory(context->stream);
    shim_image_hide(image, CAP_HIDDEN_EXTERNAL);
    struct shim_view view;
    shim_view_init(&view, image, 0);
    shim_share_storage(context, address, &view, 0);
    shim_view_finish(&view);
    shim_image_release(image);
}
