#include "capture/shader_order.h"

#include <stdlib.h>

static int compare_shaders(const void *left, const void *right)
{
    const struct cap_shader *a = left, *b = right;
    if (a->stage != b->stage)
        return a->stage < b->stage ? -1 : 1;
    return (a->hash > b->hash) - (a->hash < b->hash);
}

uint32_t cap_order_shaders(struct cap_shader *shaders, uint32_t count)
{
    qsort(shaders, count, sizeof(*shaders), compare_shaders);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count; i++)
        if (kept == 0 || compare_shaders(&shaders[kept - 1], &shaders[i]) != 0)
            shaders[kept++] = shaders[i];
    return kept;
}
