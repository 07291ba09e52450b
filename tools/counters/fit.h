/* Finds how fast each pass drives a counter from samples in which several passes ran: non-negative
 * least squares, gathered one sample at a time in memory that does not grow with their number. */
#pragma once
#include <stdbool.h>
#include <stdint.h>

enum {
    FIT_COLUMNS = 512,
    FIT_IDLE = FIT_COLUMNS - 1,   /* the column of time in which no pass ran */
    FIT_OTHERS = FIT_COLUMNS - 2, /* of the passes for which there is no room */
};

struct fit_term {
    uint32_t column; /* may repeat */
    double presence; /* 1 for the whole sample */
};

struct fit_result {
    double rates[FIT_COLUMNS];
    bool is_unresolved[FIT_COLUMNS]; /* its rate is more assumed than found */
    double unexplained;              /* the fraction of the sum of squares */
};

struct fit *fit_new(uint32_t counters);
void fit_free(struct fit *fit);

/* One equation for each counter whose value is not NAN: the sum of rate x presence is the value. */
void fit_add(struct fit *fit, const struct fit_term *terms, uint32_t count, const double *values,
             double weight);

/* Where the samples leave a choice, passes get equal rates, and idle time gets none unless
 * `idle_is_alike`. */
void fit_solve(const struct fit *fit, uint32_t counter, bool idle_is_alike,
               struct fit_result *result);
