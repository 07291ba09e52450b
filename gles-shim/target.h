/* A set of attachments, from a framebuffer object or a surface. No GL calls. */
#pragma once
#include "gles-shim/images.h"

#include <pthread.h>

/* Colour attachments have the slots below SHIM_COLORS. */
enum { SHIM_COLORS = 8, SHIM_DEPTH = SHIM_COLORS, SHIM_STENCIL, SHIM_RESOLVE, SHIM_SLOTS };
enum { SHIM_NO_SLOT = SHIM_SLOTS };

#define SHIM_SLOT(slot) (1U << (slot))

/* Takes the lowest slot out of a non-empty set. */
static inline uint32_t shim_take_slot(uint32_t *slots)
{
    uint32_t slot = (uint32_t)__builtin_ctz(*slots);
    *slots &= *slots - 1;
    return slot;
}

static inline enum cap_aspect shim_slot_aspect(uint32_t slot)
{
    return slot == SHIM_DEPTH     ? CAP_ASPECT_DEPTH
           : slot == SHIM_STENCIL ? CAP_ASPECT_STENCIL
                                  : CAP_ASPECT_COLOR;
}

struct shim_target {
    uint32_t slots;                    /* the views that are valid */
    uint8_t draw_buffers[SHIM_COLORS]; /* each a slot, or SHIM_NO_SLOT */
    uint8_t read_buffer;
    bool is_window;       /* a swap leaves all but its final colour undefined */
    struct cap_rect area; /* encloses what a pass covers; empty if unknown */
    uint64_t pixels;      /* that a pass covers in each layer; fewer than `area` has, with holes */
    char name[CAP_MAX_NAME + 1];
    struct shim_view views[SHIM_SLOTS];
};

/* Where a surface has the colour that a swap shows. */
static inline uint32_t shim_final_slot(const struct shim_target *target)
{
    return target->slots & SHIM_SLOT(SHIM_RESOLVE) ? SHIM_RESOLVE : 0;
}

/* Without attachments, drawing to and reading from the first colour slot. */
void shim_target_init(struct shim_target *target);
void shim_target_finish(struct shim_target *target);

/* Sets the area, once the views are in place. */
void shim_target_measure(struct shim_target *target);

/* `copy` must hold nothing. */
void shim_target_copy(struct shim_target *copy, const struct shim_target *target);

bool shim_targets_equal(const struct shim_target *a, const struct shim_target *b);

struct shim_surface_config {
    int red, green, alpha, depth, stencil, samples;
};

/* Zero is one without buffers. GLX lets it be current on several threads, any of which can find it
 * resized, so callers take the lock around what uses or replaces its buffers. */
struct shim_surface {
    pthread_mutex_t lock;
    struct shim_surface_config config;
    bool is_window; /* with a back buffer; swapping anything else changes nothing */
    bool preserved, aged;
    bool is_shown; /* what is drawn to it can be seen, or read by others, without a swap */
    uint32_t width, height;
    struct shim_image *color, *samples, *depth_stencil; /* the last two may be NULL */
    struct cap_rect damage;                             /* empty for none */
    uint64_t damage_pixels;
};

/* Makes the buffers, unless they have this size. False if memory ran out. */
bool shim_surface_resize(struct shim_surface *surface, uint32_t width, uint32_t height);
void shim_surface_finish(struct shim_surface *surface);

/* Before a context of this stream uses the surface, and after it has changed. */
void shim_surface_record(const struct shim_surface *surface, struct cap_stream *stream);

/* Sets `is_shown`. Accepts NULL. */
void shim_surface_show(struct shim_surface *surface);

/* Adds the surface's buffers to an initialised target. */
void shim_surface_target(const struct shim_surface *surface, struct shim_target *target);

/* `rects` holds x, y, width and height for each. */
void shim_surface_damage(struct shim_surface *surface, const int32_t *rects, uint32_t count);

void shim_surface_age_queried(struct shim_surface *surface);
void shim_surface_swapped(struct shim_surface *surface);
