#include "gles-shim/loader.h"

#include "capture/array.h"
#include "gles-shim/hooks.h"

#include <dlfcn.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The system's. A copy that an app bundles, such as ANGLE, has names without versions. */
static const char *const gl_libraries[] = {"libEGL.so.1",    "libGLESv2.so.2", "libGL.so.1",
                                           "libOpenGL.so.0", "libGLX.so.0",    "libGLESv1_CM.so.1"};

/* In the window system library that the app calls. */
static _Atomic(const void *) window_system;

static shim_function as_function(void *symbol)
{
    return __extension__(shim_function) symbol;
}

static void *as_symbol(shim_function function)
{
    return __extension__(void *) function;
}

static const struct link_map *object_at(const void *address)
{
    Dl_info info;
    void *object = NULL;
    return address && dladdr1(address, &info, &object, RTLD_DL_LINKMAP) ? object : NULL;
}

/* Whether the address is in the program, in an earlier preload, or in us. A function there may
 * lead back to our hook. */
static bool is_above(const void *address)
{
    const struct link_map *object = object_at(address);
    for (const struct link_map *each = object_at(&window_system); each; each = each->l_prev)
        if (each == object)
            return true;
    return false;
}

static char *take_error(void)
{
    const char *error = dlerror();
    char *name = NULL;
    return error && asprintf(&name, SHIM_KEPT_ERROR "%s", error) >= 0 ? name : NULL;
}

static void put_error_back(char *name)
{
    if (name)
        shim_real_dlsym()(RTLD_NEXT, name);
    free(name);
}

/* Looks in a library and those it depends on, if it is loaded or `flags` lets it be. */
static void *look_in(const char *library, int flags, const char *name)
{
    void *handle = dlopen(library, RTLD_LAZY | flags);
    void *symbol = handle ? shim_real_dlsym()(handle, name) : NULL;
    if (handle)
        dlclose(handle);
    return symbol;
}

/* A plugin's own dependencies are not in the global scope. */
static void *look_near(const void *address, const char *name)
{
    const struct link_map *object = object_at(address);
    return object && !is_above(address) ? look_in(object->l_name, RTLD_NOLOAD, name) : NULL;
}

/* Apps unload GL libraries and load them again, which would leave us with stale pointers. */
static shim_function keep_loaded(void *symbol)
{
    const struct link_map *object = object_at(symbol);
    void *handle = object ? dlopen(object->l_name, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE) : NULL;
    if (handle)
        dlclose(handle);
    /* The misses on our way here are no error of the app's. */
    dlerror();
    return as_function(symbol);
}

static void *find_exported(const char *name, const void *near)
{
    void *symbol = shim_real_dlsym()(RTLD_NEXT, name);
    if (!symbol)
        symbol = look_near(near, name);
    for (size_t i = 0; !symbol && i < CAP_COUNT(gl_libraries); i++)
        symbol = look_in(gl_libraries[i], RTLD_NOLOAD, name);
    return symbol;
}

static void *find_by_proc_address(const char *name, const void *near)
{
    static const char *const getters[] = {"eglGetProcAddress", "glXGetProcAddressARB"};
    for (size_t i = 0; i < CAP_COUNT(getters); i++) {
        shim_function getter = as_function(find_exported(getters[i], near));
        void *symbol = getter ? as_symbol(((shim_function(*)(const char *))getter)(name)) : NULL;
        if (symbol && !is_above(symbol))
            return symbol;
    }
    return NULL;
}

static shim_function find_loaded(const char *name, const void *near)
{
    void *symbol = find_exported(name, near);
    return keep_loaded(symbol ? symbol : find_by_proc_address(name, near));
}

static bool is_window_system_call(const char *name)
{
    return name[0] == 'e' || strncmp(name, "glX", 3) == 0;
}

shim_function shim_driver_function(const char *name)
{
    char *error = take_error();
    shim_function function = find_loaded(name, window_system);
    put_error_back(error);
    return function;
}

shim_function shim_library_function(const char *library, const char *name)
{
    char *error = take_error();
    shim_function function = keep_loaded(look_in(library, RTLD_NODELETE, name));
    put_error_back(error);
    return function;
}

shim_function shim_next_function(const char *name, const void *caller)
{
    char *error = take_error();
    shim_function next = find_loaded(name, caller);
    /* A weak reference binds to our export, and convinces the app that the library is there. */
    for (size_t i = 0; !next && i < CAP_COUNT(gl_libraries); i++)
        next = shim_library_function(gl_libraries[i], name);
    if (next && is_window_system_call(name))
        window_system = as_symbol(next);
    put_error_back(error);
    return next;
}

bool shim_display_survives(void *display)
{
    (void)display;
    return false;
}

static shim_function hand_out(const struct shim_hook *hook, void *next)
{
    shim_function unset = NULL;
    atomic_compare_exchange_strong(hook->next, &unset, keep_loaded(next));
    return hook->function;
}

shim_function shim_answer_proc_address(const char *name, shim_function from_driver)
{
    const struct shim_hook *hook = name && from_driver ? shim_hook_named(name) : NULL;
    if (!hook)
        return from_driver;
    if (*hook->next)
        return hook->function;
    /* Some drivers answer from the global scope, where our own export comes first. */
    void *next = as_symbol(from_driver);
    char *error = take_error();
    hand_out(hook, is_above(next) ? find_exported(name, window_system) : next);
    put_error_back(error);
    return hook->function;
}

static bool is_the_systems(const char *name, const void *symbol)
{
    for (size_t i = 0; i < CAP_COUNT(gl_libraries); i++)
        if (look_in(gl_libraries[i], RTLD_NOLOAD, name) == symbol)
            return true;
    return false;
}

static bool is_function(const void *symbol)
{
    Dl_info info;
    void *entry = NULL;
    return !dladdr1(symbol, &info, &entry, RTLD_DL_SYMENT) || !entry ||
           ELF64_ST_TYPE(((const ElfW(Sym) *)entry)->st_info) != STT_OBJECT;
}

/* Such a library is below us, and wants the real function: our hook would call it back. */
static bool wraps(const void *caller, const char *name)
{
    const void *own = look_near(caller, name);
    return own && object_at(own) == object_at(caller) && is_function(own);
}

static struct shim_answer answer_with(void *symbol)
{
    dlerror();
    return (struct shim_answer){true, symbol};
}

static struct shim_answer answer_from_library(const struct shim_hook *hook, void *symbol,
                                              const void *caller)
{
    if (!is_the_systems(hook->name, symbol) || wraps(caller, hook->name))
        return answer_with(symbol);
    /* Linked calls must still reach any preload below us. */
    void *below = shim_real_dlsym()(RTLD_NEXT, hook->name);
    return answer_with(as_symbol(hand_out(hook, below && is_function(below) ? below : symbol)));
}

/* The search has reached our export. Without us it would have gone on, and might have failed:
 * libepoxy and SDL probe like this for what is loaded. */
static struct shim_answer answer_past_us(const struct shim_hook *hook, const void *scope,
                                         const void *caller)
{
    void *symbol = shim_real_dlsym()(RTLD_NEXT, hook->name);
    if (symbol)
        return answer_with(is_function(symbol) ? as_symbol(hand_out(hook, symbol)) : symbol);
    symbol = look_near(scope, hook->name);
    if (symbol)
        return answer_from_library(hook, symbol, caller);
    return (struct shim_answer){true, shim_real_dlsym()(RTLD_NEXT, hook->name)};
}

struct shim_answer shim_answer_dlsym(void *handle, const char *name, const void *caller)
{
    const struct shim_hook *hook = shim_hook_named(name);
    if (!hook || !shim_real_dlsym())
        return (struct shim_answer){0};
    if (handle == RTLD_NEXT) {
        bool finds_only_us = is_above(caller) && !shim_real_dlsym()(RTLD_NEXT, name);
        return (struct shim_answer){finds_only_us, NULL};
    }
    void *symbol = shim_real_dlsym()(handle, name);
    if (symbol == as_symbol(hook->function))
        return answer_past_us(hook, handle == RTLD_DEFAULT ? caller : NULL, caller);
    if (!symbol || handle == RTLD_DEFAULT)
        return (struct shim_answer){0};
    return answer_from_library(hook, symbol, caller);
}
