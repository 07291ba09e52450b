/* Roles that only the neighbouring passes reveal. */
#pragma once
#include "tools/analysis/pass.h"

/* Zero is empty. */
struct role_watch {
    const struct pass *last_render, *last_colored;
    /* Depth buffers, from the passes that draw only depth. */
    struct {
        uint64_t image;
        struct pass *writer;
    } recent[8];
    uint32_t next;
};

void role_watch_execution(struct role_watch *watch, struct pass *pass,
                          struct cap_definition *target);

/* Sets the role of each reduced pass. */
void assign_roles(GPtrArray *passes);
