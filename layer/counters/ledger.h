/* A queue's account of one submit: which executions each source counts, and why not the others.
 * Marks are gathered a *group* at a time: the command buffers between two of ours. Zero is empty.
 */
#pragma once
#include "layer/bit_set.h"
#include "layer/counters/marks.h"

/* Beside enum cap_uncounted: the source has nothing to say about the execution. */
enum { LAYER_NOT_ASKED = CAP_UNCOUNTED_COUNT };

struct layer_verdict {
    uint8_t why[LAYER_SOURCES];
};

typedef CAP_ARRAY(struct layer_verdict) layer_verdicts;

struct layer_ledger {
    layer_verdicts verdicts; /* for each execution of the submit */
    uint32_t group_start;    /* in those */
    bool is_broken;          /* some are missing */

    /* Of the group. */
    layer_marks marks;
    layer_bit_set queries_seen; /* empty between groups */
    bool has_buffers, has_queries, is_protected, takes_turn;
};

void layer_ledger_finish(struct layer_ledger *ledger);

/* Whether the buffer may be in the group already, and so needs its queries reset again. */
bool layer_ledger_may_repeat(const struct layer_ledger *ledger,
                             const struct layer_counting *buffer);

/* Adds a primary command buffer. False if memory ran out. */
bool layer_ledger_add(struct layer_ledger *ledger, const struct layer_counting *buffer);

/* Gives each of the group's executions its verdict. `may_join` says whether our command buffers can
 * go into the app's batch. Returns whether the group needs a survey. */
bool layer_ledger_settle(struct layer_ledger *ledger, const struct layer_device *device,
                         uint32_t family, uint32_t executions, bool wanted, bool may_join);

/* Starts the next group. */
void layer_ledger_close(struct layer_ledger *ledger, bool has_survey);

/* Records why executions are not counted, and empties the ledger. Accepts CAP_UNKNOWN. */
void layer_ledger_report(struct layer_ledger *ledger, const struct layer_device *device,
                         uint64_t first_execution);
