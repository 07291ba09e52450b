/* Statistics and performance queries on devices, queues and submits that lavapipe does not have. */
#include "tests/guest/counting.h"

#include <string.h>

#define PERFORMANCE VK_KHR_PERFORMANCE_QUERY_EXTENSION_NAME
#define COUNTERS(names) .environment = STRINGS("TILEMETER_COUNTERS=" names)
#define WHY(reason)                   \
    {                                 \
        .why = CAP_UNCOUNTED_##reason \
    }

/* The driver gives the ticks that were spent, for every statistic. */
#define DRAW_TICKS(vertices) ((vertices)*NULL_TICKS_PER_VERTEX)
#define DRAWN(vertices)                                                       \
    {                                                                         \
        CAP_COUNTED,                                                          \
        {                                                                     \
            DRAW_TICKS(vertices), DRAW_TICKS(vertices), DRAW_TICKS(vertices), \
                DRAW_TICKS(vertices), DRAW_TICKS(vertices), 0                 \
        }                                                                     \
    }
#define DISPATCHED                                                  \
    {                                                               \
        CAP_COUNTED,                                                \
        {                                                           \
            [CAP_STAT_COMPUTE_INVOCATIONS] = NULL_TICKS_PER_COMMAND \
        }                                                           \
    }
#define TICKS(vertices)           \
    {                             \
        CAP_COUNTED,              \
        {                         \
            SCENE_TICKS(vertices) \
        }                         \
    }

#define EXPECT_SOURCE(guest, source, ...)                        \
    do {                                                         \
        struct counted of_source = guest_counted(guest, source); \
        EXPECT_COUNTED(&of_source, __VA_ARGS__);                 \
        counted_free(&of_source);                                \
    } while (0)

static void expect_set(const struct guest *guest, const char *source, const char *names,
                       const char *problem)
{
    struct counted counted = guest_counted(guest, source);
    assert_true(counted.is_declared);
    assert_string_equal(counted.names.chars, names);
    assert_string_equal(counted.problem.chars, problem);
    counted_free(&counted);
}

/* These lie in read-only memory, where a write would kill the app. */
static const VkPhysicalDevicePerformanceQueryFeaturesKHR unused_performance = {
    .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PERFORMANCE_QUERY_FEATURES_KHR};
static const VkPhysicalDeviceFeatures2 features = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2,
                                                   (void *)&unused_performance,
                                                   {.multiDrawIndirect = VK_TRUE}};
static const VkPhysicalDeviceVulkan12Features after_known = {
    .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES, .pNext = (void *)&features};
static const struct null_probe after_unknown = {NULL_STRUCTURE_TYPE_PROBE, &features, .value = 7};

GUEST_APP(one_pass)
{
    const char *how = argument ? argument : "";
    struct scene scene =
        scene_open(.device_chain = strcmp(how, "known") == 0     ? (const void *)&after_known
                                   : strcmp(how, "unknown") == 0 ? (const void *)&after_unknown
                                                                 : NULL,
                   .device_extensions = strcmp(how, "profiles") == 0 ? STRINGS(PERFORMANCE) : NULL);
    bool finds_lock = vkGetDeviceProcAddr(scene.client->device, "vkAcquireProfilingLockKHR");
    require(finds_lock == (strcmp(how, "profiles") == 0));
    scene_pass(&scene, scene.commands, 3);
    scene_finish(&scene);
}

GUEST_TEST(without_counters_the_driver_sees_nothing_of_them)
{
    struct guest *guest = guest_run(one_pass, 0);
    assert_int_equal(trace_count(guest, "vkCmdBeginQuery"), 0);
    assert_int_equal(trace_count(guest, "extension " PERFORMANCE), 0);
    guest_free(guest);
}

GUEST_TEST(features_are_enabled_in_a_copy_of_the_chain)
{
    struct guest *guest = guest_run(one_pass, .argument = "known", COUNTERS("stats,ticks"));
    assert_int_equal(trace_count(guest, "feature multiDrawIndirect"), 1);
    EXPECT_SOURCE(guest, CAP_STATISTICS_SOURCE, DRAWN(3));
    EXPECT_SOURCE(guest, PERFORMANCE, TICKS(3));
    guest_free(guest);
}

GUEST_TEST(a_chain_that_cannot_be_copied_is_left_alone)
{
    struct guest *guest =
        guest_run(one_pass, .argument = "unknown", COUNTERS("stats"), .warnings = 1);
    assert_contains(guest->process.err, "a structure that the layer cannot copy");
    assert_int_equal(trace_count(guest, "probe vkCreateDevice 7"), 1);
    EXPECT_SOURCE(guest, CAP_STATISTICS_SOURCE, {.why = COUNTED_NOTHING});
    assert_executions(guest_only_pass(guest), 1, 1);
    guest_free(guest);
}

GUEST_TEST(a_driver_without_the_queries_gets_a_message_for_each)
{
    struct guest *guest =
        guest_run(one_pass, .warnings = 2,
                  .environment = STRINGS("TILEMETER_COUNTERS=stats,ticks",
                                         "NULL_DRIVER_HIDE=pipelineStatisticsQuery," PERFORMANCE));
    expect_set(guest, CAP_STATISTICS_SOURCE, "", "the driver has no pipeline statistics");
    expect_set(guest, PERFORMANCE, "", "the driver does not offer it");
    guest_free(guest);
}

GUEST_TEST(a_device_that_is_refused_with_counters_is_created_without)
{
    struct guest *guest = guest_run(
        one_pass, .warnings = 1,
        .environment = STRINGS("TILEMETER_COUNTERS=ticks", "NULL_DRIVER_FAIL=" PERFORMANCE));
    expect_set(guest, PERFORMANCE, "", "the driver refused to create a device with these queries");
    assert_executions(guest_only_pass(guest), 1, 1);
    guest_free(guest);
}

GUEST_TEST(a_list_names_the_counters_and_measures_none)
{
    struct guest *guest = guest_run(one_pass, COUNTERS("list"));
    expect_set(guest, PERFORMANCE, "Tile bytes,Ticks,Debt,Deep debt,Busy,Heat,Rival", "");
    struct counted statistics = guest_counted(guest, CAP_STATISTICS_SOURCE);
    assert_int_equal(statistics.method, CAP_METHOD_OFFERED);
    assert_int_equal(statistics.counter_count, CAP_STAT_COUNT);
    counted_free(&statistics);
    assert_int_equal(trace_count(guest, "vkCmdBeginQuery"), 0);
    assert_int_equal(trace_count(guest, "extension " PERFORMANCE), 0);
    guest_free(guest);
}

GUEST_TEST(every_storage_and_unit_is_read_in_the_order_asked_for)
{
    struct guest *guest =
        guest_run(one_pass, COUNTERS("heat,tile_bytes,busy,deep_debt,debt,ticks"));
    const double ticks = SCENE_TICKS(3);
    struct counted counted = guest_counted(guest, PERFORMANCE);
    EXPECT_COUNTED(
        &counted,
        {CAP_COUNTED, {ticks + 0.25, 2 * ticks, ticks / 1024, -ticks * 0x1p32, -ticks, ticks}});
    const enum cap_unit units[] = {CAP_UNIT_LEVEL, CAP_UNIT_BYTES, CAP_UNIT_PERCENT,
                                   CAP_UNIT_ITEMS, CAP_UNIT_ITEMS, CAP_UNIT_CYCLES};
    assert_memory_equal(counted.units, units, sizeof units);
    counted_free(&counted);
    guest_free(guest);
}

GUEST_TEST(counters_that_do_not_fit_are_named_and_the_rest_measured)
{
    struct guest *guest = guest_run(one_pass, COUNTERS("ticks,rival,whole,tocks"), .warnings = 1);
    expect_set(guest, PERFORMANCE, "Ticks",
               "this device has no counter 'tocks'; "
               "'Rival' does not fit in one run with the counters before it; "
               "'Whole' counts only whole command buffers");
    EXPECT_SOURCE(guest, PERFORMANCE, TICKS(3));
    guest_free(guest);
}

GUEST_TEST(the_lock_is_never_waited_for)
{
    struct guest *guest =
        guest_run(one_pass, .warnings = 1,
                  .environment = STRINGS("TILEMETER_COUNTERS=ticks",
                                         "NULL_DRIVER_FAIL=vkAcquireProfilingLockKHR"));
    assert_contains(guest->process.err, "profiling lock");
    assert_int_equal(trace_count(guest, "vkCmdBeginQuery"), 0);
    guest_free(guest);
}

GUEST_TEST(an_app_that_profiles_itself_keeps_the_extension)
{
    struct guest *guest =
        guest_run(one_pass, .argument = "profiles", COUNTERS("ticks"), .warnings = 1);
    expect_set(guest, PERFORMANCE, "", "the app uses the extension itself");
    guest_free(guest);
}

GUEST_TEST(without_query_pools_passes_are_unknown)
{
    struct guest *guest = guest_run(one_pass, .warnings = 1,
                                    .environment = STRINGS("TILEMETER_COUNTERS=stats,ticks",
                                                           "NULL_DRIVER_FAIL=vkCreateQueryPool"));
    EXPECT_SOURCE(guest, CAP_STATISTICS_SOURCE, WHY(FAILED));
    EXPECT_SOURCE(guest, PERFORMANCE, WHY(FAILED));
    guest_free(guest);
}

GUEST_APP(every_queue)
{
    run_on_every_queue();
}

GUEST_TEST(each_queue_counts_what_it_can)
{
    struct guest *guest = guest_run(every_queue, COUNTERS("stats,tile_bytes,ticks"));
    const double ticks = NULL_TICKS_PER_COMMAND;
    EXPECT_SOURCE(guest, CAP_STATISTICS_SOURCE, DISPATCHED, DISPATCHED, {.why = COUNTED_NOTHING},
                  DISPATCHED, WHY(PROTECTED));
    EXPECT_SOURCE(guest, PERFORMANCE, {CAP_COUNTED, {2 * ticks, ticks}},
                  {CAP_COUNTED, {NAN, ticks}}, WHY(UNSUPPORTED), WHY(UNSUPPORTED), WHY(PROTECTED));
    guest_free(guest);
}

static void pass_in_secondary(const struct scene *scene, VkQueryPipelineStatisticFlags inherited)
{
    VkCommandBuffer draws =
        scene_secondary(scene, VK_COMMAND_BUFFER_USAGE_RENDER_PASS_CONTINUE_BIT, inherited);
    vkCmdDraw(draws, 6, 1, 0, 0);
    VK_CHECK(vkEndCommandBuffer(draws));
    client_begin_pass(scene->commands, &scene->target,
                      VK_SUBPASS_CONTENTS_SECONDARY_COMMAND_BUFFERS, NULL);
    vkCmdExecuteCommands(scene->commands, 1, &draws);
    vkCmdEndRenderPass(scene->commands);
}

GUEST_APP(passes_in_parts)
{
    const VkPhysicalDeviceFeatures2 inherits = {
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2,
        .features = {.pipelineStatisticsQuery = VK_TRUE, .inheritedQueries = VK_TRUE}};
    struct scene scene = scene_open(.device_chain = &inherits);
    pass_in_secondary(&scene, 0);
    pass_in_secondary(&scene, VK_QUERY_PIPELINE_STATISTIC_INPUT_ASSEMBLY_VERTICES_BIT);
    scene_segment(&scene, scene.commands, VK_RENDERING_SUSPENDING_BIT, 3);
    scene_segment(&scene, scene.commands, VK_RENDERING_RESUMING_BIT, 9);

    VkCommandBuffer whole = scene_secondary(&scene, 0, 0);
    scene_segment(&scene, whole, 0, 15);
    VK_CHECK(vkEndCommandBuffer(whole));
    vkCmdExecuteCommands(scene.commands, 1, &whole);
    scene_pass(&scene, scene.commands, 18);
    scene_finish(&scene);
}

GUEST_TEST(performance_queries_need_a_pass_in_one_piece)
{
    struct guest *guest = guest_run(passes_in_parts, COUNTERS("stats,ticks"));
    EXPECT_SOURCE(guest, CAP_STATISTICS_SOURCE, DRAWN(6), WHY(APP_QUERY), DRAWN(3 + 9), DRAWN(15),
                  DRAWN(18));
    EXPECT_SOURCE(guest, PERFORMANCE, WHY(IN_PARTS), WHY(IN_PARTS), WHY(IN_PARTS), TICKS(15),
                  TICKS(18));
    guest_free(guest);
}

/* One buffer is recorded anew for each frame, and its queries go from queue to queue. */
enum { FRAMES = 60 };

GUEST_APP(frames_on_two_queues)
{
    const VkDeviceQueueCreateInfo queues[] = {scene_queues(NULL_FAMILY_GRAPHICS, 2, 0)};
    struct scene scene = scene_open(QUEUES(queues));
    const struct null_probe failure = {NULL_STRUCTURE_TYPE_PROBE,
                                       .result = VK_ERROR_OUT_OF_DEVICE_MEMORY};
    for (uint32_t frame = 0; frame < FRAMES; frame++) {
        VkQueue queue = scene_queue(&scene, NULL_FAMILY_GRAPHICS, frame % 2);
        scene_record(&scene, frame);
        require(client_submit(queue, scene.commands, &failure) == failure.result);
        SUBMIT(queue, .buffers = {scene.commands});
        scene_present(&scene, NULL);
    }
    SUBMIT(scene.client->queue,
           .buffers = {recorded_pass(&scene, NULL_FAMILY_GRAPHICS,
                                     VK_COMMAND_BUFFER_USAGE_SIMULTANEOUS_USE_BIT, 3)});
    scene_close_when_idle(&scene);
}

GUEST_TEST(results_are_read_before_another_queue_resets_them)
{
    struct guest *guest = guest_run(frames_on_two_queues, COUNTERS("stats,ticks"));
    struct counted statistics = guest_counted(guest, CAP_STATISTICS_SOURCE);
    struct counted performance = guest_counted(guest, PERFORMANCE);
    for (int frame = 0; frame < FRAMES; frame++) {
        expect_execution(&statistics, frame, (struct counted_execution)DRAWN(frame));
        expect_execution(&performance, frame, (struct counted_execution)TICKS(frame));
    }
    expect_execution(&statistics, FRAMES, (struct counted_execution)WHY(SIMULTANEOUS));
    expect_execution(&performance, FRAMES, (struct counted_execution)WHY(SIMULTANEOUS));
    counted_free(&statistics);
    counted_free(&performance);
    guest_free(guest);
}

GUEST_APP(twice_in_flight)
{
    struct scene scene = scene_open(0);
    VkCommandBuffer commands = recorded_pass(&scene, NULL_FAMILY_GRAPHICS,
                                             VK_COMMAND_BUFFER_USAGE_SIMULTANEOUS_USE_BIT, 3);
    VkSemaphore timeline = client_semaphore(scene.client);
    SUBMIT(scene.client->queue, {commands}, timeline, .waits_for = 1);
    SUBMIT(scene.client->queue, .buffers = {commands});
    signal_timeline(&scene, timeline, 1);
    scene_close_when_idle(&scene);
}

GUEST_TEST(a_second_run_overwrites_only_what_the_gpu_cannot_copy)
{
    struct guest *guest =
        guest_run(twice_in_flight, .environment = STRINGS("TILEMETER_COUNTERS=stats,ticks",
                                                          "NULL_DRIVER_THREADS=1"));
    EXPECT_SOURCE(guest, CAP_STATISTICS_SOURCE, DRAWN(3), DRAWN(3));
    EXPECT_SOURCE(guest, PERFORMANCE, WHY(OVERWRITTEN), TICKS(3));
    guest_free(guest);
}

/* The second batch has a mask for each buffer, behind a structure that cannot be copied. */
GUEST_APP(masked_batches)
{
    struct scene scene = scene_open(0);
    const VkDeviceGroupSubmitInfo group = {VK_STRUCTURE_TYPE_DEVICE_GROUP_SUBMIT_INFO,
                                           .commandBufferCount = 1,
                                           .pCommandBufferDeviceMasks = &(uint32_t){1}};
    const struct null_probe unknown = {NULL_STRUCTURE_TYPE_PROBE, .pNext = &group};
    scene_record(&scene, 3);
    VK_CHECK(client_submit(scene.client->queue, scene.commands, &group));
    VK_CHECK(client_submit(scene.client->queue, scene.commands, &unknown));
    VK_CHECK(client_submit(scene.client->queue, scene.commands, NULL));
    scene_close_when_idle(&scene);
}

GUEST_TEST(queries_are_reset_even_for_a_batch_that_ours_cannot_join)
{
    struct guest *guest = guest_run(masked_batches, COUNTERS("stats"));
    EXPECT_SOURCE(guest, CAP_STATISTICS_SOURCE, DRAWN(3), WHY(UNSUPPORTED), DRAWN(3));
    guest_free(guest);
}

/* In these two the driver complains of any query that begins without a reset. */
GUEST_APP(three_frames)
{
    struct scene scene = scene_open(0);
    scene_record(&scene, 3);
    for (int frame = 0; frame < 3; frame++)
        SUBMIT(scene.client->queue, .buffers = {scene.commands});
    scene_close_when_idle(&scene);
}

GUEST_TEST(queries_are_reset_even_without_memory_for_results)
{
    struct guest *guest = guest_run(
        three_frames, .warnings = GUEST_ANY,
        .environment = STRINGS("TILEMETER_COUNTERS=stats,ticks", "NULL_DRIVER_FAIL=vkMapMemory"));
    EXPECT_SOURCE(guest, CAP_STATISTICS_SOURCE, WHY(FAILED), WHY(FAILED), WHY(FAILED));
    EXPECT_SOURCE(guest, PERFORMANCE, WHY(FAILED), WHY(FAILED), WHY(FAILED));
    guest_free(guest);
}

enum { MOST_IN_FLIGHT = 4096, BACKLOG = MOST_IN_FLIGHT + 20, AFTER_BACKLOG = 40 };

GUEST_APP(long_backlog)
{
    struct scene scene = scene_open(0);
    VkQueue queue = scene.client->queue;
    VkCommandBuffer commands = recorded_pass(&scene, NULL_FAMILY_GRAPHICS,
                                             VK_COMMAND_BUFFER_USAGE_SIMULTANEOUS_USE_BIT, 3);
    VkSemaphore timeline = client_semaphore(scene.client);
    SUBMIT(queue, {commands}, timeline, .waits_for = 1);
    for (int i = 1; i < BACKLOG; i++)
        SUBMIT(queue, .buffers = {commands});
    signal_timeline(&scene, timeline, 1);
    for (int i = 0; i < AFTER_BACKLOG; i++) {
        VK_CHECK(vkQueueWaitIdle(queue));
        SUBMIT(queue, .buffers = {commands});
    }
    scene_close_when_idle(&scene);
}

GUEST_TEST(queries_are_reset_even_with_too_many_batches_in_flight)
{
    struct guest *guest =
        guest_run(long_backlog, .warnings = GUEST_ANY, .like_benchmark = true, .no_report = true,
                  .environment = STRINGS("TILEMETER_COUNTERS=stats", "NULL_DRIVER_THREADS=1"));
    struct counted counted = guest_counted(guest, CAP_STATISTICS_SOURCE);
    for (int i = 0; i < BACKLOG + AFTER_BACKLOG; i++)
        expect_execution(&counted, i,
                         i < MOST_IN_FLIGHT || i >= BACKLOG
                             ? (struct counted_execution)DRAWN(3)
                             : (struct counted_execution)WHY(FAILED));
    counted_free(&counted);
    guest_free(guest);
}
