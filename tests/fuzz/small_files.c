/* A trial's plan, the note of a GL program binary, the settings, and a capture's kept imports with
 * their sums. */
#include "capture/settings.h"
#include "gles-shim/program_note.h"
#include "tests/fuzz/harness.h"
#include "tests/fuzz/imports.h"
#include "tests/fuzz/mutate.h"
#include "tools/bench/options.h"
#include "tools/import/import.h"
#include "tools/import/store.h"

#include "capture/files.h"
#include "capture/trial/plan.h"
#include "tools/counters/kept_sums.h"

enum { PLAN, NOTE, SETTING, KEPT_IMPORT, KEPT_SUMS, KINDS };

#define KEPT_PATH "%s/imports/run.trace.tmi"
#define SUMS_FILE "sums/run.trace.tms"

static GString *sound_import;

/* Without its time, so that it is the same in every run; and without its tail, which is put right.
 */
static GString *kept_import(const char *directory)
{
    struct text trace = put_table(directory, "trace", import_trace(import_world(directory)));
    require(import_into_run(directory, NULL, trace.chars));
    GString *seed = seed_of_file(KEPT_IMPORT, text_format(KEPT_PATH, directory).chars);
    sound_import = g_string_new_len(seed->str, (gssize)seed->len);
    char *time = memmem(seed->str, seed->len, "imported_us\":", strlen("imported_us\":"));
    require(time);
    time += strlen("imported_us\":");
    memset(time, '1', strspn(time, G_CSET_DIGITS));
    return g_string_truncate(seed, seed->len - 2 * sizeof(uint64_t));
}

static void prepare(const char *directory, GPtrArray *seeds)
{
    static const char *const settings[] = {"10-20", "stats, mali,Some name", "500", "a/b",
                                           "tint=1,0.5"};
    for (size_t i = 0; i < COUNT_OF(settings); i++)
        g_ptr_array_add(seeds, seed_of_text(SETTING, settings[i]));
    g_ptr_array_add(seeds,
                    seed_of_text(PLAN, CAP_PLAN_HEADER
                                 "\npoison\nhash\nsave 1 7\nfix 0 1 2 3 dead-store r1\nmatch 9"
                                 "\nmatch 5\nfix 2 0 3 0\nmatch 9\nunread 4\nunread 1\nend\n"));
    char note[SHIM_NOTE_SIZE];
    const struct cap_shader shaders[] = {{0xa1, CAP_STAGE_VERTEX, CAP_ORIGIN_GLSL},
                                         {UINT64_MAX, CAP_STAGE_FRAGMENT, CAP_ORIGIN_SPIRV}};
    g_ptr_array_add(seeds, seed_of(NOTE, note, shim_note_write(note, shaders, COUNT_OF(shaders))));
    g_ptr_array_add(seeds, kept_import(directory));
    GString *sums = seed_of_file(KEPT_SUMS, text_format("%s/" SUMS_FILE, directory).chars);
    g_ptr_array_add(seeds,
                    g_string_truncate(sums, sums->len - sizeof(uint64_t))); /* its checksum */
    cap_files_remove(directory, SUMS_FILE);
}

static bool read_plan(const char *directory, const GString *input)
{
    struct text path = text_format("%s/plan", directory);
    struct cap_plan plan = {0};
    input_write(input, path.chars, NULL);
    if (cap_plan_read(&plan, path.chars))
        return false;
    for (uint32_t i = 0; i < plan.matches.count; i++) {
        const struct cap_plan_match *match = &plan.matches.items[i];
        const struct cap_plan_match *first = cap_plan_find(&plan, match->signature);
        INSIST(match->fix < plan.fixes.count && first && first <= match);
    }
    for (uint32_t i = 0; i < plan.unread.count; i++)
        INSIST(cap_plan_is_unread(&plan, plan.unread.items[i]));
    cap_plan_finish(&plan);
    return true;
}

static bool read_note(const char *text)
{
    struct cap_shader shaders[SHIM_PROGRAM_SHADERS];
    uint32_t count = shim_note_read(text, shaders);
    for (uint32_t i = 0; i < count; i++)
        INSIST(shaders[i].stage < CAP_STAGE_COUNT && shaders[i].origin < CAP_ORIGIN_COUNT);
    return count > 0;
}

static void read_option(const char *text)
{
    g_autofree char *uniform = g_strconcat("--uniform=", text, NULL);
    char *arguments[] = {(char[]){"bench"}, uniform, (char[]){"directory"}, NULL};
    struct bench_options options;
    if (bench_options_parse(&options, &(int){3}, &(char **){arguments}))
        INSIST(options.settings.uniform_count == 1 && options.settings.uniforms[0].count > 0);
    bench_options_clear(&options);
}

static bool read_setting(const char *text)
{
    struct cap_settings settings = {0};
    for (size_t i = 0; i < cap_settings_count; i++)
        cap_settings_table[i].parse(&settings, text);
    INSIST(!strchr(settings.run, '/') && settings.first_frame <= settings.last_frame);
    read_option(text);
    return *settings.output;
}

static void report(const char *directory)
{
    /* A damaged import must not keep a capture from being read. */
    INSIST(COMMAND("report", directory, "--all") == 0);
    INSIST(COMMAND("counters", directory, "--csv") == 0);
    INSIST(COMMAND("export", directory, "--perfetto",
                   text_format("%s/exported", directory).chars) == 0);
}

static bool read_kept_import(const char *directory, const GString *input)
{
    const char *json = memmem(input->str, input->len, "{\"source", strlen("{\"source"));
    const uint64_t tail[] = {json ? (uint64_t)(input->str + input->len - json) : 0, IMPORT_MAGIC};
    g_autoptr(GString) whole = g_string_new_len(input->str, (gssize)input->len);
    g_string_append_len(whole, (const char *)tail, sizeof(tail));
    input_write(whole, text_format(KEPT_PATH, directory).chars, NULL);
    report(directory);
    return true;
}

static bool read_kept_sums(const char *directory, const GString *input)
{
    input_write(sound_import, text_format(KEPT_PATH, directory).chars, NULL);
    struct capture *capture = capture_load_work(directory, NULL);
    g_autoptr(GPtrArray) imports = imports_of(capture);
    struct kept_sums sums = {0};
    kept_sums_move(&sums, input->str + 1, input->len - 1);
    kept_sums_write(&sums, capture, imports->pdata[0]);
    capture_free(capture);
    report(directory);
    /* They must not stand in for the next input's import. */
    cap_files_remove(directory, SUMS_FILE);
    return true;
}

static bool run(const char *directory, const GString *input)
{
    g_autofree char *text = g_strdup(input->str + 1);
    unsigned kind = input_choice(input, KINDS);
    return kind == PLAN        ? read_plan(directory, input)
           : kind == NOTE      ? read_note(text)
           : kind == SETTING   ? read_setting(text)
           : kind == KEPT_SUMS ? read_kept_sums(directory, input)
                               : read_kept_import(directory, input);
}

static void mutate(GString *input, GRand *random)
{
    unsigned kind = input_choice(input, KINDS);
    bool is_binary = kind == KEPT_SUMS || (kind == KEPT_IMPORT && g_rand_boolean(random));
    (is_binary ? mutate_words : mutate_text)(input, random);
}

const struct harness small_files_harness = {"small_files", prepare, run, mutate};
