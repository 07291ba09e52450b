/* A progress bar on standard error. It is silent unless that is a terminal, and until the work has
 * lasted long enough to be waited for. */
#pragma once
#include <stdbool.h>
#include <stdint.h>

struct progress {
    const char *title;
    uint64_t total;
    int64_t started_us, drawn_us;
    unsigned ticks;
    bool on_terminal, visible;
};

/* Keeps `title`, which is NULL for no bar. `total` is in any unit, such as jobs or bytes. */
struct progress progress_start(const char *title, uint64_t total);

/* Costs a reading of the clock; redraws at most ten times a second. */
void progress_update(struct progress *progress, uint64_t done);

/* The same, for steps that take less time than reading the clock. */
static inline void progress_tick(struct progress *progress, uint64_t done)
{
    if (progress->on_terminal && ++progress->ticks % 32 == 0)
        progress_update(progress, done);
}

/* For a command that prints while it works: from now on, there is no bar if standard output is a
 * terminal. Its lines would run into the bar, and show the progress themselves. */
void progress_yield_to_output(void);

/* Takes the bar off the screen: at the end, or before printing. An update brings it back. */
void progress_clear(struct progress *progress);
