#include "gles-shim/counters/counting.h"

#include "gles-shim/counters/isolation.h"
#include "gles-shim/counters/meter.h"

#include <stdlib.h>

enum { STATISTICS, MONITORS, METERS };

struct span {
    uint64_t execution;  /* CAP_UNKNOWN if its pass was dropped */
    uint8_t why[METERS]; /* enum cap_uncounted */
};

/* A call that is a pass of its own is planned while the render pass that it ends is still open. */
struct pass_in_progress {
    struct span *span; /* NULL if it has none */
    bool was_cut;      /* it went on after its span had ended */
    struct shim_isolation isolation;
};

struct shim_counting {
    struct shim_meter *meters[METERS]; /* any may be NULL */
    struct cap_sampler *sampler;       /* NULL unless it isolates */
    PFNGLFINISHPROC finish;            /* NULL unless passes are to run alone */

    struct pass_in_progress render, planned;
    struct pass_in_progress *running, *unsettled; /* each one of the two, or NULL */
    uint32_t first_span, end_span;
    struct span spans[SHIM_SPANS]; /* a ring */
};

void shim_counting_start(struct shim_context *context)
{
    const struct cap_counter_settings *settings = &cap_stream_settings(context->stream)->counters;
    struct cap_sampler *sampler = cap_stream_sampler(context->stream);
    sampler = cap_sampler_isolated_set(sampler) ? sampler : NULL;
    struct shim_meter *statistics =
        settings->stats || settings->list ? shim_statistics_open(context) : NULL;
    struct shim_meter *monitors =
        settings->named[0] || settings->list ? shim_monitors_open(context) : NULL;
    if (!statistics && !monitors && !sampler)
        return;

    struct shim_counting *counting = context->counting = calloc(1, sizeof(*counting));
    if (!counting) {
        free(statistics);
        free(monitors);
        cap_stream_out_of_memory(context->stream);
        return;
    }
    counting->meters[STATISTICS] = statistics;
    counting->meters[MONITORS] = monitors;
    if (settings->isolated && (sampler || monitors))
        counting->finish = (PFNGLFINISHPROC)shim_driver_find("Finish", "");
    counting->sampler = counting->finish ? sampler : NULL;
}

void shim_counting_free(struct shim_context *context)
{
    struct shim_counting *counting = context->counting;
    shim_isolation_abandon(&counting->render.isolation);
    shim_isolation_abandon(&counting->planned.isolation);
    for (int i = 0; i < METERS; i++)
        free(counting->meters[i]);
    free(counting);
}

static struct pass_in_progress *pass_of(struct shim_counting *counting,
                                        enum cap_operation operation)
{
    return operation == CAP_OP_RENDER ? &counting->render : &counting->planned;
}

static uint32_t index_of(const struct shim_counting *counting, const struct span *span)
{
    return (uint32_t)(span - counting->spans);
}

static bool takes_target(const struct shim_meter *meter, GLenum target)
{
    for (size_t i = 0; i < CAP_COUNT(meter->targets); i++)
        if (target && meter->targets[i] == target)
            return true;
    return false;
}

static enum cap_uncounted begin_meter(struct shim_meter *meter, struct shim_context *context,
                                      uint32_t span)
{
    for (size_t i = 0; i < CAP_COUNT(context->app_queries.active); i++)
        if (takes_target(meter, context->app_queries.active[i].target))
            return CAP_UNCOUNTED_APP_QUERY;
    return meter->begin(meter, context, span) ? CAP_COUNTED : CAP_UNCOUNTED_FAILED;
}

bool shim_span_begin(struct shim_context *context, enum cap_operation operation)
{
    struct shim_counting *counting = context->counting;
    struct pass_in_progress *pass = pass_of(counting, operation);
    shim_span_settle(context);
    pass->span = NULL;
    pass->was_cut = false;
    if (!cap_stream_wants_submit(context->stream) || context->in_list ||
        counting->end_span - counting->first_span == SHIM_SPANS)
        return false;

    if (counting->finish)
        counting->finish();
    if (counting->sampler)
        shim_isolation_begin(&pass->isolation, counting->sampler);
    struct span *span = pass->span = &counting->spans[counting->end_span++ % SHIM_SPANS];
    span->execution = CAP_UNKNOWN;
    for (int i = 0; i < METERS; i++)
        span->why[i] = counting->meters[i] ? (uint8_t)begin_meter(counting->meters[i], context,
                                                                  index_of(counting, span))
                                           : CAP_UNCOUNTED_FAILED;
    counting->running = pass;
    return counting->finish;
}

static void end_meter(struct shim_counting *counting, int meter, enum cap_uncounted why)
{
    struct span *span = counting->running ? counting->running->span : NULL;
    if (!span || span->why[meter] != CAP_COUNTED)
        return;
    counting->meters[meter]->end(counting->meters[meter], index_of(counting, span));
    span->why[meter] = (uint8_t)why;
}

void shim_span_end(struct shim_context *context)
{
    struct shim_counting *counting = context->counting;
    if (!counting->running) {
        counting->render.was_cut = true;
        return;
    }
    for (int i = 0; i < METERS; i++)
        end_meter(counting, i, CAP_COUNTED);
    counting->unsettled = counting->running;
    counting->running = NULL;
}

void shim_span_settle(struct shim_context *context)
{
    struct shim_counting *counting = context->counting;
    if (counting->unsettled && counting->sampler) {
        counting->finish();
        shim_isolation_end(&counting->unsettled->isolation, counting->sampler);
    }
    counting->unsettled = NULL;
}

static void record_isolation(struct shim_context *context, const struct shim_isolation *isolation,
                             uint64_t execution, enum cap_uncounted why)
{
    uint32_t set = cap_sampler_isolated_set(context->counting->sampler);
    why = why == CAP_COUNTED ? isolation->why : why;
    if (why == CAP_COUNTED)
        cap_stream_pass_counters(context->stream, execution, isolation->values);
    else
        cap_stream_uncounted(context->stream, execution, set, why);
}

void shim_span_recorded(struct shim_context *context, enum cap_operation operation,
                        uint64_t execution)
{
    struct shim_counting *counting = context->counting;
    struct pass_in_progress *pass = pass_of(counting, operation);
    bool is_nested = pass == &counting->planned && context->passes.recording.open;
    enum cap_uncounted why = is_nested ? CAP_UNCOUNTED_NOT_ALONE
                             : !pass->span || pass->was_cut || pass == counting->running
                                 ? CAP_UNCOUNTED_FAILED
                                 : CAP_COUNTED;
    if (why == CAP_COUNTED && pass == counting->unsettled)
        shim_span_settle(context);
    record_isolation(context, &pass->isolation, execution, why);
    for (int i = 0; i < METERS; i++)
        if (why != CAP_COUNTED && counting->meters[i])
            cap_stream_uncounted(context->stream, execution, counting->meters[i]->set, why);
    if (why == CAP_COUNTED)
        pass->span->execution = execution;
    if (pass != counting->running)
        pass->span = NULL;
}

static bool record_results(struct shim_context *context, const struct span *span)
{
    struct shim_counting *counting = context->counting;
    double values[METERS][CAP_MAX_COUNTERS];
    for (int i = 0; i < METERS; i++)
        if (counting->meters[i] && span->why[i] == CAP_COUNTED &&
            !counting->meters[i]->read(counting->meters[i], index_of(counting, span), values[i]))
            return false;
    for (int i = 0; i < METERS; i++) {
        const struct shim_meter *meter = counting->meters[i];
        if (meter && span->why[i] == CAP_COUNTED)
            cap_stream_pass_counters(context->stream, span->execution,
                                     (struct cap_values){meter->set, meter->count, values[i]});
        else if (meter)
            cap_stream_uncounted(context->stream, span->execution, meter->set, span->why[i]);
    }
    return true;
}

bool shim_counting_awaits(const struct shim_context *context)
{
    return context->counting->first_span != context->counting->end_span;
}

void shim_counting_collect(struct shim_context *context)
{
    struct shim_counting *counting = context->counting;
    for (; shim_counting_awaits(context); counting->first_span++) {
        const struct span *span = &counting->spans[counting->first_span % SHIM_SPANS];
        if (span == counting->render.span ||
            (span->execution != CAP_UNKNOWN && !record_results(context, span)))
            return;
        if (span == counting->planned.span) /* the driver rejected that call */
            counting->planned.span = NULL;
    }
}

void shim_counting_give_way(struct shim_context *context, GLenum target)
{
    struct shim_counting *counting = context->counting;
    for (int i = 0; i < METERS; i++)
        if (counting->meters[i] && (!target || takes_target(counting->meters[i], target)))
            end_meter(counting, i, CAP_UNCOUNTED_APP_QUERY);
}

bool shim_counting_owns_query(const struct shim_context *context, GLuint name)
{
    const struct shim_meter *meter = context->counting->meters[STATISTICS];
    return meter && shim_query_names_hold(&meter->names, name);
}

void shim_counting_yield_queries(struct shim_context *context)
{
    struct shim_counting *counting = context->counting;
    struct shim_meter *meter = counting->meters[STATISTICS];
    if (!meter)
        return;
    end_meter(counting, STATISTICS, CAP_UNCOUNTED_APP_QUERY);
    context->gl.DeleteQueries((GLsizei)meter->names.count, meter->names.items);
    free(meter);
    counting->meters[STATISTICS] = NULL;
    cap_stream_gap(context->stream, "the app took the name of a query that counted statistics");
}
