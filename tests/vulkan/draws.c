/* Every draw and dispatch command, each in a pass of its own. */
#include "tests/vulkan/harness/scene.h"

enum { W = 32, H = 32, BYTES = W * H * 4 };

static const struct pass *indexed_pass(struct gpu *gpu)
{
    const uint16_t indices[12] = {0, 1, 2, 0, 1, 2, 0, 1, 2, 0, 1, 2};
    struct buffer buffer = buffer_create(gpu, sizeof indices, indices, 0);
    vkCmdBindIndexBuffer(gpu->commands, buffer.handle, 0, VK_INDEX_TYPE_UINT16);
    const struct pass *pass = plain_pass(gpu, RENDER_PASS_1, W, H);
    /* Bound once, before the first pass: it stays bound across all of them. */
    pass_bind(pass, gpu->commands, 0);
    return pass;
}

static void draw_direct(struct gpu *gpu)
{
    const struct pass *pass = indexed_pass(gpu);
    VkCommandBuffer commands = gpu->commands;
    const VkMultiDrawInfoEXT ranges[] = {{0, 3}, {0, 300}, {0, 6}};
    const VkMultiDrawIndexedInfoEXT index_ranges[] = {{0, 3, 0}, {3, 6, 0}, {0, 12, 0}};
    const VkClearAttachment clear = {.aspectMask = VK_IMAGE_ASPECT_COLOR_BIT};
    const VkClearRect rectangle = {{{0, 0}, {W, H}}, 0, 1};

    IN_PASS(pass, vkCmdDraw(commands, 6, 5, 3, 0));
    IN_PASS(pass, vkCmdDrawIndexed(commands, 9, 2, 3, 0, 0));
    /* The stride skips the second range. */
    IN_PASS(pass, FUNCTION(gpu, vkCmdDrawMultiEXT)(commands, 2, ranges, 4, 0, 2 * sizeof *ranges));
    IN_PASS(pass, FUNCTION(gpu, vkCmdDrawMultiIndexedEXT)(commands, 3, index_ranges, 2, 0,
                                                          sizeof *index_ranges, NULL));
    IN_PASS(pass, vkCmdClearAttachments(commands, 1, &clear, 1, &rectangle));
}

static void check_direct(const struct outcome *outcome)
{
    EXPECT_PASSES(outcome->stream, {.draws = 1, .vertices = 6 * 5, .store = BYTES},
                  {.draws = 1, .vertices = 9 * 2, .store = BYTES},
                  {.draws = 2, .vertices = (3 + 6) * 4, .store = BYTES},
                  {.draws = 3, .vertices = (3 + 6 + 12) * 2, .store = BYTES},
                  {.role = "clear", .store = BYTES});
    EXPECT_SHADERS(outcome, pass_at(outcome->stream, 3),
                   {.name = "triangle.vert", .draws = 3, .vertices = (3 + 6 + 12) * 2},
                   {.name = "gradient.frag", .draws = 3, .vertices = (3 + 6 + 12) * 2});
    assert_length(pass_at(outcome->stream, 4), "shaders", 0);
}

static void draw_indirect(struct gpu *gpu)
{
    const struct pass *pass = indexed_pass(gpu);
    VkCommandBuffer commands = gpu->commands;
    /* Each also starts with a valid unindexed command, and with the number 3. */
    const VkDrawIndexedIndirectCommand draws[] = {
        {3, 1, 0, 0, 0}, {3, 1, 0, 0, 0}, {3, 1, 0, 0, 0}};
    const uint32_t stride = sizeof *draws;
    VkBuffer buffer = buffer_create(gpu, sizeof draws, draws, 0).handle;

    IN_PASS(pass, vkCmdDrawIndirect(commands, buffer, 0, 3, stride));
    IN_PASS(pass, vkCmdDrawIndexedIndirect(commands, buffer, 0, 2, stride));
    IN_PASS(pass, FUNCTION(gpu, vkCmdDrawIndirectCount)(commands, buffer, 0, buffer, 0, 3, stride));
    IN_PASS(pass, FUNCTION(gpu, vkCmdDrawIndexedIndirectCount)(commands, buffer, 0, buffer, 0, 3,
                                                               stride));
    IN_PASS(pass, FUNCTION(gpu, vkCmdDrawIndirectByteCountEXT)(commands, 1, 0, buffer, 0, 0, 4));

    pass_begin(pass, commands, 0);
    vkCmdDrawIndirect(commands, buffer, 0, 1, stride);
    draw_with(commands, PIPELINE(pass, .shaders = {"triangle.vert", "flat.frag"}), 6);
    pass_end(pass, commands);
}

static struct expected_pass indirect_pass(json_int_t draws)
{
    return (struct expected_pass){.draws = draws, .vertices = UNKNOWN, .store = BYTES};
}

static void check_indirect(const struct outcome *outcome)
{
    EXPECT_PASSES(outcome->stream, indirect_pass(3), indirect_pass(2), indirect_pass(1),
                  indirect_pass(1), indirect_pass(1), indirect_pass(2));
    EXPECT_SHADERS(outcome, pass_at(outcome->stream, 5),
                   {.name = "triangle.vert", .draws = 2, .vertices = UNKNOWN},
                   {.name = "gradient.frag", .draws = 1, .vertices = UNKNOWN},
                   {.name = "flat.frag", .draws = 1, .vertices = 6});
}

static void draw_dispatches(struct gpu *gpu)
{
    VkCommandBuffer commands = gpu->commands;
    const VkDispatchIndirectCommand groups = {2, 2, 2};
    VkBuffer indirect = buffer_create(gpu, sizeof groups, &groups, 0).handle;
    const struct pass *pass = indexed_pass(gpu);

    /* Compute and graphics pipelines are bound side by side. */
    dispatch_with(gpu, commands, compute_pipeline(gpu, "count.comp", false), 7);
    IN_PASS(pass, vkCmdDraw(commands, 3, 1, 0, 0));
    vkCmdDispatch(commands, 2, 3, 4);
    vkCmdDispatchBase(commands, 1, 1, 1, 5, 2, 1);
    vkCmdDispatchIndirect(commands, indirect, 0);
}

static void check_dispatches(const struct outcome *outcome)
{
    EXPECT_PASSES(outcome->stream, {.kind = "compute", .role = "compute", .groups = 7},
                  {.draws = 1, .store = BYTES}, {.kind = "compute", .groups = 2 * 3 * 4},
                  {.kind = "compute", .groups = 5 * 2 * 1}, {.kind = "compute", .groups = UNKNOWN});
    EXPECT_SHADERS(outcome, pass_at(outcome->stream, 1),
                   {.name = "triangle.vert", .draws = 1, .vertices = 3},
                   {.name = "gradient.frag", .draws = 1, .vertices = 3});
    EXPECT_SHADERS(outcome, pass_at(outcome->stream, 4), {.name = "count.comp"});

    const json_t *frame = member(outcome->stream, "frame");
    assert_integer(frame, "total_bytes", BYTES);
    assert_integer(frame, "passes_left_out", 4);
}

const struct scene scenes[] = {
    {SCENE(direct), .gpu.extensions = STRINGS("VK_EXT_multi_draw")},
    {SCENE(indirect), .gpu.extensions = STRINGS("VK_EXT_transform_feedback")},
    {.name = "indirect_khr_aliases",
     .draw = draw_indirect,
     .check = check_indirect,
     .gpu = {.version = VK_API_VERSION_1_1,
             .extensions = STRINGS("VK_EXT_transform_feedback", "VK_KHR_draw_indirect_count")}},
    {SCENE(dispatches)},
    {0},
};
