/* Lost devices, threads, forks and exits. */
#include "tests/faults/run.h"

#include "tests/support/files.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { FRAMES = 3, OTHERS = APP_LANES - 1 };

static void loses_the_gpu(void)
{
    struct lane *lane = app_open();
    draw_frames(lane, FRAMES);
    lane_lose(lane);
    app_close(lane);
    probe.gpu_is_lost = false;
    draw_session(FRAMES);
}

FAULT_TEST(processes_a_lost_gpu_is_named_and_gives_no_false_figures)
{
    struct run run;
    run_app(&run, loses_the_gpu);
    expect(&run, run.summary.ends_cleanly && strstr(run.summary.excuses.chars, "was lost"));
    expect(&run, run.summary.times == 2 * FRAMES * APP_PASSES);
    expect(&run, mode != STATISTICS || run.summary.counted <= 2 * FRAMES * APP_PASSES);
    run_free(&run);
}

static struct worker {
    pthread_t thread;
    const struct lane *first;
    _Atomic uint64_t frames, limit;
} workers[OTHERS];

/* Relaxed, so that the counts hide no race from ThreadSanitizer. */
static void *work(void *argument)
{
    struct worker *worker = argument;
    struct lane *lane = lane_open(worker->first, 1 + (int)(worker - workers));
    do
        lane_frame(lane);
    while (atomic_fetch_add_explicit(&worker->frames, 1, memory_order_relaxed) + 1 <
           atomic_load_explicit(&worker->limit, memory_order_relaxed));
    lane_close(lane);
    return NULL;
}

static void start_workers(const struct lane *first, uint64_t frames)
{
    for (struct worker *worker = workers; worker < workers + OTHERS; worker++) {
        *worker = (struct worker){.first = first, .limit = frames};
        require(pthread_create(&worker->thread, NULL, work, worker) == 0);
    }
}

static void join_workers(void)
{
    for (int i = 0; i < OTHERS; i++)
        require(pthread_join(workers[i].thread, NULL) == 0);
}

static void await_workers(void)
{
    for (int i = 0; i < OTHERS; i++)
        for (uint64_t until = workers[i].frames + FRAMES; workers[i].frames < until;)
            usleep(1000);
}

static void stop_workers(void)
{
    await_workers();
    for (int i = 0; i < OTHERS; i++)
        workers[i].limit = 0;
    join_workers();
}

static uint64_t parallel_frames(void)
{
    return is_full() ? 3000 : 60;
}

static void draws_in_parallel(void)
{
    struct lane *lane = app_open();
    start_workers(lane, parallel_frames());
    draw_frames(lane, parallel_frames() / 2);
    await_writer();
    draw_frames(lane, parallel_frames() / 2);
    join_workers();
    app_close(lane);
}

FAULT_TEST(threads_that_draw_in_parallel_lose_nothing)
{
    struct run run;
    run_app(&run, draws_in_parallel);
    uint64_t passes = parallel_frames() * APP_LANES * APP_PASSES;
    expect(&run, summary_is_complete(&run.summary) && run.summary.frames == parallel_frames());
    expect(&run, run.summary.draws == passes && run.summary.times == passes);
    run_free(&run);
}

/* Our exit handlers run before this one, while the others draw. The drivers' run after it, and
 * would crash a thread that is drawing even without us. */
static void exits_while_others_draw(void)
{
    require(atexit(stop_workers) == 0);
    struct lane *lane = app_open();
    draw_frames(lane, FRAMES);
    start_workers(lane, UINT64_MAX);
    await_workers();
}

FAULT_TEST(threads_may_draw_while_the_process_exits)
{
    struct run run;
    run_app(&run, exits_while_others_draw);
    expect(&run, run.summary.frames == FRAMES && !run.summary.excuses.chars[0]);
    expect(&run, run.summary.draws >= (1 + 2 * OTHERS) * FRAMES * APP_PASSES);
    run_free(&run);
}

static void in_child(void (*app)(void))
{
    pid_t child = fork();
    if (child == 0) {
        alarm(60);
        app();
        _exit(0);
    }
    int status;
    require(waitpid(child, &status, 0) == child && status == 0);
}

static void exits(void)
{
    exit(0);
}

static void draws(void)
{
    draw_frames(app_open(), 1);
    exit(0);
}

/* Fails if it has inherited the GPU's counters or a capture file. */
static void executes(void)
{
    execlp("sh", "sh", "-c", "! ls -l /proc/$$/fd | grep -e memfd:mali -e tmc", NULL);
    abort();
}

static void forks(void)
{
    struct lane *lane = app_open();
    void (*const children[])(void) = {exits, draws, executes};
    for (size_t i = 0; i < COUNT_OF(children); i++) {
        draw_frames(lane, FRAMES);
#ifdef __SANITIZE_ADDRESS__
        /* With GCC 12, a child inherits the sanitizer's lock from a thread that is allocating. */
        await_writer();
#endif
        in_child(children[i]);
    }
    draw_frames(lane, FRAMES);
    app_close(lane);
}

FAULT_TEST(processes_that_are_forked_leave_the_parents_capture_whole)
{
    struct run run;
    run_app(&run, forks);
    expect_whole(&run, 4 * FRAMES);
    expect(&run, file_count(text_format("%s/capture/*.tmc", run.directory.chars).chars) == 2);
    run_free(&run);
}

static pthread_t parents_thread;
static _Atomic bool has_started;

static void *idle(void *unused)
{
    has_started = true;
    pause();
    return unused;
}

/* As Mesa does at exit. With glibc it returns at once, unless a new thread has that ID. */
static void draws_and_joins(void)
{
    draw_frames(app_open(), 1);
    await_writer();
    pthread_join(parents_thread, NULL);
}

static void forks_beside_a_thread(void)
{
    require(pthread_create(&parents_thread, NULL, idle, NULL) == 0);
    while (!has_started) /* it may allocate as it starts */
        usleep(1000);
    in_child(draws_and_joins);
}

PLAIN_TEST(processes_do_not_take_our_thread_for_one_of_their_parents)
{
    struct run run;
    run_app(&run, forks_beside_a_thread);
    run_free(&run);
}

static void forks_while_others_draw(void)
{
    struct lane *lane = app_open();
    draw_frames(lane, FRAMES);
    start_workers(lane, UINT64_MAX);
    await_workers();
    for (int i = 0; i < (is_full() ? 500 : 5); i++)
        in_child(executes);
    stop_workers();
    app_close(lane);
}

FAULT_TEST(processes_may_be_started_while_threads_draw)
{
    struct run run;
    run_app(&run, forks_while_others_draw);
    expect(&run, summary_is_complete(&run.summary) && run.summary.times == run.summary.draws);
    run_free(&run);
}

static void replaces_itself(void)
{
    draw_frames(app_open(), FRAMES);
    await_writer();
    executes();
}

FAULT_TEST(processes_that_call_exec_leave_an_incomplete_capture)
{
    struct run run;
    run_app(&run, replaces_itself);
    expect(&run, !run.summary.ends_cleanly && run.summary.times == FRAMES * APP_PASSES);
    run_free(&run);
}
