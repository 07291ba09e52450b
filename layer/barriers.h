/* Pipeline barriers: which ones hold up vertex work, and which images they leave undefined. */
#pragma once
#include <stdbool.h>
#include <vulkan/vulkan_core.h>

/* Whether a dependency between these stages makes vertex work wait for earlier fragment work. */
bool layer_holds_vertex_work(VkPipelineStageFlags2 from, VkPipelineStageFlags2 to);
