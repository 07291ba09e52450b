/* A progress bar on standard error. It is silent unless that is a terminal, and until the work has
 * lasted long enough to be waited for. */
#pragma once
#include <stdbool.h>
#include <stdint.h>

struct progress {
    const char *title;
    uint64_t total;
    int64_t started_us, drawn_us;
    bool on_terminal, visible;
};

/* Keeps `title`. `total` is in any unit, such as jobs or bytes. */
struct progress progress_start(const char *title, uint64_t total);

/* Costs a reading of the clock; redraws at most ten times a second. */
void progress_update(struct progress *progress, uint64_t done);

/* Takes the bar off the screen: at the end, or before printing. An update brings it back. */
void progress_clear(struct progress *progress);
