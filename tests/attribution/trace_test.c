/* Importing Perfetto traces. */
#include "tests/attribution/packets.h"

#define SLEPT_NS (86400000 * MS)
#define PERIOD_NS INT64_C(900000)
#define WRITES "Output external write bytes"

static const struct actor actors[] = {{"scene", MS, 6 * MS, MS, .rate = 5},
                                      {"blur", 5 * MS, 5 * MS, MS, .queue = 1, .rate = 2}};

static struct world two_passes(void)
{
    return (struct world){actors, COUNT_OF(actors), .frames = 20};
}

static GString *descriptor(void)
{
    return PACKET(
        TIMESTAMP(0), wire_number(42, 1),
        MESSAGE(52, MESSAGE(1, SPEC(7, WRITES, wire_number(7, BYTE), wire_text(3, "To memory.")),
                            SPEC(8, "Read", wire_number(7, BYTE), wire_number(8, SECOND)),
                            SPEC(9, "Stall", wire_number(7, PERCENT)),
                            SPEC(10, "Never sampled", wire_number(7, BYTE)))));
}

/* Those that end from `from_ns` up to `until_ns`, on a clock that is `ahead_ns` ahead of ours. */
static void add_samples(GString *trace, const struct world *world, int64_t from_ns,
                        int64_t until_ns, int64_t ahead_ns)
{
    for (int64_t ns = START_NS; ns < until_ns; ns += PERIOD_NS) {
        double value = world_signal(world, NULL, ns - PERIOD_NS, ns);
        if (ns >= from_ns)
            wire_append(
                trace,
                PACKET(TIMESTAMP(ns + ahead_ns), wire_text(900, "from a later version"),
                       MESSAGE(52, MESSAGE(2, wire_number(1, 7), wire_number(2, (uint64_t)value)),
                               REAL_VALUE(8, value / PERIOD_NS * 1e9), REAL_VALUE(9, 25))));
    }
}

static int64_t end_of(const struct world *world)
{
    return START_NS + world->frames * FRAME_NS;
}

static GString *plain_trace(const struct world *world)
{
    GString *trace = PACKET(SNAPSHOT(CLOCK(BOOTTIME, 5 + SLEPT_NS), CLOCK(MONOTONIC, 5)));
    wire_append(trace, descriptor());
    add_samples(trace, world, 0, end_of(world), SLEPT_NS);
    return trace;
}

static json_t *import_trace(const struct world *world, const char *directory, GString *trace)
{
    struct text path = put_table(directory, "gpu.pftrace", trace);
    json_t *result = TILEMETER_JSON(0, "counters", directory, "--import", path.chars);
    for (const struct actor *each = world->actors; each < world->actors + world->count; each++)
        assert_near(counter_in(result, each->label, WRITES), world_total(world, each->label),
                    0.001);
    return result;
}

static void counters_keep_their_names_units_and_sentences(void **state)
{
    (void)state;
    struct world world = two_passes();
    struct text directory = world_capture(&world);
    json_t *result = import_trace(&world, directory.chars, plain_trace(&world));
    assert_length(result, "counters", 3 + 1 /* unexplained writes */);
    assert_string(element(result, "counters", 0), "description", "To memory.");
    assert_string(element(result, "counters", 1), "unit", "bytes/s");
    assert_near(counter_in(result, "blur", "Read"), 2e9, 0.001);
    assert_near(counter_in(result, "blur", "Stall"), 25, 1e-6);
    json_decref(result);
    world_finish(&world, directory.chars);
}

static void a_suspend_and_an_intermediate_clock_are_followed(void **state)
{
    (void)state;
    struct world world = two_passes();
    struct text directory = world_capture(&world);
    int64_t wake_ns = START_NS + 9 * FRAME_NS;
    GString *trace = descriptor();
    add_samples(trace, &world, wake_ns, end_of(&world), 2 * SLEPT_NS + 77);
    add_samples(trace, &world, 0, wake_ns, SLEPT_NS + 77);
    wire_append(trace, PACKET(SNAPSHOT(CLOCK(BOOTTIME, wake_ns + 2 * SLEPT_NS),
                                       CLOCK(MONOTONIC_RAW, wake_ns))));
    wire_append(trace, PACKET(SNAPSHOT(CLOCK(BOOTTIME, SLEPT_NS), CLOCK(MONOTONIC_RAW, 0))));
    wire_append(trace, PACKET(SNAPSHOT(CLOCK(MONOTONIC_RAW, 77), CLOCK(MONOTONIC, 0))));
    json_decref(import_trace(&world, directory.chars, trace));
    world_finish(&world, directory.chars);
}

static void interned_counters_that_look_forward_on_an_incremental_clock(void **state)
{
    (void)state;
    struct world world = two_passes();
    struct text directory = world_capture(&world);
    GString *trace = PACKET(SEQUENCE(2), wire_number(13, 1), MESSAGE(59, wire_number(58, PRIVATE)),
                            SNAPSHOT(CLOCK(MONOTONIC, START_NS - PERIOD_NS),
                                     MESSAGE(1, wire_number(1, PRIVATE), wire_number(2, 40),
                                             wire_number(3, 1), wire_number(4, 1000))),
                            MESSAGE(12, MESSAGE(47, wire_number(1, 4),
                                                MESSAGE(2, SPEC(1, WRITES, wire_number(11, 2))))));
    for (int64_t ns = START_NS; ns < end_of(&world); ns += PERIOD_NS)
        wire_append(trace,
                    PACKET(SEQUENCE(2), TIMESTAMP(PERIOD_NS / 1000),
                           MESSAGE(52, wire_number(4, 4),
                                   REAL_VALUE(1, world_signal(&world, NULL, ns, ns + PERIOD_NS)))));
    json_decref(import_trace(&world, directory.chars, trace));
    world_finish(&world, directory.chars);
}

static void a_slower_counter_covers_its_own_intervals(void **state)
{
    (void)state;
    struct world world = two_passes();
    struct text directory = world_capture(&world);
    GString *trace = plain_trace(&world);
    for (int64_t ns = START_NS; ns < end_of(&world) + 3 * MS; ns += 3 * MS)
        wire_append(
            trace,
            PACKET(TIMESTAMP(ns + SLEPT_NS),
                   MESSAGE(52, REAL_VALUE(99, world_signal(&world, NULL, ns - 3 * MS, ns)))));
    json_t *result = import_trace(&world, directory.chars, trace);
    assert_near(counter_in(result, "blur", "counter 99"), world_total(&world, "blur"), 0.001);
    json_decref(result);
    world_finish(&world, directory.chars);
}

static void compressed_and_cut_off_traces_are_read(void **state)
{
    (void)state;
    struct world world = two_passes();
    struct text directory = world_capture(&world);
    GString *trace = deflated(plain_trace(&world));
    wire_append(trace, g_string_truncate(descriptor(), 30));
    json_t *result = import_trace(&world, directory.chars, trace);
    assert_contains(json_string_value(element(result, "notes", 0)), "cut off");
    json_decref(result);
    world_finish(&world, directory.chars);
}

static void render_stages_stand_in_for_gpu_times(void **state)
{
    (void)state;
    struct world world = two_passes();
    world.hides_times = world.records_once = true;
    struct text directory = world_capture(&world);
    struct text path = put_table(directory.chars, "counters.pftrace", plain_trace(&world));
    assert_complains(TILEMETER(2, "counters", directory.chars, "--import", path.chars),
                     "no GPU times");

    GString *trace = plain_trace(&world);
    add_mali_stages(trace, &world, SLEPT_NS);
    json_t *result = import_trace(&world, directory.chars, trace);
    assert_true(counter_in(result, "blur", "vertex stage") == 20 * MS);
    json_t *report = tool_report(directory.chars, STRINGS("--frame", "13"));
    const struct run *run = &g_array_index(world.runs, struct run, 2 * 13);
    assert_true(counter_in(only_stream(report), "scene", "fragment stage") ==
                (double)(run->end_ns - run->start_ns - MS));
    json_decref(report);
    json_decref(result);
    world_finish(&world, directory.chars);
}

static void stages_align_a_trace_without_snapshots(void **state)
{
    (void)state;
    struct world world = two_passes();
    struct text directory = world_capture(&world);
    GString *trace = descriptor();
    add_samples(trace, &world, 0, end_of(&world), SLEPT_NS);
    /* As Turnip does, with the label as the name of a stage. */
    for (guint i = 0; i < world.runs->len; i++) {
        const struct run *run = &g_array_index(world.runs, struct run, i);
        struct text label = text_format("post [%s #%u]", run->key, run->serial);
        wire_append(
            trace,
            PACKET(TIMESTAMP(run->start_ns + SLEPT_NS),
                   MESSAGE(12, MESSAGE(24, wire_number(1, i + 1), wire_text(2, label.chars))),
                   MESSAGE(53, wire_number(2, (uint64_t)(run->end_ns - run->start_ns)),
                           wire_number(14, i + 1))));
    }
    json_t *result = import_trace(&world, directory.chars, trace);
    assert_contains(json_string_value(element(result, "notes", 0)), "starts of its render stages");
    assert_contains(json_string_value(element(result, "notes", 1)), "40 of 40");
    json_decref(result);
    world_finish(&world, directory.chars);
}

static void bad_traces_are_refused_with_their_cause(void **state)
{
    (void)state;
    struct world world = two_passes();
    struct text directory = world_capture(&world);
    GString *elsewhen = descriptor();
    add_samples(elsewhen, &world, 0, end_of(&world), SLEPT_NS);
    const struct {
        GString *trace;
        const char *cause;
    } cases[] = {
        {descriptor(), "no GPU counter samples"},
        {elsewhen, "do not overlap"},
        {g_string_append(descriptor(), "junk"), "no packet starts here"},
        {g_string_append(descriptor(), "\x0a\xff\xff\xff\xff\x07"), "limit of 64 MiB"},
        {PACKET(g_string_new("\x32\x7f")), "cannot be decoded"},
        {PACKET(wire_text(50, "not deflate")), "compressed packets are damaged"},
        {PACKET(wire_text(133, "x")), "zstd"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct text path = put_table(directory.chars, "bad.pftrace", cases[i].trace);
        assert_complains(TILEMETER(2, "counters", directory.chars, "--import", path.chars),
                         cases[i].cause);
    }
    world_finish(&world, directory.chars);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(counters_keep_their_names_units_and_sentences),
        cmocka_unit_test(a_suspend_and_an_intermediate_clock_are_followed),
        cmocka_unit_test(interned_counters_that_look_forward_on_an_incremental_clock),
        cmocka_unit_test(a_slower_counter_covers_its_own_intervals),
        cmocka_unit_test(compressed_and_cut_off_traces_are_read),
        cmocka_unit_test(render_stages_stand_in_for_gpu_times),
        cmocka_unit_test(stages_align_a_trace_without_snapshots),
        cmocka_unit_test(bad_traces_are_refused_with_their_cause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
