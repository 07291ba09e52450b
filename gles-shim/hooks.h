/* The table of hooks. Thread-safe. */
#pragma once
#include "gles-shim/platform.h"

#include <stdatomic.h>

struct shim_hook {
    const char *name;
    shim_function function;       /* never the exported symbol, which an app can define too */
    _Atomic(shim_function) *next; /* NULL until it is handed out or called */
};

/* NULL for a name that we do not hook. */
const struct shim_hook *shim_hook_named(const char *name);
