#include "capture/files.h"
#include "capture/platform.h"
#include "tools/cli.h"
#include "tools/launch.h"
#include "tools/report/report.h"
#include "tools/report/text.h"

#include <signal.h>
#include <string.h>
#include <unistd.h>

enum { MAX_SETTINGS = 32 };

static void set_variable(char ***environment, const char *setting, const char *text)
{
    char variable[64];
    cap_setting_variable(setting, variable, sizeof(variable));
    *environment = g_environ_setenv(*environment, variable, text, TRUE);
}

/* A flag beats its variable. Both are checked now, before the app has run in vain. */
static bool apply_settings(char *const flags[], struct cap_settings *settings, char ***environment)
{
    cap_settings_init(settings);
    for (size_t i = 0; i < cap_settings_count; i++) {
        const struct cap_setting *setting = &cap_settings_table[i];
        /* An inherited run ID would mix this run with another. */
        const char *inherited =
            strcmp(setting->name, "run") == 0 ? NULL : cap_setting_text(setting->name);
        const char *text = flags[i] ? flags[i] : inherited;
        if (text && !setting->parse(settings, text)) {
            complain("--%s must be %s, not '%s'", setting->name, setting->expected, text);
            return false;
        }
        if (text)
            set_variable(environment, setting->name, text);
    }
    /* Every child process must agree on these, wherever it runs. */
    set_variable(environment, "output", settings->output);
    set_variable(environment, "run", settings->run);
    if (!capture_has_run(settings->output, settings->run))
        return true;
    complain("%s already has a run '%s'", settings->output, settings->run);
    return false;
}

static void summarize(const struct cap_settings *settings, const char *app)
{
    if (!capture_has_run(settings->output, settings->run)) {
        /* If the directory cannot be written, an interposer has said so. */
        if (cap_files_make_directory(settings->output) == 0 && access(settings->output, W_OK) == 0)
            complain("nothing was recorded: %s used no graphics API (it created no Vulkan device, "
                     "and made no GL context current). "
                     "A launcher that hands over to a running process, a sandbox or a set-uid "
                     "program hides it too",
                     app);
        return;
    }
    struct capture *capture =
        capture_load_timelines(settings->output, settings->run, CAP_UNKNOWN, LOADING_FRAMES);
    if (!capture)
        return;
    fputc('\n', stderr);
    g_ptr_array_set_size(capture->other_runs, 0);
    report_table(capture, &(struct report_options){.fps = DEFAULT_FPS}, stderr);
    capture_free(capture);

    g_autofree char *quoted = g_shell_quote(settings->output), *directory = text_printable(quoted);
    fprintf(stderr, "\nFor more: tilemeter report %s [--attachments] [--estimates] [--html FILE]\n",
            directory);
}

static int run(int argc, char **argv, char *const flags[])
{
    if (argc < 2)
        return complain("name the app to run: 'tilemeter run -- APP ARGS...'");
    struct cap_settings settings;
    g_auto(GStrv) environment = g_get_environ();
    if (!apply_settings(flags, &settings, &environment) || !launch_enable_interposers(&environment))
        return EXIT_BAD_INPUT;

    argv[argc] = NULL;
    struct launch_result app = launch_and_wait(argv + 1, environment);
    /* Whatever becomes of our summary, the status stays the app's. */
    signal(SIGPIPE, SIG_IGN);
    if (app.signal)
        complain("%s was killed by signal %d (%s)", argv[1], app.signal, strsignal(app.signal));
    if (app.started)
        summarize(&settings, argv[1]);
    return app.status;
}

int command_run(int argc, char **argv)
{
    char *flags[MAX_SETTINGS] = {0};
    GOptionEntry entries[MAX_SETTINGS + 1] = {0};
    g_assert(cap_settings_count <= MAX_SETTINGS);
    for (size_t i = 0; i < cap_settings_count; i++) {
        const struct cap_setting *setting = &cap_settings_table[i];
        entries[i] = (GOptionEntry){setting->name,
                                    strcmp(setting->name, "output") == 0 ? 'o' : '\0',
                                    0,
                                    G_OPTION_ARG_FILENAME,
                                    &flags[i],
                                    setting->help,
                                    setting->value_name};
    }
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
    int status = parse_options(&usage, &argc, &argv) ? run(argc, argv, flags) : EXIT_BAD_INPUT;
    for (size_t i = 0; i < cap_settings_count; i++)
        g_free(flags[i]);
    return status;
}
