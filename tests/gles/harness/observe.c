#include "tests/gles/harness/observe.h"

#include "tests/gles/harness/expect.h"

#include <dlfcn.h>
#include <stdio.h>
#include <string.h>

enum { MAX_FRAMEBUFFER = 16 };

typedef void *dlsym_function(void *library, const char *name);

void (*unseen_function(const char *name))(void)
{
    dlsym_function *real_dlsym = __extension__(dlsym_function *)
        dlvsym(dlopen("libc.so.6", RTLD_LAZY), "dlsym", "GLIBC_2.34");
    require(real_dlsym);
    void *lookup = real_dlsym(dlopen("libEGL.so.1", RTLD_LAZY), "eglGetProcAddress");
    return (__extension__(PFNEGLGETPROCADDRESSPROC) lookup)(name);
}

void observe_integer(const char *name, GLenum state)
{
    GLint values[4] = {0};
    glGetIntegerv(state, values);
    printf("%s %d %d %d %d\n", name, values[0], values[1], values[2], values[3]);
}

static void observe_errors(void)
{
    printf("eglGetError %#x\n", eglGetError());
    for (GLenum error; (error = glGetError()) != GL_NO_ERROR;)
        printf("glGetError %#x\n", error);
}

static void observe_next_names(void)
{
    GLuint names[4];
    glGenTextures(1, &names[0]);
    glGenRenderbuffers(1, &names[1]);
    glGenFramebuffers(1, &names[2]);
    glGenBuffers(1, &names[3]);
    printf("next names %u %u %u %u %u\n", names[0], names[1], names[2], names[3],
           glCreateProgram());
}

void observe_state(void)
{
    observe_errors();
    OBSERVE(GL_DEBUG_LOGGED_MESSAGES);
    OBSERVE(GL_DEBUG_GROUP_STACK_DEPTH);
    OBSERVE(GL_DEBUG_OUTPUT);
    OBSERVE(GL_DRAW_FRAMEBUFFER_BINDING);
    OBSERVE(GL_READ_FRAMEBUFFER_BINDING);
    OBSERVE(GL_RENDERBUFFER_BINDING);
    OBSERVE(GL_ACTIVE_TEXTURE);
    OBSERVE(GL_TEXTURE_BINDING_2D);
    OBSERVE(GL_CURRENT_PROGRAM);
    OBSERVE(GL_ARRAY_BUFFER_BINDING);
    OBSERVE(GL_PIXEL_PACK_BUFFER_BINDING);
    OBSERVE(GL_SCISSOR_BOX);
    OBSERVE(GL_COLOR_WRITEMASK);
    observe_next_names();
    observe_errors();
}

/* Multisampled framebuffer objects cannot be read; their resolve targets stand for them. */
static void observe_framebuffer(GLuint framebuffer)
{
    static GLfloat pixels[PIXELS * 4];
    memset(pixels, 0, sizeof pixels);
    UNSEEN(glBindFramebuffer)(GL_FRAMEBUFFER, framebuffer);
    UNSEEN(glReadPixels)(0, 0, W, H, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
    if (UNSEEN(glGetError)() != GL_NO_ERROR)
        UNSEEN(glReadPixels)(0, 0, W, H, GL_RGBA, GL_FLOAT, pixels);
    if (UNSEEN(glGetError)() == GL_NO_ERROR)
        printf("pixels of %u: %s\n", framebuffer, hash_text(pixels, sizeof pixels).chars);
}

void observe_pixels(void)
{
    GLint bound;
    UNSEEN(glGetIntegerv)(GL_FRAMEBUFFER_BINDING, &bound);
    for (GLuint framebuffer = 0; framebuffer <= MAX_FRAMEBUFFER; framebuffer++)
        if (framebuffer == 0 || UNSEEN(glIsFramebuffer)(framebuffer))
            observe_framebuffer(framebuffer);
    UNSEEN(glBindFramebuffer)(GL_FRAMEBUFFER, bound);
}
