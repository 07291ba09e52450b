/* What one stream's capture says of the trial that it ran under. */
#pragma once
#include "capture/trial/event.h"
#include "capture/trial/plan.h"

#include <glib.h>

struct fix_log {
    uint32_t fix;                         /* its number in the plan */
    char *name;                           /* NULL unless it was applied */
    uint64_t executions;                  /* that ran with it */
    char *refused, *unpoisoned, *invalid; /* why; or NULL */
    uint64_t invalid_frame;
    uint64_t first_moment; /* see cap_trial_moment() */
};

struct output_log {
    uint64_t hash;
    uint32_t width, height, pixel_bytes;
    const char *format; /* interned */
    uint64_t moment;
};

struct trial_log {
    bool poisoned, hashed, invalid;
    GPtrArray *fixes;                  /* struct fix_log, in order of first mention */
    GHashTable *by_number;             /* the same */
    GArray *outputs[CAP_OUTPUT_KINDS]; /* struct output_log */
    char *unhashed;                    /* why some output is missing; or NULL */
};

/* Creates `*kept` at the first event. */
void trial_log_add(struct trial_log **kept, const struct cap_trial_event *event);
void trial_log_free(struct trial_log *log); /* accepts NULL */

/* NULL if the log does not mention the fix. */
const struct fix_log *trial_log_fix(const struct trial_log *log, uint32_t fix);

/* How many fixes ran. */
uint64_t trial_log_applied(const struct trial_log *log);

/* The note that marks the stream in reports. For g_free(). */
char *trial_log_note(const struct trial_log *log);
