#include "tests/faults/app.h"
#include "tests/faults/probe.h"
#include "tests/gles/client/drawing.h"

#include <stdlib.h>

/* Compiling takes far longer than the rest of a frame. */
enum { FRAMES_PER_PROGRAM = 16 };

const int app_late_bytes = 0;

struct lane {
    struct gl *gl;
    GLuint sampling;
    unsigned frames;
};

void app_load_driver(void)
{
    setenv("__EGL_VENDOR_LIBRARY_FILENAMES", FAULTS_DIR "/faulty_gl.json", true);
    setenv("EGL_PLATFORM", "surfaceless", true);
    setenv("LIBGL_ALWAYS_SOFTWARE", "1", true);
    setenv("GALLIUM_DRIVER", "llvmpipe", true);
    setenv("GALLIUM_NOOP", "1", true);
    /* Without threads, Mesa works in a forked child. */
    setenv("LP_NUM_THREADS", "0", true);
    setenv("GALLIUM_THREAD", "0", true);
    setenv("MESA_SHADER_CACHE_DISABLE", "true", true);
    /* A display that stays open keeps the driver loaded. */
    static const EGLAttrib none[] = {EGL_NONE};
    EGLDeviceEXT devices[16];
    EGLint count = 0;
    require(PROC(eglQueryDevicesEXT)(COUNT_OF(devices), devices, &count) && count > 0);
    EGLDisplay software = eglGetPlatformDisplay(EGL_PLATFORM_DEVICE_EXT, devices[count - 1], none);
    require(eglInitialize(software, NULL, NULL));
}

static struct lane *new_lane(struct gl *gl)
{
    struct lane *lane = calloc(1, sizeof *lane);
    require(lane);
    lane->gl = gl;
    return lane;
}

struct lane *app_open(void)
{
    return new_lane(gl_open((struct gl_info){0}));
}

void app_close(struct lane *first)
{
    lane_close(first);
}

struct lane *lane_open(const struct lane *first, int index)
{
    (void)index;
    return new_lane(gl_open_sibling(first->gl, SHARED));
}

void lane_close(struct lane *lane)
{
    gl_close(lane->gl);
    free(lane);
}

/* The shaders are deleted while they are attached, and go with the program. */
static void renew_program(struct lane *lane)
{
    const GLuint shaders[] = {shader_compile(GL_VERTEX_SHADER, plain_vertex_source),
                              shader_compile(GL_FRAGMENT_SHADER, sampling_fragment_source), 0};
    glDeleteProgram(lane->sampling);
    lane->sampling = program_of_shaders(shaders);
    glDeleteShader(shaders[0]);
    glDeleteShader(shaders[1]);
}

static void draw_passes(const struct lane *lane, struct target scene)
{
    glUseProgram(lane->gl->program);
    clear_and_draw();

    glPushDebugGroup(GL_DEBUG_SOURCE_APPLICATION, 0, -1, "post");
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    glUseProgram(lane->sampling);
    glBindTexture(GL_TEXTURE_2D, scene.color);
    clear_and_draw();
    glPopDebugGroup();
}

static void delete_target(struct target target)
{
    glDeleteFramebuffers(1, &target.framebuffer);
    glDeleteTextures(1, &target.color);
    glDeleteRenderbuffers(1, &target.depth);
}

void lane_frame(struct lane *lane)
{
    if (lane->frames++ % FRAMES_PER_PROGRAM == 0)
        renew_program(lane);
    struct target scene = TARGET(.depth = D16);
    glObjectLabel(GL_TEXTURE, scene.color, -1, "scene");
    glObjectLabel(GL_FRAMEBUFFER, scene.framebuffer, -1, "world");
    draw_passes(lane, scene);
    if (lane->gl->owns_display)
        gl_swap(lane->gl);
    glFinish();
    delete_target(scene);
    require(glGetError() == GL_NO_ERROR);
}

/* The app goes on for a frame before it looks, as a game would. */
void lane_lose(struct lane *lane)
{
    struct target scene = TARGET(.depth = D16);
    draw_passes(lane, scene);
    probe.gpu_is_lost = true;
    gl_swap(lane->gl);
    texture_create(GL_RGBA8);
    glLinkProgram(lane->sampling);
    draw_passes(lane, scene);
    gl_swap(lane->gl);
    require(glGetError() == GL_CONTEXT_LOST);
    require(glGetError() == GL_NO_ERROR);
}

/* ThreadSanitizer sees Mesa's calls of malloc and free, but not the futexes that order them. */
__attribute__((visibility("default"))) const char *__tsan_default_suppressions(void);
const char *__tsan_default_suppressions(void)
{
    return "race:swrast_dri.so\nrace:libgallium\n";
}
