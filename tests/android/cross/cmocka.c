/* As much of cmocka as the cross-built tests use: Debian's build for Arm would need another
 * architecture added to dpkg. The first failure ends the program. */
#include "tests/support/test.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void _fail(const char *file, int line)
{
    fprintf(stderr, "%s:%d: failed\n", file, line);
    exit(1);
}

void _assert_true(LargestIntegralType result, const char *expression, const char *file, int line)
{
    if (!result)
        fail_test_at(file, line, "%s", expression);
}

void _assert_in_range(LargestIntegralType value, LargestIntegralType minimum,
                      LargestIntegralType maximum, const char *file, int line)
{
    if (value < minimum || value > maximum)
        fail_test_at(file, line, "%ju is not in %ju..%ju", (uintmax_t)value, (uintmax_t)minimum,
                     (uintmax_t)maximum);
}

void _assert_int_equal(LargestIntegralType a, LargestIntegralType b, const char *file, int line)
{
    _assert_in_range(a, b, b, file, line);
}

void _assert_int_not_equal(LargestIntegralType a, LargestIntegralType b, const char *file, int line)
{
    _assert_true(a != b, "the numbers must differ", file, line);
}

void _assert_string_equal(const char *a, const char *b, const char *file, int line)
{
    if (strcmp(a, b) != 0)
        fail_test_at(file, line, "\"%s\" is not \"%s\"", a, b);
}

void _assert_string_not_equal(const char *a, const char *b, const char *file, int line)
{
    _assert_true(strcmp(a, b) != 0, "the strings must differ", file, line);
}

void _assert_memory_equal(const void *a, const void *b, size_t size, const char *file, int line)
{
    _assert_true(memcmp(a, b, size) == 0, "the bytes must be equal", file, line);
}

void cmocka_set_test_filter(const char *pattern)
{
    fail_test("cannot choose %s", pattern);
}

int _cmocka_run_group_tests(const char *group_name, const struct CMUnitTest *tests,
                            size_t num_tests, CMFixtureFunction group_setup,
                            CMFixtureFunction group_teardown)
{
    require(num_tests > 0 && !group_setup && !group_teardown);
    for (size_t i = 0; i < num_tests; i++) {
        printf("%s: %s\n", group_name, tests[i].name);
        void *state = tests[i].initial_state;
        require(!tests[i].setup_func || tests[i].setup_func(&state) == 0);
        tests[i].test_func(&state);
        require(!tests[i].teardown_func || tests[i].teardown_func(&state) == 0);
    }
    return 0;
}
