/* Whether equal outputs prove anything: they do only of fixes that ran, poisoned, before them. */
#pragma once
#include "tools/trial/runs.h"

struct evidence {
    const struct capture *trial;     /* whose savings are reported */
    const struct run *plain, *again; /* without the fixes */
    const struct run *fixed;         /* with them, poisoned */
};

/* Each gives a clause for g_free(), or NULL. `*tested` is how many fixes were put to the test. */
char *why_unproven(const struct evidence *evidence, uint32_t *tested);
char *why_unhashed(const struct run *run);
