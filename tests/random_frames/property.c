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

/* Fixes that ran, by rule. */
static const char *const rules[] = {"dead-store", "needless-load", "msaa-writeback",
                                    "separate-resolve"};

struct tally {
    uint32_t applied[COUNT_OF(rules)], left_out, failed_seeds;
};

/* Returns NULL, or what is wrong. The caller frees the result. */
static char *count_fixes(const json_t *trial, struct tally *tally)
{
    for (size_t i = 0; i < length_of(trial, "fixes"); i++) {
        const json_t *fix = element(trial, "fixes", i);
        const char *status = string_of(fix, "status");
        bool is_applied = strcmp(status, "applied") == 0;
        if (!is_applied && strcmp(status, "left out") != 0)
            return json_dumps(fix, 0);
        tally->left_out += !is_applied && !json_is_null(member(fix, "bytes_per_frame"));
        for (size_t rule = 0; rule < COUNT_OF(rules); rule++)
            tally->applied[rule] += is_applied && strcmp(string_of(fix, "rule"), rules[rule]) == 0;
    }
    return NULL;
}

static void try_seed(const struct trials *trials, uint32_t seed, const char *scratch,
                     const struct strings *environment, struct tally *tally)
{
    struct text number = text_format("%u", seed), directory = text_format("%s/%u", scratch, seed);
    struct command app = {.arguments = STRINGS(trials->program, "draw", number.chars),
                          .environment = environment->items};
    struct process plain = tool_run(directory.chars, NULL, app);
    assert_status(&plain, 0);
    assert_contains(plain.out, "frame 1 shows");

    /* With --json, what the app prints goes to standard error. */
    struct process fixed = tool_try(directory.chars, text_format("%s/after", directory.chars).chars,
                                    STRINGS("--poison", "--json"), app);
    json_t *trial = json_loads(fixed.out, 0, NULL);
    if (!trial)
        fail_test("seed %u: %s", seed, fixed.err);
    char *problem = count_fixes(trial, tally);
    bool is_same = strstr(fixed.err, plain.out) != NULL;
    if (problem || !is_same || fixed.status) {
        print_error("seed %u, in %s: the output %s; %s\n", seed, directory.chars,
                    is_same ? "is the same" : "DIFFERS", problem ? problem : "");
        tally->failed_seeds++;
    } else {
        scratch_remove(directory.chars);
    }
    free(problem);
    json_decref(trial);
    process_free(&plain);
    process_free(&fixed);
}

static void test_seeds(void **state)
{
    const struct trials *trials = *state;
    struct text scratch = scratch_create("random-frames");
    struct strings environment = {0};
    struct tally tally = {0};
    trials->executor->select_driver(scratch.chars, &environment);
    for (uint32_t seed = trials->first; seed <= trials->last; seed++)
        try_seed(trials, seed, scratch.chars, &environment, &tally);
    strings_free(&environment);

    for (size_t rule = 0; rule < COUNT_OF(rules); rule++)
        print_message("%s: %u applied\n", rules[rule], tally.applied[rule]);
    print_message("%u left out\n", tally.left_out);
    assert_int_equal(tally.failed_seeds, 0);
    /* Otherwise the seeds prove nothing of that rule. Only GL has the last. */
    for (size_t rule = 0; rule + 1 < COUNT_OF(rules) && trials->first < trials->last; rule++)
        assert_true(tally.applied[rule] > 0);
    scratch_remove(scratch.chars);
}

int property_main(int argc, char **argv, const struct executor *executor)
{
    if (argc != 3) {
        fprintf(stderr, "usage: %s FIRST LAST\n       %s draw|print SEED\n", argv[0], argv[0]);
        return EXIT_FAILURE;
    }
    struct trials trials = {argv[0], executor, (uint32_t)strtoul(argv[1], NULL, 10),
                            (uint32_t)strtoul(argv[2], NULL, 10)};
    bool prints = strcmp(argv[1], "print") == 0;
    if (prints || strcmp(argv[1], "draw") == 0) {
        static struct frame_graph graph;
        graph_generate(&graph, trials.last);
        (prints ? graph_print : executor->draw)(&graph);
        return EXIT_SUCCESS;
    }
    const struct CMUnitTest tests[] = {cmocka_unit_test_prestate(test_seeds, &trials)};
    return cmocka_run_group_tests_name(argv[0], tests, NULL, NULL) != 0;
}
