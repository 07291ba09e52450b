#include "layer/images.h"

#include "capture/hash.h"
#include "layer/device.h"

/* The image that is bound at some offset in some memory. */
struct place {
    struct layer_object object;
    struct layer_image *image;
};

static _Atomic uint64_t last_image_number;

struct cap_access layer_range_access(const struct layer_image *image,
                                     const VkImageSubresourceRange *range)
{
    /* A 3D image has one layer, but its slices count as layers. */
    bool all_layers = image->is_3d || range->layerCount >= CAP_ALL_LAYERS ||
                      range->baseArrayLayer >= CAP_ALL_LAYERS;
    uint32_t aspects =
        range->aspectMask & (VK_IMAGE_ASPECT_DEPTH_BIT | VK_IMAGE_ASPECT_STENCIL_BIT);
    _Static_assert((int)CAP_ASPECT_DEPTH == VK_IMAGE_ASPECT_DEPTH_BIT &&
                       (int)CAP_ASPECT_STENCIL == VK_IMAGE_ASPECT_STENCIL_BIT,
                   "");
    return (struct cap_access){
        .image = image->number,
        .base_layer =
            image->is_3d ? 0 : (uint16_t)CAP_MIN(range->baseArrayLayer, CAP_ALL_LAYERS - 1),
        .layers = all_layers ? CAP_ALL_LAYERS : (uint16_t)range->layerCount,
        .level = (uint8_t)range->baseMipLevel,
        .levels = (uint8_t)CAP_MIN(range->levelCount, image->levels - range->baseMipLevel),
        .aspects = aspects ? (uint8_t)aspects : CAP_ASPECT_COLOR,
    };
}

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
        .memory = (uint8_t)image->memory,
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

void layer_hide_reads(struct layer_device *device, struct layer_image *image,
                      enum cap_image_event how)
{
    if (image && !atomic_exchange(&image->hidden, true))
        cap_stream_image_event(device->stream, image->number, how);
}

static uint32_t traits_of(const VkImageCreateInfo *info, VkImageUsageFlags usage)
{
    const VkImageUsageFlags attachable =
        VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT;
    return (usage & attachable ? CAP_IMAGE_ATTACHABLE : 0) |
           (usage & VK_IMAGE_USAGE_SAMPLED_BIT ? CAP_IMAGE_SAMPLED : 0) |
           (usage & VK_IMAGE_USAGE_STORAGE_BIT ? CAP_IMAGE_STORAGE : 0) |
           (usage & VK_IMAGE_USAGE_TRANSIENT_ATTACHMENT_BIT ? CAP_IMAGE_TRANSIENT : 0) |
           (info->flags & VK_IMAGE_CREATE_MUTABLE_FORMAT_BIT ? CAP_IMAGE_MUTABLE_FORMAT : 0) |
           (info->flags & VK_IMAGE_CREATE_ALIAS_BIT ? CAP_IMAGE_ALIAS : 0) |
           (info->tiling != VK_IMAGE_TILING_OPTIMAL ? CAP_IMAGE_LINEAR : 0) |
           (info->imageType == VK_IMAGE_TYPE_1D ? CAP_IMAGE_1D : 0) |
           (info->imageType == VK_IMAGE_TYPE_3D ? CAP_IMAGE_3D : 0) |
           (info->initialLayout == VK_IMAGE_LAYOUT_UNDEFINED ? CAP_IMAGE_STARTS_UNDEFINED : 0);
}

/* Anything else in the chain may share the image with another API or engine. */
static bool has_only_private_structs(const VkBaseInStructure *node)
{
    for (; node; node = node->pNext)
        if (node->sType != VK_STRUCTURE_TYPE_IMAGE_FORMAT_LIST_CREATE_INFO &&
            node->sType != VK_STRUCTURE_TYPE_IMAGE_STENCIL_USAGE_CREATE_INFO &&
            node->sType != VK_STRUCTURE_TYPE_IMAGE_COMPRESSION_CONTROL_EXT &&
            node->sType != VK_STRUCTURE_TYPE_DEDICATED_ALLOCATION_IMAGE_CREATE_INFO_NV &&
            !(node->sType == VK_STRUCTURE_TYPE_EXTERNAL_MEMORY_IMAGE_CREATE_INFO &&
              ((const VkExternalMemoryImageCreateInfo *)node)->handleTypes == 0))
            return false;
    return true;
}

static void hide_unfollowed_reads(struct layer_device *device, struct layer_image *image,
                                  const VkImageCreateInfo *info, VkImageUsageFlags usage)
{
    const VkImageUsageFlags followed =
        VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT |
        VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_STORAGE_BIT |
        VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT |
        VK_IMAGE_USAGE_TRANSIENT_ATTACHMENT_BIT | VK_IMAGE_USAGE_INPUT_ATTACHMENT_BIT |
        VK_IMAGE_USAGE_ATTACHMENT_FEEDBACK_LOOP_BIT_EXT;
    const VkImageUsageFlags host_transfer = 0x00400000; /* older headers have no name for it */
    if (info->flags & (VK_IMAGE_CREATE_ALIAS_BIT | VK_IMAGE_CREATE_SPARSE_BINDING_BIT) ||
        layer_find_struct(info->pNext, VK_STRUCTURE_TYPE_IMAGE_SWAPCHAIN_CREATE_INFO_KHR))
        layer_hide_reads(device, image, CAP_HIDDEN_ALIASED);
    else if (!has_only_private_structs(info->pNext))
        layer_hide_reads(device, image, CAP_HIDDEN_EXTERNAL);
    else if (info->tiling != VK_IMAGE_TILING_OPTIMAL || usage & host_transfer)
        layer_hide_reads(device, image, CAP_HIDDEN_HOST);
    else if (usage & ~followed || image->format->facts.bytes == 0)
        layer_hide_reads(device, image, CAP_HIDDEN_SPECIAL_USE);
}

void layer_track_image(struct layer_device *device, VkImage handle, const VkImageCreateInfo *info,
                       bool presentable)
{
    struct layer_image *image = layer_object_new(device, sizeof(*image));
    if (!image)
        return;
    const VkImageStencilUsageCreateInfo *stencil =
        layer_find_struct(info->pNext, VK_STRUCTURE_TYPE_IMAGE_STENCIL_USAGE_CREATE_INFO);
    VkImageUsageFlags usage = info->usage | (stencil ? stencil->stencilUsage : 0);
    uint32_t traits = traits_of(info, usage) | (presentable ? CAP_IMAGE_PRESENTABLE : 0);
    *image = (struct layer_image){
        .number = ++last_image_number,
        .format = layer_format_of(info->format),
        .extent = info->extent,
        .levels = info->mipLevels,
        .layers = info->arrayLayers,
        .samples = info->samples,
        .memory = presentable                    ? CAP_MEMORY_SWAPCHAIN
                  : traits & CAP_IMAGE_TRANSIENT ? CAP_MEMORY_TRANSIENT
                                                 : CAP_MEMORY_IMAGE,
        .is_3d = traits & CAP_IMAGE_3D,
        .is_attachable = traits & CAP_IMAGE_ATTACHABLE,
    };
    struct cap_image facts = {image->number,
                              &image->format->facts,
                              info->extent.width,
                              info->extent.height,
                              image->is_3d ? info->extent.depth : image->layers,
                              image->levels,
                              image->samples,
                              traits};
    cap_stream_image(device->stream, &facts);
    hide_unfollowed_reads(device, image, info, usage);
    layer_track(device, LAYER_IMAGE, LAYER_KEY(handle), image);
}

void layer_forget_image(struct layer_device *device, VkImage handle)
{
    struct layer_image *image =
        cap_map_remove(&device->objects.maps[LAYER_IMAGE], LAYER_KEY(handle));
    if (!image)
        return;
    pthread_mutex_lock(&device->objects.lock);
    const struct place *place = LAYER_FIND(device, LAYER_IMAGE_PLACE, image->place);
    if (place && place->image == image)
        layer_forget(device, LAYER_IMAGE_PLACE, image->place);
    pthread_mutex_unlock(&device->objects.lock);
    cap_stream_image_event(device->stream, image->number, CAP_IMAGE_DESTROYED);
    layer_object_free(image);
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
        layer_track_image(device, *image, info, alias && alias->swapchain);
    }
    return result;
}

VKAPI_ATTR void VKAPI_CALL layer_DestroyImage(VkDevice handle, VkImage image,
                                              const VkAllocationCallbacks *allocator)
{
    struct layer_device *device = layer_device_of(handle);
    layer_forget_image(device, image);
    device->next.DestroyImage(handle, image, allocator);
}

/* Without the alias flag, images in the same place are not promised each other's contents. On most
 * drivers equal ones get them all the same, and an app may rely on that. */
static void note_place(struct layer_device *device, VkImage handle, VkDeviceMemory memory,
                       VkDeviceSize offset)
{
    struct layer_image *image = LAYER_FIND(device, LAYER_IMAGE, handle);
    if (!image || image->place || !memory)
        return;
    pthread_mutex_lock(&device->objects.lock);
    image->place = cap_hash_mix(cap_hash_mix(0, LAYER_KEY(memory)), offset) | 1;
    struct place *place = LAYER_FIND(device, LAYER_IMAGE_PLACE, image->place);
    if (place) {
        layer_hide_reads(device, place->image, CAP_HIDDEN_ALIASED);
        layer_hide_reads(device, image, CAP_HIDDEN_ALIASED);
        place->image = image;
    } else if ((place = layer_object_new(device, sizeof(*place)))) {
        place->image = image;
        layer_track(device, LAYER_IMAGE_PLACE, image->place, place);
    }
    pthread_mutex_unlock(&device->objects.lock);
}

VKAPI_ATTR VkResult VKAPI_CALL layer_BindImageMemory(VkDevice handle, VkImage image,
                                                     VkDeviceMemory memory, VkDeviceSize offset)
{
    struct layer_device *device = layer_device_of(handle);
    note_place(device, image, memory, offset);
    return device->next.BindImageMemory(handle, image, memory, offset);
}

VKAPI_ATTR VkResult VKAPI_CALL layer_BindImageMemory2(VkDevice handle, uint32_t count,
                                                      const VkBindImageMemoryInfo *binds)
{
    struct layer_device *device = layer_device_of(handle);
    for (uint32_t i = 0; i < count; i++)
        note_place(device, binds[i].image, binds[i].memory, binds[i].memoryOffset);
    return device->next.BindImageMemory2(handle, count, binds);
}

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
        view->access = layer_range_access(image, range);
        view->facts = layer_level_facts(image, range->baseMipLevel, range->aspectMask);
        view->facts.format = &layer_format_of(info->format)->facts;
        view->facts.base_layer = range->baseArrayLayer;
        layer_track(device, LAYER_VIEW, LAYER_KEY(*view_handle), view);
    }
    return result;
}

LAYER_DESTROY_HOOK(DestroyImageView, VkImageView, LAYER_VIEW)
