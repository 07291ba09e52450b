/* A SPIR-V module while it is reflected. */
#pragma once
#include "tools/reflect/reflect_parts.h"

struct module {
    spvc_compiler compiler;
    enum cap_stage stage;
    struct reflection *reflection;
    bool past_first_entry;
    uint8_t precisions;  /* enum precision: that type_bytes() has met */
    const char *problem; /* sticks, and voids the reflection */
};

#define UNREADABLE "SPIRV-Cross cannot read it"

/* False after noting the problem. */
static inline bool check(struct module *module, spvc_result result)
{
    if (result != SPVC_SUCCESS)
        module->problem = UNREADABLE;
    return result == SPVC_SUCCESS;
}

static inline bool decorated(const struct module *module, SpvId id, SpvDecoration decoration)
{
    return spvc_compiler_has_decoration(module->compiler, id, decoration);
}

/* Adds its inputs, outputs and execution modes to the reflection. */
void reflect_entry_point(struct module *module, const spvc_entry_point *entry);
