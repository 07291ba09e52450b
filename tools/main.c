#include "tools/cli.h"
#include "tools/manual/manual.h"

#include <errno.h>
#include <locale.h>
#include <stdio.h>
#include <string.h>

static const struct command commands[] = {
    {"run", "capture an app, then print its report", command_run},
    {"report", "show a capture's passes as a table, JSON, CSV or an HTML page", command_report},
    {"diff", "show the passes that grew, shrank, came and went between two captures", command_diff},
    {"try", "run an app with a capture's fixes applied, and show what they save", command_try},
    {"check", "fail if a capture is over a limit, for CI", command_check},
    {"counters", "rank passes by their counters, or import another tool's", command_counters},
    {"export", "write every execution as a Perfetto trace or CSV", command_export},
    {"shaders", "rank, show, export, compile, compare and time a capture's shaders",
     command_shaders},
    {"android", "capture an app on an Android device", command_android},
    {"doctor", "check drivers, layers and tools, and say how to fix them", command_doctor},
};

static int run_command(int argc, char **argv)
{
    if (argc >= 2 && strcmp(argv[1], "--version") == 0) {
        puts("tilemeter " TILEMETER_VERSION);
        return 0;
    }
    const struct command_set set = {
        .name = "tilemeter",
        .summary = "Shows which passes and shaders of an unmodified app cost memory traffic.",
        .examples = "  tilemeter run -- vkcube --c 100\n"
                    "  tilemeter report tilemeter-capture --attachments\n"
                    "  tilemeter report tilemeter-capture --html report.html\n"
                    "  tilemeter diff before after\n"
                    "  tilemeter check tilemeter-capture --max-mb-per-frame 80\n"
                    "  tilemeter run --help\n"
                    "  tilemeter --version\n",
        .commands = commands,
        .count = G_N_ELEMENTS(commands),
    };
    if (argc >= 2 && strcmp(argv[1], "--generate") == 0)
        return manual_generate(&set, argc - 1, argv + 1);
    return dispatch_command(&set, argc, argv);
}

int main(int argc, char **argv)
{
    /* For GLib's help text only: numbers keep their decimal point. */
    setlocale(LC_CTYPE, "");
    int status = run_command(argc, argv);
    if (fflush(stdout) != 0 || ferror(stdout))
        return complain("cannot write the output: %s", strerror(errno));
    return status;
}
