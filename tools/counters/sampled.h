/* All of a run's periodic samples: those that it recorded, and then its imports, newest first. */
#pragma once
#include "tools/counters/attribution.h"

/* `import` is NULL for the recorded ones. */
typedef void samples_function(void *context, struct samples *samples, const struct import *import);
void visit_samples(const struct capture *capture, samples_function *visit, void *context);

/* Gives the streams their figures. Of two counters with one name, the first stays. `each` may be
 * NULL. */
void attribute_samples(const struct capture *capture, sharing_function *each, void *context);
