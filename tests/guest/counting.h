/* What the tests of counters share. */
#pragma once
#include "tests/guest/scene.h"
#include "tests/support/counted.h"

/* In the only stream. */
struct counted guest_counted(const struct guest *guest, const char *source);

/* An ended command buffer with one pass: a render pass, or on the compute family a dispatch. */
VkCommandBuffer recorded_pass(const struct scene *scene, enum null_family family,
                              VkCommandBufferUsageFlags usage, uint32_t vertices);

/* A recording secondary buffer, which continues the scene's pass if `usage` says so. */
VkCommandBuffer scene_secondary(const struct scene *scene, VkCommandBufferUsageFlags usage,
                                VkQueryPipelineStatisticFlags inherited);

/* One batch. With a timeline, it waits for one value and signals the next. */
struct batch {
    VkQueue queue;
    VkCommandBuffer buffers[6];
    VkSemaphore timeline;
    uint64_t waits_for;
};
#define SUBMIT(...) VK_CHECK(submit_batch((struct batch){__VA_ARGS__}))
VkResult submit_batch(struct batch batch);
void signal_timeline(const struct scene *scene, VkSemaphore timeline, uint64_t value);

/* Waits for the GPU, presents and closes. */
void scene_close_when_idle(const struct scene *scene);

/* A dispatch on each family but that for transfers, which clears an image; then a protected pass.
 */
void run_on_every_queue(void);
