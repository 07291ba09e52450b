/* Runs numbered jobs in child processes (see worker.h), under a time limit and a progress bar. A
 * job that crashes, exits or hangs costs only itself. */
#pragma once
#include <glib.h>
#include <stdbool.h>

struct pool_result {
    const void *reply; /* followed by a NUL; NULL on failure */
    size_t size;
    /* Such as "crashed (Segmentation fault)" or "took more than 60 s", with the last line that the
     * job printed; NULL on success. */
    const char *failure;
};

struct pool_jobs {
    const char *title; /* of the progress bar; NULL for none */
    size_t count;
    unsigned processes; /* at a time; 0 for one on each core */
    unsigned seconds;   /* by the clock, for each job */
    /* Otherwise a process does job after job, and keeps what they leave in its memory. A job that
     * crashes after others then gets a second try in a new process. */
    bool process_per_job;

    /* In a child, whose output is not shown. Appends its answer to `reply`. */
    void (*run)(void *context, size_t job, GByteArray *reply);
    /* In the caller, once for each job, in any order. The result is valid during the call. */
    void (*done)(void *context, size_t job, const struct pool_result *result);
    void *context;
};

/* Returns when all are done. The caller must not have loaded a GPU driver: those have threads. */
void pool_run(const struct pool_jobs *jobs);
