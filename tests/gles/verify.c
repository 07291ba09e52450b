/* What `tilemeter try --verify` concludes. A scene's twin is the app as the trial finds it. */
#include "tests/gles/harness/steps.h"
#include "tests/support/files.h"

#include <png.h>
#include <stdlib.h>
#include <unistd.h>

#include <GL/gl.h>

static json_t *expect_verdict(const char *mode, const char *verdict, int status)
{
    struct process process = scene_try(mode, STRINGS("--verify", "--json"));
    assert_status(&process, status);
    json_t *trial = json_loads(process.out, 0, NULL);
    json_t *verification = json_incref(member(trial, "verification"));
    assert_string(verification, "verdict", verdict);
    json_decref(trial);
    process_free(&process);
    return verification;
}

static void expect_words(const char *mode, int status, const char *words)
{
    struct process process = scene_try(mode, STRINGS("--verify"));
    assert_status(&process, status);
    assert_contains(process.out, words);
    process_free(&process);
}

/* It swaps with another framebuffer, no read buffer and its own way of packing pixels. */
static void identical_frames(void)
{
    struct target target = TARGET(.depth = D16);
    buffer_create(GL_PIXEL_PACK_BUFFER, 4, NULL);
    glPixelStorei(GL_PACK_ROW_LENGTH, 1000);
    glPixelStorei(GL_PACK_SKIP_ROWS, 1000);
    for (int frame = 0; frame < FRAMES; frame++) {
        draw_afresh("scene", target);
        step("window");
        glBindFramebuffer(GL_FRAMEBUFFER, 0);
        glReadBuffer(GL_NONE);
        draw_sampling(target.color);
        target_bind(target);
        end_frame();
        GLint state;
        glGetIntegerv(GL_READ_FRAMEBUFFER_BINDING, &state);
        require(state == (GLint)target.framebuffer);
        glGetIntegerv(GL_PACK_SKIP_ROWS, &state);
        require(state == 1000);
        glGetIntegerv(GL_PIXEL_PACK_BUFFER_BINDING, &state);
        require(state != 0);
        glBindFramebuffer(GL_FRAMEBUFFER, 0);
        glGetIntegerv(GL_READ_BUFFER, &state);
        require(state == GL_NONE);
    }
    glReadBuffer(GL_BACK);
    glBindBuffer(GL_PIXEL_PACK_BUFFER, 0);
    glPixelStorei(GL_PACK_ROW_LENGTH, 0);
    glPixelStorei(GL_PACK_SKIP_ROWS, 0);
}

static void check_identical_frames(const struct outcome *outcome)
{
    (void)outcome;
    expect_words("draw", 0, "Verified: identical in 4 frames, with 1 fix applied and poisoned.");
}
FINDINGS_SCENE(identical_frames, .gl = {WINDOW, .samples = 4}, .tries_itself = true);

/* Its second colour is dead in the capture. In the trial, from frame 2 on, it is shown by a way
 * that the shim does not see: a wrong finding that only the poison can expose. */
static void wrong_finding(void)
{
    struct target target = plain_target();
    attach_texture(GL_COLOR_ATTACHMENT1, texture_create(GL_RGBA8), 0);
    glDrawBuffers(ENUMS(GL_COLOR_ATTACHMENT0, GL_COLOR_ATTACHMENT1));
    glClearColor(0, 0, 1, 1);
    for (int frame = 0; frame < FRAMES; frame++) {
        target_bind(target);
        glClear(COLOR);
        blit(target.framebuffer, 0, COLOR);
        if (scene_is_fixed && frame >= 2) {
            UNSEEN(glReadBuffer)(GL_COLOR_ATTACHMENT1);
            UNSEEN(glBlitFramebuffer)(0, 0, 10, 16, 0, 0, 10, 16, COLOR, GL_NEAREST);
            UNSEEN(glReadBuffer)(GL_COLOR_ATTACHMENT0);
        }
        end_frame();
    }
}

/* From the bottom, as GL counts: the colours of the first pixel in rows 0, 8 and 16. */
static void expect_picture(const char *path, const uint8_t colors[3][3])
{
    uint8_t pixels[H][W][3];
    png_image image = {.version = PNG_IMAGE_VERSION};
    require(png_image_begin_read_from_file(&image, path) && image.width == W && image.height == H);
    image.format = PNG_FORMAT_RGB;
    require(png_image_finish_read(&image, NULL, pixels, 0, NULL));
    for (int i = 0; i < 3; i++)
        assert_memory_equal(pixels[H - 1 - 8 * i][0], colors[i], 3);
}

static void check_wrong_finding(const struct outcome *outcome)
{
    json_t *verification = expect_verdict("fixed", "different", 1);
    const json_t *first = member(verification, "first_difference");
    assert_integer(verification, "frames", FRAMES);
    assert_integer(verification, "differing_frames", 2);
    assert_string(first, "kind", "frame");
    assert_integer(first, "index", 2);
    assert_integer(first, "pixels", PIXELS);
    assert_integer(first, "differing_pixels", 10 * 16);
    expect_picture(string_of(first, "without_fixes"),
                   (const uint8_t[][3]){{0, 0, 255}, {0, 0, 255}, {0, 0, 255}});
    expect_picture(string_of(first, "with_fixes"),
                   (const uint8_t[][3]){{255, 0, 255}, {0, 255, 0}, {0, 0, 255}});
    assert_int_equal(file_count(text_format("%s/../*/verify/frames/*", outcome->directory).chars),
                     0);
    json_decref(verification);
}
FINDINGS_SCENE(wrong_finding, .tries_itself = true);

/* In the trial, frame 1 shows the process ID. */
static void not_deterministic(void)
{
    for (int frame = 0; frame < FRAMES; frame++) {
        int shade = scene_is_fixed && frame == 1 ? getpid() : 0;
        glClearColor((float)(shade & 255) / 255, (float)(shade >> 8 & 255) / 255,
                     (float)(shade >> 16) / 255, 1);
        glClear(COLOR);
        end_frame();
    }
}

static void check_not_deterministic(const struct outcome *outcome)
{
    (void)outcome;
    expect_words("fixed", 1,
                 "the app is not deterministic. Two runs without the fixes differ in 1 frame, of 4 "
                 "frames; first in frame 1.");
}
FINDINGS_SCENE(not_deterministic, PLAIN);

/* It never swaps. In the trial, the last of its reads shows a dropped depth, unseen. */
static void read_backs(void)
{
    struct target target = TARGET(.depth = D16), copy = {.color = texture_create(D16)};
    GLuint buffer = buffer_create(GL_PIXEL_PACK_BUFFER, 4 * BYTES, NULL);
    glClearDepthf(0.5F);
    for (int frame = 0; frame < FRAMES; frame++) {
        draw_afresh("scene", target);
        glBindBuffer(GL_PIXEL_PACK_BUFFER, buffer);
        glReadPixels(-1, -1, W, H, GL_RGB, GL_FLOAT, NULL);
        glBindTexture(GL_TEXTURE_2D, target.color);
        PROC(glGetTexImage)(GL_TEXTURE_2D, 0, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
        PROC(glGetTextureSubImage)
        (target.color, 0, 1, 2, 0, 3, 4, 1, GL_RGB, GL_UNSIGNED_BYTE, BYTES, NULL);
        glBindBuffer(GL_PIXEL_PACK_BUFFER, 0);
        glBindTexture(GL_TEXTURE_2D, copy.color);
        if (scene_is_fixed)
            UNSEEN(glCopyTexSubImage2D)(GL_TEXTURE_2D, 0, 0, 0, 0, 0, W, H);
        GLushort depths[PIXELS];
        PROC(glGetTextureImage)
        (copy.color, 0, GL_DEPTH_COMPONENT, GL_UNSIGNED_SHORT, sizeof depths, depths);
    }
}

static void check_read_backs(const struct outcome *outcome)
{
    (void)outcome;
    json_t *verification = expect_verdict("fixed", "different", 1);
    assert_integer(verification, "frames", 0);
    assert_integer(verification, "read_backs", 4 * FRAMES);
    assert_integer(verification, "differing_read_backs", FRAMES);
    assert_string(member(verification, "first_difference"), "kind", "read-back");
    assert_integer(member(verification, "first_difference"), "index", 3);
    assert_integer(member(verification, "first_difference"), "differing_pixels", PIXELS);
    json_decref(verification);
}
FINDINGS_SCENE(read_backs, .gl = {SURFACELESS, .profile = CORE}, .tries_itself = true);

static void shows_nothing(void)
{
    plain_target();
    draw();
}

static void check_shows_nothing(const struct outcome *outcome)
{
    (void)outcome;
    expect_words("draw", 1, "NOT VERIFIED: the app presents nothing and reads nothing back.");
}
FINDINGS_SCENE(shows_nothing, .gl.surface = SURFACELESS);

/* It gives up as soon as it finds poison. */
static void ends_early(void)
{
    struct target target = TARGET(.depth = D16);
    for (int frame = 0; frame < FRAMES; frame++) {
        GLushort depth;
        draw_afresh("scene", target);
        show(target);
        UNSEEN(glReadPixels)(0, 0, 1, 1, GL_DEPTH_COMPONENT, GL_UNSIGNED_SHORT, &depth);
        if (depth != 0xffff)
            exit(EXIT_FAILURE);
        end_frame();
    }
}

static void check_ends_early(const struct outcome *outcome)
{
    (void)outcome;
    json_t *verification = expect_verdict("draw", "inconclusive", 1);
    assert_contains(string_of(verification, "reason"), "with the fixes, and 8 without");
    json_decref(verification);
}
FINDINGS_SCENE(ends_early, .tries_itself = true);

/* It shows every frame, and only its status tells that it found poison. */
static void fails_at_the_end(void)
{
    struct target target = TARGET(.depth = D16);
    GLushort depth = 0;
    for (int frame = 0; frame < FRAMES; frame++) {
        draw_afresh("scene", target);
        show(target);
        UNSEEN(glReadPixels)(0, 0, 1, 1, GL_DEPTH_COMPONENT, GL_UNSIGNED_SHORT, &depth);
        end_frame();
    }
    if (depth != 0xffff)
        exit(3);
}

static void check_fails_at_the_end(const struct outcome *outcome)
{
    (void)outcome;
    expect_words("draw", 1, "NOT VERIFIED: the app ended with status 3 with the fixes, and 0");
}
FINDINGS_SCENE(fails_at_the_end, .tries_itself = true);
