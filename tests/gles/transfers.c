/* Blits, copies and mipmaps. A source is loaded and a destination is stored. */
#include "tests/gles/harness/scene.h"

#define MOVES(bytes) .load = (bytes), .store = (bytes)

static void blits(void)
{
    struct target to = TARGET(.color = GL_RGB565), from = plain_target();
    clear_and_draw();
    blit(from.framebuffer, to.framebuffer, COLOR);
    /* Flipped and halved. */
    glBlitFramebuffer(0, H, W, 0, 0, 0, W / 2, H / 2, COLOR, GL_LINEAR);
    /* Half of each rectangle lies outside. */
    glBlitFramebuffer(W / 2, 0, W / 2 + W, H, W / 2, 0, W / 2 + W, H, COLOR, GL_NEAREST);
    draw();
}
SCENE(blits, ZINK_ALSO(DRAWS_A_TRANSFER(PIXELS * 2)),
      PASSES({FRESH, .ended_by = "blit"},
             {TRANSFER("blit"), .load = PIXELS * 4, .store = PIXELS * 2},
             {TRANSFER("blit"), .load = PIXELS * 4, .store = PIXELS / 4 * 2},
             {TRANSFER("blit"), .load = PIXELS / 2 * 4, .store = PIXELS / 2 * 2},
             {.draws = 1, MOVES(PIXELS * 2)}));

static void copies_from_framebuffer(void)
{
    plain_target();
    clear_and_draw();
    texture_create(GL_RGBA8);
    glCopyTexSubImage2D(GL_TEXTURE_2D, 0, 4, 4, 0, 0, 16, 8);

    GLuint copy;
    glGenTextures(1, &copy);
    glBindTexture(GL_TEXTURE_2D, copy);
    glCopyTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, 0, 0, W, H, 0);
    attach_texture(GL_COLOR_ATTACHMENT0, copy, 0);
    draw();
}
SCENE(copies_from_framebuffer,
      PASSES({FRESH, .ended_by = "copy"}, {TRANSFER("copy"), MOVES(16 * 8 * 4)},
             {TRANSFER("copy"), MOVES(PIXELS * 4)}, {RELOADED}));

static void copy_image(GLuint from, GLuint to)
{
    glCopyImageSubData(from, GL_TEXTURE_2D, 0, 0, 0, 0, to, GL_TEXTURE_2D, 0, 0, 0, 0, W, H, 1);
}

static void copies_between_images(void)
{
    GLuint first = texture_create(GL_RGBA8), second = texture_create(GL_RGBA8);
    struct target target = plain_target();
    clear_and_draw();
    copy_image(first, second);
    draw();
    copy_image(target.color, second);
}
SCENE(copies_between_images, PASSES({TRANSFER("copy"), MOVES(PIXELS * 4), .untimed = true},
                                    {.draws = 2, .store = PIXELS * 4, .ended_by = "copy"},
                                    {TRANSFER("copy"), MOVES(PIXELS * 4)}));

static void compressed_copy(void)
{
    copy_image(texture_create(GL_COMPRESSED_RGB_S3TC_DXT1_EXT),
               texture_create(GL_COMPRESSED_RGB_S3TC_DXT1_EXT));
}
SCENE(compressed_copy, PASSES({TRANSFER("copy"), MOVES(PIXELS / (4 * 4) * 8)}));

static void mipmaps(void)
{
    GLuint texture = texture_sized(GL_RGBA8, W, H, 3);
    framebuffer_create();
    attach_texture(GL_COLOR_ATTACHMENT0, texture, 0);
    clear_and_draw();
    glBindTexture(GL_TEXTURE_2D, texture);
    glGenerateMipmap(GL_TEXTURE_2D);
    attach_texture(GL_COLOR_ATTACHMENT0, texture, 2);
    draw();
}
SCENE(mipmaps, PASSES({FRESH, .ended_by = "mipmap"},
                      {TRANSFER("mipmap"), .load = (PIXELS + PIXELS / 4) * 4,
                       .store = (PIXELS / 4 + PIXELS / 16) * 4},
                      {.draws = 1, MOVES(PIXELS / 16 * 4)}));

static void mipmaps_that_add_levels(void)
{
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, 8, 2, 0, GL_RGBA, GL_UNSIGNED_BYTE, (GLuint[8 * 2]){0});
    glGenerateMipmap(GL_TEXTURE_2D);
}
SCENE(mipmaps_that_add_levels, PASSES({TRANSFER("mipmap"), .load = (8 * 2 + 4 * 1 + 2 * 1) * 4,
                                       .store = (4 * 1 + 2 * 1 + 1 * 1) * 4}));

static void upload_from_buffer(void)
{
    static const GLubyte pixels[PIXELS * 4];
    glBindTexture(GL_TEXTURE_2D, plain_target().color);
    buffer_create(GL_PIXEL_UNPACK_BUFFER, sizeof pixels, pixels);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, W, H, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
    draw();
}
SCENE(upload_from_buffer, ZINK_ALSO(DRAWS_A_TRANSFER(0)),
      PASSES({TRANSFER("upload"), MOVES(PIXELS * 4)}, {RELOADED}));

static void texture_clear(void)
{
    PROC(glClearTexImageEXT)(plain_target().color, 0, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
    draw();
}
SCENE(texture_clear, PASSES({TRANSFER("clear"), .store = PIXELS * 4}, {RELOADED}));

static void image_written_by_compute(void)
{
    glBindImageTexture(0, plain_target().color, 0, GL_FALSE, 0, GL_WRITE_ONLY, GL_RGBA8);
    glUseProgram(compute_program("#version 310 es\nlayout(local_size_x = 1) in;\n"
                                 "layout(rgba8) writeonly uniform highp image2D image;\n"
                                 "void main() { imageStore(image, ivec2(0), vec4(1)); }\n"));
    glDispatchCompute(1, 1, 1);
    glMemoryBarrier(GL_FRAMEBUFFER_BARRIER_BIT);
    glUseProgram(scene_gl->program);
    draw();
}
SCENE(image_written_by_compute, PASSES({COMPUTE(1)}, {RELOADED}));
