/* What a trial planned, and what became of it. */
#pragma once
#include "tools/trial/log.h"
#include "tools/trial/planner.h"

#include <jansson.h>

/* Whether the app needed something that a fix had dropped. */
bool trial_is_invalid(const struct capture *after);

/* Whether it had fixes to apply, and met none of their passes. */
bool trial_matched_nothing(const struct trial_plan *plan, const struct capture *after);

/* A row for each finding, and then the reasons for those that were not applied, or were wrong. */
void trial_outcome_print(const struct trial_plan *plan, const struct capture *after, FILE *out);
json_t *trial_outcome_json(const struct trial_plan *plan, const struct capture *after);

/* For a stream's report. NULL gives null. */
json_t *trial_log_json(const struct trial_log *log);
