/* Through GLX, with no EGL call. The argument is `es` (a GLXWindow with an ES profile), `pbuffer`
 * (the same on a pbuffer), `no-config` (a context without one) or `legacy` (glXCreateContext and a
 * plain window). */
#include "tests/gles/loading/frames.h"

#include <string.h>

#include <GL/glx.h>

static Display *display;
static GLXDrawable drawable;

static function lookup(const char *name)
{
    return glXGetProcAddressARB((const GLubyte *)name);
}

static void swap(void)
{
    glXSwapBuffers(display, drawable);
}

static Window create_window(const XVisualInfo *visual)
{
    Window root = DefaultRootWindow(display);
    XSetWindowAttributes attributes = {
        .colormap = XCreateColormap(display, root, visual->visual, AllocNone)};
    Window window = XCreateWindow(display, root, 0, 0, WIDTH, HEIGHT, 0, visual->depth, InputOutput,
                                  visual->visual, CWColormap | CWBorderPixel, &attributes);
    XMapWindow(display, window);
    return window;
}

static GLXContext create_es_context(GLXFBConfig config)
{
    const int profile[] = {GLX_CONTEXT_MAJOR_VERSION_ARB,
                           2,
                           GLX_CONTEXT_PROFILE_MASK_ARB,
                           GLX_CONTEXT_ES2_PROFILE_BIT_EXT,
                           config ? None : GLX_SCREEN,
                           0,
                           None};
    PFNGLXCREATECONTEXTATTRIBSARBPROC create =
        (PFNGLXCREATECONTEXTATTRIBSARBPROC)lookup("glXCreateContextAttribsARB");
    return create(display, config, NULL, True, profile);
}

int main(int argc, char **argv)
{
    static const int wanted[] = {GLX_DOUBLEBUFFER, True, GLX_RED_SIZE, 8, None};
    static const int size[] = {GLX_PBUFFER_WIDTH, WIDTH, GLX_PBUFFER_HEIGHT, HEIGHT, None};
    display = XOpenDisplay(NULL);
    require(argc == 2 && display);
    int count;
    GLXFBConfig *configs = glXChooseFBConfig(display, DefaultScreen(display), wanted, &count);
    require(configs);
    XVisualInfo *visual = glXGetVisualFromFBConfig(display, configs[0]);

    GLXContext context;
    if (strcmp(argv[1], "legacy") == 0) {
        drawable = create_window(visual);
        context = glXCreateContext(display, visual, NULL, True);
        require(glXMakeCurrent(display, drawable, context));
    } else {
        drawable = strcmp(argv[1], "pbuffer") == 0
                       ? glXCreatePbuffer(display, configs[0], size)
                       : glXCreateWindow(display, configs[0], create_window(visual), NULL);
        context = create_es_context(strcmp(argv[1], "no-config") == 0 ? NULL : configs[0]);
        require(glXMakeContextCurrent(display, drawable, drawable, context));
    }
    draw_frames(lookup, swap);

    glXMakeCurrent(display, None, NULL);
    glXDestroyContext(display, context);
    XFree(visual);
    XFree(configs);
    XCloseDisplay(display);
    return 0;
}
