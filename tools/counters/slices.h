/* When the passes of all of a capture's streams were on the GPU, in order of time. */
#pragma once
#include "tools/analysis/capture.h"
#include "tools/import/store.h"

enum { NO_STAGE = MAX_STAGE_NAMES };

struct slice {
    int64_t start_ns, end_ns;
    uint64_t frame;
    const struct pass *pass;
    uint32_t stream; /* an index in the capture */
    uint32_t stage;  /* an index in the import's stage names, or NO_STAGE for a whole execution */
    bool is_first;   /* of its execution */
};

/* A stream for which `is_staged` is set gets its slices from the import's render stages, and the
 * others from their own GPU times. Both pointers are NULL without an import. */
struct slices *slices_open(const struct capture *capture, const struct import *import,
                           const bool *is_staged);
void slices_close(struct slices *slices);

/* The one that starts next, valid until it is taken; NULL at the end. */
const struct slice *slices_peek(struct slices *slices);
void slices_take(struct slices *slices);
