/* `tilemeter android run --perfetto`. Protobuf is written here by Perfetto's field numbers, and not
 * through the tool's own schema. */
#include "tests/phone/phone.h"

#include <string.h>

struct message {
    size_t size;
    uint8_t bytes[512];
};

static void put_varint(struct message *message, uint64_t value)
{
    do
        message->bytes[message->size++] = (value & 127) | (value > 127 ? 128 : 0);
    while (value >>= 7);
}

static void put_number(struct message *message, unsigned field, uint64_t value)
{
    put_varint(message, field << 3);
    put_varint(message, value);
}

static void put_bytes(struct message *message, unsigned field, const void *bytes, size_t size)
{
    put_varint(message, field << 3 | 2);
    put_varint(message, size);
    require(message->size + size <= sizeof(message->bytes));
    memcpy(message->bytes + message->size, bytes, size);
    message->size += size;
}

static void put_message(struct message *message, unsigned field, struct message inner)
{
    put_bytes(message, field, inner.bytes, inner.size);
}

static struct message wrap(unsigned field, struct message inner)
{
    struct message outer = {0};
    put_message(&outer, field, inner);
    return outer;
}

static struct message spec(unsigned id, const char *name, unsigned unit, bool is_default)
{
    struct message spec = {0};
    put_number(&spec, 1, id);
    put_bytes(&spec, 2, name, strlen(name));
    put_number(&spec, 7, unit);
    put_number(&spec, 9, is_default);
    return spec;
}

static struct message descriptor(void)
{
    enum { NONE = 0, BYTE = 7, PERCENT = 37, MIN_PERIOD_FIELD = 3 };
    struct message counters = {0};
    put_message(&counters, 1, spec(3, "GPU % Utilization", PERCENT, true));
    put_message(&counters, 1, spec(106, "% Vertex Fetch Stall", PERCENT, false));
    put_message(&counters, 1, spec(146, "Write Total", BYTE, false));
    put_message(&counters, 1, spec(200, "Clocks", NONE, false));
    put_number(&counters, MIN_PERIOD_FIELD, 700000);
    return counters;
}

static void write_service_state(void)
{
    struct message other = {0}, counters = {0}, state = {0};
    put_bytes(&other, 1, "linux.ftrace", strlen("linux.ftrace"));
    put_bytes(&counters, 1, "gpu.counters.adreno", strlen("gpu.counters.adreno"));
    put_message(&counters, 5, descriptor());
    put_message(&state, 2, wrap(1, other));
    put_message(&state, 2, wrap(1, counters));
    file_write(phone_path("perfetto/state").chars, state.bytes, state.size);
}

/* One sample of counter 146, which covers the first second on the capture's clock. */
static void write_trace(void)
{
    enum { MONOTONIC = 3, WRITTEN = 12345 };
    struct message trace = {0};
    for (uint64_t second = 0; second < 2; second++) {
        struct message value = {0}, event = {0}, packet = {0};
        put_number(&value, 1, 146);
        put_number(&value, 2, second * WRITTEN);
        put_message(&event, 1, descriptor());
        put_message(&event, 2, value);
        put_number(&packet, 8, 1 + second * 1000000000);
        put_number(&packet, 58, MONOTONIC);
        put_message(&packet, 52, event);
        put_message(&trace, 1, packet);
    }
    file_write(phone_path("perfetto/trace").chars, trace.bytes, trace.size);
}

static void create_phone_with_counters(void)
{
    phone_create();
    write_service_state();
    write_trace();
    phone_write("properties/persist.traced.enable", "0");
    phone_remember();
}

static void a_trace_is_recorded_and_imported(void **state)
{
    (void)state;
    create_phone_with_counters();
    ignore_output(ANDROID(0, RUN_GAME, BRIEFLY, "--perfetto"));
    phone_assert_unchanged();
    assert_contains(phone_read("seen").chars, "debug.graphics.gpu.profiler.perfetto:1\n");
    struct text config = phone_read("perfetto/config");
    assert_contains(config.chars, "name: \"gpu.renderstages\"");
    assert_contains(config.chars, "name: \"gpu.counters.adreno\" gpu_counter_config {\n"
                                  "counter_period_ns: 700000\ncounter_ids: 3\ncounter_ids: 146\n}");
    phone_script("cmp perfetto/trace out/r1.pftrace");

    json_t *report = tool_report(phone_path("out").chars, NULL);
    member(member(element(only_stream(report), "passes", 0), "counters"), "Write Total");
    json_decref(report);
    phone_destroy();
}

static void counters_are_chosen_by_name(void **state)
{
    (void)state;
    create_phone_with_counters();
    phone_write("running/gpu_counter_producer", ""); /* someone else's, which must stay */
    phone_remember();
    struct process tool = ANDROID(2, RUN_GAME, BRIEFLY, "--perfetto-counters", "clocks,nothing");
    assert_contains(tool.err, "no counter 'nothing'");
    assert_says(tool, "  % Vertex Fetch Stall\n");
    phone_assert_unchanged();

    ignore_output(ANDROID(0, RUN_GAME, BRIEFLY, "--perfetto-counters", "clocks, *STALL",
                          "--counter-period", "2000"));
    assert_contains(phone_read("perfetto/config").chars,
                    "counter_period_ns: 2000000\ncounter_ids: 106\ncounter_ids: 200\n}");
    phone_assert_unchanged();
    phone_destroy();
}

static void a_device_without_counters_still_gives_its_capture(void **state)
{
    (void)state;
    create_phone_with_counters();
    phone_script(": >perfetto/state; : >perfetto/trace");
    struct process tool = ANDROID(0, RUN_GAME, BRIEFLY, "--perfetto");
    assert_contains(tool.out, "castle");
    assert_contains(tool.err, "offers Perfetto no GPU counters");
    assert_says(tool, "Perfetto left no trace");
    phone_assert_unchanged();
    phone_destroy();
}

static void clean_ends_the_trace_and_keeps_it(void **state)
{
    (void)state;
    create_phone_with_counters();
    phone_write("hook", "case $* in *'ps -A'*) : >unplugged; esac");
    ignore_output(ANDROID(2, RUN_GAME, "--perfetto"));
    phone_script("rm hook unplugged; test -e running/session-*");
    ignore_output(ANDROID(0, "pull", PACKAGE, "-o", "out"));
    phone_script("cmp perfetto/trace out/r1.pftrace");
    phone_assert_unchanged();
    phone_destroy();
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_trace_is_recorded_and_imported),
        cmocka_unit_test(counters_are_chosen_by_name),
        cmocka_unit_test(a_device_without_counters_still_gives_its_capture),
        cmocka_unit_test(clean_ends_the_trace_and_keeps_it),
    };
    return cmocka_run_group_tests(tests, phone_install_tool, phone_remove_tool);
}
