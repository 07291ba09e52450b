/* The frame graph, on captures that lavapipe cannot produce. */
#include "tests/cli/cli.h"
#include "tests/unit/synthetic.h"

enum { SIZE = 256, BYTES = SIZE * SIZE * 4, FRAMES = 4, IMAGE = 1, SAMPLES = 2 };

static struct synthetic *start(void)
{
    struct synthetic *capture = synthetic_start("run", 1);
    struct cap_image image = {
        IMAGE, &rgba8, SIZE, SIZE, 1, 1, 1, CAP_IMAGE_ATTACHABLE | CAP_IMAGE_STARTS_UNDEFINED};
    cap_encode_image(&capture->encoder, &image);
    image.number = SAMPLES;
    image.samples = 4;
    cap_encode_image(&capture->encoder, &image);
    return capture;
}

/* Stores the image and never reads it. */
static struct synthetic *wasteful(uint32_t queues)
{
    struct synthetic *capture = start();
    for (uint32_t frame = 0; frame < FRAMES; frame++) {
        synthetic_pass(capture, synthetic_color(IMAGE, SIZE, SIZE), NULL, 0);
        cap_encode_submit(&capture->encoder, &(struct cap_submit){.queue = frame % queues},
                          &capture->recording);
        cap_recording_clear(&capture->recording);
        cap_encode_frame(&capture->encoder, CAP_FRAME_PRESENT, 0);
    }
    return capture;
}

static json_t *report_on(struct synthetic *capture)
{
    struct text directory = scratch_create("graph");
    synthetic_finish(capture, text_format("%s/a.tmc", directory.chars).chars);
    json_t *report = tool_report(directory.chars, NULL);
    scratch_remove(directory.chars);
    return report;
}

static void expect_saving(struct synthetic *capture, json_int_t bytes)
{
    json_t *report = report_on(capture);
    const json_t *stream = only_stream(report);
    json_int_t saved = 0;
    for (size_t i = 0; i < length_of(stream, "findings"); i++)
        saved += json_integer_value(member(element(stream, "findings", i), "bytes_per_frame"));
    assert_int_equal(saved, bytes);
    json_decref(report);
}

static void expect_unknown(struct synthetic *capture, const char *reason)
{
    json_t *report = report_on(capture);
    const json_t *stream = only_stream(report);
    const json_t *stored = element(element(stream, "passes", 0), "attachments", 0);
    assert_string(stored, "fate", "unknown");
    assert_contains(string_of(stored, "fate_reason"), reason);
    assert_length(stream, "findings", 0);
    json_decref(report);
}

static void one_queue_shows_the_waste(void **state)
{
    (void)state;
    expect_saving(wasteful(1), BYTES);
}

/* In the frame with the screenshot, another pass with the same key comes first. */
static void a_read_under_a_shifted_id_keeps_the_store(void **state)
{
    (void)state;
    struct synthetic *capture = wasteful(1);
    cap_encode_image(&capture->encoder,
                     &(struct cap_image){3, &rgba8, SIZE, SIZE, 1, 1, 1, CAP_IMAGE_ATTACHABLE});
    synthetic_pass(capture, synthetic_color(3, SIZE, SIZE), NULL, 0);
    synthetic_pass(capture, synthetic_color(IMAGE, SIZE, SIZE), NULL, 0);
    synthetic_submit(capture);
    cap_encode_image_event(&capture->encoder, IMAGE, CAP_IMAGE_PRESENTED);
    cap_encode_frame(&capture->encoder, CAP_FRAME_PRESENT, 0);
    expect_unknown(capture, "different numbers of passes");
}

static void several_queues_hide_the_order(void **state)
{
    (void)state;
    expect_unknown(wasteful(2), "several queues");
}

static void late_doubts_reach_earlier_frames(void **state)
{
    (void)state;
    struct synthetic *capture = wasteful(1);
    cap_encode_text(&capture->encoder, CAP_RECORD_UNKNOWN_EXTENSION, "VK_FUTURE_reads");
    expect_unknown(capture, "extension");

    capture = wasteful(1);
    cap_encode_text(&capture->encoder, CAP_RECORD_GAP, "memory ran out");
    expect_unknown(capture, "unrecorded");

    capture = wasteful(1);
    cap_encode_image_event(&capture->encoder, IMAGE, CAP_HIDDEN_BINDLESS);
    cap_encode_image_event(&capture->encoder, IMAGE, CAP_IMAGE_DESTROYED);
    expect_unknown(capture, "bindless");
}

static void an_unknown_image_keeps_its_load_and_store(void **state)
{
    (void)state;
    struct synthetic *capture = start();
    struct cap_attachment unknown = synthetic_color(0, SIZE, SIZE);
    unknown.load = CAP_LOAD_MEMORY;
    synthetic_pass(capture, unknown, NULL, 0);
    synthetic_frame(capture);
    expect_unknown(capture, "the image is unknown");
}

/* Like a canvas that builds up over frames, unless each frame has a new one. */
static struct synthetic *loading_new_images(uint32_t frames, bool destroys)
{
    struct synthetic *capture = start();
    for (uint64_t image = 10; image < 10 + frames; image++) {
        cap_encode_image(&capture->encoder, &(struct cap_image){image, &rgba8, SIZE, SIZE, 1, 1, 1,
                                                                CAP_IMAGE_STARTS_UNDEFINED});
        struct cap_attachment canvas = synthetic_color(image, SIZE, SIZE);
        canvas.load = CAP_LOAD_MEMORY;
        synthetic_pass(capture, canvas, NULL, 1);
        synthetic_frame(capture);
        cap_encode_image_event(&capture->encoder, image, CAP_IMAGE_PRESENTED);
        if (destroys)
            cap_encode_image_event(&capture->encoder, image, CAP_IMAGE_DESTROYED);
    }
    return capture;
}

static void first_uses_alone_keep_their_load(void **state)
{
    (void)state;
    expect_saving(loading_new_images(1, true), 0);
    expect_saving(loading_new_images(3, false), 0);
    expect_saving(loading_new_images(3, true), BYTES);
}

/* The first pass uses it as scratch space. The capture ends before the second's store is read. */
static void an_image_with_an_undecided_store_is_not_transient(void **state)
{
    (void)state;
    struct synthetic *capture = start();
    struct cap_attachment scratch = synthetic_color(IMAGE, SIZE, SIZE);
    scratch.store = CAP_STORE_DONT_CARE;
    synthetic_pass(capture, scratch, "scratch", 1);
    synthetic_pass(capture, synthetic_color(IMAGE, SIZE, SIZE), "kept", 1);
    synthetic_frame(capture);
    json_t *report = report_on(capture);
    assert_length(only_stream(report), "findings", 0);
    json_decref(report);
}

static void one_present_makes_a_store_live(void **state)
{
    (void)state;
    struct synthetic *capture = wasteful(1);
    cap_encode_image_event(&capture->encoder, IMAGE, CAP_IMAGE_PRESENTED);
    expect_saving(capture, 0);
}

/* More pieces than the graph follows: the oldest is forgotten before the present reads it. */
static void a_busy_atlas_stays_live(void **state)
{
    (void)state;
    struct synthetic *capture = start();
    for (uint32_t frame = 0; frame < FRAMES; frame++) {
        for (uint32_t row = 0; row < SIZE; row++) {
            struct cap_attachment piece = synthetic_color(IMAGE, SIZE, SIZE);
            piece.area = (struct cap_rect){0, row, SIZE, 1};
            piece.pixels = SIZE;
            synthetic_pass(capture, piece, NULL, 0);
        }
        synthetic_frame(capture);
    }
    cap_encode_image_event(&capture->encoder, IMAGE, CAP_IMAGE_PRESENTED);
    expect_saving(capture, 0);
}

static void attach(struct cap_recording *recording, struct cap_attachment attachment,
                   enum cap_use use)
{
    attachment.use = (uint8_t)use;
    attachment.load = use == CAP_USE_SOURCE ? CAP_LOAD_MEMORY : CAP_LOAD_NONE;
    attachment.store = use == CAP_USE_SOURCE ? CAP_STORE_NONE : CAP_STORE_MEMORY;
    struct cap_attachment *added = cap_recording_attach(recording);
    require(added);
    *added = attachment;
}

static struct synthetic *resolving(bool compute_changes_samples)
{
    struct synthetic *capture = start();
    struct cap_recording *recording = &capture->recording;
    struct cap_attachment samples = synthetic_color(SAMPLES, SIZE, SIZE);
    samples.samples = 4;
    for (uint32_t frame = 0; frame < FRAMES; frame++) {
        synthetic_pass(capture, samples, NULL, 1);
        if (compute_changes_samples) {
            require(cap_recording_begin(recording, CAP_OP_COMPUTE, 0));
            cap_recording_identify(recording);
            cap_recording_access(recording, &(struct cap_access){.image = SAMPLES,
                                                                 .kind = CAP_ACCESS_STORAGE,
                                                                 .layers = 1,
                                                                 .levels = 1,
                                                                 .aspects = CAP_ASPECT_COLOR});
        }
        require(cap_recording_begin(recording, CAP_OP_RESOLVE, 0));
        attach(recording, samples, CAP_USE_SOURCE);
        attach(recording, synthetic_color(IMAGE, SIZE, SIZE), CAP_USE_DESTINATION);
        cap_recording_identify(recording);
        cap_recording_end(recording);
        synthetic_frame(capture);
        cap_encode_image_event(&capture->encoder, IMAGE, CAP_IMAGE_PRESENTED);
    }
    return capture;
}

static void a_resolve_stays_after_a_shader_that_writes_its_samples(void **state)
{
    (void)state;
    expect_saving(resolving(false), 2 * 4 * BYTES);
    expect_saving(resolving(true), 0);
}

/* A pass that loads IMAGE as `use` and leaves it unchanged, and stores another image. */
static void load_and_draw_elsewhere(struct cap_recording *recording, enum cap_use use)
{
    require(cap_recording_begin(recording, CAP_OP_RENDER, 0));
    struct cap_attachment *loaded = cap_recording_attach(recording);
    require(loaded);
    *loaded = synthetic_color(IMAGE, SIZE, SIZE);
    loaded->use = (uint8_t)use;
    loaded->load = CAP_LOAD_MEMORY;
    loaded->store = CAP_STORE_NONE;
    attach(recording, synthetic_color(SAMPLES, SIZE, SIZE), CAP_USE_COLOR);
    cap_recording_identify(recording);
    cap_recording_end(recording);
}

/* Like depth that a later pass only tests, and that is then read once more. */
static void a_join_names_the_store_that_must_stay(void **state)
{
    (void)state;
    struct synthetic *capture = start();
    for (uint32_t frame = 0; frame < FRAMES; frame++) {
        require(cap_recording_begin(&capture->recording, CAP_OP_RENDER, 0));
        attach(&capture->recording, synthetic_color(IMAGE, SIZE, SIZE), CAP_USE_COLOR);
        cap_recording_identify(&capture->recording);
        cap_recording_end(&capture->recording);
        load_and_draw_elsewhere(&capture->recording, CAP_USE_COLOR);
        synthetic_frame(capture);
        cap_encode_image_event(&capture->encoder, IMAGE, CAP_IMAGE_PRESENTED);
        cap_encode_image_event(&capture->encoder, SAMPLES, CAP_IMAGE_PRESENTED);
    }
    json_t *report = report_on(capture);
    const json_t *finding = element_with(only_stream(report), "findings", "rule", "split-pass");
    assert_integer(finding, "bytes_per_frame", BYTES);
    assert_contains(string_of(finding, "message"), "must still store it: it is also presented");
    json_decref(report);
}

/* One pass only clears an image, and the next loads it as `use` and draws to another. */
static struct synthetic *cleared_and_loaded_as(enum cap_use use)
{
    struct synthetic *capture = start();
    for (uint32_t frame = 0; frame < FRAMES; frame++) {
        synthetic_pass(capture, synthetic_color(IMAGE, SIZE, SIZE), NULL, 0);
        load_and_draw_elsewhere(&capture->recording, use);
        synthetic_frame(capture);
        cap_encode_image_event(&capture->encoder, SAMPLES, CAP_IMAGE_PRESENTED);
    }
    return capture;
}

static void a_clear_does_not_move_to_an_input_attachment(void **state)
{
    (void)state;
    expect_saving(cleared_and_loaded_as(CAP_USE_COLOR), 2 * BYTES);
    expect_saving(cleared_and_loaded_as(CAP_USE_INPUT), 0);
}

/* The vertex shader has no code, so it may read what earlier fragments wrote. */
static void vertex_work_with_unknown_inputs_may_wait(void **state)
{
    (void)state;
    struct synthetic *capture = start();
    capture->recording.next_traits = CAP_TRAIT_VERTEX_WAITS;
    synthetic_pass(capture, synthetic_color(IMAGE, SIZE, SIZE), NULL, 1);
    synthetic_frame(capture);
    json_t *report = report_on(capture);
    assert_length(only_stream(report), "findings", 0);
    json_decref(report);
}

static void a_geometry_shaders_outputs_are_unknown(void **state)
{
    (void)state;
    struct synthetic *capture = start();
    cap_encode_program(&capture->encoder,
                       &(struct cap_shader){0xc3, CAP_STAGE_GEOMETRY, CAP_ORIGIN_SPIRV}, 1);
    synthetic_begin(&capture->recording, synthetic_color(IMAGE, SIZE, SIZE), 0, 0);
    capture->recording.pending = (struct cap_tally){.draws = 1, .items = 3};
    cap_recording_tally(&capture->recording, 2);
    cap_recording_end(&capture->recording);
    synthetic_frame(capture);
    json_t *report = report_on(capture);
    const json_t *estimate = member(element(only_stream(report), "passes", 0), "estimate");
    assert_true(json_is_null(member(estimate, "vertex_output_bytes")));
    json_decref(report);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_queue_shows_the_waste),
        cmocka_unit_test(a_read_under_a_shifted_id_keeps_the_store),
        cmocka_unit_test(several_queues_hide_the_order),
        cmocka_unit_test(late_doubts_reach_earlier_frames),
        cmocka_unit_test(an_unknown_image_keeps_its_load_and_store),
        cmocka_unit_test(first_uses_alone_keep_their_load),
        cmocka_unit_test(an_image_with_an_undecided_store_is_not_transient),
        cmocka_unit_test(one_present_makes_a_store_live),
        cmocka_unit_test(a_busy_atlas_stays_live),
        cmocka_unit_test(a_resolve_stays_after_a_shader_that_writes_its_samples),
        cmocka_unit_test(a_join_names_the_store_that_must_stay),
        cmocka_unit_test(a_clear_does_not_move_to_an_input_attachment),
        cmocka_unit_test(vertex_work_with_unknown_inputs_may_wait),
        cmocka_unit_test(a_geometry_shaders_outputs_are_unknown),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
