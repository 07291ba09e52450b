/* One thing to change in a stream. docs/findings.md describes each rule. */
#pragma once
#include "tools/analysis/pass.h"

enum { NO_ATTACHMENT = -1 };

struct finding {
    const char *rule;
    const struct pass *pass;
    int attachment;              /* an index in the pass's target, or NO_ATTACHMENT */
    const struct shader *shader; /* may be NULL */
    const struct pass *related;  /* the other pass that the evidence names; may be NULL */
    uint64_t saved_bytes;        /* in a typical frame; CAP_UNKNOWN for a rule without bytes */
    uint64_t cost_bytes;         /* of traffic that must stay as things are; else CAP_UNKNOWN */
    uint8_t needless_loads, dead_stores; /* aspects of the attachment that the fix drops */
    double weight;                       /* orders the findings of a counter rule */
    char *message, *fix;
};

void finding_free(void *object);

/* The name of each rule, and then NULL. */
const char *const *rule_names(void);
