#include "tools/cli.h"
#include "tools/counters/derived.h"
#include "tools/counters/sampled.h"
#include "tools/doctor/counter_list.h"
#include "tools/import/column_names.h"
#include "tools/import/import.h"
#include "tools/report/counters_csv.h"
#include "tools/report/counters_json.h"
#include "tools/report/counters_text.h"
#include "tools/report/json.h"
#include "tools/report/text.h"

struct request {
    gboolean json, csv, all;
    const char *file, *rank;
    struct import_options import;
};

static bool check_request(const struct request *request)
{
    const struct import_options *options = &request->import;
    if (request->json && request->csv)
        complain("choose one of --json and --csv");
    else if (request->rank && (request->json || request->csv))
        complain("--rank is for the table; --json and --csv have every counter");
    else if (!request->file &&
             (options->offset || options->markers || options->time_column || options->time_unit ||
              options->decimal || options->averaged || options->summed))
        complain("these options describe a file; give it with --import");
    else if (options->offset && options->markers)
        complain("choose one of --offset and --markers");
    else if (options->time_unit && time_unit_ns(options->time_unit) == 0)
        complain("--time-unit must be ns, us, ms or s");
    else if (options->decimal &&
             !g_strv_contains((const char *[]){"point", "comma", NULL}, options->decimal))
        complain("--decimal must be point or comma");
    else
        return true;
    return false;
}

/* Returns notes on an import, or NULL after a complaint. */
static GPtrArray *measure(const struct capture *capture, const struct request *request)
{
    struct shares_csv *csv = request->csv ? shares_csv_new(capture) : NULL;
    sharing_function *each = csv ? shares_csv_sample : NULL;
    GPtrArray *notes;
    if (request->file) {
        for (guint s = 0; s < capture->streams->len; s++)
            g_ptr_array_set_size(((struct stream *)capture->streams->pdata[s])->counters, 0);
        notes = import_file(capture, request->file, &request->import, each, csv);
    } else {
        if (csv)
            shares_csv_executions(csv);
        attribute_samples(capture, each, csv);
        notes = g_ptr_array_new();
    }
    if (csv)
        shares_csv_finish(csv, notes != NULL);
    for (guint s = 0; s < capture->streams->len; s++)
        derive_counters(capture->streams->pdata[s]);
    return notes;
}

static void print_tables(const struct capture *capture, const struct request *request)
{
    guint printed = 0;
    for (guint s = 0; s < capture->streams->len; s++) {
        const struct stream *stream = capture->streams->pdata[s];
        if (stream->counters->len == 0 || stream->passes->len == 0)
            continue;
        fputs(printed++ ? "\n" : "", stdout);
        text_print_line(stdout, "%s (pid %u), %s on %s", stream->process.name, stream->process.pid,
                        cap_api_name(stream->process.api), stream->device);
        print_counter_rankings(stream, request->rank, request->all, stdout);
    }
    if (!printed)
        puts("The capture has no counters. Capture with 'tilemeter run --counters stats', or give "
             "another tool's with --import.");
}

static int show_counters(const struct capture *capture, const struct request *request)
{
    g_autoptr(GPtrArray) notes = measure(capture, request);
    capture_complain_of_notes(capture);
    for (guint i = 0; notes && i < notes->len; i++)
        complain("%s: %s", request->file, (char *)notes->pdata[i]);
    if (!notes || (request->rank && !check_counter_name(capture, request->rank)))
        return EXIT_BAD_INPUT;
    if (request->json)
        json_print(counters_document(capture, notes));
    else if (!request->csv)
        print_tables(capture, request);
    return 0;
}

int command_counters(int argc, char **argv)
{
    struct request request = {0};
    gboolean list = FALSE;
    g_autofree char *run = NULL, *file = NULL, *rank = NULL, *offset = NULL, *markers = NULL;
    g_autofree char *time_column = NULL, *time_unit = NULL, *decimal = NULL;
    g_auto(GStrv) averaged = NULL, summed = NULL;
    const GOptionEntry entries[] = {
        {"list", 0, 0, G_OPTION_ARG_NONE, &list,
         "show what this machine's GPUs can count; takes no DIR", NULL},
        {"import", 0, 0, G_OPTION_ARG_FILENAME, &file,
         "read a Perfetto trace, or CSV with a time column", "FILE"},
        {"rank", 0, 0, G_OPTION_ARG_FILENAME, &rank, "show one counter, with all passes",
         "COUNTER"},
        {"all", 0, 0, G_OPTION_ARG_NONE, &request.all, "show all passes for every counter", NULL},
        {"json", 0, 0, G_OPTION_ARG_NONE, &request.json, "print each pass's totals as JSON", NULL},
        {"csv", 0, 0, G_OPTION_ARG_NONE, &request.csv,
         "print each sample with its passes and their shares", NULL},
        {"run", 0, 0, G_OPTION_ARG_FILENAME, &run, "use this run, not the newest", "ID"},
        {"markers", 0, 0, G_OPTION_ARG_FILENAME, &markers,
         "align by the frame markers in Streamline's log (default: log.csv beside the file)",
         "FILE"},
        {"offset", 0, 0, G_OPTION_ARG_FILENAME, &offset,
         "align by adding this to the file's times, such as 1.5s", "TIME"},
        {"time-column", 0, 0, G_OPTION_ARG_FILENAME, &time_column, "the table's time column",
         "NAME"},
        {"time-unit", 0, 0, G_OPTION_ARG_FILENAME, &time_unit, "its unit: ns, us, ms or s", "UNIT"},
        {"decimal", 0, 0, G_OPTION_ARG_FILENAME, &decimal,
         "the table's decimal mark: point or comma", "MARK"},
        {"average", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &averaged,
         "take this counter as a level, whatever its name says; may repeat", "COUNTER"},
        {"sum", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &summed,
         "take this counter as a count; may repeat", "COUNTER"},
        {0},
    };
    const struct usage usage = {
        .command = "counters",
        .operands = "DIR",
        .summary =
            "Ranks a capture's passes by each counter that it has.\n"
            "With --import, shares another tool's samples among the passes that were running,\n"
            "and keeps them for later reports.",
        .examples =
            "  tilemeter counters --list\n"
            "  tilemeter counters tilemeter-capture --rank overdraw\n"
            "  tilemeter counters tilemeter-capture --import trace.pftrace\n"
            "  tilemeter counters tilemeter-capture --import timeline.csv --csv > tagged.csv\n",
        .options = entries,
    };
    if (!parse_options(&usage, &argc, &argv))
        return EXIT_BAD_INPUT;
    if (list && (argc > 1 || file || rank || request.csv))
        return complain("--list asks this machine's drivers, and goes only with --json");
    if (list)
        return counter_list_command(request.json);
    request.file = file;
    request.rank = rank;
    request.import =
        (struct import_options){offset, markers, time_column, time_unit, decimal, averaged, summed};
    const char *directory = directory_operand(&usage, argc, argv);
    struct capture *capture =
        directory && check_request(&request) ? capture_load_passes(directory, run) : NULL;
    if (!capture)
        return EXIT_BAD_INPUT;
    int status = show_counters(capture, &request);
    capture_free(capture);
    return status;
}
