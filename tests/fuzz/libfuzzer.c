/* Makes a harness a libFuzzer target. The seeds go into the first directory among the arguments. */
#include "tests/fuzz/harness.h"

#include <stdlib.h>
#include <string.h>

extern const struct harness chosen_harness; /* the linker's name for one of them */

int LLVMFuzzerInitialize(const int *argc, char ***argv);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t most, unsigned seed);
size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t most);

static struct text directory;

static void remove_directory(void)
{
    scratch_remove(directory.chars);
}

int LLVMFuzzerInitialize(const int *argc, char ***argv)
{
    g_autoptr(GPtrArray) seeds = seeds_new();
    directory = harness_start(&chosen_harness, seeds);
    atexit(remove_directory);
    int corpus = 1;
    while (corpus < *argc && !g_file_test((*argv)[corpus], G_FILE_TEST_IS_DIR))
        corpus++;
    for (guint i = 0; corpus < *argc && i < seeds->len; i++) {
        const GString *seed = seeds->pdata[i];
        file_write(text_format("%s/seed-%u", (*argv)[corpus], i).chars, seed->str, seed->len);
    }
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autoptr(GString) input = g_string_new_len((const char *)data, (gssize)size);
    if (size)
        chosen_harness.run(directory.chars, input);
    return 0;
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t most, unsigned seed)
{
    if (size == 0 || seed % 2)
        return LLVMFuzzerMutate(data, size, most);
    g_autoptr(GString) input = g_string_new_len((const char *)data, (gssize)size);
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    chosen_harness.mutate(input, random);
    memcpy(data, input->str, MIN(input->len, most));
    return MIN(input->len, most);
}
