/* Work that the GPU may have, but the stream has not recorded yet. Another thread may see it finish
 * and destroy its images, which must then be recorded after the work. A GL pass can stay open for
 * ever, so it holds back only the images that existed when it last drew. */
#pragma once
#include "capture/array.h"

#include <stdatomic.h>

struct cap_destruction {
    uint64_t image, sequence;
};

/* One for each queue or context. Zero is one that the stream does not know yet. */
struct cap_pending {
    _Atomic uint64_t newest_image; /* that the work may use; 0 without work */
    _Atomic uint64_t since;        /* destructions up to this one came before the work */
    struct cap_pendings *all;

    /* The stream's lock guards these. */
    struct cap_pending *next;
    CAP_ARRAY(struct cap_destruction) held;
};

/* The stream's lock guards every change. */
struct cap_pendings {
    struct cap_pending *first;
    _Atomic uint64_t newest_image, destructions;
};

/* Before the work takes in any more images. For its own thread, and needs no lock. */
static inline void cap_pending_renew(struct cap_pending *pending)
{
    atomic_store_explicit(&pending->newest_image,
                          atomic_load_explicit(&pending->all->newest_image, memory_order_relaxed),
                          memory_order_release);
}

/* The first work that may use the image, or NULL. */
static inline struct cap_pending *cap_pending_user(const struct cap_pendings *all,
                                                   struct cap_destruction destruction)
{
    struct cap_pending *pending = all->first;
    while (pending &&
           (pending->newest_image < destruction.image || pending->since >= destruction.sequence))
        pending = pending->next;
    return pending;
}
