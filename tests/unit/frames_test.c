#include "tests/unit/synthetic.h"
#include "tools/analysis/stream.h"

/* Each letter is a submit of one pass, whose key depends on the letter. */
static void assert_frames(const char *submits, enum frame_source source, uint64_t frames,
                          guint passes)
{
    struct text directory = scratch_create("frames"),
                path = text_format("%s/a.tmc", directory.chars);
    struct synthetic *capture = synthetic_start("run", 1);
    for (const char *letter = submits; *letter; letter++) {
        synthetic_pass(capture, synthetic_color(1, (uint32_t)*letter, 1), NULL, 1);
        synthetic_submit(capture);
    }
    synthetic_finish(capture, path.chars);

    struct shader_catalog catalog;
    shader_catalog_init(&catalog, directory.chars);
    char problem[CAP_PROBLEM_SIZE];
    struct stream *stream = stream_load(
        path.chars, (struct stream_request){.only_frame = CAP_UNKNOWN}, &catalog, problem);
    require(stream);
    assert_int_equal(stream->frame_rule.source, source);
    assert_int_equal(stream->frames, frames);
    assert_int_equal(stream->passes->len, passes);
    stream_free(stream);
    shader_catalog_finish(&catalog);
    scratch_remove(directory.chars);
}

static void equal_submits_are_a_frame_each(void **state)
{
    (void)state;
    assert_frames("aaaaa", FRAMES_FROM_PERIOD, 5, 1);
}

static void loading_and_a_final_readback_make_no_frames(void **state)
{
    (void)state;
    assert_frames("xyz"
                  "abc"
                  "abc"
                  "abc"
                  "abc"
                  "r",
                  FRAMES_FROM_PERIOD, 4, 3 + 3 + 1);
}

static void a_run_of_equal_submits_inside_a_frame_is_not_the_period(void **state)
{
    (void)state;
    assert_frames("aaaaab"
                  "aaaaab"
                  "aaaaab",
                  FRAMES_FROM_PERIOD, 3, 6);
}

static void a_first_frame_with_extra_work_is_still_one_frame(void **state)
{
    (void)state;
    assert_frames("axbc"
                  "abc"
                  "abc"
                  "abc",
                  FRAMES_FROM_PERIOD, 4, 4);
}

static void a_hiccup_does_not_shift_later_frames(void **state)
{
    (void)state;
    assert_frames("abc"
                  "abc"
                  "abc"
                  "abxc"
                  "abc"
                  "abc"
                  "abc"
                  "abc",
                  FRAMES_FROM_PERIOD, 8, 4);
}

static void without_repetition_each_submit_is_a_frame(void **state)
{
    (void)state;
    assert_frames("abcdeeg", FRAMES_FROM_SUBMITS, 7, 6);
    assert_frames("a", FRAMES_FROM_SUBMITS, 1, 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(equal_submits_are_a_frame_each),
        cmocka_unit_test(loading_and_a_final_readback_make_no_frames),
        cmocka_unit_test(a_run_of_equal_submits_inside_a_frame_is_not_the_period),
        cmocka_unit_test(a_first_frame_with_extra_work_is_still_one_frame),
        cmocka_unit_test(a_hiccup_does_not_shift_later_frames),
        cmocka_unit_test(without_repetition_each_submit_is_a_frame),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
