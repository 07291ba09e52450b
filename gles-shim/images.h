/* The storage behind textures, renderbuffers and surfaces, and what it holds. Images cross share
 * groups as EGLImages, so every function is thread-safe. No GL calls. */
#pragma once
#include "capture/events.h"
#include "capture/stream.h"
#include "gles-shim/formats.h"

enum { SHIM_LEVELS = 17 };

struct shim_image;

struct shim_level {
    const struct shim_format *format; /* NULL without storage */
    uint32_t width, height, layers;   /* cube faces and 3D slices are layers */
    uint16_t samples, chip_samples;   /* as in struct cap_attachment */
};

/* Layers of one level, as they were when the view was taken. It holds its image; zero is none. */
struct shim_view {
    struct shim_image *image;
    struct shim_level size; /* of all the level; with a width of 0 if that is unknown */
    uint32_t level, first_layer, layers;
    GLuint sampled_as; /* the texture through which a sampler would read it, or 0 */
    bool multiview;
    bool dropped_on_chip;
    char name[CAP_MAX_NAME + 1];
};

/* NULL if memory ran out. */
struct shim_image *shim_image_new(enum cap_memory memory);
struct shim_image *shim_image_hold(struct shim_image *image); /* both accept NULL */
void shim_image_release(struct shim_image *image);

/* Gives a level new storage. Where `size` is what the level has, only `layer` changes, unless that
 * is SHIM_ALL_LAYERS. False if memory ran out. */
#define SHIM_ALL_LAYERS UINT32_MAX
bool shim_image_define(struct shim_image *image, uint32_t level, struct shim_level size,
                       uint32_t layer, enum cap_contents contents);

/* Tells the stream of the image, or of what has changed since; its last release tells of its end.
 * The first call fixes the stream and the traits. Accepts NULL. */
void shim_image_record(struct shim_image *image, struct cap_stream *stream, uint32_t traits);

/* Says that it can be read in a way that we do not see. Accepts NULL. */
void shim_image_hide(struct shim_image *image, enum cap_image_event why);

/* Drivers round sample counts up. */
void shim_image_set_samples(struct shim_image *image, uint16_t samples);

/* For a write that we cannot place. */
void shim_image_fill(struct shim_image *image);

struct shim_level shim_image_level(struct shim_image *image, uint32_t level);
uint64_t shim_image_number(const struct shim_image *image);

/* All layers of a level. `image` may be NULL. */
void shim_view_init(struct shim_view *view, struct shim_image *image, uint32_t level);
void shim_view_finish(struct shim_view *view);

bool shim_views_equal(const struct shim_view *a, const struct shim_view *b);
bool shim_views_overlap(const struct shim_view *a, const struct shim_view *b);

/* That of a layer whose contents matter, if there is one. `aspect` is one enum cap_aspect. */
enum cap_contents shim_view_contents(const struct shim_view *view, unsigned aspect);
void shim_view_set_contents(const struct shim_view *view, unsigned aspects,
                            enum cap_contents contents);

/* Everything but the name, the use and the operations. An empty `area` is unknown. */
struct cap_attachment shim_view_facts(const struct shim_view *view, struct cap_rect area);

/* The part of a rectangle in GL's terms that lies in `bounds`. */
struct cap_rect shim_clip(int64_t x, int64_t y, int64_t width, int64_t height,
                          struct cap_rect bounds);

static inline uint64_t shim_rect_pixels(struct cap_rect rect)
{
    return (uint64_t)rect.width * rect.height;
}

static inline struct cap_rect shim_view_bounds(const struct shim_view *view)
{
    return (struct cap_rect){0, 0, view->size.width, view->size.height};
}
