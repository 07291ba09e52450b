/* Passes that span command buffers, and command buffers that are used again. */
#include "tests/vulkan/harness/scene.h"

enum { W = 64, H = 48, BYTES = W * H * 4 };
enum {
    IN_SECONDARIES = VK_RENDERING_CONTENTS_SECONDARY_COMMAND_BUFFERS_BIT,
    SUSPENDS = VK_RENDERING_SUSPENDING_BIT,
    RESUMES = VK_RENDERING_RESUMING_BIT,
    SIMULTANEOUS = VK_COMMAND_BUFFER_USAGE_SIMULTANEOUS_USE_BIT,
};

static void draw_in_secondary(const struct pass *pass, VkCommandBuffer primary,
                              VkRenderingFlags flags, uint32_t draws)
{
    VkCommandBuffer secondary = SECONDARY(pass, .flags = flags);
    pass_draw(pass, secondary, draws);
    secondary_end_and_execute(primary, secondary);
}

static void draw_secondaries(struct gpu *gpu)
{
    for (enum pass_api api = 0; api < PASS_APIS; api++) {
        const struct pass *pass = plain_pass(gpu, api, W, H);
        VkCommandBuffer twice = SECONDARY(pass, .usage = SIMULTANEOUS);
        draw_with(twice, PIPELINE(pass, .shaders = {"triangle.vert", "flat.frag"}), 6);
        must(vkEndCommandBuffer(twice));

        pass_begin(pass, gpu->commands, IN_SECONDARIES);
        draw_in_secondary(pass, gpu->commands, 0, 3);
        vkCmdExecuteCommands(gpu->commands, 2, (VkCommandBuffer[]){twice, twice});
        pass_end(pass, gpu->commands);
    }
}

static void check_secondaries(const struct outcome *outcome)
{
    EXPECT_REPEATED(outcome->stream, PASS_APIS,
                    {.draws = 3 + 2, .vertices = 3 * 3 + 2 * 6, .store = BYTES});
    EXPECT_SHADERS(outcome, pass_at(outcome->stream, 0),
                   {.name = "triangle.vert", .draws = 3 + 2, .vertices = 3 * 3 + 2 * 6},
                   {.name = "gradient.frag", .draws = 3, .vertices = 3 * 3},
                   {.name = "flat.frag", .draws = 2, .vertices = 2 * 6});
}

static void draw_mixed_subpass_contents(struct gpu *gpu)
{
    const struct pass *pass = PASS(
        gpu, .api = RENDER_PASS_1,
        .attachments = {{.image = IMAGE(gpu, RGBA8, W, H), .written_in = SUBPASS(0) | SUBPASS(1)}});
    pass_begin(pass, gpu->commands, 0);
    pass_draw(pass, gpu->commands, 2);
    pass_next_subpass(pass, gpu->commands, IN_SECONDARIES);
    VkCommandBuffer secondary = SECONDARY(pass, .subpass = 1);
    draw_with(secondary, pass->pipelines[1], 3);
    secondary_end_and_execute(gpu->commands, secondary);
    pass_end(pass, gpu->commands);
}

static void check_mixed_subpass_contents(const struct outcome *outcome)
{
    EXPECT_PASSES(outcome->stream, {.draws = 2 + 1, .store = BYTES});
}

static void draw_passes_in_secondaries(struct gpu *gpu)
{
    VkCommandBuffer secondary = secondary_begin(gpu, 0, NULL);
    pass_record(plain_pass(gpu, DYNAMIC_RENDERING, W, H), secondary);
    image_clear(secondary, IMAGE(gpu, RGBA8, 8, 8));
    dispatch_with(gpu, secondary, compute_pipeline(gpu, "count.comp", false), 5);

    pass_record(plain_pass(gpu, RENDER_PASS_1, 10, 10), gpu->commands);
    secondary_end_and_execute(gpu->commands, secondary);
    pass_record(plain_pass(gpu, RENDER_PASS_1, 20, 20), gpu->commands);
}

static void check_passes_in_secondaries(const struct outcome *outcome)
{
    EXPECT_PASSES(outcome->stream, {.draws = 1, .store = 10 * 10 * 4}, {.draws = 1, .store = BYTES},
                  {TRANSFER("clear"), .store = 8 * 8 * 4}, {.kind = "compute", .groups = 5},
                  {.draws = 1, .store = 20 * 20 * 4});
}

static void draw_secondary_run_twice(struct gpu *gpu)
{
    VkCommandBuffer secondary = secondary_begin(gpu, SIMULTANEOUS, NULL);
    pass_record(plain_pass(gpu, DYNAMIC_RENDERING, W, H), secondary);
    secondary_end_and_execute(gpu->commands, secondary);
    vkCmdExecuteCommands(gpu->commands, 1, &secondary);
}

/* The second run overwrites the first one's timestamps. */
static void check_secondary_run_twice(const struct outcome *outcome)
{
    EXPECT_PASSES(outcome->stream, {.draws = 1, .store = BYTES, .untimed = 1},
                  {.draws = 1, .store = BYTES});
}

static const struct pass *resolving_pass(struct gpu *gpu)
{
    return PASS(gpu, .attachments = {{.image = IMAGE(gpu, RGBA8, W, H, .samples = 4),
                                      .ops = LOAD_STORE,
                                      .resolve = IMAGE(gpu, RGBA8, W, H)}});
}

/* Segment `index` of three, with `index + 1` draws. */
static void record_segment(const struct pass *pass, VkCommandBuffer commands, uint32_t index,
                           VkRenderingFlags contents)
{
    VkRenderingFlags flags = (index > 0 ? RESUMES : 0) | (index < 2 ? SUSPENDS : 0);
    pass_begin(pass, commands, contents | flags);
    if (contents == IN_SECONDARIES)
        draw_in_secondary(pass, commands, flags, index + 1);
    else
        pass_draw(pass, commands, index + 1);
    if (index < 2)
        pass_suspend(pass, commands);
    else
        pass_end(pass, commands);
}

/* Three segments load, store and resolve once. */
static struct expected_pass resumed_pass(json_int_t executions)
{
    return (struct expected_pass){.executions = executions,
                                  .draws = 1 + 2 + 3,
                                  .load = BYTES * 4,
                                  .store = BYTES * 4,
                                  .msaa_writeback = BYTES * 4,
                                  .resolve = BYTES};
}

static void draw_suspended(struct gpu *gpu)
{
    const struct pass *pass = resolving_pass(gpu);
    for (uint32_t i = 0; i < 3; i++)
        record_segment(pass, gpu->commands, i, 0);
    for (uint32_t i = 0; i < 3; i++)
        record_segment(pass, gpu->commands, i, i == 2 ? IN_SECONDARIES : 0);
}

static void draw_suspended_in_secondaries(struct gpu *gpu)
{
    const struct pass *pass = resolving_pass(gpu);
    VkCommandBuffer segments[4];
    for (uint32_t i = 0; i < COUNT_OF(segments); i++) {
        segments[i] = secondary_begin(gpu, 0, NULL);
        record_segment(pass, segments[i], i < 3 ? i : 1, 0);
        must(vkEndCommandBuffer(segments[i]));
    }
    vkCmdExecuteCommands(gpu->commands, 3, segments);

    record_segment(pass, gpu->commands, 0, 0);
    vkCmdExecuteCommands(gpu->commands, 1, &segments[3]);
    record_segment(pass, gpu->commands, 2, 0);
}

static void check_suspended(const struct outcome *outcome)
{
    EXPECT_REPEATED(outcome->stream, 2, resumed_pass(1));
    EXPECT_SHADERS(outcome, pass_at(outcome->stream, 1),
                   {.name = "triangle.vert", .draws = 6, .vertices = 6 * 3},
                   {.name = "gradient.frag", .draws = 6, .vertices = 6 * 3});
}

/* Recorded last to first, as worker threads might. Nothing may be put between the segments, even
 * though the first buffer also holds a pass whose timestamps must be read. */
static void draw_suspended_across_buffers(struct gpu *gpu)
{
    const struct pass *pass = resolving_pass(gpu);
    VkCommandBuffer buffers[3];
    for (uint32_t i = COUNT_OF(buffers); i-- > 0;) {
        buffers[i] = commands_begin(gpu, 0);
        if (i == 0)
            image_clear(buffers[i], IMAGE(gpu, RGBA8, 8, 8));
        record_segment(pass, buffers[i], i, 0);
        must(vkEndCommandBuffer(buffers[i]));
    }
    gpu_run(gpu, 3, buffers);
    gpu_run(gpu, 3, buffers);
}

static void check_suspended_across_buffers(const struct outcome *outcome)
{
    EXPECT_PASSES(outcome->stream, {TRANSFER("clear"), .executions = 2, .store = 8 * 8 * 4},
                  resumed_pass(2));
}

/* Each way to reset a buffer drops a pass that was recorded but never submitted. */
static void draw_reset_buffers(struct gpu *gpu)
{
    enum { BY_BEGIN, BY_RESET, BY_POOL_RESET, BY_FREE, BY_NEW_POOL, WAYS };
    const struct pass *dropped = plain_pass(gpu, RENDER_PASS_1, 8, 8);
    const struct pass *kept = plain_pass(gpu, RENDER_PASS_1, W, H);
    VkCommandPoolCreateInfo create = {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                      .flags = VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT};
    VkCommandPool pool;
    must(vkCreateCommandPool(gpu->device, &create, NULL, &pool));
    VkCommandBuffer commands = commands_allocate(gpu, pool, VK_COMMAND_BUFFER_LEVEL_PRIMARY);

    for (int way = 0; way < WAYS; way++) {
        commands_restart(commands, 0);
        pass_record(dropped, commands);
        must(vkEndCommandBuffer(commands));
        if (way == BY_RESET) {
            must(vkResetCommandBuffer(commands, VK_COMMAND_BUFFER_RESET_RELEASE_RESOURCES_BIT));
        } else if (way == BY_POOL_RESET) {
            must(vkResetCommandPool(gpu->device, pool, 0));
        } else if (way == BY_FREE) {
            vkFreeCommandBuffers(gpu->device, pool, 2, (VkCommandBuffer[]){NULL, commands});
        } else if (way == BY_NEW_POOL) {
            vkDestroyCommandPool(gpu->device, pool, NULL);
            must(vkCreateCommandPool(gpu->device, &create, NULL, &pool));
        }
        if (way >= BY_FREE)
            commands = commands_allocate(gpu, pool, VK_COMMAND_BUFFER_LEVEL_PRIMARY);
        commands_restart(commands, VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT);
        pass_record(kept, commands);
        must(vkEndCommandBuffer(commands));
        gpu_run(gpu, 1, &commands);
    }
    vkDestroyCommandPool(gpu->device, pool, NULL);
}

static void check_reset_buffers(const struct outcome *outcome)
{
    EXPECT_PASSES(outcome->stream, {.executions = 5, .draws = 1, .store = BYTES});
}

/* A primary buffer's inheritance info is ignored, so it can point anywhere. */
static void draw_junk_inheritance(struct gpu *gpu)
{
    must(vkEndCommandBuffer(gpu->commands));
    VkCommandBufferBeginInfo begin = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                      .flags = VK_COMMAND_BUFFER_USAGE_RENDER_PASS_CONTINUE_BIT,
                                      .pInheritanceInfo = (const void *)8};
    must(vkBeginCommandBuffer(gpu->commands, &begin));
    pass_record(plain_pass(gpu, RENDER_PASS_1, W, H), gpu->commands);
}

static void check_junk_inheritance(const struct outcome *outcome)
{
    EXPECT_PASSES(outcome->stream, {.draws = 1, .store = BYTES});
}

/* More than a small first block of queries can hold. */
enum { MANY = 300 };

static void draw_many_passes(struct gpu *gpu)
{
    const struct image *image = IMAGE(gpu, RGBA8, 8, 8);
    for (int i = 0; i < MANY; i++)
        image_clear(gpu->commands, image);
}

static void check_many_passes(const struct outcome *outcome)
{
    EXPECT_REPEATED(outcome->stream, MANY, {TRANSFER("clear"), .store = 8 * 8 * 4});
}

const struct scene scenes[] = {
    {SCENE(secondaries)},
    {SCENE(mixed_subpass_contents)},
    {SCENE(passes_in_secondaries)},
    {SCENE(secondary_run_twice)},
    {SCENE(suspended)},
    {.name = "suspended_in_secondaries",
     .draw = draw_suspended_in_secondaries,
     .check = check_suspended},
    {SCENE(suspended_across_buffers)},
    {SCENE(reset_buffers)},
    {SCENE(junk_inheritance)},
    {SCENE(many_passes)},
    {0},
};
