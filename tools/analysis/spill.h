/* Bins of an exact distribution that have moved to a nameless temporary file. */
#pragma once
#include "tools/analysis/distribution.h"

#include <stddef.h>

/* Starts as NULL. A value may be added again. False, with nothing added, if there is no room. */
bool spill_add(struct spill **spill, const struct distribution_bin *bins, size_t count);

/* The value that has `below` others before it, among the spilled bins and these. Frees `spill`. */
uint64_t spill_select(struct spill *spill, const struct distribution_bin *bins, size_t count,
                      uint64_t below);
