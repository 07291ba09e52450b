/* A Vulkan app that records the same frame again and again. workloads.h has its command line. */
#include "tests/bench/workload_program.h"
#include "tests/null_driver/client/client.h"

#include <pthread.h>
#include <stdlib.h>

enum {
    MAX_PASSES = 400,
    MAX_THREADS = 8,
    FRAMES_IN_FLIGHT = 2,
    PIPELINES = 8,
    DESCRIPTOR_SETS = 64,
    UNIFORM_STRIDE = 256,
    SMALLEST_TARGET = 32,
    TARGET_SIZES = 5,
};

static struct workload_settings settings;

static struct client *client;
static struct client_target targets[MAX_PASSES], screens[CLIENT_MAX_SWAPCHAIN_IMAGES];
static VkSemaphore rendered[CLIENT_MAX_SWAPCHAIN_IMAGES];
static VkPipeline pipelines[PIPELINES];
static VkDescriptorSet sets[DESCRIPTOR_SETS];

static struct frame {
    VkCommandPool pools[MAX_THREADS];
    VkCommandBuffer buffers[MAX_THREADS];
    VkSemaphore acquired;
    VkFence finished;
    uint32_t screen;
} frames[FRAMES_IN_FLIGHT];

/* Each frame, all threads meet here before they record and again after. */
static pthread_barrier_t meeting;

/* Engines call these directly, not through the loader's exports. */
static PFN_vkCmdBindPipeline bind_pipeline;
static PFN_vkCmdBindDescriptorSets bind_sets;
static PFN_vkCmdDraw draw;

/* Fills the uniforms with zeros and makes the textures readable. */
static void prepare_resources(VkBuffer uniforms, const VkImage textures[DESCRIPTOR_SETS])
{
    VkCommandBuffer commands = client_record(client, client->family);
    vkCmdFillBuffer(commands, uniforms, 0, VK_WHOLE_SIZE, 0);
    const VkMemoryBarrier filled = {VK_STRUCTURE_TYPE_MEMORY_BARRIER, NULL,
                                    VK_ACCESS_TRANSFER_WRITE_BIT, VK_ACCESS_UNIFORM_READ_BIT};
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_TRANSFER_BIT,
                         VK_PIPELINE_STAGE_VERTEX_SHADER_BIT, 0, 1, &filled, 0, NULL, 0, NULL);
    for (int i = 0; i < DESCRIPTOR_SETS; i++)
        client_transition(commands, textures[i], CLIENT_COLOR_FORMAT, VK_IMAGE_LAYOUT_UNDEFINED,
                          VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL);
    client_finish(client, commands);
    VK_CHECK(vkQueueWaitIdle(client->queue));
}

static VkDescriptorPool create_descriptor_pool(void)
{
    const VkDescriptorPoolSize sizes[] = {
        {VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, DESCRIPTOR_SETS},
        {VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, DESCRIPTOR_SETS},
    };
    const VkDescriptorPoolCreateInfo info = {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                             .maxSets = DESCRIPTOR_SETS,
                                             .poolSizeCount = COUNT_OF(sizes),
                                             .pPoolSizes = sizes};
    VkDescriptorPool pool;
    VK_CHECK(vkCreateDescriptorPool(client->device, &info, NULL, &pool));
    CLIENT_OWN(client, vkDestroyDescriptorPool, pool);
    return pool;
}

static void create_descriptor_sets(void)
{
    VkBuffer uniforms =
        client_buffer(client, DESCRIPTOR_SETS * UNIFORM_STRIDE,
                      VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT);
    VkImage images[DESCRIPTOR_SETS];
    for (int i = 0; i < DESCRIPTOR_SETS; i++)
        images[i] = client_image(client, CLIENT_COLOR_FORMAT, 4, VK_IMAGE_USAGE_SAMPLED_BIT);
    prepare_resources(uniforms, images);

    VkDescriptorImageInfo texture = {.imageLayout = VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL};
    const VkSamplerCreateInfo sampler = {.sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO};
    VK_CHECK(vkCreateSampler(client->device, &sampler, NULL, &texture.sampler));
    CLIENT_OWN(client, vkDestroySampler, texture.sampler);

    const VkDescriptorSetAllocateInfo one_set = {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                                 NULL, create_descriptor_pool(), 1,
                                                 &client->set_layout};
    for (VkDeviceSize i = 0; i < DESCRIPTOR_SETS; i++) {
        VK_CHECK(vkAllocateDescriptorSets(client->device, &one_set, &sets[i]));
        texture.imageView = client_view(client, images[i], CLIENT_COLOR_FORMAT);
        const VkDescriptorBufferInfo slice = {uniforms, i * UNIFORM_STRIDE, UNIFORM_STRIDE};
        const VkWriteDescriptorSet writes[] = {
            {VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET, NULL, sets[i], 0, 0, 1,
             VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, .pBufferInfo = &slice},
            {VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET, NULL, sets[i], 1, 0, 1,
             VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, .pImageInfo = &texture},
        };
        vkUpdateDescriptorSets(client->device, COUNT_OF(writes), writes, 0, NULL);
    }
}

static VkRenderPass render_pass_ending_in(VkImageLayout layout)
{
    return settings.dynamic_rendering ? VK_NULL_HANDLE : client_render_pass(client, layout);
}

/* Every pass has a target of its own. The last one draws to the swapchain, where there is one. */
static void create_passes(void)
{
    VkRenderPass offscreen = render_pass_ending_in(VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL);
    for (int i = 0; i < settings.passes; i++)
        targets[i] = client_target(client, offscreen, SMALLEST_TARGET + 8 * (i % TARGET_SIZES),
                                   VK_NULL_HANDLE);
    for (int i = 0; i < PIPELINES; i++)
        pipelines[i] = client_pipeline(client, offscreen, client_fragment_codes[i % 2]);
    if (!client->swapchain)
        return;

    VkRenderPass onscreen = render_pass_ending_in(VK_IMAGE_LAYOUT_PRESENT_SRC_KHR);
    for (uint32_t i = 0; i < client->swapchain_image_count; i++) {
        screens[i] = client_target(client, onscreen, SMALLEST_TARGET, client->swapchain_images[i]);
        rendered[i] = client_semaphore(client);
    }
}

static void create_frame(struct frame *frame)
{
    frame->acquired = client_semaphore(client);
    frame->finished = client_signaled_fence(client);
    for (int thread = 0; thread < settings.threads; thread++) {
        frame->pools[thread] = client_pool(client, client->family, 0);
        frame->buffers[thread] =
            client_allocate(client, frame->pools[thread], VK_COMMAND_BUFFER_LEVEL_PRIMARY);
    }
}

static void record_draws(VkCommandBuffer commands, uint32_t size, int pass)
{
    vkCmdSetViewport(commands, 0, 1, &(VkViewport){0, 0, (float)size, (float)size, 0, 1});
    vkCmdSetScissor(commands, 0, 1, &(VkRect2D){.extent = {size, size}});
    for (int i = 0; i < settings.draws; i++) {
        if (i == 0 || settings.pipeline_per_draw)
            bind_pipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS,
                          pipelines[(unsigned)(pass + i) % PIPELINES]);
        bind_sets(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, client->layout, 0, 1,
                  &sets[(unsigned)(pass + i) % DESCRIPTOR_SETS], 0, NULL);
        draw(commands, 3, 1, 0, 0);
    }
}

static void record_pass(VkCommandBuffer commands, const struct frame *frame, int pass)
{
    bool presented = client->swapchain && pass == settings.passes - 1;
    const struct client_target *target = presented ? &screens[frame->screen] : &targets[pass];
    if (!settings.dynamic_rendering) {
        client_begin_pass(commands, target, VK_SUBPASS_CONTENTS_INLINE, NULL);
        record_draws(commands, target->size, pass);
        vkCmdEndRenderPass(commands);
        return;
    }

    client_transition(commands, target->color, CLIENT_COLOR_FORMAT, VK_IMAGE_LAYOUT_UNDEFINED,
                      VK_IMAGE_LAYOUT_GENERAL);
    client_transition(commands, target->depth, CLIENT_DEPTH_FORMAT, VK_IMAGE_LAYOUT_UNDEFINED,
                      VK_IMAGE_LAYOUT_GENERAL);
    client_begin_rendering(commands, target, 0, NULL);
    record_draws(commands, target->size, pass);
    vkCmdEndRendering(commands);
    if (presented)
        client_transition(commands, target->color, CLIENT_COLOR_FORMAT, VK_IMAGE_LAYOUT_GENERAL,
                          VK_IMAGE_LAYOUT_PRESENT_SRC_KHR);
}

static void meet_other_threads(void)
{
    if (settings.threads > 1)
        pthread_barrier_wait(&meeting);
}

static void record_share(const struct frame *frame, int thread)
{
    meet_other_threads();
    VkCommandBuffer commands = frame->buffers[thread];
    VK_CHECK(vkResetCommandPool(client->device, frame->pools[thread], 0));
    client_begin(commands, VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT);
    int end = settings.passes * (thread + 1) / settings.threads;
    for (int pass = settings.passes * thread / settings.threads; pass < end; pass++)
        record_pass(commands, frame, pass);
    VK_CHECK(vkEndCommandBuffer(commands));
    meet_other_threads();
}

static void *run_helper_thread(void *thread)
{
    for (int number = 0; number < settings.frames; number++)
        record_share(&frames[number % FRAMES_IN_FLIGHT], *(int *)thread);
    return NULL;
}

static void run_frame(struct frame *frame)
{
    VK_CHECK(vkWaitForFences(client->device, 1, &frame->finished, VK_TRUE, UINT64_MAX));
    VK_CHECK(vkResetFences(client->device, 1, &frame->finished));
    bool presents = client->swapchain != VK_NULL_HANDLE;
    if (presents)
        VK_CHECK(vkAcquireNextImageKHR(client->device, client->swapchain, UINT64_MAX,
                                       frame->acquired, VK_NULL_HANDLE, &frame->screen));
    record_share(frame, 0);

    const VkSubmitInfo batch = {
        .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
        .waitSemaphoreCount = presents,
        .pWaitSemaphores = &frame->acquired,
        .pWaitDstStageMask = &(VkPipelineStageFlags){VK_PIPELINE_STAGE_ALL_COMMANDS_BIT},
        .commandBufferCount = settings.threads,
        .pCommandBuffers = frame->buffers,
        .signalSemaphoreCount = presents,
        .pSignalSemaphores = &rendered[frame->screen],
    };
    VK_CHECK(vkQueueSubmit(client->queue, 1, &batch, frame->finished));
    const VkPresentInfoKHR present = {.sType = VK_STRUCTURE_TYPE_PRESENT_INFO_KHR,
                                      .waitSemaphoreCount = 1,
                                      .pWaitSemaphores = &rendered[frame->screen],
                                      .swapchainCount = 1,
                                      .pSwapchains = &client->swapchain,
                                      .pImageIndices = &frame->screen};
    if (presents)
        VK_CHECK(vkQueuePresentKHR(client->queue, &present));
}

static void run_frames(void)
{
    pthread_t helpers[MAX_THREADS] = {0};
    int numbers[MAX_THREADS];
    require(pthread_barrier_init(&meeting, NULL, settings.threads) == 0);
    for (int thread = 1; thread < settings.threads; thread++) {
        numbers[thread] = thread;
        require(pthread_create(&helpers[thread], NULL, run_helper_thread, &numbers[thread]) == 0);
    }
    for (int number = 0; number < settings.frames; number++)
        run_frame(&frames[number % FRAMES_IN_FLIGHT]);
    for (int thread = 1; thread < settings.threads; thread++)
        pthread_join(helpers[thread], NULL);
    VK_CHECK(vkDeviceWaitIdle(client->device));
}

int main(int argc, char **argv)
{
    settings = workload_read_settings(argc, argv);
    require(settings.passes <= MAX_PASSES && settings.threads <= MAX_THREADS);
    const VkPhysicalDeviceDynamicRenderingFeatures dynamic_rendering = {
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DYNAMIC_RENDERING_FEATURES, NULL, VK_TRUE};
    /* Asked for by the app, a missing layer is an error. The loader's own variables ignore one. */
    client = client_open((struct client_options){
        .layer = getenv("BENCH_VULKAN_LAYER"),
        .device_chain = settings.dynamic_rendering ? &dynamic_rendering : NULL,
        .swapchain_size = SMALLEST_TARGET,
    });
    bind_pipeline = DEVICE_FUNCTION(client, vkCmdBindPipeline);
    bind_sets = DEVICE_FUNCTION(client, vkCmdBindDescriptorSets);
    draw = DEVICE_FUNCTION(client, vkCmdDraw);
    create_descriptor_sets();
    create_passes();
    for (int i = 0; i < FRAMES_IN_FLIGHT; i++)
        create_frame(&frames[i]);

    VkPhysicalDeviceProperties gpu;
    vkGetPhysicalDeviceProperties(client->gpu, &gpu);
    workload_announce(gpu.deviceName);

    run_frames();
    client_close(client);
    return 0;
}
