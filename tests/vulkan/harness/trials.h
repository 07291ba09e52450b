/* What `tilemeter try` must make of a scene. */
#pragma once
#include "tests/support/tool.h"

bool has_findings_to_try(const char *directory);

/* Takes what `try --json` printed. The trial must be valid, each fix that was planned must have run
 * with its poison, and a typical frame must have lost the bytes that they promise. */
void expect_trial_kept_promises(const char *output);
