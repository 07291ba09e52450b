#include "tools/trial/try.h"

#include "tools/cli.h"
#include "tools/compare/diff.h"
#include "tools/report/json.h"
#include "tools/trial/inherit.h"
#include "tools/trial/outcome.h"
#include "tools/trial/verify.h"

#include <signal.h>

GOptionEntry *trial_option_entries(struct trial_options *options)
{
    const GOptionEntry entries[] = {
        {"only", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &options->only,
         "apply only this rule's or this pass's findings; may be repeated", "RULE|ID"},
        {"poison", 0, 0, G_OPTION_ARG_NONE, &options->poison,
         "fill what is dropped with a loud pattern, so that a wrong finding shows", NULL},
        {"verify", 0, 0, G_OPTION_ARG_NONE, &options->verify,
         "also run the app with and without the poisoned fixes, and compare every frame", NULL},
        {"json", 0, 0, G_OPTION_ARG_NONE, &options->json, "print JSON, in bytes and nanoseconds",
         NULL},
        {"capture-run", 0, 0, G_OPTION_ARG_FILENAME, &options->capture_run,
         "take this run from CAPTURE (default: the newest)", "ID"},
        {0},
    };
    GArray *copy = g_array_new(FALSE, FALSE, sizeof(GOptionEntry));
    return (void *)g_array_free(g_array_append_vals(copy, entries, G_N_ELEMENTS(entries)), FALSE);
}

void trial_options_finish(struct trial_options *options)
{
    g_free(options->capture_run);
    g_strfreev(options->only);
}

void trial_adapt_settings(GOptionEntry *entries)
{
    for (GOptionEntry *entry = entries; entry->long_name; entry++) {
        if (g_str_equal(entry->long_name, "output"))
            entry->description = "where to write the trial's capture";
        /* It is still read, so that its refusal can say why. */
        if (g_str_equal(entry->long_name, "trial"))
            entry->flags |= G_OPTION_FLAG_HIDDEN;
    }
}

struct capture *trial_run(const struct trial_launcher *launcher, const struct trial_plan *plan,
                          struct cap_trial_mode mode, const char *directory)
{
    g_autofree char *text = trial_plan_text(plan, mode);
    g_autofree char *run = launcher->run(launcher->context, text, directory);
    struct capture *capture =
        run ? capture_load_timelines(directory, run, CAP_UNKNOWN, LOADING_FRAMES) : NULL;
    for (guint i = 0; capture && i < capture->streams->len; i++) {
        const struct stream *stream = capture->streams->pdata[i];
        if (!stream->trial) {
            complain("%s ran without the trial: it could not read the plan", stream->process.name);
            g_clear_pointer(&capture, capture_free);
        }
    }
    return capture;
}

static void print_json(const struct trial_plan *plan, const struct diff *diff,
                       const struct verification *verification)
{
    json_t *document = diff_json_document(diff);
    json_object_set_new(document, "valid", json_boolean(!trial_is_invalid(diff->after)));
    json_object_set_new(document, "fixes", trial_outcome_json(plan, diff->after));
    json_object_set_new(document, "verification", verification_json(verification));
    json_print(document);
}

static void print_tables(const struct trial_plan *plan, const struct diff *diff,
                         const struct verification *verification)
{
    putchar('\n');
    trial_outcome_print(plan, diff->after, stdout);
    putchar('\n');
    diff_table(diff, false, stdout);
    if (trial_is_invalid(diff->after))
        puts("\nThe trial is INVALID: the app needed something that a fix dropped, so it may have "
             "rendered wrongly.\nCapture it again while it does what it did this time.");
    if (trial_matched_nothing(plan, diff->after))
        puts("\nNOTHING WAS TRIED: no fix met its pass, so no change above comes from one.");
    if (verification) {
        putchar('\n');
        verification_print(verification, stdout);
    }
}

/* Other signals, and any exit status, can be how the app is always stopped. */
static bool has_crashed(const struct launch_result *ending)
{
    int signal = ending ? ending->signal : 0;
    return signal == SIGSEGV || signal == SIGBUS || signal == SIGABRT || signal == SIGILL ||
           signal == SIGFPE || signal == SIGTRAP;
}

static int try_plan(const struct capture *before, const struct trial_plan *plan,
                    const char *directory, const struct trial_options *options,
                    const struct trial_launcher *launcher)
{
    struct capture *after =
        trial_run(launcher, plan, (struct cap_trial_mode){.poison = options->poison}, directory);
    bool crashed = has_crashed(launcher->ending);
    if (!after)
        return crashed ? EXIT_CHECK_FAILED : EXIT_BAD_INPUT;
    /* --run names the trial, and each run that verifies it needs a name of its own. */
    if (launcher->request)
        capture_request_set(launcher->request, "run", NULL);
    struct verification *verification = options->verify ? verify_plan(launcher, plan, after) : NULL;
    struct diff *diff = diff_new(before, after);
    (options->json ? print_json : print_tables)(plan, diff, verification);
    bool failed = crashed || trial_is_invalid(after) || trial_matched_nothing(plan, after) ||
                  (verification && !verification_passes(verification));
    int status = options->verify && !verification ? EXIT_BAD_INPUT : failed ? EXIT_CHECK_FAILED : 0;
    verification_free(verification);
    diff_free(diff);
    capture_free(after);
    return status;
}

int trial_command(const char *before, const char *directory, const struct trial_options *options,
                  const struct trial_launcher *launcher)
{
    struct capture *capture =
        capture_load_timelines(before, options->capture_run, CAP_UNKNOWN, LOADING_FRAMES);
    if (!capture)
        return EXIT_BAD_INPUT;
    const struct stream *first = capture->streams->pdata[0];
    if (first->trial)
        complain("run %s in %s is itself a trial; name a plain one with --capture-run",
                 capture->run, before);
    struct trial_plan *plan = first->trial ? NULL : trial_plan_new(capture, options->only);
    int status = EXIT_BAD_INPUT;
    if (plan) {
        if (launcher->request)
            inherit_settings(launcher->request, first);
        status = try_plan(capture, plan, directory, options, launcher);
        trial_plan_free(plan);
    }
    capture_free(capture);
    return status;
}
