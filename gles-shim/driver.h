/* The GL calls that the shim itself makes on one context. It makes only calls that cannot fail,
 * because an error of ours would reach the app. */
#pragma once
#include "gles-shim/gl.h"
#include "gles-shim/platform.h"

#include <stdbool.h>
#include <stdint.h>

/* A function is NULL where the context does not support it. */
struct shim_driver {
    bool es, compatibility;
    int version; /* 32 for 3.2 */
    bool has_disjoint, has_pixel_buffers, has_query_buffers, has_base_level, has_max_level;
    const char *renderer;

    PFNGLGETERRORPROC GetError;
    PFNGLGETINTEGERVPROC GetIntegerv;
    PFNGLGETSTRINGPROC GetString;
    PFNGLISENABLEDPROC IsEnabled;
    PFNGLENABLEPROC Enable;
    PFNGLDISABLEPROC Disable;
    PFNGLBINDBUFFERPROC BindBuffer;
    PFNGLCHECKFRAMEBUFFERSTATUSPROC CheckFramebufferStatus;
    PFNGLGETRENDERBUFFERPARAMETERIVPROC GetRenderbufferParameteriv;
    PFNGLISSHADERPROC IsShader;
    PFNGLISPROGRAMPROC IsProgram;
    PFNGLGETSHADERIVPROC GetShaderiv;
    PFNGLGETPROGRAMIVPROC GetProgramiv;
    PFNGLGETATTACHEDSHADERSPROC GetAttachedShaders;
    PFNGLGETACTIVEUNIFORMPROC GetActiveUniform;
    PFNGLGETUNIFORMLOCATIONPROC GetUniformLocation;
    PFNGLGETUNIFORMIVPROC GetUniformiv;
    PFNGLGETACTIVEATTRIBPROC GetActiveAttrib;
    PFNGLGETATTRIBLOCATIONPROC GetAttribLocation;

    PFNGLGETPROGRAMINTERFACEIVPROC GetProgramInterfaceiv; /* with it, the next four */
    PFNGLGETPROGRAMRESOURCEIVPROC GetProgramResourceiv;
    PFNGLGETINTEGER64I_VPROC GetInteger64i_v;
    PFNGLGETBUFFERPARAMETERI64VPROC GetBufferParameteri64v;
    PFNGLISBUFFERPROC IsBuffer;

    PFNGLGETTEXLEVELPARAMETERIVPROC GetTexLevelParameteriv;
    PFNGLGETINTEGER64VPROC GetInteger64v;
    PFNGLPUSHDEBUGGROUPPROC PushDebugGroup;
    PFNGLPOPDEBUGGROUPPROC PopDebugGroup;
    PFNGLPUSHGROUPMARKEREXTPROC PushGroupMarker;
    PFNGLPOPGROUPMARKEREXTPROC PopGroupMarker;
    PFNGLGENQUERIESPROC GenQueries; /* with it, the next */
    PFNGLDELETEQUERIESPROC DeleteQueries;
    PFNGLQUERYCOUNTEREXTPROC QueryCounter; /* with it, the two before and the rest */
    PFNGLGETQUERYOBJECTUIVPROC GetQueryObjectuiv;
    PFNGLGETQUERYOBJECTUI64VEXTPROC GetQueryObjectui64v;
    uint32_t timestamp_bits;
};

/* With the context current. False if it is older than GLES 2.0 or OpenGL 2.0. */
bool shim_driver_load(struct shim_driver *gl);

/* Whether the context has at least this version, or this extension. */
bool shim_driver_is(const struct shim_driver *gl, int es_version, int desktop_version);
bool shim_driver_has(const struct shim_driver *gl, const char *extension);

/* `name` is without "gl". The macros set the member of that name in `*gl`. */
shim_function shim_driver_find(const char *name, const char *suffix);
#define LOAD_AS(name, suffix) (gl->name = (__typeof__(gl->name))shim_driver_find(#name, suffix))
#define LOAD(name) LOAD_AS(name, "")

static inline GLint shim_driver_integer(const struct shim_driver *gl, GLenum name)
{
    GLint value = 0;
    gl->GetIntegerv(name, &value);
    return value;
}
