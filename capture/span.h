/* Which part of an image a pass reads, writes or replaces. The tool's frame graph and a trial must
 * agree on it. Pure functions. */
#pragma once
#include "capture/access.h"
#include "capture/array.h"

enum { MAIN_ASPECT, STENCIL_ASPECT, ASPECTS }; /* the main one is colour or depth */
enum { BOTH_ASPECTS = (1 << ASPECTS) - 1 };
enum { MAX_LEVELS = 32 };

/* Levels, layers and aspects, as half-open ranges and a bit for each of ASPECTS. */
struct span {
    uint32_t level, level_end, layer, layer_end;
    uint32_t aspects;
};

#define WHOLE_IMAGE ((struct span){0, UINT32_MAX, 0, UINT32_MAX, BOTH_ASPECTS})

static inline bool covers_level(const struct cap_attachment *attachment)
{
    const struct cap_rect *area = &attachment->area;
    return area->x == 0 && area->y == 0 && area->width >= attachment->width &&
           area->height >= attachment->height;
}

static inline bool has_aspect(const struct cap_attachment *attachment, int aspect)
{
    return attachment->format->aspects &
           (aspect == STENCIL_ASPECT ? CAP_ASPECT_STENCIL : CAP_ASPECT_COLOR | CAP_ASPECT_DEPTH);
}

static inline enum cap_load load_of(const struct cap_attachment *attachment, int aspect)
{
    return !has_aspect(attachment, aspect) ? CAP_LOAD_NONE
           : aspect == STENCIL_ASPECT      ? attachment->stencil_load
                                           : attachment->load;
}

/* Of an inferred pass; else 0. */
static inline unsigned events_of(const struct cap_attachment *attachment, int aspect)
{
    return aspect == STENCIL_ASPECT ? attachment->stencil_events : attachment->events;
}

static inline enum cap_store store_of(const struct cap_attachment *attachment, int aspect)
{
    return !has_aspect(attachment, aspect) ? CAP_STORE_NONE
           : aspect == STENCIL_ASPECT      ? attachment->stencil_store
                                           : attachment->store;
}

/* Turns these aspects' operations into "don't care". */
static inline void drop_operations(struct cap_attachment *attachment, uint32_t loads,
                                   uint32_t stores)
{
    if (loads >> MAIN_ASPECT & 1)
        attachment->load = CAP_LOAD_DONT_CARE;
    if (loads >> STENCIL_ASPECT & 1)
        attachment->stencil_load = CAP_LOAD_DONT_CARE;
    if (stores >> MAIN_ASPECT & 1)
        attachment->store = CAP_STORE_DONT_CARE;
    if (stores >> STENCIL_ASPECT & 1)
        attachment->stencil_store = CAP_STORE_DONT_CARE;
}

/* The layers from the first to the last that the attachment covers. */
static inline struct span attachment_span(const struct cap_attachment *attachment, uint32_t aspects)
{
    uint32_t mask = attachment->view_mask, base = attachment->base_layer;
    return (struct span){
        .level = attachment->level,
        .level_end = attachment->level + 1U,
        .layer = base + (mask ? __builtin_ctz(mask) : 0),
        .layer_end = base + (mask ? 32U - __builtin_clz(mask) : attachment->layers),
        .aspects = aspects,
    };
}

static inline struct span access_span(const struct cap_access *access)
{
    return (struct span){
        .level = access->level,
        .level_end = access->level + access->levels,
        .layer = access->base_layer,
        .layer_end = access->layers == CAP_ALL_LAYERS
                         ? UINT32_MAX
                         : (uint32_t)access->base_layer + access->layers,
        .aspects = (access->aspects & CAP_ASPECT_STENCIL ? 1 << STENCIL_ASPECT : 0) |
                   (access->aspects & ~CAP_ASPECT_STENCIL ? 1 << MAIN_ASPECT : 0),
    };
}

static inline uint32_t level_bits(struct span span)
{
    return (uint32_t)((UINT64_C(1) << CAP_MIN(span.level_end, MAX_LEVELS)) -
                      (UINT64_C(1) << CAP_MIN(span.level, MAX_LEVELS)));
}

static inline bool encloses(const struct cap_rect *outer, const struct cap_rect *inner)
{
    return outer->x <= inner->x && outer->y <= inner->y &&
           (uint64_t)outer->x + outer->width >= (uint64_t)inner->x + inner->width &&
           (uint64_t)outer->y + outer->height >= (uint64_t)inner->y + inner->height;
}

/* Whether nothing of the old contents survives in the attachment's area, but what the pass read. */
static inline bool replaces_area(const struct cap_attachment *attachment, int aspect,
                                 struct span span)
{
    if (attachment->traits & (CAP_SCATTERED | CAP_READ_BEFORE) ||
        span.layer_end - span.layer != attachment->layers)
        return false;
    if (attachment->use == CAP_USE_DESTINATION || attachment->use == CAP_USE_RESOLVE)
        return store_of(attachment, aspect) == CAP_STORE_MEMORY;
    return load_of(attachment, aspect) != CAP_LOAD_NONE;
}

/* Takes the layers of `span` from either end of `*layer` to `*layer_end`. A hole in the middle
 * leaves them as they are. */
static inline void trim_layers(uint32_t *layer, uint32_t *layer_end, struct span span)
{
    if (span.layer <= *layer)
        *layer = span.layer_end;
    else if (span.layer_end >= *layer_end)
        *layer_end = span.layer;
}

/* Whether the pass writes all of its area before anything depends on what was loaded. */
static inline bool is_cleared_first(const struct cap_attachment *attachment, int aspect)
{
    return attachment->traits &
           (aspect == STENCIL_ASPECT ? CAP_STENCIL_CLEARED_FIRST : CAP_CLEARED_FIRST);
}

/* With subpasses, something else may draw to it or read it before the resolve. */
static inline bool is_only_resolved_to(const struct cap_attachment *attachment,
                                       uint32_t pass_traits)
{
    return attachment->use == CAP_USE_RESOLVE && !(pass_traits & CAP_TRAIT_SUBPASSES);
}
