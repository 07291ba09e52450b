/* Finding the driver's functions on Linux, and handing out hooks in their place. Thread-safe. */
#pragma once
#include "gles-shim/platform.h"

#include <stdbool.h>

/* glibc's. It takes RTLD_NEXT and RTLD_DEFAULT to be relative to the code that it returns to. */
typedef void *shim_dlsym(void *handle, const char *name);
shim_dlsym *shim_real_dlsym(void);

/* Our lookups clear an error that the app has not read. We put it back by failing to find a symbol
 * whose name is this and the error's text, so that glibc still decides how long it lasts. */
#define SHIM_KEPT_ERROR "(kept by tilemeter) "

struct shim_answer {
    bool given; /* if not, the real dlsym has the right one */
    void *symbol;
};

/* What dlsym should return to `caller`, with dlerror set to match. */
struct shim_answer shim_answer_dlsym(void *handle, const char *name, const void *caller);

/* What eglGetProcAddress or glXGetProcAddress should return, given the driver's answer. */
shim_function shim_answer_proc_address(const char *name, shim_function from_driver);

/* Loads the library if need be, and for good. NULL if either is missing. */
shim_function shim_library_function(const char *library, const char *name);
