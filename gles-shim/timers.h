/* Our timestamp queries, and the app's queries. */
#pragma once
#include "capture/gpu_clock.h"
#include "capture/recording.h"
#include "gles-shim/query_names.h"

struct shim_context;

struct shim_stamp {
    uint32_t number; /* counted from 1; 0 for none */
    enum cap_timing timing;
};

struct shim_timers {
    struct shim_queries *queries; /* NULL until the first timestamp */
    struct shim_query_names names;
    bool given_up;
    /* Reading GL_GPU_DISJOINT_EXT clears it, so whoever reads it tells the other. */
    bool disjoint_for_app, disjoint_for_us;
    struct {
        GLenum target;
        GLuint name;
    } app_active[32]; /* more than GL has targets and streams */
};

/* Only at the edge of a pass. */
struct shim_stamp shim_timestamp(struct shim_context *context);

void shim_await_time(struct shim_context *context, uint64_t execution, const struct cap_pass *pass,
                     uint64_t host_ns);

/* Takes the times and counters that are ready. Only after a submit. */
void shim_collect_results(struct shim_context *context);

bool shim_owns_query(const struct shim_context *context, GLuint name);

/* After the app's glGetQueryiv. */
void shim_hide_current_query(const struct shim_context *context, GLenum question, GLint *answer);

/* Before the app's calls. An app may use a name that it never generated, and then must have it. */
void shim_yield_queries(struct shim_context *context, GLsizei count, const GLuint *names);
void shim_query_begins(struct shim_context *context, GLenum target, GLuint name);
void shim_query_ends(struct shim_context *context, GLenum target);

/* Whether draws count towards a result of the app's, other than a time. */
bool shim_is_counting(const struct shim_timers *timers);

bool shim_result_needs_submit(const struct shim_context *context, GLuint name, GLenum question);

/* The state `name` as it would be without the shim, given the driver's `value`. Only for the names
 * that shim_disturbs_state() accepts. */
GLint shim_undisturbed_state(struct shim_context *context, GLenum name, GLint value);
bool shim_disturbs_state(const struct shim_context *context, GLenum name);
