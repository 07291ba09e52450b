/* Processes that are killed, fork, or end without tidying up. */
#include "capture/reader.h"
#include "tests/guest/scene.h"
#include "tests/support/files.h"

#include <glob.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { FRAMES = 10, KILLED = 128 + SIGKILL };

static void assert_whole(const json_t *stream, int frames)
{
    assert_boolean(stream, "complete", true);
    assert_integer(stream, "frames", frames);
    assert_length(stream, "passes", 1);
    assert_executions(element(stream, "passes", 0), frames, frames);
}

static void assert_cut_short(const struct guest *guest)
{
    assert_boolean(guest->stream, "complete", false);
    assert_int_not_equal(length_of(guest->stream, "notes"), 0);
}

static void count_frame(void *frames, enum cap_frame_cause cause, uint64_t host_ns)
{
    (void)cause, (void)host_ns;
    ++*(int *)frames;
}

static void count_time(void *times, uint64_t execution, struct cap_time time)
{
    (void)execution, (void)time;
    ++*(int *)times;
}

static int count_written(const struct cap_visitor *visitor)
{
    glob_t files;
    if (glob(text_format("%s/*.tmc", getenv("TILEMETER_OUTPUT")).chars, 0, NULL, &files) != 0)
        return 0;
    char problem[CAP_PROBLEM_SIZE];
    struct cap_reader *reader = cap_reader_open(files.gl_pathv[0], problem);
    globfree(&files);
    int count = 0;
    while (reader && cap_reader_step(reader, visitor, &count))
        ;
    if (reader)
        cap_reader_close(reader);
    return count;
}

/* Makes no Vulkan call, so the layer has to write by itself. */
static void wait_until_written(void)
{
    struct text shaders = text_format("%s/shaders/*.spv", getenv("TILEMETER_OUTPUT"));
    while (count_written(&(struct cap_visitor){.frame = count_frame}) < FRAMES ||
           count_written(&(struct cap_visitor){.time = count_time}) < FRAMES ||
           file_count(shaders.chars) < 3)
        sleep_ms(10);
}

GUEST_APP(killed_while_idle)
{
    struct scene scene = scene_open(0);
    scene_frames(&scene, FRAMES, 3);
    wait_until_written();
    raise(SIGKILL);
}

GUEST_TEST(a_kill_after_a_pause_loses_nothing)
{
    struct guest *guest = guest_run(killed_while_idle, .status = KILLED);
    assert_cut_short(guest);
    assert_integer(guest->stream, "frames", FRAMES);
    assert_executions(guest_only_pass(guest), FRAMES, FRAMES);
    assert_int_equal(file_count(text_format("%s/shaders/*.spv", guest->capture.chars).chars), 3);
    guest_free(guest);
}

GUEST_APP(exits_without_destroying)
{
    struct scene scene = scene_open(0);
    scene_frames(&scene, FRAMES, 3);
}

GUEST_TEST(an_exit_without_destroying_the_device_is_complete)
{
    struct guest *guest = guest_run(exits_without_destroying, .leaks = true);
    assert_whole(guest->stream, FRAMES);
    guest_free(guest);
}

static struct scene scene_until_exit;

static void finish_at_exit(void)
{
    scene_frames(&scene_until_exit, 1, 3);
    client_close(scene_until_exit.client);
}

/* With an argument, the handler is older than any of the layer's, and so runs after them. */
GUEST_APP(destroys_at_exit)
{
    if (argument)
        require(atexit(finish_at_exit) == 0);
    scene_until_exit = scene_open(0);
    scene_frames(&scene_until_exit, FRAMES, 3);
    if (!argument)
        require(atexit(finish_at_exit) == 0);
}

GUEST_TEST(an_exit_handler_may_draw_and_destroy_the_device)
{
    const char *const arguments[] = {NULL, "registered first"};
    for (size_t i = 0; i < COUNT_OF(arguments); i++) {
        struct guest *guest = guest_run(destroys_at_exit, .argument = arguments[i]);
        assert_int_equal(trace_count(guest, "vkDestroyDevice"), 1);
        assert_whole(guest->stream, FRAMES + 1);
        guest_free(guest);
    }
}

static void exit_at_once(int signal)
{
    (void)signal;
    exit(0); /* NOLINT(bugprone-signal-handler,cert-sig30-c): unsafe, but apps do it */
}

/* At a present the layer reads the clock with its lock held, so this can put a signal there. */
static volatile sig_atomic_t signal_at_next_clock;
static pid_t signalled_thread;

__attribute__((visibility("default"))) int clock_gettime(clockid_t clock_id, struct timespec *tp)
{
    if (signal_at_next_clock && gettid() == signalled_thread) {
        signal_at_next_clock = false;
        raise(SIGTERM);
    }
    return (int)syscall(SYS_clock_gettime, clock_id, tp);
}

GUEST_APP(exits_in_a_signal_handler)
{
    struct scene scene = scene_open(0);
    scene_frames(&scene, FRAMES, 3);
    wait_until_written();
    signal(SIGTERM, exit_at_once);
    scene_record(&scene, 3);
    VK_CHECK(client_submit(scene.client->queue, scene.commands, NULL));
    signalled_thread = gettid();
    signal_at_next_clock = true;
    scene_present(&scene, NULL);
    abort();
}

GUEST_TEST(an_exit_that_interrupts_the_layer_does_not_hang)
{
    struct guest *guest = guest_run(exits_in_a_signal_handler, .leaks = true);
    assert_integer(guest->stream, "frames", FRAMES);
    guest_free(guest);
}

static void run_one_instance(int frames)
{
    struct scene scene = scene_open(0);
    scene_frames(&scene, frames, 3);
    client_close(scene.client);
}

enum { INSTANCES = 20 };

GUEST_APP(instances_in_a_loop)
{
    run_one_instance(1);
    size_t files = file_count("/proc/self/fd/*"), threads = file_count("/proc/self/task/*");
    for (int i = 1; i < INSTANCES; i++)
        run_one_instance(1);
    require(file_count("/proc/self/fd/*") <= files);
    /* The layer's two threads can stay listed for a moment after they are joined. */
    require(file_count("/proc/self/task/*") <= threads + 2);
}

GUEST_TEST(instances_made_in_a_loop_share_one_stream)
{
    struct guest *guest = guest_run(instances_in_a_loop, 0);
    assert_whole(only_stream(guest->report), INSTANCES);
    assert_length(guest->report, "other_runs", 0);
    guest_free(guest);
}

/* The child leaves through exit, which runs the layer's handlers with the parent's unwritten data
 * in memory. With an argument, it first draws through an instance of its own. */
GUEST_APP(forks)
{
    struct scene scene = scene_open(0);
    scene_frames(&scene, FRAMES, 3);
    pid_t child = fork();
    require(child >= 0);
    if (child == 0) {
        if (argument)
            run_one_instance(3);
        exit(0);
    }
    int status;
    require(waitpid(child, &status, 0) == child && status == 0);
    scene_frames(&scene, FRAMES, 3);
    client_close(scene.client);
}

GUEST_TEST(a_forked_child_leaves_its_parents_capture_alone)
{
    struct guest *guest = guest_run(forks, .leaks = true);
    assert_whole(only_stream(guest->report), 2 * FRAMES);
    guest_free(guest);
}

GUEST_TEST(a_forked_child_that_draws_has_its_own_stream)
{
    struct guest *guest = guest_run(forks, .argument = "draws", .leaks = true);
    assert_length(guest->report, "streams", 2);
    assert_integer(guest->stream, "pid", guest->process.pid);
    assert_whole(guest->stream, 2 * FRAMES);
    json_t *child = element(guest->report, "streams", 1);
    assert_whole(child, 3);
    assert_length(element(child, "passes", 0), "shaders", 2);
    guest_free(guest);
}
