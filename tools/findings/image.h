/* One image in the frame graph: which writes are still in it, and who has touched it. */
#pragma once
#include "capture/array.h"
#include "tools/findings/site.h"

/* What one execution left in one level and aspect, until something replaces it. */
struct write {
    struct site *site;
    uint64_t execution, frame;
    uint32_t level, layer, layer_end;
    struct cap_rect area;
    uint8_t aspect;
    bool stored;    /* false if the pass left undefined contents */
    bool is_absent; /* nothing was written: it stands only for what an invalidate would destroy */
};

struct image {
    struct cap_image facts; /* `format` points into this structure */
    struct cap_format format;
    CAP_ARRAY(struct write) writes; /* oldest first */
    CAP_ARRAY(struct site *) sites;
    uint32_t defined_levels[ASPECTS]; /* a bit for each level that may hold anything */
    const char *hidden;               /* why reads may be missing; or NULL */

    /* Each is 1 + an execution's number, or 0. */
    uint64_t last_touch, last_write, last_shader_read;
    uint64_t queue; /* likewise */
    bool was_read, was_storage;
    bool changes;   /* passes write it, beyond filling it once */
    bool is_static; /* some pass's accesses were resolved on the assumption that it does not */
};

struct image *image_new(const struct cap_image *facts);
void image_set_facts(struct image *image, const struct cap_image *facts);

/* Tells its sites what became of it, and frees it. Writes that are unread stay undecided. */
void image_settle(struct image *image, const char *also_hidden);

void image_add_site(struct image *image, struct site *site);

void image_read(struct image *image, struct span span, struct reader reader);

/* Ends the writes that lie wholly inside `span` and `area`. `area` is NULL for all of each level.
 */
void image_replace(struct image *image, struct span span, const struct cap_rect *area);

void image_write(struct image *image, const struct write *write);

/* Marks `span` as holding nothing, or as holding something. Ends no write. */
void image_undefine(struct image *image, struct span span);
void image_define(struct image *image, struct span span);
bool image_is_defined(const struct image *image, uint32_t level, int aspect);

/* The latest write that overlaps `span`, or NULL. Valid until the image changes. */
const struct write *image_last_write(const struct image *image, struct span span);

/* The size of `span` in memory; CAP_UNKNOWN for an unknown format. */
uint64_t image_bytes(const struct image *image, struct span span);
