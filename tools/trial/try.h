/* `tilemeter try`, apart from how the app is started. */
#pragma once
#include "tools/capture_request.h"
#include "tools/launch.h"
#include "tools/trial/planner.h"

struct trial_launcher {
    /* Runs the app to its end, with the `trial` setting naming a file that holds `plan_text`, and
     * leaves a new run in `directory` on this machine. Returns the run's ID, for g_free(); or NULL
     * after a complaint. */
    char *(*run)(void *context, const char *plan_text, const char *directory);
    void *context;
    /* The settings that `run` will use; or NULL. Those without a text get the capture's own. */
    struct capture_request *request;
    /* Where `run` leaves how the app ended; NULL if it cannot know. */
    const struct launch_result *ending;
};

/* For a launcher's `run`: settles a zeroed `request` like `base`, and writes the plan's file that
 * its `trial` names. False after a complaint. */
bool trial_request(struct capture_request *request, const struct capture_request *base,
                   const char *plan_text, const char *directory);

struct trial_options {
    char *capture_run; /* NULL for the newest */
    char **only;
    gboolean poison, verify, json;
};

/* The flags that fill `options`, for a command's own list; they end with an empty row. For
 * g_free().
 */
GOptionEntry *trial_option_entries(struct trial_options *options);
void trial_options_finish(struct trial_options *options);

/* Fits the help of the flags from capture_request_options() to a trial. */
void trial_adapt_settings(GOptionEntry *entries);

/* One run of the app under `plan`, which may be NULL, loaded with its timelines. Each of its
 * streams has a `trial`. NULL after a complaint. Keeps `directory`. */
struct capture *trial_run(const struct trial_launcher *launcher, const struct trial_plan *plan,
                          struct cap_trial_mode mode, const char *directory);

/* The whole command: plans from the capture in `before`, runs the app into `directory`, and prints
 * what was applied and what changed. Returns the exit status. */
int trial_command(const char *before, const char *directory, const struct trial_options *options,
                  const struct trial_launcher *launcher);
