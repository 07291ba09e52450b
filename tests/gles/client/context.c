#include "tests/gles/client/context.h"

#include "tests/gles/client/drawing.h"

#include <stdlib.h>

#include <X11/Xlib.h>

static EGLint config_value(const struct gl *gl, EGLConfig config, EGLint attribute)
{
    EGLint value;
    require(eglGetConfigAttrib(gl->display, config, attribute, &value));
    return value;
}

static EGLConfig choose_config(const struct gl *gl)
{
    const struct gl_info *info = &gl->info;
    const EGLint wanted[][2] = {
        {EGL_SURFACE_TYPE, info->surface == WINDOW ? EGL_WINDOW_BIT : EGL_PBUFFER_BIT},
        {EGL_RENDERABLE_TYPE, info->profile == ES ? EGL_OPENGL_ES2_BIT : EGL_OPENGL_BIT},
        {EGL_RED_SIZE, 8},
        {EGL_ALPHA_SIZE, 8},
        {EGL_STENCIL_SIZE, info->depth_stencil ? 8 : 0},
        {EGL_SAMPLES, info->samples},
        {EGL_NONE},
    };
    /* The smallest match comes first. */
    EGLConfig config;
    EGLint count;
    require(eglChooseConfig(gl->display, wanted[0], &config, 1, &count) && count == 1);
    require(config_value(gl, config, EGL_BUFFER_SIZE) == 32);
    require(config_value(gl, config, EGL_DEPTH_SIZE) == (info->depth_stencil ? 24 : 0));
    require(config_value(gl, config, EGL_SAMPLES) == info->samples);
    return config;
}

static void create_context(struct gl *gl, EGLContext share)
{
    EGLint attributes[9] = {EGL_CONTEXT_MAJOR_VERSION, 2}, *next = attributes + 2;
    if (gl->info.profile == CORE) {
        attributes[1] = 4;
        *next++ = EGL_CONTEXT_OPENGL_PROFILE_MASK;
        *next++ = EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT;
    }
    if (gl->info.debug || gl->info.no_error) {
        *next++ = gl->info.debug ? EGL_CONTEXT_OPENGL_DEBUG : EGL_CONTEXT_OPENGL_NO_ERROR_KHR;
        *next++ = EGL_TRUE;
    }
    *next = EGL_NONE;
    require(eglBindAPI(gl->info.profile == ES ? EGL_OPENGL_ES_API : EGL_OPENGL_API));
    gl->context = eglCreateContext(gl->display, gl->config, share, attributes);
    require(gl->context);
}

static void create_surface(struct gl *gl)
{
    if (gl->x_display) {
        Window root = DefaultRootWindow(gl->x_display);
        gl->x_window = XCreateSimpleWindow(gl->x_display, root, 0, 0, W, H, 0, 0, 0);
        XMapWindow(gl->x_display, gl->x_window);
        XSync(gl->x_display, False);
        gl->surface = eglCreateWindowSurface(gl->display, gl->config, gl->x_window, NULL);
    } else if (gl->info.surface == PBUFFER) {
        const EGLint size[] = {EGL_WIDTH, W, EGL_HEIGHT, H, EGL_NONE};
        gl->surface = eglCreatePbufferSurface(gl->display, gl->config, size);
    }
    require(gl->surface || gl->info.surface == SURFACELESS);
}

static struct gl *finish_opening(struct gl start, EGLContext share)
{
    struct gl *gl = malloc(sizeof *gl);
    require(gl);
    *gl = start;
    create_context(gl, share);
    create_surface(gl);
    gl_make_current(gl);
    gl->program = program_link(plain_vertex_source, plain_fragment_source);
    drawing_prepare(gl->program, gl->info.profile == CORE);
    return gl;
}

struct gl *gl_open(struct gl_info info)
{
    struct gl gl = {.info = info, .owns_display = true};
    if (info.surface == WINDOW) {
        gl.x_display = XOpenDisplay(NULL);
        require(gl.x_display);
    }
    /* EGL_PLATFORM chooses the default display. */
    gl.display = gl.x_display ? eglGetPlatformDisplay(EGL_PLATFORM_X11_KHR, gl.x_display, NULL)
                              : eglGetDisplay(EGL_DEFAULT_DISPLAY);
    require(eglInitialize(gl.display, NULL, NULL));
    gl.config = choose_config(&gl);
    return finish_opening(gl, EGL_NO_CONTEXT);
}

struct gl *gl_open_sibling(const struct gl *first, enum sharing sharing)
{
    struct gl gl = *first;
    gl.owns_display = false;
    return finish_opening(gl, sharing == SHARED ? first->context : EGL_NO_CONTEXT);
}

void gl_make_current(const struct gl *gl)
{
    require(eglMakeCurrent(gl->display, gl->surface, gl->surface, gl->context));
}

void gl_release(const struct gl *gl)
{
    require(eglMakeCurrent(gl->display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT));
}

void gl_swap(const struct gl *gl)
{
    require(eglSwapBuffers(gl->display, gl->surface));
}

void gl_resize_window(const struct gl *gl, unsigned width, unsigned height)
{
    XResizeWindow(gl->x_display, gl->x_window, width, height);
    XSync(gl->x_display, False);
}

void gl_close(struct gl *gl)
{
    if (eglGetCurrentContext() == gl->context)
        gl_release(gl);
    require(eglDestroyContext(gl->display, gl->context));
    require(!gl->surface || eglDestroySurface(gl->display, gl->surface));
    if (gl->owns_display) {
        require(eglTerminate(gl->display));
        if (gl->x_display)
            XCloseDisplay(gl->x_display);
    }
    free(gl);
}
