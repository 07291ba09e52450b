/* Reflections held by value, so that a test has nothing to free. */
#pragma once
#include "tests/support/test.h"
#include "tools/reflect/reflect.h"

/* The sizes that expectations are made of. */
enum { FULL = 4, HALF = 2, POSITION = 4 * FULL };

struct reflected {
    struct reflection facts; /* without its resources and variables */
    struct resource resources[16];
    size_t resource_count;
};

/* Fails the test if the code is not understood. */
struct reflected reflected(enum cap_origin origin, enum cap_stage stage, const void *code,
                           size_t size);

/* The reason; fails the test if the code is understood. */
const char *refused(enum cap_origin origin, enum cap_stage stage, const void *code, size_t size);
