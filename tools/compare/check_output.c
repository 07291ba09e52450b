#include "tools/compare/caveats.h"
#include "tools/compare/check.h"
#include "tools/report/json.h"
#include "tools/report/text.h"
#include "tools/report/words.h"

enum { CULPRITS_SHOWN = 8 };

static void print_culprit(const struct culprit *culprit, FILE *out)
{
    g_autofree char *label = pass_app_label(culprit->pass);
    g_autofree char *title = pass_title(culprit->pass, label),
                    *bytes = text_megabytes((uint64_t)culprit->bytes);
    text_print_line(out, "      %8s %2s  %s  %s%s%s", culprit->known ? bytes : "",
                    culprit->known ? "MB" : "", culprit->pass->id, title, culprit->why ? ": " : "",
                    culprit->why ? culprit->why : "");
}

static void print_outcome(const struct outcome *outcome, FILE *out)
{
    g_autofree char *title = outcome->stream ? stream_title(outcome->stream) : NULL;
    text_print_line(out, "%-4s  %s: %s%s%s", outcome->passed ? "ok" : "FAIL", outcome->check,
                    title ? title : "", title ? ": " : "", outcome->message);
    for (guint i = 0; i < MIN(outcome->culprits->len, CULPRITS_SHOWN); i++)
        print_culprit(&g_array_index(outcome->culprits, struct culprit, i), out);
    if (outcome->culprits->len > CULPRITS_SHOWN)
        fprintf(out, "%19sand %u more; --json lists them\n", "",
                outcome->culprits->len - CULPRITS_SHOWN);
}

void verdict_print(const struct verdict *verdict, FILE *out)
{
    for (guint i = 0; i < verdict->outcomes->len; i++)
        print_outcome(verdict->outcomes->pdata[i], out);
    for (guint i = 0; i < verdict->notes->len; i++)
        text_print_line(out, "Note: %s.", (char *)verdict->notes->pdata[i]);
    g_autofree char *checks = text_count(verdict->outcomes->len, "check", "checks");
    if (verdict->failures)
        fprintf(out, "%u of %s failed.\n", verdict->failures, checks);
    else
        fprintf(out, "%s passed.\n", checks);
}

static json_t *culprits_json(const GArray *culprits)
{
    json_t *array = json_array();
    for (guint i = 0; i < culprits->len; i++) {
        const struct culprit *each = &g_array_index(culprits, struct culprit, i);
        json_array_append_new(array, json_pack("{ss so so so}", "id", each->pass->id, "label",
                                               json_take_text(pass_label(each->pass)), "bytes",
                                               json_figure((uint64_t)each->bytes, each->known),
                                               "why", json_text(each->why)));
    }
    return array;
}

static json_t *outcome_json(const struct outcome *outcome)
{
    const struct cap_process *process = outcome->stream ? &outcome->stream->process : NULL;
    json_t *stream =
        process ? json_pack("{so so ss}", "process", json_text(process->name), "pid",
                            json_figure(process->pid, true), "api", cap_api_name(process->api))
                : json_null();
    return json_pack("{ss sb so so so so so}", "check", outcome->check, "passed", outcome->passed,
                     "stream", stream, "message", json_text(outcome->message), "bytes",
                     json_figure((uint64_t)outcome->bytes, outcome->measured), "limit_bytes",
                     json_figure((uint64_t)outcome->limit_bytes, outcome->measured), "passes",
                     culprits_json(outcome->culprits));
}

void verdict_json(const struct verdict *verdict)
{
    json_t *checks = json_array();
    for (guint i = 0; i < verdict->outcomes->len; i++)
        json_array_append_new(checks, outcome_json(verdict->outcomes->pdata[i]));
    json_print(json_pack("{si sb so so}", "version", 1, "passed", verdict->failures == 0, "checks",
                         checks, "notes", json_texts(verdict->notes)));
}
