/* The expected bytes were recorded from the annotation client of Arm's gator 9.7.2. */
#include "capture/streamline/wire.h"
#include "tests/support/test.h"

#include <stdlib.h>

static cap_bytes bytes;

static void expect_bytes(const char *expected)
{
    struct text found = {""};
    for (uint32_t i = 0; i < bytes.count; i++)
        found = text_format("%s%s%02x", found.chars, i ? " " : "", bytes.items[i]);
    assert_string_equal(found.chars, expected);
    free(bytes.items);
    bytes = (cap_bytes){0};
}

static void messages_equal_those_of_arms_client(void **state)
{
    (void)state;
    cap_wire_handshake(&bytes, 21074, 21074);
    expect_bytes("41 4e 4e 4f 54 41 54 45 20 35 0a 52 52 00 00 52 52 00 00 00");
    cap_wire_view(&bytes, 1, "GPU");
    expect_bytes("0d 04 00 00 00 01 47 50 55");
    cap_wire_track(&bytes, 1, 2, "Pass");
    expect_bytes("0b 07 00 00 00 01 02 7f 50 61 73 73");
    cap_wire_job(&bytes, &(struct cap_wire_job){1, 7, 2, 1000000, 64, 0xff0000, "p7"});
    expect_bytes("0c 10 00 00 00 01 07 02 c0 84 3d c0 00 ff 00 00 1b 7f 00 70 37");
    cap_wire_counter(&bytes, &(struct cap_wire_counter){5, "T", "N", "", ""});
    expect_bytes("08 15 00 00 00 05 00 01 02 01 01 01 00 00 00 00 00 00 00 00 00 54 00 4e 00 00");
    cap_wire_value(&bytes, 1000000, 5, 300);
    expect_bytes("09 07 00 00 00 c0 84 3d 00 05 ac 02");
}

static void a_marker_is_a_time_and_a_text(void **state)
{
    (void)state;
    cap_wire_marker(&bytes, 63, "hi");
    expect_bytes("06 03 00 00 00 3f 68 69");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(messages_equal_those_of_arms_client),
        cmocka_unit_test(a_marker_is_a_time_and_a_text),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
