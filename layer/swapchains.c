#include "layer/swapchains.h"

#include "layer/images.h"

#include <stdlib.h>

struct layer_swapchain {
    struct layer_object object;
    struct layer_device *device;
    VkImageCreateInfo image_info;
    bool is_shared; /* the display reads it at any time */
    CAP_ARRAY(VkImage) images;
};

static void finish_swapchain(struct layer_object *object)
{
    struct layer_swapchain *swapchain = (struct layer_swapchain *)object;
    for (uint32_t i = 0; i < swapchain->images.count; i++)
        layer_forget_image(swapchain->device, swapchain->images.items[i]);
    free(swapchain->images.items);
}

static void track_swapchain(struct layer_device *device, VkSwapchainKHR handle,
                            const VkSwapchainCreateInfoKHR *info)
{
    struct layer_swapchain *swapchain = layer_object_new(device, sizeof(*swapchain));
    if (!swapchain)
        return;
    swapchain->object.finish = finish_swapchain;
    swapchain->device = device;
    swapchain->is_shared = info->presentMode == VK_PRESENT_MODE_SHARED_DEMAND_REFRESH_KHR ||
                           info->presentMode == VK_PRESENT_MODE_SHARED_CONTINUOUS_REFRESH_KHR;
    swapchain->image_info = (VkImageCreateInfo){
        .flags = info->flags & VK_SWAPCHAIN_CREATE_MUTABLE_FORMAT_BIT_KHR
                     ? VK_IMAGE_CREATE_MUTABLE_FORMAT_BIT
                     : 0,
        .imageType = VK_IMAGE_TYPE_2D,
        .format = info->imageFormat,
        .extent = {info->imageExtent.width, info->imageExtent.height, 1},
        .mipLevels = 1,
        .arrayLayers = info->imageArrayLayers,
        .samples = VK_SAMPLE_COUNT_1_BIT,
        .usage = info->imageUsage,
    };
    layer_track(device, LAYER_SWAPCHAIN, LAYER_KEY(handle), swapchain);
}

VKAPI_ATTR VkResult VKAPI_CALL layer_CreateSwapchainKHR(VkDevice handle,
                                                        const VkSwapchainCreateInfoKHR *info,
                                                        const VkAllocationCallbacks *allocator,
                                                        VkSwapchainKHR *swapchain)
{
    struct layer_device *device = layer_device_of(handle);
    VkResult result = device->next.CreateSwapchainKHR(handle, info, allocator, swapchain);
    if (result == VK_SUCCESS)
        track_swapchain(device, *swapchain, info);
    return result;
}

VKAPI_ATTR VkResult VKAPI_CALL layer_CreateSharedSwapchainsKHR(
    VkDevice handle, uint32_t count, const VkSwapchainCreateInfoKHR *infos,
    const VkAllocationCallbacks *allocator, VkSwapchainKHR *swapchains)
{
    struct layer_device *device = layer_device_of(handle);
    VkResult result =
        device->next.CreateSharedSwapchainsKHR(handle, count, infos, allocator, swapchains);
    for (uint32_t i = 0; result == VK_SUCCESS && i < count; i++)
        track_swapchain(device, swapchains[i], &infos[i]);
    return result;
}

VKAPI_ATTR VkResult VKAPI_CALL layer_GetSwapchainImagesKHR(VkDevice handle,
                                                           VkSwapchainKHR swapchain_handle,
                                                           uint32_t *count, VkImage *images)
{
    struct layer_device *device = layer_device_of(handle);
    VkResult result = device->next.GetSwapchainImagesKHR(handle, swapchain_handle, count, images);
    struct layer_swapchain *swapchain = LAYER_FIND(device, LAYER_SWAPCHAIN, swapchain_handle);
    if (result < VK_SUCCESS || !images || !swapchain)
        return result;

    /* Apps may ask again, and for any leading part of the same list. */
    pthread_mutex_lock(&device->objects.lock);
    for (uint32_t i = swapchain->images.count;
         i < *count && CAP_EXTEND(&swapchain->images, &images[i], 1); i++) {
        layer_track_image(device, images[i], &swapchain->image_info, true);
        if (swapchain->is_shared)
            layer_hide_reads(device, LAYER_FIND(device, LAYER_IMAGE, images[i]),
                             CAP_HIDDEN_EXTERNAL);
    }
    if (swapchain->images.count < *count)
        cap_stream_out_of_memory(device->stream);
    pthread_mutex_unlock(&device->objects.lock);
    return result;
}

LAYER_DESTROY_HOOK(DestroySwapchainKHR, VkSwapchainKHR, LAYER_SWAPCHAIN)

void layer_note_present(struct layer_device *device, VkSwapchainKHR handle, uint32_t index)
{
    const struct layer_swapchain *swapchain = LAYER_FIND(device, LAYER_SWAPCHAIN, handle);
    if (swapchain && index < swapchain->images.count)
        cap_stream_image_event(device->stream,
                               layer_image_of(device, swapchain->images.items[index])->number,
                               CAP_IMAGE_PRESENTED);
}
