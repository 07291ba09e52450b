#include "tools/doctor/subject.h"

#include "tools/gpu/gl.h"
#include "tools/report/json.h"

#define GL(type, name) ((PFNGL##type##PROC)gl->GetProcAddress("gl" #name))

char *subject_run_gles(json_t *facts)
{
    char *why = NULL;
    struct gpu_gl *gl = gpu_gl_open(GPU_GLES, NULL, &why);
    if (!gl)
        return why;
    json_object_set_new(facts, "name", json_text(gl->renderer));
    json_object_set_new(facts, "version", json_text(gl->version));

    GLuint texture, framebuffer;
    GL(GENTEXTURES, GenTextures)(1, &texture);
    GL(BINDTEXTURE, BindTexture)(GL_TEXTURE_2D, texture);
    PFNGLTEXIMAGE2DPROC allocate = GL(TEXIMAGE2D, TexImage2D);
    allocate(GL_TEXTURE_2D, 0, GL_RGBA, SUBJECT_SIZE, SUBJECT_SIZE, 0, GL_RGBA, GL_UNSIGNED_BYTE,
             NULL);
    GL(GENFRAMEBUFFERS, GenFramebuffers)(1, &framebuffer);
    GL(BINDFRAMEBUFFER, BindFramebuffer)(GL_FRAMEBUFFER, framebuffer);
    PFNGLFRAMEBUFFERTEXTURE2DPROC attach = GL(FRAMEBUFFERTEXTURE2D, FramebufferTexture2D);
    attach(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, texture, 0);
    GL(CLEAR, Clear)(GL_COLOR_BUFFER_BIT);
    GL(FINISH, Finish)();

    GLenum error = gl->GetError();
    gpu_gl_close(gl);
    return error ? g_strdup_printf("clearing a texture gave GL error %#x", error) : NULL;
}
