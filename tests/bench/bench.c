/* Measures the CPU time that tilemeter and other interposers add to a frame. */
#include "tests/bench/workloads.h"
#include "tests/support/files.h"

#include <getopt.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char usage[] =
    "Usage: bench [OPTION]...\n"
    "  --layer NAME,LAYER,FOLDER  also run the Vulkan layer LAYER, whose manifest is in FOLDER\n"
    "  --preload NAME,LIBRARY     also run the GLES workload with LIBRARY in LD_PRELOAD\n"
    "  --driver DRIVER            null (the default), system, or the path of a manifest\n"
    "  --only NAME                one of 40x125, 40x125-threads, 400x2, gles-40x125 and report\n"
    "  --frames N                 frames in each run (1000)\n"
    "  --rounds N                 runs of each interposer on each workload (11)\n"
    "  --dynamic-rendering        instead of render pass objects\n"
    "  --pipeline-per-draw        instead of one pipeline (or GL program) for each pass\n"
    "\n"
    "Example: bench --layer validation,VK_LAYER_KHRONOS_validation,"
    "/usr/share/vulkan/explicit_layer.d\n"
    "         GALLIUM_NOOP=1 bench --only gles-40x125 --driver system --preload "
    "apitrace,PATH/egltrace.so\n";

enum { MAX_PEERS = 8, MAX_ROUNDS = 101, REPORT_ROUNDS = 5, LONG_CAPTURE_FACTOR = 10 };

struct options {
    struct conditions conditions;
    struct strings variants;
    struct subject peers[MAX_PEERS];
    int peer_count, rounds;
    const char *only;
};

struct quartiles {
    double lower, median, upper;
};

static int compare_doubles(const void *left, const void *right)
{
    double difference = *(const double *)left - *(const double *)right;
    return (difference > 0) - (difference < 0);
}

static struct quartiles quartiles_of(const double *values, int count)
{
    double sorted[MAX_ROUNDS];
    memcpy(sorted, values, count * sizeof *values);
    qsort(sorted, count, sizeof *sorted, compare_doubles);
    return (struct quartiles){sorted[count / 4], (sorted[(count - 1) / 2] + sorted[count / 2]) / 2,
                              sorted[count - 1 - count / 4]};
}

static double capture_bytes(const char *directory)
{
    return (double)file_bytes(text_format("%s/*.tmc", directory).chars);
}

/* One row of a workload's results. */
struct series {
    const struct subject *subject;
    double microseconds[MAX_ROUNDS]; /* per frame */
};
enum { ROW_BASELINE, ROW_OURS, ROW_FIRST_PEER };

/* Differences and ratios are taken within a round, whose runs met much the same machine. */
static void print_series(const struct series *rows, int row, int rounds)
{
    double added[MAX_ROUNDS], ratios[MAX_ROUNDS];
    for (int round = 0; round < rounds; round++) {
        double baseline = rows[ROW_BASELINE].microseconds[round];
        added[round] = rows[row].microseconds[round] - (row == ROW_BASELINE ? 0 : baseline);
        ratios[round] = (rows[ROW_OURS].microseconds[round] - baseline) / added[round];
    }
    struct quartiles time = quartiles_of(added, rounds);
    printf(row == ROW_BASELINE ? "  %-12s %9.1f us  (%.1f to %.1f)"
                               : "  %-12s %+9.1f us  (%.1f to %.1f)",
           row == ROW_BASELINE ? "alone" : rows[row].subject->name, time.median, time.lower,
           time.upper);
    if (row >= ROW_FIRST_PEER && time.lower <= 0) {
        printf("   no ratio: lost in the noise; try more frames or rounds");
    } else if (row >= ROW_FIRST_PEER) {
        struct quartiles ratio = quartiles_of(ratios, rounds);
        printf("   tilemeter / %s = %.3f  (%.3f to %.3f)", rows[row].subject->name, ratio.median,
               ratio.lower, ratio.upper);
    }
    printf("\n");
}

static void measure_overhead(const struct workload *workload, const struct options *options)
{
    struct subject ours = subject_tilemeter(workload->api);
    struct series rows[ROW_FIRST_PEER + MAX_PEERS] = {[ROW_OURS] = {.subject = &ours}};
    int row_count = ROW_FIRST_PEER;
    for (int i = 0; i < options->peer_count; i++)
        if (options->peers[i].api == workload->api)
            rows[row_count++].subject = &options->peers[i];

    int frames = options->conditions.frames;
    struct measurement last = {0};
    double bytes = 0;
    for (int round = 0; round < options->rounds; round++) {
        /* The order rotates, so that no subject always follows the same other. */
        for (int turn = 0; turn < row_count; turn++) {
            int row = (round + turn) % row_count;
            struct text directory = scratch_create("bench");
            last = workload_run(workload, rows[row].subject, &options->conditions, directory.chars);
            rows[row].microseconds[round] = last.cpu_seconds * 1e6 / frames;
            if (row == ROW_OURS) {
                workload_check_capture(workload, frames, directory.chars);
                bytes = capture_bytes(directory.chars);
            }
            scratch_remove(directory.chars);
        }
    }

    printf("\n%s: %d passes x %d draws, %d thread%s, on %s\n", workload->name, workload->passes,
           workload->draws, workload->threads, workload->threads > 1 ? "s" : "", last.device.chars);
    for (int row = 0; row < row_count; row++)
        print_series(rows, row, options->rounds);
    printf("  capture      %9.1f bytes per execution\n", bytes / frames / workload->passes);
    strings_free(&ours.environment);
}

static void measure_report(const struct workload *workload, struct conditions conditions)
{
    struct subject ours = subject_tilemeter(workload->api);
    struct text directory = scratch_create("bench");
    workload_run(workload, &ours, &conditions, directory.chars);

    double seconds[REPORT_ROUNDS], peak_megabytes[REPORT_ROUNDS];
    for (int round = 0; round < REPORT_ROUNDS; round++) {
        struct process report = process_run((struct command){
            .arguments = STRINGS((TILEMETER_TOOL), "report", directory.chars, "--json")});
        assert_status(&report, 0);
        seconds[round] = cpu_seconds_of(&report);
        peak_megabytes[round] = (double)report.usage.ru_maxrss * 1024 / 1e6;
        process_free(&report);
    }
    double millions = (double)conditions.frames * workload->passes / 1e6;
    printf("  %6.2f million executions, %6.1f MB: %5.1f million a second, peak memory %.1f MB\n",
           millions, capture_bytes(directory.chars) / 1e6,
           millions / quartiles_of(seconds, REPORT_ROUNDS).median,
           quartiles_of(peak_megabytes, REPORT_ROUNDS).median);
    scratch_remove(directory.chars);
    strings_free(&ours.environment);
}

static void measure_reports(const struct options *options)
{
    const struct workload *most_passes = &workloads[0];
    for (size_t i = 1; i < workload_count; i++)
        if (workloads[i].passes > most_passes->passes)
            most_passes = &workloads[i];

    printf("\nreport --json, on captures of %s from the null driver\n", most_passes->name);
    struct conditions conditions = options->conditions;
    conditions.driver = "null";
    measure_report(most_passes, conditions);
    conditions.frames *= LONG_CAPTURE_FACTOR;
    measure_report(most_passes, conditions);
}

/* Workloads run in another directory, so paths must be absolute. */
static bool add_layer(struct options *options, char *description)
{
    const char *name = strsep(&description, ",");
    const char *layer = strsep(&description, ",");
    char folder[PATH_MAX];
    if (!description || !realpath(description, folder) || options->peer_count == MAX_PEERS)
        return false;
    options->peers[options->peer_count++] = subject_vulkan_layer(name, layer, folder);
    return true;
}

static bool add_preload(struct options *options, char *description)
{
    const char *name = strsep(&description, ",");
    char library[PATH_MAX];
    if (!description || !realpath(description, library) || options->peer_count == MAX_PEERS)
        return false;
    options->peers[options->peer_count++] = subject_preload(name, library);
    return true;
}

static bool is_selected(const struct options *options, const char *name)
{
    return !options->only || strcmp(options->only, name) == 0;
}

static bool selects_anything(const struct options *options)
{
    bool found = is_selected(options, "report");
    for (size_t i = 0; i < workload_count; i++)
        found |= is_selected(options, workloads[i].name);
    return found;
}

static bool read_options(int argc, char **argv, struct options *options)
{
    static const struct option known[] = {
        {"layer", required_argument, NULL, 'l'},
        {"preload", required_argument, NULL, 'p'},
        {"driver", required_argument, NULL, 'd'},
        {"only", required_argument, NULL, 'o'},
        {"frames", required_argument, NULL, 'f'},
        {"rounds", required_argument, NULL, 'r'},
        {"dynamic-rendering", no_argument, NULL, 'v'},
        {"pipeline-per-draw", no_argument, NULL, 'v'},
        {0},
    };
    static char manifest[PATH_MAX];
    for (int index, letter; (letter = getopt_long(argc, argv, "", known, &index)) != -1;) {
        switch (letter) {
        case 'l':
            if (!add_layer(options, optarg))
                return false;
            break;
        case 'p':
            if (!add_preload(options, optarg))
                return false;
            break;
        case 'd':
            options->conditions.driver =
                strstr(optarg, ".json") ? realpath(optarg, manifest) : optarg;
            break;
        case 'o':
            options->only = optarg;
            break;
        case 'f':
            options->conditions.frames = (int)strtol(optarg, NULL, 10);
            break;
        case 'r':
            options->rounds = (int)strtol(optarg, NULL, 10);
            break;
        case 'v':
            strings_add(&options->variants, "--%s", known[index].name);
            break;
        default:
            return false;
        }
    }
    return optind == argc && options->conditions.driver && options->conditions.frames > 0 &&
           options->rounds > 0 && options->rounds <= MAX_ROUNDS && selects_anything(options);
}

int main(int argc, char **argv)
{
    static struct options options = {
        .conditions = {.frames = 1000, .driver = "null", .variants = options.variants.items},
        .rounds = 11,
    };
    if (!read_options(argc, argv, &options)) {
        fputs(usage, stderr);
        return 2;
    }

    setvbuf(stdout, NULL, _IOLBF, 0);
    printf(
        "CPU time per frame, all threads: the median (and quartiles) of %d rounds of %d frames\n",
        options.rounds, options.conditions.frames);
    for (size_t i = 0; i < options.variants.count; i++)
        printf("with %s\n", options.variants.items[i]);
    /* First, while we are small: a child's peak memory starts at its parent's size. */
    if (is_selected(&options, "report"))
        measure_reports(&options);
    for (size_t i = 0; i < workload_count; i++)
        if (is_selected(&options, workloads[i].name))
            measure_overhead(&workloads[i], &options);
    return 0;
}
