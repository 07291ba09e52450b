#include "tests/vulkan/harness/statistics.h"

void bind_pairs(const struct pass *pass, VkCommandBuffer commands, uint32_t subpass)
{
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS,
                      PIPELINE(pass, .shaders = {"cover.vert", "flat.frag"}, .subpass = subpass));
}

void draw_pairs(const struct pass *pass, VkCommandBuffer commands, uint32_t subpass, uint32_t pairs)
{
    bind_pairs(pass, commands, subpass);
    vkCmdDraw(commands, 6 * pairs, 1, 0, 0);
}

void execute_pairs(const struct pass *pass, VkCommandBuffer commands,
                   struct continuation continuation, uint32_t pairs)
{
    VkCommandBuffer secondary = pass_secondary(pass, continuation);
    draw_pairs(pass, secondary, continuation.subpass, pairs);
    secondary_end_and_execute(commands, secondary);
}

void record_pairs(const struct pass *pass, VkCommandBuffer commands, uint32_t pairs)
{
    pass_begin(pass, commands, 0);
    draw_pairs(pass, commands, 0, pairs);
    pass_end(pass, commands);
}

void expect_statistics(const struct outcome *outcome, const struct counted_execution *expected,
                       size_t count)
{
    struct counted counted = counted_read(outcome->directory, "*.tmc", CAP_STATISTICS_SOURCE);
    assert_string_equal(counted.names.chars,
                        "vertices,primitives,vertex_invocations,clipped_primitives,"
                        "fragment_invocations,compute_invocations");
    expect_counted(&counted, expected, count);
    counted_free(&counted);
}
