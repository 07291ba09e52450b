/* The bandwidth model: bytes that a tile-based GPU moves, before compression. Pure functions. */
#pragma once
#include "capture/pass.h"

/* No field grows past this, so that totals and their differences fit an int64_t. */
#define CAP_MOST_BYTES (UINT64_C(1) << 60)

struct cap_traffic {
    uint64_t load_bytes, store_bytes, resolve_bytes;
    uint64_t msaa_writeback_bytes; /* a part of store_bytes */
    const char *unknown;           /* why the bytes are unknown, and must not be shown; or NULL */
};

struct cap_traffic cap_attachment_traffic(const struct cap_attachment *attachment);
struct cap_traffic cap_target_traffic(const struct cap_target *target);

/* Adds `part`; the sum is unknown if either is. */
void cap_traffic_add(struct cap_traffic *sum, const struct cap_traffic *part);

static inline uint64_t cap_traffic_total(const struct cap_traffic *traffic)
{
    return traffic->load_bytes + traffic->store_bytes + traffic->resolve_bytes;
}
