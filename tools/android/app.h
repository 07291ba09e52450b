/* A debuggable app on a device. Whatever fails here does so after a complaint. */
#pragma once
#include "tools/android/adb.h"
#include "tools/progress.h"

/* Starts as all zeros. */
struct app {
    const struct adb *adb;
    const char *package;
    char *user; /* the number of Android's user in the foreground */
};

bool app_name_is_valid(const char *package);

/* Checks that the package is installed and debuggable. Keeps both arguments. Close it in any case.
 */
bool app_open(struct app *app, const struct adb *adb, const char *package);
void app_close(struct app *app);

/* A command that runs `script` as the app, in its data directory. Takes `script`. For g_free(). */
char *app_command(const struct app *app, char *script);

/* The ABI that its process will have, and the component that a launcher starts. For g_free(). */
char *app_abi(const struct app *app);
char *app_launcher(const struct app *app);

/* `extras` are more arguments for `am start`, and may be NULL. */
bool app_start(const struct app *app, const char *component, char *const *extras);

/* Clears the bar before a complaint. */
bool app_is_running(const struct app *app, struct progress *progress, bool *running);
