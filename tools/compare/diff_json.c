#include "tools/compare/diff_counters.h"
#include "tools/report/json.h"
#include "tools/report/words.h"

static json_t *change_json(int64_t change, bool known)
{
    return known ? json_integer(change) : json_null();
}

static json_t *delta_json(const struct delta *delta)
{
    bool known = delta->bytes_known;
    return json_pack("{so so so so so so}", "load_bytes", change_json(delta->load_bytes, known),
                     "store_bytes", change_json(delta->store_bytes, known), "resolve_bytes",
                     change_json(delta->resolve_bytes, known), "msaa_writeback_bytes",
                     change_json(delta->msaa_writeback_bytes, known), "total_bytes",
                     change_json(delta->total_bytes, known), "gpu_ns",
                     change_json(delta->gpu_ns, delta->time_known));
}

static json_t *pass_json(const struct pass *pass)
{
    if (!pass)
        return json_null();
    json_t *object =
        json_pack("{ss so ss so so so}", "id", pass->id, "label", json_take_text(pass_label(pass)),
                  "kind", kind_name(pass_kind(pass)), "executions",
                  json_figure(pass->executions, true), "draws", json_figure(pass->work.draws, true),
                  "gpu_ns", json_figure(pass->gpu_ns, pass->timed_executions));
    json_set_traffic(object, &pass->traffic);
    return object;
}

static void add_changes(json_t *array, const struct stream_diff *diff, bool typical)
{
    const GArray *changes = typical ? diff->typical : diff->occasional;
    for (guint i = 0; i < changes->len; i++) {
        const struct pass_change *each = &g_array_index(changes, struct pass_change, i);
        const char *matched_by = !each->before || !each->after                    ? NULL
                                 : g_str_equal(each->before->id, each->after->id) ? "id"
                                                                                  : "likeness";
        json_array_append_new(
            array, json_pack("{ss sb ss? sb so so so}", "change", change_name(each->change),
                             "typical", typical, "matched_by", matched_by, "shaders_changed",
                             each->shaders_changed, "before", pass_json(each->before), "after",
                             pass_json(each->after), "delta", delta_json(&each->delta)));
        diff_set_pass_counters(json_array_get(array, json_array_size(array) - 1), diff, each);
    }
}

static json_t *side_json(const struct stream *stream, uint64_t gpu_ns)
{
    if (!stream)
        return json_null();
    json_t *object =
        json_pack("{so so ss so sb so so so so}", "process", json_text(stream->process.name), "pid",
                  json_figure(stream->process.pid, true), "api", cap_api_name(stream->process.api),
                  "device", json_text(stream->device), "complete", stream->complete, "frames",
                  json_figure(stream->frames, true), "passes_left_out",
                  json_figure(stream->passes_left_out, true), "total_bytes",
                  json_figure(stream->frame_total, stream->frames), "gpu_ns",
                  json_figure(gpu_ns, gpu_ns != CAP_UNKNOWN));
    json_set_traffic(object, stream->frames ? &stream->frame
                                            : &(struct cap_traffic){.unknown = "no frames"});
    return object;
}

static json_t *stream_json(const struct stream_diff *diff)
{
    json_t *passes = json_array();
    add_changes(passes, diff, true);
    add_changes(passes, diff, false);
    return json_pack(
        "{so so so so so so so}", "before", side_json(diff->before, diff->gpu_ns_before), "after",
        side_json(diff->after, diff->gpu_ns_after), "delta", delta_json(&diff->delta), "counters",
        diff_frame_counters(diff), "passes", passes, "fixed_findings",
        json_findings(diff->fixed_findings), "new_findings", json_findings(diff->new_findings));
}

json_t *diff_json_document(const struct diff *diff)
{
    const struct stream_diff *first = diff->streams->pdata[0];
    json_t *streams = json_array();
    for (guint i = 0; i < diff->streams->len; i++)
        json_array_append_new(streams, stream_json(diff->streams->pdata[i]));
    return json_pack("{si so so so so so}", "version", 1, "before_run",
                     json_text(diff->before->run), "after_run", json_text(diff->after->run),
                     "delta", delta_json(&first->delta), "notes", json_texts(diff->notes),
                     "streams", streams);
}

void diff_json(const struct diff *diff)
{
    json_print(diff_json_document(diff));
}
