/* Handles that two live objects share, or that come back as another object. */
#include "tests/guest/scene.h"

/* Makes a twin of the scene's view, render pass and framebuffer, and destroys the twins. */
static void make_and_destroy_twins(const struct scene *scene)
{
    struct client *client = scene->client;
    const struct client_target *target = &scene->target;
    size_t before = client->owned_count;
    require(client_view(client, target->color, CLIENT_COLOR_FORMAT) == target->views[0]);
    require(client_render_pass(client, VK_IMAGE_LAYOUT_GENERAL) == target->render_pass);
    require(client_framebuffer(client, target) == target->framebuffer);
    client_release(client, before);
}

GUEST_APP(shared_handles)
{
    struct scene scene = scene_open(0);
    make_and_destroy_twins(&scene);
    scene_pass(&scene, scene.commands, 3);
    scene_segment(&scene, scene.commands, 0, 3);

    /* The scene's own modules live on, under the same handles as these. */
    size_t before = scene.client->owned_count;
    VkPipelineShaderStageCreateInfo stages[2];
    client_stages(scene.client, client_fragment_codes[0], stages);
    client_release(scene.client, before);
    const VkGraphicsPipelineCreateInfo info =
        client_pipeline_info(scene.client, scene.target.render_pass, stages);
    scene.pipeline = client_create_pipeline(scene.client, &info);
    scene_pass(&scene, scene.commands, 3);
    scene_finish(&scene);
}

GUEST_TEST(destroying_one_holder_of_a_handle_keeps_the_other)
{
    struct guest *guest =
        guest_run(shared_handles, .environment = STRINGS("NULL_DRIVER_SHARE_HANDLES=1"));
    assert_boolean(guest->stream, "complete", true);
    assert_length(guest->stream, "passes", 3);
    for (size_t i = 0; i < 3; i++) {
        assert_integer(guest_pass(guest, i), "store_bytes", SCENE_STORE_BYTES);
        assert_length(guest_pass(guest, i), "shaders", 2);
    }
    guest_free(guest);
}

enum { GENERATIONS = 4 };

/* Each generation has another size and fragment shader. Only the first has a name. */
GUEST_APP(recycled_handles)
{
    struct scene scene =
        scene_open(.instance_extensions = STRINGS(VK_EXT_DEBUG_UTILS_EXTENSION_NAME));
    struct client *client = scene.client;
    struct scene first = {0};
    for (uint32_t i = 0; i < GENERATIONS; i++) {
        size_t before = client->owned_count;
        VkRenderPass render_pass = client_render_pass(client, VK_IMAGE_LAYOUT_GENERAL);
        scene.target = client_target(client, render_pass, 100 * (i + 1), VK_NULL_HANDLE);
        scene.pipeline = client_pipeline(client, render_pass, client_fragment_codes[i % 2]);
        scene.commands = client_record(client, client->family);
        if (i == 0) {
            first = scene;
            scene_name(&scene, VK_OBJECT_TYPE_IMAGE, (uint64_t)scene.target.color, "Water");
        }
        require(scene.target.framebuffer == first.target.framebuffer &&
                scene.target.color == first.target.color && scene.pipeline == first.pipeline);
        scene_frames(&scene, 1, 3);
        client_release(client, before);
    }
    client_close(client);
}

GUEST_TEST(a_recycled_handle_inherits_nothing)
{
    struct guest *guest = guest_run(recycled_handles, 0);
    assert_length(guest->stream, "passes", GENERATIONS);
    for (int i = 0; i < GENERATIONS; i++) {
        json_t *pass = guest_pass(guest, i);
        int size = 100 * (i + 1);
        assert_executions(pass, 1, 1);
        assert_integer(pass, "store_bytes", size * size * 4);
        assert_string(pass, "label",
                      i == 0 ? "Water" : text_format("scene %dx%d BGRA8+D16", size, size).chars);
        assert_string(element_with(pass, "shader_work", "stage", "frag"), "hash",
                      scene_hash(client_fragment_codes[i % 2]).chars);
    }
    guest_free(guest);
}

GUEST_APP(two_instances)
{
    struct scene first = scene_open(0), second = scene_open(0);
    second.target = client_target(second.client, second.target.render_pass, 100, VK_NULL_HANDLE);
    scene_frames(&first, 1, 3);
    scene_frames(&second, 1, 3);
    client_close(first.client);
    scene_frames(&second, 2, 3);
    client_close(second.client);
}

GUEST_TEST(destroying_one_instance_leaves_the_other_working)
{
    struct guest *guest = guest_run(two_instances, 0);
    assert_boolean(only_stream(guest->report), "complete", true);
    assert_executions(guest_pass(guest, 0), 1, 1);
    assert_executions(guest_pass(guest, 1), 3, 3);
    assert_integer(guest_pass(guest, 1), "store_bytes", 100 * 100 * 4);
    guest_free(guest);
}
