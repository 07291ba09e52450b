/* Every kind of draw counts, and a call that the driver rejects earns no credit. */
#include "tests/gles/harness/scene.h"

static void bind_indices(void)
{
    static const GLushort indices[] = {0, 1, 2, 0, 1, 2};
    buffer_create(GL_ELEMENT_ARRAY_BUFFER, sizeof indices, indices);
}

static void direct_draws(void)
{
    bind_indices();
    glDrawElements(GL_TRIANGLES, 6, GL_UNSIGNED_SHORT, NULL);
    glDrawRangeElements(GL_TRIANGLES, 0, 2, 6, GL_UNSIGNED_SHORT, NULL);
    glDrawElementsBaseVertex(GL_TRIANGLES, 6, GL_UNSIGNED_SHORT, NULL, 0);
    PROC(glDrawRangeElementsBaseVertexOES)(GL_TRIANGLES, 0, 2, 6, GL_UNSIGNED_SHORT, NULL, 0);
    glFinish();
    glDrawArraysInstanced(GL_TRIANGLES, 0, 3, 2);
    PROC(glDrawArraysInstancedEXT)(GL_TRIANGLES, 0, 3, 3);
    PROC(glDrawArraysInstancedBaseInstanceEXT)(GL_TRIANGLES, 0, 3, 4, 1);
    glDrawElementsInstanced(GL_TRIANGLES, 6, GL_UNSIGNED_SHORT, NULL, 5);
    glDrawElementsInstancedBaseVertex(GL_TRIANGLES, 6, GL_UNSIGNED_SHORT, NULL, 6, 0);
    glFinish();
    PROC(glMultiDrawArraysEXT)(GL_TRIANGLES, (GLint[]){0, 0, 0}, (GLsizei[]){3, 3, 3}, 3);
    PROC(glMultiDrawElementsEXT)
    (GL_TRIANGLES, (GLsizei[]){6, 3}, GL_UNSIGNED_SHORT, (const void *[]){NULL, NULL}, 2);
}
SCENE(direct_draws,
      PASSES({.draws = 4, .vertices = 4 * 6, .store = PIXELS * 4},
             {.draws = 5,
              .vertices = 3 * (2 + 3 + 4) + 6 * (5 + 6),
              .load = PIXELS * 4,
              .store = PIXELS * 4},
             {.draws = 3 + 2, .vertices = 3 * 3 + 6 + 3, .load = PIXELS * 4, .store = PIXELS * 4}));

static void indirect_draws(void)
{
    drawing_prepare(scene_gl->program, true);
    bind_indices();
    buffer_create(GL_DRAW_INDIRECT_BUFFER, 5 * sizeof(GLuint), (GLuint[]){3, 1, 0, 0, 0});
    glDrawArraysIndirect(GL_TRIANGLES, NULL);
    glDrawElementsIndirect(GL_TRIANGLES, GL_UNSIGNED_SHORT, NULL);
}
SCENE(indirect_draws, PASSES({.draws = 2, .vertices = UNKNOWN, .store = PIXELS * 4}));

static void context_without_errors(void)
{
    TARGET(.depth = D16);
    clear_and_draw();
    INVALIDATE(GL_DEPTH_ATTACHMENT);
}
SCENE(context_without_errors, .gl.no_error = true, PASSES({FRESH}));

static void rejected_draws(void)
{
    bind_indices();
    clear_and_draw();
    REJECTED(GL_INVALID_ENUM, glDrawArrays(GL_RGBA, 0, 3));
    REJECTED(GL_INVALID_VALUE, glDrawArrays(GL_TRIANGLES, 0, -3));
    REJECTED(GL_INVALID_ENUM, glDrawElements(GL_TRIANGLES, 3, GL_FLOAT, NULL));
    REJECTED(GL_INVALID_VALUE, glDrawArraysInstanced(GL_TRIANGLES, 0, 3, -1));
    REJECTED(GL_INVALID_OPERATION, glDispatchCompute(1, 1, 1));

    framebuffer_create();
    attach_texture(GL_COLOR_ATTACHMENT0, texture_create(GL_RGB9_E5), 0);
    REJECTED(GL_INVALID_FRAMEBUFFER_OPERATION, draw());
    REJECTED(GL_INVALID_FRAMEBUFFER_OPERATION, glClear(COLOR));
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    draw();
}
SCENE(rejected_draws, ZINK_ALSO(SPLITS_AT_REBIND(PIXELS * 4)),
      PASSES({.draws = 2, .store = PIXELS * 4}));

static void rejected_clears(void)
{
    FILLED_TARGET(.color = GL_RGBA8);
    REJECTED(GL_INVALID_VALUE, glClear(COLOR | 1));
    REJECTED(GL_INVALID_VALUE, glClearBufferfv(GL_COLOR, -1, (GLfloat[4]){0}));
    REJECTED(GL_INVALID_ENUM, glClearBufferfi(GL_COLOR, 0, 1, 0));
    glEnable(GL_SCISSOR_TEST);
    glScissor(0, 0, 1, 1);
    REJECTED(GL_INVALID_VALUE, glScissor(0, 0, W, -1));
    clear_and_draw();
}
SCENE(rejected_clears, PASSES(FILLING(4), {RELOADED, .loads = "clear_scissored"}));

/* The surface and framebuffer objects have different names for their attachments. */
static void rejected_invalidates(void)
{
    PFNGLDISCARDFRAMEBUFFEREXTPROC discard = PROC(glDiscardFramebufferEXT);
    clear_and_draw();
    REJECTED(GL_INVALID_ENUM,
             discard(GL_FRAMEBUFFER, ENUMS(GL_DEPTH_ATTACHMENT, GL_STENCIL_ATTACHMENT)));
    REJECTED(GL_INVALID_ENUM, INVALIDATE(GL_DEPTH_STENCIL_ATTACHMENT));
    TARGET(.depth = D16);
    clear_and_draw();
    REJECTED(GL_INVALID_ENUM, discard(GL_FRAMEBUFFER, ENUMS(GL_DEPTH_EXT)));
    REJECTED(GL_INVALID_ENUM, INVALIDATE(GL_DEPTH_ATTACHMENT, GL_COLOR));
    REJECTED(GL_INVALID_ENUM, glInvalidateFramebuffer(GL_TEXTURE_2D, ENUMS(GL_DEPTH_ATTACHMENT)));
    REJECTED(GL_INVALID_VALUE, glInvalidateFramebuffer(GL_FRAMEBUFFER, -1, NULL));
}
SCENE(rejected_invalidates, .gl.depth_stencil = true,
      PASSES({.draws = 1, .store = PIXELS * (4 + 4)}, {.draws = 1, .store = PIXELS * (4 + 2)}));

static void rejected_changes(void)
{
    struct target target = TARGET(.depth = D16);
    clear_and_draw();
    glBindTexture(GL_TEXTURE_2D, target.color);
    REJECTED(GL_INVALID_OPERATION, glTexStorage2D(GL_TEXTURE_2D, 1, GL_R8, 8, 8));
    REJECTED(GL_INVALID_OPERATION,
             glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, 8, 8, 0, GL_RGBA, GL_UNSIGNED_BYTE, NULL));
    REJECTED(GL_INVALID_VALUE, glRenderbufferStorage(GL_RENDERBUFFER, D24S8, 1 << 30, 8));
    REJECTED(GL_INVALID_OPERATION, attach_texture(GL_COLOR_ATTACHMENT0, 999, 0));
    REJECTED(GL_INVALID_VALUE, attach_texture(GL_COLOR_ATTACHMENT0, target.color, -1));
    REJECTED(GL_INVALID_ENUM, glBindFramebuffer(GL_RENDERBUFFER, 0));
    REJECTED(GL_INVALID_OPERATION, glDrawBuffers(ENUMS(GL_COLOR_ATTACHMENT1)));
    REJECTED(GL_INVALID_VALUE, glUseProgram(999));
    draw();
}

static void check_program_stayed(const struct outcome *outcome)
{
    EXPECT_SHADERS(outcome, 0, {"vert", plain_vertex_source, 2},
                   {"frag", plain_fragment_source, 2});
}
SCENE(rejected_changes, ZINK_ALSO(SPLITS_AT_REBIND(PIXELS *(4 + 2))), .check = check_program_stayed,
      PASSES({.draws = 2, .store = PIXELS * (4 + 2)}));

static void rejected_splits(void)
{
    struct target samples = TARGET(.samples = 4), target = plain_target();
    clear_and_draw();
    REJECTED(GL_INVALID_OPERATION, blit(target.framebuffer, samples.framebuffer, COLOR));
    target_bind(target);
    REJECTED(GL_INVALID_VALUE, glReadPixels(0, 0, -1, 1, GL_RGBA, GL_UNSIGNED_BYTE, NULL));
    REJECTED(GL_INVALID_OPERATION, glCopyTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, 0, 0, W, H));
    REJECTED(GL_INVALID_ENUM, glGenerateMipmap(GL_RENDERBUFFER));
    REJECTED(GL_INVALID_ENUM, (void)glFenceSync(GL_NONE, 0));
    REJECTED(GL_INVALID_OPERATION, PROC(glQueryCounterEXT)(0, GL_TIMESTAMP_EXT));
    require(!eglSwapBuffers(scene_gl->display, EGL_NO_SURFACE));
    require(!eglMakeCurrent(scene_gl->display, scene_gl->surface, scene_gl->surface, NULL));
    draw();
}

static void check_one_frame(const struct outcome *outcome)
{
    assert_integer(outcome->stream, "frames", 1);
}
SCENE(rejected_splits, ZINK_ALSO(SPLITS_AT_REBIND(PIXELS * 4)), .check = check_one_frame,
      PASSES({.draws = 2, .store = PIXELS * 4}));
