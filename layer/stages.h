/* Shader stages, from Vulkan's terms and from SPIR-V's. */
#pragma once
#include "capture/shader.h"

#include <vulkan/vulkan_core.h>

enum cap_stage layer_stage_of(VkShaderStageFlags stage);

/* A bit for the stage of each entry point; CAP_STAGE_OTHER's if there is none. Any words are safe.
 */
uint32_t layer_entry_point_stages(const uint32_t *words, size_t count);
