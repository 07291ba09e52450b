#include "tools/cli.h"
#include "tools/compare/check.h"

/* The options as typed; NULL where one is not given. */
struct request {
    char *frame_mb, *peak_mb, *growth_mb, *growth_percent, *loading_frames;
    char *run, *baseline, *baseline_run;
    char **forbidden;
    gboolean allow_incomplete, allow_trial, json;
};

static void clear_request(struct request *request)
{
    char *texts[] = {request->frame_mb,       request->peak_mb,        request->growth_mb,
                     request->growth_percent, request->loading_frames, request->run,
                     request->baseline,       request->baseline_run};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        g_free(texts[i]);
    g_strfreev(request->forbidden);
}

/* Each of these is false after a complaint. */

static bool parse_number(const char *option, const char *text, double *number)
{
    *number = -1;
    if (!text)
        return true;
    char *end;
    *number = g_ascii_strtod(text, &end);
    if (end != text && !*end && *number >= 0 && *number <= 1e12)
        return true;
    complain("%s must be a number from 0 to 1e12, not '%s'", option, text);
    return false;
}

static bool parse_megabytes(const char *option, const char *text, uint64_t *bytes)
{
    double megabytes;
    if (!parse_number(option, text, &megabytes))
        return false;
    *bytes = text ? (uint64_t)(megabytes * 1e6 + 0.5) : CAP_UNKNOWN;
    return true;
}

static bool forbid(GPtrArray *rules, const char *name)
{
    for (const char *const *rule = rule_names(); *rule; rule++)
        if (g_str_equal(*rule, name)) {
            if (!g_ptr_array_find(rules, *rule, NULL))
                g_ptr_array_add(rules, (void *)*rule);
            return true;
        }
    g_autofree char *known = g_strjoinv(", ", (char **)rule_names());
    complain("there is no rule '%s'; the rules are %s", name, known);
    return false;
}

static bool parse_rules(char **lists, GPtrArray *rules)
{
    for (; lists && *lists; lists++) {
        g_auto(GStrv) names = g_strsplit(*lists, ",", -1);
        /* An unset variable in a CI script must not switch the check off. */
        if (!*names)
            return forbid(rules, "");
        for (char **name = names; *name; name++)
            if (!forbid(rules, g_strstrip(*name)))
                return false;
    }
    return true;
}

static bool parse_limits(const struct request *request, struct limits *limits)
{
    bool on_growth = request->growth_mb || request->growth_percent;
    const char *problem = NULL;
    if (request->baseline && !on_growth)
        problem = "--baseline needs --max-growth-percent or --max-growth-mb";
    else if (!request->baseline && (on_growth || request->baseline_run))
        problem = "a limit on growth, and --baseline-run, need --baseline";
    else if (request->loading_frames && !request->peak_mb)
        problem = "--loading-frames applies only to --max-peak-mb";
    else if (!request->frame_mb && !request->peak_mb && !on_growth && !request->forbidden)
        problem = "give at least one limit, such as --max-mb-per-frame";
    if (problem) {
        complain("%s; see 'tilemeter check --help'", problem);
        return false;
    }
    limits->allow_incomplete = request->allow_incomplete;
    limits->allow_trial = request->allow_trial;
    return parse_megabytes("--max-mb-per-frame", request->frame_mb, &limits->frame_bytes) &&
           parse_megabytes("--max-peak-mb", request->peak_mb, &limits->peak_bytes) &&
           parse_megabytes("--max-growth-mb", request->growth_mb, &limits->growth_bytes) &&
           parse_number("--max-growth-percent", request->growth_percent, &limits->growth_percent) &&
           parse_rules(request->forbidden, limits->forbidden_rules);
}

static int judge(const struct capture *capture, const struct limits *limits, bool json)
{
    if (limits->baseline && capture_is_same_run(capture, limits->baseline))
        return complain("the baseline is the run under test; choose another with --baseline-run");
    struct verdict *verdict = check_capture(capture, limits);
    if (json)
        verdict_json(verdict);
    else
        verdict_print(verdict, stdout);
    int status = verdict->failures ? EXIT_CHECK_FAILED : 0;
    verdict_free(verdict);
    return status;
}

static int run_request(const char *directory, const struct request *request)
{
    g_autoptr(GPtrArray) rules = g_ptr_array_new();
    struct limits limits = {.forbidden_rules = rules};
    if (!parse_limits(request, &limits))
        return EXIT_BAD_INPUT;
    guint64 loading = LOADING_FRAMES;
    if (request->loading_frames &&
        !g_ascii_string_to_unsigned(request->loading_frames, 10, 0, G_MAXUINT64, &loading, NULL))
        return complain("--loading-frames must be a number of frames");

    struct capture *capture = capture_load_timelines(directory, request->run, CAP_UNKNOWN, loading);
    if (!capture)
        return EXIT_BAD_INPUT;
    struct capture *baseline =
        request->baseline
            ? capture_load_timelines(request->baseline, request->baseline_run, CAP_UNKNOWN, loading)
            : NULL;
    limits.baseline = baseline;
    int status =
        request->baseline && !baseline ? EXIT_BAD_INPUT : judge(capture, &limits, request->json);
    g_clear_pointer(&baseline, capture_free);
    capture_free(capture);
    return status;
}

int command_check(int argc, char **argv)
{
    struct request request = {0};
    const GOptionEntry entries[] = {
        {"max-mb-per-frame", 0, 0, G_OPTION_ARG_FILENAME, &request.frame_mb,
         "limit the typical (median) frame", "N"},
        {"max-peak-mb", 0, 0, G_OPTION_ARG_FILENAME, &request.peak_mb,
         "limit the heaviest frame after loading", "N"},
        {"loading-frames", 0, 0, G_OPTION_ARG_FILENAME, &request.loading_frames,
         "how many frames loading takes (default: 1)", "N"},
        {"baseline", 0, 0, G_OPTION_ARG_FILENAME, &request.baseline,
         "the capture that growth is measured from", "DIR"},
        {"max-growth-percent", 0, 0, G_OPTION_ARG_FILENAME, &request.growth_percent,
         "limit the typical frame's growth, in percent", "N"},
        {"max-growth-mb", 0, 0, G_OPTION_ARG_FILENAME, &request.growth_mb,
         "limit the typical frame's growth, in MB", "N"},
        {"forbid", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &request.forbidden,
         "fail on any finding of these rules", "RULE,..."},
        {"allow-incomplete", 0, 0, G_OPTION_ARG_NONE, &request.allow_incomplete,
         "judge what was captured, even if some is missing", NULL},
        {"allow-trial", 0, 0, G_OPTION_ARG_NONE, &request.allow_trial,
         "judge a capture that 'try' made, with fixes that the app lacks", NULL},
        {"run", 0, 0, G_OPTION_ARG_FILENAME, &request.run, "check this run, not the newest", "ID"},
        {"baseline-run", 0, 0, G_OPTION_ARG_FILENAME, &request.baseline_run,
         "take this run from the baseline, not the newest", "ID"},
        {"json", 0, 0, G_OPTION_ARG_NONE, &request.json, "print JSON, in bytes", NULL},
        {0},
    };
    const struct usage usage = {
        .command = "check",
        .operands = "DIR",
        .summary = "Holds each stream's attachment and transfer bytes to limits, for CI.\n"
                   "Exits with 0 if all checks pass, 1 if one fails, and 2 on bad usage or input.",
        .examples = "  tilemeter check tilemeter-capture --max-mb-per-frame 80 --max-peak-mb 120\n"
                    "  tilemeter check tilemeter-capture --baseline main --max-growth-percent 2\n"
                    "  tilemeter check tilemeter-capture --forbid dead-store,separate-resolve\n",
        .options = entries,
    };
    const char *directory =
        parse_options(&usage, &argc, &argv) ? directory_operand(&usage, argc, argv) : NULL;
    int status = directory ? run_request(directory, &request) : EXIT_BAD_INPUT;
    clear_request(&request);
    return status;
}
