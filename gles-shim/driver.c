#include "gles-shim/driver.h"

#include "capture/array.h"

#include <stdio.h>
#include <string.h>

shim_function shim_driver_find(const char *name, const char *suffix)
{
    char full[64];
    snprintf(full, sizeof(full), "gl%s%s", name, suffix);
    return shim_driver_function(full);
}

bool shim_driver_is(const struct shim_driver *gl, int es_version, int desktop_version)
{
    return gl->version >= (gl->es ? es_version : desktop_version);
}

/* libglvnd has a stub for any name, so only the extension list says what a context has. */
bool shim_driver_has(const struct shim_driver *gl, const char *extension)
{
    /* Core profiles have no single string. */
    if (!gl->es && gl->version >= 30) {
        PFNGLGETSTRINGIPROC get = (PFNGLGETSTRINGIPROC)shim_driver_find("GetStringi", "");
        for (GLint i = get ? shim_driver_integer(gl, GL_NUM_EXTENSIONS) : 0; i-- > 0;) {
            const char *name = (const char *)get(GL_EXTENSIONS, (GLuint)i);
            if (name && strcmp(name, extension) == 0)
                return true;
        }
        return false;
    }
    const char *all = (const char *)gl->GetString(GL_EXTENSIONS);
    size_t size = strlen(extension);
    for (const char *at = all; at && (at = strstr(at, extension)); at += size)
        if ((at == all || at[-1] == ' ') && (at[size] == ' ' || at[size] == '\0'))
            return true;
    return false;
}

/* The text is "OpenGL ES 3.2 ...", "OpenGL ES-CM 1.1 ..." or "4.5 ...". */
static bool read_version(struct shim_driver *gl)
{
    const char *text = LOAD(GetString) ? (const char *)gl->GetString(GL_VERSION) : NULL;
    if (!text)
        return false;
    gl->es = strncmp(text, "OpenGL ES", strlen("OpenGL ES")) == 0;
    text += strcspn(text, "0123456789");
    if (text[0] && text[1] == '.' && text[2])
        gl->version = 10 * (text[0] - '0') + (text[2] - '0');
    gl->renderer = (const char *)gl->GetString(GL_RENDERER);
    return gl->version >= 20;
}

static void load_labels(struct shim_driver *gl)
{
    bool core = shim_driver_is(gl, 32, 43);
    if (core || shim_driver_has(gl, "GL_KHR_debug")) {
        const char *suffix = core || !gl->es ? "" : "KHR";
        if (LOAD_AS(PopDebugGroup, suffix))
            LOAD_AS(PushDebugGroup, suffix);
    }
    if (shim_driver_has(gl, "GL_EXT_debug_marker") && LOAD_AS(PopGroupMarker, "EXT"))
        LOAD_AS(PushGroupMarker, "EXT");
}

static void load_timers(struct shim_driver *gl)
{
    gl->has_disjoint = gl->es && shim_driver_has(gl, "GL_EXT_disjoint_timer_query");
    if (gl->es ? !gl->has_disjoint : gl->version < 33 && !shim_driver_has(gl, "GL_ARB_timer_query"))
        return;
    const char *suffix = gl->es ? "EXT" : "";
    PFNGLGETQUERYIVPROC get = (PFNGLGETQUERYIVPROC)shim_driver_find("GetQueryiv", suffix);
    GLint bits = 0;
    if (get)
        get(GL_TIMESTAMP_EXT, GL_QUERY_COUNTER_BITS_EXT, &bits);
    /* A driver may offer the extension for elapsed time alone, and then reports no bits. */
    if (bits <= 0 || !LOAD_AS(GenQueries, suffix) || !LOAD_AS(DeleteQueries, suffix) ||
        !LOAD_AS(GetQueryObjectuiv, suffix) || !LOAD_AS(GetQueryObjectui64v, suffix))
        return;
    LOAD_AS(QueryCounter, suffix);
    gl->timestamp_bits = (uint32_t)CAP_MIN(bits, 64);
    if (shim_driver_is(gl, 30, 32))
        LOAD(GetInteger64v);
}

bool shim_driver_load(struct shim_driver *gl)
{
    if (!read_version(gl) || !LOAD(GetError) || !LOAD(GetIntegerv) || !LOAD(IsEnabled) ||
        !LOAD(Enable) || !LOAD(Disable) || !LOAD(BindBuffer) || !LOAD(CheckFramebufferStatus) ||
        !LOAD(GetRenderbufferParameteriv) || !LOAD(IsShader) || !LOAD(IsProgram) ||
        !LOAD(GetShaderiv) || !LOAD(GetProgramiv) || !LOAD(GetAttachedShaders) ||
        !LOAD(GetActiveUniform) || !LOAD(GetUniformLocation) || !LOAD(GetUniformiv) ||
        !LOAD(GetActiveAttrib) || !LOAD(GetAttribLocation))
        return false;
    gl->compatibility =
        !gl->es && (gl->version < 32 || !(shim_driver_integer(gl, GL_CONTEXT_PROFILE_MASK) &
                                          GL_CONTEXT_CORE_PROFILE_BIT));
    gl->has_pixel_buffers =
        shim_driver_is(gl, 30, 21) || shim_driver_has(gl, "GL_NV_pixel_buffer_object");
    gl->has_base_level = shim_driver_is(gl, 30, 20);
    gl->has_max_level = gl->has_base_level || shim_driver_has(gl, "GL_APPLE_texture_max_level");
    if (shim_driver_is(gl, 31, 20))
        LOAD(GetTexLevelParameteriv);
    if (shim_driver_is(gl, 31, 43) && LOAD(GetProgramResourceiv) && LOAD(GetInteger64i_v) &&
        LOAD(GetBufferParameteri64v) && LOAD(IsBuffer))
        LOAD(GetProgramInterfaceiv);
    load_labels(gl);
    if (shim_driver_is(gl, 30, 20) && LOAD(DeleteQueries))
        LOAD(GenQueries);
    gl->has_query_buffers =
        !gl->es && (gl->version >= 44 || shim_driver_has(gl, "GL_ARB_query_buffer_object"));
    load_timers(gl);
    return true;
}
