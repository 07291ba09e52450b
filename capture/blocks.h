/* Sizes in the blocks of a compressed format. Pure functions. */
#pragma once
#include <stdint.h>

static inline uint32_t cap_blocks_in(uint32_t texels, uint8_t block)
{
    return block > 1 ? texels / block + (texels % block != 0) : texels;
}

/* A copy's size is in its source's texels, and each of those blocks becomes one of the other end.
 */
static inline uint64_t cap_copied_texels(uint32_t texels, uint8_t from_block, uint8_t to_block)
{
    return from_block == to_block ? texels : (uint64_t)cap_blocks_in(texels, from_block) * to_block;
}
