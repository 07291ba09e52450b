/* Measures the CPU time and memory of each `tilemeter` command, on captures of several lengths. */
#include "tests/bench/workloads.h"
#include "tests/support/files.h"
#include "tests/support/tool.h"

#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char usage[] =
    "Usage: tool_bench [--only TEXT] [--rounds N] SECONDS...\n"
    "Times each command on a capture of each length, at 60 fps with 100 passes a frame.\n"
    "  --only TEXT  only the rows, such as 'plain: report --json', that contain TEXT\n"
    "  --rounds N   take the least of N runs (1)\n"
    "Captures go under TMPDIR. An hour needs 2.5 GB there.\n"
    "\n"
    "Example: tool_bench 1 360 3600\n";

enum { FPS = 60, PASSES = 100, TIME_LIMIT_S = 3600 };

/* Rows with the same traits, which are long_capture's, share a capture. A command is the shell's,
 * and runs beside the capture `c`. Later rows see what an import has kept. */
static const struct row {
    const char *traits, *name, *command;
    int status;
    const char *says; /* on standard error */
} rows[] = {
    {"plain", "report", "report c", 0, ""},
    {"plain", "report --json", "report c --json", 0, ""},
    {"plain", "report --csv", "report c --csv", 0, ""},
    {"plain", "report --html", "report c --html page.html", 0, ""},
    {"plain", "report --frame", "report c --frame 30", 0, ""},
    {"plain", "diff", "diff c twin", 0, ""},
    {"plain", "check", "check c --max-mb-per-frame 1000 --max-peak-mb 1000", 0, ""},
    {"plain", "export --csv", "export c --csv", 0, ""},
    {"plain", "export --perfetto", "export c --perfetto -", 0, ""},
    {"plain", "shaders list", "shaders list c", 0, ""},
    {"plain", "shaders show", "shaders show c $(ls c/shaders | head -n 1)", 0, ""},
    {"plain", "shaders compare", "shaders compare c twin --compiler malioc", 0, ""},
    {"plain", "try, to the launch", "try c -o tried -- true", 2, "true used no graphics API"},
    {"plain", "run, the summary", "run -o ran.$$ --run long -- cp -al c/. ran.$$", 0, "G-buffer"},
    {"gles", "report --json", "report c --json", 0, ""},
    {"gles", "shaders export", "shaders export c --shader-db corpus.$$", 0, ""},
    {"counted", "report --json", "report c --json", 0, ""},
    {"counted", "counters", "counters c", 0, ""},
    {"counted", "export --csv", "export c --csv", 0, ""},
    {"counted", "export --perfetto", "export c --perfetto -", 0, ""},
    {"numbered", "report --json", "report c --json", 0, ""},
    {"numbered", "export --csv", "export c --csv", 0, ""},
    {"headless", "report --json", "report c --json", 0, ""},
    {"csv", "counters --import", "counters c --import c/samples.csv", 0, "later reports use it"},
    {"csv", "counters", "counters c", 0, ""},
    {"csv", "counters --csv", "counters c --csv", 0, ""},
    {"csv", "report --frame", "report c --frame 30", 0, ""},
    {"csv", "report --json", "report c --json", 0, ""},
    {"csv", "export --perfetto", "export c --perfetto -", 0, ""},
    {"trace", "counters --import", "counters c --import c/*.pftrace", 0, "later reports use it"},
    {"stages", "counters --import", "counters c --import c/*.pftrace", 0, "were joined to passes"},
    {"stages", "report --json", "report c --json", 0, ""},
};

struct options {
    const char *only;
    long rounds;
};

static struct process run_in(const char *directory, const char *script)
{
    return process_run((struct command){
        .arguments = STRINGS("sh", "-c", script, (TILEMETER_TOOL), (LONG_CAPTURE), (STAND_IN_DIR)),
        .directory = directory,
        .time_limit_s = TIME_LIMIT_S});
}

/* Speed must not come from loss. */
static void check_capture(const char *directory, long seconds)
{
    struct process process = run_in(directory, "exec \"$0\" report c --json");
    assert_status(&process, 0);
    json_t *report = json_loads(process.out, 0, NULL), *stream = only_stream(report);
    json_int_t executions = 0;
    for (size_t i = 0; i < length_of(stream, "passes"); i++)
        executions += integer_of(element(stream, "passes", i), "executions");
    assert_boolean(stream, "complete", true);
    assert_integer(stream, "frames", seconds * FPS);
    assert_length(stream, "passes", PASSES);
    require(executions == seconds * FPS * PASSES);
    json_decref(report);
    process_free(&process);
}

static struct text make_capture(const char *traits, long seconds)
{
    struct text directory = scratch_create("tool-bench");
    struct process maker = run_in(
        directory.chars, text_format("\"$1\" c %ld %s && cp -al c twin", seconds, traits).chars);
    assert_status(&maker, 0);
    process_free(&maker);
    check_capture(directory.chars, seconds);
    return directory;
}

static void measure(const struct row *row, const char *directory, long seconds, long rounds)
{
    struct text script = text_format("PATH=\"$2:$PATH\"; exec \"$0\" %s >/dev/null", row->command);
    double least = 0, megabytes = 0;
    for (long round = 0; round < rounds; round++) {
        struct process process = run_in(directory, script.chars);
        assert_status(&process, row->status);
        assert_contains(process.err, row->says);
        /* Progress is for terminals only. */
        require(!strchr(process.err, '\r'));
        double time = cpu_seconds_of(&process);
        least = round == 0 || time < least ? time : least;
        megabytes = (double)process.usage.ru_maxrss * 1024 / 1e6;
        process_free(&process);
    }
    printf("  %-9s %-19s %8.3f s %6.1f MB %7.2f\n", text_format("%s:", row->traits).chars,
           row->name, least, megabytes, (double)seconds * FPS * PASSES / 1e6 / least);
}

static void measure_all(long seconds, const struct options *options)
{
    printf("\n%ld s of play: CPU time, peak memory, million executions a second\n", seconds);
    const char *traits = NULL;
    struct text directory;
    for (const struct row *row = rows; row < rows + COUNT_OF(rows); row++) {
        if (!strstr(text_format("%s: %s", row->traits, row->name).chars, options->only))
            continue;
        if (!traits || strcmp(traits, row->traits) != 0) {
            if (traits)
                scratch_remove(directory.chars);
            directory = make_capture(traits = row->traits, seconds);
        }
        measure(row, directory.chars, seconds, options->rounds);
    }
    if (traits)
        scratch_remove(directory.chars);
}

int main(int argc, char **argv)
{
    static const struct option known[] = {
        {"only", required_argument, NULL, 'o'}, {"rounds", required_argument, NULL, 'r'}, {0}};
    struct options options = {.only = "", .rounds = 1};
    bool is_sound = true;
    for (int letter; (letter = getopt_long(argc, argv, "", known, NULL)) != -1;) {
        if (letter == 'o')
            options.only = optarg;
        else if (letter == 'r')
            options.rounds = strtol(optarg, NULL, 10);
        else
            is_sound = false;
    }
    for (int i = optind; i < argc; i++)
        is_sound &= strtol(argv[i], NULL, 10) > 0;
    if (!is_sound || optind == argc || options.rounds < 1) {
        fputs(usage, stderr);
        return 2;
    }
    setvbuf(stdout, NULL, _IOLBF, 0);
    for (int i = optind; i < argc; i++)
        measure_all(strtol(argv[i], NULL, 10), &options);
    return 0;
}
