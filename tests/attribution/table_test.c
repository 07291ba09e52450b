/* CSV as spreadsheets and Streamline save it. */
#include "tests/attribution/world.h"

#include <inttypes.h>
#include <string.h>
#include <unistd.h>
#include <zlib.h>

/* "a" runs from 1000.000 s to 1000.002 s, and "b" from there to 1000.004 s. */
static struct world world = {ACTORS({"a", 0, 2 * MS, .rate = 1}, {"b", 2 * MS, 2 * MS, .rate = 3}),
                             .frames = 50};
static struct text directory;

static struct process import(int status, const char *text, const char *option, const char *value)
{
    struct text path = put_file(directory.chars, "table.csv", text, strlen(text));
    return TILEMETER(status, "counters", directory.chars, "--json", "--import", path.chars, option,
                     value);
}

/* Every table here has 1234.5 and 1000 in "a", 2000000 and an unknown value in "b", then 7. */
static void expect_values(struct process process)
{
    json_t *result = json_loads(process.out, 0, NULL);
    assert_true(counter_in(result, "a", "beats") == 2234.5);
    assert_true(counter_in(result, "b", "beats") == 2000000);
    assert_true(number_of(member(result, "unattributed"), "beats") == 7);
    assert_length(result, "counters", 1);
    json_decref(result);
    process_free(&process);
}

#define CLEAN \
    "time_s,beats\n1000.001,1234.5\n1000.002,1000\n1000.003,2000000\n1000.004,\n1000.005,7\n"

static void every_way_of_saving_reads_alike(void **state)
{
    (void)state;
    static const char *const tables[] = {
        CLEAN,
        "\xef\xbb\xbf" CLEAN,
        "row,time_s,beats\n1,1000.001,1234.5\n#REF!,1000.002,1000\n#N/A,1000.003,2000000\n"
        "4,1000.004,\n5,1000.005,7\n",
        "Time,today\nGPU counters,,\n\n" CLEAN "\n,\nTotal,2002241.5\n",
        "sep=;\r\nTime (s);beats\r\n1000,001;1.234,5\r\n1000,002;1.000\r\n1000,003;2.000.000\r\n"
        "1000,004;-\r\n1000,005;7",
        "\"Time [ms]\",\"beats\"\r\"1,000,001\",\"1,234.5\"\r\"1,000,002\",\"1,000\"\r"
        "\"1,000,003\",2E+06\r\"1,000,004\",#N/A\r\"1,000,005\",7\r",
        "timestamp_us\tbeats\n1000001000\t1\u00a0234,5\n1000002000\t1 "
        "000\n1000003000\t2\u202f000\u202f000\n"
        "1000004000\n1000005000\t7\n",
        ",note, beats , time_ns "
        ",frame,\n,,count,ns\n4,e,7,1000005000000,0,\n0,a,1'234.5,1000001000000,0,\n"
        "# a comment\n3,d,NaN,1000004000000,0,\n1,\"b\nb\",1000,1000002000000,0,\n"
        "2,c,2000000,1000003000000,0,\n",
        "time_ms,beats\n1000001,1234.5\n1000002,400\n1000002,600\n1000003,2000000\n1000004,"
        "\n1000005,7\n",
        "time|beats\n1000001|1234.5\n1000002|1000\ntime|beats\n1000003|2000000\n1000004|\n1000005|"
        "7\n",
    };
    for (size_t i = 0; i < COUNT_OF(tables); i++)
        expect_values(import(0, tables[i], NULL, NULL));
}

static void utf16_and_gzip_read_alike(void **state)
{
    (void)state;
    gsize size;
    /* The title puts a character of two code units across the end of the first 64 KiB. */
    g_autofree char *title = g_strnfill(32766, 'x');
    g_autofree char *text = g_strconcat("\ufeff", title, "\U0001F600\n" CLEAN, NULL);
    for (const char *const *order = STRINGS("UTF-16LE", "UTF-16BE"); *order; order++) {
        g_autofree char *bytes = g_convert(text, -1, *order, "UTF-8", NULL, &size, NULL);
        struct text path = put_file(directory.chars, "table.csv", bytes, size);
        expect_values(TILEMETER(0, "counters", directory.chars, "--json", "--import", path.chars));
    }
    struct text path = text_format("%s/table.csv", directory.chars);
    gzFile file = gzopen(path.chars, "wb");
    gzputs(file, CLEAN);
    gzclose(file);
    expect_values(TILEMETER(0, "counters", directory.chars, "--json", "--import", path.chars));
}

static void units_are_read_from_the_name_or_the_row_below(void **state)
{
    (void)state;
    struct process process = import(0,
                                    "Time;busy;reads;external_write_bytes;Read bytes (KiB);beats\n"
                                    "[ms];%;MB/s;MB;;all that go out per port\n"
                                    "1;40;10;3;1;1\n2;60;30;4;1;1\n",
                                    "--offset", "1000s");
    json_t *result = json_loads(process.out, 0, NULL);
    assert_near(counter_in(result, "a", "busy"), (40 + 60) / 2.0, 1e-9);
    assert_near(counter_in(result, "a", "reads"), (10 + 30) / 2.0, 1e-9);
    assert_near(counter_in(result, "a", "beats"), 1 + 1, 0);
    assert_string(element(result, "counters", 1), "unit", "MB/s");
    assert_string(element(result, "counters", 3), "unit", "KiB");
    assert_integer(member(element(result, "passes", 0), "per_execution"), "unexplained_write_bytes",
                   (3 + 4) * 1000000 - 100 * 100 * 4);
    json_decref(result);
    process_free(&process);
}

static void a_column_without_a_unit_is_never_summed_in_silence(void **state)
{
    (void)state;
    const char *table = "time_ms,GPU load,ALU,GPU clock,GPU active,signal,Tiles\n"
                        "1000001,40,0.25,800,4000,3,0.5\n1000002,60,0.75,900,6000,4,1\n";
    struct process process = import(0, table, NULL, NULL);
    assert_contains(process.err, "give --average: 'GPU active', 'signal'\n");
    assert_contains(process.err, "give --sum: 'GPU load', 'ALU', 'GPU clock'\n");
    process_free(&process);
    json_t *result = TILEMETER_JSON(0, "counters", directory.chars);
    assert_near(counter_in(result, "a", "GPU load"), (40 + 60) / 2.0, 1e-9);
    assert_near(counter_in(result, "a", "ALU"), (0.25 + 0.75) / 2, 1e-9);
    assert_near(counter_in(result, "a", "GPU clock"), (800 + 900) / 2.0, 1e-9);
    assert_near(counter_in(result, "a", "GPU active"), 4000 + 6000, 0);
    assert_near(counter_in(result, "a", "signal"), 3 + 4, 0);
    assert_near(counter_in(result, "a", "Tiles"), 0.5 + 1, 0);
    json_decref(result);
    assert_prints(TILEMETER(0, "counters", directory.chars, "--rank", "signal"), "guessed");

    process = import(0, table, "--sum", "ALU");
    assert_null(strstr(process.err, "'ALU'"));
    assert_prints(process, "\"ALU\": 1,");
}

static void options_settle_what_the_file_leaves_open(void **state)
{
    (void)state;
    expect_values(
        import(0, "time_ms,beats\n1,1234.5\n2,1000\n3,2000000\n4,\n5,7\n", "--offset", "1000s"));
    expect_values(import(
        0, "Zeit,beats\n1000001,1234.5\n1000002,1000\n1000003,2000000\n1000004,\n1000005,7\n",
        "--time-column", "Zeit"));
    const char *unsure = "time_ms,beats\n1000001,\"1,234\"\n1000002,0\n";
    assert_complains(import(2, unsure, NULL, NULL), "line 2: '1,234' could have a decimal mark");
    assert_prints(import(0, unsure, "--decimal", "point"), "\"beats\": 1234\n");
    assert_prints(import(0, unsure, "--decimal", "comma"), "\"beats\": 1.234");
    assert_complains(import(2, CLEAN, "--offset", "5"), "with its unit");
    assert_complains(import(2, CLEAN, "--sum", "bets"), "no counter 'bets'");
}

static void what_cannot_be_read_is_refused_with_its_cause(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"", "is empty"},
        {"a,b\n1,2\n", "no header with a time column"},
        {"time_ns,beats\n", "no row below the header on line 1"},
        {"time_s,name\n1000.001,x\n", "no column of numbers"},
        {"time_s,beats\r\n1000.001,1\r\n1000.002,12 apples\r\n",
         "line 3: '12 apples' in the column 'beats'"},
        {"time_s,beats\n1000.001,1\nsoon,2\n1000.003,3\n",
         "line 3: the row has no number as its time"},
        {"time_s,beats\n1000.001,1\n#N/A,2\n1000.003,3\n", "line 3: the row has no number"},
        {"time_s,beats\nca. 1000,1\n1000.003,3\n", "line 2: the row has no number as its time"},
        {"time_s,beats\n1000.001,1,5\n", "line 2: the row has 3 cells"},
        {"time_s;beats\n1000.001;1,5\n", "mixes decimal marks"},
        {"time_ns,beats\n1.00000E+12,1\n1.00000E+12,2\n", "may have rounded the times"},
        {"time,beats\n1,1\n2,2\n", "give --time-unit"},
        {"time_s,beats\n1e20,1\n", "beyond the limit"},
        {"time_s,beats\n1000.001,1e99\n", "over the limit"},
        {"time_s,Temp\xe9rature\n1000.001,1\n", "UTF-8"},
        {"Time (\xb5s),beats\n1000001000,1\n", "UTF-8"},
        {"time_s,beats\n5,1\n6,1\n", "do not overlap"},
        {"time_s,beats\n1000.010,1\n1000.011,1\n", "overlaps a pass"},
        {"PK\x03\x04", "workbook"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_complains(import(2, cases[i][0], NULL, NULL), cases[i][1]);
    assert_complains(TILEMETER(2, "counters", directory.chars, "--import", directory.chars),
                     "a directory");
    assert_int_equal(file_count(text_format("%s/imports/.importing*", directory.chars).chars), 0);
}

static void limits_are_stated(void **state)
{
    (void)state;
    g_autofree char *commas = g_strnfill(1025, ','), *filler = g_strnfill(2 << 20, 'x');
    g_autofree char *wide = g_strconcat("time_s", commas, "last\n1000.001,1\n", NULL);
    g_autofree char *open_quote = g_strconcat(CLEAN "1000.006,\"", filler, NULL);
    assert_complains(import(2, wide, NULL, NULL), "the limit is 1024 counters");
    assert_complains(import(2, open_quote, NULL, NULL),
                     "line 7: the row is over the limit of 1 MiB");
    struct text huge = put_file(directory.chars, "huge.csv", "", 0);
    require(truncate(huge.chars, INT64_C(33000000000)) == 0);
    assert_complains(TILEMETER(2, "counters", directory.chars, "--import", huge.chars),
                     "limit of 32 GB");
}

/* Streamline's clock starts 2.5003 s before the first frame, and runs 400 parts in a million fast.
 */
static void streamline_is_aligned_by_its_markers(void **state)
{
    (void)state;
    const double lead = 2.5003, pace = 1.0004;
    const char *name = "Mali External Bus Bytes:Write bytes";
    GString *table = g_string_new("Timeline Report\nRange: 0 seconds to 4 seconds\n\n");
    g_string_append_printf(table, "Index (s),%s\n", name);
    for (int bin = 0; bin < 4000; bin++) {
        int64_t start_ns = START_NS + (int64_t)((bin / 1e3 - lead) / pace * 1e9);
        g_string_append_printf(
            table, "\"%d,%03d\",%.0f\n", bin / 1000, bin % 1000,
            world_signal(&world, NULL, start_ns, start_ns + (int64_t)(1e6 / pace)));
    }
    struct text path = put_table(directory.chars, "timeline.csv", table);
    assert_complains(TILEMETER(2, "counters", directory.chars, "--import", path.chars),
                     "give --markers");

    GString *log = g_string_new("When (s),Duration (s),Message,Group,Channel\n0.5,0,loading,,\n");
    for (int frame = 0; frame < 50; frame++)
        g_string_append_printf(log, "%.6f,,tilemeter frame %d,,\n",
                               lead + (frame + 1) * 0.016 * pace, frame);
    put_table(directory.chars, "log.csv", log);
    json_t *result = TILEMETER_JSON(0, "counters", directory.chars, "--import", path.chars);
    assert_near(counter_in(result, "a", name), 50 * 2 * MS * 1, 0.001);
    assert_near(counter_in(result, "b", name), 50 * 2 * MS * 3, 0.001);
    assert_string(element(result, "counters", 0), "known_as", "external_write_bytes");
    json_decref(result);

    struct text other =
        put_table(directory.chars, "other.csv",
                  g_string_new("When (s),Text\n1,tilemeter frame 0\n9,tilemeter frame 1\n"));
    assert_complains(
        TILEMETER(2, "counters", directory.chars, "--import", path.chars, "--markers", other.chars),
        "are both from one run?");
}

static void an_import_is_kept_until_it_is_replaced_or_damaged(void **state)
{
    (void)state;
    expect_values(import(0, CLEAN, NULL, NULL));
    assert_complains(import(2, "time_s,beats\n5,1\n6,1\n", NULL, NULL), "do not overlap");
    assert_prints(TILEMETER(0, "counters", directory.chars, "--json"), "\"beats\": 2234.5");
    assert_prints(import(0, "time_s,beats\n1000.001,5\n1000.002,6\n", NULL, NULL), "\"beats\": 11");
    assert_prints(TILEMETER(0, "report", directory.chars, "--json"), "\"beats\": 11");
    require(truncate(text_format("%s/imports/run.table.csv.tmi", directory.chars).chars, 40) == 0);
    struct process process = TILEMETER(0, "report", directory.chars);
    assert_contains(process.err, "run.table.csv.tmi is damaged");
    process_free(&process);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_way_of_saving_reads_alike),
        cmocka_unit_test(utf16_and_gzip_read_alike),
        cmocka_unit_test(units_are_read_from_the_name_or_the_row_below),
        cmocka_unit_test(a_column_without_a_unit_is_never_summed_in_silence),
        cmocka_unit_test(options_settle_what_the_file_leaves_open),
        cmocka_unit_test(what_cannot_be_read_is_refused_with_its_cause),
        cmocka_unit_test(limits_are_stated),
        cmocka_unit_test(streamline_is_aligned_by_its_markers),
        cmocka_unit_test(an_import_is_kept_until_it_is_replaced_or_damaged),
    };
    return world_run_tests(&world, &directory, tests, COUNT_OF(tests));
}
