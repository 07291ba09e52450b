/* Where frames end, which of them are captured, and what they cost on disk. */
#include "tests/guest/scene.h"
#include "tests/support/files.h"

enum { FRAMES = 8 };

/* Frame N has a submit of 3 * (N + 1) vertices, then one of a dispatch that was recorded once. */
GUEST_APP(two_submits_a_frame)
{
    struct scene scene = scene_open(0);
    VkCommandBuffer dispatch = client_record(scene.client, scene.client->family);
    scene_dispatch(&scene, dispatch, 1);
    VK_CHECK(vkEndCommandBuffer(dispatch));
    for (uint32_t frame = 0; frame < FRAMES; frame++) {
        scene_record(&scene, 3 * (frame + 1));
        VK_CHECK(client_submit(scene.client->queue, scene.commands, NULL));
        VK_CHECK(client_submit(scene.client->queue, dispatch, NULL));
        scene_present(&scene, NULL);
    }
    client_close(scene.client);
}

static void assert_frames(const struct guest *guest, int frames, const char *source)
{
    assert_integer(guest->stream, "frames", frames);
    assert_string(guest->stream, "frame_source", source);
    assert_boolean(guest->stream, "complete", true);
}

static void assert_vertices_in_frame(const struct guest *guest, int number, int vertices)
{
    json_t *frame = guest_frame(guest, number);
    assert_integer(element(frame, "passes", 0), "vertices", vertices);
    json_decref(frame);
}

GUEST_TEST(a_range_keeps_those_frames_and_their_numbers)
{
    struct guest *guest = guest_run(two_submits_a_frame, .launcher = STRINGS("--frames", "2-4"));
    assert_frames(guest, 3, "present");
    assert_executions(guest_pass(guest, 0), 3, 3);
    assert_executions(guest_pass(guest, 1), 3, 3);
    assert_vertices_in_frame(guest, 2, 3 * 3);
    assert_vertices_in_frame(guest, 4, 3 * 5);
    assert_int_equal(trace_count(guest, "vkCmdDraw *"), FRAMES);
    guest_free(guest);
}

GUEST_TEST(frames_can_end_at_each_submit)
{
    struct guest *guest =
        guest_run(two_submits_a_frame, .launcher = STRINGS("--frame-on", "submit"));
    assert_frames(guest, 2 * FRAMES, "submit");
    assert_executions(guest_pass(guest, 0), FRAMES, FRAMES);
    assert_vertices_in_frame(guest, 2 * 3, 3 * 4);
    guest_free(guest);
}

GUEST_TEST(a_range_can_count_submits)
{
    struct guest *guest =
        guest_run(two_submits_a_frame,
                  .environment = STRINGS("TILEMETER_FRAME_ON=submit", "TILEMETER_FRAMES=2-4"));
    assert_frames(guest, 3, "submit");
    assert_executions(guest_pass(guest, 0), 2, 2);
    assert_executions(guest_pass(guest, 1), 1, 1);
    assert_vertices_in_frame(guest, 4, 3 * 3);
    guest_free(guest);
}

#ifdef VK_EXT_frame_boundary
static VkFrameBoundaryEXT boundary_of(uint64_t frame, VkFrameBoundaryFlagsEXT flags)
{
    return (VkFrameBoundaryEXT){VK_STRUCTURE_TYPE_FRAME_BOUNDARY_EXT, .flags = flags,
                                .frameID = frame};
}

/* Four frames of two executions each, ended in four ways. */
GUEST_APP(frame_boundaries)
{
    struct scene scene = scene_open(.device_extensions = STRINGS("VK_EXT_frame_boundary"));
    VkQueue queue = scene.client->queue;
    scene_record(&scene, 3);
    for (uint64_t frame = 0; frame < 4; frame++) {
        const VkFrameBoundaryEXT middle = boundary_of(frame, 0);
        const VkFrameBoundaryEXT end = boundary_of(frame, VK_FRAME_BOUNDARY_FRAME_END_BIT_EXT);
        VK_CHECK(client_submit(queue, scene.commands, &middle));
        VK_CHECK(client_submit(queue, scene.commands, frame == 0 ? &end : &middle));

        const VkSubmitInfo empty = {VK_STRUCTURE_TYPE_SUBMIT_INFO, .pNext = &end};
        const VkSubmitInfo2 empty2 = {VK_STRUCTURE_TYPE_SUBMIT_INFO_2, .pNext = &end};
        if (frame == 1)
            VK_CHECK(vkQueueSubmit(queue, 1, &empty, VK_NULL_HANDLE));
        if (frame == 2)
            VK_CHECK(vkQueueSubmit2(queue, 1, &empty2, VK_NULL_HANDLE));
        if (frame == 3)
            scene_present(&scene, &end);
    }
    client_close(scene.client);
}

GUEST_TEST(a_frame_boundary_ends_a_frame)
{
    struct guest *guest = guest_run(frame_boundaries, 0);
    assert_frames(guest, 4, "present");
    assert_length(guest->stream, "passes", 2);
    assert_executions(guest_pass(guest, 0), 4, 4);
    assert_executions(guest_pass(guest, 1), 4, 4);
    guest_free(guest);
}
#else
GUEST_TEST_NEEDING(VK_EXT_frame_boundary)
#endif

enum { REPEATED_FRAMES = 1000, REPEATED_PASSES = 10 };

GUEST_APP(repeating_frames)
{
    struct scene scene = scene_open(0);
    for (int frame = 0; frame < REPEATED_FRAMES; frame++) {
        VK_CHECK(vkResetCommandBuffer(scene.commands, 0));
        client_begin(scene.commands, 0);
        for (uint32_t pass = 0; pass < REPEATED_PASSES; pass++)
            scene_pass(&scene, scene.commands, 3000 * (pass + 1));
        client_finish(scene.client, scene.commands);
        scene_present(&scene, NULL);
    }
    client_close(scene.client);
}

GUEST_TEST(repeating_frames_cost_at_most_32_bytes_an_execution)
{
    struct guest *guest = guest_run(repeating_frames, .like_benchmark = true);
    assert_length(guest->stream, "passes", REPEATED_PASSES);
    for (size_t i = 0; i < REPEATED_PASSES; i++)
        assert_executions(guest_pass(guest, i), REPEATED_FRAMES, REPEATED_FRAMES);
    assert_in_range(file_bytes(text_format("%s/*.tmc", guest->capture.chars).chars), 1,
                    32 * REPEATED_FRAMES * REPEATED_PASSES);
    guest_free(guest);
}
