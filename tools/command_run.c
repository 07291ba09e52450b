#include "capture/files.h"
#include "tools/analysis/capture.h"
#include "tools/capture_request.h"
#include "tools/cli.h"
#include "tools/launch.h"

#include <signal.h>
#include <string.h>
#include <unistd.h>

static void summarize(const struct capture_request *request, const char *app, int status)
{
    const struct cap_settings *settings = &request->settings;
    if (capture_has_run(settings->output, settings->run)) {
        capture_request_report(request, stderr);
        return;
    }
    /* If the directory cannot be written, an interposer has said so. */
    if (cap_files_make_directory(settings->output) != 0 || access(settings->output, W_OK) != 0)
        return;
    if (status)
        complain("%s failed with status %d; does it run without tilemeter?", app, status);
    complain("nothing was recorded: %s used no graphics API (it created no Vulkan device, "
             "and made no GL context current). "
             "A launcher that hands over to a running process, a sandbox or a set-uid "
             "program hides it too",
             app);
}

static int run(int argc, char **argv, struct capture_request *request)
{
    if (argc < 2)
        return complain("name the app to run: 'tilemeter run -- APP ARGS...'");
    g_auto(GStrv) environment = g_get_environ();
    if (!capture_request_settle(request) || !launch_enable_interposers(&environment))
        return EXIT_BAD_INPUT;
    capture_request_export(request, &environment);

    argv[argc] = NULL;
    struct launch_result app = launch_and_wait(argv + 1, environment);
    /* Whatever becomes of our summary, the status stays the app's. */
    signal(SIGPIPE, SIG_IGN);
    if (app.signal)
        complain("%s was killed by signal %d (%s)", argv[1], app.signal, strsignal(app.signal));
    if (app.started)
        summarize(request, argv[1], app.signal ? 0 : app.status);
    return app.status;
}

int command_run(int argc, char **argv)
{
    g_auto(CaptureRequest) request = {0};
    g_autofree GOptionEntry *entries = capture_request_options(&request, NULL);
    const struct usage usage = {
        .command = "run",
        .operands = "-- APP [ARGS...]",
        .summary = "Runs an app, records its passes, and prints the report on standard error.\n"
                   "Exits with the app's status. Each option is also a variable: --frame-on is "
                   "TILEMETER_FRAME_ON.",
        .examples = "  tilemeter run -- vkcube --c 100\n"
                    "  tilemeter run -o boss-fight --frames 600-899 -- ./game --level 3\n"
                    "  tilemeter run --frame-on submit --frames 0-49 -- ./headless-renderer\n",
        .options = entries,
        .stop_at_operand = true,
    };
    return parse_options(&usage, &argc, &argv) ? run(argc, argv, &request) : EXIT_BAD_INPUT;
}
