#include "tests/gles/loading/lookups.h"

#include <dlfcn.h>
#include <stdio.h>
#include <unistd.h>

static long (*next_gethostid)(void);

/* This may run before the shim's own constructors. */
__attribute__((constructor)) static void find_next(void)
{
    next_gethostid = __extension__(long (*)(void)) dlsym(RTLD_NEXT, "gethostid");
}

EXPORTED long gethostid(void)
{
    Dl_info next;
    if (!dladdr(__extension__(void *) next_gethostid, &next))
        return -1;
    printf("the preload's next is in %s\n", next.dli_fname);
    return 0;
}
