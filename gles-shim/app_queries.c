#include "gles-shim/context.h"

bool shim_owns_query(const struct shim_context *context, GLuint name)
{
    return shim_query_names_hold(&context->timers.names, name) ||
           (context->counting && shim_counting_owns_query(context, name));
}

void shim_hide_current_query(const struct shim_context *context, GLenum question, GLint *answer)
{
    if (context->counting && question == GL_CURRENT_QUERY && answer &&
        shim_owns_query(context, (GLuint)*answer))
        *answer = 0;
}

void shim_yield_queries(struct shim_context *context, GLsizei count, const GLuint *names)
{
    for (GLsizei i = 0; names && i < count; i++)
        if (shim_query_names_hold(&context->timers.names, names[i]))
            shim_yield_timers(context);
        else if (context->counting && shim_counting_owns_query(context, names[i]))
            shim_counting_yield_queries(context);
}

void shim_query_begins(struct shim_context *context, GLenum target, GLuint stream, GLuint name)
{
    struct shim_app_queries *queries = &context->app_queries;
    shim_yield_queries(context, 1, &name);
    if (context->counting)
        shim_counting_give_way(context, target);
    context->stale |= SHIM_STALE_PASS;
    for (size_t i = 0; target && i < CAP_COUNT(queries->active); i++)
        if (!queries->active[i].target) {
            queries->counting += target != GL_TIME_ELAPSED_EXT;
            queries->active[i].target = target;
            queries->active[i].stream = stream;
            queries->active[i].name = name;
            return;
        }
}

void shim_query_ends(struct shim_context *context, GLenum target, GLuint stream)
{
    struct shim_app_queries *queries = &context->app_queries;
    if (context->counting)
        shim_counting_give_way(context, target);
    for (size_t i = 0; target && i < CAP_COUNT(queries->active); i++)
        if (queries->active[i].target == target && queries->active[i].stream == stream) {
            queries->counting -= target != GL_TIME_ELAPSED_EXT;
            queries->active[i].target = 0;
            shim_passes_query_ended(&context->passes, queries->active[i].name);
        }
}

bool shim_result_needs_submit(const struct shim_context *context, GLuint name, GLenum question)
{
    return (question == GL_QUERY_RESULT || question == GL_QUERY_RESULT_AVAILABLE) &&
           shim_passes_hold_query(&context->passes, name);
}

bool shim_disturbs_state(const struct shim_context *context, GLenum name)
{
    return (name == GL_GPU_DISJOINT_EXT && context->gl.has_disjoint) ||
           (name == GL_DEBUG_GROUP_STACK_DEPTH && context->gl.PushDebugGroup);
}

GLint shim_undisturbed_state(struct shim_context *context, GLenum name, GLint value)
{
    struct shim_timers *timers = &context->timers;
    if (name == GL_DEBUG_GROUP_STACK_DEPTH)
        return (GLint)context->labels.app_groups + 1;
    timers->disjoint_for_us |= value != 0;
    value = value || timers->disjoint_for_app;
    timers->disjoint_for_app = false;
    return value;
}
