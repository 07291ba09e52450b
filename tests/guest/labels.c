/* The labels, names and commands that reach the driver. */
#include "tests/guest/scene.h"

#include <string.h>

#define DEBUG_UTILS .instance_extensions = STRINGS(VK_EXT_DEBUG_UTILS_EXTENSION_NAME)
#define SUSPENDING VK_RENDERING_SUSPENDING_BIT
#define RESUMING VK_RENDERING_RESUMING_BIT

static const char open_label[] = "vkCmdBeginDebugUtilsLabelEXT ";
static const char close_label[] = "vkCmdEndDebugUtilsLabelEXT";

struct label_stack {
    const char *labels[16];
    size_t depth;
};

/* What a tool below the layer sees as open when that line of the trace executes. */
static struct label_stack labels_at(const struct guest *guest, size_t line)
{
    struct label_stack stack = {0};
    for (size_t i = 0; i < line; i++) {
        if (strncmp(guest->lines[i], open_label, strlen(open_label)) == 0) {
            require(stack.depth < COUNT_OF(stack.labels));
            stack.labels[stack.depth++] = guest->lines[i] + strlen(open_label);
        } else if (strcmp(guest->lines[i], close_label) == 0) {
            require(stack.depth > 0);
            stack.depth--;
        }
    }
    return stack;
}

static void assert_labels_balance(const struct guest *guest)
{
    assert_int_equal(labels_at(guest, guest->line_count).depth, 0);
}

/* `app_labels` is outermost first, each followed by a slash. Ours may stand anywhere among them.
 * `pass` is from a report of one frame. */
static void assert_covered(const struct guest *guest, const char *command, size_t occurrence,
                           const char *app_labels, const json_t *pass)
{
    struct label_stack stack = labels_at(guest, trace_find(guest, command, occurrence));
    struct text found = {""};
    int ours = 0;
    for (size_t i = 0; i < stack.depth; i++) {
        const char *tag = strrchr(stack.labels[i], '[');
        if (!tag) {
            found = text_format("%s%s/", found.chars, stack.labels[i]);
            continue;
        }
        struct text expected =
            text_format("[%s #%lld]", string_of(pass, "key"), integer_of(pass, "serial"));
        if (strcmp(tag, expected.chars) != 0)
            fail_test("%s is under \"%s\", not %s", command, stack.labels[i], expected.chars);
        ours++;
    }
    if (strcmp(found.chars, app_labels) != 0 || ours != 1)
        fail_test("%s is under %d of our labels and the app's \"%s\", not \"%s\"; see %s", command,
                  ours, found.chars, app_labels, guest->directory.chars);
}

/* Frames 0 and 1 are recorded; frame 2 submits the same recording again. The argument is a
 * layer to put below ours. */
GUEST_APP(passes_of_each_kind)
{
    struct scene scene = scene_open(.layer = argument);
    for (int frame = 0; frame < 3; frame++) {
        if (frame < 2) {
            VK_CHECK(vkResetCommandBuffer(scene.commands, 0));
            client_begin(scene.commands, 0);
            scene_pass(&scene, scene.commands, 3);
            scene_dispatch(&scene, scene.commands, 5);
            scene_clear(&scene, scene.commands);
            scene_segment(&scene, scene.commands, 0, 6);
            VK_CHECK(vkEndCommandBuffer(scene.commands));
        }
        VK_CHECK(client_submit(scene.client->queue, scene.commands, NULL));
        scene_present(&scene, NULL);
    }
    client_close(scene.client);
}

GUEST_TEST(each_pass_is_wrapped_in_its_key_and_serial)
{
    static const struct {
        const char *command;
        size_t pass;
    } wrapped[] = {
        {"vkCmdBeginRenderPass", 0},   {"vkCmdEndRenderPass", 0},  {"vkCmdDispatch *", 1},
        {"vkCmdClearColorImage *", 2}, {"vkCmdBeginRendering", 3}, {"vkCmdEndRendering", 3},
    };
    struct guest *guest = guest_run(passes_of_each_kind, 0);
    json_int_t serials[3];
    for (int number = 0; number < 3; number++) {
        json_t *frame = guest_frame(guest, number);
        for (size_t i = 0; i < COUNT_OF(wrapped); i++)
            assert_covered(guest, wrapped[i].command, number, "",
                           element(frame, "passes", wrapped[i].pass));
        serials[number] = integer_of(element(frame, "passes", 0), "serial");
        json_decref(frame);
    }
    assert_int_not_equal(serials[0], serials[1]);
    assert_int_equal(serials[1], serials[2]);
    assert_int_equal(trace_count(guest, "*LabelEXT scene 64x64 BGRA8+D16 \\[r*"), 2 * 3);
    assert_labels_balance(guest);
    guest_free(guest);
}

static void assert_captured_without_labels(const struct guest *guest)
{
    assert_int_equal(trace_count(guest, "*DebugUtils*"), 0);
    assert_boolean(guest->stream, "complete", true);
    assert_length(guest->stream, "passes", 4);
    assert_executions(guest_pass(guest, 0), 3, 3);
}

GUEST_TEST(a_driver_without_debug_utils_still_gives_a_capture)
{
    struct guest *guest = guest_run(passes_of_each_kind,
                                    .environment = STRINGS("NULL_DRIVER_HIDE=VK_EXT_debug_utils"));
    assert_captured_without_labels(guest);
    guest_free(guest);
}

GUEST_TEST(an_instance_that_cannot_have_debug_utils_still_gives_a_capture)
{
    struct guest *guest = guest_run(passes_of_each_kind, .argument = "VK_LAYER_TILEMETER_refusing");
    assert_string_equal(guest->process.out, "refused\n");
    assert_captured_without_labels(guest);
    guest_free(guest);
}

static VkCommandBuffer record_secondary(const struct scene *scene, bool continues_pass)
{
    struct client *client = scene->client;
    VkCommandBuffer commands = client_allocate(client, client_pool(client, client->family, 0),
                                               VK_COMMAND_BUFFER_LEVEL_SECONDARY);
    const VkCommandBufferInheritanceInfo inherited = {
        VK_STRUCTURE_TYPE_COMMAND_BUFFER_INHERITANCE_INFO,
        .renderPass = continues_pass ? scene->target.render_pass : VK_NULL_HANDLE};
    const VkCommandBufferBeginInfo info = {
        VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO, NULL,
        continues_pass ? VK_COMMAND_BUFFER_USAGE_RENDER_PASS_CONTINUE_BIT : 0, &inherited};
    VK_CHECK(vkBeginCommandBuffer(commands, &info));
    return commands;
}

/* One pass of three segments, with 3, 6 and 9 vertices. The argument says where they are. */
GUEST_APP(suspended_pass)
{
    struct scene scene = scene_open(0);
    bool in_secondaries = strcmp(argument, "secondaries") == 0;
    bool in_primaries = strcmp(argument, "primaries") == 0;
    const VkRenderingFlags flags[] = {SUSPENDING, SUSPENDING | RESUMING, RESUMING};
    VkCommandBuffer buffers[COUNT_OF(flags)];
    for (uint32_t i = 0; i < COUNT_OF(flags); i++) {
        buffers[i] = in_secondaries ? record_secondary(&scene, false)
                     : in_primaries ? client_record(scene.client, scene.client->family)
                                    : scene.commands;
        scene_segment(&scene, buffers[i], flags[i], 3 * (i + 1));
        if (buffers[i] != scene.commands)
            VK_CHECK(vkEndCommandBuffer(buffers[i]));
    }

    const VkSubmitInfo batch = {VK_STRUCTURE_TYPE_SUBMIT_INFO, .pCommandBuffers = buffers,
                                .commandBufferCount = COUNT_OF(buffers)};
    if (in_secondaries)
        vkCmdExecuteCommands(scene.commands, COUNT_OF(buffers), buffers);
    if (in_primaries)
        VK_CHECK(vkQueueSubmit(scene.client->queue, 1, &batch, VK_NULL_HANDLE));
    scene_finish(&scene);
}

static const char *const segment_places[] = {"one buffer", "primaries", "secondaries"};

GUEST_TEST(each_segment_is_wrapped)
{
    for (size_t place = 0; place < COUNT_OF(segment_places); place++) {
        struct guest *guest = guest_run(suspended_pass, .argument = segment_places[place]);
        json_t *frame = guest_frame(guest, 0);
        assert_length(frame, "passes", 1);
        json_t *pass = element(frame, "passes", 0);
        /* A segment in another buffer is recorded apart, and so has a serial of its own. */
        bool apart = place > 0;
        if (apart)
            assert_length(pass, "resumed_serials", 2);
        for (size_t segment = 0; segment < 3; segment++) {
            if (apart && segment > 0)
                json_object_set(pass, "serial", element(pass, "resumed_serials", segment - 1));
            assert_covered(guest, "vkCmdBeginRendering", segment, "", pass);
            assert_covered(guest, "vkCmdEndRendering", segment, "", pass);
        }
        assert_int_equal(trace_count(guest, close_label), 3);
        assert_labels_balance(guest);
        json_decref(frame);
        guest_free(guest);
    }
}

GUEST_TEST(only_labels_stand_between_segments)
{
    for (size_t place = 0; place < COUNT_OF(segment_places); place++) {
        struct guest *guest = guest_run(suspended_pass, .argument = segment_places[place]);
        for (size_t gap = 0; gap < 2; gap++) {
            size_t resume = trace_find(guest, "vkCmdBeginRendering", gap + 1);
            for (size_t i = trace_find(guest, "vkCmdEndRendering", gap) + 1; i < resume; i++)
                assert_contains(guest->lines[i], "DebugUtilsLabelEXT");
        }
        assert_executions(guest_only_pass(guest), 1, 1);
        assert_gpu_time(guest_only_pass(guest), SCENE_TICKS(3) + SCENE_TICKS(6) + SCENE_TICKS(9));
        guest_free(guest);
    }
}

GUEST_APP(pass_of_secondaries)
{
    struct scene scene = scene_open(0);
    VkCommandBuffer secondaries[2];
    for (uint32_t i = 0; i < COUNT_OF(secondaries); i++) {
        secondaries[i] = record_secondary(&scene, true);
        vkCmdBindPipeline(secondaries[i], VK_PIPELINE_BIND_POINT_GRAPHICS, scene.pipeline);
        vkCmdDraw(secondaries[i], 3, 1, 0, 0);
        VK_CHECK(vkEndCommandBuffer(secondaries[i]));
    }
    client_begin_pass(scene.commands, &scene.target, VK_SUBPASS_CONTENTS_SECONDARY_COMMAND_BUFFERS,
                      NULL);
    vkCmdExecuteCommands(scene.commands, COUNT_OF(secondaries), secondaries);
    vkCmdEndRenderPass(scene.commands);
    scene_finish(&scene);
}

GUEST_TEST(nothing_is_added_inside_a_pass_of_secondaries)
{
    struct guest *guest = guest_run(pass_of_secondaries, 0);
    size_t begin = trace_find(guest, "vkCmdBeginRenderPass", 0);
    assert_int_equal(trace_find(guest, "vkCmdDraw 3", 0), begin + 1);
    assert_int_equal(trace_find(guest, "vkCmdDraw 3", 1), begin + 2);
    assert_int_equal(trace_find(guest, "vkCmdEndRenderPass", 0), begin + 3);
    assert_integer(guest_only_pass(guest), "draws", 2);
    assert_gpu_time(guest_only_pass(guest), SCENE_TICKS(3 + 3));
    guest_free(guest);
}

GUEST_APP(named_framebuffer)
{
    struct scene scene = scene_open(DEBUG_UTILS);
    scene_name(&scene, VK_OBJECT_TYPE_FRAMEBUFFER, (uint64_t)scene.target.framebuffer, "Water");
    scene_frames(&scene, 1, 3);
    client_close(scene.client);
}

GUEST_TEST(a_framebuffer_is_named_until_the_app_names_it)
{
    struct guest *guest = guest_run(named_framebuffer, 0);
    /* The driver gives the first framebuffer the handle 1. */
    struct text call = text_format("vkSetDebugUtilsObjectNameEXT %d 1", VK_OBJECT_TYPE_FRAMEBUFFER);
    struct text naming = text_format("%s *", call.chars);
    assert_int_equal(trace_count(guest, naming.chars), 2);
    assert_string_equal(guest->lines[trace_find(guest, naming.chars, 0)] + strlen(call.chars),
                        " scene 64x64 BGRA8+D16");
    assert_string_equal(guest->lines[trace_find(guest, naming.chars, 1)] + strlen(call.chars),
                        " Water");
    assert_int_equal(trace_count(guest, "vkCmdBeginDebugUtilsLabelEXT Water *"), 1);
    assert_string(guest_only_pass(guest), "label", "Water");
    guest_free(guest);
}

/* Runs a script with a letter for each step: `(` and `)` begin and end a pass, `-` ends a label,
 * a lower-case letter begins one, `.` is work and `|` starts another command buffer. */
GUEST_APP(scripted_labels)
{
    struct scene scene = scene_open(DEBUG_UTILS);
    for (const char *step = argument; *step; step++) {
        if (*step == '(') {
            scene_begin_pass(&scene, scene.commands);
        } else if (*step == ')') {
            vkCmdEndRenderPass(scene.commands);
        } else if (*step == '.') {
            vkCmdDraw(scene.commands, 3, 1, 0, 0);
        } else if (*step == '-') {
            scene_close_label(&scene, scene.commands);
        } else if (*step == '|') {
            client_finish(scene.client, scene.commands);
            scene.commands = client_record(scene.client, scene.client->family);
        } else {
            scene_open_label(&scene, scene.commands, (char[]){*step, '\0'});
        }
    }
    scene_finish(&scene);
}

GUEST_TEST(app_labels_cover_the_same_draws_across_pass_edges)
{
    static const struct {
        const char *script;
        struct {
            size_t pass;
            const char *labels;
        } draws[4];
    } cases[] = {
        {"a(.b.-.)-", {{0, "a/"}, {0, "a/b/"}, {0, "a/"}}},
        {"a(.-.)", {{0, "a/"}, {0, ""}}},
        {"(.a.)(.)-(.)", {{0, ""}, {0, "a/"}, {1, "a/"}, {2, ""}}},
        {"ab(.-.-cd.)(.--)", {{0, "a/b/"}, {0, "a/"}, {0, "c/d/"}, {1, "c/d/"}}},
        {"a|(.-.)", {{0, "a/"}, {0, ""}}},
        {"(a.)|(.)-", {{0, "a/"}, {1, "a/"}}},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct guest *guest = guest_run(scripted_labels, .argument = cases[i].script);
        json_t *frame = guest_frame(guest, 0);
        for (size_t draw = 0; draw < 4 && cases[i].draws[draw].labels; draw++)
            assert_covered(guest, "vkCmdDraw 3", draw, cases[i].draws[draw].labels,
                           element(frame, "passes", cases[i].draws[draw].pass));
        assert_labels_balance(guest);
        json_decref(frame);
        guest_free(guest);
    }
}

GUEST_APP(debug_markers)
{
    struct scene scene =
        scene_open(.instance_extensions = STRINGS(VK_EXT_DEBUG_REPORT_EXTENSION_NAME),
                   .device_extensions = STRINGS(VK_EXT_DEBUG_MARKER_EXTENSION_NAME));
    const VkDebugMarkerObjectNameInfoEXT name = {
        VK_STRUCTURE_TYPE_DEBUG_MARKER_OBJECT_NAME_INFO_EXT, NULL,
        VK_DEBUG_REPORT_OBJECT_TYPE_FRAMEBUFFER_EXT, (uint64_t)scene.target.framebuffer, "Water"};
    VK_CHECK(
        DEVICE_FUNCTION(scene.client, vkDebugMarkerSetObjectNameEXT)(scene.client->device, &name));

    const VkDebugMarkerMarkerInfoEXT marker = {VK_STRUCTURE_TYPE_DEBUG_MARKER_MARKER_INFO_EXT,
                                               .pMarkerName = "Reflections"};
    DEVICE_FUNCTION(scene.client, vkCmdDebugMarkerBeginEXT)(scene.commands, &marker);
    scene_pass(&scene, scene.commands, 3);
    DEVICE_FUNCTION(scene.client, vkCmdDebugMarkerEndEXT)(scene.commands);
    scene_pass(&scene, scene.commands, 6);
    scene_finish(&scene);
}

GUEST_TEST(debug_markers_are_forwarded_and_used)
{
    struct guest *alone = guest_run(debug_markers, .without_layer = true);
    struct guest *guest = guest_run(debug_markers, 0);
    assert_int_equal(trace_count(guest, "vk*DebugMarker*"), 3);
    assert_trace_includes(guest, alone);
    assert_labels_balance(guest);
    assert_string(guest_pass(guest, 0), "label", "Reflections");
    assert_string(guest_pass(guest, 1), "label", "Water");
    guest_free(guest);
    guest_free(alone);
}
