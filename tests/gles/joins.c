/* Passes that could be one, and splits that are needed. */
#include "tests/gles/harness/steps.h"

static void fence(void)
{
    glDeleteSync(glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0));
}

static void timestamp(void)
{
    GLuint query;
    glGenQueries(1, &query);
    PROC(glQueryCounterEXT)(query, GL_TIMESTAMP_EXT);
    glDeleteQueries(1, &query);
}

static void barrier(void)
{
    glMemoryBarrier(GL_ALL_BARRIER_BITS);
}

static void switch_context(void)
{
    gl_release(scene_gl);
    gl_make_current(scene_gl);
}

static void split_by(const char *label, struct target target, void (*call)(void))
{
    draw_afresh(text_format("before %s", label).chars, target);
    if (!scene_is_fixed)
        call();
    draw_more(label, target);
    show(target);
}

static void needless_calls(void)
{
    struct target target = plain_target();
    EACH_FRAME {
        split_by("flush", target, glFlush);
        split_by("finish", target, glFinish);
        split_by("fence", target, fence);
        split_by("timer", target, timestamp);
        split_by("barrier", target, barrier);
        split_by("switch", target, switch_context);
    }
}

static void check_needless_calls(const struct outcome *outcome)
{
    EXPECT_SAVINGS(outcome->stream, {"split-pass", "flush", 2 * BYTES, "remove the glFlush"},
                   {"split-pass", "finish", 2 * BYTES, "remove the glFinish"},
                   {"split-pass", "fence", 2 * BYTES, "the fence after both"},
                   {"split-pass", "timer", 2 * BYTES, "no timer query"},
                   {"split-pass", "barrier", 2 * BYTES, "the barrier before both"},
                   {"split-pass", "switch", 2 * BYTES, "keep the context"});
    expect_message(outcome->stream, "split-pass", "flush", "ended by glFlush, on most drivers");
    expect_message(outcome->stream, "split-pass", "fence", "ended by a fence.");
}
FINDINGS_SCENE(needless_calls, WITH_TWIN);

static void samples_between_passes(void)
{
    struct target samples = target_of_sample_textures();
    glEnable(GL_DEPTH_TEST);
    EACH_FRAME {
        draw_afresh("opaque", samples);
        if (!scene_is_fixed)
            glFlush();
        draw_more("transparent", samples);
        FIX_BY_INVALIDATING(GL_DEPTH_ATTACHMENT);
        sample_samples("transparent", samples.color);
    }
}

static void check_samples_between_passes(const struct outcome *outcome)
{
    EXPECT_SAVINGS(outcome->stream, {"split-pass", "transparent", 2 * 4 * BYTES, NULL},
                   {"split-pass", "transparent", 2 * 4 * PIXELS * 2, NULL},
                   {"msaa-writeback", "transparent", 4 * PIXELS * 2, "GL_DEPTH_ATTACHMENT"});
}
FINDINGS_SCENE(samples_between_passes, WITH_TWIN);

static void cleared_too_early(void)
{
    struct target offscreen = plain_target(), window = {0};
    glEnable(GL_DEPTH_TEST);
    EACH_FRAME {
        step("clear");
        target_bind(window);
        if (!scene_is_fixed)
            glClear(EVERYTHING);
        draw_afresh("offscreen", offscreen);
        step("window");
        target_bind(window);
        if (scene_is_fixed)
            glClear(EVERYTHING);
        draw_sampling(offscreen.color);
    }
}

static void check_cleared_too_early(const struct outcome *outcome)
{
    EXPECT_SAVINGS(outcome->stream, {"split-pass", "window", 2 * BYTES, "Move the clear"},
                   {"split-pass", "window", 2 * BYTES, "Move the clear"});
}
FINDINGS_SCENE(cleared_too_early, WITH_TWIN, .gl = {WINDOW, .depth_stencil = true});

/* One clear cannot stand for these two. */
static void cleared_in_two_colours(void)
{
    struct target target = plain_target();
    EACH_FRAME {
        step("clears");
        target_bind(target);
        glClear(COLOR);
        glScissor(0, 0, 8, 8);
        glEnable(GL_SCISSOR_TEST);
        glClearBufferfv(GL_COLOR, 0, (GLfloat[]){1, 1, 1, 1});
        glDisable(GL_SCISSOR_TEST);
        glFlush();
        draw_more("draw", target);
        show(target);
    }
}

static void check_cleared_in_two_colours(const struct outcome *outcome)
{
    EXPECT_SAVINGS(outcome->stream, {"split-pass", "draw", 2 * BYTES, "remove the glFlush"});
}
FINDINGS_SCENE(cleared_in_two_colours, PLAIN);

/* Contexts take turns on a surface, so its reads are known. No pass can span two of them. */
static void contexts_on_one_surface(void)
{
    struct gl *other = gl_open_sibling(scene_gl, SEPARATE);
    EACH_FRAME {
        require(
            eglMakeCurrent(other->display, scene_gl->surface, scene_gl->surface, other->context));
        clear_and_draw();
        gl_make_current(scene_gl);
        draw_more("after the other context", (struct target){0});
        glFlush();
        draw_more("after a flush", (struct target){0});
    }
    gl_close(other);
}

static void check_contexts_on_one_surface(const struct outcome *outcome)
{
    EXPECT_SAVINGS(outcome->stream, {"split-pass", "after a flush", 2 * BYTES, NULL});
}
FINDINGS_SCENE(contexts_on_one_surface, PLAIN);

static void a_b_a(void)
{
    struct target a = plain_target(), b = plain_target();
    EACH_FRAME {
        if (scene_is_fixed)
            draw_afresh("other", b);
        draw_afresh("first", a);
        if (!scene_is_fixed)
            draw_afresh("other", b);
        step("second");
        target_bind(a);
        glViewport(0, 0, W / 2, H);
        draw_sampling(b.color);
        glViewport(0, 0, W, H);
        show(a);
    }
}

static void check_a_b_a(const struct outcome *outcome)
{
    EXPECT_SAVINGS(outcome->stream, {"split-pass", "second", 2 * BYTES, "to before both"});
}
FINDINGS_SCENE(a_b_a, WITH_TWIN);

/* The joined pass would store the depth that the second only tests, so only the load goes. */
static void depth_prepass(void)
{
    struct target scene = TARGET(.depth = D16), only_depth = {.framebuffer = framebuffer_create()};
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_RENDERBUFFER, scene.depth);
    glEnable(GL_DEPTH_TEST);
    EACH_FRAME {
        draw_afresh("prepass", only_depth);
        glDepthMask(GL_FALSE);
        draw_afresh("scene", scene);
        glDepthMask(GL_TRUE);
        show(scene);
    }
}

static void check_depth_prepass(const struct outcome *outcome)
{
    EXPECT_SAVINGS(outcome->stream, {"split-pass", "scene", PIXELS * 2, "into one framebuffer"});
}
FINDINGS_SCENE(depth_prepass, PLAIN);

static void upload_corner(GLuint texture)
{
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexSubImage2D(GL_TEXTURE_2D, 0, W - 1, 0, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE,
                    (GLubyte[]){1, 2, 3, 4});
    glBindTexture(GL_TEXTURE_2D, 0);
}

static void go_on_and_show(struct target target)
{
    draw_more("later", target);
    show(target);
}

static void needed_splits(void)
{
    struct target target = plain_target(), other = plain_target();
    GLuint query, copy = texture_create(GL_RGBA8), result;
    glGenQueries(1, &query);
    EACH_FRAME {
        draw_afresh("read back", target);
        show(target);
        go_on_and_show(target);

        draw_afresh("copied", target);
        glBindTexture(GL_TEXTURE_2D, copy);
        glCopyTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, 0, 0, W, H);
        go_on_and_show(target);
        sample_2d("copied", copy);

        draw_afresh("sampled between", target);
        sample_2d("sampled between", target.color);
        go_on_and_show(target);

        draw_afresh("counted", target);
        glBeginQuery(GL_ANY_SAMPLES_PASSED, query);
        draw();
        glEndQuery(GL_ANY_SAMPLES_PASSED);
        glGetQueryObjectuiv(query, GL_QUERY_RESULT, &result);
        go_on_and_show(target);

        draw_afresh("uploaded to", target);
        upload_corner(target.color);
        go_on_and_show(target);

        draw_afresh("flushed and uploaded to", target);
        glFlush();
        upload_corner(target.color);
        go_on_and_show(target);

        step("cleared and uploaded to");
        glClear(COLOR);
        draw_afresh("between", other);
        upload_corner(target.color);
        show(other);
        go_on_and_show(target);
    }
}

static void check_needed_splits(const struct outcome *outcome)
{
    EXPECT_NO_SAVINGS(outcome->stream);
}
FINDINGS_SCENE(needed_splits, PLAIN);

/* The first pass on A needs the old texture, the one between the new, and the last that result. */
static void detour_around_an_upload(void)
{
    struct target a = plain_target(), b = plain_target();
    GLuint texture = FILLED_TARGET(.color = GL_RGBA8).color;
    EACH_FRAME {
        draw_afresh("first", a);
        draw_sampling(texture);
        upload_corner(texture);
        draw_afresh("other", b);
        draw_sampling(texture);
        draw_more("second", a);
        draw_sampling(b.color);
        show(a);
    }
}

static void check_detour_around_an_upload(const struct outcome *outcome)
{
    EXPECT_NO_SAVINGS(outcome->stream);
}
FINDINGS_SCENE(detour_around_an_upload, PLAIN);
