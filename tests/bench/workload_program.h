/* The workloads' side of the contract in workloads.h. */
#pragma once

struct workload_settings {
    int frames, passes, draws, threads;
    int dynamic_rendering; /* Vulkan only */
    int pipeline_per_draw; /* in GL, a program */
};

struct workload_settings workload_read_settings(int argc, char **argv);

/* Call it just before the first frame. */
void workload_announce(const char *device);
