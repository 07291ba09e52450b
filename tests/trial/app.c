#include "tests/trial/app.h"

#include <string.h>

struct gpu *gpu;
bool strays;

const uint8_t *read_back(const struct image *image, VkImageAspectFlags aspect, uint32_t layer)
{
    struct buffer buffer = buffer_create(gpu, BYTES, NULL, 0);
    VkBufferImageCopy region = {.imageSubresource = {aspect, 0, layer, 1},
                                .imageExtent = {W, H, 1}};
    vkCmdCopyImageToBuffer(gpu->commands, image->handle, LAYOUT, buffer.handle, 1, &region);
    full_barrier(gpu->commands);
    return buffer.bytes;
}

void end_frame(void)
{
    step(gpu, NULL);
    gpu_flush(gpu);
}

VkQueryPool query_create(VkCommandBuffer commands)
{
    const VkQueryPoolCreateInfo info = {.sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO,
                                        .queryType = VK_QUERY_TYPE_OCCLUSION,
                                        .queryCount = 4}; /* one for each view */
    VkQueryPool pool;
    must(vkCreateQueryPool(gpu->device, &info, NULL, &pool));
    gpu_own(gpu, VK_OBJECT_TYPE_QUERY_POOL, (uint64_t)pool);
    vkCmdResetQueryPool(commands, pool, 0, info.queryCount);
    return pool;
}

void query_run(VkCommandBuffer commands, VkQueryPool pool)
{
    vkCmdBeginQuery(commands, pool, 0, 0);
    vkCmdEndQuery(commands, pool, 0);
}

static void record_with_effect(const struct pass *pass, VkCommandBuffer commands)
{
    VkQueryPool query = query_create(commands);
    pass_begin(pass, commands, 0);
    query_run(commands, query);
    pass_draw(pass, commands, 1);
    pass_end(pass, commands);
}

/* Each frame is recorded anew. From STRAYING_FRAME on, the app may sample what was dead. */
static void draw_late_read(void)
{
    const struct image *spare = TARGET(gpu, RGBA8), *result = TARGET(gpu, RGBA8);
    const struct pass *writer = PASS(
        gpu, .api = RENDER_PASS_1, .attachments = {{.image = spare}, {.image = TARGET(gpu, D16)}});
    const struct pass *reader = PASS(gpu, .attachments = {{.image = result}});
    for (int frame = 0; frame < TRIAL_FRAMES; frame++) {
        step(gpu, "writer");
        record_with_effect(writer, gpu->commands);
        step(gpu, "reader");
        if (strays && frame >= STRAYING_FRAME)
            pass_sampling(reader, spare);
        else
            pass_record(reader, gpu->commands);
        read_back(result, result->aspects, 0);
        end_frame();
    }
}

/* From STRAYING_FRAME on, the app may leave out the clear that made its load needless. */
static void draw_late_load(void)
{
    const struct image *image = TARGET(gpu, RGBA8);
    const struct pass *pass =
        PASS(gpu, .api = RENDER_PASS_2, .attachments = {{.image = image, .ops = LOAD_STORE}});
    for (int frame = 0; frame < TRIAL_FRAMES; frame++) {
        IN_PASS(pass, strays && frame >= STRAYING_FRAME ? (void)0 : clear_columns(gpu, 0, W));
        read_back(image, image->aspects, 0);
        end_frame();
    }
}

/* Tells what is in the target of a dead resolve, which a driver that got the change leaves alone.
 */
static void draw_dead_resolve(void)
{
    const struct image *target = TARGET(gpu, RGBA8);
    const struct pass *pass = PASS(gpu, .attachments = {{.image = TARGET(gpu, RGBA8, .samples = 4),
                                                         .ops = CLEAR_DISCARD,
                                                         .resolve = target}});
    for (int frame = 0; frame < (strays ? 1 : 2); frame++) {
        record_with_effect(pass, gpu->commands);
        const uint8_t *bytes = strays ? read_back(target, target->aspects, 0) : NULL;
        end_frame();
        if (bytes)
            scene_tell("red", bytes[0]);
    }
}

enum twins { IN_ORDER, IN_ANY_ORDER, ONE_BUFFER, BOTH_DEAD };

/* Two passes that differ only in their images, of which the second is shown. */
static void record_twins(const struct pass *const twins[2], VkCommandBuffer buffers[2], int first)
{
    for (int i = 0; i < 2; i++) {
        int which = i ^ first;
        buffers[which] = commands_begin(gpu, 0);
        record_with_effect(twins[which], buffers[which]);
        must(vkEndCommandBuffer(buffers[which]));
    }
}

static void run_twins(enum twins how)
{
    const struct image *dead = TARGET(gpu, RGBA8), *live = TARGET(gpu, RGBA8);
    const struct pass *first =
        PASS(gpu, .api = IMAGELESS_FRAMEBUFFER, .attachments = {{.image = dead}});
    struct pass second = *first; /* the same render pass object and framebuffer */
    second.info.attachments[0].image = live;
    const struct pass *const twins[] = {first, &second};
    const struct pass *other = plain_pass(gpu, DYNAMIC_RENDERING, W, H / 2);
    for (uint32_t frame = 0; frame < 2 * TRIAL_FRAMES; frame++) {
        VkCommandBuffer buffers[3];
        record_twins(twins, buffers, how != IN_ORDER && frame % 2);
        if (how == ONE_BUFFER) {
            buffers[0] = buffers[1] =
                commands_begin(gpu, VK_COMMAND_BUFFER_USAGE_SIMULTANEOUS_USE_BIT);
            record_with_effect(&second, buffers[0]);
            must(vkEndCommandBuffer(buffers[0]));
        }
        record_with_effect(other, gpu->commands);
        const uint8_t *bytes =
            read_back(how == BOTH_DEAD ? TARGET(gpu, RGBA8) : live, live->aspects, 0);
        must(vkEndCommandBuffer(buffers[2] = gpu->commands));
        gpu_run(gpu, 3, buffers);
        commands_restart(gpu->commands, 0);
        scene_tell("red", bytes[0]);
    }
}

void draw_trial_scene(const char *name, bool app_strays)
{
    static const struct {
        const char *name;
        void (*draw)(void);
        enum twins twins; /* without `draw` */
    } all[] = {
        {"dropped_stores", .draw = draw_dropped_stores},
        {"dropped_loads", .draw = draw_dropped_loads},
        {"read_only", .draw = draw_read_only},
        {"separate_layouts", .draw = draw_separate_layouts},
        {"operations", .draw = draw_operations},
        {"half_dead_resolve", .draw = draw_half_dead_resolve},
        {"window", .draw = draw_window},
        {"mapped_image", .draw = draw_mapped_image},
        {"early_read_back", .draw = draw_early_read_back},
        {"crash", .draw = draw_crash},
        {"late_read", .draw = draw_late_read},
        {"late_load", .draw = draw_late_load},
        {"dead_resolve", .draw = draw_dead_resolve},
        {"twins_in_order", .twins = IN_ORDER},
        {"twins_in_any_order", .twins = IN_ANY_ORDER},
        {"one_buffer", .twins = ONE_BUFFER},
        {"dead_twins", .twins = BOTH_DEAD},
    };
    size_t index = 0;
    while (strcmp(all[index].name, name) != 0)
        require(++index < COUNT_OF(all));
    strays = app_strays;
    bool presents = all[index].draw == draw_window;
    gpu =
        gpu_open((struct gpu_info){.presents = presents,
                                   .extensions = STRINGS(presents ? "VK_KHR_swapchain" : NULL),
                                   .separates_layouts = all[index].draw == draw_separate_layouts});
    if (all[index].draw)
        all[index].draw();
    else
        run_twins(all[index].twins);
    gpu_close(gpu);
}
