#include "capture/platform.h"
#include "gles-shim/context.h"

#include <stdlib.h>
#include <string.h>

enum { QUERIES = 4096, BATCH = 64 };

struct awaited {
    uint64_t execution, host_ns;
    uint32_t start, end;
};

/* Drivers give a query memory at its first use, so the latest to be freed is used first. */
struct shim_queries {
    uint32_t last_stamp, last_retired;
    uint32_t first_awaited, end_awaited;
    struct cap_gpu_clock clock;
    GLuint names[QUERIES];
    GLuint free_names[QUERIES];      /* a stack, whose top is at the number in use */
    GLuint stamp_names[QUERIES];     /* a ring, by timestamp */
    struct awaited awaited[QUERIES]; /* a ring */
};

static uint32_t count_in_use(const struct shim_queries *queries)
{
    return queries->last_stamp - queries->last_retired;
}

static struct awaited *awaited_at(struct shim_queries *queries, uint32_t position)
{
    return &queries->awaited[position % QUERIES];
}

static struct shim_queries *queries_of(struct shim_context *context)
{
    struct shim_timers *timers = &context->timers;
    if (timers->queries || timers->given_up)
        return timers->queries;
    struct shim_queries *queries = calloc(1, sizeof(*queries));
    if (!queries)
        cap_stream_out_of_memory(context->stream);
    timers->given_up =
        !queries || !shim_generate_queries(context, &timers->names, queries->names, QUERIES);
    if (timers->given_up) {
        free(queries);
        return NULL;
    }
    timers->queries = queries;
    queries->clock = (struct cap_gpu_clock){.tick_ns = 1, .valid_bits = context->gl.timestamp_bits};
    memcpy(queries->free_names, queries->names, sizeof(queries->names));
    return queries;
}

struct shim_stamp shim_timestamp(struct shim_context *context)
{
    if (!cap_stream_settings(context->stream)->gpu_time ||
        !cap_stream_wants_submit(context->stream))
        return (struct shim_stamp){0, CAP_TIMING_OFF};
    if (!context->gl.QueryCounter)
        return (struct shim_stamp){0, CAP_TIMING_NO_TIMER_QUERY};
    if (shim_draws_to_views(&context->framebuffers))
        return (struct shim_stamp){0, CAP_TIMING_MULTIVIEW};
    struct shim_queries *queries = queries_of(context);
    if (!queries || context->in_list || count_in_use(queries) == QUERIES)
        return (struct shim_stamp){0, CAP_TIMING_FAILED};
    GLuint name = queries->free_names[count_in_use(queries)];
    uint32_t number = ++queries->last_stamp;
    queries->stamp_names[number % QUERIES] = name;
    context->gl.QueryCounter(name, GL_TIMESTAMP_EXT);
    return (struct shim_stamp){number, CAP_TIMING_MEASURED};
}

void shim_await_time(struct shim_context *context, uint64_t execution, const struct cap_pass *pass,
                     uint64_t host_ns)
{
    struct shim_queries *queries = context->timers.queries;
    if (queries && pass->timers[0] && pass->timers[1])
        *awaited_at(queries, queries->end_awaited++) =
            (struct awaited){execution, host_ns, pass->timers[0], pass->timers[1]};
}

static bool is_ready(const struct shim_context *context, uint32_t stamp)
{
    GLuint ready = GL_FALSE;
    context->gl.GetQueryObjectuiv(context->timers.queries->stamp_names[stamp % QUERIES],
                                  GL_QUERY_RESULT_AVAILABLE, &ready);
    return ready;
}

/* A lost context calls every result available, and then writes none. */
#define UNWRITTEN UINT64_MAX

static uint64_t ticks_of(const struct shim_context *context, uint32_t stamp)
{
    GLuint64 ticks = UNWRITTEN;
    context->gl.GetQueryObjectui64v(context->timers.queries->stamp_names[stamp % QUERIES],
                                    GL_QUERY_RESULT, &ticks);
    return ticks;
}

/* Results become available in the order of their queries, so a binary search finds the last. */
static uint32_t count_ready(struct shim_context *context)
{
    struct shim_queries *queries = context->timers.queries;
    uint32_t ready = 0, most = queries->end_awaited - queries->first_awaited;
    for (uint32_t guess = most; ready < most; guess = (ready + most + 1) / 2)
        if (is_ready(context, awaited_at(queries, queries->first_awaited + guess - 1)->end))
            ready = guess;
        else
            most = guess - 1;
    return ready;
}

static bool was_disjoint(struct shim_context *context)
{
    struct shim_timers *timers = &context->timers;
    bool now = context->gl.has_disjoint && shim_driver_integer(&context->gl, GL_GPU_DISJOINT_EXT);
    bool ever = now || timers->disjoint_for_us;
    timers->disjoint_for_app |= now;
    timers->disjoint_for_us = false;
    return ever;
}

static void calibrate(struct shim_context *context, struct cap_gpu_clock *clock, uint64_t now_ns)
{
    if (!context->gl.GetInteger64v || !cap_gpu_clock_needs_anchor(clock, now_ns))
        return;
    GLint64 ticks = 0;
    context->gl.GetInteger64v(GL_TIMESTAMP_EXT, &ticks);
    clock->ticks = (uint64_t)ticks;
    clock->host_ns = cap_monotonic_ns();
    clock->anchored = true;
}

static void record_times(struct shim_context *context, uint32_t count)
{
    struct shim_queries *queries = context->timers.queries;
    uint64_t now_ns = cap_monotonic_ns();
    calibrate(context, &queries->clock, now_ns);

    struct cap_time times[BATCH];
    struct cap_ticks ticks = {0};
    for (uint32_t used = 0, last_end = 0; count--;) {
        const struct awaited *each = awaited_at(queries, queries->first_awaited++);
        ticks.start = each->start == last_end ? ticks.end : ticks_of(context, each->start);
        ticks.end = ticks_of(context, last_end = each->end);
        bool is_written = ticks.start != UNWRITTEN && ticks.end != UNWRITTEN;
        if (!is_written)
            shim_watch_errors(context);
        else if (!context->gl.GetInteger64v)
            cap_gpu_clock_estimate(&queries->clock, ticks, each->host_ns, now_ns);
        times[used++] =
            is_written ? cap_gpu_clock_convert(&queries->clock, ticks) : (struct cap_time){0};
        if (count == 0 || used == BATCH ||
            awaited_at(queries, queries->first_awaited)->execution != each->execution + 1) {
            cap_stream_times(context->stream, each->execution + 1 - used, times, used);
            used = 0;
        }
    }
}

static void take_times(struct shim_context *context)
{
    struct shim_queries *queries = context->timers.queries;
    uint32_t ready = count_ready(context);
    if (was_disjoint(context)) {
        queries->first_awaited = queries->end_awaited;
        queries->clock.anchored = false;
    } else if (ready) {
        record_times(context, ready);
    }
}

static void retire_stamps(struct shim_queries *queries)
{
    uint32_t last = queries->first_awaited == queries->end_awaited
                        ? queries->last_stamp
                        : awaited_at(queries, queries->first_awaited)->start - 1;
    while (queries->last_retired != last) {
        GLuint name = queries->stamp_names[++queries->last_retired % QUERIES];
        queries->free_names[count_in_use(queries)] = name;
    }
}

static bool awaits_times(const struct shim_context *context)
{
    const struct shim_queries *queries = context->timers.queries;
    return queries && queries->first_awaited != queries->end_awaited;
}

static bool awaits_counters(const struct shim_context *context)
{
    return context->counting && shim_counting_awaits(context);
}

bool shim_awaits_results(const struct shim_context *context)
{
    return awaits_times(context) || awaits_counters(context);
}

void shim_collect_results(struct shim_context *context)
{
    const struct shim_driver *gl = &context->gl;
    struct shim_queries *queries = context->timers.queries;
    bool times = awaits_times(context), counters = awaits_counters(context);
    /* With a query buffer bound, our pointers would be taken for offsets into it. */
    GLint buffer = (times || counters) && gl->has_query_buffers
                       ? shim_driver_integer(gl, GL_QUERY_BUFFER_BINDING)
                       : 0;
    if (buffer)
        gl->BindBuffer(GL_QUERY_BUFFER, 0);
    if (times)
        take_times(context);
    if (counters)
        shim_counting_collect(context);
    if (buffer)
        gl->BindBuffer(GL_QUERY_BUFFER, (GLuint)buffer);
    /* An open pass needs its timestamps, and is not awaited yet. */
    if (queries && !context->passes.recording.open)
        retire_stamps(queries);
}

void shim_yield_timers(struct shim_context *context)
{
    struct shim_timers *timers = &context->timers;
    context->gl.DeleteQueries(QUERIES, timers->queries->names);
    free(timers->queries);
    timers->queries = NULL;
    timers->names = (struct shim_query_names){0};
    timers->given_up = true;
}
