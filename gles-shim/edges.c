/* What happens where a pass begins and ends: its record, its label, its timestamps and its
 * counters. */
#include "capture/platform.h"
#include "gles-shim/context.h"
#include "gles-shim/trial/trial.h"

static void mark_edge(struct shim_context *context)
{
    if (context->at_edge)
        return;
    shim_close_label(context);
    context->edge = shim_timestamp(context);
    if (context->counting)
        shim_span_end(context);
    context->at_edge = true;
}

static void set_timer(struct cap_recording *recording, int edge, struct shim_stamp stamp)
{
    struct cap_pass *pass = cap_recording_open_pass(recording);
    pass->timers[edge] = stamp.number;
    if (pass->timing == CAP_TIMING_MEASURED)
        pass->timing = (uint8_t)stamp.timing;
}

static void enter_pass(struct shim_context *context, struct cap_recording *recording)
{
    mark_edge(context);
    bool waited = context->counting &&
                  shim_span_begin(context, cap_recording_open_pass(recording)->operation);
    set_timer(recording, 0, waited ? shim_timestamp(context) : context->edge);
    shim_open_label(context, recording);
}

static void on_began(void *argument, struct cap_recording *recording)
{
    struct shim_context *context = argument;
    /* The app may delete a texture that the pass has sampled, before the pass is recorded. */
    cap_stream_begin_submit(context->stream, &context->pending);
    enter_pass(context, recording);
    context->at_edge = false;
    if (context->trial)
        shim_trial_pass_began(context);
}

static struct cap_submit submit_of(const struct shim_context *context, enum cap_submit_part part)
{
    return (struct cap_submit){context->device, context->queue, cap_monotonic_ns(), part};
}

/* Each pass goes to the stream at once, so that none is held back by an app that idles. */
static void on_ended(void *argument, struct cap_recording *recording)
{
    struct shim_context *context = argument;
    const struct cap_pass *pass = cap_recording_open_pass(recording);
    if (pass->operation == CAP_OP_RENDER) {
        mark_edge(context);
        set_timer(recording, 1, context->edge);
        context->stale |= SHIM_STALE_PASS;
    }
    if (context->trial && pass->operation == CAP_OP_RESOLVE &&
        context->passes.plan.cause == CAP_END_BLIT)
        shim_trial_resolved(context);
    cap_recording_end(recording);
    struct cap_submit submit = submit_of(context, CAP_SUBMIT_CONTINUES);
    uint64_t execution = cap_stream_submit(context->stream, &submit, recording);
    if (pass->operation == CAP_OP_RENDER)
        cap_stream_end_submit(context->stream, &context->pending);
    if (context->trial && pass->operation == CAP_OP_RENDER)
        shim_trial_pass_recorded(context);
    if (execution != CAP_UNKNOWN && pass->timing == CAP_TIMING_MEASURED)
        shim_await_time(context, execution, pass, submit.host_ns);
    if (context->counting)
        shim_span_recorded(context, pass->operation, execution);
    shim_fill_stored_textures(context);
}

static void on_submitted(void *argument)
{
    static const struct cap_recording nothing;
    struct shim_context *context = argument;
    struct cap_submit submit = submit_of(context, CAP_SUBMIT_REST);
    if (shim_has_interop())
        cap_stream_gap(
            context->stream,
            "the app can share GL images with OpenCL or CUDA, which the shim cannot see");
    cap_stream_submit(context->stream, &submit, &nothing);
}

struct shim_listener shim_edge_listener(struct shim_context *context)
{
    return (struct shim_listener){on_began, on_ended, on_submitted, context};
}

void shim_begin_plan(struct shim_context *context)
{
    struct shim_passes *passes = &context->passes;
    struct cap_pass *pass = cap_recording_open_pass(&passes->plan.recording);
    if (pass)
        shim_plan_identify(passes);
    if (context->trial && passes->plan.splits)
        shim_trial_pass_ends(context);
    if (shim_plan_is_nested(passes)) {
        if (pass)
            pass->timing = CAP_TIMING_NESTED;
    } else if (pass) {
        enter_pass(context, &passes->plan.recording);
    } else if (passes->recording.open) {
        mark_edge(context);
        if (context->counting)
            shim_span_settle(context);
    }
}

void shim_end_plan(struct shim_context *context, bool accepted, bool collect)
{
    struct shim_passes *passes = &context->passes;
    collect = collect && accepted && passes->plan.submits;
    if (passes->plan.recording.open && !shim_plan_is_nested(passes)) {
        shim_close_label(context);
        set_timer(&passes->plan.recording, 1, shim_timestamp(context));
        if (context->counting)
            shim_span_end(context);
    }
    if (accepted)
        shim_plan_commit(passes);
    else
        shim_plan_cancel(passes);
    context->at_edge = false;
    context->stale |= SHIM_STALE_PASS;
    /* Asking for a result can flush, which must not happen inside a pass. */
    if (collect && !passes->recording.open) {
        shim_collect_results(context);
        shim_retire_if_done(context);
    }
}

void shim_begin_split(struct shim_context *context, enum cap_end cause)
{
    shim_plan_start(&context->passes, cause);
    shim_begin_plan(context);
}

void shim_leave(struct shim_context *context, const struct shim_framebuffer *framebuffer,
                enum cap_pass_trait how)
{
    if (context->trial)
        shim_trial_leave(context, framebuffer, how);
    context->passes.left |= how;
}

void shim_begin_swap(struct shim_context *context, const struct shim_surface *surface)
{
    if (context->trial)
        shim_trial_pass_ends(context);
    if (context->passes.recording.open)
        mark_edge(context);
    if (context->trial)
        shim_trial_begin_swap(context, surface);
}

static void present(struct shim_context *context, const struct shim_image *image)
{
    if (image)
        cap_stream_image_event(context->stream, shim_image_number(image), CAP_IMAGE_PRESENTED);
}

void shim_end_swap(struct shim_context *context, struct shim_surface *surface)
{
    if (surface && context->trial)
        shim_trial_swapped(context);
    if (surface) {
        pthread_mutex_lock(&surface->lock);
        shim_passes_swap(&context->passes, surface);
        present(context, surface->color);
        /* One enum invalidates a pbuffer's samples and its colour, so they have one fate. */
        present(context, surface->is_window ? NULL : surface->samples);
        pthread_mutex_unlock(&surface->lock);
        cap_stream_frame(context->stream, CAP_FRAME_PRESENT);
        shim_collect_results(context);
        shim_retire_if_done(context);
    } else {
        shim_watch_errors(context); /* the context may be lost */
    }
    context->at_edge = false;
    context->stale |= SHIM_STALE_TARGET | SHIM_STALE_PASS;
}
