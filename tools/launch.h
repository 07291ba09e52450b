/* Starts an app with our interposers in it. */
#pragma once
#include <stdbool.h>

/* A file of our installation, by its path from this program's folder. For g_free(). */
char *launch_installed_path(const char *relative);

/* Adds the interposers, from beside this program, to `*environment` (as from g_get_environ()).
 * False after a complaint. */
bool launch_enable_interposers(char ***environment);

struct launch_result {
    bool started;
    int status; /* as a shell gives it */
    int signal; /* that killed the app, or 0 */
};

/* Runs the app to its end, and passes on the signals that are sent to us meanwhile. */
struct launch_result launch_and_wait(char *const argv[], char *const environment[]);
