/* xxHash, inlined so that the interposers need no library but libc. */
#pragma once
#include <stdint.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

/* Folds one number into a hash. Pass keys depend on it, so it must never change. */
static inline uint64_t cap_hash_mix(uint64_t hash, uint64_t value)
{
    hash = (hash ^ value) * UINT64_C(0x9e3779b97f4a7c15);
    return hash ^ (hash >> 29);
}
