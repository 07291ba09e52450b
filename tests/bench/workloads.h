/* What the benchmark runs, and under what. Nothing here is particular to one graphics API.
 *
 * A workload's program takes --frames, --passes, --draws (in each pass) and --threads. Before its
 * first frame it prints "set-up SECONDS DEVICE", with the CPU time that it has used so far. */
#pragma once
#include "tests/support/tool.h"

enum api { API_VULKAN, API_GLES, API_COUNT };

struct workload {
    const char *name;
    const char *program;
    enum api api;
    int passes, draws, threads;
};

extern const struct workload workloads[];
extern const size_t workload_count;

/* An interposer, or the lack of one: just the variables that put it into a program. */
struct subject {
    const char *name;
    enum api api;
    struct strings environment;
};

struct subject subject_vulkan_layer(const char *name, const char *layer, const char *folder);
struct subject subject_preload(const char *name, const char *library);
struct subject subject_tilemeter(enum api api);

struct conditions {
    int frames;
    /* "null", "system", or the path of a driver's manifest (for GLES, an EGL vendor file) */
    const char *driver;
    const char *const *variants; /* further arguments for the program; may be NULL */
};

struct measurement {
    double cpu_seconds; /* of all threads, from the first frame to the end of the process */
    struct text device;
};

/* `subject` may be NULL. Any capture goes to `directory`. */
struct measurement workload_run(const struct workload *workload, const struct subject *subject,
                                const struct conditions *conditions, const char *directory);

/* Fails unless the capture has every execution, draw and time: speed must not come from loss. */
void workload_check_capture(const struct workload *workload, int frames, const char *directory);

double cpu_seconds_of(const struct process *process);
