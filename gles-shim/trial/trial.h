/* A trial in one context (see capture/trial/trial.h). Nothing else in the shim changes what an app
 * renders. But for the first, call these only where `context->trial` is set. */
#pragma once
#include "gles-shim/context.h"

/* Sets `context->trial`, for free(), if the stream has one. Call with the context current. */
void shim_trial_start(struct shim_context *context);

/* When a render pass has begun, before the driver sees its first draw or clear. */
void shim_trial_pass_began(struct shim_context *context);

/* Before a call that is known to end the open pass, if there is one. */
void shim_trial_pass_ends(struct shim_context *context);

/* Once the stream has a render pass. */
void shim_trial_pass_recorded(struct shim_context *context);

/* Before a call after which `framebuffer` is no longer drawn to (CAP_TRAIT_REBOUND), or has other
 * attachments (CAP_TRAIT_REATTACHED). */
void shim_trial_leave(struct shim_context *context, const struct shim_framebuffer *framebuffer,
                      enum cap_pass_trait how);

/* In place of shim_clear_buffer() for a clear that names its framebuffer, and before that call. */
void shim_trial_clear_named(struct shim_context *context, GLuint framebuffer, GLenum buffer,
                            GLint draw_buffer, GLenum takes);

/* After a blit that resolved, before it goes to the stream. */
void shim_trial_resolved(struct shim_context *context);

/* Before a swap, to hash the surface, which is NULL if we do not know it; and if that succeeded. */
void shim_trial_begin_swap(struct shim_context *context, const struct shim_surface *surface);
void shim_trial_swapped(struct shim_context *context);

/* An accepted read-back is hashed by making the app's call again, between these two, with the
 * memory and size that the first gives. It gives NULL if there is nothing to repeat. `rows` counts
 * those of every layer. */
void *shim_trial_begin_read(struct shim_context *context, GLsizei width, int64_t rows,
                            GLenum format, GLenum type, GLsizei *size);
void *shim_trial_begin_bound_read(struct shim_context *context, GLenum target, GLint level,
                                  GLenum format, GLenum type, GLsizei *size);
void *shim_trial_begin_named_read(struct shim_context *context, GLuint texture, GLint level,
                                  GLenum format, GLenum type, GLsizei *size);
void shim_trial_end_read(struct shim_context *context);
