/* Why a GL pass ended, loaded and stored: a name for JSON, and words for people. */
#pragma once
#include "capture/events.h"

struct reason {
    const char *name;
    const char *words; /* NULL where the operation says it all */
};

struct attachment_reasons {
    struct reason load, store, stencil_load, stencil_store;
};

/* Both are for targets whose `ended_by` is set. */
struct reason end_reason(const struct cap_target *target);
struct attachment_reasons attachment_reasons(const struct cap_target *target,
                                             const struct cap_attachment *attachment);
