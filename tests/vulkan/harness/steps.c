#include "tests/vulkan/harness/steps.h"

#include <xxhash.h>

enum { MAX_SHOWN = 32 };

static bool step_is_open;
static struct buffer shown[MAX_SHOWN];
static size_t shown_count;

const struct image *target_create(struct gpu *gpu, struct image_info info)
{
    info.width = W;
    info.height = H;
    info.extra_usage |= info.transient ? 0 : VK_IMAGE_USAGE_SAMPLED_BIT;
    return image_create(gpu, info);
}

void step(struct gpu *gpu, const char *label)
{
    if (step_is_open)
        label_end(gpu, gpu->commands);
    if (label)
        label_begin(gpu, gpu->commands, label);
    step_is_open = label != NULL;
}

void pass_without_draws(const struct pass *pass)
{
    IN_PASS(pass, (void)0);
}

static void draw_using(const struct pass *pass, const struct descriptors *descriptors,
                       const char *shader)
{
    descriptors_bind(descriptors, pass->gpu->commands, VK_PIPELINE_BIND_POINT_GRAPHICS);
    descriptors_draw(descriptors, pass, pass->gpu->commands, shader);
}

void pass_using(const struct pass *pass, const struct descriptors *descriptors, const char *shader)
{
    IN_PASS(pass, draw_using(pass, descriptors, shader));
}

void draw_sampling(const struct pass *pass, const struct image *texture)
{
    draw_using(pass, DESCRIPTORS(pass->gpu, .bindings = {{.image = texture}}), "sample.frag");
}

void pass_sampling(const struct pass *pass, const struct image *texture)
{
    IN_PASS(pass, draw_sampling(pass, texture));
}

void clear_columns(struct gpu *gpu, uint32_t location, uint32_t columns)
{
    VkClearAttachment clear = {
        VK_IMAGE_ASPECT_COLOR_BIT, location, {.color = {{0.1F, 0.2F, 0.3F, 1}}}};
    vkCmdClearAttachments(gpu->commands, 1, &clear, 1,
                          &(VkClearRect){{{0, 0}, {columns, H}}, 0, 1});
}

void filter_image(struct gpu *gpu, const struct image *source, const struct image *result)
{
    VkBuffer buffer = buffer_create(gpu, 256 + 48, NULL, VK_BUFFER_USAGE_STORAGE_BUFFER_BIT).handle;
    const struct descriptors *descriptors =
        DESCRIPTORS(gpu, .bindings = {{.image = source},
                                      {.image = result, .is_storage = true},
                                      {.buffer = {buffer, 256, VK_WHOLE_SIZE}},
                                      {.buffer = {buffer, 0, 16}}});
    vkCmdBindPipeline(gpu->commands, VK_PIPELINE_BIND_POINT_COMPUTE,
                      compute_pipeline_in(gpu, descriptors->layout, "filter.comp", false));
    descriptors_bind(descriptors, gpu->commands, VK_PIPELINE_BIND_POINT_COMPUTE);
    vkCmdDispatch(gpu->commands, 1, 1, 1);
    full_barrier(gpu->commands);
}

void show_aspect(struct gpu *gpu, const struct image *image, VkImageAspectFlags aspect)
{
    require(shown_count < MAX_SHOWN);
    shown[shown_count] = buffer_create(gpu, BYTES, NULL, 0);
    VkBufferImageCopy region = {.imageSubresource = {aspect, 0, 0, 1}, .imageExtent = {W, H, 1}};
    step(gpu, "show");
    vkCmdCopyImageToBuffer(gpu->commands, image->handle, LAYOUT, shown[shown_count++].handle, 1,
                           &region);
    full_barrier(gpu->commands);
}

void show(struct gpu *gpu, const struct image *image)
{
    show_aspect(gpu, image, image->aspects);
}

void run_frames(struct gpu *gpu, uint32_t frames)
{
    step(gpu, NULL);
    must(vkEndCommandBuffer(gpu->commands));
    for (uint32_t frame = 0; frame < frames; frame++) {
        gpu_run(gpu, 1, &gpu->commands);
        for (size_t i = 0; i < shown_count; i++)
            scene_tell("shown", XXH3_64bits(shown[i].bytes, BYTES));
    }
    shown_count = 0;
    commands_restart(gpu->commands, 0);
}

void write_and_read(struct gpu *gpu, const char *label,
                    void (*read)(const struct pass *pass, const struct image *texture))
{
    const struct image *texture = TARGET(gpu, RGBA8, .extra_usage = VK_IMAGE_USAGE_STORAGE_BIT);
    const struct image *result = TARGET(gpu, RGBA8);
    STEP(gpu, label, {.image = texture});
    step(gpu, text_format("reader of %s", label).chars);
    read(PASS(gpu, .attachments = {{.image = result}}), texture);
    show(gpu, result);
}
