/* `tilemeter try --verify`: whether the poisoned fixes change anything that the app shows. */
#pragma once
#include "tools/trial/try.h"

#include <jansson.h>

enum verdict {
    VERDICT_IDENTICAL,
    VERDICT_DIFFERENT,
    VERDICT_NOT_DETERMINISTIC,
    VERDICT_INCONCLUSIVE, /* nothing differs, but something that matters was not compared */
};

/* One frame or read-back of one stream. */
struct output_place {
    guint stream; /* among those that have outputs, ordered by name and API */
    enum cap_trial_output kind;
    uint64_t index;
};

struct verification {
    enum verdict verdict;
    uint64_t compared[CAP_OUTPUT_KINDS], differing[CAP_OUTPUT_KINDS];
    uint32_t poisoned_fixes;
    char *reason; /* a clause; NULL where the figures say it all */

    /* The first output that differs, if one does. */
    struct output_place first;
    char *stream_name;                 /* NULL where only one stream has outputs */
    char *without_fixes, *with_fixes;  /* PNG files; NULL if they could not be made */
    uint64_t pixels, differing_pixels; /* CAP_UNKNOWN without both, or if their sizes differ */
};

/* Runs the app into the folder `verify` of `directory`: twice as it is, and once with the fixes;
 * and if that differs, once more each way for the pictures. NULL after a complaint. */
struct verification *verify_plan(const struct trial_launcher *launcher,
                                 const struct trial_plan *plan, const char *directory);
void verification_free(struct verification *verification); /* accepts NULL */

void verification_print(const struct verification *verification, FILE *out);
json_t *verification_json(const struct verification *verification); /* NULL gives null */
