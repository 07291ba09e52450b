#include "gles-shim/window_system.h"

#include "capture/trial/trial.h"

static _Atomic(struct cap_stream *) latest_stream;
static _Atomic bool ran_out_of_memory; /* and no stream has been told */

static _Thread_local struct thread {
    struct shim_resource *context, *draw, *read; /* held */
    bool in_driver;
} thread;

static struct shim_context *started_context(bool is_retired)
{
    struct shim_context *context =
        thread.context && thread.context->followed ? thread.context->context : NULL;
    return context && context->is_retired == is_retired ? context : NULL;
}

static struct shim_context *followed_context(void)
{
    return started_context(false);
}

struct shim_context *shim_retired_context(void)
{
    return thread.in_driver ? NULL : started_context(true);
}

void shim_enter_driver(void)
{
    thread.in_driver = true;
    shim_current = NULL;
}

void shim_leave_driver(void)
{
    thread.in_driver = false;
    shim_current = followed_context();
}

bool shim_is_in_driver(void)
{
    return thread.in_driver;
}

void shim_out_of_memory(void)
{
    /* The latest stream may be closed, and then has no thread to write this. */
    struct cap_stream *stream = shim_current ? shim_current->stream : latest_stream;
    stream = stream ? cap_stream_open(cap_stream_api(stream)) : NULL;
    if (!stream) {
        ran_out_of_memory = true;
        return;
    }
    cap_stream_out_of_memory(stream);
    cap_stream_close(stream);
}

static void use_stream(struct cap_stream *stream)
{
    latest_stream = stream;
    if (stream && atomic_exchange(&ran_out_of_memory, false))
        cap_stream_out_of_memory(stream);
}

struct shim_resource *shim_find_surface(struct shim_handle handle)
{
    return shim_is_named(thread.draw, handle.display, handle.value) ? thread.draw
                                                                    : shim_listed_surface(handle);
}

const struct shim_surface *shim_drawn_surface(struct shim_handle handle)
{
    return thread.draw && shim_is_named(thread.draw, handle.display, handle.value)
               ? &thread.draw->surface
               : NULL;
}

const void *shim_current_display(void)
{
    return thread.context ? thread.context->handle.display : NULL;
}

static bool is_current(struct shim_binding binding)
{
    return shim_is_named(thread.context, binding.display, binding.context) &&
           shim_is_named(thread.draw, binding.display, binding.draw) &&
           shim_is_named(thread.read, binding.display, binding.read);
}

void shim_begin_switch(struct shim_binding binding)
{
    struct shim_context *context = shim_current;
    if (!context || is_current(binding))
        return;
    shim_begin_split(context, CAP_END_CONTEXT);
    /* The switch flushes in any case, and the context may never be current again. */
    shim_collect_results(context);
}

/* A handle that we did not see being made is a plain X window, or was made behind our back. */
static struct shim_resource *hold_surface(const void *display, uintptr_t value)
{
    struct shim_handle handle = {display, value};
    struct shim_resource *surface = shim_hold_surface(handle);
    if (surface || !value || !(surface = shim_add_surface(handle)))
        return surface;
    surface->surface.is_window = true;
    surface->surface.is_shown = display != NULL; /* EGL's can be anything, such as a stream */
    surface->x_drawable = value;
    return shim_hold_surface(handle);
}

static struct shim_resource *hold_context(struct shim_handle handle)
{
    struct shim_resource *resource = shim_hold_context(handle);
    bool is_strange = !resource && handle.value;
    if (is_strange && shim_add_context(handle, 0))
        resource = shim_hold_context(handle);
    if (!resource || resource->started)
        return resource;

    struct shim_context *context = resource->context;
    resource->started = true;
    resource->followed = shim_context_start(context);
    if (context->stream)
        use_stream(context->stream);
    if (context->stream && is_strange)
        cap_stream_gap(context->stream, "a context was created where the shim could not see it");
    return resource;
}

static void rebind(struct shim_binding binding)
{
    struct thread before = thread;
    if (shim_current) {
        shim_end_plan(shim_current, true, false);
        shim_current->framebuffers.draw_surface = shim_current->framebuffers.read_surface = NULL;
    }
    thread.context = hold_context((struct shim_handle){binding.display, binding.context});
    thread.draw = hold_surface(binding.display, binding.draw);
    thread.read = hold_surface(binding.display, binding.read);
    shim_current = followed_context();
    shim_release_resource(before.context);
    shim_release_resource(before.draw);
    shim_release_resource(before.read);
}

void shim_end_switch(struct shim_binding binding, bool succeeded, shim_measure *measure,
                     void *display)
{
    if (!succeeded) {
        if (shim_current)
            shim_end_plan(shim_current, false, false);
        return;
    }
    if (!is_current(binding))
        rebind(binding);
    struct shim_context *context = shim_current;
    if (!context)
        return;
    /* Some apps make their context current before every call. Swaps keep a known size fresh. */
    if (thread.draw && (!context->framebuffers.draw_surface || !thread.draw->surface.color))
        measure(display, thread.draw, thread.context);
    if (thread.read && thread.read != thread.draw)
        measure(display, thread.read, thread.context);
    if (thread.draw) {
        pthread_mutex_lock(&thread.draw->surface.lock);
        shim_surface_record(&thread.draw->surface, context->stream);
        pthread_mutex_unlock(&thread.draw->surface.lock);
    }
    context->framebuffers.draw_surface = thread.draw ? &thread.draw->surface : NULL;
    context->framebuffers.read_surface = thread.read ? &thread.read->surface : NULL;
    context->stale |= SHIM_STALE_TARGET;
}

void shim_set_surface_size(struct shim_resource *surface, uint32_t width, uint32_t height)
{
    pthread_mutex_lock(&surface->surface.lock);
    if (!shim_surface_resize(&surface->surface, width, height) && shim_current)
        cap_stream_out_of_memory(shim_current->stream);
    if (shim_current)
        shim_surface_record(&surface->surface, shim_current->stream);
    pthread_mutex_unlock(&surface->surface.lock);
}

static void show(struct shim_resource *surface)
{
    if (!surface)
        return;
    pthread_mutex_lock(&surface->surface.lock);
    shim_surface_show(&surface->surface);
    pthread_mutex_unlock(&surface->surface.lock);
}

void shim_expose_surface(struct shim_handle handle)
{
    show(shim_find_surface(handle));
}

/* GLX can swap without a current context; and one of EGL may have escaped us. */
static void end_frame_without_context(void)
{
    struct cap_stream *stream = latest_stream;
    if (!stream) {
        stream = cap_stream_open(CAP_API_GLES);
        use_stream(stream);
        if (stream)
            cap_stream_gap(stream, "the app swaps, but the shim saw no context being made current");
    }
    if (stream && cap_stream_trial(stream))
        cap_trial_unhashed(cap_stream_trial(stream), "the app swaps without a current context");
    if (stream)
        cap_stream_frame(stream, CAP_FRAME_PRESENT);
}

void shim_swapped(struct shim_resource *surface, bool succeeded, shim_measure *measure,
                  void *display)
{
    struct shim_context *context = shim_current;
    if (shim_retired_context())
        return;
    if (!context) {
        if (succeeded)
            end_frame_without_context();
        show(succeeded ? surface : NULL);
        return;
    }
    struct shim_surface unknown = {.lock = PTHREAD_MUTEX_INITIALIZER};
    shim_end_swap(context, !succeeded ? NULL : surface ? &surface->surface : &unknown);
    if (succeeded && surface && surface == thread.draw)
        measure(display, surface, thread.context);
}
