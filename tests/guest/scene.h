/* The small app that most guest tests vary: one target, one pipeline and a swapchain. */
#pragma once
#include "tests/guest/guest.h"
#include "tests/null_driver/client/client.h"

enum { SCENE_SIZE = 64, SCENE_STORE_BYTES = SCENE_SIZE * SCENE_SIZE * 4 };

/* The GPU time of a render pass in one segment. */
#define SCENE_TICKS(vertices) (NULL_TICKS_PER_SEGMENT + (vertices)*NULL_TICKS_PER_VERTEX)

struct scene {
    struct client *client;
    struct client_target target;
    VkPipeline pipeline, dynamic_pipeline, compute_pipeline;
    VkCommandBuffer commands; /* starts out recording */
};

#define scene_open(...) scene_open_with((struct client_options){__VA_ARGS__})
#define QUEUES(array) .queues = (array), .queue_count = COUNT_OF(array)
struct scene scene_open_with(struct client_options options);
VkPipeline scene_compute_pipeline(struct client *client);
VkDeviceQueueCreateInfo scene_queues(enum null_family family, uint32_t count,
                                     VkDeviceQueueCreateFlags flags);
VkQueue scene_queue(const struct scene *scene, enum null_family family, uint32_t index);

/* Tests tell draws apart by their number of vertices. */
void scene_begin_pass(const struct scene *scene, VkCommandBuffer commands);
void scene_pass(const struct scene *scene, VkCommandBuffer commands, uint32_t vertices);
void scene_segment(const struct scene *scene, VkCommandBuffer commands, VkRenderingFlags flags,
                   uint32_t vertices);
void scene_dispatch(const struct scene *scene, VkCommandBuffer commands, uint32_t groups);
void scene_clear(const struct scene *scene, VkCommandBuffer commands);

VkResult scene_submit2(const struct scene *scene, PFN_vkQueueSubmit2 submit, const void *chain);
/* One pass, in a protected command buffer of its own. */
void scene_submit_protected(const struct scene *scene, uint32_t vertices);
void scene_present(const struct scene *scene, const void *chain);
/* Records one pass into `commands`, and ends it. */
void scene_record(const struct scene *scene, uint32_t vertices);
/* Each frame records, submits and presents one pass. */
void scene_frames(const struct scene *scene, int count, uint32_t vertices);
/* Submits `commands`, which is still recording, presents and closes. */
void scene_finish(const struct scene *scene);

/* These need VK_EXT_debug_utils. */
void scene_open_label(const struct scene *scene, VkCommandBuffer commands, const char *text);
void scene_close_label(const struct scene *scene, VkCommandBuffer commands);
void scene_name(const struct scene *scene, VkObjectType type, uint64_t handle, const char *name);

/* As the report prints it. */
struct text scene_hash(struct client_code code);

uint64_t monotonic_ns(void);
void sleep_ms(int milliseconds);
