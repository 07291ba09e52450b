#include "tools/bench/backend.h"
#include "tools/bench/scene.h"
#include "tools/bench/values.h"

#include <stdlib.h>
#include <time.h>

enum {
    SOFTWARE_SIZE = 512,
    HARDWARE_SIZE = 2048,
    MOST_SAMPLES = 9,
    FEWEST_SAMPLES = 3,
    MOST_DRAWS = 4096,
};

/* A sample on hardware is long enough to hide the cost of a submit and a wait. Before the first, a
 * GPU needs work to raise its clock. */
static const double software_sample_ns = 4e6, hardware_sample_ns = 20e6,
                    hardware_warm_up_ns = 150e6, sampling_budget_ns = 2e9;

/* A software driver's processor time hardly depends on the machine's cores or load. */
static double now_ns(const struct bench_run *run)
{
    struct timespec time;
    clock_gettime(run->result.software ? CLOCK_PROCESS_CPUTIME_ID : CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec * 1e9 + (double)time.tv_nsec;
}

static double time_draws(const struct bench_backend *backend, struct bench_run *run,
                         enum bench_pattern pattern, unsigned count)
{
    double start = now_ns(run);
    if (!run->why)
        backend->draw(run, pattern, count);
    return now_ns(run) - start;
}

/* Takes the first set under which the shader keeps nearly all pixels, or else the best. */
static void choose_values(const struct bench_backend *backend, struct bench_run *run)
{
    unsigned best = 0, most_kept = 0;
    for (run->value_set = 0; run->value_set < VALUE_SETS && !run->why; run->value_set++) {
        backend->set_values(run);
        unsigned kept = run->module->discards && !run->why ? backend->probe(run) : SCENE_PROBES;
        if (kept > most_kept) {
            best = run->value_set;
            most_kept = kept;
        }
        if (kept * 10 >= SCENE_PROBES * 9)
            break;
    }
    run->result.kept = (double)most_kept / SCENE_PROBES;
    if (run->value_set != best && !run->why) {
        run->value_set = best;
        backend->set_values(run);
    }
}

/* How many draws fill a sample. The last that it times are that many, in `*ns`. */
static unsigned calibrate(const struct bench_backend *backend, struct bench_run *run,
                          enum bench_pattern pattern, double *ns)
{
    double wanted = run->result.software ? software_sample_ns : hardware_sample_ns;
    for (unsigned count = 1;;) {
        *ns = time_draws(backend, run, pattern, count);
        if (run->why || *ns >= wanted || count == MOST_DRAWS)
            return count;
        count = (unsigned)MIN(count * 1.2 * wanted / MAX(*ns, 1) + 1, MOST_DRAWS);
    }
}

static int compare_doubles(const void *left, const void *right)
{
    double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

static struct bench_time summarize(double *samples, unsigned count)
{
    qsort(samples, count, sizeof *samples, compare_doubles);
    return (struct bench_time){
        .median = samples[count / 2],
        .min = samples[0],
        .max = samples[count - 1],
        .spread = (samples[count - 1 - count / 4] - samples[count / 4]) / 2,
    };
}

static void sample(const struct bench_backend *backend, struct bench_run *run)
{
    /* Drivers finish compiling, and touch new memory, in the first draws. */
    time_draws(backend, run, BENCH_COHERENT, 2);
    double ns, warm = 0, round_ns = 0;
    while (!run->result.software && warm < hardware_warm_up_ns && !run->why) {
        calibrate(backend, run, BENCH_COHERENT, &ns);
        warm += MAX(ns, hardware_sample_ns);
    }
    unsigned draws[BENCH_PATTERN_COUNT];
    for (unsigned pattern = 0; pattern < BENCH_PATTERN_COUNT; pattern++) {
        draws[pattern] = calibrate(backend, run, pattern, &ns);
        round_ns += ns;
    }
    /* An odd number, so that one is the median. */
    unsigned count =
        (unsigned)CLAMP(sampling_budget_ns / round_ns, FEWEST_SAMPLES, MOST_SAMPLES) | 1;

    /* In turns, so that a drifting clock affects both alike. */
    double pixels = (double)run->result.size * run->result.size;
    double samples[BENCH_PATTERN_COUNT][MOST_SAMPLES];
    for (unsigned i = 0; i < count; i++)
        for (unsigned pattern = 0; pattern < BENCH_PATTERN_COUNT; pattern++)
            samples[pattern][i] =
                time_draws(backend, run, pattern, draws[pattern]) / draws[pattern] / pixels;
    run->result.samples = count;
    for (unsigned pattern = 0; pattern < BENCH_PATTERN_COUNT; pattern++)
        run->result.times[pattern] = summarize(samples[pattern], count);
}

struct bench_result bench_measure(const struct bench_settings *settings, enum cap_api api,
                                  const struct shader *shader)
{
    const struct bench_backend *backend =
        api == CAP_API_VULKAN ? &bench_vulkan_backend : &bench_gl_backend;
    struct bench_run run = {.settings = settings, .api = api, .shader = shader};
    backend->open(&run);
    run.result.size = settings->size        ? settings->size
                      : run.result.software ? SOFTWARE_SIZE
                                            : HARDWARE_SIZE;
    if (!run.why) {
        run.usage = usage_map_of(run.module);
        backend->load(&run);
    }
    choose_values(backend, &run);
    sample(backend, &run);
    if (run.why)
        g_strlcpy(run.result.failure, run.why, sizeof run.result.failure);
    return run.result;
}
