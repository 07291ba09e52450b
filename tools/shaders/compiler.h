/* A back end of `shaders stats`. It opens and compiles only in child processes (see pool.h), so it
 * may crash, hang, print, and leave things open. All texts that it gives are for g_free(). */
#pragma once
#include "tools/analysis/shader_catalog.h"
#include "tools/shaders/figures.h"

struct compiler {
    const char *name;           /* for --compiler, and of its file in the capture */
    const char *how_to_get;     /* a sentence or two, for a machine that has no compiler */
    unsigned shaders_per_start; /* how many it compiles in the time that open() takes; at least 1 */

    /* These two may be NULL, and run in the caller. */
    bool (*is_installed)(void);
    char *(*target_of)(
        const char *device); /* for a captured device; NULL if it is none of its own */

    /* The target that gave a text of open()'s. Runs in the caller. */
    char *(*target_in)(const char *text);

    /* Once in each process. `target` is the user's --target, or NULL for the best at hand. Returns
     * the state for compile(), and says in `*text` what it compiles for and with, such as
     * "Mali-G78, malioc 8.4.0". On failure returns NULL, and says why in `*text`. */
    void *(*open)(const char *target, char **text);

    /* The shader has code (see shader_code()), and may be in no program. Adds its figures and
     * returns NULL, or returns why there are none. */
    char *(*compile)(void *state, struct shader *shader, struct figures *figures);
};

/* In order of preference, and then NULL. */
extern const struct compiler *const compilers[];

extern const struct compiler malioc_compiler, vulkan_compiler;
