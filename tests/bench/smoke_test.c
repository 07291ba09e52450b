/* The benchmark's workloads do what they claim, and tilemeter records all of it. */
#include "tests/bench/workloads.h"
#include "tests/support/files.h"

enum { FRAMES = 20 };

static void check_workloads(const char *const *variants)
{
    const struct conditions conditions = {.frames = FRAMES, .driver = "null", .variants = variants};
    for (size_t i = 0; i < workload_count; i++) {
        struct subject ours = subject_tilemeter(workloads[i].api);
        struct text directory = scratch_create("bench");
        workload_run(&workloads[i], &ours, &conditions, directory.chars);
        workload_check_capture(&workloads[i], FRAMES, directory.chars);
        scratch_remove(directory.chars);
        strings_free(&ours.environment);
    }
}

static void standard_workloads_are_captured_whole(void **state)
{
    (void)state;
    check_workloads(NULL);
}

static void variants_are_captured_whole(void **state)
{
    (void)state;
    check_workloads(STRINGS("--dynamic-rendering", "--pipeline-per-draw"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(standard_workloads_are_captured_whole),
        cmocka_unit_test(variants_are_captured_whole),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
