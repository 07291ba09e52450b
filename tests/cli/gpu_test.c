#include "tests/cli/cli.h"
#include "tests/unit/synthetic.h"

/* 1000 pixels take 63 tiles of 16, or 32 of 32. */
enum { PLAIN = 1000 * 1000 * 4, IN_16 = 63 * 63 * 16 * 16 * 4, IN_32 = 32 * 32 * 32 * 32 * 4 };

/* Four frames that store a square of 1000 pixels, after a larger one that is stored once. */
static struct text frames_on(const char *device, uint16_t chip_samples, uint32_t image_traits)
{
    struct synthetic *capture = synthetic_start("run", 1);
    cap_encode_device(&capture->encoder, &(struct cap_device){.name = device});
    cap_encode_image(&capture->encoder, &(struct cap_image){.number = 1,
                                                            .format = &rgba8,
                                                            .width = 1000,
                                                            .height = 1000,
                                                            .layers = 1,
                                                            .levels = 1,
                                                            .samples = 1,
                                                            .traits = image_traits});
    synthetic_pass(capture, synthetic_color(2, 4000, 4000), NULL, 1);
    for (int frame = 0; frame < 4; frame++) {
        struct cap_attachment color = synthetic_color(1, 1000, 1000);
        color.chip_samples = chip_samples;
        synthetic_pass(capture, color, NULL, 1);
        cap_encode_submit(&capture->encoder, &(struct cap_submit){.device = 1},
                          &capture->recording);
        cap_recording_clear(&capture->recording);
        cap_encode_frame(&capture->encoder, CAP_FRAME_PRESENT, 0);
    }
    struct text directory = scratch_create("gpu");
    synthetic_finish(capture, text_format("%s/a.tmc", directory.chars).chars);
    return directory;
}

static void assert_cost(const json_t *cost, double bytes, double fps)
{
    assert_float_equal(json_real_value(member(cost, "budget_share")), (bytes / 80e6), 1e-6);
    assert_float_equal(json_real_value(member(cost, "watts")), (bytes * fps / 1e9 * 0.1), 1e-6);
}

static void the_device_chooses_the_profile_unless_the_user_does(void **state)
{
    (void)state;
    struct text directory = frames_on("Mali-G57 MC2", 0, 0);
    json_t *report = tool_report(directory.chars, STRINGS("--fps", "30"));
    json_t *frame = member(only_stream(report), "estimate");
    json_t *pass = element(only_stream(report), "passes", 1);
    assert_string(frame, "gpu", "mali-g78");
    assert_integer(pass, "store_bytes", PLAIN);
    assert_integer(member(pass, "estimate"), "tile_rounded_bytes", IN_16);
    assert_integer(frame, "compressed_max_bytes", IN_16);
    assert_integer(frame, "compressed_min_bytes", (IN_16 * 46 + 50) / 100);
    assert_cost(member(frame, "plain"), PLAIN, 30);
    assert_cost(member(frame, "compressed_max"), IN_16, 30);
    json_decref(report);
    assert_prints(TILEMETER(0, "report", directory.chars), "1.87 to 4.06 MB");

    report = tool_report(directory.chars, STRINGS("--gpu", "powervr"));
    frame = member(only_stream(report), "estimate");
    assert_integer(frame, "tile_rounded_bytes", IN_32);
    assert_json_null(frame, "compressed_min_bytes");
    assert_json_null(frame, "compressed_min");
    json_decref(report);
    scratch_remove(directory.chars);
}

static void a_storage_image_is_not_compressed(void **state)
{
    (void)state;
    struct text directory = frames_on("Mali-G76", 0, CAP_IMAGE_STORAGE);
    assert_prints(TILEMETER(0, "report", directory.chars), "4.06 MB, none of it compressed");
    scratch_remove(directory.chars);
}

static void power_needs_no_profile(void **state)
{
    (void)state;
    struct text directory = frames_on("Desktop GPU", 0, 0);
    json_t *report = tool_report(directory.chars, NULL), *stream = only_stream(report);
    assert_json_null(member(stream, "estimate"), "gpu");
    assert_json_null(member(element(stream, "passes", 1), "estimate"), "tile_rounded_bytes");
    assert_cost(member(member(stream, "estimate"), "plain"), PLAIN, 60);
    json_decref(report);
    assert_prints(TILEMETER(0, "report", directory.chars, "--fps", "1000"), "about 0.40 W");
    scratch_remove(directory.chars);
}

static void passes_that_overflow_a_tile_are_named(void **state)
{
    (void)state;
    struct text directory = frames_on("Mali-G71", 8, 0);
    assert_prints(TILEMETER(0, "report", directory.chars),
                  "needs 256 bits of colour a pixel; more than 128 shrinks the tiles");
    scratch_remove(directory.chars);
}

static void profiles_are_listed_and_checked(void **state)
{
    (void)state;
    assert_prints(TILEMETER(0, "report", "--gpu", "list"), "mali-g710");
    assert_complains(TILEMETER(2, "report", ".", "--gpu", "mali-t880"), "--gpu list");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_device_chooses_the_profile_unless_the_user_does),
        cmocka_unit_test(a_storage_image_is_not_compressed),
        cmocka_unit_test(power_needs_no_profile),
        cmocka_unit_test(passes_that_overflow_a_tile_are_named),
        cmocka_unit_test(profiles_are_listed_and_checked),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
