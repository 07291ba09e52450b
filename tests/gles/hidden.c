/* The app cannot tell. These scenes print what they see, and both runs must print the same. */
#include "tests/gles/fake_driver/fake_driver.h"
#include "tests/gles/harness/scene.h"

#include <dlfcn.h>
#include <stdio.h>

/* Each step gives the shim a reason to make calls of its own. */
static void keep_shim_busy(void)
{
    glUseProgram(program_link(plain_vertex_source, sampling_fragment_source));
    struct target resolved = plain_target(), samples = {.framebuffer = framebuffer_create()};
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER,
                              renderbuffer_create(GL_RGBA8, 4));
    clear_and_draw();
    blit(samples.framebuffer, resolved.framebuffer, COLOR);
    glFinish();
    draw();
}

static void check_has_passes(const struct outcome *outcome)
{
    require(length_of(outcome->stream, "passes") > 0);
}

#define HIDDEN .check = check_has_passes
#define HIDDEN_IN_DEBUG HIDDEN, .gl.debug = true, .drivers = ONLY_LLVMPIPE

static void pending_gl_error(void)
{
    glEnable(GL_TEXTURE_2D);
    keep_shim_busy();
    require(glGetError() == GL_INVALID_ENUM);
    require(glGetError() == GL_NO_ERROR);

    /* Mesa keeps the first error only. */
    glLineWidth(-1);
    INVALIDATE(GL_COLOR);
    glRenderbufferStorage(GL_RENDERBUFFER, GL_NONE, W, H);
    observe_state();

    /* An error stays with its context. */
    glLineWidth(-1);
    struct gl *other = gl_open_sibling(scene_gl, SEPARATE);
    observe_state();
    gl_close(other);
    gl_make_current(scene_gl);
    require(glGetError() == GL_INVALID_VALUE);
}
SCENE(pending_gl_error, HIDDEN);

static void several_error_flags(void)
{
    clear_and_draw();
    glLineWidth(-1);
    PROC(glRaiseErrorFAKE)(GL_INVALID_ENUM);
    read_all_pixels();
    require(glGetError() == GL_INVALID_VALUE);
    require(glGetError() == GL_INVALID_ENUM);
}
SCENE(several_error_flags, .fake = "",
      PASSES({FRESH, .ended_by = "readback"},
             {TRANSFER("readback"), .load = PIXELS * 4, .store = PIXELS * 4}));

static void print_egl_error(EGLBoolean succeeded)
{
    printf("succeeded %u, error %#x\n", succeeded, eglGetError());
}

static void pending_egl_error(void)
{
    EGLDisplay display = scene_gl->display;
    require(!eglBindAPI(EGL_NONE));
    keep_shim_busy();
    require(eglGetError() == EGL_BAD_PARAMETER);

    /* Among the first calls of these functions, where a lazy shim would look them up. */
    require(!eglBindAPI(EGL_NONE));
    INVALIDATE(GL_COLOR_ATTACHMENT0);
    glFlush();
    require(eglGetError() == EGL_BAD_PARAMETER);

    print_egl_error(eglSwapBuffers(display, EGL_NO_SURFACE));
    print_egl_error(eglMakeCurrent(display, scene_gl->surface, EGL_NO_SURFACE, scene_gl->context));
    print_egl_error(eglSurfaceAttrib(display, scene_gl->surface, EGL_SWAP_BEHAVIOR, EGL_NONE));
    print_egl_error(eglCreateContext(display, scene_gl->config, &display, NULL) != NULL);
    print_egl_error(eglCreateWindowSurface(display, scene_gl->config, 0, NULL) != NULL);
    print_egl_error(eglCreateImage(display, scene_gl->context, EGL_GL_TEXTURE_2D, 0, NULL) != NULL);
    print_egl_error(eglDestroyContext(display, EGL_NO_CONTEXT));
    print_egl_error(eglSwapBuffers(display, scene_gl->surface));
    print_egl_error(
        eglMakeCurrent(display, scene_gl->surface, scene_gl->surface, scene_gl->context));
    printf("bound API %#x\n", eglQueryAPI());
}
SCENE(pending_egl_error, HIDDEN);

static void fail_to_open(void)
{
    require(!dlopen("libno-such-library.so", RTLD_NOW));
}

static void print_dl_error(void)
{
    const char *error = dlerror();
    require(error);
    puts(error);
    require(!dlerror());
}

/* Each GL call here is the first of its function or context. */
static void pending_dl_error(void)
{
    fail_to_open();
    glFlush();
    require(PROC(glDiscardFramebufferEXT));
    print_dl_error();

    fail_to_open();
    gl_close(gl_open_sibling(scene_gl, SEPARATE));
    gl_make_current(scene_gl);
    print_dl_error();

    /* The app's own success still clears it. */
    fail_to_open();
    glDepthMask(GL_TRUE);
    require(dlopen(NULL, RTLD_NOW) && !dlerror());
    draw();
}
SCENE(pending_dl_error, HIDDEN, .drivers = ONLY_LLVMPIPE);

static void missing_sources(void)
{
    const GLchar *const none[] = {NULL};
    printf("program %u\n", glCreateShaderProgramv(GL_VERTEX_SHADER, 1, NULL));
    printf("program %u\n", glCreateShaderProgramv(GL_VERTEX_SHADER, 1, none));
    observe_state();
    draw();
}
SCENE(missing_sources, HIDDEN, .drivers = ONLY_LLVMPIPE);

static void queries(void)
{
    keep_shim_busy();
    for (GLuint name = 1; name < 100; name++)
        require(!glIsQuery(name));

    GLuint query;
    GLint current;
    glGetQueryiv(GL_TIME_ELAPSED_EXT, GL_CURRENT_QUERY, &current);
    require(current == 0);
    glGenQueries(1, &query);
    glBeginQuery(GL_TIME_ELAPSED_EXT, query);
    keep_shim_busy();
    glGetQueryiv(GL_TIME_ELAPSED_EXT, GL_CURRENT_QUERY, &current);
    require((GLuint)current == query);
    glEndQuery(GL_TIME_ELAPSED_EXT);

    /* A careless clean-up, which may delete names that were never the app's. */
    for (GLuint name = 1; name < 100; name++)
        glDeleteQueries(1, &name);
    keep_shim_busy();
}
SCENE(queries, HIDDEN, .drivers = ONLY_LLVMPIPE);

static void GL_APIENTRY print_message_of(GLenum source, GLenum type, GLuint id, GLenum severity,
                                         GLsizei length, const GLchar *text, const void *user)
{
    (void)id;
    printf("%s: %#x %#x %#x %.*s\n", (const char *)user, source, type, severity, length, text);
}

static void push(GLuint id)
{
    glPushDebugGroup(GL_DEBUG_SOURCE_APPLICATION, id, -1, "the app's group");
}

static void say(GLuint id)
{
    glDebugMessageInsert(GL_DEBUG_SOURCE_APPLICATION, GL_DEBUG_TYPE_OTHER, id,
                         GL_DEBUG_SEVERITY_HIGH, -1, text_format("message %u", id).chars);
}

static void allow_every_message(void)
{
    glEnable(GL_DEBUG_OUTPUT);
    glEnable(GL_DEBUG_OUTPUT_SYNCHRONOUS);
    glDebugMessageControl(GL_DONT_CARE, GL_DONT_CARE, GL_DONT_CARE, 0, NULL, GL_TRUE);
}

static void chatter(void)
{
    allow_every_message();
    keep_shim_busy();
    push(1);
    draw();
    say(2);
    glPopDebugGroup();
    REJECTED(GL_INVALID_ENUM, INVALIDATE(GL_COLOR));
    draw();
    glFlush();
}

static void debug_callback(void)
{
    void *callback, *user;
    glDebugMessageCallback(print_message_of, "callback");
    chatter();
    glGetPointerv(GL_DEBUG_CALLBACK_FUNCTION, &callback);
    glGetPointerv(GL_DEBUG_CALLBACK_USER_PARAM, &user);
    require(callback == __extension__(void *) print_message_of);
    puts(user);
}

static void check_heard_app(const struct outcome *outcome)
{
    check_has_passes(outcome);
    assert_contains(outcome->out, "message 2");
}
SCENE(debug_callback, .gl.debug = true, .check = check_heard_app);

static void debug_log(void)
{
    chatter();
    GLenum source, type, severity;
    GLchar text[1000];
    GLsizei length;
    while (glGetDebugMessageLog(1, sizeof text, &source, &type, NULL, &severity, &length, text))
        print_message_of(source, type, 0, severity, length - 1, text, "log");
}
SCENE(debug_log, .drivers = ONLY_LLVMPIPE, .check = check_heard_app);

static void incomplete_framebuffer(void)
{
    glDebugMessageCallback(print_message_of, "callback");
    allow_every_message();
    framebuffer_create();
    REJECTED(GL_INVALID_FRAMEBUFFER_OPERATION, draw());
    plain_target();
    draw();
}
SCENE(incomplete_framebuffer, HIDDEN_IN_DEBUG);

static void debug_output_enabled_mid_pass(void)
{
    glDebugMessageCallback(print_message_of, "callback");
    draw();
    allow_every_message();
    glFinish();
    draw();
    glDisable(GL_DEBUG_OUTPUT);
    glFinish();
    say(1);
}
SCENE(debug_output_enabled_mid_pass, HIDDEN, .drivers = ONLY_LLVMPIPE);

/* Control belongs to the current group, so a change made inside ours would end with the pass. */
static void message_control(void)
{
    glDebugMessageCallback(print_message_of, "callback");
    allow_every_message();
    draw();
    glDebugMessageControl(GL_DEBUG_SOURCE_APPLICATION, GL_DEBUG_TYPE_OTHER, GL_DONT_CARE, 1,
                          (GLuint[]){1}, GL_FALSE);
    glFinish();
    say(1);
    say(2);
    /* Whatever source and ID our groups have, the app's own must still be heard. */
    draw();
    for (GLuint id = 0; id < 2; id++) {
        glPushDebugGroup(GL_DEBUG_SOURCE_THIRD_PARTY, id, -1, "a library's group");
        push(id);
    }
}
SCENE(message_control, HIDDEN_IN_DEBUG);

static void group_depth(void)
{
    GLint limit;
    glGetIntegerv(GL_MAX_DEBUG_GROUP_STACK_DEPTH, &limit);
    draw();
    REJECTED(GL_STACK_UNDERFLOW, glPopDebugGroup());
    for (GLint depth = 2; depth <= limit; depth++) {
        push(0);
        draw();
        GLint64 wide;
        GLfloat real;
        glGetInteger64v(GL_DEBUG_GROUP_STACK_DEPTH, &wide);
        glGetFloatv(GL_DEBUG_GROUP_STACK_DEPTH, &real);
        require(wide == depth && (GLint)real == depth && glGetError() == GL_NO_ERROR);
    }
    REJECTED(GL_STACK_OVERFLOW, push(0));
    keep_shim_busy();
    glPopDebugGroup();
    draw();
}
SCENE(group_depth, HIDDEN, .drivers = ONLY_LLVMPIPE);

static void labels_and_strings(void)
{
    keep_shim_busy();
    GLchar label[100];
    glGetObjectLabel(GL_FRAMEBUFFER, 1, sizeof label, NULL, label);
    printf("label \"%s\"\n%s\n%s\n", label, glGetString(GL_EXTENSIONS),
           eglQueryString(scene_gl->display, EGL_EXTENSIONS));
}
SCENE(labels_and_strings, HIDDEN);

/* The shim has taken an error and the disjoint flag from the driver when its last frame ends. */
static void after_the_last_frame(void)
{
    glLineWidth(-1);
    keep_shim_busy();
    PROC(glRaiseDisjointFAKE)();
    end_frame();
    glFinish();
    for (GLuint name = 1; name < 100; name++)
        require(!UNSEEN(glIsQuery)(name));
    OBSERVE(GL_GPU_DISJOINT_EXT);
    OBSERVE(GL_GPU_DISJOINT_EXT);
    keep_shim_busy();
    observe_state();
    end_frame();

    struct gl *other = gl_open_sibling(scene_gl, SHARED);
    keep_shim_busy();
    observe_state();
    gl_swap(other);
    gl_close(other);
    gl_make_current(scene_gl);
}

static void check_after_the_last_frame(const struct outcome *outcome)
{
    assert_integer(outcome->stream, "frames", 1);
    assert_contains(outcome->out, "GL_GPU_DISJOINT_EXT 1 0 0 0\nGL_GPU_DISJOINT_EXT 0 0 0 0\n");
    assert_contains(outcome->out, "glGetError 0x501"); /* GL_INVALID_VALUE */
}
SCENE(after_the_last_frame, .check = check_after_the_last_frame, .fake = "", .tries_itself = true,
      .environment = STRINGS("TILEMETER_FRAMES=0", "TILEMETER_COUNTERS=stats"));

/* No result is ready until the glFinish. */
static void results_after_the_last_frame(void)
{
    for (int frame = 0; frame < 3; frame++) {
        clear_and_draw();
        end_frame();
    }
    glFinish();
}
SCENE(results_after_the_last_frame, .fake = "slow", .environment = STRINGS("TILEMETER_FRAMES=0"),
      PASSES({FRESH, .ended_by = "swap"}));
