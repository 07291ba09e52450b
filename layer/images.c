#include "layer/images.h"

#include "layer/device.h"

#include <stdlib.h>

struct layer_swapchain {
    struct layer_object object;
    struct layer_device *device;
    VkImageCreateInfo image_info;
    CAP_ARRAY(VkImage) images;
};

static _Atomic uint64_t last_image_number;

const struct layer_image *layer_image_of(struct layer_device *device, VkImage handle)
{
    static const struct layer_image unknown = {
        .format = &layer_formats[0], .levels = 1, .layers = 1, .samples = 1};
    const struct layer_image *image = LAYER_FIND(device, LAYER_IMAGE, handle);
    return image ? image : &unknown;
}

struct cap_attachment layer_level_facts(const struct layer_image *image, uint32_t level,
                                        VkImageAspectFlags aspect)
{
    VkExtent3D extent = layer_plane_extent(image->format, aspect, image->extent);
    return (struct cap_attachment){
        .image = image->number,
        .format = &layer_plane_format(image->format, aspect)->facts,
        .width = layer_level_size(extent.width, level),
        .height = layer_level_size(extent.height, level),
        .level = (uint16_t)level,
        .samples = (uint16_t)image->samples,
        .memory = image->memory,
    };
}

static struct cap_attachment unknown_view_facts(struct layer_device *device)
{
    return layer_level_facts(layer_image_of(device, VK_NULL_HANDLE), 0, 0);
}

struct cap_attachment layer_view_facts(struct layer_device *device, VkImageView handle)
{
    const struct layer_view *view = LAYER_FIND(device, LAYER_VIEW, handle);
    return view ? view->facts : unknown_view_facts(device);
}

struct cap_attachment *layer_attach_view(struct layer_device *device,
                                         struct cap_recording *recording, VkImageView handle)
{
    const struct layer_view *view = LAYER_FIND(device, LAYER_VIEW, handle);
    struct cap_attachment *attachment = cap_recording_attach(recording);
    if (!attachment)
        return NULL;
    *attachment = view ? view->facts : unknown_view_facts(device);
    if (view && device->objects.any_named) {
        const struct layer_object *named =
            view->object.name ? &view->object : &layer_image_of(device, view->image)->object;
        attachment->name = layer_record_name(device, recording, named);
    }
    return attachment;
}

static void track_image(struct layer_device *device, VkImage handle, const VkImageCreateInfo *info,
                        bool presentable)
{
    struct layer_image *image = layer_object_new(device, sizeof(*image));
    if (!image)
        return;
    bool transient = info->usage & VK_IMAGE_USAGE_TRANSIENT_ATTACHMENT_BIT;
    *image = (struct layer_image){
        .number = ++last_image_number,
        .format = layer_format_of(info->format),
        .extent = info->extent,
        .levels = info->mipLevels,
        .layers = info->arrayLayers,
        .samples = info->samples,
        .memory = presentable ? CAP_MEMORY_SWAPCHAIN
                  : transient ? CAP_MEMORY_TRANSIENT
                              : CAP_MEMORY_IMAGE,
        .is_3d = info->imageType == VK_IMAGE_TYPE_3D,
    };
    layer_track(device, LAYER_IMAGE, LAYER_KEY(handle), image);
}

VKAPI_ATTR VkResult VKAPI_CALL layer_CreateImage(VkDevice handle, const VkImageCreateInfo *info,
                                                 const VkAllocationCallbacks *allocator,
                                                 VkImage *image)
{
    struct layer_device *device = layer_device_of(handle);
    VkResult result = device->next.CreateImage(handle, info, allocator, image);
    if (result == VK_SUCCESS) {
        const VkImageSwapchainCreateInfoKHR *alias =
            layer_find_struct(info->pNext, VK_STRUCTURE_TYPE_IMAGE_SWAPCHAIN_CREATE_INFO_KHR);
        track_image(device, *image, info, alias && alias->swapchain);
    }
    return result;
}

LAYER_DESTROY_HOOK(DestroyImage, VkImage, LAYER_IMAGE)

VKAPI_ATTR VkResult VKAPI_CALL layer_CreateImageView(VkDevice handle,
                                                     const VkImageViewCreateInfo *info,
                                                     const VkAllocationCallbacks *allocator,
                                                     VkImageView *view_handle)
{
    struct layer_device *device = layer_device_of(handle);
    VkResult result = device->next.CreateImageView(handle, info, allocator, view_handle);
    const struct layer_image *image =
        result == VK_SUCCESS ? LAYER_FIND(device, LAYER_IMAGE, info->image) : NULL;
    struct layer_view *view = image ? layer_object_new(device, sizeof(*view)) : NULL;
    if (view) {
        const VkImageSubresourceRange *range = &info->subresourceRange;
        view->image = info->image;
        view->facts = layer_level_facts(image, range->baseMipLevel, range->aspectMask);
        view->facts.format = &layer_format_of(info->format)->facts;
        view->facts.base_layer = range->baseArrayLayer;
        layer_track(device, LAYER_VIEW, LAYER_KEY(*view_handle), view);
    }
    return result;
}

LAYER_DESTROY_HOOK(DestroyImageView, VkImageView, LAYER_VIEW)

static void finish_swapchain(struct layer_object *object)
{
    struct layer_swapchain *swapchain = (struct layer_swapchain *)object;
    for (uint32_t i = 0; i < swapchain->images.count; i++)
        layer_forget(swapchain->device, LAYER_IMAGE, LAYER_KEY(swapchain->images.items[i]));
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
    swapchain->image_info = (VkImageCreateInfo){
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
         i < *count && CAP_EXTEND(&swapchain->images, &images[i], 1); i++)
        track_image(device, images[i], &swapchain->image_info, true);
    pthread_mutex_unlock(&device->objects.lock);
    return result;
}

LAYER_DESTROY_HOOK(DestroySwapchainKHR, VkSwapchainKHR, LAYER_SWAPCHAIN)
