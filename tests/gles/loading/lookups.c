#include "tests/gles/loading/lookups.h"

#include <dlfcn.h>
#include <errno.h>
#include <stdio.h>
#include <unistd.h>

static void print_error(const char *after)
{
    const char *error = dlerror();
    printf("dlerror after %s: %s\n", after, error ? error : "none");
}

static void print_lookup(void *handle, const char *name)
{
    errno = 0;
    void *symbol = dlsym(handle, name);
    printf("errno %d, ", errno);
    Dl_info object;
    printf("%s is in %s\n", name, symbol && dladdr(symbol, &object) ? object.dli_fname : "nothing");
    print_error(name);
    print_error("dlerror");
}

int main(int argc, char **argv)
{
    print_error("the start");
    void *plugin = argc == 2 ? dlopen(argv[1], RTLD_NOW | RTLD_LOCAL) : NULL;
    if (!plugin || gethostid() != 0)
        return 1;
    (__extension__(void (*)(void)) dlsym(plugin, "plugin_print_lookups"))();

    void *const handles[] = {RTLD_DEFAULT, RTLD_NEXT, plugin};
    for (int i = 0; i < 3; i++) {
        print_lookup(handles[i], "gethostid");
        print_lookup(handles[i], "dependency_answer");
        print_lookup(handles[i], "no_such_symbol");
    }
    /* Names that the shim hooks, in a library that lacks them. */
    print_lookup(plugin, "eglSwapBuffers");
    print_lookup(plugin, "glDrawArrays");
    print_lookup(plugin, "glXGetProcAddressARB");

    /* And in one that has them, after a failure that nobody asked about. */
    void *gles = dlopen("libGLESv2.so.2", RTLD_NOW);
    if (!gles || dlsym(gles, "no_such_symbol") || !dlsym(gles, "glDrawArrays"))
        return 1;
    print_error("finding glDrawArrays");
    return 0;
}
