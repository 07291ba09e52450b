/* Finds everything through eglGetProcAddress, and never loads libGLESv2. */
#include "tests/gles/loading/frames.h"

#include <dlfcn.h>
#include <stdio.h>

int main(void)
{
    void *egl = dlopen("libEGL.so.1", RTLD_NOW);
    require(egl);
    lookup_function *first = (lookup_function *)symbol_of(egl, "eglGetProcAddress");
    lookup_function *lookup = (lookup_function *)first("eglGetProcAddress");
    for (const char *const *name = STRINGS("eglNoSuchFunction", "glXSwapBuffers", "dlsym", "");
         *name; name++)
        printf("%s is %s\n", *name, lookup(*name) ? "found" : "missing");
    draw_frames_with_egl(lookup, EGL_OPENGL_ES_API);
    return 0;
}
