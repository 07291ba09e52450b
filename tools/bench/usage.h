/* How a shader uses its resources, where their declarations do not say. Translation layers such as
 * Zink and DXVK declare a uniform buffer as one array of a single type, and cast what they load. */
#pragma once
#include "tools/pipeline/module.h"

struct usage_map;

struct usage_map *usage_map_of(const struct spirv_module *module);
void usage_map_free(struct usage_map *map);

/* Whether the 32-bit scalar at `offset` in a buffer or the push constants is an integer. */
bool usage_is_integer(const struct usage_map *map, SpvId variable, uint32_t offset,
                      bool declared_integer);

/* Whether an image or sampler takes part in a depth comparison. */
bool usage_compares(const struct usage_map *map, const struct module_variable *variable);
