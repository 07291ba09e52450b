#include "capture/platform.h"
#include "capture/settings.h"
#include "tools/manual/manual.h"

#include <stdio.h>
#include <string.h>

static void print_escaped(const char *text)
{
    for (const char *c = text; *c; c++) {
        if (*c == '.' && (c == text || c[-1] == '\n'))
            fputs("\\&", stdout);
        const char *escape = *c == '-'    ? "\\-"
                             : *c == '\\' ? "\\e"
                             : *c == '\'' ? "\\(aq"
                             : *c == '`'  ? "\\(ga"
                                          : NULL;
        if (escape)
            fputs(escape, stdout);
        else if (*c != '\n' || (c[1] && c[1] != '\n'))
            putchar(*c);
    }
}

static void print_between(const char *before, const char *text, const char *after)
{
    fputs(before, stdout);
    print_escaped(text);
    fputs(after, stdout);
}

static void print_synopsis(const struct manual_command *command)
{
    print_between("\\fB", command->path, "\\fR [\\fIOPTION\\fR...]");
    if (*command->operands)
        print_between(" \\fI", command->operands, "\\fR");
    putchar('\n');
}

static void print_details(const struct manual_command *command)
{
    print_between("", command->summary, "\n");
    for (const struct manual_option *option = command->options; option->name; option++) {
        if (command->parent && strcmp(option->name, "help") == 0)
            continue;
        puts(".TP");
        if (option->letter)
            printf("\\fB\\-%c\\fR, ", option->letter);
        print_between("\\fB\\-\\-", option->name, "\\fR");
        if (option->value_name)
            print_between(" \\fI", option->value_name, "\\fR");
        print_between("\n", option->help, "\n");
    }
    print_between(".PP\n.EX\n", command->examples, "\n.EE\n");
}

static void print_environment(void)
{
    puts(".SH ENVIRONMENT\n"
         ".TP\n.B TILEMETER\nIf 1, the installed Vulkan layer records any app, without\n"
         ".BR \"tilemeter run\" .\n"
         ".TP\n.B TILEMETER_DISABLE\nIf set, overrides\n.BR TILEMETER .");
    for (size_t i = 0; i < cap_settings_count; i++) {
        char variable[64];
        cap_setting_variable(cap_settings_table[i].name, variable, sizeof(variable));
        printf(".TP\n.B %s\n", variable);
        print_between("", cap_settings_table[i].help, "\n");
    }
}

void manual_print_man(const struct manual_command *all)
{
    puts(".TH TILEMETER 1 \"\" \"tilemeter " TILEMETER_VERSION "\" \"User Commands\"\n"
         ".SH NAME\ntilemeter \\- find the render passes and shaders that cost memory traffic\n"
         ".SH SYNOPSIS\n.nf");
    for (const struct manual_command *command = all; command->path; command++)
        if (!command->has_commands)
            print_synopsis(command);
    puts(".fi\n.SH DESCRIPTION");
    print_details(all);
    puts(".SH COMMANDS");
    for (const struct manual_command *command = all; command->path; command++) {
        if (!command->parent)
            continue;
        print_between(".SS \"", command->path, "\"\n");
        print_synopsis(command);
        puts(".PP");
        print_details(command);
    }
    print_environment();
    puts(".SH EXIT STATUS\n0 on success, 1 if a check fails, 2 on bad usage or input.\n"
         ".B tilemeter run\nexits with the status of the app.\n"
         ".SH SEE ALSO\nThe full manual is installed beside this page, in\n"
         ".IR share/doc/tilemeter .");
}
