/* GL states no load or store operations. Its captures hold what happened to each attachment, and
 * this model derives the operations when they are read. Pure functions. The values of the first two
 * enums are written to captures: add to their ends only. */
#pragma once
#include "capture/pass.h"

/* What an aspect held when the pass first drew. */
enum cap_contents {
    CAP_CONTENTS_UNDEFINED,
    CAP_CONTENTS_DEFINED,
    CAP_CONTENTS_INVALIDATED,
    CAP_CONTENTS_PARTLY_INVALIDATED,
    CAP_CONTENTS_SWAPPED,
    CAP_CONTENTS_PRESERVED, /* over a swap, by the surface's swap behaviour */
    CAP_CONTENTS_AGED,      /* over a swap, because the app asks for the buffer's age */
    CAP_CONTENTS_DROPPED,   /* by a trial, where the app had left something */
};

enum cap_event {
    CAP_EVENT_CONTENTS = 7,     /* a mask for an enum cap_contents */
    CAP_EVENT_CLEARED = 1 << 3, /* in full, before any draw */
    CAP_EVENT_CLEARED_SCISSORED = 1 << 4,
    CAP_EVENT_CLEARED_MASKED = 1 << 5,
    CAP_EVENT_CLEARED_LATE = 1 << 6,
    CAP_EVENT_TESTED = 1 << 7,
    CAP_EVENT_DRAWN = 1 << 8,
    CAP_EVENT_INVALIDATED = 1 << 9, /* these two: after the last write */
    CAP_EVENT_PARTLY_INVALIDATED = 1 << 10,
    CAP_EVENT_ANCILLARY = 1 << 11, /* depth, stencil or samples that a swap leaves undefined */
    CAP_EVENT_ON_CHIP = 1 << 12,   /* discarded whenever the pass ends */

    CAP_EVENTS_WRITING = CAP_EVENT_CLEARED | CAP_EVENT_CLEARED_SCISSORED |
                         CAP_EVENT_CLEARED_MASKED | CAP_EVENT_CLEARED_LATE | CAP_EVENT_DRAWN,
    CAP_EVENTS_USING = CAP_EVENTS_WRITING | CAP_EVENT_TESTED,
};

enum cap_load_reason {
    CAP_LOADS_UNUSED,
    CAP_LOADS_CLEARED,
    CAP_LOADS_UNDEFINED,
    CAP_LOADS_INVALIDATED,
    CAP_LOADS_SWAPPED,
    /* From here on, memory is read. */
    CAP_LOADS_NOT_CLEARED,
    CAP_LOADS_CLEAR_SCISSORED,
    CAP_LOADS_CLEAR_MASKED,
    CAP_LOADS_CLEAR_LATE,
    CAP_LOADS_INVALIDATE_PARTIAL,
    CAP_LOADS_PRESERVED,
    CAP_LOADS_BUFFER_AGE,
    CAP_LOADS_PACKED,
    CAP_LOAD_REASONS
};

enum cap_store_reason {
    CAP_STORES_UNUSED,
    CAP_STORES_ONLY_TESTED,
    CAP_STORES_INVALIDATED,
    CAP_STORES_SWAPPED,
    CAP_STORES_ON_CHIP,
    /* From here on, memory is written. */
    CAP_STORES_WRITTEN,
    CAP_STORES_PRESENTED,
    CAP_STORES_INVALIDATE_PARTIAL,
    CAP_STORE_REASONS
};

struct cap_reasons {
    enum cap_load_reason load, stencil_load;
    enum cap_store_reason store, stencil_store;
};

/* Sets the four operations of an attachment of a pass that `ended_by` ended, and says why. */
struct cap_reasons cap_infer_operations(struct cap_attachment *attachment, enum cap_end ended_by);

static inline bool cap_contents_matter(enum cap_contents contents)
{
    return contents != CAP_CONTENTS_UNDEFINED && contents != CAP_CONTENTS_INVALIDATED &&
           contents != CAP_CONTENTS_SWAPPED && contents != CAP_CONTENTS_DROPPED;
}

/* Whether some drivers would have kept the pass open. */
static inline bool cap_end_depends_on_driver(enum cap_end end)
{
    return end == CAP_END_FLUSH || end == CAP_END_BARRIER || end == CAP_END_COMPUTE;
}
