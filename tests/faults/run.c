#include "tests/faults/run.h"

#include "tests/mali/fake_mali.h"
#include "tests/null_driver/null_driver.h"
#include "tests/support/files.h"

#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum { TIME_LIMIT_S = 120, FULL_TIME_LIMIT_S = 3600 };

static void choose_counters(void)
{
    if (mode != PLAIN)
        setenv("TILEMETER_COUNTERS", mode == STATISTICS ? "stats" : "mali", true);
    /* One of each of the kernel's two readers. */
    setenv(FAKE_MALI_VARIABLE, mode == MALI ? "minor=21" : "csf=0 major=11 minor=35", true);
    if (mode == MALI_ISOLATED) {
        setenv("TILEMETER_COUNTER_METHOD", "isolated", true);
        setenv("NULL_DRIVER_THREADS", "1", true);
        setenv("NULL_DRIVER_VENDOR", "0x13b5", true); /* Arm */
    }
}

static _Noreturn void become(const struct run *run, void (*app)(void))
{
    /* cmocka would carry on with the next test, in this process. */
    setenv("CMOCKA_TEST_ABORT", "1", true);
    const int crashes[] = {SIGFPE, SIGILL, SIGSEGV, SIGBUS, SIGSYS};
    for (size_t i = 0; i < COUNT_OF(crashes); i++)
        signal(crashes[i], SIG_DFL);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    alarm(is_full() ? FULL_TIME_LIMIT_S : TIME_LIMIT_S);

    require(chdir(run->directory.chars) == 0);
    require(dup2(open("log", O_WRONLY | O_APPEND), STDERR_FILENO) == STDERR_FILENO);
    setenv("TILEMETER_OUTPUT", "capture", true);
    choose_counters();
    app();
    exit(0);
}

void run_start(struct run *run, void (*app)(void))
{
    *run = (struct run){.directory = scratch_create("faults")};
    file_write(text_format("%s/log", run->directory.chars).chars, "", 0);
    fflush(NULL);
    run->pid = fork();
    require(run->pid >= 0);
    if (run->pid == 0)
        become(run, app);
}

static int count_in(const char *text, const char *part)
{
    int count = 0;
    for (const char *found = text; (found = strstr(found, part)); found++)
        count++;
    return count;
}

void run_wait(struct run *run)
{
    int status;
    require(waitpid(run->pid, &status, 0) == run->pid);
    run->status = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
    char *log = file_read(text_format("%s/log", run->directory.chars).chars, NULL);
    run->log = text_format("%.2000s", log);
    run->warnings = count_in(log, "tilemeter: ");
    int complaints = count_in(log, NULL_DRIVER_COMPLAINT);
    free(log);
    expect(run, complaints == 0);
    run->summary =
        summary_of(text_format("%s/capture/*.%d-0.*.tmc", run->directory.chars, run->pid).chars);
}

void run_app(struct run *run, void (*app)(void))
{
    run_start(run, app);
    run_wait(run);
    expect(run, run->status == 0);
}

void run_free(const struct run *run)
{
    scratch_remove(run->directory.chars);
}

void run_fail(const struct run *run, const char *what)
{
    fail_test("expected %s\nin %s: status %d, %s\n%s", what, run->directory.chars, run->status,
              summary_text(&run->summary).chars, run->log.chars);
}

void expect_whole(const struct run *run, uint64_t frames)
{
    const struct summary *summary = &run->summary;
    expect(run, summary_is_complete(summary) && run->warnings == 0);
    expect(run, summary->frames == frames);
    expect(run, summary->executions == APP_PASSES * frames);
    expect(run, summary->draws == APP_PASSES * frames);
    expect(run, summary->times == APP_PASSES * frames);
    bool counts_passes = mode == STATISTICS || mode == MALI_ISOLATED;
    expect(run, summary->counted + summary->uncounted == (counts_passes ? APP_PASSES * frames : 0));
    expect(run, (summary->counted > 0) == counts_passes);
}

void *shared_memory(size_t size)
{
    void *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    require(memory != MAP_FAILED);
    return memory;
}

void draw_frames(struct lane *lane, uint64_t frames)
{
    while (frames--)
        lane_frame(lane);
}

void draw_session(uint64_t frames)
{
    struct lane *lane = app_open();
    draw_frames(lane, frames);
    app_close(lane);
}

/* The turn in progress may have polled the GPU too early. The next is whole, and has been written
 * when a third takes its records. */
void await_writer(void)
{
    for (uint64_t until = probe.takes + 3; probe.takes < until;)
        usleep(2000);
}
