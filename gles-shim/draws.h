/* Draws, clears and dispatches, and the state that decides what they touch. All of these come
 * before the app's call, and leave out what the driver would reject for its arguments. */
#pragma once
#include "gles-shim/accesses.h"

/* Catches up with `context->stale`. False if the draw would draw nothing. */
bool shim_prepare_draw(struct shim_context *context);

__attribute__((cold)) void shim_note_invalid_mode(struct shim_context *context, GLenum mode);

static inline bool shim_may_draw(struct shim_context *context, GLenum mode, GLenum index_type)
{
    if (mode >= 32 || !(context->draw_modes >> mode & 1)) {
        shim_note_invalid_mode(context, mode);
        return false;
    }
    if (index_type != GL_UNSIGNED_SHORT && index_type != GL_UNSIGNED_INT &&
        index_type != GL_UNSIGNED_BYTE)
        return false;
    /* Between most draws, only the textures change. */
    if (context->stale == SHIM_STALE_TEXTURES) {
        shim_note_draw_accesses(context);
        return true;
    }
    return !context->stale || shim_prepare_draw(context);
}

/* The index type of a draw that has no indices. */
#define SHIM_UNINDEXED GL_UNSIGNED_SHORT

static inline void shim_draw(struct shim_context *context, GLenum mode, GLenum index_type,
                             GLsizei count, GLsizei instances)
{
    if (count >= 0 && instances >= 0 && shim_may_draw(context, mode, index_type)) {
        context->passes.recording.pending.draws++;
        context->passes.recording.pending.items += (uint64_t)count * (uint64_t)instances;
    }
}

void shim_multi_draw(struct shim_context *context, GLenum mode, GLenum index_type,
                     const GLsizei *counts, GLsizei draws);

/* Draws whose vertices only the GPU knows. */
void shim_indirect_draw(struct shim_context *context, GLenum mode, GLenum index_type,
                        GLsizei draws);

void shim_clear(struct shim_context *context, GLbitfield mask);

/* `takes` is the one buffer other than GL_COLOR that this form of the call accepts, if any. */
void shim_clear_buffer(struct shim_context *context, const struct shim_framebuffer *framebuffer,
                       GLenum buffer, GLint draw_buffer, GLenum takes);

/* Plans a dispatch. `groups` may be CAP_UNKNOWN. */
void shim_plan_dispatch(struct shim_context *context, uint64_t groups);

void shim_enable(struct shim_context *context, GLenum capability, bool on);
void shim_set_feedback(struct shim_context *context, bool on);
void shim_set_scissor(struct shim_context *context, const GLint box[4]);
void shim_set_color_mask(struct shim_context *context, GLuint first, GLuint count, GLboolean red,
                         GLboolean green, GLboolean blue, GLboolean alpha);
void shim_set_depth_mask(struct shim_context *context, GLboolean on);
void shim_set_stencil_mask(struct shim_context *context, GLenum faces, GLuint mask);
void shim_set_stencil_operations(struct shim_context *context, GLenum faces, GLenum on_fail,
                                 GLenum on_depth_fail, GLenum on_pass);
