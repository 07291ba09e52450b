/* Measures the CPU time that tilemeter and other interposers add to a frame. */
#include "tests/bench/quartiles.h"
#include "tests/bench/workloads.h"
#include "tests/support/files.h"

#include <fnmatch.h>
#include <getopt.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char usage[] =
    "Usage: bench [OPTION]...\n"
    "  --layer NAME,LAYER,FOLDER  also run the Vulkan layer LAYER, whose manifest is in FOLDER\n"
    "  --preload NAME,LIBRARY     also run the GLES workloads with LIBRARY in LD_PRELOAD\n"
    "  --driver DRIVER            null (the default), system, or the path of a manifest\n"
    "  --only PATTERN             only workloads whose names match, as in '*-threads'; repeatable\n"
    "  --list                     name the workloads\n"
    "  --frames N                 frames in each run (100 to 1000, by the workload)\n"
    "  --rounds N                 runs of each interposer on each workload (11)\n"
    "\n"
    "Example: bench --layer validation,VK_LAYER_KHRONOS_validation,"
    "/usr/share/vulkan/explicit_layer.d\n"
    "         GALLIUM_NOOP=1 bench --only gles-40x125 --driver system --preload "
    "apitrace,PATH/egltrace.so\n";

enum { MAX_PEERS = 8, MAX_ROUNDS = 101, REPORT_ROUNDS = 5, LONG_CAPTURE_FACTOR = 10 };

struct options {
    struct conditions conditions;
    struct strings only;
    struct subject peers[MAX_PEERS];
    int peer_count, rounds;
    bool list;
};

static double capture_bytes(const char *directory)
{
    return (double)file_bytes(text_format("%s/*.tmc", directory).chars);
}

/* One row of a workload's results. */
struct series {
    const struct subject *subject;
    double microseconds[FIGURE_COUNT][MAX_ROUNDS];
};
enum { ROW_BASELINE, ROW_OURS, ROW_FIRST_PEER };

/* Differences and ratios are taken within a round, whose runs met much the same machine. */
static double added_in(const struct series *rows, int row, enum figure figure, int round)
{
    return rows[row].microseconds[figure][round] -
           (row == ROW_BASELINE ? 0 : rows[ROW_BASELINE].microseconds[figure][round]);
}

static void print_series(const struct series *rows, int row, int rounds)
{
    double values[MAX_ROUNDS];
    for (int round = 0; round < rounds; round++)
        values[round] = added_in(rows, row, FIGURE_CPU, round);
    struct quartiles time = quartiles_of(values, rounds);
    printf(row == ROW_BASELINE ? "  %-10s %9.1f %-22s" : "  %-10s %+9.1f %-22s",
           row == ROW_BASELINE ? "alone" : rows[row].subject->name, time.median,
           text_format("(%.1f to %.1f)", time.lower, time.upper).chars);

    for (int figure = FIGURE_MEDIAN_FRAME; figure < FIGURE_COUNT; figure++) {
        memcpy(values, rows[row].microseconds[figure], sizeof values);
        printf(" %7.0f", quartiles_of(values, rounds).median);
    }

    for (int round = 0; round < rounds; round++)
        values[round] =
            added_in(rows, ROW_OURS, FIGURE_CPU, round) / added_in(rows, row, FIGURE_CPU, round);
    struct quartiles ratio = quartiles_of(values, rounds);
    if (row >= ROW_FIRST_PEER && time.lower <= 0)
        printf("   lost in the noise");
    else if (row >= ROW_FIRST_PEER)
        printf("   %.3f (%.3f to %.3f)", ratio.median, ratio.lower, ratio.upper);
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

    const struct conditions *conditions = &options->conditions;
    struct measurement last = {0};
    double bytes_each = 0;
    for (int round = 0; round < options->rounds; round++) {
        /* The order rotates, so that no subject always follows the same other. */
        for (int turn = 0; turn < row_count; turn++) {
            int row = (round + turn) % row_count;
            struct text directory = scratch_create("bench");
            last = workload_run(workload, rows[row].subject, conditions, directory.chars);
            for (int figure = 0; figure < FIGURE_COUNT; figure++)
                rows[row].microseconds[figure][round] = last.seconds[figure] * 1e6;
            if (row == ROW_OURS)
                bytes_each = capture_bytes(directory.chars) /
                             (double)workload_check_capture(workload, conditions, directory.chars);
            scratch_remove(directory.chars);
        }
    }

    printf("\n%s: %d x %d passes x %d draws, on %s\n", workload->name,
           workload_frames(workload, conditions), workload->passes, workload->draws,
           last.device.chars);
    printf("%22s %30s %7s %7s   %s\n", "CPU", "median", "worst", "first", "tilemeter / this");
    for (int row = 0; row < row_count; row++)
        print_series(rows, row, options->rounds);
    printf("  capture    %9.1f bytes per execution\n", bytes_each);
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
    conditions.frames = workload_frames(most_passes, &conditions);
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
    bool found = options->only.count == 0;
    for (size_t i = 0; i < options->only.count; i++)
        found |= fnmatch(options->only.items[i], name, 0) == 0;
    return found;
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
        {"layer", required_argument, NULL, 'l'},  {"preload", required_argument, NULL, 'p'},
        {"driver", required_argument, NULL, 'd'}, {"only", required_argument, NULL, 'o'},
        {"frames", required_argument, NULL, 'f'}, {"rounds", required_argument, NULL, 'r'},
        {"list", no_argument, NULL, 'n'},         {0},
    };
    static char manifest[PATH_MAX];
    for (int letter; (letter = getopt_long(argc, argv, "", known, NULL)) != -1;) {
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
            strings_add(&options->only, "%s", optarg);
            break;
        case 'f':
            options->conditions.frames = (int)strtol(optarg, NULL, 10);
            break;
        case 'r':
            options->rounds = (int)strtol(optarg, NULL, 10);
            break;
        case 'n':
            options->list = true;
            break;
        default:
            return false;
        }
    }
    return optind == argc && options->conditions.driver && options->conditions.frames >= 0 &&
           options->rounds > 0 && options->rounds <= MAX_ROUNDS && selects_anything(options);
}

int main(int argc, char **argv)
{
    static struct options options = {.conditions.driver = "null", .rounds = 11};
    options.peers[options.peer_count++] = subject_floor();
    if (!read_options(argc, argv, &options)) {
        fputs(usage, stderr);
        return 2;
    }

    if (options.list) {
        for (size_t i = 0; i < workload_count; i++)
            puts(workloads[i].name);
        puts("report");
        return 0;
    }

    setvbuf(stdout, NULL, _IOLBF, 0);
    printf("Microseconds, each the median of %d rounds. CPU: for each frame, on all threads, with "
           "its\n"
           "quartiles. Then by the clock: a run's median frame, its worst, and its first.\n",
           options.rounds);
    /* First, while we are small: a child's peak memory starts at its parent's size. */
    if (is_selected(&options, "report"))
        measure_reports(&options);
    for (size_t i = 0; i < workload_count; i++)
        if (is_selected(&options, workloads[i].name))
            measure_overhead(&workloads[i], &options);
    return 0;
}
