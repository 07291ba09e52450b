#include "tools/manual/manual.h"

#include <stdio.h>
#include <string.h>

/* In single quotes, with a backslash before each of the `special` characters. */
static void print_quoted(const char *text, const char *special)
{
    g_autoptr(GString) escaped = g_string_new(NULL);
    for (const char *c = text; *c; c++)
        g_string_append_printf(escaped, "%s%c", strchr(special, *c) ? "\\" : "", *c);
    g_autofree char *quoted = g_shell_quote(escaped->str);
    fputs(quoted, stdout);
}

static void print_bash_values(const struct manual_command *command)
{
    for (const struct manual_option *option = command->options; option->name; option++) {
        if (option->value == VALUE_NONE)
            continue;
        printf("    '%s --%s'", command->path, option->name);
        if (option->letter)
            printf(" | '%s -%c'", command->path, option->letter);
        if (option->value == VALUE_CHOICE)
            printf(") choices='%s' ;;\n", option->choices);
        else
            printf(") %sreturn ;;\n", option->value == VALUE_FILE        ? "_filedir; "
                                      : option->value == VALUE_DIRECTORY ? "_filedir -d; "
                                                                         : "");
    }
}

void manual_print_bash(const struct manual_command *all)
{
    puts("# shellcheck shell=bash\n"
         "_tilemeter() {\n"
         "    # shellcheck disable=SC2034 # _init_completion sets them all\n"
         "    local cur prev words cword split path=tilemeter commands options choices i\n"
         "    _init_completion -s || return\n"
         "    for ((i = 1; i < COMP_CWORD; i++)); do\n"
         "        case \"$path ${COMP_WORDS[i]}\" in");
    for (const struct manual_command *command = all; command->path; command++) {
        if (command->parent)
            printf("        '%s') path+=' %s' ;;\n", command->path, command->name);
        if (command->runs_app)
            printf("        '%s --') _command_offset $((i + 1)); return ;;\n", command->path);
    }
    puts("        esac\n    done\n    case \"$path $prev\" in");
    for (const struct manual_command *command = all; command->path; command++)
        print_bash_values(command);
    puts("    esac\n    case $path in");
    for (const struct manual_command *command = all; command->path; command++) {
        printf("    '%s') options='", command->path);
        for (const struct manual_option *option = command->options; option->name; option++)
            printf(" --%s", option->name);
        fputs("' commands='", stdout);
        for (const struct manual_command *child = all; child->path; child++)
            if (child->parent == command->path)
                printf(" %s", child->name);
        puts("' ;;");
    }
    puts("    esac\n"
         "    [[ $cur == -* ]] && commands=$options\n"
         "    if [[ ${choices:=$commands} ]]; then\n"
         "        mapfile -t COMPREPLY < <(compgen -W \"$choices\" -- \"$cur\")\n"
         "    else\n"
         "        _filedir\n"
         "    fi\n"
         "}\n"
         "complete -F _tilemeter tilemeter");
}

static void print_zsh_option(const struct manual_option *option)
{
    const char *equals = option->value == VALUE_NONE ? "" : "=";
    /* The star lets an option be given again. */
    if (option->letter)
        printf("        '*'{-%c,--%s%s}'['", option->letter, option->name, equals);
    else
        printf("        '*--%s%s['", option->name, equals);
    print_quoted(option->help, "[]\\");
    fputs("']'", stdout);
    if (option->value != VALUE_NONE) {
        putchar(':');
        print_quoted(option->value_name, ":\\");
        if (option->value == VALUE_CHOICE)
            printf(":'(%s)'", option->choices);
        else
            printf(":'%s'", option->value == VALUE_FILE        ? "_files"
                            : option->value == VALUE_DIRECTORY ? "_files -/"
                                                               : " ");
    }
    puts(" \\");
}

static void print_zsh_commands(const struct manual_command *all,
                               const struct manual_command *parent)
{
    puts("        '1:command:->command' '*::argument:->argument' && return\n"
         "    local -a names=(");
    for (const struct manual_command *child = all; child->path; child++)
        if (child->parent == parent->path) {
            printf("        %s:", child->name);
            print_quoted(child->brief, "");
            putchar('\n');
        }
    printf("    )\n"
           "    case $state in\n"
           "    command) _describe command names ;;\n"
           "    argument) (( $+functions[_%s $words[1]] )) && \"_%s $words[1]\" ;;\n"
           "    esac\n",
           parent->path, parent->path);
}

void manual_print_zsh(const struct manual_command *all)
{
    puts("#compdef tilemeter");
    for (const struct manual_command *command = all; command->path; command++) {
        printf("'_%s'() {\n    local context state state_descr line\n    local -A opt_args\n",
               command->path);
        if (command->runs_app)
            puts("    local dashes=${words[(i)--]}\n"
                 "    if (( dashes < CURRENT )); then\n"
                 "        shift $dashes words; (( CURRENT -= dashes )); _normal; return\n"
                 "    fi");
        puts("    _arguments \\");
        for (const struct manual_option *option = command->options; option->name; option++)
            print_zsh_option(option);
        if (command->has_commands)
            print_zsh_commands(all, command);
        else
            puts("        '*:file:_files'");
        puts("}");
    }
    puts(
        "if [[ $funcstack[1] == _tilemeter ]]; then _tilemeter; else compdef _tilemeter tilemeter; "
        "fi");
}

static void print_fish_option(const struct manual_option *option)
{
    printf(" -l %s", option->name);
    if (option->letter)
        printf(" -s %c", option->letter);
    if (option->value == VALUE_CHOICE)
        printf(" -x -a '%s'", option->choices);
    else if (option->value == VALUE_DIRECTORY)
        fputs(" -x -a '(__fish_complete_directories)'", stdout);
    else if (option->value != VALUE_NONE)
        fputs(option->value == VALUE_FILE ? " -r" : " -x", stdout);
    fputs(" -d ", stdout);
    print_quoted(option->help, "\\");
    putchar('\n');
}

void manual_print_fish(const struct manual_command *all)
{
    fputs("function __tilemeter_at\n"
          "    set -l path tilemeter\n"
          "    for word in (commandline -opc)[2..]\n"
          "        contains -- \"$path $word\"",
          stdout);
    for (const struct manual_command *command = all; command->path; command++) {
        printf(" '%s'", command->path);
        if (command->runs_app)
            printf(" '%s --'", command->path);
    }
    puts("\n        and set -a path $word\n    end\n    test \"$path\" = \"$argv\"\nend\n"
         "function __tilemeter_app\n"
         "    set -l words (commandline -opc)\n"
         "    set -e words[1..(contains -i -- -- $words)]\n"
         "    complete -C (string join ' ' -- (string escape -- $words) (commandline -ct))\n"
         "end");
    for (const struct manual_command *command = all; command->path; command++) {
        if (command->parent) {
            printf("complete -c tilemeter -n '__tilemeter_at %s' -f -a %s -d ", command->parent,
                   command->name);
            print_quoted(command->brief, "\\");
            putchar('\n');
        }
        if (command->runs_app)
            printf("complete -c tilemeter -n '__tilemeter_at %s --' -f -a '(__tilemeter_app)'\n",
                   command->path);
        for (const struct manual_option *option = command->options; option->name; option++) {
            printf("complete -c tilemeter -n '__tilemeter_at %s'", command->path);
            print_fish_option(option);
        }
    }
}
