/* Finds a Vulkan driver that gives statistics on the pipelines it compiles. */
#pragma once
#include "tools/gpu/vulkan.h"

/* `target` is part of a device's name, or an AMD GPU family for Mesa's RADV, which compiles with no
 * hardware. NULL takes a real device if one serves, and otherwise RADV. `*text` names the device
 * and its driver, or on failure says why; it is for g_free().
 *
 * For a child process: it changes the environment, and is never closed. */
struct gpu_device *gpu_compiler_open(const char *target, char **text);

/* The target that gave this text. For g_free(). */
char *gpu_compiler_target_in(const char *text);
