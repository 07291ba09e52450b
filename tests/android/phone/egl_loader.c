/* libEGL, over the system's. The platform knows the core names, and offers each to the layer at
 * the start. Any other name is offered whenever somebody looks it up. */
#include "tests/android/phone/phone.h"

#include <EGL/egl.h>
#include <dlfcn.h>
#include <limits.h>
#include <pthread.h>
#include <string.h>

typedef phone_function lookup(void *layer_id, const char *name);
typedef void *layer_initialize(void *layer_id, lookup *below);
typedef phone_function layer_wrap(const char *name, phone_function next);

static struct entry {
    const char *name;
    phone_function below, top;
} entries[] = {
#define FUNCTION(function) {.name = #function},
#include "gl_functions.inc"
    {0},
};

static layer_wrap *wrap;
static unsigned initializations;

static struct entry *entry_named(const char *name)
{
    struct entry *entry = entries;
    while (entry->name && strcmp(entry->name, name) != 0)
        entry++;
    return entry;
}

static EGLBoolean initialize(EGLDisplay display, EGLint *major, EGLint *minor)
{
    initializations++;
    return eglInitialize(display, major, minor);
}

static EGLBoolean terminate(EGLDisplay display)
{
    return initializations == 0 || --initializations > 0 || eglTerminate(display);
}

/* The answer always enters the top of the chain, even when the layer is the one who asks. */
static phone_function get_proc_address(const char *name)
{
    static pthread_mutex_t lock = PTHREAD_ERRORCHECK_MUTEX_INITIALIZER_NP;
    if (entry_named(name)->name)
        return entry_named(name)->top;
    PHONE_REQUIRE(pthread_mutex_lock(&lock) == 0);
    phone_function function = eglGetProcAddress(name);
    if (function) {
        function = wrap(name, function);
        PHONE_REQUIRE(function);
    }
    pthread_mutex_unlock(&lock);
    return function;
}

static phone_function look_below(void *layer_id, const char *name)
{
    PHONE_REQUIRE(layer_id == entries);
    return entry_named(name)->name ? entry_named(name)->below : get_proc_address(name);
}

static void load_layer(void)
{
    for (struct entry *entry = entries; entry->name; entry++)
        entry->below = eglGetProcAddress(entry->name);
    entry_named("eglInitialize")->below = (phone_function)initialize;
    entry_named("eglTerminate")->below = (phone_function)terminate;
    entry_named("eglGetProcAddress")->below = (phone_function)get_proc_address;

    char path[PATH_MAX];
    snprintf(path, sizeof(path), "%s/%s", getenv(PHONE_APP_DATA), getenv(PHONE_GLES_LAYER));
    void *layer = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    PHONE_REQUIRE(layer);
    layer_initialize *start =
        __extension__(layer_initialize *) dlsym(layer, "AndroidGLESLayer_Initialize");
    wrap = __extension__(layer_wrap *) dlsym(layer, "AndroidGLESLayer_GetProcAddress");
    PHONE_REQUIRE(start && wrap);

    start(entries, look_below);
    for (struct entry *entry = entries; entry->name; entry++) {
        entry->top = wrap(entry->name, entry->below);
        PHONE_REQUIRE(entry->top);
    }
    /* The platform also offers the EGL extensions that it knows and the driver lacks. */
    PHONE_REQUIRE(!wrap("eglLockSurfaceKHR", NULL));
}

phone_function phone_gl_function(const char *name)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load_layer);
    return entry_named(name)->top;
}
