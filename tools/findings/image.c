#include "tools/findings/image.h"

#include "capture/blocks.h"

#include <glib.h>
#include <stdlib.h>
#include <string.h>

/* Bounds the work for an atlas that is filled piece by piece. Beyond them, data counts as live. */
enum { MAX_WRITES = 128, MAX_SITES = 1024 };
static const char too_busy[] = "too many passes write parts of the image";

void image_set_facts(struct image *image, const struct cap_image *facts)
{
    image->facts = *facts;
    image->facts.format = &image->format;
    image->format = *facts->format;
    image->format.name = g_intern_string(facts->format->name);
    image->format.brief = g_intern_string(facts->format->brief);
}

struct image *image_new(const struct cap_image *facts)
{
    struct image *image = g_new0(struct image, 1);
    image_set_facts(image, facts);
    if (!(facts->traits & CAP_IMAGE_STARTS_UNDEFINED))
        image->defined_levels[MAIN_ASPECT] = image->defined_levels[STENCIL_ASPECT] = UINT32_MAX;
    return image;
}

static bool needs_more(const struct site *twin, const struct site *site)
{
    for (int aspect = 0; aspect < ASPECTS && twin->kind == site->kind; aspect++)
        if ((twin->aspects[aspect].read && !site->aspects[aspect].read) ||
            (twin->aspects[aspect].load_needed && site->aspects[aspect].loads_undefined &&
             !site->aspects[aspect].load_needed))
            return true;
    return false;
}

static bool is_undecided(const struct image *image)
{
    for (uint32_t i = 0; i < image->writes.count; i++) {
        const struct write *write = &image->writes.items[i];
        if (write->stored && !write->site->aspects[write->aspect].dead)
            return true;
    }
    return false;
}

void image_settle(struct image *image, const char *also_hidden)
{
    bool undecided = is_undecided(image);
    for (uint32_t i = 0; i < image->sites.count; i++) {
        struct site *site = image->sites.items[i];
        for (uint32_t other = 0; other < image->sites.count && !site->twin_differs; other++)
            site->twin_differs = needs_more(image->sites.items[other], site);
        if (!site->hidden)
            site->hidden = image->hidden ? image->hidden : also_hidden;
        site->lost_image = true;
        site->image_is_undecided |= undecided;
        site->image_was_read |= image->was_read;
        site->image_was_storage |= image->was_storage;
    }
    free(image->writes.items);
    free(image->sites.items);
    g_free(image);
}

void image_add_site(struct image *image, struct site *site)
{
    bool is_known =
        site->last_image == image->facts.number || site->image_before == image->facts.number;
    site->image_before = site->last_image;
    site->last_image = image->facts.number;
    for (uint32_t i = 0; !is_known && i < image->sites.count; i++)
        is_known = image->sites.items[i] == site;
    site->has_come_back |= is_known || site->lost_image;
    if (is_known)
        return;
    site->image_traits |= image->facts.traits;
    site->first_on_image |= image->sites.count == 0;
    if (image->sites.count == MAX_SITES || !CAP_EXTEND(&image->sites, &site, 1))
        site->hidden = too_busy;
}

static bool overlaps(const struct write *write, struct span span)
{
    return (span.aspects >> write->aspect & 1) && write->level >= span.level &&
           write->level < span.level_end && write->layer < span.layer_end &&
           span.layer < write->layer_end;
}

void image_read(struct image *image, struct span span, struct reader reader)
{
    image->was_read = true;
    for (uint32_t i = 0; i < image->writes.count; i++) {
        const struct write *write = &image->writes.items[i];
        if (overlaps(write, span) && write->is_absent) {
            write->site->aspects[write->aspect].read_after_that = true;
        } else if (overlaps(write, span)) {
            write->site->aspects[write->aspect].read = true;
            site_add_reader(write->site, reader);
        }
    }
}

void image_replace(struct image *image, struct span span, const struct cap_rect *area)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < image->writes.count; i++) {
        struct write *write = &image->writes.items[i];
        if (overlaps(write, span) && (!area || encloses(area, &write->area)))
            trim_layers(&write->layer, &write->layer_end, span);
        if (write->layer >= write->layer_end)
            write->site->aspects[write->aspect].dead |= write->stored;
        else if (kept++ != i)
            image->writes.items[kept - 1] = *write;
    }
    image->writes.count = kept;
}

static void drop_write(struct image *image, uint32_t index)
{
    struct write *writes = image->writes.items;
    memmove(&writes[index], &writes[index + 1], (--image->writes.count - index) * sizeof(*writes));
}

void image_write(struct image *image, const struct write *write)
{
    /* An earlier run of the same write shares this one's fate. */
    for (uint32_t i = 0; i < image->writes.count; i++) {
        const struct write *old = &image->writes.items[i];
        if (old->site == write->site && old->aspect == write->aspect &&
            old->is_absent == write->is_absent && old->level == write->level &&
            old->layer >= write->layer && old->layer_end <= write->layer_end &&
            encloses(&write->area, &old->area)) {
            drop_write(image, i);
            break;
        }
    }
    if (image->writes.count == MAX_WRITES) {
        image->writes.items[0].site->hidden = too_busy;
        drop_write(image, 0);
    }
    struct write *added = CAP_PUSH(&image->writes);
    g_assert(added);
    *added = *write;
}

void image_undefine(struct image *image, struct span span)
{
    for (int aspect = 0;
         aspect < ASPECTS && span.layer == 0 && span.layer_end >= image->facts.layers; aspect++)
        if (span.aspects >> aspect & 1)
            image->defined_levels[aspect] &= ~level_bits(span);
}

void image_define(struct image *image, struct span span)
{
    for (int aspect = 0; aspect < ASPECTS; aspect++)
        if (span.aspects >> aspect & 1)
            image->defined_levels[aspect] |= level_bits(span);
}

bool image_is_defined(const struct image *image, uint32_t level, int aspect)
{
    return level >= MAX_LEVELS || (image->defined_levels[aspect] >> level & 1);
}

const struct write *image_last_write(const struct image *image, struct span span)
{
    for (uint32_t i = image->writes.count; i-- > 0;)
        if (overlaps(&image->writes.items[i], span) && !image->writes.items[i].is_absent)
            return &image->writes.items[i];
    return NULL;
}

static uint64_t blocks_at(uint32_t size, uint32_t level, uint8_t block)
{
    return cap_blocks_in(MAX(size >> level, 1), block);
}

uint64_t image_bytes(const struct image *image, struct span span)
{
    const struct cap_image *facts = &image->facts;
    const struct cap_format *format = facts->format;
    if (format->bytes == 0)
        return CAP_UNKNOWN;
    uint64_t blocks = 0,
             layers = MIN(span.layer_end, facts->layers) - MIN(span.layer, facts->layers);
    for (uint32_t level = span.level; level < MIN(span.level_end, MIN(facts->levels, MAX_LEVELS));
         level++)
        blocks += blocks_at(facts->width, level, format->block[0]) *
                  blocks_at(facts->height, level, format->block[1]) *
                  (facts->traits & CAP_IMAGE_3D ? blocks_at(facts->layers, level, format->block[2])
                                                : layers);
    bool only_stencil_plane = format->stencil_bytes && span.aspects == 1 << STENCIL_ASPECT;
    return blocks * facts->samples * (only_stencil_plane ? format->stencil_bytes : format->bytes);
}
