/* The annotator is fed by hand here, so that nothing depends on timing. */
#include "capture/streamline/annotator.h"
#include "tests/streamline/listener.h"
#include "tests/unit/synthetic.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <time.h>
#include <unistd.h>

enum { W = 100, H = 50, PASS_NS = 3000, SECOND = 1000000000 };

static struct scene {
    struct listener listener;
    struct cap_annotator *annotator;
    struct synthetic *capture;
} scenes[8], *scene = scenes; /* an annotator is never freed */

static int set_up(void **state)
{
    (void)state;
    scene++;
    scene->listener = listener_on_unix_socket();
    scene->annotator = cap_annotator_new(&(struct cap_settings){0});
    scene->capture = synthetic_start("run", 1);
    return 0;
}

static int tear_down(void **state)
{
    (void)state;
    return close(scene->listener.socket);
}

static void feed(void)
{
    cap_bytes bytes = {0};
    cap_encoder_take(&scene->capture->encoder, &bytes);
    cap_annotator_feed(scene->annotator, bytes.items, bytes.count);
    free(bytes.items);
}

static int64_t now_ns(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return now.tv_sec * (int64_t)SECOND + now.tv_nsec;
}

/* Two passes with one key. Their times come in the next helping. */
static void run_frame(uint64_t start_ns)
{
    struct cap_encoder *encoder = &scene->capture->encoder;
    synthetic_pass(scene->capture, synthetic_color(1, W, H), "blur", 1);
    synthetic_pass(scene->capture, synthetic_color(2, W, H), "blur", 1);
    synthetic_frame(scene->capture);
    feed();
    const struct cap_time times[] = {{start_ns, start_ns + PASS_NS},
                                     {start_ns + PASS_NS, start_ns + 3 * (uint64_t)PASS_NS}};
    cap_encode_times(encoder, encoder->execution_count - 2, times, 2);
    feed();
}

static void passes_are_jobs_at_their_gpu_times(void **state)
{
    (void)state;
    listener_listen(scene->listener);
    int64_t earliest = now_ns(CLOCK_MONOTONIC_RAW), start = now_ns(CLOCK_MONOTONIC);
    int64_t latest = now_ns(CLOCK_MONOTONIC_RAW);
    run_frame(start - SECOND);

    struct heard heard = listener_hear(listener_accept(scene->listener), false);
    assert_int_equal(heard.job_count, 2);
    assert_contains(heard.jobs[0].text, ".1 blur 100x50 RGBA8");
    assert_contains(heard.jobs[1].text, ".2 blur 100x50 RGBA8");
    const int64_t drift_ns = SECOND / 100;
    assert_in_range(heard.jobs[0].start_ns + SECOND, earliest - drift_ns, latest + drift_ns);
    assert_int_equal(heard.jobs[1].start_ns - heard.jobs[0].start_ns, PASS_NS);
    assert_int_equal(heard.jobs[1].duration_ns, 2 * PASS_NS);
    assert_string_equal(heard.last_marker, "tilemeter frame 0");
    assert_int_equal(heard.totals[0], 0);
    assert_int_equal(heard.totals[1], 2 * W * H * 4);
}

static void a_listener_may_come_late_and_vanish(void **state)
{
    (void)state;
    run_frame(SECOND);
    listener_listen(scene->listener);
    run_frame(SECOND);
    int connection = listener_accept(scene->listener);
    assert_string_equal(listener_hear(connection, false).last_marker, "tilemeter frame 1");

    close(connection);
    run_frame(SECOND);
    run_frame(SECOND);
    struct heard heard = listener_hear(listener_accept(scene->listener), false);
    assert_string_equal(heard.last_marker, "tilemeter frame 3");
    assert_contains(heard.view, "tilemeter: ");
    assert_int_equal(heard.tracks, 2);
}

static void a_listener_that_never_reads_holds_nothing_up(void **state)
{
    (void)state;
    enum { FRAMES = 40000 };
    listener_listen(scene->listener);
    for (int frame = 0; frame < FRAMES; frame++)
        run_frame(SECOND);
    assert_in_range(listener_hear(listener_accept(scene->listener), true).markers, 1, FRAMES - 1);
}

static void a_socket_that_took_our_number_is_left_alone(void **state)
{
    (void)state;
    int ours = open("/dev/null", O_RDONLY), pair[2];
    close(ours);
    listener_listen(scene->listener);
    run_frame(SECOND);
    require(socketpair(AF_UNIX, SOCK_STREAM, 0, pair) == 0 && pair[0] > ours);
    require(dup2(pair[0], ours) == ours);
    run_frame(SECOND);

    char byte;
    require(recv(pair[1], &byte, 1, MSG_DONTWAIT) < 0);
    require(write(ours, "x", 1) == 1 && read(pair[1], &byte, 1) == 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(passes_are_jobs_at_their_gpu_times, set_up, tear_down),
        cmocka_unit_test_setup_teardown(a_listener_may_come_late_and_vanish, set_up, tear_down),
        cmocka_unit_test_setup_teardown(a_listener_that_never_reads_holds_nothing_up, set_up,
                                        tear_down),
        cmocka_unit_test_setup_teardown(a_socket_that_took_our_number_is_left_alone, set_up,
                                        tear_down),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
