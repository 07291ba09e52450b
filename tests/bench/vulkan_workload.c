/* A Vulkan app that records the same frame again and again. workloads.h has its command line. */
#include "tests/bench/vulkan_materials.h"
#include "tests/bench/workload_program.h"

#include <pthread.h>
#include <stdlib.h>

enum {
    MAX_THREADS = 8,
    MAX_SECONDARIES = 8192,
    SMALLEST_TARGET = 32,
    TARGET_SIZES = 5,
};

static struct client *client;
static VkRenderPass offscreen;
static struct client_target targets[MAX_PASSES], screens[CLIENT_MAX_SWAPCHAIN_IMAGES];
static VkSemaphore rendered[CLIENT_MAX_SWAPCHAIN_IMAGES];

static struct frame {
    struct client owner; /* of what may be made anew for each frame */
    VkCommandPool pools[MAX_THREADS];
    VkCommandBuffer buffers[MAX_THREADS], secondaries[MAX_SECONDARIES];
    VkSemaphore acquired;
    VkFence finished;
    uint32_t screen;
} frames[FRAMES_IN_FLIGHT];

/* Each frame, all threads meet here before they record and again after. */
static pthread_barrier_t meeting;

static VkRenderPass render_pass_ending_in(VkImageLayout layout)
{
    return settings.dynamic_rendering ? VK_NULL_HANDLE : client_render_pass(client, layout);
}

/* Every pass has a target of its own. The last one draws to the swapchain, where there is one. */
static void create_targets(struct client *owner)
{
    for (int i = 0; i < settings.passes; i++)
        targets[i] = client_target(owner, offscreen, SMALLEST_TARGET + 8 * (i % TARGET_SIZES),
                                   VK_NULL_HANDLE);
}

static void create_screens(void)
{
    if (!client->swapchain)
        return;

    VkRenderPass onscreen = render_pass_ending_in(VK_IMAGE_LAYOUT_PRESENT_SRC_KHR);
    for (uint32_t i = 0; i < client->swapchain_image_count; i++) {
        screens[i] = client_target(client, onscreen, SMALLEST_TARGET, client->swapchain_images[i]);
        rendered[i] = client_semaphore(client);
    }
}

static int first_pass_of(int thread)
{
    return settings.passes * thread / settings.threads;
}

static void create_command_buffers(struct frame *frame)
{
    for (int thread = 0; thread < settings.threads; thread++) {
        VkCommandPool pool = frame->pools[thread] = client_pool(&frame->owner, client->family, 0);
        frame->buffers[thread] = client_allocate(client, pool, VK_COMMAND_BUFFER_LEVEL_PRIMARY);
        for (int i = first_pass_of(thread) * settings.secondaries;
             i < first_pass_of(thread + 1) * settings.secondaries; i++)
            frame->secondaries[i] =
                client_allocate(client, pool, VK_COMMAND_BUFFER_LEVEL_SECONDARY);
    }
}

static void create_frame(struct frame *frame)
{
    frame->owner.device = client->device;
    frame->acquired = client_semaphore(client);
    frame->finished = client_signaled_fence(client);
    create_command_buffers(frame);
}

static void execute_secondaries(VkCommandBuffer commands, const struct frame *frame,
                                const struct client_target *target, int pass)
{
    const VkCommandBufferInheritanceInfo inherited = {
        .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_INHERITANCE_INFO,
        .renderPass = target->render_pass};
    const VkCommandBufferBeginInfo begin = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO, NULL,
                                            VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT |
                                                VK_COMMAND_BUFFER_USAGE_RENDER_PASS_CONTINUE_BIT,
                                            &inherited};
    const int count = settings.secondaries;
    const VkCommandBuffer *secondaries = &frame->secondaries[(size_t)pass * count];
    for (int i = 0; i < count; i++) {
        VK_CHECK(vkBeginCommandBuffer(secondaries[i], &begin));
        materials_draw(secondaries[i], target->size, pass, settings.draws * i / count,
                       settings.draws * (i + 1) / count);
        VK_CHECK(vkEndCommandBuffer(secondaries[i]));
    }
    vkCmdExecuteCommands(commands, count, secondaries);
}

static void record_pass(VkCommandBuffer commands, const struct frame *frame, int pass)
{
    bool presented = client->swapchain && pass == settings.passes - 1;
    const struct client_target *target = presented ? &screens[frame->screen] : &targets[pass];
    if (settings.secondaries) {
        client_begin_pass(commands, target, VK_SUBPASS_CONTENTS_SECONDARY_COMMAND_BUFFERS, NULL);
        execute_secondaries(commands, frame, target, pass);
        vkCmdEndRenderPass(commands);
        return;
    }
    if (!settings.dynamic_rendering) {
        client_begin_pass(commands, target, VK_SUBPASS_CONTENTS_INLINE, NULL);
        materials_draw(commands, target->size, pass, 0, settings.draws);
        vkCmdEndRenderPass(commands);
        return;
    }

    client_transition(commands, target->color, CLIENT_COLOR_FORMAT, VK_IMAGE_LAYOUT_UNDEFINED,
                      VK_IMAGE_LAYOUT_GENERAL);
    client_transition(commands, target->depth, CLIENT_DEPTH_FORMAT, VK_IMAGE_LAYOUT_UNDEFINED,
                      VK_IMAGE_LAYOUT_GENERAL);
    client_begin_rendering(commands, target, 0, NULL);
    materials_draw(commands, target->size, pass, 0, settings.draws);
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
    for (int pass = first_pass_of(thread), end = first_pass_of(thread + 1); pass < end; pass++)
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

static void run_frame(int number)
{
    struct frame *frame = &frames[number % FRAMES_IN_FLIGHT];
    if (settings.wait_idle)
        VK_CHECK(vkQueueWaitIdle(client->queue));
    VK_CHECK(vkWaitForFences(client->device, 1, &frame->finished, VK_TRUE, UINT64_MAX));
    VK_CHECK(vkResetFences(client->device, 1, &frame->finished));
    materials_begin_frame(number);
    if (settings.new_targets) {
        client_release(&frame->owner, 0);
        create_targets(&frame->owner);
        create_command_buffers(frame);
    }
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
    VkPhysicalDeviceProperties gpu;
    vkGetPhysicalDeviceProperties(client->gpu, &gpu);
    workload_run_frames(gpu.deviceName, run_frame);
    for (int thread = 1; thread < settings.threads; thread++)
        pthread_join(helpers[thread], NULL);
    VK_CHECK(vkDeviceWaitIdle(client->device));
}

int main(int argc, char **argv)
{
    workload_read_settings(argc, argv);
    require(settings.passes <= MAX_PASSES && settings.threads <= MAX_THREADS &&
            settings.passes * settings.secondaries <= MAX_SECONDARIES);
    require(!settings.secondaries || !settings.dynamic_rendering);
    const VkPhysicalDeviceDynamicRenderingFeatures dynamic_rendering = {
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DYNAMIC_RENDERING_FEATURES, NULL, VK_TRUE};
    /* Asked for by the app, a missing layer is an error. The loader's own variables ignore one. */
    client = client_open((struct client_options){
        .layer = getenv("BENCH_VULKAN_LAYER"),
        .device_chain = settings.dynamic_rendering ? &dynamic_rendering : NULL,
        .swapchain_size = SMALLEST_TARGET,
    });
    offscreen = render_pass_ending_in(VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL);
    materials_create(client, offscreen);
    create_targets(client);
    create_screens();
    for (int i = 0; i < FRAMES_IN_FLIGHT; i++)
        create_frame(&frames[i]);

    run_frames();
    for (int i = 0; i < FRAMES_IN_FLIGHT; i++)
        client_release(&frames[i].owner, 0);
    materials_destroy();
    client_close(client);
    return 0;
}
