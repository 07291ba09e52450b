/* Copies, blits, resolves and clears. A source is loaded and a destination is stored. */
#include "tests/vulkan/harness/scene.h"

enum { W = 64, H = 32, PIXELS = W * H, REGIONS = 2 };

#define BC1 VK_FORMAT_BC1_RGBA_UNORM_BLOCK
#define COLOR(level, layers) \
    ((VkImageSubresourceLayers){VK_IMAGE_ASPECT_COLOR_BIT, level, 0, layers})

/* Each of these records a transfer through version 1 of its command, and again through version 2.
 */

static void copy(struct gpu *gpu, const struct image *from, const struct image *to, uint32_t count,
                 const VkImageCopy *regions)
{
    vkCmdCopyImage(gpu->commands, from->handle, LAYOUT, to->handle, LAYOUT, count, regions);
    full_barrier(gpu->commands);

    VkImageCopy2 regions_2[REGIONS];
    for (uint32_t i = 0; i < count; i++)
        regions_2[i] = (VkImageCopy2){VK_STRUCTURE_TYPE_IMAGE_COPY_2,
                                      NULL,
                                      regions[i].srcSubresource,
                                      regions[i].srcOffset,
                                      regions[i].dstSubresource,
                                      regions[i].dstOffset,
                                      regions[i].extent};
    VkCopyImageInfo2 info = {VK_STRUCTURE_TYPE_COPY_IMAGE_INFO_2,
                             NULL,
                             from->handle,
                             LAYOUT,
                             to->handle,
                             LAYOUT,
                             count,
                             regions_2};
    FUNCTION(gpu, vkCmdCopyImage2)(gpu->commands, &info);
    full_barrier(gpu->commands);
}

enum direction { UPLOAD, READBACK };

static void copy_buffer(struct gpu *gpu, enum direction direction, const struct image *image,
                        VkBufferImageCopy region)
{
    VkCommandBuffer commands = gpu->commands;
    VkBuffer buffer = buffer_create(gpu, PIXELS * 16, NULL, 0).handle;
    VkBufferImageCopy2 region_2 = {VK_STRUCTURE_TYPE_BUFFER_IMAGE_COPY_2,
                                   NULL,
                                   region.bufferOffset,
                                   region.bufferRowLength,
                                   region.bufferImageHeight,
                                   region.imageSubresource,
                                   region.imageOffset,
                                   region.imageExtent};
    if (direction == UPLOAD) {
        VkCopyBufferToImageInfo2 info = {VK_STRUCTURE_TYPE_COPY_BUFFER_TO_IMAGE_INFO_2,
                                         NULL,
                                         buffer,
                                         image->handle,
                                         LAYOUT,
                                         1,
                                         &region_2};
        vkCmdCopyBufferToImage(commands, buffer, image->handle, LAYOUT, 1, &region);
        full_barrier(commands);
        FUNCTION(gpu, vkCmdCopyBufferToImage2)(commands, &info);
    } else {
        VkCopyImageToBufferInfo2 info = {VK_STRUCTURE_TYPE_COPY_IMAGE_TO_BUFFER_INFO_2,
                                         NULL,
                                         image->handle,
                                         LAYOUT,
                                         buffer,
                                         1,
                                         &region_2};
        vkCmdCopyImageToBuffer(commands, image->handle, LAYOUT, buffer, 1, &region);
        full_barrier(commands);
        FUNCTION(gpu, vkCmdCopyImageToBuffer2)(commands, &info);
    }
    full_barrier(commands);
}

static void blit(struct gpu *gpu, const struct image *from, const struct image *to,
                 VkImageBlit region)
{
    vkCmdBlitImage(gpu->commands, from->handle, LAYOUT, to->handle, LAYOUT, 1, &region,
                   VK_FILTER_NEAREST);
    full_barrier(gpu->commands);

    VkImageBlit2 region_2 = {.sType = VK_STRUCTURE_TYPE_IMAGE_BLIT_2,
                             .srcSubresource = region.srcSubresource,
                             .srcOffsets = {region.srcOffsets[0], region.srcOffsets[1]},
                             .dstSubresource = region.dstSubresource,
                             .dstOffsets = {region.dstOffsets[0], region.dstOffsets[1]}};
    VkBlitImageInfo2 info = {VK_STRUCTURE_TYPE_BLIT_IMAGE_INFO_2,
                             NULL,
                             from->handle,
                             LAYOUT,
                             to->handle,
                             LAYOUT,
                             1,
                             &region_2,
                             VK_FILTER_NEAREST};
    FUNCTION(gpu, vkCmdBlitImage2)(gpu->commands, &info);
    full_barrier(gpu->commands);
}

static void resolve(struct gpu *gpu, const struct image *from, const struct image *to)
{
    image_resolve(gpu->commands, from, to);

    VkImageResolve2 region = {.sType = VK_STRUCTURE_TYPE_IMAGE_RESOLVE_2,
                              .srcSubresource = image_level(from, 0),
                              .dstSubresource = image_level(to, 0),
                              .extent = {W, H, 1}};
    VkResolveImageInfo2 info = {VK_STRUCTURE_TYPE_RESOLVE_IMAGE_INFO_2,
                                NULL,
                                from->handle,
                                LAYOUT,
                                to->handle,
                                LAYOUT,
                                1,
                                &region};
    FUNCTION(gpu, vkCmdResolveImage2)(gpu->commands, &info);
    full_barrier(gpu->commands);
}

#define EXPECT_BOTH_VERSIONS(stream, ...)                               \
    expect_both_versions(stream, (struct expected_pass[]){__VA_ARGS__}, \
                         COUNT_OF(((struct expected_pass[]){__VA_ARGS__})))

static void expect_both_versions(const json_t *stream, const struct expected_pass *expected,
                                 size_t count)
{
    assert_length(stream, "passes", 2 * count);
    for (size_t i = 0; i < 2 * count; i++)
        expect_pass(pass_at(stream, i), expected[i / 2]);
}

static VkImageCopy copy_region(VkImageSubresourceLayers part, uint32_t width, uint32_t height)
{
    return (VkImageCopy){
        .srcSubresource = part, .dstSubresource = part, .extent = {width, height, 1}};
}

static VkBufferImageCopy buffer_region(VkImageAspectFlags aspect, uint32_t width, uint32_t height)
{
    return (VkBufferImageCopy){.imageSubresource = {aspect, 0, 0, 1},
                               .imageExtent = {width, height, 1}};
}

static void draw_every_command(struct gpu *gpu)
{
    const struct image *a = IMAGE(gpu, RGBA8, W, H, .layers = 3, .levels = 2);
    const struct image *b = IMAGE(gpu, RGBA8, W, H, .layers = 3, .levels = 2);

    /* Padding between a buffer's rows does not move. */
    VkBufferImageCopy padded = buffer_region(VK_IMAGE_ASPECT_COLOR_BIT, 20, 10);
    padded.bufferRowLength = 50;
    copy_buffer(gpu, UPLOAD, a, padded);
    copy(gpu, a, b, 2,
         (VkImageCopy[]){copy_region(COLOR(0, 3), 30, 20), copy_region(COLOR(1, 1), 8, 4)});
    /* Flipped, and into a wider format. */
    blit(gpu, b, IMAGE(gpu, RGBA16F, W, H),
         (VkImageBlit){COLOR(0, 1), {{0, H, 0}, {W, 0, 1}}, COLOR(0, 1), {{5, 5, 0}, {25, 15, 1}}});
    blit(gpu, b, b,
         (VkImageBlit){COLOR(0, 3), {{0}, {W, H, 1}}, COLOR(1, 3), {{0}, {W / 2, H / 2, 1}}});
    resolve(gpu, IMAGE(gpu, RGBA8, W, H, .samples = 4), IMAGE(gpu, RGBA8, W, H));
    copy_buffer(gpu, READBACK, b, buffer_region(VK_IMAGE_ASPECT_COLOR_BIT, W, H));

    /* These touch no image, so they are not passes. */
    VkBuffer buffer = buffer_create(gpu, 64, NULL, 0).handle;
    vkCmdFillBuffer(gpu->commands, buffer, 0, 16, 1);
    vkCmdCopyBuffer(gpu->commands, buffer, buffer, 1, &(VkBufferCopy){16, 32, 16});
}

static void check_every_command(const struct outcome *outcome)
{
    const json_int_t copied = (30 * 20 * 3 + 8 * 4) * 4;
    EXPECT_BOTH_VERSIONS(outcome->stream,
                         {TRANSFER("upload"), .load = 20 * 10 * 4, .store = 20 * 10 * 4},
                         {TRANSFER("copy"), .load = copied, .store = copied},
                         {TRANSFER("blit"), .load = PIXELS * 4, .store = 20 * 10 * 8},
                         {TRANSFER("mipmap"), .load = PIXELS * 3 * 4, .store = PIXELS / 4 * 3 * 4},
                         {TRANSFER("resolve"), .load = PIXELS * 4 * 4, .store = PIXELS * 4},
                         {TRANSFER("readback"), .load = PIXELS * 4, .store = PIXELS * 4});
    const json_t *upload = pass_at(outcome->stream, 0);
    assert_string(attachment_used_as(upload, "source"), "memory", "buffer");
    assert_string(attachment_used_as(upload, "destination"), "memory", "image");
}

/* BC1 packs 4x4 pixels into 8 bytes. */
static void draw_compressed(struct gpu *gpu)
{
    const struct image *compressed = IMAGE(gpu, BC1, 30, 18);
    const struct image *blocks = IMAGE(gpu, VK_FORMAT_R32G32_UINT, 8, 5);
    copy_buffer(gpu, UPLOAD, compressed, buffer_region(VK_IMAGE_ASPECT_COLOR_BIT, 30, 18));
    /* A copy's extent is in the source's pixels. */
    copy(gpu, compressed, blocks, 1, (VkImageCopy[]){copy_region(COLOR(0, 1), 16, 8)});
    copy(gpu, blocks, compressed, 1, (VkImageCopy[]){copy_region(COLOR(0, 1), 4, 2)});
}

static void check_compressed(const struct outcome *outcome)
{
    EXPECT_BOTH_VERSIONS(outcome->stream,
                         {TRANSFER("upload"), .load = 8 * 5 * 8, .store = 8 * 5 * 8},
                         {TRANSFER("copy"), .load = 4 * 2 * 8, .store = 4 * 2 * 8},
                         {TRANSFER("copy"), .load = 4 * 2 * 8, .store = 4 * 2 * 8});
    assert_integer(attachment_used_as(pass_at(outcome->stream, 0), "destination"), "pixels", 8 * 5);
}

static void draw_aspects(struct gpu *gpu)
{
    const struct image *packed = IMAGE(gpu, D24S8, W, H), *planar = IMAGE(gpu, D32S8, W, H);
    copy_buffer(gpu, READBACK, packed, buffer_region(VK_IMAGE_ASPECT_DEPTH_BIT, W, H));
    copy_buffer(gpu, UPLOAD, packed, buffer_region(VK_IMAGE_ASPECT_STENCIL_BIT, W, H));
    copy_buffer(gpu, READBACK, planar, buffer_region(VK_IMAGE_ASPECT_DEPTH_BIT, W, H));
    copy_buffer(gpu, UPLOAD, planar, buffer_region(VK_IMAGE_ASPECT_STENCIL_BIT, W, H));
    copy(gpu, planar, IMAGE(gpu, D32S8, W, H), 1,
         (VkImageCopy[]){copy_region(image_level(planar, 0), W, H)});
}

/* A buffer holds one aspect alone, but all of a packed texel moves. */
static void check_aspects(const struct outcome *outcome)
{
    EXPECT_BOTH_VERSIONS(outcome->stream,
                         {TRANSFER("readback"), .load = PIXELS * 4, .store = PIXELS * 4},
                         {TRANSFER("upload"), .load = PIXELS * 1, .store = PIXELS * 4},
                         {TRANSFER("readback"), .load = PIXELS * 4, .store = PIXELS * 4},
                         {TRANSFER("upload"), .load = PIXELS * 1, .store = PIXELS * 1},
                         {TRANSFER("copy"), .load = PIXELS * (4 + 1), .store = PIXELS * (4 + 1)});
}

static void draw_volumes_and_samples(struct gpu *gpu)
{
    const struct image *volume = IMAGE(gpu, RGBA8, 16, 8, .depth = 4);
    VkImageCopy slices = {
        .srcSubresource = COLOR(0, 1), .dstSubresource = COLOR(0, 3), .extent = {16, 8, 3}};
    copy(gpu, volume, IMAGE(gpu, RGBA8, 16, 8, .layers = 3), 1, &slices);
    copy(gpu, IMAGE(gpu, RGBA8, W, H, .samples = 4), IMAGE(gpu, RGBA8, W, H, .samples = 4), 1,
         (VkImageCopy[]){copy_region(COLOR(0, 1), W, H)});
}

static void check_volumes_and_samples(const struct outcome *outcome)
{
    EXPECT_BOTH_VERSIONS(outcome->stream,
                         {TRANSFER("copy"), .load = 16 * 8 * 3 * 4, .store = 16 * 8 * 3 * 4},
                         {TRANSFER("copy"), .load = PIXELS * 4 * 4, .store = PIXELS * 4 * 4,
                          .msaa_writeback = PIXELS * 4 * 4});
}

static void clear_aspects(struct gpu *gpu, VkFormat format, VkImageAspectFlags aspects)
{
    vkCmdClearDepthStencilImage(gpu->commands, IMAGE(gpu, format, W, H)->handle, LAYOUT,
                                &(VkClearDepthStencilValue){1, 7}, 1,
                                &(VkImageSubresourceRange){aspects, 0, 1, 0, 1});
}

static void draw_clears(struct gpu *gpu)
{
    const VkImageSubresourceRange ranges[] = {
        {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1},
        {VK_IMAGE_ASPECT_COLOR_BIT, 1, VK_REMAINING_MIP_LEVELS, 1, VK_REMAINING_ARRAY_LAYERS}};
    vkCmdClearColorImage(gpu->commands, IMAGE(gpu, RGBA8, W, H, .layers = 4, .levels = 3)->handle,
                         LAYOUT, &(VkClearColorValue){{1, 0, 1, 0}}, 2, ranges);
    image_clear(gpu->commands, IMAGE(gpu, RGBA16F, 16, 8, .depth = 4));
    clear_aspects(gpu, D24S8, VK_IMAGE_ASPECT_STENCIL_BIT);
    clear_aspects(gpu, D32S8, VK_IMAGE_ASPECT_STENCIL_BIT);
    clear_aspects(gpu, D32S8, VK_IMAGE_ASPECT_DEPTH_BIT | VK_IMAGE_ASPECT_STENCIL_BIT);
}

static void check_clears(const struct outcome *outcome)
{
    EXPECT_PASSES(
        outcome->stream,
        {TRANSFER("clear"), .store = (PIXELS + (PIXELS / 4 + PIXELS / 16) * 3) * 4},
        {TRANSFER("clear"), .store = 16 * 8 * 4 * 8}, {TRANSFER("clear"), .store = PIXELS * 4},
        {TRANSFER("clear"), .store = PIXELS * 1}, {TRANSFER("clear"), .store = PIXELS * (4 + 1)});
}

const struct scene scenes[] = {
    {SCENE(every_command)},
    {.name = "khr_aliases",
     .draw = draw_every_command,
     .check = check_every_command,
     .gpu = {.version = VK_API_VERSION_1_1, .extensions = STRINGS("VK_KHR_copy_commands2")}},
    {SCENE(compressed)},
    {SCENE(aspects)},
    {SCENE(volumes_and_samples)},
    {SCENE(clears)},
    {0},
};
