/* What the frame graph has learnt about one attachment of one pass, over all its executions. */
#pragma once
#include "capture/span.h"

struct pass;

enum { MAX_READERS = 8 };

enum read_kind { READ_LOAD, READ_SAMPLED, READ_STORAGE, READ_COPY, READ_RESOLVE, READ_PRESENT };

struct reader {
    const struct pass *pass; /* NULL for a present */
    enum read_kind kind;
};

/* How the pass that wrote a loaded attachment could hand it over without going through memory. */
enum link_kind {
    LINK_NONE,
    LINK_CLEAR,     /* it only clears it */
    LINK_NEIGHBOUR, /* it is the pass just before */
    LINK_HOIST,     /* it has the same attachments, and the passes between could come before it */
    LINK_SINK,      /* likewise, but they could come after this pass */
    LINK_RESOLVE,   /* it could resolve on chip what this transfer resolves */
};

enum needless_load {
    LOAD_IS_NEEDED,
    LOAD_OF_UNDEFINED,
    LOAD_THEN_CLEARED,
    LOAD_THEN_RESOLVED,
    LOAD_ONLY_CARRIED, /* GL: through the pass, unused, because the other aspect of its texel is
                          stored */
};

enum fate { FATE_NOT_STORED, FATE_READ, FATE_DEAD, FATE_UNKNOWN };

struct site {
    struct pass *pass;
    uint64_t kind;         /* equal for twins: the same attachment of passes with the same key */
    uint32_t image_traits; /* enum cap_image_trait, of any image that has stood here */
    uint64_t last_image;   /* the latest one */
    uint64_t image_before; /* the other, where two take turns */

    struct {
        bool read; /* in any execution; also where the contents were not stored */
        bool dead; /* in any execution */
        bool load_needed, loads_undefined; /* likewise */
        enum needless_load needless_load;
        bool left_alone, read_after_that; /* GL: some execution kept another pass's contents */
    } aspects[ASPECTS];
    struct reader readers[MAX_READERS];
    uint32_t reader_count;
    bool more_readers;
    const char *hidden; /* why reads may be missing; or NULL */

    /* Where its load comes from, and in how many executions. */
    struct site *source;
    enum link_kind link;
    uint64_t linked;
    bool linked_at_first;
    uint32_t linked_aspects;    /* whose loads would go; the others come from further back */
    bool resolve_target_in_use; /* by passes between the source and this resolve */

    bool was_partial;      /* some execution covered only a part of the level */
    bool invalidated_late; /* GL: once the pass had stored it */
    bool twin_differs;     /* one on the same image needs a load or store that this one does not */
    bool first_on_image;
    bool lost_image;    /* one of its images is gone */
    bool has_come_back; /* to an image, or after losing one: more than first uses were seen */
    bool image_was_read, image_was_storage; /* by any pass */
    bool image_is_undecided; /* the capture ends on a store to it, of a kind never seen dead */

    bool load_claimed, store_claimed, resolve_claimed; /* by a finding */
};

/* Of one aspect, or of all that `attachment` stores. */
enum fate site_aspect_fate(const struct site *site, const struct cap_attachment *attachment,
                           int aspect);
enum fate site_fate(const struct site *site, const struct cap_attachment *attachment);

/* Whether an invalidate in the pass would, in some execution, destroy what it does not write. */
bool site_passes_on(const struct site *site, int aspect);

/* For FATE_UNKNOWN. */
const char *site_why_unknown(const struct site *site);

void site_add_reader(struct site *site, struct reader reader);

/* Whether nothing can read the store but this. */
bool site_has_only_reader(const struct site *site, struct reader reader);

/* Those that an inferred pass loads only because it stores the other aspect of their texel. */
uint32_t carried_aspects(const struct cap_attachment *attachment);
