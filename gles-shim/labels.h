/* Our debug group around each pass, and the app's groups and markers. */
#pragma once
#include "capture/recording.h"
#include "gles-shim/gl.h"

struct shim_context;

struct shim_labels {
    bool open;         /* ours, which is then the innermost */
    bool debug_output; /* the app's GL_DEBUG_OUTPUT */
    uint32_t app_groups, app_markers;
    uint32_t most_groups, longest_text;
};

void shim_labels_start(struct shim_context *context);

/* Around a call of ours that the driver could tell the app's debug callback or log of. */
void shim_mute_debug_output(const struct shim_context *context, bool mute);

/* For the open pass of `recording`. Each does nothing if it has been done. */
void shim_open_label(struct shim_context *context, const struct cap_recording *recording);
void shim_close_label(struct shim_context *context);

/* Before the app's calls. */
void shim_push_group(struct shim_context *context, GLenum source, GLsizei length,
                     const GLchar *text);
void shim_pop_group(struct shim_context *context);
void shim_push_marker(struct shim_context *context, GLsizei length, const GLchar *text);
void shim_pop_marker(struct shim_context *context);

/* After the app's call. A negative `length` means that `text` ends with a NUL. */
void shim_label_object(struct shim_context *context, GLenum type, GLuint name, GLsizei length,
                       const GLchar *text);
