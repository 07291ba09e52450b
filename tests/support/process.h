/* Child processes, with a time limit and captured output. */
#pragma once
#include "tests/support/test.h"

#include <sys/resource.h>
#include <sys/types.h>

/* A list of strings that grows. It owns copies, and `items` always ends with NULL. */
struct strings {
    const char *items[96];
    size_t count;
};

void strings_add(struct strings *list, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
void strings_add_all(struct strings *list, const char *const *items); /* `items` may be NULL */
void strings_free(struct strings *list);

/* With its threads, llvmpipe 22.3, which lavapipe uses too, draws some frames differently from run
 * to run. */
#define REPEATABLE_LLVMPIPE "LP_NUM_THREADS=0"

struct command {
    const char *const *arguments; /* the first is looked up in PATH */
    /* Changes to our environment, in order: "NAME=value" sets and "NAME" unsets. May be NULL. */
    const char *const *environment;
    const char *directory; /* NULL for the current one */
    int time_limit_s;      /* 0 for 60 */
};

struct process {
    pid_t pid;
    int status;      /* the exit status, or 128 plus the signal that ended it */
    char *out, *err; /* standard output and error */
    struct rusage usage;

    int out_file, err_file, time_limit_s;
};

/* The child has no standard input and leads a process group of its own. Waiting kills what is left
 * of that group, and fails the test if the time limit passes first. */
struct process process_start(struct command command);
void process_wait(struct process *process);
struct process process_run(struct command command);
void process_free(struct process *process);

/* Shows the output on failure. */
#define assert_status(process, status) assert_status_at(__FILE__, __LINE__, process, status)
void assert_status_at(const char *file, int line, const struct process *process, int status);
