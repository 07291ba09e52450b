/* Lists of extension names. */
#pragma once
#include <stdbool.h>
#include <stdint.h>

struct layer_names {
    const char *const *names;
    uint32_t count;
};

bool layer_names_have(struct layer_names list, const char *name);

/* A copy with room for `extra` more, for free(); or NULL. */
const char **layer_names_copy(struct layer_names list, uint32_t extra);

/* Whether this build sees all the passes that the extension can make. */
bool layer_knows_extension(const char *name);
