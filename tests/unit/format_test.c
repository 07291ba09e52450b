#include "capture/hash.h"
#include "capture/reader.h"
#include "tests/unit/synthetic.h"

#include <stdlib.h>
#include <string.h>

struct seen {
    uint64_t executions, frames, mismatches;
    bool clean;
};

/* The tests give execution n the image n + 1 and n % 7 + 1 draws. */
static void check_execution(void *context, const struct cap_execution *execution)
{
    struct seen *seen = context;
    const struct cap_target *target = &execution->target->target;
    seen->mismatches += target->attachment_count != 1 ||
                        target->attachments[0].image != execution->number + 1 ||
                        execution->work->work.count != 1 ||
                        execution->work->work.tallies[0].draws != execution->number % 7 + 1;
    seen->executions++;
}

static void count_frame(void *context, enum cap_frame_cause cause, uint64_t host_ns)
{
    (void)cause, (void)host_ns;
    ((struct seen *)context)->frames++;
}

static struct seen read_all(const char *path)
{
    static const struct cap_visitor visitor = {.execution = check_execution, .frame = count_frame};
    struct seen seen = {0};
    char problem[CAP_PROBLEM_SIZE];
    struct cap_reader *reader = cap_reader_open(path, problem);
    if (reader) {
        while (cap_reader_step(reader, &visitor, &seen))
            ;
        seen.clean = !cap_reader_problem(reader);
        cap_reader_close(reader);
    }
    return seen;
}

static struct synthetic *numbered_passes(uint32_t frames, uint32_t passes)
{
    struct synthetic *capture = synthetic_start("run", 1);
    for (uint32_t n = 0; n < frames * passes; n++) {
        synthetic_pass(capture, synthetic_color(n + 1, 64, 64), "label", n % 7 + 1);
        if ((n + 1) % passes == 0)
            synthetic_frame(capture);
    }
    return capture;
}

struct sample {
    struct text directory, path;
    uint8_t *bytes;
    size_t size;
};

static struct sample write_sample(struct synthetic *capture)
{
    struct sample sample = {.directory = scratch_create("format")};
    sample.path = text_format("%s/a.tmc", sample.directory.chars);
    synthetic_finish(capture, sample.path.chars);
    sample.bytes = (uint8_t *)file_read(sample.path.chars, &sample.size);
    return sample;
}

static void remove_sample(struct sample *sample)
{
    free(sample->bytes);
    scratch_remove(sample->directory.chars);
}

static void slots_are_reused_inside_a_submit_without_loss(void **state)
{
    (void)state;
    struct sample sample = write_sample(numbered_passes(2, CAP_SLOTS + 1000));
    struct seen seen = read_all(sample.path.chars);
    assert_true(seen.clean);
    assert_int_equal(seen.executions, 2 * (CAP_SLOTS + 1000));
    assert_int_equal(seen.mismatches, 0);
    remove_sample(&sample);
}

static void unknown_records_are_skipped(void **state)
{
    (void)state;
    struct synthetic *capture = numbered_passes(1, 2);
    cap_encode_text(&capture->encoder, (enum cap_record)100, "from a later release");
    cap_encode_frame(&capture->encoder, CAP_FRAME_PRESENT, 0);
    struct sample sample = write_sample(capture);
    struct seen seen = read_all(sample.path.chars);
    assert_true(seen.clean);
    assert_int_equal(seen.frames, 2);
    remove_sample(&sample);
}

static void every_cut_gives_a_true_beginning(void **state)
{
    (void)state;
    struct sample sample = write_sample(numbered_passes(12, 2));
    uint64_t most = 0;
    for (size_t size = 0; size < sample.size; size++) {
        file_write(sample.path.chars, sample.bytes, size);
        struct seen seen = read_all(sample.path.chars);
        assert_false(seen.clean);
        assert_int_equal(seen.mismatches, 0);
        assert_true(seen.executions >= most);
        most = seen.executions;
    }
    assert_in_range(most, 12, 12 * 2);
    remove_sample(&sample);
}

static void every_flipped_byte_is_noticed(void **state)
{
    (void)state;
    struct sample sample = write_sample(numbered_passes(6, 2));
    for (size_t i = 0; i < sample.size; i++) {
        sample.bytes[i] ^= 0x10;
        file_write(sample.path.chars, sample.bytes, sample.size);
        sample.bytes[i] ^= 0x10;
        struct seen seen = read_all(sample.path.chars);
        assert_false(seen.clean);
        assert_int_equal(seen.mismatches, 0);
    }
    remove_sample(&sample);
}

/* As a faulty writer would leave it. The sanitizers catch what the reader does not. */
static void nonsense_with_a_right_checksum_is_survived(void **state)
{
    (void)state;
    struct sample sample = write_sample(numbered_passes(1, 2));
    uint8_t *second_block = sample.bytes + CAP_FILE_HEADER_SIZE + CAP_BLOCK_HEADER_SIZE +
                            sample.bytes[CAP_FILE_HEADER_SIZE];
    uint8_t *records = second_block + CAP_BLOCK_HEADER_SIZE;
    size_t size = (size_t)(sample.bytes + sample.size - records), refused = 0;
    const uint8_t nonsense[] = {0, 1, 0x7f, 0x80, 0xff};
    for (size_t i = 0; i < size * COUNT_OF(nonsense); i++) {
        uint8_t *byte = &records[i / COUNT_OF(nonsense)], before = *byte;
        *byte = nonsense[i % COUNT_OF(nonsense)];
        uint32_t checksum = (uint32_t)XXH3_64bits(records, size);
        memcpy(second_block + 4, &checksum, sizeof(checksum));
        file_write(sample.path.chars, sample.bytes, sample.size);
        bool clean = read_all(sample.path.chars).clean;
        assert_true(clean || *byte != before);
        refused += !clean;
        *byte = before;
    }
    assert_true(refused > 0);
    remove_sample(&sample);
}

enum { EXTREMES = 1 << CAP_ACCESS_FIELD_COUNT };

/* Each field is 0 or the most that a front end can give it, by a bit of `choice`. */
static struct cap_access extreme_access(uint32_t choice)
{
    return (struct cap_access){
        .image = UINT64_MAX - choice,
        .program = choice & 1,
        .binding = choice & 2 ? CAP_ANY_BINDING : 0,
        .set = choice & 4 ? UINT8_MAX : 0,
        .kind = choice & 8 ? CAP_ACCESS_KIND_COUNT - 1 : 0,
        .base_layer = choice & 16 ? UINT16_MAX : 0,
        .layers = choice & 32 ? CAP_ALL_LAYERS : 0,
        .level = choice & 64 ? UINT8_MAX : 0,
        .levels = choice & 128 ? UINT8_MAX : 0,
        .aspects = choice & 256 ? CAP_ASPECT_COLOR | CAP_ASPECT_DEPTH | CAP_ASPECT_STENCIL : 0,
        .filter =
            choice & 512 ? CAP_FILTER_ONE_LEVEL | CAP_FILTER_TRILINEAR | CAP_FILTER_ANISOTROPIC : 0,
    };
}

static void count_intact_accesses(void *context, const struct cap_execution *execution)
{
    for (uint32_t i = 0; i < execution->accesses->accesses.count; i++) {
        struct cap_access expected = extreme_access(i);
        *(uint32_t *)context += memcmp(execution->accesses->accesses.items[i].words, expected.words,
                                       sizeof(expected.words)) == 0;
    }
}

static void every_field_of_an_access_survives_at_its_extremes(void **state)
{
    (void)state;
    struct synthetic *capture = synthetic_start("run", 1);
    synthetic_begin(&capture->recording, synthetic_color(1, 8, 8), 0, 1);
    for (uint32_t i = 0; i < EXTREMES; i++) {
        struct cap_access access = extreme_access(i);
        cap_recording_access(&capture->recording, &access);
    }
    cap_recording_end(&capture->recording);
    synthetic_frame(capture);
    struct sample sample = write_sample(capture);

    static const struct cap_visitor visitor = {.execution = count_intact_accesses};
    uint32_t intact = 0;
    struct cap_reader *reader = cap_reader_open(sample.path.chars, (char[CAP_PROBLEM_SIZE]){0});
    require(reader);
    while (cap_reader_step(reader, &visitor, &intact))
        ;
    assert_null(cap_reader_problem(reader));
    assert_int_equal(intact, EXTREMES);
    cap_reader_close(reader);
    remove_sample(&sample);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_field_of_an_access_survives_at_its_extremes),
        cmocka_unit_test(slots_are_reused_inside_a_submit_without_loss),
        cmocka_unit_test(unknown_records_are_skipped),
        cmocka_unit_test(every_cut_gives_a_true_beginning),
        cmocka_unit_test(every_flipped_byte_is_noticed),
        cmocka_unit_test(nonsense_with_a_right_checksum_is_survived),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
