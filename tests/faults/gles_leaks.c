/* Objects of GL and its window systems that end without a call that names them. */
#include "tests/faults/memory.h"
#include "tests/gles/client/drawing.h"
#include "tests/support/display.h"

#include <GL/glx.h>
#include <pthread.h>
#include <stdlib.h>

enum { WARM_UP = 40, STEPS = 140 };

static void *open_a_pass(void *first)
{
    lane_open(first, 1);
    clear_and_draw();
    return NULL;
}

static void churns_beside_an_idle_context(void)
{
    probe.weighs = true;
    struct lane *lane = app_open();
    pthread_t idle;
    require(pthread_create(&idle, NULL, open_a_pass, lane) == 0 && pthread_join(idle, NULL) == 0);
    require_flat(draw_frame, lane, 600, 1600);
}

PLAIN_TEST(memory_is_flat_while_an_idle_context_has_a_pass_open)
{
    struct run run;
    run_app(&run, churns_beside_an_idle_context);
    run_free(&run);
}

static void leaves_images_to_the_display(void)
{
    probe.weighs = true;
    int64_t left[3];
    for (size_t session = 0; session < COUNT_OF(left); session++) {
        struct gl *gl = gl_open((struct gl_info){0});
        /* The last session has no more handles than the first, whichever the driver reuses. */
        for (int i = 0; i < (session == 1 ? 10 : 1); i++) {
            uintptr_t name = renderbuffer_create(GL_RGBA8, 0);
            require(eglCreateImage(gl->display, gl->context, EGL_GL_RENDERBUFFER,
                                   (EGLClientBuffer)name, /* NOLINT(performance-no-int-to-ptr) */
                                   NULL));
        }
        gl_close(gl);
        draw_session(1);
        left[session] = probe.kept_bytes;
    }
    require(left[2] <= left[0]);
}

PLAIN_TEST(memory_of_images_ends_with_their_display)
{
    struct run run;
    run_app(&run, leaves_images_to_the_display);
    run_free(&run);
}

struct glx {
    Display *display;
    GLXContext context;
};

static void use_a_window(void *argument)
{
    const struct glx *glx = argument;
    Window window =
        XCreateSimpleWindow(glx->display, DefaultRootWindow(glx->display), 0, 0, W, H, 0, 0, 0);
    require(glXMakeCurrent(glx->display, window, glx->context));
    glClear(COLOR);
    require(glXMakeCurrent(glx->display, None, NULL));
    XDestroyWindow(glx->display, window);
    XSync(glx->display, False);
}

static struct display server;

static void uses_many_windows(void)
{
    probe.weighs = true;
    putenv(server.variable.chars);
    setenv("__GLX_VENDOR_LIBRARY_NAME", "mesa", true);
    struct glx glx = {.display = XOpenDisplay(NULL)};
    require(glx.display);
    XVisualInfo wanted = {.visualid = XVisualIDFromVisual(DefaultVisual(glx.display, 0))};
    XVisualInfo *visual = XGetVisualInfo(glx.display, VisualIDMask, &wanted, &(int){0});
    glx.context = glXCreateContext(glx.display, visual, NULL, True);
    require(glx.context);
    require_flat(use_a_window, &glx, WARM_UP, STEPS);
}

PLAIN_TEST(memory_of_x_windows_ends_with_them)
{
    server = display_start();
    struct run run;
    run_app(&run, uses_many_windows);
    run_free(&run);
    display_stop(&server);
}
