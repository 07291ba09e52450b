/* Reads the symbol tables of loaded objects, which unlike dlsym leaves dlerror alone. Thread-safe,
 * and callable before a sanitizer is ready. */
#pragma once
#include "gles-shim/platform.h"

/* The first definition in an object that was loaded after us, or NULL. */
shim_function shim_next_definition(const char *name);

/* Tells shim_has_interop() of a name that `caller` looks up. */
void shim_note_wanted(const char *name, const void *caller);
