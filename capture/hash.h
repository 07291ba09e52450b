/* xxHash, inlined so that the interposers need no library but libc. */
#pragma once
#include "capture/mix.h"

#define XXH_INLINE_ALL
#include <xxhash.h>
