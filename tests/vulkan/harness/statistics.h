/* Draws whose statistics are plain arithmetic. A *pair* is two triangles: one covers a target of
 * SIZE x SIZE without being clipped, and the other lies outside the viewport. */
#pragma once
#include "tests/support/counted.h"
#include "tests/vulkan/harness/scene.h"

enum { SIZE = 16 };

#define WITH_STATISTICS .options = STRINGS("--counters", "stats")

#define PAIRS(count)                                                                              \
    {                                                                                             \
        CAP_COUNTED,                                                                              \
        {                                                                                         \
            [CAP_STAT_VERTICES] = 6 * (count), [CAP_STAT_PRIMITIVES] = 2 * (count),               \
            [CAP_STAT_VERTEX_INVOCATIONS] = 6 * (count), [CAP_STAT_CLIPPED_PRIMITIVES] = (count), \
            [CAP_STAT_FRAGMENT_INVOCATIONS] = SIZE * SIZE * (count),                              \
        }                                                                                         \
    }

void bind_pairs(const struct pass *pass, VkCommandBuffer commands, uint32_t subpass);
void draw_pairs(const struct pass *pass, VkCommandBuffer commands, uint32_t subpass,
                uint32_t pairs);
/* In a secondary buffer. */
void execute_pairs(const struct pass *pass, VkCommandBuffer commands,
                   struct continuation continuation, uint32_t pairs);
/* The whole pass. */
void record_pairs(const struct pass *pass, VkCommandBuffer commands, uint32_t pairs);

/* The capture must have exactly these executions. */
#define EXPECT_STATISTICS(outcome, ...)                                   \
    expect_statistics(outcome, (struct counted_execution[]){__VA_ARGS__}, \
                      COUNT_OF(((struct counted_execution[]){__VA_ARGS__})))
void expect_statistics(const struct outcome *outcome, const struct counted_execution *expected,
                       size_t count);
