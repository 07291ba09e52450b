#include "tests/guest/counting.h"

struct counted guest_counted(const struct guest *guest, const char *source)
{
    return counted_read(guest->capture.chars, "*.tmc", source);
}

VkCommandBuffer recorded_pass(const struct scene *scene, enum null_family family,
                              VkCommandBufferUsageFlags usage, uint32_t vertices)
{
    VkCommandBuffer commands = client_allocate(scene->client, client_pool(scene->client, family, 0),
                                               VK_COMMAND_BUFFER_LEVEL_PRIMARY);
    client_begin(commands, usage);
    if (family == NULL_FAMILY_COMPUTE)
        scene_dispatch(scene, commands, 1);
    else
        scene_pass(scene, commands, vertices);
    VK_CHECK(vkEndCommandBuffer(commands));
    return commands;
}

VkCommandBuffer scene_secondary(const struct scene *scene, VkCommandBufferUsageFlags usage,
                                VkQueryPipelineStatisticFlags inherited)
{
    VkCommandBuffer commands =
        client_allocate(scene->client, client_pool(scene->client, NULL_FAMILY_GRAPHICS, 0),
                        VK_COMMAND_BUFFER_LEVEL_SECONDARY);
    const VkCommandBufferInheritanceInfo inheritance = {
        VK_STRUCTURE_TYPE_COMMAND_BUFFER_INHERITANCE_INFO, .renderPass = scene->target.render_pass,
        .pipelineStatistics = inherited};
    const VkCommandBufferBeginInfo begin = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO, NULL,
                                            usage, &inheritance};
    VK_CHECK(vkBeginCommandBuffer(commands, &begin));
    return commands;
}

VkResult submit_batch(struct batch batch)
{
    uint32_t count = 0, semaphores = batch.timeline != VK_NULL_HANDLE;
    while (count < COUNT_OF(batch.buffers) && batch.buffers[count])
        count++;
    const VkTimelineSemaphoreSubmitInfo values = {VK_STRUCTURE_TYPE_TIMELINE_SEMAPHORE_SUBMIT_INFO,
                                                  NULL,
                                                  semaphores,
                                                  &batch.waits_for,
                                                  semaphores,
                                                  &(uint64_t){batch.waits_for + 1}};
    const VkPipelineStageFlags stage = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
    const VkSubmitInfo info = {VK_STRUCTURE_TYPE_SUBMIT_INFO,
                               &values,
                               semaphores,
                               &batch.timeline,
                               &stage,
                               count,
                               batch.buffers,
                               semaphores,
                               &batch.timeline};
    return vkQueueSubmit(batch.queue, 1, &info, VK_NULL_HANDLE);
}

void signal_timeline(const struct scene *scene, VkSemaphore timeline, uint64_t value)
{
    const VkSemaphoreSignalInfo info = {VK_STRUCTURE_TYPE_SEMAPHORE_SIGNAL_INFO, NULL, timeline,
                                        value};
    VK_CHECK(vkSignalSemaphore(scene->client->device, &info));
}

void scene_close_when_idle(const struct scene *scene)
{
    VK_CHECK(vkDeviceWaitIdle(scene->client->device));
    scene_present(scene, NULL);
    client_close(scene->client);
}

void run_on_every_queue(void)
{
    VkDeviceQueueCreateInfo queues[1 + NULL_FAMILY_COUNT] = {
        scene_queues(NULL_FAMILY_GRAPHICS, 1, VK_DEVICE_QUEUE_CREATE_PROTECTED_BIT)};
    for (enum null_family family = 0; family < NULL_FAMILY_COUNT; family++)
        queues[1 + family] = scene_queues(family, 1, 0);
    struct scene scene = scene_open(QUEUES(queues));
    for (enum null_family family = 0; family < NULL_FAMILY_COUNT; family++) {
        VkCommandBuffer commands = client_record(scene.client, family);
        if (family == NULL_FAMILY_TRANSFER)
            scene_clear(&scene, commands);
        else
            scene_dispatch(&scene, commands, 1);
        VK_CHECK(vkEndCommandBuffer(commands));
        SUBMIT(scene_queue(&scene, family, 0), .buffers = {commands});
    }

    scene_submit_protected(&scene, 3);
    scene_close_when_idle(&scene);
}
