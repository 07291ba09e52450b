#include "tests/gles/loading/frames.h"

#include <dlfcn.h>
#include <stdio.h>

static lookup_function *find;

/* Each call looks its function up again, which a shim must bear too. */
#define CALL(name, ...) ((__typeof__(&(name)))must_find(#name))(__VA_ARGS__)
#define CALL_WITHOUT_ARGUMENTS(name) ((__typeof__(&(name)))must_find(#name))()

static function must_find(const char *name)
{
    function found = find(name);
    if (!found)
        fail_test("%s was not found", name);
    return found;
}

function symbol_of(void *library, const char *name)
{
    return __extension__(function) dlsym(library, name);
}

static void add_shader(GLuint program, GLenum type, const char *source)
{
    GLuint shader = CALL(glCreateShader, type);
    CALL(glShaderSource, shader, 1, &source, NULL);
    CALL(glCompileShader, shader);
    CALL(glAttachShader, program, shader);
}

void draw_frames(lookup_function *lookup, void (*swap)(void))
{
    static const GLfloat corners[] = {-1, -1, 3, -1, -1, 3};
    find = lookup;
    GLuint program = CALL_WITHOUT_ARGUMENTS(glCreateProgram);
    add_shader(program, GL_VERTEX_SHADER, "attribute vec4 at; void main() { gl_Position = at; }");
    add_shader(program, GL_FRAGMENT_SHADER, "void main() { gl_FragColor = vec4(1, 0, 1, 1); }");
    CALL(glBindAttribLocation, program, 0, "at");
    CALL(glLinkProgram, program);
    CALL(glUseProgram, program);
    CALL(glVertexAttribPointer, 0, 2, GL_FLOAT, GL_FALSE, 0, corners);
    CALL(glEnableVertexAttribArray, 0);

    for (int frame = 0; frame < FRAMES; frame++) {
        CALL(glClear, GL_COLOR_BUFFER_BIT);
        for (int i = 0; i < DRAWS; i++)
            CALL(glDrawArrays, GL_TRIANGLES, 0, 3);
        GLubyte pixel[4] = {0};
        CALL(glReadPixels, 1, 1, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, pixel);
        printf("pixel %02x%02x%02x\n", pixel[0], pixel[1], pixel[2]);
        swap();
    }
    require(CALL_WITHOUT_ARGUMENTS(glGetError) == GL_NO_ERROR);
}

static EGLDisplay display;
static EGLSurface surface;

static void swap_pbuffer(void)
{
    require(CALL(eglSwapBuffers, display, surface));
}

void draw_frames_with_egl(lookup_function *lookup, EGLenum api)
{
    static const EGLint wanted[] = {EGL_SURFACE_TYPE,
                                    EGL_PBUFFER_BIT,
                                    EGL_RED_SIZE,
                                    8,
                                    EGL_ALPHA_SIZE,
                                    8,
                                    EGL_RENDERABLE_TYPE,
                                    EGL_OPENGL_ES2_BIT | EGL_OPENGL_BIT,
                                    EGL_NONE};
    static const EGLint size[] = {EGL_WIDTH, WIDTH, EGL_HEIGHT, HEIGHT, EGL_NONE};
    static const EGLint version[] = {EGL_CONTEXT_MAJOR_VERSION, 2, EGL_NONE};
    find = lookup;
    display = CALL(eglGetDisplay, EGL_DEFAULT_DISPLAY);
    require(CALL(eglInitialize, display, NULL, NULL) && CALL(eglBindAPI, api));
    EGLConfig config;
    EGLint count;
    require(CALL(eglChooseConfig, display, wanted, &config, 1, &count) && count == 1);
    surface = CALL(eglCreatePbufferSurface, display, config, size);
    EGLContext context = CALL(eglCreateContext, display, config, EGL_NO_CONTEXT, version);
    require(CALL(eglMakeCurrent, display, surface, surface, context));

    draw_frames(lookup, swap_pbuffer);
    require(CALL(eglMakeCurrent, display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT));
    require(CALL(eglTerminate, display));
}
