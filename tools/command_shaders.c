#include "tools/shaders/commands.h"

static const struct command subcommands[] = {
    {"list", "rank shaders by the work done with them, with their static facts", shaders_list},
};

int command_shaders(int argc, char **argv)
{
    const struct command_set set = {
        .name = "tilemeter shaders",
        .summary = "Works on the shaders in a capture, without the app or its GPU.",
        .examples = "  tilemeter shaders list tilemeter-capture\n",
        .commands = subcommands,
        .count = G_N_ELEMENTS(subcommands),
    };
    return dispatch_command(&set, argc, argv);
}
