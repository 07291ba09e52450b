#include "tools/cli.h"

#include "tools/report/text.h"

#include <stdio.h>
#include <string.h>

struct table_reader cli_table_reader;

int complain(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    text_print_line(stderr, "tilemeter: %s", message);
    return EXIT_BAD_INPUT;
}

static void print_commands(const struct command_set *set, FILE *out)
{
    fprintf(out, "Usage:\n  %s COMMAND [OPTION...]\n\n%s\n\nCommands:\n", set->name, set->summary);
    for (size_t i = 0; i < set->count; i++)
        fprintf(out, "  %-9s %s\n", set->commands[i].name, set->commands[i].summary);
    fprintf(out, "\nExamples:\n%s", set->examples);
}

int dispatch_command(const struct command_set *set, int argc, char **argv)
{
    if (cli_table_reader.commands) {
        cli_table_reader.commands(set);
        return EXIT_BAD_INPUT;
    }
    if (argc < 2) {
        print_commands(set, stderr);
        return EXIT_BAD_INPUT;
    }
    if (g_strv_contains((const char *[]){"--help", "-h", "help", NULL}, argv[1])) {
        print_commands(set, stdout);
        return 0;
    }
    for (size_t i = 0; i < set->count; i++)
        if (strcmp(argv[1], set->commands[i].name) == 0)
            return set->commands[i].run(argc - 1, argv + 1);
    return complain("there is no command '%s'; see '%s --help'", argv[1], set->name);
}

/* GLib reads "-j 4" but not "-j4". For g_free(); NULL if `argument` is not of that form. */
static char *spell_out(const char *argument, const GOptionEntry *options)
{
    for (; argument[0] == '-' && options && options->long_name; options++)
        if (options->arg == G_OPTION_ARG_INT && options->short_name &&
            argument[1] == options->short_name && g_ascii_isdigit(argument[2]))
            return g_strdup_printf("--%s=%s", options->long_name, argument + 2);
    return NULL;
}

bool parse_options(const struct usage *usage, int *argc, char ***argv)
{
    if (cli_table_reader.options) {
        cli_table_reader.options(usage);
        return false;
    }
    g_autofree char *name = g_strconcat("tilemeter ", usage->command, NULL);
    g_autofree char *examples = g_strconcat("Examples:\n", usage->examples, NULL);
    g_set_prgname(name);
    g_autoptr(GOptionContext) context = g_option_context_new(usage->operands);
    g_option_context_set_summary(context, usage->summary);
    g_option_context_set_description(context, examples);
    g_option_context_set_strict_posix(context, usage->stop_at_operand);
    g_option_context_add_main_entries(context, usage->options, NULL);

    for (int i = 1; i < *argc && !usage->stop_at_operand && strcmp((*argv)[i], "--") != 0; i++) {
        g_autofree char *long_form = spell_out((*argv)[i], usage->options);
        if (long_form)
            (*argv)[i] = (char *)g_intern_string(long_form);
    }

    g_autoptr(GError) error = NULL;
    if (!g_option_context_parse(context, argc, argv, &error)) {
        complain("%s; see '%s --help'", error->message, name);
        return false;
    }
    /* GLib leaves the separator in when an operand after it starts with a dash. */
    if (*argc > 1 && strcmp((*argv)[1], "--") == 0) {
        ++*argv;
        --*argc;
    }
    return true;
}

char **split_off_arguments(int *argc, char **argv)
{
    for (int i = 1; i + 1 < *argc; i++)
        if (strcmp(argv[i], "--") == 0) {
            *argc = i;
            return argv + i + 1;
        }
    return NULL;
}

const char *directory_operand(const struct usage *usage, int argc, char **argv)
{
    if (argc == 2)
        return argv[1];
    complain("give one capture directory; see 'tilemeter %s --help'", usage->command);
    return NULL;
}
