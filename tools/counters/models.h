/* How each pass drives each counter: the model that explains its samples best, with its rates. */
#pragma once
#include "tools/counters/fit.h"
#include "tools/counters/overlap.h"

enum model {
    MODEL_TIME,      /* a pass adds at a steady rate while it runs, as with cycles */
    MODEL_EXECUTION, /* it adds the same however long it takes, as with bytes */
    MODEL_BLEND,     /* the value is the mean of those of the running passes, as with percentages */
    MODELS
};

struct fitted {
    enum model model;
    struct fit_result result;
};

struct models {
    struct fitted *fitted; /* for each counter */
    bool has_met;          /* a sample and a slice */
    /* The latest overlap's, by enum model: a struct fit_term for each part, and one for idle time.
     */
    GArray *terms[MODELS];

    uint64_t least_executions; /* of a pass that gets a column of its own */
    GHashTable *columns;
};

/* Reads the whole sweep. */
void models_fit(struct models *models, const struct capture *capture, const GArray *counters,
                struct sweep *sweep);
void models_finish(struct models *models);

void models_set_terms(struct models *models, const struct overlap *overlap);
