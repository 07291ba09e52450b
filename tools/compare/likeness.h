/* How much two passes of different captures resemble each other. */
#pragma once
#include "tools/analysis/pass.h"

/* Hashes of what a pass is. A zero name, label or shader hash means that it has none. */
struct likeness {
    uint64_t id, key;
    uint64_t label, name; /* the app's text, and its letters alone */
    uint64_t formats;     /* without sizes, samples and resolve targets */
    uint64_t shaders, main_shader;
    uint64_t draws, bytes;
    enum cap_kind kind;
    enum cap_role role; /* by the pass alone: neighbours can come and go */
};

struct likeness likeness_of(const struct pass *pass);

enum evidence {
    EVIDENCE_STRONG, /* the app's name or the shaders agree */
    EVIDENCE_WEAK,   /* only the attachments do */
};

/* Higher is more alike. 0 if there is less evidence than `needed` that they are one pass. */
uint32_t likeness_score(const struct likeness *a, const struct likeness *b, enum evidence needed);

/* All that survives a change of resolution. */
uint64_t likeness_without_size(const struct likeness *likeness);
