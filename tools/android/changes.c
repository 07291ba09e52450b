#include "tools/android/changes.h"

#include "tools/android/interruption.h"
#include "tools/cli.h"

#include <string.h>

/* Only the shell can write to this folder. Like the settings, its files outlast a restart. */
#define UNDO_SCRIPT "/data/local/tmp/tilemeter-undo.sh"
#define STAGED_FILE "/data/local/tmp/tilemeter-staged"

enum { SECONDS_TO_UNDO = 120 }; /* it can include the copying of a trace */

struct step {
    char *doing, *command;
    char *staged; /* a file of ours that the command finds at STAGED_FILE; or NULL */
};

struct changes {
    const struct app *app;
    GArray *steps;
    GString *undo;
};

static void clear_step(void *data)
{
    struct step *step = data;
    g_free(step->doing);
    g_free(step->command);
    g_free(step->staged);
}

struct changes *changes_new(const struct app *app)
{
    struct changes *changes = g_new(struct changes, 1);
    *changes =
        (struct changes){app, g_array_new(FALSE, FALSE, sizeof(struct step)), g_string_new(NULL)};
    g_array_set_clear_func(changes->steps, clear_step);
    return changes;
}

void changes_free(struct changes *changes)
{
    g_array_unref(changes->steps);
    g_string_free(changes->undo, TRUE);
    g_free(changes);
}

void changes_step(struct changes *changes, const char *doing, char *command, char *undo)
{
    if (command) {
        const struct step step = {.doing = g_strdup(doing), .command = g_steal_pointer(&command)};
        g_array_append_val(changes->steps, step);
    }
    if (undo) {
        g_autofree char *line = g_strdup_printf("{ %s; } >/dev/null || failed=1\n", undo);
        g_string_prepend(changes->undo, line);
        g_free(undo);
    }
}

/* `settings get` prints "null" for a missing key and for a key without a value; only the list tells
 * them apart. Undoing writes only if it must, so it also works where writing was refused. */
bool changes_setting(struct changes *changes, const char *key, const char *value)
{
    const struct adb *adb = changes->app->adb;
    g_autofree char *old =
        adb_ask(adb, "read the device's settings", shell_format("settings get global %s", key));
    if (!old)
        return false;
    if (g_str_equal(old, value))
        return true;
    bool missing = g_str_equal(old, "null");
    if (missing) {
        g_autofree char *list =
            adb_ask(adb, "read the device's settings", g_strdup("echo; settings list global"));
        if (!list)
            return false;
        g_autofree char *row = g_strconcat("\n", key, "=null", NULL);
        missing = !strstr(list, row);
    }
    g_autofree char *restore = missing ? shell_format("settings delete global %s", key)
                                       : shell_format("settings put global %s %s", key, old);
    g_autofree char *is_old =
        shell_format("now=$(settings get global %s) && [ \"$now\" = %s ]", key, old);
    changes_step(changes,
                 "change the device's settings (some makes need 'USB debugging (Security "
                 "settings)' or 'Disable permission monitoring' in the developer options)",
                 shell_format("settings put global %s %s", key, value),
                 g_strconcat(is_old, " || ", restore, NULL));
    return true;
}

/* A restart clears debug properties, and what it has cleared should not come back. */
bool changes_property(struct changes *changes, const char *name, const char *value)
{
    g_autofree char *old = adb_ask(changes->app->adb, "read the device's properties",
                                   shell_format("getprop %s", name));
    if (old && !g_str_equal(old, value))
        changes_step(
            changes, "set the device's properties", shell_format("setprop %s %s", name, value),
            shell_format("[ \"$(getprop %s)\" != %s ] || setprop %s %s", name, value, name, old));
    return old != NULL;
}

bool changes_file(struct changes *changes, const char *local, const char *name)
{
    const struct app *app = changes->app;
    g_autofree char *existing =
        adb_ask(app->adb, "look at the app's files",
                app_command(app, shell_format("[ ! -e %s ] || echo yes", name)));
    if (!existing)
        return false;
    g_autofree char *aside = g_strconcat(name, ".set-aside", NULL);
    char *install = *existing ? shell_format("mv %s %s && cp " STAGED_FILE " %s", name, aside, name)
                              : shell_format("cp " STAGED_FILE " %s", name);
    g_autofree char *remove =
        app_command(app, *existing ? shell_format("[ ! -e %s ] || mv -f %s %s", aside, aside, name)
                                   : shell_format("rm -f %s", name));
    /* The files are out of reach for a while if the device has restarted and is still locked, but
     * for good if the app was uninstalled or replaced with a release build. */
    g_autofree char *is_gone =
        shell_format("! pm path --user %s %s || run-as %s true 2>&1 | grep -q 'not debuggable'",
                     app->user, app->package, app->package);
    changes_step(changes, "copy a file into the app's directory", app_command(app, install),
                 g_strconcat(remove, " || ", is_gone, NULL));
    g_array_index(changes->steps, struct step, changes->steps->len - 1).staged = g_strdup(local);
    return true;
}

/* It ignores the hang-up that a pulled cable sends, and stays until all of it has worked. */
static bool store_undo_script(const struct changes *changes)
{
    g_autofree char *end =
        shell_format("[ -z \"$failed\" ] && rm -f " STAGED_FILE " " UNDO_SCRIPT " && echo %s",
                     changes->app->package);
    g_autofree char *script =
        g_strconcat("trap '' HUP PIPE\nfailed=\n", changes->undo->str, end, NULL);
    return adb_do(changes->app->adb, "write to /data/local/tmp on the device",
                  shell_format("printf %s %s >" STAGED_FILE " && mv " STAGED_FILE " " UNDO_SCRIPT,
                               "%s\\n", script));
}

bool changes_make(const struct changes *changes)
{
    const struct adb *adb = changes->app->adb;
    if (interruption() || !store_undo_script(changes))
        return false;
    for (guint i = 0; i < changes->steps->len; i++) {
        const struct step *step = &g_array_index(changes->steps, struct step, i);
        if (interruption() || (step->staged && !adb_push(adb, step->staged, STAGED_FILE)))
            return false;
        /* The copy has the mode of our file, and the app must be able to read it. */
        const char *share = step->staged ? "chmod 644 " STAGED_FILE " && " : "";
        if (!adb_do(adb, step->doing, g_strconcat(share, step->command, NULL)))
            return false;
    }
    return true;
}

bool changes_undo(const struct adb *adb, char **package)
{
    g_auto(ProgramResult) result =
        adb_run(adb, g_strdup("[ ! -e " UNDO_SCRIPT " ] || sh " UNDO_SCRIPT),
                (struct program){.seconds = SECONDS_TO_UNDO});
    g_strstrip(result.out);
    *package = result.status == 0 && *result.out ? g_strdup(result.out) : NULL;
    if (adb_check(&result, "put the device's settings back"))
        return true;
    complain("once %s is connected and unlocked, run 'tilemeter android clean'", adb->serial);
    return false;
}
