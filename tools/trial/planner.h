/* From a capture's findings to the plan of a trial. Starts nothing. */
#pragma once
#include "capture/trial/plan.h"
#include "tools/analysis/capture.h"

/* A finding of one of the rules that a trial can apply. */
struct planned_fix {
    const struct stream *stream;
    const struct finding *finding;
    struct cap_trial_fix fix;
    char *obstacle;     /* why it is left out; NULL if it is in the plan */
    const char *caveat; /* where the fix is less than the finding's, and saves other bytes */
    uint32_t number;    /* in the plan */
    GArray *signatures; /* uint64_t */
    uint32_t twins;     /* other passes that have the same fix, and that it also matches */
};

/* Such a finding only gives the cost of a store that must stay. */
static inline bool has_no_fix(const struct planned_fix *planned)
{
    return planned->obstacle && planned->finding->saved_bytes == CAP_UNKNOWN;
}

struct trial_plan {
    GPtrArray *fixes; /* struct planned_fix, in the order of streams and findings */
    uint32_t applied; /* how many have no obstacle */
    GArray *unread;   /* uint64_t */
};

/* `only` lists rules and pass IDs, or is NULL for all. NULL after a complaint. `capture` must
 * outlive the plan. */
struct trial_plan *trial_plan_new(struct capture *capture, char *const *only);
void trial_plan_free(struct trial_plan *plan);

/* The plan's file; with a NULL plan, one without fixes, for a run to compare with. For g_free(). */
char *trial_plan_text(const struct trial_plan *plan, struct cap_trial_mode mode);
