#include "tests/bench/workload_program.h"

#include "tests/support/test.h"

#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

struct workload_settings workload_read_settings(int argc, char **argv)
{
    struct workload_settings settings = {.frames = 100, .passes = 40, .draws = 125, .threads = 1};
    int *const numbers[] = {&settings.frames, &settings.passes, &settings.draws, &settings.threads};
    const struct option options[] = {
        {"frames", required_argument, NULL, 0},
        {"passes", required_argument, NULL, 0},
        {"draws", required_argument, NULL, 0},
        {"threads", required_argument, NULL, 0},
        {"dynamic-rendering", no_argument, &settings.dynamic_rendering, 1},
        {"pipeline-per-draw", no_argument, &settings.pipeline_per_draw, 1},
        {0},
    };
    for (int index, found; (found = getopt_long(argc, argv, "", options, &index)) != -1;) {
        require(found == 0);
        if (options[index].has_arg)
            *numbers[index] = (int)strtol(optarg, NULL, 10);
    }
    require(settings.passes >= 1 && settings.threads >= 1);
    return settings;
}

void workload_announce(const char *device)
{
    struct timespec set_up;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &set_up);
    printf("set-up %.6f %s\n", (double)set_up.tv_sec + (double)set_up.tv_nsec / 1e9, device);
}
