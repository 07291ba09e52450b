#include "tests/attribution/wire.h"
#include "tests/attribution/world.h"

#include <stdlib.h>
#include <string.h>

static const struct cap_counter_set statistics = {CAP_STATISTICS_SOURCE, CAP_METHOD_QUERY,
                                                  CAP_STAT_COUNT, cap_statistics, NULL};

/* The first two overlap on one queue, as passes on a tiler do. */
static struct world world = {ACTORS({"=scene, \"lit\"", MS, 4 * MS, .draws = 2, .rate = 1},
                                    {"post\xff", 4 * MS, 2 * MS, .size = 200, .is_indirect = true,
                                     .given = (const double[]){300, 100, 300, 100, 40000, 0}},
                                    {"untimed", .queue = 1}),
                             .frames = 3, .set = &statistics};
static struct text directory;

static const char *key_of(size_t actor)
{
    return g_array_index(world.runs, struct run, actor).key;
}

static void csv_has_a_row_for_each_execution(void **state)
{
    (void)state;
    struct process process = TILEMETER(0, "export", directory.chars, "--csv");
    g_auto(GStrv) lines = g_strsplit(process.out, "\n", -1);
    assert_int_equal(g_strv_length(lines), 1 + 3 * 3 + 1);
    assert_contains(lines[0],
                    "frame,pass,start_ns,end_ns,submit_ns,device,queue,serial,draws,vertices,");
    assert_contains(lines[0], "api,\"counter:vertices\",");
    assert_string_equal(
        lines[4],
        text_format("1,%s.1,1000017000000,1000021000000,1000016000000,0,0,4,2,6,0,40000,0,0,"
                    "\"'=scene, \"\"lit\"\"\",\"render\",\"00000000000000a1.vert "
                    "00000000000000b2.frag\",\"world\",1,\"vulkan\",,,,,,",
                    key_of(0))
            .chars);
    assert_contains(lines[5], ",0,0,5,1,300,0,160000,");
    assert_contains(lines[5], "\"vulkan\",300,100,300,100,40000,0");
    assert_contains(lines[9], text_format("2,%s.1,,,1000032000000,0,1,9,", key_of(2)).chars);
    process_free(&process);
}

static void frames_can_be_chosen(void **state)
{
    (void)state;
    struct process process = TILEMETER(0, "export", directory.chars, "--csv", "--frames", "1");
    g_auto(GStrv) lines = g_strsplit(process.out, "\n", -1);
    assert_int_equal(g_strv_length(lines), 1 + 3 + 1);
    assert_true(g_str_has_prefix(lines[1], "1,") && g_str_has_prefix(lines[3], "1,"));
    process_free(&process);
    assert_complains(TILEMETER(2, "export", directory.chars, "--csv", "--frames", "7-9"),
                     "none of these");
    assert_complains(TILEMETER(2, "export", directory.chars), "choose one");
    assert_complains(TILEMETER(2, "export", directory.chars, "--perfetto", "/dev/full"),
                     "cannot write");
}

enum { MOST_TRACKS = 48, BEGIN = 1, END, INSTANT, COUNTER };

struct track {
    struct wire name;
    bool is_described, is_counter, is_open;
    uint64_t latest_ns, slices, instants, values, sum, zeros, open_ns;
};

static struct wire annotation_of(struct wire event, const char *name)
{
    for (struct wire each; (each = wire_next(&event, 4)).is_present;)
        if (wire_is(wire_get(each, 10), name))
            return each;
    fail_test("no annotation %s", name);
}

static void check_event(struct track *tracks, struct wire packet, struct wire event)
{
    uint64_t uuid = wire_get(event, 11).number, type = wire_get(event, 9).number;
    uint64_t time_ns = wire_get(packet, 8).number;
    require(uuid < MOST_TRACKS);
    struct track *track = &tracks[uuid];
    require(track->is_described && track->is_counter == (type == COUNTER));
    require(wire_get(packet, 58).number == 3 && time_ns >= track->latest_ns);
    require(track->is_open == (type == END));
    track->open_ns += type == END ? time_ns - track->latest_ns : 0;
    track->latest_ns = time_ns;
    track->is_open = type == BEGIN;
    track->slices += type == END;
    track->instants += type == INSTANT;
    track->sum += wire_get(event, 30).number;
    track->zeros += type == COUNTER && wire_get(event, 30).number == 0;
    if (type != BEGIN || time_ns != START_NS + FRAME_NS + 4 * MS)
        return;
    require(wire_is(wire_get(event, 23), text_format("%s.1 post\ufffd", key_of(1)).chars));
    require(wire_is(wire_get(annotation_of(event, "shaders"), 6),
                    "00000000000000a1.vert 00000000000000b2.frag"));
    assert_int_equal(wire_get(annotation_of(event, "store_bytes"), 4).number, 200 * 200 * 4);
    assert_int_equal(wire_get(annotation_of(event, "fragment_invocations"), 4).number, 40000);
    track->values++;
}

static struct track sum_of_tracks(const struct track *tracks, const char *name)
{
    struct track sum = {0};
    for (const struct track *track = tracks; track < tracks + MOST_TRACKS; track++)
        if (wire_is(track->name, name)) {
            require(!track->is_open);
            sum.zeros += track->zeros;
            sum.open_ns += track->open_ns;
            sum.slices += track->slices;
            sum.instants += track->instants;
            sum.values += track->values;
            sum.sum += track->sum;
        }
    return sum;
}

static void a_trace_has_frames_passes_and_counters(void **state)
{
    (void)state;
    struct text table =
        put_table(directory.chars, "t.csv", world_table(&world, "beats", MS, false));
    assert_prints(TILEMETER(0, "counters", directory.chars, "--import", table.chars), "beats");
    table = put_table(directory.chars, "holes.csv",
                      g_string_new("time_ms,tiles\n1000002,5\n1000003,\n1000004,7\n"));
    assert_prints(TILEMETER(0, "counters", directory.chars, "--import", table.chars), "tiles");
    struct text path = text_format("%s/out.pftrace", directory.chars);
    assert_prints(TILEMETER(0, "export", directory.chars, "--perfetto", path.chars), "");
    size_t size;
    uint8_t *bytes = (uint8_t *)file_read(path.chars, &size);
    struct wire trace = {bytes, bytes + size, 0, true};
    struct track tracks[MOST_TRACKS] = {0};
    assert_int_equal(wire_get(wire_get(wire_get(trace, 1), 6), 2).number,
                     3); /* the primary clock */
    for (struct wire packet; (packet = wire_next(&trace, 1)).is_present;) {
        struct wire track = wire_get(packet, 60), event = wire_get(packet, 11);
        uint64_t uuid = wire_get(track, 1).number;
        require(wire_get(packet, 10).number && uuid < MOST_TRACKS);
        if (track.is_present)
            tracks[uuid] = (struct track){wire_get(track, 2), true,
                                          .is_counter = wire_get(track, 8).is_present};
        if (event.is_present)
            check_event(tracks, packet, event);
    }
    assert_int_equal(sum_of_tracks(tracks, "vulkan frames").slices, 3);
    assert_int_equal(sum_of_tracks(tracks, "vulkan passes, device 0 queue 0").slices, 6);
    assert_int_equal(sum_of_tracks(tracks, "vulkan passes, device 0 queue 0").values, 1);
    assert_int_equal(
        sum_of_tracks(tracks, "vulkan passes without a GPU time, when submitted").instants, 3);
    assert_int_equal(sum_of_tracks(tracks, "vulkan modelled store_bytes per frame").sum,
                     3 * (2 * 100 * 100 + 200 * 200) * 4);
    assert_int_equal(sum_of_tracks(tracks, "vulkan vertices").sum, 3 * 300);
    assert_int_equal(sum_of_tracks(tracks, "beats").sum, 3 * 4 * MS);

    /* Nothing unknown is written as zero. "scene" has no statistics, and runs 3 ms before "post".
     */
    assert_int_equal(sum_of_tracks(tracks, "vulkan vertices").zeros, 0);
    assert_int_equal(sum_of_tracks(tracks, "vulkan vertices: gaps").open_ns, 2 * 3 * MS);
    assert_int_equal(sum_of_tracks(tracks, "tiles").zeros, 0);
    assert_int_equal(sum_of_tracks(tracks, "tiles: gaps").open_ns, MS + 3 * FRAME_NS - 4 * MS);
    assert_int_equal(sum_of_tracks(tracks, "beats: gaps").slices, 0);
    free(bytes);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(csv_has_a_row_for_each_execution),
        cmocka_unit_test(frames_can_be_chosen),
        cmocka_unit_test(a_trace_has_frames_passes_and_counters),
    };
    return world_run_tests(&world, &directory, tests, COUNT_OF(tests));
}
