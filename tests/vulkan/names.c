/* Labels, roles and pass IDs. */
#include "tests/vulkan/harness/scene.h"

enum { W = 64, H = 48 };

#define UNNAMED "post 64x48 RGBA8"

static void expect_each(const struct outcome *outcome, const char *key, const char *const *values)
{
    size_t count = 0;
    for (; values[count]; count++)
        assert_string(pass_at(outcome->stream, count), key, values[count]);
    assert_length(outcome->stream, "passes", count);
}

static void draw_labelled(const struct pass *pass, VkCommandBuffer commands, const char *label)
{
    label_begin(pass->gpu, commands, label);
    pass_draw(pass, commands, 1);
    label_end(pass->gpu, commands);
}

static void draw_labels(struct gpu *gpu)
{
    VkCommandBuffer commands = gpu->commands;
    const struct pass *pass = plain_pass(gpu, RENDER_PASS_1, W, H);

    label_begin(gpu, commands, "Frame");
    label_begin(gpu, commands, "Sky \"é\"");
    pass_record(pass, commands);
    label_end(gpu, commands);
    image_clear(commands, pass->info.attachments[0].image);
    IN_PASS(pass, draw_labelled(pass, commands, "Terrain"));
    label_end(gpu, commands);

    IN_PASS(pass, draw_labelled(pass, commands, "Water"));
    IN_PASS(pass, (draw_labelled(pass, commands, "One draw of two"), pass_draw(pass, commands, 1)));
    pass_record(pass, commands);
}

static void check_labels(const struct outcome *outcome)
{
    expect_each(outcome, "label",
                STRINGS("Sky \"é\"", "Frame", "Frame / Terrain", "Water", UNNAMED, UNNAMED));
}

/* The app's labels and ours share one stack, which must still balance. */
static void draw_labels_across_pass_edges(struct gpu *gpu)
{
    VkCommandBuffer commands = gpu->commands;
    const struct pass *pass = plain_pass(gpu, DYNAMIC_RENDERING, W, H);

    label_begin(gpu, commands, "Ends inside");
    IN_PASS(pass, (pass_draw(pass, commands, 1), label_end(gpu, commands)));
    IN_PASS(pass, (label_begin(gpu, commands, "Starts inside"), pass_draw(pass, commands, 1)));
    pass_record(pass, commands);
    label_end(gpu, commands);
    pass_record(pass, commands);
}

static void check_labels_across_pass_edges(const struct outcome *outcome)
{
    expect_each(outcome, "label",
                STRINGS("Ends inside", "Starts inside", "Starts inside", UNNAMED));
}

static void draw_labels_across_buffers(struct gpu *gpu)
{
    const struct pass *pass = plain_pass(gpu, DYNAMIC_RENDERING, W, H);
    VkCommandBuffer first = commands_begin(gpu, 0), second = commands_begin(gpu, 0);
    label_begin(gpu, first, "Earlier buffer");
    pass_record(pass, second);

    VkCommandBuffer whole_pass = secondary_begin(gpu, 0, NULL);
    pass_record(pass, whole_pass);
    label_begin(gpu, second, "Primary");
    secondary_end_and_execute(second, whole_pass);
    label_end(gpu, second);

    VkCommandBuffer draws = SECONDARY(pass, 0);
    draw_labelled(pass, draws, "Secondary");
    pass_begin(pass, second, VK_RENDERING_CONTENTS_SECONDARY_COMMAND_BUFFERS_BIT);
    secondary_end_and_execute(second, draws);
    pass_end(pass, second);

    /* Mesa 22.3 survives closing a label of an earlier buffer only if this one opens no more. */
    label_end(gpu, second);
    pass_record(pass, second);

    must(vkEndCommandBuffer(first));
    must(vkEndCommandBuffer(second));
    gpu_run(gpu, 1, &first);
    gpu_run(gpu, 1, &second);
}

static void check_labels_across_buffers(const struct outcome *outcome)
{
    expect_each(outcome, "label",
                STRINGS("Earlier buffer", "Primary", "Earlier buffer / Secondary", UNNAMED));
}

static void draw_queue_labels(struct gpu *gpu)
{
    VkDebugUtilsLabelEXT label = {.sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_LABEL_EXT,
                                  .pLabelName = "Queue"};
    FUNCTION(gpu, vkQueueBeginDebugUtilsLabelEXT)(gpu->queue, &label);
    pass_record(plain_pass(gpu, RENDER_PASS_1, 10, 10), gpu->commands);
    label_begin(gpu, gpu->commands, "Buffer");
    pass_record(plain_pass(gpu, RENDER_PASS_1, 20, 20), gpu->commands);
    label_end(gpu, gpu->commands);
    gpu_flush(gpu);
    FUNCTION(gpu, vkQueueEndDebugUtilsLabelEXT)(gpu->queue);
    pass_record(plain_pass(gpu, RENDER_PASS_1, W, H), gpu->commands);
}

static void check_queue_labels(const struct outcome *outcome)
{
    expect_each(outcome, "label", STRINGS("Queue", "Buffer", UNNAMED));
}

/* Each name outranks the one before. */
static void draw_object_names(struct gpu *gpu)
{
    const struct pass *pass = plain_pass(gpu, RENDER_PASS_2, W, H);
    const struct image *image = pass->info.attachments[0].image;
    const struct {
        VkObjectType type;
        uint64_t handle;
        const char *name;
    } names[] = {
        {VK_OBJECT_TYPE_IMAGE, (uint64_t)image->handle, "Image"},
        {VK_OBJECT_TYPE_IMAGE, (uint64_t)image->handle, "Renamed"},
        {VK_OBJECT_TYPE_IMAGE_VIEW, (uint64_t)image->view, "View"},
        {VK_OBJECT_TYPE_FRAMEBUFFER, (uint64_t)pass->framebuffer, "Framebuffer"},
        {VK_OBJECT_TYPE_RENDER_PASS, (uint64_t)pass->render_pass, "Render pass"},
        {VK_OBJECT_TYPE_RENDER_PASS, (uint64_t)pass->render_pass, ""}, /* removes the name */
    };
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        gpu_name(gpu, names[i].type, names[i].handle, names[i].name);
        pass_record(pass, gpu->commands);
    }
    label_begin(gpu, gpu->commands, "Label");
    pass_record(pass, gpu->commands);
    label_end(gpu, gpu->commands);
}

static void check_object_names(const struct outcome *outcome)
{
    expect_each(
        outcome, "label",
        STRINGS("Image", "Renamed", "View", "Framebuffer", "Render pass", "Framebuffer", "Label"));
    assert_string(attachment_used_as(pass_at(outcome->stream, 0), "color"), "name", "Image");
}

static void draw_roles(struct gpu *gpu)
{
    const struct attachment color = {.image = IMAGE(gpu, RGBA8, W, H)};
    const struct image *depth = IMAGE(gpu, D32, W, H);

    RENDER(gpu, .attachments = {{.image = IMAGE(gpu, D32, W, H)}});
    RENDER(gpu, .attachments = {{.image = depth}});
    RENDER(gpu, .attachments = {color,
                                {.image = IMAGE(gpu, RGB10A2, W, H)},
                                {.image = IMAGE(gpu, RGBA16F, W, H)},
                                {.image = depth, .ops = LOAD_STORE}});
    RENDER(gpu, .attachments = {{.image = IMAGE(gpu, RGBA8, W, H, .samples = 4)},
                                {.image = IMAGE(gpu, D24S8, W, H, .samples = 4)}});
    RENDER(gpu, .attachments = {{.image = IMAGE(gpu, RGBA8, W / 2, H / 2)}});
    RENDER(gpu, .attachments = {color});
    const struct pass *empty = PASS(gpu, .attachments = {color});
    IN_PASS(empty, (void)0);
    RENDER(gpu, .area.extent = {W, H});
    RENDER(gpu, .api = RENDER_PASS_1, .area.extent = {W, H});
}

static void check_roles(const struct outcome *outcome)
{
    expect_each(outcome, "role",
                STRINGS("shadow", "depth prepass", "G-buffer", "scene", "downsample", "post",
                        "clear", "render", "render"));
    assert_string(pass_at(outcome->stream, 3), "label", "scene 64x48 4x RGBA8+D24S8");
    expect_pass(pass_at(outcome->stream, 8), (struct expected_pass){.draws = 1});
}

/* Every frame changes something that must not change an ID. */
static void draw_stable_ids(struct gpu *gpu)
{
    enum { PLAIN, FIXED_STORE, INSERTED_PASS, SMALLER_AREA, OTHER_SHADER, FRAMES };
    const struct image *targets[] = {IMAGE(gpu, RGBA16F, W, H, .name = "Blur ping"),
                                     IMAGE(gpu, RGBA16F, W, H, .name = "Blur pong")};
    const struct image *history[] = {IMAGE(gpu, RGBA8, W, H, .name = "History A"),
                                     IMAGE(gpu, RGBA8, W, H, .name = "History B")};
    for (int frame = 0; frame < FRAMES; frame++) {
        const struct pass *scene = PASS(
            gpu, .api = frame % PASS_APIS, .area.extent = {frame == SMALLER_AREA ? W / 2 : W, H},
            .attachments = {{.image = IMAGE(gpu, RGBA8, W, H)},
                            {.image = IMAGE(gpu, D16, W, H),
                             .ops = frame == FIXED_STORE ? CLEAR_DISCARD : CLEAR_STORE}});
        const char *fragment = frame == OTHER_SHADER ? "flat.frag" : "gradient.frag";
        label_begin(gpu, gpu->commands,
                    text_format("Frame %d of %p", frame * 7, (void *)scene).chars);
        IN_PASS(scene, draw_with(gpu->commands,
                                 PIPELINE(scene, .shaders = {"triangle.vert", fragment}), 3));
        label_end(gpu, gpu->commands);

        RENDER(gpu, .attachments = {{.image = targets[frame % 2]}});
        if (frame == INSERTED_PASS)
            pass_record(plain_pass(gpu, DYNAMIC_RENDERING, 10, 10), gpu->commands);
        RENDER(gpu, .attachments = {{.image = targets[(frame + 1) % 2], .ops = LOAD_STORE}});
        RENDER(gpu, .attachments = {{.image = history[frame % 2]}});
        gpu_flush(gpu);
    }
}

static void check_stable_ids(const struct outcome *outcome)
{
    EXPECT_PASSES(outcome->stream, {.executions = 5, .draws = 1, .store = W * H * (4 + 2)},
                  {.executions = 5, .draws = 1, .store = W * H * 8},
                  {.executions = 5, .draws = 1, .load = W * H * 8, .store = W * H * 8},
                  {.executions = 5, .draws = 1, .store = W * H * 4},
                  {.executions = 1, .draws = 1, .store = 10 * 10 * 4});
    const char *blur_key = string_of(pass_at(outcome->stream, 1), "key");
    assert_string(pass_at(outcome->stream, 1), "id", text_format("%s.1", blur_key).chars);
    assert_string(pass_at(outcome->stream, 2), "id", text_format("%s.2", blur_key).chars);
}

static void draw_distinct_keys(struct gpu *gpu)
{
    const struct image *images[] = {
        IMAGE(gpu, RGBA8, W, H),
        IMAGE(gpu, RGBA8, H, W),
        IMAGE(gpu, RGB10A2, W, H),
        IMAGE(gpu, RGBA8, W, H, .samples = 4),
        IMAGE(gpu, RGBA8, W, H, .name = "Bloom"),
        IMAGE(gpu, RGBA8, W, H, .name = "Fog"),
    };
    for (size_t i = 0; i < COUNT_OF(images); i++)
        RENDER(gpu, .attachments = {{.image = images[i]}});
}

static void check_distinct_keys(const struct outcome *outcome)
{
    assert_length(outcome->stream, "passes", 6);
    for (size_t i = 0; i < 6; i++) {
        const json_t *pass = pass_at(outcome->stream, i);
        assert_string(pass, "id", text_format("%s.1", string_of(pass, "key")).chars);
    }
}

const struct scene scenes[] = {
    {SCENE(labels)},
    {SCENE(labels_across_pass_edges)},
    {SCENE(labels_across_buffers)},
    {SCENE(queue_labels)},
    {SCENE(object_names)},
    {SCENE(roles)},
    {SCENE(stable_ids), FRAME_ON_SUBMIT},
    {SCENE(distinct_keys)},
    {0},
};
