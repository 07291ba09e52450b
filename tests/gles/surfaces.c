/* Windows, pbuffers and no surface at all: what a swap keeps, and where frames end. */
#include "tests/gles/harness/scene.h"

enum { FRAMES = 3 };

static void draw_frames(void)
{
    for (int frame = 0; frame < FRAMES; frame++) {
        draw();
        end_frame();
    }
}

static void check_frames(const struct outcome *outcome)
{
    assert_integer(outcome->stream, "frames", FRAMES);
    assert_string(outcome->stream, "frame_source", "present");
    assert_string(element(pass_at(outcome->stream, 0), "attachments", 0), "memory", "swapchain");
}

static void window(void)
{
    glEnable(GL_DEPTH_TEST);
    glDepthFunc(GL_ALWAYS);
    draw_frames();
}
SCENE(window, ZINK_ALSO(LOADS_UNDEFINED((FRAMES - 1) * PIXELS * (4 + 4))),
      .gl = {WINDOW, .depth_stencil = true}, .check = check_frames,
      PASSES({FRESH, .executions = FRAMES, .role = "final", .ended_by = "swap",
              .loads = "swapped, swapped/unused", .stores = "presented, swapped/unused"}));

static void pbuffer(void)
{
    for (int frame = 0; frame < FRAMES; frame++) {
        glClear(DEPTH | STENCIL);
        draw();
        end_frame();
    }
}
SCENE(pbuffer, .gl.depth_stencil = true, .check = check_frames,
      PASSES({.executions = FRAMES,
              .draws = 1,
              .load = PIXELS * 4,
              .store = PIXELS * (4 + 4),
              .stores = "presented, written/written"}));

static void window_cleared_too_early(void)
{
    glClear(EVERYTHING);
    plain_target();
    clear_and_draw();
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    glEnable(GL_DEPTH_TEST);
    draw();
}
SCENE(window_cleared_too_early, .gl = {WINDOW, .depth_stencil = true},
      PASSES({.store = PIXELS * (4 + 4), .ended_by = "framebuffer"}, {FRESH},
             {FRESH, .load = PIXELS * (4 + 4)}));

static void preserve(void)
{
    require(eglSurfaceAttrib(scene_gl->display, scene_gl->surface, EGL_SWAP_BEHAVIOR,
                             EGL_BUFFER_PRESERVED));
}

static void preserved_window(void)
{
    preserve();
    draw_frames();
}
SCENE(preserved_window, .gl.surface = WINDOW,
      PASSES({RELOADED, .executions = FRAMES, .loads = "preserved"}));

static void preserved_but_cleared(void)
{
    preserve();
    for (int frame = 0; frame < FRAMES; frame++) {
        clear_and_draw();
        end_frame();
    }
}
SCENE(preserved_but_cleared, .gl.surface = WINDOW, PASSES({FRESH, .executions = FRAMES}));

static void ask_for_age(void)
{
    EGLint age;
    require(eglQuerySurface(scene_gl->display, scene_gl->surface, EGL_BUFFER_AGE_KHR, &age));
}

static void buffer_age(void)
{
    ask_for_age();
    draw_frames();
}

static void check_age_asked_once(const struct outcome *outcome)
{
    assert_string_equal(driver_calls(outcome, "age").chars, "age");
}
SCENE(buffer_age, .gl.surface = WINDOW, .fake = "damage", .check = check_age_asked_once,
      PASSES({RELOADED, .executions = FRAMES, .loads = "buffer_age"}));

static EGLBoolean set_damage(void)
{
    EGLint boxes[] = {0, 0, 16, 16, /**/ 8, 8, 16, 16};
    return PROC(eglSetDamageRegionKHR)(scene_gl->display, scene_gl->surface, boxes, 2);
}

static void damage_region(void)
{
    for (int frame = 0; frame < FRAMES; frame++) {
        ask_for_age();
        require(set_damage());
        draw();
        end_frame();
    }
}
SCENE(damage_region, .gl.surface = WINDOW, .fake = "damage",
      PASSES({.executions = FRAMES,
              .draws = 1,
              .load = (2 * 16 * 16 - 8 * 8) * 4,
              .store = (2 * 16 * 16 - 8 * 8) * 4}));

/* A swap's damage only informs the compositor, and a region that was refused means nothing. */
static void swap_with_damage(void)
{
    for (int frame = 0; frame < FRAMES - 1; frame++) {
        require(!set_damage());
        draw();
        require(PROC(eglSwapBuffersWithDamageKHR)(scene_gl->display, scene_gl->surface,
                                                  (EGLint[]){0, 0, 8, 8}, 1));
    }
    draw();
}
SCENE(swap_with_damage, .gl.surface = WINDOW, .fake = "damage", .check = check_frames,
      PASSES({FRESH, .executions = FRAMES, .ended_by = "swap"}));

static void resized_window(void)
{
    clear_and_draw();
    gl_resize_window(scene_gl, 100, 80);
    end_frame();
    for (int frame = 0; frame < FRAMES; frame++) {
        clear_and_draw();
        end_frame();
    }
}

static void check_new_size(const struct outcome *outcome)
{
    assert_length(outcome->stream, "passes", 2);
    assert_integer(pass_at(outcome->stream, 0), "store_bytes", PIXELS * 4);
    assert_integer(pass_at(outcome->stream, 1), "store_bytes", 100 * 80 * 4);
    /* The new size may show one frame late. */
    assert_in_range(integer_of(pass_at(outcome->stream, 1), "executions"), FRAMES - 1, FRAMES);
}
SCENE(resized_window, .gl.surface = WINDOW, .check = check_new_size);

static void surfaceless(void)
{
    REJECTED(GL_INVALID_FRAMEBUFFER_OPERATION, draw());
    struct target targets[] = {plain_target(), TARGET(.color = GL_R8)};
    for (int i = 0; i < 2 * 2 * FRAMES; i++) {
        target_bind(targets[i % 2]);
        clear_and_draw();
        glFlush();
    }
}

static void check_period(const struct outcome *outcome)
{
    assert_string(outcome->stream, "frame_source", "period");
    assert_integer(outcome->stream, "frames", 2 * FRAMES);
}
SCENE(surfaceless, .gl.surface = SURFACELESS, .check = check_period,
      PASSES({FRESH, .executions = 2 * FRAMES},
             {.executions = 2 * FRAMES, .draws = 1, .store = PIXELS * 1}));

static void range_of_frames(void)
{
    draw_frames();
    draw_frames();
    glFinish();
}
SCENE(range_of_frames, .drivers = ONLY_LLVMPIPE, .environment = STRINGS("TILEMETER_FRAMES=2-3"),
      PASSES({RELOADED, .executions = 2}));

static void draws_that_escape(void)
{
    for (int frame = 0; frame < FRAMES; frame++) {
        UNSEEN(glDrawArrays)(GL_TRIANGLES, 0, 3);
        end_frame();
    }
}

static void check_note_on_escape(const struct outcome *outcome)
{
    assert_integer(outcome->stream, "frames", FRAMES);
    assert_length(outcome->stream, "passes", 0);
    expect_note(outcome->stream, "draw");
}
SCENE(draws_that_escape, .drivers = ONLY_LLVMPIPE, .check = check_note_on_escape);
