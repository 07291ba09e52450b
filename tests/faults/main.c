/* Give the program a pattern, such as 'kills_*' or '*.mali', to run only some of its tests. */
#include "tests/faults/run.h"

#include <stdio.h>
#include <stdlib.h>

enum { MAX_TESTS = 128, NAME_SIZE = 100 };

struct probe probe;
enum mode mode;

static struct CMUnitTest tests[MAX_TESTS];
static size_t test_count;

/* Apps here leave their objects behind on purpose, and memory.c weighs the heap exactly.
 * `probe` is defined twice on purpose too. */
#ifdef __SANITIZE_ADDRESS__
__attribute__((visibility("default"))) const char *
sanitizer_options(void) __asm__("__asan_default_options");
const char *sanitizer_options(void)
{
    return "detect_leaks=0:detect_odr_violation=0";
}
#endif

bool is_full(void)
{
    return getenv("FAULTS_FULL") != NULL;
}

uint64_t random_below(uint64_t limit)
{
    return (uint64_t)lrand48() % limit;
}

static int begin_test(void **state)
{
    const char *seed = getenv("FAULTS_SEED");
    mode = *(const enum mode *)*state;
    srand48((seed ? strtol(seed, NULL, 10) : 1) * MODES + mode);
    return 0;
}

void register_test(const char *name, CMUnitTestFunction test, int modes)
{
    static const char *const suffixes[MODES] = {"plain", "stats", "mali", "isolated"};
    static enum mode each_mode[MODES] = {PLAIN, STATISTICS, MALI, MALI_ISOLATED};
    static char names[MAX_TESTS][NAME_SIZE];
    for (int i = 0; i < modes; i++, test_count++) {
        require(test_count < MAX_TESTS);
        snprintf(names[test_count], NAME_SIZE, "%s.%s", name, suffixes[i]);
        tests[test_count] =
            (struct CMUnitTest){names[test_count], test, begin_test, NULL, &each_mode[i]};
    }
}

int main(int argc, char **argv)
{
    app_load_driver();
    if (argc > 1)
        cmocka_set_test_filter(argv[1]);
    return _cmocka_run_group_tests("faults", tests, test_count, NULL, NULL) != 0;
}
