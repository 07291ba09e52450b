#include "capture/counters/sampler.h"

#include "capture/counters/mali.h"
#include "capture/counters/mali_counters.h"
#include "capture/platform.h"
#include "capture/stream.h"
#include "capture/ticker.h"

#include <stdlib.h>

enum {
    PERIODIC_WAIT_MS = 20,
    REQUEST_WAIT_MS = 1000,
    /* The GPU runs some frames behind the app. */
    AFTER_LAST_FRAME_NS = 1000000000,
};

struct cap_sampler {
    struct cap_stream *stream;
    struct cap_source *source;
    uint32_t set;
    bool isolates;
    _Atomic bool failed, closing;

    pthread_mutex_t lock; /* for isolation: each device or context has threads of its own */
    struct cap_ticker ticker;
    uint64_t last_wanted_ns; /* the ticker's */
};

static void give_up(struct cap_sampler *sampler)
{
    sampler->failed = true;
    cap_stream_gap(sampler->stream, "the GPU's counters could no longer be read");
}

static struct cap_values values_of(const struct cap_sampler *sampler,
                                   const struct cap_sample *sample)
{
    return (struct cap_values){sampler->set, sampler->source->set.count, sample->values};
}

static bool record_periodic_sample(void *context)
{
    struct cap_sampler *sampler = context;
    bool closing = sampler->closing;
    uint64_t now = cap_monotonic_ns();
    if (cap_stream_wants_submit(sampler->stream))
        sampler->last_wanted_ns = now;
    bool wanted = sampler->last_wanted_ns && now - sampler->last_wanted_ns < AFTER_LAST_FRAME_NS;
    if (sampler->failed || (!wanted && !cap_stream_is_live(sampler->stream)))
        return false;

    struct cap_sample sample;
    enum cap_sample_result result =
        sampler->source->read(sampler->source, PERIODIC_WAIT_MS, &sample);
    if (result == CAP_SAMPLE_FAILED)
        give_up(sampler);
    if (result == CAP_SAMPLE_READ && (wanted || cap_stream_wants_submit(sampler->stream)))
        cap_stream_counter_sample(sampler->stream,
                                  (struct cap_time){sample.start_ns, sample.end_ns},
                                  values_of(sampler, &sample));
    /* Goes on until the samples have caught up with the last pass. */
    return !closing || (result == CAP_SAMPLE_READ && sample.end_ns + 1000000 < now);
}

static struct cap_source *open_source(struct cap_stream *stream)
{
    const struct cap_counter_settings *settings = &cap_stream_settings(stream)->counters;
    char problem[CAP_COUNTER_TEXT_SIZE];
    struct cap_counter_set refusal = {CAP_MALI_SOURCE, .problem = problem};
    refusal.method = settings->list       ? CAP_METHOD_OFFERED
                     : settings->isolated ? CAP_METHOD_ISOLATED
                                          : CAP_METHOD_OVERLAPPED;
    struct cap_source *source = cap_mali_open(problem);
    if (source) {
        source->set.method = refusal.method;
        if (settings->list || source->start(source, settings->isolated ? 0 : settings->period_ns))
            return source;
        source->close(source);
        refusal.problem =
            "the kernel refused to start the counters; another profiler may have them";
    }
    cap_stream_counter_set(stream, &refusal);
    return NULL;
}

struct cap_sampler *cap_sampler_open(struct cap_stream *stream)
{
    const struct cap_counter_settings *settings = &cap_stream_settings(stream)->counters;
    struct cap_source *source = settings->mali || settings->list ? open_source(stream) : NULL;
    if (!source)
        return NULL;
    uint32_t set = cap_stream_counter_set(stream, &source->set);
    struct cap_sampler *sampler = set && !settings->list ? calloc(1, sizeof(*sampler)) : NULL;
    if (!sampler) {
        if (!settings->list)
            cap_stream_out_of_memory(stream);
        source->close(source);
        return NULL;
    }
    *sampler = (struct cap_sampler){stream, source, set, .isolates = settings->isolated};
    pthread_mutex_init(&sampler->lock, NULL);
    cap_ticker_init(&sampler->ticker, record_periodic_sample, sampler);
    if (!sampler->isolates && !cap_ticker_start(&sampler->ticker))
        give_up(sampler);
    return sampler;
}

void cap_sampler_close(struct cap_sampler *sampler)
{
    if (!sampler)
        return;
    sampler->closing = true;
    cap_ticker_stop(&sampler->ticker);
    sampler->source->close(sampler->source);
    free(sampler);
}

uint32_t cap_sampler_isolated_set(const struct cap_sampler *sampler)
{
    return sampler && sampler->isolates ? sampler->set : 0;
}

static bool read_now(struct cap_sampler *sampler, struct cap_sample *sample)
{
    /* A forked child shares the kernel's reader with its parent, and must leave it alone. */
    if (sampler->failed || cap_stream_is_stopped(sampler->stream))
        return false;
    struct cap_source *source = sampler->source;
    pthread_mutex_lock(&sampler->lock);
    bool read =
        source->request(source) && source->read(source, REQUEST_WAIT_MS, sample) == CAP_SAMPLE_READ;
    pthread_mutex_unlock(&sampler->lock);
    if (!read)
        give_up(sampler);
    return read;
}

void cap_sampler_begin_pass(struct cap_sampler *sampler)
{
    struct cap_sample before;
    read_now(sampler, &before);
}

struct cap_values cap_sampler_end_pass(struct cap_sampler *sampler, struct cap_sample *sample)
{
    return read_now(sampler, sample) ? values_of(sampler, sample)
                                     : (struct cap_values){.set = sampler->set};
}
