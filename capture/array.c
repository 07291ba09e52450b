#include "capture/array.h"

#include <stdlib.h>
#include <string.h>

bool cap_array_grow(void *items_address, uint32_t *capacity, uint64_t needed, size_t item_size)
{
    uint64_t wanted = CAP_MAX(needed, CAP_MAX(2 * (uint64_t)*capacity, 4));
    if (wanted > INT32_MAX / item_size)
        return false;

    void *items;
    memcpy(&items, items_address, sizeof(items));
    items = realloc(items, (size_t)wanted * item_size);
    if (!items)
        return false;
    memcpy(items_address, &items, sizeof(items));
    *capacity = (uint32_t)wanted;
    return true;
}

bool cap_array_copy(void *items, uint32_t *count, const void *source, size_t n, size_t item_size)
{
    memcpy((char *)items + *count * item_size, source, n * item_size);
    *count += (uint32_t)n;
    return true;
}
