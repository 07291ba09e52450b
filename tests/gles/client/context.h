/* EGL contexts and surfaces for the tests' own GL apps. Any error ends the app. */
#pragma once
#include "tests/support/test.h"

#define EGL_EGLEXT_PROTOTYPES
#define GL_GLEXT_PROTOTYPES
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GLES3/gl32.h>

#include <GLES2/gl2ext.h>

/* A function that the libraries do not export. */
#define PROC(name) ((__typeof__(&(name)))eglGetProcAddress(#name))

/* The size of surfaces and images, unless a scene gives another. */
enum { W = 64, H = 48, PIXELS = W * H };

enum surface_kind { PBUFFER, WINDOW, SURFACELESS };
enum profile { ES, CORE, COMPATIBILITY };

struct gl_info {
    enum surface_kind surface; /* RGBA8 */
    bool depth_stencil;        /* the surface also has D24S8 */
    int samples;               /* of the surface; 0 for one */
    enum profile profile;
    bool debug, no_error;
};

struct gl {
    struct gl_info info;
    EGLDisplay display;
    EGLConfig config;
    EGLContext context;
    EGLSurface surface;
    GLuint program;    /* in use from the start */
    bool owns_display; /* false for a sibling */
    void *x_display;   /* NULL without a window */
    unsigned long x_window;
};

enum sharing { SEPARATE, SHARED };

/* Each makes the new context current, ready for draw(). */
struct gl *gl_open(struct gl_info info);
/* Another context and surface on the same display. Close it before the first. */
struct gl *gl_open_sibling(const struct gl *first, enum sharing sharing);

void gl_make_current(const struct gl *gl);
void gl_release(const struct gl *gl);
void gl_swap(const struct gl *gl);
void gl_resize_window(const struct gl *gl, unsigned width, unsigned height);
void gl_close(struct gl *gl);
