/* What all commands share: their entry points, options and messages. */
#pragma once
#include <glib.h>
#include <stdbool.h>

enum { EXIT_CHECK_FAILED = 1, EXIT_BAD_INPUT = 2 };

/* Each gets the arguments from its own name on, and returns the exit status. */
int command_run(int argc, char **argv);
int command_report(int argc, char **argv);
int command_diff(int argc, char **argv);
int command_try(int argc, char **argv);
int command_check(int argc, char **argv);
int command_counters(int argc, char **argv);
int command_export(int argc, char **argv);
int command_shaders(int argc, char **argv);
int command_android(int argc, char **argv);
int command_doctor(int argc, char **argv);

struct command {
    const char *name, *summary;
    int (*run)(int argc, char **argv);
};

struct command_set {
    const char *name, *summary, *examples;
    const struct command *commands;
    size_t count;
};

/* Runs the command that `argv[1]` names, or answers --help. Returns the exit status. */
int dispatch_command(const struct command_set *set, int argc, char **argv);

struct usage {
    const char *command, *operands, *summary, *examples;
    const GOptionEntry *options;
    bool stop_at_operand; /* what follows the first operand is another program's */
};

/* Removes the options from the arguments. Answers --help and exits. False after a complaint. */
bool parse_options(const struct usage *usage, int *argc, char ***argv);

/* Takes what follows "--" out of the arguments, where options may stand on either side of the
 * operands. NULL if nothing does. */
char **split_off_arguments(int *argc, char **argv);

/* While set, dispatch_command() and parse_options() hand their tables to it, and then fail in
 * silence. So a command must call one of them before it does anything else. */
extern struct table_reader {
    void (*commands)(const struct command_set *set);
    void (*options)(const struct usage *usage);
} cli_table_reader;

/* The one operand, a capture directory, that is left after the options; NULL after a complaint. */
const char *directory_operand(const struct usage *usage, int argc, char **argv);

/* One line on standard error, made safe for a terminal. Returns EXIT_BAD_INPUT. */
G_GNUC_PRINTF(1, 2) int complain(const char *format, ...);
