#include "layer/extensions.h"

#include "capture/array.h"

#include <stdlib.h>
#include <string.h>

bool layer_names_have(struct layer_names list, const char *name)
{
    for (uint32_t i = 0; i < list.count; i++)
        if (strcmp(list.names[i], name) == 0)
            return true;
    return false;
}

const char **layer_names_copy(struct layer_names list, uint32_t extra)
{
    const char **copy = malloc(((size_t)list.count + extra) * sizeof(*copy));
    for (uint32_t i = 0; copy && i < list.count; i++)
        copy[i] = list.names[i];
    return copy;
}

bool layer_knows_extension(const char *name)
{
    static const char *const known[] = {
#include "known_extensions.inc"
    };
    return layer_names_have((struct layer_names){known, CAP_COUNT(known)}, name);
}
