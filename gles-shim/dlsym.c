/* Our dlsym and dlerror. Sanitizers call them before they are ready, and the first must end in a
 * true tail call, or the real one would take us for the caller. So the build always optimises this
 * file, and never instruments it. */
#include "gles-shim/loader.h"
#include "gles-shim/symbols.h"

#include <dlfcn.h>
#include <stdatomic.h>
#include <stddef.h>
#include <string.h>

#if __has_attribute(musttail)
#define TAIL_CALL __attribute__((musttail))
#else
#define TAIL_CALL
#endif

shim_dlsym *shim_real_dlsym(void)
{
    /* Where dlsym moved into libc, and then each architecture's first version. */
    static const char *const versions[] = {"GLIBC_2.34", "GLIBC_2.2.5", "GLIBC_2.17",
                                           "GLIBC_2.4",  "GLIBC_2.0",   "GLIBC_2.27"};
    static _Atomic(shim_dlsym *) known;
    shim_dlsym *real = atomic_load_explicit(&known, memory_order_relaxed);
    for (size_t i = 0; !real && i < sizeof(versions) / sizeof(versions[0]); i++) {
        real = __extension__(shim_dlsym *) dlvsym(RTLD_NEXT, "dlsym", versions[i]);
        atomic_store_explicit(&known, real, memory_order_relaxed);
    }
    return real;
}

/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name) */
__attribute__((visibility("default"))) void *dlsym(void *handle, const char *name)
{
    shim_note_wanted(name, __builtin_return_address(0));
    /* The capital keeps out glob, which sanitizers look up. */
    const char *stem = name + (name[0] == 'e');
    if (stem[0] == 'g' && stem[1] == 'l' && stem[2] >= 'A' && stem[2] <= 'Z') {
        struct shim_answer answer = shim_answer_dlsym(handle, name, __builtin_return_address(0));
        if (answer.given)
            return answer.symbol;
    }
    shim_dlsym *real = shim_real_dlsym();
    if (!real)
        return NULL;
    TAIL_CALL return real(handle, name);
}

__attribute__((visibility("default"))) char *dlerror(void)
{
    static _Atomic(void *) known;
    void *real = atomic_load_explicit(&known, memory_order_relaxed);
    if (!real) {
        /* Asking dlsym for it would clear the error that the caller is after. */
        real = __extension__(void *) shim_next_definition("dlerror");
        if (!real)
            real = dlsym(RTLD_NEXT, "dlerror");
        atomic_store_explicit(&known, real, memory_order_relaxed);
    }
    char *error = real ? (__extension__(char *(*)(void)) real)() : NULL;
    char *kept = error ? strstr(error, SHIM_KEPT_ERROR) : NULL;
    return kept ? kept + strlen(SHIM_KEPT_ERROR) : error;
}
