#include "capture/counters/counter.h"
#include "tests/support/test.h"

#include <stdlib.h>
#include <unistd.h>

static struct cap_settings load_with(const char *variable, const char *text)
{
    struct cap_settings settings;
    setenv(variable, text, 1);
    cap_settings_init(&settings);
    cap_settings_load(&settings);
    unsetenv(variable);
    return settings;
}

static void frame_ranges_parse_or_change_nothing(void **state)
{
    (void)state;
    const struct {
        const char *text;
        uint64_t first, last;
    } cases[] = {
        {"10-19", 10, 19},       {"7", 7, 7},
        {"5-", 5, UINT64_MAX},   {"0-0", 0, 0},
        {"9-3", 0, UINT64_MAX},  {"-3", 0, UINT64_MAX},
        {"1-2x", 0, UINT64_MAX}, {"18446744073709551617", 0, UINT64_MAX},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct cap_settings settings = load_with("TILEMETER_FRAMES", cases[i].text);
        assert_int_equal(settings.first_frame, cases[i].first);
        assert_int_equal(settings.last_frame, cases[i].last);
    }
}

static void the_output_is_made_absolute(void **state)
{
    (void)state;
    assert_int_equal(chdir("/usr"), 0);
    struct cap_settings settings = load_with("TILEMETER_OUTPUT", "a/b");
    assert_string_equal(settings.output, "/usr/a/b");
}

static void a_run_id_cannot_lead_out_of_the_directory(void **state)
{
    (void)state;
    struct cap_settings good = load_with("TILEMETER_RUN", "night_build-7"),
                        bad = load_with("TILEMETER_RUN", "../up");
    assert_string_equal(good.run, "night_build-7");
    assert_int_equal(bad.run[0], '2');
}

static void counters_are_sets_or_names(void **state)
{
    (void)state;
    struct cap_settings settings =
        load_with("TILEMETER_COUNTERS", "gpu_cycles, mali,% busy,Bytes,stats,GPU Cycles");
    require(settings.counters.stats && settings.counters.mali && !settings.counters.list);

    const struct cap_counter offered[] = {
        {.name = "% Busy"}, {.name = "GPU0Cycles"}, {.name = "GPU Cycles"}, {.name = "Bytes read"}};
    uint32_t chosen[CAP_MAX_COUNTERS];
    char problem[CAP_COUNTER_TEXT_SIZE];
    assert_int_equal(cap_choose_counters(&settings, offered, COUNT_OF(offered), chosen, problem),
                     2);
    assert_memory_equal(chosen, ((uint32_t[]){2, 0}), 2 * sizeof *chosen);
    assert_string_equal(problem, "this device has no counter 'Bytes'");

    struct cap_settings malformed = load_with("TILEMETER_COUNTERS", "stats,,mali");
    require(!malformed.counters.stats);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(frame_ranges_parse_or_change_nothing),
        cmocka_unit_test(counters_are_sets_or_names),
        cmocka_unit_test(the_output_is_made_absolute),
        cmocka_unit_test(a_run_id_cannot_lead_out_of_the_directory),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
