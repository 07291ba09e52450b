#include "tests/bench/workload_program.h"

#include "tests/bench/quartiles.h"
#include "tests/support/test.h"

#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

/* Each frame in flight has buffers of its own, which grow when they are first used. */
enum { FIRST_FRAMES = 2 };

struct workload_settings settings = {.frames = 100,
                                     .passes = 40,
                                     .draws = 125,
                                     .threads = 1,
                                     .materials = 64,
                                     .textures = 1,
                                     .sets = 1};

void workload_read_settings(int argc, char **argv)
{
    const struct option options[] = {
        {"frames", required_argument, &settings.frames, 0},
        {"passes", required_argument, &settings.passes, 0},
        {"draws", required_argument, &settings.draws, 0},
        {"threads", required_argument, &settings.threads, 0},
        {"dynamic-rendering", optional_argument, &settings.dynamic_rendering, 1},
        {"pipeline-per-draw", optional_argument, &settings.pipeline_per_draw, 1},
        {"new-pipelines", required_argument, &settings.new_pipelines, 0},
        {"new-targets", optional_argument, &settings.new_targets, 1},
        {"new-sets", optional_argument, &settings.new_sets, 1},
        {"secondaries", required_argument, &settings.secondaries, 0},
        {"materials", required_argument, &settings.materials, 0},
        {"textures", required_argument, &settings.textures, 0},
        {"sets", required_argument, &settings.sets, 0},
        {"shuffled", optional_argument, &settings.shuffled, 1},
        {"bindless", required_argument, &settings.bindless, 0},
        {"wait-idle", optional_argument, &settings.wait_idle, 1},
        {"state-churn", optional_argument, &settings.state_churn, 1},
        {"uploads", optional_argument, &settings.uploads, 1},
        {0},
    };
    for (int index, found; (found = getopt_long(argc, argv, "", options, &index)) != -1;) {
        require(found == 0);
        if (optarg)
            *options[index].flag = (int)strtol(optarg, NULL, 10);
    }
    require(settings.frames >= 1 && settings.passes >= 1 && settings.threads >= 1);
    /* Draws pick their material with a mask, since a division would cost more than the draw. */
    require(settings.materials >= 1 && (settings.materials & (settings.materials - 1)) == 0);
}

static double seconds_on(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

void workload_run_frames(const char *device, void (*run_frame)(int number))
{
    double *seconds = calloc(settings.frames, sizeof *seconds);
    require(seconds);
    printf("set-up %.6f %s\n", seconds_on(CLOCK_PROCESS_CPUTIME_ID), device);
    double first = 0, worst = 0;
    for (int number = 0; number < settings.frames; number++) {
        double start = seconds_on(CLOCK_MONOTONIC);
        run_frame(number);
        seconds[number] = seconds_on(CLOCK_MONOTONIC) - start;
        double *longest = number < FIRST_FRAMES ? &first : &worst;
        *longest = seconds[number] > *longest ? seconds[number] : *longest;
    }
    printf("frame times %.9f %.9f %.9f\n", quartiles_of(seconds, settings.frames).median, worst,
           first);
    free(seconds);
}
