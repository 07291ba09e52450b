/* Loads and stores that can go, each with a twin that follows the advice. */
#include "tests/gles/harness/steps.h"

enum { DEPTH_BYTES = PIXELS * 2 };

static void dead_stores(void)
{
    struct target scene = TARGET(.depth = D16), late = TARGET(.depth = D24S8);
    struct target planes = TARGET(.depth = GL_DEPTH32F_STENCIL8), two = plain_target();
    attach_texture(GL_COLOR_ATTACHMENT1, texture_create(GL_RG8), 0);
    glDrawBuffers(ENUMS(GL_COLOR_ATTACHMENT0, GL_COLOR_ATTACHMENT1));
    glEnable(GL_DEPTH_TEST);
    EACH_FRAME {
        draw_afresh("depth", scene);
        FIX_BY_INVALIDATING(GL_DEPTH_ATTACHMENT);
        sample_2d("depth", scene.color);

        draw_afresh("invalidated late", late);
        FIX_BY_INVALIDATING(GL_DEPTH_ATTACHMENT, GL_STENCIL_ATTACHMENT);
        show(late);
        INVALIDATE(GL_DEPTH_STENCIL_ATTACHMENT);

        draw_afresh("forgotten stencil", planes);
        INVALIDATE(GL_DEPTH_ATTACHMENT);
        FIX_BY_INVALIDATING(GL_STENCIL_ATTACHMENT);
        show(planes);

        draw_afresh("second colour", two);
        FIX_BY_INVALIDATING(GL_COLOR_ATTACHMENT1);
        show(two);
    }
}

static void check_dead_stores(const struct outcome *outcome)
{
    EXPECT_SAVINGS(
        outcome->stream, {"dead-store", "depth", DEPTH_BYTES, "with GL_DEPTH_ATTACHMENT after"},
        {"dead-store", "invalidated late", BYTES,
         "GL_STENCIL_ATTACHMENT after the pass's last draw, while its framebuffer is still bound "
         "and before a read-back"},
        {"dead-store", "forgotten stencil", PIXELS * 1, "with GL_STENCIL_ATTACHMENT after"},
        {"dead-store", "second colour", PIXELS * 2, "GL_COLOR_ATTACHMENT1"});
    expect_message(outcome->stream, "dead-store", "invalidated late",
                   "only after the pass has ended");
    assert_contains(string_of(finding_in(outcome->stream, "dead-store", "depth"), "fix"),
                    "glDiscardFramebufferEXT");
}
FINDINGS_SCENE(dead_stores, WITH_TWIN);

/* The swap would drop a window's depth, but glFinish has stored it by then. */
static void wrong_enums(void)
{
    glEnable(GL_DEPTH_TEST);
    EACH_FRAME {
        draw_afresh("window", (struct target){0});
        REJECTED(GL_INVALID_ENUM,
                 PROC(glDiscardFramebufferEXT)(GL_FRAMEBUFFER,
                                               ENUMS(GL_DEPTH_ATTACHMENT, GL_STENCIL_ATTACHMENT)));
        FIX_BY_INVALIDATING(GL_DEPTH, GL_STENCIL);
        glFinish();
    }
}

static void check_wrong_enums(const struct outcome *outcome)
{
    EXPECT_SAVINGS(outcome->stream,
                   {"dead-store", "window", BYTES, "with GL_DEPTH and GL_STENCIL after"});
    const json_t *color = element(pass_labelled(outcome->stream, "window"), "attachments", 0);
    assert_string(element(color, "readers", 0), "how", "present");
}
FINDINGS_SCENE(wrong_enums, WITH_TWIN, .gl = {WINDOW, .depth_stencil = true});

static void unused_passes(void)
{
    struct target bound = plain_target(), copied = plain_target(), source = plain_target();
    struct target levels = target_on(GL_COLOR_ATTACHMENT0, texture_sized(GL_RGBA8, W, H, 3), 0, -1);
    GLuint ignores_unit_1 = program_with(
        "uniform highp sampler2D used; layout(binding = 1) uniform highp sampler2D unused;",
        "texture(used, place)");
    EACH_FRAME {
        draw_afresh("source", source);
        draw_afresh("base level", levels);
        show(levels);
        if (!scene_is_fixed) {
            draw_afresh("bound but not sampled", bound);
            step("blit");
            blit(source.framebuffer, copied.framebuffer, COLOR);
            step("mipmaps");
            glBindTexture(GL_TEXTURE_2D, levels.color);
            glGenerateMipmap(GL_TEXTURE_2D);
        }
        glActiveTexture(GL_TEXTURE1);
        glBindTexture(GL_TEXTURE_2D, bound.color);
        glActiveTexture(GL_TEXTURE0);
        sample("source", GL_TEXTURE_2D, source.color, ignores_unit_1);
    }
}

static void check_unused_passes(const struct outcome *outcome)
{
    EXPECT_SAVINGS(outcome->stream, {"unused-pass", "bound but not sampled", BYTES, NULL},
                   {"unused-pass", "blit", 2 * BYTES, NULL},
                   {"unused-pass", "mipmaps", BYTES + 2 * BYTES / 4 + BYTES / 16, NULL});
}
FINDINGS_SCENE(unused_passes, WITH_TWIN);

static void needless_loads(void)
{
    struct target late = plain_target(), part = plain_target(), tested = TARGET(.depth = D16);
    EACH_FRAME {
        step("late clear");
        target_bind(late);
        FIX_BY_INVALIDATING(GL_COLOR_ATTACHMENT0);
        draw();
        clear_and_draw();
        show(late);

        step("partial invalidate");
        target_bind(part);
        FIX_BY_INVALIDATING(GL_COLOR_ATTACHMENT0);
        glInvalidateSubFramebuffer(GL_FRAMEBUFFER, ENUMS(GL_COLOR_ATTACHMENT0), 0, 0, W - 1, H);
        glEnable(GL_SCISSOR_TEST);
        glScissor(0, 0, 8, 8);
        glClear(COLOR);
        glDisable(GL_SCISSOR_TEST);
        clear_and_draw();
        show(part);

        /* Its first draw depends on the old depth. */
        step("tested before the clear");
        target_bind(tested);
        glEnable(GL_DEPTH_TEST);
        glClear(frame ? COLOR : EVERYTHING);
        draw();
        glClear(DEPTH);
        glDisable(GL_DEPTH_TEST);
        show(tested);
    }
}

static void check_needless_loads(const struct outcome *outcome)
{
    EXPECT_SAVINGS(outcome->stream,
                   {"needless-load", "late clear", BYTES, "GL_COLOR_ATTACHMENT0 before"},
                   {"needless-load", "partial invalidate", BYTES, "GL_COLOR_ATTACHMENT0 before"});
}
FINDINGS_SCENE(needless_loads, WITH_TWIN);

static struct target with_old_stencil(void)
{
    struct target target = plain_target();
    target.depth = texture_create(D24S8);
    attach_texture(GL_DEPTH_STENCIL_ATTACHMENT, target.depth, 0);
    glClear(STENCIL);
    glFinish();
    return target;
}

static void draw_with_new_depth(void)
{
    glClear(COLOR | DEPTH);
    draw();
}

/* Storing depth makes each pass load the stencil that shares its texel. */
static void packed_stencil(void)
{
    struct target dead = with_old_stencil(), sampled = with_old_stencil(),
                  masks = with_old_stencil();
    glEnable(GL_DEPTH_TEST);
    glStencilFunc(GL_EQUAL, 0, 0xff);
    EACH_FRAME {
        step("dead depth");
        target_bind(dead);
        draw_with_new_depth();
        FIX_BY_INVALIDATING(GL_DEPTH_ATTACHMENT);
        show(dead);

        step("live depth");
        target_bind(sampled);
        FIX_BY_INVALIDATING(GL_STENCIL_ATTACHMENT);
        draw_with_new_depth();
        show(sampled);
        sample_2d("live depth", sampled.depth);

        step("live stencil");
        target_bind(masks);
        draw_with_new_depth();
        show(masks);
        glEnable(GL_STENCIL_TEST);
        glDepthMask(GL_FALSE);
        draw_more("stencil test", masks);
        glDepthMask(GL_TRUE);
        glDisable(GL_STENCIL_TEST);
        show(masks);
    }
}

static void check_packed_stencil(const struct outcome *outcome)
{
    EXPECT_SAVINGS(outcome->stream,
                   {"dead-store", "dead depth", 2 * BYTES, "with GL_DEPTH_ATTACHMENT after"},
                   {"needless-load", "live depth", BYTES, "with GL_STENCIL_ATTACHMENT before"});
}
FINDINGS_SCENE(packed_stencil, WITH_TWIN);

static struct target on_chip(GLuint color)
{
    struct target target = {.framebuffer = framebuffer_create(),
                            .depth = renderbuffer_create(D16, 0)};
    PROC(glFramebufferTexture2DMultisampleEXT)
    (GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, color, 0, 4);
    PROC(glRenderbufferStorageMultisampleIMG)(GL_RENDERBUFFER, 4, D16, W, H);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_RENDERBUFFER, target.depth);
    return target;
}

/* Its invalidate hits the resolved framebuffer, and not the multisampled one. */
static void resolved_and_stored(void)
{
    struct target resolved = TARGET(.depth = D16);
    struct target samples =
        scene_is_fixed ? on_chip(resolved.color) : TARGET(.depth = D16, .samples = 4);
    glEnable(GL_DEPTH_TEST);
    EACH_FRAME {
        draw_afresh("samples", samples);
        FIX_BY_INVALIDATING(GL_DEPTH_ATTACHMENT);
        if (!scene_is_fixed) {
            step("resolve");
            blit(samples.framebuffer, resolved.framebuffer, COLOR);
            INVALIDATE(GL_DEPTH_ATTACHMENT);
        }
        sample_2d("resolve", resolved.color);
    }
}

static void check_resolved_and_stored(const struct outcome *outcome)
{
    EXPECT_SAVINGS(
        outcome->stream,
        {"separate-resolve", "resolve", 2 * 4 * BYTES, "glFramebufferTexture2DMultisampleEXT"},
        {"msaa-writeback", "samples", 4 * DEPTH_BYTES, "before glBlitFramebuffer"});
}
FINDINGS_SCENE(resolved_and_stored, WITH_TWIN, .fake = "");

static void finish_before_swap(void)
{
    EACH_FRAME {
        draw_afresh("window", (struct target){0});
        if (!scene_is_fixed)
            glFinish();
    }
}

static void check_finish_before_swap(const struct outcome *outcome)
{
    EXPECT_SAVINGS(outcome->stream, {"separate-resolve", "resolve 64x48 4x RGBA8", 2 * 4 * BYTES,
                                     "ended by glFinish"});
}
FINDINGS_SCENE(finish_before_swap, WITH_TWIN, .gl = {WINDOW, .samples = 4});

static void depth_resolved_too(void)
{
    struct target resolved = TARGET(.depth = D16), samples = target_of_sample_textures();
    EACH_FRAME {
        draw_afresh("samples", samples);
        step("resolve");
        blit(samples.framebuffer, resolved.framebuffer, scene_is_fixed ? COLOR : COLOR | DEPTH);
        show(resolved);
        sample_samples("samples", samples.depth);
    }
}

static void check_depth_resolved_too(const struct outcome *outcome)
{
    EXPECT_SAVINGS(outcome->stream, {"dead-store", "resolve", (4 + 1) * DEPTH_BYTES,
                                     "Take GL_DEPTH_BUFFER_BIT out"});
    expect_message(outcome->stream, "separate-resolve", "resolve",
                   "needs the samples of its depth");
}
FINDINGS_SCENE(depth_resolved_too, WITH_TWIN);

/* Render-to-texture would lose the depth, or the samples that the next pass starts from. */
static void resolves_that_must_stay(void)
{
    struct target samples = TARGET(.depth = D16, .samples = 4), resolved = plain_target();
    resolved.depth = texture_create(D16);
    attach_texture(GL_DEPTH_ATTACHMENT, resolved.depth, 0);
    struct target again = TARGET(.samples = 4);
    EACH_FRAME {
        draw_afresh("with depth", samples);
        step("colour");
        blit(samples.framebuffer, resolved.framebuffer, COLOR);
        step("depth");
        blit(samples.framebuffer, resolved.framebuffer, DEPTH);
        show(resolved);
        sample_2d("depth", resolved.depth);

        draw_afresh("opaque", again);
        step("first");
        blit(again.framebuffer, resolved.framebuffer, COLOR);
        show(resolved);
        draw_more("transparent", again);
        step("second");
        blit(again.framebuffer, resolved.framebuffer, COLOR);
        show(resolved);
    }
}

static void check_resolves_that_must_stay(const struct outcome *outcome)
{
    const json_t *stream = outcome->stream;
    EXPECT_NO_SAVINGS(stream);
    expect_message(stream, "separate-resolve", "colour", "needs the samples of its depth");
    expect_message(stream, "separate-resolve", "depth", "discards depth");
    expect_message(stream, "separate-resolve", "first", "also loaded by");
    expect_message(stream, "separate-resolve", "second", "starts from the samples");
    expect_message(stream, "msaa-writeback", "opaque", "(transparent)");
    assert_integer(finding_in(stream, "separate-resolve", "depth"), "cost_bytes_per_frame",
                   4 * DEPTH_BYTES);
    assert_integer(finding_in(stream, "msaa-writeback", "opaque"), "cost_bytes_per_frame",
                   4 * BYTES);
}
FINDINGS_SCENE(resolves_that_must_stay, PLAIN);
