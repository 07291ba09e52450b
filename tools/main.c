#include "tools/cli.h"

#include <errno.h>
#include <locale.h>
#include <stdio.h>
#include <string.h>

static const struct command {
    const char *name, *summary;
    int (*run)(int argc, char **argv);
} commands[] = {
    {"run", "capture an app, then print its report", command_run},
    {"report", "show a capture's passes as a table, JSON, CSV or an HTML page", command_report},
    {"diff", "show the passes that grew, shrank, came and went between two captures", command_diff},
    {"check", "fail if a capture is over a limit, for CI", command_check},
    {"shaders", "list a capture's shaders", command_shaders},
};

static void print_help(FILE *out)
{
    fputs("Usage:\n  tilemeter COMMAND [OPTION...]\n\n"
          "Shows which passes and shaders of an unmodified app cost memory traffic.\n\nCommands:\n",
          out);
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++)
        fprintf(out, "  %-9s %s\n", commands[i].name, commands[i].summary);
    fputs("\nExamples:\n"
          "  tilemeter run -- vkcube --c 100\n"
          "  tilemeter report tilemeter-capture --attachments\n"
          "  tilemeter report tilemeter-capture --html report.html\n"
          "  tilemeter diff before after\n"
          "  tilemeter check tilemeter-capture --max-mb-per-frame 80\n"
          "  tilemeter run --help\n",
          out);
}

static int run_command(int argc, char **argv)
{
    if (argc < 2) {
        print_help(stderr);
        return EXIT_BAD_INPUT;
    }
    if (strcmp(argv[1], "--help") == 0 || strcmp(argv[1], "-h") == 0 ||
        strcmp(argv[1], "help") == 0) {
        print_help(stdout);
        return 0;
    }
    if (strcmp(argv[1], "--version") == 0) {
        puts("tilemeter " TILEMETER_VERSION);
        return 0;
    }
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++)
        if (strcmp(argv[1], commands[i].name) == 0)
            return commands[i].run(argc - 1, argv + 1);
    return complain("there is no command '%s'; see 'tilemeter --help'", argv[1]);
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
