/* Makes the hooks, their exports and their table from the lists of entry points. */
#include "gles-shim/hooks.h"

#include "capture/platform.h"
#include "gles-shim/draws.h"
#include "gles-shim/egl.h"
#include "gles-shim/glx.h"
#include "gles-shim/loader.h"
#include "gles-shim/program_binaries.h"
#include "gles-shim/shaders.h"
#include "gles-shim/transfers.h"
#include "gles-shim/trial/trial.h"

#include <string.h>

static uintptr_t do_nothing(void)
{
    return 0;
}

__attribute__((cold, noinline)) static shim_function load(_Atomic(shim_function) *next,
                                                          const char *name, const void *caller)
{
    static _Atomic bool warned;
    shim_function found = shim_next_function(name, caller);
    if (found) {
        *next = found;
        return found;
    }
    if (!atomic_exchange(&warned, true))
        cap_warn("the app calls %s, but no library has it", name);
    return (shim_function)do_nothing;
}

/* NOLINTBEGIN(bugprone-macro-parentheses, readability-redundant-declaration,
 * readability-inconsistent-declaration-parameter-name) */
#define ENTRY_POINT(type, name, parameters, ...)                                        \
    static _Atomic(shim_function) next_##name;                                          \
    static type hook_##name parameters                                                  \
    {                                                                                   \
        shim_function known = atomic_load_explicit(&next_##name, memory_order_acquire); \
        type(*next) parameters = (type(*) parameters)(                                  \
            known ? known : load(&next_##name, #name, __builtin_return_address(0)));    \
        struct shim_context *context __attribute__((unused)) = shim_current;            \
        __VA_ARGS__                                                                     \
    }                                                                                   \
    __attribute__((visibility("default"), alias("hook_" #name))) type name parameters;
#include "gles-shim/entry_points.h"
#undef ENTRY_POINT

static const struct shim_hook hooks[] = {
#define ENTRY_POINT(type, name, ...) {#name, (shim_function)hook_##name, &next_##name},
#include "gles-shim/entry_points.h"
};
/* NOLINTEND(bugprone-macro-parentheses, readability-redundant-declaration,
 * readability-inconsistent-declaration-parameter-name) */

const struct shim_hook *shim_hook_named(const char *name)
{
    for (size_t i = 0; i < CAP_COUNT(hooks); i++)
        if (strcmp(hooks[i].name, name) == 0)
            return &hooks[i];
    return NULL;
}
