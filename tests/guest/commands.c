/* Draws, dispatches and traces that lavapipe lacks: each is counted and keeps its arguments. */
#include "tests/guest/scene.h"

enum { UNKNOWN = -1 };

#define INDIRECT buffer, 16, 5, 32
#define INDIRECT_COUNT buffer, 16, buffer, 8, 5, 32
#define TABLES &table, &table, &table, &table

/* The command, the draws and vertices that it adds to a pass, and its arguments. */
#define DRAWS(X)                                                                               \
    X(vkCmdDrawIndirect, 5, UNKNOWN, INDIRECT)                                                 \
    X(vkCmdDrawIndexedIndirect, 5, UNKNOWN, INDIRECT)                                          \
    X(vkCmdDrawIndirectCount, 1, UNKNOWN, INDIRECT_COUNT)                                      \
    X(vkCmdDrawIndirectCountKHR, 1, UNKNOWN, INDIRECT_COUNT)                                   \
    X(vkCmdDrawIndirectCountAMD, 1, UNKNOWN, INDIRECT_COUNT)                                   \
    X(vkCmdDrawIndexedIndirectCount, 1, UNKNOWN, INDIRECT_COUNT)                               \
    X(vkCmdDrawIndexedIndirectCountKHR, 1, UNKNOWN, INDIRECT_COUNT)                            \
    X(vkCmdDrawIndexedIndirectCountAMD, 1, UNKNOWN, INDIRECT_COUNT)                            \
    X(vkCmdDrawIndirectByteCountEXT, 1, UNKNOWN, 2, 3, buffer, 16, 4, 12)                      \
    X(vkCmdDrawMultiEXT, 2, (3 + 6) * 4, 2, &multi->plain, 4, 1, sizeof *multi)                \
    X(vkCmdDrawMultiIndexedEXT, 2, (3 + 6) * 4, 2, &multi->indexed, 4, 1, sizeof *multi, NULL) \
    X(vkCmdDrawMeshTasksEXT, 1, UNKNOWN, 2, 3, 4)                                              \
    X(vkCmdDrawMeshTasksIndirectEXT, 5, UNKNOWN, INDIRECT)                                     \
    X(vkCmdDrawMeshTasksIndirectCountEXT, 1, UNKNOWN, INDIRECT_COUNT)                          \
    X(vkCmdDrawMeshTasksNV, 1, UNKNOWN, 7, 2)                                                  \
    X(vkCmdDrawMeshTasksIndirectNV, 5, UNKNOWN, INDIRECT)                                      \
    X(vkCmdDrawMeshTasksIndirectCountNV, 1, UNKNOWN, INDIRECT_COUNT)                           \
    X(vkCmdDrawClusterHUAWEI, 1, UNKNOWN, 2, 3, 4)                                             \
    X(vkCmdDrawClusterIndirectHUAWEI, 1, UNKNOWN, buffer, 16)

/* The command, the kind of its pass, its workgroups or rays, and its arguments. */
#define LAUNCHES(X)                                                                                \
    X(vkCmdDispatchBase, "compute", 4 * 5 * 6, 1, 2, 3, 4, 5, 6)                                   \
    X(vkCmdDispatchBaseKHR, "compute", 4 * 5 * 6, 1, 2, 3, 4, 5, 6)                                \
    X(vkCmdDispatchIndirect, "compute", UNKNOWN, buffer, 16)                                       \
    X(vkCmdTraceRaysKHR, "raytracing", 640 * 480 * 2, TABLES, 640, 480, 2)                         \
    X(vkCmdTraceRaysIndirectKHR, "raytracing", UNKNOWN, TABLES, 4096)                              \
    X(vkCmdTraceRaysIndirect2KHR, "raytracing", UNKNOWN, 4096)                                     \
    X(vkCmdTraceRaysNV, "raytracing", 640 * 480 * 2, buffer, 64, buffer, 128, 16, buffer, 192, 32, \
      buffer, 256, 48, 640, 480, 2)

static struct scene open_with_extensions(void)
{
    return scene_open(.device_extensions = STRINGS(
                          "VK_AMD_draw_indirect_count", "VK_EXT_mesh_shader", "VK_EXT_multi_draw",
                          "VK_EXT_transform_feedback", "VK_HUAWEI_cluster_culling_shader",
                          "VK_KHR_device_group", "VK_KHR_draw_indirect_count",
                          "VK_KHR_ray_tracing_maintenance1", "VK_KHR_ray_tracing_pipeline",
                          "VK_NV_mesh_shader", "VK_NV_ray_tracing"));
}

GUEST_APP(every_draw)
{
    struct scene scene = open_with_extensions();
    VkBuffer buffer = client_buffer(scene.client, 4096, VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT);
    /* Wider than either element, so that the stride matters. */
    const union {
        VkMultiDrawIndexedInfoEXT indexed;
        VkMultiDrawInfoEXT plain;
        uint32_t padding[5];
    } multi[] = {{{100, 3, 200}}, {{300, 6, 400}}};

#define RECORD_DRAW(name, draws, vertices, ...)                       \
    scene_begin_pass(&scene, scene.commands);                         \
    DEVICE_FUNCTION(scene.client, name)(scene.commands, __VA_ARGS__); \
    vkCmdEndRenderPass(scene.commands);
    DRAWS(RECORD_DRAW)
    scene_finish(&scene);
}

GUEST_APP(every_launch)
{
    struct scene scene = open_with_extensions();
    VkBuffer buffer = client_buffer(scene.client, 4096, VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT);
    const VkStridedDeviceAddressRegionKHR table = {0};
    vkCmdBindPipeline(scene.commands, VK_PIPELINE_BIND_POINT_COMPUTE, scene.compute_pipeline);

#define RECORD_LAUNCH(name, kind, groups, ...) \
    DEVICE_FUNCTION(scene.client, name)(scene.commands, __VA_ARGS__);
    LAUNCHES(RECORD_LAUNCH)
    scene_finish(&scene);
}

static void assert_figure(const json_t *pass, const char *figure, int expected)
{
    if (expected == UNKNOWN)
        assert_unknown(pass, figure);
    else
        assert_integer(pass, figure, expected);
}

static struct guest *run_and_compare(guest_app *app, size_t passes)
{
    struct guest *alone = guest_run(app, .without_layer = true);
    struct guest *guest = guest_run(app, 0);
    assert_trace_includes(guest, alone);
    guest_free(alone);
    assert_length(guest->stream, "passes", passes);
    return guest;
}

GUEST_TEST(every_draw_is_counted_and_forwarded)
{
#define EXPECT_DRAW(name, draws, vertices, ...) {draws, vertices},
    static const struct {
        int draws, vertices;
    } expected[] = {DRAWS(EXPECT_DRAW)};

    struct guest *guest = run_and_compare(every_draw, COUNT_OF(expected));
    for (size_t i = 0; i < COUNT_OF(expected); i++) {
        assert_integer(guest_pass(guest, i), "draws", expected[i].draws);
        assert_figure(guest_pass(guest, i), "vertices", expected[i].vertices);
    }
    guest_free(guest);
}

GUEST_TEST(every_dispatch_and_trace_is_a_pass)
{
#define EXPECT_LAUNCH(name, kind, groups, ...) {kind, groups},
    static const struct {
        const char *kind;
        int groups;
    } expected[] = {LAUNCHES(EXPECT_LAUNCH)};

    struct guest *guest = run_and_compare(every_launch, COUNT_OF(expected));
    for (size_t i = 0; i < COUNT_OF(expected); i++) {
        json_t *pass = guest_pass(guest, i);
        assert_string(pass, "kind", expected[i].kind);
        assert_figure(pass, "groups", expected[i].groups);
        assert_json_null(pass, "store_bytes");
        assert_gpu_time(pass, NULL_TICKS_PER_COMMAND);
    }
    guest_free(guest);
}

GUEST_APP(aliases_only)
{
    struct scene scene = scene_open(.device_extensions = STRINGS("VK_KHR_dynamic_rendering",
                                                                 "VK_KHR_synchronization2"));
    struct client *client = scene.client;
    const VkRenderingInfo rendering = {VK_STRUCTURE_TYPE_RENDERING_INFO, .layerCount = 1};
    DEVICE_FUNCTION(client, vkCmdBeginRenderingKHR)(scene.commands, &rendering);
    DEVICE_FUNCTION(client, vkCmdEndRenderingKHR)(scene.commands);
    VK_CHECK(vkEndCommandBuffer(scene.commands));
    VK_CHECK(scene_submit2(&scene, DEVICE_FUNCTION(client, vkQueueSubmit2KHR), NULL));
    require(!vkGetDeviceProcAddr(client->device, "vkQueueSubmit2"));
    client_close(client);
}

GUEST_TEST(a_driver_older_than_the_core_names_works)
{
    struct guest *guest = guest_run(
        aliases_only, .environment = STRINGS(
                          "NULL_DRIVER_HIDE=vkCmdBeginRendering,vkCmdEndRendering,vkQueueSubmit2"));
    assert_gpu_time(guest_only_pass(guest), SCENE_TICKS(0));
    guest_free(guest);
}

#ifdef VK_KHR_maintenance10
GUEST_APP(end_rendering_2)
{
    struct scene scene = scene_open(.device_extensions = STRINGS("VK_KHR_maintenance10"));
    client_begin_rendering(scene.commands, &scene.target, 0, NULL);
    DEVICE_FUNCTION(scene.client, vkCmdEndRendering2KHR)(scene.commands, NULL);
    scene_segment(&scene, scene.commands, 0, 3);
    scene_finish(&scene);
}

GUEST_TEST(end_rendering_2_ends_a_pass)
{
    struct guest *guest = run_and_compare(end_rendering_2, 2);
    assert_gpu_time(guest_pass(guest, 0), SCENE_TICKS(0));
    assert_gpu_time(guest_pass(guest, 1), SCENE_TICKS(3));
    guest_free(guest);
}
#else
GUEST_TEST_NEEDING(VK_KHR_maintenance10)
#endif
