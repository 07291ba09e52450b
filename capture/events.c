#include "capture/events.h"

static enum cap_load_reason why_loaded(unsigned events)
{
    enum cap_contents contents = events & CAP_EVENT_CONTENTS;
    if (!(events & CAP_EVENTS_USING))
        return CAP_LOADS_UNUSED;
    if (events & CAP_EVENT_CLEARED)
        return CAP_LOADS_CLEARED;
    if (!cap_contents_matter(contents))
        return contents == CAP_CONTENTS_UNDEFINED ? CAP_LOADS_UNDEFINED
               : contents == CAP_CONTENTS_SWAPPED ? CAP_LOADS_SWAPPED
                                                  : CAP_LOADS_INVALIDATED;
    /* An attempt to avoid the load says more than where the contents came from. */
    return events & CAP_EVENT_CLEARED_SCISSORED          ? CAP_LOADS_CLEAR_SCISSORED
           : events & CAP_EVENT_CLEARED_MASKED           ? CAP_LOADS_CLEAR_MASKED
           : events & CAP_EVENT_CLEARED_LATE             ? CAP_LOADS_CLEAR_LATE
           : contents == CAP_CONTENTS_PARTLY_INVALIDATED ? CAP_LOADS_INVALIDATE_PARTIAL
           : contents == CAP_CONTENTS_PRESERVED          ? CAP_LOADS_PRESERVED
           : contents == CAP_CONTENTS_AGED               ? CAP_LOADS_BUFFER_AGE
                                                         : CAP_LOADS_NOT_CLEARED;
}

static enum cap_store_reason why_stored(unsigned events, bool swapped, enum cap_memory memory)
{
    if (!(events & CAP_EVENTS_WRITING))
        return events & CAP_EVENT_TESTED ? CAP_STORES_ONLY_TESTED : CAP_STORES_UNUSED;
    if (events & CAP_EVENT_INVALIDATED)
        return CAP_STORES_INVALIDATED;
    if (events & CAP_EVENT_ON_CHIP)
        return CAP_STORES_ON_CHIP;
    if (swapped && (events & CAP_EVENT_ANCILLARY))
        return CAP_STORES_SWAPPED;
    if (swapped && memory == CAP_MEMORY_SWAPCHAIN)
        return CAP_STORES_PRESENTED;
    return events & CAP_EVENT_PARTLY_INVALIDATED ? CAP_STORES_INVALIDATE_PARTIAL
                                                 : CAP_STORES_WRITTEN;
}

/* Storing a packed texel would destroy an unused aspect, unless that was loaded first. */
static bool rides_along(unsigned events, enum cap_store_reason other_aspect)
{
    return !(events & (CAP_EVENTS_USING | CAP_EVENT_INVALIDATED)) &&
           cap_contents_matter(events & CAP_EVENT_CONTENTS) && other_aspect >= CAP_STORES_WRITTEN;
}

static uint8_t load_for(enum cap_load_reason reason)
{
    return reason >= CAP_LOADS_NOT_CLEARED ? CAP_LOAD_MEMORY
           : reason == CAP_LOADS_CLEARED   ? CAP_LOAD_CLEAR
           : reason == CAP_LOADS_UNUSED    ? CAP_LOAD_NONE
                                           : CAP_LOAD_DONT_CARE;
}

static uint8_t store_for(enum cap_store_reason reason)
{
    return reason >= CAP_STORES_WRITTEN       ? CAP_STORE_MEMORY
           : reason >= CAP_STORES_INVALIDATED ? CAP_STORE_DONT_CARE
                                              : CAP_STORE_NONE;
}

struct cap_reasons cap_infer_operations(struct cap_attachment *attachment, enum cap_end ended_by)
{
    bool swapped = ended_by == CAP_END_SWAP;
    struct cap_reasons why = {
        .load = why_loaded(attachment->events),
        .stencil_load = why_loaded(attachment->stencil_events),
        .store = why_stored(attachment->events, swapped, attachment->memory),
        .stencil_store = why_stored(attachment->stencil_events, swapped, attachment->memory),
    };
    if (attachment->use == CAP_USE_RESOLVE) {
        why.load = why.load >= CAP_LOADS_NOT_CLEARED ? why.load : CAP_LOADS_UNUSED;
        why.store = swapped ? CAP_STORES_PRESENTED : CAP_STORES_UNUSED;
    }
    if (attachment->format->aspects == (CAP_ASPECT_DEPTH | CAP_ASPECT_STENCIL) &&
        attachment->format->stencil_bytes == 0) {
        if (rides_along(attachment->events, why.stencil_store))
            why.load = CAP_LOADS_PACKED;
        if (rides_along(attachment->stencil_events, why.store))
            why.stencil_load = CAP_LOADS_PACKED;
    }
    attachment->load = load_for(why.load);
    attachment->stencil_load = load_for(why.stencil_load);
    attachment->store = store_for(why.store);
    attachment->stencil_store = store_for(why.stencil_store);
    return why;
}
