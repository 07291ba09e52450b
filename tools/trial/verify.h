/* `tilemeter try --verify`: whether the poisoned fixes change anything that the app shows. */
#pragma once
#include "tools/trial/runs.h"
#include "tools/trial/try.h"

#include <jansson.h>

enum verdict {
    VERDICT_IDENTICAL,
    VERDICT_DIFFERENT,
    VERDICT_NOT_DETERMINISTIC,
    VERDICT_INCONCLUSIVE,      /* nothing differs, but something that matters was not compared */
    VERDICT_NOTHING_TO_VERIFY, /* the capture has no fix to try; the app is deterministic */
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

/* Runs the app into the folder `verify` beside `trial`, the capture that the plan gave: twice as it
 * is, and once with the fixes; and if that differs, once more each way for the pictures. NULL after
 * a complaint. */
struct verification *verify_plan(const struct trial_launcher *launcher,
                                 const struct trial_plan *plan, const struct capture *trial);
void verification_free(struct verification *verification); /* accepts NULL */

static inline bool verification_passes(const struct verification *verification)
{
    return verification->verdict == VERDICT_IDENTICAL ||
           verification->verdict == VERDICT_NOTHING_TO_VERIFY;
}

void verification_print(const struct verification *verification, FILE *out);
json_t *verification_json(const struct verification *verification); /* NULL gives null */
