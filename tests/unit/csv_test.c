/* Numbers in CSV cells, against the C library's. */
#include "tests/support/test.h"
#include "tools/report/csv.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

static void expect_as_printf(double value)
{
    struct text expected = text_format("%.15g,", value);
    if (strtod(expected.chars, NULL) != value)
        expected = text_format("%.17g,", value);
    g_autoptr(GString) row = g_string_new(NULL);
    csv_real(row, value);
    assert_string_equal(row->str, expected.chars);
}

static void fractions_have_the_digits_of_printf(void **state)
{
    (void)state;
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int i = 0; i < 50000; i++) {
        expect_as_printf(pow(10, g_rand_double_range(random, -9, 14.5)));
        expect_as_printf(g_rand_int_range(random, -1000, 1000000) / pow(10, i % 9));
        expect_as_printf(ldexp(g_rand_int(random), -(i % 40)));
    }
}

static void whole_numbers_have_the_digits_of_printf(void **state)
{
    (void)state;
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    uint64_t power = 1;
    for (int i = 0; i < 20000; i++, power = i % 20 ? 10 * power : 1) {
        uint64_t any = ((uint64_t)g_rand_int(random) << 32 | g_rand_int(random)) >> i % 64;
        g_autoptr(GString) row = g_string_new(NULL);
        csv_figure(row, any, true);
        csv_figure(row, power - 1, true);
        csv_figure(row, power, true);
        assert_string_equal(
            row->str,
            text_format("%" PRIu64 ",%" PRIu64 ",%" PRIu64 ",", any, power - 1, power).chars);
    }
}

static void neighbours_of_powers_of_ten_read_back(void **state)
{
    (void)state;
    for (int power = -9; power <= 15; power++) {
        double value = pow(10, power) * (1 - 1e-14);
        for (int step = 0; step < 200; step++) {
            value = nextafter(value, INFINITY);
            g_autoptr(GString) row = g_string_new(NULL);
            csv_real(row, value);
            require(strtod(row->str, NULL) == value);
        }
    }
}

static void cells_follow_each_other(void **state)
{
    (void)state;
    g_autoptr(GString) row = g_string_new(NULL);
    csv_figure(row, 0, true);
    csv_figure(row, 7, false);
    csv_figure(row, UINT64_MAX, true);
    csv_real(row, NAN);
    csv_real(row, 100);
    csv_text(row, "\"\"");
    csv_text(row, "=1");
    assert_string_equal(row->str, "0,,18446744073709551615,,100,\"\"\"\"\"\",\"'=1\",");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(whole_numbers_have_the_digits_of_printf),
        cmocka_unit_test(fractions_have_the_digits_of_printf),
        cmocka_unit_test(neighbours_of_powers_of_ten_read_back),
        cmocka_unit_test(cells_follow_each_other),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
