#include "tools/shaders/commands.h"

static const struct command subcommands[] = {
    {"list", "rank shaders by the work done with them, with their static facts", shaders_list},
    {"show", "print a shader's source, or its SPIR-V as GLSL", shaders_show},
    {"stats", "compile shaders, for their cycles, registers and spills", shaders_stats},
    {"compare", "tell which shaders a change helped or hurt", shaders_compare},
    {"bench", "time each fragment shader alone, on this machine's GPU", shaders_bench},
    {"export", "write GL programs for Mesa's shader-db", shaders_export},
};

int command_shaders(int argc, char **argv)
{
    const struct command_set set = {
        .name = "tilemeter shaders",
        .summary = "Works on the shaders in a capture, without the app or its GPU.",
        .examples = "  tilemeter shaders list tilemeter-capture\n"
                    "  tilemeter shaders stats tilemeter-capture\n"
                    "  tilemeter shaders compare before after\n",
        .commands = subcommands,
        .count = G_N_ELEMENTS(subcommands),
    };
    return dispatch_command(&set, argc, argv);
}
