/* The workloads' side of the contract in workloads.h. */
#pragma once

enum { MAX_PASSES = 400, MAX_MATERIALS = 1024 };
enum { WORKLOAD_PIPELINES = 8 }; /* that a frame draws with; in GL, programs */

/* Each is an option of the same name. GLES has those that it can. */
struct workload_settings {
    int frames, passes, draws, threads;
    int dynamic_rendering;
    int pipeline_per_draw; /* in GL, a program */
    int new_pipelines;     /* in each frame, each with a shader that is new too */
    int new_targets;       /* images, framebuffers and command buffers last one frame */
    int new_sets;          /* each draw allocates and writes its descriptor sets */
    int secondaries;       /* that share each pass's draws */
    int materials;         /* textures, and descriptor sets */
    int textures;          /* in each set; in GL, bound for each draw */
    int sets;              /* in each bind */
    int shuffled;          /* no two passes or frames draw the same materials */
    int bindless;          /* one set has every texture, and this many change in each frame */
    int wait_idle;         /* before each frame; the null driver's threads need that */
    int state_churn;       /* GL: fixed-function and vertex state change for each draw */
    int uploads;           /* GL: each draw first changes a texel of its texture */
};

extern struct workload_settings settings;

void workload_read_settings(int argc, char **argv);

/* Runs and times the frames, numbered from 0. */
void workload_run_frames(const char *device, void (*run_frame)(int number));
