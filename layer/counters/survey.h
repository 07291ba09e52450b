/* The counters of one group: what our command buffers do before and after the app's, and how the
 * results are read when the second has run. Zero is empty; it can be used again and again. */
#pragma once
#include "layer/counters/isolation.h"
#include "layer/counters/ledger.h"

struct layer_survey {
    struct layer_device *device;
    uint32_t family;
    layer_verdicts verdicts;
    layer_marks queries;   /* those of the executions that are counted */
    uint64_t result_bytes; /* that the GPU copies */
    bool takes_turn;
    struct layer_turn turn;
};

/* For the group that the ledger has just settled. False on failure. */
bool layer_survey_plan(struct layer_survey *survey, struct layer_device *device, VkQueue queue,
                       uint32_t family, const struct layer_ledger *ledger);

/* Resets every query of the group, counted or not, and waits for the turn. */
void layer_survey_record_before(struct layer_survey *survey, const struct layer_ledger *ledger,
                                VkCommandBuffer commands);

/* In place of a survey that there is no memory for. */
void layer_record_resets_alone(const struct layer_device *device, uint32_t family,
                               const layer_marks *marks, VkCommandBuffer commands);

/* Ends the turn, and adds the copies to `run`. */
void layer_survey_record_after(const struct layer_survey *survey, struct layer_query_run *run);

/* Just before the driver gets the commands. */
void layer_survey_start(struct layer_survey *survey);

/* Once they have run, with what was copied. Accepts CAP_UNKNOWN. */
void layer_survey_read(struct layer_survey *survey, const uint64_t *results,
                       uint64_t first_execution);

/* If they never will. */
void layer_survey_cancel(struct layer_survey *survey);

void layer_survey_free(struct layer_survey *survey); /* accepts NULL */
