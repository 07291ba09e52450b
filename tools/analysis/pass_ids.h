/* Gives each execution its pass: by key, and by position among equal keys in the frame. */
#pragma once
#include "tools/analysis/stream.h"

struct pass_ids {
    struct stream *stream; /* whose `all_passes` gets the new ones */
    GHashTable *groups;
};

void pass_ids_init(struct pass_ids *ids, struct stream *stream);

/* Also marks the passes whose position can change from frame to frame. */
void pass_ids_finish(struct pass_ids *ids);

/* Executions must come in order. */
struct pass *pass_ids_next(struct pass_ids *ids, const struct cap_execution *execution,
                           uint64_t frame);

/* For a second reading of a loaded stream's file: gives each execution the pass that it got then.
 */
struct known_ids {
    const struct stream *stream;
    struct stream twins; /* giving out IDs again makes twins of its passes, in the same order */
    struct pass_ids ids;
};

/* `known` must not move. */
void known_ids_init(struct known_ids *known, const struct stream *stream);
void known_ids_finish(struct known_ids *known);

/* NULL for a pass that the file has gained since. */
const struct pass *known_ids_next(struct known_ids *known, const struct cap_execution *execution,
                                  uint64_t frame);
