#include "tools/android/app.h"

#include "tools/cli.h"

#include <string.h>

bool app_name_is_valid(const char *package)
{
    if (g_regex_match_simple("^[A-Za-z]\\w*(\\.\\w+)*\\z", package, G_REGEX_RAW, 0) &&
        g_str_is_ascii(package))
        return true;
    complain("'%s' is not a package name, such as com.example.game; "
             "'adb shell pm list packages -3' lists them",
             package);
    return false;
}

char *app_command(const struct app *app, char *script)
{
    char *command = shell_format("run-as %s --user %s sh -c %s", app->package, app->user, script);
    g_free(script);
    return command;
}

bool app_open(struct app *app, const struct adb *adb, const char *package)
{
    *app = (struct app){.adb = adb, .package = package};
    app->user = adb_ask(adb, "find the device's user", g_strdup("am get-current-user"));
    if (!app->user)
        return false;
    g_auto(ProgramResult) entry =
        adb_run(adb, app_command(app, g_strdup("true")), (struct program){0});
    if (strstr(entry.err, "unknown package"))
        complain("%s is not installed on %s; 'adb shell pm list packages -3' lists what is",
                 package, adb->serial);
    else if (strstr(entry.err, "not debuggable"))
        complain("%s is not debuggable, so Android loads no layer into it: install a debug build, "
                 "or one with android:debuggable=\"true\" in its manifest",
                 package);
    else if (strstr(entry.err, "not an application"))
        complain("%s is part of the system, not an app; choose a debuggable app", package);
    else
        return adb_check(&entry, "reach the app's files with run-as");
    return false;
}

void app_close(struct app *app)
{
    g_clear_pointer(&app->user, g_free);
}

/* The first word of `text` that starts with `prefix`, or NULL. */
static char *word_with(const char *text, const char *prefix)
{
    g_auto(GStrv) words = g_strsplit_set(text, " \t\r\n", -1);
    for (char **word = words; *word; word++)
        if (g_str_has_prefix(*word, prefix))
            return g_strdup(*word);
    return NULL;
}

char *app_abi(const struct app *app)
{
    const char *doing = "find the app's ABI", *key = "primaryCpuAbi=";
    g_autofree char *dump =
        adb_ask(app->adb, doing, shell_format("dumpsys package %s", app->package));
    if (!dump)
        return NULL;
    g_autofree char *field = word_with(dump, key);
    const char *abi = field ? field + strlen(key) : "null";
    /* An app without native code gets the device's first ABI. */
    if (g_str_equal(abi, "null"))
        return adb_ask(app->adb, doing, g_strdup("getprop ro.product.cpu.abi"));
    return g_strdup(g_str_equal(abi, "armeabi") ? "armeabi-v7a" : abi);
}

/* Not `resolve-activity`, which names Android's chooser if there are two, as in many debug builds.
 */
char *app_launcher(const struct app *app)
{
    static const char *const categories[] = {"android.intent.category.LAUNCHER",
                                             "android.intent.category.LEANBACK_LAUNCHER"};
    g_autofree char *prefix = g_strconcat(app->package, "/", NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(categories); i++) {
        g_autofree char *found = adb_ask(
            app->adb, "find the app's activity",
            shell_format("cmd package query-activities --brief -a android.intent.action.MAIN "
                         "-c %s %s",
                         categories[i], app->package));
        char *component = found ? word_with(found, prefix) : NULL;
        if (component || !found)
            return component;
    }
    complain("%s has no activity for the launcher; name one with --activity", app->package);
    return NULL;
}

bool app_start(const struct app *app, const char *component, char *const *extras)
{
    g_autofree char *start = shell_format("am start -n %s", component);
    GString *command = g_string_new(start);
    for (; extras && *extras; extras++) {
        g_autofree char *word = shell_format(" %s", *extras);
        g_string_append(command, word);
    }
    g_auto(ProgramResult) result =
        adb_run(app->adb, g_string_free(command, FALSE), (struct program){0});
    /* Most versions of Android exit with 0 after these errors, and some print them as output. */
    g_autofree char *said = g_strconcat("\n", result.out, "\n", result.err, NULL);
    const char *error = strstr(said, "\nError: ");
    if (!error)
        return adb_check(&result, "start the app");
    error += strlen("\nError: ");
    complain("cannot start the app: %.*s", (int)strcspn(error, "\n"), error);
    return false;
}

/* Not `pidof`, as an activity can have a process of its own, named PACKAGE:SUFFIX. */
bool app_is_running(const struct app *app, struct progress *progress, bool *running)
{
    g_auto(ProgramResult) names =
        adb_run(app->adb, g_strdup("ps -A -w -o NAME"), (struct program){0});
    if (names.failure) {
        progress_clear(progress);
        return adb_check(&names, "watch the app");
    }
    g_auto(GStrv) words = g_strsplit_set(names.out, " :\r\n", -1);
    *running = g_strv_contains((const char *const *)words, app->package);
    return true;
}
