#include "tools/findings/site.h"

#include "capture/events.h"

enum fate site_aspect_fate(const struct site *site, const struct cap_attachment *attachment,
                           int aspect)
{
    if (store_of(attachment, aspect) != CAP_STORE_MEMORY)
        return FATE_NOT_STORED;
    if (site->aspects[aspect].read || attachment->memory == CAP_MEMORY_BUFFER)
        return FATE_READ;
    return site->aspects[aspect].dead && !site->hidden ? FATE_DEAD : FATE_UNKNOWN;
}

enum fate site_fate(const struct site *site, const struct cap_attachment *attachment)
{
    enum fate first = site_aspect_fate(site, attachment, MAIN_ASPECT),
              second = site_aspect_fate(site, attachment, STENCIL_ASPECT);
    if (first == FATE_READ || second == FATE_READ)
        return FATE_READ;
    return first > second ? first : second;
}

bool site_passes_on(const struct site *site, int aspect)
{
    return site->aspects[aspect].read_after_that ||
           (site->aspects[aspect].left_alone && site->hidden);
}

const char *site_why_unknown(const struct site *site)
{
    return site->hidden ? site->hidden : "the capture ends before it is read or replaced";
}

static bool same_reader(struct reader a, struct reader b)
{
    return a.pass == b.pass && a.kind == b.kind;
}

void site_add_reader(struct site *site, struct reader reader)
{
    for (uint32_t i = 0; i < site->reader_count; i++)
        if (same_reader(site->readers[i], reader))
            return;
    if (site->reader_count < MAX_READERS)
        site->readers[site->reader_count++] = reader;
    else
        site->more_readers = true;
}

bool site_has_only_reader(const struct site *site, struct reader reader)
{
    return !site->hidden && site->reader_count == 1 && same_reader(site->readers[0], reader);
}

uint32_t carried_aspects(const struct cap_attachment *attachment)
{
    uint32_t carried = 0;
    for (int aspect = 0; aspect < ASPECTS; aspect++) {
        unsigned events = events_of(attachment, aspect);
        if (load_of(attachment, aspect) == CAP_LOAD_MEMORY && events &&
            !(events & CAP_EVENTS_USING))
            carried |= 1U << aspect;
    }
    return carried;
}
