/* The frame graph: follows every write to the reads of it, across frames, in memory that depends
 * only on the images that are alive. What it learns goes into the passes' sites. */
#pragma once
#include "capture/map.h"
#include "tools/analysis/pass.h"
#include "tools/findings/image.h"

struct graph {
    const GPtrArray *programs; /* as for pass_add_execution() */
    GByteArray *effects;       /* of each program, once it has run */
    bool is_gl;
    struct cap_map images;
    bool has_unseen_descriptors;
    const char *hidden_from_shaders; /* why reads by shaders may be missing; or NULL */
    uint64_t epoch;                  /* rises when a static image changes after all */
    uint64_t last_opaque; /* 1 + the last execution that may have written what we do not follow */

    /* The execution in progress. */
    struct pass *pass;
    uint64_t now; /* 1 + its number */
    uint64_t frame, queue;
};

void graph_init(struct graph *graph, const GPtrArray *programs, enum cap_api api);

/* Settles every site of the passes that the graph was given. */
void graph_finish(struct graph *graph);

void graph_add_image(struct graph *graph, const struct cap_image *facts);
void graph_image_event(struct graph *graph, uint64_t number, enum cap_image_event event);
void graph_add_execution(struct graph *graph, struct pass *pass,
                         const struct cap_execution *execution, uint64_t frame);

/* NULL for a buffer, or an image that is unknown or destroyed. */
static inline struct image *graph_image(struct graph *graph, uint64_t number)
{
    return cap_map_get(&graph->images, number);
}

/* Why reads of the image may be missing, or NULL. */
const char *graph_hidden(const struct graph *graph, const struct image *image);

/* Notes that the execution in progress uses the image. */
void graph_touch(struct graph *graph, struct image *image);

/* Notes that it changes the image, other than by filling a texture for the first time. */
void graph_note_change(struct graph *graph, struct image *image);
