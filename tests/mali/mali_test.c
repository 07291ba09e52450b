/* The Mali source against the fake kernel driver. Counter positions and formulas are from the
 * database of Arm's libGPUCounters. */
#include "capture/counters/mali.h"
#include "capture/platform.h"
#include "tests/mali/fake_mali.h"
#include "tests/support/test.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Of the fake's default GPU. */
enum { SLICES = 2, CORES = 4, BUS_BYTES = 256 / 8 };

#define FRONT(index) ((double)fake_mali_pattern(FAKE_FRONT_END, index))
#define TILER(index) ((double)fake_mali_pattern(FAKE_TILER, index))
#define MEMORY(index) ((double)fake_mali_pattern(FAKE_MEMORY, index) * SLICES)
#define CORE(index) ((double)fake_mali_pattern(FAKE_CORE, index) * CORES)

#define G72_VINSTR "id=0x62210000 csf=0 major=11 minor=13"
#define G76_VINSTR "id=0x72110000 csf=0 major=11 minor=31 buffers=4"
#define G78_PRFCNT "id=0x92020000 csf=0 major=11 minor=40"
#define G710_VINSTR "id=0xa8620000 minor=20"
#define G710_PRFCNT "id=0xa8620000 minor=21"
#define G715_PRFCNT "id=0xb8a20000 minor=14"
#define G720_PRFCNT "id=0xc8700000 minor=24"
#define G725_PRFCNT "id=0xd8300000 minor=30"
#define G1_PRFCNT "id=0x0e080000f0000000 minor=36"

static struct cap_source *started(const char *gpu, uint64_t period_ns)
{
    char problem[CAP_COUNTER_TEXT_SIZE];
    setenv(FAKE_MALI_VARIABLE, gpu, 1);
    struct cap_source *source = cap_mali_open(problem);
    if (!source)
        fail_test("%s: %s", gpu, problem);
    require(source->start(source, period_ns));
    return source;
}

static struct cap_sample sample_now(struct cap_source *source)
{
    struct cap_sample sample;
    require(source->request(source) && source->read(source, 60000, &sample) == CAP_SAMPLE_READ);
    return sample;
}

static void finish(struct cap_source *source)
{
    source->close(source);
    assert_int_equal(fake_mali_open_files(), 0);
}

/* -1 if the GPU has no such counter. */
static double value_of(const struct cap_source *source, const struct cap_sample *sample,
                       const char *name)
{
    for (uint32_t i = 0; i < source->set.count; i++)
        if (strcmp(source->set.counters[i].name, name) == 0)
            return sample->values[i];
    return -1;
}

struct expected {
    const char *name;
    double value;
};

#define EXPECT_PATTERN(gpu, ...) expect_pattern(gpu, (const struct expected[]){__VA_ARGS__, {0}})

static void expect_pattern(const char *gpu, const struct expected *expected)
{
    struct cap_source *source = started(text_format("%s pattern=1", gpu).chars, 0);
    struct cap_sample sample = sample_now(source);
    for (; expected->name; expected++)
        if (value_of(source, &sample, expected->name) != expected->value)
            fail_test("%s: %s is %f, not %f", gpu, expected->name,
                      value_of(source, &sample, expected->name), expected->value);
    finish(source);
}

static void counters_that_every_gpu_keeps_in_one_place(void **state)
{
    (void)state;
    static const char *const gpus[] = {G72_VINSTR,  G76_VINSTR,  G78_PRFCNT,
                                       G710_VINSTR, G710_PRFCNT, G715_PRFCNT,
                                       G720_PRFCNT, G725_PRFCNT, G1_PRFCNT};
    for (size_t i = 0; i < COUNT_OF(gpus); i++)
        EXPECT_PATTERN(
            gpus[i], {"external_read_bytes", MEMORY(32) * BUS_BYTES},
            {"external_write_bytes", MEMORY(47) * BUS_BYTES},
            {"external_read_stall_cycles", MEMORY(33)}, {"external_write_stall_cycles", MEMORY(48)},
            {"front_end_read_bytes", CORE(55) * 16}, {"load_store_read_bytes", CORE(57) * 16},
            {"texture_read_bytes", CORE(59) * 16}, {"tile_write_bytes", CORE(62) * 16},
            {"visible_primitives", TILER(11)}, {"sample_culled_primitives", TILER(14)},
            {"partial_quads", CORE(10)}, {"late_depth_tested_quads", CORE(15)},
            {"late_depth_killed_quads", CORE(16)}, {"core_active_cycles", CORE(26)},
            {"load_store_cycles", CORE(44) + CORE(45) + CORE(46) + CORE(47) + CORE(48)});
}

static void job_manager_counters(void **state)
{
    (void)state;
    EXPECT_PATTERN(G72_VINSTR, {"gpu_active_cycles", FRONT(6)},
                   {"external_bus_cycles", FRONT(6) * SLICES}, {"fragment_queue_cycles", FRONT(10)},
                   {"non_fragment_queue_cycles", FRONT(18)}, {"compute_queue_cycles", -1},
                   {"load_store_write_bytes", CORE(61) * 16}, {"coverage_quads", CORE(9)},
                   {"arithmetic_cycles", CORE(28)}, {"texture_cycles", CORE(40)});
    EXPECT_PATTERN(G76_VINSTR, {"load_store_write_bytes", (CORE(61) + CORE(63)) * 16},
                   {"texture_cycles", CORE(43)}, {"depth_quads", CORE(11)});
    EXPECT_PATTERN(G78_PRFCNT, {"coverage_quads", CORE(11)}, {"texture_cycles", CORE(39)},
                   {"varying_cycles", CORE(50) + CORE(51)},
                   {"input_primitives", TILER(11) + TILER(12) + TILER(13) + TILER(14)});
}

static void command_stream_counters(void **state)
{
    (void)state;
    EXPECT_PATTERN(G710_VINSTR, {"gpu_active_cycles", FRONT(4)},
                   {"fragment_queue_cycles", FRONT(32) - FRONT(38)},
                   {"non_fragment_queue_cycles", FRONT(16) - FRONT(22)},
                   {"compute_queue_cycles", FRONT(24) - FRONT(30)},
                   {"varying_cycles", (CORE(50) + CORE(51)) / 2});
    EXPECT_PATTERN(G715_PRFCNT, {"gpu_active_cycles", FRONT(6)},
                   {"culled_primitives", TILER(12) + TILER(13) + TILER(14)},
                   {"varying_cycles", (CORE(50) + CORE(51)) / 4});
    EXPECT_PATTERN(G720_PRFCNT, {"gpu_active_cycles", FRONT(4)}, {"texture_cycles", CORE(35)},
                   {"culled_primitives", TILER(12) + TILER(13) + TILER(14) + TILER(70)});
    EXPECT_PATTERN(G725_PRFCNT, {"fragment_queue_cycles", FRONT(48) - FRONT(54)},
                   {"non_fragment_queue_cycles", FRONT(64) - FRONT(70)},
                   {"compute_queue_cycles", FRONT(32) - FRONT(38)}, {"depth_quads", 4 * CORE(9)});
    EXPECT_PATTERN(G1_PRFCNT, {"load_store_write_bytes", CORE(61) * 16});
}

static void the_busiest_arithmetic_pipeline_counts(void **state)
{
    (void)state;
    static const struct {
        const char *gpu;
        uint64_t fma, convert, special, second_slot, expected;
    } cases[] = {
        {G78_PRFCNT, 900, 300, 100, 0, 900},
        {G78_PRFCNT, 100, 300, 100, 0, 400},
        {G710_PRFCNT, 900, 300, 100, 0, 900 + 300 + 100},
        {G715_PRFCNT, 900, 300, 100, 0, 300 + 100 + (900 - 400) / 2},
        {G720_PRFCNT, 100, 500, 100, 0, 500 + 100},
        {G725_PRFCNT, 900, 300, 100, 200, 900 + 300 + 100 - 200},
        {G1_PRFCNT, 900, 300, 100, 700, 700},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct cap_source *source = started(cases[i].gpu, 0);
        fake_mali_add(FAKE_CORE, 27, cases[i].fma);
        fake_mali_add(FAKE_CORE, 28, cases[i].convert);
        fake_mali_add(FAKE_CORE, 29, cases[i].special);
        fake_mali_add(FAKE_CORE, 118, cases[i].second_slot);
        struct cap_sample sample = sample_now(source);
        assert_int_equal(value_of(source, &sample, "arithmetic_cycles"), cases[i].expected);
        finish(source);
    }
}

static const char *const both_readers[] = {G710_VINSTR, G710_PRFCNT};

static void periodic_samples_follow_each_other_and_lose_nothing(void **state)
{
    (void)state;
    for (size_t i = 0; i < COUNT_OF(both_readers); i++) {
        const uint64_t before = cap_monotonic_ns();
        struct cap_source *source = started(both_readers[i], 100000);
        struct cap_sample sample = {0};
        /* Past the end of either ring. */
        for (uint64_t beats = 1, last_end = 0; beats <= 40; beats++, last_end = sample.end_ns) {
            fake_mali_add(FAKE_MEMORY, 47, beats);
            require(source->read(source, 60000, &sample) == CAP_SAMPLE_READ);
            assert_int_equal(value_of(source, &sample, "external_write_bytes"), beats * BUS_BYTES);
            require(last_end ? sample.start_ns == last_end : sample.start_ns >= before);
        }
        const uint64_t drift_ns = 1000000;
        assert_in_range(sample.end_ns, before + 40 * UINT64_C(100000) - drift_ns,
                        cap_monotonic_ns() + drift_ns);
        finish(source);
    }
}

static void a_spoilt_sample_is_unknown(void **state)
{
    (void)state;
    for (size_t i = 0; i < COUNT_OF(both_readers); i++) {
        struct cap_source *source = started(text_format("%s spoil=1", both_readers[i]).chars, 0);
        struct cap_sample sample = sample_now(source);
        require(isnan(value_of(source, &sample, "external_write_bytes")));
        finish(source);
    }
}

static void a_refused_reader_leaves_no_file_open(void **state)
{
    (void)state;
    char problem[CAP_COUNTER_TEXT_SIZE];
    for (size_t i = 0; i < COUNT_OF(both_readers); i++) {
        setenv(FAKE_MALI_VARIABLE, text_format("%s busy=1", both_readers[i]).chars, 1);
        struct cap_source *source = cap_mali_open(problem);
        require(source && !source->start(source, 0));
        finish(source);
    }
}

static void other_gpus_get_a_message(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {NULL, "only with a Mali GPU"},
        {"id=0x08800020 csf=0 major=11", "ID 0x8800020 is unknown"},
        {"id=0x69560010 csf=0 major=11", "ID 0x69560010 is unknown"},
        {"id=0xa8650000", "ID 0xa8650000 is unknown"},
        {"id=0x0f080000f0000000 minor=40", "ID 0xf080000f0000000 is unknown"},
        {"major=0", "since r21"},
        {"id=0xb8a20000 minor=9", "since r21"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char problem[CAP_COUNTER_TEXT_SIZE];
        if (cases[i][0])
            setenv(FAKE_MALI_VARIABLE, cases[i][0], 1);
        else
            unsetenv(FAKE_MALI_VARIABLE);
        require(!cap_mali_open(problem));
        assert_contains(problem, cases[i][1]);
        assert_int_equal(fake_mali_open_files(), 0);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(counters_that_every_gpu_keeps_in_one_place),
        cmocka_unit_test(job_manager_counters),
        cmocka_unit_test(command_stream_counters),
        cmocka_unit_test(the_busiest_arithmetic_pipeline_counts),
        cmocka_unit_test(periodic_samples_follow_each_other_and_lose_nothing),
        cmocka_unit_test(a_spoilt_sample_is_unknown),
        cmocka_unit_test(a_refused_reader_leaves_no_file_open),
        cmocka_unit_test(other_gpus_get_a_message),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
