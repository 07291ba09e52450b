#include "tests/unit/synthetic.h"

static const char *outer_label(const struct cap_recording *recording, uint32_t pass)
{
    return cap_recording_label(recording, recording->passes.items[pass].outer_label);
}

static void add_pass(struct cap_recording *recording, unsigned flags, uint32_t draws)
{
    synthetic_begin(recording, synthetic_color(1, 8, 8), flags, draws);
    cap_recording_end(recording);
}

static void segments_in_three_buffers_make_one_pass(void **state)
{
    (void)state;
    struct cap_recording buffers[3] = {0}, queue = {0};
    const unsigned flags[] = {CAP_PASS_SUSPENDS, CAP_PASS_RESUMES | CAP_PASS_SUSPENDS,
                              CAP_PASS_RESUMES};
    for (uint32_t i = 0; i < 3; i++) {
        struct cap_attachment color = synthetic_color(1, 8, 8);
        color.load = i == 0 ? CAP_LOAD_CLEAR : CAP_LOAD_MEMORY;
        color.store = i == 2 ? CAP_STORE_DONT_CARE : CAP_STORE_MEMORY;
        synthetic_begin(&buffers[i], color, flags[i], 1 << i);
        buffers[i].passes.items[0].timers[0] = i == 0 ? 11 : 0;
        buffers[i].passes.items[0].timers[1] = i == 2 ? 22 : 0;
        cap_recording_end(&buffers[i]);
        cap_recording_append(&queue, &buffers[i]);
        cap_recording_finish(&buffers[i]);
    }

    const struct cap_pass *pass = &queue.passes.items[0];
    assert_int_equal(pass->draws, 1 + 2 + 4);
    assert_int_equal(pass->flags, 0);
    assert_int_equal(pass->timers[0], 11);
    assert_int_equal(pass->timers[1], 22);
    assert_int_equal(queue.attachments.items[0].load, CAP_LOAD_CLEAR);
    assert_int_equal(queue.attachments.items[0].store, CAP_STORE_DONT_CARE);
    assert_int_equal(queue.passes.items[1].flags & queue.passes.items[2].flags, CAP_PASS_SEGMENT);
    cap_recording_finish(&queue);
}

static void labels_from_earlier_buffers_apply_until_they_are_closed(void **state)
{
    (void)state;
    struct cap_recording first = {0}, second = {0}, queue = {0};
    cap_recording_push_label(&first, "frame", NULL, 0);
    cap_recording_push_label(&first, "shadows", NULL, 0);
    for (int i = 0; i < 3; i++) {
        add_pass(&second, 0, 1);
        cap_recording_pop_label(&second);
    }
    cap_recording_append(&queue, &first);
    cap_recording_append(&queue, &second);
    assert_string_equal(outer_label(&queue, 0), "shadows");
    assert_string_equal(outer_label(&queue, 1), "frame");
    assert_null(outer_label(&queue, 2));
    cap_recording_finish(&first);
    cap_recording_finish(&second);
    cap_recording_finish(&queue);
}

static void labels_that_are_never_closed_cost_bounded_memory(void **state)
{
    (void)state;
    struct cap_label_stack stack = {0};
    for (int i = 0; i < 100000; i++)
        cap_label_stack_push(&stack, i ? "leak" : "first", NULL, 0);
    assert_in_range(stack.text.capacity, 1, 4096);
    for (int i = 1; i < 100000; i++)
        cap_label_stack_pop(&stack);
    assert_string_equal(cap_label_stack_top(&stack, 0), "first");
    cap_label_stack_finish(&stack);
}

static void every_draw_is_credited_to_its_program(void **state)
{
    (void)state;
    enum { PROGRAMS = 200, ROUNDS = 5 };
    struct cap_recording recording = {0};
    synthetic_begin(&recording, synthetic_color(1, 8, 8), 0, 0);
    for (uint32_t i = 0; i < PROGRAMS * ROUNDS; i++) {
        recording.pending.draws = i % PROGRAMS;
        cap_recording_tally(&recording, i % PROGRAMS);
    }
    uint32_t draws[PROGRAMS] = {0};
    for (uint32_t i = 0; i < recording.tallies.count; i++)
        draws[recording.tallies.items[i].program] += recording.tallies.items[i].draws;
    for (uint32_t program = 0; program < PROGRAMS; program++)
        assert_int_equal(draws[program], program * ROUNDS);
    cap_recording_finish(&recording);
}

enum { LISTED_IMAGES = 60 };

/* A bit for each image, from 1. */
static void add_reads(struct cap_recording *recording, uint64_t images)
{
    for (uint64_t image = 1; image <= LISTED_IMAGES; image++)
        if (images >> image & 1)
            cap_recording_access(recording, &(struct cap_access){.image = image});
}

static void append_reading_pass(struct cap_recording *queue, unsigned flags, uint64_t images,
                                uint64_t images_after)
{
    struct cap_recording buffer = {0};
    synthetic_begin(&buffer, synthetic_color(1, 8, 8), flags, 1);
    add_reads(&buffer, images);
    cap_recording_end(&buffer);
    add_reads(&buffer, images_after);
    cap_recording_append(queue, &buffer);
    cap_recording_finish(&buffer);
}

static void expect_reads(const struct cap_recording *queue, uint32_t pass, uint64_t images)
{
    struct cap_range range = queue->passes.items[pass].accesses;
    uint64_t found = 0;
    for (uint32_t i = 0; i < range.count; i++)
        found |= UINT64_C(1) << queue->accesses.items[range.first + i].image;
    assert_int_equal(found, images);
    assert_int_equal(range.count, __builtin_popcountll(images));
}

static bool note_each(void *context, struct cap_recording *recording,
                      const struct cap_access *accesses, uint32_t count)
{
    (void)context;
    for (uint32_t i = 0; i < count; i++)
        cap_recording_access(recording, &accesses[i]);
    return true;
}

/* Lists that repeat, that never do, that follow loose accesses and that a later segment adds to. */
static void a_reused_recording_gives_each_pass_its_own_accesses(void **state)
{
    (void)state;
    const uint64_t all = (UINT64_C(2) << LISTED_IMAGES) - 2, same = 0xf0, loose = 0x6;
    struct cap_recording queue = {0};
    for (uint64_t round = 0; round < 3000; round++) {
        uint64_t unique = cap_hash_mix(1, round) & all & ~same, carried = round % 2 ? loose : 0;
        cap_recording_reuse(&queue, note_each, NULL);
        append_reading_pass(&queue, 0, unique, carried);
        append_reading_pass(&queue, 0, same, 0);
        append_reading_pass(&queue, 0, 0, 0);
        append_reading_pass(&queue, CAP_PASS_SUSPENDS, same, 0);
        append_reading_pass(&queue, CAP_PASS_RESUMES, unique, loose);
        expect_reads(&queue, 0, unique);
        expect_reads(&queue, 1, same | carried);
        expect_reads(&queue, 2, 0);
        expect_reads(&queue, 3, same | unique);
        require(!queue.failed && queue.accesses.count < 100000);
    }
    cap_recording_finish(&queue);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(segments_in_three_buffers_make_one_pass),
        cmocka_unit_test(labels_from_earlier_buffers_apply_until_they_are_closed),
        cmocka_unit_test(labels_that_are_never_closed_cost_bounded_memory),
        cmocka_unit_test(a_reused_recording_gives_each_pass_its_own_accesses),
        cmocka_unit_test(every_draw_is_credited_to_its_program),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
