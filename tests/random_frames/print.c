#include "tests/random_frames/frame_graph.h"

#include <stdio.h>

static void print_view(const char *role, struct graph_view view)
{
    if (view.exists)
        printf(" %s image %u level %u layer %u", role, view.image, view.level, view.layer);
}

static void print_area(struct graph_rect area)
{
    printf(" %ux%u at %u,%u", area.width, area.height, area.x, area.y);
}

static void print_command(const struct graph_command *command)
{
    static const char *const buffers[GRAPH_SLOTS][GRAPH_ASPECTS] = {
        {"colour 0"}, {"colour 1"}, {"depth", "stencil"}};
    static const char *const uses[] = {"off", "test", "write"};
    printf("    %s", command->is_clear ? "clear" : "draw");
    print_area(command->area);
    for (int slot = 0; slot < GRAPH_SLOTS; slot++)
        for (int aspect = 0; aspect < GRAPH_ASPECTS; aspect++)
            if (command->clears[slot][aspect])
                printf(" %s", buffers[slot][aspect]);
    if (!command->is_clear)
        printf(" alpha %g, depth %s, stencil %s", command->values.color[3], uses[command->depth],
               uses[command->stencil]);
    print_view("sampling", command->sampled);
    printf(command->rest ? ", but not where frame %% %u == 0\n" : "\n", command->rest);
}

static void print_step(const struct frame_graph *graph, const struct graph_step *step)
{
    static const char *const kinds[] = {"render", "copy",      "blit",  "resolve",
                                        "mipmap", "read back", "submit"};
    static const char *const loads[] = {"load", "clear", "scrap"};
    printf("%s '%s' where frame %% %u == %u, whims %#x:", kinds[step->kind], step->label,
           step->period, step->phase, step->whims);
    print_area(step->area);
    print_view("from", step->from);
    print_view("to", step->to);
    putchar('\n');
    for (int slot = 0; slot < GRAPH_SLOTS; slot++) {
        const struct graph_attachment *attachment = &step->attachments[slot];
        print_view("   on", attachment->view);
        for (int aspect = 0; aspect < GRAPH_ASPECTS; aspect++)
            if (graph_has_aspect(graph, attachment->view, aspect))
                printf(" %s/%s", loads[attachment->load[aspect]],
                       attachment->store[aspect] == GRAPH_STORE ? "store" : "discard");
        fputs(attachment->view.exists ? "\n" : "", stdout);
    }
    for (uint32_t i = 0; i < step->command_count; i++)
        print_command(&step->commands[i]);
}

void graph_print(const struct frame_graph *graph)
{
    static const char *const formats[] = {"RGBA8", "D16", "D24S8", "D32S8"};
    printf("whims %#x\n", graph->whims);
    for (uint32_t i = 0; i < graph->image_count; i++) {
        const struct graph_image *image = &graph->images[i];
        printf("image %u: %s, size %u, levels %u, layers %u, samples %u, twin %u\n", i,
               formats[image->format], image->size, image->levels, image->layers, image->samples,
               image->twin);
    }
    for (uint32_t i = 0; i < graph->step_count; i++)
        print_step(graph, &graph->steps[i]);
}
