/* Data that is read, in each way that Vulkan has. Advice to drop any of it would corrupt the image.
 */
#include "tests/vulkan/harness/steps.h"

#define GRAPHICS VK_PIPELINE_BIND_POINT_GRAPHICS
#define PUSHED .flags = VK_DESCRIPTOR_SET_LAYOUT_CREATE_PUSH_DESCRIPTOR_BIT_KHR

static void read_copied(const struct pass *pass, const struct image *texture)
{
    struct gpu *gpu = pass->gpu;
    const struct descriptors *from =
        DESCRIPTORS(gpu, .bindings = {{.image = TARGET(gpu, RGBA8)}, {.image = texture}});
    const struct descriptors *to =
        DESCRIPTORS(gpu, .bindings = {{.image = texture}}, .unwritten = true);
    VkCopyDescriptorSet copy = {.sType = VK_STRUCTURE_TYPE_COPY_DESCRIPTOR_SET,
                                .srcSet = from->set,
                                .srcBinding = 1,
                                .dstSet = to->set,
                                .descriptorCount = 1};
    vkUpdateDescriptorSets(gpu->device, 0, NULL, 1, &copy);
    pass_using(pass, to, "sample.frag");
}

/* One write runs on from binding 0 into binding 1. */
static void read_overrun(const struct pass *pass, const struct image *texture)
{
    struct gpu *gpu = pass->gpu;
    const struct descriptors *set = DESCRIPTORS(
        gpu, .bindings = {{.image = TARGET(gpu, RGBA8)}, {.image = texture}}, .unwritten = true);
    VkWriteDescriptorSet both = set->writes[0];
    both.descriptorCount = 2;
    vkUpdateDescriptorSets(gpu->device, 1, &both, 0, NULL);
    pass_using(pass, set, "sample_two.frag");
}

static void read_template(const struct pass *pass, const struct image *texture)
{
    const struct descriptors *set =
        DESCRIPTORS(pass->gpu, .bindings = {{.image = texture}}, .unwritten = true);
    vkUpdateDescriptorSetWithTemplate(pass->gpu->device, set->set, descriptors_template(set),
                                      set->images);
    pass_using(pass, set, "sample.frag");
}

/* The second push leaves the first in place. */
static void read_pushed(const struct pass *pass, const struct image *texture)
{
    struct gpu *gpu = pass->gpu;
    const struct descriptors *set =
        DESCRIPTORS(gpu, .bindings = {{.image = texture}, {.image = TARGET(gpu, RGBA8)}}, PUSHED);
    PFN_vkCmdPushDescriptorSetKHR push = FUNCTION(gpu, vkCmdPushDescriptorSetKHR);
    for (uint32_t i = 0; i < set->count; i++)
        push(gpu->commands, GRAPHICS, set->layout, 0, 1, &set->writes[i]);
    IN_PASS(pass, descriptors_draw(set, pass, gpu->commands, "sample_two.frag"));
}

static void read_pushed_template(const struct pass *pass, const struct image *texture)
{
    struct gpu *gpu = pass->gpu;
    const struct descriptors *set = DESCRIPTORS(gpu, .bindings = {{.image = texture}}, PUSHED);
    FUNCTION(gpu, vkCmdPushDescriptorSetWithTemplateKHR)
    (gpu->commands, descriptors_template(set), set->layout, 0, set->images);
    IN_PASS(pass, descriptors_draw(set, pass, gpu->commands, "sample.frag"));
}

static void read_storage(const struct pass *pass, const struct image *texture)
{
    pass_using(pass, DESCRIPTORS(pass->gpu, .bindings = {{.image = texture, .is_storage = true}}),
               "storage.frag");
}

/* The set stays bound through a pass, and a pipeline, that do not use it. */
static void read_bound_earlier(const struct pass *pass, const struct image *texture)
{
    struct gpu *gpu = pass->gpu;
    const struct descriptors *set = DESCRIPTORS(gpu, .bindings = {{.image = texture}});
    descriptors_bind(set, gpu->commands, GRAPHICS);
    label_begin(gpu, gpu->commands, "unrelated");
    RENDER(gpu, .attachments = {{.image = TARGET(gpu, RGBA8), .ops = CLEAR_DISCARD}});
    label_end(gpu, gpu->commands);
    IN_PASS(pass, (descriptors_draw(set, pass, gpu->commands, "flat.frag"),
                   descriptors_draw(set, pass, gpu->commands, "sample.frag")));
}

/* In a pool that was reset, and that had other sets freed; after enough others in the pass to
 * start the search for repeats, and after a pass with the same program and contents. */
static void read_recycled(const struct pass *pass, const struct image *texture)
{
    enum { SETS = 40 };
    struct gpu *gpu = pass->gpu;
    const struct descriptors *wanted = DESCRIPTORS(gpu, .bindings = {{.image = texture}});
    const struct descriptors *other = DESCRIPTORS(gpu, .bindings = {{.image = TARGET(gpu, RGBA8)}});
    const VkDescriptorPoolCreateInfo create = {
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
        .flags = VK_DESCRIPTOR_POOL_CREATE_FREE_DESCRIPTOR_SET_BIT,
        .maxSets = 2 * SETS,
        .poolSizeCount = 1,
        .pPoolSizes = &(VkDescriptorPoolSize){VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, 2 * SETS}};
    VkDescriptorSetAllocateInfo allocate = {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                            .descriptorSetCount = 1,
                                            .pSetLayouts = &wanted->set_layout};
    must(vkCreateDescriptorPool(gpu->device, &create, NULL, &allocate.descriptorPool));
    gpu_own(gpu, VK_OBJECT_TYPE_DESCRIPTOR_POOL, (uint64_t)allocate.descriptorPool);

    VkDescriptorSet sets[SETS];
    for (int i = 0; i < 3 * SETS; i++) {
        VkDescriptorSet *set = &sets[i % SETS];
        if (i == SETS)
            must(vkResetDescriptorPool(gpu->device, allocate.descriptorPool, 0));
        if (i >= 2 * SETS)
            must(vkFreeDescriptorSets(gpu->device, allocate.descriptorPool, 1, set));
        must(vkAllocateDescriptorSets(gpu->device, &allocate, set));
        VkWriteDescriptorSet writes[] = {other->writes[0], wanted->writes[0]};
        writes[0].dstSet = writes[1].dstSet = *set;
        vkUpdateDescriptorSets(gpu->device, i == 3 * SETS - 1 ? 2 : 1, writes, 0, NULL);
    }

    const struct pass *earlier =
        PASS(gpu, .attachments = {{.image = TARGET(gpu, RGBA8), .ops = CLEAR_DISCARD}});
    for (int round = 0; round < 2; round++) {
        const struct pass *drawn = round ? pass : earlier;
        if (drawn == earlier)
            label_begin(gpu, gpu->commands, "unrelated");
        pass_begin(drawn, gpu->commands, 0);
        for (int i = 0; i < SETS; i++) {
            vkCmdBindDescriptorSets(gpu->commands, GRAPHICS, wanted->layout, 0, 1, &sets[i], 0,
                                    NULL);
            if (i == 0)
                descriptors_draw(wanted, drawn, gpu->commands, "sample.frag");
            else
                vkCmdDraw(gpu->commands, 3, 1, 0, 0);
        }
        pass_end(drawn, gpu->commands);
        if (drawn == earlier)
            label_end(gpu, gpu->commands);
    }
}

static void read_in_secondary(const struct pass *pass, const struct image *texture)
{
    struct gpu *gpu = pass->gpu;
    const struct descriptors *set = DESCRIPTORS(gpu, .bindings = {{.image = texture}});
    VkCommandBuffer secondary = SECONDARY(pass, 0);
    descriptors_bind(set, secondary, GRAPHICS);
    descriptors_draw(set, pass, secondary, "sample.frag");
    pass_begin(pass, gpu->commands, VK_RENDERING_CONTENTS_SECONDARY_COMMAND_BUFFERS_BIT);
    secondary_end_and_execute(gpu->commands, secondary);
    pass_end(pass, gpu->commands);
}

static void read_after_resuming(const struct pass *pass, const struct image *texture)
{
    VkCommandBuffer commands = pass->gpu->commands;
    pass_begin(pass, commands, VK_RENDERING_SUSPENDING_BIT);
    pass_suspend(pass, commands);
    pass_begin(pass, commands, VK_RENDERING_RESUMING_BIT);
    draw_sampling(pass, texture);
    pass_end(pass, commands);
}

static void read_in_compute(const struct pass *pass, const struct image *texture)
{
    filter_image(pass->gpu, texture,
                 TARGET(pass->gpu, RGBA8, .extra_usage = VK_IMAGE_USAGE_STORAGE_BIT));
}

static void read_as_input(const struct pass *pass, const struct image *texture)
{
    show(pass->gpu, pass->info.attachments[0].image); /* keeps the two passes apart */
    step(pass->gpu, "reader of input attachment");
    RENDER(pass->gpu, .api = RENDER_PASS_2,
           .attachments = {pass->info.attachments[0],
                           {.image = texture, .ops = LOAD_NONE, .read_in = SUBPASS(0)}});
}

static const struct {
    const char *label, *how;
    void (*read)(const struct pass *pass, const struct image *texture);
} reads[] = {
    {"set", "sampled", pass_sampling},
    {"copied", "sampled", read_copied},
    {"overrun", "sampled", read_overrun},
    {"template", "sampled", read_template},
    {"pushed", "sampled", read_pushed},
    {"pushed template", "sampled", read_pushed_template},
    {"storage", "storage", read_storage},
    {"bound earlier", "sampled", read_bound_earlier},
    {"recycled", "sampled", read_recycled},
    {"secondary", "sampled", read_in_secondary},
    {"resumed", "sampled", read_after_resuming},
    {"compute", "sampled", read_in_compute},
    {"input attachment", "load", read_as_input},
};

static void draw_ways_to_read(struct gpu *gpu)
{
    for (size_t i = 0; i < COUNT_OF(reads); i++)
        write_and_read(gpu, reads[i].label, reads[i].read);
    run_frames(gpu, FRAMES);
}

static void check_ways_to_read(const struct outcome *outcome)
{
    EXPECT_NO_SAVINGS(outcome->stream);
    for (size_t i = 0; i < COUNT_OF(reads); i++)
        expect_read(outcome->stream, reads[i].label, reads[i].how, NULL);
    expect_read(outcome->stream, "reader of set", "copy", "show");
}

static void draw_across_frames(struct gpu *gpu)
{
    const struct image *history[] = {TARGET(gpu, RGBA8), TARGET(gpu, RGBA8)};
    const struct image *shadow = TARGET(gpu, D16), *depth = TARGET(gpu, D32);
    const struct image *result = TARGET(gpu, RGBA8), *canvas = TARGET(gpu, RGBA8);
    const struct image *painted = TARGET(gpu, RGBA8, .extra_usage = VK_IMAGE_USAGE_STORAGE_BIT);
    for (int frame = 0; frame < 6; frame++) {
        if (frame % 3 == 0)
            STEP(gpu, "cached shadow", {.image = shadow});
        SAMPLING_STEP(gpu, "history", history[frame % 2], {.image = history[1 - frame % 2]});
        SAMPLING_STEP(gpu, "picked once", shadow, {.image = depth}, {.image = result});
        if (frame == 3)
            show(gpu, depth);
        STEP(gpu, "accumulates", {.image = canvas, .ops = LOAD_STORE});

        /* Only a shader gives this image contents. */
        image_transition(gpu->commands, painted, VK_IMAGE_LAYOUT_UNDEFINED, LAYOUT);
        step(gpu, "compute");
        filter_image(gpu, result, painted);
        STEP(gpu, "over compute", {.image = painted, .ops = LOAD_STORE});
        show(gpu, painted);
        run_frames(gpu, 1);
    }
}

static void check_across_frames(const struct outcome *outcome)
{
    const json_t *stream = outcome->stream;
    EXPECT_NO_SAVINGS(stream);
    expect_rule_in(stream, "transient-attachment", "");
    expect_read(stream, "cached shadow", "sampled", "picked once");
    expect_read(stream, "history", "sampled", "history");
    expect_read(stream, "accumulates", "load", "accumulates");
    for (int frame = 0; frame < 6; frame++) {
        json_t *report = report_of_frame(outcome, frame);
        EXPECT_NO_SAVINGS(only_stream(report));
        json_decref(report);
    }
}

/* What came before the range, and what reads its last stores, is not in the capture. */
static void check_one_captured_frame(const struct outcome *outcome)
{
    EXPECT_NO_SAVINGS(outcome->stream);
    expect_unknown_fate(outcome->stream, "history", "the capture ends");
}

static void draw_parts(struct gpu *gpu)
{
    const struct image *atlas = TARGET(gpu, RGBA8), *result = TARGET(gpu, RGBA8);
    STEP(gpu, "under a part", {.image = atlas});
    step(gpu, "left");
    RENDER(gpu, .attachments = {{.image = atlas}}, .area = {{0, 0}, {W / 2, H}});
    step(gpu, "discards a corner");
    RENDER(gpu, .attachments = {{.image = atlas, .ops = CLEAR_DISCARD}},
           .area = {{W - 8, 0}, {8, 8}});
    STEP(gpu, "over the parts", {.image = atlas, .ops = LOAD_STORE});

    /* The regions span the whole image, and fill two pixels of it. */
    step(gpu, "two corners");
    VkBufferImageCopy corners[] = {{0, 0, 0, image_level(atlas, 0), {0, 0, 0}, {1, 1, 1}},
                                   {0, 0, 0, image_level(atlas, 0), {W - 1, H - 1, 0}, {1, 1, 1}}};
    vkCmdCopyBufferToImage(gpu->commands, buffer_create(gpu, 4, NULL, 0).handle, atlas->handle,
                           LAYOUT, 2, corners);
    full_barrier(gpu->commands);
    show(gpu, atlas);

    const struct image *array = TARGET(gpu, RGBA8, .layers = 3),
                       *pyramid = TARGET(gpu, RGBA8, .levels = 3);
    step(gpu, "three layers");
    RENDER(gpu, .attachments = {{.image = array}}, .layers = 3);
    step(gpu, "outer views");
    RENDER(gpu, .api = RENDER_PASS_2, .attachments = {{.image = array, .ops = CLEAR_DISCARD}},
           .view_mask = 1 | 4);
    SAMPLING_STEP(gpu, "last level", image_part(gpu, array, 0, 1, 1),
                  {.image = image_part(gpu, pyramid, 2, 0, 1)});
    STEP(gpu, "first level", {.image = pyramid});
    SAMPLING_STEP(gpu, "all levels", image_texture(gpu, pyramid, VK_IMAGE_ASPECT_COLOR_BIT),
                  {.image = result});
    show(gpu, result);

    /* The aspects share their bytes, so the stencil's store is free. */
    const struct image *packed = TARGET(gpu, D24S8);
    STEP(gpu, "packed", {.image = packed});
    show_aspect(gpu, packed, VK_IMAGE_ASPECT_DEPTH_BIT);

    const struct image *planes = TARGET(gpu, D32S8);
    STEP(gpu, "stencil", {.image = planes, .ops = CLEAR_DISCARD, .stencil_ops = CLEAR_STORE});
    STEP(gpu, "depth alone", {.image = planes, .ops = CLEAR_DISCARD, .depth_only = true});
    show_aspect(gpu, planes, VK_IMAGE_ASPECT_STENCIL_BIT);
    run_frames(gpu, FRAMES);
}

static void check_parts(const struct outcome *outcome)
{
    const json_t *stream = outcome->stream;
    EXPECT_NO_SAVINGS(stream);
    expect_read(stream, "under a part", "load", "over the parts");
    expect_read(stream, "three layers", "sampled", "last level");
    expect_read(stream, "last level", "sampled", "all levels");
}

static const struct pass *begin_loading(struct gpu *gpu, const char *label)
{
    step(gpu, label);
    const struct pass *pass =
        PASS(gpu, .attachments = {{.image = TARGET(gpu, RGBA8), .ops = LOAD_STORE}});
    pass_begin(pass, gpu->commands, 0);
    return pass;
}

/* Each pass loads its own last frame, and no clear surely replaces that before it is read. */
static void draw_clears_that_keep_the_load(struct gpu *gpu)
{
    VkCommandBuffer commands = gpu->commands;
    const struct pass *pass = begin_loading(gpu, "partial");
    clear_columns(gpu, 0, W - 1);
    pass_end(pass, commands);

    pass = begin_loading(gpu, "after a draw");
    pass_draw(pass, commands, 1);
    clear_columns(gpu, 0, W);
    pass_end(pass, commands);

    VkConditionalRenderingBeginInfoEXT never = {
        .sType = VK_STRUCTURE_TYPE_CONDITIONAL_RENDERING_BEGIN_INFO_EXT,
        .buffer =
            buffer_create(gpu, 4, &(uint32_t){0}, VK_BUFFER_USAGE_CONDITIONAL_RENDERING_BIT_EXT)
                .handle};
    pass = begin_loading(gpu, "conditional");
    FUNCTION(gpu, vkCmdBeginConditionalRenderingEXT)(commands, &never);
    clear_columns(gpu, 0, W);
    FUNCTION(gpu, vkCmdEndConditionalRenderingEXT)(commands);
    pass_end(pass, commands);

    /* The second colour attachment is also the first input attachment. */
    const struct image *cleared = TARGET(gpu, RGBA8);
    step(gpu, "other attachment");
    pass = PASS(gpu, .api = RENDER_PASS_2,
                .attachments = {{.image = cleared},
                                {.image = TARGET(gpu, RGBA8),
                                 .ops = LOAD_STORE,
                                 .written_in = SUBPASS(0),
                                 .read_in = SUBPASS(0)}});
    IN_PASS(pass, clear_columns(gpu, 0, W));
    show(gpu, cleared);
    run_frames(gpu, FRAMES);
}

static void check_clears_that_keep_the_load(const struct outcome *outcome)
{
    EXPECT_NO_SAVINGS(outcome->stream);
    expect_read(outcome->stream, "conditional", "load", "conditional");
}

static const struct pass *unread_pass(struct gpu *gpu, const char *label)
{
    step(gpu, label);
    return plain_pass(gpu, DYNAMIC_RENDERING, W, H);
}

static void draw_other_effects(struct gpu *gpu)
{
    VkCommandBuffer commands = gpu->commands;
    const struct pass *pass = unread_pass(gpu, "buffer");
    counter_bind(gpu, commands);
    IN_PASS(pass,
            draw_with(commands, PIPELINE(pass, .shaders = {"triangle.vert", "count.frag"}), 3));

    VkQueryPool queries;
    VkQueryPoolCreateInfo create = {.sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO,
                                    .queryType = VK_QUERY_TYPE_OCCLUSION,
                                    .queryCount = 2};
    must(vkCreateQueryPool(gpu->device, &create, NULL, &queries));
    gpu_own(gpu, VK_OBJECT_TYPE_QUERY_POOL, (uint64_t)queries);
    vkCmdResetQueryPool(commands, queries, 0, 2);
    pass = unread_pass(gpu, "query inside");
    IN_PASS(pass, (vkCmdBeginQuery(commands, queries, 0, 0), pass_draw(pass, commands, 1),
                   vkCmdEndQuery(commands, queries, 0)));

    pass = unread_pass(gpu, "query around");
    vkCmdBeginQuery(commands, queries, 1, 0);
    pass_record(pass, commands);
    vkCmdEndQuery(commands, queries, 1);

    pass_record(unread_pass(gpu, "no effect"), commands);
    run_frames(gpu, FRAMES);
}

/* Their stores can go, and their draws cannot. */
static void check_other_effects(const struct outcome *outcome)
{
    EXPECT_SAVINGS(outcome->stream, {"dead-store", "buffer", BYTES, NULL},
                   {"dead-store", "query inside", BYTES, NULL},
                   {"dead-store", "query around", BYTES, NULL},
                   {"unused-pass", "no effect", BYTES, NULL});
}

static void draw_transform_feedback(struct gpu *gpu)
{
    VkCommandBuffer commands = gpu->commands;
    const struct pass *pass = unread_pass(gpu, "feedback");
    VkBuffer buffer =
        buffer_create(gpu, 3 * 16, NULL, VK_BUFFER_USAGE_TRANSFORM_FEEDBACK_BUFFER_BIT_EXT).handle;
    FUNCTION(gpu, vkCmdBindTransformFeedbackBuffersEXT)
    (commands, 0, 1, &buffer, &(VkDeviceSize){0}, &(VkDeviceSize){3 * 16});
    pass_begin(pass, commands, 0);
    vkCmdBindPipeline(commands, GRAPHICS,
                      PIPELINE(pass, .shaders = {"feedback.vert", "flat.frag"}));
    FUNCTION(gpu, vkCmdBeginTransformFeedbackEXT)(commands, 0, 0, NULL, NULL);
    vkCmdDraw(commands, 3, 1, 0, 0);
    FUNCTION(gpu, vkCmdEndTransformFeedbackEXT)(commands, 0, 0, NULL, NULL);
    pass_end(pass, commands);
    run_frames(gpu, FRAMES);
}

static void check_transform_feedback(const struct outcome *outcome)
{
    EXPECT_SAVINGS(outcome->stream, {"dead-store", "feedback", BYTES, NULL});
}

const struct scene scenes[] = {
    /* This one also runs without the layer and below validation, since it reaches most hooks. */
    {SCENE(ways_to_read), FRAME_ON_SUBMIT, .gpu.extensions = STRINGS("VK_KHR_push_descriptor")},
    {FINDINGS_SCENE(across_frames)},
    {.name = "one_captured_frame",
     .draw = draw_across_frames,
     .check = check_one_captured_frame,
     .options = STRINGS("--frames", "2-2", "--frame-on", "submit"),
     .runs_once = true},
    {FINDINGS_SCENE(parts)},
    {FINDINGS_SCENE(clears_that_keep_the_load),
     .gpu.extensions = STRINGS("VK_EXT_conditional_rendering")},
    {FINDINGS_SCENE(other_effects)},
    {FINDINGS_SCENE(transform_feedback), .gpu.extensions = STRINGS("VK_EXT_transform_feedback")},
    {0},
};
