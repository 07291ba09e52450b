#include "tools/compare/caveats.h"

#include "tools/report/text.h"
#include "tools/report/words.h"

char *stream_title(const struct stream *stream)
{
    return g_strdup_printf("%s (pid %u, %s)", stream->process.name, stream->process.pid,
                           cap_api_name(stream->process.api));
}

G_GNUC_PRINTF(4, 5)
static void add_sentence(GPtrArray *sentences, const char *whose, const struct stream *stream,
                         const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments), *title = stream_title(stream);
    va_end(arguments);
    g_ptr_array_add(sentences, g_strdup_printf("%s%s %s", whose, title, text));
}

/* Compute and ray tracing are outside the model; other unknown bytes are a hole in it. */
static void add_unknown_bytes(const struct stream *stream, const char *whose, GPtrArray *sentences)
{
    const struct pass *example = NULL;
    uint64_t count = 0;
    for (guint i = 0; i < stream->passes->len; i++) {
        const struct pass *pass = stream->passes->pdata[i];
        if (pass->traffic.unknown && !pass_counts_groups(pass) && count++ == 0)
            example = pass;
    }
    g_autofree char *passes = text_count(count, "pass", "passes");
    if (example)
        add_sentence(sentences, whose, stream, "has %s with unknown bytes (%s: %s)", passes,
                     example->id, example->traffic.unknown);
}

void add_gaps(const struct capture *capture, const char *whose, GPtrArray *sentences)
{
    for (guint i = 0; i < capture->unreadable->len; i++)
        g_ptr_array_add(sentences, g_strdup_printf("%sa file is unreadable: %s", whose,
                                                   (char *)capture->unreadable->pdata[i]));
    for (guint i = 0; i < capture->streams->len; i++) {
        const struct stream *stream = capture->streams->pdata[i];
        for (guint n = 0; n < stream->gaps->len; n++)
            add_sentence(sentences, whose, stream, "is incomplete: %s",
                         (char *)stream->gaps->pdata[n]);
        add_unknown_bytes(stream, whose, sentences);
        if (stream->is_mostly_unframed)
            add_sentence(sentences, whose, stream,
                         "runs most of its passes after its last present, in no frame; capture it "
                         "with --frame-on submit");
    }
}

static uint64_t count_workloads(const struct stream *stream)
{
    uint64_t count = 0;
    for (guint i = 0; i < stream->passes->len; i++)
        count += pass_counts_groups(stream->passes->pdata[i]);
    return count;
}

void add_blind_spots(const struct stream *stream, const char *whose, GPtrArray *sentences)
{
    g_autoptr(GPtrArray) sites = stream_blind_spots(stream);
    for (guint i = 0; i < sites->len; i++) {
        const struct site *site = sites->pdata[i];
        add_sentence(sentences, whose, stream, "may lack findings, such as in %s: %s",
                     site->pass->id, site->hidden);
    }
}

void add_remarks(const struct capture *capture, const char *whose, GPtrArray *sentences)
{
    for (guint i = 0; i < capture->streams->len; i++) {
        const struct stream *stream = capture->streams->pdata[i];
        uint64_t workloads = count_workloads(stream);
        g_autofree char *passes =
            text_count(workloads, "compute or ray tracing pass", "compute or ray tracing passes");
        g_autofree char *trial = stream->trial ? trial_log_note(stream->trial) : NULL;
        if (trial && stream->passes->len)
            add_sentence(sentences, whose, stream, "is %s", trial);
        if (workloads)
            add_sentence(sentences, whose, stream, "has %s, which the totals leave out", passes);
        if (stream->frame_rule.inferred && stream->frame_rule.source == FRAMES_FROM_SUBMITS)
            add_sentence(sentences, whose, stream,
                         "neither presents nor repeats, so each submit counts as a frame");
        for (guint n = 0; stream->passes->len && n < stream->unknown_extensions->len; n++)
            add_sentence(
                sentences, whose, stream,
                "uses %s, which this build does not know: work and findings may be missing",
                (char *)stream->unknown_extensions->pdata[n]);
    }
}
