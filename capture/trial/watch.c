/* Follows what the fixes drop, to find any use of it. It reads a pass as the tool's frame graph
 * does, so the frames that a finding came from raise no alarm. */
#include "capture/trial/state.h"

#include "capture/events.h"
#include "capture/key.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_HOLES = 256 };

static struct cap_watched_image *image_of(struct cap_trial *trial, uint64_t number)
{
    return cap_map_get(&trial->images, number);
}

static bool is_blind_to(const struct cap_trial *trial, const struct cap_watched_image *image)
{
    return !image || image->is_hidden || (image->is_for_shaders && trial->hidden_from_shaders);
}

bool cap_trial_is_blind_to(struct cap_trial *trial, uint64_t image)
{
    return is_blind_to(trial, image_of(trial, image));
}

static bool overlap(struct span a, struct span b)
{
    return (a.aspects & b.aspects) && a.level < b.level_end && b.level < a.level_end &&
           a.layer < b.layer_end && b.layer < a.layer_end;
}

/* `reader` is NULL if it is no pass. */
static void read_span(struct cap_trial *trial, const struct cap_watched_image *image,
                      struct span span, const struct cap_pass *reader, const char *verb)
{
    for (uint32_t i = 0; i < image->holes.count; i++) {
        const struct cap_hole *hole = &image->holes.items[i];
        if (!overlap(hole->span, span) || trial->fixes[hole->fix].withdrawn)
            continue;
        char key[CAP_KEY_TEXT_SIZE] = "", why[128];
        if (reader)
            cap_key_text(reader->key, key);
        snprintf(why, sizeof(why), "%s%s %s an image whose store was dropped",
                 reader ? "a pass with the key " : "the app", key, verb);
        cap_trial_withdraw(trial, hole->fix, why);
    }
}

/* `area` is NULL for all of each level. */
static void replace_span(struct cap_watched_image *image, struct span span,
                         const struct cap_rect *area)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < image->holes.count; i++) {
        struct cap_hole hole = image->holes.items[i];
        if (overlap(hole.span, span) && (!area || encloses(area, &hole.area)))
            trim_layers(&hole.span.layer, &hole.span.layer_end, span);
        if (hole.span.layer < hole.span.layer_end)
            image->holes.items[kept++] = hole;
    }
    image->holes.count = kept;
}

static void add_hole(struct cap_trial *trial, struct cap_watched_image *image,
                     const struct cap_hole *hole)
{
    for (uint32_t i = 0; i < image->holes.count; i++)
        if (memcmp(&image->holes.items[i], hole, sizeof(*hole)) == 0)
            return;
    if (image->holes.count == MAX_HOLES)
        cap_trial_withdraw(trial, hole->fix, "too many parts of one image had dropped stores");
    else if (!CAP_EXTEND(&image->holes, hole, 1))
        cap_trial_out_of_memory(trial);
}

static void set_defined(struct cap_watched_image *image, struct span span, bool defined)
{
    bool all_layers = span.layer == 0 && span.layer_end >= image->layers;
    for (int aspect = 0; aspect < ASPECTS; aspect++) {
        if (span.aspects >> aspect & 1 && defined)
            image->defined_levels[aspect] |= level_bits(span);
        else if (span.aspects >> aspect & 1 && all_layers)
            image->defined_levels[aspect] &= ~level_bits(span);
    }
}

static void see_write(struct cap_trial *trial, const struct cap_watched_image *image)
{
    if (image->is_for_host)
        cap_trial_note_unhashed(trial, "the GPU writes an image that the app can read in place, "
                                       "such as a mapped linear one");
}

static void see_access(struct cap_trial *trial, const struct cap_pass *pass,
                       const struct cap_access *access)
{
    struct cap_watched_image *image =
        access->kind == CAP_ACCESS_BUFFER ? NULL : image_of(trial, access->image);
    if (!image)
        return;
    if (access->kind == CAP_ACCESS_DISCARD) {
        set_defined(image, access_span(access), false);
        return;
    }
    uint64_t program = cap_trial_recall(&trial->programs, access->program);
    if (cap_plan_is_unread(&trial->plan, cap_trial_binding(program, access->set, access->binding)))
        return;
    read_span(trial, image, access_span(access), pass, "bound, for a shader,");
    if (access->kind == CAP_ACCESS_STORAGE) {
        set_defined(image, access_span(access), true);
        see_write(trial, image);
    }
}

/* One attachment of a pass that is being submitted. */
struct use {
    const struct cap_pass *pass;
    const struct cap_drops *drops;
    uint32_t index;
    struct cap_attachment attachment; /* with its operations */
    struct cap_watched_image *image;
    uint32_t dropped_loads, dropped_stores;
    bool is_upload;
};

/* A transfer that reads no image can pass on nothing that a fix dropped. */
static bool is_upload(const struct cap_recording *recording, const struct cap_pass *pass)
{
    const struct cap_attachment *all = &recording->attachments.items[pass->attachments.first];
    for (uint32_t i = 0; i < pass->attachments.count; i++)
        if (all[i].use != CAP_USE_DESTINATION && all[i].image)
            return false;
    return true;
}

static struct use use_of(struct cap_trial *trial, const struct cap_recording *recording,
                         const struct cap_pass *pass, uint32_t index)
{
    static const struct cap_drops none;
    struct use use = {
        .pass = pass,
        .drops = pass->drops ? &trial->drop_sets.items[pass->drops - 1] : &none,
        .index = index,
        .attachment = recording->attachments.items[pass->attachments.first + index],
        .is_upload = is_upload(recording, pass),
    };
    use.image = image_of(trial, use.attachment.image);
    if (pass->ended_by != CAP_END_STATED)
        cap_infer_operations(&use.attachment, pass->ended_by);
    for (uint32_t i = 0; i < use.drops->count; i++)
        if (use.drops->items[i].attachment == index) {
            use.dropped_loads |= use.drops->items[i].loads;
            use.dropped_stores |= use.drops->items[i].stores;
        }
    return use;
}

/* Whether the pass, as the app wrote it, depends on what the aspect held. In GL, the trial's own
 * invalidate may have hidden that from the inferred load. */
static bool needs_contents(const struct use *use, int aspect)
{
    const struct cap_attachment *attachment = &use->attachment;
    if (is_cleared_first(attachment, aspect))
        return false;
    if (use->pass->ended_by != CAP_END_STATED) {
        unsigned events = events_of(attachment, aspect);
        enum cap_contents contents = events & CAP_EVENT_CONTENTS;
        return (events & CAP_EVENTS_USING) && !(events & CAP_EVENT_CLEARED) &&
               (cap_contents_matter(contents) || contents == CAP_CONTENTS_DROPPED) &&
               attachment->use != CAP_USE_RESOLVE;
    }
    bool stores =
        store_of(attachment, aspect) == CAP_STORE_MEMORY || use->dropped_stores >> aspect & 1;
    return (load_of(attachment, aspect) == CAP_LOAD_MEMORY || use->dropped_loads >> aspect & 1) &&
           !(stores && is_only_resolved_to(attachment, use->pass->traits));
}

static void see_load(struct cap_trial *trial, const struct use *use, int aspect)
{
    if (!needs_contents(use, aspect))
        return;
    struct span span = attachment_span(&use->attachment, 1U << aspect);
    read_span(trial, use->image, span, use->pass,
              use->pass->operation == CAP_OP_RENDER ? "loaded" : "copied or resolved");
    bool defined = use->image->is_hidden || (use->image->defined_levels[aspect] & level_bits(span));
    for (uint32_t i = 0; i < use->drops->count && defined; i++) {
        const struct cap_drop *drop = &use->drops->items[i];
        if (drop->attachment == use->index && drop->loads >> aspect & 1)
            cap_trial_withdraw(trial, drop->fix,
                               "the pass needed the contents whose load was dropped");
    }
}

static void see_store(struct cap_trial *trial, const struct use *use, int aspect)
{
    struct cap_attachment original = use->attachment;
    if (use->dropped_stores >> aspect & 1)
        *(aspect == STENCIL_ASPECT ? &original.stencil_store : &original.store) = CAP_STORE_MEMORY;
    if (use->dropped_loads >> aspect & 1)
        *(aspect == STENCIL_ASPECT ? &original.stencil_load : &original.load) = CAP_LOAD_MEMORY;
    enum cap_load load = load_of(&original, aspect);
    enum cap_store store = store_of(&original, aspect);
    /* In GL, dropping a load also takes away what a pass leaves alone. */
    bool loses_contents = use->pass->ended_by != CAP_END_STATED && store == CAP_STORE_NONE &&
                          use->dropped_loads >> aspect & 1;
    if (store == CAP_STORE_NONE && (load == CAP_LOAD_NONE || load == CAP_LOAD_MEMORY) &&
        !loses_contents)
        return;

    if (store == CAP_STORE_MEMORY && !use->is_upload)
        see_write(trial, use->image);
    struct span span = attachment_span(&original, 1U << aspect);
    bool whole = covers_level(&original), replaces = replaces_area(&original, aspect, span);
    if (replaces)
        replace_span(use->image, span, whole ? NULL : &original.area);
    if (store == CAP_STORE_MEMORY || (replaces && whole && !loses_contents))
        set_defined(use->image, span, store == CAP_STORE_MEMORY);
    for (uint32_t i = 0; i < use->drops->count; i++) {
        const struct cap_drop *drop = &use->drops->items[i];
        if (drop->attachment == use->index &&
            (loses_contents ? drop->loads : drop->stores) >> aspect & 1)
            add_hole(trial, use->image, &(struct cap_hole){drop->fix, span, original.area});
    }
    if (is_blind_to(trial, use->image))
        read_span(trial, use->image, span, NULL, "could read, unseen,");
}

static void count_fixes(struct cap_trial *trial, const struct cap_drops *drops)
{
    for (uint32_t i = 0; i < drops->count; i++) {
        uint32_t fix = drops->items[i].fix;
        struct cap_trial_event event = {.kind = CAP_TRIAL_APPLIED, .fix = fix, .values = {1}};
        if (!trial->fixes[fix].named) {
            event.values[1] = trial->moment;
            event.text = trial->plan.fixes.items[fix].name;
        }
        trial->record(trial->context, &event);
        trial->fixes[fix].named = true;
    }
}

static void see_pass(struct cap_trial *trial, const struct cap_recording *recording,
                     const struct cap_pass *pass)
{
    if (pass->drops)
        count_fixes(trial, &trial->drop_sets.items[pass->drops - 1]);
    for (uint32_t i = 0; i < pass->accesses.count; i++)
        see_access(trial, pass, &recording->accesses.items[pass->accesses.first + i]);
    for (int storing = 0; storing < 2; storing++)
        for (uint32_t i = 0; i < pass->attachments.count; i++) {
            struct use use = use_of(trial, recording, pass, i);
            /* In glGenerateMipmap, each level that is written is the source of the next. */
            bool is_own_output =
                trial->process->api != CAP_API_VULKAN && i > 0 &&
                use.attachment.use == CAP_USE_SOURCE &&
                use_of(trial, recording, pass, i - 1).attachment.use == CAP_USE_DESTINATION;
            for (int aspect = 0; aspect < ASPECTS && use.image; aspect++)
                if (storing)
                    see_store(trial, &use, aspect);
                else if (!is_own_output)
                    see_load(trial, &use, aspect);
        }
}

void cap_trial_see_submit(struct cap_trial *trial, const struct cap_recording *recording,
                          uint64_t frame)
{
    pthread_mutex_lock(&trial->lock);
    trial->frame = frame;
    trial->moment += recording->passes.count > 0;
    bool watches = trial->plan.fixes.count || trial->plan.mode.hash;
    for (uint32_t i = 0; i < recording->passes.count && watches; i++)
        if (!(recording->passes.items[i].flags & CAP_PASS_SEGMENT))
            see_pass(trial, recording, &recording->passes.items[i]);
    pthread_mutex_unlock(&trial->lock);
}

void cap_trial_see_program(struct cap_trial *trial, uint32_t number, uint64_t hash)
{
    pthread_mutex_lock(&trial->lock);
    if (!cap_map_get(&trial->programs, number) &&
        !cap_trial_remember(&trial->programs, number, hash))
        cap_trial_out_of_memory(trial);
    pthread_mutex_unlock(&trial->lock);
}

void cap_trial_see_image(struct cap_trial *trial, const struct cap_image *image)
{
    pthread_mutex_lock(&trial->lock);
    struct cap_watched_image *watched = image_of(trial, image->number);
    if (!watched && (watched = calloc(1, sizeof(*watched)))) {
        set_defined(watched, WHOLE_IMAGE, !(image->traits & CAP_IMAGE_STARTS_UNDEFINED));
        if (cap_map_add(&trial->images, image->number, watched) != CAP_MAP_ADDED) {
            free(watched);
            watched = NULL;
        }
    }
    if (watched) {
        watched->layers = image->layers;
        watched->is_for_shaders = image->traits & (CAP_IMAGE_SAMPLED | CAP_IMAGE_STORAGE);
    }
    pthread_mutex_unlock(&trial->lock);
}

static void expose(void *image, void *trial)
{
    if (is_blind_to(trial, image))
        read_span(trial, image, WHOLE_IMAGE, NULL, "could read, unseen,");
}

void cap_trial_see_image_event(struct cap_trial *trial, uint64_t image, enum cap_image_event event,
                               uint64_t frame)
{
    pthread_mutex_lock(&trial->lock);
    trial->frame = frame;
    struct cap_watched_image *watched = image_of(trial, image);
    if (image == 0 && event > CAP_IMAGE_PRESENTED && event != CAP_IMAGE_UPDATED) {
        trial->hidden_from_shaders = true;
        cap_map_visit(&trial->images, expose, trial);
    } else if (watched && event == CAP_IMAGE_DESTROYED) {
        cap_map_remove(&trial->images, image);
        free(watched->holes.items);
        free(watched);
    } else if (watched && event == CAP_IMAGE_PRESENTED) {
        read_span(trial, watched, WHOLE_IMAGE, NULL, "presented");
    } else if (watched && event != CAP_IMAGE_UPDATED) {
        watched->is_hidden = true;
        watched->is_for_host |= event == CAP_HIDDEN_HOST;
        expose(watched, trial);
    }
    pthread_mutex_unlock(&trial->lock);
}
