#include "gles-shim/number_set.h"

#include "capture/mix.h"

#include <stdlib.h>

enum { FIRST_SIZE = 64 };

/* Open addressing. A slot from before the last clear is free. */
struct shim_number_slot {
    uint64_t number, clears_and_one;
};

static bool is_taken(const struct shim_number_set *set, const struct shim_number_slot *slot)
{
    return slot->clears_and_one == set->clears + 1;
}

/* The number's slot, or the free one that it would take. */
static struct shim_number_slot *find(const struct shim_number_set *set, uint64_t number)
{
    for (uint64_t place = cap_hash_mix(0, number);; place++) {
        struct shim_number_slot *slot = &set->slots[place & (set->size - 1)];
        if (!is_taken(set, slot) || slot->number == number)
            return slot;
    }
}

static bool grow(struct shim_number_set *set)
{
    struct shim_number_set larger = *set;
    larger.size = set->size ? 2 * set->size : FIRST_SIZE;
    larger.slots = larger.size ? calloc(larger.size, sizeof(*larger.slots)) : NULL;
    if (!larger.slots)
        return false;
    for (uint32_t i = 0; i < set->size; i++)
        if (is_taken(set, &set->slots[i]))
            *find(&larger, set->slots[i].number) = set->slots[i];
    free(set->slots);
    *set = larger;
    return true;
}

bool shim_number_set_add(struct shim_number_set *set, uint64_t number)
{
    if (set->count >= set->size / 2 && !grow(set))
        return false;
    struct shim_number_slot *slot = find(set, number);
    set->count += !is_taken(set, slot);
    *slot = (struct shim_number_slot){number, set->clears + 1};
    return true;
}

bool shim_number_set_has(const struct shim_number_set *set, uint64_t number)
{
    return set->count && is_taken(set, find(set, number));
}
