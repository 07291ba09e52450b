/* A context's life, its error flag, and what happens at the edges of its passes. */
#include "gles-shim/context.h"

#include "capture/platform.h"
#include "capture/signals.h"
#include "gles-shim/platform.h"
#include "gles-shim/shaders.h"
#include "gles-shim/trial/trial.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

_Thread_local struct shim_context *shim_current;

static _Atomic uint32_t last_queue;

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
    if (collect && !passes->recording.open)
        shim_collect_results(context);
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
    } else {
        shim_watch_errors(context); /* the context may be lost */
    }
    context->at_edge = false;
    context->stale |= SHIM_STALE_TARGET | SHIM_STALE_PASS;
}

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

void shim_keep_label(struct shim_context *context, char **label, const char *text)
{
    free(*label);
    *label = strdup(text);
    if (!*label)
        cap_stream_out_of_memory(context->stream);
}

bool shim_keep(struct shim_context *context, struct cap_map *map, GLuint name, void *object)
{
    bool kept = object && cap_map_add(map, name, object) == CAP_MAP_ADDED;
    if (!kept)
        cap_stream_out_of_memory(context->stream);
    return kept;
}

static struct shim_group *new_group(void)
{
    struct shim_group *group = calloc(1, sizeof(*group));
    if (group) {
        pthread_mutex_init(&group->lock, NULL);
        cap_map_init(&group->textures);
        cap_map_init(&group->renderbuffers);
        cap_map_init(&group->shaders);
        cap_map_init(&group->programs);
    }
    return group;
}

static void release_group(struct shim_group *group)
{
    if (--group->references)
        return;
    cap_map_finish(&group->textures, shim_texture_release);
    cap_map_finish(&group->renderbuffers, shim_texture_release);
    shim_free_spare_textures(group->spare_textures);
    cap_map_finish(&group->shaders, shim_shader_free);
    cap_map_finish(&group->programs, shim_program_release);
    pthread_mutex_destroy(&group->lock);
    free(group);
}

static void join_group(struct shim_context *context)
{
    struct shim_group *group = context->group;
    group->references++;
    pthread_mutex_lock(&group->lock);
    context->next_in_group = group->contexts;
    group->contexts = context;
    pthread_mutex_unlock(&group->lock);
}

static void leave_group(struct shim_context *context)
{
    struct shim_group *group = context->group;
    pthread_mutex_lock(&group->lock);
    struct shim_context **link = &group->contexts;
    while (*link != context)
        link = &(*link)->next_in_group;
    *link = context->next_in_group;
    pthread_mutex_unlock(&group->lock);
    release_group(group);
}

/* Mesa lets GLES and desktop GL share objects, and then each stream lacks the other's reads. */
static void check_group_stream(struct shim_context *context)
{
    static const char what[] = "GLES and desktop GL contexts share objects";
    struct shim_group *group = context->group;
    pthread_mutex_lock(&group->lock);
    struct cap_stream *first = group->stream = group->stream ? group->stream : context->stream;
    pthread_mutex_unlock(&group->lock);
    if (first != context->stream) {
        cap_stream_gap(first, what);
        cap_stream_gap(context->stream, what);
    }
}

struct shim_context *shim_context_new(struct shim_context *shared)
{
    struct shim_context *context = calloc(1, sizeof(*context));
    if (context)
        context->group = shared ? shared->group : new_group();
    if (!context || !context->group) {
        free(context);
        return NULL;
    }
    join_group(context);
    context->stale = SHIM_STALE_ALL;
    shim_passes_init(&context->passes,
                     (struct shim_listener){on_began, on_ended, on_submitted, context});
    shim_framebuffers_init(&context->framebuffers);
    shim_vertex_arrays_init(&context->vertex_arrays);
    cap_map_init(&context->programs.pipelines);
    return context;
}

void shim_context_free(struct shim_context *context)
{
    if (!context)
        return;
    cap_stream_forget_pending(context->stream, &context->pending);
    shim_passes_finish(&context->passes);
    shim_vertex_arrays_finish(&context->vertex_arrays);
    shim_framebuffers_finish(&context->framebuffers);
    shim_programs_finish(&context->programs);
    if (context->counting)
        shim_counting_free(context);
    free(context->trial);
    free(context->timers.queries);
    free(context->units.stored.items);
    leave_group(context);
    if (context->stream)
        cap_stream_close(context->stream);
    free(context);
}

/* The driver may be shutting down, so the last pass ends without a GL call. Work that other
 * threads have not flushed never runs, and nor does that of a parent before a fork. A signal may
 * have interrupted us, with a lock held or the pass half made. */
static void at_exit(void)
{
    struct shim_context *context = shim_current;
    if (!context || cap_stream_is_stopped(context->stream) || cap_may_be_in_signal_handler())
        return;
    context->at_edge = true;
    context->edge = (struct shim_stamp){0, CAP_TIMING_MEASURED};
    shim_plan_start(&context->passes, CAP_END_EXIT);
    shim_end_plan(context, true, false);
}

/* Registered after the stream's handler, so it runs before that. */
static void register_exit(void)
{
    atexit(at_exit);
}

static uint32_t draw_modes_of(const struct shim_driver *gl)
{
    const uint32_t simple = (2U << GL_TRIANGLE_FAN) - 1, all = (2U << GL_PATCHES) - 1;
    const uint32_t quads_and_polygons = ((1U << GL_LINES_ADJACENCY) - 1) & ~simple;
    return gl->compatibility            ? all
           : gl->es && gl->version < 31 ? simple
                                        : all & ~quads_and_polygons;
}

bool shim_context_start(struct shim_context *context)
{
    static pthread_once_t exit_once = PTHREAD_ONCE_INIT;
    struct shim_driver *gl = &context->gl;
    bool usable = shim_driver_load(gl);
    context->stream = cap_stream_open(gl->es || !gl->version ? CAP_API_GLES : CAP_API_GL);
    if (!context->stream)
        return false;
    pthread_once(&exit_once, register_exit);

    char name[CAP_MAX_NAME + 1];
    snprintf(name, sizeof(name), "%s", gl->renderer ? gl->renderer : "");
    struct cap_device device = {.name = name,
                                .clock = !gl->QueryCounter   ? CAP_CLOCK_NONE
                                         : gl->GetInteger64v ? CAP_CLOCK_CALIBRATED
                                                             : CAP_CLOCK_ESTIMATED};
    context->device = cap_stream_device(context->stream, &device);
    if (!usable) {
        cap_stream_gap(context->stream, "a context is older than GLES 2.0 or OpenGL 2.0");
        return false;
    }
    check_group_stream(context);
    context->queue = last_queue++;
    context->draw_modes = draw_modes_of(gl);
    context->units.count = (uint32_t)CAP_MIN(
        shim_driver_integer(gl, GL_MAX_COMBINED_TEXTURE_IMAGE_UNITS), SHIM_TEXTURE_UNITS);
    shim_labels_start(context);
    shim_counting_start(context);
    shim_trial_start(context);
    return true;
}
