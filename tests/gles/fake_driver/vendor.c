#include "tests/gles/fake_driver/wrapper.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#pragma GCC visibility push(default)
#include <glvnd/libeglabi.h>
#pragma GCC visibility pop

static void *(*mesa_lookup)(const char *name);

function mesa_function(const char *name)
{
    return __extension__(function) mesa_lookup(name);
}

bool has_feature(const char *word)
{
    const char *features = getenv(FAKE_FEATURES_VARIABLE);
    return features && strstr(features, word);
}

void log_call(const char *name, int text_length, const char *text)
{
    fprintf(stderr, FAKE_LOG_PREFIX "%s%s%.*s\n", name, text ? " " : "", text_length,
            text ? text : "");
}

static void *lookup(const char *name)
{
    const struct replacement *const tables[] = {extension_replacements, call_replacements,
                                                monitor_replacements};
    for (int i = 0; i < 3; i++)
        for (const struct replacement *row = tables[i]; row->name; row++)
            if (strcmp(row->name, name) == 0)
                return __extension__(void *) row->address;
    return mesa_lookup(name);
}

EGLBoolean __egl_Main(uint32_t version, const __EGLapiExports *exports, __EGLvendorInfo *vendor,
                      __EGLapiImports *imports)
{
    void *mesa = dlopen("libEGL_mesa.so.0", RTLD_NOW);
    if (!mesa)
        return EGL_FALSE;
    __PFNEGLMAINPROC start = __extension__(__PFNEGLMAINPROC) dlsym(mesa, __EGL_MAIN_PROTO_NAME);
    if (!start || !start(version, exports, vendor, imports))
        return EGL_FALSE;
    mesa_lookup = imports->getProcAddress;
    imports->getProcAddress = lookup;
    return EGL_TRUE;
}
