/* Labels in reports and in the driver, and GPU times. */
#include "tests/gles/fake_driver/fake_driver.h"
#include "tests/gles/harness/scene.h"

static void push(const char *name)
{
    glPushDebugGroup(GL_DEBUG_SOURCE_APPLICATION, 0, -1, name);
}

static void draw_in_group(const char *name)
{
    push(name);
    clear_and_draw();
    glPopDebugGroup();
}

static void roles(void)
{
    TARGET(.depth = D24S8);
    clear_and_draw();
    TARGET(.color = GL_RGB565);
    clear_and_draw();
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    draw();
}
SCENE(roles, PASSES({.label = "scene 64x48 RGBA8+D24S8", .draws = 1, .store = PIXELS * (4 + 4)},
                    {.role = "post", .draws = 1, .store = PIXELS * 2}, {FRESH, .role = "final"}));

/* A pass stays open after its group is popped, and must not take the next group's name. */
static void groups(void)
{
    push("frame");
    plain_target();
    draw_in_group("sky");
    plain_target();
    glPushDebugGroup(GL_DEBUG_SOURCE_APPLICATION, 0, 5, "bloom and more");
    clear_and_draw();
    glPopDebugGroup();
    plain_target();
    draw_in_group("trees");
    draw_in_group("rocks");
    glPopDebugGroup();
}
SCENE(groups, PASSES({FRESH, .label = "sky"}, {FRESH, .label = "bloom"},
                     {.label = "frame", .draws = 2, .store = PIXELS * 4}));

static void object_labels(void)
{
    glObjectLabel(GL_FRAMEBUFFER, plain_target().framebuffer, -1, "mirror");
    draw();
    PROC(glLabelObjectEXT)(GL_TEXTURE, plain_target().color, 0, "albedo");
    draw();
    glObjectLabel(GL_RENDERBUFFER, TARGET(.depth = D16).depth, 5, "depth buffer");
    draw();
    glObjectLabel(GL_FRAMEBUFFER, plain_target().framebuffer, -1, "outranked");
    draw_in_group("group");
}
SCENE(object_labels, PASSES({FRESH, .label = "mirror"}, {FRESH, .label = "albedo"},
                            {FRESH, .label = "depth"}, {FRESH, .label = "group"}));

static void two_passes(void)
{
    glObjectLabel(GL_FRAMEBUFFER, plain_target().framebuffer, -1, "mirror");
    clear_and_draw();
    draw();
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    draw();
    end_frame();
}

static void check_groups_in_driver(const struct outcome *outcome)
{
    assert_string_equal(driver_calls(outcome, "push pop draw").chars,
                        "push draw draw pop push draw pop");
    assert_string_equal(driver_calls(outcome, "timer draw finish").chars,
                        "timer draw draw timer draw timer");
    assert_contains(outcome->err, FAKE_LOG_PREFIX "push mirror");
    const char *key = string_of(pass_at(outcome->stream, 1), "key");
    assert_contains(outcome->err, text_format("push final 64x48 RGBA8 [%s #", key).chars);
}
SCENE(two_passes, .fake = "", .check = check_groups_in_driver);

static void group_inside_pass(void)
{
    draw();
    draw_in_group("inner");
    draw();
    end_frame();
}

static void check_ours_is_innermost(const struct outcome *outcome)
{
    assert_string_equal(driver_calls(outcome, "push pop draw").chars, "push draw pop "
                                                                      "push push draw pop pop "
                                                                      "push draw pop");
}
SCENE(group_inside_pass, .fake = "", .check = check_ours_is_innermost,
      PASSES({.draws = 3, .store = PIXELS * 4}));

static void markers(void)
{
    PROC(glPushGroupMarkerEXT)(0, "sky");
    draw();
    PROC(glPopGroupMarkerEXT)();
    end_frame();
}

static void check_markers(const struct outcome *outcome)
{
    assert_string_equal(driver_calls(outcome, "push pop marker end-marker draw timer").chars,
                        "marker marker draw end-marker end-marker");
}
SCENE(markers, .fake = "markers no-timers", .check = check_markers,
      .environment = STRINGS("MESA_GLES_VERSION_OVERRIDE=2.0"),
      PASSES({FRESH, .label = "sky", .untimed = true}));

static void cheap_and_costly(void)
{
    for (int frame = 0; frame < 3; frame++) {
        plain_target();
        draw();
        framebuffer_create();
        attach_texture(GL_COLOR_ATTACHMENT0, texture_sized(GL_RGBA8, 640, 360, 1), 0);
        glViewport(0, 0, 640, 360);
        glEnable(GL_BLEND);
        glBlendFunc(GL_ONE, GL_SRC_COLOR);
        glClear(COLOR);
        glDrawArraysInstanced(GL_TRIANGLES, 0, 3, 50);
        glDisable(GL_BLEND);
        end_frame();
    }
}

static void check_times(const struct outcome *outcome)
{
    /* The second shades 3,750 times as many pixels, which takes a CPU more than a millisecond. */
    json_int_t costly = integer_of(pass_at(outcome->stream, 1), "gpu_ns");
    require(costly > 1000000 && costly > integer_of(pass_at(outcome->stream, 0), "gpu_ns"));
}
SCENE(cheap_and_costly, .check = check_times,
      PASSES({FRESH, .executions = 3},
             {.executions = 3, .draws = 1, .vertices = 3 * 50, .store = 640 * 360 * 4}));

static void slow_gpu(void)
{
    for (int frame = 0; frame < 100; frame++) {
        clear_and_draw();
        end_frame();
    }
}

static void check_no_stall(const struct outcome *outcome)
{
    assert_string_equal(driver_calls(outcome, "stall finish").chars, "");
}
SCENE(slow_gpu, .fake = "slow", .check = check_no_stall, PASSES({FRESH, .executions = 100}));

static void timing_off(void)
{
    draw();
    end_frame();
}

static void check_no_timer(const struct outcome *outcome)
{
    assert_string_equal(driver_calls(outcome, "timer").chars, "");
}
SCENE(timing_off, .fake = "", .environment = STRINGS("TILEMETER_GPU_TIME=off"),
      .check = check_no_timer, PASSES({FRESH, .untimed = true}));

/* The shim reads the flag at each glFinish, which clears it in the driver. */
static void disjoint_flag(void)
{
    plain_target();
    clear_and_draw();
    PROC(glRaiseDisjointFAKE)();
    glFinish();
    OBSERVE(GL_GPU_DISJOINT_EXT);
    OBSERVE(GL_GPU_DISJOINT_EXT);
    FILLED_TARGET(.color = GL_RGBA8);

    /* Here the app reads it first. */
    draw();
    PROC(glRaiseDisjointFAKE)();
    OBSERVE(GL_GPU_DISJOINT_EXT);
    glFinish();
    OBSERVE(GL_GPU_DISJOINT_EXT);

    draw();
    PROC(glRaiseDisjointFAKE)();
    glFinish();
    GLboolean is_set;
    glGetBooleanv(GL_GPU_DISJOINT_EXT, &is_set);
    require(is_set);
}
SCENE(disjoint_flag, .fake = "",
      PASSES({FRESH, .untimed = true}, FILLING(4), {RELOADED, .untimed = true},
             {RELOADED, .untimed = true}));
