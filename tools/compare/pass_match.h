/* Which pass of one capture is which pass of another. An ID alone would mislead: a new resolution
 * changes the key, and removing a pass renumbers the later ones with its key. So labels, shaders
 * and order come first, from the strongest evidence to the weakest, and the ID last. */
#pragma once
#include <glib.h>
#include <stdint.h>

#define NO_PARTNER UINT32_MAX

/* Both hold struct pass, in the order that they run. For each of `before`, the result has an index
 * in `after` or NO_PARTNER. For g_free(). */
uint32_t *match_passes(const GPtrArray *before, const GPtrArray *after);
