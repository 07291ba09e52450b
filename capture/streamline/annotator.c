#include "capture/streamline/annotator.h"

#include "capture/counters/raw_clock.h"
#include "capture/label.h"
#include "capture/pass_id.h"
#include "capture/reader.h"
#include "capture/streamline/link.h"
#include "capture/streamline/wire.h"
#include "capture/traffic.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum {
    MAX_AWAITED = 1 << 14,
    MAX_KEYS = 1 << 12,
    MAX_QUEUES = 64,
    MAX_UNSENT_BYTES = 4 << 20,
    FRAME_TRACK = 1,
    FIRST_ID = 0x746d00, /* far from those that the app's own annotations use */
};

static const char *const series[][2] = {
    {"Loaded", "Modelled bytes of attachments and transfers that were read."},
    {"Stored", "Modelled bytes of attachments and transfers that were written."},
    {"Resolved", "Modelled bytes that resolves at the end of a pass wrote."},
};

/* An execution whose GPU time has yet to come. */
struct awaited {
    uint64_t number, queue;
    uint32_t ordinal; /* 0 if it is unknown */
    struct cap_definition *target, *label;
};

struct counted_key {
    uint32_t key;
    struct cap_key_count count;
};

struct cap_annotator {
    struct cap_reader *reader;
    struct cap_link link;
    uint16_t port;
    bool warned_of_absence, warned_of_loss;
    int32_t view; /* and the first counter */
    uint32_t jobs;
    uint64_t raw_offset, counted_until_ns;
    uint64_t frames, frame_start_ns;
    uint32_t queue_count; /* that have tracks on this connection */
    uint64_t queues[MAX_QUEUES];
    struct counted_key keys[MAX_KEYS];   /* open addressing; an earlier frame's entry is free */
    struct awaited awaited[MAX_AWAITED]; /* a ring, by number */
};

struct cap_annotator *cap_annotator_new(const struct cap_settings *settings)
{
    struct cap_annotator *annotator = calloc(1, sizeof(*annotator));
    if (annotator && (annotator->reader = cap_reader_new())) {
        annotator->port = settings->streamline_port;
        return annotator;
    }
    free(annotator);
    return NULL;
}

/* NULL while messages are being dropped. */
static cap_bytes *output(struct cap_annotator *annotator)
{
    if (!annotator->link.is_open)
        return NULL;
    if (annotator->link.unsent.count < MAX_UNSENT_BYTES)
        return &annotator->link.unsent;
    if (!annotator->warned_of_loss)
        cap_warn("gatord is not keeping up, so Streamline will miss passes; the capture has all");
    annotator->warned_of_loss = true;
    return NULL;
}

static void introduce(struct cap_annotator *annotator)
{
    const struct cap_process *process = cap_reader_process(annotator->reader);
    cap_bytes *bytes = &annotator->link.unsent;
    char title[CAP_MAX_NAME + 32];
    snprintf(title, sizeof(title), "tilemeter: %s (%s)", process->name, cap_api_name(process->api));
    annotator->view = FIRST_ID + (int32_t)(process->api * CAP_COUNT(series));
    annotator->queue_count = 0;
    cap_wire_handshake(bytes, (uint32_t)gettid(), process->pid);
    cap_wire_view(bytes, annotator->view, title);
    cap_wire_track(bytes, annotator->view, FRAME_TRACK, "Frames");
    for (int32_t i = 0; i < (int32_t)CAP_COUNT(series); i++)
        cap_wire_counter(bytes, &(struct cap_wire_counter){annotator->view + i, title, series[i][0],
                                                           "bytes", series[i][1]});
}

/* Queues past the limit share the last track. */
static int32_t track_of(struct cap_annotator *annotator, cap_bytes *bytes, uint64_t queue)
{
    uint32_t index = 0;
    while (index < annotator->queue_count && index < MAX_QUEUES - 1 &&
           annotator->queues[index] != queue)
        index++;
    int32_t track = FRAME_TRACK + 1 + (int32_t)index;
    if (index == annotator->queue_count) {
        char name[48];
        snprintf(name, sizeof(name), "Device %" PRIu32 " queue %" PRIu32, (uint32_t)(queue >> 32),
                 (uint32_t)queue);
        annotator->queues[annotator->queue_count++] = queue;
        cap_wire_track(bytes, annotator->view, track, name);
    }
    return track;
}

static void send_job(struct cap_annotator *annotator, cap_bytes *bytes, int32_t track,
                     struct cap_time time, cap_colour colour, const char *text)
{
    cap_wire_job(bytes, &(struct cap_wire_job){annotator->view, (int32_t)(++annotator->jobs), track,
                                               time.start_ns - annotator->raw_offset,
                                               time.end_ns - time.start_ns, colour, text});
}

/* A value covers the time since the one before, so zeros close the pause before a pass. */
static void send_traffic(struct cap_annotator *annotator, cap_bytes *bytes,
                         const struct cap_target *target, struct cap_time time)
{
    const struct cap_traffic traffic = cap_target_traffic(target);
    if (traffic.unknown)
        return;
    const uint64_t values[] = {traffic.load_bytes, traffic.store_bytes, traffic.resolve_bytes};
    const bool paused = time.start_ns > annotator->counted_until_ns;
    annotator->counted_until_ns = CAP_MAX(time.end_ns, annotator->counted_until_ns + 1);
    for (int32_t i = 0; i < (int32_t)CAP_COUNT(values); i++) {
        if (paused && time.start_ns < time.end_ns)
            cap_wire_value(bytes, time.start_ns - annotator->raw_offset, annotator->view + i, 0);
        cap_wire_value(bytes, annotator->counted_until_ns - annotator->raw_offset,
                       annotator->view + i, values[i]);
    }
}

static uint32_t next_ordinal(struct cap_annotator *annotator, uint32_t key)
{
    const uint32_t most_probes = 64;
    for (uint32_t probe = 0; probe < most_probes; probe++) {
        struct counted_key *entry = &annotator->keys[(key + probe) % MAX_KEYS];
        if (entry->count.frame != annotator->frames || entry->count.seen == 0)
            entry->key = key;
        if (entry->key == key)
            return cap_next_ordinal(&entry->count, annotator->frames);
    }
    return 0;
}

static void forget(struct awaited *awaited)
{
    cap_definition_release(awaited->target);
    cap_definition_release(awaited->label);
    *awaited = (struct awaited){0};
}

static void on_execution(void *context, const struct cap_execution *execution)
{
    struct cap_annotator *annotator = context;
    const struct cap_submit *submit = execution->submit;
    struct awaited *awaited = &annotator->awaited[execution->number % MAX_AWAITED];
    uint32_t ordinal = next_ordinal(annotator, execution->target->target.key);
    cap_bytes *bytes = output(annotator);
    forget(awaited);
    if (execution->timing == CAP_TIMING_MEASURED)
        *awaited =
            (struct awaited){execution->number, (uint64_t)submit->device << 32 | submit->queue,
                             ordinal, cap_definition_hold(execution->target),
                             execution->label ? cap_definition_hold(execution->label) : NULL};
    else if (bytes)
        send_traffic(annotator, bytes, &execution->target->target,
                     (struct cap_time){submit->host_ns, submit->host_ns});
}

/* Where the app has not ended a frame, only a report can tell a pass's ordinal. */
static void describe(const struct cap_annotator *annotator, const struct awaited *awaited,
                     char *text, size_t size)
{
    const struct cap_target *target = &awaited->target->target;
    const char *name = !awaited->label               ? cap_object_name(target)
                       : awaited->label->label.inner ? awaited->label->label.inner
                                                     : awaited->label->label.outer;
    char id[CAP_PASS_ID_SIZE], title[CAP_LABEL_SIZE];
    if (awaited->ordinal && (annotator->frames || awaited->ordinal == 1))
        cap_pass_id(target->key, awaited->ordinal, id);
    else
        cap_key_text(target->key, id);
    cap_title(target, name, title);
    snprintf(text, size, "%s %s", id, title);
}

static void on_time(void *context, uint64_t execution, struct cap_time time)
{
    struct cap_annotator *annotator = context;
    struct awaited *awaited = &annotator->awaited[execution % MAX_AWAITED];
    if (!awaited->target || awaited->number != execution)
        return;
    cap_bytes *bytes = output(annotator);
    if (bytes && time.start_ns) {
        const struct cap_target *target = &awaited->target->target;
        const cap_colour light = 0x808080;
        char text[CAP_LABEL_SIZE + 32];
        describe(annotator, awaited, text, sizeof(text));
        send_job(annotator, bytes, track_of(annotator, bytes, awaited->queue), time,
                 (target->key & 0xffffff) | light, text);
        send_traffic(annotator, bytes, target, time);
    }
    forget(awaited);
}

static void on_frame(void *context, enum cap_frame_cause cause, uint64_t host_ns)
{
    (void)cause;
    struct cap_annotator *annotator = context;
    cap_bytes *bytes = output(annotator);
    char text[48];
    snprintf(text, sizeof(text), "tilemeter frame %" PRIu64,
             cap_reader_process(annotator->reader)->first_frame + annotator->frames);
    if (bytes)
        cap_wire_marker(bytes, host_ns - annotator->raw_offset, text);
    if (bytes && annotator->frames && host_ns >= annotator->frame_start_ns)
        send_job(annotator, bytes, FRAME_TRACK,
                 (struct cap_time){annotator->frame_start_ns, host_ns}, 0, text);
    annotator->frames++;
    annotator->frame_start_ns = host_ns;
}

void cap_annotator_feed(struct cap_annotator *annotator, const uint8_t *bytes, size_t size)
{
    static const struct cap_visitor visitor = {
        .execution = on_execution, .time = on_time, .frame = on_frame};
    struct cap_link *link = &annotator->link;
    cap_reader_feed(annotator->reader, bytes, size);
    if (!link->is_open && cap_link_open(link, annotator->port))
        introduce(annotator);
    annotator->raw_offset = cap_raw_clock_offset();
    while (cap_reader_step(annotator->reader, &visitor, annotator))
        ;
    cap_link_flush(link);
    if (!link->is_open && !annotator->warned_of_absence) {
        cap_warn("gatord is not listening; annotations go on when a Streamline capture starts");
        annotator->warned_of_absence = true;
    }
}
