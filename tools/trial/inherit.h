/* Two captures can be compared only if they were made alike. */
#pragma once
#include "tools/analysis/stream.h"
#include "tools/capture_request.h"

/* Gives the settings that the user left open the values that `before` shows. */
void inherit_settings(struct capture_request *request, const struct stream *before);
