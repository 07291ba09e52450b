/* Brings captures from an app's data directory to this machine. */
#pragma once
#include "tools/android/app.h"

/* Where the libraries are told to write a run, from the app's data directory. For g_free(). */
char *pull_folder(const char *run);

/* Moves a run's folder into `directory`. For a NULL `run` it moves every such folder, and copies
 * what else the libraries have written to their default output. Nothing is removed from the device
 * unless all has arrived. Counts the files. False after a complaint, as at an interruption. */
bool pull_captures(const struct app *app, const char *run, const char *directory, size_t *files);
