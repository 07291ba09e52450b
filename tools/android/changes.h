/* Changes to a device that can always be taken back. They are planned first. Then a script that
 * undoes them is stored on the device, and only then are they made. So whichever computer sees the
 * device next can restore it, however the tool ended. Whatever fails does so after a complaint. */
#pragma once
#include "tools/android/app.h"

struct changes;

struct changes *changes_new(const struct app *app);
void changes_free(struct changes *changes);

/* These read the present state, and plan. A property with the value "" is unset. */
bool changes_setting(struct changes *changes, const char *key, const char *value);
bool changes_property(struct changes *changes, const char *name, const char *value);
/* Copies a file of ours to the app's data directory. One of that name is set aside meanwhile. */
bool changes_file(struct changes *changes, const char *local, const char *name);

/* Takes both commands; either may be NULL. Undoing goes backwards. An `undo` must be harmless if
 * its step was never made or is already undone, and must fail only if it is worth another try. */
void changes_step(struct changes *changes, const char *doing, char *command, char *undo);

/* Stops early, without a complaint, at an interruption. Undo them whatever it returns. */
bool changes_make(const struct changes *changes);

/* Undoes whatever changes the device has stored, if any. `*package` is then the app that they were
 * for, for g_free(), or NULL. */
bool changes_undo(const struct adb *adb, char **package);
