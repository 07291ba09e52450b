#include "tests/cli/cli.h"
#include "tests/unit/synthetic.h"

#include <stdlib.h>
#include <sys/stat.h>

enum { FRAMES = 400 };

struct sample {
    struct text directory, path;
    char *bytes;
    size_t size;
};

static int make_sample(void **state)
{
    static struct sample sample;
    sample.directory = scratch_create("damage");
    sample.path = text_format("%s/a.tmc", sample.directory.chars);
    struct synthetic *capture = synthetic_start("run", 1);
    for (int i = 0; i < FRAMES; i++) {
        synthetic_pass(capture, synthetic_color(1, 100, 50), NULL, 1);
        synthetic_frame(capture);
    }
    synthetic_finish(capture, sample.path.chars);
    sample.bytes = file_read(sample.path.chars, &sample.size);
    *state = &sample;
    return 0;
}

static int remove_sample(void **state)
{
    struct sample *sample = *state;
    free(sample->bytes);
    scratch_remove(sample->directory.chars);
    return 0;
}

static void assert_partly_read(const struct sample *sample, const char *cause)
{
    json_t *report = tool_report(sample->directory.chars, NULL), *stream = only_stream(report);
    assert_boolean(stream, "complete", false);
    assert_in_range(integer_of(stream, "frames"), FRAMES / 4, FRAMES / 2);
    assert_integer(element(stream, "passes", 0), "store_bytes", 100 * 50 * 4);
    assert_contains(json_string_value(element(stream, "notes", 0)), cause);
    json_decref(report);
    assert_prints(TILEMETER(0, "report", sample->directory.chars), cause);

    struct process csv = TILEMETER(0, "report", sample->directory.chars, "--csv");
    assert_contains(csv.err, cause);
    process_free(&csv);
}

static void assert_refused(const struct sample *sample, const char *bytes, size_t size,
                           const char *cause)
{
    file_write(sample->path.chars, bytes, size);
    assert_complains(TILEMETER(2, "report", sample->directory.chars), cause);
    assert_complains(TILEMETER(2, "shaders", "list", sample->directory.chars), cause);
}

static void a_cut_off_file_gives_its_beginning(void **state)
{
    struct sample *sample = *state;
    file_write(sample->path.chars, sample->bytes, sample->size / 2);
    assert_partly_read(sample, "cut off");
}

static void a_corrupt_file_gives_what_is_before_the_damage(void **state)
{
    struct sample *sample = *state;
    sample->bytes[sample->size / 2] ^= 1;
    file_write(sample->path.chars, sample->bytes, sample->size);
    assert_partly_read(sample, "corrupt at byte");
}

static void an_unreadable_file_gets_its_cause(void **state)
{
    struct sample *sample = *state;
    assert_refused(sample, "", 0, "is empty");
    assert_refused(sample, "Dear diary, today I", 19, "not a tilemeter capture");
    assert_refused(sample, sample->bytes, CAP_MAGIC_SIZE, "cut off");
    sample->bytes[CAP_MAGIC_SIZE]++;
    assert_refused(sample, sample->bytes, sample->size, "install a newer one");
}

static void a_missing_or_empty_directory_gets_its_cause(void **state)
{
    struct sample *sample = *state;
    struct text path = text_format("%s/sub", sample->directory.chars);
    assert_complains(TILEMETER(2, "report", path.chars), "No such file");
    assert_int_equal(mkdir(path.chars, 0700), 0);
    assert_complains(TILEMETER(2, "report", path.chars), "holds no capture");
    assert_complains(TILEMETER(2, "report", sample->path.chars), "Not a directory");
}

static void bad_neighbours_are_named_and_do_not_hide_a_good_file(void **state)
{
    struct sample *sample = *state;
    file_write(text_format("%s/b.tmc", sample->directory.chars).chars, "junk", 4);
    file_write(text_format("%s/._a.tmc", sample->directory.chars).chars, "junk", 4);
    assert_int_equal(mkfifo(text_format("%s/pipe.tmc", sample->directory.chars).chars, 0600), 0);
    json_t *report = tool_report(sample->directory.chars, NULL);
    assert_integer(only_stream(report), "frames", FRAMES);
    assert_length(report, "unreadable", 2);
    json_decref(report);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(a_cut_off_file_gives_its_beginning, make_sample,
                                        remove_sample),
        cmocka_unit_test_setup_teardown(a_corrupt_file_gives_what_is_before_the_damage, make_sample,
                                        remove_sample),
        cmocka_unit_test_setup_teardown(an_unreadable_file_gets_its_cause, make_sample,
                                        remove_sample),
        cmocka_unit_test_setup_teardown(a_missing_or_empty_directory_gets_its_cause, make_sample,
                                        remove_sample),
        cmocka_unit_test_setup_teardown(bad_neighbours_are_named_and_do_not_hide_a_good_file,
                                        make_sample, remove_sample),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
