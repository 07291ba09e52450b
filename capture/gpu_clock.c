#include "capture/gpu_clock.h"

/* Nanoseconds from `from` to `to` by the shorter way round the counter; negative if `to` is
 * earlier. */
static int64_t span_ns(const struct cap_gpu_clock *clock, uint64_t from, uint64_t to)
{
    uint32_t unused_bits = 64 - clock->valid_bits;
    double ns = (double)((int64_t)((to - from) << unused_bits) >> unused_bits) * clock->tick_ns;
    /* Keeps a junk timestamp from overflowing the conversion. */
    const double limit = 4e18;
    return ns > limit || ns < -limit ? 0 : (int64_t)(ns < 0 ? ns - 0.5 : ns + 0.5);
}

struct cap_time cap_gpu_clock_convert(const struct cap_gpu_clock *clock, struct cap_ticks ticks)
{
    int64_t start = (int64_t)clock->host_ns + span_ns(clock, clock->ticks, ticks.start);
    int64_t duration = span_ns(clock, ticks.start, ticks.end);
    if (start <= 0 || duration < 0)
        return (struct cap_time){0};
    return (struct cap_time){(uint64_t)start, (uint64_t)start + (uint64_t)duration};
}

void cap_gpu_clock_estimate(struct cap_gpu_clock *clock, struct cap_ticks work,
                            uint64_t submitted_ns, uint64_t seen_ns)
{
    struct cap_time time =
        clock->anchored ? cap_gpu_clock_convert(clock, work) : (struct cap_time){0};
    uint64_t start = time.start_ns;
    if (time.end_ns > seen_ns)
        start = time.end_ns - seen_ns < start ? start - (time.end_ns - seen_ns) : 0;
    clock->ticks = work.start;
    clock->host_ns = start > submitted_ns ? start : submitted_ns;
    clock->anchored = true;
}
