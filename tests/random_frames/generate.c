#include "tests/random_frames/frame_graph.h"

#include "capture/mix.h"
#include "tests/support/test.h"

#include <stdio.h>

struct maker {
    struct frame_graph *graph;
    uint64_t seed, rolls;
    uint32_t samples_percent, irregular_percent;
};

static uint32_t below(struct maker *maker, uint32_t limit)
{
    require(limit > 0);
    return (uint32_t)(cap_hash_mix(cap_hash_mix(maker->seed, ++maker->rolls), 0) >> 32) % limit;
}

static bool chance(struct maker *maker, uint32_t percent)
{
    return below(maker, 100) < percent;
}

static void add_image(struct maker *maker, enum graph_format format, uint32_t size,
                      uint32_t samples)
{
    struct frame_graph *graph = maker->graph;
    if (graph->image_count == GRAPH_MAX_IMAGES)
        return;
    struct graph_image image = {format, size, 1, 1, samples, graph->image_count};
    if (samples == 1 && chance(maker, 30))
        image.levels = 2 + below(maker, GRAPH_MAX_LEVELS - 1);
    if (samples == 1 && chance(maker, 25))
        image.layers = GRAPH_MAX_LAYERS;
    graph->images[graph->image_count++] = image;
    if (graph->image_count < GRAPH_MAX_IMAGES && chance(maker, 20)) {
        graph->images[image.twin].twin = graph->image_count;
        graph->images[graph->image_count++] = image;
    }
}

static enum graph_format depth_format(struct maker *maker)
{
    return GRAPH_D16 + below(maker, 3);
}

static void add_images(struct maker *maker)
{
    add_image(maker, GRAPH_RGBA8, GRAPH_MAX_SIZE, 1);
    add_image(maker, depth_format(maker), GRAPH_MAX_SIZE, 1);
    if (maker->samples_percent) {
        add_image(maker, GRAPH_RGBA8, GRAPH_MAX_SIZE, 4);
        add_image(maker, depth_format(maker), GRAPH_MAX_SIZE, 4);
    }
    for (uint32_t left = 1 + below(maker, 4); left; left--) {
        enum graph_format format = chance(maker, 75) ? GRAPH_RGBA8 : depth_format(maker);
        uint32_t size = GRAPH_MAX_SIZE >> chance(maker, 30);
        add_image(maker, format, size, chance(maker, maker->samples_percent) ? 4 : 1);
    }
}

#define FORMAT(format) (1U << (format))
enum { COLOR = FORMAT(GRAPH_RGBA8), ANY_FORMAT = FORMAT(GRAPH_D32S8 + 1) - 1 };

/* Zero stands for any. */
struct wish {
    uint32_t formats, samples, least_size, most_size;
    const struct graph_step *apart_from; /* no level that this step names */
};

static bool same_level(struct graph_view a, struct graph_view b)
{
    return a.exists && a.image == b.image && a.level == b.level;
}

static bool fits(const struct frame_graph *graph, struct graph_view view, const struct wish *wish)
{
    const struct graph_image *image = &graph->images[view.image];
    const struct graph_step *step = wish->apart_from;
    uint32_t size = graph_size_of(graph, view);
    bool is_taken = same_level(step->from, view) || same_level(step->to, view);
    for (int slot = 0; slot < GRAPH_SLOTS; slot++)
        is_taken |= same_level(step->attachments[slot].view, view);
    return !is_taken && (wish->formats & FORMAT(image->format)) &&
           (!wish->samples || image->samples == wish->samples) && size >= wish->least_size &&
           (!wish->most_size || size <= wish->most_size);
}

/* It does not exist if a few tries find none. */
static struct graph_view pick(struct maker *maker, struct wish wish)
{
    for (int tries = 0; tries < 40; tries++) {
        struct graph_view view = {true, .image = below(maker, maker->graph->image_count)};
        const struct graph_image *image = &maker->graph->images[view.image];
        view.level = chance(maker, 50) ? 0 : below(maker, image->levels);
        view.layer = below(maker, image->layers);
        if (fits(maker->graph, view, &wish))
            return view;
    }
    return (struct graph_view){0};
}

/* Halves and quarters, so that parts often meet, enclose each other or add up to the whole. */
static struct graph_rect part_of(struct maker *maker, struct graph_rect area, uint32_t percent)
{
    if (!chance(maker, percent))
        return area;
    uint32_t cuts = 1 + below(maker, 3);
    if (cuts & 1)
        area.x += (area.width /= 2) * below(maker, 2);
    if (cuts & 2)
        area.y += (area.height /= 2) * below(maker, 2);
    return area;
}

static struct graph_rect square(uint32_t size)
{
    return (struct graph_rect){0, 0, size, size};
}

/* Depths and stencils keep clear of the ends of their ranges, where poison lies. */
static struct graph_values any_values(struct maker *maker)
{
    struct graph_values values;
    for (int i = 0; i < 3; i++)
        values.color[i] = (float)below(maker, 192) / 255;
    values.color[3] = chance(maker, 30) ? 1 : 0.5F;
    values.depth = (float)(2 + below(maker, 12)) / 16;
    values.stencil = 120 + below(maker, 16);
    return values;
}

static void make_command(struct maker *maker, const struct graph_step *step,
                         struct graph_command *command)
{
    struct graph_view depth = step->attachments[GRAPH_DEPTH].view;
    command->is_clear = chance(maker, 25);
    command->rest = chance(maker, maker->irregular_percent) ? 2 + below(maker, 3) : 0;
    command->area = part_of(maker, step->area, command->is_clear ? 30 : 55);
    command->values = any_values(maker);
    if (command->is_clear) {
        for (int slot = 0; slot < GRAPH_SLOTS; slot++)
            for (int aspect = 0; aspect < GRAPH_ASPECTS; aspect++)
                command->clears[slot][aspect] =
                    graph_has_aspect(maker->graph, step->attachments[slot].view, aspect) &&
                    chance(maker, 70);
        return;
    }
    if (depth.exists)
        command->depth = below(maker, 3);
    if (graph_has_aspect(maker->graph, depth, GRAPH_STENCIL) && chance(maker, 60))
        command->stencil = below(maker, 3);
    if (chance(maker, 45))
        command->sampled = pick(maker, (struct wish){chance(maker, 80) ? COLOR : ANY_FORMAT,
                                                     .samples = 1, .apart_from = step});
}

static bool attach_images(struct maker *maker, struct graph_step *step)
{
    struct graph_attachment *slots = step->attachments;
    bool only_depth = chance(maker, 15);
    struct wish wish = {only_depth ? ANY_FORMAT & ~COLOR : COLOR,
                        chance(maker, maker->samples_percent) ? 4 : 1, .apart_from = step};
    struct graph_view first = pick(maker, wish);
    slots[only_depth ? GRAPH_DEPTH : GRAPH_COLOR_0].view = first;
    wish.least_size = wish.most_size = step->size = graph_size_of(maker->graph, first);
    if (only_depth || !first.exists)
        return first.exists;

    if (chance(maker, 30))
        slots[GRAPH_COLOR_1].view = pick(maker, wish);
    if (wish.samples > 1 && chance(maker, 60))
        step->to = pick(maker, (struct wish){COLOR, 1, step->size, step->size, step});
    wish.formats = ANY_FORMAT & ~COLOR;
    wish.most_size = chance(maker, 30) ? 0 : step->size;
    if (chance(maker, 70))
        slots[GRAPH_DEPTH].view = pick(maker, wish);
    return true;
}

static bool make_render(struct maker *maker, struct graph_step *step)
{
    if (!attach_images(maker, step))
        return false;
    step->area = part_of(maker, square(step->size), 20);
    step->clear = any_values(maker);
    for (int slot = 0; slot < GRAPH_SLOTS; slot++)
        for (int aspect = 0; aspect < GRAPH_ASPECTS; aspect++) {
            step->attachments[slot].load[aspect] = chance(maker, 50)   ? GRAPH_CLEAR
                                                   : chance(maker, 75) ? GRAPH_LOAD
                                                                       : GRAPH_SCRAP;
            step->attachments[slot].store[aspect] = chance(maker, 80) ? GRAPH_STORE : GRAPH_DISCARD;
        }
    step->command_count = chance(maker, 8) ? 0 : 1 + below(maker, GRAPH_MAX_COMMANDS);
    for (uint32_t i = 0; i < step->command_count; i++)
        make_command(maker, step, &step->commands[i]);
    return true;
}

static bool make_transfer(struct maker *maker, struct graph_step *step)
{
    const struct frame_graph *graph = maker->graph;
    struct wish wish = {step->kind == GRAPH_COPY ? ANY_FORMAT : COLOR,
                        step->kind == GRAPH_RESOLVE ? 4 : 1, .apart_from = step};
    step->from = pick(maker, wish);
    uint32_t size = graph_size_of(graph, step->from);
    wish.formats = FORMAT(graph->images[step->from.image].format);
    wish.samples = 1;
    wish.least_size = step->kind == GRAPH_BLIT ? 0 : size;
    wish.most_size = step->kind == GRAPH_RESOLVE ? size : 0;
    step->to = step->kind == GRAPH_MIPMAP      ? step->from
               : step->kind == GRAPH_READ_BACK ? step->to
                                               : pick(maker, wish);
    if (step->kind == GRAPH_BLIT)
        size = graph_size_of(graph, step->to);
    step->area = part_of(maker, square(size), step->kind == GRAPH_RESOLVE ? 0 : 30);
    return step->from.exists && (step->to.exists || step->kind == GRAPH_READ_BACK) &&
           (step->kind != GRAPH_MIPMAP || graph->images[step->to.image].levels > 1);
}

/* False if the images do not allow such a step. */
static bool add_step(struct maker *maker, enum graph_step_kind kind, bool labelled, bool regular)
{
    struct frame_graph *graph = maker->graph;
    struct graph_step step = {kind, .whims = below(maker, UINT32_MAX), .period = 1};
    if (!regular) {
        step.period = 2 + below(maker, 3);
        step.phase = below(maker, step.period);
    }
    /* Keys leave numbers out. */
    if (labelled)
        snprintf(step.label, sizeof(step.label), "step %c", 'a' + graph->step_count);
    if (kind == GRAPH_RENDER ? !make_render(maker, &step)
                             : kind != GRAPH_SUBMIT && !make_transfer(maker, &step))
        return false;
    graph->steps[graph->step_count++] = step;
    return true;
}

void graph_generate(struct frame_graph *graph, uint32_t seed)
{
    struct maker maker = {graph, .seed = cap_hash_mix(0, seed)};
    *graph = (struct frame_graph){.whims = below(&maker, UINT32_MAX)};
    maker.samples_percent = chance(&maker, 60) ? 35 : 0;
    maker.irregular_percent = chance(&maker, 50) ? 20 : 0;
    uint32_t labelled_percent = 50 * below(&maker, 3);
    add_images(&maker);

    for (uint32_t steps = 4 + below(&maker, 10); graph->step_count < steps;) {
        enum graph_step_kind kind =
            chance(&maker, 55) ? GRAPH_RENDER : GRAPH_COPY + below(&maker, GRAPH_SUBMIT);
        bool labelled = chance(&maker, labelled_percent);
        add_step(&maker, kind, labelled, !chance(&maker, maker.irregular_percent));
    }
    for (uint32_t left = 1 + below(&maker, 2); left;)
        left -= add_step(&maker, GRAPH_READ_BACK, false, true);
    graph_keep_what_is_read(graph);
}
