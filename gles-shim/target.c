#include "gles-shim/target.h"

#include "capture/array.h"

#include <string.h>

void shim_target_init(struct shim_target *target)
{
    memset(target, 0, offsetof(struct shim_target, name) + 1);
    memset(target->draw_buffers + 1, SHIM_NO_SLOT, SHIM_COLORS - 1);
}

void shim_target_finish(struct shim_target *target)
{
    while (target->slots)
        shim_view_finish(&target->views[shim_take_slot(&target->slots)]);
}

void shim_target_measure(struct shim_target *target)
{
    uint32_t width = UINT32_MAX, height = UINT32_MAX, layers = UINT32_MAX;
    for (uint32_t slots = target->slots; slots;) {
        const struct shim_view *view = &target->views[shim_take_slot(&slots)];
        width = CAP_MIN(width, view->size.width);
        height = CAP_MIN(height, view->size.height);
        layers = CAP_MIN(layers, view->layers);
    }
    for (uint32_t slots = target->slots; slots;)
        target->views[shim_take_slot(&slots)].layers = layers;
    if (target->slots)
        target->area = (struct cap_rect){0, 0, width, height};
    target->pixels = shim_rect_pixels(target->area);
}

void shim_target_copy(struct shim_target *copy, const struct shim_target *target)
{
    memcpy(copy, target, offsetof(struct shim_target, views));
    for (uint32_t slots = target->slots; slots;) {
        uint32_t slot = shim_take_slot(&slots);
        copy->views[slot] = target->views[slot];
        shim_image_hold(copy->views[slot].image);
    }
}

bool shim_targets_equal(const struct shim_target *a, const struct shim_target *b)
{
    bool equal = a->slots == b->slots && memcmp(&a->area, &b->area, sizeof(a->area)) == 0;
    for (uint32_t slots = a->slots; equal && slots;) {
        uint32_t slot = shim_take_slot(&slots);
        equal = shim_views_equal(&a->views[slot], &b->views[slot]);
    }
    return equal;
}

static bool make_buffer(const struct shim_surface *surface, struct shim_image **image,
                        enum cap_memory memory, const struct shim_format *format, int samples)
{
    struct shim_level size = {.format = format,
                              .width = surface->width,
                              .height = surface->height,
                              .layers = 1,
                              .samples = (uint16_t)CAP_MAX(samples, 1)};
    *image = shim_image_new(memory);
    return *image && shim_image_define(*image, 0, size, SHIM_ALL_LAYERS, CAP_CONTENTS_UNDEFINED);
}

bool shim_surface_resize(struct shim_surface *surface, uint32_t width, uint32_t height)
{
    if (surface->color && surface->width == width && surface->height == height)
        return true;
    shim_surface_finish(surface);
    surface->width = width;
    surface->height = height;

    const struct shim_surface_config *config = &surface->config;
    const struct shim_format *color = shim_color_format(config->red, config->green, config->alpha);
    return make_buffer(surface, &surface->color, CAP_MEMORY_SWAPCHAIN, color, 1) &&
           (config->samples <= 1 ||
            make_buffer(surface, &surface->samples, CAP_MEMORY_IMAGE, color, config->samples)) &&
           (!(config->depth || config->stencil) ||
            make_buffer(surface, &surface->depth_stencil, CAP_MEMORY_IMAGE,
                        shim_depth_stencil_format(config->depth, config->stencil),
                        config->samples));
}

void shim_surface_finish(struct shim_surface *surface)
{
    shim_image_release(surface->color);
    shim_image_release(surface->samples);
    shim_image_release(surface->depth_stencil);
    surface->color = surface->samples = surface->depth_stencil = NULL;
}

static void hide_if_shown(const struct shim_surface *surface)
{
    if (surface->is_shown) {
        shim_image_hide(surface->color, CAP_HIDDEN_SHOWN);
        shim_image_hide(surface->samples, CAP_HIDDEN_SHOWN);
    }
}

void shim_surface_record(const struct shim_surface *surface, struct cap_stream *stream)
{
    const uint32_t traits = CAP_IMAGE_ATTACHABLE | CAP_IMAGE_OF_SURFACE;
    shim_image_record(surface->color, stream, traits | CAP_IMAGE_PRESENTABLE);
    shim_image_record(surface->samples, stream, traits);
    shim_image_record(surface->depth_stencil, stream, traits);
    hide_if_shown(surface);
}

void shim_surface_show(struct shim_surface *surface)
{
    if (surface) {
        surface->is_shown = true;
        hide_if_shown(surface);
    }
}

static void add_buffer(struct shim_target *target, uint32_t slot, struct shim_image *image)
{
    if (!image)
        return;
    shim_view_init(&target->views[slot], image, 0);
    target->slots |= SHIM_SLOT(slot);
}

void shim_surface_target(const struct shim_surface *surface, struct shim_target *target)
{
    add_buffer(target, 0, surface->samples);
    add_buffer(target, surface->samples ? SHIM_RESOLVE : 0, surface->color);
    add_buffer(target, SHIM_DEPTH, surface->config.depth ? surface->depth_stencil : NULL);
    add_buffer(target, SHIM_STENCIL, surface->config.stencil ? surface->depth_stencil : NULL);
    target->is_window = surface->is_window;
    shim_target_measure(target);
    if (surface->damage_pixels) {
        target->area = surface->damage;
        target->pixels = surface->damage_pixels;
    }
}

/* Where the next rectangle starts or ends along x, or along y, beyond `position`. */
static uint32_t next_edge(const struct cap_rect *rects, uint32_t count, bool along_y,
                          uint32_t position)
{
    uint32_t edge = UINT32_MAX;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t start = along_y ? rects[i].y : rects[i].x;
        uint32_t end = start + (along_y ? rects[i].height : rects[i].width);
        if (end > position)
            edge = CAP_MIN(edge, start > position ? start : end);
    }
    return edge;
}

/* The rectangles' edges cut the plane into cells that are each covered whole, or not at all. */
static uint64_t union_pixels(const struct cap_rect *rects, uint32_t count)
{
    uint64_t pixels = 0;
    for (uint32_t y = 0, top; (top = next_edge(rects, count, true, y)) != UINT32_MAX; y = top)
        for (uint32_t x = 0, right; (right = next_edge(rects, count, false, x)) != UINT32_MAX;
             x = right) {
            uint64_t cell = 0;
            for (uint32_t i = 0; i < count && !cell; i++)
                cell = shim_rect_pixels(shim_clip(x, y, right - x, top - y, rects[i]));
            pixels += cell;
        }
    return pixels;
}

void shim_surface_damage(struct shim_surface *surface, const int32_t *rects, uint32_t count)
{
    /* The union takes cubic time, so more rectangles than this count as their bounding box. */
    enum { MOST = 32 };
    struct cap_rect kept[MOST], whole = {0, 0, surface->width, surface->height};
    uint32_t used = 0, left = UINT32_MAX, bottom = UINT32_MAX, right = 0, top = 0;
    for (uint32_t i = 0; i < count; i++, rects += 4) {
        struct cap_rect rect = shim_clip(rects[0], rects[1], rects[2], rects[3], whole);
        if (rect.width == 0)
            continue;
        left = CAP_MIN(left, rect.x);
        bottom = CAP_MIN(bottom, rect.y);
        right = CAP_MAX(right, rect.x + rect.width);
        top = CAP_MAX(top, rect.y + rect.height);
        kept[used++ % MOST] = rect;
    }
    surface->damage =
        used ? (struct cap_rect){left, bottom, right - left, top - bottom} : (struct cap_rect){0};
    surface->damage_pixels =
        used > MOST ? shim_rect_pixels(surface->damage) : union_pixels(kept, used);
}

static void set_contents(struct shim_image *image, enum cap_contents contents)
{
    struct shim_view view;
    shim_view_init(&view, image, 0);
    shim_view_set_contents(&view, ~0U, contents);
    shim_view_finish(&view);
}

void shim_surface_age_queried(struct shim_surface *surface)
{
    struct shim_view view;
    shim_view_init(&view, surface->color, 0);
    if (view.image && shim_view_contents(&view, CAP_ASPECT_COLOR) == CAP_CONTENTS_SWAPPED)
        shim_view_set_contents(&view, CAP_ASPECT_COLOR, CAP_CONTENTS_AGED);
    shim_view_finish(&view);
    surface->aged = true;
}

void shim_surface_swapped(struct shim_surface *surface)
{
    surface->damage_pixels = 0;
    if (!surface->is_window)
        return;
    set_contents(surface->samples, CAP_CONTENTS_SWAPPED);
    set_contents(surface->depth_stencil, CAP_CONTENTS_SWAPPED);
    set_contents(surface->color, surface->preserved ? CAP_CONTENTS_PRESERVED
                                 : surface->aged    ? CAP_CONTENTS_AGED
                                                    : CAP_CONTENTS_SWAPPED);
}
