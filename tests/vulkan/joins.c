/* Passes that look as if they could be one, but must stay apart. */
#include "tests/vulkan/harness/steps.h"

static void check_nothing_to_save(const struct outcome *outcome)
{
    EXPECT_NO_SAVINGS(outcome->stream);
}

static void draw_dependent_passes(struct gpu *gpu)
{
    const struct image *a = TARGET(gpu, RGBA8), *b = TARGET(gpu, RGBA8), *c = TARGET(gpu, RGBA8);
    STEP(gpu, "two targets", {.image = a}, {.image = b});
    SAMPLING_STEP(gpu, "samples the other", b, {.image = a, .ops = LOAD_STORE});
    show(gpu, a);

    SAMPLING_STEP(gpu, "samples", b, {.image = a});
    STEP(gpu, "draws to what it sampled", {.image = a, .ops = LOAD_STORE}, {.image = b});
    show(gpu, a);
    show(gpu, b);

    STEP(gpu, "opaque", {.image = a});
    SAMPLING_STEP(gpu, "copy for refraction", a, {.image = b});
    SAMPLING_STEP(gpu, "refraction", b, {.image = a, .ops = LOAD_STORE});
    show(gpu, a);

    SAMPLING_STEP(gpu, "needs the old", b, {.image = c});
    STEP(gpu, "renews", {.image = b});
    SAMPLING_STEP(gpu, "needs the new", b, {.image = c, .ops = LOAD_STORE});
    show(gpu, c);

    STEP(gpu, "whole", {.image = a});
    step(gpu, "part");
    RENDER(gpu, .attachments = {{.image = a, .ops = LOAD_STORE}}, .area = {{0, 0}, {W / 2, H}});
    show(gpu, a);
    run_frames(gpu, FRAMES);
}

static void count_fragments(struct gpu *gpu, const char *label, struct attachment attachment)
{
    step(gpu, label);
    const struct pass *pass = PASS(gpu, .attachments = {attachment});
    counter_bind(gpu, gpu->commands);
    IN_PASS(pass, draw_with(gpu->commands,
                            PIPELINE(pass, .shaders = {"triangle.vert", "count.frag"}), 3));
}

/* Any pass might read the buffer, or the memory under the alias. */
static void draw_unseen_dependencies(struct gpu *gpu)
{
    const struct image *a = TARGET(gpu, RGBA8), *old = TARGET(gpu, RGBA8);
    count_fragments(gpu, "earlier writes a buffer", (struct attachment){.image = a});
    STEP(gpu, "after it", {.image = a, .ops = LOAD_STORE});
    show(gpu, a);

    STEP(gpu, "before it", {.image = a});
    count_fragments(gpu, "later writes a buffer",
                    (struct attachment){.image = a, .ops = LOAD_STORE});
    show(gpu, a);

    STEP(gpu, "before compute", {.image = a});
    dispatch_with(gpu, gpu->commands, compute_pipeline(gpu, "count.comp", false), 1);
    STEP(gpu, "after compute", {.image = a, .ops = LOAD_STORE});
    show(gpu, a);

    SAMPLING_STEP(gpu, "samples", old, {.image = a});
    STEP(gpu, "draws to its alias", {.image = a, .ops = LOAD_STORE},
         {.image = TARGET(gpu, RGBA8, .alias_of = old)});
    show(gpu, a);
    run_frames(gpu, FRAMES);
}

/* The clear also reaches a resolve target, which is shown. */
static void draw_resolved_clear(struct gpu *gpu)
{
    const struct image *samples = TARGET(gpu, RGBA8, .samples = 4);
    const struct image *blank = TARGET(gpu, RGBA8), *result = TARGET(gpu, RGBA8);
    EMPTY_STEP(gpu, "clear", {.image = samples, .resolve = blank});
    show(gpu, blank);
    STEP(gpu, "scene", {.image = samples, .ops = LOAD_DISCARD, .resolve = result});
    show(gpu, result);
    run_frames(gpu, FRAMES);
}

/* An attachment has room for one resolve target. */
static void draw_second_resolves(struct gpu *gpu)
{
    const struct image *samples = TARGET(gpu, RGBA8, .samples = 4);
    const struct image *a = TARGET(gpu, RGBA8), *b = TARGET(gpu, RGBA8);
    STEP(gpu, "resolves already", {.image = samples, .resolve = a});
    step(gpu, "resolves again");
    image_resolve(gpu->commands, samples, b);
    show(gpu, a);
    show(gpu, b);

    STEP(gpu, "stores", {.image = samples});
    step(gpu, "first resolve");
    image_resolve(gpu->commands, samples, a);
    step(gpu, "second resolve");
    image_resolve(gpu->commands, samples, b);
    show(gpu, a);
    show(gpu, b);
    run_frames(gpu, FRAMES);
}

static void check_second_resolves(const struct outcome *outcome)
{
    EXPECT_SAVINGS(outcome->stream, {"separate-resolve", "first resolve", 4 * BYTES, NULL});
}

static void draw_frames_that_differ(struct gpu *gpu, int odd_frame)
{
    const struct image *a = TARGET(gpu, RGBA8), *trail = TARGET(gpu, RGBA8);
    for (int frame = 0; frame < FRAMES; frame++) {
        STEP(gpu, "scene", {.image = a});
        if (frame == odd_frame)
            show(gpu, a); /* a screenshot without the interface */
        STEP(gpu, "interface", {.image = a, .ops = LOAD_STORE});
        show(gpu, a);

        if (frame != odd_frame || frame == 0)
            EMPTY_STEP(gpu, "clear", {.image = trail});
        if (frame == 0 && odd_frame == 0)
            STEP(gpu, "splash", {.image = trail, .ops = LOAD_STORE});
        show(gpu, a);
        STEP(gpu, "trail", {.image = trail, .ops = LOAD_STORE});
        show(gpu, trail);
        run_frames(gpu, 1);
    }
}

static void draw_one_frame_differs(struct gpu *gpu)
{
    draw_frames_that_differ(gpu, 2);
}

static void draw_first_frame_differs(struct gpu *gpu)
{
    draw_frames_that_differ(gpu, 0);
}

/* Each could join its neighbour, but all three cannot be one. */
static void draw_runs_of_three(struct gpu *gpu)
{
    const struct image *a = TARGET(gpu, RGBA8), *b = TARGET(gpu, RGBA8);
    STEP(gpu, "draws to it", {.image = a}, {.image = b});
    STEP(gpu, "middle", {.image = a, .ops = LOAD_STORE});
    SAMPLING_STEP(gpu, "then samples it", b, {.image = a, .ops = LOAD_STORE});
    show(gpu, a);

    SAMPLING_STEP(gpu, "samples it", b, {.image = a});
    STEP(gpu, "other middle", {.image = a, .ops = LOAD_STORE});
    STEP(gpu, "then draws to it", {.image = a, .ops = LOAD_STORE}, {.image = b});
    show(gpu, a);
    show(gpu, b);

    STEP(gpu, "free", {.image = a});
    STEP(gpu, "also free", {.image = a, .ops = LOAD_STORE});
    SAMPLING_STEP(gpu, "free too", b, {.image = a, .ops = LOAD_STORE});
    show(gpu, a);
    run_frames(gpu, FRAMES);
}

static void check_runs_of_three(const struct outcome *outcome)
{
    EXPECT_SAVINGS(outcome->stream, {"split-pass", "middle", 2 * BYTES, NULL},
                   {"split-pass", "other middle", 2 * BYTES, NULL},
                   {"split-pass", "also free", 2 * BYTES, NULL},
                   {"split-pass", "free too", 2 * BYTES, NULL});
}

/* Each join is safe alone. With the one before it, it would change what a pass samples. */
static void draw_runs_with_detours(struct gpu *gpu)
{
    const struct image *a = TARGET(gpu, RGBA8), *b = TARGET(gpu, RGBA8), *c = TARGET(gpu, RGBA8);
    SAMPLING_STEP(gpu, "needs the old", b, {.image = a});
    STEP(gpu, "neighbour", {.image = a, .ops = LOAD_STORE});
    STEP(gpu, "renews", {.image = b});
    SAMPLING_STEP(gpu, "needs the new", b, {.image = a, .ops = LOAD_STORE});
    show(gpu, a);

    SAMPLING_STEP(gpu, "also needs the old", c, {.image = a});
    STEP(gpu, "also renews", {.image = c});
    STEP(gpu, "after the detour", {.image = a, .ops = LOAD_STORE});
    SAMPLING_STEP(gpu, "also needs the new", c, {.image = a, .ops = LOAD_STORE});
    show(gpu, a);
    run_frames(gpu, FRAMES);
}

static void check_runs_with_detours(const struct outcome *outcome)
{
    EXPECT_SAVINGS(outcome->stream, {"split-pass", "neighbour", 2 * BYTES, NULL},
                   {"split-pass", "after the detour", 2 * BYTES, "to after both"});
}

/* Joined, the two passes would sample the image that they resolve to. */
static void draw_resolve_over_history(struct gpu *gpu)
{
    const struct image *samples = TARGET(gpu, RGBA8, .samples = 4), *result = TARGET(gpu, RGBA8);
    SAMPLING_STEP(gpu, "opaque", result, {.image = samples});
    STEP(gpu, "transparent", {.image = samples, .ops = LOAD_STORE});
    step(gpu, "resolve");
    image_resolve(gpu->commands, samples, result);
    show(gpu, result);
    run_frames(gpu, FRAMES);
}

static void check_resolve_over_history(const struct outcome *outcome)
{
    EXPECT_SAVINGS(outcome->stream, {"split-pass", "transparent", 2 * 4 * BYTES, NULL},
                   {"separate-resolve", "resolve", 2 * 4 * BYTES, "an image of its own"});
}

static void draw_clear_between(struct gpu *gpu)
{
    const struct image *a = TARGET(gpu, RGBA8), *depth = TARGET(gpu, D16);
    STEP(gpu, "world", {.image = a}, {.image = depth, .ops = CLEAR_DISCARD});
    STEP(gpu, "weapon", {.image = a, .ops = LOAD_STORE}, {.image = depth, .ops = CLEAR_DISCARD});
    show(gpu, a);
    run_frames(gpu, FRAMES);
}

static void check_clear_between(const struct outcome *outcome)
{
    EXPECT_SAVINGS(outcome->stream, {"split-pass", "weapon", 2 * BYTES, "vkCmdClearAttachments"});
}

#define STAYS_APART(scene)                                                                     \
    {                                                                                          \
        .name = #scene, .draw = draw_##scene, .check = check_nothing_to_save, FRAME_ON_SUBMIT, \
        .runs_once = true                                                                      \
    }

const struct scene scenes[] = {
    STAYS_APART(dependent_passes),
    STAYS_APART(unseen_dependencies),
    STAYS_APART(resolved_clear),
    STAYS_APART(one_frame_differs),
    STAYS_APART(first_frame_differs),
    {FINDINGS_SCENE(second_resolves)},
    {FINDINGS_SCENE(runs_of_three)},
    {FINDINGS_SCENE(runs_with_detours)},
    {FINDINGS_SCENE(resolve_over_history)},
    {FINDINGS_SCENE(clear_between)},
    {0},
};
