#include "tools/gpu/gl.h"

#include <EGL/eglext.h>
#include <dlfcn.h>
#include <string.h>

/* Looked up at each use, as each is called only a few times. */
#define EGL(type, name) ((PFNEGL##type##PROC)gl->GetProcAddress("egl" #name))

enum { MAX_DEVICES = 16 };

static bool lists(const char *list, const char *extension)
{
    g_auto(GStrv) names = g_strsplit(list ? list : "", " ", -1);
    return g_strv_contains((const char *const *)names, extension);
}

bool gpu_gl_has(const struct gpu_gl *gl, const char *extension)
{
    if (gl->version_number < 30)
        return lists((const char *)gl->GetString(GL_EXTENSIONS), extension);
    GLint count = 0;
    gl->GetIntegerv(GL_NUM_EXTENSIONS, &count);
    for (GLint i = 0; i < count; i++)
        if (g_strcmp0((const char *)gl->GetStringi(GL_EXTENSIONS, i), extension) == 0)
            return true;
    return false;
}

/* Displays that need no window system, devices first, or else the default one. Returns how many. */
static int list_displays(const struct gpu_gl *gl, EGLDisplay displays[MAX_DEVICES + 1])
{
    const char *extensions = EGL(QUERYSTRING, QueryString)(EGL_NO_DISPLAY, EGL_EXTENSIONS);
    EGLDeviceEXT devices[MAX_DEVICES];
    EGLint count = 0;
    if (lists(extensions, "EGL_EXT_platform_device") &&
        !EGL(QUERYDEVICESEXT, QueryDevicesEXT)(MAX_DEVICES, devices, &count))
        count = 0;
    PFNEGLGETPLATFORMDISPLAYEXTPROC display_of = EGL(GETPLATFORMDISPLAYEXT, GetPlatformDisplayEXT);
    for (EGLint i = 0; i < count; i++)
        displays[i] = display_of(EGL_PLATFORM_DEVICE_EXT, devices[i], NULL);
    if (lists(extensions, "EGL_MESA_platform_surfaceless"))
        displays[count++] = display_of(EGL_PLATFORM_SURFACELESS_MESA, NULL, NULL);
    else
        displays[count++] = EGL(GETDISPLAY, GetDisplay)(EGL_DEFAULT_DISPLAY);
    return count;
}

/* Drivers give the newest version that is compatible with the one asked for. */
static bool make_context(struct gpu_gl *gl)
{
    bool es = gl->api == GPU_GLES;
    const EGLint wanted[] = {EGL_SURFACE_TYPE, EGL_PBUFFER_BIT, EGL_RENDERABLE_TYPE,
                             es ? EGL_OPENGL_ES2_BIT : EGL_OPENGL_BIT, EGL_NONE};
    static const EGLint versions[][5] = {
        [GPU_GLES] = {EGL_CONTEXT_CLIENT_VERSION, 2, EGL_NONE},
        [GPU_GL_COMPATIBILITY] = {EGL_NONE},
        [GPU_GL_CORE] = {EGL_CONTEXT_MAJOR_VERSION, 3, EGL_CONTEXT_MINOR_VERSION, 2, EGL_NONE},
    };
    static const EGLint size[] = {EGL_WIDTH, 1, EGL_HEIGHT, 1, EGL_NONE};
    EGLConfig config;
    EGLint count = 0;
    if (!EGL(INITIALIZE, Initialize)(gl->display, NULL, NULL) ||
        !EGL(BINDAPI, BindAPI)(es ? EGL_OPENGL_ES_API : EGL_OPENGL_API) ||
        !EGL(CHOOSECONFIG, ChooseConfig)(gl->display, wanted, &config, 1, &count) || count == 0)
        return false;
    gl->context = EGL(CREATECONTEXT, CreateContext)(gl->display, config, NULL, versions[gl->api]);
    gl->surface = EGL(CREATEPBUFFERSURFACE, CreatePbufferSurface)(gl->display, config, size);
    if (!gl->context ||
        !EGL(MAKECURRENT, MakeCurrent)(gl->display, gl->surface, gl->surface, gl->context))
        return false;

#define CALL(type, name) gl->name = (PFNGL##type##PROC)gl->GetProcAddress("gl" #name);
#include "tools/gpu/gl_calls.def"
    gl->renderer = gl->GetString ? (const char *)gl->GetString(GL_RENDERER) : NULL;
    gl->version = gl->GetString ? (const char *)gl->GetString(GL_VERSION) : NULL;
    if (!gl->renderer || !gl->version)
        return false;
    const char *number = gl->version + strcspn(gl->version, "0123456789");
    gl->version_number = (int)(g_ascii_strtod(number, NULL) * 10 + 0.5);
    return true;
}

static void release_context(struct gpu_gl *gl)
{
    EGL(MAKECURRENT, MakeCurrent)(gl->display, NULL, NULL, NULL);
    if (gl->context)
        EGL(DESTROYCONTEXT, DestroyContext)(gl->display, gl->context);
    if (gl->surface)
        EGL(DESTROYSURFACE, DestroySurface)(gl->display, gl->surface);
    gl->context = gl->surface = NULL;
}

struct gpu_gl *gpu_gl_open(enum gpu_gl_api api, const char *renderer, char **why)
{
    /* Never closed: drivers leave threads and exit handlers behind. */
    void *library = dlopen("libEGL.so.1", RTLD_NOW);
    struct gpu_gl *gl = &(struct gpu_gl){.api = api};
    if (library)
        *(void **)&gl->GetProcAddress = dlsym(library, "eglGetProcAddress");
    if (!gl->GetProcAddress || !gl->GetProcAddress("eglInitialize")) {
        *why = g_strdup("EGL 1.5, libEGL.so.1, is not installed");
        return NULL;
    }

    EGLDisplay displays[MAX_DEVICES + 1];
    int count = list_displays(gl, displays);
    g_autoptr(GString) others = g_string_new(NULL);
    for (int i = 0; i < count; i++) {
        gl->display = displays[i];
        if (gl->display && make_context(gl)) {
            if (!renderer || strcasestr(gl->renderer, renderer))
                return memcpy(g_new(struct gpu_gl, 1), gl, sizeof *gl);
            if (!strstr(others->str, gl->renderer))
                g_string_append_printf(others, "%s%s", others->len ? ", " : "", gl->renderer);
        }
        release_context(gl);
    }
    const char *name = api == GPU_GLES ? "GLES" : "desktop GL";
    *why = others->len ? g_strdup_printf("there is no %s device named '%s' among: %s", name,
                                         renderer, others->str)
                       : g_strdup_printf("no EGL driver gives a %s context", name);
    return NULL;
}

void gpu_gl_close(struct gpu_gl *gl)
{
    if (gl)
        release_context(gl);
    g_free(gl);
}
