/* A set of numbers that is emptied often, at no cost. Zero is empty. Not thread-safe. */
#pragma once
#include <stdbool.h>
#include <stdint.h>

struct shim_number_set {
    struct shim_number_slot *slots; /* for free() */
    uint32_t size, count;
    uint64_t clears;
};

/* False if memory ran out. */
bool shim_number_set_add(struct shim_number_set *set, uint64_t number);
bool shim_number_set_has(const struct shim_number_set *set, uint64_t number);

static inline void shim_number_set_clear(struct shim_number_set *set)
{
    set->count = 0;
    set->clears++;
}
