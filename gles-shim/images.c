#include "gles-shim/images.h"

#include "capture/array.h"
#include "capture/blocks.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

/* Each is an enum cap_contents. */
struct layer_contents {
    uint8_t main, stencil;
};

struct level {
    struct shim_level size;
    struct layer_contents *layers;
};

struct shim_image {
    uint64_t number;
    enum cap_memory memory;
    _Atomic uint32_t references;
    pthread_mutex_t lock;
    CAP_ARRAY(struct level) levels;

    struct cap_stream *stream; /* NULL until it is recorded */
    struct cap_image recorded;
    bool is_hidden;
    enum cap_image_event why_hidden;
};

static _Atomic uint64_t last_number;

struct shim_image *shim_image_new(enum cap_memory memory)
{
    struct shim_image *image = calloc(1, sizeof(*image));
    if (image) {
        image->number = ++last_number;
        image->memory = memory;
        image->references = 1;
        pthread_mutex_init(&image->lock, NULL);
    }
    return image;
}

struct shim_image *shim_image_hold(struct shim_image *image)
{
    if (image)
        image->references++;
    return image;
}

void shim_image_release(struct shim_image *image)
{
    if (!image || --image->references)
        return;
    if (image->stream)
        cap_stream_image_event(image->stream, image->number, CAP_IMAGE_DESTROYED);
    for (uint32_t i = 0; i < image->levels.count; i++)
        free(image->levels.items[i].layers);
    free(image->levels.items);
    pthread_mutex_destroy(&image->lock);
    free(image);
}

static void set_layers(struct level *level, uint32_t first, uint32_t count, unsigned aspects,
                       enum cap_contents contents)
{
    for (uint32_t i = first; i < level->size.layers && i - first < count; i++) {
        if (aspects & ~CAP_ASPECT_STENCIL)
            level->layers[i].main = (uint8_t)contents;
        if (aspects & CAP_ASPECT_STENCIL)
            level->layers[i].stencil = (uint8_t)contents;
    }
}

static bool resize(struct level *level, struct shim_level size)
{
    const struct shim_level *old = &level->size;
    if (old->format != size.format || old->width != size.width || old->height != size.height ||
        old->layers != size.layers) {
        free(level->layers);
        level->layers = calloc(CAP_MAX(size.layers, 1), sizeof(*level->layers));
    }
    level->size = level->layers ? size : (struct shim_level){0};
    return level->layers;
}

bool shim_image_define(struct shim_image *image, uint32_t level, struct shim_level size,
                       uint32_t layer, enum cap_contents contents)
{
    if (level >= SHIM_LEVELS)
        return true;
    pthread_mutex_lock(&image->lock);
    while (image->levels.count <= level && CAP_RESERVE(&image->levels, 1))
        image->levels.items[image->levels.count++] = (struct level){0};
    bool defined = level < image->levels.count && resize(&image->levels.items[level], size);
    bool all = layer == SHIM_ALL_LAYERS;
    if (defined)
        set_layers(&image->levels.items[level], all ? 0 : layer, all ? size.layers : 1, ~0U,
                   contents);
    pthread_mutex_unlock(&image->lock);
    return defined;
}

/* GL's levels come one by one and need not fit together. The first that exists speaks for all. */
static struct cap_image facts_of(const struct shim_image *image, uint32_t traits)
{
    uint32_t first = 0;
    while (first < image->levels.count && !image->levels.items[first].size.format)
        first++;
    if (first == image->levels.count)
        return (struct cap_image){image->number, &shim_unknown_format.facts, 0, 0, 1, 1, 1, traits};
    const struct shim_level *size = &image->levels.items[first].size;
    return (struct cap_image){
        .number = image->number,
        .format = &size->format->facts,
        .width = size->width << first,
        .height = size->height << (traits & CAP_IMAGE_1D ? 0 : first),
        .layers = size->layers << (traits & CAP_IMAGE_3D ? first : 0),
        .levels = image->levels.count,
        .samples = size->samples,
        .traits = traits,
    };
}

static void record_facts(struct shim_image *image, uint32_t traits)
{
    struct cap_image facts = facts_of(image, traits);
    if (memcmp(&facts, &image->recorded, sizeof(facts)) != 0)
        cap_stream_image(image->stream, &facts);
    image->recorded = facts;
}

static void hide(struct shim_image *image, enum cap_image_event why)
{
    if (image->is_hidden)
        return;
    image->is_hidden = true;
    image->why_hidden = why;
    if (image->stream)
        cap_stream_image_event(image->stream, image->number, why);
}

void shim_image_record(struct shim_image *image, struct cap_stream *stream, uint32_t traits)
{
    if (!image)
        return;
    pthread_mutex_lock(&image->lock);
    bool is_new = !image->stream;
    if (is_new)
        image->stream = stream;
    record_facts(image, is_new ? traits : image->recorded.traits);
    if (is_new && image->is_hidden)
        cap_stream_image_event(stream, image->number, image->why_hidden);
    /* GLES and desktop GL have a stream each, and neither shows the other's reads. */
    if (stream != image->stream)
        hide(image, CAP_HIDDEN_EXTERNAL);
    pthread_mutex_unlock(&image->lock);
}

void shim_image_hide(struct shim_image *image, enum cap_image_event why)
{
    if (!image)
        return;
    pthread_mutex_lock(&image->lock);
    hide(image, why);
    pthread_mutex_unlock(&image->lock);
}

void shim_image_set_samples(struct shim_image *image, uint16_t samples)
{
    pthread_mutex_lock(&image->lock);
    if (image->levels.count)
        image->levels.items[0].size.samples = samples;
    if (image->stream)
        record_facts(image, image->recorded.traits);
    pthread_mutex_unlock(&image->lock);
}

void shim_image_fill(struct shim_image *image)
{
    pthread_mutex_lock(&image->lock);
    for (uint32_t i = 0; i < image->levels.count; i++)
        set_layers(&image->levels.items[i], 0, SHIM_ALL_LAYERS, ~0U, CAP_CONTENTS_DEFINED);
    pthread_mutex_unlock(&image->lock);
}

struct shim_level shim_image_level(struct shim_image *image, uint32_t level)
{
    pthread_mutex_lock(&image->lock);
    struct shim_level size =
        level < image->levels.count ? image->levels.items[level].size : (struct shim_level){0};
    pthread_mutex_unlock(&image->lock);
    return size;
}

uint64_t shim_image_number(const struct shim_image *image)
{
    return image->number;
}

void shim_view_init(struct shim_view *view, struct shim_image *image, uint32_t level)
{
    view->image = shim_image_hold(image);
    view->size = image ? shim_image_level(image, level) : (struct shim_level){0};
    if (!view->size.format)
        view->size = (struct shim_level){.format = &shim_unknown_format, .layers = 1, .samples = 1};
    view->level = level;
    view->first_layer = view->sampled_as = 0;
    view->layers = view->size.layers;
    view->multiview = view->dropped_on_chip = false;
    view->name[0] = '\0';
}

void shim_view_finish(struct shim_view *view)
{
    shim_image_release(view->image);
    view->image = NULL;
}

bool shim_views_equal(const struct shim_view *a, const struct shim_view *b)
{
    if (!a->image || !b->image)
        return a->image == b->image;
    return a->image == b->image && a->level == b->level && a->first_layer == b->first_layer &&
           a->layers == b->layers && a->size.chip_samples == b->size.chip_samples &&
           a->size.width == b->size.width && a->size.height == b->size.height;
}

bool shim_views_overlap(const struct shim_view *a, const struct shim_view *b)
{
    return a->image && a->image == b->image && a->level == b->level &&
           a->first_layer < (uint64_t)b->first_layer + b->layers &&
           b->first_layer < (uint64_t)a->first_layer + a->layers;
}

enum cap_contents shim_view_contents(const struct shim_view *view, unsigned aspect)
{
    struct shim_image *image = view->image;
    /* Storage that we did not see being made may hold anything. */
    enum cap_contents contents = CAP_CONTENTS_DEFINED;
    pthread_mutex_lock(&image->lock);
    const struct level *level =
        view->level < image->levels.count ? &image->levels.items[view->level] : NULL;
    for (uint32_t i = view->first_layer;
         level && i < level->size.layers && i - view->first_layer < view->layers; i++) {
        contents = aspect == CAP_ASPECT_STENCIL ? level->layers[i].stencil : level->layers[i].main;
        if (cap_contents_matter(contents))
            break;
    }
    pthread_mutex_unlock(&image->lock);
    return contents;
}

void shim_view_set_contents(const struct shim_view *view, unsigned aspects,
                            enum cap_contents contents)
{
    struct shim_image *image = view->image;
    if (!image)
        return;
    pthread_mutex_lock(&image->lock);
    if (view->level < image->levels.count)
        set_layers(&image->levels.items[view->level], view->first_layer, view->layers, aspects,
                   contents);
    pthread_mutex_unlock(&image->lock);
}

struct cap_attachment shim_view_facts(const struct shim_view *view, struct cap_rect area)
{
    const struct cap_format *format = &view->size.format->facts;
    uint64_t blocks = (uint64_t)cap_blocks_in(area.width, format->block[0]) *
                      cap_blocks_in(area.height, format->block[1]);
    return (struct cap_attachment){
        .image = view->image ? view->image->number : 0,
        .pixels = blocks ? blocks * view->layers : CAP_UNKNOWN,
        .width = view->size.width,
        .height = view->size.height,
        .area = area,
        .base_layer = view->first_layer,
        .layers = view->layers,
        .view_mask = view->multiview ? (uint32_t)((1ULL << CAP_MIN(view->layers, 32)) - 1) : 0,
        .level = (uint16_t)view->level,
        .samples = view->size.samples,
        .chip_samples = view->size.chip_samples,
        .memory = (uint8_t)(view->image ? view->image->memory : CAP_MEMORY_IMAGE),
        .format = format,
    };
}

struct cap_rect shim_clip(int64_t x, int64_t y, int64_t width, int64_t height,
                          struct cap_rect bounds)
{
    int64_t left = CAP_MAX(x, (int64_t)bounds.x), bottom = CAP_MAX(y, (int64_t)bounds.y);
    int64_t right = CAP_MIN(x + width, (int64_t)bounds.x + bounds.width);
    int64_t top = CAP_MIN(y + height, (int64_t)bounds.y + bounds.height);
    if (right <= left || top <= bottom)
        return (struct cap_rect){0};
    return (struct cap_rect){(uint32_t)left, (uint32_t)bottom, (uint32_t)(right - left),
                             (uint32_t)(top - bottom)};
}
