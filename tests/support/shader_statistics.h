/* What `shaders stats` and `shaders bench` must make of a real app's capture. */
#pragma once
#include "tests/support/tool.h"

static inline void expect_shaders_with(const char *key, size_t percent,
                                       const char *const *arguments)
{
    struct process process =
        process_run((struct command){.arguments = arguments, .time_limit_s = 200});
    assert_status(&process, 0);
    json_t *document = json_loads(process.out, 0, NULL);
    size_t all = length_of(document, "shaders"), known = 0;
    for (size_t i = 0; i < all; i++)
        known += !json_is_null(member(element(document, "shaders", i), key));
    if (all == 0 || 100 * known < percent * all)
        fail_test("only %zu of %zu shaders have %s:\n%s", known, all, key, process.out);
    json_decref(document);
    process_free(&process);
}

/* At least 95% of its shaders get figures from the Vulkan compiler. */
static inline void expect_shader_statistics(const char *directory)
{
    expect_shaders_with(
        "statistics", 95,
        STRINGS(TILEMETER_TOOL, "shaders", "stats", directory, "--compiler", "vulkan", "--json"));
}

/* At least 90% of its fragment shaders get a time. */
static inline void expect_shader_times(const char *directory)
{
    expect_shaders_with(
        "ns_per_pixel", 90,
        STRINGS(TILEMETER_TOOL, "shaders", "bench", directory, "--size", "64", "--json"));
}
