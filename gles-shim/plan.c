/* The calls that end render passes, and those that are passes of their own. */
#include "gles-shim/passes.h"

void shim_plan_start(struct shim_passes *passes, enum cap_end cause)
{
    struct shim_plan *plan = &passes->plan;
    shim_plan_cancel(passes);
    plan->cause = cause;
    plan->splits = cause != CAP_END_READBACK && cause != CAP_END_COPY && cause != CAP_END_UPLOAD &&
                   cause != CAP_END_MIPMAP;
    plan->submits = cause == CAP_END_FLUSH || cause == CAP_END_FINISH || cause == CAP_END_FENCE ||
                    cause == CAP_END_CONTEXT || cause == CAP_END_QUERY_RESULT ||
                    cause == CAP_END_EXIT;
}

void shim_plan_record(struct shim_passes *passes, enum cap_operation operation)
{
    cap_recording_begin(&passes->plan.recording, operation, 0);
}

void shim_plan_identify(struct shim_passes *passes)
{
    struct cap_recording *recording = &passes->plan.recording;
    const char *label = cap_label_stack_top(&passes->recording.labels, 0);
    if (label)
        recording->failed |= !cap_label_stack_push(&recording->labels, label, NULL, 0);
    cap_recording_identify(recording);
    cap_label_stack_reset(&recording->labels);
}

void shim_plan_touch(struct shim_passes *passes, const struct shim_view *view)
{
    for (uint32_t slots = passes->target.slots; slots;)
        passes->plan.splits |=
            shim_views_overlap(view, &passes->target.views[shim_take_slot(&slots)]);
}

static void add_attachment(struct cap_recording *recording, struct cap_attachment facts,
                           enum cap_use use, unsigned aspects, const char *name)
{
    struct cap_attachment *attachment = recording->open ? cap_recording_attach(recording) : NULL;
    if (!attachment)
        return;
    *attachment = facts;
    attachment->name = cap_recording_name(recording, name);
    cap_set_transfer_use(attachment, use, aspects & ~CAP_ASPECT_STENCIL,
                         aspects & CAP_ASPECT_STENCIL);
}

uint64_t shim_plan_region(struct shim_passes *passes, enum cap_use use,
                          const struct shim_view *view, struct cap_rect area, unsigned aspects)
{
    struct shim_plan *plan = &passes->plan;
    struct cap_attachment facts = shim_view_facts(view, area);
    if (facts.format->bytes)
        aspects &= facts.format->aspects;
    shim_plan_touch(passes, view);
    add_attachment(&plan->recording, facts, use, aspects, view->name);
    if (use == CAP_USE_DESTINATION && plan->write_count < CAP_COUNT(plan->writes)) {
        plan->writes[plan->write_count].view = *view;
        plan->writes[plan->write_count++].aspects = aspects;
        shim_image_hold(view->image);
    }
    return facts.pixels;
}

void shim_plan_mark(struct shim_passes *passes, enum cap_use use, enum cap_attachment_trait trait)
{
    struct cap_recording *recording = &passes->plan.recording;
    for (uint32_t i = 0; i < recording->attachments.count; i++)
        if (recording->attachments.items[i].use == use)
            recording->attachments.items[i].traits |= (uint8_t)trait;
}

void shim_plan_buffer(struct shim_passes *passes, enum cap_use use, const struct cap_format *format,
                      uint64_t pixels)
{
    struct cap_attachment facts = {
        .format = format, .pixels = pixels, .layers = 1, .samples = 1, .memory = CAP_MEMORY_BUFFER};
    add_attachment(&passes->plan.recording, facts, use, format->aspects, NULL);
}

void shim_plan_commit(struct shim_passes *passes)
{
    struct shim_plan *plan = &passes->plan;
    if (plan->splits)
        shim_passes_end(passes, plan->cause);
    for (uint32_t i = 0; i < plan->write_count; i++)
        shim_view_set_contents(&plan->writes[i].view, plan->writes[i].aspects,
                               CAP_CONTENTS_DEFINED);
    if (plan->recording.open) {
        /* A transfer that leaves the pass open writes to one image. */
        const struct shim_image *written = plan->write_count ? plan->writes[0].view.image : NULL;
        if (written && shim_passes_rewrite(passes, shim_image_number(written)))
            shim_plan_mark(passes, CAP_USE_DESTINATION, CAP_READ_BEFORE);
        passes->unsubmitted = true;
        passes->listener.ended(passes->listener.context, &plan->recording);
    }
    if (plan->submits)
        shim_passes_submit(passes);
    shim_plan_cancel(passes);
}

void shim_plan_cancel(struct shim_passes *passes)
{
    struct shim_plan *plan = &passes->plan;
    while (plan->write_count)
        shim_view_finish(&plan->writes[--plan->write_count].view);
    cap_recording_clear(&plan->recording);
    plan->splits = plan->submits = false;
}

static void resolve_from_memory(struct shim_passes *passes, const struct shim_surface *surface)
{
    struct shim_target target;
    shim_target_init(&target);
    shim_surface_target(surface, &target);
    shim_plan_start(passes, CAP_END_SWAP);
    shim_plan_record(passes, CAP_OP_RESOLVE);
    shim_plan_region(passes, CAP_USE_SOURCE, &target.views[0], target.area, CAP_ASPECT_COLOR);
    shim_plan_region(passes, CAP_USE_DESTINATION, &target.views[SHIM_RESOLVE], target.area,
                     CAP_ASPECT_COLOR);
    shim_plan_identify(passes);
    struct cap_pass *pass = cap_recording_open_pass(&passes->plan.recording);
    if (pass)
        pass->timing = CAP_TIMING_NESTED;
    shim_plan_commit(passes);
    shim_target_finish(&target);
}

void shim_passes_swap(struct shim_passes *passes, struct shim_surface *surface)
{
    const struct shim_target *open = &passes->target;
    uint32_t final_slot = shim_final_slot(open);
    const struct shim_image *drawn =
        open->slots & SHIM_SLOT(final_slot) ? open->views[final_slot].image : NULL;
    /* GLX can swap a window that is not current, which drops nothing of the one that is. */
    bool is_another = drawn && open->is_window && surface->color && drawn != surface->color;
    bool on_chip = final_slot == SHIM_RESOLVE && drawn == surface->color;
    shim_passes_end(passes, is_another ? CAP_END_FLUSH : CAP_END_SWAP);
    if (surface->samples && !on_chip)
        resolve_from_memory(passes, surface);
    shim_passes_submit(passes);
    shim_surface_swapped(surface);
}
