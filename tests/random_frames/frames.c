#include "tests/random_frames/frame_graph.h"

static struct graph_step filling(const struct frame_graph *graph, struct graph_view view)
{
    uint32_t size = graph_size_of(graph, view);
    float shade = (float)(1 + view.image + view.level + view.layer) / 16;
    struct graph_step step = {GRAPH_RENDER, "fill",
                              .period = 1,  .area = {0, 0, size, size},
                              .size = size, .clear = {{shade, 1 - shade, 0.25F, 1}, 0.5F, 128}};
    bool is_color = graph->images[view.image].format == GRAPH_RGBA8;
    step.attachments[is_color ? GRAPH_COLOR_0 : GRAPH_DEPTH] =
        (struct graph_attachment){view, .load = {GRAPH_CLEAR, GRAPH_CLEAR}};
    return step;
}

static uint32_t first_frame(const struct frame_graph *graph, struct graph_step *steps)
{
    uint32_t count = 0;
    for (uint32_t image = 0; image < graph->image_count; image++)
        for (uint32_t level = 0; level < graph->images[image].levels; level++)
            for (uint32_t layer = 0; layer < graph->images[image].layers; layer++)
                steps[count++] = filling(graph, (struct graph_view){true, image, level, layer});
    return count;
}

/* Each frame has its own colours, so that stale contents show. */
static void move_to_frame(const struct frame_graph *graph, struct graph_step *step, uint32_t frame)
{
    float tint = (float)(4 * frame) / 255;
    step->from.image = graph_image_in(graph, step->from.image, frame);
    step->to.image = graph_image_in(graph, step->to.image, frame);
    step->clear.color[1] += tint;
    for (int slot = 0; slot < GRAPH_SLOTS; slot++) {
        struct graph_view *view = &step->attachments[slot].view;
        view->image = graph_image_in(graph, view->image, frame);
    }
    uint32_t kept = 0;
    for (uint32_t i = 0; i < step->command_count; i++) {
        struct graph_command command = step->commands[i];
        command.sampled.image = graph_image_in(graph, command.sampled.image, frame);
        command.values.color[1] += tint;
        if (graph_command_runs(&command, frame))
            step->commands[kept++] = command;
    }
    step->command_count = kept;
}

uint32_t graph_frame(const struct frame_graph *graph, uint32_t frame,
                     struct graph_step steps[GRAPH_MAX_STEPS])
{
    if (frame == 0)
        return first_frame(graph, steps);
    uint32_t count = 0;
    for (uint32_t i = 0; i < graph->step_count; i++)
        if (graph_step_runs(&graph->steps[i], frame)) {
            steps[count] = graph->steps[i];
            move_to_frame(graph, &steps[count++], frame);
        }
    return count;
}
