/* Logs of shader-db's and the JSON of `shaders stats`: compared, and as a capture keeps them.
 * Also the reports of malioc that this JSON is made from. */
#include "tests/fuzz/capture_seeds.h"
#include "tests/fuzz/harness.h"
#include "tests/fuzz/malioc.h"
#include "tests/fuzz/mutate.h"
#include "tests/shaders/game.h"

enum { AS_TEXT, AS_JSON, KEPT, FROM_MALIOC, FROM_MALIOC_TO_KEPT, USES };

static void append_log(GString *text, int change)
{
    for (int i = 1; i <= 4; i++)
        g_string_append_printf(text,
                               "app/%d.shader_test - FS SIMD8 shader: %d inst, 1 loops, %d:0 "
                               "spills:fills, %d.5 cycles, Promoted 0 constants\n",
                               i, 100 - i * change, change, 7 * i + change);
    g_string_append_printf(text, "b.shader_test - type: %d, local: 0, gpr: 4, inst: 12\n", change);
    g_string_append(text, "Thread 0 took 1.25 seconds and compiled 5 shaders\n");
}

static void append_document(GString *text, const char *fragment)
{
    struct text vertex = hash_of(PLAIN_VERTEX), hash = hash_of(fragment);
    g_string_append_printf(
        text,
        "{\"version\":1,\"compiler\":\"malioc\",\"target\":\"Mali-G78\",\"shaders\":[\n"
        "{\"hash\":\"%s\",\"stage\":\"frag\",\"bound\":\"arith_total+texture\",\"trilinear_share\":"
        "0.5,\"statistics\":{\"cycles\":%zu.5,\"registers\":32,\"spill_bytes\":16,\"fp16_percent\":"
        "0,\"late_depth_test\":1,\"texture_cycles\":null}},\n"
        "{\"hash\":\"%s\",\"stage\":\"vert\",\"statistics\":{\"cycles\":3}},\n"
        "{\"hash\":\"00\",\"stage\":\"comp\",\"error\":\"it failed\"}],\n"
        "\"programs\":[\n{\"pass\":\"r1\",\"shaders\":[\"%s.vert\",\"%s.frag\"]},\n"
        "{\"pass\":null,\"shaders\":[\"00.comp\"]}]}\n",
        hash.chars, strlen(fragment), vertex.chars, vertex.chars, hash.chars);
}

static void prepare(const char *directory, GPtrArray *seeds)
{
    capture_seed_write(directory, text_format("%s/a.tmc", directory).chars, 2);
    require(g_mkdir_with_parents(text_format("%s/statistics", directory).chars, 0700) == 0);
    for (unsigned use = 0; use <= KEPT; use++) {
        GString *documents = seed_of_text(use, "");
        append_document(documents, FRAGMENT("seed"));
        g_ptr_array_add(seeds, documents);
        if (use == KEPT)
            continue;
        append_document(g_string_append_c(documents, '\f'), FRAGMENT("edited"));
        GString *logs = seed_of_text(use, "");
        append_log(logs, 0);
        append_log(g_string_append_c(logs, '\f'), 3);
        g_ptr_array_add(seeds, logs);
    }
    g_autofree char *report = malioc_prepare(directory);
    g_ptr_array_add(seeds, seed_of_text(FROM_MALIOC, report));
    g_ptr_array_add(seeds, seed_of_text(FROM_MALIOC_TO_KEPT, report));
}

static bool run(const char *directory, const GString *input)
{
    struct text before = text_format("%s/statistics/run.malioc.json", directory);
    struct text after = text_format("%s/after", directory);
    unsigned use = input_choice(input, USES);
    if (use >= FROM_MALIOC)
        return malioc_read(input->str + 1, use == FROM_MALIOC_TO_KEPT);
    input_write(input, before.chars, after.chars);
    if (use != KEPT)
        return COMMAND("shaders", "compare", before.chars, after.chars,
                       use == AS_JSON ? "--json" : NULL) == 0;
    /* Damaged statistics must not keep a capture from being read. */
    INSIST(COMMAND("report", directory, "--json") == 0);
    INSIST(COMMAND("shaders", "list", directory) == 0);
    return true;
}

const struct harness statistics_harness = {"statistics", prepare, run, mutate_text};
