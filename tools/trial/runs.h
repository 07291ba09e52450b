/* The runs that --verify compares, and their hashed outputs. */
#pragma once
#include "tools/analysis/capture.h"

struct run {
    struct capture *capture;
    GPtrArray *streams; /* those that have outputs, ordered by name and API */
    int status;         /* the app's, as a shell gives it; 0 where that cannot be known */
};

/* One frame or read-back of one stream. */
struct output_place {
    guint stream; /* an index in a run's `streams` */
    enum cap_trial_output kind;
    uint64_t index;
};

/* Takes over `capture`, each of whose streams has a `trial`. */
struct run *run_new(struct capture *capture, int status);
void run_free(void *object);

uint64_t output_count(const struct run *run);

/* NULL if the run has none there. */
const struct output_log *output_at(const struct run *run, struct output_place place);

bool same_shape(const struct output_log *a, const struct output_log *b);
bool same_output(const struct output_log *a, const struct output_log *b); /* false for NULL */
