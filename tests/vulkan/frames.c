/* Where frames end, with and without a swapchain. */
#include "tests/vulkan/harness/scene.h"
#include "tests/vulkan/harness/window.h"

enum { W = 96, H = 64, BYTES = W * H * 4, FRAMES = 5 };

/* Reads the image back, since the digest cannot see a swapchain's memory. */
static void present_frame(struct gpu *gpu, const struct window *window)
{
    uint32_t index = window_acquire(gpu, window);
    const struct image *image = image_part(gpu, &window->images[index], 0, 0, 1);
    image_transition(gpu->commands, image, VK_IMAGE_LAYOUT_UNDEFINED, LAYOUT);
    RENDER(gpu, .api = RENDER_PASS_1, .attachments = {{.image = image}});
    gpu_flush(gpu);

    VkBufferImageCopy region = {.imageSubresource = image_level(image, 0),
                                .imageExtent = {W, H, 1}};
    vkCmdCopyImageToBuffer(gpu->commands, image->handle, LAYOUT,
                           buffer_create(gpu, BYTES, NULL, 0).handle, 1, &region);
    window_present(gpu, window, index);
}

static void draw_swapchain(struct gpu *gpu)
{
    struct window window = window_open(
        gpu, W, H, VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT);
    image_clear(gpu->commands, IMAGE(gpu, RGBA8, 10, 10));
    for (int frame = 0; frame < FRAMES; frame++) {
        if (frame == 0 || frame == 3)
            window_replace_swapchain(gpu, &window);
        present_frame(gpu, &window);
    }
    window_close(gpu, &window);
    image_clear(gpu->commands, IMAGE(gpu, RGBA8, 200, 200));
}

static void expect_frames(const struct outcome *outcome, json_int_t frames, const char *source,
                          json_int_t median_bytes)
{
    assert_integer(outcome->stream, "frames", frames);
    assert_string(outcome->stream, "frame_source", source);
    assert_integer(member(outcome->stream, "frame"), "total_bytes", median_bytes);
}

static void check_swapchain(const struct outcome *outcome)
{
    EXPECT_PASSES(outcome->stream, {TRANSFER("clear"), .store = 10 * 10 * 4},
                  {.label = "final 96x64 BGRA8", .executions = FRAMES, .draws = 1, .store = BYTES},
                  {TRANSFER("readback"), .executions = FRAMES, .load = BYTES, .store = BYTES},
                  {TRANSFER("clear"), .store = 200 * 200 * 4});
    assert_string(attachment_used_as(pass_at(outcome->stream, 1), "color"), "memory", "swapchain");
    element_with(attachment_used_as(pass_at(outcome->stream, 1), "color"), "readers", "how",
                 "present");

    /* The first clear is part of frame 0. The larger last one is part of no frame. */
    expect_frames(outcome, FRAMES, "present", 3 * BYTES);
    const json_t *frame = member(outcome->stream, "frame");
    assert_integer(frame, "peak_frame", 0);
    assert_integer(frame, "peak_total_bytes", 3 * BYTES + 10 * 10 * 4);
}

static void check_range_of_presents(const struct outcome *outcome)
{
    EXPECT_PASSES(outcome->stream, {.role = "final", .executions = 3, .draws = 1, .store = BYTES},
                  {TRANSFER("readback"), .executions = 3, .load = BYTES, .store = BYTES});
    expect_frames(outcome, 3, "present", 3 * BYTES);
}

/* Never presents. Each frame is two submits with passes, and one without. */
static void draw_periodic(struct gpu *gpu)
{
    const struct pass *large = plain_pass(gpu, DYNAMIC_RENDERING, W, H);
    const struct pass *small = plain_pass(gpu, DYNAMIC_RENDERING, W / 2, H / 2);
    for (int frame = 0; frame < FRAMES; frame++) {
        pass_record(large, gpu->commands);
        gpu_flush(gpu);
        gpu_flush(gpu);
        pass_record(small, gpu->commands);
        gpu_flush(gpu);
    }
}

static void check_periodic(const struct outcome *outcome)
{
    EXPECT_PASSES(outcome->stream, {.executions = FRAMES, .draws = 1, .store = BYTES},
                  {.executions = FRAMES, .draws = 1, .store = BYTES / 4});
    expect_frames(outcome, FRAMES, "period", BYTES + BYTES / 4);
}

static void check_frame_on_submit(const struct outcome *outcome)
{
    expect_frames(outcome, 2 * FRAMES, "submit", BYTES / 4);
}

/* Submit N clears N + 1 rows. */
static void draw_aperiodic(struct gpu *gpu)
{
    for (uint32_t frame = 0; frame < FRAMES; frame++) {
        image_clear(gpu->commands, IMAGE(gpu, RGBA8, W, frame + 1));
        gpu_flush(gpu);
    }
}

static void check_aperiodic(const struct outcome *outcome)
{
    assert_length(outcome->stream, "passes", FRAMES);
    expect_frames(outcome, FRAMES, "submit", W * 3 * 4);
}

static void check_range_of_submits(const struct outcome *outcome)
{
    EXPECT_PASSES(outcome->stream, {TRANSFER("clear"), .store = W * 3 * 4},
                  {TRANSFER("clear"), .store = W * 4 * 4});
    /* Frames keep their numbers. */
    json_t *report = report_of_frame(outcome, 3);
    EXPECT_PASSES(only_stream(report), {TRANSFER("clear"), .store = W * 4 * 4});
    json_decref(report);
}

#define PRESENTS .gpu = {.presents = true, .extensions = STRINGS("VK_KHR_swapchain")}

const struct scene scenes[] = {
    {SCENE(swapchain), PRESENTS},
    {.name = "range_of_presents",
     .draw = draw_swapchain,
     .check = check_range_of_presents,
     PRESENTS,
     .options = STRINGS("--frames", "1-3")},
    {SCENE(periodic)},
    {.name = "frame_on_submit",
     .draw = draw_periodic,
     .check = check_frame_on_submit,
     FRAME_ON_SUBMIT},
    {SCENE(aperiodic)},
    {.name = "range_of_submits",
     .draw = draw_aperiodic,
     .check = check_range_of_submits,
     .options = STRINGS("--frames", "2-3", "--frame-on", "submit")},
    {0},
};
