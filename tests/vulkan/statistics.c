/* Pipeline statistics for each pass. */
#include "tests/vulkan/harness/statistics.h"

#include <malloc.h>

enum {
    IN_SECONDARIES = VK_RENDERING_CONTENTS_SECONDARY_COMMAND_BUFFERS_BIT,
    SUSPENDS = VK_RENDERING_SUSPENDING_BIT,
    RESUMES = VK_RENDERING_RESUMING_BIT,
    SIMULTANEOUS = VK_COMMAND_BUFFER_USAGE_SIMULTANEOUS_USE_BIT,
    GROUP_SIZE = 4, /* of count.comp */
};

#define DISPATCHED(groups)                                       \
    {                                                            \
        CAP_COUNTED,                                             \
        {                                                        \
            [CAP_STAT_COMPUTE_INVOCATIONS] = (groups)*GROUP_SIZE \
        }                                                        \
    }

static void draw_kinds_of_passes(struct gpu *gpu)
{
    VkCommandBuffer commands = gpu->commands;
    for (enum pass_api api = 0; api < PASS_APIS; api++)
        record_pairs(plain_pass(gpu, api, SIZE, SIZE), commands, 1 + api);

    const struct pass *pass = plain_pass(gpu, RENDER_PASS_1, SIZE, SIZE);
    const VkDrawIndirectCommand draws[] = {{6, 5, 0, 0}, {12, 1, 0, 0}};
    VkBuffer indirect = buffer_create(gpu, sizeof draws, draws, 0).handle;
    bind_pairs(pass, commands, 0);
    IN_PASS(pass, vkCmdDrawIndirect(commands, indirect, 0, 2, sizeof *draws));
    IN_PASS(pass, (void)0);
    image_clear(commands, IMAGE(gpu, RGBA8, 8, 8));
    dispatch_with(gpu, commands, compute_pipeline(gpu, "count.comp", false), 5);
}

static void check_kinds_of_passes(const struct outcome *outcome)
{
    EXPECT_STATISTICS(outcome, PAIRS(1), PAIRS(2), PAIRS(3), PAIRS(4), PAIRS(5 + 2), PAIRS(0),
                      {.why = COUNTED_NOTHING}, DISPATCHED(5));
}

static void draw_secondaries(struct gpu *gpu)
{
    VkCommandBuffer commands = gpu->commands;
    for (enum pass_api api = 0; api < PASS_APIS; api++) {
        const struct pass *pass = plain_pass(gpu, api, SIZE, SIZE);
        pass_begin(pass, commands, IN_SECONDARIES);
        execute_pairs(pass, commands, (struct continuation){0}, 1);
        execute_pairs(pass, commands, (struct continuation){0}, 2 + api);
        pass_end(pass, commands);
    }
    VkCommandBuffer whole = secondary_begin(gpu, 0, NULL);
    record_pairs(plain_pass(gpu, DYNAMIC_RENDERING, SIZE, SIZE), whole, 9);
    dispatch_with(gpu, whole, compute_pipeline(gpu, "count.comp", false), 3);
    secondary_end_and_execute(commands, whole);
}

static void check_secondaries(const struct outcome *outcome)
{
    EXPECT_STATISTICS(outcome, PAIRS(1 + 2), PAIRS(1 + 3), PAIRS(1 + 4), PAIRS(1 + 5), PAIRS(9),
                      DISPATCHED(3));
}

/* Inline, in a secondary buffer, and inline again. */
static void record_subpasses(struct gpu *gpu, enum pass_api api, uint32_t view_mask)
{
    VkCommandBuffer commands = gpu->commands;
    const struct pass *pass =
        PASS(gpu, .api = api, .view_mask = view_mask,
             .attachments = {{.image = IMAGE(gpu, RGBA8, SIZE, SIZE, .layers = 3),
                              .written_in = SUBPASS(0) | SUBPASS(1) | SUBPASS(2)}});
    pass_begin(pass, commands, 0);
    draw_pairs(pass, commands, 0, 1);
    pass_next_subpass(pass, commands, IN_SECONDARIES);
    execute_pairs(pass, commands, (struct continuation){.subpass = 1}, 2);
    pass_next_subpass(pass, commands, 0);
    draw_pairs(pass, commands, 2, 4);
    pass_end(pass, commands);
}

static void draw_subpasses(struct gpu *gpu)
{
    record_subpasses(gpu, RENDER_PASS_1, 0);
    record_subpasses(gpu, RENDER_PASS_2, 0);
}

static void check_subpasses(const struct outcome *outcome)
{
    EXPECT_STATISTICS(outcome, PAIRS(1 + 2 + 4), PAIRS(1 + 2 + 4));
}

static void draw_multiview(struct gpu *gpu)
{
    const struct pass *pass =
        PASS(gpu, .view_mask = 0x7,
             .attachments = {{.image = IMAGE(gpu, RGBA8, SIZE, SIZE, .layers = 3)}});
    record_pairs(pass, gpu->commands, 2);
    pass_begin(pass, gpu->commands, IN_SECONDARIES);
    execute_pairs(pass, gpu->commands, (struct continuation){0}, 5);
    pass_end(pass, gpu->commands);
    record_subpasses(gpu, RENDER_PASS_1, 0x5);
    record_subpasses(gpu, RENDER_PASS_2, 0x5);
    record_pairs(plain_pass(gpu, RENDER_PASS_1, SIZE, SIZE), gpu->commands, 1);
    /* Puts junk in the memory that the layer is about to get for its results. */
    mallopt(M_PERTURB, 0x5a);
}

/* Lavapipe runs the whole pipeline for each view. */
static void check_multiview(const struct outcome *outcome)
{
    EXPECT_STATISTICS(outcome, PAIRS(3 * 2), PAIRS(3 * 5), PAIRS(2 * 7), PAIRS(2 * 7), PAIRS(1));
}

static void record_segment(const struct pass *pass, VkCommandBuffer commands,
                           VkRenderingFlags flags, uint32_t pairs)
{
    pass_begin(pass, commands, flags);
    if (flags & IN_SECONDARIES)
        execute_pairs(pass, commands, (struct continuation){.flags = flags & ~IN_SECONDARIES},
                      pairs);
    else
        draw_pairs(pass, commands, 0, pairs);
    (flags & SUSPENDS ? pass_suspend : pass_end)(pass, commands);
}

static void draw_suspended(struct gpu *gpu)
{
    const struct pass *pass = plain_pass(gpu, DYNAMIC_RENDERING, SIZE, SIZE);
    const VkRenderingFlags flags[] = {SUSPENDS, RESUMES | SUSPENDS, RESUMES | IN_SECONDARIES};
    VkCommandBuffer buffers[3];
    for (uint32_t i = COUNT_OF(buffers); i-- > 0;) {
        buffers[i] = commands_begin(gpu, 0);
        record_segment(pass, buffers[i], flags[i], 1 << i);
        if (i == 2)
            record_pairs(pass, buffers[i], 3);
        must(vkEndCommandBuffer(buffers[i]));
    }
    gpu_run(gpu, 3, buffers);
    gpu_run(gpu, 3, buffers);

    record_segment(pass, gpu->commands, SUSPENDS, 5);
    VkCommandBuffer middle = secondary_begin(gpu, 0, NULL);
    record_segment(pass, middle, RESUMES | SUSPENDS, 6);
    secondary_end_and_execute(gpu->commands, middle);
    record_segment(pass, gpu->commands, RESUMES, 7);
}

static void check_suspended(const struct outcome *outcome)
{
    EXPECT_STATISTICS(outcome, PAIRS(1 + 2 + 4), PAIRS(3), PAIRS(1 + 2 + 4), PAIRS(3),
                      PAIRS(5 + 6 + 7));
}

/* One recording draws more each time, so a stale result shows. Submits 0 and 4 are not recorded. */
static void draw_resubmitted(struct gpu *gpu)
{
    const struct pass *pass = plain_pass(gpu, RENDER_PASS_1, SIZE, SIZE);
    struct buffer indirect = buffer_create(gpu, sizeof(VkDrawIndirectCommand), NULL, 0);
    VkCommandBuffer commands = commands_begin(gpu, 0), secondary = SECONDARY(pass, 0);
    bind_pairs(pass, secondary, 0);
    vkCmdDrawIndirect(secondary, indirect.handle, 0, 1, 0);
    pass_begin(pass, commands, IN_SECONDARIES);
    secondary_end_and_execute(commands, secondary);
    pass_end(pass, commands);
    must(vkEndCommandBuffer(commands));
    for (uint32_t run = 0; run < 5; run++) {
        *(VkDrawIndirectCommand *)indirect.bytes = (VkDrawIndirectCommand){6, 10 + run, 0, 0};
        gpu_run(gpu, 1, &commands);
    }
}

static void check_resubmitted(const struct outcome *outcome)
{
    EXPECT_STATISTICS(outcome, PAIRS(11), PAIRS(12), PAIRS(13));
}

static void draw_simultaneous(struct gpu *gpu)
{
    const struct pass *pass = plain_pass(gpu, DYNAMIC_RENDERING, SIZE, SIZE);
    VkCommandBuffer again = commands_begin(gpu, SIMULTANEOUS), once = commands_begin(gpu, 0);
    record_pairs(pass, again, 2);
    record_pairs(pass, once, 3);
    must(vkEndCommandBuffer(again));
    must(vkEndCommandBuffer(once));
    gpu_run(gpu, 4, (VkCommandBuffer[]){again, once, again, again});

    VkCommandBuffer segments[3];
    const VkRenderingFlags flags[] = {SUSPENDS, RESUMES | SUSPENDS, RESUMES};
    for (size_t i = 0; i < COUNT_OF(segments); i++) {
        segments[i] = commands_begin(gpu, SIMULTANEOUS);
        record_segment(pass, segments[i], flags[i], 1);
        must(vkEndCommandBuffer(segments[i]));
    }
    gpu_run(gpu, 4, (VkCommandBuffer[]){segments[0], segments[1], segments[1], segments[2]});

    VkCommandBuffer twice = SECONDARY(pass, .usage = SIMULTANEOUS);
    draw_pairs(pass, twice, 0, 1);
    pass_begin(pass, gpu->commands, IN_SECONDARIES);
    secondary_end_and_execute(gpu->commands, twice);
    vkCmdExecuteCommands(gpu->commands, 1, &twice);
    pass_end(pass, gpu->commands);
    record_pairs(pass, gpu->commands, 4);
}

static void check_simultaneous(const struct outcome *outcome)
{
    EXPECT_STATISTICS(outcome, PAIRS(2), PAIRS(3), PAIRS(2), PAIRS(2),
                      {.why = CAP_UNCOUNTED_SIMULTANEOUS}, {.why = CAP_UNCOUNTED_SIMULTANEOUS},
                      PAIRS(4));
}

static void draw_simultaneous_secondary(struct gpu *gpu)
{
    VkCommandBuffer whole = secondary_begin(gpu, SIMULTANEOUS, NULL);
    record_pairs(plain_pass(gpu, DYNAMIC_RENDERING, SIZE, SIZE), whole, 2);
    dispatch_with(gpu, whole, compute_pipeline(gpu, "count.comp", false), 3);
    secondary_end_and_execute(gpu->commands, whole);
    gpu_flush(gpu);
    vkCmdExecuteCommands(gpu->commands, 2, (VkCommandBuffer[]){whole, whole});
}

static void check_simultaneous_secondary(const struct outcome *outcome)
{
    EXPECT_STATISTICS(outcome, PAIRS(2), DISPATCHED(3), {.why = CAP_UNCOUNTED_OVERWRITTEN},
                      {.why = CAP_UNCOUNTED_OVERWRITTEN}, PAIRS(2), DISPATCHED(3));
}

static VkQueryPool query_pool(struct gpu *gpu, VkQueryType type, uint32_t count)
{
    VkQueryPoolCreateInfo create = {.sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO,
                                    .queryType = type,
                                    .queryCount = count,
                                    .pipelineStatistics =
                                        VK_QUERY_PIPELINE_STATISTIC_INPUT_ASSEMBLY_VERTICES_BIT};
    VkQueryPool pool;
    must(vkCreateQueryPool(gpu->device, &create, NULL, &pool));
    gpu_own(gpu, VK_OBJECT_TYPE_QUERY_POOL, (uint64_t)pool);
    vkCmdResetQueryPool(gpu->commands, pool, 0, count);
    return pool;
}

static void record_query_inside(const struct pass *pass, VkQueryPool pool, uint32_t query)
{
    VkCommandBuffer commands = pass->gpu->commands;
    pass_begin(pass, commands, 0);
    draw_pairs(pass, commands, 0, 1);
    vkCmdBeginQuery(commands, pool, query, 0);
    draw_pairs(pass, commands, 0, 2);
    vkCmdEndQuery(commands, pool, query);
    pass_end(pass, commands);
}

static void draw_app_queries(struct gpu *gpu)
{
    VkCommandBuffer commands = gpu->commands;
    const struct pass *pass = plain_pass(gpu, RENDER_PASS_1, SIZE, SIZE);
    VkQueryPool statistics = query_pool(gpu, VK_QUERY_TYPE_PIPELINE_STATISTICS, 2);
    VkQueryPool occlusion = query_pool(gpu, VK_QUERY_TYPE_OCCLUSION, 1);
    vkCmdBeginQuery(commands, statistics, 0, 0);
    record_pairs(pass, commands, 5);
    dispatch_with(gpu, commands, compute_pipeline(gpu, "count.comp", false), 1);
    vkCmdEndQuery(commands, statistics, 0);
    record_query_inside(pass, statistics, 1);
    record_query_inside(pass, occlusion, 0);
    gpu_flush(gpu);

    uint64_t vertices[2];
    must(vkGetQueryPoolResults(gpu->device, statistics, 0, 2, sizeof vertices, vertices,
                               sizeof *vertices,
                               VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WAIT_BIT));
    scene_tell("around", vertices[0]);
    scene_tell("inside", vertices[1]);
}

static void check_app_queries(const struct outcome *outcome)
{
    EXPECT_STATISTICS(outcome, {.why = CAP_UNCOUNTED_APP_QUERY}, {.why = CAP_UNCOUNTED_APP_QUERY},
                      {.why = CAP_UNCOUNTED_APP_QUERY}, PAIRS(1 + 2));
    assert_int_equal(scene_told(outcome->output, "around"), 5 * 6);
    assert_int_equal(scene_told(outcome->output, "inside"), 2 * 6);
}

/* More than a chunk of queries, with no times beside them. */
enum { MANY = 70 };

static void draw_many_passes(struct gpu *gpu)
{
    const struct pass *pass = plain_pass(gpu, RENDER_PASS_1, SIZE, SIZE);
    bind_pairs(pass, gpu->commands, 0);
    for (uint32_t i = 0; i < MANY; i++)
        IN_PASS(pass, vkCmdDraw(gpu->commands, 6, i, 0, 0));
}

static void check_many_passes(const struct outcome *outcome)
{
    struct counted_execution expected[MANY];
    for (int i = 0; i < MANY; i++)
        expected[i] = (struct counted_execution)PAIRS(i);
    expect_statistics(outcome, expected, MANY);
    assert_integer(member(pass_at(outcome->stream, MANY - 1), "counters"), "vertices",
                   6 * (MANY - 1));
}

const struct scene scenes[] = {
    {SCENE(kinds_of_passes), WITH_STATISTICS},
    {SCENE(secondaries), WITH_STATISTICS, .runs_once = true},
    {SCENE(subpasses), WITH_STATISTICS, .runs_once = true},
    {SCENE(multiview), WITH_STATISTICS, .runs_once = true},
    {SCENE(suspended), WITH_STATISTICS, .runs_once = true},
    {SCENE(resubmitted), .runs_once = true,
     .options = STRINGS("--counters", "stats", "--frame-on", "submit", "--frames", "1-3")},
    {SCENE(simultaneous), WITH_STATISTICS, .runs_once = true},
    {SCENE(simultaneous_secondary), WITH_STATISTICS, .runs_once = true},
    {SCENE(app_queries), WITH_STATISTICS, .runs_once = true, .gpu.counts_statistics = true},
    {SCENE(many_passes), .runs_once = true,
     .options = STRINGS("--counters", "stats", "--gpu-time", "off")},
    {0},
};
