/* Facts about images, and about what passes do to them beyond their attachments. The enums' values
 * are written to captures: add to their ends only. */
#pragma once
#include "capture/pass.h"

enum cap_image_trait {
    CAP_IMAGE_ATTACHABLE = 1 << 0,
    CAP_IMAGE_SAMPLED = 1 << 1,
    CAP_IMAGE_STORAGE = 1 << 2,
    CAP_IMAGE_TRANSIENT = 1 << 3,
    CAP_IMAGE_MUTABLE_FORMAT = 1 << 4,
    CAP_IMAGE_ALIAS = 1 << 5,
    CAP_IMAGE_LINEAR = 1 << 6, /* or any tiling but the driver's own */
    CAP_IMAGE_1D = 1 << 7,
    CAP_IMAGE_3D = 1 << 8, /* its layers are slices, and shrink with each level */
    CAP_IMAGE_PRESENTABLE = 1 << 9,
    CAP_IMAGE_STARTS_UNDEFINED = 1 << 10, /* and the capture shows all that writes it */
    CAP_IMAGE_OF_SURFACE = 1 << 11,       /* a buffer of GL's default framebuffer */
};

struct cap_image {
    uint64_t number; /* as in struct cap_attachment */
    const struct cap_format *format;
    uint32_t width, height, layers, levels, samples;
    uint32_t traits; /* enum cap_image_trait */
};

enum cap_image_event {
    CAP_IMAGE_DESTROYED,
    CAP_IMAGE_PRESENTED,
    /* From here on, each says that the image can be read in a way that the capture does not show.
     */
    CAP_HIDDEN_BINDLESS,
    CAP_HIDDEN_DESCRIPTOR_MEMORY, /* for image 0: every image that a shader could read */
    CAP_HIDDEN_ALIASED,
    CAP_HIDDEN_EXTERNAL,
    CAP_HIDDEN_HOST,
    CAP_HIDDEN_SPECIAL_USE,
    CAP_HIDDEN_SHOWN, /* without a present, like a front buffer */
    CAP_HIDDEN_ORPHANED,
    /* Not a reason to hide it: something other than a pass has changed some of it. */
    CAP_IMAGE_UPDATED,
    CAP_IMAGE_EVENT_COUNT
};

enum cap_access_kind {
    CAP_ACCESS_SAMPLED,
    CAP_ACCESS_STORAGE,
    CAP_ACCESS_BUFFER,  /* a storage buffer of a compute or ray tracing pass */
    CAP_ACCESS_DISCARD, /* the contents became undefined just before the pass */
    CAP_ACCESS_KIND_COUNT
};

enum cap_filter { CAP_FILTER_ONE_LEVEL = 1, CAP_FILTER_TRILINEAR = 2, CAP_FILTER_ANISOTROPIC = 4 };

enum {
    CAP_ALL_LAYERS = UINT16_MAX,
    CAP_ANY_BINDING = UINT16_MAX, /* the program is known to use it, but not in which shader */
};

/* Something that was bound while a program ran. Compared and hashed as raw bytes. */
struct cap_access {
    union {
        struct {
            uint64_t image;   /* for a buffer: its size in bytes */
            uint32_t program; /* 0 if unknown */
            uint16_t binding;
            /* GL has none. For an image or buffer this is its unit; for a texture, a bit for each
             * enum cap_stage that is known not to sample it. */
            uint8_t set;
            uint8_t kind; /* enum cap_access_kind */
            uint16_t base_layer, layers;
            uint8_t level, levels;
            uint8_t aspects; /* enum cap_aspect */
            uint8_t filter;  /* enum cap_filter */
        };
        uint64_t words[3];
    };
};

/* What `program` and `set` add to the second word. */
static inline uint64_t cap_access_user(uint32_t program, uint32_t set)
{
    _Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ &&
                       offsetof(struct cap_access, program) == 8 &&
                       offsetof(struct cap_access, set) == 14,
                   "");
    return program | (uint64_t)set << 48;
}

/* An image's access with these three filled in, which must be 0. Setting them one by one would
 * stall whatever then reads its words. */
static inline struct cap_access cap_access_bound(struct cap_access access, uint16_t binding,
                                                 enum cap_access_kind kind, uint8_t filter)
{
    _Static_assert(offsetof(struct cap_access, binding) == 12 &&
                       offsetof(struct cap_access, kind) == 15 &&
                       offsetof(struct cap_access, filter) == 23,
                   "");
    return (struct cap_access){
        .words = {access.words[0], access.words[1] | (uint64_t)binding << 32 | (uint64_t)kind << 56,
                  access.words[2] | (uint64_t)filter << 56}};
}
