/* The limits of docs/reliability.md, and what fuzzing has found. The tests of imports have the
 * limits of a table's rows and columns, of a packet's size and of the file's size. */
#include "capture/trial/plan.h"
#include "tests/attribution/packets.h"
#include "tests/shaders/game.h"
#include "tools/pipeline/module.h"

#include <unistd.h>

#define MIB (INT64_C(1) << 20)

static struct world world = {ACTORS({"a", 0, 2 * MS, .rate = 1}), .frames = 2};
static struct text directory;

/* With a hole, so that it takes no room. */
static struct text sparse_file(const char *name, const char *start, off_t size)
{
    struct text path = put_file(directory.chars, name, start, strlen(start));
    require(truncate(path.chars, size) == 0);
    return path;
}

static void a_captures_block(void **state)
{
    (void)state;
    static const char start[] = CAP_MAGIC "\2\0\0\0" /* 64 MiB + 1: */ "\1\0\0\4"
                                          "sum.";
    struct text other = scratch_create("limits");
    put_file(other.chars, "a.tmc", start, sizeof(start));
    assert_complains(TILEMETER(2, "report", other.chars), "not between 1 byte and 64 MiB");
    scratch_remove(other.chars);
}

/* A capture of two frames, each with `passes` stores of 4 bytes for each of these pixels. */
static struct text capture_of(uint64_t pixels, int passes)
{
    struct text folder = scratch_create("limits");
    struct synthetic *capture = synthetic_start("run", 1);
    struct cap_attachment color = synthetic_color(1, 8, 8);
    color.pixels = pixels;
    for (int i = 1; i <= 2 * passes; i++) {
        synthetic_pass(capture, color, NULL, 1);
        if (i % passes == 0)
            synthetic_frame(capture);
    }
    synthetic_finish(capture, text_format("%s/a.tmc", folder.chars).chars);
    return folder;
}

/* 2^63 bytes were negative, and 2^64 were none. */
static void no_number_of_bytes_wraps_past_a_check(void **state)
{
    (void)state;
    const struct {
        int log2_pixels, passes;
    } cases[] = {{61, 1}, {62, 1}, {57, 16}, {57, 32}};
    struct text small = capture_of(64, 1);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct text huge = capture_of(UINT64_C(1) << cases[i].log2_pixels, cases[i].passes);
        for (const char *const *limit = STRINGS("--max-mb-per-frame", "--max-peak-mb"); *limit;
             limit++)
            assert_prints(TILEMETER(1, "check", huge.chars, *limit, "1e12", "--allow-incomplete"),
                          "over the limit");
        assert_prints(TILEMETER(1, "check", huge.chars, "--baseline", small.chars,
                                "--max-growth-mb", "1e12", "--allow-incomplete"),
                      "over the limit");
        json_t *report = tool_report(huge.chars, NULL);
        assert_boolean(only_stream(report), "complete", false);
        assert_contains(json_string_value(element(only_stream(report), "notes", 0)), "2^60 bytes");
        json_decref(report);
        scratch_remove(huge.chars);
    }
    scratch_remove(small.chars);
}

static void passes_with_one_key(void **state)
{
    (void)state;
    struct text crowded = capture_of(64, 50001);
    assert_prints(TILEMETER(0, "report", crowded.chars), "over 50000 passes with one key");
    scratch_remove(crowded.chars);
}

/* Comparing each name with all others would take minutes, and so pass the time limit. */
static void many_devices_and_counter_sets_take_linear_time(void **state)
{
    (void)state;
    struct text folder = scratch_create("limits");
    struct synthetic *capture = synthetic_start("run", 1);
    for (int i = 0; i < 200000; i++) {
        char name[32];
        snprintf(name, sizeof(name), "device %d", i);
        cap_encode_device(&capture->encoder, &(struct cap_device){.name = name});
        if (i < 2000)
            cap_encode_counter_set(&capture->encoder,
                                   &(struct cap_counter_set){"stats", .problem = name});
    }
    synthetic_finish(capture, text_format("%s/a.tmc", folder.chars).chars);
    json_t *report = tool_report(folder.chars, NULL);
    assert_contains(string_of(only_stream(report), "device"), "device 199998, device 199999");
    assert_length(only_stream(report), "notes", 1024);
    json_decref(report);
    scratch_remove(folder.chars);
}

/* UBSan reported arithmetic on the null pointer to its passes. */
static void a_capture_without_passes_is_exported(void **state)
{
    (void)state;
    struct text empty = capture_of(64, 0);
    assert_prints(TILEMETER(0, "export", empty.chars, "--csv"), "start_ns");
    scratch_remove(empty.chars);
}

static void a_shaders_file(void **state)
{
    (void)state;
    struct text game =
        game_capture((struct game){MATERIALS({.vertex = PLAIN_VERTEX}), .api = CAP_API_GLES});
    struct text hash = hash_of(PLAIN_VERTEX);
    require(truncate(text_format("%s/shaders/%s.vert", game.chars, hash.chars).chars,
                     64 * MIB + 1) == 0);
    assert_complains(TILEMETER(2, "shaders", "show", game.chars, hash.chars), "limit of 64 MiB");
    scratch_remove(game.chars);
}

/* Why a vertex shader with these declarations cannot be opened; "" if it can. */
static struct text why_refused(const char *declarations)
{
    g_autofree char *source = g_strconcat("#version 450\n", declarations, "void main() {}", NULL);
    g_autofree char *why = NULL;
    module_free(module_of_vulkan_glsl(CAP_STAGE_VERTEX, source, &why));
    return text_format("%s", why ? why : "");
}

static void a_shaders_inputs_and_outputs(void **state)
{
    (void)state;
    assert_string_equal(why_refused("layout(location = 0) out vec4 o[128][128];").chars, "");
    assert_contains(why_refused("layout(location = 0) out vec4 o[128][129];").chars,
                    "limit of 65,536 scalars");
    g_autoptr(GString) nested = g_string_new("struct S0 { float f; };");
    for (int i = 1; i <= 64; i++)
        g_string_append_printf(nested, "struct S%d { S%d s; };", i, i - 1);
    assert_contains(
        why_refused(g_string_append(nested, "layout(location = 0) out S64 o;")->str).chars,
        "limit of 64 levels");
}

static void statistics(void **state)
{
    (void)state;
    struct text huge = sparse_file("huge.log", "", 1000000001);
    assert_complains(TILEMETER(2, "shaders", "compare", huge.chars, huge.chars), "limit of 1 GB");
    g_autofree char *brackets = g_strnfill(64, '[');
    struct text deep =
        put_table(directory.chars, "deep.json", g_string_append(g_string_new("{\"a\":"), brackets));
    assert_complains(TILEMETER(2, "shaders", "compare", deep.chars, deep.chars),
                     "limit of 64 levels");
    GString *log = g_string_new(NULL);
    for (int i = 0; i <= 1024; i++)
        g_string_append_printf(log, "a%d - FS shader: 1 kind%d\n", i, i);
    struct text varied = put_table(directory.chars, "varied.log", log);
    assert_complains(TILEMETER(2, "shaders", "compare", varied.chars, varied.chars),
                     "limit of 1024 kinds");
}

static void a_trials_plan(void **state)
{
    (void)state;
    struct cap_plan plan = {0};
    assert_null(
        cap_plan_read(&plan, sparse_file("plan", CAP_PLAN_HEADER "\nend\n", 64 * MIB).chars));
    assert_contains(
        cap_plan_read(&plan, sparse_file("plan", CAP_PLAN_HEADER "\nend\n", 64 * MIB + 1).chars),
        "limit of 64 MiB");
}

/* Takes `contents`. */
static void assert_import_refused(GString *contents, const char *limit)
{
    struct text path = put_table(directory.chars, "import", contents);
    assert_complains(TILEMETER(2, "counters", directory.chars, "--import", path.chars), limit);
}

static void a_tables_numbers_and_header(void **state)
{
    (void)state;
    assert_import_refused(g_string_new("time_s,a\n1000,1\n1000.001,2e30\n"), "limit of 1e+30");
    assert_import_refused(g_string_new("time_s,a\n1000,1\n2400000000,1\n"), "limit of 73 years");
    GString *late = g_string_new(NULL);
    for (int line = 1; line <= 1000; line++)
        g_string_append(late, "remark\n");
    assert_import_refused(g_string_append(late, "time_s,a\n1000,1\n1000.001,1\n"),
                          "first 1000 lines");
}

static void a_traces_counters_and_compressed_packets(void **state)
{
    (void)state;
    GString *trace = g_string_new(NULL);
    for (unsigned id = 0; id <= 1024; id++)
        wire_append(trace, PACKET(TIMESTAMP(START_NS), MESSAGE(52, REAL_VALUE(id, 1))));
    assert_import_refused(trace, "limit of 1024 counters");

    g_autofree char *filler = g_strnfill(MIB, 'x');
    trace = g_string_new(NULL);
    for (int i = 0; i < 64; i++)
        wire_append(trace, PACKET(wire_text(900, filler)));
    assert_import_refused(deflated(trace), "unpack to more than the limit of 64 MiB");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_captures_block),
        cmocka_unit_test(no_number_of_bytes_wraps_past_a_check),
        cmocka_unit_test(passes_with_one_key),
        cmocka_unit_test(many_devices_and_counter_sets_take_linear_time),
        cmocka_unit_test(a_capture_without_passes_is_exported),
        cmocka_unit_test(a_shaders_file),
        cmocka_unit_test(a_shaders_inputs_and_outputs),
        cmocka_unit_test(statistics),
        cmocka_unit_test(a_trials_plan),
        cmocka_unit_test(a_tables_numbers_and_header),
        cmocka_unit_test(a_traces_counters_and_compressed_packets),
    };
    directory = world_capture(&world);
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    world_finish(&world, directory.chars);
    return failures;
}
