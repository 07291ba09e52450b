#include "gles-shim/framebuffer_reads.h"

#include <stdlib.h>

/* The slots of a target that hold these aspects, for reading or for drawing. */
static uint32_t slots_with(const struct shim_target *target, unsigned aspects, bool reading)
{
    uint32_t slots = (aspects & CAP_ASPECT_DEPTH ? SHIM_SLOT(SHIM_DEPTH) : 0) |
                     (aspects & CAP_ASPECT_STENCIL ? SHIM_SLOT(SHIM_STENCIL) : 0);
    for (uint32_t i = 0; (aspects & CAP_ASPECT_COLOR) && i < SHIM_COLORS; i++)
        slots |= SHIM_SLOT(reading ? target->read_buffer : target->draw_buffers[i]);
    return slots & target->slots;
}

static unsigned aspects_of(uint32_t slots)
{
    unsigned aspects = 0;
    while (slots)
        aspects |= shim_slot_aspect(shim_take_slot(&slots));
    return aspects;
}

/* Only the first layer of a layered attachment takes part. */
static void add_slots(struct shim_passes *passes, enum cap_use use, struct shim_target *target,
                      uint32_t slots, struct cap_rect area)
{
    while (slots) {
        uint32_t slot = shim_take_slot(&slots);
        struct shim_view *view = &target->views[slot];
        unsigned aspects = shim_slot_aspect(slot);
        if (slot == SHIM_DEPTH && slots && shim_views_equal(view, &target->views[SHIM_STENCIL]))
            aspects |= shim_slot_aspect(shim_take_slot(&slots));
        if (!view->multiview)
            view->layers = 1;
        shim_plan_region(passes, use, view, area, aspects);
        struct cap_recording *recording = &passes->plan.recording;
        if (slot < SHIM_COLORS && recording->attachments.count)
            recording->attachments.items[recording->attachments.count - 1].location = (uint8_t)slot;
    }
}

/* Where the target's size is unknown, the call's own rectangle is all that we have. */
static struct cap_rect clip_to(const struct shim_target *target, int64_t x, int64_t y,
                               int64_t width, int64_t height)
{
    uint32_t slots = target->slots;
    struct cap_rect bounds = {0, 0, INT32_MAX, INT32_MAX};
    while (slots) {
        const struct shim_view *view = &target->views[shim_take_slot(&slots)];
        if (view->size.width)
            bounds = shim_clip(0, 0, view->size.width, view->size.height, bounds);
    }
    return shim_clip(x, y, width, height, bounds);
}

struct cap_rect shim_plan_framebuffer_read(struct shim_context *context, struct shim_box box,
                                           unsigned aspects)
{
    struct shim_target target;
    shim_framebuffer_target(context, context->framebuffers.read, true, &target);
    uint32_t slots = slots_with(&target, aspects, true);
    struct cap_rect area =
        slots ? clip_to(&target, box.x, box.y, box.width, box.height) : (struct cap_rect){0};
    if (area.width) {
        shim_plan_record(&context->passes, CAP_OP_COPY);
        add_slots(&context->passes, CAP_USE_SOURCE, &target, slots, area);
    }
    shim_target_finish(&target);
    return area;
}

static int64_t span(const GLint corners[4], int axis)
{
    return llabs((int64_t)corners[axis + 2] - corners[axis]);
}

static struct cap_rect blit_area(const struct shim_target *target, const GLint corners[4])
{
    return clip_to(target, CAP_MIN(corners[0], corners[2]), CAP_MIN(corners[1], corners[3]),
                   span(corners, 0), span(corners, 1));
}

/* What is clipped at one end of a blit is left out at the other too. */
static void keep_in_step(uint32_t *from, int64_t from_span, uint32_t *to, int64_t to_span)
{
    uint32_t most_from = (uint32_t)CAP_MIN((*to * from_span + to_span - 1) / to_span, *from);
    *to = (uint32_t)CAP_MIN((*from * to_span + from_span - 1) / from_span, *to);
    *from = most_from;
}

static bool mirrors(const GLint from[4], const GLint to[4], int axis)
{
    return (from[axis + 2] < from[axis]) != (to[axis + 2] < to[axis]);
}

static bool is_multisampled(const struct shim_target *target, uint32_t slots)
{
    return target->views[shim_take_slot(&slots)].size.samples > 1;
}

void shim_plan_blit(struct shim_context *context, const struct shim_framebuffer *from,
                    const struct shim_framebuffer *to, const GLint from_corners[4],
                    const GLint to_corners[4], GLbitfield mask)
{
    struct shim_passes *passes = &context->passes;
    struct shim_target source, destination;
    shim_framebuffer_target(context, from, true, &source);
    shim_framebuffer_target(context, to, false, &destination);
    unsigned aspects = (mask & GL_COLOR_BUFFER_BIT ? CAP_ASPECT_COLOR : 0) |
                       (mask & GL_DEPTH_BUFFER_BIT ? CAP_ASPECT_DEPTH : 0) |
                       (mask & GL_STENCIL_BUFFER_BIT ? CAP_ASPECT_STENCIL : 0);
    uint32_t written =
        slots_with(&destination, aspects_of(slots_with(&source, aspects, true)), false);
    uint32_t read = slots_with(&source, aspects_of(written), true);

    struct cap_rect read_area = blit_area(&source, from_corners);
    struct cap_rect written_area = blit_area(&destination, to_corners);
    const int32_t *box = passes->raster.scissor;
    if (passes->raster.scissor_test)
        written_area = shim_clip(box[0], box[1], box[2], box[3], written_area);

    shim_plan_start(passes, CAP_END_BLIT);
    passes->plan.source = from ? from->name : 0;
    passes->plan.splits = read && read_area.width && written_area.width;
    if (passes->plan.splits) {
        bool clipped =
            read_area.width < span(from_corners, 0) || read_area.height < span(from_corners, 1);
        keep_in_step(&read_area.width, span(from_corners, 0), &written_area.width,
                     span(to_corners, 0));
        keep_in_step(&read_area.height, span(from_corners, 1), &written_area.height,
                     span(to_corners, 1));
        bool resolves = is_multisampled(&source, read) && !is_multisampled(&destination, written);
        shim_plan_record(passes, resolves ? CAP_OP_RESOLVE : CAP_OP_BLIT);
        add_slots(passes, CAP_USE_SOURCE, &source, read, read_area);
        add_slots(passes, CAP_USE_DESTINATION, &destination, written, written_area);
        if (clipped || passes->raster.conditional)
            shim_plan_mark(passes, CAP_USE_DESTINATION, CAP_SCATTERED);
        if (mirrors(from_corners, to_corners, 0) || mirrors(from_corners, to_corners, 1))
            shim_plan_mark(passes, CAP_USE_SOURCE, CAP_MIRRORED);
    }
    shim_target_finish(&source);
    shim_target_finish(&destination);
}
