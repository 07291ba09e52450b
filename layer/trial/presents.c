/* Hashes presented frames: each is copied, and waited for, before the driver presents it. */
#include "layer/queue.h"
#include "layer/trial/snapshot.h"

#include <stdlib.h>

enum { MAX_IMAGES = 64, MAX_WAITS = 32 };

/* One whose images can be copied from. */
struct swapchain {
    VkImageUsageFlags app_usage;
    uint32_t image_count;
    VkImage images[MAX_IMAGES];
};

static bool can_copy(const struct layer_trial *trial, const VkSwapchainCreateInfoKHR *info)
{
    VkSurfaceCapabilitiesKHR surface;
    return !(info->flags & VK_SWAPCHAIN_CREATE_PROTECTED_BIT_KHR) &&
           info->presentMode != VK_PRESENT_MODE_SHARED_DEMAND_REFRESH_KHR &&
           info->presentMode != VK_PRESENT_MODE_SHARED_CONTINUOUS_REFRESH_KHR &&
           trial->get_surface_capabilities &&
           trial->get_surface_capabilities(trial->gpu, info->surface, &surface) == VK_SUCCESS &&
           surface.supportedUsageFlags & VK_IMAGE_USAGE_TRANSFER_SRC_BIT;
}

static VKAPI_ATTR VkResult VKAPI_CALL create_swapchain(VkDevice device,
                                                       const VkSwapchainCreateInfoKHR *info,
                                                       const VkAllocationCallbacks *allocator,
                                                       VkSwapchainKHR *handle)
{
    struct layer_trial *trial = trial_of(device);
    struct swapchain *swapchain = can_copy(trial, info) ? malloc(sizeof(*swapchain)) : NULL;
    VkSwapchainCreateInfoKHR ours = *info;
    if (swapchain) {
        ours.imageUsage |= VK_IMAGE_USAGE_TRANSFER_SRC_BIT;
        /* A pixel under another window would be undefined. */
        ours.clipped = VK_FALSE;
        swapchain->app_usage = info->imageUsage;
    }
    VkResult result = trial->below.CreateSwapchainKHR(device, &ours, allocator, handle);
    PFN_vkGetSwapchainImagesKHR get = trial->below.GetSwapchainImagesKHR;
    if (!swapchain || result != VK_SUCCESS ||
        get(device, *handle, &swapchain->image_count, NULL) != VK_SUCCESS ||
        swapchain->image_count > MAX_IMAGES ||
        get(device, *handle, &swapchain->image_count, swapchain->images) != VK_SUCCESS ||
        cap_map_add(&trial->swapchains, LAYER_KEY(*handle), swapchain) != CAP_MAP_ADDED) {
        free(swapchain);
        return result;
    }
    for (uint32_t i = 0; i < swapchain->image_count; i++)
        cap_map_add(&trial->swapchain_images, LAYER_KEY(swapchain->images[i]), swapchain);
    return result;
}

static VKAPI_ATTR void VKAPI_CALL destroy_swapchain(VkDevice device, VkSwapchainKHR handle,
                                                    const VkAllocationCallbacks *allocator)
{
    struct layer_trial *trial = trial_of(device);
    struct swapchain *swapchain = cap_map_remove(&trial->swapchains, LAYER_KEY(handle));
    for (uint32_t i = 0; swapchain && i < swapchain->image_count; i++)
        cap_map_remove(&trial->swapchain_images, LAYER_KEY(swapchain->images[i]));
    free(swapchain);
    trial->below.DestroySwapchainKHR(device, handle, allocator);
}

/* An imageless framebuffer states the usage of its views, which must stay what the app thinks. */
static VKAPI_ATTR VkResult VKAPI_CALL create_view(VkDevice device,
                                                  const VkImageViewCreateInfo *info,
                                                  const VkAllocationCallbacks *allocator,
                                                  VkImageView *view)
{
    struct layer_trial *trial = trial_of(device);
    const struct swapchain *swapchain =
        cap_map_get(&trial->swapchain_images, LAYER_KEY(info->image));
    VkImageViewUsageCreateInfo usage = {VK_STRUCTURE_TYPE_IMAGE_VIEW_USAGE_CREATE_INFO, info->pNext,
                                        swapchain ? swapchain->app_usage : 0};
    VkImageViewCreateInfo ours = *info;
    if (swapchain && trial->has_imageless_framebuffers &&
        !layer_find_struct(info->pNext, usage.sType))
        ours.pNext = &usage;
    return trial->below.CreateImageView(device, &ours, allocator, view);
}

/* The copies of one present. */
struct frame {
    struct layer_trial *trial;
    VkCommandPool pool;
    VkCommandBuffer commands;
    VkFence fence;
    trial_snapshots snapshots;
};

static void transition(const struct frame *frame, VkImage image, VkImageLayout from,
                       VkImageLayout to)
{
    const VkImageMemoryBarrier barrier = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
        .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
        .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT,
        .oldLayout = from,
        .newLayout = to,
        .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
        .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
        .image = image,
        .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, VK_REMAINING_ARRAY_LAYERS}};
    frame->trial->below.CmdPipelineBarrier(frame->commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                                           VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 0, NULL, 0, NULL,
                                           1, &barrier);
}

static void copy_image(struct frame *frame, VkSwapchainKHR handle, uint32_t index)
{
    const struct swapchain *swapchain = cap_map_get(&frame->trial->swapchains, LAYER_KEY(handle));
    if (!swapchain || index >= swapchain->image_count) {
        cap_trial_unhashed(frame->trial->core, "the swapchain's images cannot be copied from");
        return;
    }
    VkImage image = swapchain->images[index];
    const struct layer_image *facts = layer_image_of(frame->trial->device, image);
    const VkBufferImageCopy region = {
        .imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, facts->layers},
        .imageExtent = facts->extent};
    transition(frame, image, VK_IMAGE_LAYOUT_PRESENT_SRC_KHR, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL);
    struct trial_snapshot *snapshot =
        trial_snapshot_take(frame->trial, frame->commands, CAP_OUTPUT_PRESENT, image,
                            VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL, region);
    transition(frame, image, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL, VK_IMAGE_LAYOUT_PRESENT_SRC_KHR);
    if (snapshot)
        frame->snapshots.items[frame->snapshots.count++] = snapshot;
}

static bool record_copies(struct frame *frame, uint32_t family, const VkPresentInfoKHR *info)
{
    struct layer_device *device = frame->trial->device;
    const struct layer_dispatch *vk = &frame->trial->below;
    const VkCommandPoolCreateInfo pool_info = {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                               .queueFamilyIndex = family};
    const VkFenceCreateInfo fence_info = {.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO};
    const VkCommandBufferBeginInfo begin = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
    VkCommandPool pool;
    VkFence fence;
    if (vk->CreateCommandPool(device->handle, &pool_info, NULL, &pool) == VK_SUCCESS)
        frame->pool = pool;
    if (vk->CreateFence(device->handle, &fence_info, NULL, &fence) == VK_SUCCESS)
        frame->fence = fence;
    frame->commands = frame->pool ? layer_own_command_buffer(device, frame->pool) : VK_NULL_HANDLE;
    if (!frame->commands || !frame->fence ||
        !CAP_RESERVE(&frame->snapshots, info->swapchainCount) ||
        vk->BeginCommandBuffer(frame->commands, &begin) != VK_SUCCESS)
        return false;
    for (uint32_t i = 0; i < info->swapchainCount; i++)
        copy_image(frame, info->pSwapchains[i], info->pImageIndices[i]);
    return vk->EndCommandBuffer(frame->commands) == VK_SUCCESS;
}

/* Takes over the present's waits. */
static bool submit_copies(const struct frame *frame, VkQueue queue, const VkPresentInfoKHR *info)
{
    VkPipelineStageFlags stages[MAX_WAITS];
    for (size_t i = 0; i < MAX_WAITS; i++)
        stages[i] = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
    const VkSubmitInfo batch = {.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                                .waitSemaphoreCount = info->waitSemaphoreCount,
                                .pWaitSemaphores = info->pWaitSemaphores,
                                .pWaitDstStageMask = stages,
                                .commandBufferCount = 1,
                                .pCommandBuffers = &frame->commands};
    return info->waitSemaphoreCount <= MAX_WAITS &&
           frame->trial->below.QueueSubmit(queue, 1, &batch, frame->fence) == VK_SUCCESS;
}

static VKAPI_ATTR VkResult VKAPI_CALL present(VkQueue handle, const VkPresentInfoKHR *info)
{
    struct layer_trial *trial = trial_of(handle);
    VkDevice device = trial->device->handle;
    const struct layer_queue *queue = cap_map_get(&trial->device->queues, (uintptr_t)handle);
    uint32_t family = queue ? queue->readback.family : LAYER_MAX_FAMILIES;
    struct frame frame = {.trial = trial};
    VkPresentInfoKHR ours = *info;
    bool copied = layer_family_of(trial->device, family).runs_queries &&
                  record_copies(&frame, family, info) && submit_copies(&frame, handle, info);
    if (copied) {
        /* All that a present waits for has been submitted, so this wait ends. */
        ours.waitSemaphoreCount = 0;
        copied = trial->wait_for_fences(device, 1, &frame.fence, VK_TRUE, UINT64_MAX) == VK_SUCCESS;
    }
    if (!copied)
        cap_trial_unhashed(trial->core,
                           "a frame could not be copied on the queue that presents it");
    for (uint32_t i = 0; copied && i < frame.snapshots.count; i++)
        trial_snapshot_hash(frame.snapshots.items[i], cap_trial_moment(trial->core));

    trial->below.DestroyCommandPool(device, frame.pool, NULL);
    trial->below.DestroyFence(device, frame.fence, NULL);
    trial_release_snapshots(&frame.snapshots);
    free(frame.snapshots.items);
    return trial->below.QueuePresentKHR(handle, &ours);
}

void trial_hook_presents(struct layer_dispatch *next)
{
    TRIAL_HOOK(next, CreateSwapchainKHR, create_swapchain);
    TRIAL_HOOK(next, DestroySwapchainKHR, destroy_swapchain);
    TRIAL_HOOK(next, CreateImageView, create_view);
    TRIAL_HOOK(next, QueuePresentKHR, present);
}
