/* Finds everything through the eglGetProcAddress of self_resolving_egl.c. */
#include "tests/gles/loading/frames.h"

int main(void)
{
    draw_frames_with_egl(eglGetProcAddress, EGL_OPENGL_ES_API);
    return 0;
}
