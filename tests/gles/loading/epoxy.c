/* Through libepoxy, with an ES context or, given an argument, a desktop one. It chooses between
 * GLX and EGL by looking for their symbols, which a shim's exports can mislead. */
#include <epoxy/egl.h>

#include "tests/gles/loading/frames.h"

#include <dlfcn.h>
#include <stdio.h>
#include <string.h>

static function lookup(const char *name)
{
    EACH_EGL_FUNCTION(RETURN_IF_NAMED)
    EACH_GL_FUNCTION(RETURN_IF_NAMED)
    return NULL;
}

int main(int argc, char **argv)
{
    (void)argv;
    draw_frames_with_egl(lookup, argc > 1 ? EGL_OPENGL_API : EGL_OPENGL_ES_API);
    printf("GLX is %s\n", dlopen("libGLX.so.0", RTLD_LAZY | RTLD_NOLOAD) ? "loaded" : "not loaded");
    return 0;
}
