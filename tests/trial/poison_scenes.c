/* Scenes that look at every texel of what a trial drops, once they stray. */
#include "tests/trial/app.h"

#include <stdio.h>
#include <string.h>

/* Of the images that poison is looked for in. The area starts inside a band, and ends in another.
 */
enum { LAYERS = 3, AREA_X = 8, AREA_Y = 3, AREA_W = 40, AREA_H = 20 };

/* One aspect of an image, with the texels that docs/try.md gives for its two poisons. */
struct probe {
    const char *name;
    struct pass_info pass;
    const struct image *image; /* NULL for the first attachment */
    VkImageAspectFlags aspect;
    uint32_t texel_size, poisons[2];
    uint32_t layer_mask;    /* that the pass covers */
    bool is_live;           /* and so must get no poison */
    bool is_cleared_inside; /* unless the app strays; its load is the finding */
    enum { WHOLE, SUSPENDED, SUSPENDED_ACROSS_BUFFERS } parts;
    const struct pass *made;
};

#define MAGENTA_AND_GREEN \
    .aspect = VK_IMAGE_ASPECT_COLOR_BIT, .texel_size = 4, .poisons = {0xffff00ff, 0x0000ff00}
#define DEPTH_POISON /* 1/16 and 15/16 */ \
    .aspect = VK_IMAGE_ASPECT_DEPTH_BIT, .texel_size = 4, .poisons = {0x3d800000, 0x3f700000}
#define STENCIL_POISON \
    .aspect = VK_IMAGE_ASPECT_STENCIL_BIT, .texel_size = 1, .poisons = {0xa5, 0x5a}

static const struct image *layered(VkFormat format)
{
    return TARGET(gpu, format, .layers = LAYERS);
}

static const struct image *image_of(const struct probe *probe)
{
    return probe->image ? probe->image : probe->pass.attachments[0].image;
}

/* Counts the texels that have poison where they should not, or lack it. */
static uint32_t wrong_texels(const struct probe *probe, const uint8_t *bytes, uint32_t layer)
{
    uint32_t wrong = 0;
    for (uint32_t y = 0; y < H; y++)
        for (uint32_t x = 0; x < W; x++) {
            uint32_t texel = 0;
            memcpy(&texel, bytes + (size_t)(y * W + x) * probe->texel_size, probe->texel_size);
            bool inside = !probe->is_live && probe->layer_mask >> layer & 1 &&
                          x - AREA_X < AREA_W && y - AREA_Y < AREA_H;
            wrong += inside ? texel != probe->poisons[(y - AREA_Y) / 8 % 2]
                            : texel == probe->poisons[0] || texel == probe->poisons[1];
        }
    return wrong;
}

static void report_layer(const struct probe *probe, const uint8_t *bytes, uint32_t layer)
{
    scene_tell("probed", 1);
    if (wrong_texels(probe, bytes, layer))
        printf("wrong poison: %s, layer %u\n", probe->name, layer);
}

/* `first` is a command buffer to submit before the device's own; or null. */
static void record_probe(const struct probe *probe, VkCommandBuffer *first)
{
    VkQueryPool query = query_create(gpu->commands);
    if (probe->parts != WHOLE) {
        pass_begin(probe->made, gpu->commands, VK_RENDERING_SUSPENDING_BIT);
        pass_suspend(probe->made, gpu->commands);
    }
    if (probe->parts == SUSPENDED_ACROSS_BUFFERS) {
        must(vkEndCommandBuffer(*first = gpu->commands));
        gpu->commands = commands_begin(gpu, 0);
    }
    pass_begin(probe->made, gpu->commands, probe->parts != WHOLE ? VK_RENDERING_RESUMING_BIT : 0);
    query_run(gpu->commands, query);
    VkClearAttachment clear = {probe->aspect, 0, {.depthStencil = {0.5F, 3}}};
    if (probe->is_cleared_inside && !strays)
        vkCmdClearAttachments(gpu->commands, 1, &clear, 1,
                              &(VkClearRect){probe->pass.area, 0, probe->made->info.layers});
    pass_end(probe->made, gpu->commands);
}

static void run_probes(struct probe *probes, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        probes[i].pass.area = (VkRect2D){{AREA_X, AREA_Y}, {AREA_W, AREA_H}};
        probes[i].pass.has_no_pipelines = true;
        probes[i].made = pass_create(gpu, probes[i].pass);
    }
    for (int frame = 0; frame < (strays ? 1 : 2); frame++) {
        const uint8_t *bytes[16][LAYERS] = {{0}};
        VkCommandBuffer buffers[2] = {0};
        require(count <= COUNT_OF(bytes));
        for (size_t i = 0; i < count; i++) {
            const struct probe *probe = &probes[i];
            bool has_label = probe->parts != SUSPENDED_ACROSS_BUFFERS;
            step(gpu, has_label ? probe->name : NULL);
            record_probe(probe, &buffers[0]);
            for (uint32_t layer = 0; layer < LAYERS; layer++)
                if (strays || probe->is_live || probe->is_cleared_inside)
                    bytes[i][layer] = read_back(image_of(probe), probe->aspect, layer);
        }
        step(gpu, NULL);
        must(vkEndCommandBuffer(buffers[1] = gpu->commands));
        gpu_run(gpu, buffers[0] ? 2 : 1, buffers[0] ? buffers : buffers + 1);
        commands_restart(gpu->commands, 0);
        for (size_t i = 0; i < count && strays; i++)
            for (uint32_t layer = 0; layer < LAYERS; layer++)
                report_layer(&probes[i], bytes[i][layer], layer);
    }
}

#define ON(format, ...) .attachments = {{.image = layered(format), __VA_ARGS__}}
#define STORED .ops = CLEAR_STORE

void draw_dropped_stores(void)
{
    const struct image *resolved[] = {layered(RGBA8), layered(RGBA8)};
    const struct image *samples = TARGET(gpu, RGBA8, .samples = 4);
    struct probe probes[] = {
        {"layers", {ON(RGBA8, STORED), .layers = 2}, MAGENTA_AND_GREEN, .layer_mask = 3},
        {"old layers",
         {.api = RENDER_PASS_1, ON(RGBA8, STORED), .layers = 3},
         MAGENTA_AND_GREEN,
         .layer_mask = 7},
        {"views", {ON(RGBA8, STORED), .view_mask = 3}, MAGENTA_AND_GREEN, .layer_mask = 3},
        {"old views",
         {.api = RENDER_PASS_1, ON(RGBA8, STORED), .view_mask = 6},
         MAGENTA_AND_GREEN,
         .layer_mask = 6},
        {"imageless views",
         {.api = IMAGELESS_FRAMEBUFFER, ON(RGBA8, STORED), .view_mask = 3},
         MAGENTA_AND_GREEN,
         .layer_mask = 3},
        {"depth", {.api = RENDER_PASS_2, ON(D32, STORED)}, DEPTH_POISON, .layer_mask = 1},
        {"stencil",
         {ON(D32S8, .ops = CLEAR_DISCARD, .stencil_ops = CLEAR_STORE)},
         STENCIL_POISON,
         .layer_mask = 1},
        {"live stencil", {ON(D32S8, STORED)}, STENCIL_POISON, .is_live = true},
        {"live depth", {.api = RENDER_PASS_1, ON(D32S8, STORED)}, DEPTH_POISON, .is_live = true},
        {"resolve",
         {.attachments = {{.image = samples,
                           .ops = CLEAR_DISCARD,
                           .resolve = image_part(gpu, resolved[0], 0, 1, 1)}}},
         resolved[0],
         MAGENTA_AND_GREEN,
         .layer_mask = 2},
        {"old resolve",
         {.api = RENDER_PASS_2,
          .attachments = {{.image = samples,
                           .ops = CLEAR_DISCARD,
                           .resolve = image_part(gpu, resolved[1], 0, 2, 1)}}},
         resolved[1],
         MAGENTA_AND_GREEN,
         .layer_mask = 4},
        {"suspended", {ON(RGBA8, STORED)}, MAGENTA_AND_GREEN, .layer_mask = 1, .parts = SUSPENDED},
        {"across buffers",
         {ON(RGBA8, STORED), .layers = 3},
         MAGENTA_AND_GREEN,
         .layer_mask = 7,
         .parts = SUSPENDED_ACROSS_BUFFERS},
        {"integers",
         {ON(VK_FORMAT_R8G8B8A8_UINT, .ops = CLEAR_STORE)},
         .aspect = VK_IMAGE_ASPECT_COLOR_BIT,
         .texel_size = 4,
         .poisons = {101 | 101 << 16 | 1 << 24, 90 << 8},
         .layer_mask = 1},
    };
    run_probes(probes, COUNT_OF(probes));
}

/* The harness keeps images in one layout, so this pass is written out. */
static void record_read_only(const struct probe *probe)
{
    const VkImageLayout layout = VK_IMAGE_LAYOUT_DEPTH_STENCIL_READ_ONLY_OPTIMAL;
    const struct image *image = image_of(probe);
    VkRenderingAttachmentInfo depth = {.sType = VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO,
                                       .imageView = image->view,
                                       .imageLayout = layout};
    VkRenderingInfo info = {.sType = VK_STRUCTURE_TYPE_RENDERING_INFO,
                            .renderArea = probe->pass.area,
                            .layerCount = 1,
                            .viewMask = probe->pass.view_mask,
                            .pDepthAttachment = &depth};
    image_transition(gpu->commands, image, LAYOUT, layout);
    VkQueryPool query = query_create(gpu->commands);
    vkCmdBeginRendering(gpu->commands, &info);
    query_run(gpu->commands, query);
    vkCmdEndRendering(gpu->commands);
    image_transition(gpu->commands, image, layout, LAYOUT);
}

/* A load keeps the last frame's store alive, so a clear must come between. */
static void clear_depth_and_stencil(const struct image *image)
{
    vkCmdClearDepthStencilImage(gpu->commands, image->handle, LAYOUT,
                                &(VkClearDepthStencilValue){0.5F, 3}, 1,
                                &(VkImageSubresourceRange){image->aspects, 0, 1, 0, LAYERS});
}

void draw_read_only(void)
{
    struct probe probe = {
        "read-only",
        {ON(D32S8, STORED), .view_mask = 3, .area = {{AREA_X, AREA_Y}, {AREA_W, AREA_H}}},
        DEPTH_POISON,
        .layer_mask = 3};
    const struct image *image = image_of(&probe);
    for (int frame = 0; frame < 2; frame++) {
        clear_depth_and_stencil(image);
        record_read_only(&probe);
        const uint8_t *bytes[LAYERS] = {0};
        for (uint32_t layer = 0; layer < LAYERS && strays; layer++)
            bytes[layer] = read_back(image, probe.aspect, layer);
        end_frame();
        for (uint32_t layer = 0; layer < LAYERS && bytes[layer] && frame == 0; layer++)
            report_layer(&probe, bytes[layer], layer);
    }
}

static void transition_apart(const struct image *image, const VkImageLayout layouts[2], bool back)
{
    for (int i = 0; i < 2; i++)
        image_transition_range(
            gpu->commands, image, back ? layouts[i] : LAYOUT, back ? LAYOUT : layouts[i],
            (VkImageSubresourceRange){i ? VK_IMAGE_ASPECT_STENCIL_BIT : VK_IMAGE_ASPECT_DEPTH_BIT,
                                      0, 1, 0, LAYERS});
}

static void begin_rendering_apart(const struct probe *probe, const VkImageLayout layouts[2])
{
    VkRenderingAttachmentInfo slots[2];
    for (int i = 0; i < 2; i++)
        slots[i] = (VkRenderingAttachmentInfo){.sType = VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO,
                                               .imageView = image_of(probe)->view,
                                               .imageLayout = layouts[i]};
    vkCmdBeginRendering(gpu->commands, &(VkRenderingInfo){.sType = VK_STRUCTURE_TYPE_RENDERING_INFO,
                                                          .renderArea = probe->pass.area,
                                                          .layerCount = 1,
                                                          .pDepthAttachment = &slots[0],
                                                          .pStencilAttachment = &slots[1]});
}

static void begin_render_pass_apart(const struct probe *probe, const VkImageLayout layouts[2])
{
    VkAttachmentDescriptionStencilLayout stencil = {
        VK_STRUCTURE_TYPE_ATTACHMENT_DESCRIPTION_STENCIL_LAYOUT, NULL, layouts[1], layouts[1]};
    const VkAttachmentDescription2 attachment = {.sType =
                                                     VK_STRUCTURE_TYPE_ATTACHMENT_DESCRIPTION_2,
                                                 .pNext = &stencil,
                                                 .format = D32S8,
                                                 .samples = 1,
                                                 .initialLayout = layouts[0],
                                                 .finalLayout = layouts[0]};
    VkAttachmentReferenceStencilLayout inside = {
        VK_STRUCTURE_TYPE_ATTACHMENT_REFERENCE_STENCIL_LAYOUT, NULL, layouts[1]};
    const VkAttachmentReference2 reference = {
        .sType = VK_STRUCTURE_TYPE_ATTACHMENT_REFERENCE_2, .pNext = &inside, .layout = layouts[0]};
    const VkSubpassDescription2 subpass = {.sType = VK_STRUCTURE_TYPE_SUBPASS_DESCRIPTION_2,
                                           .pDepthStencilAttachment = &reference};
    const VkRenderPassCreateInfo2 pass = {.sType = VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO_2,
                                          .attachmentCount = 1,
                                          .pAttachments = &attachment,
                                          .subpassCount = 1,
                                          .pSubpasses = &subpass};
    VkRenderPassBeginInfo begin = {.sType = VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO,
                                   .renderArea = probe->pass.area};
    must(vkCreateRenderPass2(gpu->device, &pass, NULL, &begin.renderPass));
    gpu_own(gpu, VK_OBJECT_TYPE_RENDER_PASS, (uint64_t)begin.renderPass);
    const VkFramebufferCreateInfo framebuffer = {.sType = VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO,
                                                 .renderPass = begin.renderPass,
                                                 .attachmentCount = 1,
                                                 .pAttachments = &image_of(probe)->view,
                                                 .width = W,
                                                 .height = H,
                                                 .layers = 1};
    must(vkCreateFramebuffer(gpu->device, &framebuffer, NULL, &begin.framebuffer));
    gpu_own(gpu, VK_OBJECT_TYPE_FRAMEBUFFER, (uint64_t)begin.framebuffer);
    vkCmdBeginRenderPass(gpu->commands, &begin, VK_SUBPASS_CONTENTS_INLINE);
}

/* The probe's aspect is read-only and dead. The other can be written, and is read back. */
static void run_apart(const struct probe *dead, bool reports)
{
    bool is_depth = dead->aspect == VK_IMAGE_ASPECT_DEPTH_BIT,
         dynamic = dead->pass.api == DYNAMIC_RENDERING;
    const VkImageLayout layouts[2] = {is_depth ? VK_IMAGE_LAYOUT_DEPTH_READ_ONLY_OPTIMAL
                                               : VK_IMAGE_LAYOUT_DEPTH_ATTACHMENT_OPTIMAL,
                                      is_depth ? VK_IMAGE_LAYOUT_STENCIL_ATTACHMENT_OPTIMAL
                                               : VK_IMAGE_LAYOUT_STENCIL_READ_ONLY_OPTIMAL};
    const struct probe live = is_depth ? (struct probe){dead->name, STENCIL_POISON, .is_live = true}
                                       : (struct probe){dead->name, DEPTH_POISON, .is_live = true};
    const struct image *image = image_of(dead);
    step(gpu, dead->name);
    clear_depth_and_stencil(image);
    transition_apart(image, layouts, false);
    VkQueryPool query = query_create(gpu->commands);
    (dynamic ? begin_rendering_apart : begin_render_pass_apart)(dead, layouts);
    query_run(gpu->commands, query);
    (dynamic ? vkCmdEndRendering : vkCmdEndRenderPass)(gpu->commands);
    transition_apart(image, layouts, true);

    const uint8_t *kept[LAYERS], *dropped[LAYERS];
    for (uint32_t layer = 0; layer < LAYERS; layer++) {
        kept[layer] = read_back(image, live.aspect, layer);
        dropped[layer] = reports ? read_back(image, dead->aspect, layer) : NULL;
    }
    end_frame();
    for (uint32_t layer = 0; layer < LAYERS && reports; layer++) {
        report_layer(&live, kept[layer], layer);
        report_layer(dead, dropped[layer], layer);
    }
}

void draw_separate_layouts(void)
{
    struct probe probes[] = {
        {"depth", {ON(D32S8, STORED)}, DEPTH_POISON},
        {"stencil", {ON(D32S8, STORED)}, STENCIL_POISON},
        {"old depth", {.api = RENDER_PASS_2, ON(D32S8, STORED)}, DEPTH_POISON},
        {"old stencil", {.api = RENDER_PASS_2, ON(D32S8, STORED)}, STENCIL_POISON},
    };
    for (int round = 0; round < (strays ? 1 : 2); round++)
        for (size_t i = 0; i < COUNT_OF(probes); i++) {
            probes[i].pass.area = (VkRect2D){{AREA_X, AREA_Y}, {AREA_W, AREA_H}};
            probes[i].layer_mask = 1;
            run_apart(&probes[i], strays);
        }
}

#define LOADED .ops = LOAD_STORE

void draw_dropped_loads(void)
{
    struct probe probes[] = {
        {"layers", {ON(RGBA8, LOADED), .layers = 2}, MAGENTA_AND_GREEN, .layer_mask = 3},
        {"old views",
         {.api = RENDER_PASS_1, ON(RGBA8, LOADED), .view_mask = 6},
         MAGENTA_AND_GREEN,
         .layer_mask = 6},
        {"depth", {.api = RENDER_PASS_2, ON(D32, LOADED)}, DEPTH_POISON, .layer_mask = 1},
        {"stencil",
         {ON(D32S8, .ops = CLEAR_DISCARD, .stencil_ops = LOAD_STORE)},
         STENCIL_POISON,
         .layer_mask = 1},
    };
    for (size_t i = 0; i < COUNT_OF(probes); i++)
        probes[i].is_cleared_inside = true;
    run_probes(probes, COUNT_OF(probes));
}
