/* Desktop GL: direct state access, its own draws and transfers, and what is not modelled. */
#include "tests/gles/harness/scene.h"

#include <GL/gl.h>

static struct target named_target(GLsizei samples)
{
    struct target target;
    PROC(glCreateFramebuffers)(1, &target.framebuffer);
    if (samples) {
        PROC(glCreateTextures)(GL_TEXTURE_2D_MULTISAMPLE, 1, &target.color);
        PROC(glTextureStorage2DMultisample)(target.color, samples, GL_RGBA8, W, H, GL_TRUE);
    } else {
        PROC(glCreateTextures)(GL_TEXTURE_2D, 1, &target.color);
        PROC(glTextureStorage2D)(target.color, 2, GL_RGBA8, W, H);
    }
    PROC(glNamedFramebufferTexture)(target.framebuffer, GL_COLOR_ATTACHMENT0, target.color, 0);
    PROC(glCreateRenderbuffers)(1, &target.depth);
    PROC(glNamedRenderbufferStorageMultisample)(target.depth, samples, D16, W, H);
    PROC(glNamedFramebufferRenderbuffer)
    (target.framebuffer, GL_DEPTH_ATTACHMENT, GL_RENDERBUFFER, target.depth);
    return target;
}

static void direct_state_access(void)
{
    struct target samples = named_target(4), resolved = named_target(0);
    PROC(glClearNamedFramebufferfv)(samples.framebuffer, GL_COLOR, 0, (GLfloat[]){0, 0, 1, 1});
    PROC(glClearNamedFramebufferfv)(samples.framebuffer, GL_DEPTH, 0, (GLfloat[]){1});
    target_bind(samples);
    draw();
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    PROC(glInvalidateNamedFramebufferData)(samples.framebuffer, ENUMS(GL_DEPTH_ATTACHMENT));
    PROC(glBlitNamedFramebuffer)
    (samples.framebuffer, resolved.framebuffer, 0, 0, W, H, 0, 0, W, H, COLOR, GL_NEAREST);
    PROC(glGenerateTextureMipmap)(resolved.color);

    GLubyte pixels[PIXELS / 4 * 4];
    PROC(glGetTextureImage)(resolved.color, 1, GL_RGBA, GL_UNSIGNED_BYTE, sizeof pixels, pixels);
}
SCENE(direct_state_access, .gl.profile = CORE,
      PASSES({.draws = 1,
              .store = PIXELS * 4 * 4,
              .msaa_writeback = PIXELS * 4 * 4,
              .loads = "cleared, cleared",
              .stores = "written, invalidated",
              .ended_by = "blit"},
             {TRANSFER("resolve"), .load = PIXELS * 4 * 4, .store = PIXELS * 4},
             {TRANSFER("mipmap"), .load = PIXELS * 4, .store = PIXELS / 4 * 4},
             {TRANSFER("readback"), .load = PIXELS / 4 * 4, .store = PIXELS / 4 * 4}));

static void named_changes(void)
{
    static const GLubyte pixel[4];
    struct target target = named_target(0);
    target_bind(target);
    draw();
    PROC(glTextureSubImage2D)(target.color, 0, 0, 0, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, pixel);
    draw();
    PROC(glTextureBarrier)();
    PROC(glInvalidateTexImage)(target.color, 0);
    draw();
    glFinish();
    PROC(glNamedFramebufferDrawBuffer)(target.framebuffer, GL_NONE);
    glClear(COLOR | DEPTH);
}
SCENE(named_changes, ZINK_ALSO(LOADS_UNUSED(2 * PIXELS * 2), LOADS_UNDEFINED(PIXELS * 4)),
      .gl.profile = CORE,
      PASSES({FRESH, .ended_by = "upload"}, {RELOADED, .ended_by = "barrier"},
             {FRESH, .loads = "invalidated, unused"},
             {.store = PIXELS * 2, .stores = "unused, written"}));

static void desktop_draws(void)
{
    static const GLuint commands[2][4] = {{3, 1, 0, 0}, {3, 1, 0, 0}};
    PROC(glMultiDrawArrays)(GL_TRIANGLES, (GLint[]){0, 0}, (GLsizei[]){3, 3}, 2);
    PROC(glDrawArraysInstancedBaseInstance)(GL_TRIANGLES, 0, 3, 5, 1);
    glFinish();
    buffer_create(GL_DRAW_INDIRECT_BUFFER, sizeof commands, commands);
    glClear(COLOR);
    PROC(glMultiDrawArraysIndirect)(GL_TRIANGLES, NULL, 2, 0);
}
SCENE(desktop_draws, .gl.profile = CORE,
      PASSES({.draws = 2 + 1, .vertices = 2 * 3 + 5 * 3, .store = PIXELS * 4},
             {.draws = 2, .vertices = UNKNOWN, .store = PIXELS * 4}));

/* Query results go to this buffer while it is bound, and the shim's must not. */
static void query_buffer(void)
{
    GLuint64 contents[4] = {0};
    buffer_create(GL_QUERY_BUFFER, sizeof contents, contents);
    FILLED_TARGET(.color = GL_RGBA8);
    draw();
    glFinish();
    PROC(glGetBufferSubData)(GL_QUERY_BUFFER, 0, sizeof contents, contents);
    require(!contents[0] && !contents[1] && !contents[2] && !contents[3]);
    OBSERVE(GL_QUERY_BUFFER_BINDING);
    glBindBuffer(GL_QUERY_BUFFER, 0);
}
SCENE(query_buffer, .gl.profile = CORE, PASSES(FILLING(4), {RELOADED}));

/* Old apps make up their own names, and need no program. */
static void names_never_generated(void)
{
    glUseProgram(0);
    glBindTexture(GL_TEXTURE_2D, 7000000);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, W, H, 0, GL_BGRA, GL_UNSIGNED_BYTE, NULL);
    PROC(glBindFramebufferEXT)(GL_FRAMEBUFFER, 5);
    PROC(glFramebufferTexture2DEXT)
    (GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, 7000000, 0);
    draw();
    for (GLuint query = 1; query <= 3; query++) {
        GLuint samples;
        glBeginQuery(GL_SAMPLES_PASSED, query);
        draw();
        glEndQuery(GL_SAMPLES_PASSED);
        glFinish();
        glGetQueryObjectuiv(query, GL_QUERY_RESULT, &samples);
        require(samples == PIXELS);
    }
}

static void check_three_passes(const struct outcome *outcome)
{
    assert_length(outcome->stream, "passes", 3);
    assert_integer(pass_at(outcome->stream, 0), "draws", 2);
    assert_integer(pass_at(outcome->stream, 2), "load_bytes", PIXELS * 4);
}
SCENE(names_never_generated, ZINK_ALSO(SPLITS_AT_QUERY(PIXELS * 4)), .gl.profile = COMPATIBILITY,
      .check = check_three_passes);

static void check_has_note(const struct outcome *outcome)
{
    require(length_of(outcome->stream, "notes") > 0);
}

#define NOT_MODELLED                                                              \
    .gl.profile = COMPATIBILITY, .drivers = ONLY_LLVMPIPE, .is_incomplete = true, \
    .check = check_has_note

static void immediate_mode(void)
{
    clear_and_draw();
    PROC(glBegin)(GL_TRIANGLES);
    for (int corner = 0; corner < 3; corner++)
        PROC(glVertex2i)(corner & 1, corner >> 1);
    PROC(glEnd)();
}
SCENE(immediate_mode, NOT_MODELLED);

static void quads_in_a_core_profile(void)
{
    clear_and_draw();
    glDrawArrays(GL_QUADS, 0, 4);
    require(glGetError() == GL_INVALID_ENUM);
}
SCENE(quads_in_a_core_profile, .gl.profile = CORE, .drivers = ONLY_LLVMPIPE, .is_incomplete = true,
      .check = check_has_note);

/* Labels and timestamps of ours must not be compiled into the list. */
static void display_list(void)
{
    PROC(glNewList)(1, GL_COMPILE);
    clear_and_draw();
    PROC(glEndList)();
    PROC(glCallList)(1);
    PROC(glCallList)(1);
}
SCENE(display_list, NOT_MODELLED);

static void drawn_pixels(void)
{
    PROC(glDrawPixels)(1, 1, GL_RGBA, GL_UNSIGNED_BYTE, (GLubyte[4]){1, 2, 3, 4});
}
SCENE(drawn_pixels, NOT_MODELLED);

/* A timestamp that went into a list would never run, and asking for its result is an error. */
static void pass_edges_in_a_list(void)
{
    struct target first = plain_target(), second = plain_target();
    glEnable(GL_DEBUG_OUTPUT);
    glDebugMessageControl(GL_DONT_CARE, GL_DEBUG_TYPE_PUSH_GROUP, GL_DONT_CARE, 0, NULL, GL_TRUE);
    PROC(glNewList)(1, GL_COMPILE);
    target_bind(first);
    glClear(COLOR);
    target_bind(second);
    glClear(COLOR);
    glFinish();
    PROC(glEndList)();
    glFinish();
}
SCENE(pass_edges_in_a_list, NOT_MODELLED);

static void pixel_local_storage(void)
{
    REJECTED(GL_INVALID_ENUM, glEnable(GL_SHADER_PIXEL_LOCAL_STORAGE_EXT)); /* Mesa lacks it */
}
SCENE(pixel_local_storage, NOT_MODELLED);

/* In GLES, the type would make it a texture of floats. */
static void unsized_format_with_float_data(void)
{
    GLuint texture;
    GLint bits;
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, W, H, 0, GL_RGBA, GL_FLOAT, NULL);
    glGetTexLevelParameteriv(GL_TEXTURE_2D, 0, GL_TEXTURE_RED_SIZE, &bits);
    require(bits == 8);
    framebuffer_create();
    attach_texture(GL_COLOR_ATTACHMENT0, texture, 0);
    clear_and_draw();
}
SCENE(unsized_format_with_float_data, .gl.profile = CORE, PASSES({FRESH}));
