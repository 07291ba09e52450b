/* Samples in memory against samples on chip. */
#include "tests/gles/harness/scene.h"

#define WRITES_SAMPLES(bytes) .store = PIXELS * 4 * (bytes), .msaa_writeback = PIXELS * 4 * (bytes)
#define RESOLVE                                                          \
    {                                                                    \
        TRANSFER("resolve"), .load = PIXELS * 4 * 4, .store = PIXELS * 4 \
    }

static void resolve_by_blit(void)
{
    struct target resolved = plain_target(), samples = TARGET(.depth = D24S8, .samples = 4);
    clear_and_draw();
    blit(samples.framebuffer, resolved.framebuffer, COLOR);
    /* Neither can undo the store. */
    glInvalidateFramebuffer(GL_READ_FRAMEBUFFER, ENUMS(GL_COLOR_ATTACHMENT0));
    glInvalidateFramebuffer(GL_DRAW_FRAMEBUFFER, ENUMS(GL_COLOR_ATTACHMENT0));
}
SCENE(resolve_by_blit, PASSES({.draws = 1, WRITES_SAMPLES(4 + 4), .ended_by = "blit"}, RESOLVE));

static void samples_reloaded(void)
{
    struct target samples = FILLED_TARGET(.samples = 4);
    draw();
    blit(samples.framebuffer, 0, COLOR);
    draw();
}
SCENE(samples_reloaded, ZINK_ALSO(DRAWS_A_TRANSFER(0)),
      PASSES({.draws = 1, WRITES_SAMPLES(4)},
             {.draws = 1, .load = PIXELS * 4 * 4, WRITES_SAMPLES(4)}, RESOLVE, {RELOADED}));

static void depth_resolved_too(void)
{
    struct target resolved = TARGET(.depth = D24S8), samples = TARGET(.depth = D24S8, .samples = 4);
    clear_and_draw();
    blit(samples.framebuffer, resolved.framebuffer, EVERYTHING);
}
SCENE(depth_resolved_too, ZINK_ALSO(DRAWS_A_TRANSFER(0)),
      PASSES({.draws = 1, WRITES_SAMPLES(4 + 4)},
             {TRANSFER("resolve"), .load = PIXELS * 4 * (4 + 4), .store = PIXELS * (4 + 4)}));

/* The driver may give more samples than were asked for. These drivers have only four. */
static void samples_rounded_up(void)
{
    TARGET(.samples = 2);
    clear_and_draw();

    GLuint texture;
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D_MULTISAMPLE, texture);
    glTexStorage2DMultisample(GL_TEXTURE_2D_MULTISAMPLE, 2, GL_RGBA16F, W, H, GL_TRUE);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D_MULTISAMPLE, texture,
                           0);
    clear_and_draw();
}
SCENE(samples_rounded_up, PASSES({.draws = 1, WRITES_SAMPLES(4)}, {.draws = 1, WRITES_SAMPLES(8)}));

static void attach_on_chip(GLenum attachment, GLenum format)
{
    GLuint texture = texture_create(format);
    PROC(glFramebufferTexture2DMultisampleEXT)
    (GL_FRAMEBUFFER, attachment, GL_TEXTURE_2D, texture, 0, 4);
}

static void samples_on_chip(void)
{
    framebuffer_create();
    attach_on_chip(GL_COLOR_ATTACHMENT0, GL_RGBA8);
    clear_and_draw();
    glFinish();
    draw();
}
SCENE(samples_on_chip, ZINK_ALSO(KEEPS_SAMPLES_IN_MEMORY(PIXELS *(4 - 1) * 4)),
      .drivers = ONLY_ZINK, PASSES({FRESH}, {RELOADED}));

static void depth_on_chip(void)
{
    framebuffer_create();
    attach_on_chip(GL_COLOR_ATTACHMENT0, GL_RGBA8);
    attach_on_chip(GL_DEPTH_ATTACHMENT, D16);
    glEnable(GL_DEPTH_TEST);
    clear_and_draw();
    glFinish();

    GLuint depth = renderbuffer_create(D16, 0);
    PROC(glRenderbufferStorageMultisampleEXT)(GL_RENDERBUFFER, 4, D16, W, H);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_RENDERBUFFER, depth);
    require_complete();
    clear_and_draw();
}
SCENE(depth_on_chip, .drivers = ONLY_ZINK,
      PASSES({FRESH, .stores = "written, on_chip"},
             {.draws = 1, .store = PIXELS * (4 + 2), .stores = "written, written"}));

/* For the swap, and again when the pixels are read back. */
#define RESOLVES_WINDOW DRAWS_A_TRANSFER(0), DRAWS_A_TRANSFER(0)

static void multisampled_window(void)
{
    clear_and_draw();
}
SCENE(multisampled_window, ZINK_ALSO(RESOLVES_WINDOW),
      .gl = {WINDOW, .depth_stencil = true, .samples = 4},
      PASSES({.draws = 1, .resolve = PIXELS * 4, .stores = "swapped, swapped/swapped"}));

static void multisampled_window_split(void)
{
    clear_and_draw();
    glFinish();
}
SCENE(multisampled_window_split, ZINK_ALSO(RESOLVES_WINDOW), .gl = {WINDOW, .samples = 4},
      PASSES({.draws = 1, WRITES_SAMPLES(4)},
             {TRANSFER("resolve"), .load = PIXELS * 4 * 4, .store = PIXELS * 4, .untimed = true}));
