/* Pipeline statistics with what only the current lavapipe has. */
#include "tests/vulkan/harness/statistics.h"

static void draw_nested_secondaries(struct gpu *gpu)
{
    const struct pass *pass = plain_pass(gpu, DYNAMIC_RENDERING, SIZE, SIZE);
    VkCommandBuffer outer = SECONDARY(pass, 0);
    draw_pairs(pass, outer, 0, 1);
    execute_pairs(pass, outer, (struct continuation){0}, 2);
    draw_pairs(pass, outer, 0, 4);
    pass_begin(pass, gpu->commands,
               VK_RENDERING_CONTENTS_SECONDARY_COMMAND_BUFFERS_BIT |
                   VK_RENDERING_CONTENTS_INLINE_BIT_EXT);
    draw_pairs(pass, gpu->commands, 0, 8);
    secondary_end_and_execute(gpu->commands, outer);
    draw_pairs(pass, gpu->commands, 0, 16);
    pass_end(pass, gpu->commands);

    VkCommandBuffer inner = secondary_begin(gpu, 0, NULL);
    outer = secondary_begin(gpu, 0, NULL);
    record_pairs(pass, inner, 3);
    secondary_end_and_execute(outer, inner);
    record_pairs(pass, outer, 5);
    secondary_end_and_execute(gpu->commands, outer);
}

static void check_nested_secondaries(const struct outcome *outcome)
{
    EXPECT_STATISTICS(outcome, PAIRS(1 + 2 + 4 + 8 + 16), PAIRS(3), PAIRS(5));
}

/* Both the mesh shader's triangle and the first of a pair cover this area. */
enum { SIDE = 8 };

static void draw_mesh(struct gpu *gpu)
{
    VkCommandBuffer commands = gpu->commands;
    const struct pass *pass = PASS(gpu, .area = {{20, 0}, {SIDE, SIDE}},
                                   .attachments = {{.image = IMAGE(gpu, RGBA8, 32, 32)}});
    VkPipeline mesh = PIPELINE(pass, .shaders = {"one.task", "triangle.mesh", "flat.frag"});
    pass_begin(pass, commands, 0);
    draw_pairs(pass, commands, 0, 1);
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, mesh);
    FUNCTION(gpu, vkCmdDrawMeshTasksEXT)(commands, 2, 1, 1);
    FUNCTION(gpu, vkCmdDrawMeshTasksEXT)(commands, 2, 2, 1);
    draw_pairs(pass, commands, 0, 8);
    pass_end(pass, commands);
    record_pairs(plain_pass(gpu, DYNAMIC_RENDERING, SIZE, SIZE), commands, 1);
}

static void check_mesh(const struct outcome *outcome)
{
    EXPECT_STATISTICS(
        outcome, {CAP_COUNTED, {NAN, NAN, NAN, NAN, (1 + 2 + 4 + 8) * SIDE * SIDE, 0}}, PAIRS(1));
    assert_contains(string_of(member(pass_at(outcome->stream, 0), "unknown"), "counters"),
                    "mesh draws");
}

const struct scene scenes[] = {
    {SCENE(nested_secondaries), WITH_STATISTICS, .runs_once = true,
     .gpu.extensions = STRINGS("VK_EXT_nested_command_buffer")},
    {SCENE(mesh), WITH_STATISTICS, .runs_once = true,
     .gpu.extensions = STRINGS("VK_EXT_mesh_shader")},
    {0},
};
