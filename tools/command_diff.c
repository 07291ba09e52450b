#include "tools/cli.h"
#include "tools/compare/diff.h"

/* The run before `after` in its directory; NULL after a complaint. */
static struct capture *load_previous_run(const struct capture *after)
{
    if (after->other_runs->len == 0) {
        complain("%s holds only one run; give two directories", after->directory);
        return NULL;
    }
    return capture_load_timelines(after->directory, after->other_runs->pdata[0], CAP_UNKNOWN,
                                  LOADING_FRAMES);
}

static void print_diff(const struct capture *before, const struct capture *after, bool json,
                       bool all)
{
    struct diff *diff = diff_new(before, after);
    if (capture_is_same_run(before, after))
        g_ptr_array_add(diff->notes, g_strdup("this compares a run with itself"));
    for (guint i = 0; json && i < diff->notes->len; i++)
        complain("%s", (char *)diff->notes->pdata[i]);
    if (json)
        diff_json(diff);
    else
        diff_table(diff, all, stdout);
    diff_free(diff);
}

int command_diff(int argc, char **argv)
{
    gboolean json = FALSE, all = FALSE;
    g_autofree char *before_run = NULL, *after_run = NULL;
    const GOptionEntry entries[] = {
        {"all", 0, 0, G_OPTION_ARG_NONE, &all, "show every pass, not just the largest changes",
         NULL},
        {"json", 0, 0, G_OPTION_ARG_NONE, &json, "print JSON, in bytes and nanoseconds", NULL},
        {"before-run", 0, 0, G_OPTION_ARG_FILENAME, &before_run, "take this run from BEFORE", "ID"},
        {"after-run", 0, 0, G_OPTION_ARG_FILENAME, &after_run, "take this run from AFTER", "ID"},
        {0},
    };
    const struct usage usage = {
        .command = "diff",
        .operands = "BEFORE [AFTER]",
        .summary = "Shows the passes that grew, shrank, came and went between two captures.\n"
                   "Given one directory, it compares the two newest runs there.",
        .examples = "  tilemeter diff with-ssao without-ssao\n"
                    "  tilemeter diff tilemeter-capture\n"
                    "  tilemeter diff before after --json | jq .delta.store_bytes\n",
        .options = entries,
    };
    if (!parse_options(&usage, &argc, &argv))
        return EXIT_BAD_INPUT;
    if (argc != 2 && argc != 3)
        return complain("give two capture directories, or one that holds two runs; see "
                        "'tilemeter diff --help'");
    if (argc == 2 && after_run && !before_run)
        return complain("in one directory, --after-run needs --before-run");

    struct capture *after =
        capture_load_timelines(argv[argc - 1], after_run, CAP_UNKNOWN, LOADING_FRAMES);
    if (!after)
        return EXIT_BAD_INPUT;
    struct capture *before =
        argc == 2 && !before_run
            ? load_previous_run(after)
            : capture_load_timelines(argv[1], before_run, CAP_UNKNOWN, LOADING_FRAMES);
    int status = before ? 0 : EXIT_BAD_INPUT;
    if (before) {
        print_diff(before, after, json, all);
        capture_free(before);
    }
    capture_free(after);
    return status;
}
