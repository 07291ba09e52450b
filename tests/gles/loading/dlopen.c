/* Opens the libraries itself. The argument says how it searches them: `handle`, `global` (with
 * RTLD_DEFAULT) or `reopened` (by handle, after a first look and dlclose). */
#include "tests/gles/loading/frames.h"

#include <dlfcn.h>
#include <string.h>

static void *egl, *gles;
static bool is_global;

static function lookup(const char *name)
{
    return symbol_of(is_global ? RTLD_DEFAULT : name[0] == 'e' ? egl : gles, name);
}

static void open_libraries(void)
{
    int flags = RTLD_LAZY | (is_global ? RTLD_GLOBAL : RTLD_LOCAL);
    egl = dlopen("libEGL.so.1", flags);
    gles = dlopen("libGLESv2.so.2", flags);
    require(egl && gles);
}

int main(int argc, char **argv)
{
    require(argc == 2);
    is_global = strcmp(argv[1], "global") == 0;
    open_libraries();
    if (strcmp(argv[1], "reopened") == 0) {
        require(lookup("eglMakeCurrent") && lookup("glDrawArrays"));
        require(dlclose(gles) == 0 && dlclose(egl) == 0);
        /* Something else takes the addresses that they had. */
        require(dlopen("libOpenGL.so.0", RTLD_NOW));
        open_libraries();
    }
    require(!dlsym(gles, "eglSwapBuffers") && !dlsym(egl, "glDrawArrays"));
    draw_frames_with_egl(lookup, EGL_OPENGL_ES_API);
    return 0;
}
