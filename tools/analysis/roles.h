/* Roles that only the neighbouring passes reveal. */
#pragma once
#include "tools/analysis/pass.h"

/* Follows depth buffers from the passes that draw only depth. Zero is empty. */
struct depth_watch {
    struct {
        uint64_t image;
        struct pass *writer;
    } recent[8];
    uint32_t next;
};

void depth_watch_execution(struct depth_watch *watch, struct pass *pass,
                           struct cap_definition *target);

/* Sets the role of each reduced pass. */
void assign_roles(GPtrArray *passes);
