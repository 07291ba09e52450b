/* Counters for each pass: statistics, a performance monitor, and a fake Mali GPU. */
#include "tests/gles/harness/scene.h"
#include "tests/mali/fake_mali.h"

#include <GL/gl.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>

#define STATISTICS .environment = STRINGS("TILEMETER_COUNTERS=stats")
#define COUNTED(name, ...) SCENE(name, .check = check_##name, __VA_ARGS__)

/* Of the fake's G78, which needs no pause before a sample. */
#define MALI FAKE_MALI_VARIABLE "=id=0x92020000 csf=0 major=11 minor=40"
enum { WRITE_BEATS = 47, BEAT_BYTES = 256 / 8 };

static double counter(const struct outcome *outcome, size_t pass, const char *name)
{
    const json_t *value = json_object_get(member(pass_at(outcome->stream, pass), "counters"), name);
    return json_is_number(value) ? json_number_value(value) : UNKNOWN;
}

#define expect_counter(pass, name, value) assert_float_equal(counter(outcome, pass, name), value, 0)

static void draw_times(int count)
{
    while (count-- > 0)
        draw();
}

static void statistics(void)
{
    struct target first = plain_target();
    draw_times(2);
    plain_target();
    buffer_create(GL_DRAW_INDIRECT_BUFFER, 4 * sizeof(GLuint), (GLuint[]){3, 5, 0, 0});
    glDrawArraysIndirect(GL_TRIANGLES, NULL);
    blit(first.framebuffer, 0, COLOR);
    glUseProgram(compute_program("#version 430\nlayout(local_size_x = 8) in; void main() {}"));
    glDispatchCompute(2, 3, 1);
    glUseProgram(scene_gl->program);
    glFinish();
}

static void check_statistics(const struct outcome *outcome)
{
    expect_counter(0, "vertices", 2 * 3);
    expect_counter(0, "primitives", 2);
    expect_counter(0, "vertex_invocations", 2 * 3);
    expect_counter(0, "compute_invocations", 0);
    /* A shader may also run for the neighbours of a pixel. */
    assert_in_range(counter(outcome, 0, "fragment_invocations"), 2 * PIXELS, 2 * PIXELS * 3 / 2);
    expect_counter(1, "vertices", 5 * 3);
    expect_counter(3, "compute_invocations", 8 * 2 * 3);
    expect_counter(3, "vertices", 0);
}
COUNTED(statistics, .gl.profile = CORE, STATISTICS);

static void primitives_on_gles(void)
{
    draw_times(3);
    glFinish();
}

static void check_primitives_on_gles(const struct outcome *outcome)
{
    expect_counter(0, "primitives", 3);
    expect_counter(0, "vertices", UNKNOWN);
}
COUNTED(primitives_on_gles, STATISTICS);

static void queries_of_the_app(void)
{
    GLuint query, result;
    GLint current;
    draw();
    glGetQueryiv(GL_PRIMITIVES_GENERATED, GL_CURRENT_QUERY, &current);
    glGenQueries(1, &query);
    glBeginQuery(GL_PRIMITIVES_GENERATED, query);
    draw_times(2);
    plain_target();
    draw();
    glEndQuery(GL_PRIMITIVES_GENERATED);
    glGetQueryObjectuiv(query, GL_QUERY_RESULT, &result);
    printf("current %d, result %u\n", current, result);

    draw();
    REJECTED(GL_INVALID_OPERATION, glEndQuery(GL_PRIMITIVES_GENERATED));
    glFinish();
    draw_times(4);
    glFinish();
}

static void check_queries_of_the_app(const struct outcome *outcome)
{
    assert_contains(outcome->out, "current 0, result 3");
    for (size_t pass = 0; pass < 3; pass++)
        expect_counter(pass, "primitives", UNKNOWN);
    expect_counter(3, "primitives", 4);
}
COUNTED(queries_of_the_app, STATISTICS);

static void names_never_generated(void)
{
    draw();
    for (GLuint name = 1; name < 5000; name += 100) {
        glBeginQuery(GL_SAMPLES_PASSED, name);
        draw();
        glEndQuery(GL_SAMPLES_PASSED);
    }
}
SCENE(names_never_generated, .gl.profile = COMPATIBILITY, STATISTICS, .is_incomplete = true,
      PASSES({.draws = 1 + 50, .store = PIXELS * 4, .untimed = true}));

static void pass_that_goes_on(void)
{
    draw();
    REJECTED(GL_INVALID_VALUE, glBlitFramebuffer(0, 0, W, H, 0, 0, W, H, ~0U, GL_NEAREST));
    draw();
    glFinish();
    draw_times(3);
    glFinish();
}

static void check_pass_that_goes_on(const struct outcome *outcome)
{
    require(counter(outcome, 0, "primitives") != 1);
    expect_counter(1, "primitives", 3);
}
COUNTED(pass_that_goes_on, STATISTICS);

static void many_frames(void)
{
    for (int frame = 0; frame < 700; frame++) {
        draw_times(frame < 300 ? 1 : 2);
        end_frame();
        glFinish();
    }
}

static void check_many_frames(const struct outcome *outcome)
{
    json_t *report = tool_report(outcome->directory, STRINGS("--frame", "690"));
    assert_float_equal(counter(&(struct outcome){.stream = only_stream(report)}, 0, "primitives"),
                       2, 0);
    json_decref(report);
}
COUNTED(many_frames, STATISTICS);

static void monitor(void)
{
    draw_times(2);
    plain_target();
    draw();
    GLuint own;
    PROC(glGenPerfMonitorsAMD)(1, &own);
    PROC(glBeginPerfMonitorAMD)(own);
    PROC(glEndPerfMonitorAMD)(own);
    glFinish();
}

static void check_monitor(const struct outcome *outcome)
{
    expect_counter(0, "Vertices In", 2 * 3);
    expect_counter(0, "Draw Calls", 2);
    expect_counter(0, "% Busy", 12.5);
    expect_counter(1, "Draw Calls", UNKNOWN);
    assert_contains(outcome->err, "has no counter 'nothing'; 'Spare' needs a run of its own");
}
COUNTED(monitor, .fake = "monitors",
        .environment = STRINGS("TILEMETER_COUNTERS=vertices_in,% Busy,nothing,Draw Calls,spare"));

static void refused_monitor(void)
{
    draw();
}
SCENE(refused_monitor, .fake = "monitors", .environment = STRINGS("TILEMETER_COUNTERS=Refused"),
      .is_incomplete = true, PASSES({FRESH}));

static void draw_writing(uint64_t beats)
{
    draw();
    fake_mali_add(FAKE_MEMORY, WRITE_BEATS, beats);
}

static void *draw_elsewhere(void *unused)
{
    struct gl *sibling = gl_open_sibling(scene_gl, SEPARATE);
    TARGET(.color = GL_R8);
    draw_writing(1000);
    glFinish();
    gl_close(sibling);
    return unused;
}

static void isolated(void)
{
    fake_mali_add(FAKE_MEMORY, WRITE_BEATS, 999);
    plain_target();
    draw_writing(10);
    draw_writing(20);
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    draw_writing(400);
    end_frame();

    TARGET(.depth = D16);
    draw_writing(7);
    pthread_t thread;
    require(pthread_create(&thread, NULL, draw_elsewhere, NULL) == 0);
    pthread_join(thread, NULL);
    glFinish();
}

static void check_isolated(const struct outcome *outcome)
{
    expect_counter(0, "external_write_bytes", (10 + 20) * BEAT_BYTES);
    expect_counter(1, "external_write_bytes", 400 * BEAT_BYTES);
    expect_counter(1, "external_read_bytes", 0);
    expect_counter(2, "external_write_bytes", UNKNOWN);
    expect_counter(3, "external_write_bytes", UNKNOWN);
    require(strstr(driver_calls(outcome, "draw finish").chars, "finish draw draw finish"));
}
COUNTED(isolated, .fake = "",
        .environment = STRINGS("TILEMETER_COUNTERS=mali", "TILEMETER_COUNTER_METHOD=isolated",
                               MALI));

static void overlapped(void)
{
    for (int frame = 0; frame < 20; frame++) {
        draw_writing(50);
        end_frame();
    }
}

static void check_overlapped(const struct outcome *outcome)
{
    const json_t *bytes = element_with(outcome->stream, "counters", "name", "external_write_bytes");
    assert_string(bytes, "method", "overlapped");
    assert_float_equal(json_number_value(member(bytes, "input")), 20 * 50 * BEAT_BYTES, 0);
}
COUNTED(overlapped, .environment = STRINGS("TILEMETER_COUNTERS=mali", MALI));

static void failing_reader(void)
{
    draw();
}
SCENE(failing_reader,
      .environment = STRINGS("TILEMETER_COUNTERS=mali", "TILEMETER_COUNTER_METHOD=isolated",
                             MALI " samples=1"),
      .is_incomplete = true, PASSES({FRESH}));

static void no_mali(void)
{
    draw();
}

static void check_no_mali(const struct outcome *outcome)
{
    assert_contains(outcome->err, "cannot open /dev/mali0");
    expect_counter(0, "external_write_bytes", UNKNOWN);
}
COUNTED(no_mali, .environment = STRINGS("TILEMETER_COUNTERS=mali"));
