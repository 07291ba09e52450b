/* Formats, sizes, and the attachments that a draw uses. */
#include "tests/gles/harness/scene.h"

static void color_formats(void)
{
    static const GLenum formats[] = {GL_R8,       GL_RGB565,         GL_RGB8,    GL_SRGB8_ALPHA8,
                                     GL_RGB10_A2, GL_R11F_G11F_B10F, GL_RGBA16F, GL_RGBA32F};
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        TARGET(.color = formats[i]);
        glClear(COLOR);
    }
}
SCENE(color_formats, ZINK_ALSO(DRAWS_A_TRANSFER(0) /* to read RGB8 back */),
      PASSES({.store = PIXELS * 1}, {.store = PIXELS * 2}, {.store = PIXELS * 3},
             {.store = PIXELS * 4}, {.store = PIXELS * 4}, {.store = PIXELS * 4},
             {.store = PIXELS * 8}, {.store = PIXELS * 16}));

static void depth_formats(void)
{
    static const GLenum formats[] = {D16,   GL_DEPTH_COMPONENT24, GL_DEPTH_COMPONENT32F,
                                     D24S8, GL_DEPTH32F_STENCIL8, GL_STENCIL_INDEX8};
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        TARGET(.depth = formats[i]);
        glClear(EVERYTHING);
    }
}
SCENE(depth_formats, PASSES({.store = PIXELS * (4 + 2)}, {.store = PIXELS * (4 + 4)},
                            {.store = PIXELS * (4 + 4)}, {.store = PIXELS * (4 + 4)},
                            {.store = PIXELS * (4 + 4 + 1)}, {.store = PIXELS * (4 + 1)}));

static void attach_unsized(GLenum attachment, GLenum format, GLenum type)
{
    GLuint texture;
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexImage2D(GL_TEXTURE_2D, 0, (GLint)format, W, H, 0, format, type, NULL);
    attach_texture(attachment, texture, 0);
}

static void gles_2(void)
{
    framebuffer_create();
    attach_unsized(GL_COLOR_ATTACHMENT0, GL_RGB, GL_UNSIGNED_SHORT_5_6_5);
    attach_unsized(GL_DEPTH_ATTACHMENT, GL_DEPTH_COMPONENT, GL_UNSIGNED_SHORT);
    clear_and_draw();
    attach_unsized(GL_COLOR_ATTACHMENT0, GL_RGBA, GL_UNSIGNED_BYTE);
    clear_and_draw();
    PROC(glDiscardFramebufferEXT)(GL_FRAMEBUFFER, ENUMS(GL_DEPTH_ATTACHMENT));
}
SCENE(gles_2, .environment = STRINGS("MESA_GLES_VERSION_OVERRIDE=2.0"),
      PASSES({.draws = 1, .store = PIXELS * (2 + 2), .ended_by = "framebuffer"}, {FRESH}));

/* GLES 2.0 has no base level, so level 1 is still made from level 0. */
static void base_level_in_gles_2(void)
{
    GLuint texture;
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, 2, 2, 0, GL_RGBA, GL_UNSIGNED_BYTE, (GLuint[4]){0});
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_BASE_LEVEL, 1);
    require(glGetError() == GL_INVALID_ENUM);
    glGenerateMipmap(GL_TEXTURE_2D);
}
SCENE(base_level_in_gles_2, .environment = STRINGS("MESA_GLES_VERSION_OVERRIDE=2.0"),
      .drivers = ONLY_LLVMPIPE, PASSES({TRANSFER("mipmap"), .load = 2 * 2 * 4, .store = 4}));

static void fresh_and_uploaded(void)
{
    static const GLubyte pixels[PIXELS * 4];
    plain_target();
    draw();
    glBindTexture(GL_TEXTURE_2D, plain_target().color);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, W, H, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
    draw();
}
SCENE(fresh_and_uploaded, .environment = STRINGS("MESA_GLES_VERSION_OVERRIDE=3.0"),
      PASSES({FRESH, .loads = "undefined"}, {RELOADED, .loads = "not_cleared"}));

static void depth_use(void)
{
    FILLED_TARGET(.depth = D16);
    draw();
    glFinish();
    glEnable(GL_DEPTH_TEST);
    glDepthMask(GL_FALSE);
    draw();
    glFinish();
    draw();
    glDepthMask(GL_TRUE);
    draw();
}
SCENE(depth_use, ZINK_ALSO(LOADS_UNUSED(PIXELS * 2)),
      PASSES(FILLING(4 + 2), {RELOADED, .stores = "written, unused"},
             {FRESH, .load = PIXELS * (4 + 2), .stores = "written, only_tested"},
             {.draws = 2, .load = PIXELS * (4 + 2), .store = PIXELS * (4 + 2)}));

static void stencil_use(void)
{
    FILLED_TARGET(.depth = D24S8);
    glEnable(GL_STENCIL_TEST);
    glStencilFunc(GL_EQUAL, 0, 0xff);
    draw();
    glFinish();
    glStencilOp(GL_KEEP, GL_KEEP, GL_INCR);
    draw();
}
SCENE(stencil_use,
      PASSES(FILLING(4 + 4),
             {FRESH, .load = PIXELS * (4 + 4), .stores = "written, unused/only_tested"},
             {.draws = 1,
              .load = PIXELS * (4 + 4),
              .store = PIXELS * (4 + 4),
              .loads = "not_cleared, packed/not_cleared"}));

static void depth_only(void)
{
    framebuffer_create();
    attach_texture(GL_DEPTH_ATTACHMENT, texture_sized(D16, 128, 128, 1), 0);
    glEnable(GL_DEPTH_TEST);
    clear_and_draw();
    FILLED_TARGET(.depth = D16);
    glColorMask(GL_FALSE, GL_FALSE, GL_FALSE, GL_FALSE);
    draw();
}
SCENE(
    depth_only, ZINK_ALSO(LOADS_UNUSED(PIXELS * 4)),
    PASSES({.role = "shadow", .draws = 1, .store = 128 * 128 * 2}, FILLING(4 + 2),
           {.draws = 1, .load = PIXELS * 2, .store = PIXELS * 2, .loads = "unused, not_cleared"}));

static void draw_buffers(void)
{
    TARGET(.depth = D16);
    attach_texture(GL_COLOR_ATTACHMENT1, texture_create(GL_RGBA16F), 0);
    attach_texture(GL_COLOR_ATTACHMENT2, texture_create(GL_R8), 0);
    glDrawBuffers(ENUMS(GL_COLOR_ATTACHMENT0, GL_COLOR_ATTACHMENT1, GL_COLOR_ATTACHMENT2));
    clear_and_draw();
    glFinish();
    glDrawBuffers(ENUMS(GL_COLOR_ATTACHMENT0, GL_NONE, GL_COLOR_ATTACHMENT2));
    clear_and_draw();
}
SCENE(draw_buffers, PASSES({.role = "G-buffer", .draws = 1, .store = PIXELS * (4 + 8 + 1 + 2)},
                           {.draws = 1,
                            .store = PIXELS * (4 + 1 + 2),
                            .stores = "written, unused, written, written"}));

static void levels_and_sizes(void)
{
    GLuint texture = texture_sized(GL_RGBA8, 640, 360, 4);
    framebuffer_create();
    attach_texture(GL_COLOR_ATTACHMENT0, texture, 0);
    clear_and_draw();
    attach_texture(GL_COLOR_ATTACHMENT0, texture, 3);
    draw();
    attach_texture(GL_DEPTH_ATTACHMENT, texture_create(D16), 0);
    clear_and_draw();
}
SCENE(levels_and_sizes, ZINK_ALSO(LOADS_UNDEFINED(80 * 45 * 4)),
      PASSES({.draws = 1, .store = 640 * 360 * 4},
             {.draws = 1, .store = 80 * 45 * 4, .loads = "undefined"},
             /* the smaller of 80 x 45 and W x H, each way */
             {.draws = 1, .store = W * 45 * (4 + 2)}));

static void draw_to_layer(GLuint texture, int layer)
{
    glFramebufferTextureLayer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, texture, 0, layer);
    draw();
}

static void layers(void)
{
    GLuint texture = texture_layered(GL_TEXTURE_2D_ARRAY, 3);
    framebuffer_create();
    draw_to_layer(texture, 0);
    draw_to_layer(texture, 2);
    draw_to_layer(texture, 0);
    glFramebufferTexture(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, texture, 0);
    clear_and_draw();
}
SCENE(layers, ZINK_ALSO(LOADS_UNDEFINED(PIXELS * 4)),
      PASSES({FRESH}, {FRESH}, {RELOADED}, {.draws = 1, .store = PIXELS * 3 * 4}));

static void cube_faces(void)
{
    GLuint cube;
    glGenTextures(1, &cube);
    glBindTexture(GL_TEXTURE_CUBE_MAP, cube);
    glTexStorage2D(GL_TEXTURE_CUBE_MAP, 1, GL_RGBA8, 32, 32);
    framebuffer_create();
    for (GLenum face = 0; face < 2; face++) {
        glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0,
                               GL_TEXTURE_CUBE_MAP_POSITIVE_X + face, cube, 0);
        draw();
    }
    glFramebufferTexture(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, cube, 0);
    glClear(COLOR);
}
SCENE(cube_faces, ZINK_ALSO(LOADS_UNDEFINED(32 * 32 * 4)),
      PASSES({.draws = 1, .store = 32 * 32 * 4}, {.draws = 1, .store = 32 * 32 * 4},
             {.store = 32 * 32 * 6 * 4}));

static void no_attachments(void)
{
    framebuffer_create();
    glFramebufferParameteri(GL_FRAMEBUFFER, GL_FRAMEBUFFER_DEFAULT_WIDTH, W);
    glFramebufferParameteri(GL_FRAMEBUFFER, GL_FRAMEBUFFER_DEFAULT_HEIGHT, H);
    draw();
}
SCENE(no_attachments, .environment = STRINGS("MESA_GLES_VERSION_OVERRIDE=3.1"),
      PASSES({.role = "render", .draws = 1}));

/* A deleted texture lives on in a framebuffer that is not bound, while its name is free again. */
static void reused_name(void)
{
    struct target old = FILLED_TARGET(.color = GL_RGBA8);
    framebuffer_create();
    glDeleteTextures(1, &old.color);
    glBindTexture(GL_TEXTURE_2D, old.color);
    glTexStorage2D(GL_TEXTURE_2D, 1, GL_R8, W, H);
    attach_texture(GL_COLOR_ATTACHMENT0, old.color, 0);
    draw();
    target_bind(old);
    draw();
    glDeleteFramebuffers(1, &old.framebuffer);
    clear_and_draw();
}
SCENE(reused_name,
      PASSES(FILLING(4), {.draws = 1, .store = PIXELS * 1}, {RELOADED}, {FRESH, .role = "final"}));

static void texture_view(void)
{
    struct target target = FILLED_TARGET(.color = GL_RGBA8);
    GLuint view;
    glGenTextures(1, &view);
    PROC(glTextureViewOES)(view, GL_TEXTURE_2D, target.color, GL_SRGB8_ALPHA8, 0, 1, 0, 1);
    attach_texture(GL_COLOR_ATTACHMENT0, view, 0);
    draw();
}
SCENE(texture_view, PASSES(FILLING(4), {RELOADED}));

static void multiview(void)
{
    GLuint texture = texture_layered(GL_TEXTURE_2D_ARRAY, 4);
    PFNGLFRAMEBUFFERTEXTUREMULTIVIEWOVRPROC attach = PROC(glFramebufferTextureMultiviewOVR);
    framebuffer_create();
    attach(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, texture, 0, 1, 2);
    REJECTED(GL_INVALID_VALUE, attach(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, texture, 0, 0, 0));
    clear_and_draw();
    glFinish();
    draw();
}

static void check_no_timers(const struct outcome *outcome)
{
    assert_string_equal(driver_calls(outcome, "timer").chars, "");
}
SCENE(multiview, .fake = "multiview", .check = check_no_timers,
      PASSES({.draws = 1, .store = PIXELS * 2 * 4, .untimed = true},
             {.draws = 1, .load = PIXELS * 2 * 4, .store = PIXELS * 2 * 4, .untimed = true}));
