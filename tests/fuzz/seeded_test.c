/* The quick form of fuzzing, with the same inputs in every run: seeded_test HARNESS COUNT. */
#include "tests/fuzz/harness.h"
#include "tests/fuzz/mutate.h"

#include <stdio.h>
#include <unistd.h>

static const struct harness *const harnesses[] = {
    &android_harness, &capture_harness,     &csv_harness,       &perfetto_harness,
    &shader_harness,  &small_files_harness, &statistics_harness};

/* A failure leaves the input behind, for the libFuzzer target to run again. */
static bool run(const struct harness *harness, const char *directory, const GString *input)
{
    write_anew(text_format("%s/last-input", directory).chars, input->str, input->len);
    return harness->run(directory, input);
}

static void fuzz(const struct harness *harness, unsigned count)
{
    g_autoptr(GPtrArray) seeds = seeds_new();
    struct text directory = harness_start(harness, seeds);
    dprintf(STDOUT_FILENO, "Each input goes to %s/last-input\n", directory.chars);
    INSIST(seeds->len > 0);
    for (guint i = 0; i < seeds->len; i++)
        INSIST(run(harness, directory.chars, seeds->pdata[i]));

    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    unsigned accepted = 0;
    for (unsigned i = 0; i < count; i++) {
        const GString *seed = seeds->pdata[i % seeds->len];
        g_autoptr(GString) input = g_string_new_len(seed->str, (gssize)seed->len);
        for (size_t changes = 1 + random_below(random, 4); changes > 0; changes--)
            (random_below(random, 4) ? harness->mutate : mutate_bytes)(input, random);
        accepted += run(harness, directory.chars, input);
    }
    dprintf(STDOUT_FILENO, "%u of %u changed inputs were accepted\n", accepted, count);
    /* Otherwise the changes test only one side of the parser. */
    INSIST(accepted > 0 && accepted < count);
    scratch_remove(directory.chars);
}

int main(int argc, char **argv)
{
    for (size_t i = 0; argc == 3 && i < COUNT_OF(harnesses); i++)
        if (g_str_equal(argv[1], harnesses[i]->name)) {
            fuzz(harnesses[i], (unsigned)g_ascii_strtoull(argv[2], NULL, 10));
            return 0;
        }
    fputs("usage: seeded_test HARNESS COUNT\n", stderr);
    return 2;
}
