#include "tools/android/session.h"

#include "capture/files.h"
#include "capture/platform.h"
#include "tools/analysis/capture.h"
#include "tools/android/changes.h"
#include "tools/android/interruption.h"
#include "tools/android/libraries.h"
#include "tools/android/pull.h"
#include "tools/android/recording.h"
#include "tools/cli.h"
#include "tools/report/text.h"

#include <errno.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

#define PLAN_FILE "tilemeter-plan"

enum {
    OLDEST_API = 29,
    LONGEST_PROPERTY = 91,
    MOST_LOG_LINES = 20,
};

static void mention_pull(const char *package)
{
    complain("anything that was recorded is still on the device; "
             "'tilemeter android pull %s' fetches it",
             package);
}

bool android_connect(struct adb *adb, const char *serial, bool *restored)
{
    g_autofree char *package = NULL;
    if (!adb_open(adb, serial) || !changes_undo(adb, &package))
        return false;
    if (package) {
        complain("put back the settings that an unfinished run had changed on %s", adb->serial);
        mention_pull(package);
    }
    if (restored)
        *restored = package != NULL;
    return true;
}

/* Paths are the device's own: the libraries take them from the app's data directory. */
static char *property_value(const struct capture_request *request, size_t row)
{
    const char *name = cap_settings_table[row].name, *text = request->texts[row];
    if (g_str_equal(name, "output"))
        return pull_folder(request->settings.run);
    return g_strdup(!text ? "" : g_str_equal(name, "trial") ? PLAN_FILE : text);
}

bool android_request_fits(const struct capture_request *request)
{
    for (size_t i = 0; i < cap_settings_count; i++) {
        g_autofree char *value = property_value(request, i);
        if (strlen(value) > LONGEST_PROPERTY) {
            complain("--%s has %zu characters, but an Android property holds at most %d",
                     cap_settings_table[i].name, strlen(value), LONGEST_PROPERTY);
            return false;
        }
    }
    return true;
}

static bool check_version(const struct adb *adb)
{
    g_autofree char *api =
        adb_ask(adb, "read the device's Android version", g_strdup("getprop ro.build.version.sdk"));
    if (!api)
        return false;
    /* Under WSL. It would damage the capture, and the values that we put back. */
    if (strchr(api, '\r')) {
        complain("%s changes line ends, as the one for Windows does; use one for Linux", adb->path);
        return false;
    }
    if (g_ascii_strtoull(api, NULL, 10) >= OLDEST_API)
        return true;
    complain("%s has Android API level %s, which is too old: GLES layers came with Android 10 "
             "(API %d), and our Vulkan layer needs that too. Update it, or use another device",
             adb->serial, api, OLDEST_API);
    return false;
}

static char *find_libraries(const struct app *app)
{
    g_autofree char *abi = app_abi(app);
    if (!abi)
        return NULL;
    if (!g_strv_contains(android_abis, abi)) {
        g_autofree char *known = g_strjoinv(", ", (char **)android_abis);
        complain("%s runs as %s; install a build of it for one of %s", app->package, abi, known);
        return NULL;
    }
    char *folder = android_libraries(abi);
    g_autofree char *advice = android_libraries_advice(abi);
    if (!folder)
        complain("%s runs as %s, and this tilemeter has no libraries for that: %s", app->package,
                 abi, advice);
    return folder;
}

bool android_open(struct android_session *session, const char *package,
                  const struct android_options *options)
{
    session->options = options;
    if (!app_name_is_valid(package) || !android_connect(&session->adb, options->serial, NULL) ||
        !check_version(&session->adb) || !app_open(&session->app, &session->adb, package))
        return false;
    session->libraries = find_libraries(&session->app);
    if (!session->libraries)
        return false;
    const char *activity = options->activity;
    session->component = !activity               ? app_launcher(&session->app)
                         : strchr(activity, '/') ? g_strdup(activity)
                                                 : g_strconcat(package, "/", activity, NULL);
    return session->component != NULL;
}

void android_close(struct android_session *session)
{
    g_clear_pointer(&session->component, g_free);
    g_clear_pointer(&session->libraries, g_free);
    app_close(&session->app);
    adb_close(&session->adb);
}

/* A setting that is not given is cleared, lest a value from someone's earlier work apply. */
static bool plan_properties(struct changes *changes, const struct capture_request *request)
{
    for (size_t i = 0; i < cap_settings_count; i++) {
        const char *setting = cap_settings_table[i].name;
        g_autofree char *name = g_strconcat(CAP_PROPERTY_PREFIX, setting, NULL);
        g_autofree char *value = property_value(request, i);
        if (!changes_property(changes, name, value) ||
            (g_str_equal(setting, "trial") && request->texts[i] &&
             !changes_file(changes, request->texts[i], PLAN_FILE)))
            return false;
    }
    return true;
}

/* The libraries come before the settings and go after them, because an app cannot start Vulkan
 * while the settings name a layer that is missing. */
static bool plan(struct changes *changes, const struct android_session *session,
                 const struct capture_request *request)
{
    const struct app *app = &session->app;
    g_autofree char *layer = g_build_filename(session->libraries, ANDROID_LAYER_FILE, NULL);
    g_autofree char *shim = g_build_filename(session->libraries, ANDROID_SHIM_FILE, NULL);
    if (!changes_file(changes, layer, ANDROID_LAYER_FILE) ||
        !changes_file(changes, shim, ANDROID_SHIM_FILE) || !plan_properties(changes, request) ||
        !recording_plan(changes, request->settings.run) ||
        !changes_setting(changes, "gpu_debug_app", app->package) ||
        !changes_setting(changes, "gpu_debug_layers", LAYER_NAME) ||
        !changes_setting(changes, "gpu_debug_layers_gles", ANDROID_SHIM_FILE) ||
        !changes_setting(changes, "enable_gpu_debug_layers", "1"))
        return false;
    /* A process reads the settings as it starts, and keeps its layers until it ends. */
    changes_step(changes, "stop the app", shell_format("am force-stop %s", app->package),
                 shell_format("am force-stop %s", app->package));
    return !session->options->perfetto.enabled ||
           perfetto_plan(changes, app, request->settings.run);
}

static void show_log(const struct adb *adb, const char *since)
{
    g_auto(ProgramResult) log = adb_run(
        adb, shell_format("logcat -d -v raw -T %s -s tilemeter", since), (struct program){0});
    g_auto(GStrv) lines = g_strsplit(log.out, "\n", -1);
    for (size_t i = 0, shown = 0; lines[i] && shown < MOST_LOG_LINES; i++)
        if (*lines[i] && !g_str_has_prefix(lines[i], "--------- ")) {
            complain("on the device: %s", lines[i]);
            shown++;
        }
}

static bool run_app(const struct android_session *session, const struct cap_settings *settings)
{
    const struct android_options *options = session->options;
    g_autofree char *since =
        adb_ask(&session->adb, "read the device's clock", g_strdup("date +%s.000"));
    if (!since ||
        (options->perfetto.enabled &&
         !perfetto_start(&session->adb, &options->perfetto, settings->counters.period_ns,
                         options->seconds)) ||
        interruption() || !app_start(&session->app, session->component, options->extras))
        return false;
    g_autofree char *until = options->seconds > 0 ? g_strdup_printf("for %g s", options->seconds)
                             : settings->last_frame != UINT64_MAX
                                 ? g_strdup("until its --frames have passed")
                                 : g_strdup("until it ends");
    text_print_line(stderr, "Recording %s on %s %s. Ctrl-C stops.", session->app.package,
                    session->adb.serial, until);
    if (recording_follow(&session->app, settings, options->seconds))
        show_log(&session->adb, since);
    return true;
}

/* Returns whether the device is as it was. */
static bool change_run_and_restore(const struct android_session *session,
                                   const struct capture_request *request, bool *started)
{
    struct changes *changes = changes_new(&session->app);
    bool planned = plan(changes, session, request);
    *started = planned && changes_make(changes) && run_app(session, &request->settings);
    changes_free(changes);
    g_autofree char *package = NULL;
    if (planned && !changes_undo(&session->adb, &package))
        return false;
    if (package)
        fputs("The device's settings are back as they were.\n", stderr);
    return true;
}

static bool fetch(const struct android_session *session, const struct cap_settings *settings)
{
    size_t files;
    if (!pull_captures(&session->app, settings->run, settings->output, &files)) {
        mention_pull(session->app.package);
        return false;
    }
    if (!capture_has_run(settings->output, settings->run)) {
        complain("nothing was recorded: %s created no Vulkan device and made no GLES context "
                 "current. Unlock the screen, or give it more --seconds; 'adb logcat -d -s "
                 "GraphicsEnvironment vulkan libEGL' shows whether Android loaded the layers",
                 session->app.package);
        return false;
    }
    if (session->options->perfetto.enabled)
        perfetto_import(settings->output, settings->run);
    return true;
}

static bool can_write(const char *directory)
{
    int error = cap_files_make_directory(directory);
    if (!error && access(directory, W_OK) != 0)
        error = errno;
    if (error)
        complain("cannot write to %s: %s", directory, strerror(error));
    return !error;
}

bool android_record(struct android_session *session, const struct capture_request *request)
{
    if (session->signal || !can_write(request->settings.output))
        return false;
    interruption_catch();
    bool started, restored = change_run_and_restore(session, request, &started);
    int signal_number = interruption_take();
    /* Without a time limit, Ctrl-C is the ordinary end. */
    if (signal_number != SIGINT || !started || session->options->seconds > 0)
        session->signal = signal_number;
    bool recorded = started && restored && fetch(session, &request->settings);
    interruption_release();
    if (interruption())
        session->signal = interruption_take();
    return recorded;
}
