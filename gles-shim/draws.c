#include "gles-shim/draws.h"

#include <string.h>

static uint32_t slots_sampled_as(const struct shim_target *target, GLuint texture)
{
    uint32_t found = 0;
    for (uint32_t slots = target->slots; slots;) {
        uint32_t slot = shim_take_slot(&slots);
        found |= target->views[slot].sampled_as == texture ? SHIM_SLOT(slot) : 0;
    }
    return found;
}

/* The attachments that the programs in use sample. */
static uint32_t sampled_slots(const struct shim_context *context, const struct shim_in_use *in_use)
{
    uint32_t slots = 0;
    for (uint32_t p = 0; p < in_use->count; p++)
        for (uint32_t i = 0; i < in_use->programs[p]->samplers.count; i++) {
            const struct shim_sampler *sampler = &in_use->programs[p]->samplers.items[i];
            GLuint texture = context->units.textures[sampler->unit][sampler->kind];
            if (texture && shim_may_be_attached(&context->framebuffers, texture))
                slots |= slots_sampled_as(&context->passes.bound, texture);
        }
    return slots;
}

bool shim_prepare_draw(struct shim_context *context)
{
    struct shim_passes *passes = &context->passes;
    struct shim_in_use *in_use = &context->programs.drawing;
    if (context->stale & SHIM_STALE_PROGRAM)
        shim_find_programs(context, false, in_use);
    if ((!in_use->any && !context->gl.compatibility) || !shim_refresh_target(context))
        return false;

    uint32_t sampled = sampled_slots(context, in_use);
    bool pass_is_stale = (context->stale & SHIM_STALE_PASS) || sampled;
    if (pass_is_stale) {
        shim_passes_draw(passes, sampled);
        shim_open_label(context, &passes->recording);
    }
    struct cap_pass *pass = cap_recording_open_pass(&passes->recording);
    if (!pass) {
        cap_stream_out_of_memory(context->stream);
        return false;
    }
    if (pass_is_stale && (context->feeds_back || shim_is_counting(&context->app_queries)))
        pass->traits |= CAP_TRAIT_FEEDS_APP;
    shim_passes_use_program(passes, in_use->number,
                            shim_vertex_size(&context->vertex_arrays, in_use));
    shim_note_draw_accesses(context);
    return true;
}

void shim_note_invalid_mode(struct shim_context *context, GLenum mode)
{
    if (mode == GL_QUADS && !context->gl.es)
        cap_stream_gap(context->stream,
                       "the app draws GL_QUADS in a core profile, which only some drivers reject");
}

void shim_multi_draw(struct shim_context *context, GLenum mode, GLenum index_type,
                     const GLsizei *counts, GLsizei draws)
{
    uint64_t items = 0;
    for (GLsizei i = 0; i < draws; i++) {
        if (!counts || counts[i] < 0)
            return;
        items += (uint64_t)counts[i];
    }
    if (draws > 0 && shim_may_draw(context, mode, index_type)) {
        context->passes.recording.pending.draws += (uint32_t)draws;
        context->passes.recording.pending.items += items;
    }
}

void shim_indirect_draw(struct shim_context *context, GLenum mode, GLenum index_type, GLsizei draws)
{
    if (draws > 0 && shim_may_draw(context, mode, index_type)) {
        context->passes.recording.pending.draws += (uint32_t)draws;
        context->passes.recording.pending.uncounted += (uint32_t)draws;
    }
}

static void clear(struct shim_context *context, uint32_t buffers)
{
    if (shim_refresh_target(context))
        shim_passes_clear(&context->passes, buffers);
    context->stale |= SHIM_STALE_PASS;
}

void shim_clear(struct shim_context *context, GLbitfield mask)
{
    GLbitfield valid = GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT |
                       (context->gl.compatibility ? GL_ACCUM_BUFFER_BIT : 0);
    if (!(mask & ~valid))
        clear(context, (mask & GL_COLOR_BUFFER_BIT ? SHIM_SLOT(SHIM_COLORS) - 1 : 0) |
                           (mask & GL_DEPTH_BUFFER_BIT ? SHIM_SLOT(SHIM_DEPTH) : 0) |
                           (mask & GL_STENCIL_BUFFER_BIT ? SHIM_SLOT(SHIM_STENCIL) : 0));
}

static uint32_t buffers_named(GLenum buffer, GLint draw_buffer, GLenum takes)
{
    if (buffer == GL_COLOR && takes != GL_DEPTH_STENCIL)
        return (GLuint)draw_buffer < SHIM_COLORS ? SHIM_SLOT(draw_buffer) : 0;
    if (buffer != takes || takes == GL_NONE || draw_buffer != 0)
        return 0;
    return (buffer != GL_STENCIL ? SHIM_SLOT(SHIM_DEPTH) : 0) |
           (buffer != GL_DEPTH ? SHIM_SLOT(SHIM_STENCIL) : 0);
}

void shim_clear_buffer(struct shim_context *context, const struct shim_framebuffer *framebuffer,
                       GLenum buffer, GLint draw_buffer, GLenum takes)
{
    uint32_t buffers = buffers_named(buffer, draw_buffer, takes);
    if (framebuffer == context->framebuffers.draw) {
        clear(context, buffers);
        return;
    }
    struct shim_target target;
    shim_framebuffer_target(context, framebuffer, false, &target);
    shim_passes_bind(&context->passes, &target);
    shim_passes_clear(&context->passes, buffers);
    shim_target_finish(&target);
    context->stale |= SHIM_STALE_TARGET;
}

void shim_plan_dispatch(struct shim_context *context, uint64_t groups)
{
    struct cap_recording *recording = &context->passes.plan.recording;
    struct shim_in_use in_use;
    shim_find_programs(context, true, &in_use);
    shim_plan_start(&context->passes, CAP_END_COMPUTE);
    shim_plan_record(&context->passes, CAP_OP_COMPUTE);
    shim_note_dispatch_accesses(context, recording, &in_use);
    recording->pending = groups == CAP_UNKNOWN ? (struct cap_tally){.uncounted = 1}
                                               : (struct cap_tally){.items = groups};
    cap_recording_tally(recording, in_use.number);
}

/* Apps set the same state again and again, which must not send each draw the slow way. */
static void set_flag(struct shim_context *context, bool *flag, bool on)
{
    context->stale |= *flag != on ? SHIM_STALE_PASS : 0;
    *flag = on;
}

static void set_mask(struct shim_context *context, uint8_t *mask, unsigned bits)
{
    context->stale |= *mask != (uint8_t)bits ? SHIM_STALE_PASS : 0;
    *mask = (uint8_t)bits;
}

/* Until the app sets the box, it has the size of the context's first surface, or none. */
static void set_scissor_test(struct shim_context *context, bool on)
{
    struct shim_raster *raster = &context->passes.raster;
    raster->scissor_test = on;
    if (on && !raster->has_scissor)
        context->gl.GetIntegerv(GL_SCISSOR_BOX, raster->scissor);
}

void shim_enable(struct shim_context *context, GLenum capability, bool on)
{
    struct shim_raster *raster = &context->passes.raster;
    if (capability == GL_DEPTH_TEST)
        set_flag(context, &raster->depth_test, on);
    else if (capability == GL_STENCIL_TEST)
        set_flag(context, &raster->stencil_test, on);
    else if (capability == GL_RASTERIZER_DISCARD && context->gl.version >= 30)
        set_flag(context, &raster->discard, on);
    else if (capability == GL_SAMPLE_ALPHA_TO_COVERAGE)
        set_flag(context, &raster->alpha_to_coverage, on);
    else if (capability == GL_DEPTH_BOUNDS_TEST_EXT && on)
        cap_stream_gap(context->stream,
                       "the app uses EXT_depth_bounds_test, which the shim does not model");
    else if (capability == GL_SHADER_PIXEL_LOCAL_STORAGE_EXT && on)
        cap_stream_gap(
            context->stream,
            "the app uses EXT_shader_pixel_local_storage, which the shim does not model");
    else if (capability == GL_SCISSOR_TEST)
        set_scissor_test(context, on);
    else if (capability == GL_DEBUG_OUTPUT)
        context->labels.debug_output = on;
}

void shim_set_feedback(struct shim_context *context, bool on)
{
    set_flag(context, &context->feeds_back, on);
}

void shim_set_scissor(struct shim_context *context, const GLint box[4])
{
    struct shim_raster *raster = &context->passes.raster;
    if (box && box[2] >= 0 && box[3] >= 0) {
        memcpy(raster->scissor, box, sizeof(raster->scissor));
        raster->has_scissor = true;
    }
}

void shim_set_color_mask(struct shim_context *context, GLuint first, GLuint count, GLboolean red,
                         GLboolean green, GLboolean blue, GLboolean alpha)
{
    unsigned channels = (red ? SHIM_RED : 0) | (green ? SHIM_GREEN : 0) | (blue ? SHIM_BLUE : 0) |
                        (alpha ? SHIM_ALPHA : 0);
    for (GLuint i = first; i < SHIM_COLORS && i - first < count; i++)
        set_mask(context, &context->passes.raster.color_masks[i], channels);
}

void shim_set_depth_mask(struct shim_context *context, GLboolean on)
{
    set_flag(context, &context->passes.raster.depth_mask, on);
}

static bool includes_face(GLenum faces, int face)
{
    return faces == GL_FRONT_AND_BACK || faces == (face ? GL_BACK : GL_FRONT);
}

void shim_set_stencil_mask(struct shim_context *context, GLenum faces, GLuint mask)
{
    for (int face = 0; face < 2; face++)
        if (includes_face(faces, face))
            set_mask(context, &context->passes.raster.stencil_masks[face], mask);
}

static bool is_stencil_operation(GLenum operation)
{
    return (operation >= GL_KEEP && operation <= GL_DECR) || operation == GL_ZERO ||
           operation == GL_INVERT || operation == GL_INCR_WRAP || operation == GL_DECR_WRAP;
}

void shim_set_stencil_operations(struct shim_context *context, GLenum faces, GLenum on_fail,
                                 GLenum on_depth_fail, GLenum on_pass)
{
    if (!is_stencil_operation(on_fail) || !is_stencil_operation(on_depth_fail) ||
        !is_stencil_operation(on_pass))
        return;
    for (int face = 0; face < 2; face++)
        if (includes_face(faces, face))
            set_flag(context, &context->passes.raster.stencil_changes[face],
                     on_fail != GL_KEEP || on_depth_fail != GL_KEEP || on_pass != GL_KEEP);
}
