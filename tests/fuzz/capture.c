/* The capture reader, the analysis and every report. An input is a file of one block, whose size
 * and checksum are put right. */
#include "capture/hash.h"
#include "tests/fuzz/capture_seeds.h"
#include "tests/fuzz/harness.h"
#include "tests/fuzz/mutate.h"
#include "tests/shaders/game.h"
#include "tools/compare/check.h"
#include "tools/compare/diff.h"
#include "tools/export/export.h"
#include "tools/report/page_data.h"
#include "tools/trial/outcome.h"

enum { VARIANTS = 12, BLOCK = 1 + CAP_FILE_HEADER_SIZE, RECORDS = BLOCK + CAP_BLOCK_HEADER_SIZE };
enum { REPORTS, ONE_FRAME, COMPARISONS, EXPORTS, COUNTERS, SHADERS, USES };

static struct text baseline_directory;
static struct capture *baseline;

static void join_blocks(GString *seed)
{
    uint32_t size;
    memcpy(&size, seed->str + BLOCK, sizeof(size));
    for (size_t at = RECORDS + size; at < seed->len; at += size) {
        memcpy(&size, seed->str + at, sizeof(size));
        g_string_erase(seed, (gssize)at, CAP_BLOCK_HEADER_SIZE);
    }
}

static void prepare(const char *directory, GPtrArray *seeds)
{
    struct text path = text_format("%s/a.tmc", directory);
    for (uint32_t variant = 0; variant < VARIANTS; variant++) {
        capture_seed_write(directory, path.chars, variant);
        for (unsigned use = 0; use < USES; use++) {
            g_ptr_array_add(seeds, seed_of_file(use, path.chars));
            join_blocks(seeds->pdata[seeds->len - 1]);
        }
    }
    baseline_directory = text_format("%s/baseline", directory);
    require(g_mkdir_with_parents(baseline_directory.chars, 0700) == 0);
    capture_seed_write(directory, text_format("%s/a.tmc", baseline_directory.chars).chars, 1);
    baseline = capture_load_timelines(baseline_directory.chars, NULL, CAP_UNKNOWN, LOADING_FRAMES);
    require(baseline);
}

static void write_capture(const char *directory, const GString *input)
{
    g_autoptr(GString) sound = g_string_new_len(input->str, (gssize)input->len);
    if (sound->len > RECORDS) {
        size_t size = sound->len - RECORDS;
        const uint32_t header[] = {(uint32_t)size,
                                   (uint32_t)XXH3_64bits(sound->str + RECORDS, size)};
        memcpy(sound->str + BLOCK, header, sizeof(header));
    }
    input_write(sound, text_format("%s/a.tmc", directory).chars, NULL);
}

static void insist_on_sound_bytes(const json_t *holder)
{
    static const char *const fields[] = {"load_bytes", "store_bytes", "resolve_bytes"};
    INSIST(holder);
    for (size_t i = 0; i < COUNT_OF(fields); i++)
        INSIST(json_integer_value(json_object_get(holder, fields[i])) >= 0);
}

static void report(struct capture *capture)
{
    const struct report_options options = {DEFAULT_FPS, .attachments = true, .estimates = true,
                                           .all = true};
    report_table(capture, &options, stdout);
    report_table(capture, &(struct report_options){.fps = DEFAULT_FPS}, stdout);
    report_csv(capture);
    json_t *page = page_data(capture, &options), *document = report_document(capture, &options);
    const json_t *stream = json_array_get(json_object_get(document, "streams"), 0);
    const GPtrArray *passes = ((struct stream *)capture->streams->pdata[0])->passes;
    INSIST(page && stream);
    for (guint i = 0; i < passes->len; i++)
        insist_on_sound_bytes(json_array_get(json_object_get(stream, "passes"), i));
    json_decref(document);
    json_decref(page);
}

static void check(const struct capture *capture)
{
    g_autoptr(GPtrArray) rules = g_ptr_array_new();
    for (const char *const *rule = rule_names(); *rule; rule++)
        g_ptr_array_add(rules, (void *)*rule);
    struct verdict *verdict =
        check_capture(capture, &(struct limits){0, 0, 0, 1, baseline, rules, true, true});
    for (guint i = 0; i < verdict->outcomes->len; i++) {
        const struct outcome *outcome = verdict->outcomes->pdata[i];
        if (g_str_equal(outcome->check, "max-mb-per-frame"))
            INSIST(outcome->passed == (outcome->stream->frame_total == 0));
    }
    verdict_print(verdict, stdout);
    verdict_json(verdict);
    verdict_free(verdict);
}

static void compare(struct capture *capture)
{
    check(capture);
    struct diff *diff = diff_new(capture, baseline);
    diff_table(diff, true, stdout);
    diff_json(diff);
    diff_free(diff);
    struct trial_plan *plan = trial_plan_new(capture, NULL);
    if (!plan)
        return;
    g_free(trial_plan_text(plan, (struct cap_trial_mode){0}));
    /* `try` refuses a capture that no trial made. */
    if (((struct stream *)capture->streams->pdata[0])->trial) {
        trial_outcome_print(plan, capture, stdout);
        json_decref(trial_outcome_json(plan, capture));
    }
    trial_plan_free(plan);
}

static void export(struct capture *capture)
{
    export_csv(capture, (struct frame_range){0, UINT64_MAX});
    export_perfetto(capture, (struct frame_range){0, UINT64_MAX}, stdout);
}

static bool use_capture(struct capture *capture, void (*use)(struct capture *))
{
    if (!capture)
        return false;
    use(capture);
    const struct stream *stream = capture->streams->pdata[0];
    bool is_whole = stream->executions && stream->all_frames;
    capture_free(capture);
    return is_whole;
}

static bool use_shaders(const char *directory)
{
    COMMAND("shaders", "export", directory, "--shader-db", text_format("%s/db", directory).chars);
    COMMAND("shaders", "show", directory, hash_of(FRAGMENT("seed")).chars);
    return COMMAND("shaders", "list", directory) == 0 &&
           COMMAND("shaders", "list", directory, "--json") == 0;
}

static bool run(const char *directory, const GString *input)
{
    write_capture(directory, input);
    unsigned use = input_choice(input, USES);
    if (use == COUNTERS)
        return COMMAND("counters", directory, "--all") == 0 &&
               COMMAND("counters", directory, "--json") == 0 &&
               COMMAND("counters", directory, "--csv") == 0;
    if (use == SHADERS)
        return use_shaders(directory);
    if (use == EXPORTS)
        return use_capture(capture_load_work(directory, NULL), export);
    return use_capture(
        capture_load_timelines(directory, NULL, use == ONE_FRAME ? 1 : CAP_UNKNOWN, LOADING_FRAMES),
        use == COMPARISONS ? compare : report);
}

static void mutate(GString *input, GRand *random)
{
    mutate_records(input, RECORDS, random);
}

const struct harness capture_harness = {"capture", prepare, run, mutate};
