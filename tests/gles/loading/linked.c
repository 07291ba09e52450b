/* Linked to libEGL and libGLESv2. */
#include "tests/gles/loading/frames.h"

#include <string.h>

static function lookup(const char *name)
{
    EACH_EGL_FUNCTION(RETURN_IF_NAMED)
    EACH_GL_FUNCTION(RETURN_IF_NAMED)
    return NULL;
}

int main(void)
{
    draw_frames_with_egl(lookup, EGL_OPENGL_ES_API);
    return 0;
}
