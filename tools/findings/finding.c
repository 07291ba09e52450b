#include "tools/findings/rules.h"

#include "tools/report/words.h"

/* In order of precedence: a rule claims the bytes that it saves, and later ones leave them alone.
 */
static const struct rule {
    const char *name;
    void (*apply)(struct judge *judge);
    bool per_attachment;
} rules[] = {
    {"unused-pass", find_unused_pass, false},
    {"separate-resolve", find_separate_resolve, true},
    {"split-pass", find_split_pass, true},
    {"msaa-writeback", find_msaa_writeback, true},
    {"dead-store", find_dead_store, true},
    {"needless-load", find_needless_load, true},
    {"write-stalls", find_write_stalls, false},
    {"few-visible-primitives", find_few_visible_primitives, false},
    {"late-depth-rate", find_late_depth_rate, false},
    {"busiest-pipeline", find_busiest_pipeline, false},
    {"subpass-candidate", find_subpass_candidate, false},
    {"subpass-after-resolve", find_subpass_after_resolve, false},
    {"transient-attachment", find_transient_attachment, true},
    {"no-compression", find_no_compression, true},
    {"late-depth", find_late_depth, false},
    {"vertex-waits", find_vertex_waits, false},
    {"no-mipmaps", find_no_mipmaps, false},
    {"costly-filtering", find_costly_filtering, false},
    {"register-spills", find_register_spills, false},
    {"highp-arithmetic", find_highp_arithmetic, false},
    {"vertex-count", find_vertex_count, false},
    {"vertex-size", find_vertex_size, false},
};

const char *const *rule_names(void)
{
    static const char *names[G_N_ELEMENTS(rules) + 1];
    for (size_t i = 0; i < G_N_ELEMENTS(rules); i++)
        names[i] = rules[i].name;
    return names;
}

void finding_free(void *object)
{
    struct finding *finding = object;
    g_free(finding->message);
    g_free(finding->fix);
    g_free(finding);
}

struct finding *add_finding(const struct judge *judge, char *message, char *fix)
{
    struct finding *finding = g_new0(struct finding, 1);
    finding->rule = judge->rule;
    finding->pass = judge->pass;
    finding->attachment = judge->site ? (int)(judge->site - judge->pass->sites) : NO_ATTACHMENT;
    finding->saved_bytes = finding->cost_bytes = CAP_UNKNOWN;
    finding->message = message;
    finding->fix = fix;
    g_ptr_array_add(judge->stream->findings, finding);
    return finding;
}

const struct cap_attachment *attachment_of(const struct site *site)
{
    return &site->pass->target->target.attachments[site - site->pass->sites];
}

struct site *other_end(const struct site *site)
{
    const struct cap_attachment *attachment = attachment_of(site);
    struct site *found = NULL;
    for (struct site *other = site->pass->sites; other < site->pass->sites + site->pass->site_count;
         other++)
        if (attachment_of(other)->use != attachment->use &&
            (attachment_of(other)->format->aspects & attachment->format->aspects)) {
            if (found)
                return NULL;
            found = other;
        }
    return found;
}

char *describe_attachment(const struct site *site)
{
    const struct cap_attachment *attachment = attachment_of(site);
    const char *name = cap_target_text(&site->pass->target->target, attachment->name);
    uint8_t aspects = attachment->format->aspects;
    GString *text = g_string_new(aspects & CAP_ASPECT_COLOR      ? "colour"
                                 : aspects == CAP_ASPECT_DEPTH   ? "depth"
                                 : aspects == CAP_ASPECT_STENCIL ? "stencil"
                                                                 : "depth/stencil");
    if (attachment->location)
        g_string_append_printf(text, " %u", attachment->location);
    if (attachment->use == CAP_USE_RESOLVE)
        g_string_append(text, " resolve target");
    if (name)
        g_string_append_printf(text, " \"%s\"", name);
    g_string_append_printf(text, " (%ux%u ", attachment->width, attachment->height);
    if (attachment->samples > 1)
        g_string_append_printf(text, "%ux ", attachment->samples);
    g_string_append_printf(text, "%s)", attachment->format->brief);
    return g_string_free(text, FALSE);
}

char *describe_pass(const struct pass *pass)
{
    g_autofree char *label = pass_label(pass);
    return g_strdup_printf("%s (%s)", pass->id, label);
}

char *describe_readers(const struct site *site, const struct pass *except)
{
    static const char *const verbs[] = {"loaded", "sampled", "used as a storage image", "copied",
                                        "resolved"};
    enum { MOST_NAMED = 3 };
    GString *text = g_string_new(NULL);
    uint32_t count = 0;
    for (const struct reader *reader = site->readers; reader < site->readers + site->reader_count;
         reader++) {
        if ((except && reader->pass == except) || ++count > MOST_NAMED)
            continue;
        g_autofree char *pass = reader->pass ? describe_pass(reader->pass) : NULL;
        g_string_append(text, count > 1 ? "; " : "");
        g_string_append(text, pass ? verbs[reader->kind] : "presented");
        g_string_append_printf(text, "%s%s", pass ? " by " : "", pass ? pass : "");
    }
    if (count > MOST_NAMED || site->more_readers)
        g_string_append(text, "; and read by more passes");
    if (count == 0)
        g_string_append_printf(text, "possibly read: %s", site_why_unknown(site));
    return g_string_free(text, FALSE);
}

static uint64_t or_zero(uint64_t bytes)
{
    return bytes == CAP_UNKNOWN ? 0 : bytes;
}

/* The sort is stable, so findings without bytes stay in the order of the rules. */
static int compare_findings(const void *left, const void *right)
{
    const struct finding *a = *(void *const *)left, *b = *(void *const *)right;
    if (or_zero(a->saved_bytes) != or_zero(b->saved_bytes))
        return or_zero(a->saved_bytes) > or_zero(b->saved_bytes) ? -1 : 1;
    return (or_zero(a->cost_bytes) < or_zero(b->cost_bytes)) -
           (or_zero(a->cost_bytes) > or_zero(b->cost_bytes));
}

static bool is_loading(const struct stream *stream, const struct pass *pass)
{
    return pass->executions == 1 && stream_is_occasional(stream, pass);
}

void find_all(struct stream *stream)
{
    struct judge judge = {.stream = stream, .is_vulkan = stream->process.api == CAP_API_VULKAN};
    for (const struct rule *rule = rules; rule < rules + G_N_ELEMENTS(rules); rule++) {
        judge.rule = rule->name;
        for (guint p = 0; p < stream->passes->len; p++) {
            struct pass *pass = judge.pass = stream->passes->pdata[p];
            if (pass->is_ambiguous || pass->is_unused || is_loading(stream, pass))
                continue;
            for (uint32_t i = 0; i < (rule->per_attachment ? pass->site_count : 1); i++) {
                judge.site = rule->per_attachment ? &pass->sites[i] : NULL;
                judge.attachment = judge.site ? attachment_of(judge.site) : NULL;
                rule->apply(&judge);
            }
        }
    }
    g_ptr_array_sort(stream->findings, compare_findings);
}
