/* Hooks that take the place of the layer's usual ones when counters are wanted, and call those. So
 * without counters, their work costs nothing. */
#pragma once
#include <stddef.h>
#include <vulkan/vulkan_core.h>

/* For the command at `offset` in struct layer_dispatch; NULL if the usual hook, or none, serves. */
PFN_vkVoidFunction layer_counting_hook(size_t offset);
