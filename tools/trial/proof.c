#include "tools/trial/proof.h"

#include <inttypes.h>

/* Over Zink or ANGLE, what the app shows is in its GL stream. NULL for any other stream. */
static const struct stream *gl_above(const struct run *run, const struct stream *stream)
{
    for (guint i = 0; i < run->streams->len && stream->process.api == CAP_API_VULKAN; i++) {
        const struct stream *other = run->streams->pdata[i];
        if (other->process.pid == stream->process.pid && stream_runs_on_vulkan(other))
            return other;
    }
    return NULL;
}

char *why_unhashed(const struct run *run)
{
    for (guint i = 0; i < run->capture->streams->len; i++) {
        const struct stream *stream = run->capture->streams->pdata[i];
        if (stream->trial->unhashed && !gl_above(run, stream))
            return g_strconcat("some output could not be hashed: ", stream->trial->unhashed, NULL);
    }
    return NULL;
}

/* The moment of the stream's last output that all three runs have; 0 if there is none. */
static uint64_t last_compared(const struct evidence *evidence, const struct stream *stream)
{
    uint64_t moment = 0;
    struct output_place at;
    if (!g_ptr_array_find(evidence->fixed->streams, stream, &at.stream))
        return 0;
    for (at.kind = 0; at.kind < CAP_OUTPUT_KINDS; at.kind++)
        for (at.index = 0; output_at(evidence->plain, at) && output_at(evidence->again, at) &&
                           output_at(evidence->fixed, at);
             at.index++)
            moment = MAX(moment, output_at(evidence->fixed, at)->moment);
    return moment;
}

static char *why_untested(const struct fix_log *fix, bool precedes_output)
{
    if (fix->invalid)
        return g_strconcat("the run with the fixes was invalid: ", fix->invalid, NULL);
    if (fix->unpoisoned)
        return g_strconcat(fix->name, " was not poisoned: ", fix->unpoisoned, NULL);
    return precedes_output ? NULL
                           : g_strconcat("no frame or read-back that was compared came after ",
                                         fix->name, NULL);
}

/* Adds the numbers of the others to `tested`. */
static char *first_untested(const struct evidence *evidence, GHashTable *tested)
{
    char *first = NULL;
    const GPtrArray *streams = evidence->fixed->capture->streams;
    for (guint s = 0; s < streams->len; s++) {
        const struct stream *stream = streams->pdata[s], *gl = gl_above(evidence->fixed, stream);
        uint64_t last = last_compared(evidence, stream);
        /* The moments of two streams cannot be compared. */
        if (last == 0 && gl && last_compared(evidence, gl))
            last = UINT64_MAX;
        for (guint i = 0; i < stream->trial->fixes->len; i++) {
            struct fix_log *fix = stream->trial->fixes->pdata[i];
            if (!fix->executions && !fix->invalid)
                continue;
            g_autofree char *why = why_untested(fix, fix->first_moment <= last);
            if (!why)
                g_hash_table_add(tested, &fix->fix);
            else if (!first)
                first = g_steal_pointer(&why);
        }
    }
    return first;
}

static char *why_trial_is_unproven(const struct capture *trial, GHashTable *tested)
{
    for (guint s = 0; s < trial->streams->len; s++) {
        const GPtrArray *fixes = ((const struct stream *)trial->streams->pdata[s])->trial->fixes;
        for (guint i = 0; i < fixes->len; i++) {
            const struct fix_log *fix = fixes->pdata[i];
            if (fix->invalid)
                return g_strconcat("the trial was invalid: ", fix->invalid, NULL);
            if (fix->executions && !g_hash_table_contains(tested, &fix->fix))
                return g_strconcat(fix->name, " ran in the trial, but not when it was verified",
                                   NULL);
        }
    }
    return NULL;
}

/* An app that is stopped by hand or by a clock gets further in one run than in another. */
static char *why_ended_otherwise(const struct evidence *evidence)
{
    uint64_t first = output_count(evidence->plain), second = output_count(evidence->again),
             count = output_count(evidence->fixed);
    if (first == second ? count != first : 2 * count < MIN(first, second))
        return g_strdup_printf("the app gave %" PRIu64 " frames and read-backs with the fixes, and "
                               "%" PRIu64 " without",
                               count, MIN(first, second));
    int status = evidence->fixed->status;
    if (status != evidence->plain->status && status != evidence->again->status)
        return g_strdup_printf("the app ended with status %d with the fixes, and %d without",
                               status, evidence->plain->status);
    return NULL;
}

char *why_unproven(const struct evidence *evidence, uint32_t *tested)
{
    g_autoptr(GHashTable) numbers = g_hash_table_new(g_int_hash, g_int_equal);
    g_autofree char *untested = first_untested(evidence, numbers);
    *tested = g_hash_table_size(numbers);
    char *why = why_ended_otherwise(evidence);
    if (!why)
        why = why_unhashed(evidence->fixed);
    if (!why)
        why = g_steal_pointer(&untested);
    if (!why)
        why = why_trial_is_unproven(evidence->trial, numbers);
    if (!why && *tested == 0)
        why = g_strdup("no fix was applied");
    return why;
}
