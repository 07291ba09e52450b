/* With vendor.c, the benchmark's driver: Mesa keeps the objects and bindings, but draws cost
 * nothing, so that an interposer's own time stands clear of the noise. */
#include "tests/gles/fake_driver/wrapper.h"

static void draw_arrays(GLenum mode, GLint first, GLsizei count)
{
    (void)mode, (void)first, (void)count;
}

static void clear(GLbitfield mask)
{
    (void)mask;
}

static void set_uniform(GLint location, GLfloat x, GLfloat y, GLfloat z, GLfloat w)
{
    (void)location, (void)x, (void)y, (void)z, (void)w;
}

const struct replacement call_replacements[] = {
    REPLACE(glDrawArrays, draw_arrays),
    REPLACE(glClear, clear),
    REPLACE(glUniform4f, set_uniform),
    {0},
};
const struct replacement extension_replacements[] = {{0}}, monitor_replacements[] = {{0}};
