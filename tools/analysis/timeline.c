#include "tools/analysis/timeline.h"

#include <string.h>

static void clear_record(struct frame_record *record)
{
    g_clear_pointer(&record->passes, g_array_unref);
    g_clear_pointer(&record->bytes, g_array_unref);
}

static void copy_array(GArray **to, GArray *from)
{
    if (!*to)
        *to = g_array_new(FALSE, FALSE, g_array_get_element_size(from));
    g_array_set_size(*to, 0);
    g_array_append_vals(*to, from->data, from->len);
}

static void keep_if_heavier(struct frame_record *kept, const struct frame_record *frame)
{
    if (kept->passes && cap_traffic_total(&frame->traffic) <= cap_traffic_total(&kept->traffic))
        return;
    kept->number = frame->number;
    kept->traffic = frame->traffic;
    copy_array(&kept->passes, frame->passes);
    copy_array(&kept->bytes, frame->bytes);
}

struct timeline *timeline_new(uint64_t loading_frames)
{
    struct timeline *timeline = g_new0(struct timeline, 1);
    timeline->frames_per_bucket = 1;
    timeline->loading_frames = loading_frames;
    timeline->running.passes = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    timeline->running.bytes = g_array_new(FALSE, FALSE, sizeof(uint64_t));
    timeline->usual_order = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    return timeline;
}

void timeline_free(struct timeline *timeline)
{
    if (!timeline)
        return;
    for (uint32_t i = 0; i < timeline->used; i++)
        clear_record(&timeline->buckets[i].heaviest);
    clear_record(&timeline->peak);
    clear_record(&timeline->running);
    g_array_unref(timeline->usual_order);
    g_free(timeline);
}

static void set_length(struct frame_record *frame, uint32_t length)
{
    g_array_set_size(frame->passes, length);
    g_array_set_size(frame->bytes, length);
}

void timeline_add_execution(struct timeline *timeline, uint32_t pass,
                            const struct cap_traffic *traffic)
{
    /* Appending to a GArray is slow, so these keep the last frame's length. */
    struct frame_record *frame = &timeline->running;
    uint32_t index = timeline->running_count++;
    if (index == frame->passes->len)
        set_length(frame, index + 1);
    g_array_index(frame->passes, uint32_t, index) = pass;
    g_array_index(frame->bytes, uint64_t, index) =
        traffic->unknown ? CAP_UNKNOWN : cap_traffic_total(traffic);
}

static void merge_neighbours(struct timeline *timeline)
{
    for (uint32_t i = 0; i < TIMELINE_BUCKETS; i += 2) {
        struct bucket merged = timeline->buckets[i], *second = &timeline->buckets[i + 1];
        merged.frames += second->frames;
        merged.least_bytes = MIN(merged.least_bytes, second->least_bytes);
        keep_if_heavier(&merged.heaviest, &second->heaviest);
        clear_record(&second->heaviest);
        timeline->buckets[i / 2] = merged;
    }
    timeline->used = TIMELINE_BUCKETS / 2;
    timeline->frames_per_bucket *= 2;
}

static struct bucket *bucket_with_room(struct timeline *timeline, uint64_t frame)
{
    uint32_t used = timeline->used;
    if (used && timeline->buckets[used - 1].frames < timeline->frames_per_bucket)
        return &timeline->buckets[used - 1];
    if (used == TIMELINE_BUCKETS)
        merge_neighbours(timeline);
    struct bucket *bucket = &timeline->buckets[timeline->used++];
    *bucket = (struct bucket){.first_frame = frame, .least_bytes = UINT64_MAX};
    return bucket;
}

/* Boyer and Moore's vote, as for a pass's target. */
static void vote_for_order(struct timeline *timeline, GArray *order)
{
    if (order->len == 0)
        return;
    if (timeline->usual_votes == 0)
        copy_array(&timeline->usual_order, order);
    bool agrees =
        order->len == timeline->usual_order->len &&
        memcmp(order->data, timeline->usual_order->data, order->len * sizeof(uint32_t)) == 0;
    timeline->usual_votes += agrees ? 1 : -1;
}

void timeline_end_frame(struct timeline *timeline, uint64_t number,
                        const struct cap_traffic *traffic)
{
    struct frame_record *frame = &timeline->running;
    frame->number = number;
    frame->traffic = *traffic;
    set_length(frame, timeline->running_count);
    timeline->running_count = 0;

    struct bucket *bucket = bucket_with_room(timeline, number);
    bucket->frames++;
    bucket->least_bytes = MIN(bucket->least_bytes, cap_traffic_total(traffic));
    keep_if_heavier(&bucket->heaviest, frame);
    if (number >= timeline->loading_frames) {
        keep_if_heavier(&timeline->peak, frame);
        vote_for_order(timeline, frame->passes);
    }
}
