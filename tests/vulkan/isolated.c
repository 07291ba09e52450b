/* The isolated method on a real driver's events, beside statistics. The fake Mali GPU cannot see
 * lavapipe's work; tests/guest/isolation.c checks the values. */
#include "capture/counters/mali_counters.h"
#include "tests/mali/fake_mali.h"
#include "tests/vulkan/harness/statistics.h"

#include <stdlib.h>

enum { RUNS = 4 };

/* One buffer is in flight several times, behind a semaphore that is signalled last. */
static void run_wait_before_signal(void)
{
    setenv(FAKE_MALI_VARIABLE, "id=0x92020000 csf=0 major=11 minor=40", 1);
    struct gpu *gpu = gpu_open((struct gpu_info){0}), *sibling = gpu_open_sibling(gpu);
    VkCommandBuffer commands = commands_begin(gpu, VK_COMMAND_BUFFER_USAGE_SIMULTANEOUS_USE_BIT);
    record_pairs(plain_pass(gpu, RENDER_PASS_1, SIZE, SIZE), commands, 2);
    must(vkEndCommandBuffer(commands));
    VkSemaphore timeline = timeline_create(gpu);
    for (int run = 0; run < RUNS; run++)
        gpu_submit_after(gpu, commands, timeline);

    /* The waiting device must not hold this one back. */
    const struct pass *pass = plain_pass(sibling, DYNAMIC_RENDERING, SIZE, SIZE);
    pass_begin(pass, sibling->commands, VK_RENDERING_SUSPENDING_BIT);
    draw_pairs(pass, sibling->commands, 0, 3);
    pass_suspend(pass, sibling->commands);
    pass_begin(pass, sibling->commands, VK_RENDERING_RESUMING_BIT);
    draw_pairs(pass, sibling->commands, 0, 4);
    pass_end(pass, sibling->commands);
    gpu_close(sibling);

    timeline_signal(gpu, timeline);
    gpu_close(gpu);
    require(fake_mali_open_files() == 0);
}

static void check_wait_before_signal(const struct outcome *outcome)
{
    EXPECT_STATISTICS(outcome, PAIRS(2), PAIRS(2), PAIRS(2), PAIRS(2), PAIRS(3 + 4));
    struct counted counted = counted_read(outcome->directory, "*.tmc", CAP_MALI_SOURCE);
    assert_int_equal(counted.method, CAP_METHOD_ISOLATED);
    for (size_t i = 0; i < RUNS + 1; i++)
        expect_execution(&counted, i, (struct counted_execution){.why = CAP_COUNTED});
    counted_free(&counted);
}

const struct scene scenes[] = {
    {.name = "wait_before_signal",
     .run = run_wait_before_signal,
     .check = check_wait_before_signal,
     .options = STRINGS("--counters", "stats,mali", "--counter-method", "isolated"),
     .crashes_validation = "it rejects events that the host sets after the submit"},
    {0},
};
