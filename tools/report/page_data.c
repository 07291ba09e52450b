#include "tools/report/page_data.h"

#include "tools/analysis/gpu_estimate.h"
#include "tools/analysis/typical.h"
#include "tools/report/json.h"

enum { ADDITIONS_KEPT = 12, REMOVALS_KEPT = 4, MOST_SOURCE_BYTES = 4000000 };

static void set_departures(json_t *object, const struct stream *stream,
                           const struct frame_record *frame)
{
    static const char *const kinds[] = {[DEPARTURE_EXTRA] = "extra",
                                        [DEPARTURE_MISSING] = "missing",
                                        [DEPARTURE_RESIZED] = "resized"};
    g_autoptr(GArray) departures = departures_of(stream, frame);
    json_t *kept = json_array();
    for (guint i = 0; i < departures->len; i++) {
        const struct departure *each = &g_array_index(departures, struct departure, i);
        if (i < ADDITIONS_KEPT || (each->bytes < 0 && departures->len - i <= REMOVALS_KEPT))
            json_array_append_new(kept, json_pack("{ss ss so}", "pass", each->pass->id, "kind",
                                                  kinds[each->kind], "bytes",
                                                  json_figure((uint64_t)each->bytes, each->known)));
    }
    json_object_set_new(object, "departures_left_out",
                        json_figure(departures->len - json_array_size(kept), true));
    json_object_set_new(object, "departures", kept);
}

static json_t *timeline_json(const struct stream *stream)
{
    json_t *buckets = json_array();
    for (uint32_t i = 0; i < stream->timeline->used; i++) {
        const struct bucket *bucket = &stream->timeline->buckets[i];
        const struct frame_record *frame = &bucket->heaviest;
        json_t *object =
            json_pack("{sI sI sI sI sI}", "first_frame", (json_int_t)bucket->first_frame, "frames",
                      (json_int_t)bucket->frames, "least_bytes", (json_int_t)bucket->least_bytes,
                      "heaviest_frame", (json_int_t)frame->number, "total_bytes",
                      (json_int_t)cap_traffic_total(&frame->traffic));
        json_set_traffic(object, &frame->traffic);
        set_departures(object, stream, frame);
        json_array_append_new(buckets, object);
    }
    return buckets;
}

static json_t *typical_ids_json(const struct stream *stream)
{
    json_t *ids = json_array();
    struct pass_lists lists = pass_lists_of(stream);
    for (guint i = 0; i < lists.typical->len; i++)
        json_array_append_new(ids, json_string(((struct pass *)lists.typical->pdata[i])->id));
    pass_lists_finish(&lists);
    return ids;
}

/* NULL unless it is GLSL that a pass used, and fits in `*room`. */
static char *read_source(const struct shader *shader, size_t *room)
{
    size_t size;
    g_autofree char *source = shader->facts.origin == CAP_ORIGIN_GLSL && shader->passes
                                  ? shader_code(shader, &size)
                                  : NULL;
    if (!source || size > *room)
        return NULL;
    *room -= size;
    return g_steal_pointer(&source);
}

json_t *page_data(const struct capture *capture, const struct report_options *options)
{
    json_t *report = report_document(capture, options);
    for (guint i = 0; i < capture->streams->len; i++) {
        json_t *stream = json_array_get(json_object_get(report, "streams"), i);
        json_object_set_new(stream, "typical_passes", typical_ids_json(capture->streams->pdata[i]));
        json_object_set_new(stream, "timeline", timeline_json(capture->streams->pdata[i]));
    }
    size_t room = MOST_SOURCE_BYTES;
    for (guint i = 0; i < capture->catalog.shaders->len; i++) {
        char *source = read_source(capture->catalog.shaders->pdata[i], &room);
        if (source)
            json_object_set_new(json_array_get(json_object_get(report, "shaders"), i), "source",
                                json_take_text(source));
    }
    json_object_set_new(
        report, "page",
        json_pack("{ss sf sf so}", "tool", "tilemeter " TILEMETER_VERSION, "fps", options->fps,
                  "budget_bytes", BUDGET_BYTES, "only_frame",
                  json_figure(capture->only_frame, capture->only_frame != CAP_UNKNOWN)));
    return report;
}
