/* What every way of loading draws: FRAMES frames, each a clear and DRAWS draws on a surface with
 * four bytes a pixel. Nothing here refers to a GL library. */
#pragma once
#include "tests/support/test.h"

#include <EGL/egl.h>
#include <GLES2/gl2.h>

enum { WIDTH = 96, HEIGHT = 64, FRAMES = 3, DRAWS = 2 };

/* clang-format off */
#define EACH_GL_FUNCTION(X)                                                           \
    X(glAttachShader) X(glBindAttribLocation) X(glClear) X(glCompileShader)           \
    X(glCreateProgram) X(glCreateShader) X(glDrawArrays) X(glEnableVertexAttribArray) \
    X(glGetError) X(glLinkProgram) X(glReadPixels) X(glShaderSource) X(glUseProgram)  \
    X(glVertexAttribPointer)

#define EACH_EGL_FUNCTION(X)                                                        \
    X(eglBindAPI) X(eglChooseConfig) X(eglCreateContext) X(eglCreatePbufferSurface) \
    X(eglGetDisplay) X(eglInitialize) X(eglMakeCurrent) X(eglSwapBuffers) X(eglTerminate)
/* clang-format on */

typedef void (*function)(void);
typedef function lookup_function(const char *name);

/* In a lookup function: answers with whatever the name means to the compiler and linker. */
#define RETURN_IF_NAMED(symbol)     \
    if (strcmp(name, #symbol) == 0) \
        return (function)(symbol);

/* In the current context. Prints the colour of one pixel. */
void draw_frames(lookup_function *lookup, void (*swap)(void));
/* The same, in a new EGL context with a pbuffer. */
void draw_frames_with_egl(lookup_function *lookup, EGLenum api);

/* dlsym, as a function pointer. */
function symbol_of(void *library, const char *name);
