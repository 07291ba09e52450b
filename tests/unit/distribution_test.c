#include "tests/support/test.h"
#include "tools/analysis/distribution.h"

#include <glib.h>
#include <stdlib.h>
#include <sys/resource.h>

static void an_even_count_gives_the_lower_median(void **state)
{
    (void)state;
    struct distribution distribution = {0};
    const uint64_t values[] = {4000001, 0, 4000000, 9000000};
    for (size_t i = 0; i < COUNT_OF(values); i++)
        distribution_add(&distribution, values[i], 1);
    assert_int_equal(distribution_reduce(&distribution), 4000000);
}

static void counts_weigh_values(void **state)
{
    (void)state;
    struct distribution distribution = {0};
    distribution_add(&distribution, 5, 3);
    distribution_add(&distribution, 9, 5);
    distribution_add(&distribution, 5, 1);
    assert_int_equal(distribution_reduce(&distribution), 9);
}

static void approximate_medians_are_within_one_percent_in_bounded_memory(void **state)
{
    (void)state;
    enum { COUNT = 1000003, STEP = 7919, SMALLEST = 50000 };
    struct distribution exact = {0}, approximate = {.approximate = true};
    /* Both are prime, so this visits each of 0 to COUNT - 1 once. */
    for (uint64_t i = 0; i < COUNT; i++) {
        distribution_add(&exact, SMALLEST + i * STEP % COUNT, 1);
        distribution_add(&approximate, SMALLEST + i * STEP % COUNT, 1);
    }
    const uint64_t median = SMALLEST + COUNT / 2;
    assert_in_range(approximate.used, 1, 128 * 6);
    assert_int_equal(distribution_reduce(&exact), median);
    assert_in_range(distribution_reduce(&approximate), median * 99 / 100, median * 101 / 100);
}

/* Each of 100,003 multiples of a large number comes twice, far apart. */
static uint32_t expect_exact_median(void)
{
    enum { COUNT = 100003, STEP = 7919 };
    const uint64_t unit = UINT64_MAX / COUNT;
    struct distribution distribution = {0};
    for (uint64_t i = 0; i < 2 * COUNT; i++)
        distribution_add(&distribution, i * STEP % COUNT * unit, 1);
    distribution_add(&distribution, 0, 2000);
    uint32_t bins = distribution.size;
    assert_int_equal(distribution_reduce(&distribution), (COUNT / 2 - 500) * unit);
    return bins;
}

static void exact_medians_need_bounded_memory_too(void **state)
{
    (void)state;
    assert_in_range(expect_exact_median(), 1, 1 << 14);
}

static void and_stay_exact_without_a_temporary_file(void **state)
{
    (void)state;
    struct rlimit usual;
    require(getrlimit(RLIMIT_NOFILE, &usual) == 0);
    require(setrlimit(RLIMIT_NOFILE, &(struct rlimit){0, usual.rlim_max}) == 0);
    uint32_t bins = expect_exact_median();
    require(setrlimit(RLIMIT_NOFILE, &usual) == 0);
    require(bins > 100003);
}

static int compare_values(const void *left, const void *right)
{
    uint64_t a = *(const uint64_t *)left, b = *(const uint64_t *)right;
    return (a > b) - (a < b);
}

/* Few values fill their tallies many times over, and those of all sizes push each other out. */
static void medians_agree_with_sorting(void **state)
{
    (void)state;
    enum { ADDED = 40001 };
    static uint64_t values[ADDED];
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int bits = 2; bits <= 62; bits += 6) {
        struct distribution exact = {0}, approximate = {.approximate = true};
        for (size_t i = 0; i < ADDED;) {
            uint64_t value = ((uint64_t)g_rand_int(random) << 32 | g_rand_int(random)) >>
                             (64 - g_rand_int_range(random, 1, bits + 1));
            uint64_t count = i / 3 == 333 ? 5000 : MIN(i % 3 + 1, ADDED - i);
            distribution_add(&exact, value, count);
            distribution_add(&approximate, value, count);
            while (count--)
                values[i++] = value;
        }
        qsort(values, ADDED, sizeof(*values), compare_values);
        uint64_t median = values[ADDED / 2];
        assert_int_equal(distribution_reduce(&exact), median);
        assert_in_range(distribution_reduce(&approximate), median - median / 128,
                        median + median / 128);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(medians_agree_with_sorting),
        cmocka_unit_test(an_even_count_gives_the_lower_median),
        cmocka_unit_test(counts_weigh_values),
        cmocka_unit_test(approximate_medians_are_within_one_percent_in_bounded_memory),
        cmocka_unit_test(exact_medians_need_bounded_memory_too),
        cmocka_unit_test(and_stay_exact_without_a_temporary_file),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
