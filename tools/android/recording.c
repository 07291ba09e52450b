#include "tools/android/recording.h"

#include "capture/platform.h"
#include "capture/remote.h"
#include "tools/android/interruption.h"
#include "tools/android/pull.h"
#include "tools/cli.h"

#include <string.h>

#define STOP_PROPERTY CAP_PROPERTY_PREFIX CAP_STOP_SETTING

enum {
    TICK_US = 20000,
    LOOK_EVERY_US = 1000000,
    TIME_TO_APPEAR_US = 15000000,
    QUIET_LOOKS = 3,
    FINISH_LOOKS = 30,
    FINISH_PAUSE_US = 100000,
};

enum ending { GOES_ON, BY_US, BY_ITSELF, DISCONNECTED };

struct watch {
    const struct app *app;
    char *folder;
    bool has_range, was_seen;
    char *files; /* as last listed */
    int quiet_looks;
};

bool recording_plan(struct changes *changes, const char *run)
{
    if (!changes_property(changes, STOP_PROPERTY, ""))
        return false;
    changes_step(changes, NULL, NULL,
                 shell_format("[ \"$(getprop " STOP_PROPERTY ")\" != %s ] || setprop " STOP_PROPERTY
                              " ''",
                              run));
    return true;
}

/* A line with the state of each stream, and then the files with their sizes. A failure gives less,
 * which at worst leaves the capture to be reported as incomplete. For g_free(). */
static char *list_files(const struct watch *watch)
{
    char *script =
        shell_format("cd %s && { cat .*" CAP_STATE_SUFFIX "; echo; ls -l; }", watch->folder);
    g_auto(ProgramResult) result =
        adb_run(watch->app->adb, app_command(watch->app, script), (struct program){0});
    return g_strdup(result.out);
}

static bool any_stream_is(const char *files, enum cap_remote_state state)
{
    return memchr(files, (int)state, strcspn(files, "\n")) != NULL;
}

/* Android's UI toolkit may have a stream of its own, which passes the range before the game's does,
 * or never. So one stream must be through it, and all must be quiet. */
static bool range_has_passed(struct watch *watch)
{
    char *files = list_files(watch);
    watch->quiet_looks = g_strcmp0(files, watch->files) == 0 ? watch->quiet_looks + 1 : 0;
    g_free(watch->files);
    watch->files = files;
    return watch->quiet_looks >= QUIET_LOOKS && any_stream_is(files, CAP_STATE_FINISHED);
}

static enum ending look(struct watch *watch, int64_t elapsed_us, struct progress *progress)
{
    bool running = false;
    if (!app_is_running(watch->app, progress, &running))
        return DISCONNECTED;
    if (!running)
        return watch->was_seen || elapsed_us > TIME_TO_APPEAR_US ? BY_ITSELF : GOES_ON;
    watch->was_seen = true;
    return watch->has_range && range_has_passed(watch) ? BY_US : GOES_ON;
}

static enum ending wait_for_end(struct watch *watch, double seconds)
{
    const int64_t start = g_get_monotonic_time(), limit = (int64_t)(seconds * G_USEC_PER_SEC);
    struct progress progress = progress_start("Recording", (uint64_t)limit);
    enum ending ending = GOES_ON;
    int64_t elapsed = 0, next_look = 0;
    while (ending == GOES_ON && !interruption() && (seconds == 0 || elapsed < limit)) {
        if (elapsed >= next_look) {
            ending = look(watch, elapsed, &progress);
            next_look = elapsed + (watch->was_seen ? LOOK_EVERY_US : LOOK_EVERY_US / 10);
        }
        progress_update(&progress, (uint64_t)elapsed);
        g_usleep(TICK_US);
        elapsed = g_get_monotonic_time() - start;
    }
    progress_clear(&progress);
    return ending == GOES_ON ? BY_US : ending;
}

/* A process that was killed or frozen earlier never answers, and its stream is incomplete. */
static void finish_streams(const struct watch *watch, const char *run)
{
    bool recording = adb_do(watch->app->adb, "end the recording",
                            shell_format("setprop " STOP_PROPERTY " %s", run));
    for (int looks = 0; recording && looks < FINISH_LOOKS; looks++) {
        if (looks > 0)
            g_usleep(FINISH_PAUSE_US);
        g_autofree char *files = list_files(watch);
        recording = any_stream_is(files, CAP_STATE_RECORDING);
    }
}

bool recording_follow(const struct app *app, const struct cap_settings *settings, double seconds)
{
    struct watch watch = {.app = app,
                          .folder = pull_folder(settings->run),
                          .has_range = settings->last_frame != UINT64_MAX};
    enum ending ending = wait_for_end(&watch, seconds);
    if (ending == BY_US)
        finish_streams(&watch, settings->run);
    else if (ending == BY_ITSELF)
        complain("%s has ended; if it crashed, 'adb logcat -d -b crash' shows where", app->package);
    g_free(watch.folder);
    g_free(watch.files);
    return ending != DISCONNECTED;
}
