#include "capture/reserve.h"

#include <stdatomic.h>
#include <stdint.h>
#include <stdlib.h>

enum { ALIGNMENT = 64 };

/* Enough for a stream and dozens of devices. Its pages cost nothing until they are touched. */
static _Alignas(ALIGNMENT) char reserve[1 << 20];
static _Atomic size_t used;

void *cap_reserve_allocate(size_t size)
{
    void *memory = calloc(1, size);
    size_t start = used, rounded = (size + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    while (!memory && rounded <= sizeof(reserve) - start)
        if (atomic_compare_exchange_weak(&used, &start, start + rounded))
            return reserve + start;
    return memory;
}

void cap_reserve_free(void *memory)
{
    if ((uintptr_t)memory - (uintptr_t)reserve >= sizeof(reserve))
        free(memory);
}
