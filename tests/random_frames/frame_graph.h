/* Random frames, in terms that belong to no graphics API. A seed always gives the same graph, and
 * nothing that a graph reads back depends on undefined contents. */
#pragma once
#include <stdbool.h>
#include <stdint.h>

enum {
    GRAPH_MAX_IMAGES = 12,
    GRAPH_MAX_LEVELS = 3,
    GRAPH_MAX_LAYERS = 2,
    GRAPH_MAX_SIZE = 32,
    GRAPH_MAX_COMMANDS = 4,
    GRAPH_MAX_STEPS = GRAPH_MAX_IMAGES * GRAPH_MAX_LEVELS * GRAPH_MAX_LAYERS, /* in a frame */
    GRAPH_FRAMES = 13,
};

enum graph_format { GRAPH_RGBA8, GRAPH_D16, GRAPH_D24S8, GRAPH_D32S8 };
enum graph_aspect { GRAPH_MAIN, GRAPH_STENCIL, GRAPH_ASPECTS }; /* the first: colour or depth */

struct graph_image {
    enum graph_format format;
    uint32_t size; /* of level 0, which is square */
    uint32_t levels, layers;
    uint32_t samples; /* 1; or 4, with one level and layer */
    uint32_t twin;    /* the image that takes its place in odd frames; often itself */
};

/* One layer of one level. */
struct graph_view {
    bool exists;
    uint32_t image, level, layer;
};

struct graph_rect {
    uint32_t x, y, width, height;
};

enum graph_slot { GRAPH_COLOR_0, GRAPH_COLOR_1, GRAPH_DEPTH, GRAPH_SLOTS };
enum graph_load { GRAPH_LOAD, GRAPH_CLEAR, GRAPH_SCRAP };
enum graph_store { GRAPH_STORE, GRAPH_DISCARD };

struct graph_attachment {
    struct graph_view view;
    enum graph_load load[GRAPH_ASPECTS];
    enum graph_store store[GRAPH_ASPECTS];
};

struct graph_values {
    float color[4], depth;
    uint32_t stencil;
};

enum graph_use { GRAPH_OFF, GRAPH_TEST, GRAPH_WRITE };

/* A draw fills `area` in both colour attachments, blended by its alpha. */
struct graph_command {
    bool is_clear;
    uint32_t rest; /* if not 0, graph_frame() leaves it out of frames that are a multiple of this */
    struct graph_rect area;     /* inside the pass's */
    struct graph_values values; /* a draw's stencil is its reference */

    bool clears[GRAPH_SLOTS][GRAPH_ASPECTS];

    enum graph_use depth;   /* both test with LESS */
    enum graph_use stencil; /* a test is LESS, and keeps; a write is ALWAYS, and replaces */
    /* Single-sampled colour or depth. If it exists, the draw's RGB is the mean of `values.color`
     * and the texel at the fragment's place, modulo the level's size. */
    struct graph_view sampled;
};

enum graph_step_kind {
    GRAPH_RENDER,
    GRAPH_COPY,      /* `area` of `from`, to the same place in `to`; one format and sample count */
    GRAPH_BLIT,      /* all of `from` to `area` of `to`, nearest; single-sampled colour */
    GRAPH_RESOLVE,   /* all of `from` to `to`; colour */
    GRAPH_MIPMAP,    /* every level and layer of `to.image`, each from the level above; colour */
    GRAPH_READ_BACK, /* `area` of `from`, single-sampled colour, into what the program prints */
    GRAPH_SUBMIT,
};

struct graph_step {
    enum graph_step_kind kind;
    char label[8];          /* may be empty */
    uint32_t whims;         /* the same in each frame: picks one of an API's ways to do the step */
    uint32_t period, phase; /* it runs where frame % period == phase */

    struct graph_rect area; /* of a render pass: its render area */
    struct graph_view from,
        to; /* a render pass resolves its first colour to `to`, if that exists */

    uint32_t size; /* of the framebuffer; its depth attachment can be larger */
    struct graph_attachment attachments[GRAPH_SLOTS]; /* the second colour only with the first */
    struct graph_values clear;
    uint32_t command_count;
    struct graph_command commands[GRAPH_MAX_COMMANDS];
};

struct frame_graph {
    uint32_t whims; /* picks one of an API's ways to write the program */
    uint32_t image_count, step_count;
    struct graph_image images[GRAPH_MAX_IMAGES];
    struct graph_step steps[GRAPH_MAX_STEPS]; /* use graph_frame() */
};

void graph_generate(struct frame_graph *graph, uint32_t seed);
void graph_print(const struct frame_graph *graph);

/* The steps of one of GRAPH_FRAMES frames, with its twins and colours; returns how many. Frame 0
 * only fills every image. Each other frame ends with a read-back. */
uint32_t graph_frame(const struct frame_graph *graph, uint32_t frame,
                     struct graph_step steps[GRAPH_MAX_STEPS]);

/* Turns discards into stores, and scraps into loads, until nothing undefined is read. */
void graph_keep_what_is_read(struct frame_graph *graph);

static inline uint32_t graph_size_of(const struct frame_graph *graph, struct graph_view view)
{
    return graph->images[view.image].size >> view.level;
}

static inline bool graph_has_aspect(const struct frame_graph *graph, struct graph_view view,
                                    enum graph_aspect aspect)
{
    return view.exists && (aspect == GRAPH_MAIN || graph->images[view.image].format >= GRAPH_D24S8);
}

static inline bool graph_covers(const struct frame_graph *graph, struct graph_rect area,
                                struct graph_view view)
{
    return area.width == graph_size_of(graph, view) && area.height == area.width;
}

static inline bool graph_step_runs(const struct graph_step *step, uint32_t frame)
{
    return frame % step->period == step->phase;
}

static inline bool graph_command_runs(const struct graph_command *command, uint32_t frame)
{
    return !command->rest || frame % command->rest;
}

static inline uint32_t graph_image_in(const struct frame_graph *graph, uint32_t image,
                                      uint32_t frame)
{
    return frame % 2 ? graph->images[image].twin : image;
}
