/* Puts an import's times on the capture's clock. */
#include "tools/import/job.h"

#include "tools/analysis/replay.h"
#include "tools/cli.h"
#include "tools/counters/stages.h"
#include "tools/import/sheet.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#define MARKER_PREFIX "tilemeter frame "
#define STREAMLINE_LOG "log.csv"
/* The kernel slews CLOCK_MONOTONIC against Streamline's raw clock by no more than this. */
#define LARGEST_DRIFT 500e-6

static bool align_by_offset(struct job *job)
{
    const char *text = job->options->offset;
    char *unit;
    long double ns = strtold(text, &unit);
    double unit_ns = time_unit_ns(unit + strspn(unit, " "));
    if (unit == text || (unit_ns == 0 && (ns != 0 || *unit)) ||
        !(fabsl(ns * unit_ns) < LATEST_NS)) {
        complain("--offset must be a time with its unit, such as 1.5s or -250us");
        return false;
    }
    job->import->alignment.offset_ns = llroundl(ns * unit_ns);
    job_note(job, "its times are moved by %s", text);
    return true;
}

struct marker {
    int64_t frame, time_ns;
};

static bool add_marker(void *markers, int64_t time_ns, const struct row *row)
{
    for (size_t i = 0; i < row->count; i++) {
        gint64 frame;
        if (g_str_has_prefix(row->cells[i], MARKER_PREFIX) &&
            g_ascii_string_to_signed(row->cells[i] + strlen(MARKER_PREFIX), 10, 0, G_MAXINT64,
                                     &frame, NULL))
            g_array_append_vals(markers, &(struct marker){frame, time_ns}, 1);
    }
    return true;
}

/* The least-squares line through offsets over time. */
struct line {
    double count, x, y, xx, xy, yy;
    struct alignment base; /* the first point, which the others are relative to */
};

static struct line match_markers(const struct stream *stream, const GArray *markers)
{
    struct line line = {0};
    struct replay *replay = replay_open(stream, REPLAY_SUBMITS);
    replay_show_progress(replay, "Aligning the clocks");
    for (const struct replayed *each; (each = replay_next(replay));) {
        const struct marker *marker = each->pass
                                          ? NULL
                                          : bsearch(&each->frame, markers->data, markers->len,
                                                    sizeof(*marker), compare_times);
        if (!marker || each->host_ns >= LATEST_NS)
            continue;
        int64_t offset_ns = (int64_t)each->host_ns - marker->time_ns;
        if (line.count++ == 0)
            line.base = (struct alignment){offset_ns, marker->time_ns, 0};
        double x = (double)(marker->time_ns - line.base.origin_ns);
        double y = (double)offset_ns - (double)line.base.offset_ns;
        line.x += x;
        line.y += y;
        line.xx += x * x;
        line.xy += x * y;
        line.yy += y * y;
    }
    replay_close(replay);
    return line;
}

/* Also gives the root of the mean square of the markers' distances from it. */
static struct alignment solve_line(const struct line *line, double *error_ns)
{
    double x = line->x / line->count, y = line->y / line->count;
    double xx = line->xx / line->count - x * x, xy = line->xy / line->count - x * y;
    double drift = xx > 0 ? CLAMP(xy / xx, -LARGEST_DRIFT, LARGEST_DRIFT) : 0;
    *error_ns = sqrt(MAX(line->yy / line->count - y * y - 2 * drift * xy + drift * drift * xx, 0));
    return (struct alignment){line->base.offset_ns + llround(y), line->base.origin_ns + llround(x),
                              drift};
}

static bool read_markers(const struct job *job, const char *path, GArray *markers)
{
    struct sheet sheet;
    bool is_read = sheet_survey(&sheet, path, (struct sheet_hints){NULL, job->options->decimal});
    if (is_read && sheet.time_unit_ns == 0)
        sheet.time_unit_ns = 1e9;
    is_read = is_read && sheet_read(&sheet, add_marker, markers);
    sheet_finish(&sheet);
    g_array_sort(markers, compare_times);
    return is_read;
}

/* Markers do not say which stream sent them, so the one whose frames match most of them did. */
static bool align_by_markers(struct job *job, const char *path)
{
    enum { LARGEST_ERROR_NS = 2000000 };
    g_autoptr(GArray) markers = g_array_new(FALSE, FALSE, sizeof(struct marker));
    if (!read_markers(job, path, markers))
        return false;
    struct line best = {0};
    for (guint i = 0; i < job->capture->streams->len && markers->len; i++) {
        struct line line = match_markers(job->capture->streams->pdata[i], markers);
        best = line.count > best.count ? line : best;
    }
    if (best.count == 0) {
        complain("%s has no marker '" MARKER_PREFIX "N' for a frame of this capture; run with "
                 "--streamline, or give --offset",
                 path);
        return false;
    }
    double error_ns;
    job->import->alignment = solve_line(&best, &error_ns);
    if (error_ns > LARGEST_ERROR_NS) {
        complain("the frame markers in %s are %.1f ms off this capture's frames; are both from one "
                 "run?",
                 path, error_ns / 1e6);
        return false;
    }
    job_note(job, "it is aligned by %.0f frame markers in %s, which scatter by %.3f ms", best.count,
             path, error_ns / 1e6);
    return true;
}

bool align_import(struct job *job)
{
    g_autofree char *folder = g_path_get_dirname(job->path);
    g_autofree char *log = g_build_filename(folder, STREAMLINE_LOG, NULL);
    const struct import_options *options = job->options;
    if (options->offset)
        return align_by_offset(job);
    if (options->markers)
        return align_by_markers(job, options->markers);
    if (job->is_streamline && g_file_test(log, G_FILE_TEST_EXISTS))
        return align_by_markers(job, log);
    if (job->is_streamline) {
        complain(
            "%s counts time from the start of Streamline's capture, so it does not overlap this "
            "one as it is; give --markers with its annotation log, or --offset (the passes "
            "start at %.6fs)",
            job->path, (double)capture_timed_range(job->capture).start_ns / 1e9);
        return false;
    }
    if (job->is_monotonic)
        job_note(job, "it is aligned by its own clocks");
    else if (stages_find_offset(job->capture, job->import, &job->import->alignment.offset_ns))
        job_note(job, "it is aligned by the starts of its render stages");
    else
        job_note(job, "its times are taken to be on CLOCK_MONOTONIC");
    return true;
}

void complain_of_ranges(const struct job *job)
{
    const struct import *import = job->import;
    struct cap_time range = capture_timed_range(job->capture);
    double first = (double)import_align(import, import->first_ns) / 1e9;
    double last = (double)import_align(import, import->last_ns) / 1e9;
    double start = (double)range.start_ns / 1e9, end = (double)range.end_ns / 1e9;
    if (range.end_ns == 0)
        complain(
            "the capture has no GPU times, and %s no render stages with its labels, so samples "
            "cannot be given to passes",
            job->path);
    else if (import->rows == 0)
        complain("no render stage in %s belongs to a pass of this run", job->path);
    else if (first <= end && last >= start)
        complain("no sample of %s overlaps a pass", job->path);
    else
        complain(
            "the time ranges do not overlap: %s covers %.6fs to %.6fs, and the capture's passes "
            "%.6fs to %.6fs. If both are from one run, give --markers or --offset; --offset "
            "%.6fs would make them start together",
            job->path, first, last, start, end,
            start - first + (double)import->alignment.offset_ns / 1e9);
}
