/* The context's error flag, which we read and then owe to the app. */
#include "gles-shim/context.h"

#include <string.h>

static void note_loss(struct shim_context *context, GLenum error)
{
    if (error == GL_CONTEXT_LOST)
        cap_stream_gpu_lost(context->stream);
}

static void owe_error(struct shim_errors *errors, GLenum error)
{
    bool is_new = errors->count < CAP_COUNT(errors->owed);
    for (uint32_t i = 0; i < errors->count; i++)
        is_new &= errors->owed[i] != error;
    if (is_new && (errors->count == 0 || errors->has_flags || error == GL_CONTEXT_LOST))
        errors->owed[errors->count++] = error;
}

/* A flag that stayed set would be blamed on the next call that we check. Some drivers report an
 * error for ever, so a repeat ends the search. */
static void take_errors(struct shim_context *context, GLenum error)
{
    struct shim_errors *errors = &context->errors;
    for (size_t i = 0; error != GL_NO_ERROR && i < CAP_COUNT(errors->owed); i++) {
        GLenum next = context->gl.GetError();
        next = next == error ? GL_NO_ERROR : next;
        errors->has_flags |= next != GL_NO_ERROR;
        note_loss(context, error);
        owe_error(errors, error);
        error = next;
    }
}

void shim_watch_errors(struct shim_context *context)
{
    (void)shim_accepted(context);
}

bool shim_accepted(struct shim_context *context)
{
    GLenum error = context->gl.GetError();
    take_errors(context, error);
    return error == GL_NO_ERROR;
}

GLenum shim_get_error(struct shim_context *context, GLenum from_driver)
{
    struct shim_errors *errors = &context->errors;
    note_loss(context, from_driver);
    if (errors->count == 0)
        return from_driver;
    take_errors(context, from_driver);
    GLenum error = errors->owed[0];
    memmove(errors->owed, errors->owed + 1, --errors->count * sizeof(error));
    return error;
}

bool shim_generate_queries(struct shim_context *context, struct shim_query_names *names,
                           GLuint *items, uint32_t count)
{
    shim_watch_errors(context);
    context->gl.GenQueries((GLsizei)count, items);
    GLenum error = context->gl.GetError();
    if (error == GL_OUT_OF_MEMORY)
        cap_stream_gap(context->stream, "the driver had no memory for our queries");
    else
        take_errors(context, error);
    if (error == GL_NO_ERROR)
        *names = shim_query_names_of(items, count);
    return error == GL_NO_ERROR;
}
