/* GLES or desktop GL for the tool's own use, through EGL with no window. The libraries are opened
 * at run time. As with Vulkan, use this in a child process and never fork after. */
#pragma once
#define EGL_NO_X11
#define EGL_EGL_PROTOTYPES 0
#define GL_GLES_PROTOTYPES 0
#include <EGL/egl.h>
#include <GLES3/gl32.h>
#include <glib.h>
#include <stdbool.h>

enum gpu_gl_api { GPU_GLES, GPU_GL_COMPATIBILITY, GPU_GL_CORE };

struct gpu_gl {
    enum gpu_gl_api api;
    const char *renderer, *version; /* the driver's strings */
    int version_number;             /* 32 for 3.2 */

    EGLDisplay display;
    EGLContext context;
    EGLSurface surface;
    PFNEGLGETPROCADDRESSPROC GetProcAddress;
#define CALL(type, name) PFNGL##type##PROC name;
#include "tools/gpu/gl_calls.def"
};

/* Makes the newest version of `api` current on this thread; draw to framebuffer objects only.
 * `renderer` picks the device whose name holds it, in any case; NULL takes hardware if there is
 * any. NULL on failure, with `*why` for g_free(). */
struct gpu_gl *gpu_gl_open(enum gpu_gl_api api, const char *renderer, char **why);
void gpu_gl_close(struct gpu_gl *gl); /* accepts NULL */

bool gpu_gl_has(const struct gpu_gl *gl, const char *extension);
