/* The facts about a pass, in terms that belong to no graphics API. The enums' values are written
 * to captures: add to their ends only. */
#pragma once
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define CAP_UNKNOWN UINT64_MAX

enum {
    CAP_MAX_ATTACHMENTS = 255,
    CAP_MAX_NAME = 255, /* bytes kept of a name or label from the app */
};

enum cap_api { CAP_API_VULKAN, CAP_API_GLES, CAP_API_GL, CAP_API_COUNT };

enum cap_kind { CAP_KIND_RENDER, CAP_KIND_COMPUTE, CAP_KIND_RAYTRACING, CAP_KIND_TRANSFER };

enum cap_operation {
    CAP_OP_RENDER,
    CAP_OP_COMPUTE,
    CAP_OP_RAYTRACING,
    CAP_OP_COPY,
    CAP_OP_BLIT,
    CAP_OP_RESOLVE,
    CAP_OP_CLEAR,
    CAP_OP_COUNT
};

enum cap_use {
    CAP_USE_COLOR,
    CAP_USE_DEPTH_STENCIL,
    CAP_USE_INPUT,
    CAP_USE_RESOLVE, /* its last write is a resolve on chip */
    CAP_USE_SOURCE,
    CAP_USE_DESTINATION,
    CAP_USE_COUNT
};

enum cap_memory {
    CAP_MEMORY_IMAGE,
    CAP_MEMORY_SWAPCHAIN,
    CAP_MEMORY_TRANSIENT,
    CAP_MEMORY_BUFFER,
    CAP_MEMORY_COUNT
};

enum cap_load {
    CAP_LOAD_NONE,
    CAP_LOAD_DONT_CARE,
    CAP_LOAD_CLEAR,
    CAP_LOAD_MEMORY,
    CAP_LOAD_COUNT
};
enum cap_store { CAP_STORE_NONE, CAP_STORE_DONT_CARE, CAP_STORE_MEMORY, CAP_STORE_COUNT };
enum cap_aspect { CAP_ASPECT_COLOR = 1, CAP_ASPECT_DEPTH = 2, CAP_ASPECT_STENCIL = 4 };

/* Whether an execution's GPU time was asked for, and if not, why. */
enum cap_timing {
    CAP_TIMING_MEASURED,
    CAP_TIMING_OFF,
    CAP_TIMING_UNSUPPORTED,
    CAP_TIMING_PROTECTED,
    CAP_TIMING_DEVICE_GROUP,
    CAP_TIMING_SHARED_BETWEEN_QUEUES,
    CAP_TIMING_OVERWRITTEN,
    CAP_TIMING_FAILED,
    CAP_TIMING_NO_TIMER_QUERY,
    CAP_TIMING_MULTIVIEW,
    CAP_TIMING_NESTED,
    CAP_TIMING_COUNT
};

/* Facts about a pass that its attachments do not show. */
enum cap_pass_trait {
    CAP_TRAIT_FEEDS_APP = 1 << 0, /* one of the app's queries, or transform feedback, was active */
    CAP_TRAIT_VERTEX_WAITS = 1 << 1,  /* a barrier held its vertex work for earlier fragment work */
    CAP_TRAIT_CLEARS_INSIDE = 1 << 2, /* it has clears that are not its load operations */
    CAP_TRAIT_SUBPASSES = 1 << 3,
    CAP_TRAIT_SUBPASS_AFTER_RESOLVE = 1 << 4,
    CAP_TRAIT_SUBPASS_DEPTHS_DIFFER = 1 << 5,
    CAP_TRAIT_INPUT_REWRITTEN = 1 << 6, /* while it was open, after its shaders had read it */
    /* GL: it went on after the app had bound another framebuffer, or set an attachment. */
    CAP_TRAIT_REBOUND = 1 << 7,
    CAP_TRAIT_REATTACHED = 1 << 8,
};

enum cap_attachment_trait {
    CAP_CLEARED_FIRST = 1 << 0, /* colour or depth, all over, before anything depended on it */
    CAP_STENCIL_CLEARED_FIRST = 1 << 1,
    CAP_READ_AS_INPUT = 1 << 2, /* by a subpass */
    CAP_SCATTERED = 1 << 3,     /* a transfer's regions may not fill `area` and the layers */
    CAP_READ_BEFORE = 1 << 4,   /* by the pass that was open, and is listed after this transfer */
    CAP_MIRRORED = 1 << 5,      /* a blit turns this source over */
};

/* Fixed-function state of draws. */
enum cap_draw_state {
    CAP_DEPTH_TEST = 1 << 0,
    CAP_DEPTH_WRITE = 1 << 1,
    CAP_STENCIL_TEST = 1 << 2,
    CAP_ALPHA_TO_COVERAGE = 1 << 3,
};

enum { CAP_UNKNOWN_VERTEX_SIZE = UINT16_MAX };

/* What ended a pass that had to be inferred. */
enum cap_end {
    CAP_END_STATED, /* not inferred: the API states its end and its operations */
    CAP_END_FRAMEBUFFER,
    CAP_END_SWAP,
    CAP_END_FLUSH,
    CAP_END_FINISH,
    CAP_END_FENCE,
    CAP_END_CONTEXT,
    CAP_END_BLIT,
    CAP_END_READBACK,
    CAP_END_COPY,
    CAP_END_UPLOAD,
    CAP_END_MIPMAP,
    CAP_END_SAMPLED,
    CAP_END_TIMER_QUERY,
    CAP_END_QUERY_RESULT,
    CAP_END_BARRIER,
    CAP_END_COMPUTE,
    CAP_END_EXIT,
    CAP_END_COUNT
};

struct cap_format {
    const char *name;      /* the API's */
    const char *brief;     /* for labels */
    uint8_t bytes;         /* of a sample or compressed block; 0 if the format is unknown */
    uint8_t stencil_bytes; /* more of them, where stencil has a plane of its own */
    uint8_t aspects;       /* enum cap_aspect */
    uint8_t block[3];      /* in texels */
};

struct cap_rect {
    uint32_t x, y, width, height;
};

/* One image level, or buffer, as one pass uses it. Hashed as raw bytes, so it has no padding. */
struct cap_attachment {
    uint64_t image;         /* never reused in a process; 0 for a buffer or an unknown image */
    uint64_t pixels;        /* or compressed blocks, over all layers; may be CAP_UNKNOWN */
    uint32_t width, height; /* of the level */
    struct cap_rect area;   /* encloses everything that is touched */
    uint32_t base_layer, layers;
    uint32_t view_mask; /* with multiview: which layers, counted from base_layer */
    uint16_t name;      /* see cap_target_text() */
    uint8_t traits;     /* enum cap_attachment_trait */
    uint8_t location;   /* of a colour attachment, in the first subpass that draws to it */
    uint16_t level;
    uint16_t samples;      /* in memory: 1 when the others exist only on chip */
    uint16_t chip_samples; /* where that is more than `samples`; else 0 */
    uint8_t use, memory;   /* enum cap_use, enum cap_memory */
    uint8_t load, store;   /* of colour or depth */
    uint8_t stencil_load, stencil_store;
    uint16_t events, stencil_events; /* of an inferred pass: see capture/events.h */
#if UINTPTR_MAX == UINT32_MAX
    uint32_t zero;
#endif
    const struct cap_format *format; /* never NULL; outlives the attachment */
};
_Static_assert(sizeof(struct cap_attachment) ==
                   offsetof(struct cap_attachment, format) + sizeof(void *),
               "padding would be hashed");

/* What a pass works on: all but its draws and what they read. A view; it owns nothing. */
struct cap_target {
    enum cap_operation operation;
    enum cap_end ended_by;
    uint32_t key;
    uint32_t traits;        /* enum cap_pass_trait */
    uint32_t width, height; /* of a render pass that has no attachments; else 0 */
    uint32_t name;          /* of the render pass or framebuffer; see cap_target_text() */
    uint32_t attachment_count;
    const struct cap_attachment *attachments;
    const char *text; /* the names, each with its NUL */
    uint32_t text_size;
};

/* The work that one program did in one pass. */
struct cap_tally {
    uint64_t items;   /* vertices, workgroups or rays, where the commands state them */
    uint32_t program; /* 0 if unknown */
    uint32_t draws;
    uint32_t uncounted;   /* commands whose items only the GPU knows */
    uint16_t state;       /* enum cap_draw_state */
    uint16_t vertex_size; /* bytes of per-vertex attributes, or CAP_UNKNOWN_VERTEX_SIZE */
};

/* A name is 1 + its offset in the target's text, or 0 for none, which gives NULL. */
static inline const char *cap_target_text(const struct cap_target *target, uint32_t name)
{
    return name ? target->text + name - 1 : NULL;
}

/* A transfer loads its source and stores its destination. */
static inline void cap_set_transfer_use(struct cap_attachment *attachment, enum cap_use use,
                                        bool moves_main, bool moves_stencil)
{
    attachment->use = (uint8_t)use;
    if (use == CAP_USE_SOURCE) {
        attachment->load = moves_main ? CAP_LOAD_MEMORY : CAP_LOAD_NONE;
        attachment->stencil_load = moves_stencil ? CAP_LOAD_MEMORY : CAP_LOAD_NONE;
    } else {
        attachment->store = moves_main ? CAP_STORE_MEMORY : CAP_STORE_NONE;
        attachment->stencil_store = moves_stencil ? CAP_STORE_MEMORY : CAP_STORE_NONE;
    }
}

static inline enum cap_kind cap_kind_of(enum cap_operation operation)
{
    switch (operation) {
    case CAP_OP_RENDER:
        return CAP_KIND_RENDER;
    case CAP_OP_COMPUTE:
        return CAP_KIND_COMPUTE;
    case CAP_OP_RAYTRACING:
        return CAP_KIND_RAYTRACING;
    default:
        return CAP_KIND_TRANSFER;
    }
}

static inline const char *cap_api_name(enum cap_api api)
{
    return api == CAP_API_VULKAN ? "vulkan" : api == CAP_API_GLES ? "gles" : "gl";
}
