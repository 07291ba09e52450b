/* A context's life, and that of its share group. */
#include "gles-shim/context.h"

#include "capture/signals.h"
#include "gles-shim/platform.h"
#include "gles-shim/shaders.h"
#include "gles-shim/trial/trial.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

_Thread_local struct shim_context *shim_current;

static _Atomic uint32_t last_queue;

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
    shim_passes_init(&context->passes, shim_edge_listener(context));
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

/* A trial goes on hashing after the last frame. */
static bool has_ended(const struct cap_stream *stream)
{
    return !cap_stream_is_live(stream) && !cap_stream_trial(stream);
}

void shim_retire_if_done(struct shim_context *context)
{
    if (!has_ended(context->stream) || shim_awaits_results(context))
        return;
    if (context->timers.queries)
        shim_yield_timers(context);
    if (context->counting)
        shim_counting_yield_queries(context);
    context->is_retired = true;
    shim_current = NULL;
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
    context->is_retired = has_ended(context->stream);
    if (context->is_retired)
        return true;
    context->queue = last_queue++;
    context->draw_modes = draw_modes_of(gl);
    context->units.count = (uint32_t)CAP_MIN(
        shim_driver_integer(gl, GL_MAX_COMBINED_TEXTURE_IMAGE_UNITS), SHIM_TEXTURE_UNITS);
    shim_labels_start(context);
    shim_counting_start(context);
    shim_trial_start(context);
    return true;
}
