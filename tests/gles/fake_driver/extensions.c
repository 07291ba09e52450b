/* The extension lists, and the extensions that Mesa's software drivers lack. */
#include "tests/gles/fake_driver/wrapper.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <xxhash.h>

enum { MAX_EXTENSIONS = 400, MAX_FRAMEBUFFERS = 16 };

static const char *extensions[MAX_EXTENSIONS];
static int extension_count;
static char extension_string[MAX_EXTENSIONS * 64];

static bool is_hidden(const char *name)
{
    return (has_feature("markers") && strcmp(name, "GL_KHR_debug") == 0) ||
           (has_feature("no-timers") && strcmp(name, "GL_EXT_disjoint_timer_query") == 0);
}

static void list_extensions(void)
{
    static char words[sizeof extension_string];
    if (extension_count)
        return;
    snprintf(words, sizeof words, "%s%s%s%s", MESA(glGetString)(GL_EXTENSIONS),
             has_feature("monitors") ? " GL_AMD_performance_monitor" : "",
             has_feature("multiview") ? " GL_OVR_multiview" : "",
             has_feature("markers") ? " GL_EXT_debug_marker" : "");
    char *end = extension_string;
    for (char *rest, *name = strtok_r(words, " ", &rest); name; name = strtok_r(NULL, " ", &rest)) {
        if (is_hidden(name) || extension_count == MAX_EXTENSIONS)
            continue;
        extensions[extension_count++] = name;
        end = stpcpy(stpcpy(end, name), " ");
    }
}

GLint fake_extension_count(void)
{
    list_extensions();
    return extension_count;
}

static const GLubyte *get_string(GLenum name)
{
    if (name != GL_EXTENSIONS)
        return MESA(glGetString)(name);
    list_extensions();
    return (const GLubyte *)extension_string;
}

static const GLubyte *get_indexed_string(GLenum name, GLuint index)
{
    list_extensions();
    if (name != GL_EXTENSIONS || index >= (GLuint)extension_count)
        return MESA(glGetStringi)(name, MAX_EXTENSIONS);
    return (const GLubyte *)extensions[index];
}

/* Every attachment of a complete framebuffer has as many views. */
static struct views {
    GLint first, count;
} views[MAX_FRAMEBUFFERS];

static struct views *views_of(GLenum target)
{
    GLint bound;
    MESA(glGetIntegerv)
    (target == GL_READ_FRAMEBUFFER ? GL_READ_FRAMEBUFFER_BINDING : GL_FRAMEBUFFER_BINDING, &bound);
    return &views[bound % MAX_FRAMEBUFFERS];
}

static void attach_views(GLenum target, GLenum attachment, GLuint texture, GLint level, GLint first,
                         GLsizei count)
{
    bool is_valid = count >= 1 && count <= MAX_VIEWS;
    /* A negative layer gives the GL_INVALID_VALUE that a bad count is due. */
    MESA(glFramebufferTextureLayer)(target, attachment, texture, level, is_valid ? first : -1);
    if (is_valid)
        *views_of(target) = (struct views){first, count};
}

static void get_attachment_parameter(GLenum target, GLenum attachment, GLenum name, GLint *value)
{
    if (name == GL_FRAMEBUFFER_ATTACHMENT_TEXTURE_NUM_VIEWS_OVR)
        *value = views_of(target)->count;
    else if (name == GL_FRAMEBUFFER_ATTACHMENT_TEXTURE_BASE_VIEW_INDEX_OVR)
        *value = views_of(target)->first;
    else
        MESA(glGetFramebufferAttachmentParameteriv)(target, attachment, name, value);
}

/* EXT_multisampled_render_to_texture, with a single sample. */
static void attach_on_chip(GLenum target, GLenum attachment, GLenum kind, GLuint texture,
                           GLint level, GLsizei samples)
{
    (void)samples;
    MESA(glFramebufferTexture2D)(target, attachment, kind, texture, level);
}

static void store_on_chip(GLenum target, GLsizei samples, GLenum format, GLsizei width,
                          GLsizei height)
{
    (void)samples;
    MESA(glRenderbufferStorage)(target, format, width, height);
}

/* It makes no texture resident, so no shader can use it. */
static GLuint64 get_texture_handle(GLuint texture)
{
    return texture;
}

static GLintptr register_surface(const void *surface, GLenum target, GLsizei count,
                                 const GLuint *textures)
{
    (void)surface, (void)target, (void)count;
    return textures[0];
}

static const char *query_egl_string(EGLDisplay display, EGLint name)
{
    static char extended[4096];
    const char *text = MESA(eglQueryString)(display, name);
    if (!text || !display || name != EGL_EXTENSIONS || !has_feature("damage"))
        return text;
    snprintf(extended, sizeof extended,
             "%sEGL_EXT_buffer_age EGL_KHR_partial_update EGL_KHR_swap_buffers_with_damage ", text);
    return extended;
}

static bool knows_age; /* since the last swap */

static EGLBoolean query_surface(EGLDisplay display, EGLSurface surface, EGLint name, EGLint *value)
{
    if (name != EGL_BUFFER_AGE_KHR)
        return MESA(eglQuerySurface)(display, surface, name, value);
    log_call("age", 0, NULL);
    knows_age = true;
    /* This also resets EGL's error. */
    EGLBoolean is_surface = MESA(eglQuerySurface)(display, surface, EGL_WIDTH, value);
    *value = 1;
    return is_surface;
}

/* The extension allows it only after the age was asked for. Mesa's own function always fails. */
static EGLBoolean set_damage(EGLDisplay display, EGLSurface surface, EGLint *boxes, EGLint count)
{
    return knows_age || MESA(eglSetDamageRegionKHR)(display, surface, boxes, count);
}

static void log_frame_hash(EGLDisplay display, EGLSurface surface)
{
    EGLint width = 0, height = 0;
    MESA(eglQuerySurface)(display, surface, EGL_WIDTH, &width);
    MESA(eglQuerySurface)(display, surface, EGL_HEIGHT, &height);
    void *pixels = calloc((size_t)width * height + 1, 4);
    MESA(glReadPixels)(0, 0, width, height, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
    char hash[17];
    snprintf(hash, sizeof hash, "%016" PRIx64, XXH3_64bits(pixels, (size_t)width * height * 4));
    log_call("frame", -1, hash);
    free(pixels);
}

static EGLBoolean swap(EGLDisplay display, EGLSurface surface)
{
    if (has_feature("hashes"))
        log_frame_hash(display, surface);
    knows_age = false;
    return MESA(eglSwapBuffers)(display, surface);
}

static EGLBoolean swap_with_damage(EGLDisplay display, EGLSurface surface, const EGLint *boxes,
                                   EGLint count)
{
    (void)boxes, (void)count;
    return swap(display, surface);
}

const struct replacement extension_replacements[] = {
    REPLACE(glGetString, get_string),
    REPLACE(glGetStringi, get_indexed_string),
    REPLACE(glFramebufferTextureMultiviewOVR, attach_views),
    REPLACE(glGetFramebufferAttachmentParameteriv, get_attachment_parameter),
    REPLACE(glFramebufferTexture2DMultisampleEXT, attach_on_chip),
    REPLACE(glRenderbufferStorageMultisampleIMG, store_on_chip),
    REPLACE(glGetTextureHandleNV, get_texture_handle),
    REPLACE(glVDPAURegisterOutputSurfaceNV, register_surface),
    REPLACE(eglQueryString, query_egl_string),
    REPLACE(eglQuerySurface, query_surface),
    REPLACE(eglSetDamageRegionKHR, set_damage),
    REPLACE(eglSwapBuffers, swap),
    REPLACE(eglSwapBuffersWithDamageKHR, swap_with_damage),
    {0},
};
