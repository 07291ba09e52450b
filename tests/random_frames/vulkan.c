/* Runs a frame graph in Vulkan, through each of the ways to record a pass. A frame is one submit.
 */
#include "tests/random_frames/property.h"
#include "tests/vulkan/harness/descriptors.h"
#include "tests/vulkan/harness/stack.h"

#include <stdlib.h>
#include <string.h>

enum step_whim {
    API_BITS = 3, /* an enum pass_api */
    USES_SECONDARY = 4,
    SUSPENDS = 8,        /* between any two commands */
    CHANGES_BUFFER = 16, /* while it is suspended */
    LOADS_SCRAP = 32,    /* after a barrier has discarded it; and the target of a resolve */
};

enum { MAX_PASSES = 128, MAX_BUFFERS = 128 };

struct draw {
    float color[4], depth;
};

struct known_pass {
    struct pass_info info;
    const struct pass *pass;
    VkPipeline pipelines[2]; /* plain and sampling */
};

static struct gpu *gpu;
static const struct frame_graph *graph;
static const struct image *images[GRAPH_MAX_IMAGES];
static struct view {
    const struct image *part;
    const struct descriptors *sampled;
} views[GRAPH_MAX_IMAGES][GRAPH_MAX_LEVELS][GRAPH_MAX_LAYERS];
static VkPipelineLayout layout;
static VkClearValue clear_values[GRAPH_SLOTS];

static struct frame {
    uint32_t buffer_count, shown_count;
    VkCommandBuffer buffers[MAX_BUFFERS];
    struct buffer shown[GRAPH_MAX_STEPS];
    size_t shown_sizes[GRAPH_MAX_STEPS];
} frame;

static struct view *view_of(struct graph_view which)
{
    struct view *view = &views[which.image][which.level][which.layer];
    if (!view->part)
        view->part = image_part(gpu, images[which.image], which.level, which.layer, 1);
    return view;
}

static const struct descriptors *descriptors_of(struct graph_view which)
{
    struct view *view = view_of(which);
    VkImageSubresourceRange range = {view->part->aspects & ~VK_IMAGE_ASPECT_STENCIL_BIT,
                                     which.level, 1, which.layer, 1};
    if (!view->sampled)
        view->sampled =
            DESCRIPTORS(gpu, .bindings = {{.image = image_view(gpu, images[which.image], range)}});
    return view->sampled;
}

static void create_objects(void)
{
    static const VkFormat formats[] = {RGBA8, D16, D24S8, D32S8};
    for (uint32_t i = 0; i < graph->image_count; i++) {
        const struct graph_image *image = &graph->images[i];
        images[i] = IMAGE(gpu, formats[image->format], image->size, image->size,
                          .levels = image->levels, .layers = image->layers,
                          .samples = image->samples, .extra_usage = VK_IMAGE_USAGE_SAMPLED_BIT);
    }
    VkPipelineLayoutCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
        .setLayoutCount = 1,
        .pSetLayouts = &descriptors_of((struct graph_view){true, 0, 0, 0})->set_layout,
        .pushConstantRangeCount = 1,
        .pPushConstantRanges = &(VkPushConstantRange){VK_SHADER_STAGE_ALL, 0, sizeof(struct draw)}};
    must(vkCreatePipelineLayout(gpu->device, &info, NULL, &layout));
    gpu_own(gpu, VK_OBJECT_TYPE_PIPELINE_LAYOUT, (uint64_t)layout);
}

static void next_buffer(void)
{
    require(frame.buffer_count < MAX_BUFFERS);
    must(vkEndCommandBuffer(gpu->commands));
    frame.buffers[frame.buffer_count++] = gpu->commands;
    gpu->commands = commands_begin(gpu, 0);
}

static void make_state_dynamic(VkGraphicsPipelineCreateInfo *create)
{
    static const VkDynamicState states[] = {
        VK_DYNAMIC_STATE_VIEWPORT,           VK_DYNAMIC_STATE_SCISSOR,
        VK_DYNAMIC_STATE_DEPTH_TEST_ENABLE,  VK_DYNAMIC_STATE_DEPTH_WRITE_ENABLE,
        VK_DYNAMIC_STATE_DEPTH_COMPARE_OP,   VK_DYNAMIC_STATE_STENCIL_TEST_ENABLE,
        VK_DYNAMIC_STATE_STENCIL_OP,         VK_DYNAMIC_STATE_STENCIL_REFERENCE,
        VK_DYNAMIC_STATE_STENCIL_WRITE_MASK, VK_DYNAMIC_STATE_STENCIL_COMPARE_MASK};
    static const VkPipelineDynamicStateCreateInfo dynamic = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_DYNAMIC_STATE_CREATE_INFO,
        .dynamicStateCount = COUNT_OF(states),
        .pDynamicStates = states};
    static VkPipelineColorBlendAttachmentState targets[2];
    static VkPipelineColorBlendStateCreateInfo blend;
    targets[0] = targets[1] =
        (VkPipelineColorBlendAttachmentState){VK_TRUE,
                                              VK_BLEND_FACTOR_SRC_ALPHA,
                                              VK_BLEND_FACTOR_ONE_MINUS_SRC_ALPHA,
                                              VK_BLEND_OP_ADD,
                                              VK_BLEND_FACTOR_SRC_ALPHA,
                                              VK_BLEND_FACTOR_ONE_MINUS_SRC_ALPHA,
                                              VK_BLEND_OP_ADD,
                                              ALL_COMPONENTS};
    blend = *create->pColorBlendState;
    blend.pAttachments = targets;
    create->pColorBlendState = &blend;
    create->pDynamicState = &dynamic;
}

static VkRect2D rect_of(struct graph_rect area)
{
    return (VkRect2D){{(int32_t)area.x, (int32_t)area.y}, {area.width, area.height}};
}

static VkClearValue value_of(int slot, const struct graph_values *values)
{
    VkClearValue value = {.depthStencil = {values->depth, values->stencil}};
    if (slot != GRAPH_DEPTH)
        memcpy(value.color.float32, values->color, sizeof(values->color));
    return value;
}

/* Whether a barrier discards the attachment, in place of its load operation. */
static bool is_discarded_by_barrier(const struct graph_step *step, int slot)
{
    const struct graph_attachment *attachment = &step->attachments[slot];
    return step->whims & LOADS_SCRAP && attachment->view.exists &&
           graph_covers(graph, step->area, attachment->view) &&
           attachment->load[GRAPH_MAIN] == GRAPH_SCRAP &&
           (!graph_has_aspect(graph, attachment->view, GRAPH_STENCIL) ||
            attachment->load[GRAPH_STENCIL] == GRAPH_SCRAP);
}

static enum operations operations_of(const struct graph_step *step, int slot, int aspect)
{
    static const enum operations table[][2] = {[GRAPH_LOAD] = {LOAD_STORE, LOAD_DISCARD},
                                               [GRAPH_CLEAR] = {CLEAR_STORE, CLEAR_DISCARD},
                                               [GRAPH_SCRAP] = {SCRAP_STORE, SCRAP_DISCARD}};
    const struct graph_attachment *attachment = &step->attachments[slot];
    return table[is_discarded_by_barrier(step, slot) ? GRAPH_LOAD : attachment->load[aspect]]
                [attachment->store[aspect]];
}

/* Making one compiles pipelines, so each is made once. */
static struct known_pass *pass_of(const struct graph_step *step)
{
    static struct known_pass known[MAX_PASSES], wanted;
    memset(&wanted, 0, sizeof(wanted));
    wanted.info.api = step->whims & API_BITS;
    wanted.info.area = rect_of(step->area);
    struct attachment *attachment = wanted.info.attachments;
    for (int slot = 0; slot < GRAPH_SLOTS; slot++) {
        clear_values[slot] = value_of(slot, &step->clear);
        if (!step->attachments[slot].view.exists)
            continue;
        attachment->image = view_of(step->attachments[slot].view)->part;
        attachment->ops = operations_of(step, slot, GRAPH_MAIN);
        attachment->stencil_ops = operations_of(step, slot, GRAPH_STENCIL);
        attachment++->clear = &clear_values[slot];
    }
    if (step->to.exists) {
        wanted.info.attachments[0].resolve = view_of(step->to)->part;
        wanted.info.attachments[0].resolve_ops =
            step->whims & LOADS_SCRAP ? LOAD_STORE : SCRAP_STORE;
    }

    struct known_pass *pass = known;
    /* NOLINTNEXTLINE(bugprone-suspicious-memory-comparison,cert-*): padding is zeroed */
    while (pass->pass && memcmp(&pass->info, &wanted.info, sizeof(wanted.info)) != 0)
        require(++pass < known + MAX_PASSES);
    if (!pass->pass) {
        memcpy(pass, &wanted, sizeof(wanted));
        pass->pass = pass_create(gpu, wanted.info);
    }
    return pass;
}

/* A set stays bound for the draws that do not sample, whose shader does not declare it. */
static void run_draw(VkCommandBuffer commands, struct known_pass *pass,
                     const struct graph_command *command)
{
    const VkStencilFaceFlags faces = VK_STENCIL_FACE_FRONT_AND_BACK;
    bool samples = command->sampled.exists, tests = command->stencil == GRAPH_TEST;
    if (!pass->pipelines[samples])
        pass->pipelines[samples] =
            PIPELINE(pass->pass, .layout = layout, .adjust = make_state_dynamic,
                     .shaders = {"graph.vert", samples ? "graph_sample.frag" : "graph_plain.frag"});
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pass->pipelines[samples]);
    if (samples)
        vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, layout, 0, 1,
                                &descriptors_of(command->sampled)->set, 0, NULL);
    struct draw draw = {.depth = command->values.depth};
    memcpy(draw.color, command->values.color, sizeof(draw.color));
    VkRect2D area = rect_of(command->area);
    vkCmdPushConstants(commands, layout, VK_SHADER_STAGE_ALL, 0, sizeof(draw), &draw);
    vkCmdSetViewport(commands, 0, 1, &(VkViewport){0, 0, GRAPH_MAX_SIZE, GRAPH_MAX_SIZE, 0, 1});
    vkCmdSetScissor(commands, 0, 1, &area);
    vkCmdSetDepthTestEnable(commands, command->depth != GRAPH_OFF);
    vkCmdSetDepthWriteEnable(commands, command->depth == GRAPH_WRITE);
    vkCmdSetDepthCompareOp(commands, VK_COMPARE_OP_LESS);
    vkCmdSetStencilTestEnable(commands, command->stencil != GRAPH_OFF);
    vkCmdSetStencilOp(commands, faces, VK_STENCIL_OP_KEEP,
                      tests ? VK_STENCIL_OP_KEEP : VK_STENCIL_OP_REPLACE, VK_STENCIL_OP_KEEP,
                      tests ? VK_COMPARE_OP_LESS : VK_COMPARE_OP_ALWAYS);
    vkCmdSetStencilReference(commands, faces, command->values.stencil);
    vkCmdSetStencilWriteMask(commands, faces, 0xff);
    vkCmdSetStencilCompareMask(commands, faces, 0xff);
    vkCmdDraw(commands, 3, 1, 0, 0);
}

static void run_command(VkCommandBuffer commands, const struct graph_step *step,
                        struct known_pass *pass, const struct graph_command *command)
{
    if (!command->is_clear)
        run_draw(commands, pass, command);
    for (int slot = 0; slot < GRAPH_SLOTS; slot++)
        for (int aspect = 0; aspect < GRAPH_ASPECTS; aspect++) {
            VkClearAttachment clear = {aspect == GRAPH_STENCIL ? VK_IMAGE_ASPECT_STENCIL_BIT
                                       : slot == GRAPH_DEPTH   ? VK_IMAGE_ASPECT_DEPTH_BIT
                                                               : VK_IMAGE_ASPECT_COLOR_BIT,
                                       slot, value_of(slot, &command->values)};
            if (command->clears[slot][aspect] &&
                graph_has_aspect(graph, step->attachments[slot].view, aspect))
                vkCmdClearAttachments(commands, 1, &clear, 1,
                                      &(VkClearRect){rect_of(command->area), 0, 1});
        }
}

static void discard_by_barriers(const struct graph_step *step)
{
    for (int slot = 0; slot < GRAPH_SLOTS; slot++) {
        struct graph_view view = step->attachments[slot].view;
        if (is_discarded_by_barrier(step, slot))
            image_transition_range(gpu->commands, images[view.image], VK_IMAGE_LAYOUT_UNDEFINED,
                                   LAYOUT,
                                   (VkImageSubresourceRange){images[view.image]->aspects,
                                                             view.level, 1, view.layer, 1});
    }
}

static void run_render(const struct graph_step *step)
{
    struct known_pass *pass = pass_of(step);
    bool suspends = step->whims & SUSPENDS && pass->info.api == DYNAMIC_RENDERING;
    /* Validation takes the draws of a secondary to lie between the segments. */
    bool is_outside = step->whims & USES_SECONDARY && !suspends;
    uint32_t segments = suspends && step->command_count ? step->command_count : 1;
    discard_by_barriers(step);
    for (uint32_t segment = 0; segment < segments; segment++) {
        VkRenderingFlags flags = (segment > 0 ? VK_RENDERING_RESUMING_BIT : 0) |
                                 (segment + 1 < segments ? VK_RENDERING_SUSPENDING_BIT : 0);
        pass_begin(pass->pass, gpu->commands,
                   flags | (is_outside ? VK_RENDERING_CONTENTS_SECONDARY_COMMAND_BUFFERS_BIT : 0));
        VkCommandBuffer commands = is_outside ? SECONDARY(pass->pass, 0) : gpu->commands;
        for (uint32_t i = 0; i < step->command_count; i++)
            if (segments == 1 || i == segment)
                run_command(commands, step, pass, &step->commands[i]);
        if (is_outside)
            secondary_end_and_execute(gpu->commands, commands);
        (segment + 1 < segments ? pass_suspend : pass_end)(pass->pass, gpu->commands);
        /* Old drivers mind a label that ends in another buffer. */
        if (segment + 1 < segments && step->whims & CHANGES_BUFFER && !*step->label)
            next_buffer();
    }
}

static VkImageSubresourceLayers layers_of(struct graph_view view, uint32_t count)
{
    return (VkImageSubresourceLayers){images[view.image]->aspects, view.level, view.layer, count};
}

static void blit(struct graph_view from, struct graph_view to, struct graph_rect area,
                 uint32_t layers)
{
    int32_t size = (int32_t)graph_size_of(graph, from), x = (int32_t)area.x, y = (int32_t)area.y;
    VkImageBlit region = {layers_of(from, layers),
                          {{0, 0, 0}, {size, size, 1}},
                          layers_of(to, layers),
                          {{x, y, 0}, {x + (int32_t)area.width, y + (int32_t)area.height, 1}}};
    vkCmdBlitImage(gpu->commands, images[from.image]->handle, LAYOUT, images[to.image]->handle,
                   LAYOUT, 1, &region, VK_FILTER_NEAREST);
    full_barrier(gpu->commands);
}

static void run_transfer(const struct graph_step *step)
{
    struct graph_view from = step->from, to = step->to;
    VkOffset3D at = {(int32_t)step->area.x, (int32_t)step->area.y, 0};
    VkExtent3D extent = {step->area.width, step->area.height, 1};
    if (step->kind == GRAPH_MIPMAP) {
        const struct graph_image *image = &graph->images[to.image];
        for (uint32_t level = 1; level < image->levels; level++)
            blit((struct graph_view){true, to.image, level - 1, 0},
                 (struct graph_view){true, to.image, level, 0},
                 (struct graph_rect){0, 0, image->size >> level, image->size >> level},
                 image->layers);
    } else if (step->kind == GRAPH_BLIT) {
        blit(from, to, step->area, 1);
    } else if (step->kind == GRAPH_COPY) {
        vkCmdCopyImage(gpu->commands, images[from.image]->handle, LAYOUT, images[to.image]->handle,
                       LAYOUT, 1,
                       &(VkImageCopy){layers_of(from, 1), at, layers_of(to, 1), at, extent});
    } else if (step->kind == GRAPH_RESOLVE) {
        uint32_t size = graph_size_of(graph, from);
        VkImageResolve region = {layers_of(from, 1), {0}, layers_of(to, 1), {0}, {size, size, 1}};
        vkCmdResolveImage(gpu->commands, images[from.image]->handle, LAYOUT,
                          images[to.image]->handle, LAYOUT, 1, &region);
    } else {
        size_t size = frame.shown_sizes[frame.shown_count] =
            (size_t)extent.width * extent.height * 4;
        frame.shown[frame.shown_count] = buffer_create(gpu, size, NULL, 0);
        vkCmdCopyImageToBuffer(gpu->commands, images[from.image]->handle, LAYOUT,
                               frame.shown[frame.shown_count++].handle, 1,
                               &(VkBufferImageCopy){0, 0, 0, layers_of(from, 1), at, extent});
    }
    full_barrier(gpu->commands);
}

static void run_step(const struct graph_step *step)
{
    if (step->kind == GRAPH_SUBMIT) {
        next_buffer();
        return;
    }
    if (*step->label)
        label_begin(gpu, gpu->commands, step->label);
    (step->kind == GRAPH_RENDER ? run_render : run_transfer)(step);
    if (*step->label)
        label_end(gpu, gpu->commands);
}

static void draw_graph(const struct frame_graph *given)
{
    static struct graph_step steps[GRAPH_MAX_STEPS];
    gpu = gpu_open((struct gpu_info){0});
    graph = given;
    create_objects();
    for (uint32_t number = 0; number < GRAPH_FRAMES; number++) {
        frame.buffer_count = frame.shown_count = 0;
        uint32_t count = graph_frame(graph, number, steps);
        for (uint32_t i = 0; i < count; i++)
            run_step(&steps[i]);
        next_buffer();
        gpu_run(gpu, frame.buffer_count, frame.buffers);
        for (uint32_t i = 0; i < frame.shown_count; i++)
            property_show(number, frame.shown[i].bytes, frame.shown_sizes[i]);
    }
    gpu->hides_digest = true;
    gpu_close(gpu);
}

/* Validation prints among the read-backs, so anything that only the trial provokes is a difference.
 */
static void select_lavapipe(const char *home, struct strings *environment)
{
    const char *name = getenv("RANDOM_FRAMES_STACK");
    struct stack stack = stack_find(name ? name : "system");
    stack_environment(&stack, home, false, environment);
    strings_add(environment, REPEATABLE_LLVMPIPE);
    strings_add_all(environment, STRINGS("VK_LOADER_DEBUG", "TILEMETER_FRAME_ON=submit",
                                         "LSAN_OPTIONS=detect_leaks=0",
                                         SCENE_LAYERS_VARIABLE "=" VALIDATION_LAYER));
}

int main(int argc, char **argv)
{
    return property_main(argc, argv, &(struct executor){draw_graph, select_lavapipe});
}
