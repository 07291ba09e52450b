/* What `shaders stats` must make of a real app's capture. */
#pragma once
#include "tests/support/tool.h"

/* At least 95% of its shaders get figures from the Vulkan compiler. */
static inline void expect_shader_statistics(const char *directory)
{
    struct process process = process_run(
        (struct command){.arguments = STRINGS(TILEMETER_TOOL, "shaders", "stats", directory,
                                              "--compiler", "vulkan", "--json"),
                         .time_limit_s = 200});
    assert_status(&process, 0);
    json_t *stats = json_loads(process.out, 0, NULL);
    size_t all = length_of(stats, "shaders"), compiled = 0;
    for (size_t i = 0; i < all; i++)
        compiled += json_is_object(member(element(stats, "shaders", i), "statistics"));
    if (all == 0 || 100 * compiled < 95 * all)
        fail_test("only %zu of %zu shaders have statistics:\n%s", compiled, all, process.out);
    json_decref(stats);
    process_free(&process);
}
