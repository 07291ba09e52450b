/* The benchmark's workloads do what they claim, and tilemeter records all of it. */
#include "tests/bench/workloads.h"
#include "tests/support/files.h"

static const struct conditions conditions = {.frames = 4, .driver = "null"};

static void is_captured_whole(void **state)
{
    const struct workload *workload = *state;
    struct subject ours = subject_tilemeter(workload->api);
    struct text directory = scratch_create("bench");
    workload_run(workload, &ours, &conditions, directory.chars);
    workload_check_capture(workload, &conditions, directory.chars);
    scratch_remove(directory.chars);
    strings_free(&ours.environment);
}

static void the_floor_runs_and_records_nothing(void **state)
{
    (void)state;
    struct subject floor = subject_floor();
    struct text directory = scratch_create("bench");
    workload_run(&workloads[0], &floor, &conditions, directory.chars);
    assert_int_equal(file_count(text_format("%s/*", directory.chars).chars), 0);
    scratch_remove(directory.chars);
    strings_free(&floor.environment);
}

int main(void)
{
    struct CMUnitTest tests[64] = {cmocka_unit_test(the_floor_runs_and_records_nothing)};
    require(workload_count < COUNT_OF(tests));
    for (size_t i = 0; i < workload_count; i++)
        tests[1 + i] = (struct CMUnitTest){.name = workloads[i].name,
                                           .test_func = is_captured_whole,
                                           .initial_state = (void *)&workloads[i]};
    return _cmocka_run_group_tests("bench", tests, 1 + workload_count, NULL, NULL);
}
