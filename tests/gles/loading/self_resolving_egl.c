/* As in drivers built without -Bsymbolic, this eglGetProcAddress answers with public symbols, and
 * so with a preloaded shim's own. A shim that forwards to the answer calls itself for ever. */
#include <dlfcn.h>

typedef void *lookup_function(const char *name);
__attribute__((visibility("default"))) lookup_function eglGetProcAddress;

void *eglGetProcAddress(const char *name)
{
    void *symbol = dlsym(RTLD_DEFAULT, name);
    if (symbol)
        return symbol;
    return (__extension__(lookup_function *) dlsym(RTLD_NEXT, "eglGetProcAddress"))(name);
}
