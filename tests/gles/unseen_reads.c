/* Reads that the shim cannot see, or cannot place, keep their stores. */
#include "tests/gles/harness/steps.h"

#include <dlfcn.h>
#include <string.h>

#include <GL/gl.h>

static void shared_images(void)
{
    struct target exported = plain_target(), imported = plain_target(), viewed = plain_target(),
                  resident = plain_target(), kept = plain_target(), video = plain_target();
    EGLClientBuffer name;
    memcpy(&name, &(uintptr_t){exported.color}, sizeof name);
    EGLImage image =
        eglCreateImage(scene_gl->display, scene_gl->context, EGL_GL_TEXTURE_2D, name, NULL);
    require(image);
    target_bind(imported);
    GLuint sibling = renderbuffer_create(GL_R8, 0), view;
    PROC(glEGLImageTargetRenderbufferStorageOES)(GL_RENDERBUFFER, image);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, sibling);
    glGenTextures(1, &view);
    PROC(glTextureViewOES)(view, GL_TEXTURE_2D, viewed.color, GL_RGBA8, 0, 1, 0, 1);
    require(PROC(glGetTextureHandleNV)(resident.color));
    require(PROC(glVDPAURegisterOutputSurfaceNV)(NULL, GL_TEXTURE_2D, 1, &video.color));
    EACH_FRAME {
        draw_afresh("video", video);
        draw_afresh("exported", exported);
        draw_afresh("viewed", viewed);
        draw_afresh("imported", imported);
        draw_afresh("bindless", resident);
        draw_afresh("private", kept);
    }
}

static void check_shared_images(const struct outcome *outcome)
{
    EXPECT_SAVINGS(outcome->stream, {"unused-pass", "private", BYTES, NULL});
    expect_unknown_fate(outcome->stream, "exported", "outside the API");
    expect_unknown_fate(outcome->stream, "imported", "outside the API");
    expect_unknown_fate(outcome->stream, "video", "outside the API");
    expect_unknown_fate(outcome->stream, "viewed", "aliased");
    expect_unknown_fate(outcome->stream, "bindless", "bindless");
}
FINDINGS_SCENE(shared_images, .fake = "");

static void in_context(const struct gl *gl, GLuint program, GLuint texture, bool draws)
{
    glFinish();
    gl_make_current(gl);
    glUseProgram(program);
    if (texture)
        glBindTexture(GL_TEXTURE_2D, texture);
    if (draws) {
        clear_and_draw();
        read_all_pixels();
    }
    gl_make_current(scene_gl);
}

static void shared_contexts(void)
{
    GLuint reader = program_link(plain_vertex_source, sampling_fragment_source);
    struct target shared = plain_target();
    glFinish();
    struct gl *other = gl_open_sibling(scene_gl, SHARED);
    gl_make_current(scene_gl);
    EACH_FRAME {
        draw_afresh("shared", shared);
        in_context(other, reader, shared.color, true);

        /* The other context goes on sampling it by a name that is gone. */
        struct target orphan = plain_target();
        draw_afresh("orphan", orphan);
        in_context(other, reader, orphan.color, false);
        glDeleteFramebuffers(1, &orphan.framebuffer);
        glDeleteTextures(1, &orphan.color);
        in_context(other, reader, 0, true);
    }
    gl_close(other);
}

static void check_shared_contexts(const struct outcome *outcome)
{
    EXPECT_NO_SAVINGS(outcome->stream);
    assert_string(element(pass_labelled(outcome->stream, "shared"), "attachments", 0), "fate",
                  "read");
    expect_unknown_fate(outcome->stream, "orphan", "another context");
}
FINDINGS_SCENE(shared_contexts, PLAIN);

static void borrowed_framebuffer(void)
{
    struct target target = plain_target();
    struct gl *other = gl_open_sibling(scene_gl, SHARED);
    gl_make_current(scene_gl);
    EACH_FRAME {
        draw_afresh("borrowed", target);
        glFinish();
        gl_make_current(other);
        show(target);
        gl_make_current(scene_gl);
    }
    gl_close(other);
}

static void check_borrowed_framebuffer(const struct outcome *outcome)
{
    EXPECT_NO_SAVINGS(outcome->stream);
    expect_note(outcome->stream, "another context's framebuffer");
}
FINDINGS_SCENE(borrowed_framebuffer, .is_incomplete = true);

/* Each frame replaces the first pass on the surface before any swap. */
static void draw_twice_to_surface(void)
{
    EACH_FRAME {
        draw_afresh("first", (struct target){0});
        glFlush();
        draw_afresh("second", (struct target){0});
    }
}

static void back_buffer(void)
{
    draw_twice_to_surface();
}

static void check_back_buffer(const struct outcome *outcome)
{
    EXPECT_SAVINGS(outcome->stream, {"unused-pass", "first", BYTES, NULL});
}
FINDINGS_SCENE(back_buffer, .gl = {WINDOW, .profile = CORE});

static void check_shown(const struct outcome *outcome)
{
    EXPECT_NO_SAVINGS(outcome->stream);
    expect_unknown_fate(outcome->stream, "first", "without a swap");
}

static void front_buffer(void)
{
    PROC(glDrawBuffer)(GL_FRONT);
    draw_twice_to_surface();
}
SCENE(front_buffer, .check = check_shown, .gl = {WINDOW, .profile = CORE});

static void pbuffer_as_texture(void)
{
    const EGLint attributes[] = {EGL_WIDTH,
                                 W,
                                 EGL_HEIGHT,
                                 H,
                                 EGL_TEXTURE_FORMAT,
                                 EGL_TEXTURE_RGBA,
                                 EGL_TEXTURE_TARGET,
                                 EGL_TEXTURE_2D,
                                 EGL_NONE};
    EGLDisplay display = scene_gl->display;
    EGLSurface own = scene_gl->surface;
    scene_gl->surface = eglCreatePbufferSurface(display, scene_gl->config, attributes);
    gl_make_current(scene_gl);
    require(eglDestroySurface(display, own));
    GLuint texture;
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    require(eglBindTexImage(display, scene_gl->surface, EGL_BACK_BUFFER));
    require(eglReleaseTexImage(display, scene_gl->surface, EGL_BACK_BUFFER));
    draw_twice_to_surface();
}
SCENE(pbuffer_as_texture, .check = check_shown);

static void fixed_function(void)
{
    struct target source = plain_target(), reader = plain_target();
    glActiveTexture(GL_TEXTURE1);
    glBindTexture(GL_TEXTURE_2D, source.color);
    glActiveTexture(GL_TEXTURE0);
    EACH_FRAME {
        draw_afresh("source", source);
        glUseProgram(0);
        draw_afresh("reader of source", reader);
        glUseProgram(scene_gl->program);
        show(reader);
    }
}

static void check_fixed_function(const struct outcome *outcome)
{
    EXPECT_NO_SAVINGS(outcome->stream);
    expect_read(outcome->stream, "source", "sampled", NULL);
}
FINDINGS_SCENE(fixed_function, .gl.profile = COMPATIBILITY);

static void conditional_clear(void)
{
    struct target target = plain_target(), source = FILLED_TARGET(.color = GL_RGBA8);
    GLuint query;
    glGenQueries(1, &query);
    glBeginQuery(GL_ANY_SAMPLES_PASSED, query);
    glEndQuery(GL_ANY_SAMPLES_PASSED);
    EACH_FRAME {
        draw_afresh("survives", target);
        step("skipped");
        PROC(glBeginConditionalRender)(query, GL_QUERY_WAIT);
        blit(source.framebuffer, target.framebuffer, COLOR);
        glClear(COLOR);
        PROC(glEndConditionalRender)();
        show(target);
    }
}

static void check_conditional_clear(const struct outcome *outcome)
{
    EXPECT_NO_SAVINGS(outcome->stream);
}
FINDINGS_SCENE(conditional_clear, .gl.profile = CORE);

static void unmodelled_read(void)
{
    struct target target = plain_target();
    GLubyte pixels[BYTES];
    EACH_FRAME {
        draw_afresh("read directly", target);
        glFinish();
        PROC(glGetTextureImageEXT)
        (target.color, GL_TEXTURE_2D, 0, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
    }
}

static void check_unmodelled_read(const struct outcome *outcome)
{
    EXPECT_NO_SAVINGS(outcome->stream);
    expect_unknown_fate(outcome->stream, "read directly", "unrecorded");
}
FINDINGS_SCENE(unmodelled_read, .gl.profile = COMPATIBILITY, .is_incomplete = true);

static void draw_for_interop(void)
{
    struct target target = plain_target();
    EACH_FRAME {
        draw_afresh("handed over", target);
    }
}

static void check_interop(const struct outcome *outcome)
{
    EXPECT_NO_SAVINGS(outcome->stream);
    expect_note(outcome->stream, "OpenCL or CUDA");
}

static void load_plugin(const char *name)
{
    require(dlopen(text_format(PLUGINS "/lib%s.so", name).chars, RTLD_LAZY));
}

/* The plugin comes after the shim has had a look at the process. */
static void linked_interop(void)
{
    draw();
    glFinish();
    load_plugin("clCreateFromGLTexture");
    draw_for_interop();
}
SCENE(linked_interop, .check = check_interop, .is_incomplete = true);

static void looked_up_interop(void)
{
    require(!dlsym(RTLD_DEFAULT, "cuGraphicsGLRegisterImage"));
    draw_for_interop();
}
SCENE(looked_up_interop, .check = check_interop, .is_incomplete = true);

static void interop_by_extension_address(void)
{
    require(!dlsym(RTLD_DEFAULT, "clGetExtensionFunctionAddress"));
    draw_for_interop();
}
SCENE(interop_by_extension_address, .check = check_interop, .is_incomplete = true);

static void interop_by_linked_extension_address(void)
{
    load_plugin("clGetExtensionFunctionAddressForPlatform");
    load_plugin("OpenCL");
    draw_for_interop();
}
SCENE(interop_by_linked_extension_address, .check = check_interop, .is_incomplete = true);

static void check_no_interop(const struct outcome *outcome)
{
    EXPECT_SAVINGS(outcome->stream, {"unused-pass", "handed over", BYTES, NULL});
}

static void opencl_without_a_way_to_share(void)
{
    load_plugin("OpenCL");
    draw_for_interop();
}
SCENE(opencl_without_a_way_to_share, .check = check_no_interop);

/* As in any app that links FFmpeg. */
static void opencl_that_never_starts(void)
{
    load_plugin("clGetExtensionFunctionAddressForPlatform");
    draw_for_interop();
}
SCENE(opencl_that_never_starts, .check = check_no_interop);
