#include "tools/compare/check.h"

#include "tools/analysis/typical.h"
#include "tools/compare/caveats.h"
#include "tools/compare/diff.h"
#include "tools/report/text.h"

#include <inttypes.h>

static void clear_culprit(void *culprit)
{
    g_free(((struct culprit *)culprit)->why);
}

static void free_outcome(void *object)
{
    struct outcome *outcome = object;
    g_array_unref(outcome->culprits);
    g_free(outcome->message);
    g_free(outcome);
}

/* Takes `message`. */
static struct outcome *add_outcome(struct verdict *verdict, const char *check,
                                   const struct stream *stream, bool passed, char *message)
{
    struct outcome *outcome = g_new(struct outcome, 1);
    *outcome = (struct outcome){.check = check, .stream = stream, .passed = passed};
    outcome->message = message;
    outcome->culprits = g_array_new(FALSE, FALSE, sizeof(struct culprit));
    g_array_set_clear_func(outcome->culprits, clear_culprit);
    g_ptr_array_add(verdict->outcomes, outcome);
    verdict->failures += !passed;
    return outcome;
}

/* `figure` is the start of a sentence that states `bytes`. */
static struct outcome *add_measurement(struct verdict *verdict, const char *check,
                                       const struct stream *stream, const char *figure,
                                       int64_t bytes, uint64_t limit_bytes)
{
    bool passed = bytes <= (int64_t)limit_bytes;
    g_autofree char *limit = text_megabytes(limit_bytes),
                    *excess = text_megabytes((uint64_t)bytes - limit_bytes);
    struct outcome *outcome = add_outcome(
        verdict, check, stream, passed,
        passed ? g_strdup_printf("%s, within the limit of %s MB", figure, limit)
               : g_strdup_printf("%s, %s MB over the limit of %s MB", figure, excess, limit));
    outcome->measured = true;
    outcome->bytes = bytes;
    outcome->limit_bytes = (int64_t)limit_bytes;
    return outcome;
}

static void blame(struct outcome *outcome, const struct pass *pass, int64_t bytes, const char *why)
{
    if (outcome->passed || bytes <= 0)
        return;
    struct culprit culprit = {pass, bytes, true, g_strdup(why)};
    g_array_append_val(outcome->culprits, culprit);
}

static int compare_culprits(const void *left, const void *right)
{
    const struct culprit *a = left, *b = right;
    return (a->bytes < b->bytes) - (a->bytes > b->bytes);
}

static void blame_typical_passes(struct outcome *outcome)
{
    struct pass_lists lists = pass_lists_of(outcome->stream);
    for (guint i = 0; i < lists.typical->len; i++) {
        const struct pass *pass = lists.typical->pdata[i];
        if (!pass->traffic.unknown)
            blame(outcome, pass, (int64_t)cap_traffic_total(&pass->traffic), NULL);
    }
    g_array_sort(outcome->culprits, compare_culprits);
    pass_lists_finish(&lists);
}

static void check_typical_frame(struct verdict *verdict, const struct stream *stream,
                                uint64_t limit)
{
    g_autofree char *total = text_megabytes(stream->frame_total);
    g_autofree char *figure = g_strdup_printf("a typical frame moves %s MB", total);
    blame_typical_passes(add_measurement(verdict, "max-mb-per-frame", stream, figure,
                                         (int64_t)stream->frame_total, limit));
}

static void check_peak(struct verdict *verdict, const struct stream *stream, uint64_t limit)
{
    const struct frame_record *peak = &stream->timeline->peak;
    if (!peak->passes) {
        add_outcome(verdict, "max-peak-mb", stream, false,
                    g_strdup("no frame is left after --loading-frames"));
        return;
    }
    uint64_t bytes = cap_traffic_total(&peak->traffic);
    g_autofree char *total = text_megabytes(bytes);
    g_autofree char *figure = g_strdup_printf(
        "frame %" PRIu64 ", the heaviest after loading, moves %s MB", peak->number, total);
    struct outcome *outcome =
        add_measurement(verdict, "max-peak-mb", stream, figure, (int64_t)bytes, limit);
    if (stream->frame_total > limit) {
        blame_typical_passes(outcome);
        return;
    }
    g_autoptr(GArray) departures = departures_of(stream, peak);
    for (guint i = 0; i < departures->len; i++) {
        const struct departure *each = &g_array_index(departures, struct departure, i);
        blame(outcome, each->pass, each->bytes,
              each->kind == DEPARTURE_EXTRA ? "not in a typical frame"
                                            : "more than in a typical frame");
    }
}

static void check_rule(struct verdict *verdict, const struct stream *stream, const char *rule)
{
    g_autoptr(GArray) culprits = g_array_new(FALSE, FALSE, sizeof(struct culprit));
    for (guint i = 0; i < stream->findings->len; i++) {
        const struct finding *finding = stream->findings->pdata[i];
        if (!g_str_equal(finding->rule, rule))
            continue;
        struct culprit culprit = {finding->pass, (int64_t)finding->saved_bytes,
                                  finding->saved_bytes != CAP_UNKNOWN,
                                  g_strjoin(" ", finding->message, finding->fix, NULL)};
        g_array_append_val(culprits, culprit);
    }
    g_autofree char *count = text_count(culprits->len, "finding", "findings");
    struct outcome *outcome = add_outcome(verdict, "forbid", stream, culprits->len == 0,
                                          g_strdup_printf("%s has %s", rule, count));
    g_array_append_vals(outcome->culprits, culprits->data, culprits->len);
}

static void check_growth(struct verdict *verdict, const char *check, const struct stream_diff *pair,
                         uint64_t limit)
{
    g_autofree char *before = text_megabytes(pair->before->frame_total),
                    *after = text_megabytes(pair->after->frame_total),
                    *change = text_megabytes_change(pair->delta.total_bytes);
    g_autofree char *figure =
        g_strdup_printf("a typical frame went from %s to %s MB: %s MB", before, after, change);
    struct outcome *outcome =
        add_measurement(verdict, check, pair->after, figure, pair->delta.total_bytes, limit);
    for (guint i = 0; i < pair->typical->len; i++) {
        const struct pass_change *each = &g_array_index(pair->typical, struct pass_change, i);
        blame(outcome, changed_pass(each), each->delta.total_bytes, change_name(each->change));
    }
}

/* Sole streams pair whatever they are, since a build may be renamed or ported. */
static void note_other_program(struct verdict *verdict, const struct stream_diff *pair)
{
    const struct cap_process *then = &pair->before->process, *now = &pair->after->process;
    if (then->api == now->api && g_str_equal(then->name, now->name))
        return;
    g_autofree char *before = stream_title(pair->before), *after = stream_title(pair->after);
    g_ptr_array_add(
        verdict->notes,
        g_strdup_printf("the baseline of %s is another program or API: %s", after, before));
}

static void check_pair(struct verdict *verdict, const struct stream_diff *pair,
                       const struct limits *limits)
{
    if (!pair->after) {
        add_outcome(verdict, "baseline", pair->before, false,
                    g_strdup("this stream of the baseline is not in the capture"));
    } else if (!pair->before || pair->before->frames == 0) {
        add_outcome(verdict, "baseline", pair->after, false,
                    g_strdup("the baseline has no frames of this stream"));
    } else if (pair->after->frames) {
        note_other_program(verdict, pair);
        double allowed = (double)pair->before->frame_total * limits->growth_percent / 100;
        if (limits->growth_bytes != CAP_UNKNOWN)
            check_growth(verdict, "max-growth-mb", pair, limits->growth_bytes);
        if (limits->growth_percent >= 0)
            check_growth(verdict, "max-growth-percent", pair, (uint64_t)MIN(allowed + 0.5, 9e18));
    }
}

static void check_baseline(struct verdict *verdict, const struct capture *capture,
                           const struct limits *limits)
{
    struct diff *diff = diff_new(limits->baseline, capture);
    for (guint i = 0; i < diff->streams->len; i++)
        check_pair(verdict, diff->streams->pdata[i], limits);
    diff_free(diff);
}

static void check_completeness(struct verdict *verdict, const struct capture *capture,
                               const struct limits *limits)
{
    g_autoptr(GPtrArray) gaps = g_ptr_array_new();
    add_gaps(capture, "", gaps);
    if (limits->baseline)
        add_gaps(limits->baseline, "baseline: ", gaps);
    for (guint i = 0; i < gaps->len; i++)
        if (limits->allow_incomplete)
            g_ptr_array_add(verdict->notes, gaps->pdata[i]);
        else
            add_outcome(verdict, "complete", NULL, false, gaps->pdata[i]);
}

/* A trial's bytes are not the app's, and an invalid one's are not even within its reach. */
static void check_trials(struct verdict *verdict, const struct capture *capture, const char *whose,
                         bool is_allowed)
{
    for (guint i = 0; i < capture->streams->len; i++) {
        const struct stream *stream = capture->streams->pdata[i];
        const struct trial_log *trial = stream->trial;
        if (!trial || (!trial->invalid && (is_allowed || trial_log_applied(trial) == 0)))
            continue;
        add_outcome(verdict, "trial", stream, false,
                    g_strdup_printf("%srun %s is %s", whose, capture->run,
                                    trial->invalid ? "an invalid trial"
                                                   : "a trial, and not the app as it is; choose "
                                                     "another run, or give --allow-trial"));
    }
}

static void check_stream(struct verdict *verdict, const struct stream *stream,
                         const struct limits *limits)
{
    if (stream->frames == 0) {
        add_outcome(verdict, "frames", stream, false, g_strdup("it has passes, but no frames"));
        return;
    }
    if (limits->frame_bytes != CAP_UNKNOWN)
        check_typical_frame(verdict, stream, limits->frame_bytes);
    if (limits->peak_bytes != CAP_UNKNOWN)
        check_peak(verdict, stream, limits->peak_bytes);
    if (limits->forbidden_rules->len)
        add_blind_spots(stream, "", verdict->notes);
    for (guint i = 0; i < limits->forbidden_rules->len; i++)
        check_rule(verdict, stream, limits->forbidden_rules->pdata[i]);
}

struct verdict *check_capture(const struct capture *capture, const struct limits *limits)
{
    struct verdict *verdict = g_new0(struct verdict, 1);
    verdict->outcomes = g_ptr_array_new_with_free_func(free_outcome);
    verdict->notes = g_ptr_array_new_with_free_func(g_free);
    check_completeness(verdict, capture, limits);
    check_trials(verdict, capture, "", limits->allow_trial);
    if (limits->baseline)
        check_trials(verdict, limits->baseline, "the baseline's ", limits->allow_trial);
    add_remarks(capture, "", verdict->notes);

    bool any_passes = false;
    for (guint i = 0; i < capture->streams->len; i++) {
        const struct stream *stream = capture->streams->pdata[i];
        any_passes |= stream->passes->len > 0;
        if (stream->passes->len)
            check_stream(verdict, stream, limits);
    }
    if (!any_passes)
        add_outcome(verdict, "frames", NULL, false,
                    g_strdup("the capture has no frames with passes"));
    else if (limits->baseline)
        check_baseline(verdict, capture, limits);
    return verdict;
}

void verdict_free(struct verdict *verdict)
{
    g_ptr_array_unref(verdict->outcomes);
    g_ptr_array_unref(verdict->notes);
    g_free(verdict);
}
