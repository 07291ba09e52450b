/* Copies of pNext chains. The app's own may lie in read-only memory, so a structure can be changed
 * only in a copy of it and of all before it. */
#pragma once
#include <stddef.h>
#include <vulkan/vulkan_core.h>

/* 0 if our headers lack it. */
size_t layer_struct_size(VkStructureType type);

/* The room for a copy as far as `last`, a multiple of 8; or 0 if a size is unknown. */
size_t layer_chain_size(const void *chain, const void *last);

/* Fills that room, and returns the copy of `last`. The rest of the chain is shared. */
void *layer_copy_chain(const void *chain, const void *last, void *copy);
