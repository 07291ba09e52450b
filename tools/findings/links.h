/* Decides whether a load could be served on chip by the pass that wrote the attachment. Both
 * must be in one frame and cover the same region. The writer must then only clear, or come just
 * before, or have the same attachments with only passes between that one of the two can cross. */
#pragma once
#include "tools/findings/graph.h"

/* For the execution in progress, after its shaders' accesses and before its stores.
 * `needed_aspects` are those whose loads bring anything. */
void link_to_source(struct graph *graph, struct site *site, const struct cap_attachment *attachment,
                    uint32_t needed_aspects);
