#include "tests/guest/scene.h"

#include <inttypes.h>
#include <time.h>
#include <xxhash.h>

struct scene scene_open_with(struct client_options options)
{
    options.swapchain_size = SCENE_SIZE;
    struct client *client = client_open(options);
    require(client->swapchain);
    VkRenderPass render_pass = client_render_pass(client, VK_IMAGE_LAYOUT_GENERAL);
    struct scene scene = {.client = client};
    scene.target = client_target(client, render_pass, SCENE_SIZE, VK_NULL_HANDLE);
    scene.pipeline = client_pipeline(client, render_pass, client_fragment_codes[0]);
    scene.dynamic_pipeline = client_pipeline(client, VK_NULL_HANDLE, client_fragment_codes[0]);
    scene.compute_pipeline = scene_compute_pipeline(client);
    scene.commands = client_record(client, client->family);
    return scene;
}

VkPipeline scene_compute_pipeline(struct client *client)
{
    VkShaderModule module = client_module(client, client_compute_code);
    const VkComputePipelineCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
        .stage = client_stage(VK_SHADER_STAGE_COMPUTE_BIT, module, NULL),
        .layout = client->layout};
    VkPipeline pipeline;
    VK_CHECK(vkCreateComputePipelines(client->device, VK_NULL_HANDLE, 1, &info, NULL, &pipeline));
    CLIENT_OWN(client, vkDestroyPipeline, pipeline);
    return pipeline;
}

VkDeviceQueueCreateInfo scene_queues(enum null_family family, uint32_t count,
                                     VkDeviceQueueCreateFlags flags)
{
    static const float priorities[NULL_QUEUES_PER_FAMILY] = {0};
    return (VkDeviceQueueCreateInfo){
        VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, NULL, flags, family, count, priorities};
}

VkQueue scene_queue(const struct scene *scene, enum null_family family, uint32_t index)
{
    VkQueue queue;
    vkGetDeviceQueue(scene->client->device, family, index, &queue);
    return queue;
}

void scene_begin_pass(const struct scene *scene, VkCommandBuffer commands)
{
    client_begin_pass(commands, &scene->target, VK_SUBPASS_CONTENTS_INLINE, NULL);
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, scene->pipeline);
}

void scene_pass(const struct scene *scene, VkCommandBuffer commands, uint32_t vertices)
{
    scene_begin_pass(scene, commands);
    vkCmdDraw(commands, vertices, 1, 0, 0);
    vkCmdEndRenderPass(commands);
}

void scene_segment(const struct scene *scene, VkCommandBuffer commands, VkRenderingFlags flags,
                   uint32_t vertices)
{
    client_begin_rendering(commands, &scene->target, flags, NULL);
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, scene->dynamic_pipeline);
    vkCmdDraw(commands, vertices, 1, 0, 0);
    vkCmdEndRendering(commands);
}

void scene_dispatch(const struct scene *scene, VkCommandBuffer commands, uint32_t groups)
{
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, scene->compute_pipeline);
    vkCmdDispatch(commands, groups, 1, 1);
}

void scene_clear(const struct scene *scene, VkCommandBuffer commands)
{
    const VkImageSubresourceRange all = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1};
    vkCmdClearColorImage(commands, scene->target.color, VK_IMAGE_LAYOUT_GENERAL,
                         &(VkClearColorValue){0}, 1, &all);
}

VkResult scene_submit2(const struct scene *scene, PFN_vkQueueSubmit2 submit, const void *chain)
{
    const VkCommandBufferSubmitInfo buffer = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_SUBMIT_INFO,
                                              .commandBuffer = scene->commands};
    const VkSubmitInfo2 batch = {VK_STRUCTURE_TYPE_SUBMIT_INFO_2, chain,
                                 .commandBufferInfoCount = 1, .pCommandBufferInfos = &buffer};
    return submit(scene->client->queue, 1, &batch, VK_NULL_HANDLE);
}

void scene_submit_protected(const struct scene *scene, uint32_t vertices)
{
    VkCommandPool pool =
        client_pool(scene->client, NULL_FAMILY_GRAPHICS, VK_COMMAND_POOL_CREATE_PROTECTED_BIT);
    VkCommandBuffer commands =
        client_allocate(scene->client, pool, VK_COMMAND_BUFFER_LEVEL_PRIMARY);
    client_begin(commands, 0);
    scene_pass(scene, commands, vertices);
    VK_CHECK(vkEndCommandBuffer(commands));
    const VkProtectedSubmitInfo protection = {VK_STRUCTURE_TYPE_PROTECTED_SUBMIT_INFO,
                                              .protectedSubmit = VK_TRUE};
    VK_CHECK(client_submit(scene->client->queue, commands, &protection));
}

void scene_present(const struct scene *scene, const void *chain)
{
    client_present_next(scene->client, chain);
}

void scene_record(const struct scene *scene, uint32_t vertices)
{
    VK_CHECK(vkResetCommandBuffer(scene->commands, 0));
    client_begin(scene->commands, 0);
    scene_pass(scene, scene->commands, vertices);
    VK_CHECK(vkEndCommandBuffer(scene->commands));
}

void scene_frames(const struct scene *scene, int count, uint32_t vertices)
{
    for (int frame = 0; frame < count; frame++) {
        scene_record(scene, vertices);
        VK_CHECK(client_submit(scene->client->queue, scene->commands, NULL));
        scene_present(scene, NULL);
    }
}

void scene_finish(const struct scene *scene)
{
    client_finish(scene->client, scene->commands);
    scene_present(scene, NULL);
    client_close(scene->client);
}

void scene_open_label(const struct scene *scene, VkCommandBuffer commands, const char *text)
{
    const VkDebugUtilsLabelEXT label = {VK_STRUCTURE_TYPE_DEBUG_UTILS_LABEL_EXT,
                                        .pLabelName = text};
    DEVICE_FUNCTION(scene->client, vkCmdBeginDebugUtilsLabelEXT)(commands, &label);
}

void scene_close_label(const struct scene *scene, VkCommandBuffer commands)
{
    DEVICE_FUNCTION(scene->client, vkCmdEndDebugUtilsLabelEXT)(commands);
}

void scene_name(const struct scene *scene, VkObjectType type, uint64_t handle, const char *name)
{
    const VkDebugUtilsObjectNameInfoEXT info = {VK_STRUCTURE_TYPE_DEBUG_UTILS_OBJECT_NAME_INFO_EXT,
                                                NULL, type, handle, name};
    VK_CHECK(
        DEVICE_FUNCTION(scene->client, vkSetDebugUtilsObjectNameEXT)(scene->client->device, &info));
}

struct text scene_hash(struct client_code code)
{
    return text_format("%016" PRIx64, XXH3_64bits(code.words, code.bytes));
}

uint64_t monotonic_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

void sleep_ms(int milliseconds)
{
    nanosleep(&(struct timespec){milliseconds / 1000, milliseconds % 1000 * 1000000L}, NULL);
}
