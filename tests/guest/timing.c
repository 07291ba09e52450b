/* GPU times on clocks, and GPUs, that misbehave. */
#include "capture/reader.h"
#include "tests/guest/scene.h"

#include <glob.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define KHR_CALIBRATION "VK_KHR_calibrated_timestamps"
#define EXT_CALIBRATION "VK_EXT_calibrated_timestamps"

enum { PACED_FRAMES = 3, ROUNDING_NS = 2000 };

struct window {
    json_int_t start, end;
};

static struct window execution_in_frame(const struct guest *guest, int number, size_t index)
{
    json_t *frame = guest_frame(guest, number);
    json_t *pass = element(frame, "passes", index);
    struct window window = {integer_of(pass, "start_ns"), integer_of(pass, "end_ns")};
    json_decref(frame);
    return window;
}

/* Prints the time before and after each submit. The driver runs the pass in between.
 * The argument is the pause after the first frame. */
GUEST_APP(paced_frames)
{
    struct scene scene = scene_open(0);
    for (uint32_t frame = 0; frame < PACED_FRAMES; frame++) {
        scene_record(&scene, 300 * (frame + 1));
        uint64_t before = monotonic_ns();
        VK_CHECK(client_submit(scene.client->queue, scene.commands, NULL));
        printf("%" PRIu64 " %" PRIu64 "\n", before, monotonic_ns());
        scene_present(&scene, NULL);
        sleep_ms(frame == 0 && argument ? (int)strtol(argument, NULL, 10) : 5);
    }
    client_close(scene.client);
}

static void assert_on_host_clock(const struct guest *guest, const char *clock, double period)
{
    assert_string(guest->stream, "gpu_clock", clock);
    char *printed = guest->process.out;
    for (int frame = 0; frame < PACED_FRAMES; frame++) {
        json_int_t before = strtoll(printed, &printed, 10);
        json_int_t after = strtoll(printed, &printed, 10);
        struct window pass = execution_in_frame(guest, frame, 0);
        assert_in_range(pass.start, before - ROUNDING_NS, after);
        assert_in_range(pass.end, before, after + ROUNDING_NS);
        double duration = SCENE_TICKS(300 * (frame + 1)) * period;
        assert_in_range(pass.end - pass.start, duration, duration + 0.999);
    }
}

GUEST_TEST(calibrated_times_are_on_the_host_clock)
{
    struct guest *guest =
        guest_run(paced_frames, .environment = STRINGS("NULL_DRIVER_PERIOD=52.25"));
    assert_on_host_clock(guest, "calibrated", 52.25);
    guest_free(guest);
}

GUEST_TEST(the_ext_calibration_serves_alone)
{
    struct guest *guest =
        guest_run(paced_frames, .environment = STRINGS("NULL_DRIVER_HIDE=" KHR_CALIBRATION));
    assert_on_host_clock(guest, "calibrated", 1);
    guest_free(guest);
}

#ifdef VK_KHR_calibrated_timestamps
GUEST_TEST(the_khr_calibration_serves_alone)
{
    struct guest *guest =
        guest_run(paced_frames, .environment = STRINGS("NULL_DRIVER_HIDE=" EXT_CALIBRATION));
    assert_on_host_clock(guest, "calibrated", 1);
    guest_free(guest);
}
#else
GUEST_TEST_NEEDING(VK_KHR_calibrated_timestamps)
#endif

static const char no_calibration[] = "NULL_DRIVER_HIDE=" KHR_CALIBRATION "," EXT_CALIBRATION;

GUEST_TEST(without_calibration_the_clock_is_estimated)
{
    struct guest *guest =
        guest_run(paced_frames, .environment = STRINGS(no_calibration, "NULL_DRIVER_PERIOD=2.5"));
    assert_on_host_clock(guest, "estimated", 2.5);
    guest_free(guest);
}

/* The clock wraps 250 ms after it is first read, inside one of three passes of 100 ms. */
enum { LONG_PASSES = 3, LONG_VERTICES = 400000 };

GUEST_APP(long_passes)
{
    struct scene scene = scene_open(0);
    for (int pass = 0; pass < LONG_PASSES; pass++)
        scene_pass(&scene, scene.commands, LONG_VERTICES);
    printf("%" PRIu64 "\n", monotonic_ns());
    client_finish(scene.client, scene.commands);
    scene_present(&scene, NULL);
    scene_frames(&scene, 1, 3);
    printf("%" PRIu64 "\n", monotonic_ns());
    client_close(scene.client);
}

static void assert_a_pass_wrapped(const struct guest *guest)
{
    int wraps = 0;
    for (size_t pass = 0; pass < LONG_PASSES; pass++) {
        const char *start = guest->lines[trace_find(guest, "timestamp *", 2 * pass)];
        const char *end = guest->lines[trace_find(guest, "timestamp *", 2 * pass + 1)];
        wraps += strtoull(strchr(end, ' '), NULL, 10) < strtoull(strchr(start, ' '), NULL, 10);
    }
    assert_int_equal(wraps, 1);
}

static void check_wrapping_clock(const char *calibration)
{
    const json_int_t duration = (json_int_t)(SCENE_TICKS(LONG_VERTICES) * 2.5);
    struct guest *guest = guest_run(
        long_passes, .environment = STRINGS("NULL_DRIVER_BITS=36", "NULL_DRIVER_PERIOD=2.5",
                                            "NULL_DRIVER_WRAP_MS=250", calibration));
    assert_a_pass_wrapped(guest);
    char *printed = guest->process.out;
    json_int_t before = strtoll(printed, &printed, 10) - ROUNDING_NS;
    json_int_t after = strtoll(printed, NULL, 10) + ROUNDING_NS;
    json_int_t start = execution_in_frame(guest, 0, 0).start;
    assert_in_range(start, before, after);
    for (int i = 0; i < LONG_PASSES; i++) {
        struct window pass = execution_in_frame(guest, 0, i);
        assert_int_equal(pass.end - pass.start, duration);
        assert_in_range(pass.start, start + i * duration - 1, start + i * duration + 1);
    }
    struct window later = execution_in_frame(guest, 1, 0);
    assert_in_range(later.start, start + LONG_PASSES * duration - ROUNDING_NS, after);
    assert_int_equal(later.end - later.start, SCENE_TICKS(3) * 2.5);
    guest_free(guest);
}

GUEST_TEST(timestamps_of_36_bits_wrap)
{
    check_wrapping_clock(NULL);
    check_wrapping_clock(no_calibration);
}

/* At 1 ns a tick, 36 bits wrap every 69 s, and apps do pause that long. This clock is 128 times as
 * fast: it wraps in 537 ms. */
GUEST_TEST(times_survive_a_pause_longer_than_the_clocks_range)
{
    struct guest *guest =
        guest_run(paced_frames, .argument = "700",
                  .environment = STRINGS("NULL_DRIVER_BITS=36", "NULL_DRIVER_PERIOD=0.0078125"));
    assert_on_host_clock(guest, "calibrated", 1.0 / 128);
    guest_free(guest);
}

GUEST_TEST(gpu_time_off_adds_no_queries)
{
    struct guest *guest = guest_run(paced_frames, .environment = STRINGS("TILEMETER_GPU_TIME=off"));
    assert_int_equal(trace_count(guest, "*Query*") + trace_count(guest, "*Timestamp*"), 0);
    assert_executions(guest_only_pass(guest), PACED_FRAMES, 0);
    assert_json_null(guest->stream, "gpu_clock");
    guest_free(guest);
}

enum { FRAMES_AFTER_HANG = 500 };

/* Two frames finish. The driver complains of any wait for the rest, or reuse of their buffers. */
GUEST_APP(outruns_a_hung_gpu)
{
    struct scene scene = scene_open(0);
    scene_frames(&scene, 2, 3);
    for (int frame = 0; frame < FRAMES_AFTER_HANG; frame++) {
        VkCommandBuffer commands = client_record(scene.client, scene.client->family);
        scene_pass(&scene, commands, 3);
        scene_dispatch(&scene, commands, 1);
        client_finish(scene.client, commands);
        scene_present(&scene, NULL);
    }
}

GUEST_TEST(a_gpu_that_never_finishes_stalls_nothing)
{
    struct guest *guest = guest_run(outruns_a_hung_gpu, .leaks = true,
                                    .environment = STRINGS("NULL_DRIVER_HANG_AFTER=2"));
    assert_integer(guest->stream, "frames", 2 + FRAMES_AFTER_HANG);
    assert_executions(guest_pass(guest, 0), 2 + FRAMES_AFTER_HANG, 2);
    assert_executions(guest_pass(guest, 1), FRAMES_AFTER_HANG, 0);
    guest_free(guest);
}

enum { DISPATCH_SUBMITS = 20 };

/* Needs no memory, buffer, fence or query of its own. */
GUEST_APP(only_dispatches)
{
    struct scene scene = {.client = client_open((struct client_options){0})};
    scene.compute_pipeline = scene_compute_pipeline(scene.client);
    for (int i = 0; i < DISPATCH_SUBMITS; i++) {
        VkCommandBuffer commands = client_record(scene.client, scene.client->family);
        scene_dispatch(&scene, commands, 1);
        client_finish(scene.client, commands);
    }
    client_close(scene.client);
}

GUEST_TEST(a_driver_out_of_memory_costs_only_the_times)
{
    static const char *const functions[] = {"vkCreateQueryPool", "vkAllocateMemory", "vkMapMemory",
                                            "vkCreateBuffer", "vkCreateFence"};
    for (size_t i = 0; i < COUNT_OF(functions); i++) {
        struct text failure = text_format("NULL_DRIVER_FAIL=%s", functions[i]);
        struct guest *guest =
            guest_run(only_dispatches, .environment = STRINGS(failure.chars), .warnings = 1);
        trace_find(guest, "failed *", 0);
        assert_int_equal(trace_count(guest, "vkCmdDispatch *"), DISPATCH_SUBMITS);
        assert_executions(guest_only_pass(guest), DISPATCH_SUBMITS, 0);
        assert_boolean(guest->stream, "complete", false);
        guest_free(guest);
    }
}

/* The driver complains about a command buffer without loader data. This shows that it saw one of
 * the layer's own, as the app has no copies or fills. */
GUEST_TEST(the_layers_command_buffers_have_loader_data)
{
    struct guest *guest = guest_run(only_dispatches, 0);
    assert_int_equal(trace_count(guest, "vkCmdCopyQueryPoolResults"), DISPATCH_SUBMITS);
    assert_executions(guest_only_pass(guest), DISPATCH_SUBMITS, DISPATCH_SUBMITS);
    guest_free(guest);
}

/* The times of two such submits take more than the layer's 2 MiB for results. */
enum { MANY_PASSES = 70000, LARGE_SUBMITS = 4 };

GUEST_APP(large_submits)
{
    struct scene scene = scene_open(0);
    for (int i = 0; i < MANY_PASSES; i++)
        scene_dispatch(&scene, scene.commands, 1);
    VK_CHECK(vkEndCommandBuffer(scene.commands));
    for (int i = 0; i < LARGE_SUBMITS; i++) {
        VK_CHECK(client_submit(scene.client->queue, scene.commands, NULL));
        VK_CHECK(vkQueueWaitIdle(scene.client->queue));
    }
    client_close(scene.client);
}

static void count_time(void *count, uint64_t execution, struct cap_time time)
{
    (void)execution;
    *(int *)count += time.end_ns > time.start_ns;
}

GUEST_TEST(very_large_submits_keep_their_times)
{
    struct guest *guest = guest_run(large_submits, .like_benchmark = true, .no_report = true);
    glob_t files;
    require(glob(text_format("%s/*.tmc", guest->capture.chars).chars, 0, NULL, &files) == 0);
    struct cap_reader *reader = cap_reader_open(files.gl_pathv[0], (char[CAP_PROBLEM_SIZE]){0});
    require(reader);
    int timed = 0;
    while (cap_reader_step(reader, &(struct cap_visitor){.time = count_time}, &timed))
        ;
    assert_int_equal(timed, MANY_PASSES * LARGE_SUBMITS);
    cap_reader_close(reader);
    globfree(&files);
    guest_free(guest);
}
