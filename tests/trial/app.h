/* A Vulkan app that can take two paths: the one that is captured, and one that strays from it and
 * so proves a finding wrong. A frame is one submit. */
#pragma once
#include "tests/vulkan/harness/steps.h"

enum { TRIAL_FRAMES = 6, STRAYING_FRAME = 2 };

/* Fails if there is no scene of that name. */
void draw_trial_scene(const char *name, bool app_strays);

/* The rest is for the scenes. */
extern struct gpu *gpu;
extern bool strays;

/* Records a copy of one layer; the bytes are there once that has run. */
const uint8_t *read_back(const struct image *image, VkImageAspectFlags aspect, uint32_t layer);
void end_frame(void);

/* A pass of which nothing is read would be unused, which is another rule's finding. A query gives
 * it an effect: make one before the pass, and run it inside. */
VkQueryPool query_create(VkCommandBuffer commands);
void query_run(VkCommandBuffer commands, VkQueryPool pool);

void draw_dropped_stores(void);
void draw_dropped_loads(void);
void draw_read_only(void);
void draw_separate_layouts(void);
void draw_operations(void);
void draw_half_dead_resolve(void);
void draw_window(void);
void draw_mapped_image(void);
void draw_early_read_back(void);
void draw_crash(void);
