#include "tools/cli.h"
#include "tools/export/export.h"
#include "tools/files.h"

#include <unistd.h>

/* False after a complaint. */
static bool parse_frames(const char *text, struct frame_range *frames)
{
    struct cap_settings settings = {.last_frame = UINT64_MAX};
    const struct cap_setting *setting = cap_settings_table;
    while (!g_str_equal(setting->name, "frames"))
        setting++;
    if (text && !setting->parse(&settings, text)) {
        complain("--frames must be %s", setting->expected);
        return false;
    }
    *frames = (struct frame_range){settings.first_frame, settings.last_frame};
    return true;
}

static bool has_frames(const struct capture *capture, struct frame_range frames)
{
    for (guint s = 0; s < capture->streams->len; s++) {
        const struct stream *stream = capture->streams->pdata[s];
        uint64_t first = stream->process.first_frame;
        if (frames.first < first + MAX(stream->all_frames, 1) && frames.last >= first)
            return true;
    }
    complain("the capture has none of these frames");
    return false;
}

static int write_trace(const struct capture *capture, struct frame_range frames, const char *path)
{
    if (g_str_equal(path, "-")) {
        if (isatty(STDOUT_FILENO))
            return complain("a trace is binary; give a file, or redirect the output");
        export_perfetto(capture, frames, stdout);
        return 0;
    }
    if (g_str_has_suffix(path, CAP_FILE_SUFFIX))
        return complain("%s is the name of a capture file; choose another, such as passes.pftrace",
                        path);
    FILE *out = output_open(path);
    if (out)
        export_perfetto(capture, frames, out);
    return out && output_close(out, path) ? 0 : EXIT_BAD_INPUT;
}

int command_export(int argc, char **argv)
{
    gboolean csv = FALSE;
    g_autofree char *trace = NULL, *run = NULL, *frames_text = NULL;
    const GOptionEntry entries[] = {
        {"perfetto", 0, 0, G_OPTION_ARG_FILENAME, &trace,
         "write a trace with tracks of frames, passes and counters", "FILE"},
        {"csv", 0, 0, G_OPTION_ARG_NONE, &csv, "print CSV, with a row for each execution", NULL},
        {"frames", 0, 0, G_OPTION_ARG_FILENAME, &frames_text, "only these frames, counted from 0",
         "A-B"},
        {"run", 0, 0, G_OPTION_ARG_FILENAME, &run, "export this run, not the newest", "ID"},
        {0},
    };
    const struct usage usage = {
        .command = "export",
        .operands = "DIR",
        .summary = "Writes every execution of a capture's passes, for Perfetto or a spreadsheet.",
        .examples =
            "  tilemeter export tilemeter-capture --perfetto passes.pftrace\n"
            "  tilemeter export tilemeter-capture --csv --frames 100-199 > executions.csv\n",
        .options = entries,
    };
    struct frame_range frames;
    if (!parse_options(&usage, &argc, &argv))
        return EXIT_BAD_INPUT;
    const char *directory = directory_operand(&usage, argc, argv);
    if (!directory || !parse_frames(frames_text, &frames))
        return EXIT_BAD_INPUT;
    if (csv == (trace != NULL))
        return complain("choose one of --perfetto FILE and --csv");
    struct capture *capture = capture_load_passes(directory, run);
    if (!capture)
        return EXIT_BAD_INPUT;
    capture_complain_of_notes(capture);
    int status = has_frames(capture, frames) ? 0 : EXIT_BAD_INPUT;
    if (status == 0 && csv)
        export_csv(capture, frames);
    else if (status == 0)
        status = write_trace(capture, frames, trace);
    capture_free(capture);
    return status;
}
