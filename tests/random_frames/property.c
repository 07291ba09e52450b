#include "tests/random_frames/property.h"

#include "capture/hash.h"
#include "tests/support/files.h"
#include "tests/support/tool.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct trials {
    const char *program;
    const struct executor *executor;
    uint32_t first, last;
};

void property_show(uint32_t frame, const void *pixels, size_t size)
{
    printf("frame %u shows %016" PRIx64 "\n", frame, (uint64_t)XXH3_64bits(pixels, size));
}

static void test_seeds(void **state)
{
    const struct trials *trials = *state;
    struct text scratch = scratch_create("random-frames");
    struct strings environment = {0};
    trials->executor->select_driver(scratch.chars, &environment);
    for (uint32_t seed = trials->first; seed <= trials->last; seed++) {
        struct text number = text_format("%u", seed);
        struct text before = text_format("%s/%u-before", scratch.chars, seed);
        struct command app = {.arguments = STRINGS(trials->program, "draw", number.chars),
                              .environment = environment.items};
        struct process plain = tool_run(before.chars, NULL, app);
        assert_status(&plain, 0);
        assert_contains(plain.out, "frame 1 shows");
        process_free(&plain);
    }
    strings_free(&environment);
    scratch_remove(scratch.chars);
}

int property_main(int argc, char **argv, const struct executor *executor)
{
    if (argc != 3) {
        fprintf(stderr, "usage: %s FIRST LAST\n       %s draw SEED\n", argv[0], argv[0]);
        return EXIT_FAILURE;
    }
    struct trials trials = {argv[0], executor, (uint32_t)strtoul(argv[1], NULL, 10),
                            (uint32_t)strtoul(argv[2], NULL, 10)};
    if (strcmp(argv[1], "draw") == 0) {
        static struct frame_graph graph;
        graph_generate(&graph, trials.last);
        executor->draw(&graph);
        return EXIT_SUCCESS;
    }
    const struct CMUnitTest tests[] = {cmocka_unit_test_prestate(test_seeds, &trials)};
    return cmocka_run_group_tests_name(argv[0], tests, NULL, NULL) != 0;
}
