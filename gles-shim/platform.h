/* How the shim reaches the driver. On Linux, loader.c provides it. Thread-safe. */
#pragma once

typedef void (*shim_function)(void);

/* The function below the shim, or NULL. It can be a stub for one that the driver lacks, and the
 * search can reset the EGL error. */
shim_function shim_driver_function(const char *name);

/* The same for a hook that was called, from `caller`, before anything gave it its next function. */
shim_function shim_next_function(const char *name, const void *caller);
