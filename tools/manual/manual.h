/* The manual page and the shells' completion scripts, made from the commands' own tables. */
#pragma once
#include "tools/cli.h"

/* Prints what `argv[1]` names: man, bash, zsh or fish. Returns the exit status. */
int manual_generate(const struct command_set *root, int argc, char **argv);

enum manual_value { VALUE_NONE, VALUE_FILE, VALUE_DIRECTORY, VALUE_CHOICE, VALUE_OTHER };

struct manual_option {
    const char *name, *help;
    char letter; /* or 0 */
    enum manual_value value;
    const char *value_name;
    const char *choices; /* with spaces between them */
};

struct manual_command {
    const char *path;          /* "tilemeter shaders list"; equal paths are the same pointer */
    const char *parent, *name; /* its two parts; NULL for the root */
    const char *brief, *summary, *operands, *examples;
    bool has_commands, runs_app;
    struct manual_option *options; /* ends with a zeroed one */
};

/* `all` starts with the root, has each parent before its commands, and ends with a zeroed one. */
void manual_print_man(const struct manual_command *all);
void manual_print_bash(const struct manual_command *all);
void manual_print_zsh(const struct manual_command *all);
void manual_print_fish(const struct manual_command *all);
