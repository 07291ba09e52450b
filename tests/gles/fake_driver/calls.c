/* Logged calls, query results that are late, and the disjoint flag. */
#include "tests/gles/fake_driver/wrapper.h"

#include <stddef.h>

enum { MAX_QUERIES = 1 << 16 };

static bool is_disjoint;
static unsigned finish_count;
static unsigned ready_at_finish[MAX_QUERIES];

static void push_group(GLenum source, GLuint id, GLsizei length, const GLchar *text)
{
    log_call("push", length, text);
    MESA(glPushDebugGroup)(source, id, length, text);
}

static void pop_group(void)
{
    log_call("pop", 0, NULL);
    MESA(glPopDebugGroup)();
}

static void push_marker(GLsizei length, const GLchar *text)
{
    log_call("marker", length ? length : -1, text);
}

static void pop_marker(void)
{
    log_call("end-marker", 0, NULL);
}

static void draw_arrays(GLenum mode, GLint first, GLsizei count)
{
    log_call("draw", 0, NULL);
    monitors_count_draw(count);
    MESA(glDrawArrays)(mode, first, count);
}

static void bind_framebuffer(GLenum target, GLuint framebuffer)
{
    log_call("bind", 0, NULL);
    MESA(glBindFramebuffer)(target, framebuffer);
}

static void invalidate(GLenum target, GLsizei count, const GLenum *attachments)
{
    log_call("invalidate", 0, NULL);
    MESA(glInvalidateFramebuffer)(target, count, attachments);
}

static void discard(GLenum target, GLsizei count, const GLenum *attachments)
{
    log_call("discard", 0, NULL);
    MESA(glDiscardFramebufferEXT)(target, count, attachments);
}

static void blit(GLint x0, GLint y0, GLint x1, GLint y1, GLint to_x0, GLint to_y0, GLint to_x1,
                 GLint to_y1, GLbitfield mask, GLenum filter)
{
    log_call("blit", 0, NULL);
    MESA(glBlitFramebuffer)(x0, y0, x1, y1, to_x0, to_y0, to_x1, to_y1, mask, filter);
}

static void finish(void)
{
    log_call("finish", 0, NULL);
    finish_count++;
    MESA(glFinish)();
}

static void start_timer(GLuint query)
{
    log_call("timer", 0, NULL);
    ready_at_finish[query % MAX_QUERIES] = has_feature("slow") ? finish_count + 1 : 0;
}

static void query_counter(GLuint query, GLenum target)
{
    start_timer(query);
    MESA(glQueryCounterEXT)(query, target);
}

static void begin_query(GLenum target, GLuint query)
{
    if (target == GL_TIME_ELAPSED_EXT)
        start_timer(query);
    MESA(glBeginQuery)(target, query);
}

/* Whether the answer is "not available" whatever Mesa says. */
static bool is_withheld(GLuint query, GLenum name)
{
    bool is_late = ready_at_finish[query % MAX_QUERIES] > finish_count;
    if (is_late && name == GL_QUERY_RESULT)
        log_call("stall", 0, NULL);
    return is_late && name == GL_QUERY_RESULT_AVAILABLE;
}

static void get_query_32(GLuint query, GLenum name, GLuint *value)
{
    if (is_withheld(query, name))
        *value = GL_FALSE;
    else
        MESA(glGetQueryObjectuiv)(query, name, value);
}

static void get_query_64(GLuint query, GLenum name, GLuint64 *value)
{
    if (is_withheld(query, name))
        *value = GL_FALSE;
    else
        MESA(glGetQueryObjectui64vEXT)(query, name, value);
}

static void raise_disjoint(void)
{
    is_disjoint = true;
}

static GLenum second_error;

static void raise_error(GLenum error)
{
    second_error = error;
}

static GLenum get_error(void)
{
    GLenum error = MESA(glGetError)();
    if (error == GL_NO_ERROR) {
        error = second_error;
        second_error = GL_NO_ERROR;
    }
    return error;
}

/* The state that is ours, or -1. */
static GLint fake_state(GLenum name)
{
    if (name == GL_GPU_DISJOINT_EXT && !has_feature("no-timers")) {
        bool was_disjoint = is_disjoint;
        is_disjoint = false;
        return was_disjoint;
    }
    if (name == GL_MAX_VIEWS_OVR && has_feature("multiview"))
        return MAX_VIEWS;
    return name == GL_NUM_EXTENSIONS ? fake_extension_count() : -1;
}

#define DEFINE_GETTER(getter, gl_function, pointer) \
    static void getter(GLenum name, pointer value)  \
    {                                               \
        GLint state = fake_state(name);             \
        if (state >= 0)                             \
            *value = (__typeof__(*value))state;     \
        else                                        \
            MESA(gl_function)(name, value);         \
    }
DEFINE_GETTER(get_integer, glGetIntegerv, GLint *)
DEFINE_GETTER(get_integer_64, glGetInteger64v, GLint64 *)
DEFINE_GETTER(get_boolean, glGetBooleanv, GLboolean *)
DEFINE_GETTER(get_float, glGetFloatv, GLfloat *)

const struct replacement call_replacements[] = {
    REPLACE(glPushDebugGroup, push_group),
    REPLACE(glPushDebugGroupKHR, push_group),
    REPLACE(glPopDebugGroup, pop_group),
    REPLACE(glPopDebugGroupKHR, pop_group),
    REPLACE(glPushGroupMarkerEXT, push_marker),
    REPLACE(glPopGroupMarkerEXT, pop_marker),
    REPLACE(glDrawArrays, draw_arrays),
    REPLACE(glBindFramebuffer, bind_framebuffer),
    REPLACE(glInvalidateFramebuffer, invalidate),
    REPLACE(glDiscardFramebufferEXT, discard),
    REPLACE(glBlitFramebuffer, blit),
    REPLACE(glFinish, finish),
    REPLACE(glQueryCounterEXT, query_counter),
    REPLACE(glBeginQuery, begin_query),
    REPLACE(glBeginQueryEXT, begin_query),
    REPLACE(glGetQueryObjectuiv, get_query_32),
    REPLACE(glGetQueryObjectivEXT, get_query_32),
    REPLACE(glGetQueryObjectuivEXT, get_query_32),
    REPLACE(glGetQueryObjecti64vEXT, get_query_64),
    REPLACE(glGetQueryObjectui64vEXT, get_query_64),
    REPLACE(glRaiseDisjointFAKE, raise_disjoint),
    REPLACE(glRaiseErrorFAKE, raise_error),
    REPLACE(glGetError, get_error),
    REPLACE(glGetIntegerv, get_integer),
    REPLACE(glGetInteger64v, get_integer_64),
    REPLACE(glGetInteger64vEXT, get_integer_64),
    REPLACE(glGetBooleanv, get_boolean),
    REPLACE(glGetFloatv, get_float),
    {0},
};
