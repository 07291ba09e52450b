/* `tilemeter try` for an app on this machine. */
#include "capture/files.h"
#include "tools/cli.h"
#include "tools/launch.h"
#include "tools/trial/try.h"

#include <fcntl.h>
#include <string.h>
#include <unistd.h>

struct app {
    char **arguments;
    const struct capture_request *request;
    bool quiets_output; /* our own standard output is for a machine */
    struct launch_result ending;
};

/* The plan stays beside the capture that it made. False after a complaint. */
static bool write_plan(struct capture_request *request, const char *text)
{
    const struct cap_settings *settings = &request->settings;
    g_autofree char *file = g_strconcat(settings->run, CAP_PLAN_SUFFIX, NULL);
    g_autofree char *path = g_build_filename(settings->output, file, NULL);
    int error = cap_files_make_directory(settings->output);
    if (!error)
        error = cap_files_replace(settings->output, file, text, strlen(text));
    if (error) {
        complain("cannot write to %s: %s", settings->output, cap_files_why(error));
        return false;
    }
    capture_request_set(request, "trial", path);
    return true;
}

bool trial_request(struct capture_request *request, const struct capture_request *base,
                   const char *plan_text, const char *directory)
{
    if (capture_request_text(base, "trial")) {
        complain("'try' writes its own plan, so it takes no --trial");
        return false;
    }
    for (size_t i = 0; i < cap_settings_count; i++) {
        request->texts[i] = g_strdup(base->texts[i]);
        request->switches[i] = base->switches[i];
    }
    capture_request_set(request, "output", directory);
    return capture_request_settle(request) && write_plan(request, plan_text);
}

static struct launch_result launch(const struct app *app, char **environment)
{
    fflush(stdout);
    int output = app->quiets_output ? dup(STDOUT_FILENO) : -1;
    if (output >= 0) {
        fcntl(output, F_SETFD, FD_CLOEXEC);
        dup2(STDERR_FILENO, STDOUT_FILENO);
    }
    struct launch_result result = launch_and_wait(app->arguments, environment);
    if (output >= 0) {
        dup2(output, STDOUT_FILENO);
        close(output);
    }
    return result;
}

static char *run_app(void *context, const char *plan_text, const char *directory)
{
    struct app *app = context;
    const char *name = app->arguments[0];
    g_auto(CaptureRequest) request = {0};
    g_auto(GStrv) environment = g_get_environ();
    if (!launch_enable_interposers(&environment) ||
        !trial_request(&request, app->request, plan_text, directory))
        return NULL;
    capture_request_export(&request, &environment);

    struct launch_result result = app->ending = launch(app, environment);
    if (result.signal)
        complain("%s was killed by signal %d (%s)", name, result.signal, strsignal(result.signal));
    else if (result.started && result.status)
        complain("%s exited with status %d", name, result.status);
    if (capture_has_run(request.settings.output, request.settings.run))
        return g_strdup(request.settings.run);
    if (result.started)
        complain("nothing was recorded: %s used no graphics API%s", name,
                 result.signal ? ", or was killed before any of its work was written" : "");
    unlink(capture_request_text(&request, "trial"));
    return NULL;
}

static int try_app(int argc, char **argv, struct capture_request *request,
                   struct trial_options *options)
{
    g_autofree GOptionEntry *own = trial_option_entries(options);
    g_autofree GOptionEntry *entries = capture_request_options(request, own);
    trial_adapt_settings(entries);
    const struct usage usage = {
        .command = "try",
        .operands = "CAPTURE -o DIR -- APP [ARGS...]",
        .summary = "Runs the unmodified app with CAPTURE's dead-store, needless-load and "
                   "msaa-writeback fixes applied,\nrecords it in DIR, and prints what changed. "
                   "Exits with 1 if the app crashed or needed what a\nfix dropped, if no fix "
                   "met its pass, or if --verify cannot prove the fixes.",
        .examples = "  tilemeter try before -o after -- ./game --level 3\n"
                    "  tilemeter try before -o after --verify -- ./game --replay demo\n"
                    "  tilemeter try before -o after --poison --only dead-store -- ./game\n"
                    "  tilemeter try before -o after --only r4k7qzm.1 -- ./game\n",
        .options = entries,
    };
    g_auto(GStrv) arguments = g_strdupv(split_off_arguments(&argc, argv));
    if (!parse_options(&usage, &argc, &argv))
        return EXIT_BAD_INPUT;
    const char *directory = capture_request_text(request, "output");
    if (!arguments || argc != 2 || !directory)
        return complain("name the capture, where to record, and the app: "
                        "'tilemeter try CAPTURE -o DIR -- APP ARGS...'");

    struct app app = {.arguments = arguments, .request = request, .quiets_output = options->json};
    return trial_command(argv[1], directory, options,
                         &(struct trial_launcher){run_app, &app, request, &app.ending});
}

int command_try(int argc, char **argv)
{
    g_auto(CaptureRequest) request = {0};
    struct trial_options options = {0};
    int status = try_app(argc, argv, &request, &options);
    trial_options_finish(&options);
    return status;
}
