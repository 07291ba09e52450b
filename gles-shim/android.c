/* The shim as an Android GLES layer: libEGL tells it the function below each of its hooks. */
#include "gles-shim/egl.h"
#include "gles-shim/hooks.h"

#include <link.h>
#include <stddef.h>
#include <string.h>

/* The NDK declares none of these. */
typedef shim_function next_layer_lookup(void *layer_id, const char *name);
__attribute__((visibility("default"))) void *AndroidGLESLayer_Initialize(void *layer_id,
                                                                         next_layer_lookup *lookup);
__attribute__((visibility("default"))) shim_function
AndroidGLESLayer_GetProcAddress(const char *name, shim_function next);

/* Set before any hook is handed out. */
static void *our_id;
static next_layer_lookup *look_below;

void *AndroidGLESLayer_Initialize(void *layer_id, next_layer_lookup *lookup)
{
    our_id = layer_id;
    look_below = lookup;
    return NULL;
}

/* For an extension, libEGL calls this with a lock held that look_below() takes too. */
shim_function AndroidGLESLayer_GetProcAddress(const char *name, shim_function next)
{
    const struct shim_hook *hook = next ? shim_hook_named(name) : NULL;
    if (!hook)
        return next;
    *hook->next = next;
    return hook->function;
}

shim_function shim_driver_function(const char *name)
{
    /* For a name that libEGL does not know, the answer leads to the top of the chain, and so back
     * to our hook. But on the way, the hook is given its next function. */
    shim_function found = look_below(our_id, name);
    const struct shim_hook *hook = shim_hook_named(name);
    return hook && *hook->next ? *hook->next : found;
}

shim_function shim_next_function(const char *name, const void *caller)
{
    (void)caller;
    return shim_driver_function(name);
}

/* Android counts eglInitialize calls, since the app and its UI toolkit share one display, and only
 * the last eglTerminate acts. */
bool shim_display_survives(void *display)
{
    if (((PFNEGLQUERYSTRINGPROC)shim_driver_function("eglQueryString"))(display, EGL_VERSION))
        return true;
    ((PFNEGLGETERRORPROC)shim_driver_function("eglGetError"))(); /* ours, not the app's */
    return false;
}

static _Atomic bool has_opencl;

static int note_opencl(struct dl_phdr_info *object, size_t size, void *argument)
{
    static unsigned long long loads_seen; /* the linker calls us under a lock */
    bool *has_begun = argument;
    /* Android 10 does not count loads. */
    if (!*has_begun && size > offsetof(struct dl_phdr_info, dlpi_adds)) {
        if (object->dlpi_adds == loads_seen)
            return 1;
        loads_seen = object->dlpi_adds;
    }
    *has_begun = true;
    if (object->dlpi_name && strstr(object->dlpi_name, "/libOpenCL"))
        has_opencl = true;
    return has_opencl;
}

/* OpenCL is not in the NDK, so apps open it and look its functions up where we cannot see. */
bool shim_has_interop(void)
{
    bool has_begun = false;
    if (!has_opencl)
        dl_iterate_phdr(note_opencl, &has_begun);
    return has_opencl;
}
