#include "tools/doctor/checkup.h"

#include "tools/cli.h"
#include "tools/doctor/probe.h"
#include "tools/report/json.h"
#include "tools/report/text.h"

void checkup_section(struct checkup *checkup, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *title = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    json_array_append_new(checkup->sections,
                          json_pack("{so s[]}", "title", json_text(title), "checks"));
    if (!checkup->quiet) {
        putchar('\n');
        text_print_line(stdout, "%s", title);
        fflush(stdout);
    }
}

void checkup_add(struct checkup *checkup, const char *name, enum health health, const char *fix,
                 const char *format, ...)
{
    static const char *const states[] = {"ok", "missing", "broken"};
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *detail = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    checkup->broken += health == HEALTH_BROKEN;
    json_t *section = json_array_get(checkup->sections, json_array_size(checkup->sections) - 1);
    json_array_append_new(json_object_get(section, "checks"),
                          json_pack("{so ss so so}", "name", json_text(name), "state",
                                    states[health], "detail", json_text(detail), "fix",
                                    json_text(fix)));
    if (checkup->quiet)
        return;
    text_print_line(stdout, "  %-8s %-15s %s", states[health], name, detail);
    if (fix)
        text_print_line(stdout, "%27sFix: %s", "", fix);
    fflush(stdout);
}

static int examine(bool json, unsigned seconds)
{
    struct checkup checkup = {.quiet = json, .seconds = seconds, .sections = json_array()};
    if (!json)
        puts("tilemeter " TILEMETER_VERSION);
    check_vulkan(&checkup);
    check_gles(&checkup);
    check_tools(&checkup);

    bool healthy = checkup.can_capture && !checkup.broken;
    if (json)
        json_print(json_pack("{si sb sO}", "version", 1, "healthy", healthy, "sections",
                             checkup.sections));
    else
        puts(healthy               ? "\nReady to capture."
             : checkup.can_capture ? "\nCapturing works only in part: see what is broken above."
                                   : "\nNo app on this machine can be captured: see the fixes "
                                     "above.");
    json_decref(checkup.sections);
    return healthy ? 0 : EXIT_CHECK_FAILED;
}

int command_doctor(int argc, char **argv)
{
    gboolean json = FALSE;
    int seconds = PROBE_DEFAULT_SECONDS;
    g_autofree char *probe = NULL;
    const GOptionEntry entries[] = {
        {"json", 0, 0, G_OPTION_ARG_NONE, &json, "print JSON", NULL},
        {"timeout", 0, 0, G_OPTION_ARG_INT, &seconds,
         "give up on a driver after this long (default: 30)", "SECONDS"},
        {"probe", 0, G_OPTION_FLAG_HIDDEN, G_OPTION_ARG_FILENAME, &probe, NULL, NULL},
        {0},
    };
    const struct usage usage = {
        .command = "doctor",
        .operands = "",
        .summary =
            "Captures a tiny pass on each driver, looks for optional tools, and says how to\n"
            "fix what is missing. Exits with 1 if something is broken or nothing can be "
            "captured.",
        .examples = "  tilemeter doctor\n",
        .options = entries,
    };
    if (!parse_options(&usage, &argc, &argv))
        return EXIT_BAD_INPUT;
    if (argc > 1)
        return complain("doctor takes no operand; see 'tilemeter doctor --help'");
    if (seconds < 1)
        return complain("--timeout must be at least 1");
    return probe ? probe_serve(probe) : examine(json, (unsigned)seconds);
}
