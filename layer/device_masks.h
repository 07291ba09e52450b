/* A VkDeviceGroupSubmitInfo has a mask for each command buffer of its batch, so ours can join that
 * batch only with a copy of the structure, and of those before it in the chain. */
#pragma once
#include <stddef.h>
#include <vulkan/vulkan_core.h>

/* The room for a copy with `buffers` masks, a multiple of 8. It is 0 if the chain has no such
 * structure, has one of unknown size before it, or does not run every buffer on the first GPU. */
size_t layer_masked_chain_size(const void *chain, size_t buffers);

/* Returns the size that it filled. The rest of the chain is shared with the original. */
size_t layer_copy_masked_chain(const void *chain, uint32_t buffers, char *copy);
