/* What the benchmark runs, and under what. Nothing here is particular to one graphics API.
 *
 * A workload's program takes the options in workload_program.h. Before its first frame it prints
 * "set-up SECONDS DEVICE", with the CPU time that it has used so far, and after its last "frame
 * times MEDIAN WORST FIRST", in seconds. */
#pragma once
#include "tests/support/tool.h"

enum api { API_VULKAN, API_GLES, API_COUNT };

/* What a run's capture holds, beyond a time for every execution. */
enum recorded {
    RECORDS_ALL_FRAMES,
    RECORDS_START_UP, /* one frame is run, and the whole process is timed */
    RECORDS_FIRST_FRAME,
    RECORDS_LAST_FRAME,
    RECORDS_TO_STREAMLINE,
};

struct workload {
    const char *name;
    const char *const *arguments; /* further ones for the program; may be NULL */
    enum api api;
    int passes, draws;
    int frames;        /* by default, where that is not DEFAULT_FRAMES */
    int new_pipelines; /* in each frame */
    enum recorded recorded;
    const char *counters, *counter_source; /* as in --counters, and as the capture names them */
    bool isolated;                         /* the method for Mali's counters */
};

enum { DEFAULT_FRAMES = 1000 };

extern const struct workload workloads[];
extern const size_t workload_count;

/* An interposer, or the lack of one: just the variables that put it into a program. */
struct subject {
    const char *name;
    enum api api;
    bool is_tilemeter;
    struct strings environment;
};

struct subject subject_vulkan_layer(const char *name, const char *layer, const char *folder);
struct subject subject_preload(const char *name, const char *library);
struct subject subject_tilemeter(enum api api);
/* A Vulkan layer that only forwards. */
struct subject subject_floor(void);

struct conditions {
    int frames; /* 0 for the workload's own number */
    /* "null", "system", or the path of a driver's manifest (for GLES, an EGL vendor file) */
    const char *driver;
};

int workload_frames(const struct workload *workload, const struct conditions *conditions);

enum figure {
    FIGURE_CPU, /* of all threads, from the first frame to the end of the process, for each frame */
    /* These are by the clock, on the thread that submits. */
    FIGURE_MEDIAN_FRAME,
    FIGURE_WORST_FRAME, /* but for the first two */
    FIGURE_FIRST_FRAME, /* the longer of those */
    FIGURE_COUNT
};

struct measurement {
    double seconds[FIGURE_COUNT];
    struct text device;
};

/* `subject` may be NULL. Any capture goes to `directory`. */
struct measurement workload_run(const struct workload *workload, const struct subject *subject,
                                const struct conditions *conditions, const char *directory);

/* Fails unless the capture has every execution, draw, time, shader and counter: speed must not come
 * from loss. Returns the number of executions. */
int64_t workload_check_capture(const struct workload *workload, const struct conditions *conditions,
                               const char *directory);

double cpu_seconds_of(const struct process *process);
