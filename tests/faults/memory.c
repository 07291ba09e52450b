/* The interposer's heap stays flat while objects come and go. */
#include "tests/faults/memory.h"

#include "tests/mali/fake_mali.h"

#include <inttypes.h>
#include <stdio.h>

/* Lists that are swept from time to time rise and fall by less than this. */
enum { SLACK_BYTES = 4096, PROMISED_BYTES = 16000000 };

static int64_t weigh(void)
{
    await_writer();
    return probe.kept_bytes;
}

void require_flat(void (*step)(void *context), void *context, uint64_t warm_up, uint64_t steps)
{
    for (uint64_t i = 0; i < warm_up; i++)
        step(context);
    int64_t before = weigh();
    for (uint64_t i = warm_up; i < steps; i++)
        step(context);
    int64_t after = weigh();
    printf("%" PRId64 " bytes after %" PRIu64 " steps, %" PRId64 " after %" PRIu64
           "; at most %" PRId64 " with unwritten records\n",
           before, warm_up, after, steps, probe.peak_bytes);
    fflush(stdout);
    require(before > 0 && after <= before + SLACK_BYTES + app_late_bytes);
    require(after < PROMISED_BYTES && (!is_full() || probe.peak_bytes < PROMISED_BYTES));
}

void draw_frame(void *lane)
{
    lane_frame(lane);
}

/* Isolation waits for the GPU at each pass. */
static uint64_t frame_count(void)
{
    return !is_full() ? 2000 : mode == MALI_ISOLATED ? 20000 : 1000000;
}

static void churns(void)
{
    probe.weighs = true;
    struct lane *lane = app_open();
    require_flat(draw_frame, lane, is_full() ? 2000 : frame_count() / 3, frame_count());
    app_close(lane);
}

FAULT_TEST(memory_is_flat_over_many_frames)
{
    struct run run;
    run_app(&run, churns);
    expect_whole(&run, frame_count());
    run_free(&run);
}

static uint64_t session_count(void)
{
    return is_full() ? 1000 : 8;
}

static void reopens(void)
{
    probe.weighs = true;
    int64_t first = 0;
    for (uint64_t i = 0; i < session_count(); i++) {
        draw_session(1);
        first = i > 1 ? first : probe.kept_bytes;
    }
    /* Less than a byte for each. The encoder's scratch space grows as numbers get longer. */
    require(probe.kept_bytes - first < (int64_t)session_count() - 2);
    require(fake_mali_open_files() == 0);
}

FAULT_TEST(memory_is_flat_over_many_devices_or_contexts)
{
    struct run run;
    run_app(&run, reopens);
    expect_whole(&run, session_count());
    run_free(&run);
}
