#include "capture/stream_state.h"

#include "capture/hash.h"
#include "capture/platform.h"
#include "capture/trial/watch.h"

#include <stdlib.h>
#include <string.h>

enum {
    EAGER_WRITE_BYTES = 1 << 20,
    /* Far more than a working disk ever leaves us holding. */
    MAX_UNWRITTEN_BYTES = 256 << 20,
};

enum cap_api cap_stream_api(const struct cap_stream *stream)
{
    return stream->process.api;
}

const struct cap_settings *cap_stream_settings(const struct cap_stream *stream)
{
    return &stream->settings;
}

struct cap_sampler *cap_stream_sampler(const struct cap_stream *stream)
{
    return stream->sampler;
}

bool cap_stream_is_stopped(const struct cap_stream *stream)
{
    return stream->stopped;
}

bool cap_stream_is_live(const struct cap_stream *stream)
{
    return !stream->stopped && stream->frame < stream->frame_limit;
}

bool cap_stream_wants_submit(const struct cap_stream *stream)
{
    return cap_stream_is_live(stream) && stream->frame >= stream->settings.first_frame;
}

static bool begin_records(struct cap_stream *stream)
{
    if (stream->stopped)
        return false;
    pthread_mutex_lock(&stream->lock);
    return true;
}

/* `from_app` is false where the stream's own thread may be the caller. */
static void end_records(struct cap_stream *stream, bool from_app)
{
    size_t unwritten = stream->encoder.output.count + stream->dump_bytes;
    bool failed = stream->encoder.failed;
    stream->ended = stream->ended && stream->encoder.output.count == 0;
    pthread_mutex_unlock(&stream->lock);

    if (failed)
        cap_stream_stop(stream, "out of memory");
    else if (unwritten > MAX_UNWRITTEN_BYTES)
        cap_stream_stop(stream, "the disk is not keeping up");
    else if (stream->exiting && from_app)
        cap_ticker_drain(&stream->ticker);
    else if (unwritten > EAGER_WRITE_BYTES)
        cap_ticker_wake(&stream->ticker);
}

static void record_trial_event(void *context, const struct cap_trial_event *event)
{
    struct cap_stream *stream = context;
    if (!begin_records(stream))
        return;
    cap_encode_trial(&stream->encoder, event);
    end_records(stream, false);
}

void cap_stream_start_trial(struct cap_stream *stream)
{
    if (stream->settings.trial[0])
        stream->trial =
            cap_trial_open(&stream->settings, &stream->process, record_trial_event, stream);
}

struct cap_trial *cap_stream_trial(const struct cap_stream *stream)
{
    return stream->trial;
}

static bool is_in_trial(const struct cap_stream *stream)
{
    return stream->trial && cap_stream_is_live(stream);
}

static uint64_t known_key(enum cap_record type, uint64_t hash)
{
    return cap_hash_mix(hash, type) | 1;
}

/* With the lock held. True if `key` is new, and so needs its record. */
static bool remember(struct cap_stream *stream, uint64_t key, uint32_t number)
{
    if (cap_map_get(&stream->known, key))
        return false;
    uint32_t *value = malloc(sizeof(*value));
    if (value) {
        *value = number;
        if (cap_map_add(&stream->known, key, value) == CAP_MAP_ADDED)
            return true;
    }
    free(value);
    stream->encoder.failed = true;
    return false;
}

static uint32_t recall(struct cap_stream *stream, uint64_t key)
{
    const uint32_t *number = cap_map_get(&stream->known, key);
    return number ? *number : 0;
}

uint32_t cap_stream_device(struct cap_stream *stream, const struct cap_device *device)
{
    uint64_t hash = XXH3_64bits(device->name, strlen(device->name));
    hash = cap_hash_mix(hash, (uint64_t)device->vendor_id << 32 | device->device_id);
    hash = cap_hash_mix(hash, (uint64_t)device->driver_version << 32 | device->clock);
    uint64_t key = known_key(CAP_RECORD_DEVICE, hash);
    if (!begin_records(stream))
        return 0;
    if (remember(stream, key, stream->devices)) {
        cap_encode_device(&stream->encoder, device);
        stream->devices++;
    }
    end_records(stream, true);
    return recall(stream, key);
}

static bool record_text_once(struct cap_stream *stream, enum cap_record type, const char *text)
{
    uint64_t key = known_key(type, XXH3_64bits(text, strlen(text)));
    if (!cap_stream_is_live(stream) || cap_map_get(&stream->known, key) || !begin_records(stream))
        return false;
    bool is_new = remember(stream, key, 0);
    if (is_new)
        cap_encode_text(&stream->encoder, type, text);
    end_records(stream, false);
    return is_new;
}

void cap_stream_unknown_extension(struct cap_stream *stream, const char *name)
{
    record_text_once(stream, CAP_RECORD_UNKNOWN_EXTENSION, name);
}

void cap_stream_gap(struct cap_stream *stream, const char *what)
{
    if (record_text_once(stream, CAP_RECORD_GAP, what))
        cap_warn("the capture is incomplete: %s", what);
}

void cap_stream_out_of_memory(struct cap_stream *stream)
{
    cap_stream_gap(stream, "memory ran out");
}

void cap_stream_gpu_lost(struct cap_stream *stream)
{
    cap_stream_gap(stream, "a device or context was lost, with the results that it held");
}

void cap_stream_shader(struct cap_stream *stream, const struct cap_shader *shader, const void *code,
                       size_t size)
{
    uint64_t key = known_key(CAP_RECORD_SHADER, cap_shader_key(shader));
    if (!cap_stream_is_live(stream) || cap_map_get(&stream->known, key))
        return;

    struct cap_shader_dump *dump = code ? malloc(sizeof(*dump) + size) : NULL;
    if (dump) {
        *dump = (struct cap_shader_dump){.shader = *shader, .size = size};
        memcpy(dump->code, code, size);
    } else if (code) {
        cap_stream_out_of_memory(stream);
    }

    if (begin_records(stream)) {
        if (remember(stream, key, 0)) {
            cap_encode_shader(&stream->encoder, shader);
            if (dump) {
                *stream->dumps_end = dump;
                stream->dumps_end = &dump->next;
                stream->dump_bytes += size;
                dump = NULL;
            }
        }
        end_records(stream, true);
    }
    free(dump);
}

void cap_stream_constants(struct cap_stream *stream, const struct cap_shader *shader,
                          const struct cap_constant *constants, uint32_t count)
{
    uint64_t hash = cap_shader_key(shader);
    for (uint32_t i = 0; i < count; i++)
        hash = cap_hash_mix(cap_hash_mix(hash, constants[i].id), constants[i].bits);
    uint64_t key = known_key(CAP_RECORD_CONSTANTS, hash);
    if (count == 0 || !cap_stream_is_live(stream) || cap_map_get(&stream->known, key) ||
        !begin_records(stream))
        return;
    if (remember(stream, key, 0))
        cap_encode_constants(&stream->encoder, shader, constants, count);
    end_records(stream, true);
}

void cap_stream_link(struct cap_stream *stream, uint32_t program, bool succeeded)
{
    uint64_t key = known_key(CAP_RECORD_LINK, cap_hash_mix(cap_hash_mix(0, program), succeeded));
    if (!program || !cap_stream_is_live(stream) || cap_map_get(&stream->known, key) ||
        !begin_records(stream))
        return;
    if (remember(stream, key, 0))
        cap_encode_link(&stream->encoder, program, succeeded);
    end_records(stream, true);
}

static uint32_t program_number(struct cap_stream *stream, uint64_t hash,
                               const struct cap_shader *shaders, uint32_t count)
{
    uint64_t key = known_key(CAP_RECORD_PROGRAM, hash);
    uint32_t program = recall(stream, key);
    if (program || count == 0 || !cap_stream_is_live(stream) || !begin_records(stream))
        return program;

    if (remember(stream, key, stream->programs + 1)) {
        cap_encode_program(&stream->encoder, shaders, count);
        stream->programs++;
    }
    end_records(stream, true);
    return recall(stream, key);
}

uint32_t cap_stream_program(struct cap_stream *stream, const struct cap_shader *shaders,
                            uint32_t count)
{
    uint64_t hash = cap_program_hash(shaders, count);
    uint32_t number = program_number(stream, hash, shaders, count);
    if (is_in_trial(stream) && number)
        cap_trial_see_program(stream->trial, number, hash);
    return number;
}

void cap_stream_image(struct cap_stream *stream, const struct cap_image *image)
{
    if (is_in_trial(stream))
        cap_trial_see_image(stream->trial, image);
    if (!cap_stream_is_live(stream) || !begin_records(stream))
        return;
    struct cap_image facts = *image;
    if (!cap_stream_wants_submit(stream))
        facts.traits &= ~CAP_IMAGE_STARTS_UNDEFINED;
    cap_encode_image(&stream->encoder, &facts);
    if (image->number > stream->pendings.newest_image)
        stream->pendings.newest_image = image->number;
    end_records(stream, false);
}

static void record_or_hold(struct cap_stream *stream, struct cap_destruction destruction)
{
    struct cap_pending *user = cap_pending_user(&stream->pendings, destruction);
    if (user)
        stream->encoder.failed |= !CAP_EXTEND(&user->held, &destruction, 1);
    else
        cap_encode_image_event(&stream->encoder, destruction.image, CAP_IMAGE_DESTROYED);
}

void cap_stream_image_event(struct cap_stream *stream, uint64_t image, enum cap_image_event event)
{
    if (is_in_trial(stream))
        cap_trial_see_image_event(stream->trial, image, event, stream->frame);
    bool wanted =
        event == CAP_IMAGE_PRESENTED ? cap_stream_wants_submit(stream) : cap_stream_is_live(stream);
    if (!wanted || !begin_records(stream))
        return;
    if (event == CAP_IMAGE_DESTROYED)
        record_or_hold(stream, (struct cap_destruction){image, ++stream->pendings.destructions});
    else
        cap_encode_image_event(&stream->encoder, image, event);
    end_records(stream, false);
}

void cap_stream_begin_submit(struct cap_stream *stream, struct cap_pending *pending)
{
    if (!pending->all && begin_records(stream)) {
        pending->next = stream->pendings.first;
        stream->pendings.first = pending;
        pthread_mutex_unlock(&stream->lock);
    }
    pending->all = &stream->pendings;
    atomic_store_explicit(&pending->since, stream->pendings.destructions, memory_order_relaxed);
    cap_pending_renew(pending);
}

void cap_stream_end_submit(struct cap_stream *stream, struct cap_pending *pending)
{
    if (!begin_records(stream))
        return;
    atomic_store_explicit(&pending->newest_image, 0, memory_order_relaxed);
    for (uint32_t i = 0; i < pending->held.count && cap_stream_is_live(stream); i++)
        record_or_hold(stream, pending->held.items[i]);
    pending->held.count = 0;
    end_records(stream, false);
}

void cap_stream_forget_pending(struct cap_stream *stream, struct cap_pending *pending)
{
    /* A forked child may have inherited the lock held. */
    if (!pending->all || stream->inherited)
        return;
    cap_stream_end_submit(stream, pending);
    pthread_mutex_lock(&stream->lock);
    for (struct cap_pending **link = &stream->pendings.first; *link; link = &(*link)->next)
        if (*link == pending) {
            *link = pending->next;
            break;
        }
    pthread_mutex_unlock(&stream->lock);
    free(pending->held.items);
}

static void end_frame(struct cap_stream *stream, enum cap_frame_cause cause, uint64_t host_ns)
{
    if (cap_stream_wants_submit(stream))
        cap_encode_frame(&stream->encoder, cause, host_ns);
    stream->frame++;
}

uint64_t cap_stream_submit(struct cap_stream *stream, const struct cap_submit *submit,
                           const struct cap_recording *recording)
{
    uint64_t first_execution = CAP_UNKNOWN;
    if (is_in_trial(stream))
        cap_trial_see_submit(stream->trial, recording, stream->frame);
    if (recording->failed && cap_stream_wants_submit(stream))
        cap_stream_gap(stream, "memory ran out, or a pass had more than 255 attachments");
    if ((recording->passes.count == 0 && submit->part != CAP_SUBMIT_REST) || !begin_records(stream))
        return first_execution;

    if (cap_stream_wants_submit(stream)) {
        first_execution = stream->encoder.execution_count;
        cap_encode_submit(&stream->encoder, submit, recording);
    }
    stream->at_boundary = false;
    if (stream->settings.frame_on_submit && submit->part != CAP_SUBMIT_CONTINUES)
        end_frame(stream, CAP_FRAME_SUBMIT, submit->host_ns);
    end_records(stream, true);
    return first_execution;
}

void cap_stream_times(struct cap_stream *stream, uint64_t first_execution,
                      const struct cap_time *times, uint32_t count)
{
    if (!begin_records(stream))
        return;
    cap_encode_times(&stream->encoder, first_execution, times, count);
    end_records(stream, false);
}

static uint64_t mix_text(uint64_t hash, const char *text)
{
    return cap_hash_mix(hash, text ? XXH3_64bits(text, strlen(text)) : 0);
}

uint32_t cap_stream_counter_set(struct cap_stream *stream, const struct cap_counter_set *set)
{
    uint64_t hash = mix_text(mix_text(set->method, set->source), set->problem);
    for (uint32_t i = 0; i < set->count; i++)
        hash = mix_text(cap_hash_mix(hash, set->counters[i].unit), set->counters[i].name);
    uint64_t key = known_key(CAP_RECORD_COUNTER_SET, hash);
    if (!begin_records(stream))
        return 0;
    bool is_new = remember(stream, key, stream->counter_sets + 1);
    if (is_new) {
        cap_encode_counter_set(&stream->encoder, set);
        stream->counter_sets++;
    }
    end_records(stream, false);
    if (is_new && set->problem && set->method != CAP_METHOD_OFFERED)
        cap_warn("counters are missing (%s): %s", set->source, set->problem);
    return recall(stream, key);
}

static void record_pass_counters(struct cap_stream *stream, uint64_t execution,
                                 struct cap_values values, enum cap_uncounted why)
{
    if (!values.set || execution == CAP_UNKNOWN || !begin_records(stream))
        return;
    cap_encode_pass_counters(&stream->encoder, execution, values, why);
    end_records(stream, false);
}

void cap_stream_pass_counters(struct cap_stream *stream, uint64_t execution,
                              struct cap_values values)
{
    record_pass_counters(stream, execution, values,
                         values.count ? CAP_COUNTED : CAP_UNCOUNTED_FAILED);
}

void cap_stream_uncounted(struct cap_stream *stream, uint64_t execution, uint32_t set,
                          enum cap_uncounted why)
{
    record_pass_counters(stream, execution, (struct cap_values){.set = set}, why);
}

void cap_stream_counter_sample(struct cap_stream *stream, struct cap_time time,
                               struct cap_values values)
{
    if (!values.set || !begin_records(stream))
        return;
    cap_encode_counter_sample(&stream->encoder, time, values);
    end_records(stream, false);
}

void cap_stream_frame(struct cap_stream *stream, enum cap_frame_cause cause)
{
    if (stream->settings.frame_on_submit || !begin_records(stream))
        return;
    /* An app that marks a frame's end and then presents it has made one frame. */
    if (!(cause == CAP_FRAME_PRESENT && stream->at_boundary))
        end_frame(stream, cause, cap_monotonic_ns());
    stream->at_boundary = cause == CAP_FRAME_BOUNDARY;
    end_records(stream, true);
}
