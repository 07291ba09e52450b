/* Perfetto traces and CSV, through their alignment and attribution to the reports. */
#include "tests/fuzz/imports.h"

#include "tests/attribution/packets.h"
#include "tests/fuzz/harness.h"
#include "tests/fuzz/mutate.h"

#include <stdio.h>

#define WRITES "Output external write bytes"
#define PERIOD_NS (3 * MS)

static const char *const forms[] = {"--all", "--json", "--csv"};

/* An input's first byte chooses one of these too. The value is what follows its form feed. */
static const char *const options[] = {"--run",     "--markers", "--offset", "--time-column",
                                      "--decimal", "--average", "--rank"};
enum { NO_OPTION, MARKERS, OFFSET, TIME_COLUMN, DECIMAL, AVERAGE, RANK };

const struct world *import_world(const char *directory)
{
    static const struct actor actors[] = {{"scene", MS, 6 * MS, MS, .rate = 5},
                                          {"blur", 5 * MS, 5 * MS, MS, .queue = 1, .rate = 2}};
    static struct world world = {actors, COUNT_OF(actors), .frames = 3};
    world_write(&world, directory);
    return &world;
}

/* What was imported must also be fit for later reports. */
static bool run(const char *directory, const GString *input)
{
    struct text path = text_format("%s/input", directory),
                log = text_format("%s/log.csv", directory);
    input_write(input, path.chars, input->str[1] == '\n' ? NULL : log.chars);
    unsigned choice = input_choice(input, COUNT_OF(forms) * COUNT_OF(options));
    unsigned option = choice / COUNT_OF(forms);
    const char *feed = memchr(input->str + 1, '\f', input->len - 1);
    g_autofree char *argument = g_strconcat(options[option], "=",
                                            option == NO_OPTION ? "run"
                                            : option == MARKERS ? log.chars
                                            : feed              ? feed + 1
                                                                : "",
                                            NULL);
    if (COMMAND("counters", directory, "--import", path.chars, argument,
                forms[choice % COUNT_OF(forms)]) != 0)
        return false;
    INSIST(COMMAND("report", directory, "--json") == 0);
    INSIST(remove(text_format("%s/imports/run.input.tmi", directory).chars) == 0);
    return true;
}

static GString *counter_packets(const struct world *world)
{
    GString *trace = PACKET(
        TIMESTAMP(0), wire_number(42, 1),
        MESSAGE(52, MESSAGE(1, SPEC(7, WRITES, wire_number(7, BYTE), wire_text(3, "To memory.")),
                            SPEC(8, "Read", wire_number(7, BYTE), wire_number(8, SECOND)),
                            SPEC(9, "Stall", wire_number(7, PERCENT)))));
    for (int64_t ns = START_NS; ns < START_NS + world->frames * FRAME_NS; ns += PERIOD_NS)
        wire_append(trace, PACKET(TIMESTAMP(ns),
                                  MESSAGE(52, MESSAGE(2, wire_number(1, 7), wire_number(2, 5000)),
                                          REAL_VALUE(8, 1e9), REAL_VALUE(9, 25))));
    return trace;
}

GString *import_trace(const struct world *world)
{
    GString *trace = counter_packets(world);
    add_mali_stages(trace, world, 0);
    return trace;
}

static GString *interned_packets(void)
{
    GString *trace = PACKET(SEQUENCE(2), wire_number(13, 1), MESSAGE(59, wire_number(58, PRIVATE)),
                            SNAPSHOT(CLOCK(MONOTONIC_RAW, START_NS),
                                     MESSAGE(1, wire_number(1, PRIVATE), wire_number(2, 40),
                                             wire_number(3, 1), wire_number(4, 1000))),
                            MESSAGE(12, MESSAGE(47, wire_number(1, 4),
                                                MESSAGE(2, SPEC(1, WRITES, wire_number(11, 2))))));
    for (int i = 0; i < 8; i++)
        wire_append(trace, PACKET(SEQUENCE(2), TIMESTAMP(PERIOD_NS / 1000),
                                  MESSAGE(52, wire_number(4, 4), REAL_VALUE(1, 100))));
    wire_append(trace, PACKET(SNAPSHOT(CLOCK(MONOTONIC_RAW, 77), CLOCK(MONOTONIC, 0))));
    return trace;
}

/* As Turnip writes them: a stage is named by its place in a list, and a label is its name. */
static GString *listed_stage_packets(const struct world *world)
{
    GString *trace = import_trace(world);
    const char *label = memmem(trace->str, trace->len, " [r", strlen(" [r"));
    require(label);
    g_autofree char *name = g_strndup(label, strcspn(label, "]") + 1);
    wire_append(trace,
                PACKET(TIMESTAMP(START_NS), MESSAGE(53, wire_number(2, MS), wire_number(4, 1),
                                                    MESSAGE(7, MESSAGE(3, wire_text(1, "Binning")),
                                                            MESSAGE(3, wire_text(1, name))))));
    return trace;
}

/* Takes `contents`. */
static void add_in_each_form(GPtrArray *seeds, GString *contents)
{
    for (unsigned form = 0; form < COUNT_OF(forms); form++)
        g_ptr_array_add(seeds, seed_of(form, contents->str, contents->len));
    g_string_free(contents, TRUE);
}

static void prepare_traces(const char *directory, GPtrArray *seeds)
{
    const struct world *world = import_world(directory);
    GString *with_clocks = import_trace(world);
    wire_append(with_clocks, PACKET(SNAPSHOT(CLOCK(BOOTTIME, 9), CLOCK(MONOTONIC, 5))));
    add_in_each_form(seeds, with_clocks);
    add_in_each_form(seeds, import_trace(world));
    add_in_each_form(seeds, listed_stage_packets(world));
    add_in_each_form(seeds, interned_packets());
    add_in_each_form(seeds, deflated(counter_packets(world)));
}

static void add_with_option(GPtrArray *seeds, unsigned option, const char *table)
{
    g_ptr_array_add(seeds, seed_of_text(option * COUNT_OF(forms), table));
}

static void prepare_tables(const char *directory, GPtrArray *seeds)
{
    static const char *const tables[] = {
        "\xef\xbb\xbfTime (ms);\"Read; bytes\";Busy;Note\r\n1000002,5;1.234,5;12 %;a\r\n"
        "1000004,5;;50,5 %;\"b\nc\"\r\n1000009;7e3;N/A;\r\nTotal;9;;\r\n",
        "sep=\t\ntimestamp\tframe\tGPU MHz\tbytes/s\n1000.002\t1\t800\t1,000.5\n"
        "1000.008\t1\t900\t2,000\n1000.006\t2\t850\t0\n",
        "Timeline Report\nRange: 0 seconds to 1 seconds\n\nIndex (s),Mali External Bus Bytes:Write "
        "bytes\n0.000,10\n0.004,200\n0.008,30\n0.012,0\n0.020,50\n"
        "\fWhen (s),Duration (s),Message\n0.016,,tilemeter frame 0\n0.032,,tilemeter frame 1\n",
        /* Counters that the findings read. */
        "Time (s),Output external write bytes,Tile unit write bytes to L2 memory system,Load/store "
        "unit write bytes to L2 memory system,Output external write stall percentage,Total input "
        "primitives,Visible primitive percentage,Sample test cull percentage,Late ZS tested quad "
        "percentage,Late ZS killed quad percentage,Texture unit utilization\n"
        "1000,0,0,0,0,0,0,0,0,0,0\n1000.016,9e8,1e8,8e8,40,9e5,5,60,70,30,95\n"
        "1000.032,9e8,8e8,1e8,40,9e5,5,6,70,3,95\n1000.048,9e8,1e6,1e6,4,9e5,50,6,7,3,9\n",
    };
    GString *plain = world_table(import_world(directory), WRITES, PERIOD_NS, false);
    gsize size;
    g_autofree char *wide = g_convert(plain->str, -1, "UTF-16", "UTF-8", NULL, &size, NULL);
    add_in_each_form(seeds, g_string_new_len(wide, (gssize)size));
    add_in_each_form(seeds, plain);
    for (size_t i = 0; i < COUNT_OF(tables); i++)
        add_in_each_form(seeds, g_string_new(tables[i]));
    add_with_option(seeds, MARKERS, tables[2]);
    add_with_option(seeds, OFFSET, "Time (ms),Bytes\n2,5\n4,7\n9,1\n\f1000 s");
    add_with_option(seeds, TIME_COLUMN, "Bytes,At (ms)\n5,1000002\n7,1000009\n\fAt (ms)");
    add_with_option(seeds, DECIMAL, "Time (ms);Bytes\n1000002;1,500\n1000009;2,250\n\fcomma");
    add_with_option(seeds, AVERAGE, "Time (ms),Load\n1000002,5\n1000009,7\n\fLoad");
    add_with_option(seeds, RANK, "Time (ms),Load\n1000002,5\n1000009,7\n\fload");
}

const struct harness perfetto_harness = {"perfetto", prepare_traces, run, mutate_protobuf};
const struct harness csv_harness = {"csv", prepare_tables, run, mutate_text};
