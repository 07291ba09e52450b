/* Query names that we took from the driver, and hide from the app. Zero is empty. */
#pragma once
#include "gles-shim/driver.h"

struct shim_query_names {
    const GLuint *items;
    uint32_t count;
    GLuint lowest, highest;
};

static inline struct shim_query_names shim_query_names_of(const GLuint *items, uint32_t count)
{
    struct shim_query_names names = {items, count, UINT32_MAX, 0};
    for (uint32_t i = 0; i < count; i++) {
        names.lowest = items[i] < names.lowest ? items[i] : names.lowest;
        names.highest = items[i] > names.highest ? items[i] : names.highest;
    }
    return names;
}

static inline bool shim_query_names_hold(const struct shim_query_names *names, GLuint name)
{
    if (name < names->lowest || name > names->highest)
        return false;
    if (names->highest - names->lowest + 1 == names->count)
        return true;
    for (uint32_t i = 0; i < names->count; i++)
        if (names->items[i] == name)
            return true;
    return false;
}
