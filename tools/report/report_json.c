#include "capture/key.h"
#include "tools/report/counters_json.h"
#include "tools/report/gpu_report.h"
#include "tools/report/json.h"
#include "tools/report/reasons.h"
#include "tools/report/report.h"
#include "tools/report/text.h"
#include "tools/report/words.h"
#include "tools/shaders/store.h"
#include "tools/trial/outcome.h"

static void set_number(json_t *object, const char *name, uint64_t value)
{
    json_object_set_new(object, name, json_figure(value, true));
}

static void set_text(json_t *object, const char *name, const char *text)
{
    json_object_set_new(object, name, json_text(text));
}

static json_t *estimate_json(const struct estimate *estimate)
{
    const struct {
        const char *name;
        uint64_t bytes;
    } fields[] = {{"attribute_bytes", estimate->attribute_bytes},
                  {"vertex_output_bytes", estimate->vertex_output_bytes},
                  {"texture_bytes", estimate->texture_bytes},
                  {"writable_bytes", estimate->writable_bytes}};
    json_t *object = json_object();
    for (size_t i = 0; i < G_N_ELEMENTS(fields); i++)
        json_object_set_new(object, fields[i].name,
                            json_figure(fields[i].bytes, fields[i].bytes != CAP_UNKNOWN));
    return object;
}

static void set_fate(json_t *object, const struct site *site,
                     const struct cap_attachment *attachment)
{
    static const char *const fates[] = {NULL, "read", "dead", "unknown"};
    static const char *const kinds[] = {"load", "sampled", "storage", "copy", "resolve", "present"};
    enum fate fate = site_fate(site, attachment);
    set_text(object, "fate", fates[fate]);
    set_text(object, "fate_reason", fate == FATE_UNKNOWN ? site_why_unknown(site) : NULL);
    json_t *readers = json_array();
    for (const struct reader *reader = site->readers; reader < site->readers + site->reader_count;
         reader++)
        json_array_append_new(readers,
                              json_pack("{ss? ss}", "pass", reader->pass ? reader->pass->id : NULL,
                                        "how", kinds[reader->kind]));
    json_object_set_new(object, "readers", readers);
}

static void set_reasons(json_t *object, const struct cap_target *target,
                        const struct cap_attachment *attachment)
{
    struct attachment_reasons why = attachment_reasons(target, attachment);
    set_text(object, "load_reason", why.load.name);
    set_text(object, "store_reason", why.store.name);
    if (attachment->format->aspects & CAP_ASPECT_STENCIL) {
        set_text(object, "stencil_load_reason", why.stencil_load.name);
        set_text(object, "stencil_store_reason", why.stencil_store.name);
    }
}

static json_t *attachment_json(const struct pass *pass, uint32_t index)
{
    const struct cap_target *target = &pass->target->target;
    const struct cap_attachment *attachment = &target->attachments[index];
    json_t *object = json_object();
    set_text(object, "use", use_name(attachment->use));
    set_text(object, "name", cap_target_text(target, attachment->name));
    set_text(object, "format", attachment->format->name);
    set_text(object, "memory", memory_name(attachment->memory));
    json_object_set_new(object, "width", json_figure(attachment->width, attachment->image));
    json_object_set_new(object, "height", json_figure(attachment->height, attachment->image));
    set_number(object, "level", attachment->level);
    set_number(object, "layers", attachment->layers);
    set_number(object, "samples", attachment->samples);
    json_object_set_new(object, "pixels",
                        json_figure(attachment->pixels, attachment->pixels != CAP_UNKNOWN));
    set_text(object, "load_op", load_name(attachment->load));
    set_text(object, "store_op", store_name(attachment->store));
    if (attachment->format->aspects & CAP_ASPECT_STENCIL) {
        set_text(object, "stencil_load_op", load_name(attachment->stencil_load));
        set_text(object, "stencil_store_op", store_name(attachment->stencil_store));
    }
    if (target->ended_by)
        set_reasons(object, target, attachment);
    struct cap_traffic traffic = cap_attachment_traffic(attachment);
    json_set_traffic(object, &traffic);
    json_object_set_new(object, "image", json_figure(attachment->image, attachment->image));
    set_fate(object, &pass->sites[index], attachment);
    return object;
}

static void set_work(json_t *object, const struct pass *pass, const struct work *work)
{
    set_number(object, "draws", work->draws);
    if (pass_counts_groups(pass))
        set_number(object, "vertices", 0);
    json_object_set_new(object, pass_counts_groups(pass) ? "groups" : "vertices",
                        json_figure(work->items, !work->uncounted));
}

static void set_shaders(json_t *object, const struct pass *pass)
{
    json_t *hashes = json_array(), *all_work = json_array();
    /* One module can serve several stages. */
    g_autoptr(GHashTable) listed = g_hash_table_new(g_int64_hash, g_int64_equal);
    for (guint i = 0; i < pass->shaders->len; i++) {
        const struct shader_work *in_pass = pass->shaders->pdata[i];
        struct cap_shader *facts = &in_pass->shader->facts;
        json_t *hash = json_take_text(text_hash(facts->hash));
        json_t *work = json_pack("{so ss}", "hash", hash, "stage", cap_stage_name(facts->stage));
        set_work(work, pass, &in_pass->work);
        json_object_set_new(work, "estimate", estimate_json(&in_pass->estimate));
        json_array_append_new(all_work, work);
        if (g_hash_table_add(listed, &facts->hash))
            json_array_append(hashes, hash);
    }
    json_object_set_new(object, "shaders", hashes);
    json_object_set_new(object, "shader_work", all_work);
}

static void set_execution(json_t *object, const struct pass *pass)
{
    json_t *serials = json_array();
    for (guint i = 0; pass->resumed_serials && i < pass->resumed_serials->len; i++)
        json_array_append_new(serials,
                              json_integer(g_array_index(pass->resumed_serials, uint32_t, i)));
    set_number(object, "serial", pass->serial);
    json_object_set_new(object, "resumed_serials", serials);
    json_object_set_new(object, "start_ns",
                        json_figure(pass->time.start_ns, pass->timed_executions));
    json_object_set_new(object, "end_ns", json_figure(pass->time.end_ns, pass->timed_executions));
}

static json_t *pass_json(const struct capture *capture, const struct stream *stream,
                         const struct pass *pass)
{
    const struct cap_target *target = &pass->target->target;
    char key[CAP_KEY_TEXT_SIZE], description[CAP_LABEL_SIZE];
    cap_key_text(target->key, key);
    cap_describe(target, description);

    json_t *object =
        json_pack("{ss ss so ss so ss}", "id", pass->id, "key", key, "label",
                  json_take_text(pass_label(pass)), "role", cap_role_name(pass->role),
                  "description", json_text(description), "kind", kind_name(pass_kind(pass)));
    if (target->ended_by) {
        set_text(object, "ended_by", end_reason(target).name);
        json_object_set_new(object, "driver_dependent",
                            json_boolean(cap_end_depends_on_driver(target->ended_by)));
    }
    set_number(object, "executions", pass->executions);
    set_work(object, pass, &pass->work);
    json_set_traffic(object, &pass->traffic);
    json_object_set_new(object, "gpu_ns", json_figure(pass->gpu_ns, pass->timed_executions));
    set_number(object, "timed_executions", pass->timed_executions);
    if (capture->only_frame != CAP_UNKNOWN)
        set_execution(object, pass);
    json_object_set_new(object, "unknown",
                        json_pack("{ss* ss* ss* ss*}", "bytes", pass->traffic.unknown,
                                  pass_counts_groups(pass) ? "groups" : "vertices",
                                  pass_why_no_items(pass), "gpu_ns", pass_why_no_time(pass),
                                  "counters", pass_why_no_counters(stream, pass)));
    set_shaders(object, pass);
    json_set_counters(object, stream, pass);
    json_object_set_new(object, "measured", json_measured_bytes(stream, pass));
    json_object_set_new(object, "estimate", estimate_json(&pass->estimate));

    json_t *attachments = json_array();
    for (uint32_t i = 0; i < target->attachment_count; i++)
        json_array_append_new(attachments, attachment_json(pass, i));
    json_object_set_new(object, "attachments", attachments);
    return object;
}

static json_t *frame_json(const struct stream *stream, double fps)
{
    if (stream->frames == 0)
        return json_null();
    json_t *object = json_object();
    json_set_traffic(object, &stream->frame);
    set_number(object, "total_bytes", stream->frame_total);
    set_number(object, "bytes_per_second",
               (uint64_t)MIN((double)stream->frame_total * fps + 0.5, 9e18));
    set_number(object, "peak_total_bytes", stream->peak_total);
    set_number(object, "peak_frame", stream->peak_frame);
    set_number(object, "passes_left_out", stream->passes_left_out);
    return object;
}

static json_t *stream_json(const struct capture *capture, const struct stream *stream,
                           const struct report_options *options)
{
    static const char *const clocks[CAP_CLOCK_COUNT] = {NULL, "estimated", "calibrated"};
    json_t *object = json_object(), *passes = json_array();
    set_text(object, "process", stream->process.name);
    set_number(object, "pid", stream->process.pid);
    set_text(object, "api", cap_api_name(stream->process.api));
    set_text(object, "device", stream->device);
    json_object_set_new(object, "complete", json_boolean(stream->complete));
    json_object_set_new(object, "trial", trial_log_json(stream->trial));
    json_object_set_new(object, "notes", json_texts(stream->notes));
    json_object_set_new(object, "unknown_extensions", json_texts(stream->unknown_extensions));
    set_number(object, "frames", stream->frames);
    set_text(object, "frame_source", frame_source_name(stream->frame_rule.source));
    set_text(object, "gpu_clock", clocks[stream->clock]);
    json_object_set_new(object, "frame", frame_json(stream, options->fps));
    json_object_set_new(object, "estimate",
                        stream->frames ? estimate_json(&stream->estimate) : json_null());
    for (guint i = 0; i < stream->passes->len; i++)
        json_array_append_new(passes, pass_json(capture, stream, stream->passes->pdata[i]));
    json_object_set_new(object, "counters", json_counter_list(stream));
    json_object_set_new(object, "passes", passes);
    gpu_add_estimates(object, stream, options);
    json_object_set_new(object, "findings", json_findings(stream->findings));
    return object;
}

static json_t *shader_json(const struct capture *capture, const struct shader *shader)
{
    json_t *object = json_shader(capture, shader);
    const struct shader_statistics *compiled = statistics_of(shader);
    if (compiled) {
        set_text(object, "compiled_for", capture->catalog.statistics->target);
        statistics_add_to_json(object, compiled);
    }
    return object;
}

json_t *report_document(const struct capture *capture, const struct report_options *options)
{
    json_t *streams = json_array(), *shaders = json_array();
    for (guint i = 0; i < capture->streams->len; i++)
        json_array_append_new(streams, stream_json(capture, capture->streams->pdata[i], options));
    for (guint i = 0; i < capture->catalog.shaders->len; i++)
        json_array_append_new(shaders, shader_json(capture, capture->catalog.shaders->pdata[i]));
    return json_pack("{si so so so so so}", "version", 1, "run", json_text(capture->run),
                     "other_runs", json_texts(capture->other_runs), "unreadable",
                     json_texts(capture->unreadable), "streams", streams, "shaders", shaders);
}

void report_json(const struct capture *capture, const struct report_options *options)
{
    json_print(report_document(capture, options));
}
