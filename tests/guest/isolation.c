/* The isolated method. The null driver's work is counted by a fake Mali GPU, for all queues alike,
 * so a pass has its own figure only if nothing else ran with it. A deadlock fails at the time
 * limit.
 */
#include "capture/counters/mali_counters.h"
#include "tests/guest/counting.h"
#include "tests/mali/fake_mali.h"

#include <semaphore.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    WRITE_BEATS = 47,
    BYTES_PER_BEAT = 256 / 8,
    SIMULTANEOUS = VK_COMMAND_BUFFER_USAGE_SIMULTANEOUS_USE_BIT,
    /* Passes of this many vertices do more than count. */
    LOSES_DEVICE = 7001,
    BLOCKS = 7002,
    UNBLOCKS = 7003,
};

#define MALI "FAKE_MALI=id=0x92020000 csf=0 major=11 minor=40"
#define GPU "NULL_DRIVER_VENDOR=0x13b5", MALI
#define ISOLATED(...) \
    .environment =    \
        STRINGS("TILEMETER_COUNTERS=mali", "TILEMETER_COUNTER_METHOD=isolated", __VA_ARGS__)
#define THREADED GPU, "NULL_DRIVER_THREADS=1"

static sem_t blocked, unblocked;

__attribute__((constructor)) static void make_semaphores(void)
{
    sem_init(&blocked, 0, 0);
    sem_init(&unblocked, 0, 0);
}

bool null_driver_work(uint64_t ticks)
{
    if (ticks == SCENE_TICKS(BLOCKS)) {
        sem_post(&blocked);
        sem_wait(&unblocked);
    } else if (ticks == SCENE_TICKS(UNBLOCKS)) {
        sem_post(&unblocked);
    }
    usleep(300); /* gives any other queue time to intrude */
    fake_mali_add(FAKE_MEMORY, WRITE_BEATS, ticks);
    return ticks != SCENE_TICKS(LOSES_DEVICE);
}

/* Ticks, or a reason. */
#define WHY(reason) (-CAP_UNCOUNTED_##reason)
enum { NEVER_RAN = -COUNTED_NOTHING };

static void expect_ticks(struct counted counted, const int *ticks, size_t count)
{
    assert_int_equal(counted.method, CAP_METHOD_ISOLATED);
    assert_int_equal(counted.execution_count, count);
    const char *name = strstr(counted.names.chars, "external_write_bytes");
    require(name);
    size_t index = 0;
    for (const char *letter = counted.names.chars; letter < name; letter++)
        index += *letter == ',';
    for (size_t i = 0; i < count; i++) {
        struct counted_execution expected = {.why = ticks[i] < 0 ? -ticks[i] : CAP_COUNTED};
        expected.values[index] = ticks[i] < 0 ? 0 : (double)ticks[i] * BYTES_PER_BEAT;
        expect_execution(&counted, i, expected);
    }
    counted_free(&counted);
}

#define EXPECT_TICKS_IN(counted, ...) \
    expect_ticks(counted, (int[]){__VA_ARGS__}, COUNT_OF(((int[]){__VA_ARGS__})))
#define EXPECT_TICKS(guest, ...) EXPECT_TICKS_IN(guest_counted(guest, CAP_MALI_SOURCE), __VA_ARGS__)

static struct scene open_with_queues(uint32_t graphics)
{
    const VkDeviceQueueCreateInfo queues[] = {scene_queues(NULL_FAMILY_GRAPHICS, graphics, 0),
                                              scene_queues(NULL_FAMILY_COMPUTE, 1, 0)};
    return scene_open(QUEUES(queues), .device_extensions = STRINGS(NULL_PRIVATE_EXTENSION));
}

static VkQueue graphics_queue(const struct scene *scene, uint32_t index)
{
    return scene_queue(scene, NULL_FAMILY_GRAPHICS, index);
}

static VkCommandBuffer pass_of(const struct scene *scene, uint32_t vertices)
{
    return recorded_pass(scene, NULL_FAMILY_GRAPHICS, 0, vertices);
}

/* Work that is no pass, like a copy between buffers. */
static void other_work(const struct scene *scene, VkCommandBuffer commands)
{
    DEVICE_FUNCTION(scene->client, vkCmdPrivateNULL)(commands, 0);
}

GUEST_APP(every_shape_of_pass)
{
    struct scene scene = open_with_queues(1);
    VkCommandBuffer first = scene.commands, second = client_record(scene.client, 0);
    VkCommandBuffer twice = scene_secondary(&scene, SIMULTANEOUS, 0);
    scene_dispatch(&scene, twice, 1);
    VK_CHECK(vkEndCommandBuffer(twice));
    VkCommandBuffer draws =
        scene_secondary(&scene, VK_COMMAND_BUFFER_USAGE_RENDER_PASS_CONTINUE_BIT, 0);
    vkCmdDraw(draws, 6, 1, 0, 0);
    VK_CHECK(vkEndCommandBuffer(draws));

    scene_pass(&scene, first, 3);
    other_work(&scene, first);
    scene_clear(&scene, first);
    vkCmdExecuteCommands(first, 2, (VkCommandBuffer[]){twice, twice});
    client_begin_pass(first, &scene.target, VK_SUBPASS_CONTENTS_SECONDARY_COMMAND_BUFFERS, NULL);
    vkCmdExecuteCommands(first, 1, &draws);
    vkCmdEndRenderPass(first);
    scene_segment(&scene, first, VK_RENDERING_SUSPENDING_BIT, 9);
    scene_segment(&scene, second, VK_RENDERING_RESUMING_BIT, 12);
    other_work(&scene, second);
    VK_CHECK(vkEndCommandBuffer(first));
    VK_CHECK(vkEndCommandBuffer(second));

    VkCommandBuffer again = recorded_pass(&scene, NULL_FAMILY_GRAPHICS, SIMULTANEOUS, 15);
    SUBMIT(scene.client->queue, .buffers = {first, second, again, again});
    SUBMIT(scene.client->queue, .buffers = {again});
    scene_close_when_idle(&scene);
}

GUEST_TEST(each_execution_gets_exactly_its_own_work)
{
    /* Without threads the driver runs the work, and so stops, inside the submit. */
    for (int threads = 0; threads < 2; threads++) {
        struct guest *guest =
            guest_run(every_shape_of_pass, ISOLATED(GPU, threads ? "NULL_DRIVER_THREADS=1" : NULL));
        EXPECT_TICKS(guest, SCENE_TICKS(3), NULL_TICKS_PER_COMMAND, NULL_TICKS_PER_COMMAND,
                     NULL_TICKS_PER_COMMAND, SCENE_TICKS(6), SCENE_TICKS(9) + SCENE_TICKS(12),
                     SCENE_TICKS(15), SCENE_TICKS(15), SCENE_TICKS(15));
        guest_free(guest);
    }
}

enum { ROUNDS = 20, RIVALS = 3 };

/* Everything is submitted before anything may start. One queue has no passes. */
GUEST_APP(rival_queues)
{
    struct scene scene = open_with_queues(RIVALS);
    VkSemaphore starts[RIVALS];
    for (uint32_t queue = 0; queue < RIVALS; queue++) {
        starts[queue] = client_semaphore(scene.client);
        SUBMIT(graphics_queue(&scene, queue), .timeline = starts[queue], .waits_for = 1);
    }
    for (uint32_t i = 0; i < ROUNDS * RIVALS; i++)
        SUBMIT(graphics_queue(&scene, i % RIVALS), .buffers = {pass_of(&scene, i)});
    for (uint32_t queue = 0; queue < RIVALS; queue++)
        signal_timeline(&scene, starts[queue], 1);
    for (int i = 0; i < ROUNDS; i++) {
        VkCommandBuffer noise = client_record(scene.client, NULL_FAMILY_COMPUTE);
        other_work(&scene, noise);
        VK_CHECK(vkEndCommandBuffer(noise));
        SUBMIT(scene_queue(&scene, NULL_FAMILY_COMPUTE, 0), .buffers = {noise});
    }
    scene_close_when_idle(&scene);
}

static void expect_growing_passes(const struct guest *guest, int first, int count)
{
    int ticks[ROUNDS * RIVALS];
    for (int i = 0; i < count; i++)
        ticks[i] = SCENE_TICKS(first + i);
    expect_ticks(guest_counted(guest, CAP_MALI_SOURCE), ticks, count);
}

GUEST_TEST(queues_that_are_all_ready_take_turns)
{
    struct guest *guest = guest_run(rival_queues, ISOLATED(THREADED));
    expect_growing_passes(guest, 0, ROUNDS * RIVALS);
    guest_free(guest);
}

GUEST_TEST(frames_before_and_after_the_chosen_ones_do_not_intrude)
{
    struct guest *guest = guest_run(
        rival_queues, ISOLATED(THREADED, "TILEMETER_FRAME_ON=submit", "TILEMETER_FRAMES=10-19"));
    expect_growing_passes(guest, 10, 10);
    guest_free(guest);
}

/* Each batch waits for the one that is submitted after it, and the last for the host. */
GUEST_APP(waits_before_signals)
{
    struct scene scene = open_with_queues(NULL_QUEUES_PER_FAMILY);
    VkSemaphore timeline = client_semaphore(scene.client);
    for (uint32_t i = 0; i < 2 * NULL_QUEUES_PER_FAMILY; i++) {
        uint32_t queue = i % NULL_QUEUES_PER_FAMILY;
        SUBMIT(graphics_queue(&scene, queue), {pass_of(&scene, i)}, timeline,
               .waits_for = i - queue + NULL_QUEUES_PER_FAMILY - queue);
    }
    /* The host itself first waits for a pass that was submitted after all those. */
    VkQueue compute = scene_queue(&scene, NULL_FAMILY_COMPUTE, 0);
    SUBMIT(compute, .buffers = {recorded_pass(&scene, NULL_FAMILY_COMPUTE, 0, 0)});
    VK_CHECK(vkQueueWaitIdle(compute));
    signal_timeline(&scene, timeline, 1);
    scene_close_when_idle(&scene);
}

GUEST_TEST(a_wait_before_its_signal_holds_nobody_up)
{
    struct guest *guest = guest_run(waits_before_signals, ISOLATED(THREADED));
    EXPECT_TICKS(guest, SCENE_TICKS(0), SCENE_TICKS(1), SCENE_TICKS(2), SCENE_TICKS(3),
                 SCENE_TICKS(4), SCENE_TICKS(5), SCENE_TICKS(6), SCENE_TICKS(7),
                 NULL_TICKS_PER_COMMAND);
    guest_free(guest);
}

/* One buffer is in flight for all frames at once. */
GUEST_APP(in_flight_across_frames)
{
    struct scene scene = scene_open(0);
    VkCommandBuffer commands = recorded_pass(&scene, NULL_FAMILY_GRAPHICS, SIMULTANEOUS, 3);
    VkSemaphore timeline = client_semaphore(scene.client);
    for (uint64_t frame = 0; frame < 6; frame++) {
        SUBMIT(scene.client->queue, {commands}, timeline, .waits_for = 1 + frame);
        scene_present(&scene, NULL);
    }
    signal_timeline(&scene, timeline, 1);
    scene_close_when_idle(&scene);
}

GUEST_TEST(runs_outside_the_chosen_frames_pass_their_stops)
{
    struct guest *guest =
        guest_run(in_flight_across_frames, ISOLATED(THREADED, "TILEMETER_FRAMES=2-3"));
    EXPECT_TICKS(guest, SCENE_TICKS(3), SCENE_TICKS(3));
    guest_free(guest);
}

/* Two queues run one buffer. Then such a buffer starts a pass that an ordinary one ends. */
GUEST_APP(shared_between_queues)
{
    struct scene scene = open_with_queues(2);
    VkCommandBuffer shared = recorded_pass(&scene, NULL_FAMILY_GRAPHICS, SIMULTANEOUS, 3);
    for (uint32_t queue = 0; queue < 2; queue++)
        SUBMIT(graphics_queue(&scene, queue), .buffers = {shared, pass_of(&scene, 6), shared});

    VkCommandBuffer start = client_record(scene.client, 0), end = client_record(scene.client, 0);
    VK_CHECK(vkResetCommandBuffer(start, 0));
    client_begin(start, SIMULTANEOUS);
    scene_segment(&scene, start, VK_RENDERING_SUSPENDING_BIT, 3);
    scene_segment(&scene, end, VK_RENDERING_RESUMING_BIT, 3);
    scene_pass(&scene, end, 9);
    VK_CHECK(vkEndCommandBuffer(start));
    VK_CHECK(vkEndCommandBuffer(end));
    SUBMIT(scene.client->queue, .buffers = {start, end});
    scene_close_when_idle(&scene);
}

GUEST_TEST(a_buffer_that_queues_may_share_is_unknown_and_disturbs_none)
{
    struct guest *guest = guest_run(shared_between_queues, ISOLATED(THREADED));
    EXPECT_TICKS(guest, WHY(SIMULTANEOUS), SCENE_TICKS(6), WHY(SIMULTANEOUS), WHY(SIMULTANEOUS),
                 SCENE_TICKS(6), WHY(SIMULTANEOUS), WHY(SIMULTANEOUS), WHY(NOT_ALONE));
    guest_free(guest);
}

GUEST_APP(every_queue)
{
    run_on_every_queue();
}

GUEST_TEST(transfer_queues_and_protected_work_are_unknown)
{
    struct guest *guest = guest_run(every_queue, ISOLATED(GPU));
    EXPECT_TICKS(guest, NULL_TICKS_PER_COMMAND, NULL_TICKS_PER_COMMAND, WHY(UNSUPPORTED),
                 NULL_TICKS_PER_COMMAND, WHY(PROTECTED));
    guest_free(guest);
}

/* As when a shader spins until one on another queue has run. */
GUEST_APP(pass_that_needs_another)
{
    struct scene scene = open_with_queues(2);
    SUBMIT(graphics_queue(&scene, 0), .buffers = {pass_of(&scene, BLOCKS)});
    sem_wait(&blocked);
    SUBMIT(graphics_queue(&scene, 1), .buffers = {pass_of(&scene, UNBLOCKS)});
    VK_CHECK(vkDeviceWaitIdle(scene.client->device));
    SUBMIT(graphics_queue(&scene, 1), .buffers = {pass_of(&scene, 3)});
    scene_close_when_idle(&scene);
}

GUEST_TEST(a_pass_that_stands_still_lets_others_run_uncounted)
{
    struct guest *guest = guest_run(pass_that_needs_another, ISOLATED(THREADED));
    EXPECT_TICKS(guest, WHY(NOT_ALONE), WHY(NOT_ALONE), SCENE_TICKS(3));
    guest_free(guest);
}

/* The lost device has its turn, and is destroyed only after the other has finished. */
GUEST_APP(one_of_two_devices_is_lost)
{
    struct scene lost = scene_open(0), other = scene_open(0);
    VkSemaphore start = client_semaphore(lost.client);
    SUBMIT(lost.client->queue, {pass_of(&lost, LOSES_DEVICE)}, start, .waits_for = 1);
    SUBMIT(lost.client->queue, .buffers = {pass_of(&lost, 3)});
    signal_timeline(&lost, start, 1);
    require(vkDeviceWaitIdle(lost.client->device) == VK_ERROR_DEVICE_LOST);
    require(client_submit(lost.client->queue, pass_of(&lost, 3), NULL) == VK_ERROR_DEVICE_LOST);
    SUBMIT(other.client->queue, .buffers = {pass_of(&other, 6)});
    scene_close_when_idle(&other);
    client_close(lost.client);
}

GUEST_TEST(a_lost_device_gives_up_its_turn)
{
    struct guest *guest = guest_run(one_of_two_devices_is_lost, ISOLATED(THREADED), .warnings = 1);
    EXPECT_TICKS(guest, NEVER_RAN, NEVER_RAN, SCENE_TICKS(6));
    guest_free(guest);
}

/* At the fork, one queue is in the middle of a pass and the other has a turn to come. */
GUEST_APP(forks_in_a_pass)
{
    struct scene scene = open_with_queues(2);
    /* A thread allocates as it starts, and a child of GCC 12's ASan would inherit that lock. */
    SUBMIT(graphics_queue(&scene, 1), .buffers = {VK_NULL_HANDLE});
    VK_CHECK(vkQueueWaitIdle(graphics_queue(&scene, 1)));
    SUBMIT(graphics_queue(&scene, 0), .buffers = {pass_of(&scene, BLOCKS)});
    sem_wait(&blocked);
    VkSemaphore child_is_done = client_semaphore(scene.client);
    SUBMIT(graphics_queue(&scene, 1), {pass_of(&scene, 3)}, child_is_done, .waits_for = 1);
    pid_t child = fork();
    if (child == 0) {
        struct scene own = scene_open(0);
        SUBMIT(own.client->queue, .buffers = {pass_of(&own, 6)});
        scene_close_when_idle(&own);
        exit(EXIT_SUCCESS);
    }
    int status;
    require(waitpid(child, &status, 0) == child && status == 0);
    printf("%d %d\n", getpid(), child);
    sem_post(&unblocked);
    VK_CHECK(vkQueueWaitIdle(graphics_queue(&scene, 0)));
    signal_timeline(&scene, child_is_done, 1);
    scene_close_when_idle(&scene);
}

static struct counted of_process(const struct guest *guest, long pid)
{
    return counted_read(guest->capture.chars, text_format("*[-.]%ld[-.]*tmc", pid).chars,
                        CAP_MALI_SOURCE);
}

GUEST_TEST(a_forked_child_has_turns_of_its_own)
{
    struct guest *guest = guest_run(forks_in_a_pass, ISOLATED(THREADED), .leaks = true);
    char *printed = guest->process.out;
    long parent = strtol(printed, &printed, 10), child = strtol(printed, NULL, 10);
    EXPECT_TICKS_IN(of_process(guest, parent), SCENE_TICKS(BLOCKS), SCENE_TICKS(3));
    EXPECT_TICKS_IN(of_process(guest, child), SCENE_TICKS(6));
    guest_free(guest);
}

static struct scene exiting;

static void finish_at_exit(void)
{
    sem_post(&unblocked);
    SUBMIT(exiting.client->queue, .buffers = {pass_of(&exiting, 3)});
    VK_CHECK(vkDeviceWaitIdle(exiting.client->device));
    client_close(exiting.client);
    puts("finished");
}

/* With an argument, a handler that runs after the layer's waits for the GPU. */
GUEST_APP(exits_in_a_pass)
{
    if (argument)
        atexit(finish_at_exit);
    exiting = open_with_queues(2);
    SUBMIT(graphics_queue(&exiting, 0), .buffers = {pass_of(&exiting, 6)});
    SUBMIT(graphics_queue(&exiting, 0),
           .buffers = {pass_of(&exiting, BLOCKS), pass_of(&exiting, 3)});
    sem_wait(&blocked);
    SUBMIT(graphics_queue(&exiting, 1), .buffers = {pass_of(&exiting, 3)});
}

GUEST_TEST(exit_opens_every_stop)
{
    struct guest *guest =
        guest_run(exits_in_a_pass, .argument = "waits", ISOLATED(THREADED), .leaks = true);
    assert_string_equal(guest->process.out, "finished\n");
    EXPECT_TICKS(guest, SCENE_TICKS(6), WHY(NOT_ALONE), WHY(NOT_ALONE), WHY(NOT_ALONE),
                 WHY(NOT_ALONE));
    guest_free(guest);
}

GUEST_TEST(exit_does_not_wait_for_a_pass)
{
    struct guest *guest = guest_run(exits_in_a_pass, ISOLATED(THREADED), .leaks = true);
    struct counted counted = guest_counted(guest, CAP_MALI_SOURCE);
    assert_int_equal(counted.executions[0].why, CAP_COUNTED);
    assert_int_equal(counted.executions[1].why, COUNTED_NOTHING);
    counted_free(&counted);
    guest_free(guest);
}

GUEST_APP(refused_submits)
{
    struct scene scene = scene_open(0);
    const struct null_probe failure = {NULL_STRUCTURE_TYPE_PROBE,
                                       .result = VK_ERROR_OUT_OF_DEVICE_MEMORY};
    for (uint32_t i = 0; i < 3; i++) {
        require(client_submit(scene.client->queue, pass_of(&scene, 600), &failure) ==
                failure.result);
        SUBMIT(scene.client->queue, .buffers = {pass_of(&scene, i)});
    }
    scene_close_when_idle(&scene);
}

GUEST_TEST(a_refused_submit_gives_up_its_turn)
{
    struct guest *guest = guest_run(refused_submits, ISOLATED(THREADED));
    expect_growing_passes(guest, 0, 3);
    guest_free(guest);
}

GUEST_TEST(the_app_runs_on_without_events_or_samples)
{
    struct guest *guest =
        guest_run(refused_submits, ISOLATED(THREADED, "NULL_DRIVER_FAIL=vkCreateEvent"));
    EXPECT_TICKS(guest, WHY(FAILED), WHY(FAILED), WHY(FAILED));
    guest_free(guest);

    guest = guest_run(refused_submits, ISOLATED(GPU " samples=2"), .warnings = 1);
    EXPECT_TICKS(guest, SCENE_TICKS(0), WHY(FAILED), WHY(FAILED));
    guest_free(guest);
}

/* The driver traces each event that it is asked for, and fails. */
GUEST_TEST(only_a_driver_that_heeds_the_host_is_made_to_wait)
{
    const char *no_events = "NULL_DRIVER_FAIL=vkCreateEvent";
    struct guest *guest = guest_run(refused_submits, ISOLATED(GPU, no_events));
    assert_true(trace_count(guest, "failed vkCreateEvent") > 0);
    guest_free(guest);

    guest = guest_run(refused_submits, ISOLATED(MALI, "NULL_DRIVER_VENDOR=0x10de", no_events),
                      .warnings = 1);
    assert_contains(guest->process.err, "not Arm's");
    assert_int_equal(trace_count(guest, "failed vkCreateEvent"), 0);
    guest_free(guest);
}
