#include "tests/gles/loading/lookups.h"

#include <dlfcn.h>
#include <stdio.h>

void plugin_print_lookups(void)
{
    printf("the plugin's dependency says %d\n", dependency_answer());
    printf("RTLD_DEFAULT finds it: %d\n", dlsym(RTLD_DEFAULT, "dependency_answer") != NULL);
    printf("RTLD_NEXT finds it: %d\n", dlsym(RTLD_NEXT, "dependency_answer") != NULL);
}
