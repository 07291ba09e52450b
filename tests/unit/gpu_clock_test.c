#include "capture/gpu_clock.h"
#include "tests/support/test.h"

#define SECOND UINT64_C(1000000000)

static void converts_across_a_wrap_of_the_counter(void **state)
{
    (void)state;
    const uint64_t range = UINT64_C(1) << 36;
    struct cap_gpu_clock clock = {
        .tick_ns = 52.5, .valid_bits = 36, .ticks = range - 100, .host_ns = 5 * SECOND};
    struct cap_time time = cap_gpu_clock_convert(&clock, (struct cap_ticks){range - 20, 180});
    assert_int_equal(time.start_ns, 5 * SECOND + 80 * 105 / 2);
    assert_int_equal(time.end_ns - time.start_ns, 200 * 105 / 2);
}

static void converts_ticks_from_before_the_anchor(void **state)
{
    (void)state;
    struct cap_gpu_clock clock = {
        .tick_ns = 1, .valid_bits = 64, .ticks = UINT64_C(1) << 62, .host_ns = SECOND};
    struct cap_time time =
        cap_gpu_clock_convert(&clock, (struct cap_ticks){clock.ticks - 7, clock.ticks - 4});
    assert_int_equal(time.start_ns, SECOND - 7);
    assert_int_equal(time.end_ns, SECOND - 4);
}

static void an_end_before_its_start_is_unknown(void **state)
{
    (void)state;
    struct cap_gpu_clock clock = {.tick_ns = 1, .valid_bits = 64, .host_ns = SECOND};
    assert_int_equal(cap_gpu_clock_convert(&clock, (struct cap_ticks){10, 9}).start_ns, 0);
}

static uint64_t estimated_start(struct cap_gpu_clock *clock, struct cap_ticks work,
                                uint64_t submitted, uint64_t seen)
{
    cap_gpu_clock_estimate(clock, work, submitted, seen);
    return cap_gpu_clock_convert(clock, work).start_ns;
}

static void an_estimate_stays_between_submit_and_readback(void **state)
{
    (void)state;
    struct cap_gpu_clock clock = {.tick_ns = 1, .valid_bits = 64};
    assert_int_equal(estimated_start(&clock, (struct cap_ticks){100, 150}, 1000, 2000), 1000);
    /* 5000 ticks on would be 6000, which fits. */
    assert_int_equal(estimated_start(&clock, (struct cap_ticks){5100, 5150}, 5900, 7000), 6000);
    /* 7000 would be before its submit. */
    assert_int_equal(estimated_start(&clock, (struct cap_ticks){6100, 6150}, 7030, 8000), 7030);
    /* 8030 to 8080 would end after its results were seen. */
    assert_int_equal(estimated_start(&clock, (struct cap_ticks){7100, 7150}, 7900, 8060), 8010);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(converts_across_a_wrap_of_the_counter),
        cmocka_unit_test(converts_ticks_from_before_the_anchor),
        cmocka_unit_test(an_end_before_its_start_is_unknown),
        cmocka_unit_test(an_estimate_stays_between_submit_and_readback),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
