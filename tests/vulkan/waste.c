/* Waste that saves bytes when it is fixed, each with a twin that follows the advice. */
#include "tests/vulkan/harness/steps.h"

#define FIXED(gpu, waste, fix) ((gpu)->is_fixed ? (fix) : (waste))

static void draw_twice(const struct pass *pass)
{
    IN_PASS(pass, pass_draw(pass, pass->gpu->commands, 2));
}

static void draw_samples_between_passes(struct gpu *gpu)
{
    const struct image *samples = TARGET(gpu, RGBA8, .samples = 4),
                       *depth = TARGET(gpu, D16, .samples = 4);
    const struct image *result = TARGET(gpu, RGBA8);
    if (gpu->is_fixed) {
        draw_twice(
            PASS(gpu, .attachments = {{.image = samples, .ops = CLEAR_DISCARD, .resolve = result},
                                      {.image = depth, .ops = CLEAR_DISCARD}}));
    } else {
        STEP(gpu, "opaque", {.image = samples, .resolve = result}, {.image = depth});
        STEP(gpu, "transparent", {.image = samples, .ops = LOAD_STORE, .resolve = result},
             {.image = depth, .ops = LOAD_DISCARD});
    }
    show(gpu, result);
    run_frames(gpu, FRAMES);
}

static void check_samples_between_passes(const struct outcome *outcome)
{
    EXPECT_SAVINGS(outcome->stream, {"split-pass", "transparent", 2 * 4 * BYTES, "Join"},
                   {"split-pass", "transparent", 2 * 4 * PIXELS * 2, "Join"},
                   {"msaa-writeback", "transparent", 4 * BYTES, "storeOp = DONT_CARE"},
                   {"dead-store", "opaque", BYTES, "Remove the resolve"});
}

static void draw_dead_samples(struct gpu *gpu)
{
    const struct image *samples = TARGET(gpu, RGBA8, .samples = 4),
                       *depth = TARGET(gpu, D32, .samples = 4);
    const struct image *result = TARGET(gpu, RGBA8), *flat_depth = TARGET(gpu, D32);
    enum operations stored = FIXED(gpu, CLEAR_STORE, CLEAR_DISCARD);
    STEP(gpu, "resolved and stored", {.image = samples, .ops = stored, .resolve = result});
    show(gpu, result);

    STEP(gpu, "depth resolved", {.image = samples, .ops = CLEAR_DISCARD, .resolve = result},
         {.image = depth, .ops = CLEAR_DISCARD, .resolve = FIXED(gpu, flat_depth, NULL)});
    show(gpu, result);

    step(gpu, "wrong one discarded");
    RENDER(
        gpu, .api = RENDER_PASS_2,
        .attachments = {
            {.image = samples, .ops = CLEAR_DISCARD, .resolve = result},
            {.image = depth, .ops = stored, .resolve = flat_depth, .resolve_ops = CLEAR_DISCARD}});
    show(gpu, result);
    run_frames(gpu, FRAMES);
}

static void check_dead_samples(const struct outcome *outcome)
{
    EXPECT_SAVINGS(
        outcome->stream,
        {"msaa-writeback", "resolved and stored", 4 * BYTES, "Set storeOp = DONT_CARE."},
        {"dead-store", "depth resolved", PIXELS * 4, "VK_RESOLVE_MODE_NONE"},
        {"msaa-writeback", "wrong one discarded", 4 * PIXELS * 4, "storeOp = DONT_CARE"});
}

static void draw_dead_stores(struct gpu *gpu)
{
    const struct image *color = TARGET(gpu, RGBA8), *planes = TARGET(gpu, D32S8);
    enum operations stored = FIXED(gpu, CLEAR_STORE, CLEAR_DISCARD);
    STEP(gpu, "depth", {.image = color}, {.image = TARGET(gpu, D16), .ops = stored});
    show(gpu, color);

    step(gpu, "stencil forgotten");
    RENDER(gpu, .api = RENDER_PASS_1,
           .attachments = {
               {.image = color},
               {.image = TARGET(gpu, D24S8), .ops = CLEAR_DISCARD, .stencil_ops = stored}});
    show(gpu, color);

    STEP(gpu, "only depth is read", {.image = planes, .stencil_ops = stored});
    SAMPLING_STEP(gpu, "fog", image_texture(gpu, planes, VK_IMAGE_ASPECT_DEPTH_BIT),
                  {.image = color});
    show(gpu, color);

    STEP(gpu, "only stencil is read", {.image = planes, .ops = stored, .stencil_ops = CLEAR_STORE});
    show_aspect(gpu, planes, VK_IMAGE_ASPECT_STENCIL_BIT);
    run_frames(gpu, FRAMES);
}

static void check_dead_stores(const struct outcome *outcome)
{
    EXPECT_SAVINGS(
        outcome->stream, {"dead-store", "depth", PIXELS * 2, "Set storeOp = DONT_CARE."},
        {"dead-store", "stencil forgotten", PIXELS * 4, "Set stencilStoreOp = DONT_CARE."},
        {"dead-store", "only depth is read", PIXELS, "Set stencilStoreOp = DONT_CARE."},
        {"dead-store", "only stencil is read", PIXELS * 4, "Set storeOp = DONT_CARE."});

    /* The last frame's stores are judged by the other frames too. */
    json_t *report = report_of_frame(outcome, FRAMES - 1);
    expect_rule_in(only_stream(report), "dead-store",
                   "stencil forgotten, only stencil is read, depth, only depth is read");
    json_decref(report);
}

static void draw_needless_loads(struct gpu *gpu)
{
    const struct image *color = TARGET(gpu, RGBA8), *depth = TARGET(gpu, D16);
    step(gpu, "cleared");
    const struct pass *pass =
        PASS(gpu, .attachments = {{.image = color, .ops = FIXED(gpu, LOAD_STORE, CLEAR_STORE)}});
    IN_PASS(pass, (clear_columns(gpu, 0, W), pass_draw(pass, gpu->commands, 1)));
    show(gpu, color);

    step(gpu, "resolved over");
    RENDER(gpu, .api = RENDER_PASS_1,
           .attachments = {{.image = TARGET(gpu, RGBA8, .samples = 4),
                            .ops = CLEAR_DISCARD,
                            .resolve = color,
                            .resolve_ops = FIXED(gpu, LOAD_STORE, SCRAP_STORE)}});
    show(gpu, color);

    enum operations undefined = FIXED(gpu, LOAD_DISCARD, CLEAR_DISCARD);
    STEP(gpu, "never stored", {.image = color}, {.image = depth, .ops = undefined});
    show(gpu, color);

    depth = TARGET(gpu, D32);
    STEP(gpu, "kept", {.image = depth});
    show(gpu, depth);
    image_transition(gpu->commands, depth, VK_IMAGE_LAYOUT_UNDEFINED, LAYOUT);
    STEP(gpu, "from undefined", {.image = color}, {.image = depth, .ops = undefined});
    show(gpu, color);
    run_frames(gpu, FRAMES);
}

static void check_needless_loads(const struct outcome *outcome)
{
    EXPECT_SAVINGS(outcome->stream, {"needless-load", "cleared", BYTES, "loadOp = CLEAR"},
                   {"needless-load", "resolved over", BYTES, "loadOp = DONT_CARE"},
                   {"needless-load", "never stored", PIXELS * 2, "loadOp = DONT_CARE"},
                   {"needless-load", "from undefined", PIXELS * 4, "loadOp = DONT_CARE"});
}

static void draw_early_clears(struct gpu *gpu)
{
    const struct image *back = TARGET(gpu, RGBA8), *offscreen = TARGET(gpu, RGBA8);
    const struct image *planes = TARGET(gpu, D32S8);
    enum operations loaded = FIXED(gpu, LOAD_STORE, CLEAR_STORE);
    if (!gpu->is_fixed) {
        EMPTY_STEP(gpu, "clear back", {.image = back});
        EMPTY_STEP(gpu, "clear offscreen", {.image = offscreen});
    }
    STEP(gpu, "offscreen", {.image = offscreen, .ops = loaded});
    SAMPLING_STEP(gpu, "back", offscreen, {.image = back, .ops = loaded});
    show(gpu, back);

    /* The stencil lives on from frame to frame, so the clear must not spread to it. */
    step(gpu, "clear depth");
    if (!gpu->is_fixed)
        vkCmdClearDepthStencilImage(
            gpu->commands, planes->handle, LAYOUT, &(VkClearDepthStencilValue){1, 0}, 1,
            &(VkImageSubresourceRange){VK_IMAGE_ASPECT_DEPTH_BIT, 0, 1, 0, 1});
    full_barrier(gpu->commands);
    STEP(gpu, "masked", {.image = planes, .ops = loaded, .stencil_ops = LOAD_STORE});
    show_aspect(gpu, planes, VK_IMAGE_ASPECT_DEPTH_BIT);
    run_frames(gpu, FRAMES);
}

static void check_early_clears(const struct outcome *outcome)
{
    EXPECT_SAVINGS(outcome->stream, {"split-pass", "offscreen", 2 * BYTES, "with loadOp = CLEAR,"},
                   {"split-pass", "back", 2 * BYTES, "with loadOp = CLEAR,"},
                   {"split-pass", "masked", 2 * PIXELS * 4, "with loadOp = CLEAR,"});
}

/* Targets A, B, A, where the second pass on A needs B. */
static void draw_detour_for_input(struct gpu *gpu)
{
    const struct image *a = TARGET(gpu, RGBA8), *b = TARGET(gpu, RGBA8);
    if (!gpu->is_fixed)
        STEP(gpu, "first", {.image = a});
    STEP(gpu, "between", {.image = b});
    step(gpu, "second");
    const struct pass *pass =
        PASS(gpu, .attachments = {{.image = a, .ops = FIXED(gpu, LOAD_STORE, CLEAR_STORE)}});
    IN_PASS(pass, (pass_draw(pass, gpu->commands, FIXED(gpu, 0, 1)), draw_sampling(pass, b)));
    show(gpu, a);
    run_frames(gpu, FRAMES);
}

static void check_detour_for_input(const struct outcome *outcome)
{
    EXPECT_SAVINGS(outcome->stream, {"split-pass", "second", 2 * BYTES, "between them to before"});
}

/* The first pass on A needs what B held before. */
static void draw_detour_over_input(struct gpu *gpu)
{
    const struct image *a = TARGET(gpu, RGBA8), *b = TARGET(gpu, RGBA8);
    step(gpu, "first");
    const struct pass *pass = PASS(gpu, .attachments = {{.image = a}});
    IN_PASS(pass, (draw_sampling(pass, b), pass_draw(pass, gpu->commands, FIXED(gpu, 0, 1))));
    STEP(gpu, "between", {.image = b});
    if (!gpu->is_fixed)
        STEP(gpu, "second", {.image = a, .ops = LOAD_STORE});
    show(gpu, a);
    run_frames(gpu, FRAMES);
}

static void check_detour_over_input(const struct outcome *outcome)
{
    EXPECT_SAVINGS(outcome->stream, {"split-pass", "second", 2 * BYTES, "between them to after"});
}

static void draw_depth_prepass(struct gpu *gpu)
{
    const struct image *color = TARGET(gpu, RGBA8), *depth = TARGET(gpu, D16);
    if (gpu->is_fixed) {
        RENDER(gpu, .api = RENDER_PASS_2,
               .attachments = {
                   {.image = color, .written_in = SUBPASS(1)},
                   {.image = depth, .ops = CLEAR_DISCARD, .written_in = SUBPASS(0) | SUBPASS(1)}});
    } else {
        STEP(gpu, "prepass", {.image = depth});
        STEP(gpu, "scene", {.image = color}, {.image = depth, .ops = LOAD_STORE});
    }
    show(gpu, color);
    run_frames(gpu, FRAMES);
}

static void check_depth_prepass(const struct outcome *outcome)
{
    EXPECT_SAVINGS(outcome->stream, {"split-pass", "scene", 2 * PIXELS * 2, "subpasses"},
                   {"dead-store", "scene", PIXELS * 2, NULL});
}

static void draw_separate_resolves(struct gpu *gpu)
{
    const struct image *samples = TARGET(gpu, RGBA8, .samples = 4);
    const struct image *early = TARGET(gpu, RGBA8), *late = TARGET(gpu, RGBA8);
    STEP(gpu, "opaque", {.image = samples, .resolve = FIXED(gpu, NULL, early)});
    step(gpu, "early resolve");
    if (!gpu->is_fixed)
        image_resolve(gpu->commands, samples, early);
    show(gpu, early);
    STEP(gpu, "glass",
         {.image = samples,
          .ops = FIXED(gpu, LOAD_STORE, LOAD_DISCARD),
          .resolve = FIXED(gpu, NULL, late)});
    step(gpu, "late resolve");
    if (!gpu->is_fixed)
        image_resolve(gpu->commands, samples, late);
    show(gpu, late);
    run_frames(gpu, FRAMES);
}

static void check_separate_resolves(const struct outcome *outcome)
{
    const json_t *stream = outcome->stream;
    EXPECT_SAVINGS(
        stream, {"separate-resolve", "early resolve", 4 * BYTES, "instead of vkCmdResolveImage."},
        {"separate-resolve", "late resolve", 2 * 4 * BYTES, "storeOp = DONT_CARE"});
    expect_rule_in(stream, "msaa-writeback", "opaque");
    const json_t *forced = finding_in(stream, "msaa-writeback", "opaque");
    assert_integer(forced, "cost_bytes_per_frame", 4 * BYTES);
    assert_contains(string_of(forced, "message"), string_of(pass_labelled(stream, "glass"), "id"));
}

static void draw_unused_passes(struct gpu *gpu)
{
    const struct image *color = TARGET(gpu, RGBA8), *samples = TARGET(gpu, RGBA8, .samples = 4);
    const struct image *pyramid = TARGET(gpu, RGBA8, .levels = 2),
                       *array = TARGET(gpu, RGBA8, .layers = 2);
    if (!gpu->is_fixed) {
        STEP(gpu, "overwritten", {.image = color}, {.image = TARGET(gpu, D16)});
        STEP(gpu, "samples", {.image = samples, .resolve = TARGET(gpu, RGBA8)});
        STEP(gpu, "other level", {.image = image_part(gpu, pyramid, 1, 0, 1)});
        STEP(gpu, "other layer", {.image = image_part(gpu, array, 0, 1, 1)});
        step(gpu, "image clear");
        image_clear(gpu->commands, color);
    }
    STEP(gpu, "level", {.image = pyramid});
    SAMPLING_STEP(gpu, "layer", pyramid, {.image = image_part(gpu, array, 0, 0, 1)});
    SAMPLING_STEP(gpu, "final", image_part(gpu, array, 0, 0, 1), {.image = color});
    show(gpu, color);
    run_frames(gpu, FRAMES);
}

static void check_unused_passes(const struct outcome *outcome)
{
    EXPECT_SAVINGS(outcome->stream, {"unused-pass", "overwritten", BYTES + PIXELS * 2, "Skip"},
                   {"unused-pass", "samples", 4 * BYTES + BYTES, NULL},
                   {"unused-pass", "other level", BYTES / 4, NULL},
                   {"unused-pass", "other layer", BYTES, NULL},
                   {"unused-pass", "image clear", BYTES, NULL});
}

#define TWINS(scene)                            \
    {                                           \
        FINDINGS_SCENE(scene), .has_twin = true \
    }

const struct scene scenes[] = {
    TWINS(samples_between_passes),
    TWINS(dead_samples),
    TWINS(dead_stores),
    TWINS(needless_loads),
    TWINS(early_clears),
    TWINS(detour_for_input),
    TWINS(detour_over_input),
    TWINS(depth_prepass),
    TWINS(separate_resolves),
    TWINS(unused_passes),
    {0},
};
