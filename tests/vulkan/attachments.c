/* The bytes that attachments move. Most scenes record their passes once through each API, and
 * expect the same of all. */
#include "tests/vulkan/harness/scene.h"

enum { W = 80, H = 60, PIXELS = W * H };

static void draw_operations(struct gpu *gpu)
{
    const struct image *color = IMAGE(gpu, RGBA8, W, H), *depth = IMAGE(gpu, D16, W, H);
    const enum operations cases[][2] = {{CLEAR_STORE, CLEAR_DISCARD},
                                        {LOAD_STORE, CLEAR_STORE},
                                        {SCRAP_STORE, LOAD_NONE},
                                        {LOAD_DISCARD, LOAD_STORE}};
    for (enum pass_api api = 0; api < PASS_APIS; api++) {
        for (size_t i = 0; i < COUNT_OF(cases); i++)
            RENDER(gpu, .api = api,
                   .attachments = {{.image = color, .ops = cases[i][0]},
                                   {.image = depth, .ops = cases[i][1]}});
    }
}

static void check_operations(const struct outcome *outcome)
{
    EXPECT_REPEATED(outcome->stream, PASS_APIS,
                    {.label = "scene 80x60 RGBA8+D16", .draws = 1, .store = PIXELS * 4},
                    {.draws = 1, .load = PIXELS * 4, .store = PIXELS * (4 + 2)},
                    {.draws = 1, .load = PIXELS * 2, .store = PIXELS * 4},
                    {.draws = 1, .load = PIXELS * (4 + 2), .store = PIXELS * 2});

    const json_t *color = attachment_used_as(pass_at(outcome->stream, 2), "color");
    assert_string(color, "format", "R8G8B8A8_UNORM");
    assert_string(color, "memory", "image");
    assert_string(color, "load_op", "dont_care");
    assert_string(color, "store_op", "store");
    assert_json_null(color, "name");
    assert_integer(color, "width", W);
    assert_integer(color, "height", H);
    const json_t *depth = attachment_used_as(pass_at(outcome->stream, 2), "depth_stencil");
    assert_string(depth, "load_op", "load");
    assert_string(depth, "store_op", "none");
    assert_null(json_object_get(depth, "stencil_load_op"));
}

static void draw_depth_and_stencil(struct gpu *gpu)
{
    const struct image *packed = IMAGE(gpu, D24S8, W, H), *planar = IMAGE(gpu, D32S8, W, H);
    const struct attachment cases[] = {
        {.image = packed, .ops = LOAD_STORE, .stencil_ops = LOAD_STORE},
        {.image = packed, .ops = CLEAR_STORE, .stencil_ops = LOAD_DISCARD},
        {.image = planar, .ops = LOAD_STORE, .stencil_ops = LOAD_STORE},
        {.image = planar, .ops = CLEAR_STORE, .stencil_ops = LOAD_DISCARD},
        {.image = IMAGE(gpu, VK_FORMAT_S8_UINT, W, H),
         .ops = CLEAR_DISCARD,
         .stencil_ops = LOAD_STORE},
        /* Stencil operations mean nothing to a format without stencil. */
        {.image = IMAGE(gpu, D32, W, H), .ops = CLEAR_DISCARD, .stencil_ops = LOAD_STORE},
    };
    for (enum pass_api api = 0; api < PASS_APIS; api++) {
        for (size_t i = 0; i < COUNT_OF(cases); i++)
            RENDER(gpu, .api = api, .attachments = {cases[i]});
    }
}

static void check_depth_and_stencil(const struct outcome *outcome)
{
    EXPECT_REPEATED(outcome->stream, PASS_APIS,
                    {.draws = 1, .load = PIXELS * 4, .store = PIXELS * 4},
                    {.draws = 1, .load = PIXELS * 4, .store = PIXELS * 4},
                    {.draws = 1, .load = PIXELS * (4 + 1), .store = PIXELS * (4 + 1)},
                    {.draws = 1, .load = PIXELS * 1, .store = PIXELS * 4},
                    {.draws = 1, .load = PIXELS * 1, .store = PIXELS * 1}, {.draws = 1});

    assert_length(pass_at(outcome->stream, 3), "attachments", 1);
    const json_t *planar = attachment_used_as(pass_at(outcome->stream, 3), "depth_stencil");
    assert_string(planar, "load_op", "clear");
    assert_string(planar, "stencil_load_op", "load");
    assert_string(planar, "stencil_store_op", "dont_care");
}

static void draw_color_resolves(struct gpu *gpu)
{
    const struct image *samples = IMAGE(gpu, RGBA16F, W, H, .samples = 4);
    const struct image *resolved = IMAGE(gpu, RGBA16F, W, H);
    const struct image *unresolved = IMAGE(gpu, RGBA8, W, H, .samples = 4);
    for (enum pass_api api = 0; api < PASS_APIS; api++) {
        RENDER(gpu, .api = api,
               .attachments = {{.image = samples, .ops = CLEAR_DISCARD, .resolve = resolved}});
        RENDER(gpu, .api = api,
               .attachments = {{.image = unresolved, .ops = CLEAR_DISCARD},
                               {.image = samples, .ops = LOAD_STORE, .resolve = resolved}});
    }
}

static void check_color_resolves(const struct outcome *outcome)
{
    EXPECT_REPEATED(outcome->stream, PASS_APIS,
                    {.role = "scene", .draws = 1, .resolve = PIXELS * 8},
                    {.draws = 1,
                     .load = PIXELS * 4 * 8,
                     .store = PIXELS * 4 * 8,
                     .msaa_writeback = PIXELS * 4 * 8,
                     .resolve = PIXELS * 8});
    const json_t *pass = pass_at(outcome->stream, 0);
    assert_integer(attachment_used_as(pass, "color"), "samples", 4);
    assert_integer(attachment_used_as(pass, "resolve"), "samples", 1);
    assert_integer(attachment_used_as(pass, "resolve"), "resolve_bytes", PIXELS * 8);
}

static void draw_depth_resolves(struct gpu *gpu)
{
    const VkFormat formats[] = {D16, D24S8, D32S8};
    for (enum pass_api api = DYNAMIC_RENDERING; api <= IMAGELESS_FRAMEBUFFER; api++) {
        for (size_t i = 0; i < COUNT_OF(formats); i++)
            RENDER(gpu, .api = api,
                   .attachments = {{.image = IMAGE(gpu, formats[i], W, H, .samples = 4),
                                    .ops = CLEAR_DISCARD,
                                    .resolve = IMAGE(gpu, formats[i], W, H)}});
    }
}

static void check_depth_resolves(const struct outcome *outcome)
{
    EXPECT_REPEATED(outcome->stream, 3, {.draws = 1, .resolve = PIXELS * 2},
                    {.draws = 1, .resolve = PIXELS * 4}, {.draws = 1, .resolve = PIXELS * (4 + 1)});
}

static void draw_single_sampled(struct gpu *gpu)
{
    const VkImageCreateFlags flags = VK_IMAGE_CREATE_MULTISAMPLED_RENDER_TO_SINGLE_SAMPLED_BIT_EXT;
    const struct image *color = IMAGE(gpu, RGBA8, W, H, .flags = flags);
    const struct image *depth = IMAGE(gpu, D16, W, H, .flags = flags);
    for (enum pass_api api = DYNAMIC_RENDERING; api <= RENDER_PASS_2; api++)
        RENDER(gpu, .api = api, .on_chip_samples = 4,
               .attachments = {{.image = color, .ops = LOAD_STORE}, {.image = depth}});
}

static void check_single_sampled(const struct outcome *outcome)
{
    EXPECT_REPEATED(outcome->stream, 2,
                    {.draws = 1, .load = PIXELS * 4, .store = PIXELS * (4 + 2)});
    assert_integer(attachment_used_as(pass_at(outcome->stream, 0), "color"), "samples", 1);
}

static void draw_covered_pixels(struct gpu *gpu)
{
    const struct image *array = IMAGE(gpu, RGBA8, W, H, .layers = 4, .levels = 3);
    const struct attachment whole = {.image = array, .ops = LOAD_STORE};
    const struct attachment small = {.image = image_part(gpu, array, 2, 1, 2), .ops = LOAD_STORE};
    for (enum pass_api api = 0; api < PASS_APIS; api++) {
        RENDER(gpu, .api = api, .attachments = {whole}, .area = {{8, 4}, {33, 21}});
        RENDER(gpu, .api = api, .attachments = {whole}, .layers = 3);
        RENDER(gpu, .api = api, .attachments = {whole}, .view_mask = 0x9);
        RENDER(gpu, .api = api, .attachments = {small}, .layers = 2);
    }
}

static void check_covered_pixels(const struct outcome *outcome)
{
    EXPECT_REPEATED(
        outcome->stream, PASS_APIS, {.draws = 1, .load = 33 * 21 * 4, .store = 33 * 21 * 4},
        {.draws = 1, .load = PIXELS * 3 * 4, .store = PIXELS * 3 * 4},
        {.draws = 1, .load = PIXELS * 2 * 4, .store = PIXELS * 2 * 4},
        {.draws = 1, .load = (W / 4) * (H / 4) * 2 * 4, .store = (W / 4) * (H / 4) * 2 * 4});

    const json_t *partial = attachment_used_as(pass_at(outcome->stream, 0), "color");
    assert_integer(partial, "width", W);
    assert_integer(partial, "pixels", 33 * 21);
    const json_t *small = attachment_used_as(pass_at(outcome->stream, 3), "color");
    assert_integer(small, "level", 2);
    assert_integer(small, "width", W / 4);
    assert_integer(small, "pixels", (W / 4) * (H / 4) * 2);
}

static void draw_subpasses(struct gpu *gpu)
{
    const struct attachment output = {.image = IMAGE(gpu, RGBA8, W, H),
                                      .written_in = SUBPASS(1) | SUBPASS(2)};
    const struct attachment on_chip = {.image = IMAGE(gpu, RGBA16F, W, H, .transient = true),
                                       .ops = CLEAR_DISCARD,
                                       .written_in = SUBPASS(0),
                                       .read_in = SUBPASS(1)};
    const struct attachment only_read = {.image = IMAGE(gpu, VK_FORMAT_R8_UNORM, W, H),
                                         .ops = LOAD_NONE,
                                         .read_in = SUBPASS(1) | SUBPASS(2)};
    const struct attachment unused = {
        .image = IMAGE(gpu, D16, W, H), .ops = LOAD_STORE, .unused = true};
    for (enum pass_api api = RENDER_PASS_2; api <= RENDER_PASS_1; api++)
        RENDER(gpu, .api = api, .attachments = {output, on_chip, only_read, unused});
}

static void check_subpasses(const struct outcome *outcome)
{
    EXPECT_REPEATED(outcome->stream, 3, {.draws = 3, .load = PIXELS * 1, .store = PIXELS * 4});
    const json_t *pass = pass_at(outcome->stream, 0);
    assert_string(attachment_used_as(pass, "input"), "format", "R8_UNORM");
    assert_string(element_with(pass, "attachments", "memory", "transient"), "format",
                  "R16G16B16A16_SFLOAT");
}

/* Dynamic rendering can leave a colour slot empty, or bind one aspect of two. */
static void draw_unbound_attachments(struct gpu *gpu)
{
    const struct image *color = IMAGE(gpu, RGBA8, W, H);
    pass_begin(PASS(gpu, .attachments = {{.image = color, .ops = LOAD_STORE, .unused = true},
                                         {.image = color}}),
               gpu->commands, 0);
    vkCmdEndRendering(gpu->commands);
    RENDER(gpu, .attachments = {
                    {.image = IMAGE(gpu, D32S8, W, H), .ops = LOAD_STORE, .depth_only = true}});
}

static void check_unbound_attachments(const struct outcome *outcome)
{
    EXPECT_PASSES(outcome->stream, {.store = PIXELS * 4},
                  {.draws = 1, .load = PIXELS * 4, .store = PIXELS * 4});
}

const struct scene scenes[] = {
    {SCENE(operations)},
    {SCENE(depth_and_stencil)},
    {SCENE(color_resolves)},
    {SCENE(depth_resolves)},
    {SCENE(single_sampled),
     .gpu.extensions = STRINGS("VK_EXT_multisampled_render_to_single_sampled")},
    {SCENE(covered_pixels)},
    {SCENE(subpasses)},
    {SCENE(unbound_attachments)},
    {.name = "khr_aliases",
     .draw = draw_subpasses,
     .check = check_subpasses,
     .gpu = {.version = VK_API_VERSION_1_1,
             .extensions = STRINGS("VK_KHR_create_renderpass2", "VK_KHR_depth_stencil_resolve",
                                   "VK_KHR_dynamic_rendering", "VK_KHR_image_format_list",
                                   "VK_KHR_imageless_framebuffer")}},
    {0},
};
