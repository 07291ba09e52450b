#include "tools/report/json.h"

#include "tools/report/text.h"

json_t *json_text(const char *text)
{
    if (!text)
        return json_null();
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    return json_string(valid);
}

json_t *json_take_text(char *text)
{
    json_t *value = json_text(text);
    g_free(text);
    return value;
}

json_t *json_figure(uint64_t value, bool known)
{
    return known && value <= INT64_MAX ? json_integer((json_int_t)value) : json_null();
}

void json_set_traffic(json_t *object, const struct cap_traffic *traffic)
{
    bool known = !traffic->unknown;
    json_object_set_new(object, "load_bytes", json_figure(traffic->load_bytes, known));
    json_object_set_new(object, "store_bytes", json_figure(traffic->store_bytes, known));
    json_object_set_new(object, "resolve_bytes", json_figure(traffic->resolve_bytes, known));
    json_object_set_new(object, "msaa_writeback_bytes",
                        json_figure(traffic->msaa_writeback_bytes, known));
}

json_t *json_texts(const GPtrArray *texts)
{
    json_t *array = json_array();
    for (guint i = 0; i < texts->len; i++)
        json_array_append_new(array, json_text(texts->pdata[i]));
    return array;
}

static json_t *finding_json(const struct finding *finding)
{
    const struct shader *shader = finding->shader;
    return json_pack(
        "{ss ss so so ss? so so so so}", "rule", finding->rule, "pass", finding->pass->id,
        "attachment", json_figure(finding->attachment, finding->attachment != NO_ATTACHMENT),
        "shader", json_take_text(shader ? text_hash(shader->facts.hash) : NULL), "related_pass",
        finding->related ? finding->related->id : NULL, "bytes_per_frame",
        json_figure(finding->saved_bytes, finding->saved_bytes != CAP_UNKNOWN),
        "cost_bytes_per_frame",
        json_figure(finding->cost_bytes, finding->cost_bytes != CAP_UNKNOWN), "message",
        json_text(finding->message), "fix", json_text(finding->fix));
}

json_t *json_findings(const GPtrArray *findings)
{
    json_t *array = json_array();
    for (guint i = 0; i < findings->len; i++)
        json_array_append_new(array, finding_json(findings->pdata[i]));
    return array;
}

json_t *json_shader(const struct capture *capture, const struct shader *shader)
{
    char file[CAP_SHADER_FILE_SIZE];
    uint64_t size;
    return json_pack("{so ss ss ss?}", "hash", json_take_text(text_hash(shader->facts.hash)),
                     "stage", cap_stage_name(shader->facts.stage), "origin",
                     shader_origin_name(shader), "file",
                     shader_file(shader, capture->directory, file, &size));
}

void json_print(json_t *document)
{
    /* ASCII, so that no control character of the app's reaches a terminal. */
    json_dumpf(document, stdout, JSON_INDENT(2) | JSON_ENSURE_ASCII);
    putchar('\n');
    json_decref(document);
}
