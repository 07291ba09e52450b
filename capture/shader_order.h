/* One order for a program's shaders, so that equal programs have equal lists. */
#pragma once
#include "capture/shader.h"

/* Sorts by stage and hash, and drops repeats. Returns how many are left. */
uint32_t cap_order_shaders(struct cap_shader *shaders, uint32_t count);
