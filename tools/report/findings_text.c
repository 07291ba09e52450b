#include "tools/report/findings_text.h"

#include "tools/report/table.h"
#include "tools/report/text.h"
#include "tools/report/words.h"

#include <inttypes.h>

enum { SAVINGS_SHOWN = 6, COSTS_SHOWN = 12, INDENT = 13, LINE_WIDTH = 110 };

static void print_paragraph(FILE *out, const char *lead, const char *text)
{
    g_autofree char *joined = g_strconcat(lead, text, NULL), *printable = text_printable(joined);
    g_auto(GStrv) words = g_strsplit(printable, " ", -1);
    size_t column = 0;
    for (char **word = words; *word; word++) {
        size_t width = text_width(*word);
        bool starts_line = column == 0 || column + 1 + width > LINE_WIDTH;
        fprintf(out, "%s%*s%s", starts_line && column ? "\n" : "", starts_line ? INDENT : 1, "",
                *word);
        column = (starts_line ? INDENT : column + 1) + width;
    }
    fputc('\n', out);
}

static void print_finding(const struct finding *finding, uint64_t bytes, guint more_like_it,
                          bool with_fix, FILE *out)
{
    g_autofree char *megabytes = text_megabytes(bytes), *label = pass_label(finding->pass),
                    *printable = text_printable(label);
    g_autofree char *amount =
        bytes == CAP_UNKNOWN ? g_strdup("") : g_strconcat(megabytes, " MB", NULL);
    g_autofree char *more =
        more_like_it ? g_strdup_printf(", and %u more", more_like_it) : g_strdup("");
    fprintf(out, "%*s  %s in %s (%s)%s\n", INDENT - 2, amount, finding->rule, finding->pass->id,
            printable, more);
    print_paragraph(out, "", finding->message);
    if (with_fix)
        print_paragraph(out, "Fix: ", finding->fix);
}

/* Costs share a few general fixes, which are not repeated for those close below. */
static bool repeats_general_fix(const GPtrArray *findings, guint first, guint index)
{
    const struct finding *finding = findings->pdata[index];
    for (guint i = index - MIN(index - first, COSTS_SHOWN);
         i < index && finding->saved_bytes == CAP_UNKNOWN; i++)
        if (g_str_equal(((const struct finding *)findings->pdata[i])->fix, finding->fix))
            return true;
    return false;
}

/* Prints the findings from `*next` on that have this figure, and moves past them. */
static void print_ranked(const GPtrArray *findings, guint *next, size_t figure_at,
                         const char *heading, guint most, FILE *out)
{
    guint first = *next;
    uint64_t total = 0, shown = 0;
    for (; *next < findings->len &&
           G_STRUCT_MEMBER(uint64_t, findings->pdata[*next], figure_at) != CAP_UNKNOWN;
         ++*next)
        total += G_STRUCT_MEMBER(uint64_t, findings->pdata[*next], figure_at);
    if (*next == first)
        return;
    g_autofree char *megabytes = text_megabytes(total);
    fprintf(out, "\n%s %s MB a frame:\n", heading, megabytes);
    guint end = first + MIN(*next - first, most);
    for (guint i = first; i < end; i++) {
        uint64_t bytes = G_STRUCT_MEMBER(uint64_t, findings->pdata[i], figure_at);
        print_finding(findings->pdata[i], bytes, 0, !repeats_general_fix(findings, first, i), out);
        shown += bytes;
    }
    g_autofree char *rest = text_megabytes(total - shown);
    if (end < *next)
        fprintf(out, "%*s MB  in %u more; report --all shows them\n", INDENT - 5, rest,
                *next - end);
}

/* Findings without bytes stand rule by rule; unless all are wanted, one speaks for each rule. */
static void print_hints(const GPtrArray *findings, guint next, bool all, FILE *out)
{
    if (next < findings->len)
        fputs("\nAlso worth a look:\n", out);
    while (next < findings->len) {
        const struct finding *finding = findings->pdata[next++];
        guint more = 0;
        for (; !all && next < findings->len &&
               ((const struct finding *)findings->pdata[next])->rule == finding->rule;
             next++)
            more++;
        print_finding(finding, CAP_UNKNOWN, more, true, out);
    }
}

static void print_blind_spots(const struct stream *stream, FILE *out)
{
    g_autoptr(GPtrArray) sites = stream_blind_spots(stream);
    for (guint i = 0; i < sites->len; i++) {
        const struct site *site = sites->pdata[i];
        fprintf(out, "%sSome stores, such as in %s, count as read: %s.\n", i ? "" : "\n",
                site->pass->id, site->hidden);
    }
}

/* What saves the most comes last, where a terminal leaves it in view. */
void print_findings(const struct stream *stream, const struct report_options *options, FILE *out)
{
    const GPtrArray *findings = stream->findings;
    guint savings = 0, next;
    while (savings < findings->len &&
           ((const struct finding *)findings->pdata[savings])->saved_bytes != CAP_UNKNOWN)
        savings++;
    for (next = savings;
         next < findings->len &&
         ((const struct finding *)findings->pdata[next])->cost_bytes != CAP_UNKNOWN;)
        next++;

    print_blind_spots(stream, out);
    print_hints(findings, next, options->all, out);
    next = savings;
    print_ranked(findings, &next, offsetof(struct finding, cost_bytes),
                 "Stores and resolves that their readers force, costing",
                 options->all ? G_MAXUINT : COSTS_SHOWN, out);
    next = 0;
    print_ranked(findings, &next, offsetof(struct finding, saved_bytes), "What to change, to save",
                 options->all ? G_MAXUINT : SAVINGS_SHOWN, out);
    if (savings == 0)
        fputs("\nNo wasted loads or stores were found.\n", out);
}

static void add_estimate(struct table *table, const struct work *work,
                         const struct estimate *estimate, bool has_vertices)
{
    if (!has_vertices)
        table_skip(table, 1);
    else
        table_take(table,
                   work->uncounted ? g_strdup("?") : g_strdup_printf("%" PRIu64, work->items));
    const uint64_t figures[] = {estimate->attribute_bytes, estimate->vertex_output_bytes,
                                estimate->texture_bytes, estimate->writable_bytes};
    for (size_t i = 0; i < G_N_ELEMENTS(figures); i++)
        table_take(table, text_estimate(figures[i]));
}

void print_estimates(const struct stream *stream, FILE *out)
{
    struct table *table = table_new("llrrrrr");
    table_line(table,
               "\nEstimates, apart from the bytes above. Vertex outputs are written and "
               "read back. Textures and\n"
               "writable memory are sizes, not traffic. ?: indirect, bindless, made on the GPU, or "
               "without code.\n");
    table_row(table, (const char *[]){"ID", "PASS AND SHADERS", "VERTICES", "ATTRIBUTES MB",
                                      "VERTEX OUTPUTS MB", "TEXTURES MB", "WRITABLE MB"});
    for (guint p = 0; p < stream->passes->len; p++) {
        const struct pass *pass = stream->passes->pdata[p];
        if (pass->shaders->len == 0)
            continue;
        table_cell(table, "%s", pass->id);
        table_take(table, pass_label(pass));
        add_estimate(table, &pass->work, &pass->estimate, !pass_counts_groups(pass));
        for (guint i = 0; i < pass->shaders->len; i++) {
            const struct shader_work *in_pass = pass->shaders->pdata[i];
            g_autofree char *hash = text_hash(in_pass->shader->facts.hash);
            table_skip(table, 1);
            table_cell(table, "  %s.%s", hash, cap_stage_name(in_pass->shader->facts.stage));
            add_estimate(table, &in_pass->work, &in_pass->estimate,
                         shader_is_graphics(in_pass->shader));
        }
    }
    table_print(table, out);
}
