/* Which invalidates spare a load or a store. */
#include "tests/gles/harness/scene.h"

static void invalidate_before_drawing(void)
{
    FILLED_TARGET(.color = GL_RGBA8);
    INVALIDATE(GL_COLOR_ATTACHMENT0);
    draw();
    glFinish();
    PROC(glDiscardFramebufferEXT)(GL_FRAMEBUFFER, ENUMS(GL_COLOR_ATTACHMENT0));
    draw();
}
SCENE(invalidate_before_drawing,
      PASSES(FILLING(4), {FRESH, .loads = "invalidated"}, {FRESH, .loads = "invalidated"}));

static void invalidate_after_drawing(void)
{
    TARGET(.depth = D16);
    glEnable(GL_DEPTH_TEST);
    clear_and_draw();
    INVALIDATE(GL_DEPTH_ATTACHMENT);
    glFinish();
    glClear(COLOR);
    draw();
    PROC(glDiscardFramebufferEXT)(GL_FRAMEBUFFER, ENUMS(GL_DEPTH_ATTACHMENT));
}
SCENE(invalidate_after_drawing,
      PASSES({FRESH, .stores = "written, invalidated"},
             {FRESH, .loads = "cleared, invalidated", .stores = "written, invalidated"}));

static void write_after_invalidate(void)
{
    plain_target();
    clear_and_draw();
    INVALIDATE(GL_COLOR_ATTACHMENT0);
    draw();
}
SCENE(write_after_invalidate, PASSES({.draws = 2, .store = PIXELS * 4, .stores = "written"}));

static void invalidate_too_late(void)
{
    struct target first = TARGET(.depth = D16);
    clear_and_draw();
    plain_target();
    clear_and_draw();
    target_bind(first);
    INVALIDATE(GL_DEPTH_ATTACHMENT);
}
SCENE(invalidate_too_late, PASSES({.draws = 1, .store = PIXELS * (4 + 2)}, {FRESH}));

static void invalidate_after_unbind(void)
{
    struct target first = TARGET(.depth = D16);
    clear_and_draw();
    plain_target();
    glBindFramebuffer(GL_READ_FRAMEBUFFER, first.framebuffer);
    glInvalidateFramebuffer(GL_READ_FRAMEBUFFER, ENUMS(GL_DEPTH_ATTACHMENT));
    clear_and_draw();
}
SCENE(invalidate_after_unbind, PASSES({FRESH, .stores = "written, invalidated"}, {FRESH}));

static void draw_between_invalidates(int width)
{
    glInvalidateSubFramebuffer(GL_FRAMEBUFFER, ENUMS(GL_COLOR_ATTACHMENT0), 0, 0, width, H);
    draw();
    glInvalidateSubFramebuffer(GL_FRAMEBUFFER, ENUMS(GL_COLOR_ATTACHMENT0), 0, 0, width, H);
    glFinish();
}

static void invalidate_part(void)
{
    FILLED_TARGET(.color = GL_RGBA8);
    draw_between_invalidates(W - 1);
    draw_between_invalidates(W);
}
SCENE(invalidate_part, ZINK_ALSO(LOADS_UNDEFINED(PIXELS * 4)),
      PASSES(FILLING(4), {RELOADED, .loads = "invalidate_partial", .stores = "invalidate_partial"},
             {.draws = 1, .loads = "invalidated", .stores = "invalidated"}));

static void invalidate_one_aspect(void)
{
    TARGET(.depth = D24S8);
    clear_and_draw();
    INVALIDATE(GL_DEPTH_ATTACHMENT);
    glFinish();
    clear_and_draw();
    INVALIDATE(GL_DEPTH_STENCIL_ATTACHMENT);
    TARGET(.depth = GL_DEPTH32F_STENCIL8);
    clear_and_draw();
    INVALIDATE(GL_DEPTH_ATTACHMENT);
}
SCENE(invalidate_one_aspect,
      PASSES({.draws = 1, .store = PIXELS * (4 + 4), .stores = "written, invalidated/written"},
             {FRESH, .stores = "written, invalidated/invalidated"},
             {.draws = 1, .store = PIXELS * (4 + 1), .stores = "written, invalidated/written"}));

static void invalidate_surface(void)
{
    clear_and_draw();
    INVALIDATE(GL_DEPTH, GL_STENCIL);
    glFinish();
    INVALIDATE(GL_COLOR);
    draw();
}
SCENE(invalidate_surface, ZINK_ALSO(LOADS_UNDEFINED(PIXELS * 4)), .gl.depth_stencil = true,
      PASSES({FRESH, .stores = "written, invalidated/invalidated"},
             {FRESH, .loads = "invalidated, unused/unused"}));
