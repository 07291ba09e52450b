/* Scenes about what the driver gets, and about the ways in which an app gives out its pixels. */
#include "tests/trial/app.h"
#include "tests/vulkan/harness/window.h"

#include <stdlib.h>

/* In each way to record a pass: a needless load of colour, and dead depth beside live stencil. */
void draw_operations(void)
{
    static const char *const labels[PASS_APIS] = {"dynamic", "second", "imageless", "first"};
    const struct pass *passes[PASS_APIS];
    for (enum pass_api api = 0; api < PASS_APIS; api++)
        passes[api] = PASS(gpu, .api = api, .has_no_pipelines = true,
                           .attachments = {{.image = TARGET(gpu, RGBA8), .ops = LOAD_STORE},
                                           {.image = TARGET(gpu, D32S8)}});
    for (int frame = 0; frame < 2; frame++) {
        for (enum pass_api api = 0; api < PASS_APIS; api++) {
            const struct attachment *attachments = passes[api]->info.attachments;
            step(gpu, labels[api]);
            IN_PASS(passes[api], clear_columns(gpu, 0, W));
            read_back(attachments[0].image, VK_IMAGE_ASPECT_COLOR_BIT, 0);
            read_back(attachments[1].image, VK_IMAGE_ASPECT_STENCIL_BIT, 0);
        }
        end_frame();
    }
}

/* Both aspects are resolved, and only stencil is read. */
void draw_half_dead_resolve(void)
{
    const struct image *target = TARGET(gpu, D32S8);
    const struct pass *pass = PASS(
        gpu, .has_no_pipelines = true,
        .attachments = {
            {.image = TARGET(gpu, D32S8, .samples = 4), .ops = CLEAR_DISCARD, .resolve = target}});
    for (int frame = 0; frame < 2; frame++) {
        pass_without_draws(pass);
        read_back(target, VK_IMAGE_ASPECT_STENCIL_BIT, 0);
        end_frame();
    }
}

/* From STRAYING_FRAME on, the window may show an image that was dead. */
void draw_window(void)
{
    struct window window = window_open(gpu, W, H, VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT);
    window_replace_swapchain(gpu, &window);
    const struct image *spare = TARGET(gpu, RGBA8), *shown = TARGET(gpu, RGBA8);
    const struct pass *writer = PASS(gpu, .attachments = {{.image = shown}, {.image = spare}});
    for (int frame = 0; frame <= STRAYING_FRAME; frame++) {
        uint32_t index = window_acquire(gpu, &window);
        const struct image *image = image_part(gpu, &window.images[index], 0, 0, 1);
        image_transition(gpu->commands, image, VK_IMAGE_LAYOUT_UNDEFINED, LAYOUT);
        pass_without_draws(writer);
        pass_sampling(PASS(gpu, .api = IMAGELESS_FRAMEBUFFER, .attachments = {{.image = image}}),
                      strays && frame >= STRAYING_FRAME ? spare : shown);
        window_present(gpu, &window, index);
    }
    window_close(gpu, &window);
}

static const struct pass *pass_with_dead_depth(void)
{
    return PASS(gpu, .has_no_pipelines = true,
                .attachments = {{.image = TARGET(gpu, RGBA8)}, {.image = TARGET(gpu, D16)}});
}

/* Its picture leaves by a linear image. What it copies to a buffer is another one. */
void draw_mapped_image(void)
{
    const struct pass *pass = pass_with_dead_depth();
    const struct image *color = pass->info.attachments[0].image, *other = TARGET(gpu, RGBA8),
                       *linear = IMAGE(gpu, RGBA8, W, H, .linear = true);
    const VkImageCopy region = {.srcSubresource = image_level(color, 0),
                                .dstSubresource = image_level(linear, 0),
                                .extent = {W, H, 1}};
    for (int frame = 0; frame < 2; frame++) {
        pass_without_draws(pass);
        vkCmdCopyImage(gpu->commands, color->handle, LAYOUT, linear->handle, LAYOUT, 1, &region);
        if (strays)
            read_back(other, other->aspects, 0);
        end_frame();
    }
}

/* When it strays, its only read-back comes before all its rendering. */
void draw_early_read_back(void)
{
    const struct pass *pass = pass_with_dead_depth();
    const struct image *color = pass->info.attachments[0].image;
    read_back(color, color->aspects, 0);
    end_frame();
    for (int frame = 0; frame < 3; frame++) {
        pass_without_draws(pass);
        if (!strays)
            read_back(color, color->aspects, 0);
        end_frame();
    }
}

void draw_crash(void)
{
    draw_early_read_back();
    if (strays)
        abort();
}
