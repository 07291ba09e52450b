/* Image copies, blits, resolves and clears. Each command is a pass, with an attachment for each
 * level and plane at either end. */
#include "capture/blocks.h"
#include "layer/command_buffer.h"
#include "layer/images.h"

#include <stdlib.h>
#include <string.h>

/* One end of one region. */
struct end {
    const struct layer_image *image;
    VkImageSubresourceLayers layers;
    VkOffset3D offset;
    VkExtent3D extent;
};

static void enclose(uint32_t *start, uint32_t *size, uint32_t other_start, uint32_t other_size)
{
    uint32_t end = CAP_MAX(*start + *size, other_start + other_size);
    *start = CAP_MIN(*start, other_start);
    *size = end - *start;
}

/* Regions on the same level add up in one attachment, so an atlas upload stays small. */
static void add_region(struct layer_command_buffer *buffer, const struct cap_attachment *region,
                       const struct layer_image *image)
{
    struct cap_recording *recording = &buffer->recording;
    const struct cap_range *range = &cap_recording_open_pass(recording)->attachments;
    for (uint32_t i = range->first; i < range->first + range->count; i++) {
        struct cap_attachment *known = &recording->attachments.items[i];
        if (known->use != region->use || known->level != region->level ||
            known->format != region->format || known->width != region->width ||
            known->load != region->load || known->store != region->store ||
            known->stencil_load != region->stencil_load ||
            known->stencil_store != region->stencil_store)
            continue;
        bool adds_layers = memcmp(&known->area, &region->area, sizeof(known->area)) == 0 &&
                           region->base_layer == known->base_layer + known->layers;
        known->traits |= adds_layers ? 0 : CAP_SCATTERED;
        known->pixels =
            region->pixels == CAP_UNKNOWN ? CAP_UNKNOWN : known->pixels + region->pixels;
        enclose(&known->area.x, &known->area.width, region->area.x, region->area.width);
        enclose(&known->area.y, &known->area.height, region->area.y, region->area.height);
        enclose(&known->base_layer, &known->layers, region->base_layer, region->layers);
        return;
    }
    struct cap_attachment *attachment = cap_recording_attach(recording);
    if (attachment) {
        *attachment = *region;
        attachment->name = image ? layer_record_name(buffer->device, recording, &image->object) : 0;
    }
}

static void set_use(struct cap_attachment *region, enum cap_use use, VkImageAspectFlags aspects)
{
    cap_set_transfer_use(region, use, aspects & ~VK_IMAGE_ASPECT_STENCIL_BIT,
                         aspects & VK_IMAGE_ASPECT_STENCIL_BIT);
}

/* The slices of a 3D image count as its layers. */
static struct cap_attachment region_of(const struct end *end, enum cap_use use)
{
    const VkImageSubresourceLayers *layers = &end->layers;
    struct cap_attachment region =
        layer_level_facts(end->image, layers->mipLevel, layers->aspectMask);
    set_use(&region, use, layers->aspectMask);
    region.area =
        (struct cap_rect){end->offset.x, end->offset.y, end->extent.width, end->extent.height};
    region.base_layer = end->image->is_3d ? (uint32_t)end->offset.z : layers->baseArrayLayer;
    region.layers = end->image->is_3d ? end->extent.depth
                    : layers->layerCount == VK_REMAINING_ARRAY_LAYERS
                        ? end->image->layers - layers->baseArrayLayer
                        : layers->layerCount;
    const uint8_t *block = region.format->block;
    region.pixels = (uint64_t)cap_blocks_in(end->extent.width, block[0]) *
                    cap_blocks_in(end->extent.height, block[1]) *
                    cap_blocks_in(region.layers, block[2]);
    return region;
}

static void add_end(struct layer_command_buffer *buffer, const struct end *end, enum cap_use use)
{
    struct cap_attachment region = region_of(end, use);
    add_region(buffer, &region, end->image);
}

static void add_buffer_copy(struct layer_command_buffer *buffer, const struct end *end,
                            enum cap_use image_use, bool size_is_known)
{
    struct cap_attachment image = region_of(end, image_use);
    if (!size_is_known) {
        image.pixels = CAP_UNKNOWN;
        image.traits = CAP_SCATTERED;
    }
    struct cap_attachment memory = {
        .format = &layer_buffer_format(end->image->format, end->layers.aspectMask)->facts,
        .pixels = image.pixels,
        .layers = 1,
        .samples = 1,
        .memory = CAP_MEMORY_BUFFER,
    };
    set_use(&memory, image_use == CAP_USE_SOURCE ? CAP_USE_DESTINATION : CAP_USE_SOURCE,
            end->layers.aspectMask);
    if (image_use == CAP_USE_DESTINATION)
        add_region(buffer, &memory, NULL);
    add_region(buffer, &image, end->image);
    if (image_use == CAP_USE_SOURCE)
        add_region(buffer, &memory, NULL);
}

/* A version 2 region is a version 1 region behind sType and pNext. */
struct regions {
    const void *items;
    uint32_t count;
    size_t stride, skip;
};

#define REGIONS(items, count)             \
    (struct regions)                      \
    {                                     \
        items, count, sizeof(*(items)), 0 \
    }
#define REGIONS_2(info, Type, first_member)                                               \
    (struct regions)                                                                      \
    {                                                                                     \
        (info)->pRegions, (info)->regionCount, sizeof(Type), offsetof(Type, first_member) \
    }

_Static_assert(offsetof(VkImageCopy2, extent) - offsetof(VkImageCopy2, srcSubresource) ==
                   offsetof(VkImageCopy, extent),
               "");
_Static_assert(offsetof(VkImageResolve2, extent) == offsetof(VkImageCopy2, extent), "");
_Static_assert(offsetof(VkImageResolve, extent) == offsetof(VkImageCopy, extent), "");
_Static_assert(offsetof(VkImageBlit2, dstOffsets) - offsetof(VkImageBlit2, srcSubresource) ==
                   offsetof(VkImageBlit, dstOffsets),
               "");
_Static_assert(offsetof(VkBufferImageCopy2, imageExtent) -
                       offsetof(VkBufferImageCopy2, bufferOffset) ==
                   offsetof(VkBufferImageCopy, imageExtent),
               "");

static void read_region(struct regions regions, uint32_t index, void *region, size_t size)
{
    memcpy(region, (const char *)regions.items + index * regions.stride + regions.skip, size);
}

static void begin_copy(struct layer_command_buffer *buffer, enum cap_operation operation,
                       VkImage from_image, VkImage to_image, struct regions regions)
{
    if (!layer_begin_pass(buffer, operation, 0))
        return;
    const struct layer_image *from = layer_image_of(buffer->device, from_image),
                             *to = layer_image_of(buffer->device, to_image);
    for (uint32_t i = 0; i < regions.count; i++) {
        VkImageCopy copy;
        read_region(regions, i, &copy, sizeof(copy));
        add_end(buffer, &(struct end){from, copy.srcSubresource, copy.srcOffset, copy.extent},
                CAP_USE_SOURCE);

        const uint8_t *from_block = from->format->facts.block, *to_block = to->format->facts.block;
        copy.extent = (VkExtent3D){
            (uint32_t)cap_copied_texels(copy.extent.width, from_block[0], to_block[0]),
            (uint32_t)cap_copied_texels(copy.extent.height, from_block[1], to_block[1]),
            (uint32_t)cap_copied_texels(copy.extent.depth, from_block[2], to_block[2])};
        add_end(buffer, &(struct end){to, copy.dstSubresource, copy.dstOffset, copy.extent},
                CAP_USE_DESTINATION);
    }
    layer_enter_pass(buffer);
}

static struct end blit_end(const struct layer_image *image, VkImageSubresourceLayers layers,
                           const VkOffset3D corners[2])
{
    VkOffset3D a = corners[0], b = corners[1];
    return (struct end){image,
                        layers,
                        {CAP_MIN(a.x, b.x), CAP_MIN(a.y, b.y), CAP_MIN(a.z, b.z)},
                        {abs(a.x - b.x), abs(a.y - b.y), abs(a.z - b.z)}};
}

static void begin_blit(struct layer_command_buffer *buffer, VkImage from_image, VkImage to_image,
                       struct regions regions)
{
    if (!layer_begin_pass(buffer, CAP_OP_BLIT, 0))
        return;
    for (uint32_t i = 0; i < regions.count; i++) {
        VkImageBlit blit;
        read_region(regions, i, &blit, sizeof(blit));
        struct end from = blit_end(layer_image_of(buffer->device, from_image), blit.srcSubresource,
                                   blit.srcOffsets);
        struct end to = blit_end(layer_image_of(buffer->device, to_image), blit.dstSubresource,
                                 blit.dstOffsets);
        add_end(buffer, &from, CAP_USE_SOURCE);
        add_end(buffer, &to, CAP_USE_DESTINATION);
    }
    layer_enter_pass(buffer);
}

static void begin_buffer_copy(struct layer_command_buffer *buffer, VkImage image,
                              enum cap_use image_use, struct regions regions)
{
    if (!layer_begin_pass(buffer, CAP_OP_COPY, 0))
        return;
    for (uint32_t i = 0; i < regions.count; i++) {
        VkBufferImageCopy copy;
        read_region(regions, i, &copy, sizeof(copy));
        struct end end = {layer_image_of(buffer->device, image), copy.imageSubresource,
                          copy.imageOffset, copy.imageExtent};
        add_buffer_copy(buffer, &end, image_use, true);
    }
    layer_enter_pass(buffer);
}

static void begin_indirect_upload(struct layer_command_buffer *buffer, VkImage image,
                                  uint32_t count, const VkImageSubresourceLayers *layers)
{
    if (!layer_begin_pass(buffer, CAP_OP_COPY, 0))
        return;
    for (uint32_t i = 0; i < count; i++)
        add_buffer_copy(
            buffer,
            &(struct end){.image = layer_image_of(buffer->device, image), .layers = layers[i]},
            CAP_USE_DESTINATION, false);
    layer_enter_pass(buffer);
}

static void begin_clear(struct layer_command_buffer *buffer, VkImage handle, uint32_t count,
                        const VkImageSubresourceRange *ranges)
{
    if (!layer_begin_pass(buffer, CAP_OP_CLEAR, 0))
        return;
    const struct layer_image *image = layer_image_of(buffer->device, handle);
    for (uint32_t i = 0; i < count; i++) {
        const VkImageSubresourceRange *range = &ranges[i];
        uint32_t end = range->levelCount == VK_REMAINING_MIP_LEVELS
                           ? image->levels
                           : range->baseMipLevel + range->levelCount;
        for (uint32_t level = range->baseMipLevel; level < end; level++) {
            struct end whole = {
                .image = image,
                .layers = {range->aspectMask, level, range->baseArrayLayer, range->layerCount},
                .extent = {layer_level_size(image->extent.width, level),
                           layer_level_size(image->extent.height, level),
                           layer_level_size(image->extent.depth, level)},
            };
            add_end(buffer, &whole, CAP_USE_DESTINATION);
        }
    }
    layer_enter_pass(buffer);
}

#define TRANSFER_HOOK(command, parameters, begin, ...)                         \
    VKAPI_ATTR void VKAPI_CALL layer_##command parameters                      \
    {                                                                          \
        struct layer_command_buffer *buffer = layer_command_buffer_of(handle); \
        begin;                                                                 \
        buffer->device->next.command(handle, __VA_ARGS__);                     \
        layer_end_pass(buffer);                                                \
    }

#define INFO_HOOK(command, Info, begin) \
    TRANSFER_HOOK(command, (VkCommandBuffer handle, const Info *info), begin, info)

#define COPY_HOOK(command, Region, operation)                                                   \
    TRANSFER_HOOK(command,                                                                      \
                  (VkCommandBuffer handle, VkImage from, VkImageLayout from_layout, VkImage to, \
                   VkImageLayout to_layout, uint32_t count, const Region *regions),             \
                  begin_copy(buffer, operation, from, to, REGIONS(regions, count)), from,       \
                  from_layout, to, to_layout, count, regions)

#define CLEAR_HOOK(command, Value)                                                             \
    TRANSFER_HOOK(command,                                                                     \
                  (VkCommandBuffer handle, VkImage image, VkImageLayout layout,                \
                   const Value *value, uint32_t count, const VkImageSubresourceRange *ranges), \
                  begin_clear(buffer, image, count, ranges), image, layout, value, count, ranges)

COPY_HOOK(CmdCopyImage, VkImageCopy, CAP_OP_COPY)
COPY_HOOK(CmdResolveImage, VkImageResolve, CAP_OP_RESOLVE)
CLEAR_HOOK(CmdClearColorImage, VkClearColorValue)
CLEAR_HOOK(CmdClearDepthStencilImage, VkClearDepthStencilValue)

TRANSFER_HOOK(CmdBlitImage,
              (VkCommandBuffer handle, VkImage from, VkImageLayout from_layout, VkImage to,
               VkImageLayout to_layout, uint32_t count, const VkImageBlit *regions,
               VkFilter filter),
              begin_blit(buffer, from, to, REGIONS(regions, count)), from, from_layout, to,
              to_layout, count, regions, filter)

TRANSFER_HOOK(CmdCopyBufferToImage,
              (VkCommandBuffer handle, VkBuffer from, VkImage to, VkImageLayout layout,
               uint32_t count, const VkBufferImageCopy *regions),
              begin_buffer_copy(buffer, to, CAP_USE_DESTINATION, REGIONS(regions, count)), from, to,
              layout, count, regions)

TRANSFER_HOOK(CmdCopyImageToBuffer,
              (VkCommandBuffer handle, VkImage from, VkImageLayout layout, VkBuffer to,
               uint32_t count, const VkBufferImageCopy *regions),
              begin_buffer_copy(buffer, from, CAP_USE_SOURCE, REGIONS(regions, count)), from,
              layout, to, count, regions)

INFO_HOOK(CmdCopyImage2, VkCopyImageInfo2,
          begin_copy(buffer, CAP_OP_COPY, info->srcImage, info->dstImage,
                     REGIONS_2(info, VkImageCopy2, srcSubresource)))

INFO_HOOK(CmdResolveImage2, VkResolveImageInfo2,
          begin_copy(buffer, CAP_OP_RESOLVE, info->srcImage, info->dstImage,
                     REGIONS_2(info, VkImageResolve2, srcSubresource)))

INFO_HOOK(CmdBlitImage2, VkBlitImageInfo2,
          begin_blit(buffer, info->srcImage, info->dstImage,
                     REGIONS_2(info, VkImageBlit2, srcSubresource)))

INFO_HOOK(CmdCopyBufferToImage2, VkCopyBufferToImageInfo2,
          begin_buffer_copy(buffer, info->dstImage, CAP_USE_DESTINATION,
                            REGIONS_2(info, VkBufferImageCopy2, bufferOffset)))

INFO_HOOK(CmdCopyImageToBuffer2, VkCopyImageToBufferInfo2,
          begin_buffer_copy(buffer, info->srcImage, CAP_USE_SOURCE,
                            REGIONS_2(info, VkBufferImageCopy2, bufferOffset)))

TRANSFER_HOOK(CmdCopyMemoryToImageIndirectNV,
              (VkCommandBuffer handle, VkDeviceAddress commands, uint32_t count, uint32_t stride,
               VkImage to, VkImageLayout layout, const VkImageSubresourceLayers *layers),
              begin_indirect_upload(buffer, to, count, layers), commands, count, stride, to, layout,
              layers)

#ifdef VK_KHR_copy_memory_indirect
INFO_HOOK(CmdCopyMemoryToImageIndirectKHR, VkCopyMemoryToImageIndirectInfoKHR,
          begin_indirect_upload(buffer, info->dstImage, info->copyCount, info->pImageSubresources))
#endif
