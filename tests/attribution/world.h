/* Captures whose passes run at known times, and the signals that such passes would make. */
#pragma once
#include "tests/cli/cli.h"
#include "tests/cli/script.h"
#include "tests/support/findings.h"

#include <glib.h>

#define MS INT64_C(1000000)
#define FRAME_NS (16 * MS)
#define START_NS (1000000 * MS) /* of the first frame */

/* A pass of every frame. It stores 100 x 100 pixels of 4 bytes, unless `size` says otherwise. */
struct actor {
    const char *label;
    int64_t start_ns, length_ns; /* in the frame; a pass without a length has no GPU time */
    int64_t jitter_ns;           /* up to this much is added to its length */
    uint32_t queue, size, samples, draws;
    bool has_depth, is_indirect, draws_nothing;
    enum cap_uncounted why; /* it has no values */
    double rate;            /* what it adds to the signal in each nanosecond */
    double amount;          /* or in each execution */
    const double *given;    /* its values for the world's set; or NULL */
};

struct run {
    const struct actor *actor;
    int64_t start_ns, end_ns;
    uint32_t frame, serial;
    char key[8];
};

struct world {
    const struct actor *actors;
    size_t count;
    uint32_t frames, pid;
    double idle_rate;  /* while no pass runs */
    bool records_once; /* so that every frame has the same serials */
    bool is_gl_on_zink;
    bool hides_times;                  /* from the capture */
    const struct cap_counter_set *set; /* the values of an overlapped one are `sampled`'s signal */
    const struct world *sampled;       /* NULL for this one */
    GArray *runs;                      /* struct run; filled by world_write() */
};

#define ACTORS(...)                                \
    .actors = (const struct actor[]){__VA_ARGS__}, \
    .count = COUNT_OF(((const struct actor[]){__VA_ARGS__}))

/* Adds its stream to the directory. Each frame is submitted at its start, and ends with the next.
 */
void world_write(struct world *world, const char *directory);
struct text world_capture(struct world *world);

/* Also removes the directory, unless that is NULL. */
void world_finish(struct world *world, const char *directory);

/* Runs tests that share one capture of `world`, which is put in `*directory`. Returns how many
 * failed. */
int world_run_tests(struct world *world, struct text *directory, const struct CMUnitTest *tests,
                    size_t count);

/* What the signal adds up to in an interval; of one actor, or with NULL, of all and idle time. */
double world_signal(const struct world *world, const char *label, int64_t start_ns, int64_t end_ns);
double world_total(const struct world *world, const char *label);

/* "time_ns,NAME" and a row of the rounded signal for each period, from before the first frame to
 * after the last. With `per_second`, as a rate. Free with g_string_free(). */
GString *world_table(const struct world *world, const char *name, int64_t period_ns,
                     bool per_second);

/* Writes the file into the directory, and returns its path. */
struct text put_file(const char *directory, const char *name, const char *bytes, size_t size);

/* The same for a table, which it frees. */
struct text put_table(const char *directory, const char *name, GString *table);

double number_of(const json_t *object, const char *key);

/* From `counters --json`, or from a stream of `report --json`. */
double counter_in(const json_t *holder, const char *label, const char *counter);

#define assert_near(actual, expected, fraction) \
    assert_near_at(__FILE__, __LINE__, actual, expected, fraction)
void assert_near_at(const char *file, int line, double actual, double expected, double fraction);
