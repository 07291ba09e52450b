#include "tools/compare/stream_diff.h"

#include "tools/analysis/typical.h"
#include "tools/compare/likeness.h"
#include "tools/compare/pass_match.h"

#include <inttypes.h>

static struct delta delta_of(const struct cap_traffic *before, const struct cap_traffic *after,
                             uint64_t ns_before, uint64_t ns_after)
{
    struct delta delta = {0};
    if (!before->unknown && !after->unknown)
        delta = (struct delta){
            .load_bytes = (int64_t)(after->load_bytes - before->load_bytes),
            .store_bytes = (int64_t)(after->store_bytes - before->store_bytes),
            .resolve_bytes = (int64_t)(after->resolve_bytes - before->resolve_bytes),
            .msaa_writeback_bytes =
                (int64_t)(after->msaa_writeback_bytes - before->msaa_writeback_bytes),
            .total_bytes = (int64_t)(cap_traffic_total(after) - cap_traffic_total(before)),
            .bytes_known = true,
        };
    delta.time_known = ns_before != CAP_UNKNOWN && ns_after != CAP_UNKNOWN;
    delta.gpu_ns = delta.time_known ? (int64_t)(ns_after - ns_before) : 0;
    return delta;
}

/* A pass that is not there takes no time. */
static uint64_t time_of(const struct pass *pass)
{
    return !pass ? 0 : pass->timed_executions ? pass->gpu_ns : CAP_UNKNOWN;
}

static uint64_t time_of_all(const GPtrArray *passes)
{
    uint64_t sum = 0;
    for (guint i = 0; i < passes->len; i++) {
        if (time_of(passes->pdata[i]) == CAP_UNKNOWN)
            return CAP_UNKNOWN;
        sum += time_of(passes->pdata[i]);
    }
    return sum;
}

static enum change change_of(const struct delta *delta)
{
    if (!delta->bytes_known)
        return CHANGE_UNKNOWN;
    if (delta->total_bytes)
        return delta->total_bytes > 0 ? CHANGE_GREW : CHANGE_SHRANK;
    return delta->load_bytes || delta->store_bytes || delta->msaa_writeback_bytes ? CHANGE_SHIFTED
                                                                                  : CHANGE_SAME;
}

static void add_change(GArray *changes, const struct pass *before, const struct pass *after)
{
    static const struct cap_traffic nothing;
    struct pass_change change = {
        .before = before,
        .after = after,
        .delta = delta_of(before ? &before->traffic : &nothing, after ? &after->traffic : &nothing,
                          time_of(before), time_of(after)),
        .shaders_changed =
            before && after && likeness_of(before).shaders != likeness_of(after).shaders,
    };
    change.change = !before ? CHANGE_CAME : !after ? CHANGE_WENT : change_of(&change.delta);
    g_array_append_val(changes, change);
}

static uint64_t magnitude(int64_t value)
{
    return value < 0 ? -(uint64_t)value : (uint64_t)value;
}

static int compare_changes(const void *left, const void *right)
{
    const struct pass_change *a = left, *b = right;
    uint64_t first = magnitude(a->delta.total_bytes), second = magnitude(b->delta.total_bytes);
    return first != second ? (first < second) - (first > second) : (int)a->change - (int)b->change;
}

static GArray *compare_passes(const GPtrArray *before, const GPtrArray *after)
{
    GArray *changes = g_array_new(FALSE, FALSE, sizeof(struct pass_change));
    g_autofree uint32_t *partners = match_passes(before, after);
    bool *matched = g_new0(bool, after->len + 1);
    for (guint i = 0; i < before->len; i++) {
        add_change(changes, before->pdata[i],
                   partners[i] == NO_PARTNER ? NULL : after->pdata[partners[i]]);
        if (partners[i] != NO_PARTNER)
            matched[partners[i]] = true;
    }
    for (guint i = 0; i < after->len; i++)
        if (!matched[i])
            add_change(changes, NULL, after->pdata[i]);
    g_free(matched);
    g_array_sort(changes, compare_changes);
    return changes;
}

static void index_changes(GHashTable *by_pass, GArray *changes)
{
    for (guint i = 0; i < changes->len; i++) {
        struct pass_change *change = &g_array_index(changes, struct pass_change, i);
        if (change->before)
            g_hash_table_insert(by_pass, (void *)change->before, change);
        if (change->after)
            g_hash_table_insert(by_pass, (void *)change->after, change);
    }
}

/* Equal for the same finding in both streams. An attachment is "the second colour attachment", so
 * that depth stays depth when a colour attachment goes. Waste is not the same as what must stay. */
static char *finding_identity(const struct finding *finding, GHashTable *changes_by_pass)
{
    int use = NO_ATTACHMENT, place = 0;
    if (finding->attachment != NO_ATTACHMENT) {
        const struct cap_attachment *attachments = finding->pass->target->target.attachments;
        use = attachments[finding->attachment].use;
        for (int i = 0; i < finding->attachment; i++)
            place += attachments[i].use == use;
    }
    return g_strdup_printf("%s %d %p %d %d %" PRIx64, finding->rule,
                           finding->saved_bytes != CAP_UNKNOWN,
                           g_hash_table_lookup(changes_by_pass, finding->pass), use, place,
                           finding->shader ? finding->shader->key : 0);
}

static void add_findings_only_in(const struct stream *stream, const struct stream *other,
                                 GHashTable *changes_by_pass, GPtrArray *result)
{
    g_autoptr(GHashTable) others = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < other->findings->len; i++)
        g_hash_table_add(others, finding_identity(other->findings->pdata[i], changes_by_pass));
    for (guint i = 0; i < stream->findings->len; i++) {
        g_autofree char *identity = finding_identity(stream->findings->pdata[i], changes_by_pass);
        if (!g_hash_table_contains(others, identity))
            g_ptr_array_add(result, stream->findings->pdata[i]);
    }
}

static void compare_findings(struct stream_diff *diff)
{
    g_autoptr(GHashTable) changes_by_pass = g_hash_table_new(NULL, NULL);
    index_changes(changes_by_pass, diff->typical);
    index_changes(changes_by_pass, diff->occasional);
    add_findings_only_in(diff->before, diff->after, changes_by_pass, diff->fixed_findings);
    add_findings_only_in(diff->after, diff->before, changes_by_pass, diff->new_findings);
}

static void compare_streams(struct stream_diff *diff)
{
    const struct stream *before = diff->before, *after = diff->after;
    struct pass_lists from = pass_lists_of(before), to = pass_lists_of(after);
    /* Apart, or an effect that went would be matched with some pass that ran once, at loading. */
    diff->typical = compare_passes(from.typical, to.typical);
    diff->occasional = compare_passes(from.occasional, to.occasional);
    if (before->frames && after->frames) {
        diff->gpu_ns_before = time_of_all(from.typical);
        diff->gpu_ns_after = time_of_all(to.typical);
        diff->delta =
            delta_of(&before->frame, &after->frame, diff->gpu_ns_before, diff->gpu_ns_after);
        /* The median of the totals, as in reports; not the total of the medians. */
        diff->delta.total_bytes = (int64_t)(after->frame_total - before->frame_total);
    }
    compare_findings(diff);
    pass_lists_finish(&from);
    pass_lists_finish(&to);
}

struct stream_diff *stream_diff_new(const struct stream *before, const struct stream *after)
{
    struct stream_diff *diff = g_new(struct stream_diff, 1);
    *diff = (struct stream_diff){
        .before = before,
        .after = after,
        .gpu_ns_before = CAP_UNKNOWN,
        .gpu_ns_after = CAP_UNKNOWN,
        .fixed_findings = g_ptr_array_new(),
        .new_findings = g_ptr_array_new(),
    };
    if (before && after) {
        compare_streams(diff);
    } else {
        diff->typical = g_array_new(FALSE, FALSE, sizeof(struct pass_change));
        diff->occasional = g_array_ref(diff->typical);
    }
    return diff;
}

void stream_diff_free(void *object)
{
    struct stream_diff *diff = object;
    g_array_unref(diff->typical);
    g_array_unref(diff->occasional);
    g_ptr_array_unref(diff->fixed_findings);
    g_ptr_array_unref(diff->new_findings);
    g_free(diff);
}
