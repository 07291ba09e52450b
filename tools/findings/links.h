/* Decides whether a load could be served on chip by the pass that wrote the attachment. */
#pragma once
#include "tools/findings/graph.h"

/* For the execution in progress, after its shaders' accesses and before its stores.
 * `needed_aspects` are those whose loads bring anything. */
void link_to_source(struct graph *graph, struct site *site, const struct cap_attachment *attachment,
                    uint32_t needed_aspects);
