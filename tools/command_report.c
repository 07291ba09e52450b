#include "tools/cli.h"
#include "tools/report/counters_text.h"
#include "tools/report/gpu_report.h"
#include "tools/report/report.h"

#include <inttypes.h>

static bool check_frame(const struct capture *capture)
{
    const struct stream *longest = NULL;
    for (guint i = 0; i < capture->streams->len; i++) {
        const struct stream *stream = capture->streams->pdata[i];
        if (stream->frames || stream->passes->len)
            return true;
        if (stream->all_frames > (longest ? longest->all_frames : 0))
            longest = stream;
    }
    if (longest)
        complain("there is no frame %" PRIu64 "; the capture has frames %" PRIu64 " to %" PRIu64,
                 capture->only_frame, longest->process.first_frame,
                 longest->process.first_frame + longest->all_frames - 1);
    else
        complain("the capture has no frames");
    return false;
}

int command_report(int argc, char **argv)
{
    gboolean json = FALSE, csv = FALSE, attachments = FALSE, estimates = FALSE, all = FALSE;
    g_autofree char *frame_text = NULL, *run = NULL;
    g_autofree char *gpu_name = NULL, *html = NULL, *rank = NULL;
    double fps = DEFAULT_FPS;
    const GOptionEntry entries[] = {
        {"attachments", 'a', 0, G_OPTION_ARG_NONE, &attachments, "show each pass's attachments",
         NULL},
        {"estimates", 'e', 0, G_OPTION_ARG_NONE, &estimates,
         "show geometry, texture and compute estimates for each shader", NULL},
        {"rank", 0, 0, G_OPTION_ARG_FILENAME, &rank, "list the passes by this counter", "COUNTER"},
        {"all", 0, 0, G_OPTION_ARG_NONE, &all, "show every finding, occasional pass and counter",
         NULL},
        {"json", 0, 0, G_OPTION_ARG_NONE, &json, "print JSON, in bytes and nanoseconds", NULL},
        {"csv", 0, 0, G_OPTION_ARG_NONE, &csv, "print CSV, with a row for each pass", NULL},
        {"html", 0, 0, G_OPTION_ARG_FILENAME, &html, "write an interactive page that works offline",
         "FILE"},
        {"frame", 0, 0, G_OPTION_ARG_FILENAME, &frame_text,
         "show one frame, counted from 0, not medians", "N"},
        {"fps", 0, 0, G_OPTION_ARG_DOUBLE, &fps, "the frame rate for GB/s (default: 60)", "N"},
        {"gpu", 0, 0, G_OPTION_ARG_FILENAME, &gpu_name,
         "add estimates for this GPU; `list` names them", "NAME"},
        {"run", 0, 0, G_OPTION_ARG_FILENAME, &run, "show this run, not the newest", "ID"},
        {0},
    };
    const struct usage usage = {
        .command = "report",
        .operands = "DIR",
        .summary = "Shows each pass of a capture with its bytes, GPU time and shaders.",
        .examples =
            "  tilemeter report tilemeter-capture --attachments\n"
            "  tilemeter report tilemeter-capture --html report.html\n"
            "  tilemeter report tilemeter-capture --frame 42 --fps 120\n"
            "  tilemeter report tilemeter-capture --json | jq '.streams[0].passes[].store_bytes'\n",
        .options = entries,
    };
    if (!parse_options(&usage, &argc, &argv))
        return EXIT_BAD_INPUT;
    if (g_strcmp0(gpu_name, "list") == 0) {
        gpu_print_list(stdout);
        return 0;
    }
    const struct gpu_profile *gpu = gpu_name ? gpu_profile_for(gpu_name) : NULL;
    if (gpu_name && !gpu)
        return complain("there is no profile for the GPU \"%s\"; see --gpu list", gpu_name);
    const char *directory = directory_operand(&usage, argc, argv);
    if (!directory)
        return EXIT_BAD_INPUT;
    if (json + csv + (html != NULL) > 1)
        return complain("choose one of --json, --csv and --html");
    if (!(fps > 0 && fps <= 100000))
        return complain("--fps must be above 0 and at most 100000");
    guint64 frame = CAP_UNKNOWN;
    if (frame_text && !g_ascii_string_to_unsigned(frame_text, 10, 0, CAP_UNKNOWN - 1, &frame, NULL))
        return complain("--frame must be a frame's number, counted from 0");

    struct capture *capture = json || csv
                                  ? capture_load(directory, run, frame)
                                  : capture_load_timelines(directory, run, frame, LOADING_FRAMES);
    if (!capture)
        return EXIT_BAD_INPUT;
    const struct report_options options = {.fps = fps,
                                           .gpu = gpu,
                                           .attachments = attachments,
                                           .estimates = estimates,
                                           .rank = rank,
                                           .all = all};
    bool found = (frame == CAP_UNKNOWN || check_frame(capture)) &&
                 (!rank || check_counter_name(capture, rank));
    if (!found || json || csv)
        capture_complain_of_notes(capture);
    int status = found ? 0 : EXIT_BAD_INPUT;
    if (found && html)
        status = report_html(capture, &options, html) ? 0 : EXIT_BAD_INPUT;
    else if (found && json)
        report_json(capture, &options);
    else if (found && csv)
        report_csv(capture);
    else if (found)
        report_table(capture, &options, stdout);
    capture_free(capture);
    return status;
}
