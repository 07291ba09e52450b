/* Several contexts, share groups, threads and processes, and images that pass between them. */
#include "tests/gles/harness/scene.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { THREADS = 3, PASSES_EACH = 20 };

static void leave(struct gl *sibling)
{
    glFinish();
    observe_pixels();
    gl_close(sibling);
    gl_make_current(scene_gl);
}

/* The same names mean other objects, and masks are each context's own. */
static void separate_contexts(void)
{
    struct target first = plain_target();
    clear_and_draw();
    glColorMask(GL_TRUE, GL_FALSE, GL_FALSE, GL_FALSE);

    struct gl *other = gl_open_sibling(scene_gl, SEPARATE);
    struct target second = TARGET(.color = GL_RGB565);
    require(second.color == first.color && second.framebuffer == first.framebuffer);
    clear_and_draw();
    leave(other);
    draw();
}
SCENE(separate_contexts, PASSES({FRESH, .ended_by = "context"},
                                {.draws = 1, .store = PIXELS * 2, .loads = "cleared"}, {RELOADED}));

static void shared_contexts(void)
{
    struct target target = FILLED_TARGET(.color = GL_RGBA8);
    GLuint sampling = program_link(plain_vertex_source, sampling_fragment_source);

    struct gl *other = gl_open_sibling(scene_gl, SHARED);
    framebuffer_create();
    attach_texture(GL_COLOR_ATTACHMENT0, target.color, 0);
    glUseProgram(sampling);
    draw();
    GLuint made_there = texture_create(GL_RG8);
    leave(other);

    attach_texture(GL_COLOR_ATTACHMENT0, made_there, 0);
    draw();
}

static void check_shared_program(const struct outcome *outcome)
{
    EXPECT_SHADERS(outcome, 1, {"vert", plain_vertex_source, 1},
                   {"frag", sampling_fragment_source, 1});
}
/* Zink 22.3 can hang when it destroys contexts that drew to one image. */
SCENE(shared_contexts, .drivers = ONLY_LLVMPIPE, .check = check_shared_program,
      PASSES(FILLING(4), {RELOADED}, {.draws = 1, .store = PIXELS * 2}));

static void destroyed_while_current(void)
{
    struct gl *other = gl_open_sibling(scene_gl, SHARED);
    clear_and_draw();
    require(eglDestroyContext(other->display, other->context));
    require(eglDestroySurface(other->display, other->surface));
    draw();
    glFinish();
    gl_make_current(scene_gl);
    free(other);
}
SCENE(destroyed_while_current, PASSES({.draws = 2, .store = PIXELS * 4}));

static void *continue_drawing(void *unused)
{
    gl_make_current(scene_gl);
    draw();
    require(eglReleaseThread());
    return unused;
}

static void context_moves_between_threads(void)
{
    plain_target();
    clear_and_draw();
    gl_release(scene_gl);
    draw(); /* with no context, it does nothing */
    pthread_t thread;
    require(pthread_create(&thread, NULL, continue_drawing, NULL) == 0);
    pthread_join(thread, NULL);
    gl_make_current(scene_gl);
}
SCENE(context_moves_between_threads,
      PASSES({FRESH, .ended_by = "context"}, {RELOADED, .ended_by = "context"}));

struct worker {
    pthread_t thread;
    struct gl *gl;
    int number; /* from 1 */
};

/* Textures come and go in the share group while the other threads draw. */
static void *draw_passes(void *argument)
{
    const struct worker *worker = argument;
    gl_make_current(worker->gl);
    framebuffer_create();
    for (int pass = 0; pass < PASSES_EACH; pass++) {
        GLuint texture = texture_sized(GL_RGBA8, 8 * worker->number, 8, 1);
        attach_texture(GL_COLOR_ATTACHMENT0, texture, 0);
        for (int i = 0; i < worker->number; i++)
            draw();
        glFinish();
        glDeleteTextures(1, &texture);
    }
    gl_release(worker->gl);
    return NULL;
}

static void threads(void)
{
    struct worker workers[THREADS];
    for (int i = 0; i < THREADS; i++)
        workers[i] = (struct worker){.gl = gl_open_sibling(scene_gl, SHARED), .number = i + 1};
    gl_make_current(scene_gl);
    for (int i = 0; i < THREADS; i++)
        require(pthread_create(&workers[i].thread, NULL, draw_passes, &workers[i]) == 0);
    for (int i = 0; i < THREADS; i++) {
        pthread_join(workers[i].thread, NULL);
        gl_close(workers[i].gl);
    }
}

static void check_threads(const struct outcome *outcome)
{
    assert_length(outcome->stream, "passes", THREADS * PASSES_EACH);
    json_int_t draws = 0;
    for (size_t i = 0; i < THREADS * PASSES_EACH; i++) {
        const json_t *pass = pass_at(outcome->stream, i);
        assert_integer(pass, "store_bytes", 8 * integer_of(pass, "draws") * 8 * 4);
        assert_integer(pass, "load_bytes", 0);
        draws += integer_of(pass, "draws");
    }
    assert_int_equal(draws, (1 + 2 + 3) * PASSES_EACH);
}
SCENE(threads, .check = check_threads);

static EGLImage image_of(EGLenum kind, uintptr_t name)
{
    EGLClientBuffer buffer;
    memcpy(&buffer, &name, sizeof buffer);
    EGLImage image = eglCreateImage(scene_gl->display, scene_gl->context, kind, buffer, NULL);
    require(image);
    return image;
}

/* An EGLImage carries its size, format and contents into another share group. */
static void egl_images(void)
{
    GLuint texture = FILLED_TARGET(.color = GL_RGBA8).color;
    EGLImage of_texture = image_of(EGL_GL_TEXTURE_2D, texture);
    EGLImage of_renderbuffer = image_of(EGL_GL_RENDERBUFFER, renderbuffer_create(GL_RGB565, 0));

    struct gl *other = gl_open_sibling(scene_gl, SEPARATE);
    framebuffer_create();
    GLuint renderbuffer = renderbuffer_create(GL_R8, 0);
    PROC(glEGLImageTargetRenderbufferStorageOES)(GL_RENDERBUFFER, of_texture);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, renderbuffer);
    draw();

    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    PROC(glEGLImageTargetTexture2DOES)(GL_TEXTURE_2D, of_renderbuffer);
    require(eglDestroyImage(scene_gl->display, of_renderbuffer));
    attach_texture(GL_COLOR_ATTACHMENT0, texture, 0);
    clear_and_draw();
    leave(other);
}
SCENE(egl_images, PASSES(FILLING(4), {RELOADED}, {.draws = 1, .store = PIXELS * 2}));

static void both_apis(void)
{
    struct gl desktop = *scene_gl;
    desktop.info.profile = CORE;
    clear_and_draw();
    struct gl *other = gl_open_sibling(&desktop, SEPARATE);
    clear_and_draw();
    draw();
    leave(other);
}

static void check_desktop_stream(const struct outcome *outcome)
{
    expect_passes(stream_of(outcome->report, "gl"),
                  (struct expected_passes)PASS_LIST({.draws = 2, .store = PIXELS * 4}));
}
SCENE(both_apis, .drivers = ONLY_LLVMPIPE, .other_streams = 1, .check = check_desktop_stream,
      PASSES({FRESH, .ended_by = "context"}));

/* Without threads of its own, llvmpipe still works in a forked child. */
#define FORKABLE .drivers = ONLY_LLVMPIPE, .environment = STRINGS("LP_NUM_THREADS=0")

static void in_child(void (*work)(void))
{
    pid_t child = fork();
    if (child == 0) {
        work();
        exit(0);
    }
    int status;
    require(waitpid(child, &status, 0) == child && status == 0);
}

static void do_nothing(void)
{
}

static void child_that_exits(void)
{
    FILLED_TARGET(.color = GL_RGBA8);
    draw();
    in_child(do_nothing);
    draw();
}
SCENE(child_that_exits, FORKABLE,
      PASSES(FILLING(4), {.draws = 2, .load = PIXELS * 4, .store = PIXELS * 4}));

/* It also exits in the middle of a pass. */
static void draw_in_new_context(void)
{
    gl_open_sibling(scene_gl, SEPARATE);
    TARGET(.color = GL_R8);
    clear_and_draw();
}

static void child_that_draws(void)
{
    FILLED_TARGET(.color = GL_RGBA8);
    in_child(draw_in_new_context);
    draw();
}

static void check_child_stream(const struct outcome *outcome)
{
    const json_t *child = element(outcome->report, "streams", 1);
    assert_int_not_equal(integer_of(child, "pid"), integer_of(outcome->stream, "pid"));
    assert_boolean(child, "complete", true);
    expect_passes(child,
                  (struct expected_passes)PASS_LIST(
                      {.draws = 1, .store = PIXELS * 1, .ended_by = "exit", .untimed = true}));
    EXPECT_SHADERS(&((struct outcome){outcome->directory, .report = outcome->report,
                                      .stream = (json_t *)child}),
                   0, {"vert", plain_vertex_source, 1}, {"frag", plain_fragment_source, 1});
}
SCENE(child_that_draws, FORKABLE, .other_streams = 1, .check = check_child_stream,
      PASSES(FILLING(4), {RELOADED}));
