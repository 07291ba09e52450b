/* Memory for the few things without which calls could not even be forwarded. When the heap is
 * exhausted they come from a static reserve, which is used only once. Thread-safe. */
#pragma once
#include <stddef.h>

/* Zeroed. NULL if the reserve is spent too. */
void *cap_reserve_allocate(size_t size);

/* Also takes what malloc() gave, and NULL. */
void cap_reserve_free(void *memory);
