#include "tools/manual/manual.h"

#include <string.h>

static GArray *commands; /* the last is the one being read */
static GArray *options;  /* of that one */

static struct manual_command *current(void)
{
    return &g_array_index(commands, struct manual_command, commands->len - 1);
}

/* Tables and their texts can be gone once their command returns. */
static const char *keep(char *text)
{
    const char *kept = g_intern_string(text);
    g_free(text);
    return kept;
}

static enum manual_value value_of(const GOptionEntry *entry)
{
    const char *name = entry->arg_description;
    if (!name)
        return VALUE_NONE;
    if (strchr(name, '|') && g_ascii_islower(*name)) /* capitals stand for something else */
        return VALUE_CHOICE;
    if (g_strv_contains((const char *[]){"DIR", "CAPTURE", "OUT", NULL}, name))
        return VALUE_DIRECTORY;
    if (g_strv_contains((const char *[]){"FILE", "PATH", "PLAN", NULL}, name))
        return VALUE_FILE;
    return VALUE_OTHER;
}

static void add_option(const GOptionEntry *entry)
{
    const struct manual_option option = {
        .name = g_intern_string(entry->long_name),
        .help = g_intern_string(entry->description),
        .letter = entry->short_name,
        .value = value_of(entry),
        .value_name = g_intern_string(entry->arg_description),
        .choices = value_of(entry) == VALUE_CHOICE
                       ? keep(g_strdelimit(g_strdup(entry->arg_description), "|", ' '))
                       : NULL,
    };
    g_array_append_val(options, option);
}

static void describe(const char *summary, const char *operands, const char *examples)
{
    current()->summary = g_intern_string(summary);
    current()->operands = g_intern_string(operands ? operands : "");
    current()->examples = g_intern_string(examples);
    add_option(&(GOptionEntry){"help", 'h', .description = "show the options and examples"});
    current()->options = (void *)g_array_free(g_steal_pointer(&options), FALSE);
}

static void read_options(const struct usage *usage)
{
    for (const GOptionEntry *entry = usage->options; entry && entry->long_name; entry++)
        if (*entry->long_name && !(entry->flags & G_OPTION_FLAG_HIDDEN))
            add_option(entry);
    describe(usage->summary, usage->operands, usage->examples);
    current()->runs_app = usage->operands && strstr(usage->operands, "-- ");
}

static void add_command(struct manual_command command)
{
    options = g_array_new(TRUE, FALSE, sizeof(struct manual_option));
    g_array_append_val(commands, command);
}

static void read_commands(const struct command_set *set)
{
    describe(set->summary, "COMMAND", set->examples);
    current()->has_commands = true;
    const char *parent = current()->path;
    for (const struct command *each = set->commands; each < set->commands + set->count; each++) {
        add_command((struct manual_command){.path = keep(g_strjoin(" ", parent, each->name, NULL)),
                                            .parent = parent,
                                            .name = g_intern_string(each->name),
                                            .brief = g_intern_string(each->summary)});
        each->run(2, (char *[]){(char *)each->name, "--help", NULL});
        g_assert(current()->summary); /* a command starts by parsing its arguments */
    }
}

int manual_generate(const struct command_set *root, int argc, char **argv)
{
    static const struct {
        const char *name;
        void (*print)(const struct manual_command *all);
    } kinds[] = {{"man", manual_print_man},
                 {"bash", manual_print_bash},
                 {"zsh", manual_print_zsh},
                 {"fish", manual_print_fish}};
    size_t kind = 0;
    while (kind < G_N_ELEMENTS(kinds) && (argc != 2 || strcmp(argv[1], kinds[kind].name) != 0))
        kind++;
    if (kind == G_N_ELEMENTS(kinds))
        return complain("--generate takes one of man, bash, zsh and fish");

    commands = g_array_new(TRUE, FALSE, sizeof(struct manual_command));
    add_command((struct manual_command){.path = root->name});
    add_option(&(GOptionEntry){"version", .description = "print the version"});
    add_option(&(GOptionEntry){"generate",
                               .description = "print the manual page, or a completion script",
                               .arg_description = "man|bash|zsh|fish"});
    cli_table_reader = (struct table_reader){read_commands, read_options};
    read_commands(root);
    cli_table_reader = (struct table_reader){0};

    const struct manual_command *all = (void *)commands->data;
    kinds[kind].print(all);
    for (const struct manual_command *command = all; command->path; command++)
        g_free(command->options);
    g_clear_pointer(&commands, g_array_unref);
    return 0;
}
