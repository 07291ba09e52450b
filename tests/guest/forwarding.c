/* What the layer does not know, or does not need, passes through it unchanged. */
#include "tests/guest/scene.h"
#include "tests/support/files.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Prints whether the device has each function that the Vulkan headers name. */
GUEST_APP(list_functions)
{
    struct client_options options = {0};
    const char *const *instance_extensions = STRINGS("VK_EXT_debug_utils", "VK_EXT_debug_report");
    const char *const *device_extensions =
        STRINGS("VK_EXT_calibrated_timestamps", "VK_EXT_debug_marker", "VK_EXT_mesh_shader",
                "VK_KHR_dynamic_rendering", "VK_KHR_ray_tracing_pipeline");
    if (argument)
        options = (struct client_options){.instance_extensions = instance_extensions,
                                          .device_extensions = device_extensions,
                                          .swapchain_size = SCENE_SIZE};
    struct client *client = client_open(options);

    static const char before_name[] = "(VKAPI_PTR *PFN_";
    char *header = file_read(VULKAN_CORE_HEADER, NULL);
    for (char *rest = header; rest && (rest = strstr(rest, before_name));) {
        rest += strlen(before_name);
        const char *name = strsep(&rest, ")");
        printf("%s %s\n", name, vkGetDeviceProcAddr(client->device, name) ? "found" : "NULL");
    }
    free(header);
    client_close(client);
}

static void assert_same_functions(const char *argument, const char *const *environment)
{
    struct guest *alone = guest_run(list_functions, .argument = argument,
                                    .environment = environment, .without_layer = true);
    struct guest *guest = guest_run(list_functions, .argument = argument,
                                    .environment = environment, .no_report = true);
    assert_contains(alone->process.out, "vkCmdDraw found\n");
    assert_contains(alone->process.out, "vkCmdDrawMultiEXT NULL\n");
    struct text differences = {""};
    for (char *rest = guest->process.out; rest && *rest;) {
        const char *line = strsep(&rest, "\n");
        /* Newer loaders hand these out once the layer has enabled their extension. Hiding them
         * would also take them from apps on older loaders, which always hand them out. */
        bool may_appear = strstr(line, "DebugUtils") && strstr(line, " found");
        if (!may_appear && !strstr(alone->process.out, line))
            differences = text_format("%.1500s\n%s", differences.chars, line);
    }
    if (differences.chars[0])
        fail_test("only with the layer:%s", differences.chars);
    guest_free(guest);
    guest_free(alone);
}

GUEST_TEST(the_same_functions_are_null_with_and_without_the_layer)
{
    assert_same_functions(NULL, NULL);
    assert_same_functions("with extensions", NULL);
    assert_same_functions(NULL, STRINGS("NULL_DRIVER_HIDE=VK_EXT_debug_utils"));
}

/* Some loaders hand these functions out although the app did not enable their extension. */
GUEST_APP(labels_if_it_finds_the_functions)
{
    struct scene scene = scene_open(0);
    bool found = vkGetDeviceProcAddr(scene.client->device, "vkCmdBeginDebugUtilsLabelEXT");
    if (found) {
        scene_name(&scene, VK_OBJECT_TYPE_IMAGE, (uint64_t)scene.target.color, "Water");
        scene_open_label(&scene, scene.commands, "Reflections");
    }
    scene_pass(&scene, scene.commands, 3);
    if (found)
        scene_close_label(&scene, scene.commands);
    scene_finish(&scene);
}

GUEST_TEST(debug_functions_that_the_app_finds_are_safe_to_call)
{
    struct guest *guest = guest_run(labels_if_it_finds_the_functions, 0);
    assert_executions(guest_only_pass(guest), 1, 1);
    guest_free(guest);
}

/* In read-only memory, so that a layer which edits the app's chain crashes. */
static const struct null_probe second_probe = {NULL_STRUCTURE_TYPE_PROBE, .value = 22};
static const struct null_probe probes = {NULL_STRUCTURE_TYPE_PROBE, &second_probe, .value = 11};

static void submit_with_probes(const struct scene *scene)
{
    VkQueue queue = scene->client->queue;
    VK_CHECK(client_submit(queue, scene->commands, &probes));

    /* This one counts the batch's buffers, and stands between structures of unknown size. */
    static const uint32_t first_device = 1;
    static const VkDeviceGroupSubmitInfo group = {VK_STRUCTURE_TYPE_DEVICE_GROUP_SUBMIT_INFO,
                                                  &second_probe, .commandBufferCount = 1,
                                                  .pCommandBufferDeviceMasks = &first_device};
    static const struct null_probe before_group = {NULL_STRUCTURE_TYPE_PROBE, &group, .value = 33};
    VK_CHECK(client_submit(queue, scene->commands, &before_group));
    VK_CHECK(scene_submit2(scene, vkQueueSubmit2, &probes));
}

GUEST_APP(unknown_structures)
{
    struct scene scene = scene_open(.instance_chain = &probes, .device_chain = &probes);
    struct client *client = scene.client;
    client->create_chain = &probes;
    VkRenderPass render_pass = client_render_pass(client, VK_IMAGE_LAYOUT_GENERAL);
    struct client_target target = client_target(client, render_pass, SCENE_SIZE, VK_NULL_HANDLE);
    client_pipeline(client, render_pass, client_fragment_codes[1]);

    /* A primary buffer's inheritance info is to be ignored, so it may be junk. */
    const VkCommandBufferBeginInfo begin = {
        VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO, &probes,
        .pInheritanceInfo = (const void *)0x10}; /* NOLINT(performance-no-int-to-ptr) */
    VK_CHECK(vkResetCommandBuffer(scene.commands, 0));
    VK_CHECK(vkBeginCommandBuffer(scene.commands, &begin));
    client_begin_pass(scene.commands, &target, VK_SUBPASS_CONTENTS_INLINE, &probes);
    vkCmdEndRenderPass(scene.commands);
    client_begin_rendering(scene.commands, &target, 0, &probes);
    vkCmdEndRendering(scene.commands);
    VK_CHECK(vkEndCommandBuffer(scene.commands));

    submit_with_probes(&scene);
    scene_present(&scene, &probes);
    client_close(client);
}

GUEST_TEST(unknown_structures_reach_the_driver)
{
    static const char *const functions[] = {
        "vkCreateInstance",     "vkCreateDevice",
        "vkCreateImage",        "vkCreateImageView",
        "vkCreateRenderPass",   "vkCreateFramebuffer",
        "vkCreateShaderModule", "vkCreateGraphicsPipelines",
        "vkBeginCommandBuffer", "vkCmdBeginRenderPass",
        "vkCmdBeginRendering",  "vkQueueSubmit",
        "vkQueueSubmit2",       "vkQueuePresentKHR",
    };
    struct guest *alone = guest_run(unknown_structures, .without_layer = true);
    struct guest *guest = guest_run(unknown_structures, 0);
    for (size_t i = 0; i < COUNT_OF(functions); i++)
        trace_find(guest, text_format("probe %s 22", functions[i]).chars, 0);
    assert_trace_includes(guest, alone);
    assert_length(guest->stream, "passes", 2 * 3);
    for (size_t i = 0; i < 2 * 3; i++) {
        assert_integer(guest_pass(guest, i), "store_bytes", SCENE_STORE_BYTES);
        bool submitted_to_group = i / 2 == 1;
        assert_executions(guest_pass(guest, i), 1, !submitted_to_group);
    }
    guest_free(guest);
    guest_free(alone);
}

/* One submit of three batches, each of which runs a simultaneous-use buffer twice. */
GUEST_APP(submits_to_a_group_of_one)
{
    struct scene scene = scene_open(0);
    VK_CHECK(vkResetCommandBuffer(scene.commands, 0));
    client_begin(scene.commands, VK_COMMAND_BUFFER_USAGE_SIMULTANEOUS_USE_BIT);
    scene_pass(&scene, scene.commands, 3);
    VK_CHECK(vkEndCommandBuffer(scene.commands));

    static const uint32_t masks[] = {1, 1}, masks_with_zero[] = {1, 0};
    static const VkDeviceGroupSubmitInfo group = {VK_STRUCTURE_TYPE_DEVICE_GROUP_SUBMIT_INFO,
                                                  &probes, .commandBufferCount = 2,
                                                  .pCommandBufferDeviceMasks = masks};
    static const VkProtectedSubmitInfo before_group = {VK_STRUCTURE_TYPE_PROTECTED_SUBMIT_INFO,
                                                       &group, VK_FALSE};
    static const VkDeviceGroupSubmitInfo partly = {VK_STRUCTURE_TYPE_DEVICE_GROUP_SUBMIT_INFO,
                                                   .commandBufferCount = 2,
                                                   .pCommandBufferDeviceMasks = masks_with_zero};
    const void *const chains[] = {&group, &before_group, &partly};
    const VkCommandBuffer twice[] = {scene.commands, scene.commands};
    VkSubmitInfo batches[COUNT_OF(chains)];
    for (size_t i = 0; i < COUNT_OF(chains); i++)
        batches[i] = (VkSubmitInfo){VK_STRUCTURE_TYPE_SUBMIT_INFO, chains[i],
                                    .commandBufferCount = 2, .pCommandBuffers = twice};
    VK_CHECK(vkQueueSubmit(scene.client->queue, COUNT_OF(batches), batches, VK_NULL_HANDLE));
    scene_present(&scene, NULL);
    client_close(scene.client);
}

GUEST_TEST(device_masks_for_one_gpu_are_timed)
{
    struct guest *guest = guest_run(submits_to_a_group_of_one, 0);
    assert_int_equal(trace_count(guest, "probe vkQueueSubmit 22"), 2);
    assert_length(guest->stream, "passes", 3 * 2);
    for (size_t i = 0; i < 2 * 2; i++)
        assert_gpu_time(guest_pass(guest, i), SCENE_TICKS(3));
    assert_executions(guest_pass(guest, 2 * 2), 1, 0);
    guest_free(guest);
}

GUEST_APP(unknown_extension)
{
    struct scene scene = scene_open(.device_extensions = STRINGS(VK_EXT_MULTI_DRAW_EXTENSION_NAME,
                                                                 NULL_PRIVATE_EXTENSION));
    PFN_vkGetPhysicalDevicePrivateNULL increment =
        (PFN_vkGetPhysicalDevicePrivateNULL)vkGetInstanceProcAddr(scene.client->instance,
                                                                  "vkGetPhysicalDevicePrivateNULL");
    require(increment && increment(scene.client->gpu, 41) == 42);
    DEVICE_FUNCTION(scene.client, vkCmdPrivateNULL)(scene.commands, 7);
    scene_pass(&scene, scene.commands, 3);
    scene_finish(&scene);
}

GUEST_TEST(an_unknown_extension_works_and_is_listed)
{
    struct guest *guest = guest_run(unknown_extension, 0);
    assert_int_equal(trace_count(guest, "extension " NULL_PRIVATE_EXTENSION), 1);
    assert_int_equal(trace_count(guest, "vkCmdPrivateNULL 7"), 1);
    assert_member(guest->stream, "unknown_extensions", json_pack("[s]", NULL_PRIVATE_EXTENSION));
    assert_string(guest->stream, "device", NULL_DRIVER_DEVICE_NAME);
    assert_executions(guest_only_pass(guest), 1, 1);

    struct process table = process_run(
        (struct command){.arguments = STRINGS(TILEMETER_TOOL, "report", guest->capture.chars)});
    assert_contains(table.out, NULL_PRIVATE_EXTENSION);
    process_free(&table);
    guest_free(guest);
}

GUEST_TEST(a_layer_above_sees_no_call_of_ours)
{
    static const char path[] =
        "VK_LAYER_PATH=" TEST_LAYERS ":" TILEMETER_BUILD_DIR "/share/vulkan/explicit_layer.d";
    struct guest *alone =
        guest_run(unknown_extension, .without_layer = true,
                  .environment = STRINGS(path, "VK_INSTANCE_LAYERS=VK_LAYER_TILEMETER_watching"));
    struct guest *above = guest_run(
        unknown_extension,
        .environment = STRINGS(
            path, "VK_INSTANCE_LAYERS=VK_LAYER_TILEMETER_watching:VK_LAYER_TILEMETER_capture"));
    assert_contains(alone->process.out, "watching");
    assert_string_equal(above->process.out, alone->process.out);
    guest_free(alone);
    guest_free(above);
}
