/* With vendor.c, a driver that draws nothing, can lose its context and can run out of memory for
 * queries. The test program must export `probe`. */
#include "tests/faults/probe.h"
#include "tests/gles/fake_driver/wrapper.h"

#include <stddef.h>

static _Thread_local GLenum raised;

/* After a reset, calls set this error, and write to none of their arguments. */
static bool refuses(void)
{
    if (probe.gpu_is_lost)
        raised = GL_CONTEXT_LOST;
    return probe.gpu_is_lost;
}

static GLenum get_error(void)
{
    GLenum error = raised;
    raised = GL_NO_ERROR;
    return error || probe.gpu_is_lost ? error : MESA(glGetError)();
}

static void draw_arrays(GLenum mode, GLint first, GLsizei count)
{
    (void)mode, (void)first, (void)count;
    refuses();
}

static void clear(GLbitfield mask)
{
    (void)mask;
    refuses();
}

static void generate_queries(GLsizei count, GLuint *names)
{
    if (probe_strikes(FAULT_DRIVER_CALL))
        raised = GL_OUT_OF_MEMORY;
    else if (!refuses())
        MESA(glGenQueries)(count, names);
}

/* So that nobody waits for ever, a lost context has every result available. */
static void get_query(GLuint name, GLenum question, GLuint *answer)
{
    if (!refuses())
        MESA(glGetQueryObjectuiv)(name, question, answer);
    else if (question == GL_QUERY_RESULT_AVAILABLE)
        *answer = GL_TRUE;
}

/* Without its disk cache, Mesa has no binaries. */
static void get_binary(GLuint program, GLsizei room, GLsizei *size, GLenum *format, void *binary)
{
    (void)room;
    *format = GL_PROGRAM_BINARY_FORMAT_MESA;
    *size = sizeof(program);
    *(GLuint *)binary = program;
}

/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define REFUSING(name, parameters, arguments) \
    static void refusing_##name parameters    \
    {                                         \
        if (!refuses())                       \
            MESA(name) arguments;             \
    }
/* NOLINTEND(bugprone-macro-parentheses) */
REFUSING(glGetQueryObjectui64vEXT, (GLuint a, GLenum b, GLuint64 *c), (a, b, c))
REFUSING(glGetIntegerv, (GLenum a, GLint *b), (a, b))
REFUSING(glGetInteger64v, (GLenum a, GLint64 *b), (a, b))
REFUSING(glGetShaderiv, (GLuint a, GLenum b, GLint *c), (a, b, c))
REFUSING(glGetProgramiv, (GLuint a, GLenum b, GLint *c), (a, b, c))
REFUSING(glGetAttachedShaders, (GLuint a, GLsizei b, GLsizei *c, GLuint *d), (a, b, c, d))
REFUSING(glGetRenderbufferParameteriv, (GLenum a, GLenum b, GLint *c), (a, b, c))
REFUSING(glBindFramebuffer, (GLenum a, GLuint b), (a, b))
REFUSING(glTexStorage2D, (GLenum a, GLsizei b, GLenum c, GLsizei d, GLsizei e), (a, b, c, d, e))

#define REFUSE(name) REPLACE(name, refusing_##name)
const struct replacement call_replacements[] = {
    REPLACE(glGetError, get_error),
    REPLACE(glDrawArrays, draw_arrays),
    REPLACE(glClear, clear),
    REPLACE(glGetProgramBinary, get_binary),
    REPLACE(glGenQueries, generate_queries),
    REPLACE(glGenQueriesEXT, generate_queries),
    REPLACE(glGetQueryObjectuiv, get_query),
    REPLACE(glGetQueryObjectuivEXT, get_query),
    REFUSE(glGetQueryObjectui64vEXT),
    REFUSE(glGetIntegerv),
    REFUSE(glGetInteger64v),
    REFUSE(glGetShaderiv),
    REFUSE(glGetProgramiv),
    REFUSE(glGetAttachedShaders),
    REFUSE(glGetRenderbufferParameteriv),
    REFUSE(glBindFramebuffer),
    REFUSE(glTexStorage2D),
    {0},
};
const struct replacement extension_replacements[] = {{0}}, monitor_replacements[] = {{0}};
