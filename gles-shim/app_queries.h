/* The app's queries, and what it must not see of ours. */
#pragma once
#include "gles-shim/gl.h"

#include <stdbool.h>

struct shim_context;

struct shim_app_queries {
    struct {
        GLenum target; /* 0 for a free entry */
        GLuint stream, name;
    } active[32];      /* more than GL has targets and streams */
    uint32_t counting; /* how many of them count something other than time */
};

bool shim_owns_query(const struct shim_context *context, GLuint name);

/* After the app's glGetQueryiv. */
void shim_hide_current_query(const struct shim_context *context, GLenum question, GLint *answer);

/* Before the app's calls. An app may use a name that it never generated, and then must have it. */
void shim_yield_queries(struct shim_context *context, GLsizei count, const GLuint *names);
void shim_query_begins(struct shim_context *context, GLenum target, GLuint stream, GLuint name);
void shim_query_ends(struct shim_context *context, GLenum target, GLuint stream);

/* Whether draws count towards a result of the app's, other than a time. */
static inline bool shim_is_counting(const struct shim_app_queries *queries)
{
    return queries->counting > 0;
}

bool shim_result_needs_submit(const struct shim_context *context, GLuint name, GLenum question);

/* The state `name` as it would be without the shim, given the driver's `value`. Only for the names
 * that shim_disturbs_state() accepts. */
GLint shim_undisturbed_state(struct shim_context *context, GLenum name, GLint value);
bool shim_disturbs_state(const struct shim_context *context, GLenum name);
