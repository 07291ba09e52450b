/* Runs another program to its end, under a time limit, and keeps what it prints. The program has a
 * process group of its own, so Ctrl-C does not reach it, and it dies with us. */
#pragma once
#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

struct program {
    const char *const *arguments; /* the first is looked up in PATH */
    char **environment;           /* NULL for ours */
    const char *input;            /* NULL for none */
    int output;                   /* a file for standard output; 0 to have it in the result */
    unsigned seconds;             /* renewed whenever standard output grows */
    /* Called often while it runs, with the bytes of output so far. False kills it. May be NULL. */
    bool (*watch)(void *context, uint64_t bytes);
    void *context;
};

struct program_result {
    int status;      /* its exit status; -1 if it did not start, crashed or was killed */
    char *failure;   /* such as "crashed (Aborted)" or "exited with status 1"; NULL for status 0 */
    char *out, *err; /* never NULL */
    size_t out_size;
};

struct program_result program_run(const struct program *program);
void program_result_clear(struct program_result *result);

typedef struct program_result ProgramResult; /* for g_auto() */
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ProgramResult, program_result_clear)
