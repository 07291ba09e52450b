/* Shares periodic samples among the passes that ran during them. docs/counters.md has the method.
 */
#pragma once
#include "tools/counters/overlap.h"

/* One value of one sample, shared out. Each array has an entry for each of the overlap's parts, and
 * a last one for what is unattributed. */
struct sharing {
    const struct overlap *overlap;
    const struct counter *counter;
    double value;
    const double *shares;  /* add up to 1 */
    const double *amounts; /* add up to `value`, and are whole if it is a whole count */
};

typedef void sharing_function(void *context, const struct sharing *sharing);

/* Reads the samples once, to fit each pass's rates. `import` is their origin, or NULL; the times of
 * its render stages become counters of the streams. Keeps all three pointers. */
struct attribution *attribution_new(const struct capture *capture, struct samples *samples,
                                    const struct import *import);
void attribution_free(struct attribution *attribution);

/* Whether any sample meets a pass, or any render stage was joined to one. */
bool attribution_has_met(const struct attribution *attribution);
uint64_t attribution_joined_stages(const struct attribution *attribution);

/* Reads the samples again, and gives the streams the figures that they still lack. Call once.
 * `each` may be NULL. */
void attribution_apply(struct attribution *attribution, sharing_function *each, void *context);

/* Once it is applied, for a kept import and all frames: saves what it found in the capture. */
void attribution_keep(struct attribution *attribution);

/* Gives the streams their figures from what was saved, without reading a sample. False if there is
 * nothing for this capture and import. */
bool attribution_recall(const struct capture *capture, struct samples *samples,
                        const struct import *import);
