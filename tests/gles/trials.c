/* Where `tilemeter try` puts its invalidates and its poison. Like every scene with findings, these
 * must also print the same with all of them applied and poisoned. */
#include "tests/gles/harness/steps.h"

#include <stdio.h>
#include <string.h>

#include <GL/gl.h>

enum { DEPTH_BYTES = PIXELS * 2, BAND = 8 };

/* Each fix must have been applied in every frame, and the frame must have shrunk by `bytes`. */
static struct process expect_trial(const char *option, size_t fixes, json_int_t bytes)
{
    struct process process = scene_try("draw", STRINGS("--json", option));
    assert_status(&process, 0);
    json_t *trial = json_loads(process.out, 0, NULL);
    assert_length(trial, "fixes", fixes);
    for (size_t i = 0; i < fixes; i++) {
        assert_integer(element(trial, "fixes", i), "executions", FRAMES);
        assert_string(element(trial, "fixes", i), "status", "applied");
    }
    const json_t *delta = member(trial, "delta");
    assert_int_equal(integer_of(delta, "load_bytes") + integer_of(delta, "store_bytes"), -bytes);
    json_decref(trial);
    return process;
}

static void check_trial(size_t fixes, json_int_t bytes)
{
    struct process process = expect_trial(NULL, fixes, bytes);
    process_free(&process);
}

static void expect_calls(struct process process, const char *kinds, const char *in_each_frame)
{
    struct text calls = driver_calls(&(struct outcome){.err = process.err}, kinds);
    assert_contains(calls.chars, text_format("%s %s", in_each_frame, in_each_frame).chars);
    process_free(&process);
}

static void end_by_context(void)
{
    gl_release(scene_gl);
    gl_make_current(scene_gl);
}

static void end_by_fence(void)
{
    glDeleteSync(glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0));
}

static void end_by_barrier(void)
{
    glMemoryBarrier(GL_ALL_BARRIER_BITS);
}

static void end_by_timer(void)
{
    static GLuint query;
    if (!query)
        glGenQueries(1, &query);
    PROC(glQueryCounterEXT)(query, GL_TIMESTAMP_EXT);
}

static void end_by_nothing(void)
{
}

static const struct {
    const char *label;
    void (*end)(void);
} endings[] = {
    {"flush", glFlush},          {"finish", glFinish},        {"fence", end_by_fence},
    {"context", end_by_context}, {"barrier", end_by_barrier}, {"timer", end_by_timer},
    {"read", read_all_pixels},   {"unbind", end_by_nothing},
};

/* Each pass stores a depth that nothing reads. */
static void every_ending(void)
{
    struct target targets[COUNT_OF(endings)], changed = TARGET(.depth = D16);
    struct target swapped = TARGET(.depth = D16), brief = TARGET(.depth = D16);
    for (size_t i = 0; i < COUNT_OF(endings); i++)
        targets[i] = TARGET(.depth = D16);
    EACH_FRAME {
        for (size_t i = 0; i < COUNT_OF(endings); i++) {
            draw_afresh(endings[i].label, targets[i]);
            endings[i].end();
        }
        draw_afresh("attachment", changed);
        glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_RENDERBUFFER, 0);
        show(changed);
        glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_RENDERBUFFER,
                                  changed.depth);

        struct target again = target_on(GL_COLOR_ATTACHMENT0, brief.color, 0, -1);
        glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_RENDERBUFFER,
                                  brief.depth);
        draw_afresh("deleted", again);
        glDeleteFramebuffers(1, &again.framebuffer);
        show(brief);

        for (size_t i = 0; i < COUNT_OF(endings); i++)
            show(targets[i]);
        if (frame)
            show(swapped);
        draw_afresh("swap", swapped);
    }
}

static void check_every_ending(const struct outcome *outcome)
{
    (void)outcome;
    check_trial(COUNT_OF(endings) + 3, (COUNT_OF(endings) + 3) * DEPTH_BYTES);
}
FINDINGS_SCENE(every_ending, PLAIN);

static void before_the_unbind(void)
{
    struct target samples = TARGET(.depth = D16, .samples = 4), resolved = plain_target();
    EACH_FRAME {
        draw_afresh("samples", samples);
        step("resolve");
        blit(samples.framebuffer, resolved.framebuffer, COLOR);
        show(resolved);
    }
}

/* Depth goes before the binding for drawing changes, and the samples right after their blit. */
static void check_before_the_unbind(const struct outcome *outcome)
{
    (void)outcome;
    expect_calls(expect_trial(NULL, 2, 4 * DEPTH_BYTES), "bind draw invalidate blit",
                 "bind draw bind invalidate bind blit invalidate bind bind");
}
FINDINGS_SCENE(before_the_unbind, .fake = "");

static void looks_away(void)
{
    struct target target = TARGET(.depth = D16);
    glEnable(GL_DEPTH_TEST);
    EACH_FRAME {
        draw_afresh("twice", target);
        glBindFramebuffer(GL_FRAMEBUFFER, 0);
        target_bind(target);
        draw();
        step("window");
        glBindFramebuffer(GL_FRAMEBUFFER, 0);
        draw_sampling(target.color);
    }
}

static void check_looks_away(const struct outcome *outcome)
{
    (void)outcome;
    expect_calls(expect_trial(NULL, 1, DEPTH_BYTES), "bind draw invalidate",
                 "bind draw bind bind draw bind bind invalidate bind draw bind");
}
FINDINGS_SCENE(looks_away, .fake = "");

/* Says so if the attachment has the two poisons in the first two bands. */
static void look_for_poison(const char *name, GLuint framebuffer, GLenum buffer, GLenum format,
                            GLenum type, const uint32_t poisons[2])
{
    GLint bound, app_buffer;
    uint32_t found[2][4] = {{0}};
    UNSEEN(glGetIntegerv)(GL_READ_FRAMEBUFFER_BINDING, &bound);
    UNSEEN(glBindFramebuffer)(GL_READ_FRAMEBUFFER, framebuffer);
    UNSEEN(glGetIntegerv)(GL_READ_BUFFER, &app_buffer);
    UNSEEN(glReadBuffer)(buffer ? buffer : (GLenum)app_buffer);
    for (int band = 0; band < 2; band++)
        UNSEEN(glReadPixels)(W - 1, band * BAND, 1, 1, format, type, found[band]);
    UNSEEN(glReadBuffer)(app_buffer);
    UNSEEN(glBindFramebuffer)(GL_READ_FRAMEBUFFER, bound);
    if (found[0][0] == poisons[0] && found[1][0] == poisons[1])
        fprintf(stderr, "poison in %s\n", name);
}

static const uint32_t magenta_and_green[] = {0xffff00ff, 0x0000ff00};

static void look_for_depth_poison(GLuint framebuffer)
{
    look_for_poison("depth", framebuffer, 0, GL_DEPTH_COMPONENT, GL_UNSIGNED_SHORT,
                    (uint32_t[]){0x10000 / 16, 0xffff - 0x10000 / 16});
}

static void expect_poison_in(struct process process, const char *const *names)
{
    for (; *names; names++)
        assert_contains(process.err, text_format("poison in %s\n", *names).chars);
    process_free(&process);
}

static void observe_clearing_state(void)
{
    OBSERVE(GL_DRAW_FRAMEBUFFER_BINDING);
    OBSERVE(GL_SCISSOR_TEST);
    OBSERVE(GL_SCISSOR_BOX);
    OBSERVE(GL_COLOR_WRITEMASK);
    OBSERVE(GL_DEPTH_WRITEMASK);
    OBSERVE(GL_STENCIL_WRITEMASK);
    OBSERVE(GL_STENCIL_BACK_WRITEMASK);
    OBSERVE(GL_COLOR_CLEAR_VALUE);
    OBSERVE(GL_DEPTH_CLEAR_VALUE);
    OBSERVE(GL_STENCIL_CLEAR_VALUE);
}

static void hinder_clears(bool on)
{
    (on ? glEnable : glDisable)(GL_SCISSOR_TEST);
    glScissor(1, 2, 3, 4);
    glColorMask(!on, GL_TRUE, !on, GL_TRUE);
    glDepthMask(!on);
    glStencilMaskSeparate(GL_FRONT, on ? 0x0f : 0xff);
    glStencilMaskSeparate(GL_BACK, 0x3c);
}

static void observe_indexed(GLenum state, GLuint index)
{
    GLint values[4] = {0};
    glGetIntegeri_v(state, index, values);
    printf("%#x[%u] %d %d %d %d\n", state, index, values[0], values[1], values[2], values[3]);
}

/* The pass ends in the state that is worst for a clear, with a query and an error in the air. */
static void state_is_kept(void)
{
    struct target target = TARGET(.depth = D24S8);
    GLuint query, passed;
    attach_texture(GL_COLOR_ATTACHMENT1, texture_create(GL_RGBA8), 0);
    attach_texture(GL_COLOR_ATTACHMENT2, texture_create(GL_RGBA32UI), 0);
    glGenQueries(1, &query);
    EACH_FRAME {
        step("hindered");
        target_bind(target);
        glDrawBuffers(ENUMS(GL_COLOR_ATTACHMENT0, GL_COLOR_ATTACHMENT1, GL_COLOR_ATTACHMENT2));
        glClearBufferfv(GL_COLOR, 0, (GLfloat[]){0, 0, 1, 1});
        glClearBufferfv(GL_COLOR, 1, (GLfloat[]){0, 0, 1, 1});
        glClearBufferuiv(GL_COLOR, 2, (GLuint[4]){1});
        glClear(DEPTH | STENCIL);
        glDrawBuffers(ENUMS(GL_COLOR_ATTACHMENT0));
        hinder_clears(true);
        glColorMaski(2, GL_FALSE, GL_FALSE, GL_FALSE, GL_TRUE);
        glEnable(GL_RASTERIZER_DISCARD);
        if (scene_gl->info.profile == CORE)
            PROC(glScissorIndexed)(1, 5, 6, 7, 8);
        glBeginQuery(GL_ANY_SAMPLES_PASSED, query);
        glEnable(GL_NONE);
        glFlush();

        printf("error %#x\n", glGetError());
        glEndQuery(GL_ANY_SAMPLES_PASSED);
        glGetQueryObjectuiv(query, GL_QUERY_RESULT, &passed);
        printf("samples passed: %u\n", passed);
        observe_clearing_state();
        OBSERVE(GL_READ_FRAMEBUFFER_BINDING);
        OBSERVE(GL_RASTERIZER_DISCARD);
        OBSERVE(GL_DRAW_BUFFER0);
        OBSERVE(GL_DRAW_BUFFER1);
        OBSERVE(GL_DRAW_BUFFER2);
        observe_indexed(GL_COLOR_WRITEMASK, 1);
        observe_indexed(GL_COLOR_WRITEMASK, 2);
        observe_indexed(GL_SCISSOR_BOX, 1);
        glDisable(GL_RASTERIZER_DISCARD);
        hinder_clears(false);

        GLuint name = target.framebuffer;
        look_for_poison("colour", name, GL_COLOR_ATTACHMENT1, GL_RGBA, GL_UNSIGNED_BYTE,
                        magenta_and_green);
        look_for_poison("integers", name, GL_COLOR_ATTACHMENT2, GL_RGBA_INTEGER, GL_UNSIGNED_INT,
                        (uint32_t[]){101, 0});
        look_for_poison("stencil", name, 0, GL_STENCIL_INDEX, GL_UNSIGNED_BYTE,
                        (uint32_t[]){0xa5, 0x5a});
        look_for_depth_poison(name);
        show(target);
    }
}

static void check_state_is_kept(const struct outcome *outcome)
{
    assert_contains(outcome->out, "error 0x500\nsamples passed: 0\n");
    require(!strstr(outcome->err, "poison"));
    expect_poison_in(expect_trial("--poison", 3, PIXELS * (4 + 16 + 4)),
                     STRINGS("colour", "integers", "depth", "stencil"));
}
FINDINGS_SCENE(state_is_kept, .gl.debug = true);

static void state_is_kept_on_desktop(void)
{
    state_is_kept();
}
SCENE(state_is_kept_on_desktop, .check = check_state_is_kept,
      .gl = {.profile = CORE, .debug = true});

static void discards_in_gles_2(void)
{
    struct target target = {framebuffer_create(), renderbuffer_create(GL_RGBA8, 0),
                            renderbuffer_create(D16, 0)};
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, target.color);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_RENDERBUFFER, target.depth);
    EACH_FRAME {
        step("late clear");
        target_bind(target);
        hinder_clears(true);
        draw();
        observe_clearing_state();
        uint32_t corner;
        UNSEEN(glReadPixels)(W - 1, 0, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, &corner);
        fputs(corner == magenta_and_green[0] ? "poison in colour\n" : "", stderr);
        hinder_clears(false);
        clear_and_draw();
        show(target);
        observe_clearing_state();
    }
}

static void check_discards_in_gles_2(const struct outcome *outcome)
{
    (void)outcome;
    struct process process = expect_trial("--poison", 3, BYTES + 2 * DEPTH_BYTES);
    assert_contains(process.err, "poison in colour");
    expect_calls(process, "draw invalidate discard", "discard draw draw discard");
}
FINDINGS_SCENE(discards_in_gles_2, .fake = "",
               .environment = STRINGS("MESA_GLES_VERSION_OVERRIDE=2.0"));

static void depth_of_a_window(void)
{
    EACH_FRAME {
        draw_afresh("window", (struct target){0});
        glFinish();
        look_for_depth_poison(0);
    }
}

static void check_depth_of_a_window(const struct outcome *outcome)
{
    (void)outcome;
    expect_poison_in(expect_trial("--poison", 1, BYTES), STRINGS("depth"));
}
FINDINGS_SCENE(depth_of_a_window, .gl = {WINDOW, .depth_stencil = true});

/* Depth and stencil have a plane each, and each pass reads only the other's. */
static void planes_apart(void)
{
    struct target first = TARGET(.depth = GL_DEPTH32F_STENCIL8);
    struct target second = TARGET(.depth = GL_DEPTH32F_STENCIL8);
    glStencilFunc(GL_EQUAL, 0, 0xff);
    glClearDepthf(0.75F);
    EACH_FRAME {
        draw_afresh("keeps depth", first);
        show(first);
        draw_afresh("keeps stencil", second);
        show(second);
        glDepthMask(GL_FALSE);
        for (int i = 0; i < 2; i++) {
            glEnable(i ? GL_STENCIL_TEST : GL_DEPTH_TEST);
            step(i ? "stencil test" : "depth test");
            target_bind(i ? second : first);
            glClear(COLOR);
            draw();
            glDisable(i ? GL_STENCIL_TEST : GL_DEPTH_TEST);
            show(i ? second : first);
        }
        glDepthMask(GL_TRUE);
    }
}

static void check_planes_apart(const struct outcome *outcome)
{
    (void)outcome;
    check_trial(2, PIXELS * (1 + 4));
}
FINDINGS_SCENE(planes_apart, PLAIN);

/* The clear that ends the first pass replaces the depth that is dropped from it. */
static void named_clears(void)
{
    struct target first = TARGET(.depth = D16), second = plain_target();
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_RENDERBUFFER, first.depth);
    glEnable(GL_DEPTH_TEST);
    EACH_FRAME {
        draw_afresh("first", first);
        step("second");
        PROC(glClearNamedFramebufferfv)(second.framebuffer, GL_DEPTH, 0, (GLfloat[]){1});
        target_bind(second);
        glClear(COLOR);
        draw();
        show(first);
        show(second);
    }
}

static void check_named_clears(const struct outcome *outcome)
{
    (void)outcome;
    check_trial(2, 2 * DEPTH_BYTES);
}
FINDINGS_SCENE(named_clears, .gl.profile = CORE);

/* In the trial, from frame 2 on, it goes back to one pass and tests the depth of another. */
static void takes_another_path(void)
{
    struct target resumed = TARGET(.depth = D16), reloaded = TARGET(.depth = D16);
    glEnable(GL_DEPTH_TEST);
    EACH_FRAME {
        bool strays = scene_is_fixed && frame >= 2;
        draw_afresh("resumed", resumed);
        glBindFramebuffer(GL_FRAMEBUFFER, 0);
        if (strays)
            draw_more("resumed", resumed);
        show(resumed);
        draw_afresh("reloaded", reloaded);
        show(reloaded);
        if (strays)
            draw_more("reader", reloaded);
    }
}

static void check_takes_another_path(const struct outcome *outcome)
{
    (void)outcome;
    struct process process = scene_try("fixed", STRINGS("--json"));
    assert_status(&process, 1);
    assert_contains(process.err, "in frame 2, the app went on with a pass whose store was dropped");
    assert_contains(process.err, "loaded an image whose store was dropped");
    json_t *trial = json_loads(process.out, 0, NULL);
    assert_boolean(trial, "valid", false);
    for (size_t i = 0; i < 2; i++) {
        assert_string(element(trial, "fixes", i), "status", "invalid");
        assert_integer(element(trial, "fixes", i), "executions", 3);
    }
    json_decref(trial);
    process_free(&process);
}
FINDINGS_SCENE(takes_another_path, PLAIN);

/* In even frames the middle pass replaces the depth, in vain; in odd ones it lets it through. */
static void passes_contents_on(void)
{
    struct target first = TARGET(.depth = D16), middle = plain_target();
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_RENDERBUFFER, first.depth);
    for (int frame = 0; frame < 2 * FRAMES - 1; end_frame(), frame++) {
        draw_afresh("first", first);
        step("middle");
        target_bind(middle);
        glClear(COLOR);
        draw();
        glClear(frame % 2 ? 0 : DEPTH);
        show(middle);
        step("last");
        target_bind(first);
        (frame % 2 ? glEnable : glDisable)(GL_DEPTH_TEST);
        draw();
        glDisable(GL_DEPTH_TEST);
        show(first);
    }
}

static void check_passes_contents_on(const struct outcome *outcome)
{
    assert_integer(pass_labelled(outcome->stream, "middle"), "load_bytes", DEPTH_BYTES);
    expect_rule_in(outcome->stream, "needless-load", "");
    expect_rule_in(outcome->stream, "dead-store", "");
}
FINDINGS_SCENE(passes_contents_on, PLAIN);
