/* Makes the hooks, their exports and their table from the lists of entry points. */
#include "gles-shim/hooks.h"

#include "capture/platform.h"
#include "gles-shim/draws.h"
#include "gles-shim/egl.h"
#include "gles-shim/framebuffer_reads.h"
#include "gles-shim/glx.h"
#include "gles-shim/loader.h"
#include "gles-shim/program_binaries.h"
#include "gles-shim/shaders.h"
#include "gles-shim/transfers.h"
#include "gles-shim/trial/trial.h"

#include <stdlib.h>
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

static struct shim_hook hooks[] = {
#define ENTRY_POINT(type, name, ...) {#name, (shim_function)hook_##name, &next_##name},
#include "gles-shim/entry_points.h"
};
/* NOLINTEND(bugprone-macro-parentheses, readability-redundant-declaration,
 * readability-inconsistent-declaration-parameter-name) */

static int compare_names(const void *a, const void *b)
{
    return strcmp(((const struct shim_hook *)a)->name, ((const struct shim_hook *)b)->name);
}

static void sort_hooks(void)
{
    qsort(hooks, CAP_COUNT(hooks), sizeof(*hooks), compare_names);
}

/* Apps look thousands of names up as they start. */
const struct shim_hook *shim_hook_named(const char *name)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, sort_hooks);
    return bsearch(&(struct shim_hook){.name = name}, hooks, CAP_COUNT(hooks), sizeof(*hooks),
                   compare_names);
}
