/* Hashes of single numbers, for code that has no need of all of xxHash. */
#pragma once
#include <stdint.h>

/* Folds one number into a hash. Pass keys depend on it, so it must never change. */
static inline uint64_t cap_hash_mix(uint64_t hash, uint64_t value)
{
    hash = (hash ^ value) * UINT64_C(0x9e3779b97f4a7c15);
    return hash ^ (hash >> 29);
}

/* Both halves of the full product: well enough mixed for sums of hashes to stay distinct. */
static inline uint64_t cap_hash_fold(uint64_t a, uint64_t b)
{
#ifdef __SIZEOF_INT128__
    return a * b ^ (uint64_t)((__uint128_t)a * b >> 64); /* GCC spills a product that is kept */
#else
    return cap_hash_mix(cap_hash_mix(cap_hash_mix(0, a), b), 0);
#endif
}
