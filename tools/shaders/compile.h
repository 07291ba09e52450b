/* Gets statistics for all the shaders of a capture from one of the compilers. */
#pragma once
#include "tools/analysis/capture.h"
#include "tools/shaders/statistics.h"

struct compile_options {
    const char *compiler, *target; /* NULL for the best at hand */
    int processes;                 /* 0 for one on each core */
    int seconds;                   /* for each shader */
};

enum { DEFAULT_COMPILE_SECONDS = 120 };

/* Rows of GOptionEntry. Each variable is a `char *` for g_free(). */
#define COMPILER_OPTIONS(compiler, target)                                                         \
    {"compiler", 0, 0, G_OPTION_ARG_FILENAME, &(compiler), "malioc or vulkan (the first at hand)", \
     "NAME"},                                                                                      \
    {                                                                                              \
        "target", 0, 0, G_OPTION_ARG_FILENAME, &(target),                                          \
            "compile for this GPU, such as Mali-G78 or navi21", "GPU"                              \
    }

/* Whether the options make sense; complains if not. */
bool compile_options_check(const struct compile_options *options);

/* In the catalog's order. Also stores them in the capture, unless every shader failed. NULL, after
 * a complaint, if there is no compiler. */
struct statistics *compile_capture(const struct capture *capture,
                                   const struct compile_options *options);
