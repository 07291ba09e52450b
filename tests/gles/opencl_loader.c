/* Does what OpenCL's loaders do with each driver when the app first uses OpenCL. */
#include <dlfcn.h>
#include <stdlib.h>

__attribute__((constructor)) static void start(void)
{
    if (dlsym(RTLD_DEFAULT, "clGetExtensionFunctionAddress"))
        abort();
}
