/* Small captures that have every kind of record, from the libraries' own encoder. */
#pragma once
#include <stdint.h>

/* The variant decides the API, the passes and the counters. The shaders' code goes in `directory`.
 */
void capture_seed_write(const char *directory, const char *path, uint32_t variant);
