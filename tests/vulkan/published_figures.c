/* The performance samples of KhronosGroup/Vulkan-Samples for which Arm published bandwidth, at
 * their real sizes. Each case is one frame. Arm's totals include geometry and textures, so only
 * differences between cases compare; they are in MiB/s at 60 frames a second. */
#include "tests/vulkan/harness/scene.h"

enum { H = 1080, WIDE = 2220 * H, NARROW = 2168 * H };

struct traffic {
    json_int_t read, write;
};

static struct traffic traffic_of_frame(const struct outcome *outcome, int frame)
{
    json_t *report = report_of_frame(outcome, frame);
    const json_t *totals = member(only_stream(report), "frame");
    struct traffic traffic = {integer_of(totals, "load_bytes"),
                              integer_of(totals, "store_bytes") +
                                  integer_of(totals, "resolve_bytes")};
    json_decref(report);
    return traffic;
}

static void expect_traffic(const struct outcome *outcome, const struct traffic *expected, int count)
{
    assert_integer(outcome->stream, "frames", count);
    for (int frame = 0; frame < count; frame++) {
        struct traffic traffic = traffic_of_frame(outcome, frame);
        assert_int_equal(traffic.read, expected[frame].read);
        assert_int_equal(traffic.write, expected[frame].write);
    }
}

static double mib(json_int_t bytes)
{
    return (double)bytes / (1024 * 1024);
}

static void expect_difference(json_int_t bytes, double model, double measured, double ratio)
{
    assert_float_equal((mib(bytes) * 60), model, 0.05);
    assert_float_equal((measured / (mib(bytes) * 60)), ratio, 0.005);
}

static void draw_render_passes(struct gpu *gpu)
{
    const struct image *color = IMAGE(gpu, RGBA8, 2220, H), *depth = IMAGE(gpu, D32, 2220, H);
    const enum operations cases[][2] = {
        {LOAD_STORE, CLEAR_STORE}, {CLEAR_STORE, CLEAR_STORE}, {CLEAR_STORE, CLEAR_DISCARD}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        RENDER(gpu, .api = RENDER_PASS_1,
               .attachments = {{.image = color, .ops = cases[i][0]},
                               {.image = depth, .ops = cases[i][1]}});
        gpu_flush(gpu);
    }
}

static void check_render_passes(const struct outcome *outcome)
{
    const struct traffic rows[] = {{WIDE * 4, WIDE * (4 + 4)}, {0, WIDE * (4 + 4)}, {0, WIDE * 4}};
    expect_traffic(outcome, rows, COUNT_OF(rows));
    expect_difference(rows[0].read - rows[1].read, 548.8, 1533.9 - 933.7, 1.09);
    expect_difference(rows[1].write - rows[2].write, 548.8, 962.4 - 431.5, 0.97);
}

enum { CASE_A, CASE_B, CASE_C, CASE_D, CASE_E, CASE_F, MSAA_CASES };

static void draw_msaa(struct gpu *gpu)
{
    const struct image *screen = IMAGE(gpu, RGBA8, 2168, H), *color = IMAGE(gpu, RGBA8, 2168, H);
    const struct image *depth = IMAGE(gpu, D32, 2168, H);
    const struct image *color_4x = IMAGE(gpu, RGBA8, 2168, H, .samples = 4);
    const struct image *depth_4x = IMAGE(gpu, D32, 2168, H, .samples = 4);
    const struct attachment cases[MSAA_CASES][2] = {
        [CASE_A] = {{.image = screen}, {.image = depth, .ops = CLEAR_DISCARD}},
        [CASE_B] = {{.image = color_4x, .ops = CLEAR_DISCARD, .resolve = screen},
                    {.image = depth_4x, .ops = CLEAR_DISCARD}},
        [CASE_C] = {{.image = color_4x}, {.image = depth_4x, .ops = CLEAR_DISCARD}},
        [CASE_D] = {{.image = color}, {.image = depth}},
        [CASE_E] = {{.image = color_4x, .ops = CLEAR_DISCARD, .resolve = color},
                    {.image = depth_4x, .ops = CLEAR_DISCARD, .resolve = depth}},
        [CASE_F] = {{.image = color_4x}, {.image = depth_4x}},
    };
    for (int i = 0; i < MSAA_CASES; i++) {
        RENDER(gpu, .api = RENDER_PASS_2, .attachments = {cases[i][0], cases[i][1]});
        if (i == CASE_C || i == CASE_F)
            image_resolve(gpu->commands, color_4x, i == CASE_C ? screen : color);
        if (i >= CASE_D)
            RENDER(gpu, .api = RENDER_PASS_2, .attachments = {{.image = screen}});
        gpu_flush(gpu);
    }
}

/* D's post pass reads two textures, which the model leaves out. */
static void check_msaa(const struct outcome *outcome)
{
    const struct traffic cases[MSAA_CASES] = {
        [CASE_A] = {0, NARROW * 4},
        [CASE_B] = {0, NARROW * 4},
        [CASE_C] = {NARROW * 4 * 4, NARROW * (4 * 4 + 4)},
        [CASE_D] = {0, NARROW * (4 + 4 + 4)},
        [CASE_E] = {0, NARROW * (4 + 4 + 4)},
        [CASE_F] = {NARROW * 4 * 4, NARROW * (4 * 4 + 4 * 4 + 4 + 4)},
    };
    expect_traffic(outcome, cases, MSAA_CASES);
    expect_difference(cases[CASE_C].write - cases[CASE_B].write, 2143.7, 2715.1 - 433.1, 1.06);
    expect_difference(cases[CASE_C].read - cases[CASE_B].read, 2143.7, 2803.3 - 633.5, 1.01);
    expect_difference(cases[CASE_F].write - cases[CASE_E].write, 3751.4, 4881.6 - 930.7, 1.05);
    expect_difference(cases[CASE_F].read - cases[CASE_E].read, 2143.7, 3527.0 - 1160.6, 1.10);
    /* Twice too high, presumably because the GPU compresses single-sample images. */
    expect_difference(cases[CASE_D].write - cases[CASE_A].write, 1071.8, 905.4 - 413.1, 0.46);
}

/* A G-buffer and its lighting as subpasses, and then as two passes. */
static void draw_subpasses(struct gpu *gpu)
{
    const VkFormat formats[] = {RGBA8, RGB10A2, D32};
    const struct image *screen = IMAGE(gpu, VK_FORMAT_R8G8B8A8_SRGB, 2220, H);
    struct pass_info merged = {.api = RENDER_PASS_1}, geometry = merged, lighting = merged;
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        const struct image *image = IMAGE(gpu, formats[i], 2220, H);
        merged.attachments[i] = (struct attachment){
            .image = image, .ops = CLEAR_DISCARD, .written_in = SUBPASS(0), .read_in = SUBPASS(1)};
        geometry.attachments[i] = (struct attachment){.image = image};
        lighting.attachments[i] =
            (struct attachment){.image = image, .ops = LOAD_DISCARD, .read_in = SUBPASS(0)};
    }
    merged.attachments[3] = (struct attachment){.image = screen, .written_in = SUBPASS(1)};
    lighting.attachments[3] = (struct attachment){.image = screen};

    pass_record(pass_create(gpu, merged), gpu->commands);
    gpu_flush(gpu);
    pass_record(pass_create(gpu, geometry), gpu->commands);
    pass_record(pass_create(gpu, lighting), gpu->commands);
}

static void check_subpasses(const struct outcome *outcome)
{
    const struct traffic rows[] = {{0, WIDE * 4}, {WIDE * 3 * 4, WIDE * (3 * 4 + 4)}};
    expect_traffic(outcome, rows, COUNT_OF(rows));
    /* In MiB a frame: about 15.1 were measured. */
    assert_float_equal(mib(rows[1].write - rows[0].write), 27.4, 0.05);
}

const struct scene scenes[] = {
    {SCENE(render_passes), FRAME_ON_SUBMIT},
    {SCENE(msaa), FRAME_ON_SUBMIT},
    {SCENE(subpasses), FRAME_ON_SUBMIT},
    {0},
};
