/* One fault at each of the places where it can strike, in turn. */
#include "tests/faults/run.h"

#include <inttypes.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

enum { FRAMES = 2, FRAMES_WITH_FENCES = 20, BATCH = 24 };
#define NEVER UINT64_MAX

static struct sweep {
    enum fault_kind kind;
    bool lasts;          /* once it has begun */
    uint64_t frames;     /* in the first of two sessions */
    uint64_t quick_runs; /* in the quick form */
    void (*check)(const struct run *run, const struct summary *clean);
    int signal_flags;

    uint64_t event;
    uint64_t *event_count; /* shared */
} sweep;

static void exit_at_once(int signal)
{
    (void)signal;
    exit(0); /* NOLINT(bugprone-signal-handler,cert-sig30-c): unsafe, but apps do it */
}

/* A fault in the second session comes after the file has had an end. */
static void two_sessions(void)
{
    struct fault *fault = &probe.faults[sweep.kind];
    *fault = (struct fault){0, sweep.event, sweep.lasts ? NEVER : sweep.event};
    const struct sigaction action = {.sa_handler = exit_at_once, .sa_flags = sweep.signal_flags};
    sigaction(SIGTERM, &action, NULL);
    draw_session(sweep.frames);
    draw_session(1);
    *sweep.event_count = fault->count;
}

static void run_batch(uint64_t *next, uint64_t last, uint64_t stride, const struct summary *clean)
{
    static struct run runs[BATCH];
    uint64_t first = *next;
    size_t count = 0;
    for (; count < BATCH && *next <= last; *next += stride) {
        sweep.event = *next;
        run_start(&runs[count++], two_sessions);
    }
    for (size_t i = 0; i < count; i++) {
        run_wait(&runs[i]);
        runs[i].log = text_format("%.1900s(the fault was at event %" PRIu64 ")", runs[i].log.chars,
                                  first + i * stride);
        expect(&runs[i], runs[i].status == 0);
        sweep.check(&runs[i], clean);
        run_free(&runs[i]);
    }
}

static void run_sweep(struct sweep settings)
{
    sweep = settings;
    sweep.event = NEVER;
    sweep.event_count = shared_memory(sizeof *sweep.event_count);
    struct run clean;
    run_app(&clean, two_sessions);
    expect_whole(&clean, sweep.frames + 1);
    run_free(&clean);

    uint64_t events = *sweep.event_count;
    uint64_t stride = is_full() ? 1 : (events + sweep.quick_runs - 1) / sweep.quick_runs;
    require(events > 0);
    print_message("%" PRIu64 " events, in steps of %" PRIu64 "\n", events, stride);
    for (uint64_t next = 1 + random_below(stride); next <= events;)
        run_batch(&next, events, stride, &clean.summary);
}

/* Counters may be unknown for a pass, since the capture then has the reason. */
static void check_same_or_excused(const struct run *run, const struct summary *clean)
{
    const struct summary *summary = &run->summary;
    if (!summary_is_complete(summary)) {
        expect(run, run->warnings > 0);
        return;
    }
    expect(run, summary->digest == clean->digest && summary->frames == clean->frames);
    expect(run, summary->times == clean->times);
    expect(run, summary->counted + summary->uncounted == clean->counted + clean->uncounted);
}

FAULT_TEST(sweeps_an_allocation_fails)
{
    run_sweep((struct sweep){FAULT_ALLOCATION, .frames = FRAMES, .quick_runs = 16,
                             .check = check_same_or_excused});
}

FAULT_TEST(sweeps_allocations_fail_from_then_on)
{
    run_sweep((struct sweep){FAULT_ALLOCATION, .lasts = true, .frames = FRAMES, .quick_runs = 4,
                             .check = check_same_or_excused});
}

static void runs_out_between_sessions(void)
{
    draw_session(FRAMES);
    probe.faults[FAULT_ALLOCATION] = (struct fault){0, 1, NEVER};
    draw_session(1);
}

PLAIN_TEST(sweeps_allocations_fail_once_the_file_has_had_its_end)
{
    struct run run;
    run_app(&run, runs_out_between_sessions);
    expect(&run, !summary_is_complete(&run.summary) && run.warnings > 0);
    expect(&run, run.summary.frames == FRAMES);
    run_free(&run);
}

FAULT_TEST(sweeps_a_driver_call_fails)
{
    run_sweep((struct sweep){FAULT_DRIVER_CALL, .frames = is_full() ? FRAMES_WITH_FENCES : FRAMES,
                             .quick_runs = 16, .check = check_same_or_excused});
}

static void check_full_disk(const struct run *run, const struct summary *clean)
{
    check_same_or_excused(run, clean);
    if (!summary_is_complete(&run->summary))
        expect(run, run->warnings == 1 && strstr(run->log.chars, "No space left on device"));
}

FAULT_TEST(sweeps_the_disk_fills)
{
    run_sweep((struct sweep){FAULT_DISK, .lasts = true, .frames = FRAMES, .quick_runs = 4,
                             .check = check_full_disk});
}

/* That the app ends at all is the test. */
static void check_no_more_than_was_drawn(const struct run *run, const struct summary *clean)
{
    expect(run, run->summary.executions <= clean->executions);
}

FAULT_TEST(sweeps_a_signal_handler_exits_while_we_hold_a_lock)
{
    run_sweep((struct sweep){FAULT_LOCK, .frames = 1, .quick_runs = 8,
                             .check = check_no_more_than_was_drawn});
}

/* These are the flags of signal() in strict ISO C. */
PLAIN_TEST(sweeps_a_handler_that_leaves_its_signal_unblocked_exits_while_we_hold_a_lock)
{
    run_sweep((struct sweep){FAULT_LOCK, .frames = 1, .quick_runs = 24,
                             .check = check_no_more_than_was_drawn,
                             .signal_flags = (int)(SA_NODEFER | SA_RESETHAND)});
}
