/* Queues of every sort, and submits that are unusual or fail. */
#include "tests/guest/scene.h"

#include <pthread.h>

enum { THREADS = 4, SUBMITS_PER_THREAD = 300 };

static const char *const thread_labels[THREADS] = {"north", "east", "south", "west"};

struct submitter {
    const struct scene *scene;
    uint32_t number;
    VkQueue queue;
    VkCommandBuffer commands;
};

static bool does_graphics(uint32_t thread)
{
    return thread < THREADS / 2;
}

static void *submit_repeatedly(void *argument)
{
    const struct submitter *thread = argument;
    for (int i = 0; i < SUBMITS_PER_THREAD; i++) {
        VK_CHECK(vkResetCommandBuffer(thread->commands, 0));
        client_begin(thread->commands, 0);
        scene_open_label(thread->scene, thread->commands, thread_labels[thread->number]);
        if (does_graphics(thread->number))
            scene_pass(thread->scene, thread->commands, 300 * (thread->number + 1));
        else
            scene_dispatch(thread->scene, thread->commands, thread->number);
        scene_close_label(thread->scene, thread->commands);
        VK_CHECK(vkEndCommandBuffer(thread->commands));
        VK_CHECK(client_submit(thread->queue, thread->commands, NULL));
    }
    return NULL;
}

GUEST_APP(a_thread_for_each_queue)
{
    const VkDeviceQueueCreateInfo queues[] = {scene_queues(NULL_FAMILY_GRAPHICS, THREADS / 2, 0),
                                              scene_queues(NULL_FAMILY_COMPUTE, THREADS / 2, 0)};
    struct scene scene = scene_open(QUEUES(queues), .instance_extensions =
                                                        STRINGS(VK_EXT_DEBUG_UTILS_EXTENSION_NAME));
    struct submitter submitters[THREADS];
    for (uint32_t i = 0; i < THREADS; i++) {
        enum null_family family = does_graphics(i) ? NULL_FAMILY_GRAPHICS : NULL_FAMILY_COMPUTE;
        submitters[i] = (struct submitter){&scene, i, scene_queue(&scene, family, i % 2),
                                           client_record(scene.client, family)};
    }
    pthread_t threads[THREADS];
    for (int i = 0; i < THREADS; i++)
        require(pthread_create(&threads[i], NULL, submit_repeatedly, &submitters[i]) == 0);
    for (int i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
    client_close(scene.client);
}

GUEST_TEST(threads_submit_to_several_queues_and_families)
{
    struct guest *guest =
        guest_run(a_thread_for_each_queue, .environment = STRINGS("TILEMETER_FRAME_ON=submit"));
    assert_boolean(guest->stream, "complete", true);
    assert_length(guest->stream, "passes", THREADS);
    for (uint32_t i = 0; i < THREADS; i++) {
        json_t *pass = element_with(guest->stream, "passes", "label", thread_labels[i]);
        assert_executions(pass, SUBMITS_PER_THREAD, SUBMITS_PER_THREAD);
        assert_gpu_time(pass,
                        does_graphics(i) ? SCENE_TICKS(300 * (i + 1)) : NULL_TICKS_PER_COMMAND);
    }
    guest_free(guest);
}

/* A protected pass, then an ordinary one, on a queue that only vkGetDeviceQueue2 can find. */
GUEST_APP(protected_queue)
{
    const VkDeviceQueueCreateInfo queues[] = {
        scene_queues(NULL_FAMILY_GRAPHICS, 1, VK_DEVICE_QUEUE_CREATE_PROTECTED_BIT)};
    struct scene scene = scene_open(QUEUES(queues));
    scene_submit_protected(&scene, 3);
    scene_pass(&scene, scene.commands, 6);
    scene_finish(&scene);
}

GUEST_TEST(a_queue_with_flags_works_and_protected_work_has_no_time)
{
    struct guest *guest = guest_run(protected_queue, 0);
    json_t *protected_pass = guest_pass(guest, 0);
    assert_executions(protected_pass, 1, 0);
    assert_contains(string_of(member(protected_pass, "unknown"), "gpu_ns"), "protected");
    assert_integer(protected_pass, "store_bytes", SCENE_STORE_BYTES);
    assert_gpu_time(guest_pass(guest, 1), SCENE_TICKS(6));
    assert_int_equal(trace_count(guest, "vkCmdBeginDebugUtilsLabelEXT *"), 2);
    guest_free(guest);
}

static void upload(const struct scene *scene, VkCommandBuffer commands)
{
    VkBuffer source =
        client_buffer(scene->client, SCENE_STORE_BYTES, VK_BUFFER_USAGE_TRANSFER_SRC_BIT);
    const VkBufferImageCopy region = {.imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
                                      .imageExtent = {SCENE_SIZE, SCENE_SIZE, 1}};
    vkCmdCopyBufferToImage(commands, source, scene->target.color, VK_IMAGE_LAYOUT_GENERAL, 1,
                           &region);
}

GUEST_APP(upload_on_each_family)
{
    VkDeviceQueueCreateInfo queues[NULL_FAMILY_COUNT];
    for (enum null_family family = 0; family < NULL_FAMILY_COUNT; family++)
        queues[family] = scene_queues(family, 1, 0);
    struct scene scene = scene_open(QUEUES(queues));
    for (enum null_family family = 0; family < NULL_FAMILY_COUNT; family++) {
        VkCommandBuffer commands = client_record(scene.client, family);
        upload(&scene, commands);
        VK_CHECK(vkEndCommandBuffer(commands));
        VK_CHECK(client_submit(scene_queue(&scene, family, 0), commands, NULL));
    }
    scene_finish(&scene);
}

GUEST_TEST(families_that_cannot_time_still_give_bytes)
{
    struct guest *guest = guest_run(upload_on_each_family, 0);
    assert_length(guest->stream, "passes", NULL_FAMILY_COUNT);
    for (enum null_family family = 0; family < NULL_FAMILY_COUNT; family++) {
        bool timed = family == NULL_FAMILY_GRAPHICS || family == NULL_FAMILY_COMPUTE;
        assert_executions(guest_pass(guest, family), 1, timed);
        assert_integer(guest_pass(guest, family), "store_bytes", SCENE_STORE_BYTES);
    }
    guest_free(guest);
}

/* With an argument, the device has a second queue that could run the buffer at the same time. */
GUEST_APP(simultaneous_use)
{
    const VkDeviceQueueCreateInfo queues[] = {
        scene_queues(NULL_FAMILY_GRAPHICS, argument ? 2 : 1, 0)};
    struct scene scene = scene_open(QUEUES(queues));
    VK_CHECK(vkResetCommandBuffer(scene.commands, 0));
    client_begin(scene.commands, VK_COMMAND_BUFFER_USAGE_SIMULTANEOUS_USE_BIT);
    scene_pass(&scene, scene.commands, 3);
    VK_CHECK(vkEndCommandBuffer(scene.commands));
    for (uint32_t i = 0; i < 2; i++) {
        VkQueue queue = scene_queue(&scene, NULL_FAMILY_GRAPHICS, i % queues->queueCount);
        VK_CHECK(client_submit(queue, scene.commands, NULL));
        scene_present(&scene, NULL);
    }
    client_close(scene.client);
}

GUEST_TEST(simultaneous_use_is_timed_only_on_a_lone_queue)
{
    struct guest *one_queue = guest_run(simultaneous_use, 0);
    assert_executions(guest_only_pass(one_queue), 2, 2);
    guest_free(one_queue);

    struct guest *two_queues = guest_run(simultaneous_use, .argument = "two queues");
    assert_executions(guest_only_pass(two_queues), 2, 0);
    guest_free(two_queues);
}

GUEST_APP(failing_submits)
{
    struct scene scene = scene_open(0);
    const struct null_probe failure = {NULL_STRUCTURE_TYPE_PROBE,
                                       .result = VK_ERROR_OUT_OF_DEVICE_MEMORY};
    for (int frame = 0; frame < 5; frame++) {
        scene_record(&scene, 600);
        require(client_submit(scene.client->queue, scene.commands, &failure) == failure.result);
        scene_frames(&scene, 1, 3);
    }
    client_close(scene.client);
}

GUEST_TEST(a_failed_submit_is_not_counted)
{
    struct guest *guest = guest_run(failing_submits, 0);
    assert_executions(guest_only_pass(guest), 5, 5);
    assert_integer(guest_only_pass(guest), "vertices", 3);
    assert_gpu_time(guest_only_pass(guest), SCENE_TICKS(3));
    guest_free(guest);
}
