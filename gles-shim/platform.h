/* How the shim reaches the driver. On Linux, loader.c and symbols.c provide it; on Android,
 * android.c. Thread-safe. */
#pragma once
#include <stdbool.h>

typedef void (*shim_function)(void);

/* The function below the shim, or NULL. It can be a stub for one that the driver lacks, and the
 * search can reset the EGL error. */
shim_function shim_driver_function(const char *name);

/* The same for a hook that was called, from `caller`, before anything gave it its next function. */
shim_function shim_next_function(const char *name, const void *caller);

/* Whether an EGL display keeps its contexts and surfaces after an eglTerminate that succeeded. */
bool shim_display_survives(void *display);

/* Whether the process links, or has looked up, a call that hands a GL image to OpenCL, CUDA or HIP.
 * Quick unless a library was loaded since the last time. */
bool shim_has_interop(void);
