/* Which clears spare a load. */
#include "tests/gles/harness/scene.h"

static void full_clear(void)
{
    FILLED_TARGET(.depth = D24S8);
    clear_and_draw();
    glFinish();
    glClearBufferfv(GL_COLOR, 0, (GLfloat[]){1, 0, 0, 1});
    glClearBufferfi(GL_DEPTH_STENCIL, 0, 1, 0);
    draw();
    glFinish();
    draw();
}
SCENE(full_clear, ZINK_ALSO(LOADS_UNUSED(PIXELS * 4)),
      PASSES(FILLING(4 + 4),
             {.draws = 1, .store = PIXELS * (4 + 4), .loads = "cleared, cleared/cleared"},
             {.draws = 1, .store = PIXELS * (4 + 4), .loads = "cleared, cleared/cleared"},
             {RELOADED, .loads = "not_cleared, unused/unused",
              .stores = "written, unused/unused"}));

static void clear_alone(void)
{
    plain_target();
    glClear(COLOR);
    glClear(COLOR);
}
SCENE(clear_alone, PASSES({.role = "clear", .store = PIXELS * 4, .loads = "cleared"}));

static void clear_with_scissor(int x, int y, int width, int height)
{
    glScissor(x, y, width, height);
    glEnable(GL_SCISSOR_TEST);
    glClear(COLOR);
    glDisable(GL_SCISSOR_TEST);
    draw();
    glFinish();
}

static void scissored_clear(void)
{
    FILLED_TARGET(.color = GL_RGBA8);
    clear_with_scissor(0, 0, W, H - 1);
    clear_with_scissor(0, 0, W, H);
    clear_with_scissor(-5, -5, W + 100, H + 100);
    clear_with_scissor(1, 0, W, H);
    clear_and_draw(); /* the box is still set, but the test is off */
}

static void check_scissor_in_words(const struct outcome *outcome)
{
    struct process table = process_run((struct command){
        .arguments = STRINGS(TILEMETER_TOOL, "report", outcome->directory, "--attachments")});
    assert_contains(table.out, "split by glFinish");
    assert_contains(table.out, "loaded: the clear was scissored");
    process_free(&table);
}
SCENE(scissored_clear, .check = check_scissor_in_words,
      PASSES(FILLING(4), {RELOADED, .loads = "clear_scissored"}, {FRESH, .loads = "cleared"},
             {FRESH, .loads = "cleared"}, {RELOADED, .loads = "clear_scissored"},
             {FRESH, .loads = "cleared"}));

static void clear_with_mask(GLboolean color, GLboolean alpha)
{
    glColorMask(color, color, color, alpha);
    glClear(COLOR);
    glColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
    draw();
    glFinish();
}

static void masked_color_clear(void)
{
    FILLED_TARGET(.color = GL_RGBA8);
    clear_with_mask(GL_TRUE, GL_FALSE);
    clear_with_mask(GL_FALSE, GL_FALSE);
    FILLED_TARGET(.color = GL_RGB565);
    clear_with_mask(GL_TRUE, GL_FALSE);
}
SCENE(masked_color_clear, ZINK_ALSO(DRAWS_A_CLEAR),
      PASSES(FILLING(4), {RELOADED, .loads = "clear_masked"}, {RELOADED}, FILLING(2),
             {.draws = 1, .store = PIXELS * 2, .loads = "cleared"}));

static void fully_masked_clear(void)
{
    FILLED_TARGET(.depth = D16);
    glColorMask(GL_FALSE, GL_FALSE, GL_FALSE, GL_FALSE);
    glDepthMask(GL_FALSE);
    glClear(COLOR | DEPTH);
}
SCENE(fully_masked_clear, PASSES(FILLING(4 + 2)));

static void masked_stencil_clear(void)
{
    FILLED_TARGET(.depth = D24S8);
    glStencilMask(0x0f);
    clear_and_draw();
    glFinish();
    glStencilMask(0xff);
    clear_and_draw();
}
SCENE(masked_stencil_clear, ZINK_ALSO(DRAWS_A_CLEAR),
      PASSES(FILLING(4 + 4),
             {.draws = 1,
              .load = PIXELS * 4,
              .store = PIXELS * (4 + 4),
              .loads = "cleared, cleared/clear_masked"},
             {.draws = 1, .store = PIXELS * (4 + 4), .loads = "cleared, cleared/cleared"}));

static void depth_clear_of_packed(void)
{
    FILLED_TARGET(.depth = D24S8);
    glClear(COLOR | DEPTH);
    draw();
}
SCENE(depth_clear_of_packed, PASSES(FILLING(4 + 4), {.draws = 1,
                                                     .load = PIXELS * 4,
                                                     .store = PIXELS * (4 + 4),
                                                     .loads = "cleared, cleared/packed"}));

static void late_clear(void)
{
    FILLED_TARGET(.color = GL_RGBA8);
    draw();
    clear_and_draw();
}
SCENE(late_clear,
      PASSES(FILLING(4),
             {.draws = 2, .load = PIXELS * 4, .store = PIXELS * 4, .loads = "clear_late"}));

static void clear_of_one_buffer(void)
{
    plain_target();
    attach_texture(GL_COLOR_ATTACHMENT1, texture_create(GL_RG8), 0);
    glDrawBuffers(ENUMS(GL_COLOR_ATTACHMENT0, GL_COLOR_ATTACHMENT1));
    clear_and_draw();
    glFinish();
    glClearBufferfv(GL_COLOR, 1, (GLfloat[]){0, 0, 0, 0});
    draw();
    glFinish();
    glColorMaski(1, GL_TRUE, GL_FALSE, GL_TRUE, GL_TRUE);
    clear_and_draw();
}
SCENE(clear_of_one_buffer, ZINK_ALSO(DRAWS_A_CLEAR),
      PASSES(FILLING(4 + 2),
             {.draws = 1,
              .load = PIXELS * 4,
              .store = PIXELS * (4 + 2),
              .loads = "not_cleared, cleared"},
             {.draws = 1,
              .load = PIXELS * 2,
              .store = PIXELS * (4 + 2),
              .loads = "cleared, clear_masked"}));

/* With rasterization off, GL ignores clears too. */
static void discarded_clear(void)
{
    FILLED_TARGET(.color = GL_RGBA8);
    glEnable(GL_RASTERIZER_DISCARD);
    glClear(COLOR);
    glDisable(GL_RASTERIZER_DISCARD);
    draw();
}
SCENE(discarded_clear, PASSES(FILLING(4), {RELOADED}));
