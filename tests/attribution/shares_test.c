/* Signals with known values for each pass must come back from their samples. */
#include "tests/attribution/world.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#define PERIOD_NS INT64_C(1130000)

/* "compute" lies wholly inside "scene", and "post" inside "upload". */
#define OVERLAPPING(field, scale)                                             \
    ACTORS({"shadow", 0, 2 * MS, MS / 2, .field = 1 * (scale)},               \
           {"scene", 3 * MS, 6 * MS, MS, .field = 20 * (scale)},              \
           {"compute", 4 * MS, 3 * MS, MS, .queue = 1, .field = 2 * (scale)}, \
           {"post", 10 * MS, MS / 5, MS / 10, .field = 7 * (scale)},          \
           {"upload", 9 * MS, 3 * MS, MS, .queue = 1, .field = 0.5 * (scale)})

static json_t *import_table(const char *directory, GString *table)
{
    struct text path = put_table(directory, "samples.csv", table);
    return TILEMETER_JSON(0, "counters", directory, "--import", path.chars);
}

static void expect_totals(const struct world *world, const json_t *result, const char *counter,
                          double fraction)
{
    for (const struct actor *each = world->actors; each < world->actors + world->count; each++)
        assert_near(counter_in(result, each->label, counter), world_total(world, each->label),
                    fraction);
}

static void expect_recovery(struct world world)
{
    struct text directory = world_capture(&world);
    json_t *result = import_table(directory.chars, world_table(&world, "beats", PERIOD_NS, false));
    expect_totals(&world, result, "beats", 0.001);
    assert_length(pass_labelled(result, "compute"), "unresolved_counters", 0);
    json_decref(result);
    world_finish(&world, directory.chars);
}

static void steady_rates_are_recovered_on_overlapping_queues(void **state)
{
    (void)state;
    expect_recovery((struct world){OVERLAPPING(rate, 1), .frames = 60});
}

static void so_are_amounts_that_do_not_depend_on_time(void **state)
{
    (void)state;
    expect_recovery((struct world){OVERLAPPING(amount, 1e6), .frames = 60});
}

static void noise_and_missing_values_leave_the_figures_within_a_percent(void **state)
{
    (void)state;
    struct world world = {OVERLAPPING(amount, 1e6), .frames = 600};
    struct text directory = world_capture(&world);
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    GString *table = g_string_new("time_ns,noisy,gappy,sparse\n");
    for (int64_t ns = START_NS, row = 0; ns < START_NS + 601 * FRAME_NS; ns += PERIOD_NS, row++) {
        double value = world_signal(&world, NULL, ns - PERIOD_NS, ns);
        struct text cell = text_format("%.0f", value);
        g_string_append_printf(table, "%" PRId64 ",%.0f,%s,%s\n", ns,
                               value * g_rand_double_range(random, 0.95, 1.05),
                               row % 5 ? cell.chars : "", row % 3 ? "-" : cell.chars);
    }
    json_t *result = import_table(directory.chars, table);
    expect_totals(&world, result, "noisy", 0.01);
    for (const struct actor *each = world.actors; each < world.actors + world.count; each++) {
        const json_t *per_execution = member(pass_labelled(result, each->label), "per_execution");
        assert_near(number_of(per_execution, "gappy"), each->amount, 0.001);
        assert_near(number_of(per_execution, "sparse"), each->amount, 0.001);
    }
    json_decref(result);
    world_finish(&world, directory.chars);
}

static double sum_of_column(const char *table, guint column)
{
    g_auto(GStrv) lines = g_strsplit(table, "\n", -1);
    double sum = 0;
    for (char **line = lines + 1; **line; line++) {
        g_auto(GStrv) cells = g_strsplit(*line, ",", -1);
        sum += strtod(cells[column], NULL);
    }
    return sum;
}

static void shares_add_up_to_the_input_exactly(void **state)
{
    (void)state;
    enum { VALUE = 3, SHARE = 5, AMOUNT = 6 };
    struct world world = {
        ACTORS({"a", 0, 3 * MS, MS, .rate = 3e-6}, {"b", 4 * MS, MS, MS, .rate = 1e-5}),
        .frames = 40, .idle_rate = 1e-6};
    struct text directory = world_capture(&world);
    GString *table = world_table(&world, "events", PERIOD_NS, false);
    double input = sum_of_column(table->str, 1);
    json_t *result = import_table(directory.chars, table);
    assert_true(input ==
                (double)(integer_of(member(pass_labelled(result, "a"), "counters"), "events") +
                         integer_of(member(pass_labelled(result, "b"), "counters"), "events") +
                         integer_of(member(result, "unattributed"), "events")));

    struct process process = TILEMETER(0, "counters", directory.chars, "--csv");
    assert_contains(process.out, "time_ns,start_ns,counter,value,method,share,amount,frame,pass,");
    assert_contains(process.out, string_of(pass_labelled(result, "b"), "id"));
    assert_contains(process.out, ",unattributed,");
    assert_true(sum_of_column(process.out, AMOUNT) == input);
    g_auto(GStrv) lines = g_strsplit(process.out, "\n", -1);
    double shares = 0, amounts = 0;
    for (char **line = lines + 1; **line; line++) {
        g_auto(GStrv) cells = g_strsplit(*line, ",", -1);
        shares += strtod(cells[SHARE], NULL);
        amounts += strtod(cells[AMOUNT], NULL);
        if (g_str_has_prefix(line[1], cells[0]))
            continue;
        assert_near(shares, 1, 1e-12);
        assert_true(amounts == strtod(cells[VALUE], NULL));
        shares = amounts = 0;
    }
    process_free(&process);
    json_decref(result);
    world_finish(&world, directory.chars);
}

static void what_happens_between_passes_is_unattributed(void **state)
{
    (void)state;
    struct world world = {ACTORS({"a", 0, 3 * MS, MS, .rate = 5}, {"untimed", .rate = 1}),
                          .frames = 40, .idle_rate = 2};
    struct text directory = world_capture(&world);
    GString *table = world_table(&world, "beats", PERIOD_NS, false);
    double input = sum_of_column(table->str, 1);
    json_t *result = import_table(directory.chars, table);
    assert_near(counter_in(result, "a", "beats"), world_total(&world, "a"), 0.001);
    assert_near(number_of(member(result, "unattributed"), "beats"),
                input - world_total(&world, "a"), 0.001);
    assert_json_null(member(pass_labelled(result, "untimed"), "counters"), "beats");
    assert_contains(string_of(pass_labelled(result, "untimed"), "unknown"), "no GPU time");
    json_decref(result);
    world_finish(&world, directory.chars);
}

static void rates_are_averaged_and_still_give_bytes(void **state)
{
    (void)state;
    struct world world = {OVERLAPPING(rate, 1), .frames = 60};
    struct text directory = world_capture(&world);
    const char *name = "Write Total (Bytes/sec)";
    json_t *result = import_table(directory.chars, world_table(&world, name, PERIOD_NS, true));
    json_t *report = tool_report(directory.chars, NULL);
    for (const struct actor *each = world.actors; each < world.actors + world.count; each++) {
        assert_near(counter_in(result, each->label, name), each->rate * 1e9, 0.001);
        const json_t *measured =
            member(pass_labelled(only_stream(report), each->label), "measured");
        assert_near(number_of(measured, "write_bytes"), world_total(&world, each->label) / 60,
                    0.001);
    }
    json_decref(result);
    json_decref(report);
    world_finish(&world, directory.chars);
}

static void percentages_and_readings_are_averaged(void **state)
{
    (void)state;
    struct world world = {OVERLAPPING(rate, 4), .frames = 60};
    struct text directory = world_capture(&world);
    GString *table = g_string_new("time_ns,Busy %,Clock MHz,depth\n");
    for (int64_t ns = START_NS; ns < START_NS + 61 * FRAME_NS; ns += PERIOD_NS)
        g_string_append_printf(table, "%" PRId64 ",%.6f,800,3\n", ns,
                               world_signal(&world, NULL, ns - PERIOD_NS, ns) / PERIOD_NS);
    struct text path = put_table(directory.chars, "levels.csv", table);
    json_t *result = TILEMETER_JSON(0, "counters", directory.chars, "--import", path.chars,
                                    "--average", "depth");
    for (const struct actor *each = world.actors; each < world.actors + world.count; each++) {
        assert_near(counter_in(result, each->label, "Busy %"), each->rate, 0.001);
        assert_near(counter_in(result, each->label, "Clock MHz"), 800, 1e-6);
        assert_near(counter_in(result, each->label, "depth"), 3, 1e-6);
    }
    assert_near(number_of(member(result, "unattributed"), "Clock MHz"), 800, 1e-6);
    json_decref(result);
    world_finish(&world, directory.chars);
}

static void passes_that_always_run_together_are_marked(void **state)
{
    (void)state;
    struct world world = {ACTORS({"a", 0, 4 * MS, .rate = 1},
                                 {"b", 0, 4 * MS, .queue = 1, .rate = 9},
                                 {"c", 8 * MS, 4 * MS, .rate = 2}),
                          .frames = 30};
    struct text directory = world_capture(&world);
    json_t *result = import_table(directory.chars, world_table(&world, "beats", PERIOD_NS, false));
    assert_near(counter_in(result, "a", "beats"), 30 * 4 * MS * (1 + 9) / 2.0, 0.001);
    assert_length(pass_labelled(result, "a"), "unresolved_counters", 1);
    assert_length(pass_labelled(result, "c"), "unresolved_counters", 0);
    assert_prints(TILEMETER(0, "counters", directory.chars), "~: the samples cannot tell");
    json_decref(result);
    world_finish(&world, directory.chars);
}

static void short_passes_in_one_sample_share_it_by_time(void **state)
{
    (void)state;
    struct world world = {ACTORS({"long", 0, 8 * MS, .rate = 50}, {"a", 9 * MS, MS / 10, .rate = 5},
                                 {"b", 9 * MS + MS / 2, 3 * MS / 10, .rate = 1}),
                          .frames = 30};
    struct text directory = world_capture(&world);
    json_t *result = import_table(directory.chars, world_table(&world, "beats", MS, false));
    double both = world_total(&world, "a") + world_total(&world, "b");
    assert_near(counter_in(result, "a", "beats"), both / 4, 0.001);
    assert_length(pass_labelled(result, "a"), "unresolved_counters", 1);
    json_decref(result);
    world_finish(&world, directory.chars);
}

static const struct cap_counter_set sampled_set = {
    "mali", CAP_METHOD_OVERLAPPED, 1,
    &(struct cap_counter){"external_write_bytes", "Bytes.", CAP_UNIT_BYTES}, NULL};

static void two_processes_share_the_samples_that_both_recorded(void **state)
{
    (void)state;
    const struct actor game = {"game", 0, 8 * MS, .rate = 3};
    const struct actor overlay = {"overlay", 6 * MS, 4 * MS, .rate = 11};
    struct world gpu = {ACTORS(game, overlay), .frames = 30};
    struct text elsewhere = world_capture(&gpu), directory = scratch_create("streams");
    struct world first = {ACTORS(game), .frames = 30, .set = &sampled_set, .sampled = &gpu};
    struct world second = {ACTORS(overlay), .frames = 30, .pid = 9, .set = &sampled_set,
                           .sampled = &gpu};
    world_write(&first, directory.chars);
    world_write(&second, directory.chars);
    json_t *result = TILEMETER_JSON(0, "counters", directory.chars);
    expect_totals(&gpu, result, "external_write_bytes", 0.001);
    assert_integer(pass_labelled(result, "overlay"), "pid", 10);
    json_decref(result);
    world_finish(&gpu, elsewhere.chars);
    world_finish(&first, NULL);
    world_finish(&second, directory.chars);
}

static void work_that_two_apis_show_is_not_split_between_them(void **state)
{
    (void)state;
    for (int gl_has_times = 0; gl_has_times < 2; gl_has_times++) {
        struct world vulkan = {ACTORS({"below", 0, 8 * MS, .rate = 3}), .frames = 30};
        struct world gl = {ACTORS({"above", 0, 8 * MS, .rate = 3}), .frames = 30,
                           .is_gl_on_zink = true, .hides_times = !gl_has_times};
        struct text directory = world_capture(&vulkan);
        world_write(&gl, directory.chars);
        json_t *result = import_table(directory.chars, world_table(&gl, "beats", PERIOD_NS, false));
        expect_totals(gl_has_times ? &gl : &vulkan, result, "beats", 0.001);
        json_decref(result);
        if (gl_has_times)
            assert_prints(TILEMETER(0, "report", directory.chars), "samples go to the gl stream");
        world_finish(&gl, NULL);
        world_finish(&vulkan, directory.chars);
    }
}

static void one_frame_has_its_own_figures(void **state)
{
    (void)state;
    struct world world = {OVERLAPPING(rate, 1), .frames = 30, .set = &sampled_set};
    struct text directory = world_capture(&world);
    json_t *report = tool_report(directory.chars, STRINGS("--frame", "7"));
    const json_t *stream = only_stream(report);
    assert_near(counter_in(stream, "compute", "external_write_bytes"),
                world_signal(&world, "compute", START_NS + 7 * FRAME_NS, START_NS + 8 * FRAME_NS),
                0.001);
    assert_string(member(pass_labelled(stream, "compute"), "counter_methods"),
                  "external_write_bytes", "overlapped");
    json_decref(report);
    world_finish(&world, directory.chars);
}

static void more_passes_than_rates_still_add_up(void **state)
{
    (void)state;
    enum { PASSES = 600 };
    static struct actor actors[PASSES];
    for (int i = 0; i < PASSES; i++)
        actors[i] = (struct actor){"many", i * 20000, 15000, .rate = 2};
    struct world world = {actors, PASSES, .frames = 3};
    struct text directory = world_capture(&world);
    json_t *result = import_table(directory.chars, world_table(&world, "beats", 50000, false));
    for (size_t i = 0; i < PASSES; i++)
        assert_near(number_of(member(element(result, "passes", i), "counters"), "beats"),
                    3 * 15000 * 2, 0.001);
    json_decref(result);
    world_finish(&world, directory.chars);
}

static void expect_same_counters(const char *directory, const json_t *expected)
{
    json_t *result = TILEMETER_JSON(0, "counters", directory);
    require(json_equal(member(result, "passes"), member(expected, "passes")));
    require(json_equal(member(result, "counters"), member(expected, "counters")));
    json_decref(result);
}

static void kept_sums_stand_in_for_the_samples_only_while_they_fit(void **state)
{
    (void)state;
    struct world world = {OVERLAPPING(rate, 1), .frames = 60}, later = world;
    struct text directory = world_capture(&world);
    struct text sums = text_format("%s/sums/run.samples.csv.tms", directory.chars);
    struct text kept = text_format("%s/imports/run.samples.csv.tmi", directory.chars);
    json_t *result = import_table(directory.chars, world_table(&world, "beats", PERIOD_NS, false));
    size_t sums_size, kept_size;
    g_autofree char *good_sums = file_read(sums.chars, &sums_size);
    g_autofree char *good_rows = file_read(kept.chars, &kept_size);

    /* With these rows, any reading of the samples would give other figures. */
    g_autofree char *bad_rows = g_memdup2(good_rows, kept_size);
    memset(bad_rows, 0, kept_size / 2);
    file_write(kept.chars, bad_rows, kept_size);
    expect_same_counters(directory.chars, result);
    file_write(kept.chars, good_rows, kept_size);

    good_sums[6] ^= 0x40;
    file_write(sums.chars, good_sums, sums_size);
    expect_same_counters(directory.chars, result);
    good_sums[6] ^= 0x40;
    file_write(sums.chars, good_sums, 3);
    expect_same_counters(directory.chars, result);
    json_decref(result);

    /* Those of an earlier import of the same name. */
    json_decref(import_table(directory.chars, world_table(&world, "bytes", 2 * PERIOD_NS, true)));
    result = TILEMETER_JSON(0, "counters", directory.chars);
    file_write(sums.chars, good_sums, sums_size);
    expect_same_counters(directory.chars, result);
    json_decref(result);

    /* The capture gains a second process. */
    json_decref(import_table(directory.chars, world_table(&world, "beats", PERIOD_NS, false)));
    later.pid = 99;
    world_write(&later, directory.chars);
    result = TILEMETER_JSON(0, "counters", directory.chars);
    assert_length(result, "passes", 2 * world.count);
    require(remove(sums.chars) == 0);
    expect_same_counters(directory.chars, result);
    json_decref(result);
    world_finish(&later, NULL);
    world_finish(&world, directory.chars);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(steady_rates_are_recovered_on_overlapping_queues),
        cmocka_unit_test(so_are_amounts_that_do_not_depend_on_time),
        cmocka_unit_test(noise_and_missing_values_leave_the_figures_within_a_percent),
        cmocka_unit_test(shares_add_up_to_the_input_exactly),
        cmocka_unit_test(what_happens_between_passes_is_unattributed),
        cmocka_unit_test(rates_are_averaged_and_still_give_bytes),
        cmocka_unit_test(percentages_and_readings_are_averaged),
        cmocka_unit_test(passes_that_always_run_together_are_marked),
        cmocka_unit_test(short_passes_in_one_sample_share_it_by_time),
        cmocka_unit_test(two_processes_share_the_samples_that_both_recorded),
        cmocka_unit_test(work_that_two_apis_show_is_not_split_between_them),
        cmocka_unit_test(kept_sums_stand_in_for_the_samples_only_while_they_fit),
        cmocka_unit_test(one_frame_has_its_own_figures),
        cmocka_unit_test(more_passes_than_rates_still_add_up),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
