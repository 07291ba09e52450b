/* The rules of docs/gles.md, on the pass inference alone. */
#include "tests/unit_gles/machine.h"

static const struct seen *const seen = machine.seen;
static struct shim_raster *const raster = &machine.passes.raster;

#define TEST(name) static void name(void **state __attribute__((unused)))

enum { SUBMITS = 1, DEPENDS_ON_DRIVER = 2 };

static void expect_split(enum cap_end cause, unsigned traits)
{
    machine.count = machine.submits = 0;
    TARGET(.color = GL_RGBA8, .fresh = true);
    draw();
    call(cause);
    call(cause);
    assert_int_equal(machine.submits, traits & SUBMITS);
    draw();
    finish();
    assert_int_equal(seen[0].ended_by, cause);
    assert_int_equal(cap_end_depends_on_driver(cause), (traits & DEPENDS_ON_DRIVER) != 0);
    assert_bytes(&seen[0], 0, PIXELS * 4);
    assert_bytes(&seen[1], PIXELS * 4, PIXELS * 4);
}

TEST(first_draw_loads_only_what_holds_contents)
{
    TARGET(.color = GL_RGBA8, .fresh = true);
    assert_false(machine.passes.recording.open);
    draw();
    assert_int_equal(finish()->why[0].load, CAP_LOADS_UNDEFINED);
    assert_bytes(&seen[0], 0, PIXELS * 4);
    draw();
    assert_int_equal(finish()->why[0].load, CAP_LOADS_NOT_CLEARED);
    assert_bytes(&seen[1], PIXELS * 4, PIXELS * 4);
}

TEST(only_work_on_a_new_target_ends_the_pass)
{
    const struct shim_target *first = TARGET(.color = GL_RGBA8);
    draw();
    const struct shim_target *second = TARGET(.color = GL_RGBA8);
    bind(first);
    draw();
    bind(second);
    assert_int_equal(machine.count, 0);
    draw();
    assert_int_equal(seen[0].draws, 2);
    assert_int_equal(seen[0].ended_by, CAP_END_FRAMEBUFFER);
}

TEST(a_b_a_stores_and_reloads)
{
    const struct shim_target *a = TARGET(.color = GL_RGBA8, .fresh = true);
    draw();
    TARGET(.color = GL_RGB565, .fresh = true);
    draw();
    bind(a);
    draw();
    finish();
    assert_bytes(&seen[0], 0, PIXELS * 4);
    assert_bytes(&seen[1], 0, PIXELS * 2);
    assert_bytes(&seen[2], PIXELS * 4, PIXELS * 4);
}

TEST(full_clear_replaces_the_load)
{
    TARGET(.color = GL_RGB565);
    scissor(-1, -1, W + 1, H + 1);
    raster->color_masks[0] = SHIM_RGBA & ~SHIM_ALPHA;
    clear(COLOR);
    assert_int_equal(finish()->why[0].load, CAP_LOADS_CLEARED);
    assert_bytes(&seen[0], 0, PIXELS * 2);
}

TEST(partial_clears_keep_the_load)
{
    TARGET(.color = GL_RGBA8, .depth_stencil = GL_STENCIL_INDEX8);
    raster->color_masks[0] = SHIM_RED;
    raster->stencil_masks[0] = 0x0f;
    clear(COLOR | STENCIL);
    assert_int_equal(finish()->why[0].load, CAP_LOADS_CLEAR_MASKED);
    assert_int_equal(seen[0].why[1].stencil_load, CAP_LOADS_CLEAR_MASKED);
    assert_int_equal(seen[0].draws, 0);
    assert_bytes(&seen[0], PIXELS * (4 + 1), PIXELS * (4 + 1));

    raster->color_masks[0] = SHIM_RGBA;
    scissor(0, 0, W - 1, H);
    clear(COLOR);
    assert_int_equal(finish()->why[0].load, CAP_LOADS_CLEAR_SCISSORED);
    assert_bytes(&seen[1], PIXELS * 4, PIXELS * 4);
}

TEST(clear_that_writes_nothing_does_nothing)
{
    TARGET(.color = GL_RGBA8, .depth_stencil = GL_DEPTH_COMPONENT16);
    raster->color_masks[0] = 0;
    raster->depth_mask = false;
    clear(COLOR | DEPTH | STENCIL);
    raster->depth_mask = true;
    scissor(W, 0, 5, 5);
    clear(DEPTH);
    assert_false(machine.passes.recording.open);
}

TEST(clear_after_a_draw_is_like_a_draw)
{
    TARGET(.color = GL_RGBA8, .depth_stencil = GL_DEPTH_COMPONENT16);
    draw();
    clear(COLOR | DEPTH);
    assert_int_equal(finish()->why[1].load, CAP_LOADS_CLEAR_LATE);
    assert_int_equal(machine.count, 1);
    assert_bytes(&seen[0], PIXELS * (4 + 2), PIXELS * (4 + 2));
}

TEST(invalidate_before_drawing_saves_the_load)
{
    const struct shim_target *target =
        TARGET(.color = GL_RGBA8, .depth_stencil = GL_DEPTH_COMPONENT16);
    invalidate(target, COLOR, NULL);
    raster->depth_test = true;
    draw();
    assert_int_equal(finish()->why[0].load, CAP_LOADS_INVALIDATED);
    assert_bytes(&seen[0], PIXELS * 2, PIXELS * (4 + 2));

    clear(COLOR);
    invalidate(target, DEPTH, NULL);
    draw();
    finish();
    assert_bytes(&seen[1], 0, PIXELS * (4 + 2));
}

TEST(invalidate_after_drawing_saves_the_store_and_the_next_load)
{
    const struct shim_target *target = TARGET(.color = GL_RGBA8);
    draw();
    invalidate(target, COLOR, NULL);
    assert_int_equal(finish()->why[0].store, CAP_STORES_INVALIDATED);
    assert_bytes(&seen[0], PIXELS * 4, 0);

    draw();
    invalidate(target, COLOR, NULL);
    draw();
    finish();
    invalidate(target, COLOR, NULL); /* too late */
    assert_bytes(&seen[1], 0, PIXELS * 4);
}

TEST(sub_invalidate_counts_only_if_it_covers_all)
{
    const struct shim_target *target = TARGET(.color = GL_RGBA8);
    invalidate(target, COLOR, (int32_t[]){0, 1, W, H});
    draw();
    invalidate(target, COLOR, (int32_t[]){0, 0, W - 1, H});
    assert_int_equal(finish()->why[0].load, CAP_LOADS_INVALIDATE_PARTIAL);
    assert_int_equal(seen[0].why[0].store, CAP_STORES_INVALIDATE_PARTIAL);
    assert_bytes(&seen[0], PIXELS * 4, PIXELS * 4);

    draw();
    invalidate(target, COLOR, (int32_t[]){0, 0, W, H});
    finish();
    assert_bytes(&seen[1], PIXELS * 4, 0);
}

TEST(packed_texel_moves_whole)
{
    const struct shim_target *target = TARGET(.depth_stencil = GL_DEPTH24_STENCIL8);
    clear(DEPTH | STENCIL);
    invalidate(target, DEPTH, NULL);
    finish();
    assert_bytes(&seen[0], 0, PIXELS * 4);
    clear(DEPTH);
    assert_int_equal(finish()->why[0].stencil_load, CAP_LOADS_PACKED);
    assert_bytes(&seen[1], PIXELS * 4, PIXELS * 4);
}

TEST(separate_stencil_plane_moves_alone)
{
    const struct shim_target *target = TARGET(.depth_stencil = GL_DEPTH32F_STENCIL8);
    clear(DEPTH | STENCIL);
    invalidate(target, DEPTH, NULL);
    finish();
    assert_bytes(&seen[0], 0, PIXELS * 1);
}

TEST(unused_depth_is_free_and_tested_depth_only_loads)
{
    TARGET(.depth_stencil = GL_DEPTH24_STENCIL8);
    draw();
    finish();
    assert_bytes(&seen[0], 0, 0);

    raster->depth_test = raster->stencil_test = true;
    raster->depth_mask = false;
    draw();
    assert_int_equal(finish()->why[0].store, CAP_STORES_ONLY_TESTED);
    assert_bytes(&seen[1], PIXELS * 4, 0);

    raster->stencil_changes[1] = true;
    draw();
    finish();
    assert_bytes(&seen[2], PIXELS * 4, PIXELS * 4);
}

TEST(samples_multiply_the_bytes)
{
    TARGET(.color = GL_RGBA8, .samples = 4);
    draw();
    assert_int_equal(finish()->traffic.msaa_writeback_bytes, PIXELS * 4 * 4);
    assert_bytes(&seen[0], PIXELS * 4 * 4, PIXELS * 4 * 4);
}

TEST(blit_resolves_through_memory)
{
    const struct shim_target *resolved = TARGET(.color = GL_RGBA8, .fresh = true);
    const struct shim_target *samples = TARGET(.color = GL_RGBA8, .samples = 4, .fresh = true);
    draw();
    plan_transfer(CAP_END_BLIT, CAP_OP_RESOLVE, samples, resolved);
    shim_plan_commit(&machine.passes);
    invalidate(samples, COLOR, NULL);
    bind(resolved);
    draw();
    finish();
    assert_int_equal(seen[0].ended_by, CAP_END_BLIT);
    assert_bytes(&seen[0], 0, PIXELS * 4 * 4);
    assert_bytes(&seen[1], PIXELS * 4 * 4, PIXELS * 4);
    assert_bytes(&seen[2], PIXELS * 4, PIXELS * 4);
}

TEST(samples_on_chip_move_as_one)
{
    TARGET(.color = GL_RGBA8, .chip_samples = 4, .fresh = true);
    draw();
    call(CAP_END_FLUSH);
    draw();
    assert_int_equal(finish()->traffic.msaa_writeback_bytes, 0);
    assert_bytes(&seen[0], 0, PIXELS * 4);
    assert_bytes(&seen[1], PIXELS * 4, PIXELS * 4);
}

TEST(depth_texture_on_chip_is_dropped_and_a_renderbuffer_is_not)
{
    struct shim_target *target = TARGET(.depth_stencil = GL_DEPTH_COMPONENT16, .chip_samples = 4);
    clear(DEPTH);
    finish();
    assert_bytes(&seen[0], 0, PIXELS * 2);

    target->views[SHIM_DEPTH].dropped_on_chip = true;
    bind(target);
    clear(DEPTH);
    assert_int_equal(finish()->why[0].store, CAP_STORES_ON_CHIP);
    raster->depth_test = true;
    draw();
    finish();
    assert_bytes(&seen[2], 0, 0);
}

TEST(multiview_multiplies_the_bytes)
{
    TARGET(.color = GL_RGBA8, .views = 2);
    clear(COLOR);
    draw();
    assert_int_equal(finish()->draws, 1);
    assert_bytes(&seen[0], 0, PIXELS * 2 * 4);
}

TEST(swap_keeps_only_the_colour)
{
    bind_surface(true, 0);
    raster->depth_test = true;
    for (int frame = 0; frame < 2; frame++) {
        draw();
        swap();
        assert_bytes(&seen[frame], 0, PIXELS * 4);
    }
    assert_int_equal(seen[1].ended_by, CAP_END_SWAP);
    assert_int_equal(seen[1].why[0].load, CAP_LOADS_SWAPPED);
    assert_int_equal(seen[1].why[0].store, CAP_STORES_PRESENTED);
    assert_int_equal(seen[1].why[1].store, CAP_STORES_SWAPPED);
}

TEST(swap_resolves_on_chip_unless_the_pass_has_ended)
{
    bind_surface(true, 4);
    draw();
    swap();
    assert_bytes(&seen[0], 0, 0);
    assert_int_equal(seen[0].traffic.resolve_bytes, PIXELS * 4);

    draw();
    call(CAP_END_FLUSH);
    swap();
    assert_bytes(&seen[1], 0, PIXELS * 4 * 4);
    assert_int_equal(seen[1].traffic.resolve_bytes, 0);
    assert_int_equal(seen[2].operation, CAP_OP_RESOLVE);
    assert_bytes(&seen[2], PIXELS * 4 * 4, PIXELS * 4);
}

TEST(swap_of_a_pbuffer_keeps_everything)
{
    bind_surface(false, 0);
    raster->depth_test = true;
    draw();
    swap();
    draw();
    swap();
    assert_bytes(&seen[1], PIXELS * (4 + 4), PIXELS * (4 + 4));
}

TEST(preserved_colour_loads_unless_it_is_cleared)
{
    bind_surface(true, 0);
    machine.surface.preserved = true;
    swap();
    draw();
    swap();
    clear(COLOR);
    swap();
    assert_int_equal(seen[0].why[0].load, CAP_LOADS_PRESERVED);
    assert_bytes(&seen[0], PIXELS * 4, PIXELS * 4);
    assert_bytes(&seen[1], 0, PIXELS * 4);
}

TEST(buffer_age_keeps_one_sample_of_the_colour)
{
    bind_surface(true, 4);
    swap();
    shim_surface_age_queried(&machine.surface);
    draw();
    swap();
    assert_int_equal(seen[1].why[2].load, CAP_LOADS_BUFFER_AGE);
    assert_bytes(&seen[1], PIXELS * 4, 0);
}

TEST(damage_shrinks_the_pass_until_the_swap)
{
    bind_surface(true, 0);
    shim_surface_age_queried(&machine.surface);
    swap();
    shim_surface_damage(&machine.surface, (int32_t[]){0, 0, 10, 10, 5, 5, 10, 10, W - 2, 0, 9, 3},
                        3);
    bind_surface(true, 0);
    draw();
    swap();
    draw();
    swap();
    const int damaged = 2 * 10 * 10 - 5 * 5 + 2 * 3;
    assert_bytes(&seen[0], damaged * 4, damaged * 4);
    assert_bytes(&seen[1], PIXELS * 4, PIXELS * 4);
}

TEST(flush_splits_on_most_drivers)
{
    expect_split(CAP_END_FLUSH, SUBMITS | DEPENDS_ON_DRIVER);
}

TEST(finish_and_a_context_switch_split)
{
    expect_split(CAP_END_FINISH, SUBMITS);
    expect_split(CAP_END_CONTEXT, SUBMITS);
}

TEST(fence_splits)
{
    expect_split(CAP_END_FENCE, SUBMITS);
}

TEST(timer_query_splits)
{
    expect_split(CAP_END_TIMER_QUERY, 0);
}

TEST(barrier_and_dispatch_split_on_most_drivers)
{
    expect_split(CAP_END_BARRIER, DEPENDS_ON_DRIVER);
    expect_split(CAP_END_COMPUTE, DEPENDS_ON_DRIVER);
}

TEST(occlusion_query_splits_only_when_it_is_fetched)
{
    TARGET(.color = GL_RGBA8);
    draw();
    shim_passes_query_ended(&machine.passes, 7);
    assert_int_equal(machine.count, 0);
    assert_false(shim_passes_hold_query(&machine.passes, 8));
    assert_true(shim_passes_hold_query(&machine.passes, 7));
    call(CAP_END_QUERY_RESULT);
    draw();
    assert_int_equal(machine.count, 1);
    assert_false(shim_passes_hold_query(&machine.passes, 7));
}

TEST(transfers_split_only_if_they_touch_an_attachment)
{
    static const enum cap_end causes[] = {CAP_END_READBACK, CAP_END_COPY, CAP_END_UPLOAD,
                                          CAP_END_MIPMAP};
    const struct shim_target *other = TARGET(.color = GL_RGBA8),
                             *target = TARGET(.color = GL_RGBA8);
    for (size_t i = 0; i < COUNT_OF(causes); i++) {
        machine.count = 0;
        draw();
        plan_transfer(causes[i], CAP_OP_COPY, other, NULL);
        assert_true(shim_plan_is_nested(&machine.passes));
        shim_plan_commit(&machine.passes);
        plan_transfer(causes[i], CAP_OP_COPY, target, NULL);
        shim_plan_commit(&machine.passes);
        assert_int_equal(machine.count, 3);
        assert_int_equal(seen[1].ended_by, causes[i]);
    }
}

TEST(sampling_a_written_attachment_splits_once)
{
    TARGET(.color = GL_RGBA8, .depth_stencil = GL_DEPTH_COMPONENT16);
    draw();
    draw_sampling(DEPTH);
    assert_int_equal(machine.count, 0);
    draw_sampling(COLOR);
    draw_sampling(COLOR);
    assert_int_equal(finish()->draws, 2);
    assert_int_equal(seen[0].ended_by, CAP_END_SAMPLED);
}

TEST(rejected_call_changes_nothing)
{
    const struct shim_target *other = TARGET(.color = GL_RGBA8, .fresh = true),
                             *target = TARGET(.color = GL_RGBA8);
    draw();
    plan_transfer(CAP_END_BLIT, CAP_OP_BLIT, target, other);
    shim_plan_cancel(&machine.passes);
    assert_int_equal(machine.count, 0);
    bind(other);
    draw();
    assert_int_equal(finish()->why[0].load, CAP_LOADS_UNDEFINED);
}

TEST(unknown_format_gives_unknown_bytes)
{
    TARGET(.color = 0xdead);
    draw();
    assert_non_null(finish()->traffic.unknown);
}

TEST(pass_takes_the_label_around_all_its_draws)
{
    TARGET(.color = GL_RGBA8);
    cap_recording_push_label(&machine.passes.recording, "frame", NULL, 0);
    for (int draws_after = 0; draws_after < 2; draws_after++) {
        cap_recording_push_label(&machine.passes.recording, "sky", NULL, 0);
        draw();
        shim_passes_pop_label(&machine.passes);
        if (draws_after)
            draw();
        assert_string_equal(finish()->label.chars, draws_after ? "frame" : "sky");
    }
}

static void sample(uint64_t image)
{
    draw();
    cap_recording_access(&machine.passes.recording, &(struct cap_access){.image = image});
}

TEST(rewrite_finds_what_this_pass_has_read_so_far)
{
    TARGET(.color = GL_RGBA8);
    for (uint64_t first = 1; first <= 2; first++) {
        for (uint64_t image = first; image < 1000; image += 2) {
            assert_false(shim_passes_rewrite(&machine.passes, image));
            sample(image);
        }
        for (uint64_t image = 1; image < 1000; image++)
            assert_int_equal(shim_passes_rewrite(&machine.passes, image), image % 2 == first % 2);
        finish();
    }
}

TEST(swap_of_another_window_drops_nothing_of_this_one)
{
    struct shim_surface other = {.config = {8, 8, 8}, .is_window = true};
    require(shim_surface_resize(&other, W, H));
    bind_surface(true, 0);
    raster->depth_test = true;
    draw();
    shim_passes_swap(&machine.passes, &other);
    assert_int_equal(seen[0].ended_by, CAP_END_FLUSH);
    assert_bytes(&seen[0], 0, PIXELS * (4 + 4));
    shim_surface_finish(&other);
}

#define RULE(name) cmocka_unit_test_setup_teardown(name, machine_setup, machine_teardown)

int main(void)
{
    const struct CMUnitTest tests[] = {
        RULE(first_draw_loads_only_what_holds_contents),
        RULE(only_work_on_a_new_target_ends_the_pass),
        RULE(a_b_a_stores_and_reloads),
        RULE(full_clear_replaces_the_load),
        RULE(partial_clears_keep_the_load),
        RULE(clear_that_writes_nothing_does_nothing),
        RULE(clear_after_a_draw_is_like_a_draw),
        RULE(invalidate_before_drawing_saves_the_load),
        RULE(invalidate_after_drawing_saves_the_store_and_the_next_load),
        RULE(sub_invalidate_counts_only_if_it_covers_all),
        RULE(packed_texel_moves_whole),
        RULE(separate_stencil_plane_moves_alone),
        RULE(unused_depth_is_free_and_tested_depth_only_loads),
        RULE(samples_multiply_the_bytes),
        RULE(blit_resolves_through_memory),
        RULE(samples_on_chip_move_as_one),
        RULE(depth_texture_on_chip_is_dropped_and_a_renderbuffer_is_not),
        RULE(multiview_multiplies_the_bytes),
        RULE(swap_keeps_only_the_colour),
        RULE(swap_resolves_on_chip_unless_the_pass_has_ended),
        RULE(swap_of_a_pbuffer_keeps_everything),
        RULE(swap_of_another_window_drops_nothing_of_this_one),
        RULE(preserved_colour_loads_unless_it_is_cleared),
        RULE(buffer_age_keeps_one_sample_of_the_colour),
        RULE(damage_shrinks_the_pass_until_the_swap),
        RULE(flush_splits_on_most_drivers),
        RULE(finish_and_a_context_switch_split),
        RULE(fence_splits),
        RULE(timer_query_splits),
        RULE(barrier_and_dispatch_split_on_most_drivers),
        RULE(occlusion_query_splits_only_when_it_is_fetched),
        RULE(transfers_split_only_if_they_touch_an_attachment),
        RULE(sampling_a_written_attachment_splits_once),
        RULE(rewrite_finds_what_this_pass_has_read_so_far),
        RULE(rejected_call_changes_nothing),
        RULE(unknown_format_gives_unknown_bytes),
        RULE(pass_takes_the_label_around_all_its_draws),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
