#include "tools/report/counters_text.h"
#include "tools/report/findings_text.h"
#include "tools/report/gpu_report.h"
#include "tools/report/pass_table.h"
#include "tools/report/text.h"

#include <inttypes.h>

static char *describe_frames(const struct capture *capture, const struct stream *stream)
{
    const struct frame_rule *rule = &stream->frame_rule;
    g_autofree char *frames = capture->only_frame == CAP_UNKNOWN
                                  ? text_count(stream->frames, "frame", "frames")
                                  : g_strdup_printf("frame %" PRIu64, capture->only_frame);
    g_autofree char *period = text_count(rule->period, "submit", "submits");
    if (rule->source == FRAMES_FROM_PERIOD)
        return g_strdup_printf("%s (no presents; the work repeats every %s)", frames, period);
    if (rule->source == FRAMES_FROM_SUBMITS)
        return g_strdup_printf("%s (%sone for each submit)", frames,
                               rule->inferred ? "no presents and nothing repeats, so " : "");
    return g_steal_pointer(&frames);
}

static void print_totals(const struct capture *capture, const struct stream *stream, double fps,
                         FILE *out)
{
    const struct cap_traffic *frame = &stream->frame;
    g_autofree char *total = text_megabytes(stream->frame_total),
                    *peak = text_megabytes(stream->peak_total);
    g_autofree char *load = text_megabytes(frame->load_bytes),
                    *store = text_megabytes(frame->store_bytes);
    g_autofree char *resolve = text_megabytes(frame->resolve_bytes),
                    *msaa = text_megabytes(frame->msaa_writeback_bytes);
    double budgets = (double)stream->frame_total / BUDGET_BYTES;
    g_autofree char *verdict =
        budgets > 1 ? g_strdup_printf("OVER the 80 MB a frame budget: %.1f times", budgets)
                    : g_strdup_printf("%.0f%% of the 80 MB a frame budget", 100 * budgets);

    fprintf(out, "%-15s %s MB, %.2f GB/s at %g fps; %s\n",
            capture->only_frame == CAP_UNKNOWN ? "Typical frame" : "This frame", total,
            (double)stream->frame_total * fps / 1e9, fps, verdict);
    fprintf(out, "%-15s %s MB loaded, %s MB stored (%s MB of it MSAA writeback), %s MB resolved\n",
            "", load, store, msaa, resolve);
    if (stream->peak_total > stream->frame_total)
        fprintf(out, "%-15s %s MB, in frame %" PRIu64 "\n", "Heaviest frame", peak,
                stream->peak_frame);
    if (stream->frame_vertices) {
        g_autofree char *attributes = text_estimate(stream->estimate.attribute_bytes);
        g_autofree char *outputs = text_estimate(stream->estimate.vertex_output_bytes);
        fprintf(out,
                "%-15s besides, about %s MB of attributes read, and %s MB of vertex outputs "
                "written and read back\n",
                "Geometry", attributes, outputs);
    }
    if (stream->passes_left_out) {
        g_autofree char *passes = text_count(stream->passes_left_out, "pass", "passes");
        fprintf(out, "%-15s %s with unknown bytes\n", "Left out", passes);
    }
}

static void print_stream(const struct capture *capture, const struct stream *stream,
                         const struct report_options *options, FILE *out)
{
    g_autofree char *frames = describe_frames(capture, stream);
    text_print_line(out, "%s (pid %u), %s on %s: %s%s", stream->process.name, stream->process.pid,
                    cap_api_name(stream->process.api),
                    *stream->device ? stream->device : "an unknown device", frames,
                    stream->passes->len ? "" : ", no passes");
    for (guint i = 0; i < stream->notes->len; i++)
        text_print_line(out, "%s: %s.", stream->complete ? "Note" : "INCOMPLETE",
                        (char *)stream->notes->pdata[i]);
    for (guint i = 0; i < stream->unknown_extensions->len; i++)
        text_print_line(out,
                        "Note: this build does not know %s, so work that uses it may be missing.",
                        (char *)stream->unknown_extensions->pdata[i]);
    if (stream->passes->len == 0) {
        if (stream->process.first_frame && stream->all_frames == 0)
            fprintf(
                out,
                "Note: --frames started at %" PRIu64
                ", which the app never reached. If it does not present, add --frame-on submit.\n",
                stream->process.first_frame);
        return;
    }
    fputc('\n', out);
    if (stream->frames) {
        print_totals(capture, stream, options->fps, out);
        gpu_print_totals(stream, options, out);
        fputc('\n', out);
    }
    print_pass_table(stream, options, out);
    if (options->estimates)
        print_estimates(stream, out);
    if (options->rank || options->all)
        print_counter_rankings(stream, options->rank, options->all, out);
    else
        print_counter_overview(stream, out);
    print_findings(stream, options, out);
}

void report_table(const struct capture *capture, const struct report_options *options, FILE *out)
{
    /* Streams without passes come first, so that the report ends with findings. */
    guint printed = 0;
    for (int with_passes = 0; with_passes <= 1; with_passes++)
        for (guint i = 0; i < capture->streams->len; i++) {
            const struct stream *stream = capture->streams->pdata[i];
            if ((stream->passes->len > 0) != with_passes)
                continue;
            if (printed++ && with_passes)
                fputc('\n', out);
            print_stream(capture, stream, options, out);
        }
    if (capture->other_runs->len) {
        g_autoptr(GString) runs = g_string_new(NULL);
        for (guint i = 0; i < capture->other_runs->len; i++)
            g_string_append_printf(runs, " %s", (char *)capture->other_runs->pdata[i]);
        fputc('\n', out);
        text_print_line(out, "This is run %s. Others here, for --run:%s", capture->run, runs->str);
    }
}
