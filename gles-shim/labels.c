#include "capture/label.h"
#include "gles-shim/context.h"

#include <string.h>

void shim_labels_start(struct shim_context *context)
{
    const struct shim_driver *gl = &context->gl;
    struct shim_labels *labels = &context->labels;
    if (!gl->PushDebugGroup)
        return;
    labels->debug_output = gl->IsEnabled(GL_DEBUG_OUTPUT);
    /* The stack starts with a default group, and a text's limit counts its NUL. */
    labels->most_groups = CAP_MAX(shim_driver_integer(gl, GL_MAX_DEBUG_GROUP_STACK_DEPTH), 1) - 1;
    labels->longest_text = CAP_MAX(shim_driver_integer(gl, GL_MAX_DEBUG_MESSAGE_LENGTH), 1) - 1;
}

void shim_mute_debug_output(const struct shim_context *context, bool mute)
{
    const struct shim_driver *gl = &context->gl;
    if (gl->PushDebugGroup && context->labels.debug_output && !context->in_list)
        (mute ? gl->Disable : gl->Enable)(GL_DEBUG_OUTPUT);
}

/* A push or pop would otherwise reach the app's callback or log. `text` is NULL for a pop. */
static void change_group_quietly(struct shim_context *context, const char *text)
{
    const struct shim_driver *gl = &context->gl;
    const struct shim_labels *labels = &context->labels;
    shim_mute_debug_output(context, true);
    if (text)
        gl->PushDebugGroup(GL_DEBUG_SOURCE_THIRD_PARTY, 0,
                           (GLsizei)strnlen(text, labels->longest_text), text);
    else
        gl->PopDebugGroup();
    shim_mute_debug_output(context, false);
}

void shim_open_label(struct shim_context *context, const struct cap_recording *recording)
{
    const struct shim_driver *gl = &context->gl;
    struct shim_labels *labels = &context->labels;
    const struct cap_pass *pass = cap_recording_open_pass(recording);
    bool possible =
        gl->PushDebugGroup ? labels->app_groups < labels->most_groups : gl->PushGroupMarker != NULL;
    if (labels->open || !pass || !possible || context->in_list ||
        !cap_stream_is_live(context->stream))
        return;

    char text[CAP_LABEL_SIZE];
    struct cap_target target = cap_recording_target(recording, pass);
    cap_driver_label(&target, cap_recording_label(recording, pass->outer_label), pass->serial,
                     text);
    if (gl->PushDebugGroup)
        change_group_quietly(context, text);
    else
        gl->PushGroupMarker(0, text);
    labels->open = true;
}

void shim_close_label(struct shim_context *context)
{
    if (!context->labels.open)
        return;
    if (context->gl.PushDebugGroup)
        change_group_quietly(context, NULL);
    else
        context->gl.PopGroupMarker();
    context->labels.open = false;
    context->stale |= SHIM_STALE_PASS;
}

static void copy_text(char copy[CAP_MAX_NAME + 2], GLsizei length, const GLchar *text)
{
    /* One byte more than is kept shows whether the last character is whole. */
    size_t size = length < 0 ? CAP_MAX_NAME + 1 : CAP_MIN((size_t)length, CAP_MAX_NAME + 1);
    size = text ? strnlen(text, size) : 0;
    if (size)
        memcpy(copy, text, size);
    copy[size] = '\0';
    copy[cap_name_size(copy)] = '\0';
}

static void push(struct shim_context *context, uint32_t *depth, GLsizei length, const GLchar *text)
{
    char copy[CAP_MAX_NAME + 2];
    copy_text(copy, length, text);
    cap_recording_push_label(&context->passes.recording, copy, NULL, 0);
    ++*depth;
}

static void pop(struct shim_context *context, uint32_t *depth)
{
    shim_close_label(context);
    if (*depth == 0)
        return;
    shim_passes_pop_label(&context->passes);
    context->stale |= SHIM_STALE_PASS;
    --*depth;
}

void shim_push_group(struct shim_context *context, GLenum source, GLsizei length,
                     const GLchar *text)
{
    struct shim_labels *labels = &context->labels;
    shim_close_label(context);
    if ((source == GL_DEBUG_SOURCE_APPLICATION || source == GL_DEBUG_SOURCE_THIRD_PARTY) && text &&
        labels->app_groups < labels->most_groups &&
        (length < 0 ? strlen(text) : (size_t)length) <= labels->longest_text)
        push(context, &labels->app_groups, length, text);
}

void shim_pop_group(struct shim_context *context)
{
    pop(context, &context->labels.app_groups);
}

void shim_push_marker(struct shim_context *context, GLsizei length, const GLchar *text)
{
    shim_close_label(context);
    push(context, &context->labels.app_markers, length ? length : -1, text);
}

void shim_pop_marker(struct shim_context *context)
{
    pop(context, &context->labels.app_markers);
}

void shim_label_object(struct shim_context *context, GLenum type, GLuint name, GLsizei length,
                       const GLchar *text)
{
    char copy[CAP_MAX_NAME + 2];
    copy_text(copy, length, text);
    if (type == GL_FRAMEBUFFER)
        shim_label_framebuffer(context, name, copy);
    else if (type == GL_TEXTURE || type == GL_RENDERBUFFER)
        shim_label_texture(context, shim_texture_of_type(context, type, name), copy);
    context->stale |= SHIM_STALE_TARGET;
}
