#include "tools/compare/caveats.h"
#include "tools/compare/diff_counters.h"
#include "tools/report/table.h"
#include "tools/report/text.h"
#include "tools/report/words.h"

enum { TYPICAL_SHOWN = 40, OCCASIONAL_SHOWN = 5, FINDINGS_SHOWN = 10 };

static char *bytes_change(int64_t bytes, bool known)
{
    return known ? text_megabytes_change(bytes) : g_strdup("?");
}

static char *time_change(const struct delta *delta)
{
    return delta->time_known ? g_strdup_printf("%+.3f", (double)delta->gpu_ns / 1e6)
                             : g_strdup("?");
}

static char *milliseconds(uint64_t ns)
{
    return ns == CAP_UNKNOWN ? g_strdup("?") : g_strdup_printf("%.3f", (double)ns / 1e6);
}

static void add_percentage(struct table *table, uint64_t before, uint64_t after)
{
    if (before && before != after && before != CAP_UNKNOWN && after != CAP_UNKNOWN)
        table_cell(table, "%+.1f%%", 100 * ((double)after / (double)before - 1));
    else
        table_skip(table, 1);
}

static void add_total(struct table *table, const char *name, uint64_t before, uint64_t after)
{
    table_cell(table, "%s", name);
    table_take(table, text_megabytes(before));
    table_take(table, text_megabytes(after));
    table_take(table, text_megabytes_change((int64_t)(after - before)));
    add_percentage(table, before, after);
}

static void print_totals(const struct stream_diff *diff, FILE *out)
{
    const struct cap_traffic *before = &diff->before->frame, *after = &diff->after->frame;
    struct table *table = table_new("lrrrr");
    table_row(table, (const char *[]){"TYPICAL FRAME", "BEFORE", "AFTER", "CHANGE", ""});
    add_total(table, "Total MB", diff->before->frame_total, diff->after->frame_total);
    add_total(table, "  loaded", before->load_bytes, after->load_bytes);
    add_total(table, "  stored", before->store_bytes, after->store_bytes);
    add_total(table, "    MSAA writeback", before->msaa_writeback_bytes,
              after->msaa_writeback_bytes);
    add_total(table, "  resolved", before->resolve_bytes, after->resolve_bytes);
    table_cell(table, "GPU ms, sum of passes");
    table_take(table, milliseconds(diff->gpu_ns_before));
    table_take(table, milliseconds(diff->gpu_ns_after));
    table_take(table, time_change(&diff->delta));
    add_percentage(table, diff->gpu_ns_before, diff->gpu_ns_after);
    table_print(table, out);
}

static char *describe_difference(const struct pass_change *change)
{
    GString *text = g_string_new(NULL);
    if (change->before && change->after && !g_str_equal(change->before->id, change->after->id)) {
        g_autofree char *before = pass_title(change->before, NULL),
                        *after = pass_title(change->after, NULL);
        g_string_append_printf(text, "was %s", change->before->id);
        if (!g_str_equal(before, after))
            g_string_append_printf(text, " %s", before);
    }
    if (change->shaders_changed)
        g_string_append_printf(text, "%sother shaders", text->len ? "; " : "");
    return g_string_free(text, FALSE);
}

static void add_change(struct table *table, const struct pass_change *change)
{
    const struct pass *pass = changed_pass(change);
    const struct delta *delta = &change->delta;
    const int64_t fields[] = {delta->total_bytes, delta->load_bytes, delta->store_bytes,
                              delta->resolve_bytes, delta->msaa_writeback_bytes};
    g_autofree char *label = pass_app_label(pass);
    table_cell(table, "%s", change_name(change->change));
    table_cell(table, "%s", pass->id);
    table_take(table, pass_title(pass, label));
    for (size_t i = 0; i < G_N_ELEMENTS(fields); i++)
        table_take(table, bytes_change(fields[i], delta->bytes_known));
    table_take(table, time_change(delta));
    table_take(table, describe_difference(change));
}

static bool is_news(const struct pass_change *change)
{
    return change->change < CHANGE_SAME || change->shaders_changed;
}

static char *count_changes(const GArray *changes)
{
    guint counts[CHANGE_COUNT] = {0};
    for (guint i = 0; i < changes->len; i++)
        counts[g_array_index(changes, struct pass_change, i).change]++;
    GString *text = g_string_new(NULL);
    for (enum change change = 0; change < CHANGE_COUNT; change++)
        if (counts[change])
            g_string_append_printf(text, "%s%u %s", text->len ? ", " : "", counts[change],
                                   change_name(change));
    return g_string_free(text, FALSE);
}

static void print_changes(const char *heading, const GArray *changes, guint most, bool all,
                          FILE *out)
{
    if (changes->len == 0)
        return;
    g_autofree char *counts = count_changes(changes);
    fprintf(out, "\n%s: %s\n", heading, counts);
    struct table *table = table_new("lllrrrrrrl");
    guint news = 0;
    for (guint i = 0; i < changes->len; i++) {
        const struct pass_change *change = &g_array_index(changes, struct pass_change, i);
        if (!all && !is_news(change))
            continue;
        if (news++ == 0)
            table_row(table, (const char *[]){"", "ID", "PASS", "TOTAL MB", "LOAD", "STORE",
                                              "RESOLVE", "MSAA", "GPU ms", ""});
        if (all || news <= most)
            add_change(table, change);
    }
    if (!all && news > most)
        table_line(table, "and %u smaller; --all shows them", news - most);
    table_print(table, out);
}

static char *finding_subject(const struct finding *finding)
{
    const struct cap_attachment *attachments = finding->pass->target->target.attachments;
    if (finding->shader) {
        g_autofree char *hash = text_hash(finding->shader->facts.hash);
        return g_strdup_printf("%.8s.%s", hash, cap_stage_name(finding->shader->facts.stage));
    }
    if (finding->attachment == NO_ATTACHMENT)
        return g_strdup("");
    const struct cap_attachment *attachment = &attachments[finding->attachment];
    const char *use = use_name(attachment->use), *format = attachment->format->brief;
    return attachment->location ? g_strdup_printf("%s %u %s", use, attachment->location, format)
                                : g_strjoin(" ", use, format, NULL);
}

static void add_finding(struct table *table, const struct finding *finding)
{
    bool saves = finding->saved_bytes != CAP_UNKNOWN;
    g_autofree char *label = pass_app_label(finding->pass),
                    *size = text_megabytes(saves ? finding->saved_bytes : finding->cost_bytes);
    table_cell(table, "%s", finding->rule);
    table_cell(table, "%s", finding->pass->id);
    table_take(table, pass_title(finding->pass, label));
    table_take(table, finding_subject(finding));
    if (saves || finding->cost_bytes != CAP_UNKNOWN)
        table_cell(table, "%s MB %s", size, saves ? "of waste" : "in use  ");
    else
        table_skip(table, 1);
}

static void print_findings(const char *heading, const GPtrArray *findings, bool all, FILE *out)
{
    if (findings->len == 0)
        return;
    fprintf(out, "\n%s: %u\n", heading, findings->len);
    guint shown = all ? findings->len : MIN(findings->len, FINDINGS_SHOWN);
    struct table *table = table_new("llllr");
    for (guint i = 0; i < shown; i++)
        add_finding(table, findings->pdata[i]);
    if (shown < findings->len)
        table_line(table, "and %u more; --all shows them", findings->len - shown);
    table_print(table, out);
}

static void print_side(const char *side, const struct capture *capture, const struct stream *stream,
                       FILE *out)
{
    if (!stream) {
        fprintf(out, "%-7s no such stream\n", side);
        return;
    }
    g_autofree char *title = stream_title(stream),
                    *frames = text_count(stream->frames, "frame", "frames");
    text_print_line(out, "%-7s %s, %s, run %s", side, title, frames, capture->run);
}

static void print_stream(const struct stream_diff *diff, bool all, FILE *out)
{
    const struct stream *either = diff->before ? diff->before : diff->after;
    g_autofree char *total = text_megabytes(either->frame_total);
    fputc('\n', out);
    if (diff->delta.bytes_known)
        print_totals(diff, out);
    else if (diff->before && diff->after)
        fputs("The change per frame is unknown: both streams must have frames.\n", out);
    else
        fprintf(out, "This stream %s, with %s MB in a typical frame.\n",
                diff->before ? "went" : "came", either->frames ? total : "?");
    print_changes("Passes", diff->typical, TYPICAL_SHOWN, all, out);
    print_changes("Passes in fewer than half of the frames, for each execution", diff->occasional,
                  OCCASIONAL_SHOWN, all, out);
    diff_print_counters(diff, out);
    print_findings("Findings fixed", diff->fixed_findings, all, out);
    print_findings("New findings", diff->new_findings, all, out);
}

void diff_table(const struct diff *diff, bool all, FILE *out)
{
    for (guint i = 0; i < diff->streams->len; i++) {
        const struct stream_diff *pair = diff->streams->pdata[i];
        if (i > 0)
            fputc('\n', out);
        print_side("Before", diff->before, pair->before, out);
        print_side("After", diff->after, pair->after, out);
        print_stream(pair, all, out);
    }
    if (diff->notes->len)
        fputc('\n', out);
    for (guint i = 0; i < diff->notes->len; i++)
        text_print_line(out, "Note: %s.", (char *)diff->notes->pdata[i]);
}
