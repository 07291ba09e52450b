/* A set of small numbers. Zero is empty. */
#pragma once
#include "capture/array.h"

typedef CAP_ARRAY(uint64_t) layer_bit_set;

static inline bool layer_bits_have(const layer_bit_set *set, uint32_t number)
{
    return number / 64 < set->count && (set->items[number / 64] >> number % 64 & 1);
}

/* False if memory ran out. */
static inline bool layer_bits_add(layer_bit_set *set, uint32_t number)
{
    while (number / 64 >= set->count)
        if (!CAP_EXTEND(set, &(uint64_t){0}, 1))
            return false;
    set->items[number / 64] |= UINT64_C(1) << number % 64;
    return true;
}

/* Returns whether it was there. */
static inline bool layer_bits_take(layer_bit_set *set, uint32_t number)
{
    if (!layer_bits_have(set, number))
        return false;
    set->items[number / 64] &= ~(UINT64_C(1) << number % 64);
    return true;
}
