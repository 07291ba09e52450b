#pragma once
#include "tests/gles/fake_driver/fake_driver.h"

#include <stdbool.h>

#define EGL_EGLEXT_PROTOTYPES
#define GL_GLEXT_PROTOTYPES
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GLES3/gl32.h>

#include <GLES2/gl2ext.h>

enum { MAX_VIEWS = 4 };

typedef void (*function)(void);

/* Tables of these end with an empty row. */
struct replacement {
    const char *name;
    function address;
};

#define REPLACE(name, with)     \
    {                           \
#name, (function)(with) \
    }
extern const struct replacement extension_replacements[], call_replacements[],
    monitor_replacements[];

#define MESA(name) ((__typeof__(&(name)))mesa_function(#name))
function mesa_function(const char *name);

bool has_feature(const char *word);
void log_call(const char *name, int text_length, const char *text);
GLint fake_extension_count(void);
void monitors_count_draw(GLsizei vertices);
