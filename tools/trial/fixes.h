/* What a trial would do about a finding. */
#pragma once
#include "tools/trial/planner.h"

/* Whether trials know the rule. */
bool is_trial_rule(const char *rule);

/* Fills in `planned->fix` from its finding, or else gives it an obstacle. */
void plan_fix(struct planned_fix *planned);
