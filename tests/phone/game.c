/* A GLES app that never invalidates its depth buffer. */
#include "tests/gles/client/drawing.h"

int main(void)
{
    struct gl *gl = gl_open((struct gl_info){0});
    struct target scene = TARGET(.depth = D16);
    glEnable(GL_DEPTH_TEST);
    for (int frame = 0; frame < 6; frame++) {
        target_bind(scene);
        clear_and_draw();
        blit(scene.framebuffer, 0, COLOR);
        gl_swap(gl);
    }
    gl_close(gl);
    return 0;
}
