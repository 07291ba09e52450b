/* The subcommands of `tilemeter shaders`, and what they share. */
#pragma once
#include "tools/analysis/capture.h"
#include "tools/cli.h"

/* Each gets the arguments from its own name on, and returns the exit status. */
int shaders_list(int argc, char **argv);
int shaders_bench(int argc, char **argv);
int shaders_show(int argc, char **argv);
int shaders_export(int argc, char **argv);
int shaders_stats(int argc, char **argv);
int shaders_compare(int argc, char **argv);

/* A row of GOptionEntry. `variable` is a `char *` for g_free(). */
#define RUN_OPTION(variable)                                                                  \
    {                                                                                         \
        "run", 0, 0, G_OPTION_ARG_FILENAME, &(variable), "use this run, not the newest", "ID" \
    }

/* The capture, with the shaders that did most work first, but with neither findings nor estimates.
 * NULL after a complaint, or if `directory` is NULL. */
struct capture *shaders_load(const char *directory, const char *run);

enum rank { RANK_BY_TIME, RANK_BY_DRAWS, RANK_BY_VERTICES, RANK_BY_PASSES, RANK_COUNT };

/* Sorts the catalog. The other kinds of work break ties, in the order above. */
void shaders_rank(struct capture *capture, enum rank rank);

/* The shader that `name` stands for: the start of a hash, and perhaps ".STAGE". NULL after a
 * complaint. */
struct shader *shaders_find(const struct capture *capture, const char *name);
