#include "tools/analysis/typical.h"

static int compare_places(const void *left, const void *right, void *context)
{
    const uint32_t *places = context;
    uint32_t a = places[(*(struct pass *const *)left)->index],
             b = places[(*(struct pass *const *)right)->index];
    return (a > b) - (a < b);
}

/* The order of first execution will not do: a frame that loads gives IDs to other work. */
static void sort_as_run(const struct stream *stream, GPtrArray *passes)
{
    const GArray *order = stream->timeline->usual_order;
    g_autofree uint32_t *places = g_new0(uint32_t, stream->passes->len + 1);
    for (guint i = 0; i < order->len; i++)
        places[g_array_index(order, uint32_t, i)] = i + 1;
    /* The sort is stable, so a pass without a place stays behind the one that it first followed. */
    for (guint i = 1; i < stream->passes->len; i++)
        if (!places[i])
            places[i] = places[i - 1];
    g_ptr_array_sort_with_data(passes, compare_places, places);
}

struct pass_lists pass_lists_of(const struct stream *stream)
{
    struct pass_lists lists = {g_ptr_array_new(), g_ptr_array_new()};
    for (guint i = 0; i < stream->passes->len; i++) {
        struct pass *pass = stream->passes->pdata[i];
        g_ptr_array_add(stream_is_occasional(stream, pass) ? lists.occasional : lists.typical,
                        pass);
    }
    if (stream->timeline && stream->has_typical_passes)
        sort_as_run(stream, lists.typical);
    return lists;
}

void pass_lists_finish(struct pass_lists *lists)
{
    g_ptr_array_unref(lists->typical);
    g_ptr_array_unref(lists->occasional);
}

static int compare_departures(const void *left, const void *right)
{
    const struct departure *a = left, *b = right;
    return (a->bytes < b->bytes) - (a->bytes > b->bytes);
}

static void add_departure(GArray *departures, const struct pass *pass, enum departure_kind kind,
                          uint64_t bytes, uint64_t typical_bytes)
{
    bool known = bytes != CAP_UNKNOWN && typical_bytes != CAP_UNKNOWN;
    struct departure departure = {pass, kind, known ? (int64_t)(bytes - typical_bytes) : 0, known};
    g_array_append_val(departures, departure);
}

static uint64_t median_bytes(const struct pass *pass)
{
    return pass->traffic.unknown ? CAP_UNKNOWN : cap_traffic_total(&pass->traffic);
}

GArray *departures_of(const struct stream *stream, const struct frame_record *frame)
{
    GArray *departures = g_array_new(FALSE, FALSE, sizeof(struct departure));
    bool *ran = g_new0(bool, stream->passes->len + 1);
    for (guint i = 0; i < frame->passes->len; i++) {
        const struct pass *pass = stream->passes->pdata[g_array_index(frame->passes, uint32_t, i)];
        uint64_t bytes = g_array_index(frame->bytes, uint64_t, i);
        ran[pass->index] = true;
        if (!stream_is_typical(stream, pass))
            add_departure(departures, pass, DEPARTURE_EXTRA, bytes, 0);
        else if (bytes != median_bytes(pass))
            add_departure(departures, pass, DEPARTURE_RESIZED, bytes, median_bytes(pass));
    }
    for (guint i = 0; i < stream->passes->len; i++) {
        const struct pass *pass = stream->passes->pdata[i];
        if (!ran[i] && stream_is_typical(stream, pass))
            add_departure(departures, pass, DEPARTURE_MISSING, 0, median_bytes(pass));
    }
    g_free(ran);
    g_array_sort(departures, compare_departures);
    return departures;
}
