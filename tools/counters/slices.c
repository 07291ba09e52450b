#include "tools/counters/slices.h"

#include "tools/analysis/replay.h"
#include "tools/counters/stages.h"
#include "tools/counters/twins.h"

/* Queues run their work out of the order of its submits, but not by more executions than this. */
enum { REORDERED = 1 << 14 };

/* Gives the slices of one stream, or those of all render stages. */
struct feed {
    struct replay *replay;
    struct stage_join *join;
    uint32_t stream;
    bool ended;
    struct slice *ring; /* sorted by start */
    uint64_t head, tail;
};

struct slices {
    struct feed *feeds, *next;
    guint count;
};

struct slices *slices_open(const struct capture *capture, const struct import *import,
                           const bool *is_staged)
{
    struct slices *slices = g_new0(struct slices, 1);
    slices->feeds = g_new0(struct feed, capture->streams->len + 1);
    bool any_staged = false;
    for (guint i = 0; i < capture->streams->len; i++) {
        const struct stream *stream = capture->streams->pdata[i];
        if (is_staged && is_staged[i])
            any_staged = true;
        else if (stream->timed.end_ns && !preferred_twin(capture, i, is_staged))
            slices->feeds[slices->count++] =
                (struct feed){.replay = replay_open(stream, REPLAY_TIMES), .stream = i};
    }
    if (any_staged)
        slices->feeds[slices->count++].join = stage_join_open(capture, import);
    for (guint i = 0; i < slices->count; i++)
        slices->feeds[i].ring = g_new(struct slice, REORDERED);
    return slices;
}

void slices_close(struct slices *slices)
{
    for (struct feed *feed = slices->feeds; feed < slices->feeds + slices->count; feed++) {
        g_clear_pointer(&feed->replay, replay_close);
        g_clear_pointer(&feed->join, stage_join_close);
        g_free(feed->ring);
    }
    g_free(slices->feeds);
    g_free(slices);
}

static bool read_slice(struct feed *feed, struct slice *slice)
{
    if (feed->join)
        return stage_join_next(feed->join, slice);
    for (const struct replayed *each; (each = replay_next(feed->replay));)
        if (each->pass && each->time.start_ns && each->time.start_ns <= each->time.end_ns &&
            each->time.end_ns < LATEST_NS) {
            *slice = (struct slice){.start_ns = (int64_t)each->time.start_ns,
                                    .end_ns = (int64_t)each->time.end_ns,
                                    .frame = each->frame,
                                    .pass = each->pass,
                                    .stream = feed->stream,
                                    .stage = NO_STAGE,
                                    .is_first = true};
            return true;
        }
    return false;
}

static const struct slice *first_of(struct feed *feed)
{
    while (!feed->ended && feed->tail - feed->head < REORDERED) {
        struct slice slice;
        feed->ended = !read_slice(feed, &slice);
        if (feed->ended)
            break;
        uint64_t at = feed->tail++;
        for (; at > feed->head && feed->ring[(at - 1) % REORDERED].start_ns > slice.start_ns; at--)
            feed->ring[at % REORDERED] = feed->ring[(at - 1) % REORDERED];
        feed->ring[at % REORDERED] = slice;
    }
    return feed->head < feed->tail ? &feed->ring[feed->head % REORDERED] : NULL;
}

const struct slice *slices_peek(struct slices *slices)
{
    const struct slice *earliest = NULL;
    for (struct feed *feed = slices->feeds; feed < slices->feeds + slices->count; feed++) {
        const struct slice *slice = first_of(feed);
        if (slice && (!earliest || slice->start_ns < earliest->start_ns)) {
            earliest = slice;
            slices->next = feed;
        }
    }
    return earliest;
}

void slices_take(struct slices *slices)
{
    slices->next->head++;
}
