/* Runs the `tilemeter` command, and checks its exit status. */
#pragma once
#include "tests/support/tool.h"

static inline struct process tilemeter_with(int status, const char *const *arguments)
{
    struct process process = process_run((struct command){.arguments = arguments});
    assert_status(&process, status);
    return process;
}

#define TILEMETER(status, ...) tilemeter_with(status, STRINGS(TILEMETER_TOOL, __VA_ARGS__))

/* Takes over the process. */
static inline void assert_prints(struct process process, const char *part)
{
    assert_contains(process.out, part);
    process_free(&process);
}

static inline void assert_complains(struct process process, const char *part)
{
    assert_contains(process.err, part);
    assert_string_equal(process.out, "");
    process_free(&process);
}
