/* Plays a graph through, to find where it would read what it has thrown away. It shares nothing
 * with the tool's own frame graph, which it is there to test. */
#include "tests/random_frames/frame_graph.h"

#include <stddef.h>

/* The operation that has left some of a layer undefined; neither, if all is defined. */
struct culprit {
    enum graph_load *load;
    enum graph_store *store;
};

struct play {
    const struct frame_graph *graph;
    uint32_t frame;
    bool has_mended;
    struct culprit culprits[GRAPH_MAX_IMAGES][GRAPH_MAX_LEVELS][GRAPH_MAX_LAYERS][GRAPH_ASPECTS];
};

static struct culprit *culprit_of(struct play *play, struct graph_view view, int aspect)
{
    uint32_t image = graph_image_in(play->graph, view.image, play->frame);
    return &play->culprits[image][view.level][view.layer][aspect];
}

static void use(struct play *play, struct graph_view view, int aspect)
{
    if (!graph_has_aspect(play->graph, view, aspect))
        return;
    const struct culprit *culprit = culprit_of(play, view, aspect);
    if (culprit->load)
        *culprit->load = GRAPH_LOAD;
    if (culprit->store)
        *culprit->store = GRAPH_STORE;
    play->has_mended |= culprit->load || culprit->store;
}

static void fill(struct play *play, struct graph_view view, int aspect, struct graph_rect area)
{
    if (view.exists && graph_covers(play->graph, area, view))
        *culprit_of(play, view, aspect) = (struct culprit){NULL, NULL};
}

static void play_command(struct play *play, const struct graph_step *step,
                         const struct graph_command *command)
{
    bool is_opaque = !command->is_clear && command->values.color[3] == 1 &&
                     command->depth == GRAPH_OFF && command->stencil != GRAPH_TEST;
    use(play, command->sampled, GRAPH_MAIN);
    if (command->depth != GRAPH_OFF)
        use(play, step->attachments[GRAPH_DEPTH].view, GRAPH_MAIN);
    if (command->stencil == GRAPH_TEST)
        use(play, step->attachments[GRAPH_DEPTH].view, GRAPH_STENCIL);
    for (int slot = 0; slot < GRAPH_SLOTS; slot++)
        for (int aspect = 0; aspect < GRAPH_ASPECTS; aspect++)
            if (command->clears[slot][aspect] || (is_opaque && slot != GRAPH_DEPTH))
                fill(play, step->attachments[slot].view, aspect, command->area);
}

static void play_render(struct play *play, struct graph_step *step)
{
    struct graph_attachment *first = step->attachments, *end = first + GRAPH_SLOTS;
    for (struct graph_attachment *each = first; each < end; each++)
        for (int aspect = 0; aspect < GRAPH_ASPECTS && each->view.exists; aspect++)
            if (each->load[aspect] == GRAPH_CLEAR)
                fill(play, each->view, aspect, step->area);
            else if (each->load[aspect] == GRAPH_SCRAP)
                *culprit_of(play, each->view, aspect) = (struct culprit){&each->load[aspect], NULL};
    for (uint32_t i = 0; i < step->command_count; i++)
        if (graph_command_runs(&step->commands[i], play->frame))
            play_command(play, step, &step->commands[i]);
    if (step->to.exists) {
        use(play, first->view, GRAPH_MAIN);
        fill(play, step->to, GRAPH_MAIN, step->area);
    }
    for (struct graph_attachment *each = first; each < end; each++)
        for (int aspect = 0; aspect < GRAPH_ASPECTS && each->view.exists; aspect++)
            if (each->store[aspect] == GRAPH_DISCARD)
                *culprit_of(play, each->view, aspect) =
                    (struct culprit){NULL, &each->store[aspect]};
}

static void play_mipmap(struct play *play, struct graph_view view)
{
    const struct graph_image *image = &play->graph->images[view.image];
    for (view.layer = 0; view.layer < image->layers; view.layer++) {
        view.level = 0;
        use(play, view, GRAPH_MAIN);
        while (++view.level < image->levels)
            *culprit_of(play, view, GRAPH_MAIN) = (struct culprit){NULL, NULL};
    }
}

static void play_step(struct play *play, struct graph_step *step)
{
    if (step->kind == GRAPH_RENDER) {
        play_render(play, step);
    } else if (step->kind == GRAPH_MIPMAP) {
        play_mipmap(play, step->to);
    } else {
        for (int aspect = 0; aspect < GRAPH_ASPECTS; aspect++) {
            use(play, step->from, aspect);
            fill(play, step->to, aspect, step->area);
        }
    }
}

void graph_keep_what_is_read(struct frame_graph *graph)
{
    struct play play;
    do {
        play = (struct play){.graph = graph};
        for (play.frame = 1; play.frame < GRAPH_FRAMES; play.frame++)
            for (uint32_t i = 0; i < graph->step_count; i++)
                if (graph_step_runs(&graph->steps[i], play.frame))
                    play_step(&play, &graph->steps[i]);
    } while (play.has_mended);
}
