/* What the harnesses of imported counters share. */
#pragma once
#include "tests/attribution/world.h"

/* Writes a short capture with overlapping passes. It lasts as long as the process. */
const struct world *import_world(const char *directory);

/* A trace for that capture, with counters and render stages. */
GString *import_trace(const struct world *world);
