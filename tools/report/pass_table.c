#include "tools/report/pass_table.h"

#include "tools/analysis/typical.h"
#include "tools/report/reasons.h"
#include "tools/report/table.h"
#include "tools/report/text.h"
#include "tools/report/words.h"

#include <inttypes.h>

enum { OCCASIONAL_SHOWN = 8, COLUMNS = 11 };

struct listing {
    const struct stream *stream;
    const struct report_options *options;
    struct table *table;
    GPtrArray *reasons; /* for the unknown figures so far */
};

static void add_unknown(struct listing *listing, const char *figure, const char *reason)
{
    table_cell(listing->table, "?");
    g_autofree char *line = g_strdup_printf("? %s: %s.", figure, reason);
    if (!g_ptr_array_find_with_equal_func(listing->reasons, line, g_str_equal, NULL))
        g_ptr_array_add(listing->reasons, g_steal_pointer(&line));
}

static void add_traffic(struct listing *listing, const struct cap_traffic *traffic)
{
    const uint64_t fields[] = {traffic->load_bytes, traffic->store_bytes, traffic->resolve_bytes,
                               traffic->msaa_writeback_bytes};
    for (size_t i = 0; i < G_N_ELEMENTS(fields); i++)
        if (traffic->unknown)
            add_unknown(listing, "bytes", traffic->unknown);
        else
            table_take(listing->table, text_megabytes(fields[i]));
}

static char *attachment_operations(const struct cap_attachment *attachment)
{
    g_autofree char *both =
        g_strdup_printf("%s/%s", load_name(attachment->load), store_name(attachment->store));
    g_autofree char *stencil = g_strdup_printf("%s/%s", load_name(attachment->stencil_load),
                                               store_name(attachment->stencil_store));
    if (attachment->use == CAP_USE_SOURCE || attachment->use == CAP_USE_DESTINATION)
        return g_strdup("");
    if (!(attachment->format->aspects & CAP_ASPECT_STENCIL) || g_str_equal(both, stencil))
        return g_steal_pointer(&both);
    return attachment->format->aspects == CAP_ASPECT_STENCIL
               ? g_steal_pointer(&stencil)
               : g_strdup_printf("%s, stencil %s", both, stencil);
}

static void add_reason(struct table *table, const char *aspect, const char *words)
{
    if (words) {
        table_skip(table, COLUMNS - 1);
        table_cell(table, "  %s%s", aspect, words);
    }
}

static void add_reasons(struct table *table, const struct cap_target *target,
                        const struct cap_attachment *attachment)
{
    struct attachment_reasons why = attachment_reasons(target, attachment);
    add_reason(table, "", why.load.words);
    if (why.stencil_load.words != why.load.words)
        add_reason(table, "stencil ", why.stencil_load.words);
    add_reason(table, "", why.store.words);
    if (why.stencil_store.words != why.store.words)
        add_reason(table, "stencil ", why.stencil_store.words);
}

static void add_end(struct listing *listing, const struct pass *pass)
{
    const struct cap_target *target = &pass->target->target;
    bool is_split = 2 * pass->split_executions >= pass->executions;
    if (!target->ended_by || !(is_split || listing->options->attachments))
        return;
    table_skip(listing->table, 1);
    table_cell(listing->table, "  %s by %s%s", is_split ? "split" : "ended",
               end_reason(target).words,
               cap_end_depends_on_driver(target->ended_by) ? " (on most drivers)" : "");
    table_skip(listing->table, COLUMNS - 2);
}

static char *attachment_fate(const struct site *site, const struct cap_attachment *attachment)
{
    enum fate fate = site_fate(site, attachment);
    if (fate != FATE_READ || site->reader_count == 0)
        return g_strdup(fate == FATE_DEAD      ? "never read"
                        : fate == FATE_UNKNOWN ? "fate unknown"
                                               : "");
    const struct pass *reader = site->readers[0].pass;
    return g_strconcat(reader ? "read by " : "presented", reader ? reader->id : "",
                       site->reader_count > 1 ? " and more" : "", NULL);
}

static void add_attachment(struct listing *listing, const struct pass *pass, uint32_t index)
{
    const struct cap_target *target = &pass->target->target;
    const struct cap_attachment *attachment = &target->attachments[index];
    GString *text = g_string_new(NULL);
    g_string_printf(text, "  %s", use_name(attachment->use));
    if (attachment->name)
        g_string_append_printf(text, " \"%s\"", cap_target_text(target, attachment->name));
    if (attachment->image)
        g_string_append_printf(text, " %ux%u", attachment->width, attachment->height);
    if (attachment->samples > 1)
        g_string_append_printf(text, " %ux", attachment->samples);
    g_string_append_printf(text, " %s", attachment->format->brief);
    if (attachment->level)
        g_string_append_printf(text, " level %u", attachment->level);
    if (attachment->memory != CAP_MEMORY_IMAGE)
        g_string_append_printf(text, " (%s)", memory_name(attachment->memory));

    struct table *table = listing->table;
    struct cap_traffic traffic = cap_attachment_traffic(attachment);
    table_skip(table, 1);
    table_take(table, g_string_free(text, FALSE));
    table_skip(table, 2);
    add_traffic(listing, &traffic);
    table_skip(table, 2);
    g_autofree char *operations = attachment_operations(attachment),
                    *fate = attachment_fate(&pass->sites[index], attachment);
    table_cell(table, "%s%s%s", operations, *operations && *fate ? "; " : "", fate);
    if (target->ended_by)
        add_reasons(table, target, attachment);
}

static void add_pass(struct listing *listing, const struct pass *pass, bool in_typical_frame)
{
    struct table *table = listing->table;
    g_autofree char *label = pass_app_label(pass);
    table_cell(table, "%s", pass->id);
    table_take(table, pass_title(pass, label));
    table_cell(table, "%" PRIu64, pass->executions);
    if (pass_kind(pass) == CAP_KIND_RENDER)
        table_cell(table, "%" PRIu64, pass->work.draws);
    else
        table_skip(table, 1);
    add_traffic(listing, &pass->traffic);
    /* A pass that runs in only half of the frames can outweigh the median one. */
    if (in_typical_frame && listing->stream->frame_total && !pass->traffic.unknown &&
        cap_traffic_total(&pass->traffic) <= listing->stream->frame_total)
        table_cell(table, "%.0f%%",
                   100 * (double)cap_traffic_total(&pass->traffic) /
                       (double)listing->stream->frame_total);
    else
        table_skip(table, 1);
    if (pass_why_no_time(pass))
        add_unknown(listing, "GPU time", pass_why_no_time(pass));
    else
        table_cell(table, "%.3f", (double)pass->gpu_ns / 1e6);
    table_take(table, pass_shader_names(pass));
    add_end(listing, pass);

    for (uint32_t i = 0; listing->options->attachments && i < pass->site_count; i++)
        add_attachment(listing, pass, i);
}

static int compare_traffic(const void *left, const void *right)
{
    uint64_t a = cap_traffic_total(&(*(struct pass *const *)left)->traffic);
    uint64_t b = cap_traffic_total(&(*(struct pass *const *)right)->traffic);
    return (a < b) - (a > b);
}

static void add_occasional(struct listing *listing, GPtrArray *passes)
{
    guint shown = listing->options->all ? passes->len : MIN(passes->len, OCCASIONAL_SHOWN);
    if (shown == 0)
        return;
    if (shown < passes->len) {
        g_ptr_array_sort(passes, compare_traffic);
        table_line(
            listing->table,
            "\nIn fewer than half of the frames (the heaviest %u of %u; --all shows the rest):",
            shown, passes->len);
    } else {
        table_line(listing->table, "\nIn fewer than half of the frames:");
    }
    for (guint i = 0; i < shown; i++)
        add_pass(listing, passes->pdata[i], false);
}

void print_pass_table(const struct stream *stream, const struct report_options *options, FILE *out)
{
    g_autoptr(GPtrArray) reasons = g_ptr_array_new_with_free_func(g_free);
    struct listing listing = {stream, options, table_new("llrrrrrrrrl"), reasons};
    table_row(listing.table,
              (const char *[]){"ID", "PASS", "RUNS", "DRAWS", "LOAD MB", "STORE MB", "RESOLVE MB",
                               "MSAA MB", "SHARE", "GPU ms",
                               options->attachments ? "SHADERS; LOAD/STORE" : "SHADERS"});

    struct pass_lists lists = pass_lists_of(stream);
    for (guint i = 0; i < lists.typical->len; i++)
        add_pass(&listing, lists.typical->pdata[i], stream->has_typical_passes);
    add_occasional(&listing, lists.occasional);
    pass_lists_finish(&lists);
    table_print(listing.table, out);

    for (guint i = 0; i < reasons->len; i++)
        fprintf(out, "%s%s\n", i ? "" : "\n", (char *)reasons->pdata[i]);
}
