/* Short ways to write a frame for the tests of findings. All record into `gpu->commands`. */
#pragma once
#include "tests/support/findings.h"
#include "tests/vulkan/harness/descriptors.h"
#include "tests/vulkan/harness/scene.h"

enum { W = 64, H = 32, PIXELS = W * H, BYTES = PIXELS * 4, FRAMES = 4 };

#define FINDINGS_SCENE(scene) SCENE(scene), FRAME_ON_SUBMIT, .runs_once = true

/* An image of W x H that shaders can sample. */
#define TARGET(gpu, ...) target_create(gpu, (struct image_info){.format = __VA_ARGS__})
const struct image *target_create(struct gpu *gpu, struct image_info info);

/* Labels the passes from here to the next step, or to the end of the frame. */
void step(struct gpu *gpu, const char *label);

/* A step of one pass, with these attachments and one draw. */
#define STEP(gpu, label, ...) (step(gpu, label), RENDER(gpu, .attachments = {__VA_ARGS__}))

/* A step of one pass that only loads, clears, resolves and stores. */
#define EMPTY_STEP(gpu, label, ...) \
    (step(gpu, label), pass_without_draws(PASS(gpu, .attachments = {__VA_ARGS__})))
void pass_without_draws(const struct pass *pass);

/* A step of one pass that samples `texture`. */
#define SAMPLING_STEP(gpu, label, texture, ...) \
    (step(gpu, label), pass_sampling(PASS(gpu, .attachments = {__VA_ARGS__}), texture))
void pass_sampling(const struct pass *pass, const struct image *texture);
void draw_sampling(const struct pass *pass, const struct image *texture); /* inside the pass */
void pass_using(const struct pass *pass, const struct descriptors *descriptors, const char *shader);

/* Inside a pass: clears that many columns of one of its colour attachments. */
void clear_columns(struct gpu *gpu, uint32_t location, uint32_t columns);

/* One dispatch, which may write `result` and the last 48 bytes of a buffer. */
void filter_image(struct gpu *gpu, const struct image *source, const struct image *result);

/* A step that copies the image to a buffer, whose digest run_frames() tells as "shown". */
void show(struct gpu *gpu, const struct image *image);
void show_aspect(struct gpu *gpu, const struct image *image, VkImageAspectFlags aspect);

/* Submits what is recorded that many times, and starts a new recording. */
void run_frames(struct gpu *gpu, uint32_t frames);

/* A step that draws to a new image, and another that shows what a pass makes of it. `read` records
 * that pass's commands, from its beginning to its end. */
void write_and_read(struct gpu *gpu, const char *label,
                    void (*read)(const struct pass *pass, const struct image *texture));
