/* SIGKILL at random moments. The quick form measures the loss in turns of the stream's thread,
 * which no load can upset. The long form measures it in time as well. */
#include "tests/faults/run.h"

#include "capture/array.h"
#include "capture/hash.h"
#include "capture/platform.h"
#include "tests/support/files.h"
#include "tests/support/tool.h"

#include <glob.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { KILLED = 128 + SIGKILL, MAX_FRAMES = 1 << 16, PROMISED_NS = 250000000 };

static struct progress {
    _Atomic bool is_starting;
    _Atomic uint64_t frames, written_frames;
    uint64_t ended_ns[MAX_FRAMES];
} * progress;

static uint64_t fatal_write;

static void draws_until_killed(void)
{
    probe.faults[FAULT_KILL] = (struct fault){0, fatal_write, fatal_write};
    progress->is_starting = true;
    struct lane *lane = app_open();
    for (uint64_t frames_then = 0, takes_then = 0; progress->frames < MAX_FRAMES; usleep(2000)) {
        lane_frame(lane);
        progress->ended_ns[progress->frames] = cap_monotonic_ns();
        progress->frames++;
        /* The first of the two takes had those frames, and the second came after its write. */
        if (probe.takes >= takes_then + 2) {
            progress->written_frames = frames_then;
            frames_then = progress->frames;
            takes_then = probe.takes;
        }
    }
    pause();
}

static void start(struct run *run, uint64_t write)
{
    progress = progress ? progress : shared_memory(sizeof *progress);
    progress->is_starting = false;
    progress->frames = progress->written_frames = 0;
    fatal_write = write;
    run_start(run, draws_until_killed);
}

static void expect_whole_shaders(const struct run *run)
{
    glob_t files;
    if (glob(text_format("%s/capture/shaders/*", run->directory.chars).chars, 0, NULL, &files) != 0)
        return;
    for (size_t i = 0; i < files.gl_pathc; i++) {
        size_t size;
        char *code = file_read(files.gl_pathv[i], &size);
        const char *name = strrchr(files.gl_pathv[i], '/') + 1;
        expect(run, strtoull(name, NULL, 16) == XXH3_64bits(code, size));
        free(code);
    }
    globfree(&files);
}

static void check_remains(struct run *run)
{
    run_wait(run);
    const struct summary *summary = &run->summary;
    expect(run, run->status == KILLED && run->warnings == 0 && !summary->ends_cleanly);
    expect(run, summary->frames >= progress->written_frames);
    expect(run, summary->frames <= progress->frames + 1);
    expect(run, summary->executions >= APP_PASSES * summary->frames);
    expect(run, summary->executions <= APP_PASSES * (summary->frames + 1));
    expect_whole_shaders(run);
    if (summary->exists) {
        json_t *report = tool_report(text_format("%s/capture", run->directory.chars).chars, NULL);
        assert_boolean(only_stream(report), "complete", false);
        json_decref(report);
    }
}

/* A program that has died by itself fails the checks that follow. */
static bool is_running(const struct run *run)
{
    siginfo_t child = {0};
    return waitid(P_PID, (id_t)run->pid, &child, WEXITED | WNOHANG | WNOWAIT) == 0 && !child.si_pid;
}

/* Every other kill comes early, and the rest after something must have been written. */
FAULT_TEST(kills_at_random_moments)
{
    uint64_t worst_ns = 0;
    int kills = is_full() ? 125 : 2, captures = 0;
    for (int i = 0; i < kills; i++) {
        struct run run;
        start(&run, 0);
        while (is_running(&run) && (i % 2 ? !progress->written_frames : !progress->is_starting))
            usleep(1000);
        usleep((useconds_t)random_below(i % 4 ? 100000 : 10000));
        uint64_t killed_ns = cap_monotonic_ns();
        require(kill(run.pid, SIGKILL) == 0);
        check_remains(&run);

        uint64_t first_lost = run.summary.frames;
        if (first_lost < progress->frames && progress->ended_ns[first_lost] < killed_ns)
            worst_ns = CAP_MAX(worst_ns, killed_ns - progress->ended_ns[first_lost]);
        expect(&run, !is_full() || worst_ns <= PROMISED_NS);
        captures += run.summary.exists;
        run_free(&run);
    }
    print_message("%d kills left %d captures; the oldest lost frame was %.0f ms old\n", kills,
                  captures, (double)worst_ns / 1e6);
}

/* The first writes are the file's header and the shaders. */
PLAIN_TEST(kills_in_the_middle_of_a_write)
{
    for (uint64_t write = 1; write <= 6; write++) {
        struct run run;
        start(&run, write);
        check_remains(&run);
        run_free(&run);
    }
}
