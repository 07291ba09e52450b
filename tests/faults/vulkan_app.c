#include "tests/faults/probe.h"
#include "tests/faults/run.h"
#include "tests/null_driver/client/client.h"
#include "tests/null_driver/null_driver.h"

#include <stdlib.h>

enum { SIZE = 64 };

/* Descriptor sets are spread over 64 maps, each of which gets a table at its first use. */
const int app_late_bytes = 64 * 1500;

struct lane {
    struct client *client; /* other lanes have a copy, which owns only their objects */
    bool presents;
    VkRenderPass render_pass;
};

bool null_driver_work(uint64_t ticks)
{
    (void)ticks;
    return !probe.gpu_is_lost;
}

void app_load_driver(void)
{
    setenv("VK_DRIVER_FILES", NULL_DRIVER_MANIFEST, true);
    setenv("VK_LAYER_PATH", FAULTS_DIR "/layers", true);
    setenv("VK_LOADER_LAYERS_DISABLE", "~implicit~", true);
}

static struct lane *new_lane(struct client *client, bool presents)
{
    struct lane *lane = malloc(sizeof *lane);
    require(lane);
    *lane = (struct lane){client, presents, client_render_pass(client, VK_IMAGE_LAYOUT_GENERAL)};
    return lane;
}

struct lane *app_open(void)
{
    static const float priorities[APP_LANES] = {0};
    const VkDeviceQueueCreateInfo queues = {VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                            .queueCount = APP_LANES,
                                            .pQueuePriorities = priorities};
    return new_lane(client_open((struct client_options){
                        .layer = "VK_LAYER_TILEMETER_probed",
                        .instance_extensions = STRINGS(VK_EXT_DEBUG_UTILS_EXTENSION_NAME),
                        .queues = &queues,
                        .queue_count = 1,
                        .swapchain_size = SIZE}),
                    true);
}

void app_close(struct lane *first)
{
    client_close(first->client);
    free(first);
}

struct lane *lane_open(const struct lane *first, int index)
{
    struct client *client = calloc(1, sizeof *client);
    require(client);
    client->gpu = first->client->gpu;
    client->device = first->client->device;
    client->set_layout = first->client->set_layout;
    client->layout = first->client->layout;
    vkGetDeviceQueue(client->device, client->family, index, &client->queue);
    return new_lane(client, false);
}

void lane_close(struct lane *lane)
{
    client_release(lane->client, 0);
    free(lane->client);
    free(lane);
}

static VkDescriptorSet set_with(struct client *client, VkImageView view)
{
    const VkDescriptorPoolSize sizes[] = {{VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, 1},
                                          {VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, 1}};
    const VkDescriptorPoolCreateInfo pool = {
        VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO, NULL, 0, 1, COUNT_OF(sizes), sizes};
    VkDescriptorSetAllocateInfo one_set = {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                           .descriptorSetCount = 1,
                                           .pSetLayouts = &client->set_layout};
    VK_CHECK(vkCreateDescriptorPool(client->device, &pool, NULL, &one_set.descriptorPool));
    CLIENT_OWN(client, vkDestroyDescriptorPool, one_set.descriptorPool);
    VkDescriptorSet set;
    VK_CHECK(vkAllocateDescriptorSets(client->device, &one_set, &set));

    VkDescriptorImageInfo texture = {.imageView = view, .imageLayout = VK_IMAGE_LAYOUT_GENERAL};
    const VkSamplerCreateInfo sampler = {.sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO};
    VK_CHECK(vkCreateSampler(client->device, &sampler, NULL, &texture.sampler));
    CLIENT_OWN(client, vkDestroySampler, texture.sampler);
    const VkWriteDescriptorSet write = {VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                        .dstSet = set,
                                        .dstBinding = 1,
                                        .descriptorCount = 1,
                                        .descriptorType = VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER,
                                        .pImageInfo = &texture};
    vkUpdateDescriptorSets(client->device, 1, &write, 0, NULL);
    return set;
}

static void record_draw(const struct lane *lane, VkCommandBuffer commands, VkDescriptorSet set)
{
    struct client *client = lane->client;
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS,
                      client_pipeline(client, lane->render_pass, client_fragment_codes[set != 0]));
    if (set)
        vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, client->layout, 0, 1,
                                &set, 0, NULL);
    vkCmdDraw(commands, 3, 1, 0, 0);
}

static VkCommandBuffer secondary_sampling(const struct lane *lane, VkImageView view)
{
    struct client *client = lane->client;
    VkCommandBuffer commands = client_allocate(client, client_pool(client, client->family, 0),
                                               VK_COMMAND_BUFFER_LEVEL_SECONDARY);
    const VkCommandBufferInheritanceInfo inheritance = {
        VK_STRUCTURE_TYPE_COMMAND_BUFFER_INHERITANCE_INFO, .renderPass = lane->render_pass};
    const VkCommandBufferBeginInfo begin = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO, NULL,
                                            VK_COMMAND_BUFFER_USAGE_RENDER_PASS_CONTINUE_BIT,
                                            &inheritance};
    VK_CHECK(vkBeginCommandBuffer(commands, &begin));
    record_draw(lane, commands, set_with(client, view));
    VK_CHECK(vkEndCommandBuffer(commands));
    return commands;
}

static VkCommandBuffer record_frame(const struct lane *lane)
{
    struct client *client = lane->client;
    struct client_target scene = client_target(client, lane->render_pass, SIZE, VK_NULL_HANDLE);
    struct client_target post = client_target(client, lane->render_pass, SIZE / 2, VK_NULL_HANDLE);
    const VkDebugUtilsObjectNameInfoEXT name = {VK_STRUCTURE_TYPE_DEBUG_UTILS_OBJECT_NAME_INFO_EXT,
                                                NULL, VK_OBJECT_TYPE_IMAGE, (uint64_t)scene.color,
                                                "scene"};
    VK_CHECK(DEVICE_FUNCTION(client, vkSetDebugUtilsObjectNameEXT)(client->device, &name));

    VkCommandBuffer commands = client_record(client, client->family);
    client_begin_pass(commands, &scene, VK_SUBPASS_CONTENTS_INLINE, NULL);
    record_draw(lane, commands, VK_NULL_HANDLE);
    vkCmdEndRenderPass(commands);

    const VkDebugUtilsLabelEXT label = {VK_STRUCTURE_TYPE_DEBUG_UTILS_LABEL_EXT,
                                        .pLabelName = "post"};
    DEVICE_FUNCTION(client, vkCmdBeginDebugUtilsLabelEXT)(commands, &label);
    client_begin_pass(commands, &post, VK_SUBPASS_CONTENTS_SECONDARY_COMMAND_BUFFERS, NULL);
    vkCmdExecuteCommands(commands, 1, &(VkCommandBuffer){secondary_sampling(lane, scene.views[0])});
    vkCmdEndRenderPass(commands);
    DEVICE_FUNCTION(client, vkCmdEndDebugUtilsLabelEXT)(commands);
    return commands;
}

void lane_frame(struct lane *lane)
{
    struct client *client = lane->client;
    size_t lasting = client->owned_count;
    client_finish(client, record_frame(lane));
    VK_CHECK(vkQueueWaitIdle(client->queue));
    if (lane->presents)
        client_present_next(client, NULL);
    client_release(client, lasting);
}

/* As often happens, only a wait tells of it, and the layer does not hook those. */
void lane_lose(struct lane *lane)
{
    probe.gpu_is_lost = true;
    client_finish(lane->client, record_frame(lane));
    require(vkQueueWaitIdle(lane->client->queue) == VK_ERROR_DEVICE_LOST);
}

/* The layer knows the first primary buffer, but not the second. The driver objects to a query that
 * begins without a reset. */
static void runs_out_between_secondaries_and_primaries(void)
{
    struct lane *lane = app_open();
    struct client *client = lane->client;
    struct client_target target = client_target(client, lane->render_pass, SIZE, VK_NULL_HANDLE);
    const VkCommandBuffer secondaries[] = {secondary_sampling(lane, target.views[0]),
                                           secondary_sampling(lane, target.views[0])};
    VkCommandBuffer commands = client_record(client, client->family);
    probe.faults[FAULT_ALLOCATION] = (struct fault){0, 1, UINT64_MAX};
    for (size_t i = 0; i < COUNT_OF(secondaries); i++) {
        commands = i ? client_record(client, client->family) : commands;
        client_begin_pass(commands, &target, VK_SUBPASS_CONTENTS_SECONDARY_COMMAND_BUFFERS, NULL);
        vkCmdExecuteCommands(commands, 1, &secondaries[i]);
        vkCmdEndRenderPass(commands);
        client_finish(client, commands);
        VK_CHECK(vkQueueWaitIdle(client->queue));
        VK_CHECK(client_submit(client->queue, commands, NULL));
        VK_CHECK(vkQueueWaitIdle(client->queue));
    }
    app_close(lane);
}

FAULT_TEST(sweeps_queries_are_reset_though_no_primary_can_list_them)
{
    struct run run;
    run_app(&run, runs_out_between_secondaries_and_primaries);
    expect(&run, !summary_is_complete(&run.summary));
    run_free(&run);
}
