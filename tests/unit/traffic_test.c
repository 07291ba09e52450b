#include "capture/traffic.h"
#include "tests/unit/synthetic.h"

enum { PIXELS = 1920 * 1080 };

static void multisampled_stores_are_writeback(void **state)
{
    (void)state;
    struct cap_attachment color = synthetic_color(1, 1920, 1080);
    color.samples = 4;
    color.load = CAP_LOAD_MEMORY;
    struct cap_traffic traffic = cap_attachment_traffic(&color);
    assert_int_equal(traffic.load_bytes, PIXELS * 4 * 4);
    assert_int_equal(traffic.store_bytes, PIXELS * 4 * 4);
    assert_int_equal(traffic.msaa_writeback_bytes, PIXELS * 4 * 4);
    assert_int_equal(cap_traffic_total(&traffic), 2 * PIXELS * 4 * 4);
}

static void a_resolve_is_not_a_store(void **state)
{
    (void)state;
    struct cap_attachment target = synthetic_color(1, 1920, 1080);
    target.use = CAP_USE_RESOLVE;
    struct cap_traffic traffic = cap_attachment_traffic(&target);
    assert_int_equal(traffic.resolve_bytes, PIXELS * 4);
    assert_int_equal(traffic.store_bytes, 0);
}

static void only_separate_planes_move_alone(void **state)
{
    (void)state;
    const struct {
        const struct cap_format *format;
        uint64_t depth_alone, stencil_alone, both;
    } cases[] = {{&d16, 2, 0, 2}, {&s8, 0, 1, 1}, {&d24s8, 4, 4, 4}, {&d32s8, 4, 1, 5}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct cap_attachment depth = synthetic_color(1, 1920, 1080);
        depth.format = cases[i].format;
        depth.stencil_load = CAP_LOAD_MEMORY;
        assert_int_equal(cap_attachment_traffic(&depth).store_bytes, PIXELS * cases[i].depth_alone);
        assert_int_equal(cap_attachment_traffic(&depth).load_bytes,
                         PIXELS * cases[i].stencil_alone);
        depth.stencil_store = CAP_STORE_MEMORY;
        assert_int_equal(cap_attachment_traffic(&depth).store_bytes, PIXELS * cases[i].both);
    }
}

static void an_unknown_format_is_unknown_only_if_it_moves(void **state)
{
    (void)state;
    const struct cap_format mystery = {"?", "?", 0, 0, CAP_ASPECT_COLOR, {1, 1, 1}};
    struct cap_attachment attachments[] = {synthetic_color(1, 8, 8), synthetic_color(2, 8, 8)};
    struct cap_target target = {.attachment_count = 2, .attachments = attachments};
    attachments[0].format = &mystery;
    assert_non_null(cap_target_traffic(&target).unknown);
    attachments[0].store = CAP_STORE_DONT_CARE;
    assert_null(cap_target_traffic(&target).unknown);
    assert_int_equal(cap_target_traffic(&target).store_bytes, 8 * 8 * 4);
}

static void large_targets_do_not_overflow(void **state)
{
    (void)state;
    struct cap_attachment color = synthetic_color(1, 16384, 16384);
    color.samples = 16;
    assert_int_equal(cap_attachment_traffic(&color).store_bytes, UINT64_C(16384) * 16384 * 16 * 4);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(multisampled_stores_are_writeback),
        cmocka_unit_test(a_resolve_is_not_a_store),
        cmocka_unit_test(only_separate_planes_move_alone),
        cmocka_unit_test(an_unknown_format_is_unknown_only_if_it_moves),
        cmocka_unit_test(large_targets_do_not_overflow),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
