/* `shaders compare` on logs of shader-db's. */
#include "tests/shaders/game.h"
#include "tools/shaders/student.h"

#include <glib.h>
#include <math.h>
#include <string.h>

#define COMPARE(status, before, after, ...) compare(status, before, after, STRINGS(__VA_ARGS__))

static struct process compare_bytes(int status, const char *before, size_t size, const char *after,
                                    const char *const *options)
{
    struct text directory = scratch_create("logs");
    struct strings arguments = {0};
    strings_add_all(&arguments, STRINGS(TILEMETER_TOOL, "shaders", "compare"));
    strings_add(&arguments, "%s/before", directory.chars);
    file_write(arguments.items[arguments.count - 1], before, size);
    strings_add(&arguments, "%s/after", directory.chars);
    file_write(arguments.items[arguments.count - 1], after, strlen(after));
    strings_add_all(&arguments, options);
    struct process process = tilemeter_with(status, arguments.items);
    strings_free(&arguments);
    scratch_remove(directory.chars);
    return process;
}

static struct process compare(int status, const char *before, const char *after,
                              const char *const *options)
{
    return compare_bytes(status, before, strlen(before), after, options);
}

/* One shader for each number. */
static struct text log_of(const char *name, const char *numbers)
{
    g_auto(GStrv) values = g_strsplit(numbers, " ", 0);
    struct text log = {""};
    for (int i = 0; values[i]; i++)
        log = text_format("%s%d.shader_test - FS shader: %s %s\n", log.chars, i, values[i], name);
    return log;
}

static struct process compare_numbers(const char *name, const char *before, const char *after)
{
    return compare(0, log_of(name, before).chars, log_of(name, after).chars, NULL);
}

/* The critical values are from tables of Student's distribution. */
static void intervals_follow_students_distribution(void **state)
{
    (void)state;
    const struct {
        size_t count;
        double critical;
    } table[] = {{2, 12.7062}, {3, 4.3027},  {4, 3.1824},   {5, 2.7764},
                 {11, 2.2281}, {31, 2.0423}, {1002, 1.9623}};
    for (size_t i = 0; i < COUNT_OF(table); i++) {
        /* Zeros and one value of n have a mean of 1, and a standard error of 1. */
        double values[1002] = {(double)table[i].count};
        struct interval interval = student_interval(values, table[i].count);
        assert_true(fabs(interval.high - (1 + table[i].critical)) < 1e-4);
        assert_true(fabs(interval.low - (1 - table[i].critical)) < 1e-4);
    }
}

/* The changes -10, -12, -14 and -16 have a mean of -13 and a variance of 20 / 3, so the interval
 * is 3.1824 x sqrt(20 / 3 / 4) = 4.11 to each side. */
static void the_report_has_shader_dbs_form(void **state)
{
    (void)state;
    struct process report = compare_numbers("inst", "100 100 100 100 600 7", "90 88 86 84 600");
    assert_contains(report.out, "instructions helped:   0.shader_test FS:                          "
                                "       100 -> 90 (-10.00%)\n");
    assert_prints(report,
                  "LOST:   5.shader_test FS\n\n"
                  "total instructions in shared programs: 1000 -> 948 (-5.20%)\n"
                  "instructions in affected programs: 400 -> 348 (-13.00%)\n"
                  "helped: 4\nHURT: 0\n"
                  "helped stats (abs) min: 10 max: 16 x\u0304: 13.00 x\u0303: 13\n"
                  "helped stats (rel) min: 10.00% max: 16.00% x\u0304: 13.00% x\u0303: 13.00%\n"
                  "95% mean confidence interval for instructions value: -17.11 -8.89\n"
                  "95% mean confidence interval for instructions %-change: -17.11% -8.89%\n"
                  "Instructions are helped.\n\n"
                  "LOST:   1\nGAINED: 0\n");
}

static void a_verdict_needs_both_intervals_on_one_side(void **state)
{
    (void)state;
    assert_prints(compare_numbers("cycles", "9 9 9 9", "12 13 12 13"), "Cycles are HURT.");
    assert_prints(compare_numbers("waves", "9 9 9 9", "12 13 12 13"), "Waves are helped.");
    assert_prints(compare_numbers("cycles", "9 9 9 9", "8 10 8 10"),
                  "Inconclusive result (value mean");
    assert_prints(compare_numbers("cycles", "1 900 900 900", "2 901 901 901"),
                  "Inconclusive result (%-change mean");
    assert_prints(compare_numbers("cycles", "9 9 9", "8 8 8"), "11.11%\n\nLOST");
    assert_prints(compare_numbers("cycles", "100000 0.25", "100001 0.25"),
                  "100000.25 -> 100001.25 (<.01%)");
}

#define OLD_INTEL                                                                         \
    "a - FS SIMD8 shader: 10 inst, 1 loops, 2:3 spills:fills, scheduled with mode lifo\n" \
    "a - VS SIMD8 shader: 20 inst, 0 loops, 2:3 spills:fills, Promoted 0 constants\n"     \
    "ERROR: b failed to compile\nThread 0 took 1.50 seconds and compiled 2 shaders\n"
#define NEW_INTEL                                               \
    "a - FS SIMD8 shader: 90 inst, 0 loops, 2:3 spills:fills\n" \
    "a - VS SIMD8 shader: 25 inst, 0 loops, 4:3 spills:fills\n" \
    "Thread 0 took 1.00 seconds\nThread 1 took 2.00 seconds\n"

static void a_change_of_loops_sets_a_shader_aside(void **state)
{
    (void)state;
    struct process report = compare(0, OLD_INTEL, NEW_INTEL, NULL);
    assert_contains(report.out, "total instructions in shared programs: 20 -> 25 ");
    assert_contains(report.out, "(25.00%) (spills: 2 -> 4 (100.00%); fills: 3 -> 3 (0.00%))\n");
    assert_contains(report.out, "total loops in shared programs: 1 -> 0\n");
    assert_prints(report, "Total CPU time (seconds): 1.50 -> 3 (100.00%)\n");
    assert_prints(COMPARE(0, OLD_INTEL, NEW_INTEL, "--ignore-loops"),
                  "in shared programs: 30 -> 115 ");

    report = compare(0, "a - FS shader: 1 inst\n", "a - FS shader: 2 inst\n", NULL);
    assert_null(strstr(report.out, "CPU time"));
    assert_prints(report, "HURT: 1\n");
}

static void options_narrow_the_report(void **state)
{
    (void)state;
    struct process report = COMPARE(0, OLD_INTEL, NEW_INTEL, "-s", "-c", "-m", "fills,inst", "-S",
                                    "FS SIMD8", "--ignore-loops");
    assert_true(g_str_has_prefix(report.out, "total instructions in shared programs: 10 -> 90 "));
    process_free(&report);
    assert_prints(COMPARE(0, OLD_INTEL, OLD_INTEL, "-c"), "No changes.");
    assert_complains(COMPARE(2, OLD_INTEL, NEW_INTEL, "-m", "speed"),
                     "there are instructions, loops, spills, fills");
    assert_complains(COMPARE(2, OLD_INTEL, NEW_INTEL, "-S", "frag"), "like 'FS SIMD8'");
}

static void logs_are_read_as_users_have_them(void **state)
{
    (void)state;
    const char *after = "my - games/a b - FS shader: 6 inst\n", *result = "my - games/a b FS: ";
    assert_prints(compare(0, "\xef\xbb\xbfmy - games/a b - FS shader: 5 inst\r\n", after, NULL),
                  result);
    assert_prints(compare(0, "my - games/a b - type: 1, gpr: 4, inst: 5", after, NULL), result);
    size_t size;
    g_autofree char *wide = g_convert("my - games/a b - FS shader: 5 inst\r\n", -1, "UTF-16",
                                      "UTF-8", NULL, &size, NULL);
    assert_prints(compare_bytes(0, wide, size, after, NULL), result);
    assert_prints(compare(0, "\033[2J - FS shader: 5 inst\n", after, NULL), "LOST:   \\x1b[2J FS");
    struct process mangled =
        compare(0, "a - FS shader: 5 inst\nb \u2013 FS shader: 5 inst\n", after, NULL);
    assert_contains(mangled.err, "1 lines that name a shader");
    process_free(&mangled);
}

static void other_files_are_refused(void **state)
{
    (void)state;
    assert_complains(compare(2, "", NEW_INTEL, NULL), "no line reads");
    assert_complains(compare(2, "{\"version\": 1, \"streams\": []}", NEW_INTEL, NULL),
                     "is not what");
    assert_complains(compare(2, "a - FS shader: 5 words\n", NEW_INTEL, NULL),
                     "no statistic in common");
    assert_complains(
        compare(2, "{\"version\": 1, \"compiler\": \"c\", \"target\": \"t\"}", NEW_INTEL, NULL),
        "only be compared with another");
    assert_complains(TILEMETER(2, "shaders", "compare", "/nonexistent", "/nonexistent"),
                     "/nonexistent");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(intervals_follow_students_distribution),
        cmocka_unit_test(the_report_has_shader_dbs_form),
        cmocka_unit_test(a_verdict_needs_both_intervals_on_one_side),
        cmocka_unit_test(a_change_of_loops_sets_a_shader_aside),
        cmocka_unit_test(options_narrow_the_report),
        cmocka_unit_test(logs_are_read_as_users_have_them),
        cmocka_unit_test(other_files_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
