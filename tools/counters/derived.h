/* Figures that follow from a pass's counters, such as overdraw and stall rates. */
#pragma once
#include "tools/counters/counter.h"

/* One quantity over another, or less another. Each is a counter by our name for it, or one of
 * "pixels", "modelled_read_bytes" and "modelled_write_bytes". */
struct derivation {
    const char *name, *unit, *first, *second, *description;
    bool subtracts;
    const char *unless; /* a quantity that gives a better figure; or NULL */
};

const struct derivation *derivation_named(const char *name);

/* Adds each that any pass has the quantities for, and that no counter gives already. */
void derive_counters(struct stream *stream);

/* One execution's reads (0) and writes (1); NAN where they are unknown. */
struct measured_bytes {
    bool any, is_unresolved;
    enum method method;
    double measured[2], modelled[2];
};

struct measured_bytes measured_bytes_of(const struct stream *stream, const struct pass *pass);
