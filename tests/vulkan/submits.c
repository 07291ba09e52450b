/* Executions are counted at submit, and each has its own GPU time. */
#include "tests/vulkan/harness/scene.h"

#include <time.h>

enum { W = 64, H = 48, BYTES = W * H * 4, FRAMES = 3 };

static VkCommandBuffer recorded_pass(struct gpu *gpu, enum pass_api api, uint32_t width,
                                     VkCommandBufferUsageFlags usage)
{
    VkCommandBuffer commands = commands_begin(gpu, usage);
    pass_record(plain_pass(gpu, api, width, H), commands);
    must(vkEndCommandBuffer(commands));
    return commands;
}

static void tell_time(const char *event, int frame)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    scene_tell(text_format("%s_%d", event, frame).chars,
               (uint64_t)now.tv_sec * 1000000000 + now.tv_nsec);
}

static uint64_t told_time(const struct outcome *outcome, const char *event, int frame)
{
    return scene_told(outcome->output, text_format("%s_%d", event, frame).chars);
}

/* The frame's passes must follow each other between the two times. Returns the last one's end. */
static uint64_t expect_times_between(const struct outcome *outcome, int frame, size_t passes,
                                     uint64_t earliest, uint64_t latest)
{
    json_t *report = report_of_frame(outcome, frame);
    assert_length(only_stream(report), "passes", passes);
    for (size_t i = 0; i < passes; i++) {
        const json_t *pass = pass_at(only_stream(report), i);
        uint64_t start = integer_of(pass, "start_ns"), end = integer_of(pass, "end_ns");
        assert_in_range(start, earliest, latest);
        assert_in_range(end, start + 1, latest);
        assert_in_range(integer_of(pass, "gpu_ns"), (end - start) * 99 / 100,
                        (end - start) * 101 / 100 + 1);
        earliest = end;
    }
    json_decref(report);
    return earliest;
}

static json_int_t serial_in_frame(const struct outcome *outcome, int frame, size_t pass)
{
    json_t *report = report_of_frame(outcome, frame);
    json_int_t serial = integer_of(pass_at(only_stream(report), pass), "serial");
    json_decref(report);
    return serial;
}

static void draw_resubmitted(struct gpu *gpu)
{
    VkCommandBuffer buffers[] = {recorded_pass(gpu, RENDER_PASS_1, W, 0), commands_begin(gpu, 0)};
    image_clear(buffers[1], IMAGE(gpu, RGBA8, W, H));
    must(vkEndCommandBuffer(buffers[1]));
    for (int frame = 0; frame < FRAMES; frame++) {
        tell_time("submitted", frame);
        gpu_run(gpu, 2, buffers);
        tell_time("finished", frame);
    }
}

static void expect_resubmitted_passes(const struct outcome *outcome, json_int_t untimed)
{
    EXPECT_PASSES(outcome->stream,
                  {.executions = FRAMES, .untimed = untimed, .draws = 1, .store = BYTES},
                  {TRANSFER("clear"), .executions = FRAMES, .untimed = untimed, .store = BYTES});
}

static void check_resubmitted(const struct outcome *outcome)
{
    expect_resubmitted_passes(outcome, 0);
    assert_string(outcome->stream, "gpu_clock", "calibrated");
    for (int frame = 0; frame < FRAMES; frame++)
        expect_times_between(outcome, frame, 2, told_time(outcome, "submitted", frame),
                             told_time(outcome, "finished", frame));
    assert_int_equal(serial_in_frame(outcome, 0, 0), serial_in_frame(outcome, 2, 0));
    assert_int_not_equal(serial_in_frame(outcome, 0, 0), serial_in_frame(outcome, 0, 1));
}

static void check_vulkan_1_0(const struct outcome *outcome)
{
    expect_resubmitted_passes(outcome, 0);
}

static void check_gpu_time_off(const struct outcome *outcome)
{
    expect_resubmitted_passes(outcome, FRAMES);
    assert_json_null(outcome->stream, "gpu_clock");
}

/* Three batches in one call, the second of them empty, and then a call with no batch. */
static void draw_batches(struct gpu *gpu)
{
    VkCommandBuffer buffers[4];
    for (uint32_t i = 0; i < COUNT_OF(buffers); i++)
        buffers[i] = recorded_pass(gpu, DYNAMIC_RENDERING, 10 * (i + 1), 0);

    VkSubmitInfo batches[3];
    VkSubmitInfo2 batches_2[3];
    VkCommandBufferSubmitInfo buffers_2[2];
    for (uint32_t i = 0; i < 3; i++) {
        uint32_t count = i == 1 ? 0 : 1, index = i / 2;
        batches[i] = (VkSubmitInfo){.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                                    .commandBufferCount = count,
                                    .pCommandBuffers = &buffers[index]};
        buffers_2[index] =
            (VkCommandBufferSubmitInfo){.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_SUBMIT_INFO,
                                        .commandBuffer = buffers[2 + index]};
        batches_2[i] = (VkSubmitInfo2){.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO_2,
                                       .commandBufferInfoCount = count,
                                       .pCommandBufferInfos = &buffers_2[index]};
    }
    VkFence fence;
    VkFenceCreateInfo create = {.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO};
    must(vkCreateFence(gpu->device, &create, NULL, &fence));
    must(vkQueueSubmit(gpu->queue, 3, batches, VK_NULL_HANDLE));
    must(FUNCTION(gpu, vkQueueSubmit2)(gpu->queue, 3, batches_2, VK_NULL_HANDLE));
    must(FUNCTION(gpu, vkQueueSubmit2)(gpu->queue, 0, NULL, fence));
    must(vkWaitForFences(gpu->device, 1, &fence, VK_TRUE, UINT64_MAX));
    vkDestroyFence(gpu->device, fence, NULL);
}

static void check_batches(const struct outcome *outcome)
{
    EXPECT_PASSES(outcome->stream, {.draws = 1, .store = 10 * H * 4},
                  {.draws = 1, .store = 20 * H * 4}, {.draws = 1, .store = 30 * H * 4},
                  {.draws = 1, .store = 40 * H * 4});
}

static void draw_twice_in_a_batch(struct gpu *gpu)
{
    VkCommandBuffer commands =
        recorded_pass(gpu, RENDER_PASS_1, W, VK_COMMAND_BUFFER_USAGE_SIMULTANEOUS_USE_BIT);
    tell_time("submitted", 0);
    gpu_run(gpu, 2, (VkCommandBuffer[]){commands, commands});
    tell_time("finished", 0);
}

static void check_twice_in_a_batch(const struct outcome *outcome)
{
    EXPECT_REPEATED(outcome->stream, 2, {.draws = 1, .store = BYTES});
    expect_times_between(outcome, 0, 2, told_time(outcome, "submitted", 0),
                         told_time(outcome, "finished", 0));
}

/* One buffer is in flight many times, behind a semaphore that is signalled only after the last
 * submit. A layer that waits for the GPU anywhere on the way never gets that far. */
enum { IN_FLIGHT = 40 };

static void draw_wait_before_signal(struct gpu *gpu)
{
    VkCommandBuffer commands =
        recorded_pass(gpu, RENDER_PASS_1, W, VK_COMMAND_BUFFER_USAGE_SIMULTANEOUS_USE_BIT);
    VkSemaphore gate = timeline_create(gpu);
    for (int i = 0; i < IN_FLIGHT; i++)
        gpu_submit_after(gpu, commands, gate);

    tell_time("signalled", 0);
    timeline_signal(gpu, gate);
    must(vkQueueWaitIdle(gpu->queue));
    tell_time("finished", 0);
}

static void check_wait_before_signal(const struct outcome *outcome)
{
    EXPECT_PASSES(outcome->stream, {.executions = IN_FLIGHT, .draws = 1, .store = BYTES});
    const int frames[] = {0, 1, IN_FLIGHT - 1};
    uint64_t earliest = told_time(outcome, "signalled", 0);
    for (size_t i = 0; i < COUNT_OF(frames); i++)
        earliest = expect_times_between(outcome, frames[i], 1, earliest,
                                        told_time(outcome, "finished", 0));
}

/* The layer's queries must not disturb one that the app has open around a pass. */
static void draw_app_query(struct gpu *gpu)
{
    VkQueryPoolCreateInfo create = {.sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO,
                                    .queryType = VK_QUERY_TYPE_PIPELINE_STATISTICS,
                                    .queryCount = 1,
                                    .pipelineStatistics =
                                        VK_QUERY_PIPELINE_STATISTIC_INPUT_ASSEMBLY_VERTICES_BIT};
    VkQueryPool pool;
    must(vkCreateQueryPool(gpu->device, &create, NULL, &pool));
    gpu_own(gpu, VK_OBJECT_TYPE_QUERY_POOL, (uint64_t)pool);

    vkCmdResetQueryPool(gpu->commands, pool, 0, 1);
    vkCmdBeginQuery(gpu->commands, pool, 0, 0);
    pass_record(plain_pass(gpu, RENDER_PASS_1, W, H), gpu->commands);
    vkCmdEndQuery(gpu->commands, pool, 0);
    gpu_flush(gpu);

    uint64_t vertices;
    must(vkGetQueryPoolResults(gpu->device, pool, 0, 1, sizeof vertices, &vertices, sizeof vertices,
                               VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WAIT_BIT));
    scene_tell("vertices", vertices);
}

static void check_app_query(const struct outcome *outcome)
{
    EXPECT_PASSES(outcome->stream, {.draws = 1, .store = BYTES});
    assert_int_equal(scene_told(outcome->output, "vertices"), 3);
}

const struct scene scenes[] = {
    {SCENE(resubmitted)},
    {.name = "vulkan_1_0",
     .draw = draw_resubmitted,
     .check = check_vulkan_1_0,
     .gpu.version = VK_API_VERSION_1_0},
    {.name = "gpu_time_off",
     .draw = draw_resubmitted,
     .check = check_gpu_time_off,
     .options = STRINGS("--gpu-time", "off")},
    {SCENE(batches),
     .gpu = {.version = VK_API_VERSION_1_2,
             .extensions = STRINGS("VK_KHR_dynamic_rendering", "VK_KHR_synchronization2")}},
    {SCENE(twice_in_a_batch)},
    {SCENE(wait_before_signal)},
    {SCENE(app_query),
     .gpu = {.extensions = STRINGS("VK_EXT_calibrated_timestamps"), .counts_statistics = true}},
    {0},
};
