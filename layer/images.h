/* Images and their views. */
#pragma once
#include "layer/formats.h"
#include "layer/objects.h"

struct layer_image {
    struct layer_object object;
    uint64_t number; /* never reused, unlike its handle */
    const struct layer_format *format;
    VkExtent3D extent;
    uint32_t levels, layers, samples;
    enum cap_memory memory;
    bool is_3d, is_attachable;
    _Atomic bool hidden; /* the capture already says that it does not show all reads */
    uint64_t place;      /* its key among LAYER_IMAGE_PLACE, once it has memory */
};

struct layer_view {
    struct layer_object object;
    VkImage image;
    struct cap_attachment facts; /* all that does not depend on the pass */
    struct cap_access access;    /* likewise, as a descriptor */
};

void layer_track_image(struct layer_device *device, VkImage handle, const VkImageCreateInfo *info,
                       bool presentable);
void layer_forget_image(struct layer_device *device, VkImage handle);

/* `image` may be NULL. */
void layer_hide_reads(struct layer_device *device, struct layer_image *image,
                      enum cap_image_event how);

/* The image, levels, layers and aspects. */
struct cap_access layer_range_access(const struct layer_image *image,
                                     const VkImageSubresourceRange *range);

/* Never NULL: for a handle that is not known, an image of unknown format. */
const struct layer_image *layer_image_of(struct layer_device *device, VkImage handle);

/* The facts of one level, or of one plane of it: the image, format, size, samples and memory. */
struct cap_attachment layer_level_facts(const struct layer_image *image, uint32_t level,
                                        VkImageAspectFlags aspect);

/* The facts of a view; as unknown, if its handle is. */
struct cap_attachment layer_view_facts(struct layer_device *device, VkImageView handle);

/* Adds the view to the open pass, with its own or its image's name. NULL on failure. */
struct cap_attachment *layer_attach_view(struct layer_device *device,
                                         struct cap_recording *recording, VkImageView handle);

static inline uint32_t layer_level_size(uint32_t size, uint32_t level)
{
    return level < 32 && size >> level ? size >> level : 1;
}
