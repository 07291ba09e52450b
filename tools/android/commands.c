#include "capture/settings.h"
#include "tools/android/pull.h"
#include "tools/android/session.h"
#include "tools/cli.h"
#include "tools/report/text.h"
#include "tools/trial/try.h"

#include <unistd.h>

enum { LONGEST_SECONDS = 24 * 3600, SECONDS_TO_LIST = 5 };

static GOptionEntry serial_option(char **serial)
{
    return (GOptionEntry){
        "serial", 's', 0, G_OPTION_ARG_FILENAME, serial, "the device, as 'adb devices' names it",
        "SERIAL"};
}

/* For g_free(). */
static GOptionEntry *recording_options(struct android_options *options,
                                       struct capture_request *request, const GOptionEntry *first)
{
    const GOptionEntry own[] = {
        {"seconds", 0, 0, G_OPTION_ARG_DOUBLE, &options->seconds,
         "stop the app after this long (default: at Ctrl-C, its end, or that of --frames)", "N"},
        serial_option(&options->serial),
        {"activity", 0, 0, G_OPTION_ARG_FILENAME, &options->activity,
         "start this activity, not the launcher's", "NAME"},
        {"perfetto", 0, 0, G_OPTION_ARG_NONE, &options->perfetto.enabled,
         "also trace GPU counters and render stages, and import them", NULL},
        {"perfetto-counters", 0, 0, G_OPTION_ARG_FILENAME, &options->perfetto.counters,
         "the same, with these counters: names between commas, with * for any text", "NAMES"},
        {0},
    };
    g_autoptr(GArray) entries = g_array_new(FALSE, FALSE, sizeof(GOptionEntry));
    for (; first && first->long_name; first++)
        g_array_append_val(entries, *first);
    g_array_append_vals(entries, own, G_N_ELEMENTS(own));
    return capture_request_options(request, (void *)entries->data);
}

/* False after a complaint. */
static bool parse_recording(const struct usage *usage, struct android_options *options, int *argc,
                            char ***argv)
{
    options->extras = g_strdupv(split_off_arguments(argc, *argv));
    if (!parse_options(usage, argc, argv))
        return false;
    options->perfetto.enabled |= options->perfetto.counters != NULL;
    if (options->seconds >= 0 && options->seconds <= LONGEST_SECONDS)
        return true;
    complain("--seconds must be from 0 to %d", LONGEST_SECONDS);
    return false;
}

/* Returns the exit status. */
static int finish(struct android_session *session, struct android_options *options, int status)
{
    android_close(session);
    g_free(options->serial);
    g_free(options->activity);
    g_strfreev(options->extras);
    g_free(options->perfetto.counters);
    return session->signal ? 128 + session->signal : status;
}

static int android_run(int argc, char **argv)
{
    struct android_options options = {0};
    struct android_session session = {0};
    g_auto(CaptureRequest) request = {0};
    g_autofree GOptionEntry *entries = recording_options(&options, &request, NULL);
    const struct usage usage = {
        .command = "android run",
        .operands = "PACKAGE [-- ARGUMENTS FOR am start]",
        .summary = "Restarts a debuggable app with both layers, records it, puts the device's\n"
                   "settings back, pulls the capture and prints its report.",
        .examples = "  tilemeter android run com.example.game --seconds 20\n"
                    "  tilemeter android run com.example.game -o boss-fight --perfetto\n"
                    "  tilemeter android run com.example.game -- --es level castle\n",
        .options = entries,
    };
    if (!parse_recording(&usage, &options, &argc, &argv) || !capture_request_settle(&request) ||
        !android_request_fits(&request))
        return finish(&session, &options, EXIT_BAD_INPUT);
    if (argc != 2)
        return finish(&session, &options,
                      complain("name one package: 'tilemeter android run com.example.game'"));

    if (request.settings.counters.list && options.seconds == 0)
        options.seconds = SECONDS_TO_LIST;
    bool done = android_open(&session, argv[1], &options) && android_record(&session, &request) &&
                capture_request_report(&request, stdout);
    return finish(&session, &options, done ? 0 : EXIT_BAD_INPUT);
}

struct trial_app {
    struct android_session session;
    struct capture_request request;
};

static char *run_trial(void *context, const char *plan_text, const char *directory)
{
    struct trial_app *app = context;
    g_auto(CaptureRequest) request = {0};
    if (!trial_request(&request, &app->request, plan_text, directory))
        return NULL;
    if (android_request_fits(&request) && android_record(&app->session, &request))
        return g_strdup(request.settings.run);
    unlink(capture_request_text(&request, "trial"));
    return NULL;
}

/* `operands` are the capture and the package. */
static int try_on_device(struct trial_app *app, const struct android_options *options,
                         const struct trial_options *trial, int count, char **operands)
{
    const char *directory = capture_request_text(&app->request, "output");
    if (count != 2 || !directory)
        return complain("name the capture, where to record, and the app: "
                        "'tilemeter android try CAPTURE -o DIR PACKAGE'");
    if (!android_open(&app->session, operands[1], options))
        return EXIT_BAD_INPUT;
    return trial_command(
        operands[0], directory, trial,
        &(struct trial_launcher){.run = run_trial, .context = app, .request = &app->request});
}

static int android_try(int argc, char **argv)
{
    struct android_options options = {0};
    struct trial_options trial = {0};
    struct trial_app app = {0};
    g_autofree GOptionEntry *own = trial_option_entries(&trial);
    g_autofree GOptionEntry *entries = recording_options(&options, &app.request, own);
    trial_adapt_settings(entries);
    const struct usage usage = {
        .command = "android try",
        .operands = "CAPTURE -o DIR PACKAGE [-- ARGUMENTS FOR am start]",
        .summary = "Does what 'tilemeter try' does, with an app on a device.",
        .examples = "  tilemeter android try before -o after com.example.game --seconds 20\n",
        .options = entries,
    };
    int status = parse_recording(&usage, &options, &argc, &argv)
                     ? try_on_device(&app, &options, &trial, argc - 1, argv + 1)
                     : EXIT_BAD_INPUT;
    trial_options_finish(&trial);
    capture_request_clear(&app.request);
    return finish(&app.session, &options, status);
}

static int android_clean(int argc, char **argv)
{
    g_autofree char *serial = NULL;
    const GOptionEntry entries[] = {serial_option(&serial), {0}};
    const struct usage usage = {
        .command = "android clean",
        .operands = "",
        .summary = "Puts a device's settings back after a run that could not, because the cable\n"
                   "was pulled or tilemeter was killed.",
        .examples = "  tilemeter android clean\n",
        .options = entries,
    };
    if (!parse_options(&usage, &argc, &argv))
        return EXIT_BAD_INPUT;
    if (argc > 1)
        return complain("clean takes no operand: the device knows what was changed");
    struct adb adb = {0};
    bool restored, connected = android_connect(&adb, serial, &restored);
    if (connected && !restored)
        text_print_line(stderr, "%s has nothing to put back.", adb.serial);
    adb_close(&adb);
    return connected ? 0 : EXIT_BAD_INPUT;
}

static int android_pull(int argc, char **argv)
{
    g_autofree char *serial = NULL, *output = NULL;
    const GOptionEntry entries[] = {
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &output,
         "where to put them (default: " CAP_DEFAULT_OUTPUT ")", "DIR"},
        serial_option(&serial),
        {0},
    };
    const struct usage usage = {
        .command = "android pull",
        .operands = "PACKAGE",
        .summary =
            "Fetches the captures that are in an app's directory: those of unfinished runs,\n"
            "and those of layers that you set up yourself.",
        .examples = "  tilemeter android pull com.example.game -o rescued\n",
        .options = entries,
    };
    if (!parse_options(&usage, &argc, &argv))
        return EXIT_BAD_INPUT;
    if (argc != 2)
        return complain("name one package; see 'tilemeter android pull --help'");
    const char *directory = output ? output : CAP_DEFAULT_OUTPUT;
    struct adb adb = {0};
    struct app app = {0};
    size_t files = 0;
    bool pulled = app_name_is_valid(argv[1]) && android_connect(&adb, serial, NULL) &&
                  app_open(&app, &adb, argv[1]) && pull_captures(&app, NULL, directory, &files);
    app_close(&app);
    adb_close(&adb);
    if (!pulled)
        return EXIT_BAD_INPUT;
    if (files == 0)
        return complain("%s holds no capture", argv[1]);
    g_autofree char *count = text_count(files, "file", "files"), *quoted = g_shell_quote(directory);
    text_print_line(stdout, "Pulled %s. Next: tilemeter report %s", count, quoted);
    return 0;
}

int command_android(int argc, char **argv)
{
    static const struct command subcommands[] = {
        {"run", "capture an app on a device, then print its report", android_run},
        {"try", "apply a capture's findings to an app on a device", android_try},
        {"clean", "put the device's settings back after a pulled cable", android_clean},
        {"pull", "fetch captures that were left on the device", android_pull},
    };
    const struct command_set set = {
        .name = "tilemeter android",
        .summary = "Captures a debuggable app on an Android 10 or later device, through adb.",
        .examples = "  tilemeter android run com.example.game --seconds 20\n"
                    "  tilemeter android clean\n",
        .commands = subcommands,
        .count = G_N_ELEMENTS(subcommands),
    };
    return dispatch_command(&set, argc, argv);
}
