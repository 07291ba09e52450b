/* Render passes. Everything that is planned is in plan.c. */
#include "gles-shim/passes.h"

#include <stdlib.h>
#include <string.h>

enum {
    INVALIDATIONS = CAP_EVENT_INVALIDATED | CAP_EVENT_PARTLY_INVALIDATED,
    PARTIAL_OR_LATE_CLEARS =
        CAP_EVENT_CLEARED_SCISSORED | CAP_EVENT_CLEARED_MASKED | CAP_EVENT_CLEARED_LATE,
};

void shim_passes_init(struct shim_passes *passes, struct shim_listener listener)
{
    passes->listener = listener;
    passes->raster = (struct shim_raster){
        .depth_mask = true, .stencil_masks = {0xff, 0xff}, .scissor = {0, 0, INT32_MAX, INT32_MAX}};
    memset(passes->raster.color_masks, SHIM_RGBA, sizeof(passes->raster.color_masks));
}

void shim_passes_finish(struct shim_passes *passes)
{
    shim_plan_cancel(passes);
    shim_target_finish(&passes->bound);
    shim_target_finish(&passes->target);
    cap_recording_finish(&passes->recording);
    cap_recording_finish(&passes->plan.recording);
    free(passes->queries.slots);
    free(passes->images.slots);
}

void shim_passes_bind(struct shim_passes *passes, const struct shim_target *target)
{
    shim_target_finish(&passes->bound);
    shim_target_copy(&passes->bound, target);
    passes->on_bound = passes->recording.open && shim_targets_equal(&passes->target, target);
}

static void tally(struct shim_passes *passes)
{
    struct cap_tally *pending = &passes->recording.pending;
    pending->state = passes->draw_state;
    pending->vertex_size = passes->vertex_size;
    if (pending->draws)
        cap_recording_tally(&passes->recording, passes->program);
}

static bool has_slot(const struct shim_target *target, uint32_t slot)
{
    return target->slots & SHIM_SLOT(slot);
}

/* Each test is off without its attachment, and alpha-to-coverage without samples. */
static uint16_t draw_state(const struct shim_passes *passes)
{
    const struct shim_raster *raster = &passes->raster;
    const struct shim_target *target = &passes->bound;
    uint32_t slots = target->slots;
    if (raster->discard || !slots)
        return 0;
    const struct shim_level *size = &target->views[shim_take_slot(&slots)].size;
    bool tests_depth = raster->depth_test && has_slot(target, SHIM_DEPTH);
    return (tests_depth ? CAP_DEPTH_TEST : 0) |
           (tests_depth && raster->depth_mask ? CAP_DEPTH_WRITE : 0) |
           (raster->stencil_test && has_slot(target, SHIM_STENCIL) ? CAP_STENCIL_TEST : 0) |
           (raster->alpha_to_coverage && (size->samples > 1 || size->chip_samples)
                ? CAP_ALPHA_TO_COVERAGE
                : 0);
}

void shim_passes_use_program(struct shim_passes *passes, uint32_t program, uint16_t vertex_size)
{
    uint16_t state = draw_state(passes);
    if (program != passes->program || state != passes->draw_state ||
        vertex_size != passes->vertex_size)
        tally(passes);
    passes->program = program;
    passes->draw_state = state;
    passes->vertex_size = vertex_size;
}

bool shim_passes_rewrite(struct shim_passes *passes, uint64_t image)
{
    struct cap_recording *recording = &passes->recording;
    if (!recording->open)
        return false;
    for (; passes->listed_accesses < recording->accesses.count; passes->listed_accesses++)
        recording->failed |= !shim_number_set_add(
            &passes->images, recording->accesses.items[passes->listed_accesses].image);
    bool was_read = shim_number_set_has(&passes->images, image);
    if (was_read)
        cap_recording_open_pass(recording)->traits |= CAP_TRAIT_INPUT_REWRITTEN;
    return was_read;
}

void shim_passes_pop_label(struct shim_passes *passes)
{
    cap_recording_pop_label(&passes->recording);
    passes->least_depth =
        CAP_MIN(passes->least_depth, cap_label_stack_depth(&passes->recording.labels));
}

/* Whether the slot is a stencil that the depth attachment describes as well. */
static bool joins_depth(const struct shim_target *target, uint32_t slot)
{
    return slot == SHIM_STENCIL && (target->slots & SHIM_SLOT(SHIM_DEPTH)) &&
           shim_views_equal(&target->views[SHIM_DEPTH], &target->views[SHIM_STENCIL]);
}

static void attach(struct shim_passes *passes, uint32_t slot)
{
    const struct shim_target *target = &passes->target;
    const struct shim_view *view = &target->views[slot];
    struct cap_attachment *attachment = cap_recording_attach(&passes->recording);
    if (!attachment)
        return;
    *attachment = shim_view_facts(view, target->area);
    if (target->pixels)
        attachment->pixels = target->pixels * view->layers;
    if (target->pixels < shim_rect_pixels(target->area))
        attachment->traits = CAP_SCATTERED;
    attachment->location = slot < SHIM_COLORS ? (uint8_t)slot : 0;
    attachment->name = cap_recording_name(&passes->recording, view->name);
    attachment->use = slot < SHIM_COLORS     ? CAP_USE_COLOR
                      : slot == SHIM_RESOLVE ? CAP_USE_RESOLVE
                                             : CAP_USE_DEPTH_STENCIL;
}

static uint16_t first_events(const struct shim_target *target, uint32_t slot)
{
    const struct shim_view *view = &target->views[slot];
    bool is_final = slot == shim_final_slot(target);
    return (uint16_t)(shim_view_contents(view, shim_slot_aspect(slot)) |
                      (target->is_window && !is_final ? CAP_EVENT_ANCILLARY : 0) |
                      (view->dropped_on_chip ? CAP_EVENT_ON_CHIP : 0));
}

/* Makes the open pass one on the bound target. */
static void enter(struct shim_passes *passes)
{
    if (passes->on_bound) {
        cap_recording_open_pass(&passes->recording)->traits |= passes->left;
        passes->left = 0;
        return;
    }
    shim_passes_end(passes, CAP_END_FRAMEBUFFER);
    struct shim_target *target = &passes->target;
    struct cap_pass *pass = cap_recording_begin(&passes->recording, CAP_OP_RENDER, 0);
    if (!pass)
        return;
    shim_target_copy(target, &passes->bound);
    passes->on_bound = true;
    passes->drawn = false;
    passes->left = passes->sampled_slots = passes->overwritten_slots = passes->listed_accesses = 0;
    shim_number_set_clear(&passes->queries);
    shim_number_set_clear(&passes->images);
    passes->label_depth = passes->least_depth = cap_label_stack_depth(&passes->recording.labels);

    pass->name = cap_recording_name(&passes->recording, target->name);
    if (!target->slots) {
        pass->width = target->area.width;
        pass->height = target->area.height;
    }
    for (uint32_t slots = target->slots; slots;) {
        uint32_t slot = shim_take_slot(&slots);
        passes->events[slot] = first_events(target, slot);
        if (!joins_depth(target, slot))
            attach(passes, slot);
    }
    cap_recording_identify(&passes->recording);
    passes->listener.began(passes->listener.context, &passes->recording);
}

static void note_write(struct shim_passes *passes, uint32_t slot, unsigned event)
{
    passes->events[slot] = (uint16_t)((passes->events[slot] & ~INVALIDATIONS) | event);
}

static void note_draw(struct shim_passes *passes)
{
    const struct shim_raster *raster = &passes->raster;
    const struct shim_target *target = &passes->bound;
    for (uint32_t i = 0; i < SHIM_COLORS; i++) {
        uint32_t slot = target->draw_buffers[i];
        if (has_slot(target, slot) &&
            (raster->color_masks[i] & target->views[slot].size.format->channels))
            note_write(passes, slot, CAP_EVENT_DRAWN);
    }
    if (raster->depth_test) {
        passes->events[SHIM_DEPTH] |= CAP_EVENT_TESTED;
        if (raster->depth_mask)
            note_write(passes, SHIM_DEPTH, CAP_EVENT_DRAWN);
    }
    if (raster->stencil_test) {
        passes->events[SHIM_STENCIL] |= CAP_EVENT_TESTED;
        for (int face = 0; face < 2; face++)
            if (raster->stencil_masks[face] && raster->stencil_changes[face])
                note_write(passes, SHIM_STENCIL, CAP_EVENT_DRAWN);
    }
}

void shim_passes_draw(struct shim_passes *passes, uint32_t sampled_slots)
{
    /* Once a pass samples an attachment, further writes to it are a feedback loop. That is the
     * app's to order, with a barrier. */
    for (uint32_t slots = sampled_slots & ~passes->sampled_slots; slots && passes->on_bound;)
        if (passes->events[shim_take_slot(&slots)] & CAP_EVENTS_WRITING)
            shim_passes_end(passes, CAP_END_SAMPLED);
    enter(passes);
    passes->sampled_slots |= sampled_slots;
    /* A pass that outlasts the group in which it began is named after one that covers it. */
    if (passes->least_depth < passes->label_depth)
        cap_recording_relabel(&passes->recording, passes->label_depth = passes->least_depth);
    if (!passes->raster.discard) {
        passes->drawn = true;
        note_draw(passes);
    }
}

static bool covers(const int32_t rect[4], struct cap_rect area)
{
    return shim_rect_pixels(shim_clip(rect[0], rect[1], rect[2], rect[3], area)) ==
           shim_rect_pixels(area);
}

/* The slot that a clear of `buffer` writes to, if any; and whether a mask holds some of it back. */
static uint32_t cleared_slot(const struct shim_passes *passes, uint32_t buffer, bool *masked)
{
    const struct shim_raster *raster = &passes->raster;
    uint32_t slot = buffer < SHIM_COLORS ? passes->bound.draw_buffers[buffer] : buffer;
    if (!has_slot(&passes->bound, slot))
        return SHIM_NO_SLOT;
    unsigned all = slot == SHIM_DEPTH     ? 1
                   : slot == SHIM_STENCIL ? 0xff
                                          : passes->bound.views[slot].size.format->channels;
    unsigned mask = slot == SHIM_DEPTH     ? raster->depth_mask
                    : slot == SHIM_STENCIL ? raster->stencil_masks[0]
                                           : raster->color_masks[buffer];
    *masked = (mask & all) != all;
    return mask & all ? slot : SHIM_NO_SLOT;
}

void shim_passes_clear(struct shim_passes *passes, uint32_t buffers)
{
    const struct shim_raster *raster = &passes->raster;
    const int32_t *box = raster->scissor;
    bool scissored = raster->scissor_test && !covers(box, passes->bound.area);
    if (raster->discard ||
        (scissored && !shim_clip(box[0], box[1], box[2], box[3], passes->bound.area).width))
        return;

    scissored |= raster->conditional; /* it may leave out all */
    bool like_a_draw = false;
    while (buffers) {
        bool masked = false;
        uint32_t slot = cleared_slot(passes, shim_take_slot(&buffers), &masked);
        if (slot == SHIM_NO_SLOT)
            continue;
        enter(passes);
        note_write(passes, slot,
                   scissored       ? CAP_EVENT_CLEARED_SCISSORED
                   : masked        ? CAP_EVENT_CLEARED_MASKED
                   : passes->drawn ? CAP_EVENT_CLEARED_LATE
                                   : CAP_EVENT_CLEARED);
        like_a_draw |= scissored || masked;
        if (!scissored && !masked && passes->drawn && !(passes->events[slot] & CAP_EVENT_TESTED))
            passes->overwritten_slots |= SHIM_SLOT(slot);
    }
    passes->drawn |= like_a_draw;
}

static enum cap_contents after_invalidate(enum cap_contents before, bool whole)
{
    return whole                         ? CAP_CONTENTS_INVALIDATED
           : cap_contents_matter(before) ? CAP_CONTENTS_PARTLY_INVALIDATED
                                         : before;
}

static void note_invalidate(struct shim_passes *passes, uint32_t slot, bool whole)
{
    uint16_t *events = &passes->events[slot];
    if (passes->drawn || (*events & CAP_EVENTS_USING))
        *events |= whole ? CAP_EVENT_INVALIDATED : CAP_EVENT_PARTLY_INVALIDATED;
    else
        *events = (uint16_t)((*events & ~CAP_EVENT_CONTENTS) |
                             after_invalidate(*events & CAP_EVENT_CONTENTS, whole));
}

void shim_passes_invalidate(struct shim_passes *passes, const struct shim_view *view,
                            unsigned aspects, const int32_t *part)
{
    bool whole = !part || (view->size.width && covers(part, shim_view_bounds(view)));
    for (uint32_t slots = passes->target.slots; slots;) {
        uint32_t slot = shim_take_slot(&slots);
        const struct shim_view *attached = &passes->target.views[slot];
        if ((aspects & shim_slot_aspect(slot)) && shim_views_overlap(view, attached))
            note_invalidate(passes, slot,
                            whole && view->first_layer <= attached->first_layer &&
                                view->first_layer + view->layers >=
                                    attached->first_layer + attached->layers);
    }
    for (unsigned aspect = 1; view->image && aspect <= CAP_ASPECT_STENCIL; aspect <<= 1)
        if (aspects & aspect & view->size.format->facts.aspects)
            shim_view_set_contents(view, aspect,
                                   after_invalidate(shim_view_contents(view, aspect), whole));
}

void shim_passes_drop(struct shim_passes *passes, const struct shim_view *view, uint32_t slot)
{
    uint16_t closed = 0, *events = passes->recording.open ? &passes->events[slot] : &closed;
    bool is_written = *events & CAP_EVENTS_WRITING;
    /* What the app has given up itself stays so: using that is no use of what a trial dropped. */
    if (is_written ? *events & CAP_EVENT_INVALIDATED
                   : !cap_contents_matter(shim_view_contents(view, shim_slot_aspect(slot))))
        return;
    *events = is_written ? *events | CAP_EVENT_INVALIDATED
                         : (*events & ~CAP_EVENT_CONTENTS) | CAP_CONTENTS_DROPPED;
    shim_view_set_contents(view, shim_slot_aspect(slot), CAP_CONTENTS_DROPPED);
}

void shim_passes_query_ended(struct shim_passes *passes, uint32_t query)
{
    if (passes->recording.open)
        passes->recording.failed |= !shim_number_set_add(&passes->queries, query);
}

bool shim_passes_hold_query(const struct shim_passes *passes, uint32_t query)
{
    return passes->recording.open && shim_number_set_has(&passes->queries, query);
}

/* An invalidate has reached the image already, so only a write after it is left to note. */
static void leave_contents(const struct shim_view *view, uint32_t slot, unsigned events)
{
    if ((events & CAP_EVENTS_WRITING) && !(events & CAP_EVENT_INVALIDATED))
        shim_view_set_contents(view, shim_slot_aspect(slot),
                               events & CAP_EVENT_ON_CHIP ? CAP_CONTENTS_UNDEFINED
                               : events & CAP_EVENT_PARTLY_INVALIDATED
                                   ? CAP_CONTENTS_PARTLY_INVALIDATED
                                   : CAP_CONTENTS_DEFINED);
}

/* Where a swap dropped a surface's samples and kept its colour, they start from that colour. */
static uint16_t resolve_events(const uint16_t events[SHIM_SLOTS])
{
    if ((events[0] & CAP_EVENT_CONTENTS) != CAP_CONTENTS_SWAPPED)
        return 0;
    return (events[SHIM_RESOLVE] & CAP_EVENT_CONTENTS) | (events[0] & CAP_EVENTS_USING);
}

static void record_events(struct shim_passes *passes)
{
    const struct shim_target *target = &passes->target;
    struct cap_recording *recording = &passes->recording;
    uint32_t count = 0;
    for (uint32_t slots = target->slots; slots;) {
        uint32_t slot = shim_take_slot(&slots);
        count += !joins_depth(target, slot);
        if (slot != SHIM_RESOLVE)
            leave_contents(&target->views[slot], slot, passes->events[slot]);
        if (count > recording->attachments.count)
            continue;
        struct cap_attachment *attachment = &recording->attachments.items[count - 1];
        if (passes->events[slot] & PARTIAL_OR_LATE_CLEARS)
            cap_recording_open_pass(recording)->traits |= CAP_TRAIT_CLEARS_INSIDE;
        if (passes->overwritten_slots & SHIM_SLOT(slot))
            attachment->traits |=
                slot == SHIM_STENCIL ? CAP_STENCIL_CLEARED_FIRST : CAP_CLEARED_FIRST;
        if (slot == SHIM_STENCIL)
            attachment->stencil_events = passes->events[slot];
        else
            attachment->events =
                slot == SHIM_RESOLVE ? resolve_events(passes->events) : passes->events[slot];
    }
}

void shim_passes_end(struct shim_passes *passes, enum cap_end cause)
{
    struct cap_recording *recording = &passes->recording;
    if (!recording->open)
        return;
    if (passes->ending)
        passes->ending(passes->listener.context, cause);
    tally(passes);
    record_events(passes);
    cap_recording_open_pass(recording)->ended_by = (uint8_t)cause;
    passes->unsubmitted = true;
    passes->listener.ended(passes->listener.context, recording);
    cap_recording_clear(recording);
    shim_target_finish(&passes->target);
    passes->on_bound = false;
}

void shim_passes_submit(struct shim_passes *passes)
{
    if (passes->unsubmitted)
        passes->listener.submitted(passes->listener.context);
    passes->unsubmitted = false;
}
