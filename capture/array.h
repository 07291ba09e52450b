/* Growable arrays. A zeroed array is empty. Not thread-safe. */
#pragma once
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define CAP_COUNT(fixed_array) (sizeof(fixed_array) / sizeof((fixed_array)[0]))
#define CAP_MIN(a, b) ((a) < (b) ? (a) : (b))
#define CAP_MAX(a, b) ((a) > (b) ? (a) : (b))

#define CAP_ARRAY(type)                                       \
    struct {                                                  \
        type *items; /* NOLINT(bugprone-macro-parentheses) */ \
        uint32_t count, capacity;                             \
    }

/* Makes room for `extra` more items. False, with the array unchanged, if memory ran out. */
#define CAP_RESERVE(array, extra)                                                            \
    ((size_t)((array)->capacity - (array)->count) >= (size_t)(extra) ||                      \
     cap_array_grow(&(array)->items, &(array)->capacity, (uint64_t)(array)->count + (extra), \
                    sizeof(*(array)->items)))

/* A new, uninitialised last item, or NULL if memory ran out. */
#define CAP_PUSH(array) (CAP_RESERVE(array, 1) ? &(array)->items[(array)->count++] : NULL)

/* Copies `n` items to the end. False if memory ran out. */
#define CAP_EXTEND(array, source, n)                                                               \
    ((n) == 0 || (CAP_RESERVE(array, n) && cap_array_copy((array)->items, &(array)->count, source, \
                                                          n, sizeof(*(array)->items))))

typedef CAP_ARRAY(char) cap_chars;

bool cap_array_grow(void *items_address, uint32_t *capacity, uint64_t needed, size_t item_size);
bool cap_array_copy(void *items, uint32_t *count, const void *source, size_t n, size_t item_size);
